//! Joints.

use super::call::{call, edit, read};
use super::pointers::{
    Def, Out, OutArray, get, get_def, get_if_given, get_partial_def, get_slice, put, put_def, put_if_wanted,
};
use super::status::Status;
use crate::api::{AxisDef, Body, Joint, JointDef, MAX_PATH_POINTS, PathPoint, Reaction, WorldHandle, check};
use crate::math::{Point, Pose, Quat};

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
/// Errors: `ERROR_INCOMPATIBLE` if the two bodies are the same, or if a drag joint's `body_a` is not null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_add_joint(world: WorldHandle, def: *const JointDef, out: *mut Joint) -> Status {
    edit(world, |world| put_if_wanted(out, world.add_joint(&get_def("def", def)?)?))
}

/// Removes a joint, and wakes its bodies.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_remove_joint(world: WorldHandle, joint: Joint) -> Status {
    edit(world, |world| world.remove_joint(joint))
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

/// Copies up to `capacity` of the world's joints to `out`, and their number to `out_count`. `out_total`, which may be
/// null, gets the number that there are.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_list_joints(
    world: WorldHandle,
    out: *mut Joint,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| OutArray::new("out", out, capacity)?.put_list(world.all_joints(), out_count, out_total))
}

/// Reads whether a handle names a joint that is in the world: 1 or 0. No value of `joint` is an error.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_is_valid(world: WorldHandle, joint: Joint, out: *mut u32) -> Status {
    read(world, |world| put("out", out, world.has_joint(joint).into()))
}

/// Reads the `user_data` of a joint.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_user_data(world: WorldHandle, joint: Joint, out: *mut u64) -> Status {
    read(world, |world| put("out", out, world.joint_def(joint)?.user_data))
}

/// Switches a joint off or on, and wakes its bodies if that is a change. Switching on mends one that has broken.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_joint_set_enabled(world: WorldHandle, joint: Joint, is_enabled: u32) -> Status {
    edit(world, |world| world.set_joint_enabled(joint, check::flag("is_enabled", is_enabled)?))
}

/// Reads all of a joint's settings but those of its axes.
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

/// Changes any of a joint's settings, and wakes its bodies. A new kind starts with its own limits and drives.
///
/// Errors: `ERROR_INCOMPATIBLE` if the two bodies are the same, or if a drag joint's `body_a` is not null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_set_def(world: WorldHandle, joint: Joint, def: *const JointDef) -> Status {
    edit(world, |world| world.set_joint_def(joint, &get_partial_def("def", def)?))
}

/// Bounds an axis, named by a `DOLMEN_AXIS_*` constant, in metres or radians. An angle may go past half a turn.
///
/// Errors: `ERROR_INCOMPATIBLE` for an axis that the joint locks;
/// `ERROR_OUT_OF_RANGE` if `upper` is below `lower`.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_joint_set_limit(
    world: WorldHandle,
    joint: Joint,
    axis: u32,
    lower: f32,
    upper: f32,
) -> Status {
    edit(world, |world| world.set_joint_limit(joint, axis, lower, upper))
}

/// Frees an axis of its limit.
///
/// Errors: `ERROR_INCOMPATIBLE` for an axis that the joint locks.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_joint_clear_limit(world: WorldHandle, joint: Joint, axis: u32) -> Status {
    edit(world, |world| world.clear_joint_limit(joint, axis))
}

/// Reads the limit of an axis, in metres or radians. An axis with none gives minus and plus infinity.
///
/// Errors: the common ones.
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
/// Errors: `ERROR_INCOMPATIBLE` for an axis that the joint locks;
/// `ERROR_OUT_OF_RANGE` for a negative force.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_joint_set_motor(
    world: WorldHandle,
    joint: Joint,
    axis: u32,
    speed: f32,
    max_force: f32,
) -> Status {
    edit(world, |world| world.set_joint_motor(joint, axis, speed, max_force))
}

/// Reads the speed of an axis's motor, in m/s or rad/s, and its greatest force, in N or N m.
///
/// Errors: the common ones.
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

/// Reads where an axis is, in metres or radians. A twist, or a lone free angular axis, counts whole turns.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_position(
    world: WorldHandle,
    joint: Joint,
    axis: u32,
    out: *mut f32,
) -> Status {
    read(world, |world| put("out", out, world.joint_position(joint, axis)?))
}

/// Reads how fast an axis moves, in m/s or rad/s.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_speed(world: WorldHandle, joint: Joint, axis: u32, out: *mut f32) -> Status {
    read(world, |world| put("out", out, world.joint_speed(joint, axis)?))
}

/// Reads the force, in N, and the torque, in N m, that a joint applied to its second body.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_reaction(world: WorldHandle, joint: Joint, out: *mut Reaction) -> Status {
    read(world, |world| put("out", out, world.joint_reaction(joint)?))
}

/// Copies up to `capacity` of the joints that broke in the last step, in order of id, to `out`, and their number to
/// `out_count`. `out_total`, which may be null, gets the number that there are. Each is now disabled.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_list_broken_joints(
    world: WorldHandle,
    out: *mut Joint,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        OutArray::new("out", out, capacity)?.put_list(world.broken_joints().iter().copied(), out_count, out_total)
    })
}

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for AxisDef {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_axis_def_init(def: *mut AxisDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, AxisDef::default()))
}

/// Reads the limit, drive and friction of an axis, named by a `DOLMEN_AXIS_*` constant.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_axis(
    world: WorldHandle,
    joint: Joint,
    axis: u32,
    out: *mut AxisDef,
    out_size: u32,
) -> Status {
    read(world, |world| put_def("out", out, "out_size", out_size, world.joint_axis(joint, axis)?))
}

