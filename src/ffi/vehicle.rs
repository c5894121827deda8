//! Vehicles. Each is named by its chassis.

use super::call::{call, edit, read};
use super::pointers::{Def, Out, OutArray, get_def, get_partial_def, put_def, put_if_wanted};
use super::status::Status;
use crate::api::{Body, VehicleDef, VehicleInput, VehicleState, WheelDef, WheelInput, WheelState, WorldHandle};

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for VehicleDef {}

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for WheelDef {}

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for VehicleInput {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_def_init(def: *mut VehicleDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, VehicleDef::default()))
}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_wheel_def_init(def: *mut WheelDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, WheelDef::default()))
}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_input_init(def: *mut VehicleInput, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, VehicleInput::default()))
}

/// Makes a body the chassis of a vehicle with no wheels, or changes the vehicle that it is. The wheels act while the
/// body is dynamic.
///
/// Errors: `ERROR_INCOMPATIBLE` if `forward` is not at right angles to `up`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_set_vehicle(world: WorldHandle, body: Body, def: *const VehicleDef) -> Status {
    edit(world, |world| world.set_vehicle(body, &get_partial_def("def", def)?))
}

/// Takes the wheels and the engine off a body.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body with no vehicle.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_body_remove_vehicle(world: WorldHandle, body: Body) -> Status {
    edit(world, |world| world.remove_vehicle(body))
}

/// Copies the chassis of up to `capacity` vehicles to `out`, and their number to `out_count`. `out_total`, which may be
/// null, gets the number that there are.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_list_vehicles(
    world: WorldHandle,
    out: *mut Body,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| OutArray::new("out", out, capacity)?.put_list(world.vehicles(), out_count, out_total))
}

/// Reads the settings of a body's vehicle.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body with no vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_get_def(
    world: WorldHandle,
    body: Body,
    out: *mut VehicleDef,
    out_size: u32,
) -> Status {
    read(world, |world| put_def("out", out, "out_size", out_size, world.vehicle_def(body)?))
}

/// Adds a wheel. `out`, which may be null, gets its number; they count from 0.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body with no vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_add_wheel(
    world: WorldHandle,
    body: Body,
    def: *const WheelDef,
    out: *mut u32,
) -> Status {
    edit(world, |world| put_if_wanted(out, world.add_wheel(body, &get_def("def", def)?)?))
}

/// Reads the settings of a wheel.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body with no vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_get_wheel_def(
    world: WorldHandle,
    body: Body,
    wheel: u32,
    out: *mut WheelDef,
    out_size: u32,
) -> Status {
    read(world, |world| put_def("out", out, "out_size", out_size, world.wheel_def(body, wheel)?))
}

/// Changes a wheel, and wakes the vehicle.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body with no vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_set_wheel_def(
    world: WorldHandle,
    body: Body,
    wheel: u32,
    def: *const WheelDef,
) -> Status {
    edit(world, |world| world.set_wheel_def(body, wheel, &get_partial_def("def", def)?))
}

/// Reads what the driver is doing.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body with no vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_get_input(
    world: WorldHandle,
    body: Body,
    out: *mut VehicleInput,
    out_size: u32,
) -> Status {
    read(world, |world| put_def("out", out, "out_size", out_size, world.vehicle_input(body)?))
}

/// Sets the pedals and the steering, and wakes the vehicle if that is a change.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body with no vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_set_input(
    world: WorldHandle,
    body: Body,
    input: *const VehicleInput,
) -> Status {
    edit(world, |world| world.set_vehicle_input(body, &get_partial_def("input", input)?))
}

/// Reads a vehicle's speed, engine speed and gear.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body with no vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_get_state(
    world: WorldHandle,
    body: Body,
    out: *mut VehicleState,
    out_size: u32,
) -> Status {
    read(world, |world| Out::sized("out", out, "out_size", out_size)?.put(world.vehicle_state(body)?))
}

/// Reads where to draw a wheel, and what it stands on.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body with no vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_get_wheel_state(
    world: WorldHandle,
    body: Body,
    wheel: u32,
    out: *mut WheelState,
    out_size: u32,
) -> Status {
    read(world, |world| Out::sized("out", out, "out_size", out_size)?.put(world.wheel_state(body, wheel)?))
}

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for WheelInput {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_wheel_input_init(def: *mut WheelInput, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, WheelInput::default()))
}

/// Reads what is done to one wheel.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that has no vehicle; `ERROR_OUT_OF_RANGE` for a wheel that it lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_get_wheel_input(
    world: WorldHandle,
    body: Body,
    wheel: u32,
    out: *mut WheelInput,
    out_size: u32,
) -> Status {
    read(world, |world| put_def("out", out, "out_size", out_size, world.wheel_input(body, wheel)?))
}

/// Drives, brakes or steers one wheel on top of what the driver does, and wakes the vehicle if that is a change.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that has no vehicle; `ERROR_OUT_OF_RANGE` for a wheel that it lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_vehicle_set_wheel_input(
    world: WorldHandle,
    body: Body,
    wheel: u32,
    input: *const WheelInput,
) -> Status {
    edit(world, |world| world.set_wheel_input(body, wheel, &get_partial_def("input", input)?))
}
