//! Scenes of play, small and large, which were written before any engine had run them.

use super::small::{finish, is_above_ground};
use crate::prelude::*;
use std::collections::VecDeque;

pub const FIREFIGHT: Scene =
    Scene::new("firefight", "Ten shots a second pick off 120 cans and crates.", firefight).steps(1800);
pub const PILEUP: Scene =
    Scene::new("pileup", "Fourteen cars crash among 64 barrels at a crossing.", pileup).steps(600);
pub const WAGONS: Scene =
    Scene::new("wagons", "Three trains of four loaded wagons coast through a valley.", wagons).steps(1500);
pub const ROCKSLIDE: Scene =
    Scene::new("rockslide", "1,800 rocks tumble down a valley's side through 80 trees.", rockslide).steps(270);
pub const COIN_PUSHER: Scene =
    Scene::new("coin_pusher", "A kinematic ram shoves 1,050 coins off a shelf.", coin_pusher);

/// An upright prism of ten sides.
pub(super) fn barrel(radius: f32, height: f32) -> Shape {
    let ends = |side: usize| {
        let (sin, cos) = sincosf(side as f32 * PI / 5.0);
        [-0.5, 0.5].map(|end| vec3(radius * cos, end * height, radius * sin))
    };
    Shape::Hull { points: (0..10).flat_map(ends).collect() }
}

/// As [`finish`], with the mean speed too.
pub(super) fn finish_with_speed(scene: &mut Description, is_kept: fn(Vec3) -> bool) {
    finish(scene, is_kept);
    let loose: Vec<_> = (0..scene.bodies.len()).filter(|&body| scene.bodies[body].kind == Kind::Dynamic).collect();
    scene.figure("mean_speed_mm_s", move |sim| 1e3 * sim.mean_speed(sim.select(loose.iter().copied(), is_kept)));
}

fn valley_height(x: f32, z: f32) -> f32 {
    0.006 * x * x + 0.01 * z * z + 0.5 * terrain_height(x, z)
}

fn is_above_valley(at: Vec3) -> bool {
    at.y > valley_height(at.x, at.z) - 0.1
}

/// A bumpy bowl, of 51,200 triangles at full size.
fn valley(scene: &Description) -> Body {
    let (points, triangles) = terrain_mesh(scene.sized(160, 40), 1.0, valley_height);
    Body::new(Shape::Mesh { points, triangles }, Vec3::ZERO).kind(Kind::Static).group(1)
}

/// Hinges four rolling wheels to a body that lies along its own x axis. `corner` is one hub, in its coordinates.
fn add_wheels(scene: &mut Description, chassis: usize, corner: Vec3, radius: f32) {
    let Body { pose, velocity, .. } = scene.bodies[chassis];
    let group = scene.bodies[chassis].collider.group;
    for [x, z] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        let hub = pose.to_world(corner * vec3(x, 1.0, z));
        let wheel = Body::sphere(radius, hub).moving(velocity.linear, Vec3::Y.cross(velocity.linear) / radius);
        let wheel = scene.add(wheel.density(150.0).group(group));
        scene.join(JointKind::Hinge { limits: None }, chassis, wheel, hub, (pose.q * Vec3::Z).normalize());
    }
}

