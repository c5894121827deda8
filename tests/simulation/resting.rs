//! Whatever can rest, rests and sleeps: rough hulls, thin things, many feet and round rims.

use crate::support::*;
use dolmen_scenes::prelude::*;

fn stage_on(floor: Part) -> Stage {
    let mut stage = Stage::new();
    stage.enable_sleep();
    stage.add(floor);
    stage
}

fn damped(part: Part) -> Part {
    part.with_body(|def| (def.linear_damping, def.angular_damping) = (0.1, 0.5))
}

fn floors() -> [Part; 4] {
    [plane(), ground(40.0), grid(1, 40.0), grid(60, 0.11)]
}

#[test]
fn a_hull_whose_flat_side_is_rough_stands_on_it() {
    let mut random = Random::new(1);
    for (floor, roughness) in floors().into_iter().flat_map(|floor| [1e-6, 1e-4, 1e-3].map(|by| (floor.clone(), by))) {
        let rim = |n: u32| turn(Vec3::Y, PI / 12.0 * (n / 2) as f32).rotate(vec3(0.5, 0.6 * (n % 2) as f32, 0.0));
        let points: Vec<Vec3> = (0..48).map(|n| rim(n) + Vec3::Y * random.range(0.0, roughness)).collect();
        let mut stage = stage_on(floor);
        let drum = stage.add(hull(&points).at([0.03, 0.01, 0.02]));
        stage.watch(3.0, |stage| assert!(stage.position(drum).y > -0.003, "{roughness}: {:?}", stage.position(drum)));
        assert!(!stage.is_awake(drum), "{roughness}");
    }
}

#[test]
fn a_tile_whose_side_noise_has_broken_up_comes_to_rest() {
    let mut random = Random::new(2);
    for (sides, noise) in
        (5..13).flat_map(|sides| [5e-8, 1e-7, 2e-7, 2.4e-5].repeat(6).into_iter().map(move |by| (sides, by)))
    {
        let rim = |n: u32| {
            turn(Vec3::Y, 2.0 * PI * (n / 2) as f32 / sides as f32).rotate(vec3(0.03, 0.01 * (n % 2) as f32, 0.0))
        };
        let points: Vec<Vec3> = (0..2 * sides).map(|n| rim(n) + random.vector(-noise, noise)).collect();
        let mut stage = stage_on(ground(4.0));
        let tile = stage.add(damped(hull(&points)).at([0.0, 0.08, 0.0]).turned(turn(Vec3::X, random.range(0.0, 0.5))));
        stage.run_for(5.0);
        assert!(!stage.is_awake(tile), "{sides} sides, off by {noise}: {:?}", stage.position(tile));
    }
}

#[test]
fn a_drum_that_lands_on_its_end_stops_wobbling() {
    let mut random = Random::new(3);
    for drop in 0..150 {
        let (mut stage, radius) = (stage_on(ground(40.0)), random.range(0.05, 0.4));
        let tilt = turn(Vec3::Y, random.range(0.0, PI)) * turn(Vec3::X, random.range(0.0, 0.3));
        let drum = stage.add(damped(cylinder(radius, 0.5 * radius)).at([0.0, 2.0 * radius, 0.0]).turned(tilt));
        stage.run_for(10.0);
        assert!(!stage.is_awake(drum), "drop {drop}, of radius {radius}");
    }
}

#[test]
fn wires_and_paper_lie_on_any_floor() {
    let lying = turn(Vec3::Y, 0.3) * turn(Vec3::X, PI / 2.0 - 0.05);
    let things = [
        capsule(0.001, 0.5),
        cylinder(0.002, 0.5),
        cuboid([0.002, 1.0, 0.002]),
        cuboid([0.2, 0.3, 1e-4]),
        cuboid([0.2, 0.3, 0.0]).mass(0.005),
    ];
    for (floor, thing) in floors().into_iter().flat_map(|floor| things.clone().map(|thing| (floor.clone(), thing))) {
        let mut stage = stage_on(floor);
        let body = stage.add(damped(thing).at([0.02, 0.2, 0.03]).turned(lying));
        stage.run_for(20.0);
        assert!(stage.position(body).y.abs() < 0.003 && !stage.is_awake(body), "{:?}", stage.position(body));
    }
}

#[test]
fn a_plank_balances_across_a_shallow_ridge() {
    for slope in [0.002, 0.02, 0.2] {
        let mut stage = stage_on(terrain(8, 1.0, |x, _| -slope * x.abs()));
        let plank = stage.add(damped(cuboid([2.0, 0.1, 0.5])).at([0.1, 0.06, 0.3]));
        stage.run_for(10.0);
        let ridge = stage.pose(plank).to_local(Point::new(0.0, 0.0, 0.3));
        assert!((ridge.y + 0.05).abs() < 1e-3 && !stage.is_awake(plank), "{slope}: {ridge:?}");
    }
}

