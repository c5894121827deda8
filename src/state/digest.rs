//! The fields of the records, listed once for the hash, snapshots and the private section of portable bytes. See
//! [`fields!`]. No name here is part of the format; `logical.rs` has those that are.

use super::edges::Neighbours;
use super::*;
use crate::api::Params;
use crate::collide::PairCache;
use crate::error::Result;
use crate::persist::{
    Blank, Digest, Hasher, Portable, Reader, Writer, digest_fields, fields, portable_fields, rollback_fields, words,
};

words! {
    Kind: |kind| kind as u8, |word| (word < 3).then(|| Kind::from_constant(word as u32));
    Trial: |trial| trial as u8, |word| [Trial::None, Trial::Mass, Trial::Joint].get(word as usize).copied();
    Edge: |edge| edge.0, |word| word.try_into().ok().map(Edge);
    PairCache: |cache| cache.bits(), |word| Some(PairCache::from_bits(word));
}

fields! {
    BodyRecord { motion; logical pose, kind, is_enabled; derived first_collider, first_joint; apart user_data }
    Demand { needed, held, factorizations, is_slipping, is_direct, trial }
    Principal { axes, inverse_moments }
    Recycling { offset, rotations, distance }
    Inertia { centre, inverse_mass, inverse_tensor, tensor, mass, is_round }
    MotionState {
        inertia, core_reach, reach, core_extent, box_margin, rest_velocity, demand, walks_freely, is_edited, is_reshaped,
        inner_radius, last_turn, principal, assembly;
        logical velocity, force, torque, settings, rest_time, was_asleep;
        derived body, contact_colours, joint_colours, joint_count, is_dynamic, is_character, is_soft
    }
    Travel { last, last_turn, next, next_turn }
    ColliderRecord {
        ; logical geometry, placement, settings;
        derived body, previous, next, first_pair, fixed_pairs, is_offset, is_present
    }
    JointRecord {
        controls, colour, is_driven;
        logical bodies, frames, cached, reaction, kind, locked_axes, collide_connected, is_enabled;
        derived links;
        apart user_data
    }
    Controls { used_axes, is_travelling, axes; logical options, target_rotation, path }
    AxisControl { ; logical def, position, forces }
    Character {
        pace, ground_pose, contact_normal, belt, level, is_struck, drift, separation, contacts;
        logical body, capsule, joint, def, input, report, pose, velocity, is_stale
    }
    CharacterContact { collider, offset, normal, gap, child, material }
    Vehicle { wheels; logical body, def, input, gear, shifting, engine_speed }
    Wheel { heading, grip, yielding; logical def, input, joint, report, angle, traction }
    Pair { recycle_distance, axis, colliders, cache; derived motions, first_manifold, active_slot, links }
    Manifold { plane, levers, offsets, points, friction_cache, recycling, ids, serial, materials, colour, count,
        has_surface_effect; derived next, contact_slot }
    // A step of no length empties `ready`, and must leave the hash as it is.
    Events { idled, stirred; logical pending; derived watched, from_edits; apart ready, notes }
    State {
        bodies, motions, travel, given_masses, colliders, joints, controls, pairs, manifolds, awake, active_pairs,
        manifolds_made, steps_to_sort, events, characters, vehicles, waiting;
        logical materials, targets, ignored, ragdolls, fluids;
        derived awake_slot, contacts;
        apart broken_joints, surface_effects, names;
        scratch graph_changed, welds_changed, contacts_changed, cache_key, immersions
    }
}

/// For what portable bytes hold in another form, or not at all.
macro_rules! fields_in_memory {
    ($($list:tt)*) => {
        digest_fields! { $($list)* }
        rollback_fields! { $($list)* }
    };
}

fields_in_memory! {
    Params { solver, values }
    Materials { pairs, defs }
    Ignored { pairs }
    Neighbours { previous, next }
    Contact { manifold, motions, serial, colour, count }
}

digest_fields! {
    @[T: Digest] Slab<T> { items, free }
    @[H, T: Digest] Pool<H, T> { slab, generations }
}
rollback_fields! {
    @[T: Clone] Slab<T> { items, free }
    @[H, T: Clone] Pool<H, T> { slab, generations; scratch handles }
}
portable_fields! { @[T: Portable + Blank] Slab<T> { items, free } }

/// Only the items, as the logical state has the slots.
impl<H, T: Portable + Blank> Portable for Pool<H, T> {
    fn write(column: &[&Self], writer: &mut Writer) {
        Tracked::write(&column.iter().map(|pool| &pool.slab.items).collect::<Vec<_>>(), writer);
    }

    fn read(column: &mut [&mut Self], reader: &mut Reader) -> Result<()> {
        reader.field(column, |pool| &mut pool.slab.items)
    }
}

/// The pairs' notes and the manifolds' surface effects. Their arrays also have spare capacity and leftovers, which are
/// not state.
pub(crate) struct Extras<'a>(pub &'a State);

impl Digest for Extras<'_> {
    fn digest(&self, hasher: &mut Hasher) {
        let Extras(State { events, manifolds, surface_effects, pairs, .. }) = self;
        (0..pairs.len() as u32).for_each(|pair| hasher.field("note", &events.note(pair)));
        let rolling = (0..).zip(surface_effects.iter()).filter(|&(manifold, _)| manifolds[manifold].has_surface_effect);
        rolling.for_each(|(_, surface_effect)| hasher.field("surface_effect", surface_effect));
    }
}
