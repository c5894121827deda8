//! Each solver at its defaults, and what all of them promise.

use crate::allocation::allocations;
use crate::support::{assert_share, period};
use dolmen_scenes::find;
use dolmen_scenes::papers::pick;
use dolmen_scenes::prelude::*;

pub const EVERY_SOLVER: [u32; 6] =
    [SOLVER_AUTO, SOLVER_PGS, SOLVER_NNCG, SOLVER_AMGS, SOLVER_PGS_SM, SOLVER_FISCHER_NEWTON];
const NAMED: [u32; 5] = [SOLVER_PGS, SOLVER_NNCG, SOLVER_AMGS, SOLVER_PGS_SM, SOLVER_FISCHER_NEWTON];
const EXACT: [u32; 2] = [SOLVER_PGS_SM, SOLVER_FISCHER_NEWTON];
/// The named solvers leave this much overlap alone, in metres, so heights mean nothing below it.
const SLOP: f64 = 0.002;

fn figure(scene: &str, solver: u32, name: &str) -> f64 {
    find(scene).unwrap().play(Size::Full, solver).read(name)
}

#[test]
fn every_solver_suits_the_ordinary_scenes() {
    for solver in NAMED {
        for (scene, name) in [("heavy_on_light:10", "holds"), ("tower:10", "stands"), ("arch", "stands")] {
            assert_eq!(figure(scene, solver, name), 1.0, "{scene} under solver {solver}");
        }
        for (scene, name, most) in [
            ("incline", "creep_mm", 1.0),
            ("steep_incline", "acceleration_error_pct", 1.0),
            ("slide:22.5", "distance_error_pct", 2.0),
            ("slide:22.5", "heading_error_deg", 1.0),
            ("bounce", "height_error_pct", 3.0),
        ] {
            let error = figure(scene, solver, name);
            assert!(error.abs() < most, "{scene} under solver {solver}: {name} is {error}");
        }
    }
}

#[test]
fn the_exact_solvers_hold_ten_thousand_to_one() {
    for solver in EXACT {
        for scene in ["heavy_on_light:100", "heavy_on_light:1000", "heavy_on_light:10000", "capstone:1000"] {
            assert_eq!(figure(scene, solver, "holds"), 1.0, "{scene} under solver {solver}");
        }
    }
}

#[test]
fn a_stack_does_not_notice_a_change_of_solver_in_every_step() {
    let mut stage = find("sparse_stack").unwrap().play(Size::Full, SOLVER_PGS_SM);
    for solver in NAMED.into_iter().cycle().take(200) {
        stage.world.set_solver(solver).unwrap();
        stage.step();
        assert!(stage.mean_speed(&stage.bodies) < 1e-3, "under solver {solver}");
    }
    // The contacts of `auto` are springs, which sag a little where the others' are rigid.
    let start: Vec<Point> = stage.bodies.iter().map(|&body| stage.position(body)).collect();
    for solver in EVERY_SOLVER.into_iter().cycle().take(240) {
        stage.world.set_solver(solver).unwrap();
        stage.step();
        let moved =
            worst(stage.bodies.iter().zip(&start).map(|(&body, &start)| (stage.position(body) - start).length()));
        let speed = stage.mean_speed(&stage.bodies);
        assert!(speed < 0.05 && moved < 0.01, "{speed} m/s and {moved} m under solver {solver}");
    }
}

#[test]
fn every_solver_gives_the_same_bits_at_every_width_and_report_level() {
    let options =
        [(PARAM_FRICTION_MODEL, 1.0), (PARAM_ANCHOR_RATE, 0.8), (PARAM_STABILIZATION, 1.0), (PARAM_ENVELOPE, 0.02)];
    for (solver, params) in EVERY_SOLVER.into_iter().flat_map(|solver| [(solver, &options[..]), (solver, &[])]) {
        for scene in ["rocking_tray", "loaded_snake"] {
            let hashes = [(8, REPORT_OFF), (4, REPORT_ISLANDS), (1, REPORT_ITERATIONS)].map(|(lanes, level)| {
                let mut stage = find(scene).unwrap().build(Size::Reduced);
                pick(&mut stage, solver, params);
                stage.configure(|def| def.max_simd_lanes = lanes);
                stage.world.set_report_level(level).unwrap();
                stage.run(20);
                stage.world.hash()
            });
            assert_eq!(hashes, [hashes[0]; 3], "{scene} under solver {solver} with {params:?}");
        }
    }
}

#[test]
fn a_steady_step_allocates_nothing_under_any_solver() {
    for (solver, scene) in NAMED.into_iter().flat_map(|solver| [(solver, "dense_stack"), (solver, "snake")]) {
        let mut stage = find(scene).unwrap().play(Size::Reduced, solver);
        stage.run(300);
        assert_eq!(allocations(|| stage.run(60)), 0, "{scene} under solver {solver}");
    }
}

