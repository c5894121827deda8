//! Continuous collision: nothing tunnels, and nothing hits what it would have missed or loses time.

use crate::support::{SOLVERS, each_solver, furthest_axis};
use dolmen_scenes::features::shapes::BOX_TRIANGLES;
use dolmen_scenes::prelude::*;

fn weightless() -> Stage {
    let mut stage = Stage::new();
    stage.set_gravity([0, 0, 0]);
    stage
}

/// Static walls in the plane x = 0.
fn walls() -> [Part; 4] {
    let field =
        Geometry::heightfield(&Heights { counts: [51, 51], heights: &[0.0; 51 * 51], materials: &[] }, [8.0; 2]);
    let stand = |part: Part| part.fixed().turned(turn(Vec3::Z, PI / 2.0));
    let field = shape(field).at([0, -200, -200]);
    [cuboid([0.002, 400.0, 400.0]).fixed(), stand(grid(100, 4.0)), stand(field), stand(shape(Ok(Geometry::plane())))]
}

fn missiles() -> [Part; 6] {
    let child = |x: f32| {
        Child::new(&cuboid([0.05, 0.2, 0.05]).geometry, Frame { position: vec3(x, 0.0, 0.0), ..Frame::IDENTITY })
    };
    let (disc, pair) = (Geometry::cylinder(0.2, 0.01), Geometry::compound(&[child(-0.1), child(0.1)]));
    [
        sphere(0.02),
        cuboid([0.1, 0.02, 0.3]),
        capsule(0.01, 0.2),
        hull(&corners([0.5, 0.5, 0.01])),
        shape(disc),
        shape(pair),
    ]
}

#[test]
fn a_thin_plate_lands_flat_on_a_mesh() {
    for degrees in (10..=80).step_by(10) {
        let mut stage = Stage::new();
        stage.add(grid(1, 40.0));
        let points = corners([2.0, 0.03, 2.0]);
        let plate = stage.add(hull(&points).at([0.0, 1.5, 0.0]).turned(turn([1, 0, 1], (degrees as f32).to_radians())));
        stage.watch(5.0, |stage| {
            let depth = worst(points.map(|corner| -stage.pose(plate).to_world(corner).y));
            assert!(depth < 0.02, "{degrees} degrees: {depth} m under, in step {}", stage.steps_taken);
        });
        assert!((stage.position(plate).y - 0.015).abs() < 0.005, "{degrees} degrees: {:?}", stage.position(plate));
    }
}

#[test]
fn a_spinning_rod_strikes_a_small_ball() {
    let mut stage = weightless();
    let rod = stage.add(cuboid([2.0, 0.05, 0.05]).friction(0.0).spinning([0, 40, 0]).bullet());
    stage.hinge(WORLD, rod, [0, 0, 0], Vec3::Y);
    let ball = stage.add(sphere(0.03).at([0.0, 0.0, -0.9]).friction(0.0).bullet());
    stage.run(6);
    assert!((30.0..45.0).contains(&stage.speed(ball)), "{:?}", stage.velocity(ball));
}

#[test]
fn tumbling_missiles_never_pass_a_thin_wall() {
    let (mut random, missiles) = (Random::new(3), missiles());
    for (solver, wall) in SOLVERS.into_iter().flat_map(|solver| walls().map(|wall| (solver, wall))) {
        let mut stage = Stage::with_solver(solver);
        stage.set_gravity([0, 0, 0]);
        stage.add(wall);
        for n in 0..200 {
            let mut any = |most: f32| random.range(-most, most);
            let missile = missiles[n % 6].clone().at([-3.0 + any(2.0), any(20.0), any(20.0)]).group(1);
            let missile = missile.moving([300.0 + any(290.0), any(100.0), any(100.0)]).spinning([
                any(100.0),
                any(100.0),
                any(100.0),
            ]);
            stage.add(missile.turned(random.rotation()).restitution((n / 6 % 2) as f32 * 0.8));
        }
        stage.watch(0.5, |stage| {
            for (n, &body) in stage.bodies[1..].iter().enumerate() {
                assert!(stage.position(body).x < 0.0, "solver {solver}: {n} is through in step {}", stage.steps_taken);
            }
        });
    }
}

