//! Welded parts move as one body, and their welds still carry loads and break.

use crate::support::*;
use dolmen_scenes::find;
use dolmen_scenes::hard::welds::add_welded_block;
use dolmen_scenes::prelude::*;

#[test]
fn a_build_moves_as_one_body_with_the_same_colliders_does() {
    let [parts, whole] =
        ["welded_build", "one_body_build"].map(|name| find(name).unwrap().play(Size::Reduced, SOLVER_AUTO));
    assert!(parts.read("gap_mm") < 0.01);
    assert_close(parts.momentum(), whole.momentum(), 0.005 * whole.momentum().length());
    assert_share(parts.energy(), whole.energy(), 0.005);
}

/// Statics: each weld of a cantilever carries the weight beyond it, and that weight's moment.
#[test]
fn the_welds_of_a_cantilever_report_shear_and_bending() {
    let (mut stage, count) = (Stage::new(), 12);
    let parts = add_welded_block(&mut stage, [count, 1, 1], 0.5);
    stage.weld(WORLD, parts[0], [0.0, 0.25, 0.0]);
    stage.run_for(1.0);
    for (place, &weld) in stage.joints[..count - 1].iter().enumerate() {
        let beyond = (count - 1 - place) as f64;
        let weight = beyond * 125.0 * GRAVITY;
        assert_close(stage.reaction(weld).force, [0.0, weight, 0.0], 0.01 * weight);
        assert_close(stage.reaction(weld).torque, [0.0, 0.0, 0.25 * beyond * weight], 0.01 * beyond * weight);
    }
}

/// Beam theory: four columns side by side under equal loads carry equal shares, and the welds between them nothing.
#[test]
fn redundant_welds_share_a_load() {
    let mut stage = Stage::new();
    let parts = add_welded_block(&mut stage, [2, 6, 2], 0.5);
    let top: Vec<Body> = parts.into_iter().filter(|&part| stage.position(part).y > 2.5).collect();
    for _ in 0..60 {
        top.iter()
            .for_each(|&part| stage.world.apply_force(part, Vec3::Y * (6.0 * 125.0 * GRAVITY) as f32, None).unwrap());
        stage.step();
    }
    for &weld in &stage.joints {
        let JointDef { body_a, body_b, .. } = stage.world.joint_def(weld).unwrap();
        let [low, high] = [body_a, body_b].map(|body| stage.position(body).y);
        let below = if high - low > 0.1 { 2.0 * low + 0.5 } else { 0.0 };
        assert_close(stage.reaction(weld).force, [0.0, -below * 125.0 * GRAVITY, 0.0], 0.03 * 125.0 * GRAVITY);
    }
}

#[test]
fn a_spinning_bar_is_pulled_by_its_centripetal_force_and_breaks_at_its_strength() {
    for (strength, breaks) in [(1.05, false), (0.95, true)] {
        let mut stage = Stage::new();
        stage.set_gravity(Vec3::ZERO);
        let [a, b] = [-0.5, 0.5]
            .map(|x: f32| stage.add(cube().at([x, 0.0, 0.0]).moving([0.0, 4.0 * x, 0.0]).spinning([0, 0, 4])));
        let (weld, pull) = (stage.weld(a, b, Vec3::ZERO), 1000.0 * 16.0 * 0.5);
        stage.edit_joint(weld, |def| def.break_force = strength * pull);
        stage.run_for(1.0);
        assert_eq!(stage.gap(weld) > 1.0, breaks);
        assert!(breaks || (stage.reaction(weld).force.length() / pull - 1.0).abs() < 0.01);
    }
}

#[test]
fn a_weak_weld_within_a_post_does_not_stop_a_car() {
    let mut stage = Stage::new();
    stage.set_gravity(Vec3::ZERO);
    let parts = add_welded_block(&mut stage, [1, 10, 1], 0.1);
    stage.edit_joint(stage.joints[1], |def| def.break_force = 2000.0);
    stage.weld(WORLD, parts[0], Vec3::ZERO);
    stage.add(cuboid([4.0, 0.6, 2.0]).at([-3.0, 0.6, 0.0]).mass(1500.0).moving([15, 0, 0]));
    stage.run_for(0.3);
    assert_share(stage.momentum().x, 1500.0 * 15.0, 0.02);
    assert_close(stage.displacement(parts[1]), Vec3::ZERO, 0.01);
}

#[test]
fn parts_that_were_welded_rest_on_each_other_once_they_are_free() {
    let mut stage = Stage::new();
    stage.add(ground(40.0));
    let parts = add_welded_block(&mut stage, [2, 3, 2], 0.5);
    stage.run_for(0.5);
    stage.joints.clone().into_iter().for_each(|weld| stage.world.set_joint_enabled(weld, false).unwrap());
    stage.run_for(2.0);
    parts.iter().for_each(|&part| assert_close(stage.displacement(part), Vec3::ZERO, 0.005));
    assert_eq!(stage.world.validate(), Ok(()));
}

#[test]
fn a_part_that_is_moved_alone_is_pulled_back_with_no_change_of_momentum() {
    let mut stage = Stage::new();
    stage.set_gravity(Vec3::ZERO);
    let parts = add_welded_block(&mut stage, [4, 1, 1], 0.5);
    stage.run(5);
    let pose = stage.pose(parts[3]);
    stage.world.set_pose(parts[3], &Pose { position: pose.position + [0.2, 0.0, 0.0].point(), ..pose }).unwrap();
    stage.run_for(1.0);
    assert!(stage.worst_gap() < 2e-4);
    assert_close(stage.displacement(parts[0]), [0.05, 0.0, 0.0], 0.002);
}

#[test]
fn a_heavy_load_lies_still_across_many_parts() {
    for (size, load) in [(0.1, 300.0), (0.6, 500.0), (2.0, 100.0)] {
        let mut stage = Stage::new();
        stage.add(plane().fixed());
        let parts = add_welded_block(&mut stage, [3, 2, 3], size);
        let mass = load * stage.mass(parts[0]) as f32;
        let load = stage.add(cuboid(vec3(1.5, 0.6, 2.4) * size).at(vec3(1.5, 2.3, 0.0) * size).mass(mass));
        stage.watch(10.0, |stage| assert_close(stage.displacement(load), Vec3::ZERO, 1e-3 + 0.02 * f64::from(size)));
    }
}
