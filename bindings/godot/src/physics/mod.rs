//! All that Godot has made through the server, kept as Godot gave it, and mirrored in dolmen's worlds.
//!
//! An object may be in no space, or move between two, so its settings live here. Each `sync_*` function makes a world
//! agree with them, and changes nothing if it already does.

mod area;
mod body;
mod contacts;
mod field;
mod forces;
mod joint;
mod joint_kinds;
mod mass;
mod motion;
mod object;
mod parts;
mod probe;
mod query;
mod rollback;
mod shape;
mod soft_body;
mod space;
mod step;
mod surfaces;
mod table;

pub use body::{Body, Mode};
pub use contacts::Contact;
pub use joint_kinds::JointKind;
pub use motion::MotionTest;
pub use object::Object;
pub use probe::{Scene, Sight, Touch};
pub use rollback::Snapshot;
pub use shape::ShapeKind;
pub use soft_body::SOFT_BODY_AMOUNTS;

use crate::log::Result;
use godot::builtin::Rid;
use parking_lot::{RwLock, RwLockWriteGuard};
use std::any::Any;
use table::Table;

/// Queries share the lock. No script runs while it is held.
static PHYSICS: RwLock<Physics> = RwLock::new(Physics::new());

pub struct Physics {
    shapes: Table<shape::Shape>,
    objects: Table<Object>,
    joints: Table<joint::Joint>,
    spaces: Table<space::Space>,
    soft_bodies: Table<soft_body::SoftBody>,
    is_active: bool,
    /// The length of a step that Godot has asked for. Whoever next takes the lock takes the step first.
    due_step: Option<f32>,
    /// Dropping a callback may free a resource, which calls the server, so it waits until the lock is let go.
    discarded: Vec<Box<dyn Any + Send + Sync>>,
}

#[inline]
pub fn read<T>(look: impl FnOnce(&Physics) -> T) -> T {
    let mut physics = PHYSICS.read();
    if physics.due_step.is_some() {
        drop(physics);
        physics = RwLockWriteGuard::downgrade(up_to_date());
    }
    look(&physics)
}

#[inline]
pub fn edit<T>(change: impl FnOnce(&mut Physics) -> T) -> T {
    let mut physics = up_to_date();
    let result = change(&mut physics);
    let discarded = std::mem::take(&mut physics.discarded);
    drop(physics);
    drop(discarded);
    result
}

fn up_to_date() -> RwLockWriteGuard<'static, Physics> {
    let mut physics = PHYSICS.write();
    if let Some(length) = physics.due_step.take() {
        physics.step_active_spaces(length);
    }
    physics
}

impl Physics {
    const fn new() -> Self {
        Physics {
            shapes: Table::new("shape"),
            objects: Table::new("body or area"),
            joints: Table::new("joint"),
            spaces: Table::new("space"),
            soft_bodies: Table::new("soft body"),
            is_active: true,
            due_step: None,
            discarded: Vec::new(),
        }
    }

    pub fn set_active(&mut self, is_active: bool) -> Result {
        self.is_active = is_active;
        Ok(())
    }

    pub fn ask_for_step(&mut self, length: f32) {
        self.due_step = self.is_active.then_some(length);
    }

    pub fn free(&mut self, rid: Rid) -> Result {
        if self.objects.has(rid) {
            self.free_object(rid)
        } else if self.shapes.has(rid) {
            self.free_shape(rid)
        } else if self.joints.has(rid) {
            self.clear_joint(rid)?;
            self.joints.remove(rid).map(drop)
        } else if self.spaces.has(rid) {
            self.free_space(rid)
        } else {
            self.soft_bodies.remove(rid).map(drop).map_err(|_| format!("{rid} is not one of the server's").into())
        }
    }

    /// For the end of the program, since nothing of Godot's may outlive Godot.
    pub fn free_all(&mut self) -> Result {
        let all = std::mem::replace(self, Physics::new());
        self.discard(all);
        Ok(())
    }

    fn discard(&mut self, value: impl Any + Send + Sync) {
        self.discarded.push(Box::new(value));
    }
}
