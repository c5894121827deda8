//! Mechanisms that must be stiff.

use crate::prelude::*;
use std::f64::consts::TAU;

pub const SCENES: &[Scene] = &[
    Scene::new("arm", "Six servos hold out a hundred times the mass of a link.", arm).steps(600),
    Scene::new("gripper", "Two fingers lift a box by friction alone, and hold it for a minute.", gripper).steps(3780),
    Scene::new("four_bar", "A crank drives a rocker through a closed loop of hinges, for 1,000 turns.", four_bar)
        .steps(60_000),
];

fn arm(stage: &mut Stage) {
    stage.add(ground(10.0));
    let mut last = stage.add(cuboid([0.3, 1.2, 0.3]).at([-0.15, 0.6, 0.0]).fixed());
    for (index, axis) in [Vec3::Y, Vec3::Z, Vec3::Z, Vec3::X, Vec3::Z, Vec3::X].into_iter().enumerate() {
        let pin = vec3(0.3 * index as f32, 1.1, 0.0);
        let link = stage.add(cuboid([0.3, 0.08, 0.08]).at(pin + Vec3::X * 0.15).mass(2.0));
        let joint = stage.hinge(last, link, pin, axis);
        stage.servo(joint, AXIS_ANGULAR_X, 0.0, 1e4);
        last = link;
    }
    let load = stage.add(cuboid([0.3; 3]).at([1.95, 1.1, 0.0]).mass(200.0));
    stage.weld(last, load, [1.8, 1.1, 0.0]);
    let sag = move |stage: &Stage| 1e3 * stage.displacement(load).length();
    stage.figure("sag_mm", sag);
    stage.worst_figure("worst_sag_mm", 1, sag);
}

fn gripper(stage: &mut Stage) {
    stage.add(ground(4.0));
    let load = stage.add(cuboid([0.2; 3]).at([0.0, 0.1, 0.0]).mass(5.0));
    let palm = stage.add(cuboid([0.4, 0.04, 0.12]).at([0.0, 0.27, 0.0]).mass(2.0));
    let hoist = stage.join(JOINT_SLIDER, WORLD, palm, stage.position(palm), Vec3::Y);
    // A stronger hoist would jerk the box out of the grip.
    stage.servo(hoist, AXIS_X, 0.0, 110.0);
    for side in [-1.0, 1.0] {
        let finger = stage.add(cuboid([0.03, 0.2, 0.1]).at([0.15 * side, 0.15, 0.0]).mass(0.3));
        let rail = stage.join(JOINT_SLIDER, palm, finger, [0.15 * side, 0.25, 0.0], [-side, 0.0, 0.0]);
        // Friction can then bear twice the weight.
        stage.world.set_joint_motor(rail, AXIS_X, 0.1, 82.0).unwrap();
    }
    stage.script(move |stage| {
        if stage.steps_taken == 60 {
            stage.edit_axis(hoist, AXIS_X, |def| (def.target_position, def.target_speed) = (0.5, 0.3));
        }
    });
    stage.figure("lift_m", move |stage| stage.displacement(load).y);
    stage.figure("slip_mm", move |stage| 1e3 * (stage.displacement(palm) - stage.displacement(load)).y.abs());
}

fn four_bar(stage: &mut Stage) {
    const PIVOT: Point = Point::new(0.6, 0.0, 0.0);
    // Where a coupler of 0.6 m from the crank's tip meets a rocker of 0.4 m.
    let knee = |tip: Point| {
        let (span, way) = ((PIVOT - tip).length(), (PIVOT - tip).normalized());
        let along = (0.36 - 0.16 + span * span) / (2.0 * span);
        tip + way * along + Point::new(-way.y, way.x, 0.0) * (0.36 - along * along).sqrt()
    };
    let tip = Point::new(0.2, 0.0, 0.0);
    let pins = [Point::splat(0.0), tip, knee(tip), PIVOT];
    let [crank, coupler, rocker] = [0, 1, 2].map(|bar| {
        let span = (pins[bar + 1] - pins[bar]).to_f32();
        let part = cuboid([span.length(), 0.04, 0.04]).turned(Quat::from_arc(Vec3::X, span.normalized()));
        stage.add(part.at((pins[bar] + pins[bar + 1]) * 0.5).group(1))
    });
    let bodies = [WORLD, crank, coupler, rocker, WORLD];
    let [axle, ..] = [0, 1, 2, 3].map(|pin| stage.hinge(bodies[pin], bodies[pin + 1], pins[pin], Vec3::Z));
    stage.drive_hinge(axle, TAU as f32, 20.0);

    stage.figure("turns", move |stage| stage.hinge_angle(axle) / TAU);
    stage.worst_figure("worst_gap_mm", 1, |stage| 1e3 * stage.worst_gap());
    stage.worst_figure("worst_rocker_error_deg", 1, move |stage| {
        let exact = (PIVOT - knee(stage.pose(crank).rotation.rotate(Vec3::X * 0.2).to_f64())).normalized();
        (stage.pose(rocker).rotation.rotate(Vec3::X).to_f64() - exact).length().to_degrees()
    });
}