fn firefight(scene: &mut Description) {
    const STEPS_BETWEEN_SHOTS: usize = 6;
    const BULLETS: usize = 5;
    let mut random = Random::new(41);
    pen(scene, 10.0);
    let mut targets = Vec::new();
    for n in 0..scene.sized(8, 1) {
        let q = Quat::from_rotation_y(n as f32 * PI / 4.0);
        let place = |shape, at: Vec3| Body::new(shape, q * (at + 4.5 * Vec3::Z)).turned(q);
        scene.add(place(Shape::Box { half: vec3(1.0, 0.45, 0.4) }, 0.45 * Vec3::Y).kind(Kind::Static).group(1));
        for row in 0..4 {
            for can in 0..4 - row {
                let at = vec3(0.14 * centred(can, 4 - row), 1.0 + 0.2 * row as f32, 0.0);
                targets.push(scene.add(place(barrel(0.06, 0.2), at).density(400.0)));
            }
        }
        for [x, floor, z] in [[-0.7, 0.9, 0.0], [0.7, 0.9, 0.0], [-0.8, 0.0, 1.0], [0.0, 0.0, 1.0], [0.8, 0.0, 1.0]] {
            let half = random.vector(0.1, 0.28);
            targets.push(scene.add(place(Shape::Box { half }, vec3(x, floor + half.y, z)).density(100.0)));
        }
    }
    finish_with_speed(scene, is_above_ground);

    // The gun goes round the room.
    let shot = |step: usize, target: Vec3| {
        let muzzle = Quat::from_rotation_y(0.3 * DT * step as f32) * vec3(0.0, 1.6, 8.0);
        let bullet = Body::sphere(0.025, muzzle).density(800.0);
        Body { ccd: true, ..bullet.moving(80.0 * (target - muzzle).normalize(), Vec3::ZERO) }
    };
    // One is there from the start, which tells an engine to expect bullets.
    let first = shot(0, scene.bodies[targets[0]].pose.p);
    let mut live = VecDeque::from([scene.add(first)]);
    scene.spare = BULLETS;
    scene.script(move |sim| {
        let step = sim.steps_taken();
        if step > 0 && step.is_multiple_of(STEPS_BETWEEN_SHOTS) {
            let target = sim.position(targets[random.below(targets.len())]).as_vec3();
            live.push_back(sim.add(shot(step, target)));
            if live.len() > BULLETS {
                live.drain(..1).for_each(|bullet| sim.remove(bullet));
            }
        }
    });
}

fn pileup(scene: &mut Description) {
    let mut random = Random::new(42);
    scene.add(Body::ground(600.0).group(1));
    let (cars, side, start) = scene.sized((14, 8, 15.0), (2, 2, 5.0));
    for n in 0..cars {
        let q = Quat::from_rotation_y((n % 4) as f32 * PI / 2.0);
        let size = vec3(random.range(3.5, 5.5), random.range(0.8, 1.5), 1.8);
        let back = start + 9.0 * (n / 4) as f32 + random.range(0.0, 3.0);
        let car = Body::cuboid(size, q * vec3(-back, 0.25 + 0.5 * size.y, random.range(-1.5, 1.5))).turned(q);
        let car = car.moving(random.range(12.0, 22.0) * (q * Vec3::X), Vec3::ZERO);
        let car = scene.add(car.density(170.0).group(2 + n));
        add_wheels(scene, car, vec3(0.33 * size.x, 0.1 - 0.5 * size.y, 0.75), 0.35);
    }
    for n in 0..side * side {
        let at = vec3(1.1 * centred(n % side, side), 0.45, 1.1 * centred(n / side, side));
        scene.add(Body::new(barrel(0.3, 0.9), at).density(random.range(60.0, 600.0)));
    }
    finish_with_speed(scene, is_above_ground);
}

/// Adds a bed with four wheels, four welded sides and a loose load. Returns the bed.
fn add_wagon(scene: &mut Description, random: &mut Random, frame: Pose, group: u32) -> usize {
    let plank = |size, at| Body::cuboid(size, frame.to_world(at)).turned(frame.q).density(500.0).group(group);
    let bed = scene.add(plank(vec3(2.8, 0.2, 1.6), Vec3::ZERO));
    add_wheels(scene, bed, vec3(1.0, -0.2, 0.9), 0.4);
    for s in [-1.0, 1.0] {
        let end = (vec3(0.1, 0.5, 1.4), vec3(1.35 * s, 0.35, 0.0));
        let flank = (vec3(2.8, 0.5, 0.1), vec3(0.0, 0.35, 0.75 * s));
        for (size, at) in [end, flank] {
            let side = scene.add(plank(size, at));
            scene.join(JointKind::Fixed, bed, side, frame.to_world(at - 0.25 * Vec3::Y), Vec3::X);
        }
    }
    for n in 0..4 {
        let shape = if n % 2 == 0 { barrel(0.25, 0.6) } else { Shape::Box { half: random.vector(0.15, 0.28) } };
        let at = frame.to_world(vec3(0.62 * centred(n, 4), 0.42, random.range(-0.35, 0.35)));
        scene.add(Body::new(shape, at).turned(frame.q).density(random.range(200.0, 900.0)));
    }
    bed
}

