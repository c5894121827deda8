//! Collides one pair. It only reads the state, so pairs can be examined in any order.

use super::manifolds::{Cache, Touch};
use super::surfaces::{self, Meeting};
use super::{MARGIN, Outlook};
use crate::api::COLLIDER_CALLBACK;
use crate::collide::{Collision, PairCache, Placed, Polytope, Separation};
use crate::geometry::Shape;
use crate::math::{Real, Vec3, both};
use crate::state::{ColliderRecord, IS_SENSOR, Manifold, Pair, Recycling, State, Tread};
use std::ops::Range;

/// A thin shape's margin is at most this share of its inner radius.
const MARGIN_SHARE: f32 = 0.25;
/// A manifold is reused until its bodies have moved by this share of the thinner one's inner radius. The idea is Box3D's
/// contact recycling. Then it has moved by no more than the margin, so a point that was too far cannot have come to touch.
const REUSE_SHARE: f32 = 0.07;
/// The same for one or two points between shapes with corners, which may lack a point that is just past a rim.
const BRIEF_REUSE_SHARE: f32 = 0.02;
/// A sleeping body wakes if an edit makes it overlap something by this share of the margin.
const WAKING_OVERLAP: f32 = 0.25;
/// A pair that moves by more than this many margins in a step is fast.
const FAST: f32 = 2.0;
/// How far around itself a shape looks for triangles or children: in inner radii, and at least in metres. The rest
/// of a longer way is swept.
const WIDEST_SEARCH: [f32; 2] = [4.0, 0.3];

/// What colliding a pair has found, before the cache is told.
pub(super) struct Outcome {
    pub pair: u32,
    /// The second collider, and the first side's mover.
    pub meeting: [u32; 2],
    pub slack: f32,
    /// Where the bodies are. It has no distance yet.
    pub place: Recycling,
    pub axis: Vec3,
    pub cache: PairCache,
    /// Where its touches are kept while it waits at a seam.
    pub touches: Range<u32>,
    /// Whether an edit has made the two overlap, or one carries the other along.
    pub wakes: bool,
}

#[derive(Default)]
pub(super) struct Examiner {
    pub collision: Collision,
    pub polytope: Polytope,
    /// Those of the last pair, for the caller to empty.
    pub touches: Vec<Touch>,
}

/// A pair as the coming step is expected to move it. Lengths are in metres.
pub(super) struct Prospect<'a> {
    pub state: &'a State,
    pub pair: &'a Pair,
    pub colliders: [&'a ColliderRecord; 2],
    /// How far ahead all that follows looks, in steps and in seconds.
    pub horizon: f32,
    pub step: f32,
    pub margin: f32,
    /// The first body's displacement less the second's.
    pub approach: Vec3,
    /// The farthest that rotation moves a point of each, added up.
    pub turn: f32,
    /// How much of the approach a collision looks ahead.
    pub search: f32,
}

#[inline]
fn place_of(state: &State, pair: &Pair) -> Recycling {
    let bodies = both(pair.colliders, |collider| state.colliders[collider].body);
    let offset = state.centre_of_mass(bodies[1]) - state.centre_of_mass(bodies[0]);
    Recycling::new(offset, both(bodies, |body| state.bodies[body].pose.rotation), 0.0)
}

/// Slack is charged for the way travelled. This gives a touching pair back what it spent on going to and fro, and
/// returns whether its manifolds then last through the coming step.
#[inline]
pub(super) fn recycle(state: &State, mut cache: Cache, index: u32) -> bool {
    let pair = &cache.pairs[index];
    let [a, b] = both(pair.movers, |mover| &state.travel[mover as usize]);
    let coming = (a.next - b.next).length() + a.next_turn + b.next_turn;
    let Some(Manifold { recycling, .. }) = cache.manifolds_of(pair).next() else { return false };
    if cache.key.is_global || pair.slack <= Pair::OVERDRAWN || coming >= recycling.distance {
        return false;
    }
    let reaches = both(pair.movers, |mover| state.movers[mover].core_reach);
    let slack = recycling.distance - recycling.moved_by(&place_of(state, pair), reaches);
    cache.pairs[index].slack = slack;
    slack > coming
}

