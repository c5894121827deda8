//! How the time of a step follows the size of the world.

use crate::prelude::*;

pub const TEN_BODIES: Scene =
    Scene::new("ten_bodies", "A stack of four, three loose shapes and a swinging chain of three.", ten_bodies)
        .steps(3000);
pub const AWAKE: Scene =
    Scene::new("awake", "Small pyramids and falling heaps. The case is the number of bodies.", awake)
        .steps(45)
        .cases(&[1e3, 3e3, 1e4, 3e4, 1e5], 1e3);
pub const MILLION: Scene =
    Scene::new("million", "Balls roll among a million sleeping cubes. The case is their number.", million)
        .warm_up(STEPS_TO_SLEEP + STEPS_TO_ROLL)
        .steps(60)
        .cases(&[1e1, 1e2, 1e3, 1e4], 1e2)
        .warm_up_between_cases(STEPS_TO_ROLL);

/// Rapier wakes a body when its first contact is found, so the balls wait until it sleeps again.
const STEPS_TO_SLEEP: usize = 45;
const STEPS_TO_ROLL: usize = 10;

fn ten_bodies(scene: &mut Description) {
    scene.add(Body::ground(200.0));
    let top = (0..4).map(|level| scene.add(Body::cube((level as f32 + 0.5) * Vec3::Y))).fold(0, usize::max);
    let mut random = Random::new(9);
    for n in 0..3 {
        scene.add(Body::new(random_shape(&mut random), vec3(5.0, 1.0, 3.0 * n as f32)).turned(random.rotation()));
    }
    let post = scene.add(Body::sphere(0.1, vec3(-10.0, 5.0, 0.0)).kind(Kind::Static).group(1));
    for n in 0..3 {
        scene.add(Body::cuboid(vec3(1.0, 0.2, 0.2), vec3(n as f32 - 9.5, 5.0, 0.0)).group(1));
        scene.ball(post + n, post + n + 1, vec3(n as f32 - 10.0, 5.0, 0.0));
    }
    scene.figure("top_moved_mm", move |sim| 1e3 * sim.displacement(top).length());
    scene.worst_figure("worst_gap_mm", 1, |sim| 1e3 * sim.worst_gap());
}

/// The same plot over and over: a pyramid of ten cubes, and ten mixed shapes that fall into a heap.
fn awake(scene: &mut Description) {
    let bodies = scene.sized(scene.case as usize, 20);
    scene.contacts = Some(3 * bodies + 1024);
    scene.add(Body::ground(600.0));
    let plots = bodies.div_ceil(20);
    let side = plots.isqrt() + 1;
    let middle = |n: usize| 6.0 * (vec3((n % side) as f32, 0.0, (n / side) as f32) - (side / 2) as f32).with_y(0.0);
    let tops: Vec<_> = (0..plots).map(middle).map(|p| add_pyramid(scene, 4, p.x, p.z)).collect();
    let mut random = Random::new(10);
    for piece in 0..10 {
        let shape = random_shape(&mut random);
        let place = vec3(1.25 * (piece % 3) as f32, 0.62 + 1.25 * (piece / 3) as f32, 3.0);
        for plot in 0..plots {
            let body = Body::new(shape.clone(), middle(plot) + place).turned(random.rotation());
            scene.add(body.moving(2.0 * Vec3::NEG_Y, Vec3::ZERO));
        }
    }
    scene.figure("top_moved_mm", move |sim| 1e3 * sim.worst_displacement(tops.iter().copied()));
}

/// Balls are added to roll in the lanes between the cubes, until there are as many as the case.
fn million(scene: &mut Description) {
    let (tiles, first_balls, most_balls) = scene.sized((100, STEPS_TO_SLEEP, usize::MAX), (1, 5, 4));
    (scene.sleep, scene.spare) = (true, most_balls.min(scene.case as usize));
    let (side, lanes) = (10 * tiles, 9 * tiles);
    let place = move |i: usize, j: usize| vec3(2.0 * centred(i, side), 0.5, 3.0 * centred(j, side));
    for n in 0..tiles * tiles {
        let tile = vec3(20.0 * centred(n % tiles, tiles), -1.0, 30.0 * centred(n / tiles, tiles));
        scene.add(Body::cuboid(vec3(20.0, 2.0, 30.0), tile).kind(Kind::Static));
    }
    let first_cube = scene.bodies.len();
    for n in 0..side * side {
        scene.add(Body { asleep: true, ..Body::cube(place(n % side, n / side)) });
    }
    let first_ball = scene.bodies.len();
    scene.view = Some(View { centre: place(4, 4), radius: 16.0, yaw: 0.45, pitch: 0.5 });

    scene.script(move |sim| {
        if sim.steps_taken() >= first_balls {
            for n in sim.bodies().len() - first_ball..most_balls.min(sim.case() as usize) {
                let lane = place(n / lanes * 20 % lanes, n * 7 % lanes) + 1.25 * Vec3::Z;
                sim.add(Body::sphere(0.5, lane).moving(3.0 * Vec3::X, -6.0 * Vec3::Z));
            }
        }
    });
    scene.figure("cubes_awake", move |sim| sim.count_moving(first_cube..first_ball));
    scene.figure("ball_speed_m_s", move |sim| sim.mean_speed(first_ball..sim.bodies().len()));
}
