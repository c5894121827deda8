//! Calls on ragdolls.

use crate::arguments::Draw;
use crate::call::Call;
use crate::expected::*;
use dolmen::Cause::*;
use dolmen::*;

const BONES: u32 = 3;

pub(crate) fn add_ragdoll(draw: &mut Draw) -> Call {
    let (mut def, root) = (RagdollDef::default(), draw.pose());
    def.mass = draw.number([20.0, 200.0], [1e-3, 1e9]);
    draw.vary(&mut def.joint_friction, |draw| draw.amount(0.1, 1e3));
    draw.vary(&mut def.has_self_collision, |draw| draw.whole(1));
    let bones: [BoneDef; BONES as usize] = std::array::from_fn(|index| {
        let mut bone = BoneDef::default();
        (bone.parent, bone.kind) = ((index as u32).wrapping_sub(1), draw.constant(BONE_FOOT + 1));
        let offset = Point::new(0.1, 0.4, 0.0) * index as f64;
        bone.pose =
            if index == 0 { root } else { Pose { position: root.position + offset, rotation: draw.rotation() } };
        bone
    });
    let is_wild = draw.is_wild;
    let call = draw.call("add_ragdoll", move |to, _| to.add_ragdoll(&def, &bones)).may_overflow(is_wild);
    call.then(move |model, it, world| {
        let built: Vec<BoneState> = world.ragdoll_bones(Body { id: it.made }).unwrap().collect();
        for (&BoneState { body, joint, .. }, given) in built.iter().zip(bones) {
            let mut own = BodyModel::default();
            own.def.pose = given.pose;
            assert!(model.bodies.insert(body, own).is_none());
            let collider = world.colliders(body).unwrap().next().unwrap();
            let ignored = model.colliders.keys().filter(|&&other| world.is_pair_ignored(collider, other).unwrap());
            model.ignored.extend(ignored.map(|&other| in_order([collider, other])));
            let def = world.collider_def(collider).unwrap();
            model.colliders.insert(collider, ColliderModel { body, def, ..ColliderModel::default() });
            model.joints.extend(world.joint_def(joint).ok().map(|def| (joint, JointModel::new(joint, def, world))));
        }
        model.body(built[0].body).bones = built.iter().map(|bone| (bone.body, bone.joint)).collect();
    })
}

pub(crate) fn change_ragdoll(draw: &mut Draw) -> Call {
    let is_ragdoll = |model: &Model, body| !model.bodies[&body].bones.is_empty();
    draw.body_that(is_ragdoll);
    let call = match draw.choices.below(5) {
        0 => draw.call("remove_ragdoll", |to, it| to.remove_ragdoll(it.body)).then(|model, it, _| {
            model.body(it.body).bones.clone().iter().for_each(|(body, _)| _ = model.bodies.remove(body));
            model.drop_orphans();
        }),
        1..3 => {
            let (bone, mut drive) = (draw.choices.below(BONES as usize + 1) as u32, RagdollDrive::default());
            drive.mode = draw.constant(RAGDOLL_KEYFRAMED + 1);
            draw.vary(&mut drive.frequency, |draw| draw.amount(30.0, 1e3));
            draw.vary(&mut drive.damping_ratio, |draw| draw.amount(2.0, 100.0));
            draw.vary(&mut drive.strength, |draw| draw.amount(30.0, 1e6));
            draw.call("set_ragdoll_drive", move |to, it| to.set_ragdoll_drive(it.body, bone, &drive))
                .unless(OutOfRange, move |_, _| bone >= BONES)
                .then(move |model, it, world| {
                    let kind = if drive.mode == RAGDOLL_KEYFRAMED { BODY_KINEMATIC } else { BODY_DYNAMIC };
                    for (body, _) in model.body(it.body).bones.clone().split_off(bone as usize) {
                        if model.bodies.contains_key(&body) && (kind != BODY_DYNAMIC || !model.has_ground(body)) {
                            model.body(body).def.kind = kind;
                        }
                    }
                    model.follow_muscles(world);
                })
        }
        _ => {
            let poses: Vec<Pose> = (0..draw.choices.pick(&[BONES, BONES, BONES, 2])).map(|_| draw.pose()).collect();
            let is_short = poses.len() < BONES as usize;
            draw.call("set_ragdoll_targets", move |to, it| to.set_ragdoll_targets(it.body, &poses))
                .unless(OutOfRange, move |_, _| is_short)
        }
    };
    call.unless(Incompatible, move |model, it| !is_ragdoll(model, it.body))
}

impl Model {
    /// A ragdoll sets its own joints' drives.
    pub(crate) fn follow_muscles(&mut self, world: &World) {
        for (_, joint) in self.bodies.values().flat_map(|own| &own.bones) {
            if let Some(own) = self.joints.get_mut(joint) {
                own.target_rotation = world.joint_target_rotation(*joint).unwrap();
                (AXIS_ANGULAR_X..=AXIS_ANGULAR_Z)
                    .for_each(|axis| own.axes[axis as usize] = world.joint_axis(*joint, axis).unwrap());
            }
        }
    }
}
