//! The shapes of an object, each of which is one collider.

use super::Physics;
use super::body::Mode;
use super::object::Object;
use super::shape::{Shape, ShapeKind};
use super::table::{Table, index_of};
use crate::convert::{self, Placement, vec3};
use crate::log::{self, Result};
use dolmen::*;
use godot::builtin::{Basis, Rid, Transform3D, Vector3};

pub struct Part {
    pub shape: Rid,
    pub transform: Transform3D,
    pub(super) is_disabled: bool,
    /// Its scaled geometry and where that is in the body. Only an enabled part in a space has them.
    pub(super) solid: Option<(Geometry, Frame)>,
    pub(super) collider: Option<Collider>,
}

/// A collider's user data: the index of its object, and the index of its part there.
pub fn tag(rid: Rid, part: usize) -> u64 {
    u64::from(index_of(rid)) << 32 | part as u64
}

pub fn untag(tag: u64) -> (u32, usize) {
    ((tag >> 32) as u32, tag as u32 as usize)
}

impl Table<Object> {
    /// The object and the part that a collider's user data names.
    #[inline]
    pub fn tagged(&self, tag: u64) -> Option<(&Object, usize)> {
        let (object, part) = untag(tag);
        self.at(object).filter(|object| part < object.parts.len()).map(|object| (object, part))
    }
}

impl Shape {
    /// Its geometry under a transform, and where that puts it.
    pub(super) fn placed(&self, transform: Transform3D) -> Result<Option<(Geometry, Placement)>> {
        let Some(cooked) = self.cooked() else { return Ok(None) };
        let placement = Placement::of(&(transform * cooked.offset))?;
        if placement.scale == Vector3::ZERO {
            return Ok(None);
        }
        Ok(Some((cooked.geometry.scaled(vec3(placement.scale))?, placement)))
    }
}

impl Physics {
    pub fn part(&self, rid: Rid, index: i32) -> Result<&Part> {
        let parts = &self.objects.get(rid)?.parts;
        Ok(&parts[convert::index(index, parts.len())?])
    }

    pub fn add_part(&mut self, rid: Rid, shape: Rid, transform: Transform3D, is_disabled: bool) -> Result {
        Placement::of(&transform)?;
        let parts = &mut self.objects.get_mut(rid)?.parts;
        *self.shapes.get_mut(shape)?.owners.entry(rid).or_default() += 1;
        let added = parts.len();
        parts.push(Part { shape, transform, is_disabled, solid: None, collider: None });
        self.rebuild_parts(rid, |index, _| index == added)
    }

    pub fn set_part_shape(&mut self, rid: Rid, index: i32, shape: Rid) -> Result {
        let old = self.part(rid, index)?.shape;
        *self.shapes.get_mut(shape)?.owners.entry(rid).or_default() += 1;
        self.disown(old, rid)?;
        self.change_part(rid, index, |part| std::mem::replace(&mut part.shape, shape) != shape)
    }

    pub fn set_part_transform(&mut self, rid: Rid, index: i32, transform: Transform3D) -> Result {
        Placement::of(&transform)?;
        self.change_part(rid, index, |part| std::mem::replace(&mut part.transform, transform) != transform)
    }

    pub fn set_part_disabled(&mut self, rid: Rid, index: i32, is_disabled: bool) -> Result {
        self.change_part(rid, index, |part| std::mem::replace(&mut part.is_disabled, is_disabled) != is_disabled)
    }

    /// `change` returns whether it made a difference.
    fn change_part(&mut self, rid: Rid, index: i32, change: impl FnOnce(&mut Part) -> bool) -> Result {
        let parts = &mut self.objects.get_mut(rid)?.parts;
        let changed = convert::index(index, parts.len())?;
        if change(&mut parts[changed]) { self.rebuild_parts(rid, |index, _| index == changed) } else { Ok(()) }
    }

    pub fn remove_part(&mut self, rid: Rid, index: i32) -> Result {
        let removed = convert::index(index, self.objects.get(rid)?.parts.len())?;
        self.remove_parts(rid, |index, _| index == removed)
    }

    pub fn remove_parts(&mut self, rid: Rid, is_removed: impl Fn(usize, &Part) -> bool) -> Result {
        self.recheck_areas_at(rid)?;
        let parts = std::mem::take(&mut self.objects.get_mut(rid)?.parts);
        let (removed, kept): (Vec<_>, Vec<_>) =
            parts.into_iter().enumerate().partition(|(at, part)| is_removed(*at, part));
        self.objects.get_mut(rid)?.parts = kept.into_iter().map(|(_, part)| part).collect();
        for (_, part) in &removed {
            self.disown(part.shape, rid)?;
            if let ((_, Some((space, _))), Some(collider)) = (self.housed(rid)?, part.collider) {
                space.world.remove_collider(collider)?;
            }
        }
        // The parts that follow have new indices.
        let first = removed.first().map_or(usize::MAX, |(index, _)| *index);
        self.sync_some_colliders(rid, first..self.objects.get(rid)?.parts.len())?;
        self.weigh(rid)
    }

