//! Collides one pair. It only reads the state, so pairs can be examined in any order.

use super::case::{Case, size_of_pair};
use super::manifolds::{Cache, Touch};
use super::surfaces::{self, Meeting};
use super::{MARGIN, StepInput};
use crate::api::{COLLIDER_CALLBACK, ContactEdit};
use crate::collide::{Bearing, Collision, Finding, Floor, PairCache, Patch, Request, Rocker};
use crate::geometry::LEVEL_SLOPE;
use crate::math::{Real, Vec3, both};
use crate::state::{ColliderRecord, Locks, Manifold, NONE, Pair, Recycling, State, SurfaceEffect};
use std::ops::Range;

/// A manifold is reused until its bodies have moved by this share of the thinner one's inner radius. The idea is
/// Box3D's contact recycling. Then it has moved by no more than the margin, so a point that was too far cannot have
/// come to touch.
const REUSE_SHARE: f32 = 0.07;
/// The same for one or two points between shapes with corners, which may lack a point that is just past a rim.
const BRIEF_REUSE_SHARE: f32 = 0.02;
/// A reused lever lags, and a pendulum whose pull lags swings up to about that distance. So a body that can
/// rock reuses its manifold over only this many metres, which is less than keeps it awake.
const ROCKING_LAG: f32 = 5e-5;
/// A sleeping body wakes if an edit makes it overlap something by this share of the margin.
const WAKING_OVERLAP: f32 = 0.25;
/// Past this many radians in a step, no plane stands for a surface, and the sweep after the solver has to.
const WIDEST_CARRY: f32 = 0.5;

/// What colliding a pair has found, before the cache is told.
pub(super) struct PairResult {
    pub pair: u32,
    pub recycle_distance: f32,
    /// Whether its manifolds may outlast the step. Otherwise where the bodies are is not worth noting.
    pub may_last: bool,
    pub axis: Vec3,
    pub cache: PairCache,
    /// Where its touches are kept while it waits at a seam.
    pub touches: Range<u32>,
    /// Whether an edit has made the two overlap, or one carries the other along.
    pub wakes: bool,
    /// Whether the step could take one side right through the other, should its contacts fail.
    pub is_fast: bool,
}

impl PairResult {
    /// That of a pair that is kept from colliding.
    #[inline(always)]
    pub fn muted(pair: u32, cache: PairCache) -> Self {
        let (recycle_distance, axis) = (Pair::MUTED, Vec3::ZERO);
        PairResult { pair, recycle_distance, may_last: false, axis, cache, touches: 0..0, wakes: false, is_fast: false }
    }
}

#[derive(Default)]
pub(super) struct Examiner {
    pub collision: Collision,
    /// Those of the last pair, for the caller to empty.
    pub touches: Vec<Touch>,
    /// What the pair's old manifolds say.
    old_floors: Vec<Floor>,
    bearings: Vec<Bearing>,
    floors: Vec<Floor>,
}

#[inline]
pub(super) fn floor_of(manifold: &Manifold) -> Floor {
    Floor { normal: manifold.normal(), gap: manifold.gap(manifold.deepest()) }
}

#[inline(always)]
pub(super) fn place_of(state: &State, pair: &Pair, distance: f32) -> Recycling {
    let bodies = both(pair.colliders, |collider| state.colliders[collider].body);
    let offset = state.centre_of_mass(bodies[1]) - state.centre_of_mass(bodies[0]);
    Recycling::new(offset, both(bodies, |body| state.bodies[body].pose.rotation), distance)
}

