//! Ground that is too light to give a character its speed for nothing. The feet must trade momentum with it.

use super::obstacle::Role;
use super::surroundings::role_of;
use crate::math::{Real, Vec3};
use crate::state::{Character, State};

/// A body loses a tenth of its speed to a character that it outweighs by this many times.
const HEAVY: f32 = 9.0;
/// How fast a walker lets such ground add to its speed, in m/s². It is tuned: at 10, a block that tumbles
/// underfoot speeds a walker up by a quarter.
const ADAPTING: f32 = 1.5;
/// In radians a step. A point that turns so far strays from its tangent by an eighth of its lever.
const WHIRLING: f32 = 0.5;

impl Character {
    /// Whether a body would be slowed visibly by carrying it off.
    pub(super) fn would_slow(&self, state: &State, body: u32) -> bool {
        role_of(state, body) == Role::Dynamic
            && HEAVY * self.def.mass * state.motions[state.bodies[body].motion].inertia.inverse_mass > 1.0
    }

    /// Whether a light body turns too fast to be a foothold. That is fixed in it for the step, so it would work like a crank,
    /// and throw the character. Their contact bears it instead.
    pub(super) fn whirls(&self, state: &State, body: u32, step: f32) -> bool {
        let spin = state.motions[state.bodies[body].active_motion()].velocity.angular;
        self.would_slow(state, body) && spin.length() * step > WHIRLING
    }

    /// Whether its ground may be running ahead of `drift`.
    pub(super) fn is_slipping(&self, state: &State) -> bool {
        self.report.is_hindered == 1 && self.standing_on(state).is_some_and(|ground| self.would_slow(state, ground))
    }

    /// Ground that runs ahead at `base` has taken part of its stride for it. This is what is left.
    pub(super) fn share_of_stride(&self, state: &State, base: Vec3) -> f32 {
        let ahead = if self.is_slipping(state) { (base - self.drift).dot(self.pace) } else { 0.0 };
        1.0 - (ahead * self.pace.length_squared().inverse_or_zero()).within(0.0, 1.0)
    }

    /// Updates `drift` at the end of a step, which it began on `old_ground`.
    pub(super) fn catch_up(&mut self, state: &State, old_ground: Option<u32>, step: f32) {
        if self.is_slipping(state) {
            let (base, own) = (self.report.ground_velocity, self.velocity - self.pace);
            let nearer = if (base - own).length() < (base - self.drift).length() { own } else { self.drift };
            self.drift = nearer + (base - nearer).no_longer_than(ADAPTING * step);
        } else if self.standing_on(state).is_some() {
            self.drift = self.report.ground_velocity;
        } else if state.bodies.get(self.report.ground_body).or(old_ground).is_some_and(|it| self.would_slow(state, it))
        {
            // In the air, it steers against this.
            self.report.ground_velocity = self.drift;
        }
    }
}
