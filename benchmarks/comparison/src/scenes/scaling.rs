//! How the time of a step follows the size of the world.

use super::pile::random_shape;
use super::prelude::*;
use super::pyramids::add_pyramid;

/// A stack of four, three loose shapes and a swinging chain of three.
pub fn ten_bodies(run: &Run) {
    let mut scene = Scene::default();
    scene.add(Body::ground(200.0));
    let top = (0..4).map(|level| scene.add(Body::cube((level as f32 + 0.5) * Vec3::Y))).fold(0, usize::max);
    let mut rng = Rng(9);
    for n in 0..3 {
        scene.add(Body::new(random_shape(&mut rng), vec3(5.0, 1.0, 3.0 * n as f32)).turned(rng.rotation()));
    }
    let post = scene.add(Body::sphere(0.1, vec3(-10.0, 5.0, 0.0)).kind(Kind::Static).group(1));
    for n in 0..3 {
        scene.add(Body::cuboid(vec3(1.0, 0.2, 0.2), vec3(n as f32 - 9.5, 5.0, 0.0)).group(1));
        scene.ball(post + n, post + n + 1, vec3(n as f32 - 10.0, 5.0, 0.0));
    }
    let mut sim = run.start("-", scene);
    let mut gap = 0.0;
    for _ in 0..run.steps(3000) {
        sim.step();
        gap = worse(gap, sim.worst_gap());
    }
    sim.report_speed();
    sim.report("top_moved_mm", 1e3 * sim.displacement(top).length());
    sim.report("worst_gap_mm", 1e3 * gap);
}

/// The same plot over and over: a pyramid of ten cubes, and ten mixed shapes that fall into a heap.
pub fn awake(run: &Run) {
    for bodies in run.sizes(&[1_000, 3_000, 10_000, 30_000, 100_000]) {
        let mut scene = Scene { contacts: Some(3 * bodies + 1024), ..Default::default() };
        scene.add(Body::ground(600.0));
        let plots = bodies.div_ceil(20);
        let side = plots.isqrt() + 1;
        let middle = |n: usize| 6.0 * (vec3((n % side) as f32, 0.0, (n / side) as f32) - (side / 2) as f32).with_y(0.0);
        let tops: Vec<_> = (0..plots).map(middle).map(|p| add_pyramid(&mut scene, 4, p.x, p.z)).collect();
        let mut rng = Rng(10);
        for piece in 0..10 {
            let shape = random_shape(&mut rng);
            let place = vec3(1.25 * (piece % 3) as f32, 0.62 + 1.25 * (piece / 3) as f32, 3.0);
            for plot in 0..plots {
                let body = Body::new(shape.clone(), middle(plot) + place).turned(rng.rotation());
                scene.add(body.moving(2.0 * Vec3::NEG_Y, Vec3::ZERO));
            }
        }
        let mut sim = run.start(bodies, scene);
        sim.advance(run.steps(45));
        sim.report_speed();
        sim.report_cost_per_body(20 * plots);
        sim.report("top_moved_mm", 1e3 * sim.worst_displacement(tops));
    }
}

/// A million sleeping cubes. Balls are added to roll in the lanes between them, up to each number in turn.
pub fn million(run: &Run) {
    const SIDE: usize = 1000;
    let counts = run.sizes(&[10, 100, 1_000, 10_000]);
    let mut scene = Scene { sleep: true, spare: counts[counts.len() - 1], ..Default::default() };
    let place = |i: usize, j: usize| vec3(2.0 * i as f32 - 999.0, 0.5, 3.0 * j as f32 - 1498.5);
    for n in 0..100 * 100 {
        let tile = vec3(20.0 * (n % 100) as f32 - 990.0, -1.0, 30.0 * (n / 100) as f32 - 1485.0);
        scene.add(Body::cuboid(vec3(20.0, 2.0, 30.0), tile).kind(Kind::Static));
    }
    let cubes = scene.bodies.len()..scene.bodies.len() + SIDE * SIDE;
    for n in 0..SIDE * SIDE {
        scene.add(Body { asleep: true, ..Body::cube(place(n % SIDE, n / SIDE)) });
    }
    let mut sim = run.start("-", scene);
    // Rapier wakes a body when its first contact is found.
    sim.advance(45);
    let mut balls = Vec::new();
    for count in counts {
        for n in balls.len()..count {
            let lane = place(n / 900 * 20 % 900, n * 7 % 900) + 1.25 * Vec3::Z;
            balls.push(sim.add(Body::sphere(0.5, lane).moving(3.0 * Vec3::X, -6.0 * Vec3::Z)));
        }
        sim.begin_case(count);
        sim.advance(10);
        sim.end_warm_up();
        sim.advance(run.steps(60));
        sim.report_speed();
        sim.report("cubes_awake", cubes.clone().filter(|&cube| sim.speed(cube) != 0.0).count() as f32);
        sim.report("ball_speed_m_s", sim.mean_speed(balls.iter().copied()));
    }
}
