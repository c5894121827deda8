//! Calls on joints.

use crate::arguments::Draw;
use crate::call::{Call, Ids};
use crate::expected::{JointModel, Model};
use dolmen::Cause::*;
use dolmen::*;

/// Draws the bodies too, which [`between`] puts in.
fn joint_def(draw: &mut Draw, mut def: JointDef, is_new: bool) -> JointDef {
    if is_new || draw.is_one_in(3) {
        def.kind = draw.constant(JOINT_PATH + 1);
    }
    draw.body();
    if draw.is_one_in(if def.kind == JOINT_DRAG { 8 } else { 1 }) {
        draw.other_body();
    }
    draw.vary(&mut def.frame_a, Draw::frame);
    draw.vary(&mut def.frame_b, Draw::frame);
    draw.vary(&mut def.anchor_a, Draw::point);
    draw.vary(&mut def.anchor_b, Draw::point);
    def.ratio = match def.kind {
        JOINT_PULLEY => draw.number([0.5, 2.0], [1e-6, 1e6]),
        _ => draw.signed(2.0, 1e6),
    };
    draw.vary(&mut def.break_force, |draw| draw.amount(1e5, 1e18));
    draw.vary(&mut def.break_torque, |draw| draw.amount(1e5, 1e18));
    def.locked_axes = draw.whole(63);
    draw.vary(&mut def.distance_ignores, |draw| draw.whole(6));
    for flag in [&mut def.has_square_swing, &mut def.collide_connected, &mut def.is_enabled] {
        draw.vary(flag, |draw| draw.whole(1));
    }
    def
}

fn between(mut def: JointDef, it: Ids) -> JointDef {
    (def.body_a, def.body_b) = (it.other_body, it.body);
    def
}

fn has_wrong_bodies(def: JointDef, it: Ids) -> bool {
    it.body == it.other_body || def.kind == JOINT_DRAG && it.other_body.id != 0
}

pub(crate) fn add_joint(draw: &mut Draw) -> Call {
    let def = joint_def(draw, JointDef::default(), true);
    draw.allow_null();
    let poses = draw.is_one_in(4).then(|| (draw.pose(), draw.maybe(Draw::pose)));
    let call = match poses {
        None => draw.call("add_joint", move |to, it| to.add_joint(&between(def, it))),
        Some((a, b)) => draw
            .call("add_joint_at", move |to, it| to.add_joint_at(&between(def, it), &a, b.as_ref()))
            .may_overflow(draw.is_wild),
    };
    call.unless(Incompatible, move |_, it| has_wrong_bodies(def, it)).then(move |model, it, world| {
        let (joint, mut def) = (Joint { id: it.made }, def);
        if poses.is_some() {
            let built = world.joint_def(joint).unwrap();
            (def.frame_a, def.frame_b) = (built.frame_a, built.frame_b);
        }
        assert!(model.joints.insert(joint, JointModel::new(joint, between(def, it), world)).is_none());
    })
}

pub(crate) fn set_path(draw: &mut Draw) -> Call {
    let is_path = |model: &Model, joint| model.joints[&joint].def.kind == JOINT_PATH;
    draw.joint_that(is_path);
    let (count, is_closed) = (draw.spoiled(&[(1, BadGeometry)]).unwrap_or(4), draw.is_one_in(2));
    let place = |index| Vec3::new(index as f32, draw.choices.range(-1.0, 1.0), draw.choices.range(-1.0, 1.0));
    let points: Vec<_> = (0..count).map(place).map(|position| PathPoint { position, up: Vec3::ZERO }).collect();
    draw.call("set_joint_path", move |to, it| to.set_joint_path(it.joint, &points, is_closed))
        .unless(Incompatible, move |model, it| !is_path(model, it.joint))
        .then(move |model, it, world| {
            let along = world.joint_axis(it.joint, AXIS_X).unwrap();
            assert_eq!(along.has_limit == 0, is_closed);
            model.joint(it.joint).axes[AXIS_X as usize] = along;
        })
}

