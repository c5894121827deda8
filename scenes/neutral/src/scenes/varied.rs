//! Scenes of middle size, on which nothing was tuned.

use super::small::{finish, is_above_ground};
use crate::prelude::*;

pub const BULLDOZER: Scene = Scene::new("bulldozer", "A kinematic blade heaps up 1,200 props.", bulldozer).steps(480);
pub const SKITTLES: Scene = Scene::new("skittles", "Sixty balls each strike fifteen pins.", skittles);
pub const CURTAIN: Scene =
    Scene::new("curtain", "Eighty props are thrown through 48 strings of 14 beads.", curtain).steps(360);
pub const WAREHOUSE: Scene =
    Scene::new("warehouse", "Two trucks of 8 t plough into 100 stacks of loaded pallets.", warehouse).steps(360);
pub const STAMPEDE: Scene = Scene::new("stampede", "300 rocks roll over forty ragdolls on a mesh.", stampede);

fn bulldozer(scene: &mut Description) {
    let mut random = Random::new(31);
    scene.add(Body::ground(200.0).group(1));
    let (props, side) = scene.sized((1200, 20), (24, 4));
    scatter(scene, &mut random, props, side, 0.7 * Vec3::Y);
    let blade = scene.add(
        Body::cuboid(vec3(1.0, 3.0, 12.0), vec3(scene.sized(-16.0, -3.2), 1.0, 0.0)).kind(Kind::Kinematic).group(1),
    );
    scene.script(move |sim| sim.drive(blade, 3.0 * Vec3::X, Vec3::ZERO));
    finish(scene, is_above_ground);
}

fn skittles(scene: &mut Description) {
    let mut random = Random::new(32);
    scene.add(Body::ground(400.0).group(1));
    for lane in 0..scene.sized(60, 1) {
        let head = vec3(3.0 * (lane % 20) as f32, 0.19, 30.0 * (lane / 20) as f32);
        for row in 0..5 {
            for place in 0..=row {
                let at = head + 0.3 * vec3(place as f32 - 0.5 * row as f32, 0.0, 0.87 * row as f32);
                scene.add(Body::cuboid(vec3(0.09, 0.38, 0.09), at).density(500.0).restitution(0.4));
            }
        }
        let at = vec3(head.x + random.range(-0.1, 0.1), 0.11, head.z - random.range(3.0, scene.sized(18.0, 3.0)));
        let speed = random.range(6.0, 9.0);
        scene.add(Body::sphere(0.11, at).density(1300.0).moving(speed * Vec3::Z, speed / 0.11 * Vec3::X));
    }
    finish(scene, is_above_ground);
}

fn curtain(scene: &mut Description) {
    let mut random = Random::new(33);
    pen(scene, 8.0);
    let (strands, links, thrown, abreast) = scene.sized((48, 14, 80, 10), (4, 8, 4, 1));
    for strand in 0..strands {
        let (top, group) = (vec3(0.25 * centred(strand, strands), scene.sized(4.5, 2.7), 0.0), 2 + strand as u32 % 8);
        let mut last = scene.add(Body::sphere(0.05, top).kind(Kind::Static).group(group));
        for link in 0..links {
            let pin = top - 0.3 * link as f32 * Vec3::Y;
            let bead = Body::new(Shape::Capsule { half_length: 0.09, radius: 0.06 }, pin - 0.15 * Vec3::Y);
            let bead = scene.add(bead.group(group));
            scene.ball(last, bead, pin);
            last = bead;
        }
    }
    for n in 0..thrown {
        let (column, row) = (n % abreast, n / abreast);
        let at = 1.3 * vec3(centred(column, abreast), 1.0 + (row % 2) as f32, -2.0 - (row / 2) as f32);
        let velocity = vec3(0.0, random.range(1.0, 4.0), random.range(5.0, 10.0));
        scene.add(
            Body::new(any_size(&mut random), at).turned(random.rotation()).density(200.0).moving(velocity, Vec3::ZERO),
        );
    }
    finish(scene, is_above_ground);
}

fn warehouse(scene: &mut Description) {
    let mut random = Random::new(34);
    scene.add(Body::ground(200.0).group(1));
    for bay in 0..scene.sized(100, 2) {
        let foot = vec3(1.5 * (bay % 20) as f32, 0.0, 3.5 * (bay / 20) as f32);
        let mut floor = 0.0;
        for _ in 0..scene.sized(3, 2) {
            scene.add(Body::cuboid(vec3(1.2, 0.15, 1.0), foot + (floor + 0.075) * Vec3::Y).density(140.0));
            let (tall, density) = (random.range(0.3, 0.7), random.range(100.0, 600.0));
            for [x, z] in [[0.3, 0.25], [0.3, -0.25], [-0.3, 0.25], [-0.3, -0.25]] {
                let at = foot + vec3(x, floor + 0.15 + 0.5 * tall, z);
                scene.add(Body::cuboid(vec3(0.55, tall, 0.45), at).density(density));
            }
            floor += 0.15 + tall;
        }
    }
    let (rows, start) = scene.sized((&[1.0, 3.0][..], -12.0), (&[0.0], -8.0));
    for row in rows {
        let truck = Body::cuboid(vec3(3.0, 1.5, 1.5), vec3(start, 0.75, 3.5 * row + 0.4)).density(1200.0).friction(0.0);
        scene.add(truck.moving(12.0 * Vec3::X, Vec3::ZERO));
    }
    finish(scene, is_above_ground);
}

fn stampede(scene: &mut Description) {
    let mut random = Random::new(35);
    scene.add(terrain(scene).group(1));
    let (ragdolls, rocks, abreast) = scene.sized((40, 300, 10), (1, 9, 3));
    let (first_ragdoll, first_rock) =
        scene.sized((vec3(-9.0, 1.8, -5.0), vec3(-14.0, 1.5, -6.3)), (1.8 * Vec3::Y, vec3(-5.0, 1.5, -1.4)));
    for n in 0..ragdolls {
        let p = first_ragdoll + 2.5 * vec3((n % 8) as f32, 0.0, (n / 8) as f32);
        add_ragdoll(scene, Pose { p, q: random.rotation() }, 2 + n % 8);
    }
    for n in 0..rocks {
        let (column, row) = (n % abreast, n / abreast);
        let at = first_rock + vec3(-1.5 * (row / 3) as f32, 1.5 * (row % 3) as f32, 1.4 * column as f32);
        let velocity = vec3(random.range(8.0, 14.0), 0.0, random.range(-1.0, 1.0));
        scene.add(
            Body::new(any_size(&mut random), at).turned(random.rotation()).density(600.0).moving(velocity, Vec3::ZERO),
        );
    }
    finish(scene, is_above_terrain);
}
