//! Ragdolls that are built from a skeleton.

use crate::prelude::*;

pub const SCENES: &[Scene] =
    &[Scene::new("animated_ragdoll", "A powered ragdoll runs on the spot, takes a hit, and goes limp.", animated)
        .steps(600)];

/// A figure of 1.8 m in a T, which faces along z: each bone's parent, kind and place.
const HUMAN: [(u32, u32, [f32; 3]); 15] = [
    (NO_INDEX, BONE_SPINE, [0.0, 0.95, 0.0]),
    (0, BONE_SPINE, [0.0, 1.18, 0.0]),
    (1, BONE_HEAD, [0.0, 1.55, 0.0]),
    (1, BONE_UPPER_ARM, [0.19, 1.46, 0.0]),
    (3, BONE_FOREARM, [0.48, 1.46, 0.0]),
    (4, BONE_HAND, [0.74, 1.46, 0.0]),
    (1, BONE_UPPER_ARM, [-0.19, 1.46, 0.0]),
    (6, BONE_FOREARM, [-0.48, 1.46, 0.0]),
    (7, BONE_HAND, [-0.74, 1.46, 0.0]),
    (0, BONE_THIGH, [0.1, 0.92, 0.0]),
    (9, BONE_SHIN, [0.1, 0.5, 0.0]),
    (10, BONE_FOOT, [0.1, 0.07, 0.0]),
    (0, BONE_THIGH, [-0.1, 0.92, 0.0]),
    (12, BONE_SHIN, [-0.1, 0.5, 0.0]),
    (13, BONE_FOOT, [-0.1, 0.07, 0.0]),
];

/// The figure with its feet at `place`, and `scale` times as large. Its bones' own axes point every way, as an artist's do.
pub fn human(place: Pose, scale: f32) -> (RagdollDef, Vec<BoneDef>) {
    let (mut def, mut random) = (RagdollDef::default(), Random::new(1));
    (def.mass, def.up, def.forward) =
        (75.0 * scale * scale * scale, place.rotation.rotate(Vec3::Y), place.rotation.rotate(Vec3::Z));
    let bones = HUMAN.map(|(parent, kind, position)| {
        let mut bone = BoneDef::default();
        (bone.parent, bone.kind) = (parent, kind);
        bone.pose = place.carry(&Frame { position: Vec3::from(position) * scale, rotation: random.rotation() });
        bone
    });
    (def, bones.into())
}

#[track_caller]
pub fn add_ragdoll(stage: &mut Stage, def: &RagdollDef, bones: &[BoneDef]) -> Body {
    let root = stage.world.add_ragdoll(def, bones).unwrap();
    for bone in stage.world.ragdoll_bones(root).unwrap().collect::<Vec<_>>() {
        stage.adopt(bone.body);
        stage.joints.extend((bone.joint != Joint::default()).then_some(bone.joint));
    }
    root
}

/// Sets the mode of a bone and all that hang from it.
pub fn set_mode(stage: &mut Stage, ragdoll: Body, bone: u32, mode: u32) {
    let mut drive = stage.world.ragdoll_drive(ragdoll, bone).unwrap();
    drive.mode = mode;
    stage.world.set_ragdoll_drive(ragdoll, bone, &drive).unwrap();
}

/// Keyframes the pelvis, and powers the rest.
pub fn power(stage: &mut Stage, ragdoll: Body) {
    set_mode(stage, ragdoll, 0, RAGDOLL_KEYFRAMED);
    [1, 9, 12].into_iter().for_each(|bone| set_mode(stage, ragdoll, bone, RAGDOLL_POWERED));
}

/// The poses of an upright [`human`] that runs on the spot at 1 Hz. It eases out of its T in the first second.
pub fn running(bones: &[BoneDef], time: f32) -> Vec<Pose> {
    let (beat, ease) = (libm::sinf(2.0 * PI * time), 0.5 - 0.5 * libm::cosf(PI * smaller(time, 1.0)));
    let mut turns = [Vec3::ZERO; 15];
    (turns[0], turns[1], turns[2]) = (Vec3::Y * (-0.1 * beat), vec3(0.15, 0.25 * beat, 0.0), Vec3::Y * (-0.3 * beat));
    for (arm, leg, side) in [(3, 9, 1.0), (6, 12, -1.0)] {
        turns[arm] = vec3(0.0, -side * (0.3 - 0.5 * side * beat), -0.8 * side);
        turns[arm + 1] = Vec3::Y * (-side * (1.0 - 0.5 * side * beat));
        (turns[leg], turns[leg + 1]) = (Vec3::X * (-0.45 - 0.6 * side * beat), Vec3::X * (0.9 + 0.6 * side * beat));
    }
    let (mut poses, mut moves) = (Vec::<Pose>::new(), Vec::<Quat>::new());
    for (bone, own) in bones.iter().zip(turns) {
        let parent = bone.parent as usize;
        let position = match bones.get(parent) {
            Some(rest) => {
                poses[parent].position
                    + moves[parent].rotate((bone.pose.position - rest.pose.position).to_f32()).to_f64()
            }
            None => bone.pose.position + Point::new(0.0, f64::from(0.04 * ease * beat * beat), 0.0),
        };
        let turned = moves.get(parent).copied().unwrap_or(Quat::IDENTITY) * turn(own, ease * own.length());
        moves.push(turned);
        poses.push(Pose { position, rotation: (turned * bone.pose.rotation).normalized() });
    }
    poses
}

/// The farthest that a bone's origin, or a point 10 cm from that, is from where it should be.
pub fn pose_error(stage: &Stage, ragdoll: Body, poses: &[Pose]) -> f64 {
    let error = |(bone, pose): (BoneState, &Pose)| {
        worst(
            [Vec3::ZERO, Vec3::X * 0.1, Vec3::Y * 0.1]
                .map(|point| (bone.pose.to_world(point) - pose.to_world(point)).length()),
        )
    };
    worst(stage.world.ragdoll_bones(ragdoll).unwrap().zip(poses).map(error))
}

fn animated(stage: &mut Stage) {
    stage.enable_sleep();
    stage.add(ground(20.0));
    let (def, bones) = human(Pose { position: [0.0, 0.1, 0.0].point(), ..Pose::default() }, 1.0);
    let (ragdoll, rest) = (add_ragdoll(stage, &def, &bones), bones.clone());
    stage.world.set_body_name(ragdoll, &Name::new("pelvis")).unwrap();
    power(stage, ragdoll);
    stage.view = Some(View::around([0, 1, 0], 1.6).from(0.9, 0.15));
    stage.figure("pose_error_mm", move |stage| 1e3 * pose_error(stage, ragdoll, &running(&rest, stage.time())));
    stage.script(move |stage| {
        stage.world.set_ragdoll_targets(ragdoll, &running(&bones, stage.time() + stage.step_length)).unwrap();
        match stage.steps_taken {
            200 => _ = stage.add(sphere(0.15).mass(12.0).at([0.1, 1.7, 2.0]).moving([0, 0, -10])),
            360 => set_mode(stage, ragdoll, 0, RAGDOLL_LIMP),
            _ => {}
        }
    });
}