#[test]
fn a_body_that_is_struck_within_a_step_does_not_pass_a_wall() {
    for wall in walls() {
        let mut stage = weightless();
        stage.add(wall);
        let ball = stage.add(sphere(0.05).at([-0.5, 0.0, 0.0]));
        stage.add(sphere(0.2).at([-0.8, 0.1, 0.0]).moving([200, 0, 0]).density(20_000.0));
        stage.watch(0.3, |stage| assert!(stage.position(ball).x < 0.0));
        assert!(stage.displacement(ball).length() > 0.4);
    }
}

#[test]
fn a_struck_body_is_swept_against_heavy_bodies_and_a_bullet_against_all() {
    let passes = |is_bullet: u32, mass: f32| {
        let mut stage = weightless();
        let pane = stage.add(cuboid([0.01, 9.0, 9.0]).mass(mass).group(1));
        let ball = stage.add(sphere(0.05).at([-0.5, 0.0, 0.0]).mass(1.0).with_body(|body| body.is_bullet = is_bullet));
        stage.add(sphere(0.2).at([-0.8, 0.0, 0.0]).moving([100, 0, 0]).mass(4.0).group(1));
        stage.step();
        stage.position(ball).x > stage.position(pane).x
    };
    assert_eq!([passes(0, 20.0), passes(0, 1e6), passes(1, 1e6), passes(1, 1.0)], [false; 4]);
}

#[test]
fn a_near_miss_changes_nothing() {
    let obstacles = [cube(), sphere(0.5), grid(1, 1.0).turned(turn(Vec3::Z, PI / 2.0))];
    for (obstacle, kind) in obstacles.iter().map(|part| (part, BODY_STATIC)).chain([(&obstacles[0], BODY_DYNAMIC)]) {
        for missile in [sphere(0.1), cuboid([0.2, 0.2, 0.2])] {
            for (speed, start) in [4.0, 30.0, 300.0].into_iter().flat_map(|speed| [3.0, 3.3, 3.71].map(|x| (speed, x)))
            {
                let mut stage = weightless();
                stage.add(obstacle.clone().kind(kind));
                let body = stage.add(missile.clone().at([-start, 0.605, 0.0]).moving([speed, 0.0, 0.0]));
                stage.run_for(1.5);
                let error = (stage.velocity(body) - [speed, 0.0, 0.0].point()).length();
                assert!(error < 1e-3, "{:?} at {speed} m/s from {start}: {error}", obstacle.geometry);
            }
        }
    }
}

#[test]
fn a_glancing_blow_has_the_normal_of_the_true_impact() {
    let mut stage = weightless();
    stage.add(sphere(0.9).fixed().friction(0.0));
    let ball = stage.add(sphere(0.1).at([-3.0, 0.6, 0.0]).moving([200, 0, 0]).restitution(1.0));
    stage.step();
    // They meet at (-0.8, 0.6) after 2.2 m, and the ball is mirrored in that normal.
    let heading = [1.0 - 2.0 * 0.64, 2.0 * 0.48, 0.0].point();
    assert!((stage.velocity(ball) - heading * 200.0).length() < 1.0, "{:?}", stage.velocity(ball));
    let exact = [-0.8, 0.6, 0.0].point() + heading * (200.0 / 60.0 - 2.2);
    assert!((stage.position(ball) - exact).length() < 0.01, "{:?}", stage.position(ball));
}

#[test]
fn a_fast_body_keeps_its_time_through_an_impact() {
    for (solver, wall) in SOLVERS.into_iter().flat_map(|solver| walls().map(|wall| (solver, wall))) {
        for restitution in [0.0, 0.5, 1.0] {
            let mut stage = Stage::with_solver(solver);
            stage.set_gravity([0, 0, 0]);
            stage.add(wall.clone().friction(0.0));
            let ball = stage.add(sphere(0.05).at([-2.55, 0.0, 0.0]).moving([100, 30, 0]).restitution(restitution));
            stage.run(6);
            let exact = [-0.05 - 7.5 * f64::from(restitution), 3.0, 0.0].point();
            assert!(
                (stage.position(ball) - exact).length() < 0.01,
                "{solver} {restitution}: {:?}",
                stage.position(ball)
            );
        }
    }
}

