//! Continuous collision detection (CCD) after the solver.
//!
//! Speculative contacts are found for the motion that was predicted, and almost always that is enough. But a body may
//! be struck or flung within the step, or pressed on harder than its contacts bear. So the real motion of each such
//! body is swept against all that it yields to, and it is put back to its time of impact (TOI).

mod depenetration;
mod follow;
mod obstacles;
mod path;

use crate::api::{ContactFilter, check};
use crate::broad::BroadPhase;
use crate::collide::Course;
use crate::graph::pairs;
use crate::jobs::{Lists, ThreadPool};
use crate::math::{Real, Vec3};
use crate::state::{MotionState, State, Travel};
use depenetration::Depenetration;
use follow::CcdContext;

/// A body that moves by less than this share of its inner radius cannot pass through anything.
const SAFE_SHARE: f32 = 0.5;
/// A sweep lets a body sink in by this share of its inner radius, so that it does not catch on what it slides over.
/// The next step's contacts push it out.
const SINKING_SHARE: f32 = 0.25;
/// The range of that depth, in metres. The least is above what a contact sags, and within a triangle's skin. The
/// most is a contact's margin.
const SINKING: [f32; 2] = [8e-4, 0.015];
/// A body is put back on one that is this many times as heavy, which it could hardly have moved.
const HEAVY: f32 = 8.0;
/// The bodies in a block of work, and the pairs.
const GRAIN: usize = 8;
const PAIR_GRAIN: usize = 256;

#[derive(Default)]
pub(crate) struct Ccd {
    /// What `needs_sweep` picked.
    pub due: Vec<SweepRequest>,
    pub depenetration: Depenetration,
    threats: Lists<Threat>,
    /// In order.
    threatened: Vec<Threat>,
    yielding: Lists<SweepRequest>,
    corrections: Lists<CorrectedPose, CcdContext>,
    context: CcdContext,
}

pub(crate) struct Setting<'a> {
    pub filter: Option<&'a ContactFilter>,
    pub pool: &'a ThreadPool,
    /// The pairs whose motion could have taken them through each other.
    pub fast_pairs: &'a [u32],
}

/// A body whose way through the step must be swept.
#[derive(Clone, Copy)]
pub(crate) struct SweepRequest {
    pub motion: u32,
    /// The displacement that was predicted, if it strayed from that.
    pub predicted: Option<Vec3>,
}

/// A motion state, and the collider of a body that may have passed through it with no speculative contact.
type Threat = [u32; 2];

/// Where a body is to be put, relative to its present centre of mass.
struct CorrectedPose {
    motion: u32,
    place: Course,
    /// What its velocity gains. A speed that contacts cannot stop would otherwise press it on in every step.
    braking: Vec3,
}

/// For a body that has just been solved. Its prediction must still be the one from before the step.
#[inline]
pub(crate) fn needs_sweep(index: u32, motion: &MotionState, travel: &Travel) -> Option<SweepRequest> {
    // A character sweeps for itself.
    if !motion.is_dynamic || motion.is_character {
        return None;
    }
    let safe = (SAFE_SHARE * motion.inner_radius).at_least(SINKING[0]);
    let surprise = (travel.last - travel.next).length() + (travel.last_turn - travel.next_turn).at_least(0.0);
    // A bullet also reports the sensors that it crosses.
    let is_fast_bullet = motion.settings.is_bullet && travel.last.length() + travel.last_turn > safe;
    (surprise > safe || is_fast_bullet)
        .then(|| SweepRequest { motion: index, predicted: (surprise > safe).then_some(travel.next) })
}

#[inline]
fn sinking(inner_radius: f32) -> f32 {
    (SINKING_SHARE * inner_radius).within(SINKING[0], SINKING[1])
}

fn is_far_heavier(other: &MotionState, own: &MotionState) -> bool {
    !other.is_dynamic || HEAVY * other.inertia.inverse_mass <= own.inertia.inverse_mass
}

/// Whether a body is put back, if the other has passed into it.
fn yields(own: &MotionState, other: &MotionState) -> bool {
    own.is_dynamic && !own.is_character && (own.settings.is_bullet || is_far_heavier(other, own))
}

