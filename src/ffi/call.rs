//! The way into the library: every exported function is one of [`call`], [`read`], [`edit`] and [`write`].

use super::messages;
use super::registry::Registry;
use super::status::{self, OK, Status};
use crate::api::{BufferHandle, Handle, Id, ViewHandle, WorldHandle};
use crate::error::{Cause, Error, Result};
use crate::simd::in_standard_mode;
use crate::world::{CommandBuffer, Edit, World, WorldView};
use std::any::{Any, type_name};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(super) static WORLDS: Registry<WorldHandle, Box<World>> = Registry::new();
pub(super) static VIEWS: Registry<ViewHandle, WorldView> = Registry::new();
pub(super) static BUFFERS: Registry<BufferHandle, CommandBuffer> = Registry::new();

/// Runs the body of an exported function that uses no world.
#[inline(always)]
pub(super) fn call<F: FnOnce() -> Result<()>>(body: F) -> Status {
    guard(type_name::<F>(), body)
}

/// Runs the body of an exported function that reads a world or a view.
#[inline(always)]
pub(super) fn read<F: FnOnce(&World) -> Result<()>>(world: WorldHandle, body: F) -> Status {
    let body = |world: &World| body(world).map_err(|error| world.with_name(error));
    guard(type_name::<F>(), || match Id::unpack(world.id).kind {
        ViewHandle::KIND => VIEWS.read("world", ViewHandle::from_id(world.id), |view| body(&view.world())),
        _ => WORLDS.read("world", world, |world| body(world)),
    })
}

/// Runs the body of an exported function that changes a world, or has a command buffer record the change.
#[inline(always)]
pub(super) fn edit<F: FnOnce(&mut dyn Edit) -> Result<()>>(world: WorldHandle, body: F) -> Status {
    guard(type_name::<F>(), || match Id::unpack(world.id).kind {
        BufferHandle::KIND => BUFFERS.write("world", BufferHandle::from_id(world.id), |buffer| body(buffer)),
        _ => {
            messages::refuse_inside_callback()?;
            WORLDS.write("world", world, |world| body(&mut **world))
        }
    })
}

/// Runs the body of an exported function that needs the world itself, and alone.
#[inline(always)]
pub(super) fn write<F: FnOnce(&mut World) -> Result<()>>(world: WorldHandle, body: F) -> Status {
    guard(type_name::<F>(), || {
        messages::refuse_inside_callback()?;
        WORLDS.write("world", world, |world| body(world))
    })
}

/// `closure` is the type name of the function's body, which holds the function's own name.
#[inline(always)]
fn guard(closure: &'static str, body: impl FnOnce() -> Result<()>) -> Status {
    // A panic poisons whatever it had borrowed from a registry, so nothing half-changed is seen again.
    match in_standard_mode(|| catch_unwind(AssertUnwindSafe(body))) {
        Ok(Ok(())) => OK,
        Ok(Err(error)) => refuse(closure, &error),
        Err(panic) => refuse(closure, &describe(panic)),
    }
}

#[cold]
fn refuse(closure: &str, error: &Error) -> Status {
    let function = closure.split("::").find(|part| part.starts_with("dolmen_")).unwrap_or(closure);
    let status = status::of(error.cause());
    messages::report(status, format!("{function}: {error}"));
    status
}

#[cold]
fn describe(panic: Box<dyn Any + Send>) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Error::new(Cause::Internal, format_args!("a bug in dolmen stopped the call: {}", text.unwrap_or("unknown")))
}