#[test]
fn equal_balls_swap_their_velocities_at_the_right_moment() {
    let mut stage = weightless();
    let first = stage.add(sphere(0.1).at([-1.2, 0.0, 0.0]).moving([120, 0, 0]).restitution(1.0));
    let second = stage.add(sphere(0.1));
    stage.run(2);
    assert!((stage.position(first).x + 0.2).abs() < 0.01 && (stage.position(second).x - 3.0).abs() < 0.01);
}

#[test]
fn a_kinematic_body_reaches_its_target_carries_its_load_and_stops() {
    let mut stage = Stage::new();
    let table = stage.add(cuboid([4, 1, 4]).at([0.0, -0.5, 0.0]).kinematic());
    let load = stage.add(cube().at([0.0, 0.5, 0.0]));
    let mut target = stage.pose(table);
    for step in 1..=120 {
        let way = 1.0 - libm::cosf(PI * step as f32 / 120.0);
        target = Pose { position: [0.5 * way, 0.2 * way - 0.5, 0.0].point(), rotation: turn(Vec3::Y, 0.5 * way) };
        stage.world.set_target_pose(table, &target).unwrap();
        stage.step();
        assert_eq!(stage.pose(table), target);
    }
    stage.run(30);
    assert_eq!((stage.pose(table), stage.is_awake(table)), (target, false));
    assert!((stage.position(load) - [1.0, 0.9, 0.0].point()).length() < 0.005);
    assert!((stage.pose(load).rotation.y - target.rotation.y).abs() < 0.005);

    // At the cap of 1,000 m/s, 100 m take just over six steps.
    target.position.y -= 100.0;
    stage.world.set_target_pose(table, &target).unwrap();
    stage.run(3);
    assert!((stage.position(table).y - target.position.y - 50.0).abs() < 0.1);
    stage.run(9);
    assert_eq!(stage.pose(table), target);
    assert_eq!(stage.world.set_target_pose(load, &target).unwrap_err().cause(), Cause::Incompatible);
}

#[test]
fn a_bounce_from_beyond_the_cap_on_speed_carries_no_farther_than_the_cap_allows() {
    each_solver(|stage| {
        stage.add(ground(40.0));
        let ball = stage.add(sphere(0.5).restitution(0.8).at([0, 1, 0]).moving([0.0, -1e17, 0.0]));
        stage.step();
        assert!(stage.displacement(ball).length() <= 2.0 * 1000.0 / 60.0, "{:?}", stage.position(ball));
    });
}

#[test]
fn a_spinning_plank_clears_a_floor_that_it_never_reaches() {
    for (floor, spin) in [ground(40.0), grid(20, 0.5)]
        .into_iter()
        .flat_map(|floor| [10.0, 60.0, 200.0].map(|spin| (floor.clone(), spin)))
    {
        let mut stage = weightless();
        stage.add(floor);
        let plank = stage.add(cuboid([2.0, 0.05, 0.2]).at([0.0, 1.05, 0.0]).spinning([0.0, 0.0, spin]));
        stage.run_for(2.0);
        assert!(stage.speed(plank) < 1e-4 && (stage.spin(plank).z / spin - 1.0).abs() < 1e-3, "{spin}");
    }
}

#[test]
fn a_rebound_stays_between_two_plates() {
    for (missile, speed) in missiles().into_iter().flat_map(|missile| [30, 200].map(|speed| (missile.clone(), speed))) {
        let mut stage = weightless();
        for side in [-0.5, 0.5] {
            stage.add(cuboid([0.0, 4000.0, 4000.0]).at([side, 0.0, 0.0]).fixed());
        }
        let body = stage.add(missile.moving([speed, 1, 0]).restitution(0.9));
        stage.watch(1.0, |stage| assert!(stage.position(body).x.abs() < 0.5, "{speed}: {:?}", stage.position(body)));
    }
}

