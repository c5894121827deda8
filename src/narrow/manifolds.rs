//! Turns fresh patches into manifolds, which inherit the forces of the old ones (Catto 2005, section 8).

use super::context::Exchange;
use crate::collide::{Patch, PatchPoint};
use crate::graph::colours::OVERFLOW;
use crate::graph::{class_of, pairs};
use crate::jobs::{Shared, forks};
use crate::math::{Real, Vec3};
use crate::simd::{LANES, Pack, prefetch};
use crate::state::{
    CacheKey, Contact, FrictionCache, Levers, MAX_POINTS, Manifold, NONE, Pair, Plane, Recycling, State, SurfaceEffect,
};
use std::array::from_fn;

/// A patch continues an old manifold if the cosine between their normals is above this.
const SAME_FACE: f32 = 0.9;
/// How many edits ahead memory is asked for.
const AHEAD: usize = 6;

/// A patch, with all else that its manifold needs.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub patch: Patch,
    /// From the first body's centre of mass to the second's, when they touch like this.
    pub apart: Vec3,
    /// All but the normal.
    pub plane: Plane<f32>,
    pub surface_effect: SurfaceEffect<f32>,
    /// See `Manifold::MASS_SCALES`.
    pub mass_cuts: [f32; 2],
}

impl Touch {
    #[inline]
    pub fn new(patch: Patch, apart: Vec3) -> Self {
        let plane = Plane { rounding: patch.rounding, ..Plane::from([0.0; LANES]) };
        Touch {
            patch,
            apart: apart + patch.slide,
            plane,
            surface_effect: SurfaceEffect::default(),
            mass_cuts: [0.0; 2],
        }
    }

    /// For a first body that is sure to turn by `spin` in the step. The solver moves both in straight lines, so it
    /// would let what rides on a turning wall sink in. The wall's last normal and its middle lever make up for that, to
    /// second order.
    #[inline]
    pub fn turn_with_first(&mut self, spin: Vec3) {
        self.apart += spin.cross(self.apart + self.deepest().position) * 0.5;
        self.patch.normal = (self.patch.normal + spin.cross(self.patch.normal)).normalized();
    }

    #[inline]
    pub fn set_surface(&mut self, friction: f32, static_friction: f32, restitution: f32) {
        self.plane = Plane { friction, static_friction: static_friction.at_least(friction), restitution, ..self.plane };
    }

    #[inline]
    pub fn deepest(&self) -> &PatchPoint {
        let points = self.patch.points();
        points.iter().fold(&points[0], |deepest, point| if point.gap < deepest.gap { point } else { deepest })
    }
}

/// The contact cache, as threads share it. Each uses only its own pairs, and what those link to.
pub(super) struct Cache<'a> {
    pub pairs: Shared<'a, Pair>,
    pub manifolds: Shared<'a, Manifold>,
    pub contacts: Shared<'a, Contact>,
    pub surface_effects: Shared<'a, Pack>,
    pub key: CacheKey,
    /// The rest of the state, without the lists above.
    pub state: &'a State,
}

forks!(Cache<'_> { pairs, manifolds, contacts, surface_effects });

impl Cache<'_> {
    pub fn manifolds_of(&self, pair: &Pair) -> impl Iterator<Item = &Manifold> {
        let link = |manifold: u32| (manifold != NONE).then(|| &self.manifolds[manifold]);
        std::iter::successors(link(pair.first_manifold), move |manifold| link(manifold.next))
    }
}

/// A manifold that has no old one to replace.
pub(super) struct NewManifold(Manifold, Pack);