pub(crate) fn change_joint(draw: &mut Draw) -> Call {
    match draw.choices.below(5) {
        3 => {
            draw.joint();
            let is_enabled = !draw.is_one_in(3);
            draw.call("set_joint_enabled", move |to, it| to.set_joint_enabled(it.joint, is_enabled))
                .then(move |model, it, _| model.joint(it.joint).def.is_enabled = is_enabled.into())
        }
        0 => {
            draw.joint();
            draw.call("remove_joint", |to, it| to.remove_joint(it.joint))
                .then(|model, it, _| _ = model.joints.remove(&it.joint))
        }
        1 => {
            draw.joint();
            let rotation = draw.maybe(Draw::rotation);
            draw.call("set_joint_target_rotation", move |to, it| to.set_joint_target_rotation(it.joint, rotation)).then(
                move |model, it, world| {
                    let own = model.joint(it.joint);
                    own.target_rotation = rotation;
                    // A drag's first one gives it springs, which depend on its body's mass.
                    let angular = AXIS_ANGULAR_X as usize..=AXIS_ANGULAR_Z as usize;
                    if own.def.kind == JOINT_DRAG && own.axes[angular.clone()] == [AxisDef::default(); 3] {
                        angular.for_each(|axis| own.axes[axis] = world.joint_axis(it.joint, axis as u32).unwrap());
                    }
                },
            )
        }
        2 => {
            let is_drag = |model: &Model, joint| model.joints[&joint].def.kind == JOINT_DRAG;
            draw.joint_that(is_drag);
            let (target, force) = (draw.point(), draw.amount(1e4, 1e18));
            draw.call("set_joint_drag", move |to, it| to.set_joint_drag(it.joint, target, force))
                .unless(Incompatible, move |model, it| !is_drag(model, it.joint))
                .then(move |model, it, _| {
                    let own = model.joint(it.joint);
                    (own.def.anchor_a, own.axes[AXIS_X as usize].max_force) = (target, force);
                })
        }
        _ => {
            let def = joint_def(draw, JointDef::default(), false);
            draw.allow_null();
            draw.joint();
            draw.call("set_joint_def", move |to, it| to.set_joint_def(it.joint, &between(def, it)))
                .unless(Incompatible, move |_, it| has_wrong_bodies(def, it))
                .then(move |model, it, world| match model.joint(it.joint) {
                    own if own.def.kind == def.kind => own.def = between(def, it),
                    own => *own = JointModel::new(it.joint, between(def, it), world),
                })
        }
    }
}

fn limits(draw: &mut Draw) -> (f32, f32) {
    let lower = draw.number([-1.0, 0.0], [-1e6, 1e6]);
    let least = if lower.abs() <= 1e6 { lower } else { 0.0 };
    (lower, draw.number([least, (least + 1.0).clamp(-1e6, 1e6)], [least, 1e6]))
}

fn axis_def(draw: &mut Draw) -> AxisDef {
    let mut def = AxisDef::default();
    (def.has_limit, (def.lower, def.upper)) = (draw.whole(1), limits(draw));
    (def.drive, def.spring_units) = (draw.constant(4), draw.constant(2));
    let [usual, most] = if def.spring_units == SPRING_FREQUENCY { [10.0, 1e5] } else { [1e4, 1e18] };
    for spring in [&mut def.stiffness, &mut def.damping, &mut def.limit_stiffness, &mut def.limit_damping] {
        draw.vary(spring, |draw| draw.amount(usual, most));
    }
    draw.vary(&mut def.limit_restitution, |draw| draw.amount(1.0, 1.0));
    draw.vary(&mut def.target_position, |draw| draw.signed(1.0, 1e6));
    draw.vary(&mut def.target_speed, |draw| draw.signed(2.0, 1e6));
    draw.vary(&mut def.friction, |draw| draw.amount(100.0, 1e18));
    def.max_force = draw.amount(1e4, 1e18);
    def
}

pub(crate) fn change_axis(draw: &mut Draw) -> Call {
    let joint = draw.joint();
    let free = draw.model.joints.get(&joint).map(JointModel::free_axes).unwrap_or_default();
    let axis = if free.is_empty() || draw.is_one_in(4) { draw.constant(7) } else { draw.choices.pick(&free) };
    let changing = |call: Call, change: Box<dyn Fn(&mut AxisDef)>| {
        call.unless(Incompatible, move |model, it| !model.joints[&it.joint].free_axes().contains(&axis))
            .then(move |model, it, _| change(&mut model.joint(it.joint).axes[axis as usize]))
    };
    match draw.choices.below(4) {
        0 => {
            let def = axis_def(draw);
            let call = draw.call("set_joint_axis", move |to, it| to.set_joint_axis(it.joint, axis, &def));
            changing(call, Box::new(move |own| *own = def))
        }
        1 => {
            let (lower, upper) = limits(draw);
            let call = draw.call("set_joint_limit", move |to, it| to.set_joint_limit(it.joint, axis, lower, upper));
            changing(call, Box::new(move |own| (own.has_limit, own.lower, own.upper) = (1, lower, upper)))
        }
        2 => {
            let call = draw.call("clear_joint_limit", move |to, it| to.clear_joint_limit(it.joint, axis));
            changing(call, Box::new(|own| own.has_limit = 0))
        }
        _ => {
            let (speed, force) = (draw.signed(2.0, 1e6), draw.amount(1e3, 1e18));
            let drive = if force > 0.0 { DRIVE_SPEED } else { DRIVE_OFF };
            let call = draw.call("set_joint_motor", move |to, it| to.set_joint_motor(it.joint, axis, speed, force));
            changing(call, Box::new(move |own| (own.drive, own.target_speed, own.max_force) = (drive, speed, force)))
        }
    }
}
