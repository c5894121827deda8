//! Velocities, and the forces and impulses that change them.

use super::World;
use crate::api::{Body, ExplosionDef, Velocity, check};
use crate::error::Result;
use crate::forces;
use crate::math::{Point, Vec3};
use crate::state::STILL;

impl World {
    /// Zero for a body that is static or asleep.
    #[inline]
    pub fn velocity(&self, body: Body) -> Result<Velocity> {
        Ok(self.state.motions[self.state.bodies[self.state.bodies.find("body", body)?].motion].velocity)
    }

    /// Sets a body's velocity, and wakes it if that is a change. A static body ignores it.
    pub fn set_velocity(&mut self, body: Body, velocity: &Velocity) -> Result<()> {
        self.change_velocity(self.state.bodies.find("body", body)?, velocity.checked("velocity")?);
        Ok(())
    }

    /// Sets the velocity of a body's centre of mass, and leaves its spin alone.
    pub fn set_linear_velocity(&mut self, body: Body, linear: Vec3) -> Result<()> {
        self.set_velocity(body, &Velocity { linear: check::vector("linear", linear)?, ..self.velocity(body)? })
    }

    /// Sets a body's spin, and leaves the velocity of its centre of mass alone.
    pub fn set_angular_velocity(&mut self, body: Body, angular: Vec3) -> Result<()> {
        self.set_velocity(body, &Velocity { angular: check::vector("angular", angular)?, ..self.velocity(body)? })
    }

    /// The velocity of the point of a body that is now at `point`.
    pub fn point_velocity(&self, body: Body, point: Point) -> Result<Vec3> {
        let (velocity, centre) = (self.velocity(body)?, self.centre_of_mass(body)?);
        Ok(velocity.linear + velocity.angular.cross((check::point("point", point)? - centre).to_f32()))
    }

    /// Where a body's centre of mass is in the world. For a static body, that is its origin.
    pub fn centre_of_mass(&self, body: Body) -> Result<Point> {
        Ok(self.state.centre_of_mass(self.state.bodies.find("body", body)?))
    }

    /// Adds a force in newtons, which acts all through the next step, at a point in the world or else at the
    /// centre of mass. Only an enabled dynamic body heeds forces and impulses, and they wake it.
    pub fn apply_force(&mut self, body: Body, force: Vec3, point: Option<Point>) -> Result<()> {
        let (body, force) = (self.state.bodies.find("body", body)?, check::vector("force", force)?);
        self.add_force(body, force, self.moment(body, force, point)?);
        Ok(())
    }

    /// Adds a torque in N m, which acts all through the next step.
    pub fn apply_torque(&mut self, body: Body, torque: Vec3) -> Result<()> {
        self.add_force(self.state.bodies.find("body", body)?, Vec3::ZERO, check::vector("torque", torque)?);
        Ok(())
    }

    /// Adds a force in newtons at the centre of mass, and a torque in N m, as gravity would: they act all through the
    /// next step if the body is awake, and neither wake it nor keep it from falling asleep.
    pub fn apply_steady_force(&mut self, body: Body, force: Vec3, torque: Vec3) -> Result<()> {
        let body = self.state.bodies.find("body", body)?;
        let (force, torque) = (check::vector("force", force)?, check::vector("torque", torque)?);
        if let Some(motion) = self.pushable(body).filter(|&motion| self.state.is_awake(motion)) {
            self.state.motions[motion].force += force;
            self.state.motions[motion].torque += torque;
            self.swept_bounds.mark_edited(&mut self.state, motion);
        }
        Ok(())
    }

    /// Applies an impulse in N s at once, at a point in the world or else at the centre of mass.
    pub fn apply_impulse(&mut self, body: Body, impulse: Vec3, point: Option<Point>) -> Result<()> {
        let (body, impulse) = (self.state.bodies.find("body", body)?, check::vector("impulse", impulse)?);
        self.add_impulse(body, impulse, self.moment(body, impulse, point)?)
    }

    /// Applies an angular impulse in N m s at once.
    pub fn apply_angular_impulse(&mut self, body: Body, impulse: Vec3) -> Result<()> {
        self.add_impulse(self.state.bodies.find("body", body)?, Vec3::ZERO, check::vector("impulse", impulse)?)
    }

    /// Strikes the dynamic bodies near a blast at once, each by the area that it shows to it.
    pub fn apply_explosion(&mut self, def: &ExplosionDef) -> Result<()> {
        let def = def.checked()?;
        for (body, linear, angular) in forces::blast(&self.state, &self.broad, &def) {
            let speed = linear.length() * self.state.motions[self.state.bodies[body].motion].inertia.inverse_mass;
            let share = if speed > def.max_speed { def.max_speed / speed } else { 1.0 };
            let _a_spin_beyond_all_range_is_left_out = self.add_impulse(body, linear * share, angular * share);
        }
        Ok(())
    }

    pub(super) fn change_velocity(&mut self, body: u32, velocity: Velocity) {
        let motion = self.state.bodies[body].active_motion();
        if motion != STILL && std::mem::replace(&mut self.state.motions[motion].velocity, velocity) != velocity {
            self.touch(body);
        }
    }

    fn moment(&self, body: u32, force: Vec3, point: Option<Point>) -> Result<Vec3> {
        let Some(point) = point else { return Ok(Vec3::ZERO) };
        Ok((check::point("point", point)? - self.state.centre_of_mass(body)).to_f32().cross(force))
    }

    /// The body's motion state, if forces act on it.
    fn pushable(&self, body: u32) -> Option<u32> {
        let body = &self.state.bodies[body];
        (body.is_enabled && self.state.motions[body.motion].is_dynamic).then_some(body.motion)
    }

    fn add_force(&mut self, body: u32, force: Vec3, torque: Vec3) {
        if let Some(motion) = self.pushable(body).filter(|_| force != Vec3::ZERO || torque != Vec3::ZERO) {
            self.state.motions[motion].force += force;
            self.state.motions[motion].torque += torque;
            self.touch(body);
        }
    }

    fn add_impulse(&mut self, body: u32, linear: Vec3, angular: Vec3) -> Result<()> {
        let Some(motion) = self.pushable(body).map(|motion| &self.state.motions[motion]) else { return Ok(()) };
        let velocity = Velocity {
            linear: motion.velocity.linear + linear.scaled(motion.settings.freedom()[0]) * motion.inertia.inverse_mass,
            angular: motion.velocity.angular
                + motion.inverse_inertia(self.state.bodies[body].pose.rotation).apply(angular),
        };
        self.change_velocity(body, velocity.checked("the velocity after impulse")?);
        Ok(())
    }
}
