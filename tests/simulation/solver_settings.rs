//! The papers' options, under every solver, against closed forms.

use crate::solvers::EVERY_SOLVER;
use dolmen_scenes::papers::pick;
use dolmen_scenes::prelude::*;

fn grounded(solver: u32, params: &[(u32, f64)]) -> Stage {
    let mut stage = Stage::new();
    pick(&mut stage, solver, params);
    stage.add(ground(60.0).friction(0.5));
    stage
}

#[test]
fn every_listed_parameter_has_its_default_and_takes_its_whole_range_and_no_more() {
    for solver in EVERY_SOLVER {
        let mut stage = Stage::with_solver(solver);
        for info in ParamInfo::list(solver).unwrap() {
            assert!(info.meaning().is_ascii() && (10..124).contains(&info.meaning().len()), "{}", info.name());
            assert_eq!(stage.world.param(info.param).unwrap(), info.default_value);
            for value in [info.min_value, info.max_value, info.default_value] {
                stage.world.set_param(info.param, value).unwrap();
            }
            for value in [info.min_value - 1.0, info.max_value + 1.0, f64::NAN] {
                assert!(stage.world.set_param(info.param, value).unwrap_err().to_string().contains(info.name()));
            }
        }
    }
}

#[test]
fn pyramid_friction_slows_a_slide_by_mu_g_in_any_direction() {
    for (solver, heading) in EVERY_SOLVER.into_iter().zip([0.3, 0.8, 2.0, 2.4, 4.0, 5.5]) {
        let mut stage = grounded(solver, &[(PARAM_FRICTION_MODEL, FRICTION_PYRAMID.into())]);
        let direction = turn(Vec3::Y, heading).rotate(Vec3::X);
        let block = stage.add(cuboid([1.0, 0.4, 1.0]).at([0.0, 0.2, 0.0]).friction(0.5).moving(direction * 6.0));
        stage.run_for(1.0);
        let error = stage.velocity(block) - direction.to_f64() * (6.0 - 0.5 * GRAVITY);
        assert!(error.length() < 0.02, "solver {solver}: {error:?}");
    }
}

#[test]
fn constant_friction_is_bounded_by_the_weight_whatever_the_load() {
    for solver in EVERY_SOLVER {
        let mut stage = grounded(solver, &[(PARAM_FRICTION_MODEL, FRICTION_CONSTANT.into())]);
        let block = stage.add(cuboid([1.0, 0.4, 1.0]).at([0.0, 0.2, 0.0]).friction(0.5).moving([6, 0, 0]));
        stage.edit_body(block, |def| def.gravity_scale = 3.0);
        stage.run_for(1.0);
        assert!((stage.speed(block) - (6.0 - 0.5 * GRAVITY)).abs() < 0.02, "solver {solver}: {}", stage.speed(block));
    }
}

#[test]
fn a_cache_by_any_key_lets_few_sweeps_converge_over_time() {
    for (cache, should_converge) in [
        (CACHE_OFF, false),
        (CACHE_FEATURE, true),
        (CACHE_POSITION, true),
        (CACHE_FEATURE_OR_NEAREST, true),
        (CACHE_GLOBAL_POSITION, true),
    ] {
        let mut stage =
            grounded(SOLVER_PGS, &[(PARAM_SUBSTEPS, 1.0), (PARAM_ITERATIONS, 4.0), (PARAM_CACHE, cache.into())]);
        // They slide without friction, so that their contacts are found afresh in every step.
        for level in 0..3 {
            stage
                .add(cuboid([2.0, 0.5, 2.0]).at([0.0, 0.25 + 0.5 * level as f32, 0.0]).friction(0.0).moving([1, 0, 0]));
        }
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        stage.run_for(3.0);
        assert_eq!(stage.world.step_report().residual < 1e-3, should_converge, "cache {cache}");
    }
}

