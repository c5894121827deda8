//! Driving kinematic bodies to poses.

use super::World;
use crate::api::{Body, Velocity, check};
use crate::error::{Cause, Error, Result};
use crate::math::{Pose, Quat, Real};
use crate::state::{Kind, State, Target};

impl World {
    /// Has the next step carry a kinematic body to a pose, pushing and dragging what it touches. The body then stops,
    /// unless it is given another target or velocity. The world's caps on speed may spread the way over more steps.
    pub fn set_target_pose(&mut self, body: Body, pose: &Pose) -> Result<()> {
        let (index, pose) = (self.state.bodies.find("body", body)?, check::pose("pose", pose)?);
        if self.state.bodies[index].kind != Kind::Kinematic {
            let message = format_args!("body is {:#x}, which is not kinematic; expected a kinematic body", body.id);
            return Err(Error::new(Cause::Incompatible, message));
        }
        self.state.targets.insert(body, Target { body, pose, velocity: None, is_reached: false });
        Ok(())
    }

    /// Gives each driven body its velocity for a step of this length.
    pub(super) fn aim_at_targets(&mut self, step: f32) {
        let mut targets = std::mem::take(&mut self.state.targets);
        targets.retain(|_, target| {
            let Some(body) = driven_body(&self.state, target) else {
                // One that is only disabled must still be stopped when it comes back.
                return self
                    .state
                    .bodies
                    .get(target.body)
                    .is_some_and(|body| self.state.bodies[body].kind == Kind::Kinematic);
            };
            let motion = &self.state.motions[self.state.bodies[body].motion];
            if target.velocity.is_some_and(|given| given != motion.velocity) {
                return false;
            }
            if target.is_reached {
                self.change_velocity(body, Velocity::default());
                return false;
            }
            let shift = target.pose.to_world(motion.inertia.centre) - self.state.centre_of_mass(body);
            let turn = target.pose.rotation.to_f64() * self.state.bodies[body].pose.rotation.to_f64().inverse();
            let turn = if target.pose.rotation == self.state.bodies[body].pose.rotation {
                Quat::IDENTITY.to_f64()
            } else {
                turn
            };
            let (sine, shorter) = (turn.vector().length(), if turn.w < 0.0 { -2.0 } else { 2.0 });
            let spin = turn.vector() * (shorter * libm::atan2(sine, turn.w.abs()) * sine.inverse_or_zero());
            let wanted = Velocity { linear: shift.to_f32() / step, angular: spin.to_f32() / step };
            // A little under the caps, so that the solver leaves the velocity as it is.
            let (linear, angular) = (0.999 * self.settings.max_linear_speed, 0.999 * self.settings.max_angular_speed);
            target.is_reached = wanted.linear.length() <= linear && wanted.angular.length() <= angular;
            let velocity = Velocity {
                linear: wanted.linear.no_longer_than(linear),
                angular: wanted.angular.no_longer_than(angular),
            };
            target.velocity = Some(velocity);
            self.change_velocity(body, velocity);
            true
        });
        self.state.targets = targets;
    }
}

/// Removes the rounding from the poses of the bodies that have arrived, so that an unchanged target leaves one still.
pub(super) fn settle(state: &mut State) {
    for target in state.targets.values().filter(|target| target.is_reached) {
        if let Some(body) = driven_body(state, target) {
            state.bodies[body].pose = target.pose;
        }
    }
}

fn driven_body(state: &State, target: &Target) -> Option<u32> {
    let is_driven = |&body: &u32| state.bodies[body].kind == Kind::Kinematic && state.bodies[body].is_enabled;
    state.bodies.get(target.body).filter(is_driven)
}