#[test]
fn an_island_over_budget_gets_sweeps_and_says_so_while_a_small_one_is_solved() {
    for solver in EXACT {
        let mut stage = find("dense_stack").unwrap().build(Size::Full);
        stage.add(cube().at([10.0, 0.5, 0.0]));
        let load = stage.add(cube().at([10.0, 1.5, 0.0]).density(1e6));
        pick(&mut stage, solver, &[(PARAM_WORK_BUDGET, 14_000.0)]);
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        stage.run(60);
        let islands = stage.world.island_reports();
        let [large, small] = [30, 2].map(|bodies| islands.iter().find(|island| island.bodies == bodies).unwrap());
        assert_eq!((large.is_over_budget, large.factorizations), (1, 0));
        assert_eq!((small.is_over_budget, small.has_converged), (0, 1));
        assert!(stage.displacement(load).length() < 1e-3 && stage.read("moved_mm") < 10.0);
    }
}

#[test]
fn a_modulus_method_that_diverges_falls_back_and_says_so() {
    let fastest = |keep_best: f64| {
        let mut stage = find("pyramid").unwrap().build(Size::Reduced);
        let jacobi = (PARAM_MODULUS_SPLITTING, MODULUS_JACOBI.into());
        let params = [
            jacobi,
            (PARAM_MODULUS_ALPHA, 0.1),
            (PARAM_SUBSTEPS, 1.0),
            (PARAM_ITERATIONS, 30.0),
            (PARAM_KEEP_BEST, keep_best),
        ];
        pick(&mut stage, SOLVER_AMGS, &params);
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        stage.step();
        assert_eq!(stage.world.step_report().unconverged_islands, 1);
        worst(stage.bodies.iter().map(|&body| stage.speed(body)))
    };
    assert!(fastest(0.0) > 10.0, "it should diverge");
    assert!(fastest(1.0) < 1.0);
}

#[test]
fn a_modulus_method_that_is_too_bold_leaves_a_stack_at_rest() {
    let members = [(MODULUS_JACOBI, 1.0), (MODULUS_SOR, 1.5), (MODULUS_SOR, 2.0), (MODULUS_AOR, 2.0)];
    for ((splitting, omega), accelerated) in members.into_iter().flat_map(|member| [(member, 1.0), (member, 0.0)]) {
        let mut stage = Stage::new();
        stage.add(ground(40.0));
        let cubes = [0.5, 1.5, 2.5, 3.5].map(|y| stage.add(cube().at([0.0, y, 0.0])));
        let params = [
            (PARAM_MODULUS_SPLITTING, splitting.into()),
            (PARAM_MODULUS_OMEGA, omega),
            (PARAM_MODULUS_ACCELERATED, accelerated),
        ];
        pick(&mut stage, SOLVER_AMGS, &params);
        stage.watch(1.0, |stage| assert!(stage.mean_speed(&cubes) < 0.2, "{params:?}"));
        assert!(stage.displacement(cubes[3]).length() < 0.02, "{params:?}");
    }
}

#[test]
fn no_solver_blows_up_on_a_load_that_it_cannot_carry() {
    for solver in NAMED {
        for scene in ["capstone:1000000", "loaded_snake", "heavy_on_small", "wrecking_ball:100"] {
            let mut stage = find(scene).unwrap().build(Size::Full);
            stage.world.set_solver(solver).unwrap();
            let (start, weight) =
                (stage.energy(), GRAVITY * stage.dynamic_bodies().map(|body| stage.mass(body)).sum::<f64>());
            stage.watch(5.0, |stage| assert!(stage.energy() < start + 0.1 * weight, "{scene} under solver {solver}"));
        }
    }
}

/// The most energy that a stage gains in a run, as the height in metres that it would lift all its bodies.
fn gain(stage: &mut Stage, seconds: f32, mut look: impl FnMut(&Stage)) -> f64 {
    let (start, mut most) = (stage.energy(), 0.0);
    stage.watch(seconds, |stage| {
        most = worse(most, stage.energy() - start);
        look(stage);
    });
    most / (GRAVITY * stage.dynamic_bodies().map(|body| stage.mass(body)).sum::<f64>())
}

/// Hangs a ball on ten links of 0.5 m and 5 kg, and nudges it at 0.01 m/s. Its centre is 5.5 m under the pivot.
fn nudged_ball(stage: &mut Stage, mass: f32) -> Body {
    (0..=10).fold(WORLD, |last, pin| {
        let top = Vec3::Y * (-0.5 * pin as f32);
        let part = match pin {
            10 => sphere(0.5).at(top - Vec3::Y * 0.5).mass(mass).moving([0.01, 0.0, 0.0]),
            _ => cuboid([0.1, 0.5, 0.1]).at(top - Vec3::Y * 0.25).mass(5.0),
        };
        let body = stage.add(part.group(1));
        stage.ball(last, body, top);
        body
    })
}

