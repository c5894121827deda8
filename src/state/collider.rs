//! A shape on a body. A level has many, so what few of them need is kept apart.

use super::{Edge, Kind, NONE};
use crate::api::{COLLIDER_QUERY_ONLY, COLLIDER_SENSES_SENSORS, COLLIDER_SENSES_STATIC, COLLIDER_SENSOR, ColliderDef};
use crate::geometry::{Geometry, MassProperties, Shape};
use crate::math::{Frame, Pose, Vec3};
use std::sync::Arc;

pub(crate) struct ColliderRecord {
    /// `None` only in a free slot.
    pub geometry: Option<Geometry>,
    /// `None` for a shape that is at the body's origin, as it was given.
    pub placement: Option<Arc<Placement>>,
    pub settings: ColliderSettings,
    pub body: u32,
    /// The body's colliders before and after it.
    pub previous: u32,
    pub next: u32,
    pub first_pair: Edge,
    /// How many of its pairs have it second, and first a body that is not dynamic. Those lead its list. It wraps
    /// around.
    pub fixed_pairs: u16,
    /// Whether its frame is not the identity.
    pub is_offset: bool,
    /// Whether it and its body are enabled, so that the broad phase has it.
    pub is_present: bool,
}

#[derive(Clone)]
pub(crate) struct Placement {
    pub frame: Frame,
    pub scale: Vec3,
    /// The geometry as it was given, if the scale has made another of it.
    pub unscaled: Option<Geometry>,
}

impl Default for Placement {
    fn default() -> Self {
        Placement { frame: Frame::IDENTITY, scale: Vec3::splat(1.0), unscaled: None }
    }
}

/// The rest of a `ColliderDef`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ColliderSettings {
    pub category: u64,
    pub mask: u64,
    pub user_data: u64,
    pub density: f32,
    pub friction: f32,
    pub static_friction: f32,
    pub restitution: f32,
    pub flags: u32,
    pub group: u32,
    pub material: u16,
    pub is_enabled: bool,
}

impl ColliderSettings {
    pub fn of(def: &ColliderDef) -> Self {
        ColliderSettings {
            category: def.category,
            mask: def.mask,
            user_data: def.user_data,
            density: def.density,
            friction: def.friction,
            static_friction: def.static_friction,
            restitution: def.restitution,
            flags: def.flags,
            group: def.group,
            material: def.material as u16,
            is_enabled: def.is_enabled == 1,
        }
    }

    /// Whether it can push other colliders.
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.flags & (COLLIDER_SENSOR | COLLIDER_QUERY_ONLY) == 0
    }

    /// The density that counts toward its body's mass.
    #[inline]
    pub fn solid_density(&self) -> f32 {
        if self.is_solid() { self.density } else { 0.0 }
    }
}

impl Default for ColliderSettings {
    fn default() -> Self {
        Self::of(&ColliderDef::default())
    }
}

impl Clone for ColliderRecord {
    fn clone(&self) -> Self {
        ColliderRecord { geometry: self.geometry.clone(), placement: self.placement.clone(), ..*self }
    }

    /// Keeps what it shares already, since counting references is most of what saving a collider would cost.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.geometry.clone_from(&source.geometry);
        if self.placement.as_ref().map(Arc::as_ptr) != source.placement.as_ref().map(Arc::as_ptr) {
            self.placement.clone_from(&source.placement);
        }
        *self = ColliderRecord { geometry: self.geometry.take(), placement: self.placement.take(), ..*source };
    }
}

impl Default for ColliderRecord {
    fn default() -> Self {
        ColliderRecord {
            geometry: None,
            placement: None,
            settings: ColliderSettings::default(),
            body: NONE,
            previous: NONE,
            next: NONE,
            first_pair: Edge::END,
            fixed_pairs: 0,
            is_offset: false,
            is_present: false,
        }
    }
}

impl ColliderRecord {
    pub fn define(&mut self, unscaled: &Geometry, scaled: &Geometry, def: &ColliderDef) {
        let unscaled = (!std::ptr::eq(unscaled.shape(), scaled.shape())).then(|| unscaled.clone());
        self.geometry = Some(scaled.clone());
        self.settings = ColliderSettings::of(def);
        self.is_offset = def.frame != Frame::IDENTITY;
        let address = |geometry: &Geometry| std::ptr::from_ref(geometry.shape());
        let is_same = self.original().map(address) == unscaled.as_ref().map(address);
        if is_same && (*self.frame(), self.def().scale) == (def.frame, def.scale) {
            // A snapshot may share the placement, and then changing it would allocate.
            return;
        }
        let placement = Placement { frame: def.frame, scale: def.scale, unscaled };
        match self.placement.as_mut().and_then(Arc::get_mut) {
            _ if !self.is_offset && def.scale == Vec3::splat(1.0) => self.placement = None,
            Some(own) => *own = placement,
            None => self.placement = Some(Arc::new(placement)),
        }
    }

    /// The inverse of `define`.
    pub fn def(&self) -> ColliderDef {
        let settings = &self.settings;
        ColliderDef {
            category: settings.category,
            mask: settings.mask,
            user_data: settings.user_data,
            density: settings.density,
            friction: settings.friction,
            static_friction: settings.static_friction,
            restitution: settings.restitution,
            flags: settings.flags,
            group: settings.group,
            material: settings.material.into(),
            is_enabled: settings.is_enabled.into(),
            frame: *self.frame(),
            scale: self.placement.as_ref().map_or(Vec3::splat(1.0), |placement| placement.scale),
            ..ColliderDef::default()
        }
    }

    #[inline]
    pub fn geometry(&self) -> &Geometry {
        self.geometry.as_ref().expect("a live collider has a geometry")
    }

    /// The geometry as it was given, if its scale has made another of it.
    pub fn original(&self) -> Option<&Geometry> {
        self.placement.as_ref()?.unscaled.as_ref()
    }

    pub fn unscaled(&self) -> &Geometry {
        self.original().unwrap_or_else(|| self.geometry())
    }

    #[inline]
    pub fn shape(&self) -> &Shape {
        self.geometry().shape()
    }

    /// Where the shape is in the body.
    #[inline]
    pub fn frame(&self) -> &Frame {
        self.placement.as_ref().map_or(&Frame::IDENTITY, |placement| &placement.frame)
    }

    /// What it adds to its body's mass, in its own frame. A mesh on a kinematic body adds none, so that the body turns
    /// about its origin.
    pub fn mass(&self, is_kinematic: bool) -> MassProperties {
        if is_kinematic && !self.shape().is_solid() {
            return MassProperties::default();
        }
        self.shape().mass(self.settings.solid_density())
    }

    /// Static proxies never pair with each other, so a static sensor that looks for such is kept among the moving ones.
    pub fn is_in_static_tree(&self, kind: Kind) -> bool {
        let flags = self.settings.flags;
        kind == Kind::Static
            && (flags & COLLIDER_SENSOR == 0 || flags & (COLLIDER_SENSES_STATIC | COLLIDER_SENSES_SENSORS) == 0)
    }

    /// The categories that the broad phase pairs it with.
    pub fn pairing_mask(&self) -> u64 {
        if self.settings.flags & COLLIDER_QUERY_ONLY == 0 { self.settings.mask } else { 0 }
    }

    #[inline(always)]
    pub fn pose_on(&self, body: &Pose) -> Pose {
        if self.is_offset { body.carry(self.frame()) } else { *body }
    }
}
