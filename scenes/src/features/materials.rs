//! Friction and bounce.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("friction", "Blocks of rising friction on a ramp. The last has only static friction.", friction),
    Scene::new("restitution", "Balls with restitution from 0 to 1.", restitution),
];

fn friction(stage: &mut Stage) {
    stage.add(ground(60.0));
    let ramp = Pose { position: [0.0, 2.0, 0.0].point(), rotation: turn(Vec3::Z, -0.4) };
    let place = |part: Part, local| part.at(ramp.to_world(local)).turned(ramp.rotation);
    stage.add(place(cuboid([11.0, 0.2, 10.0]).fixed(), Vec3::ZERO));
    for (lane, friction) in [0.02, 0.1, 0.2, 0.28, 0.6, 0.02].into_iter().enumerate() {
        let block = place(cuboid([1.0, 0.5, 1.0]), vec3(-4.5, 0.35, 1.6 * lane as f32 - 4.0)).friction(friction);
        stage.add(block.with_collider(|collider| collider.static_friction = if lane == 5 { 0.6 } else { 0.0 }));
    }
}

fn restitution(stage: &mut Stage) {
    stage.add(ground(40.0));
    for n in 0..6 {
        stage.add(sphere(0.4).at([1.2 * n as f32 - 3.0, 4.0, 0.0]).restitution(n as f32 / 5.0));
    }
}
