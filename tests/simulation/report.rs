//! The step's report, against quantities that are known beforehand.

use crate::solvers::EVERY_SOLVER;
use dolmen_scenes::papers::pick;
use dolmen_scenes::prelude::*;

/// A cube on the ground, a pendulum, and a ball in flight.
fn three_islands(solver: u32, level: u32) -> Stage {
    let mut stage = Stage::with_solver(solver);
    stage.add(ground(20.0));
    stage.add(cube().at([0.0, 0.5, 0.0]));
    let bob = stage.add(sphere(0.2).at([5, 3, 0]));
    stage.ball(WORLD, bob, [5, 4, 0]);
    stage.add(sphere(0.2).at([-5, 9, 0]));
    stage.world.set_report_level(level).unwrap();
    stage.run(10);
    stage
}

#[test]
fn each_level_adds_its_own_part() {
    for solver in EVERY_SOLVER {
        let [off, times, islands, iterations] = [0, 1, 2, 3].map(|level| three_islands(solver, level).world);
        assert_eq!(off.step_report(), StepReport::default());
        let report = times.step_report();
        assert_eq!(
            [report.awake_bodies, report.islands, report.manifolds, report.contact_points, report.joints],
            [3, 3, 1, 4, 1]
        );
        let stages =
            report.broad_phase_seconds + report.narrow_phase_seconds + report.plan_seconds + report.solve_seconds;
        assert!(report.solve_seconds > 0.0 && stages <= 1.001 * report.step_seconds);
        assert!(times.island_reports().is_empty() && islands.iteration_reports().is_empty());
        assert_eq!(islands.island_reports().iter().map(|island| island.constraints).collect::<Vec<_>>(), [1, 1, 0]);
        assert!(!iterations.iteration_reports().is_empty());
    }
    assert!(Stage::new().world.set_report_level(4).is_err());
}

#[test]
fn the_residual_starts_at_the_speed_that_must_be_stopped() {
    for solver in &EVERY_SOLVER[1..] {
        let mut stage = Stage::new();
        pick(&mut stage, *solver, &[(PARAM_SUBSTEPS, 1.0), (PARAM_ITERATIONS, 20.0)]);
        stage.add(ground(20.0));
        let ball = stage.add(sphere(0.5).at([0.0, 0.5, 0.0]).moving([0, -2, 0]));
        stage.world.set_report_level(REPORT_ITERATIONS).unwrap();
        stage.step();
        let (entries, speed) = (stage.world.iteration_reports(), 2.0 + GRAVITY / 60.0);
        assert_eq!(entries[0].body, ball);
        assert!(percent_error(entries[0].residual.into(), speed).abs() < 0.01, "solver {solver}");
        assert!(percent_error(entries[0].merit.into(), 0.5 * stage.mass(ball) * speed * speed).abs() < 0.01);
        assert!(entries.last().unwrap().residual < 1e-5 && stage.world.step_report().unconverged_islands == 0);
    }
}

#[test]
fn a_load_that_sweeps_drop_is_reported_as_unconverged() {
    for (solver, converges) in
        [(SOLVER_PGS, false), (SOLVER_NNCG, false), (SOLVER_PGS_SM, true), (SOLVER_FISCHER_NEWTON, true)]
    {
        let mut stage = dolmen_scenes::find("heavy_on_light:100000").unwrap().build(Size::Full);
        stage.world.set_solver(solver).unwrap();
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        stage.step();
        let report = stage.world.step_report();
        assert_eq!(
            (report.unconverged_islands == 0, report.factorizations > 0),
            (converges, converges),
            "solver {solver}"
        );
        assert!(report.iterations > 0);
    }
}

#[test]
fn a_lone_joint_has_no_residual_however_soft() {
    for solver in EVERY_SOLVER {
        let mut stage = Stage::with_solver(solver);
        let arm = stage.add(cube().at([1.0, 0.3, 0.5]));
        stage.weld(WORLD, arm, [0, 0, 0]);
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        stage.run(30);
        assert!(stage.world.step_report().residual < 1e-4, "solver {solver}: {:?}", stage.world.step_report());
    }
}

#[test]
fn overlaps_and_joint_errors_are_those_that_the_step_left() {
    for solver in EVERY_SOLVER {
        let mut stage = Stage::with_solver(solver);
        stage.add(ground(20.0));
        let (ball, arm) = (stage.add(sphere(0.5).at([0.0, 0.3, 0.0])), stage.add(cube().at([5, 5, 0])));
        let weld = stage.weld(WORLD, arm, [5, 5, 0]);
        stage.world.set_pose(arm, &Pose { position: [5.3, 5.4, 0.0].point(), rotation: turn(Vec3::Z, 0.2) }).unwrap();
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        stage.step();
        let report = stage.world.step_report();
        let angle = 2.0 * f64::from(stage.pose(arm).rotation.z);
        let errors = [
            (report.penetration, 0.5 - stage.position(ball).y),
            (report.joint_distance, stage.gap(weld)),
            (report.joint_angle, angle),
        ];
        assert!(
            errors.iter().all(|&(reported, actual)| (f64::from(reported) - actual).abs() < 1e-4),
            "solver {solver}: {errors:?}"
        );
        assert!(report.penetration > 0.1);
    }
}