impl Examiner {
    #[inline(never)]
    pub fn examine(&mut self, state: &State, cache: Cache, index: u32, outlook: &Outlook) -> Outcome {
        let pair = &cache.pairs[index];
        let is_stale = pair.slack == Pair::STALE;
        let mut outcome = Outcome {
            pair: index,
            slack: Pair::MUTED,
            place: Recycling::NEVER,
            axis: Vec3::ZERO,
            cache: pair.cache,
            meeting: [pair.colliders[1], pair.movers[0]],
            touches: 0..0,
            wakes: false,
        };
        let is_muted = || state.is_muted(pair.colliders) || state.is_left_to_character(pair.colliders);
        if is_stale && (state.events.note(index) & IS_SENSOR != 0 || is_muted()) {
            return outcome;
        }

        let colliders = both(pair.colliders, |collider| &state.colliders[collider]);
        let bodies = both(colliders, |collider| &state.bodies[collider.body].pose);
        let poses = [colliders[0].pose_on(bodies[0]), colliders[1].pose_on(bodies[1])];
        let shapes = both(colliders, ColliderRecord::shape);
        let size = shapes[0].inner_radius().at_least(MARGIN).at_most(shapes[1].inner_radius());
        let margin = (MARGIN_SHARE * size).at_most(MARGIN) + outlook.fall;
        let [a, b] = both(pair.movers, |mover| &state.travel[mover as usize]);
        let (approach, turn) = (a.next - b.next, a.next_turn + b.next_turn);
        let way = approach.length();
        let is_fast = way + turn > FAST * margin;
        let is_convex = is_fast && shapes.iter().all(|shape| shape.convex().is_some());
        let search = if is_convex { way } else { way.at_most((WIDEST_SEARCH[0] * size).at_least(WIDEST_SEARCH[1])) };
        let mut separation = self.collision.collide(
            Placed::new(shapes[0], poses[0].rotation),
            Placed::new(shapes[1], poses[1].rotation),
            (poses[1].position - poses[0].position).to_f32(),
            margin + search + turn,
            &mut outcome.cache,
        );

        // Much of the motion may be along the surface, and then the patch cannot be reached.
        let (has_axis, mut deepest) = (separation.axis != Vec3::ZERO, f32::INFINITY);
        for patch in &self.collision.patches {
            let gap = patch.deepest();
            deepest = deepest.at_most(gap);
            separation = Separation { axis: if has_axis { patch.normal } else { Vec3::ZERO }, distance: deepest };
            if gap < margin + approach.dot(patch.normal).at_least(0.0) + turn {
                let origin = |side: usize| {
                    let centre = state.movers[pair.movers[side]].inertia.centre;
                    let centre =
                        if centre == Vec3::ZERO { bodies[side].position } else { bodies[side].to_world(centre) };
                    (poses[1].position - centre).to_f32()
                };
                self.touches.push(Touch::new(*patch, [origin(0), origin(1)]));
            }
        }
        if self.touches.is_empty() {
            (outcome.axis, outcome.slack) = (separation.axis, separation.distance.at_most(f32::MAX) - margin);
            if search == way {
                return outcome;
            }
        } else {
            let has_corners = |shape: &&Shape| shape.rounding() == 0.0 && shape.is_solid();
            let is_brief = self.touches[0].patch.count < 3 && shapes.iter().all(has_corners);
            outcome.slack = (if is_brief { BRIEF_REUSE_SHARE } else { REUSE_SHARE } * size).at_most(MARGIN);
            outcome.place = place_of(state, pair);
            outcome.wakes = is_stale && deepest < -WAKING_OVERLAP * margin;
        }

        let (horizon, is_cut_short) = (outlook.horizon, search < way);
        let (step, approach, turn, search) =
            (outlook.step * horizon, approach * horizon, turn * horizon, search * horizon);
        let prospect = Prospect { state, pair, colliders, horizon, step, margin, approach, turn, search };
        if (is_fast || is_cut_short) && self.foresee(&prospect, is_cut_short) {
            (outcome.axis, outcome.slack) = (Vec3::ZERO, Pair::EVERY_STEP);
        }
        if surfaces::is_plain(state, colliders) {
            let pair = surfaces::combine(&surfaces::own(colliders[0]), &surfaces::own(colliders[1]));
            for touch in &mut self.touches {
                touch.patch.materials = surfaces::numbers(colliders, touch.patch.materials);
                touch.set_surface(pair.friction, pair.static_friction, pair.restitution);
            }
        } else {
            self.judge(&prospect, cache, outlook, &mut outcome);
        }
        outcome
    }

    /// Gives each touch what its materials and the callback say, or removes it.
    #[inline(never)]
    fn judge(&mut self, prospect: &Prospect, cache: Cache, outlook: &Outlook, outcome: &mut Outcome) {
        let (Prospect { state, pair, colliders, .. }, mut index) = (prospect, 0);
        let [a, b] = pair.movers.map(|mover| &state.travel[mover as usize]);
        while let Some(touch) = self.touches.get_mut(index) {
            let (normal, point) = (touch.patch.normal, *touch.deepest());
            let gap_before = point.gap + (a.last - b.last).dot(normal).at_least(0.0);
            let is_held = |manifold: &Manifold| manifold.normal().dot(normal) > 0.7;
            let meeting = Meeting {
                colliders: pair.colliders,
                materials: touch.patch.materials,
                position: state.centre_of_mass(colliders[1].body)
                    + (touch.origins[1] + touch.slide + point.position).to_f64(),
                normal,
                gap: point.gap,
                is_from_outside: gap_before > -prospect.margin || cache.manifolds_of(pair).any(is_held),
            };
            if (colliders[0].settings.flags | colliders[1].settings.flags) & COLLIDER_CALLBACK != 0 {
                outcome.slack = Pair::EVERY_STEP;
            }
            let Some(edit) = surfaces::judge(state, &meeting, outlook.filter) else {
                self.touches.remove(index);
                outcome.slack = outcome.slack.at_most(0.0);
                continue;
            };
            touch.patch.materials = [edit.material_a as u16, edit.material_b as u16];
            touch.set_surface(edit.friction, edit.static_friction, edit.restitution);
            touch.tread = Tread {
                rolling: edit.rolling_resistance,
                spinning: edit.spinning_resistance,
                velocity: edit.surface_velocity,
                torque: Vec3::ZERO,
            };
            // A belt keeps awake what it carries, however slowly it runs.
            if edit.surface_velocity != Vec3::ZERO {
                (outcome.slack, outcome.wakes) = (Pair::EVERY_STEP, true);
            }
            index += 1;
        }
    }
}