#[test]
fn a_turning_box_of_thin_walls_keeps_its_cubes() {
    for spin in [2.0, 8.0] {
        let mut stage = Stage::new();
        let room = stage.add(
            shape(Geometry::mesh(&corners([2, 2, 2]), &BOX_TRIANGLES.map(|[a, b, c]| [a, c, b]), 0))
                .kinematic()
                .spinning([0.3, 0.0, spin]),
        );
        let cubes: Vec<Body> = (0..27)
            .map(|n| stage.add(cuboid([0.06; 3]).at([n % 3, n / 3 % 3, n / 9].map(|at| 0.3 * at as f32))))
            .collect();
        stage.watch(6.0, |stage| {
            let furthest = worst(cubes.iter().map(|&cube| furthest_axis(stage, room, cube)));
            assert!(furthest < 1.0, "{spin}: {furthest}");
        });
    }
}

#[test]
fn cargo_at_speed_stands_as_at_rest_and_with_no_more_pairs() {
    let [still, fast] = [0, 300].map(|speed| {
        let mut stage = Stage::new();
        stage.world.set_report_level(REPORT_TIMES).unwrap();
        let deck = stage.add(cuboid([40, 1, 40]).at([0.0, -0.5, 0.0]).kinematic().moving([speed, 0, 0]));
        let place = |n: u32| [(n % 8) as f32, 0.15 + 0.3 * (n / 64) as f32, (n / 8 % 8) as f32];
        let cargo: Vec<Body> =
            (0..256).map(|n| stage.add(cuboid([0.3; 3]).at(place(n)).moving([speed, 0, 0]))).collect();
        stage.run_for(3.0);
        let slip = worst(cargo.iter().map(|&body| (stage.displacement(body) - stage.displacement(deck)).length()));
        assert!(slip < 0.005, "{speed}: {slip}");
        stage.world.step_report().pairs
    });
    assert!(2 * fast <= 3 * still, "{fast} against {still}");
}

#[test]
fn a_dense_burst_of_fragments_is_stopped_by_a_wall() {
    let (mut stage, mut random) = (weightless(), Random::new(4));
    stage.add(cuboid([0.1, 90.0, 90.0]).at([4, 0, 0]).fixed());
    let mut fragment = |n: u32| {
        let place = [n % 10, n / 10 % 10, n / 100].map(|at| 0.03 * at as f32);
        stage.add(sphere(0.01).at(place).moving(Vec3::X * 300.0 + random.vector(-20.0, 20.0)))
    };
    let fragments: Vec<Body> = (0..2 * MAX_CROWD).map(&mut fragment).collect();
    stage.run(5);
    assert!(fragments.iter().all(|&body| stage.position(body).x < 4.0));
}

#[test]
fn a_flipper_that_a_motor_starts_strikes_a_sleeping_ball() {
    for spin in [10.0, 20.0, 40.0] {
        let mut stage = weightless();
        stage.enable_sleep();
        let flipper = stage.add(cuboid([1.0, 0.3, 0.02]).at([0.5, 0.0, 0.0]));
        let hinge = stage.hinge(WORLD, flipper, [0, 0, 0], [0, 1, 0]);
        let ball = stage.add(sphere(0.04).at([0.6, 0.0, -0.15]));
        stage.run_for(1.0);
        assert!(!stage.is_awake(ball));
        stage.drive_hinge(hinge, spin, 1e5);
        stage.run(4);
        assert!(stage.speed(ball) > 0.5 * f64::from(spin), "{spin}: {}", stage.speed(ball));
    }
}

