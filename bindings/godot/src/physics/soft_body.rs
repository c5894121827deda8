//! Soft bodies, which dolmen does not simulate. Their node keeps its properties in the server, so they are kept here, or
//! saving a scene would lose them.

use super::Physics;
use crate::log::{self, Result};
use godot::builtin::Rid;

/// Each one's name and default.
pub const SOFT_BODY_AMOUNTS: [(&str, f32); 6] = [
    ("total_mass", 1.0),
    ("linear_stiffness", 0.5),
    ("shrinking_factor", 0.0),
    ("pressure_coefficient", 0.0),
    ("damping_coefficient", 0.01),
    ("drag_coefficient", 0.0),
];

pub struct SoftBody {
    pub space: Rid,
    pub layer: u32,
    pub mask: u32,
    pub precision: i32,
    pub amounts: [f32; SOFT_BODY_AMOUNTS.len()],
}

impl Physics {
    pub fn create_soft_body(&mut self) -> Result<Option<Rid>> {
        let amounts = SOFT_BODY_AMOUNTS.map(|(_, default)| default);
        Ok(Some(self.soft_bodies.insert(|_| SoftBody {
            space: Rid::Invalid,
            layer: 1,
            mask: 1,
            precision: 5,
            amounts,
        })))
    }

    /// The warning waits until now, since the editor makes one of every node to learn its defaults.
    pub fn set_soft_body_space(&mut self, rid: Rid, space: Rid) -> Result {
        if space.is_valid() {
            log::warn_once("SoftBody3D is not supported. It keeps its shape and place, and collides with nothing.");
        }
        self.soft_bodies.get_mut(rid).map(|body| body.space = space)
    }

    pub fn soft_body(&self, rid: Rid) -> Result<&SoftBody> {
        self.soft_bodies.get(rid)
    }

    pub fn soft_body_mut(&mut self, rid: Rid) -> Result<&mut SoftBody> {
        self.soft_bodies.get_mut(rid)
    }
}
