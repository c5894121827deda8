//! What is in an area, and telling its node of each change.
//!
//! An event only marks its area. What is in that is then compared with what the node was told, which is as right after a
//! change of layers, the removal of a shape or a restore as after a step.

use super::Physics;
use super::field::Field;
use super::table::missing;
use crate::class::Callback;
use crate::log::Result;
use godot::builtin::{Callable, Rid, Variant};
use std::sync::Arc;

/// A shape of an area and a shape of something in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Overlap {
    pub is_area: bool,
    pub other: Rid,
    pub instance: u64,
    pub other_part: u32,
    pub own_part: u32,
}

pub struct OverlapChange {
    pub area: Rid,
    pub overlap: Overlap,
    pub has_begun: bool,
}

#[derive(Default)]
pub struct Area {
    pub(super) field: Field,
    is_monitorable: bool,
    /// For bodies, then for areas.
    pub(super) monitors: [Option<Arc<Callback>>; 2],
    /// What the monitors have been told is in it. In order.
    reported: Vec<Overlap>,
    /// The bodies that feel its field. In order.
    pub(super) bodies: Vec<Rid>,
}

impl Area {
    /// Whether it has no use for what is in it.
    pub(super) fn is_idle(&self) -> bool {
        !self.field.overrides_any() && self.monitors.iter().all(Option::is_none)
    }
}

/// The items of one ordered list that another lacks.
fn lacking<'a, T: Ord + Copy>(items: &'a [T], others: &'a [T]) -> impl Iterator<Item = T> {
    let mut others = others.iter().peekable();
    items.iter().copied().filter(move |item| {
        while others.next_if(|&other| other < item).is_some() {}
        others.peek() != Some(&item)
    })
}

impl Physics {
    pub(super) fn area(&self, rid: Rid) -> Result<&Area> {
        self.objects.find(rid).and_then(|object| object.area.as_deref()).ok_or_else(|| missing("area", rid))
    }

    pub(super) fn area_mut(&mut self, rid: Rid) -> Result<&mut Area> {
        self.objects.find_mut(rid).and_then(|object| object.area.as_deref_mut()).ok_or_else(|| missing("area", rid))
    }

    pub fn set_monitorable(&mut self, rid: Rid, is_monitorable: bool) -> Result {
        self.area_mut(rid)?.is_monitorable = is_monitorable;
        self.recheck_areas_at(rid)
    }

    /// A new monitor is told of all that is already there.
    pub fn set_monitor(&mut self, rid: Rid, is_for_areas: bool, callable: Callable) -> Result {
        let area = self.area_mut(rid)?;
        let old =
            std::mem::replace(&mut area.monitors[usize::from(is_for_areas)], Callback::new(callable, Variant::nil()));
        area.reported.retain(|overlap| overlap.is_area != is_for_areas);
        old.into_iter().for_each(|old| self.discard(old));
        if let (_, Some((space, _))) = self.housed(rid)? {
            space.overlap_changes.retain(|change| change.area != rid || change.overlap.is_area != is_for_areas);
        }
        self.refilter(rid)
    }

    /// Marks an object if it is an area, and the areas that it is in.
    pub(super) fn recheck_areas_at(&mut self, rid: Rid) -> Result {
        let object = self.objects.get(rid)?;
        let Some(home) = object.home else { return Ok(()) };
        let space = self.spaces.get_mut(home.space)?;
        space.stale_areas.extend(object.area.is_some().then_some(rid));
        for collider in object.parts.iter().filter_map(|part| part.collider) {
            for other in space.world.sensor_overlaps(collider)? {
                let other = self.objects.tagged(space.world.collider_def(other)?.user_data);
                space.stale_areas.extend(other.filter(|other| other.0.area.is_some()).map(|other| other.0.rid));
            }
        }
        Ok(())
    }

    /// For an object that is leaving its space. An area's node forgets what is in it by itself.
    pub(super) fn forget_overlaps(&mut self, rid: Rid) -> Result {
        self.recheck_areas_at(rid)?;
        for area in std::mem::take(&mut self.objects.get_mut(rid)?.body.areas) {
            self.area_mut(area)?.bodies.retain(|&body| body != rid);
        }
        let (object, Some((space, _))) = self.housed(rid)? else { return Ok(()) };
        let Some(area) = &mut object.area else { return Ok(()) };
        area.reported.clear();
        space.overlap_changes.retain(|change| change.area != rid);
        self.set_bodies_in(rid, Vec::new(), true)
    }

    /// With `wakes`, the bodies whose gravity or damping changes are woken.
    pub(super) fn recheck_stale_areas(&mut self, space: Rid, wakes: bool) -> Result {
        for rid in std::mem::take(&mut self.spaces.get_mut(space)?.stale_areas) {
            let (overlaps, bodies) = self.contents_of(rid)?;
            let old = std::mem::take(&mut self.area_mut(rid)?.reported);
            // Entries come first, so that a body that passes from one shape to the next never seems to leave.
            let begun = lacking(&overlaps, &old).map(|overlap| (overlap, true));
            let changes = begun.chain(lacking(&old, &overlaps).map(|overlap| (overlap, false)));
            let changes = changes.map(|(overlap, has_begun)| OverlapChange { area: rid, overlap, has_begun });
            self.spaces.get_mut(space)?.overlap_changes.extend(changes);
            self.area_mut(rid)?.reported = overlaps;
            self.set_bodies_in(rid, bodies, wakes)?;
        }
        Ok(())
    }

    /// What an area should now have as `reported`, and as `bodies`.
    fn contents_of(&self, rid: Rid) -> Result<(Vec<Overlap>, Vec<Rid>)> {
        let (object, area) = (self.objects.get(rid)?, self.area(rid)?);
        let (mut overlaps, mut bodies) = (Vec::new(), Vec::new());
        let Some((world, _)) = self.world_of(object) else { return Ok((overlaps, bodies)) };
        for (own_part, collider) in (0..).zip(&object.parts).filter_map(|(index, part)| Some((index, part.collider?))) {
            for collider in world.sensor_overlaps(collider)? {
                let Some((other, part)) = self.objects.tagged(world.collider_def(collider)?.user_data) else {
                    continue;
                };
                if object.mask & other.layer == 0 || other.area.as_ref().is_some_and(|area| !area.is_monitorable) {
                    continue;
                }
                let (is_area, instance) = (other.area.is_some(), other.instance);
                if area.monitors[usize::from(is_area)].is_some() {
                    overlaps.push(Overlap { is_area, other: other.rid, instance, other_part: part as u32, own_part });
                }
                bodies.extend((!is_area && area.field.overrides_any()).then_some(other.rid));
            }
        }
        overlaps.sort_unstable();
        bodies.sort_unstable();
        bodies.dedup();
        Ok((overlaps, bodies))
    }

    fn set_bodies_in(&mut self, rid: Rid, bodies: Vec<Rid>, wakes: bool) -> Result {
        let old = std::mem::replace(&mut self.area_mut(rid)?.bodies, bodies.clone());
        for body in lacking(&bodies, &old).chain(lacking(&old, &bodies)) {
            let areas = &mut self.objects.get_mut(body)?.body.areas;
            match areas.binary_search(&rid) {
                Ok(_) => areas.retain(|&area| area != rid),
                Err(index) => areas.insert(index, rid),
            }
            if wakes { self.disturb(body)? } else { self.sync_body(body)? }
        }
        Ok(())
    }
}
