//! How a command keeps the arguments of an edit.

use crate::api::*;
use crate::error::Result;
use crate::geometry::{Geometry, Heights};
use crate::math::{Point, Pose, Quat, Vec3};
use crate::persist::{portable_fields, stored};

/// Takes an argument's name, the kind of handle that it should be, and its id.
pub(in crate::world) type Visit<'a> = &'a mut dyn FnMut(&str, u32, &mut u64) -> Result<()>;

pub(in crate::world) trait HoldsIds {
    fn visit_ids(&mut self, _name: &str, _visit: Visit) -> Result<()> {
        Ok(())
    }

    /// The id of what it concerns, or 0.
    fn subject(&self) -> u64 {
        0
    }
}

pub(in crate::world) trait Argument<'a> {
    type Kept: HoldsIds;
    fn subject_id(&self) -> u64 {
        0
    }
    fn keep(self) -> Self::Kept;
    fn lend(kept: &'a Self::Kept) -> Self;
}

/// What an edit returns.
pub(super) trait Made {
    /// The kind of handle, or 0.
    const MAKES: u32 = 0;
    /// What a buffer returns in its place.
    fn pending(id: u64) -> Self;
    fn made_id(self) -> u64;
}

macro_rules! by_value {
    ($($type:ty),*) => {$(
        impl<'a> Argument<'a> for $type {
            type Kept = Self;
            fn subject_id(&self) -> u64 {
                self.subject()
            }
            fn keep(self) -> Self {
                self
            }
            fn lend(kept: &Self) -> Self {
                *kept
            }
        }
    )*};
}

by_value!(Body, Collider, Joint, bool, u32, [u32; 2], f32, f64, Vec3, Point, Quat);

impl<'a, T: HoldsIds + Clone> Argument<'a> for &'a T {
    type Kept = T;
    fn subject_id(&self) -> u64 {
        self.subject()
    }
    fn keep(self) -> T {
        self.clone()
    }
    fn lend(kept: &'a T) -> Self {
        kept
    }
}

impl<'a, T: Clone> Argument<'a> for &'a [T]
where
    Vec<T>: HoldsIds,
{
    type Kept = Vec<T>;
    fn keep(self) -> Vec<T> {
        self.to_vec()
    }
    fn lend(kept: &'a Vec<T>) -> Self {
        kept
    }
}

impl<'a, T: Argument<'a, Kept: 'a>> Argument<'a> for Option<T> {
    type Kept = Option<T::Kept>;
    fn keep(self) -> Self::Kept {
        self.map(T::keep)
    }
    fn lend(kept: &'a Self::Kept) -> Self {
        kept.as_ref().map(T::lend)
    }
}

stored! {
    pub(in crate::world) struct Patch {
        counts: [u32; 2],
        heights: Vec<f32>,
        materials: Vec<u16>,
    }
}

// Only recordings hold these. The fields that they leave out are named too, so that a new one cannot be forgotten.
portable_fields! {
    BodyDef {
        kind, pose, user_data, velocity, linear_damping, angular_damping, gravity_scale, locked_axes, is_bullet, is_gyroscopic,
        is_enabled, allow_sleep, accuracy;
        struct_size: _, reserved: _
    }
    ColliderDef {
        density, friction, restitution, category, mask, user_data, frame, scale, static_friction, is_enabled, flags, group,
        material;
        struct_size: _, geometry: _, reserved: _
    }
    JointDef {
        kind, body_a, body_b, frame_a, frame_b, user_data, anchor_a, anchor_b, ratio, break_force, break_torque, locked_axes,
        distance_ignores, has_square_swing, collide_connected, is_enabled;
        struct_size: _
    }
    RagdollDef {
        mass, category, mask, up, forward, joint_friction, has_self_collision;
        struct_size: _
    }
    BoneDef {
        parent, pose, user_data, tip, radius, kind;
        struct_size: _, reserved: _
    }
    ExplosionDef {
        radius, position, mask, shield_mask, impulse_per_area, falloff, max_speed;
        struct_size: _, reserved: _
    }
}

impl<'a> Argument<'a> for Heights<'a> {
    type Kept = Patch;
    fn keep(self) -> Patch {
        Patch { counts: self.counts, heights: self.heights.to_vec(), materials: self.materials.to_vec() }
    }
    fn lend(kept: &'a Patch) -> Self {
        Heights { counts: kept.counts, heights: &kept.heights, materials: &kept.materials }
    }
}

macro_rules! without_ids {
    ($($type:ty),*) => {$(impl HoldsIds for $type {})*};
}

without_ids!(bool, u32, [u32; 2], f32, f64, Vec3, Point, Quat, Pose, Velocity, Mass, Geometry, Patch);
without_ids!(WorldDef, MaterialDef, MaterialPairDef, BodyDef, ColliderDef, AxisDef);
without_ids!(CharacterDef, CharacterInput, VehicleDef, VehicleInput, WheelDef, WheelInput);
without_ids!(Name, FluidDef, ExplosionDef, RagdollDef, RagdollDrive, Vec<u8>, Vec<Pose>, Vec<BoneDef>, Vec<PathPoint>);

impl HoldsIds for Vec<Body> {
    fn visit_ids(&mut self, name: &str, visit: Visit) -> Result<()> {
        self.iter_mut().try_for_each(|body| body.visit_ids(name, visit))
    }
}

impl<T: HoldsIds> HoldsIds for Option<T> {
    fn visit_ids(&mut self, name: &str, visit: Visit) -> Result<()> {
        self.as_mut().map_or(Ok(()), |value| value.visit_ids(name, visit))
    }
}

impl HoldsIds for JointDef {
    fn visit_ids(&mut self, _: &str, visit: Visit) -> Result<()> {
        let bodies = [("def.body_a", &mut self.body_a), ("def.body_b", &mut self.body_b)];
        bodies.into_iter().filter(|(_, body)| body.id != 0).try_for_each(|(name, body)| body.visit_ids(name, visit))
    }

    fn subject(&self) -> u64 {
        self.body_b.id
    }
}

macro_rules! handles {
    ($($type:ident),*) => {$(
        impl HoldsIds for $type {
            fn visit_ids(&mut self, name: &str, visit: Visit) -> Result<()> {
                visit(name, Self::KIND, &mut self.id)
            }

            fn subject(&self) -> u64 {
                self.id
            }
        }

        impl Made for $type {
            const MAKES: u32 = Self::KIND;
            fn pending(id: u64) -> Self {
                $type { id }
            }
            fn made_id(self) -> u64 {
                self.id
            }
        }
    )*};
}

handles!(Body, Collider, Joint);

impl Made for () {
    fn pending(_: u64) {}
    fn made_id(self) -> u64 {
        0
    }
}

/// A wheel's number, which a buffer cannot know.
impl Made for u32 {
    fn pending(_: u64) -> u32 {
        u32::MAX
    }
    fn made_id(self) -> u64 {
        0
    }
}
