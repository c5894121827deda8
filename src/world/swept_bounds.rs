//! Swept bounds: where each body is about to go, so that the coming step finds its speculative contacts in time.

use crate::api::WorldDef;
use crate::broad::{BroadPhase, NewBox};
use crate::ccd;
use crate::graph::{MotionViews, Plan, pairs};
use crate::jobs::{Lists, ThreadPool};
use crate::math::{Aabb, Quat, Real, Vec3};
use crate::narrow;
use crate::persist::fields;
use crate::simd::prefetch;
use crate::solver::Pace;
use crate::state::{BodyRecord, ColliderRecord, Kind, MotionState, NONE, Principal, STILL, Slab, State, Travel};

/// A fall of more metres than this in one step is left to the sweep, or a very long step would pair everything. On
/// Earth it takes a third of a second.
const LONGEST_FALL: f32 = 1.0;
/// The bodies in a block of work.
const GRAIN: usize = 128;
/// Boxes are checked this many at a time, after their memory has been asked for.
const HANDFUL: usize = 32;
/// How many bodies ahead memory is asked for.
const AHEAD: usize = 8;
/// With more awake bodies than this, their records do not stay in the cache from step to step.
const CROWD: usize = 512;
/// A body that moves more metres than this in a step has its boxes checked in the next, as they may then be too large.
const CREEP: f32 = 0.004;

/// A step leaves a prediction for another of the same length. Edits make it stale, body by body.
#[derive(Clone, Default)]
pub(super) struct SweptBounds {
    pace: Pace,
    gravity: Vec3,
    fall: f32,
    max_linear_speed: f32,
    edited: Vec<u32>,
}

fields! {
    SweptBounds { pace, gravity, fall, max_linear_speed, edited }
}

impl SweptBounds {
    /// For a loaded world, whose cached forces are those of such a step. It has yet to catch up.
    pub fn after(pace: Pace) -> Self {
        SweptBounds { pace, ..SweptBounds::default() }
    }

    /// That of the last step.
    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// How far a body at rest can fall in a step.
    pub fn fall(&self) -> f32 {
        self.fall
    }

    /// Whether any body has been edited since the last step.
    pub fn has_edits(&self) -> bool {
        !self.edited.is_empty()
    }

    /// Whether it is one that steps and edits could have left.
    pub fn is_valid(&self, state: &State) -> bool {
        let is_listed = |&motion: &u32| motion != STILL && (motion as usize) < state.motions.len();
        self.edited.iter().all(is_listed)
            && self.pace.is_valid()
            && [self.fall, self.max_linear_speed].iter().all(|&size| size >= 0.0)
    }

    /// Notes that a body's pose, velocity or forces have changed.
    pub fn mark_edited(&mut self, state: &mut State, motion: u32) {
        if motion != STILL && !std::mem::replace(&mut state.motions[motion].is_edited, true) {
            self.edited.push(motion);
        }
    }

    /// Notes that its colliders or centre of mass have.
    pub fn mark_reshaped(&mut self, state: &mut State, motion: u32) {
        self.mark_edited(state, motion);
        state.motions[motion].is_reshaped = motion != STILL;
    }

    /// Drops a motion state that is being removed, once enough such have gathered.
    pub fn forget_removed(&mut self, state: &State) {
        if self.edited.len() > 2 * state.motions.len() {
            self.edited.sort_unstable();
            self.edited.dedup();
        }
    }

    /// Makes every prediction good for a step of this length, which needs contacts at gaps of up to `reach`.
    pub fn catch_up(&mut self, state: &mut State, broad: &mut BroadPhase, settings: &WorldDef, pace: Pace, reach: f32) {
        let step = pace.step;
        let fall = (settings.gravity.length() * step * step).at_most(LONGEST_FALL).at_least(reach);
        let speed = settings.max_linear_speed;
        if fall > self.fall {
            // The recycle distance of a pair that is apart ends where the old margin began.
            for &pair in &state.active_pairs {
                state.pairs[pair].recycle_distance -= fall - self.fall;
            }
        }
        // Each island's effort is priced in substeps.
        state.contacts_changed |= pace.substeps != self.pace.substeps;
        if let Some(share) = self.pace.share_for(&pace) {
            state.scale_cached_forces(share);
        }
        let new = (step, settings.gravity, fall, speed);
        let has_changed = new != (self.pace.step, self.gravity, self.fall, self.max_linear_speed);
        (self.pace, self.gravity, self.fall, self.max_linear_speed) = (pace, settings.gravity, fall, speed);
        for index in 0..self.edited.len() {
            let motion = self.edited[index];
            if std::mem::take(&mut state.motions[motion].is_reshaped) {
                measure_reach(state, motion);
            }
            if std::mem::take(&mut state.motions[motion].is_edited) && state.is_awake(motion) && !has_changed {
                self.update(state, broad, motion);
            }
        }
        self.edited.clear();
        // A body that was put to sleep in flight no longer drifts.
        for index in 0..if broad.has_drift() { broad.changed().len() } else { 0 } {
            let collider = broad.changed()[index];
            if broad.drift(collider) != Vec3::ZERO
                && !state.is_awake(state.bodies[state.colliders[collider].body].motion)
            {
                broad.pad_again(collider, &self.bounds_at_rest(state, collider), Vec3::ZERO);
            }
        }
        if has_changed {
            (0..state.awake.len()).for_each(|slot| self.update(state, broad, state.awake[slot]));
        }
    }