#[test]
fn a_compound_on_many_uneven_feet_sleeps_on_three() {
    let mut random = Random::new(2);
    for (floor, count) in floors().into_iter().flat_map(|floor| [5, 9, 40].map(|count| (floor.clone(), count))) {
        let feet: Vec<Vec3> =
            (0..count).map(|_| [0.3, 0.004, 0.3].map(|half| random.range(-half, half)).into()).collect();
        let mut stage = stage_on(floor);
        let body = stage.add(
            damped(compound(&feet.iter().map(|&foot| sphere(0.05).at(foot)).collect::<Vec<_>>())).at([0.0, 0.06, 0.0]),
        );
        stage.run_for(10.0);
        let gaps: Vec<f64> = feet.iter().map(|&foot| stage.pose(body).to_world(foot).y - 0.05).collect();
        assert!(!stage.is_awake(body) && gaps.iter().all(|&gap| gap > -1e-3), "{gaps:?}");
        assert!(gaps.iter().filter(|&&gap| gap < 1e-4).count() >= 3, "{gaps:?}");
    }
}

#[test]
fn a_compound_lands_beside_a_wall_of_the_same_mesh() {
    let points = [[-20, 0, 20], [20, 0, 20], [0, 0, -40], [0, 0, -20], [0, 40, 0], [0, 0, 20]]
        .map(|point| point.point().to_f32());
    let mut random = Random::new(3);
    for speed in 3..15 {
        let mut stage = stage_on(shape(Geometry::mesh(&points, &[[0, 1, 2], [3, 4, 5]], 0)).fixed());
        let chips: Vec<Part> = (0..12)
            .map(|n| cuboid([0.04, 0.02, 0.04]).at(turn(Vec3::Y, PI / 6.0 * n as f32).rotate(Vec3::X * 0.07)))
            .collect();
        let coin = stage.add(compound(&chips).at([0.11, 0.5, 0.0]).turned(random.rotation()).moving([0, -speed, 0]));
        stage.watch(1.0, |stage| assert!(stage.position(coin).y > 0.0, "{speed}"));
    }
}

/// It swings about its tip like a pendulum, so only damping can stop it.
#[test]
fn a_damped_cone_stops_rocking_on_a_slope() {
    for thing in [cone(0.25, 0.3), tapered_cylinder([0.25, 0.1], 0.3), tapered_capsule([0.25, 0.05], 0.3)] {
        let mut stage = stage_on(grid(1, 40.0));
        stage.set_gravity([2.0, -9.5, 0.0]);
        let body = stage.add(damped(thing).at([0.0, 0.26, 0.0]).turned(turn(Vec3::X, PI / 2.0)));
        stage.run_for(80.0);
        assert!(!stage.is_awake(body), "{}", stage.speed(body));
    }
}

#[test]
fn a_free_wheel_keeps_its_speed() {
    for speed in [0.01, 0.1, 3.0] {
        let mut stage = Stage::new();
        stage.add(ground(200.0));
        let wheel = cylinder(0.2, 0.1).at([0.0, 0.2, 0.0]).turned(turn(Vec3::X, PI / 2.0));
        let wheel = stage.add(wheel.moving([speed, 0.0, 0.0]).spinning([0.0, 0.0, -speed / 0.2]));
        stage.run_for(10.0);
        assert_near(stage.velocity(wheel).x, speed, 1e-3 + 0.01 * speed);
    }
}

#[test]
fn a_damped_ball_with_a_low_weight_stops_rocking() {
    for drop in [0.03, 0.06, 0.09] {
        let mut stage = stage_on(ground(40.0));
        let toy = stage.add(damped(sphere(0.2)).at([0.0, 0.2, 0.0]).spinning([0, 0, 3]));
        let mut mass = stage.world.mass(toy).unwrap();
        mass.center.y = -drop;
        stage.world.set_mass(toy, Some(&mass)).unwrap();
        stage.run_for(70.0);
        assert!(!stage.is_awake(toy), "{drop}: {}", stage.speed(toy));
    }
}

/// Nothing drives it, so its greatest kinetic energy must not grow from the first ten seconds to the third.
#[track_caller]
fn assert_keeps_swing(stage: &mut Stage, body: Body, size: f32) {
    let [first, _, last] = [(); 3].map(|()| {
        let mut most = 0.0;
        stage.watch(10.0, |stage| most = larger(most, stage.kinetic_energy(body)));
        most / (stage.mass(body) * GRAVITY * f64::from(size))
    });
    assert!(last < 1.02 * first + 1e-6, "{size} m: from {first} to {last}");
}

