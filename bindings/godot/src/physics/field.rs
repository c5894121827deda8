//! The gravity and damping of a space and of its areas, and what they add up to for a body.

use super::Physics;
use super::object::Object;
use crate::convert::{self, finite, finite_vector, unpack};
use crate::log::{self, Result};
use godot::builtin::{Rid, Transform3D, Variant, Vector3};
use godot::meta::ToGodot;
use std::ops::Add;

/// With the numbers of `PhysicsServer3D.AreaSpaceOverrideMode`.
#[derive(Clone, Copy, Default, PartialEq)]
enum Override {
    #[default]
    Disabled,
    Combine,
    CombineReplace,
    Replace,
    ReplaceCombine,
}

const OVERRIDES: [Override; 5] =
    [Override::Disabled, Override::Combine, Override::CombineReplace, Override::Replace, Override::ReplaceCombine];

/// In the order of `PhysicsServer3D.AreaParameter`. Damping is linear at 0, and angular at 1.
#[derive(Clone, Copy)]
enum Parameter {
    GravityMode,
    Gravity,
    GravityVector,
    IsPoint,
    UnitDistance,
    DampMode(usize),
    Damp(usize),
    Priority,
    WindAmount(usize),
    WindVector(usize),
}

#[rustfmt::skip]
const PARAMETERS: [Parameter; 14] = {
    use Parameter::*;
    [
        GravityMode, Gravity, GravityVector, IsPoint, UnitDistance, DampMode(0), Damp(0), DampMode(1), Damp(1), Priority,
        WindAmount(0), WindVector(0), WindVector(1), WindAmount(1),
    ]
};

#[derive(Clone, PartialEq)]
pub struct Field {
    gravity_mode: Override,
    gravity: f32,
    /// A direction in the world, or else a point in the area.
    gravity_vector: Vector3,
    is_point: bool,
    /// Where a point's gravity has its stated strength. At 0 it does not fall off.
    unit_distance: f32,
    damp_modes: [Override; 2],
    damp: [f32; 2],
    priority: i32,
    /// Godot's wind blows only on soft bodies, so it is only kept to be read back.
    wind: ([f32; 2], [Vector3; 2]),
}

impl Default for Field {
    fn default() -> Self {
        Field {
            gravity_mode: Override::Disabled,
            gravity: 9.80665,
            gravity_vector: Vector3::DOWN,
            is_point: false,
            unit_distance: 0.0,
            damp_modes: [Override::Disabled; 2],
            damp: [0.1; 2],
            priority: 0,
            wind: Default::default(),
        }
    }
}

impl Field {
    pub fn overrides_any(&self) -> bool {
        self.gravity_mode != Override::Disabled || self.damp_modes != [Override::Disabled; 2]
    }

    /// What a world can give every body by itself.
    pub fn uniform_gravity(&self) -> Vector3 {
        if self.is_point { Vector3::ZERO } else { self.gravity_vector * self.gravity }
    }

    fn gravity_at(&self, area: &Transform3D, position: Vector3) -> Vector3 {
        if !self.is_point {
            return self.uniform_gravity();
        }
        let inward = *area * self.gravity_vector - position;
        let Some(direction) = inward.try_normalized() else { return Vector3::ZERO };
        let has_falloff = self.unit_distance > 0.0;
        direction
            * self.gravity
            * if has_falloff { self.unit_distance * self.unit_distance / inward.length_squared() } else { 1.0 }
    }

    fn set(&mut self, parameter: i32, value: &Variant) -> Result {
        let (amount, mode) = (|| finite(unpack(value)?), || convert::constant(unpack(value)?, &OVERRIDES));
        match convert::constant(parameter, &PARAMETERS)? {
            Parameter::GravityMode => self.gravity_mode = mode()?,
            Parameter::Gravity => self.gravity = amount()?,
            Parameter::GravityVector => self.gravity_vector = finite_vector(unpack(value)?)?,
            Parameter::IsPoint => self.is_point = unpack(value)?,
            Parameter::UnitDistance => self.unit_distance = amount()?,
            Parameter::DampMode(which) => self.damp_modes[which] = mode()?,
            Parameter::Damp(which) => self.damp[which] = amount()?,
            Parameter::Priority => self.priority = unpack(value)?,
            Parameter::WindAmount(which) => self.wind.0[which] = amount()?,
            Parameter::WindVector(which) => self.wind.1[which] = unpack(value)?,
        }
        if self.wind.0[0] != 0.0 {
            log::warn_once("Area3D's wind has no effect, since it blows only on soft bodies.");
        }
        Ok(())
    }