    fn disown(&mut self, shape: Rid, owner: Rid) -> Result {
        let owners = &mut self.shapes.get_mut(shape)?.owners;
        if let Some(count @ 2..) = owners.remove(&owner) {
            owners.insert(owner, count - 1);
        }
        Ok(())
    }

    /// For after a change in the shape, place or scale of some parts.
    pub(super) fn rebuild_parts(&mut self, rid: Rid, has_changed: impl Fn(usize, &Part) -> bool) -> Result {
        let object = self.objects.get_mut(rid)?;
        let Some(home) = object.home else { return Ok(()) };
        let scale = Transform3D::new(Basis::from_scale(object.placement.scale), Vector3::ZERO);
        let mut changed = Vec::new();
        for (index, part) in object.parts.iter_mut().enumerate().filter(|(index, part)| has_changed(*index, part)) {
            let shape = self.shapes.get(part.shape)?;
            let is_used = !part.is_disabled && can_have(object.body.mode, shape.kind);
            let placed = if is_used { log::or_report("a shape", shape.placed(scale * part.transform)) } else { None };
            part.solid = placed.map(|(geometry, placement)| (geometry, placement.frame()));
            self.spaces.get_mut(home.space)?.has_height_maps |= shape.kind == ShapeKind::HeightMap;
            changed.push(index);
        }
        self.sync_some_colliders(rid, changed)?;
        self.weigh(rid)
    }

    pub(super) fn sync_colliders(&mut self, rid: Rid) -> Result {
        self.sync_some_colliders(rid, 0..self.objects.get(rid)?.parts.len())
    }

    fn sync_some_colliders(&mut self, rid: Rid, indices: impl IntoIterator<Item = usize>) -> Result {
        let (object, Some((space, body))) = self.housed(rid)? else { return Ok(()) };
        let mut def = collider_def(object);
        let has_new_layers = space.surfaces.dress(&mut space.world, object, &mut def)?;
        let mut is_any_new = false;
        for index in indices {
            let part = &mut object.parts[index];
            let Some((geometry, frame)) = &part.solid else {
                part.collider.take().map_or(Ok(()), |collider| space.world.remove_collider(collider))?;
                continue;
            };
            (def.frame, def.user_data) = (*frame, tag(rid, index));
            match part.collider {
                Some(collider) => space.world.set_collider_def(collider, Some(geometry), &def)?,
                None => (part.collider, is_any_new) = (Some(space.world.add_collider(body, geometry, &def)?), true),
            }
        }
        if let Some(home) = object.home.filter(|_| has_new_layers) {
            self.redress_one_sided(home.space)?;
        }
        if is_any_new { self.sync_exceptions_of(rid) } else { Ok(()) }
    }
}

fn can_have(mode: Mode, kind: ShapeKind) -> bool {
    let is_refused = mode.is_rigid() && matches!(kind, ShapeKind::WorldBoundary | ShapeKind::HeightMap);
    if is_refused {
        log::warn_once(&format!("a rigid body cannot have a {kind:?}Shape3D, which is left out."));
    }
    !is_refused
}

/// Dolmen pairs two colliders if each one's category meets the other's mask, and Godot if either does. So the low half
/// of a category holds the layers and the high half the mask, and a mask holds the two the other way round.
fn collider_def(object: &Object) -> ColliderDef {
    let mut def = ColliderDef::default();
    let is_idle = object.area.as_ref().is_some_and(|area| area.is_idle());
    let (layer, mask) = (u64::from(object.layer), if is_idle { 0 } else { u64::from(object.mask) });
    (def.category, def.mask) = (layer | mask << 32, mask | layer << 32);
    // Only the proportions of a rigid body's mass come from its colliders.
    def.density = if object.body.mode.is_rigid() { 1.0 } else { 0.0 };
    if object.area.is_some() {
        def.flags = COLLIDER_SENSOR | if is_idle { 0 } else { COLLIDER_SENSES_STATIC | COLLIDER_SENSES_SENSORS };
    } else if !object.body.mode.is_rigid() {
        // Nothing pushes it, so only the other's mask counts.
        (def.category, def.mask) = (layer, u64::MAX);
    }
    if object.body.max_contacts > 0 {
        def.flags |= COLLIDER_HIT_EVENTS;
    }
    def
}
