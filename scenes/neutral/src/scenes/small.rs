//! Worlds of the size that most games have: 20 to 200 bodies awake, of mixed sizes.
//!
//! Not every engine has a character or a vehicle, so a walker is a kinematic capsule and a car has hinged wheels.

use crate::prelude::*;

pub const ROOM: Scene = Scene::new("room", "Two walkers stir 75 props of mixed sizes in a pen.", room).steps(600);
pub const BRAWL: Scene = Scene::new("brawl", "Eight ragdolls fall among 36 props on a mesh.", brawl);
pub const YARD: Scene =
    Scene::new("yard", "A car drives through a wall of crates into 100 props, among three walkers.", yard).steps(400);

/// Has each walker go round the y axis at 3 m/s.
fn stroll<const N: usize>(scene: &mut Description, walkers: [usize; N]) {
    scene.script(move |sim| {
        for walker in walkers {
            sim.drive(walker, 3.0 * Vec3::Y.cross(sim.position(walker).as_vec3()).normalize(), Vec3::ZERO);
        }
    });
}

pub(super) fn is_above_ground(at: Vec3) -> bool {
    at.y > 0.0
}

/// Turns sleep on, and names the figures: the dynamic bodies that are not `is_kept`, and where the rest are.
pub(super) fn finish(scene: &mut Description, is_kept: fn(Vec3) -> bool) {
    scene.sleep = true;
    let loose: Vec<_> = (0..scene.bodies.len()).filter(|&body| scene.bodies[body].kind == Kind::Dynamic).collect();
    let count = loose.len();
    let kept = move |sim: &dyn Simulation| sim.select(loose.iter().copied(), is_kept);
    scene.figure_of("lost", kept.clone(), move |_, kept| (count - kept.len()) as f64);
    scene.figure_of("mean_height_m", kept, |sim, kept| sim.mean_height(kept));
    scene.worst_figure("worst_gap_mm", 10, |sim| 1e3 * sim.worst_gap());
}

fn room(scene: &mut Description) {
    let mut random = Random::new(21);
    pen(scene, 4.0);
    let (props, side) = scene.sized((75, 5), (16, 4));
    scatter(scene, &mut random, props, side, 2.5 * Vec3::Y);
    let walkers = [1.0, -2.0].map(|radius| add_walker(scene, radius * Vec3::X));
    stroll(scene, walkers);
    finish(scene, is_above_ground);
}

fn brawl(scene: &mut Description) {
    let mut random = Random::new(22);
    scene.add(terrain(scene).group(1));
    let (props, side) = scene.sized((36, 6), (9, 3));
    scatter(scene, &mut random, props, side, 1.5 * Vec3::Y);
    for n in 0..scene.sized(8, 2) {
        let p = vec3(2.2 * (n % 4) as f32 - 3.3, 3.5, 2.5 * (n / 4) as f32 - 1.25);
        add_ragdoll(scene, Pose { p, q: random.rotation() }, 2 + n);
    }
    finish(scene, is_above_terrain);
}

fn yard(scene: &mut Description) {
    let mut random = Random::new(23);
    scene.add(Body::ground(400.0).group(1));
    let (start, speed, radius) = (vec3(scene.sized(-20.0, -9.0), 0.7, 0.0), 14.0, 0.35);
    let car =
        scene.add(Body::cuboid(vec3(4.0, 0.6, 1.6), start).density(300.0).moving(speed * Vec3::X, Vec3::ZERO).group(2));
    for [x, z] in [[1.3, 0.9], [1.3, -0.9], [-1.3, 0.9], [-1.3, -0.9]] {
        let hub = vec3(start.x + x, radius, z);
        let wheel = Body::sphere(radius, hub).density(150.0).moving(speed * Vec3::X, -speed / radius * Vec3::Z);
        let wheel = scene.add(wheel.group(2));
        scene.join(JointKind::Hinge { limits: None }, car, wheel, hub, Vec3::Z);
    }
    let rows = scene.sized(8, 3);
    for row in 0..rows {
        for place in 0..rows - row {
            let at = vec3(0.0, 0.25 + 0.5 * row as f32, 0.52 * centred(place, rows - row));
            scene.add(Body::cuboid(Vec3::splat(0.5), at).density(100.0));
        }
    }
    let (props, side) = scene.sized((100, 7), (9, 3));
    scatter(scene, &mut random, props, side, vec3(9.0, 0.7, 0.0));
    let walkers = [3.0, 8.0, -12.0].map(|radius| add_walker(scene, radius * Vec3::Z));
    stroll(scene, walkers);
    finish(scene, is_above_ground);
}