/// Sets the limit, drive and friction of an axis, and wakes the bodies if that is a change.
///
/// Errors: `ERROR_INCOMPATIBLE` for an axis that the joint locks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_set_axis(
    world: WorldHandle,
    joint: Joint,
    axis: u32,
    def: *const AxisDef,
) -> Status {
    edit(world, |world| world.set_joint_axis(joint, axis, &get_partial_def("def", def)?))
}

/// Has the drives of the three angular axes turn the second frame toward a rotation in the first, by the shortest
/// way, in place of their own target positions.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_set_target_rotation(
    world: WorldHandle,
    joint: Joint,
    rotation: *const Quat,
) -> Status {
    edit(world, |world| world.set_joint_target_rotation(joint, Some(get("rotation", rotation)?)))
}

/// Gives the angular drives their own target positions back.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_joint_clear_target_rotation(world: WorldHandle, joint: Joint) -> Status {
    edit(world, |world| world.set_joint_target_rotation(joint, None))
}

/// Reads the rotation that a joint's angular drives aim at. It is all zeros if there is none.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_target_rotation(world: WorldHandle, joint: Joint, out: *mut Quat) -> Status {
    read(world, |world| put("out", out, world.joint_target_rotation(joint)?.unwrap_or(Quat::new(0.0, 0.0, 0.0, 0.0))))
}

/// Has a drag joint pull toward `target`, in metres in the world, with at most `max_force` newtons. A change wakes
/// the body.
///
/// Errors: `DOLMEN_ERROR_INCOMPATIBLE` for another kind of joint, and the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_set_drag(
    world: WorldHandle,
    joint: Joint,
    target: *const Point,
    max_force: f32,
) -> Status {
    edit(world, |world| world.set_joint_drag(joint, get("target", target)?, max_force))
}

/// Reads a drag joint's target, in metres in the world, and its greatest force, in newtons.
///
/// Errors: `DOLMEN_ERROR_INCOMPATIBLE` for another kind of joint, and the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_drag(
    world: WorldHandle,
    joint: Joint,
    out_target: *mut Point,
    out_max_force: *mut f32,
) -> Status {
    read(world, |world| {
        let outs = (Out::new("out_target", out_target)?, Out::new("out_max_force", out_max_force)?);
        let (target, max_force) = world.joint_drag(joint)?;
        outs.0.put(target)?;
        outs.1.put(max_force)
    })
}

/// Joins two bodies as they stand, with the frames at poses in the world in place of the def's. `pose_b` may be null, for both to
/// be at `pose`. `out` may be null.
///
/// Errors: as `dolmen_world_add_joint`; `ERROR_OUT_OF_RANGE` if a pose is beyond `MAX_OFFSET` from its body, or from the
/// origin for a null one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_add_joint_at(
    world: WorldHandle,
    def: *const JointDef,
    pose: *const Pose,
    pose_b: *const Pose,
    out: *mut Joint,
) -> Status {
    edit(world, |world| {
        put_if_wanted(
            out,
            world.add_joint_at(&get_def("def", def)?, &get("pose", pose)?, get_if_given(pose_b).as_ref())?,
        )
    })
}

/// Gives a path joint a smooth curve through `count` points of its first frame, and wakes the bodies. The second body joins it
/// where it is nearest. An open path limits `AXIS_X` to its length, and a closed one frees it to count laps.
///
/// Errors: `ERROR_INCOMPATIBLE` for a joint of another kind; `ERROR_BAD_GEOMETRY` unless two points differ, or three
/// for a closed path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_set_path(
    world: WorldHandle,
    joint: Joint,
    points: *const PathPoint,
    count: u32,
    is_closed: u32,
) -> Status {
    edit(world, |world| {
        check::count("points", count as usize, MAX_PATH_POINTS)?;
        world.set_joint_path(joint, get_slice("points", points, count)?, check::flag("is_closed", is_closed)?)
    })
}

/// Copies up to `capacity` of the points of a joint's path to `out`, and their number to `out_count`. `out_total`, which may be
/// null, gets the number that there are.
///
/// Errors: `ERROR_INCOMPATIBLE` for a joint of another kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_path(
    world: WorldHandle,
    joint: Joint,
    out: *mut PathPoint,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        OutArray::new("out", out, capacity)?.put_list(world.joint_path(joint)?.0.iter().copied(), out_count, out_total)
    })
}

/// Reads the length of a joint's path in metres, or 0 until it has one. `out_is_closed` gets 1 or 0.
///
/// Errors: `ERROR_INCOMPATIBLE` for a joint of another kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_path_length(
    world: WorldHandle,
    joint: Joint,
    out: *mut f32,
    out_is_closed: *mut u32,
) -> Status {
    read(world, |world| {
        let (out, is_closed) = (Out::new("out", out)?, Out::new("out_is_closed", out_is_closed)?);
        out.put(world.joint_path_length(joint)?)?;
        is_closed.put(world.joint_path(joint)?.1.into())
    })
}

/// Reads the place and the axes of a joint's path, in the world, at `distance` metres along it.
///
/// Errors: `ERROR_INCOMPATIBLE` for a joint of another kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_joint_get_path_pose(
    world: WorldHandle,
    joint: Joint,
    distance: f32,
    out: *mut Pose,
) -> Status {
    read(world, |world| put("out", out, world.joint_path_pose(joint, distance)?))
}
