//! What an engine's own physics interface asks for: margins, gravity for one body, and friction in contact reports.

use crate::support::*;
use dolmen_scenes::prelude::*;

#[test]
fn all_that_is_near_a_shape_comes_nearest_first() {
    let mut stage = Stage::new();
    let cubes = [3.0, -1.2, 1.75, 0.9].map(|x| stage.add(cube().at([x, 0.0, 0.0]).fixed()));
    let (ball, filter) = (dolmen::Geometry::sphere(0.5).unwrap(), dolmen::QueryFilter::default());
    let hits = stage.world.all_near_shape(&ball, &Pose::default(), 1.0, &filter).unwrap();
    assert_eq!(hits.iter().map(|hit| hit.body).collect::<Vec<_>>(), [cubes[3], cubes[1], cubes[2]]);
    for (hit, gap) in hits.iter().zip([-0.1, 0.2, 0.75]) {
        assert_near(hit.distance.into(), gap, 1e-5);
    }
    assert!(stage.world.all_near_shape(&ball, &Pose::default(), -1.0, &filter).is_err());
}

#[test]
fn a_body_falls_under_a_steady_force_and_then_sleeps() {
    let mut stage = Stage::new();
    stage.enable_sleep();
    stage.set_gravity([0, 0, 0]);
    stage.add(ground(40.0));
    let body = stage.add(cube().at([0.0, 3.0, 0.0]));
    let run = |stage: &mut Stage, steps: usize| {
        for _ in 0..steps {
            stage.world.apply_steady_force(body, Vec3::Y * -5000.0, Vec3::Y * 10.0).unwrap();
            stage.step();
        }
    };
    run(&mut stage, 30);
    let (velocity, time) = (stage.world.velocity(body).unwrap(), f64::from(stage.time()));
    assert_close(velocity.linear, [0.0, -5.0 * time, 0.0], 1e-3);
    assert_close(velocity.angular, [0.0, 10.0 * time / (1000.0 / 6.0), 0.0], 1e-4);
    run(&mut stage, 150);
    assert_eq!(stage.world.is_awake(body), Ok(false));
    assert_near(stage.world.pose(body).unwrap().position.y, 0.5, 1e-3);
}

#[test]
fn contact_points_report_the_friction_on_each_body() {
    // Friction of 0.6 holds the cube against the first pull, and not against the second.
    for (pull, friction) in [(0.3, 0.3), (0.8, 0.6)] {
        let mut stage = Stage::new();
        stage.set_gravity([0.6 * pull * GRAVITY, -GRAVITY, 0.8 * pull * GRAVITY]);
        let (floor, body) = (stage.add(ground(40.0)), stage.add(cube().at([0.0, 0.5, 0.0])));
        stage.run_for(1.0);
        for (body, sign) in [(body, -1.0), (floor, 1.0)] {
            let sum = stage.world.contacts(body).unwrap().fold(Vec3::ZERO, |sum, point| sum + point.friction);
            let force = sign * friction * 1000.0 * GRAVITY;
            assert_close(sum, [0.6 * force, 0.0, 0.8 * force], 0.01 * force.abs());
        }
    }
}
