//! Where each body is about to go, so that the coming step finds its contacts in time.

use crate::api::WorldDef;
use crate::broad::BroadPhase;
use crate::graph::pairs;
use crate::jobs::Team;
use crate::math::{Aabb, Real, Vec3};
use crate::narrow;
use crate::persist::saved_fields;
use crate::state::{Kind, STILL, State};
use crate::sweep;

/// A force that stopped an impact within a short step would overshoot in a long one. Past this ratio of the two, the
/// cached forces are scaled down.
const LONGEST_GROWTH: f32 = 4.0;
/// The bodies in a block of work.
const GRAIN: usize = 128;

/// A step leaves a forecast for another of the same length. Edits make it stale, body by body.
#[derive(Clone, Default)]
pub(super) struct Forecast {
    step: f32,
    gravity: Vec3,
    fall: f32,
    max_linear_speed: f32,
    edited: Vec<u32>,
}

saved_fields! {
    Forecast { step, gravity, fall, max_linear_speed, edited }
}

/// One body's forecast, before the state and the broad phase are told.
#[derive(Clone, Copy, Default)]
pub(super) struct Foreseen {
    next: Vec3,
    next_turn: f32,
    /// The first collider that has outgrown its padded box.
    misfit: Option<(u32, Aabb)>,
    has_more_misfits: bool,
    is_swept: bool,
}

impl Forecast {
    /// How far a body at rest can fall in a step.
    pub fn fall(&self) -> f32 {
        self.fall
    }

    /// Notes that a body's pose, velocity or forces have changed.
    pub fn mark_edited(&mut self, state: &mut State, mover: u32) {
        if mover != STILL && !std::mem::replace(&mut state.movers[mover].is_edited, true) {
            self.edited.push(mover);
        }
    }

    /// Notes that its colliders or centre of mass have.
    pub fn mark_reshaped(&mut self, state: &mut State, mover: u32) {
        self.mark_edited(state, mover);
        state.movers[mover].is_reshaped = mover != STILL;
    }

    /// Drops a mover that is being removed, once enough such have gathered.
    pub fn forget_removed(&mut self, state: &State) {
        if self.edited.len() > 2 * state.movers.len() {
            self.edited.sort_unstable();
            self.edited.dedup();
        }
    }

    /// Makes every forecast good for a step of this length, which needs contacts at gaps of up to `reach`.
    pub fn catch_up(&mut self, state: &mut State, broad: &mut BroadPhase, settings: &WorldDef, step: f32, reach: f32) {
        let (fall, speed) = ((settings.gravity.length() * step * step).at_least(reach), settings.max_linear_speed);
        if fall > self.fall {
            // The slack of a pair that is apart ends where the old margin began.
            for &pair in &state.active_pairs {
                state.pairs[pair].slack -= fall - self.fall;
            }
        }
        if step > LONGEST_GROWTH * self.step {
            state.scale_cached_forces(LONGEST_GROWTH * self.step / step);
        }
        let new = (step, settings.gravity, fall, speed);
        let has_changed = new != (self.step, self.gravity, self.fall, self.max_linear_speed);
        (self.step, self.gravity, self.fall, self.max_linear_speed) = new;
        for index in 0..self.edited.len() {
            let mover = self.edited[index];
            if std::mem::take(&mut state.movers[mover].is_reshaped) {
                measure_reach(state, mover);
            }
            if std::mem::take(&mut state.movers[mover].is_edited) && state.is_awake(mover) && !has_changed {
                self.update(state, broad, mover);
            }
        }
        self.edited.clear();
        if has_changed {
            (0..state.awake.len()).for_each(|slot| self.update(state, broad, state.awake[slot]));
        }
    }

    /// Forecasts the bodies that were just solved, and lists those whose way through the step must be swept.
    pub fn update_all(
        &self,
        state: &mut State,
        broad: &mut BroadPhase,
        movers: &[u32],
        team: &Team,
        scratch: &mut Vec<Foreseen>,
        swept: &mut Vec<u32>,
    ) {
        scratch.resize(movers.len(), Foreseen::default());
        team.for_chunks(scratch, GRAIN, |first, all| {
            for (foreseen, &mover) in all.iter_mut().zip(&movers[first..]) {
                *foreseen = Foreseen { is_swept: sweep::is_due(state, mover), ..self.foresee(state, broad, mover) };
            }
        });
        for (foreseen, &mover) in scratch.iter().zip(movers) {
            swept.extend(foreseen.is_swept.then_some(mover));
            self.apply(state, broad, mover, foreseen);
        }
    }