    /// Predicts the travel of the bodies that were just solved, and lists those whose way through the step must be
    /// swept, in no set order.
    pub fn update_all(
        &self,
        state: &mut State,
        broad: &mut BroadPhase,
        plan: &Plan,
        pool: &ThreadPool,
        outgrown: &mut Lists<NewBox, Vec<ccd::SweepRequest>>,
        swept: &mut Vec<ccd::SweepRequest>,
    ) {
        let (bodies, colliders) = (&state.bodies, &state.colliders);
        let grain = pool.grain(plan.motions.len(), GRAIN);
        // The solver has announced these writes.
        let mut views = MotionViews { motions: state.motions.items_mut().share(), travel: state.travel.share() };
        plan.for_motions(pool, &mut views, outgrown, grain, |range, views, outgrown, swept| {
            let MotionViews { mut motions, mut travel } = views;
            for first in range.clone().step_by(HANDFUL) {
                let (mut due, mut count) = ([0; HANDFUL], 0);
                for place in first..range.end.min(first + HANDFUL) {
                    let index = plan.motions[place];
                    motions.prefetch(*plan.motions.get(place + AHEAD).unwrap_or(&index));
                    let (motion, travel) = (&mut motions[index], &mut travel[index]);
                    swept.extend(ccd::needs_sweep(index, motion, travel));
                    self.predict_travel(motion, &bodies[motion.body], travel);
                    if motion.box_margin <= travel.next.abs().largest() + travel.next_turn {
                        prefetch(&bodies[motion.body]);
                        due[count] = index;
                        count += 1;
                    }
                }
                let records = || due[..count].iter().map(|&index| bodies[motions[index].body].first_collider);
                if plan.motions.len() > CROWD {
                    for collider in records().filter(|&collider| collider != NONE) {
                        prefetch(&colliders[collider]);
                        broad.prefetch(collider);
                    }
                    records()
                        .filter(|&collider| collider != NONE)
                        .for_each(|collider| colliders[collider].shape().prefetch());
                }
                for &index in &due[..count] {
                    let (motion, travel) = (&mut motions[index], &travel[index]);
                    // A character is moved after the solver, which is what spends the margin.
                    motion.box_margin = if motion.is_character { 0.0 } else { f32::MAX };
                    for (collider, bounds) in self.boxes(colliders, &bodies[motion.body], travel.next_turn) {
                        if broad.fits(collider, &bounds, travel.next) {
                            motion.box_margin = box_margin(broad, collider, &bounds, travel).at_most(motion.box_margin);
                        } else {
                            motion.box_margin = 0.0;
                            outgrown.push(broad.new_box(collider, &bounds, travel.next));
                        }
                    }
                }
            }
        });
        broad.set_boxes(outgrown.blocks());
        outgrown.scratch().for_each(|requests| swept.append(requests));
    }

    pub fn update(&self, state: &mut State, broad: &mut BroadPhase, index: u32) {
        let (motion, travel) = (&mut state.motions[index], &mut state.travel[index as usize]);
        let body = &state.bodies[motion.body];
        self.predict_travel(motion, body, travel);
        motion.box_margin = 0.0;
        for (collider, bounds) in self.boxes(&state.colliders, body, travel.next_turn) {
            broad.shift(collider, &bounds, travel.next);
        }
    }