#[test]
fn a_cache_by_position_misses_a_point_that_has_moved_too_far() {
    let residual = |distance: f64| {
        let params = [
            (PARAM_SUBSTEPS, 1.0),
            (PARAM_ITERATIONS, 1.0),
            (PARAM_CACHE, CACHE_POSITION.into()),
            (PARAM_CACHE_DISTANCE, distance),
        ];
        let mut stage = grounded(SOLVER_PGS, &params);
        stage.add(cuboid([20.0, 0.5, 2.0]).at([0.0, 0.25, 0.0]).friction(0.0).mass(100.0));
        stage.add(cube().at([-5.0, 1.0, 0.0]).friction(0.0).mass(100.0).moving([3, 0, 0]));
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        stage.run_for(2.0);
        stage.world.step_report().residual
    };
    assert!(residual(0.0) > 10.0 * residual(0.2));
}

#[test]
fn a_cache_by_global_position_misses_when_bodies_travel_together_by_more_than_its_distance() {
    // The distance of 2 cm is a step at 1.2 m/s.
    for (cache, speed, hits) in
        [(CACHE_GLOBAL_POSITION, 1.1, true), (CACHE_GLOBAL_POSITION, 1.3, false), (CACHE_POSITION, 1.3, true)]
    {
        let mut stage =
            grounded(SOLVER_PGS, &[(PARAM_SUBSTEPS, 1.0), (PARAM_ITERATIONS, 4.0), (PARAM_CACHE, cache.into())]);
        stage.add(cuboid([4, 1, 4]).at([0, 2, 0]).kinematic().moving([speed, 0.0, 0.0]));
        for height in [2.75, 3.25, 3.75] {
            stage.add(cuboid([2.0, 0.5, 2.0]).at([0.0, height, 0.0]).moving([speed, 0.0, 0.0]));
        }
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        stage.run_for(3.0);
        assert_eq!(stage.world.step_report().residual < 1e-3, hits, "cache {cache} at {speed} m/s");
    }
}

#[test]
fn a_stack_stays_where_it_is_under_normal_stabilization() {
    for solver in EVERY_SOLVER {
        let mut stage = grounded(solver, &[(PARAM_STABILIZATION, STABILIZATION_NORMAL.into())]);
        let cubes: Vec<Body> = (0..10).map(|level| stage.add(cube().at([0.0, level as f32 + 0.5, 0.0]))).collect();
        stage.run_for(20.0);
        let drift = worst(cubes.iter().map(|&cube| horizontal(stage.displacement(cube))));
        assert!(drift < 0.01, "solver {solver}: {drift} m");
    }
}

#[test]
fn stabilization_removes_its_share_of_an_overlap() {
    // In a step of 0.1 s: Baumgarte's half, the whole, and as much as 2 m/s allows.
    for (stabilization, overlap, left) in
        [(STABILIZATION_BAUMGARTE, 0.1, 0.05), (STABILIZATION_NORMAL, 0.1, 0.0), (STABILIZATION_NORMAL, 0.3, 0.1)]
    {
        for solver in EVERY_SOLVER {
            let rigid =
                [(PARAM_SUBSTEPS, 1.0), (PARAM_ITERATIONS, 30.0), (PARAM_CONTACT_FREQUENCY, 0.0), (PARAM_SLOP, 0.0)];
            let chosen = [(PARAM_BAUMGARTE, 0.5), (PARAM_STABILIZATION, stabilization.into())];
            let mut stage = grounded(solver, &[&rigid[..], &chosen].concat());
            stage.configure(|def| def.max_push_out_speed = 2.0);
            let ball = stage.add(sphere(0.5).at([0.0, 0.5 - overlap, 0.0]));
            stage.world.step(0.1).unwrap();
            assert!(
                (0.5 - stage.position(ball).y - left).abs() < 1e-4,
                "solver {solver}, stabilization {stabilization}"
            );
        }
    }
}