#[test]
fn a_body_that_rocks_undamped_does_not_swing_higher() {
    let lying = turn(Vec3::Z, PI / 2.0);
    let weighted = |shell: Part, size: f32| compound(&[shell, sphere(0.5 * size).at(Vec3::Y * (-0.4 * size))]);
    for size in [0.03, 0.2, 1.5] {
        let toys = [
            weighted(sphere(size), size).turned(turn(Vec3::X, 0.4)),
            weighted(cylinder(size, size).turned(lying), size).turned(turn(Vec3::X, 0.4)),
            weighted(capsule(size, size).turned(lying), size).turned(turn(Vec3::X, 0.4)),
            sphere(size).scaled([1.6, 1.0, 1.3]).turned(turn(Vec3::Z, 0.3)),
            weighted(tapered_capsule([size, 0.8 * size], 0.2 * size), size).turned(turn(Vec3::Z, 0.3)),
        ];
        let floors =
            [ground(80.0), grid(1, 80.0), cuboid([20.0 * size, size, 20.0 * size]).at([0.0, -0.5 * size, 0.0])];
        for (index, (floor, toy)) in
            floors.iter().flat_map(|floor| toys.iter().map(move |toy| (floor, toy))).enumerate()
        {
            let mut stage = Stage::new();
            stage.add(plane().at([0.0, -size, 0.0]));
            let toy = toy.clone().friction(1.0).at([0.0, 1.25 * size, 0.0]);
            // Either may be the first of the pair.
            let body = match index % 2 {
                0 => [floor.clone(), toy].map(|part| stage.add(part))[1],
                _ => [toy, floor.clone()].map(|part| stage.add(part))[0],
            };
            stage.run_for(2.0);
            assert_keeps_swing(&mut stage, body, size);
        }
    }
}

#[test]
fn a_frame_that_hangs_on_a_peg_does_not_swing_higher() {
    for size in [0.05, 0.3, 2.0] {
        let (thick, lying) = (0.04 * size, turn(Vec3::X, PI / 2.0));
        let bars = [cuboid([2.0 * thick, size, 2.0 * thick]), capsule(thick, 0.5 * size), cylinder(thick, 0.5 * size)];
        let pegs = [cuboid([thick, size, thick]), capsule(0.5 * thick, 0.5 * size)];
        for (bar, peg) in bars.iter().flat_map(|bar| pegs.iter().map(move |peg| (bar, peg))) {
            for kind in [BODY_STATIC, BODY_DYNAMIC] {
                let mut stage = Stage::new();
                let peg = peg.clone().turned(turn(Vec3::Z, PI / 4.0) * lying).friction(1.0);
                stage.add(
                    peg.kind(kind).locked(LOCK_X | LOCK_Y | LOCK_Z | LOCK_ANGULAR_X | LOCK_ANGULAR_Y | LOCK_ANGULAR_Z),
                );
                let side = |n: u8| turn(Vec3::Z, PI / 2.0 * f32::from(n));
                let sides =
                    [0, 1, 2, 3].map(|n| bar.clone().turned(side(n)).at(side(n).rotate(Vec3::X * (0.5 * size))));
                let tilt = turn(Vec3::Z, 0.1);
                let place = tilt.rotate(Vec3::Y * (1.75 * thick - 0.5 * size));
                let frame = stage.add(compound(&sides).friction(1.0).turned(tilt).at(place));
                stage.run_for(1.0);
                assert_keeps_swing(&mut stage, frame, size);
            }
        }
    }
}

#[test]
fn a_plank_that_rocks_on_a_log_does_not_swing_higher() {
    for size in [0.1, 1.0, 4.0] {
        // The log is so long that its own origin is far from the plank.
        let logs = [cylinder(0.5 * size, 30.0 * size), capsule(0.5 * size, 30.0 * size), sphere(0.5 * size)];
        for (log, along) in logs.into_iter().zip([25.0 * size, 25.0 * size, 0.0]) {
            let mut stage = Stage::new();
            stage.add(log.turned(turn(Vec3::X, PI / 2.0)).at([0.0, 0.0, along]).friction(1.0).fixed());
            let plank = cuboid([size, 0.1 * size, size]).at([0.0, 0.55 * size, 0.0]).friction(1.0);
            let plank = stage.add(plank.spinning([0.0, 0.0, 0.5 / size.sqrt()]));
            stage.run_for(1.0);
            assert_keeps_swing(&mut stage, plank, size);
        }
    }
}
