//! Bodies.

use super::call::{call, edit, read};
use super::pointers::{
    Def, OutArray, get, get_def, get_if_given, get_partial_def, get_text, put, put_def, put_if_wanted,
};
use super::status::Status;
use crate::api::{Body, BodyDef, Mass, Name, Velocity, WorldHandle, check};
use crate::math::{Point, Pose, Vec3};
use std::ffi::c_char;

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for BodyDef {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_def_init(def: *mut BodyDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, BodyDef::default()))
}

/// Adds a body, awake and with no colliders. `out` may be null.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_add_body(world: WorldHandle, def: *const BodyDef, out: *mut Body) -> Status {
    edit(world, |world| put_if_wanted(out, world.add_body(&get_def("def", def)?)?))
}

/// Removes a body with its colliders and joints, and wakes what it touched or held.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_remove_body(world: WorldHandle, body: Body) -> Status {
    edit(world, |world| world.remove_body(body))
}

/// Copies up to `capacity` of the world's bodies to `out`, and their number to `out_count`.
/// `out_total`, which may be null, gets the number that there are.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_list_bodies(
    world: WorldHandle,
    out: *mut Body,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| OutArray::new("out", out, capacity)?.put_list(world.bodies(), out_count, out_total))
}

/// Reads whether a handle names a body that is in the world: 1 or 0. No value of `body` is an error.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_is_valid(world: WorldHandle, body: Body, out: *mut u32) -> Status {
    read(world, |world| put("out", out, world.has_body(body).into()))
}

/// Reads all of a body's settings, with its present pose and velocity.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_def(
    world: WorldHandle,
    body: Body,
    out: *mut BodyDef,
    out_size: u32,
) -> Status {
    read(world, |world| put_def("out", out, "out_size", out_size, world.body_def(body)?))
}

/// Changes any of a body's settings, its pose and velocity included, and wakes what the change concerns.
///
/// Errors: `ERROR_INCOMPATIBLE` if a body with a heightfield or a plane would be dynamic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_set_def(world: WorldHandle, body: Body, def: *const BodyDef) -> Status {
    edit(world, |world| world.set_body_def(body, &get_partial_def("def", def)?))
}

/// Reads the `user_data` of a body.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_user_data(world: WorldHandle, body: Body, out: *mut u64) -> Status {
    read(world, |world| put("out", out, world.body_def(body)?.user_data))
}

/// Makes a body dynamic, static or kinematic, by a `DOLMEN_BODY_*` constant. A static one loses its velocity.
///
/// Errors: `ERROR_INCOMPATIBLE` if a body with a heightfield or a plane would be dynamic.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_body_set_kind(world: WorldHandle, body: Body, kind: u32) -> Status {
    edit(world, |world| world.set_body_kind(body, kind))
}

/// Takes a body out of the simulation or puts it back. It keeps its state, colliders and joints meanwhile.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_body_set_enabled(world: WorldHandle, body: Body, is_enabled: u32) -> Status {
    edit(world, |world| world.set_body_enabled(body, check::flag("is_enabled", is_enabled)?))
}

/// Reads whether the next step simulates a body. A static one never is awake, and a kinematic one only while it moves.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_is_awake(world: WorldHandle, body: Body, out: *mut u32) -> Status {
    read(world, |world| put("out", out, world.is_awake(body)?.into()))
}

/// Wakes a body's island, or stops a dynamic body and puts it to sleep. It wakes again in the next step if it touches
/// a body that is awake.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_body_set_awake(world: WorldHandle, body: Body, is_awake: u32) -> Status {
    edit(world, |world| world.set_awake(body, check::flag("is_awake", is_awake)?))
}

/// Reads the pose of a body's origin.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_pose(world: WorldHandle, body: Body, out: *mut Pose) -> Status {
    read(world, |world| put("out", out, world.pose(body)?))
}

/// Teleports a body, and wakes it and what it touched.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_set_pose(world: WorldHandle, body: Body, pose: *const Pose) -> Status {
    edit(world, |world| world.set_pose(body, &get("pose", pose)?))
}

/// Reads a body's velocity, which is zero if it is static or asleep.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_velocity(world: WorldHandle, body: Body, out: *mut Velocity) -> Status {
    read(world, |world| put("out", out, world.velocity(body)?))
}

/// Sets a body's velocity, and wakes it if that is a change. A static body ignores it.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_set_velocity(world: WorldHandle, body: Body, velocity: *const Velocity) -> Status {
    edit(world, |world| world.set_velocity(body, &get("velocity", velocity)?))
}

/// Reads the velocity, in m/s and world axes, of the point of a body that is now at `point` in the world.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_point_velocity(
    world: WorldHandle,
    body: Body,
    point: *const Point,
    out: *mut Vec3,
) -> Status {
    read(world, |world| put("out", out, world.point_velocity(body, get("point", point)?)?))
}

/// Reads the mass that a body has when it is dynamic. One whose colliders have none counts as a ball of 1 kg.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_mass(world: WorldHandle, body: Body, out: *mut Mass) -> Status {
    read(world, |world| put("out", out, world.mass(body)?))
}