/// Replaces in place each of a pair's manifolds that a touch continues. Returns the list of the others, which
/// `exchange` must swap for the new manifolds.
#[inline]
pub(super) fn update(
    cache: &mut Cache,
    pair: u32,
    touches: &[Touch],
    recycling: &Recycling,
    new_manifolds: &mut Vec<NewManifold>,
    has_changed_class: &mut bool,
) -> u32 {
    let (mut unclaimed, mut first) = (cache.pairs[pair].first_manifold, NONE);
    for touch in touches {
        let tangents = touch.patch.normal.tangents();
        let (mut manifold, mut surface_effect) =
            (Manifold { recycling: *recycling, ..from_touch(touch, &tangents) }, touch.surface_effect);
        let Some(index) = claim(&mut cache.manifolds, &mut unclaimed, touch.patch.normal, manifold.has_surface_effect)
        else {
            new_manifolds.push(NewManifold(manifold, Pack(surface_effect.columns())));
            continue;
        };
        let (second, old) = (cache.pairs[pair].motions[1], &mut cache.manifolds[index]);
        inherit(&mut manifold, &tangents, old, cache.key, |lever| match cache.key.is_global {
            true => before_last_step(cache.state, second, lever),
            false => lever,
        });
        if manifold.has_surface_effect {
            if surface_effect.rolling > 0.0 {
                surface_effect.torque = SurfaceEffect::from(cache.surface_effects[index].0).torque;
            }
            cache.surface_effects[index] = Pack(surface_effect.columns());
        }
        if old.count != manifold.count {
            cache.contacts[old.contact_slot].count = manifold.count;
            *has_changed_class |= class_of(old.count) != class_of(manifold.count);
        }
        let Manifold { colour, contact_slot, serial, .. } = *old;
        *old = Manifold { next: first, colour, contact_slot, serial, ..manifold };
        stagger(old, cache.key);
        first = index;
    }
    cache.pairs[pair].first_manifold = first;
    unclaimed
}

/// Asks for what `exchange` will need for two of the coming edits. The nearer one's addresses are in what the farther fetched.
#[inline(always)]
pub(super) fn fetch_for_exchange(state: &State, edits: &[Exchange]) {
    if let Some(edit) = edits.get(2 * AHEAD) {
        state.pairs.prefetch(edit.pair);
    }
    if let Some(edit) = edits.get(AHEAD) {
        for motion in state.pairs[edit.pair].motions {
            prefetch(&state.motions[motion].contact_colours);
        }
        if edit.dropped != NONE {
            state.manifolds.prefetch(edit.dropped);
        }
    }
}

/// Finishes an `update`.
#[inline]
pub(super) fn exchange(state: &mut State, pair: u32, dropped: u32, new_manifolds: &[NewManifold]) {
    let motions = state.pairs[pair].motions;
    pairs::remove_manifolds(state, motions, dropped);
    for NewManifold(manifold, surface_effect) in new_manifolds {
        let next = state.pairs[pair].first_manifold;
        let index = pairs::add_manifold(state, motions, Manifold { next, ..*manifold });
        stagger(&mut state.manifolds[index], state.cache_key);
        state.pairs[pair].first_manifold = index;
        if manifold.has_surface_effect {
            state.surface_effects.resize(state.surface_effects.len().max(index as usize + 1), Pack::ZERO);
            state.surface_effects[index as usize] = *surface_effect;
        }
    }
}

/// The point that is solved first takes most of a new load. If that were the same corner of every brick, a wall would
/// be set swaying as it settled, so between dynamic bodies each colour starts at another.
#[inline]
fn stagger(manifold: &mut Manifold, key: CacheKey) {
    if key.is_staggered & (usize::from(manifold.count) == MAX_POINTS) & (manifold.colour < OVERFLOW) {
        let Manifold { offsets, points, ids, colour, .. } = *manifold;
        let source = |lane: usize| lane - lane % MAX_POINTS + (lane + usize::from(colour)) % MAX_POINTS;
        manifold.offsets = Pack(from_fn(|lane| offsets.0[source(lane)]));
        manifold.points = Pack(from_fn(|lane| points.0[source(lane)]));
        manifold.ids = from_fn(|point| ids[source(point)]);
    }
}

