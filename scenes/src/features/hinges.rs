//! Hinges and fixed joints.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("hinge_limits", "Flaps fall until they meet wider and wider limits.", hinge_limits),
    Scene::new("hinge_motor", "A driven paddle wheel throws balls.", hinge_motor),
    Scene::new("fixed_joints", "A cube drops on a beam of welded boxes.", fixed_joints),
];

fn hinge_limits(stage: &mut Stage) {
    stage.add(ground(40.0));
    for n in 0..5 {
        let pin = vec3(0.0, 3.0, 1.2 * n as f32 - 2.4);
        let flap = stage.add(cuboid([2.0, 0.1, 1.0]).at(pin + Vec3::X));
        let hinge = stage.hinge(WORLD, flap, pin, Vec3::Z);
        stage.limit_hinge(hinge, -0.3 * (n + 1) as f32, 0.0);
    }
}

fn hinge_motor(stage: &mut Stage) {
    stage.add(ground(40.0));
    let wheel = stage.add(cuboid([4.0, 0.2, 2.0]).at([0.0, 2.2, 0.0]).density(200.0));
    stage.attach(wheel, cuboid([0.2, 4.0, 2.0]).density(200.0));
    let axle = stage.hinge(WORLD, wheel, [0.0, 2.2, 0.0], Vec3::Z);
    stage.drive_hinge(axle, 1.5, 20_000.0);
    for n in 0..8 {
        stage.add(sphere(0.3).at([1.0 + 0.05 * n as f32, 3.0 + 1.5 * n as f32, 0.0]).density(200.0));
    }
}

fn fixed_joints(stage: &mut Stage) {
    stage.add(ground(40.0));
    let mut last = stage.add(cuboid([0.5, 3.0, 1.0]).at([-0.25, 1.5, 0.0]).fixed());
    for index in 0..4 {
        let piece = stage.add(cuboid([0.8, 0.4, 0.8]).at([0.8 * index as f32 + 0.4, 2.5, 0.0]).density(300.0));
        stage.weld(last, piece, [0.8 * index as f32, 2.5, 0.0]);
        last = piece;
    }
    stage.add(cuboid([0.5; 3]).at([2.0, 4.0, 0.0]).density(300.0));
}
