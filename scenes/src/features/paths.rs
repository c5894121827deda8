//! Bodies on paths.

use crate::prelude::*;

pub const SCENES: &[Scene] =
    &[Scene::new("roller_coaster", "A train of cars coasts round a closed track with a loop.", roller_coaster)
        .steps(900)];

/// Puts a body's origin on a path of the world.
#[track_caller]
pub fn put_on_path(stage: &mut Stage, body: Body, points: &[PathPoint], is_closed: bool) -> Joint {
    let mut def = JointDef::default();
    (def.kind, def.body_b) = (JOINT_PATH, body);
    let joint = stage.add_joint(&def);
    stage.world.set_joint_path(joint, points, is_closed).unwrap();
    joint
}

/// Has the body turn with its path.
pub fn follow_path(stage: &mut Stage, joint: Joint) {
    (AXIS_ANGULAR_X..=AXIS_ANGULAR_Z).for_each(|axis| stage.world.set_joint_limit(joint, axis, 0.0, 0.0).unwrap());
}

fn roller_coaster(stage: &mut Stage) {
    stage.add(ground(60.0));
    let level = |place: [f32; 3]| PathPoint { position: place.into(), up: Vec3::Y };
    let mut track: Vec<PathPoint> = [[-14.0, 9.0, 0.0], [-10.0, 6.5, 0.0], [-6.0, 2.0, 0.0]].map(level).into();
    track.extend((0..=8).map(|n| {
        let (sin, cos) = libm::sincosf(PI * n as f32 / 4.0);
        PathPoint { position: vec3(2.5 * sin, 3.5 - 2.5 * cos, 0.2 * n as f32), up: vec3(-sin, cos, 0.0) }
    }));
    let far = [
        [6.0, 1.5, 1.6],
        [12.0, 3.0, -2.0],
        [8.0, 4.0, -8.0],
        [0.0, 2.0, -9.0],
        [-10.0, 6.0, -9.0],
        [-17.0, 9.0, -5.0],
    ];
    track.extend(far.map(level));

    let probe = stage.add(sphere(0.1));
    let rail = put_on_path(stage, probe, &track, true);
    let poses = [1.0, 2.4, 3.8].map(|distance| stage.world.joint_path_pose(rail, distance).unwrap());
    stage.world.remove_body(probe).unwrap();
    stage.bodies.pop();
    stage.joints.pop();

    let cars = poses.map(|pose| {
        let speed = pose.rotation.rotate(Vec3::X) * 3.0;
        let car = stage.add(cuboid([1.1, 0.4, 0.7]).mass(200.0).at(pose.position).turned(pose.rotation).moving(speed));
        let joint = put_on_path(stage, car, &track, true);
        follow_path(stage, joint);
        car
    });
    for pair in cars.windows(2) {
        stage.connect(JOINT_DISTANCE, (pair[0], stage.position(pair[0])), (pair[1], stage.position(pair[1])));
    }
    stage.view = Some(View::around([-2, 4, -3], 14.0).from(0.2, 0.25));
    let start = stage.energy();
    stage.figure("energy_percent", move |stage| 100.0 * stage.energy() / start);
}
