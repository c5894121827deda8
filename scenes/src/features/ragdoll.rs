//! A ragdoll as a game would rig it: cones at the spine, neck, shoulders and hips, and hinges at elbows and knees.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("ragdoll", "A limp ragdoll tumbles down stairs and falls asleep. The case seeds its fall.", limp)
        .steps(900)
        .cases(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 1.0),
    Scene::new("powered_ragdoll", "Servos make a ragdoll on a stand follow a moving pose.", powered).steps(600),
];

/// The torque that it takes to move a joint, in N m. Without any, limbs would swing and roll for a long time.
const FRICTION: f32 = 0.5;

/// Adds eleven capsules that face z, with the pelvis at `pose`. Returns the pelvis and the joints.
pub fn add_ragdoll(stage: &mut Stage, pose: Pose) -> (Body, Vec<Joint>) {
    let first_joint = stage.joints.len();
    let place = |[x, y]: [f32; 2]| pose.to_world(vec3(x, y, 0.0));
    let limb = |stage: &mut Stage, from: [f32; 2], to: [f32; 2], radius| {
        let along = (place(to) - place(from)).to_f32();
        let part = capsule(radius, 0.5 * along.length()).turned(Quat::from_arc(Vec3::Y, along.normalized()));
        stage.add(part.at((place(from) + place(to)) * 0.5))
    };
    // The limits are those of the twist about `axis`, and for a cone of the two swings.
    let join = |stage: &mut Stage, [a, b]: [Body; 2], anchor, axis: Vec3, limits: &[[f32; 2]]| {
        let place = Pose { position: place(anchor), rotation: pose.rotation * Quat::from_arc(Vec3::X, axis) };
        let kind = if limits.len() == 1 { JOINT_HINGE } else { JOINT_SWING_TWIST };
        let joint = stage.add_joint(&stage.joint_def(kind, a, b, place));
        for (axis, &[lower, upper]) in (AXIS_ANGULAR_X..).zip(limits) {
            stage.edit_axis(joint, axis, |def| {
                (def.has_limit, def.lower, def.upper, def.friction) = (1, lower, upper, FRICTION)
            });
        }
    };
    let pelvis = limb(stage, [-0.06, 0.0], [0.06, 0.0], 0.12);
    let chest = limb(stage, [0.0, 0.26], [0.0, 0.42], 0.14);
    let head = limb(stage, [0.0, 0.68], [0.0, 0.72], 0.1);
    join(stage, [pelvis, chest], [0.0, 0.12], Vec3::Y, &[[-0.5, 0.5], [-0.7, 0.4], [-0.4, 0.4]]);
    join(stage, [chest, head], [0.0, 0.57], Vec3::Y, &[[-1.0, 1.0], [-0.7, 0.7], [-0.5, 0.5]]);
    for side in [-1.0, 1.0] {
        let arm = limb(stage, [0.22 * side, 0.45], [0.44 * side, 0.45], 0.05);
        let forearm = limb(stage, [0.52 * side, 0.45], [0.76 * side, 0.45], 0.045);
        let thigh = limb(stage, [0.1 * side, -0.16], [0.1 * side, -0.46], 0.075);
        let shin = limb(stage, [0.1 * side, -0.58], [0.1 * side, -0.9], 0.06);
        join(stage, [chest, arm], [0.18 * side, 0.45], Vec3::X * side, &[[-0.8, 0.8], [-1.2, 1.2], [-1.4, 1.4]]);
        join(stage, [arm, forearm], [0.48 * side, 0.45], Vec3::Y * -side, &[[0.0, 2.3]]);
        join(stage, [pelvis, thigh], [0.1 * side, -0.09], -Vec3::Y, &[[-0.5, 0.5], [-1.6, 0.4], [-0.6, 0.6]]);
        join(stage, [thigh, shin], [0.1 * side, -0.52], Vec3::X, &[[0.0, 2.3]]);
    }
    (pelvis, stage.joints[first_joint..].to_vec())
}

fn limp(stage: &mut Stage) {
    stage.enable_sleep();
    stage.add(ground(40.0));
    for stair in 1..=14 {
        let height = 0.22 * stair as f32;
        stage.add(cuboid([4.0, height, 0.24]).at([0.0, height / 2.0, -0.24 * stair as f32]).fixed());
    }
    let mut random = Random::new(stage.case as u64);
    let rotation = turn(Vec3::X, random.range(0.3, 0.7)) * turn(Vec3::Y, random.range(-PI, PI));
    let first = stage.bodies.len();
    let (pelvis, _) = add_ragdoll(stage, Pose { position: [0.0, 4.1, -3.0].point(), rotation });
    for index in first..stage.bodies.len() {
        stage.set_velocity(stage.bodies[index], [0, 0, 2], Vec3::ZERO);
    }
    stage.view = Some(View::around([0.0, 1.6, -0.8], 3.6).from(0.8, 0.3));
    stage.figure("fall_m", move |stage| -stage.displacement(pelvis).y);
    stage.worst_figure("worst_gap_mm", 1, |stage| 1e3 * stage.worst_gap());
    stage.figure("asleep", move |stage| (!stage.is_awake(pelvis)).into());
}

fn powered(stage: &mut Stage) {
    stage.add(ground(10.0));
    let (pelvis, joints) = add_ragdoll(stage, Pose { position: [0.0, 1.1, 0.0].point(), ..Pose::default() });
    stage.world.set_body_kind(pelvis, BODY_KINEMATIC).unwrap();
    for &joint in &joints {
        let is_hinge = stage.world.joint_def(joint).unwrap().kind == JOINT_HINGE;
        (AXIS_ANGULAR_X..=if is_hinge { AXIS_ANGULAR_X } else { AXIS_ANGULAR_Z })
            .for_each(|axis| stage.servo(joint, axis, 0.0, 200.0));
    }
    // A march with swinging arms: each joint's greatest turn about the axes of its frame, and its share of the beat.
    let moves = [
        ([0.3, 0.0, 0.1], 2.0),
        ([0.6, 0.2, 0.0], 1.0),
        ([0.3, 0.4, 0.9], 1.0),
        ([1.4, 0.0, 0.0], 1.0),
        ([0.0, -1.1, 0.0], 1.0),
        ([1.5, 0.0, 0.0], 1.0),
        ([0.3, 0.4, 0.9], 2.0),
        ([1.4, 0.0, 0.0], 2.0),
        ([0.0, -0.6, 0.1], 2.0),
        ([1.0, 0.0, 0.0], 2.0),
    ];
    let targets = move |time: f32| {
        moves.map(|(most, beat)| turn(most, most.vector().length() * 0.5 * (1.0 - libm::cosf(1.5 * beat * time))))
    };
    let driven = joints.clone();
    stage.script(move |stage| {
        for (&joint, target) in driven.iter().zip(targets(stage.time() + stage.step_length)) {
            stage.world.set_joint_target_rotation(joint, Some(target)).unwrap();
        }
    });
    stage.worst_figure("worst_pose_error_deg", 1, move |stage| {
        let error = |(&joint, target): (&Joint, Quat)| {
            let def = stage.world.joint_def(joint).unwrap();
            let goal = stage.pose(def.body_a).rotation * def.frame_a.rotation * target;
            angle_between(goal, stage.pose(def.body_b).rotation * def.frame_b.rotation).to_degrees()
        };
        worst(joints.iter().zip(targets(stage.time())).map(error))
    });
}
