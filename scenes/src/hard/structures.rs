//! Structures that only friction holds up.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("arch", "A dry arch of fifteen stones.", arch).steps(1200),
    Scene::new("cards", "A house of 34 cards, five storeys high.", cards).steps(1200),
];

fn arch(stage: &mut Stage) {
    stage.add(ground(40.0));
    let spoke = |stones: f32| vec3(libm::cosf(stones * PI / 15.0), libm::sinf(stones * PI / 15.0), 0.0);
    for stone in 0..15 {
        let centre = spoke(stone as f32 + 0.5) * 4.4;
        let corner =
            |n: usize| spoke((stone + n / 4) as f32) * [4.0, 4.8][n / 2 % 2] + Vec3::Z * [-0.5, 0.5][n % 2] - centre;
        stage.add(hull(&std::array::from_fn::<_, 8, _>(corner)).at(centre));
    }
    let keystone = stage.bodies[8];
    stage.figure("keystone_drop_mm", move |stage| -1e3 * stage.displacement(keystone).y);
    stage.figure("keystone_drift_mm", move |stage| 1e3 * horizontal(stage.displacement(keystone)));
    stage.figure("stands", move |stage| (stage.displacement(keystone).length() < 0.1).into());
}

fn cards(stage: &mut Stage) {
    const THICKNESS: f32 = 0.02;
    let lean = 20_f32.to_radians();
    let (sin, cos) = libm::sincosf(lean);
    let (width, height) = (sin + THICKNESS * cos, cos + THICKNESS * sin);
    stage.add(ground(40.0));
    for storey in 0..5 {
        let (pairs, floor) = (5 - storey, storey as f32 * (height + THICKNESS));
        for pair in 0..pairs {
            let x = 0.8 * (pair as f32 - (pairs - 1) as f32 / 2.0);
            for side in [-1.0, 1.0] {
                let card = cuboid([THICKNESS, 1.0, 0.7]).turned(turn(Vec3::Z, side * lean));
                stage.add(card.at([x + side * width / 2.0, floor + height / 2.0, 0.0]));
            }
        }
        if pairs > 1 {
            let length = 0.8 * (pairs - 1) as f32 + 0.2;
            stage.add(cuboid([length, THICKNESS, 0.7]).at(Vec3::Y * (floor + height + THICKNESS / 2.0)));
        }
    }
    let moved = |stage: &Stage| 1e3 * worst(stage.bodies.iter().map(|&card| stage.displacement(card).length()));
    stage.figure("worst_moved_mm", moved);
    stage.figure("stands", move |stage| (moved(stage) < 100.0).into());
}
