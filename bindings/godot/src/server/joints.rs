//! The server's methods for joints.

use crate::class::Class;
use crate::physics::{JointKind, Physics};
use godot::builtin::{Basis, Rid, Transform3D, Vector3};

pub fn add(class: &mut Class) {
    class.edits("joint_create", Physics::create_joint);
    class.edits("joint_clear", Physics::clear_joint);
    class.reads("joint_get_type", |all: &Physics, rid: Rid| Ok(all.joint(rid)?.kind as i32));
    class.edits("joint_set_solver_priority", Physics::set_joint_priority);
    class.reads("joint_get_solver_priority", |all: &Physics, rid: Rid| Ok(all.joint(rid)?.priority));
    class.edits("joint_disable_collisions_between_bodies", Physics::disable_joint_collisions);
    class.reads("joint_is_disabled_collisions_between_bodies", |all: &Physics, rid: Rid| {
        Ok(all.joint(rid)?.disables_collisions.unwrap_or(true))
    });
    add_makers(class);
    add_parameters(class);
    add_generic(class);
}

fn add_makers(class: &mut Class) {
    type End = (Rid, Transform3D);
    for (name, kind) in [
        ("joint_make_hinge", JointKind::Hinge),
        ("joint_make_slider", JointKind::Slider),
        ("joint_make_cone_twist", JointKind::ConeTwist),
        ("joint_make_generic_6dof", JointKind::Generic6Dof),
    ] {
        class.edits(name, move |all: &mut Physics, rid: Rid, a: End, b: End| all.make_joint(rid, kind, [a, b]));
    }
    class.edits("joint_make_pin", |all: &mut Physics, rid: Rid, a: (Rid, Vector3), b: (Rid, Vector3)| {
        all.make_joint(rid, JointKind::Pin, [a, b].map(|(body, at)| (body, Transform3D::new(Basis::IDENTITY, at))))
    });
    type Pivot = (Rid, Vector3, Vector3);
    class.edits("joint_make_hinge_simple", |all: &mut Physics, rid: Rid, a: Pivot, b: Pivot| {
        all.make_simple_hinge(rid, [a, b])
    });
    for (end, letter) in ["a", "b"].into_iter().enumerate() {
        class.edits(&format!("pin_joint_set_local_{letter}"), move |all: &mut Physics, rid: Rid, anchor: Vector3| {
            all.set_pin_anchor(rid, end, anchor)
        });
        class.reads(&format!("pin_joint_get_local_{letter}"), move |all: &Physics, rid: Rid| all.pin_anchor(rid, end));
    }
}

fn add_parameters(class: &mut Class) {
    for (name, kind) in [
        ("pin", JointKind::Pin),
        ("hinge", JointKind::Hinge),
        ("slider", JointKind::Slider),
        ("cone_twist", JointKind::ConeTwist),
    ] {
        class.edits(&format!("{name}_joint_set_param"), move |all: &mut Physics, rid: Rid, which: i32, value: f32| {
            all.set_joint_parameter(rid, kind, 0, which, value)
        });
        class.reads(&format!("{name}_joint_get_param"), move |all: &Physics, rid: Rid, which: i32| {
            all.joint_parameter(rid, kind, 0, which)
        });
    }
    class.edits("hinge_joint_set_flag", |all: &mut Physics, rid: Rid, which: i32, is_on: bool| {
        all.set_joint_flag(rid, JointKind::Hinge, 0, which, is_on)
    });
    class.reads("hinge_joint_get_flag", |all: &Physics, rid: Rid, which: i32| {
        all.joint_flag(rid, JointKind::Hinge, 0, which)
    });
}

fn add_generic(class: &mut Class) {
    const KIND: JointKind = JointKind::Generic6Dof;
    class.edits("generic_6dof_joint_set_param", |all: &mut Physics, rid: Rid, axis: i32, which: i32, value: f32| {
        all.set_joint_parameter(rid, KIND, axis, which, value)
    });
    class.reads("generic_6dof_joint_get_param", |all: &Physics, rid: Rid, axis: i32, which: i32| {
        all.joint_parameter(rid, KIND, axis, which)
    });
    class.edits("generic_6dof_joint_set_flag", |all: &mut Physics, rid: Rid, axis: i32, which: i32, is_on: bool| {
        all.set_joint_flag(rid, KIND, axis, which, is_on)
    });
    class.reads("generic_6dof_joint_get_flag", |all: &Physics, rid: Rid, axis: i32, which: i32| {
        all.joint_flag(rid, KIND, axis, which)
    });
}