#[test]
fn under_the_exact_solvers_a_heavy_ball_on_a_light_chain_is_a_pendulum() {
    let frequency = (GRAVITY / 5.5).sqrt();
    for (solver, mass) in EXACT.into_iter().flat_map(|solver| [(solver, 500.0), (solver, 50_000.0)]) {
        let mut stage = Stage::with_solver(solver);
        let (ball, mut reach) = (nudged_ball(&mut stage, mass), 0.0);
        let period = period(&mut stage, 20.0, |stage| {
            assert!(stage.worst_gap() < 1e-4, "{mass} kg under solver {solver}: {} m", stage.worst_gap());
            reach = worse(reach, stage.position(ball).x);
            stage.position(ball).x
        });
        assert_share(period, std::f64::consts::TAU / frequency, 0.02);
        assert_share(reach, 0.01 / frequency, 0.05);
    }
}

#[test]
fn a_chain_that_only_gets_sweeps_sags_but_holds() {
    for (solver, mass) in [(SOLVER_PGS, 5000.0), (SOLVER_NNCG, 5000.0), (SOLVER_AMGS, 5000.0), (SOLVER_PGS_SM, 500.0)] {
        let mut stage = Stage::new();
        pick(&mut stage, solver, &[(PARAM_WORK_BUDGET, 0.0)]);
        nudged_ball(&mut stage, mass);
        // No joint opens by a link's length. Closing them may lift the ball, but not by a hundredth of the chain's.
        let gain = gain(&mut stage, 20.0, |stage| assert!(stage.worst_gap() < 0.5, "under solver {solver}"));
        assert!(gain < 0.05, "{gain} m under solver {solver}");
    }
}

#[test]
fn a_bridge_of_redundant_joints_stays_closed_under_the_exact_solvers() {
    for solver in EXACT {
        let mut stage = find("bridge").unwrap().build(Size::Full);
        stage.world.set_solver(solver).unwrap();
        let gain = gain(&mut stage, 10.0, |stage| assert!(stage.worst_gap() < 0.01, "under solver {solver}"));
        assert!(gain < SLOP, "{gain} m under solver {solver}");
    }
}

#[test]
fn a_cube_on_a_far_lighter_one_gains_no_energy() {
    for (solver, ratio) in NAMED.into_iter().flat_map(|solver| [(solver, 1e3), (solver, 1e4)]) {
        let mut stage = Stage::with_solver(solver);
        stage.add(ground(400.0));
        stage.add(cube().at([0.0, 0.5, 0.0]).mass(1.0));
        stage.add(cube().at([0.1, 1.5, 0.0]).mass(ratio));
        let gain = gain(&mut stage, 10.0, |_| {});
        assert!(gain < SLOP, "{gain} m at {ratio} to 1 under solver {solver}");
    }
}

#[test]
fn a_joint_reports_its_load_under_a_modulus_method_that_restarts_each_sweep() {
    let mut stage = Stage::new();
    pick(&mut stage, SOLVER_AMGS, &[(PARAM_MODULUS_ACCELERATED, 0.0), (PARAM_MODULUS_ALPHA, 1.0)]);
    let weight = stage.add(cube().at([0, -1, 0]).mass(10.0));
    let joint = stage.ball(WORLD, weight, [0, 0, 0]);
    stage.run_for(1.0);
    assert_share(stage.reaction(joint).force.y.into(), 10.0 * GRAVITY, 0.01);
}

/// Silcowitz, Niebe and Erleben 2009, figure 4.
#[test]
fn the_staggered_start_helps_exact_newton_under_a_jolted_heavy_box() {
    let converges = |seed: u64, stagger: f64| {
        let (mut stage, mut random) = (find("heavy_box").unwrap().build(Size::Full), Random::new(seed));
        for body in stage.dynamic_bodies().collect::<Vec<_>>() {
            stage.set_velocity(body, random.vector(-0.2, 0.2), Vec3::ZERO);
        }
        let params = [(PARAM_SWEEPS, 0.0), (PARAM_ITERATIONS, 30.0), (PARAM_STAGGER, stagger)];
        pick(&mut stage, SOLVER_FISCHER_NEWTON, &params);
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        stage.step();
        stage.world.step_report().unconverged_islands == 0
    };
    let [with, without] = [1.0, 0.0].map(|stagger| (0..100).filter(|&seed| converges(seed, stagger)).count());
    assert!(with > without && without > 50, "of 100, {with} converge with it and {without} without");
}