/// Gives a body its mass outright. `mass` may be null, to have it follow from the colliders' densities again.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_set_mass(world: WorldHandle, body: Body, mass: *const Mass) -> Status {
    edit(world, |world| world.set_mass(body, get_if_given(mass).as_ref()))
}

/// Reads where a body's centre of mass is in the world. For a static body, that is its origin.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_center_of_mass(world: WorldHandle, body: Body, out: *mut Point) -> Status {
    read(world, |world| put("out", out, world.centre_of_mass(body)?))
}

/// Adds a force in newtons, in world axes, which acts all through the next step. `point` is in the world, and may be
/// null for the centre of mass. Only an enabled dynamic body heeds forces and impulses, and they wake it.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_apply_force(
    world: WorldHandle,
    body: Body,
    force: *const Vec3,
    point: *const Point,
) -> Status {
    edit(world, |world| world.apply_force(body, get("force", force)?, get_if_given(point)))
}

/// Adds a torque in N m, in world axes, which acts all through the next step.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_apply_torque(world: WorldHandle, body: Body, torque: *const Vec3) -> Status {
    edit(world, |world| world.apply_torque(body, get("torque", torque)?))
}

/// Adds a force in N at the centre of mass, and a torque in N m, both in world axes, as gravity would. They act all through
/// the next step if the body is awake, and neither wake it nor keep it from falling asleep.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_apply_steady_force(
    world: WorldHandle,
    body: Body,
    force: *const Vec3,
    torque: *const Vec3,
) -> Status {
    edit(world, |world| world.apply_steady_force(body, get("force", force)?, get("torque", torque)?))
}

/// Applies an impulse in N s, in world axes, at once. `point` is in the world, and may be null for the centre of mass.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_apply_impulse(
    world: WorldHandle,
    body: Body,
    impulse: *const Vec3,
    point: *const Point,
) -> Status {
    edit(world, |world| world.apply_impulse(body, get("impulse", impulse)?, get_if_given(point)))
}

/// Applies an angular impulse in N m s, in world axes, at once.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_apply_angular_impulse(
    world: WorldHandle,
    body: Body,
    impulse: *const Vec3,
) -> Status {
    edit(world, |world| world.apply_angular_impulse(body, get("impulse", impulse)?))
}

/// Has the next step carry a kinematic body to a pose, pushing and dragging what it touches. The body then stops,
/// unless it is given another target or velocity. The world's caps on speed may spread the way over more steps.
///
/// Errors: `DOLMEN_ERROR_INCOMPATIBLE` if the body is not kinematic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_set_target_pose(world: WorldHandle, body: Body, pose: *const Pose) -> Status {
    edit(world, |world| world.set_target_pose(body, &get("pose", pose)?))
}

/// Sets the velocity of a body's centre of mass, in m/s and world axes, and leaves its spin alone.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_set_linear_velocity(
    world: WorldHandle,
    body: Body,
    linear: *const Vec3,
) -> Status {
    edit(world, |world| world.set_linear_velocity(body, get("linear", linear)?))
}

/// Sets a body's spin, in rad/s and world axes, and leaves the velocity of its centre of mass alone.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_set_angular_velocity(
    world: WorldHandle,
    body: Body,
    angular: *const Vec3,
) -> Status {
    edit(world, |world| world.set_angular_velocity(body, get("angular", angular)?))
}

/// Scales a body's mass and inertia so that it has this many `kilograms`. It is then given outright, as by `dolmen_body_set_mass`.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_body_set_total_mass(world: WorldHandle, body: Body, kilograms: f32) -> Status {
    edit(world, |world| world.set_total_mass(body, kilograms))
}

/// Reads where a point that is given in a body's own axes, in metres, is in the world.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_world_point(
    world: WorldHandle,
    body: Body,
    local: *const Vec3,
    out: *mut Point,
) -> Status {
    read(world, |world| put("out", out, world.world_point(body, get("local", local)?)?))
}

/// Reads where a point of the world is in a body's own axes, in metres.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_local_point(
    world: WorldHandle,
    body: Body,
    point: *const Point,
    out: *mut Vec3,
) -> Status {
    read(world, |world| put("out", out, world.local_point(body, get("point", point)?)?))
}

/// Turns a vector, of any unit, from a body's axes into the world's.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_world_vector(
    world: WorldHandle,
    body: Body,
    local: *const Vec3,
    out: *mut Vec3,
) -> Status {
    read(world, |world| put("out", out, world.world_vector(body, get("local", local)?)?))
}

/// Turns a vector, of any unit, from the world's axes into a body's.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_local_vector(
    world: WorldHandle,
    body: Body,
    vector: *const Vec3,
    out: *mut Vec3,
) -> Status {
    read(world, |world| put("out", out, world.local_vector(body, get("vector", vector)?)?))
}

/// Names a body, for messages and the testbed. `name` is UTF-8, ends in a zero byte, and is cut to 63 bytes. Like user data, a
/// name is in snapshots but not in the hash.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_set_name(world: WorldHandle, body: Body, name: *const c_char) -> Status {
    edit(world, |world| world.set_body_name(body, &Name::new(&get_text("name", name)?)))
}

/// Reads what a body is called, which is empty if it has no name.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_name(world: WorldHandle, body: Body, out: *mut Name) -> Status {
    read(world, |world| put("out", out, world.body_name(body)?))
}