/// The recycle distance is charged for the way travelled. This gives a touching pair back what it spent on going to and
/// fro, and returns whether its manifolds then last through the coming step.
#[inline]
pub(super) fn recycle(state: &State, cache: &mut Cache, index: u32) -> bool {
    let pair = &cache.pairs[index];
    let [a, b] = both(pair.motions, |motion| &state.travel[motion as usize]);
    let coming = (a.next - b.next).length() + a.next_turn + b.next_turn;
    let Some(Manifold { recycling, .. }) = cache.manifolds_of(pair).next() else { return false };
    if cache.key.is_global || pair.recycle_distance <= Pair::OVERDRAWN || coming >= recycling.distance {
        return false;
    }
    let reaches = both(pair.motions, |motion| state.motions[motion].core_reach);
    let recycle_distance = recycling.distance - recycling.moved_by(&place_of(state, pair, 0.0), reaches);
    cache.pairs[index].recycle_distance = recycle_distance;
    recycle_distance > coming
}

/// A pair that is apart is charged for all of its turning, of which little may have closed its gap. This measures that
/// again along its axis, or for a new pair between its origins, and returns whether it outlasts the coming step.
#[inline]
pub(super) fn stays_apart(state: &State, pair: &mut Pair, input: &StepInput) -> bool {
    if pair.first_manifold != NONE {
        return false;
    }
    let colliders = both(pair.colliders, |collider| &state.colliders[collider]);
    let [a, b] = both(colliders, |collider| collider.pose_on(&state.bodies[collider.body].pose));
    let (shapes, offset) = (both(colliders, ColliderRecord::shape), b.position - a.position);
    let axis = if pair.axis == Vec3::ZERO { offset.to_f32().normalized() } else { pair.axis };
    let extents = (shapes[0].extent(a.rotation.unrotate(axis)), shapes[1].extent(b.rotation.unrotate(-axis)));
    let (Some(first), Some(second)) = extents else { return false };
    let gap = offset.dot(axis.to_f64()) as f32 - first - second - super::margin(size_of_pair(shapes), input.fall);
    let [a, b] = both(pair.motions, |motion| &state.travel[motion as usize]);
    let is_clear = gap > ((a.next - b.next).dot(axis).at_least(0.0) + a.next_turn + b.next_turn) * input.horizon;
    if is_clear {
        (pair.recycle_distance, pair.axis) = (gap, axis);
    }
    is_clear
}