    pub fn update(&self, state: &mut State, broad: &mut BroadPhase, mover: u32) {
        self.apply(state, broad, mover, &self.foresee(state, broad, mover));
    }

    #[inline]
    fn foresee(&self, state: &State, broad: &BroadPhase, index: u32) -> Foreseen {
        let mover = &state.movers[index];
        let body = &state.bodies[mover.body];
        let (mut velocity, mut spin) = (mover.velocity.linear, mover.velocity.angular);
        if mover.is_dynamic {
            velocity += mover.force * (mover.inertia.inverse_mass * self.step).at_most(1e9);
            // Gravity up to its usual scale is in `fall`.
            let scale = mover.settings.gravity_scale;
            velocity += self.gravity * ((scale - scale.within(-1.0, 1.0)) * self.step);
            if mover.torque != Vec3::ZERO {
                spin += mover.inverse_inertia(body.pose.rotation).apply(mover.torque * self.step);
            }
        }
        let next = velocity.no_longer_than(self.max_linear_speed) * self.step;
        let mut next_turn = (spin.length() * self.step).at_most(2.0) * mover.core_reach;
        if mover.choice.need >= 1.0 {
            // The accurate path may stop it dead in mid step, so it must also know the bodies that move along with it.
            next_turn += 0.5 * next.length();
        }
        let mut misfits =
            self.boxes(state, mover.body, next_turn).filter(|(collider, bounds)| !broad.fits(*collider, bounds, next));
        Foreseen {
            next,
            next_turn,
            misfit: misfits.next(),
            has_more_misfits: misfits.next().is_some(),
            is_swept: false,
        }
    }

    #[inline]
    fn apply(&self, state: &mut State, broad: &mut BroadPhase, mover: u32, foreseen: &Foreseen) {
        let travel = &mut state.travel[mover as usize];
        (travel.next, travel.next_turn) = (foreseen.next, foreseen.next_turn);
        if foreseen.has_more_misfits {
            let boxes = self.boxes(state, state.movers[mover].body, foreseen.next_turn);
            boxes.for_each(|(collider, bounds)| broad.shift(collider, &bounds, foreseen.next));
        } else if let Some((collider, bounds)) = &foreseen.misfit {
            broad.shift(*collider, bounds, foreseen.next);
        }
    }

    /// Each present collider of a body, with a box that leaves room for this much turning.
    #[inline]
    fn boxes<'a>(&self, state: &'a State, body: u32, turn: f32) -> impl Iterator<Item = (u32, Aabb)> + use<'a> {
        let padding = turn + narrow::look_ahead(self.fall);
        state.colliders_of(body).filter(|&collider| state.colliders[collider].is_present).map(move |collider| {
            let (record, pose) = (&state.colliders[collider], state.collider_pose(collider));
            (collider, record.shape().bounds(pose.rotation).padded(padding).placed_at(pose.position))
        })
    }

    /// A collider's box as it stands now, for the broad phase to hold until the next step.
    pub fn bounds_at_rest(&self, state: &State, collider: u32) -> Aabb {
        let (record, pose) = (&state.colliders[collider], state.collider_pose(collider));
        let is_static = state.bodies[record.body].kind == Kind::Static;
        let padding = if is_static { 0.0 } else { narrow::look_ahead(self.fall) };
        record.shape().bounds(pose.rotation).padded(padding).placed_at(pose.position)
    }
}

/// Also has the body's pairs collided again, as their levers start at the centre of mass.
fn measure_reach(state: &mut State, mover: u32) {
    let (body, centre) = (state.movers[mover].body, state.movers[mover].inertia.centre);
    let (mut core_reach, mut reach, mut inner_radius) = (0.0, 0.0, f32::MAX);
    state.for_each_collider(body, |state, collider| {
        let record = &state.colliders[collider];
        let to_core = record.shape().core_reach(record.def.frame.to_local(centre));
        (core_reach, reach) = (to_core.at_least(core_reach), (to_core + record.shape().rounding()).at_least(reach));
        if record.def.is_solid() || state.movers[mover].inertia.mass == 0.0 {
            inner_radius = record.shape().inner_radius().at_most(inner_radius);
        }
        state.for_each_pair(collider, |state, edge| pairs::refresh(state, edge.item()));
    });
    state.movers[mover].inner_radius = inner_radius;
    // A body with no size still should not sleep while it spins.
    (state.movers[mover].core_reach, state.movers[mover].reach) = (core_reach, if reach > 0.0 { reach } else { 0.5 });
}
