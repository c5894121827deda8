//! Structures that only friction holds up.

use crate::prelude::*;

pub const ARCH: Scene = Scene::new("arch", "A dry arch of fifteen stones.", arch).steps(1200);
pub const CARDS: Scene = Scene::new("cards", "A house of 34 cards, five storeys high.", cards).steps(1200);

fn arch(scene: &mut Description) {
    scene.add(Body::ground(40.0));
    let spoke = |i: f32| vec3(cosf(i * PI / 15.0), sinf(i * PI / 15.0), 0.0);
    for i in (0..15).map(|i| i as f32) {
        let centre = 4.4 * spoke(i + 0.5);
        let corner =
            |n: usize| [4.0, 4.8][n / 2 % 2] * spoke(i + (n / 4) as f32) + [-0.5, 0.5][n % 2] * Vec3::Z - centre;
        scene.add(Body::new(Shape::Hull { points: (0..8).map(corner).collect() }, centre));
    }
    let keystone = 8;
    scene.figure("keystone_drop_mm", move |sim| -1e3 * sim.displacement(keystone).y);
    scene.figure("keystone_drift_mm", move |sim| 1e3 * horizontal(sim.displacement(keystone)));
    scene.verdict("stands", move |sim| sim.displacement(keystone).length() < 0.1);
}

fn cards(scene: &mut Description) {
    const THICKNESS: f32 = 0.02;
    let lean = 20_f32.to_radians();
    let (sin, cos) = sincosf(lean);
    // Width and height of a leaning card, 1 m long.
    let (width, height) = (sin + THICKNESS * cos, cos + THICKNESS * sin);
    scene.add(Body::ground(40.0));
    for storey in 0..5 {
        let (pairs, floor) = (5 - storey, storey as f32 * (height + THICKNESS));
        for pair in 0..pairs {
            let x = 0.8 * (pair as f32 - (pairs - 1) as f32 / 2.0);
            for side in [-1.0, 1.0] {
                let card =
                    Body::cuboid(vec3(THICKNESS, 1.0, 0.7), vec3(x + side * width / 2.0, floor + height / 2.0, 0.0));
                scene.add(card.turned(Quat::from_rotation_z(side * lean)));
            }
        }
        if pairs > 1 {
            let length = 0.8 * (pairs - 1) as f32 + 0.2;
            scene.add(Body::cuboid(vec3(length, THICKNESS, 0.7), (floor + height + THICKNESS / 2.0) * Vec3::Y));
        }
    }
    let count = scene.bodies.len();
    let moved = move |sim: &dyn Simulation| 1e3 * sim.worst_displacement(1..count);
    scene.figure("worst_moved_mm", moved);
    scene.verdict("stands", move |sim| moved(sim) < 100.0);
}