/// Takes out of a list the manifold that faces most nearly along `normal`. Only one that has a surface effect is sure
/// to have room for another.
#[inline]
fn claim(manifolds: &mut Shared<Manifold>, list: &mut u32, normal: Vec3, needs_surface_effect: bool) -> Option<u32> {
    let (mut best, mut best_cosine) = (None, SAME_FACE);
    let (mut previous, mut manifold) = (NONE, *list);
    while manifold != NONE {
        let cosine = manifolds[manifold].normal().dot(normal);
        if cosine > best_cosine && (manifolds[manifold].has_surface_effect || !needs_surface_effect) {
            (best, best_cosine) = (Some((previous, manifold)), cosine);
        }
        (previous, manifold) = (manifold, manifolds[manifold].next);
    }
    let (previous, manifold) = best?;
    let next = manifolds[manifold].next;
    match previous {
        NONE => *list = next,
        _ => manifolds[previous].next = next,
    }
    Some(manifold)
}

/// The centre is at the deepest point, until the solver moves it to the centre of pressure.
#[inline]
fn from_touch(touch: &Touch, tangents: &[Vec3; 2]) -> Manifold {
    let (Touch { patch, apart, .. }, points, centre) = (touch, touch.patch.points(), touch.deepest());
    let levers = [*apart + centre.position - patch.normal * centre.gap, centre.position];
    let mut manifold = Manifold {
        plane: Pack(Plane { normal: patch.normal, ..touch.plane }.columns()),
        levers: Pack(Levers(levers).columns()),
        materials: patch.materials,
        count: patch.count as u8,
        has_surface_effect: touch.surface_effect != SurfaceEffect::default(),
        ..Manifold::EMPTY
    };
    manifold.levers.0[Manifold::MASS_SCALES..].copy_from_slice(&touch.mass_cuts);
    for (index, point) in points.iter().enumerate() {
        let offset = point.position - centre.position;
        manifold.offsets.0[index] = offset.dot(tangents[0]);
        manifold.offsets.0[MAX_POINTS + index] = offset.dot(tangents[1]);
        manifold.points.0[index] = point.gap;
        manifold.ids[index] = point.id;
    }
    manifold
}

/// Where a body's point was before the last step, from where its centre of mass is now.
fn before_last_step(state: &State, motion: u32, lever: Vec3) -> Vec3 {
    state.motions[motion].last_turn.unrotate(lever) - state.travel[motion as usize].last
}

/// Each old point hands its force to the new one with its feature id, or else to the nearest. The load that
/// the manifold carries then survives a change of features. `place` says where an old lever counts as ending.
#[inline]
fn inherit(new: &mut Manifold, tangents: &[Vec3; 2], old: &Manifold, cache: CacheKey, place: impl Fn(Vec3) -> Vec3) {
    let (count, old_tangents) = (usize::from(new.count), old.normal().tangents());
    let mut has_heir = false;
    for source in 0..usize::from(old.count) {
        let heir = new.ids[..count].iter().position(|&id| cache.by_feature && id == old.ids[source]).or_else(|| {
            let lever = place(old.lever_to(source, &old_tangents));
            let distance = |point: usize| (new.lever_to(point, tangents) - lever).length_squared();
            let nearest = (1..count).fold(0, |best, point| if distance(point) < distance(best) { point } else { best });
            (distance(nearest) <= cache.distance * cache.distance.abs()).then_some(nearest)
        });
        if let Some(heir) = heir {
            new.points.0[MAX_POINTS + heir] += old.force(source);
            has_heir = true;
        }
    }

    let friction_cache = FrictionCache::from(old.friction_cache.0);
    let force = old_tangents[0] * friction_cache.friction.x + old_tangents[1] * friction_cache.friction.y;
    let shift = Levers::from(old.levers.0).0[1] - Levers::from(new.levers.0).0[1];
    let twist = if count > 1 || new.has_surface_effect {
        friction_cache.friction.z + shift.cross(force).dot(new.normal())
    } else {
        0.0
    };
    let friction = Vec3::new(force.dot(tangents[0]), force.dot(tangents[1]), twist);
    let slip = old_tangents[0] * friction_cache.slip.x + old_tangents[1] * friction_cache.slip.y
        - new.normal().cross(shift) * friction_cache.slip.z;
    let slip = Vec3::new(slip.dot(tangents[0]), slip.dot(tangents[1]), friction_cache.slip.z);
    if has_heir {
        new.friction_cache = Pack(FrictionCache { friction, slip, ..friction_cache }.columns());
    }
}