impl Ccd {
    /// Sweeps the bodies that are due, and calls `on_move` for each whose pose that changes. Bullets come last and one
    /// at a time, since each must see where all the others have ended.
    pub fn sweep(
        &mut self,
        state: &mut State,
        broad: &mut BroadPhase,
        setting: &Setting,
        mut on_move: impl FnMut(&mut State, &mut BroadPhase, u32),
    ) {
        self.list_others(state, broad, setting);
        if self.due.is_empty() {
            return;
        }
        let (is_bullet, threats) =
            (|state: &State, due: &SweepRequest| state.motions[due.motion].settings.is_bullet, &self.threatened);
        let grain = setting.pool.grain(self.due.len(), GRAIN);
        self.corrections.fill(setting.pool, 0..self.due.len(), grain, |range, corrections, context| {
            let due = self.due[range].iter().filter(|due| !is_bullet(state, due));
            corrections.extend(due.filter_map(|due| context.follow(state, broad, setting.filter, due, threats)));
        });
        for correction in self.corrections.blocks().flatten() {
            place(state, correction);
            on_move(state, broad, correction.motion);
        }
        for due in self.due.drain(..) {
            if is_bullet(state, &due) {
                if let Some(correction) = self.context.follow(state, broad, setting.filter, &due, threats) {
                    place(state, &correction);
                    on_move(state, broad, due.motion);
                }
                self.context.report_crossings(state);
            }
        }
    }

    /// Adds the bodies that went as predicted, but may have been passed through all the same.
    fn list_others(&mut self, state: &State, broad: &BroadPhase, setting: &Setting) {
        self.threats.fill(setting.pool, 0..self.due.len(), GRAIN, |range, threats, ()| {
            for due in self.due[range].iter().filter(|due| due.predicted.is_some()) {
                obstacles::find_threats(state, broad, due.motion, threats);
            }
        });
        self.threats.move_into(&mut self.threatened);
        self.threatened.sort_unstable();
        self.due.extend(self.threatened.iter().map(|&[motion, _]| SweepRequest { motion, predicted: None }));
        let (pairs, grain) = (setting.fast_pairs, setting.pool.even_grain(setting.fast_pairs.len(), PAIR_GRAIN));
        self.yielding.fill(setting.pool, 0..pairs.len(), grain, |range, yielding, ()| {
            for &pair in pairs[range].iter().filter(|&&pair| may_have_failed(state, pair)) {
                let [a, b] = state.pairs[pair].motions;
                let sides = [[a, b], [b, a]]
                    .into_iter()
                    .filter(|&[own, other]| yields(&state.motions[own], &state.motions[other]));
                yielding.extend(sides.map(|[motion, _]| SweepRequest { motion, predicted: None }));
            }
        });
        self.due.extend(self.yielding.blocks().flatten());
        self.due.retain(|due| state.is_awake(due.motion));
        self.due.sort_unstable_by_key(|due| (due.motion, due.predicted.is_none()));
        self.due.dedup_by_key(|due| due.motion);
    }
}

/// Whether a pair's contacts gave way, or its bodies turned too far for their planes to be trusted.
fn may_have_failed(state: &State, pair: u32) -> bool {
    let [a, b] = state.pairs[pair].motions.map(|motion| (&state.motions[motion], &state.travel[motion as usize]));
    let thickness = |motion: &MotionState| if motion.is_dynamic { motion.inner_radius } else { f32::MAX };
    let depth = sinking(thickness(a.0).at_most(thickness(b.0)));
    let angle = |(motion, travel): (&MotionState, &Travel)| match travel.last_turn {
        0.0 => 0.0,
        _ if motion.last_turn.w < 0.0 => 2.0,
        _ => 2.0 * motion.last_turn.vector().length(),
    };
    let curving = (angle(a) + angle(b)) * (0.5 * (a.1.last_turn + b.1.last_turn) + (a.1.last - b.1.last).length());
    let mut manifolds = state.manifolds_of(pair).map(|manifold| &state.manifolds[manifold]);
    curving > depth || manifolds.any(|it| it.gap(it.deepest()) < -depth)
}

fn place(state: &mut State, &CorrectedPose { motion: index, ref place, braking }: &CorrectedPose) {
    let (body, motion) = (state.motions[index].body, &state.motions[index]);
    let (origin, spin, turn) = (state.centre_of_mass(body), motion.velocity.angular, motion.last_turn);
    let pose = &mut state.bodies[body].pose;
    let rotation = place.rotation.to_f32().normalized();
    let back = rotation * pose.rotation.inverse();
    (pose.position, pose.rotation) = (check::kept_in_range(origin + place.position), rotation);
    // The spin turns back with the body. About another of its axes, the same spin would have another energy.
    (state.motions[index].velocity.angular, state.motions[index].last_turn) =
        (back.rotate(spin), (back * turn).normalized());
    state.motions[index].velocity.linear += braking;
    state.note_welds_of(body);
    state.travel[index as usize].last += place.pivot.to_f32();
    state.for_each_collider(body, |state, collider| {
        state.for_each_pair(collider, |state, edge| pairs::refresh(state, edge.item()));
    });
}
