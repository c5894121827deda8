//! The server's methods that are for bodies alone.

use super::BODY_STATE;
use crate::class::{Class, Instance, ObjectPointer};
use crate::convert::{constant, unpack};
use crate::log::Result;
use crate::physics::{Body, Physics};
use godot::builtin::{Array, Rid, Variant, Vector3};
use godot::meta::ToGodot;
use std::sync::Arc;

/// In the order of `PhysicsServer3D.BodyState`.
#[derive(Clone, Copy)]
enum State {
    Transform,
    LinearVelocity,
    AngularVelocity,
    Sleeping,
    CanSleep,
}

const STATES: [State; 5] =
    [State::Transform, State::LinearVelocity, State::AngularVelocity, State::Sleeping, State::CanSleep];

pub fn add(class: &mut Class) {
    class.edits("body_create", Physics::create_body);
    class.edits("body_set_mode", Physics::set_mode);
    class.reads("body_get_mode", |all: &Physics, rid: Rid| Ok(all.body(rid)?.mode as i32));
    class.edits("body_set_param", Physics::set_body_parameter);
    class.reads("body_get_param", Physics::body_parameter);
    class.edits("body_reset_mass_properties", Physics::reset_mass);
    class.edits("body_set_state", set_state);
    class.reads("body_get_state", state);
    class.edits("body_set_axis_velocity", Physics::set_axis_velocity);
    class.edits("body_set_axis_lock", Physics::set_axis_lock);
    class.reads("body_is_axis_locked", |all: &Physics, rid: Rid, axes: u32| Ok(all.body(rid)?.locked_axes & axes != 0));
    add_forces(class, "body_");

    add_field(
        class,
        ["body_set_enable_continuous_collision_detection", "body_is_continuous_collision_detection_enabled"],
        |body| body.is_bullet,
        |body| &mut body.is_bullet,
    );
    add_field(
        class,
        ["body_set_omit_force_integration", "body_is_omitting_force_integration"],
        |body| body.has_custom_integrator,
        |body| &mut body.has_custom_integrator,
    );
    add_field(
        class,
        ["body_set_collision_priority", "body_get_collision_priority"],
        |body| body.priority,
        |body| &mut body.priority,
    );
    add_field(
        class,
        ["body_set_user_flags", "body_get_user_flags"],
        |body| body.user_flags,
        |body| &mut body.user_flags,
    );
    add_field(
        class,
        ["body_set_contacts_reported_depth_threshold", "body_get_contacts_reported_depth_threshold"],
        |body| body.depth_threshold,
        |body| &mut body.depth_threshold,
    );

    for (name, is_excepted) in [("body_add_collision_exception", true), ("body_remove_collision_exception", false)] {
        class.edits(name, move |all: &mut Physics, rid: Rid, other: Rid| all.set_exception(rid, other, is_excepted));
    }
    class.reads("body_get_collision_exceptions", |all: &Physics, rid: Rid| {
        Ok(all.body(rid)?.exceptions.iter().copied().collect::<Array<Rid>>())
    });
    class.edits("body_set_max_contacts_reported", Physics::set_max_contacts);
    class.reads("body_get_max_contacts_reported", |all: &Physics, rid: Rid| Ok(all.body(rid)?.max_contacts as i32));
    class.edits("body_set_state_sync_callback", Physics::set_sync_callback);
    class.edits("body_set_force_integration_callback", Physics::set_integration_callback);
    // A character asks this of a platform that may be gone, and takes null for the answer.
    class.reads("body_get_direct_state", |all: &Physics, rid: Rid| {
        let body = all.body(rid).ok().filter(|_| matches!(all.space_of(rid), Ok(Some(_))));
        Ok(body.map_or_else(ObjectPointer::default, |body| state_of(body, rid).pointer()))
    });
}

/// The server and a body's state have these alike, but for the start of their names.
pub fn add_forces(class: &mut Class, prefix: &str) {
    type Push = fn(&mut Physics, Rid, Vector3, Option<Vector3>) -> Result;
    let name = |method: &str| format!("{prefix}{method}");
    let pushes: [(&str, &str, Push); 3] = [
        ("apply_impulse", "apply_central_impulse", Physics::apply_impulse),
        ("apply_force", "apply_central_force", Physics::apply_force),
        ("add_constant_force", "add_constant_central_force", Physics::add_constant_force),
    ];
    for (at_point, central, push) in pushes {
        class.edits(&name(at_point), move |all: &mut Physics, rid: Rid, amount: Vector3, offset: Vector3| {
            push(all, rid, amount, Some(offset))
        });
        class.edits(&name(central), move |all: &mut Physics, rid: Rid, amount: Vector3| push(all, rid, amount, None));
    }
    class.edits(&name("apply_torque_impulse"), Physics::apply_torque_impulse);
    class.edits(&name("apply_torque"), Physics::apply_torque);
    class.edits(&name("add_constant_torque"), Physics::add_constant_torque);
    class.edits(&name("set_constant_force"), Physics::set_constant_force);
    class.edits(&name("set_constant_torque"), Physics::set_constant_torque);
    class.reads(&name("get_constant_force"), |all: &Physics, rid: Rid| Ok(all.body(rid)?.constant_force));
    class.reads(&name("get_constant_torque"), |all: &Physics, rid: Rid| Ok(all.body(rid)?.constant_torque));
}

/// A setter and a getter for a setting that takes any value.
fn add_field<T>(class: &mut Class, [setter, getter]: [&str; 2], get: fn(&Body) -> T, field: fn(&mut Body) -> &mut T)
where
    T: crate::class::Arguments + crate::class::Returned + Default + 'static,
{
    class.edits(setter, move |all: &mut Physics, rid: Rid, value: T| all.change_body(rid, |body| *field(body) = value));
    class.reads(getter, move |all: &Physics, rid: Rid| Ok(get(all.body(rid)?)));
}

pub fn state_of(body: &Body, rid: Rid) -> &Arc<Instance> {
    body.state.get_or_init(|| Arc::new(Instance::new(&BODY_STATE, rid)))
}

fn set_state(all: &mut Physics, rid: Rid, state: i32, value: Variant) -> Result {
    all.body(rid)?;
    match constant(state, &STATES)? {
        State::Transform => all.set_transform(rid, unpack(&value)?),
        State::LinearVelocity => all.set_linear_velocity(rid, unpack(&value)?),
        State::AngularVelocity => all.set_angular_velocity(rid, unpack(&value)?),
        State::Sleeping => all.set_sleeping(rid, value.booleanize()),
        State::CanSleep => all.change_body(rid, |body| body.can_sleep = value.booleanize()),
    }
}

fn state(all: &Physics, rid: Rid, state: i32) -> Result<Variant> {
    let body = all.body(rid)?;
    Ok(match constant(state, &STATES)? {
        State::Transform => all.transform(rid)?.to_variant(),
        State::LinearVelocity => all.linear_velocity(rid)?.to_variant(),
        State::AngularVelocity => all.angular_velocity(rid)?.to_variant(),
        State::Sleeping => all.is_sleeping(rid)?.to_variant(),
        State::CanSleep => body.can_sleep.to_variant(),
    })
}
