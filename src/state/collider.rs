//! A shape on a body.

use super::{Edge, NONE};
use crate::api::ColliderDef;
use crate::geometry::{Geometry, Shape};
use crate::math::{Frame, Pose};

#[derive(Clone)]
pub(crate) struct ColliderRecord {
    /// `None` only in a free slot.
    pub geometry: Option<Geometry>,
    pub body: u32,
    /// The body's next collider.
    pub next: u32,
    pub first_pair: Edge,
    /// Whether `def.frame` is not the identity.
    pub is_offset: bool,
    /// Whether it and its body are enabled, so that the broad phase has it.
    pub is_present: bool,
    pub def: ColliderDef,
}

impl Default for ColliderRecord {
    fn default() -> Self {
        ColliderRecord {
            geometry: None,
            body: NONE,
            next: NONE,
            first_pair: Edge::END,
            is_offset: false,
            is_present: false,
            def: ColliderDef::default(),
        }
    }
}

impl ColliderRecord {
    pub fn define(&mut self, geometry: &Geometry, def: &ColliderDef) {
        self.geometry = Some(geometry.clone());
        self.is_offset = def.frame != Frame::IDENTITY;
        self.def = *def;
    }

    #[inline]
    pub fn geometry(&self) -> &Geometry {
        self.geometry.as_ref().expect("a live collider has a geometry")
    }

    #[inline]
    pub fn shape(&self) -> &Shape {
        self.geometry().shape()
    }

    #[inline]
    pub fn pose_on(&self, body: &Pose) -> Pose {
        if self.is_offset { body.carry(&self.def.frame) } else { *body }
    }
}
