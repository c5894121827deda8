//! Joints.

use super::call::{call, read, write};
use super::pointers::{Def, Out, OutArray, get_def, get_def_over, put, put_def, put_if_wanted};
use super::status::Status;
use crate::api::{Body, Joint, JointDef, WorldHandle};

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for JointDef {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_def_init(def: *mut JointDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, JointDef::default()))
}

/// Joins two bodies, and wakes them. `out` may be null.
///
/// Errors: `ERROR_INCOMPATIBLE` if the two bodies are the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_add_joint(world: WorldHandle, def: *const JointDef, out: *mut Joint) -> Status {
    write(world, |world| put_if_wanted(out, world.add_joint(&get_def("def", def)?)?))
}

/// Removes a joint, and wakes its bodies.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_remove_joint(world: WorldHandle, joint: Joint) -> Status {
    write(world, |world| world.remove_joint(joint))
}

/// Copies up to `capacity` of a body's joints, newest first, to `out`, and their number to `out_count`.
/// `out_total`, which may be null, gets the number that there are.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_list_joints(
    world: WorldHandle,
    body: Body,
    out: *mut Joint,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| OutArray::new("out", out, capacity)?.put_list(world.joints(body)?, out_count, out_total))
}

/// Reads all of a joint's settings but its limits and motors.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_def(
    world: WorldHandle,
    joint: Joint,
    out: *mut JointDef,
    out_size: u32,
) -> Status {
    read(world, |world| put_def("out", out, "out_size", out_size, world.joint_def(joint)?))
}

/// Changes any of a joint's settings, and wakes its bodies. A new kind drops the limits and motors.
///
/// Errors: `ERROR_INCOMPATIBLE` if the two bodies are the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_set_def(world: WorldHandle, joint: Joint, def: *const JointDef) -> Status {
    write(world, |world| world.set_joint_def(joint, &get_def_over("def", def, world.joint_def(joint)?)?))
}

/// Bounds an axis, named by a `DOLMEN_AXIS_*` constant, in metres or radians. An angle may go past half a turn.
///
/// Errors: `ERROR_INCOMPATIBLE` for an axis that this kind of joint cannot control;
/// `ERROR_OUT_OF_RANGE` if `upper` is below `lower`.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_joint_set_limit(
    world: WorldHandle,
    joint: Joint,
    axis: u32,
    lower: f32,
    upper: f32,
) -> Status {
    write(world, |world| world.set_joint_limit(joint, axis, lower, upper))
}

/// Frees an axis of its limit.
///
/// Errors: `ERROR_INCOMPATIBLE` for an axis that this kind of joint cannot control.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_joint_clear_limit(world: WorldHandle, joint: Joint, axis: u32) -> Status {
    write(world, |world| world.clear_joint_limit(joint, axis))
}

/// Reads the limit of an axis, in metres or radians. An axis with none gives minus and plus infinity.
///
/// Errors: `ERROR_INCOMPATIBLE` for an axis that this kind of joint cannot control.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_limit(
    world: WorldHandle,
    joint: Joint,
    axis: u32,
    out_lower: *mut f32,
    out_upper: *mut f32,
) -> Status {
    read(world, |world| {
        let outs = [Out::new("out_lower", out_lower)?, Out::new("out_upper", out_upper)?];
        Out::put_each(outs, world.joint_limit(joint, axis)?.unwrap_or([f32::NEG_INFINITY, f32::INFINITY]))
    })
}

/// Drives an axis toward `speed`, in m/s or rad/s, with at most `max_force`, in N or N m. A force of 0 turns the motor
/// off.
///
/// Errors: `ERROR_INCOMPATIBLE` for an axis that this kind of joint cannot control;
/// `ERROR_OUT_OF_RANGE` for a negative force.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_joint_set_motor(
    world: WorldHandle,
    joint: Joint,
    axis: u32,
    speed: f32,
    max_force: f32,
) -> Status {
    write(world, |world| world.set_joint_motor(joint, axis, speed, max_force))
}

/// Reads the speed of an axis's motor, in m/s or rad/s, and its greatest force, in N or N m.
///
/// Errors: `ERROR_INCOMPATIBLE` for an axis that this kind of joint cannot control.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_motor(
    world: WorldHandle,
    joint: Joint,
    axis: u32,
    out_speed: *mut f32,
    out_max_force: *mut f32,
) -> Status {
    read(world, |world| {
        let outs = [Out::new("out_speed", out_speed)?, Out::new("out_max_force", out_max_force)?];
        Out::put_each(outs, world.joint_motor(joint, axis)?)
    })
}

/// Reads where an axis is, in metres or radians. An angle counts whole turns.
///
/// Errors: `ERROR_INCOMPATIBLE` for an axis that this kind of joint cannot control.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_position(
    world: WorldHandle,
    joint: Joint,
    axis: u32,
    out: *mut f32,
) -> Status {
    read(world, |world| put("out", out, world.joint_position(joint, axis)?))
}