impl Examiner {
    /// It comes before `examine`, with the pair's manifolds.
    #[inline]
    pub fn recall<'a>(&mut self, manifolds: impl Iterator<Item = &'a Manifold>) {
        self.old_floors.clear();
        self.bearings.clear();
        for manifold in manifolds {
            self.old_floors.push(floor_of(manifold));
            let tangents = manifold.normal().tangents();
            let loaded = (0..usize::from(manifold.count)).filter(|&point| manifold.force(point) > 0.0);
            self.bearings.extend(
                loaded.map(|point| Bearing { position: manifold.lever_to(point, &tangents), id: manifold.ids[point] }),
            );
        }
    }

    /// `floors` are those of other pairs, which may hide this one's edges.
    pub fn examine(&mut self, state: &State, pair: (u32, &Pair), floors: &[Floor], input: &StepInput) -> PairResult {
        self.collide(state, &Case::new(state, pair, input), pair.1, floors, input)
    }

    #[inline(never)]
    pub fn collide(
        &mut self,
        state: &State,
        case: &Case,
        pair: &Pair,
        floors: &[Floor],
        input: &StepInput,
    ) -> PairResult {
        self.floors.clear();
        self.floors.extend_from_slice(floors);
        self.old_floors.iter_mut().chain(&mut self.floors).for_each(|floor| floor.gap += case.skin);
        let Examiner { collision, old_floors, bearings, floors, .. } = self;
        let (request, mut cache) = (Request { old_floors, bearings, floors, ..case.request }, pair.cache);
        let separation =
            collision.collide(case.shapes[0], case.shapes[1], case.b_from_a.to_f32(), &request, &mut cache);
        let finding = Finding { separation, reuse: collision.reuse, is_fleeting: collision.is_fleeting, cache };
        let patches = std::mem::take(&mut collision.patches);
        let outcome = self.conclude(state, (case, pair), (&finding, &patches), self.bearings.len(), input);
        self.collision.patches = patches;
        outcome
    }

    /// For a pair with a ball, which has at most this one manifold. Nothing if it needs a search.
    #[inline]
    pub fn collide_ball(
        &mut self,
        state: &State,
        (case, pair): (&Case, &Pair),
        old: Option<&Manifold>,
        input: &StepInput,
    ) -> Option<PairResult> {
        self.old_floors.clear();
        self.old_floors.extend(old.map(floor_of));
        let ([a, b], request) = (case.shapes, Request { old_floors: &self.old_floors, ..case.request });
        let separation = self.collision.collide_round(a, b, case.b_from_a.to_f32(), &request)?;
        let finding = Finding { separation, reuse: f32::MAX, is_fleeting: false, cache: pair.cache };
        let patches = std::mem::take(&mut self.collision.patches);
        let outcome = self.conclude(state, (case, pair), (&finding, &patches), 0, input);
        self.collision.patches = patches;
        Some(outcome)
    }

    /// Makes touches of the patches. `loaded` points bore the pair's load before.
    #[inline(always)]
    pub fn conclude(
        &mut self,
        state: &State,
        (case, pair): (&Case, &Pair),
        (finding, patches): (&Finding, &[Patch]),
        loaded: usize,
        input: &StepInput,
    ) -> PairResult {
        let (Case { request, margin, skin, .. }, Finding { separation, is_fleeting, .. }) = (case, *finding);
        let (Request { size, lever, relative, .. }, mut outcome) =
            (*request, PairResult::muted(case.pair, finding.cache));
        let Some(first) = patches.first() else {
            (outcome.axis, outcome.recycle_distance) =
                (separation.axis, separation.distance.at_most(f32::MAX) - margin);
            outcome.is_fast = is_fleeting & (case.travel > size);
            return outcome;
        };
        let is_brief = (first.count < 3) & case.has_corners;
        let recycle_distance = (if is_brief { BRIEF_REUSE_SHARE } else { REUSE_SHARE } * size).at_most(MARGIN);
        let recycle_distance = recycle_distance.at_most(finding.reuse).at_most(LEVEL_SLOPE * lever);
        let hangs = patches.iter().any(|patch| {
            let [first, second] = patch.hangs(&patch.points[0], relative.pivots);
            first & (relative.spins[0] != Vec3::ZERO) & !request.planes_turn | second
        });
        let recycle_distance = if (loaded < 3) & (case.can_rock | hangs) {
            recycle_distance.at_most(ROCKING_LAG)
        } else {
            recycle_distance
        };
        outcome.recycle_distance = if is_fleeting { Pair::EVERY_STEP } else { recycle_distance };
        outcome.may_last = case.travel < 2.0 * outcome.recycle_distance;
        outcome.wakes = pair.recycle_distance == Pair::STALE
            && patches.iter().any(|patch| patch.deepest() < -WAKING_OVERLAP * margin);
        outcome.is_fast = case.travel > 0.5 * size;
        let apart = relative.pivots[1] - relative.pivots[0];
        self.touches.extend(patches.iter().map(|patch| Touch::new(*patch, apart)));
        let rolls = || case.can_rock && case.shapes.iter().any(|placed| placed.shape.is_curved());
        if !is_fleeting && (hangs || rolls()) {
            self.rock(state, (case, pair), input);
        }
        if *skin > 0.0 {
            self.touches.iter_mut().flat_map(|touch| &mut touch.patch.points).for_each(|point| point.gap -= skin);
        }
        if request.planes_turn {
            let spin = (relative.spins[0] / input.horizon).no_longer_than(WIDEST_CARRY);
            self.touches
                .iter_mut()
                .filter(|touch| touch.patch.slide == Vec3::ZERO)
                .for_each(|it| it.turn_with_first(spin));
        }

        if case.is_plain {
            let pair = surfaces::combine(&surfaces::own(case.colliders[0]), &surfaces::own(case.colliders[1]));
            for touch in &mut self.touches {
                touch.patch.materials = surfaces::numbers(case.colliders, touch.patch.materials);
                touch.set_surface(pair.friction, pair.static_friction, pair.restitution);
            }
        } else {
            self.judge(state, pair, *margin, input, &mut outcome);
        }
        outcome
    }

    /// Gives the touches the levers that they have when the substeps begin, on average.
    #[inline(never)]
    fn rock(&mut self, state: &State, (case, pair): (&Case, &Pair), input: &StepInput) {
        let Request { relative, planes_turn, .. } = &case.request;
        // Two levels double the substeps.
        let substeps = input.substeps << (state.motions[pair.motions[1]].demand.level(Locks::Exact) / 2);
        let share = (0.5 - 0.5 / substeps as f32) / input.horizon;
        let spins = [if *planes_turn { Vec3::ZERO } else { relative.spins[0] }, relative.spins[1]];
        let sides = both([0, 1], |side| Rocker {
            placed: case.shapes[side],
            origin: [-case.b_from_a.to_f32(), Vec3::ZERO][side],
            pivot: relative.pivots[side],
            spin: spins[side] * share,
        });
        for touch in &mut self.touches {
            touch.apart += touch.patch.rock(&sides);
        }
    }

    /// Gives each touch what its materials and the callback say, or removes it.
    #[inline(never)]
    fn judge(&mut self, state: &State, pair: &Pair, margin: f32, input: &StepInput, outcome: &mut PairResult) {
        let (colliders, mut index) = (pair.colliders.map(|collider| &state.colliders[collider]), 0);
        let [a, b] = pair.motions.map(|motion| &state.travel[motion as usize]);
        while let Some(touch) = self.touches.get_mut(index) {
            let (normal, point) = (touch.patch.normal, *touch.deepest());
            let gap_before = point.gap + (a.last - b.last).dot(normal).at_least(0.0);
            let meeting = Meeting {
                colliders: pair.colliders,
                materials: touch.patch.materials,
                position: state.centre_of_mass(colliders[1].body) + (touch.patch.slide + point.position).to_f64(),
                normal,
                gap: point.gap,
                is_from_outside: gap_before > -margin || self.old_floors.iter().any(|old| old.normal.dot(normal) > 0.7),
            };
            if (colliders[0].settings.flags | colliders[1].settings.flags) & COLLIDER_CALLBACK != 0 {
                outcome.recycle_distance = Pair::EVERY_STEP;
            }
            let moves_any =
                |edit: &ContactEdit| edit.inverse_mass_scale_b > 0.0 || state.motions[pair.motions[0]].is_dynamic;
            let Some(edit) = surfaces::judge(state, &meeting, input.filter).filter(moves_any) else {
                self.touches.remove(index);
                outcome.recycle_distance = outcome.recycle_distance.negative_part();
                continue;
            };
            touch.patch.materials = [edit.material_a as u16, edit.material_b as u16];
            touch.set_surface(edit.friction, edit.static_friction, edit.restitution);
            touch.surface_effect = SurfaceEffect {
                rolling: edit.rolling_resistance,
                spinning: edit.spinning_resistance,
                velocity: edit.surface_velocity,
                torque: Vec3::ZERO,
            };
            if state.motions[pair.motions[0]].is_dynamic {
                touch.mass_cuts = [1.0 - edit.inverse_mass_scale_a, 1.0 - edit.inverse_mass_scale_b];
            }
            // A belt keeps awake what it carries, however slowly it runs.
            if edit.surface_velocity != Vec3::ZERO {
                (outcome.recycle_distance, outcome.wakes) = (Pair::EVERY_STEP, true);
            }
            index += 1;
        }
    }
}
