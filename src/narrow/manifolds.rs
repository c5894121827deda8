//! Turns fresh patches into manifolds, which inherit the forces of the old ones (Catto 2005, section 8).

use crate::collide::{Patch, PatchPoint};
use crate::graph::pairs;
use crate::math::{Real, Vec3};
use crate::simd::{LANES, Pack};
use crate::state::{CacheKey, Grip, Levers, MAX_POINTS, Manifold, NONE, Plane, State, Tread};

/// A patch continues an old manifold if the cosine between their normals is above this.
const SAME_FACE: f32 = 0.9;

/// A patch, with all else that its manifold needs.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub patch: Patch,
    /// From each body's centre of mass to the origin of the second shape.
    pub origins: [Vec3; 2],
    /// How far the second body moves along the first before they touch like this.
    pub slide: Vec3,
    /// All but the normal.
    pub plane: Plane<f32>,
    pub tread: Tread<f32>,
}

impl Touch {
    #[inline]
    pub fn new(patch: Patch, origins: [Vec3; 2]) -> Self {
        let plane = Plane { rounding: patch.rounding, ..Plane::from([0.0; LANES]) };
        Touch { patch, origins, slide: Vec3::ZERO, plane, tread: Tread::default() }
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

/// Replaces a pair's manifolds. A touch with no points is left out.
#[inline]
pub(super) fn update(state: &mut State, pair: u32, touches: &[Touch]) {
    let movers = state.pairs[pair].movers;
    let (mut unclaimed, mut first) = (state.pairs[pair].first_manifold, NONE);
    for touch in touches.iter().filter(|touch| touch.patch.count > 0) {
        let (patch, tangents) = (&touch.patch, touch.patch.normal.tangents());
        let mut manifold = Manifold { next: first, ..from_touch(touch, &tangents) };
        let mut tread = touch.tread;
        if let Some(old) = claim(state, &mut unclaimed, patch.normal) {
            inherit(&mut manifold, &tangents, &state.manifolds[old], state.cache_key);
            if manifold.has_tread && state.manifolds[old].has_tread && tread.rolling > 0.0 {
                tread.torque = Tread::from(state.treads[old as usize].0).torque;
            }
            pairs::replace_manifold(state, old, manifold);
            first = old;
        } else {
            first = pairs::add_manifold(state, movers, manifold);
        }
        if state.manifolds[first].has_tread {
            state.treads.resize(state.treads.len().max(first as usize + 1), Pack::ZERO);
            state.treads[first as usize] = Pack(tread.columns());
        }
    }
    pairs::remove_manifolds(state, movers, unclaimed);
    state.pairs[pair].first_manifold = first;
}

/// Takes out of a list the manifold that faces most nearly along `normal`.
#[inline]
fn claim(state: &mut State, list: &mut u32, normal: Vec3) -> Option<u32> {
    let (mut best, mut best_cosine) = (None, SAME_FACE);
    let (mut previous, mut manifold) = (NONE, *list);
    while manifold != NONE {
        let cosine = state.manifolds[manifold].normal().dot(normal);
        if cosine > best_cosine {
            (best, best_cosine) = (Some((previous, manifold)), cosine);
        }
        (previous, manifold) = (manifold, state.manifolds[manifold].next);
    }
    let (previous, manifold) = best?;
    let next = state.manifolds[manifold].next;
    match previous {
        NONE => *list = next,
        _ => state.manifolds[previous].next = next,
    }
    Some(manifold)
}

/// The centre is at the deepest point, until the solver moves it to the centre of pressure.
#[inline]
fn from_touch(touch: &Touch, tangents: &[Vec3; 2]) -> Manifold {
    let (Touch { patch, origins, .. }, points, centre) = (touch, touch.patch.points(), touch.deepest());
    let levers = [origins[0] + centre.position - patch.normal * centre.gap, origins[1] + centre.position];
    let mut manifold = Manifold {
        plane: Pack(Plane { normal: patch.normal, ..touch.plane }.columns()),
        levers: Pack(Levers(levers).columns()),
        materials: patch.materials,
        count: patch.count as u8,
        has_tread: touch.tread != Tread::default(),
        ..Manifold::EMPTY
    };
    for (index, point) in points.iter().enumerate() {
        let offset = point.position - centre.position;
        manifold.offsets.0[index] = offset.dot(tangents[0]);
        manifold.offsets.0[MAX_POINTS + index] = offset.dot(tangents[1]);
        manifold.points.0[index] = point.gap;
        manifold.ids[index] = point.id;
    }
    manifold
}

/// Each old point hands its force to the new one with its feature id, or else to the nearest. The load that
/// the manifold carries then survives a change of features.
#[inline]
fn inherit(new: &mut Manifold, tangents: &[Vec3; 2], old: &Manifold, cache: CacheKey) {
    let (count, old_tangents) = (usize::from(new.count), old.normal().tangents());
    let mut has_heir = false;
    for source in 0..usize::from(old.count) {
        let heir = new.ids[..count].iter().position(|&id| cache.by_feature && id == old.ids[source]).or_else(|| {
            let lever = old.lever_to(source, &old_tangents);
            let distance = |point: usize| (new.lever_to(point, tangents) - lever).length_squared();
            let nearest = (1..count).fold(0, |best, point| if distance(point) < distance(best) { point } else { best });
            (distance(nearest) <= cache.distance * cache.distance.abs()).then_some(nearest)
        });
        if let Some(heir) = heir {
            new.points.0[MAX_POINTS + heir] += old.force(source);
            has_heir = true;
        }
    }

    let grip = Grip::from(old.grip.0);
    let force = old_tangents[0] * grip.friction.x + old_tangents[1] * grip.friction.y;
    let shift = Levers::from(old.levers.0).0[1] - Levers::from(new.levers.0).0[1];
    let twist = if count > 1 || new.has_tread { grip.friction.z + shift.cross(force).dot(new.normal()) } else { 0.0 };
    let friction = Vec3::new(force.dot(tangents[0]), force.dot(tangents[1]), twist);
    let slip = old_tangents[0] * grip.slip.x + old_tangents[1] * grip.slip.y - new.normal().cross(shift) * grip.slip.z;
    let slip = Vec3::new(slip.dot(tangents[0]), slip.dot(tangents[1]), grip.slip.z);
    if has_heir {
        new.grip = Pack(Grip { friction, slip, ..grip }.columns());
    }
}