    #[inline(always)]
    fn predict_travel(&self, motion: &MotionState, body: &BodyRecord, travel: &mut Travel) {
        let (mut velocity, mut spin) = (motion.velocity.linear, motion.velocity.angular);
        if motion.is_dynamic {
            velocity += motion.force * (motion.inertia.inverse_mass * self.pace.step).at_most(1e9);
            // Gravity up to its usual scale is in `fall`.
            let scale = motion.settings.gravity_scale;
            velocity += self.gravity * ((scale - scale.within(-1.0, 1.0)) * self.pace.step);
            if motion.torque != Vec3::ZERO {
                spin += motion.inverse_inertia(body.pose.rotation).apply(motion.torque * self.pace.step);
            }
        }
        if velocity.length_squared() > self.max_linear_speed * self.max_linear_speed {
            velocity = velocity.no_longer_than(self.max_linear_speed);
        }
        travel.next = velocity * self.pace.step;
        travel.next_turn = motion.lever().of(body.pose.rotation, spin * self.pace.step);
        if motion.may_stop_dead() {
            // Stiff contacts or joints may stop it dead in mid step, so it must also know the bodies that move along with it.
            travel.next_turn += (0.5 * travel.next.length()).at_most(motion.inner_radius);
        }
    }

    /// Each present collider of a body, with a box that leaves room for this much turning.
    #[inline(always)]
    fn boxes<'a>(
        &self,
        colliders: &'a Slab<ColliderRecord>,
        body: &'a BodyRecord,
        turn: f32,
    ) -> impl Iterator<Item = (u32, Aabb)> + use<'a> {
        let (fall, mut next) = (self.fall, body.first_collider);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while next != NONE {
                    let (collider, record) = (next, &colliders[next]);
                    next = record.next;
                    if record.is_present {
                        let pose = record.pose_on(&body.pose);
                        let padding = turn + narrow::margin(record.shape().inner_radius(), fall);
                        return Some((
                            collider,
                            record.shape().bounds(pose.rotation).padded(padding).placed_at(pose.position),
                        ));
                    }
                }
                None
            },
        )
    }

    /// A collider's box as it stands now, for the broad phase to hold until the next step.
    pub fn bounds_at_rest(&self, state: &State, collider: u32) -> Aabb {
        let (record, pose) = (&state.colliders[collider], state.collider_pose(collider));
        let is_static = state.bodies[record.body].kind == Kind::Static;
        let padding = if is_static { 0.0 } else { narrow::margin(record.shape().inner_radius(), self.fall) };
        record.shape().bounds(pose.rotation).padded(padding).placed_at(pose.position)
    }
}

/// How far a collider's points may go before its box needs checking. `bounds` has been padded for the coming turn.
#[inline(always)]
fn box_margin(broad: &BroadPhase, collider: u32, bounds: &Aabb, travel: &Travel) -> f32 {
    if travel.next.abs().largest() + travel.next_turn < CREEP { broad.margin_around(collider, bounds) } else { 0.0 }
}

/// Also has the body's pairs collided again, as their levers start at the centre of mass.
fn measure_reach(state: &mut State, motion: u32) {
    let (body, centre) = (state.motions[motion].body, state.motions[motion].inertia.centre);
    let (mut core_reach, mut reach, mut inner_radius) = (0.0, 0.0, f32::MAX);
    let mut core_extent = Vec3::ZERO;
    state.for_each_collider(body, |state, collider| {
        let record = &state.colliders[collider];
        let to_core = record.shape().core_reach(record.frame().to_local(centre));
        (core_reach, reach) = (to_core.at_least(core_reach), (to_core + record.shape().rounding()).at_least(reach));
        let core = record.shape().bounds(record.frame().rotation).padded(-record.shape().rounding());
        let offset = record.frame().position - centre;
        core_extent = (core.lower + offset).abs().at_least((core.upper + offset).abs()).at_least(core_extent);
        if record.settings.is_solid() || state.motions[motion].inertia.mass == 0.0 {
            // A mesh's own figure is that of its triangles, which may be far wider than it is thick.
            let thickness = 0.5 * record.shape().bounds(Quat::IDENTITY).size().smallest();
            inner_radius = record.shape().inner_radius().at_most(thickness).at_most(inner_radius);
        }
        state.for_each_pair(collider, |state, edge| pairs::refresh(state, edge.item()));
    });
    (state.motions[motion].inner_radius, state.motions[motion].core_extent) =
        (inner_radius, core_extent.at_most(Vec3::splat(core_reach)));
    state.note_welds_of(body);
    state.motions[motion].principal = Principal::of(&state.motions[motion].inertia);
    // A body with no size still should not sleep while it spins.
    (state.motions[motion].core_reach, state.motions[motion].reach) =
        (core_reach, if reach > 0.0 { reach } else { 0.5 });
}
