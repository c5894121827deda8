//! Constraints that repeat or contradict each other.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("three_hinges", "A door swings on three hinges. The case is how far one is out of place, in mm.", door)
        .cases(&[0.0, 5.0], 5.0),
    Scene::new("press", "A kinematic press comes down on two boxes, and goes 10 cm too far.", press),
];

fn accurate(part: Part) -> Part {
    part.with_body(|body| body.accuracy = ACCURACY_ALWAYS)
}

fn door(stage: &mut Stage) {
    let door =
        stage.add(accurate(cuboid([1.0, 2.0, 0.05]).at([0.5, 1.0, 0.0]).spinning([0, 1, 0]).moving([0.0, 0.0, -0.5])));
    for (height, misfit) in [(0.2, 0.0), (1.0, 1e-3 * stage.case), (1.8, 0.0)] {
        let place = Pose { position: Point::new(0.0, height, 0.0), rotation: Quat::from_arc(Vec3::X, Vec3::Y) };
        let mut hinge = stage.joint_def(JOINT_HINGE, WORLD, door, place);
        hinge.frame_a.position.y += misfit;
        stage.add_joint(&hinge);
    }
    stage.figure("spin_rad_s", move |stage| stage.spin(door).y);
    stage.worst_figure("worst_gap_mm", 1, |stage| 1e3 * stage.worst_gap());
}

fn press(stage: &mut Stage) {
    stage.add(ground(40.0));
    let boxes =
        [(0.5, 1.0), (1.5, 1000.0)].map(|(height, mass)| stage.add(accurate(cube().at([0.0, height, 0.0]).mass(mass))));
    let ram = stage.add(cuboid([3, 1, 3]).at([0.0, 2.6, 0.0]).kinematic());
    stage.script(move |stage| {
        let speed = [-0.2, 0.0, 0.2].get(stage.time() as usize).copied().unwrap_or(0.0);
        stage.set_velocity(ram, Vec3::Y * speed, Vec3::ZERO);
    });
    stage.worst_figure("worst_speed_m_s", 1, move |stage| worst(boxes.map(|body| stage.speed(body))));
    stage.figure("moved_mm", move |stage| 1e3 * worst(boxes.map(|body| stage.displacement(body).length())));
}