fn wagons(scene: &mut Description) {
    let mut random = Random::new(43);
    scene.add(valley(scene));
    let (trains, length, x) = scene.sized((3, 4, -30.0), (1, 2, -12.0));
    for train in 0..trains {
        let z = 5.0 * centred(train, trains);
        // Along the slope, a little above it.
        let middle =
            Pose { p: vec3(x, valley_height(x, z) + 1.5, z), q: Quat::from_rotation_z(libm::atanf(0.012 * x)) };
        let mut last = None;
        for n in 0..length {
            let frame = Pose { p: middle.to_world(3.6 * centred(n, length) * Vec3::X), ..middle };
            let bed = add_wagon(scene, &mut random, frame, 2 + train as u32);
            if let Some(behind) = last.replace(bed) {
                scene.ball(behind, bed, frame.to_world(-1.8 * Vec3::X));
            }
        }
    }
    finish_with_speed(scene, is_above_valley);
}

fn rockslide(scene: &mut Description) {
    let mut random = Random::new(44);
    scene.add(valley(scene));
    let on_slope = |x: f32, z: f32, up: f32| vec3(x, valley_height(x, z) + up, z);
    let (trees, rows, abreast, front) = scene.sized((80, 20, 30, -37.0), (4, 2, 3, -14.0));
    for _ in 0..trees {
        let at = on_slope(front + random.range(3.0, 25.0), 0.65 * abreast as f32 * random.range(-1.0, 1.0), 2.0);
        let trunk = Shape::Capsule { half_length: 3.0, radius: random.range(0.15, 0.4) };
        scene.add(Body::new(trunk, at).kind(Kind::Static).group(1));
    }
    for n in 0..3 * rows * abreast {
        let (layer, row, column) = (n % 3, n / 3 / abreast, n / 3 % abreast);
        let at = on_slope(front - 1.3 * row as f32, 1.3 * centred(column, abreast), 1.0 + 1.3 * layer as f32);
        let rock = pebble(8 + random.below(12), random.range(0.2, 0.6) * random.vector(0.6, 1.0));
        let rock = Body::new(rock, at).turned(random.rotation()).density(2600.0);
        scene.add(rock.moving(vec3(random.range(4.0, 8.0), -2.0, 0.0), random.vector(-3.0, 3.0)));
    }
    finish_with_speed(scene, is_above_valley);
}

fn coin_pusher(scene: &mut Description) {
    let mut random = Random::new(45);
    pen(scene, 3.0);
    scene.add(Body::cuboid(vec3(3.5, 1.0, 6.0), vec3(-1.25, 0.5, 0.0)).kind(Kind::Static).group(1));
    let ram = scene.add(Body::cuboid(vec3(3.0, 0.8, 6.4), vec3(-3.5, 1.2, 0.0)).kind(Kind::Kinematic).group(1));
    let (layers, abreast) = scene.sized((7, 15), (1, 2));
    for n in 0..10 * abreast * layers {
        let place = vec3(centred(n % 10, 10), (n / 10 / abreast) as f32, centred(n / 10 % abreast, abreast));
        let coin = barrel([0.09, 0.11, 0.14][random.below(3)], 0.04);
        scene.add(Body::new(coin, vec3(-0.9, 1.9, 0.0) + 0.3 * place).turned(random.rotation()).density(8000.0));
    }
    // A stroke of 1.2 m, there and back in two seconds.
    scene.script(move |sim| {
        let speed = 0.6 * PI * cosf(PI * DT * sim.steps_taken() as f32);
        sim.drive(ram, speed * Vec3::X, Vec3::ZERO);
    });
    finish_with_speed(scene, is_above_ground);
}