#[test]
fn normal_stabilization_never_adds_a_push_to_a_bounce() {
    for solver in EVERY_SOLVER {
        let params = [(PARAM_SUBSTEPS, 1.0), (PARAM_STABILIZATION, STABILIZATION_NORMAL.into()), (PARAM_ENVELOPE, 0.1)];
        let mut stage = grounded(solver, &params);
        stage.set_gravity([0, 0, 0]);
        let ball = stage.add(sphere(0.5).at([0.0, 0.48, 0.0]).restitution(0.5).moving([0, -4, 0]));
        stage.step();
        assert!((stage.velocity(ball).y - 2.0).abs() < 0.01, "solver {solver}: {}", stage.velocity(ball).y);
    }
}

#[test]
fn within_the_envelope_baumgarte_closes_only_its_share_of_a_gap() {
    for solver in EVERY_SOLVER {
        let mut stage = grounded(solver, &[(PARAM_SUBSTEPS, 1.0), (PARAM_BAUMGARTE, 0.25), (PARAM_ENVELOPE, 0.2)]);
        let ball = stage.add(sphere(0.5).at([0.0, 0.58, 0.0]).moving([0, -2, 0]));
        stage.step();
        assert!((stage.position(ball).y - 0.56).abs() < 1e-4, "solver {solver}: {}", stage.position(ball).y);
    }
}

#[test]
fn friction_anchors_stop_the_creep_of_an_unconverged_contact_but_not_a_slide() {
    let travel = |slope: f32, rate: f64| {
        let params = [
            (PARAM_SUBSTEPS, 1.0),
            (PARAM_ITERATIONS, 10.0),
            (PARAM_CACHE, CACHE_OFF.into()),
            (PARAM_ANCHOR_RATE, rate),
        ];
        let mut stage = grounded(SOLVER_PGS, &params);
        stage.set_gravity([slope * 9.81, -9.81, 0.0]);
        let [_, top] =
            [0.25, 0.75].map(|height| stage.add(cuboid([2.0, 0.5, 2.0]).at([0.0, height, 0.0]).friction(0.5)));
        stage.run_for(1.0);
        let start = stage.position(top);
        stage.run_for(4.0);
        horizontal(stage.position(top) - start)
    };
    assert!(
        travel(0.2, 0.0) > 0.01 && travel(0.2, 0.8) < 0.05 * travel(0.2, 0.0),
        "{} and {}",
        travel(0.2, 0.0),
        travel(0.2, 0.8)
    );
    assert!(percent_error(travel(0.6, 0.8), 0.5 * 0.1 * GRAVITY * 24.0).abs() < 5.0, "{}", travel(0.6, 0.8));
}

#[test]
fn friction_anchors_leave_a_rolling_ball_its_speed() {
    for solver in EVERY_SOLVER {
        let mut stage = grounded(solver, &[(PARAM_ANCHOR_RATE, 0.8)]);
        let ball = stage.add(sphere(0.5).at([-10.0, 0.5, 0.0]).moving([3, 0, 0]).spinning([0, 0, -6]));
        stage.run_for(5.0);
        assert!((stage.speed(ball) - 3.0).abs() < 0.01, "solver {solver}: {}", stage.speed(ball));
    }
}

#[test]
fn a_drag_pulls_with_no_more_than_its_force_and_ends_at_its_target() {
    for solver in EVERY_SOLVER {
        let mut stage = Stage::with_solver(solver);
        stage.set_gravity([0, 0, 0]);
        let body = stage.add(cube().mass(10.0));
        let (drag, target) = (stage.join(JOINT_DRAG, WORLD, body, [0, 0, 0], Vec3::X), [6, 6, 3].point());
        stage.world.set_joint_drag(drag, target, 20.0).unwrap();
        stage.run_for(1.0);
        let error = stage.velocity(body) - target.normalized() * 2.0;
        assert!(error.length() < 0.02, "solver {solver}: {error:?}");
        stage.world.set_joint_drag(drag, target, 1e5).unwrap();
        stage.run_for(2.0);
        assert!((stage.position(body) - target).length() < 1e-3, "solver {solver}");
    }
}