    fn get(&self, parameter: i32) -> Result<Variant> {
        Ok(match convert::constant(parameter, &PARAMETERS)? {
            Parameter::GravityMode => (self.gravity_mode as i32).to_variant(),
            Parameter::Gravity => self.gravity.to_variant(),
            Parameter::GravityVector => self.gravity_vector.to_variant(),
            Parameter::IsPoint => self.is_point.to_variant(),
            Parameter::UnitDistance => self.unit_distance.to_variant(),
            Parameter::DampMode(which) => (self.damp_modes[which] as i32).to_variant(),
            Parameter::Damp(which) => self.damp[which].to_variant(),
            Parameter::Priority => self.priority.to_variant(),
            Parameter::WindAmount(which) => self.wind.0[which].to_variant(),
            Parameter::WindVector(which) => self.wind.1[which].to_variant(),
        })
    }
}

impl Physics {
    /// A space's RID stands for its own gravity and damping.
    pub fn area_parameter(&self, rid: Rid, parameter: i32) -> Result<Variant> {
        self.spaces.find(rid).map_or_else(|| self.area(rid)?.field.get(parameter), |space| space.field.get(parameter))
    }

    pub fn set_area_parameter(&mut self, rid: Rid, parameter: i32, value: Variant) -> Result {
        let is_space = self.spaces.has(rid);
        let field = if is_space { &mut self.spaces.get_mut(rid)?.field } else { &mut self.area_mut(rid)?.field };
        let old = field.clone();
        field.set(parameter, &value)?;
        if *field == old {
            return Ok(());
        }
        let has_switched = field.overrides_any() != old.overrides_any();
        let bodies = if is_space {
            self.spaces.get_mut(rid)?.sync_gravity()?;
            self.objects_in(rid)
        } else {
            if has_switched {
                self.refilter(rid)?;
            }
            self.area(rid)?.bodies.clone()
        };
        bodies.into_iter().try_for_each(|body| self.disturb(body))
    }

    /// The areas that a body is in, with their transforms.
    fn fields_at(&self, object: &Object) -> impl Iterator<Item = (&Field, &Transform3D)> {
        let areas = object.body.areas.iter().filter_map(|&area| self.objects.find(area));
        areas.filter_map(|object| Some((&object.area.as_ref()?.field, &object.transform)))
    }

    /// Whether a body's gravity is other than its world's.
    pub(super) fn has_own_gravity(&self, object: &Object) -> Result<bool> {
        let is_central =
            object.home.map_or(Ok(false), |home| self.spaces.get(home.space).map(|space| space.field.is_point));
        Ok(is_central? || self.fields_at(object).any(|(field, _)| field.gravity_mode != Override::Disabled))
    }

    /// Goes through the areas by falling priority and then the space, until one leaves the rest out.
    fn combine<T: Default + Add<Output = T>>(
        &self,
        object: &Object,
        mode: impl Fn(&Field) -> Override,
        value: impl Fn(&Field, &Transform3D) -> T,
    ) -> Result<T> {
        let Some(home) = object.home else { return Ok(T::default()) };
        let (mut fields, mut sum) = (self.fields_at(object).collect::<Vec<_>>(), T::default());
        fields.sort_by_key(|(field, _)| std::cmp::Reverse(field.priority));
        for (field, transform) in fields {
            match mode(field) {
                Override::Disabled => {}
                Override::Combine => sum = sum + value(field, transform),
                Override::CombineReplace => return Ok(sum + value(field, transform)),
                Override::Replace => return Ok(value(field, transform)),
                Override::ReplaceCombine => sum = value(field, transform),
            }
        }
        Ok(sum + value(&self.spaces.get(home.space)?.field, &Transform3D::IDENTITY))
    }

    pub fn total_gravity(&self, rid: Rid) -> Result<Vector3> {
        self.gravity_ahead(self.objects.get(rid)?, 0.0)
    }

    /// Where a body will be after some seconds at its present velocity.
    pub(super) fn gravity_ahead(&self, object: &Object, time: f32) -> Result<Vector3> {
        let position = self.placement_of(object)?.origin + convert::vector(self.velocity_of(object)?.linear) * time;
        let gravity =
            self.combine(object, |field| field.gravity_mode, |field, area| field.gravity_at(area, position))?;
        Ok(gravity * object.body.gravity_scale)
    }

    /// Linear, then angular.
    pub fn total_damp(&self, rid: Rid) -> Result<[f32; 2]> {
        let object = self.objects.get(rid)?;
        let mut total = object.body.damp;
        for which in [0, 1].into_iter().filter(|&which| !object.body.replaces_damp[which]) {
            total[which] += self.combine(object, |field| field.damp_modes[which], |field, _| field.damp[which])?;
        }
        Ok(total)
    }
}
