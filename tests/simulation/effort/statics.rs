//! Structures that should stay as they are.

use super::*;
use crate::support::*;
use dolmen_scenes::hard::generated::generate;

#[test]
fn light_bodies_carry_up_to_a_million_times_their_mass() {
    for scene in ["heavy_on_light", "capstone"].into_iter().flat_map(|name| find(name).unwrap().each_case()) {
        assert_eq!(scene.play(Size::Full, SOLVER_AUTO).read("holds"), 1.0, "{} at {}", scene.name, scene.case);
    }
}

#[test]
fn the_results_in_the_manual_hold() {
    let page = include_str!("../../../docs/solvers.md");
    let table = page.split("| Figure | Stays |\n").nth(1).unwrap().lines().skip(1).take_while(|row| !row.is_empty());
    let rows: Vec<Vec<&str>> =
        table.map(|row| row.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect()).collect();
    assert!(!rows.is_empty());
    for rows in rows.chunk_by(|a, b| a[1] == b[1]) {
        let stage = play(rows[0][1]);
        for row in rows {
            let (value, (side, bound)) = (stage.read(row[3]), row[4].split_once(' ').unwrap());
            let bound: f64 = bound.parse().unwrap();
            assert!(if side == "over" { value > bound } else { value.abs() < bound }, "{value} in {row:?}");
        }
    }
}

#[test]
fn a_welded_mast_holds_an_offset_load() {
    let mut stage = Stage::new();
    let mut below = WORLD;
    for level in 0..=10 {
        let foot = 0.5 * level as f32;
        let body = stage.add(match level {
            10 => cuboid([0.5; 3]).at([0.25, 5.25, 0.0]).mass(100.0),
            _ => cuboid([0.2, 0.5, 0.2]).at([0.0, foot + 0.25, 0.0]).mass(1.0),
        });
        stage.weld(below, body, [0.0, foot, 0.0]);
        below = body;
    }
    stage.watch(10.0, |stage| assert_close(stage.displacement(below), Vec3::ZERO, 0.02));
    // Statics gives the reaction at the foot.
    let reaction = stage.world.joint_reaction(stage.joints[0]).unwrap();
    assert_close(reaction.force, [0.0, 110.0 * GRAVITY, 0.0], 1.0);
    assert_close(reaction.torque, [0.0, 0.0, 25.0 * GRAVITY], 1.0);
}

#[test]
fn generated_scenes_stay_in_place_and_gain_no_energy() {
    for seed in 0..24 {
        let mut stage = Stage::new();
        generate(&mut stage, seed);
        stage.case = seed as f32;
        stage.run_for(10.0);
        assert_below(&stage, "worst_error_pct", 0.5);
        assert_below(&stage, "worst_gain_pct", 0.01);
    }
}

#[test]
fn a_door_on_three_hinges_swings_freely_even_if_one_is_out_of_place() {
    for scene in find("three_hinges").unwrap().each_case() {
        let stage = scene.play(Size::Full, SOLVER_AUTO);
        assert_share(stage.read("spin_rad_s"), 1.0, 0.01);
        assert_below(&stage, "worst_gap_mm", f64::from(scene.case) + 0.1);
        let weight = GRAVITY * stage.mass(stage.bodies[0]);
        for &hinge in &stage.joints {
            assert!(stage.world.joint_reaction(hinge).unwrap().force.to_f64().length() < 20.0 * weight);
        }
    }
}

#[test]
fn a_kinematic_ram_pushes_a_heavy_block_through_a_light_one_rigidly() {
    let mut stage = Stage::new();
    stage.add(ground(20.0));
    let heavy = stage.add(cube().at([2.0, 0.5, 0.0]).mass(1e4));
    stage.add(cube().at([1.0, 0.5, 0.0]).mass(1.0));
    let ram = stage.add(cube().at([0.0, 0.5, 0.0]).kinematic().moving([0.2, 0.0, 0.0]));
    stage.run_for(2.0);
    let apart = stage.position(heavy).x - stage.position(ram).x;
    assert!((apart - 2.0).abs() < 0.005, "{apart}");
}

#[test]
fn boxes_crushed_by_a_press_move_no_faster_than_it_and_recover() {
    let stage = play("press");
    assert_below(&stage, "worst_speed_m_s", 0.21);
    assert_below(&stage, "moved_mm", 1.0);
}
