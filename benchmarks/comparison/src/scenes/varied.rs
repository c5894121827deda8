//! Scenes of middle size, on which nothing was tuned.

use super::prelude::*;
use super::ragdolls::{add_ragdoll, height, terrain};
use super::small::{any_size, pen, play, scatter};

pub fn bulldozer(run: &Run) {
    let (mut scene, mut rng) = (Scene { sleep: true, ..Default::default() }, Rng(31));
    scene.add(Body::ground(200.0).group(1));
    scatter(&mut scene, &mut rng, 1200, 20, 0.7 * Vec3::Y);
    let blade = scene.add(Body::cuboid(vec3(1.0, 3.0, 12.0), vec3(-16.0, 1.0, 0.0)).kind(Kind::Kinematic).group(1));
    play(run, scene, 480, |_| 0.0, |sim| sim.drive(blade, 3.0 * Vec3::X, Vec3::ZERO));
}

pub fn skittles(run: &Run) {
    let (mut scene, mut rng) = (Scene { sleep: true, ..Default::default() }, Rng(32));
    scene.add(Body::ground(400.0).group(1));
    for lane in 0..60 {
        let head = vec3(3.0 * (lane % 20) as f32, 0.19, 30.0 * (lane / 20) as f32);
        for row in 0..5 {
            for place in 0..=row {
                let at = head + 0.3 * vec3(place as f32 - 0.5 * row as f32, 0.0, 0.87 * row as f32);
                scene.add(Body::cuboid(vec3(0.09, 0.38, 0.09), at).density(500.0).restitution(0.4));
            }
        }
        let (at, speed) =
            (vec3(head.x + rng.range(-0.1, 0.1), 0.11, head.z - rng.range(3.0, 18.0)), rng.range(6.0, 9.0));
        scene.add(Body::sphere(0.11, at).density(1300.0).moving(speed * Vec3::Z, speed / 0.11 * Vec3::X));
    }
    play(run, scene, 300, |_| 0.0, |_| {});
}

pub fn curtain(run: &Run) {
    let (mut scene, mut rng) = (Scene { sleep: true, ..Default::default() }, Rng(33));
    pen(&mut scene, 8.0);
    for strand in 0..48 {
        let (top, group) = (vec3(0.25 * (strand as f32 - 23.5), 4.5, 0.0), 2 + strand % 8);
        let mut last = scene.add(Body::sphere(0.05, top).kind(Kind::Static).group(group));
        for link in 0..14 {
            let pin = top - 0.3 * link as f32 * Vec3::Y;
            let bead = Body::new(Shape::Capsule { half_length: 0.09, radius: 0.06 }, pin - 0.15 * Vec3::Y);
            let bead = scene.add(bead.group(group));
            scene.ball(last, bead, pin);
            last = bead;
        }
    }
    for n in 0..80 {
        let at = 1.3 * vec3((n % 10) as f32 - 4.5, 1.0 + (n / 10 % 2) as f32, -2.0 - (n / 20) as f32);
        let velocity = vec3(0.0, rng.range(1.0, 4.0), rng.range(5.0, 10.0));
        scene.add(Body::new(any_size(&mut rng), at).turned(rng.rotation()).density(200.0).moving(velocity, Vec3::ZERO));
    }
    play(run, scene, 360, |_| 0.0, |_| {});
}

pub fn warehouse(run: &Run) {
    let (mut scene, mut rng) = (Scene { sleep: true, ..Default::default() }, Rng(34));
    scene.add(Body::ground(200.0).group(1));
    for bay in 0..100 {
        let foot = vec3(1.5 * (bay % 20) as f32, 0.0, 3.5 * (bay / 20) as f32);
        let mut floor = 0.0;
        for _ in 0..3 {
            scene.add(Body::cuboid(vec3(1.2, 0.15, 1.0), foot + (floor + 0.075) * Vec3::Y).density(140.0));
            let (tall, density) = (rng.range(0.3, 0.7), rng.range(100.0, 600.0));
            for [x, z] in [[0.3, 0.25], [0.3, -0.25], [-0.3, 0.25], [-0.3, -0.25]] {
                let at = foot + vec3(x, floor + 0.15 + 0.5 * tall, z);
                scene.add(Body::cuboid(vec3(0.55, tall, 0.45), at).density(density));
            }
            floor += 0.15 + tall;
        }
    }
    for row in [1.0, 3.0] {
        let truck = Body::cuboid(vec3(3.0, 1.5, 1.5), vec3(-12.0, 0.75, 3.5 * row + 0.4)).density(1200.0).friction(0.0);
        scene.add(truck.moving(12.0 * Vec3::X, Vec3::ZERO));
    }
    play(run, scene, 360, |_| 0.0, |_| {});
}

pub fn stampede(run: &Run) {
    let (mut scene, mut rng) = (Scene { sleep: true, ..Default::default() }, Rng(35));
    scene.add(terrain().group(1));
    for n in 0..40 {
        let p = vec3(2.5 * (n % 8) as f32 - 9.0, 1.8, 2.5 * (n / 8) as f32 - 5.0);
        add_ragdoll(&mut scene, Pose { p, q: rng.rotation() }, 2 + n % 8);
    }
    for n in 0..300 {
        let at = vec3(-14.0 - 1.5 * (n / 30) as f32, 1.5 + 1.5 * (n / 10 % 3) as f32, 1.4 * (n % 10) as f32 - 6.3);
        let velocity = vec3(rng.range(8.0, 14.0), 0.0, rng.range(-1.0, 1.0));
        scene.add(Body::new(any_size(&mut rng), at).turned(rng.rotation()).density(600.0).moving(velocity, Vec3::ZERO));
    }
    play(run, scene, 300, |at| height(at.x, at.z) - 0.02, |_| {});
}