#[test]
fn a_bouncing_rod_stays_in_a_room_of_plates() {
    let mut random = Random::new(5);
    for launch in 0..40 {
        let mut stage = Stage::new();
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.5), (axis, 1.5)]) {
            let along = |own: f32, others: f32| [0, 1, 2].map(|index| if index == axis { own } else { others });
            stage.add(cuboid(along(0.0, 3.0)).at(along(side, 0.0)).fixed());
        }
        let middle = stage.add(sphere(0.1).fixed().flags(COLLIDER_QUERY_ONLY));
        let rod = capsule(0.006, 0.3).turned(random.rotation()).moving(random.vector(-150.0, 150.0));
        let rod = stage.add(rod.spinning(random.vector(-70.0, 70.0)).restitution(0.9));
        stage.watch(1.0, |stage| assert!(furthest_axis(stage, middle, rod) < 1.5, "{launch}"));
    }
}

/// A closed drum about z, 0.4 m long, whose faces look inward.
fn drum(sides: u32, radius: f32) -> Part {
    let rim = |n: u32| {
        turn(Vec3::Z, 2.0 * PI * (n / 2) as f32 / sides as f32).rotate(vec3(radius, 0.0, 0.4 * (n % 2) as f32 - 0.2))
    };
    let points: Vec<Vec3> = (0..2 * sides).map(rim).chain([Vec3::Z * -0.2, Vec3::Z * 0.2]).collect();
    let slice = |side: u32| {
        let (a, b, hub) = (2 * side, 2 * ((side + 1) % sides), 2 * sides);
        [[a, a + 1, b], [b, a + 1, b + 1], [hub, a, b], [hub + 1, b + 1, a + 1]]
    };
    shape(Geometry::mesh(&points, &(0..sides).flat_map(slice).collect::<Vec<_>>(), 0)).kinematic()
}

fn assert_stay_in_drum(stage: &mut Stage, radius: f32, seconds: f32) {
    stage.watch(seconds, |stage| {
        for &body in &stage.bodies[1..] {
            let place = stage.position(body);
            let outside = worst([Point { z: 0.0, ..place }.length() - f64::from(radius), place.z.abs() - 0.2]);
            assert!(outside < 0.002, "{outside} m out in step {}", stage.steps_taken);
        }
    });
}

#[test]
fn a_card_stays_in_a_drum_that_spins() {
    let mut random = Random::new(6);
    for sides in [8, 12, 16, 24, 48].repeat(4) {
        let (mut stage, radius) = (Stage::new(), random.range(0.3, 0.5));
        stage.add(drum(sides, radius).spinning([0.0, 0.0, random.range(8.0, 12.0)]));
        stage.add(cuboid([0.088, 0.0004, 0.062]).at([0.0, 0.19, 0.0]).turned(random.rotation()));
        assert_stay_in_drum(&mut stage, radius, 8.0);
    }
}

#[test]
fn a_knife_knocks_no_coin_out_of_a_drum() {
    let mut random = Random::new(7);
    for sides in [8, 12, 24, 48].repeat(5) {
        let mut stage = Stage::new();
        stage.add(drum(sides, 0.31).spinning([0.0, 0.0, random.range(3.0, 9.0)]));
        stage.add(cuboid([0.24, 0.004, 0.03]).mass(0.228).turned(random.rotation()));
        for n in 0..6 {
            let place = [0.04 * n as f32 - 0.1, -0.17, random.range(-0.1, 0.1)];
            stage.add(cylinder(0.012, 0.001).at(place).turned(random.rotation()));
        }
        assert_stay_in_drum(&mut stage, 0.31, 4.0);
    }
}

#[test]
fn a_card_on_a_floor_is_pushed_out_of_the_wall_beside_it() {
    let mut stage = Stage::new();
    stage.add(shape(Geometry::mesh(&corners([2, 2, 2]), &BOX_TRIANGLES.map(|[a, b, c]| [a, c, b]), 0)).fixed());
    let card = stage.add(cuboid([0.088, 0.0004, 0.062]).at([0.97, -0.9998, 0.3]));
    stage.run_for(1.0);
    assert!(stage.position(card).x < 1.001 - 0.044, "{:?}", stage.position(card));
}
