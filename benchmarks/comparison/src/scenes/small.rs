//! Worlds of the size that most games have: 20 to 200 bodies awake, of mixed sizes.
//!
//! Not every engine has a character or a vehicle, so a walker is a kinematic capsule and a car has hinged wheels.

use super::pile::random_shape;
use super::prelude::*;
use super::ragdolls::{add_ragdoll, height, terrain};

/// A shape from 0.2 to 1.2 m across.
pub fn any_size(rng: &mut Rng) -> Shape {
    let scale = 0.2 * 5_f32.powf(rng.range(0.0, 1.0));
    match random_shape(rng) {
        Shape::Sphere { radius } => Shape::Sphere { radius: scale * radius },
        Shape::Box { half } => Shape::Box { half: scale * half },
        Shape::Capsule { half_length, radius } => {
            Shape::Capsule { half_length: scale * half_length, radius: scale * radius }
        }
        Shape::Hull { points } => Shape::Hull { points: points.into_iter().map(|point| scale * point).collect() },
        mesh => mesh,
    }
}

/// Props in layers over a square of so many places a side.
pub fn scatter(scene: &mut Scene, rng: &mut Rng, count: usize, side: usize, above: Vec3) {
    for n in 0..count {
        let place = |index: usize| (index % side) as f32 - (side - 1) as f32 / 2.0;
        let at = above + 1.3 * vec3(place(n), (n / (side * side)) as f32, place(n / side));
        scene.add(Body::new(any_size(rng), at).turned(rng.rotation()).density(rng.range(300.0, 1500.0)));
    }
}

/// Four walls and a floor around a square of this half width.
pub fn pen(scene: &mut Scene, half: f32) {
    scene.add(Body::ground(100.0).group(1));
    for axis in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let size = vec3(2.0 * half + 1.0, 8.0, 2.0 * half + 1.0) - 2.0 * half * axis.abs();
        scene.add(Body::cuboid(size, axis * (half + 0.5) + 4.0 * Vec3::Y).kind(Kind::Static).group(1));
    }
}

/// Its lower cap is sunk in the floor, so that it pushes props aside and never into the floor.
fn add_walker(scene: &mut Scene, at: Vec3) -> usize {
    let figure = Shape::Capsule { half_length: 0.75, radius: 0.35 };
    scene.add(Body::new(figure, at + 0.7 * Vec3::Y).kind(Kind::Kinematic).group(1))
}

/// Has each walker go round the y axis at 3 m/s.
fn stroll(sim: &mut Sim, walkers: &[usize]) {
    for &walker in walkers {
        sim.drive(walker, 3.0 * Vec3::Y.cross(sim.position(walker)).normalize(), Vec3::ZERO);
    }
}

/// Steps a scene, and reports its cost and where its dynamic bodies end. One is lost if it ends under `floor`.
pub fn play(run: &Run, scene: Scene, steps: usize, floor: impl Fn(Vec3) -> f32, mut before_step: impl FnMut(&mut Sim)) {
    let (mut sim, mut gap) = (run.start("-", scene), 0.0);
    for step in 1..=run.steps(steps) {
        before_step(&mut sim);
        sim.step();
        if step % 10 == 0 {
            gap = worse(gap, sim.worst_gap());
        }
    }
    sim.report_speed();
    let loose = (0..sim.scene.bodies.len()).filter(|&body| sim.scene.bodies[body].kind == Kind::Dynamic);
    let (kept, lost): (Vec<_>, Vec<_>) = loose.partition(|&body| sim.position(body).y > floor(sim.position(body)));
    sim.report("lost", lost.len() as f32);
    sim.report("mean_height_m", sim.mean_height(kept));
    sim.report("worst_gap_mm", 1e3 * gap);
}

pub fn room(run: &Run) {
    let (mut scene, mut rng) = (Scene { sleep: true, ..Default::default() }, Rng(21));
    pen(&mut scene, 4.0);
    scatter(&mut scene, &mut rng, 75, 5, 2.5 * Vec3::Y);
    let walkers = [1.0, -2.0].map(|radius| add_walker(&mut scene, radius * Vec3::X));
    play(run, scene, 600, |_| 0.0, |sim| stroll(sim, &walkers));
}

pub fn brawl(run: &Run) {
    let (mut scene, mut rng) = (Scene { sleep: true, ..Default::default() }, Rng(22));
    scene.add(terrain().group(1));
    scatter(&mut scene, &mut rng, 36, 6, 1.5 * Vec3::Y);
    for n in 0..8 {
        let p = vec3(2.2 * (n % 4) as f32 - 3.3, 3.5, 2.5 * (n / 4) as f32 - 1.25);
        add_ragdoll(&mut scene, Pose { p, q: rng.rotation() }, 2 + n);
    }
    play(run, scene, 300, |at| height(at.x, at.z) - 0.02, |_| {});
}

pub fn yard(run: &Run) {
    let (mut scene, mut rng) = (Scene { sleep: true, ..Default::default() }, Rng(23));
    scene.add(Body::ground(400.0).group(1));
    let (start, speed, radius) = (vec3(-20.0, 0.7, 0.0), 14.0, 0.35);
    let car =
        scene.add(Body::cuboid(vec3(4.0, 0.6, 1.6), start).density(300.0).moving(speed * Vec3::X, Vec3::ZERO).group(2));
    for [x, z] in [[1.3, 0.9], [1.3, -0.9], [-1.3, 0.9], [-1.3, -0.9]] {
        let hub = vec3(start.x + x, radius, z);
        let wheel = Body::sphere(radius, hub).density(150.0).moving(speed * Vec3::X, -speed / radius * Vec3::Z);
        let wheel = scene.add(wheel.group(2));
        scene.join(JointKind::Hinge { limits: None }, car, wheel, hub, Vec3::Z);
    }
    for row in 0..8 {
        for place in 0..8 - row {
            let at = vec3(0.0, 0.25 + 0.5 * row as f32, 0.52 * (place as f32 - 0.5 * (7 - row) as f32));
            scene.add(Body::cuboid(Vec3::splat(0.5), at).density(100.0));
        }
    }
    scatter(&mut scene, &mut rng, 100, 7, vec3(9.0, 0.7, 0.0));
    let walkers = [3.0, 8.0, -12.0].map(|radius| add_walker(&mut scene, radius * Vec3::Z));
    play(run, scene, 400, |_| 0.0, |sim| stroll(sim, &walkers));
}
