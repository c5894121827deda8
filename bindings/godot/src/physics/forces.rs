//! Velocities, the forces and impulses that change them, and sleep. Godot gives a point of a body as an offset from the
//! body's origin, in world axes.

use super::Physics;
use super::object::Object;
use crate::convert::{finite_vector, larger, vec3, vector};
use crate::log::Result;
use dolmen::{Point, Velocity, World};
use godot::builtin::{Rid, Vector3};

impl Physics {
    #[inline]
    pub(super) fn velocity_of(&self, object: &Object) -> Result<Velocity> {
        let (own, motion) = (object.body.velocity, object.body.last_motion);
        Ok(match self.world_of(object) {
            None => own,
            Some((world, body)) if object.body.mode.is_rigid() => world.velocity(body)?,
            Some(_) => Velocity { linear: own.linear + motion.linear, angular: own.angular + motion.angular },
        })
    }

    #[inline]
    pub fn linear_velocity(&self, rid: Rid) -> Result<Vector3> {
        Ok(vector(self.velocity_of(self.objects.get(rid)?)?.linear))
    }

    #[inline]
    pub fn angular_velocity(&self, rid: Rid) -> Result<Vector3> {
        Ok(vector(self.velocity_of(self.objects.get(rid)?)?.angular))
    }

    pub fn velocity_at_offset(&self, rid: Rid, offset: Vector3) -> Result<Vector3> {
        let Velocity { linear, angular } = self.velocity_of(self.objects.get(rid)?)?;
        Ok(vector(linear) + vector(angular).cross(offset - self.centre_of_mass(rid)?))
    }

    /// Of the point of an object that is at a position in the world.
    pub fn velocity_at(&self, object: &Object, position: Vector3) -> Result<Vector3> {
        self.velocity_at_offset(object.rid, position - self.placement_of(object)?.origin)
    }

    pub fn set_linear_velocity(&mut self, rid: Rid, linear: Vector3) -> Result {
        let linear = vec3(finite_vector(linear)?);
        self.change_velocity(rid, |velocity| velocity.linear = linear)
    }

    pub fn set_angular_velocity(&mut self, rid: Rid, angular: Vector3) -> Result {
        let angular = vec3(finite_vector(angular)?);
        self.change_velocity(rid, |velocity| velocity.angular = angular)
    }

    /// Replaces the part of the velocity that is along the one given.
    pub fn set_axis_velocity(&mut self, rid: Rid, along: Vector3) -> Result {
        let axis = vec3(finite_vector(along)?.normalized_or_zero());
        self.change_velocity(rid, |velocity| velocity.linear += vec3(along) - axis * axis.dot(velocity.linear))
    }

    fn change_velocity(&mut self, rid: Rid, change: impl FnOnce(&mut Velocity)) -> Result {
        match self.housed(rid)? {
            (object, Some((space, body))) if object.body.mode.is_rigid() => {
                let mut velocity = space.world.velocity(body)?;
                change(&mut velocity);
                Ok(space.world.set_velocity(body, &velocity)?)
            }
            _ => self.change_body(rid, |body| change(&mut body.velocity)),
        }
    }

    /// Pushes a rigid body in a space, given its world, its handle and the point.
    fn push(
        &mut self,
        rid: Rid,
        offset: Option<Vector3>,
        push: impl FnOnce(&mut World, dolmen::Body, Option<Point>) -> dolmen::Result<()>,
    ) -> Result {
        let (_, Some((space, body))) = self.housed(rid)? else { return Err("the body is in no space".into()) };
        let origin = space.world.pose(body)?.position;
        Ok(push(&mut space.world, body, offset.map(|offset| origin + vec3(offset).to_f64()))?)
    }

    pub fn apply_impulse(&mut self, rid: Rid, impulse: Vector3, offset: Option<Vector3>) -> Result {
        // Scripts often launch a body before they add it to the scene. Its mass is known by then, though not its inertia.
        if offset.is_none() && self.space_of(rid)?.is_none() {
            let change = vec3(finite_vector(impulse)? * self.inverse_mass(rid)?);
            return self.change_velocity(rid, |velocity| velocity.linear += change);
        }
        self.push(rid, offset, |world, body, point| world.apply_impulse(body, vec3(impulse), point))
    }

    pub fn apply_torque_impulse(&mut self, rid: Rid, impulse: Vector3) -> Result {
        self.push(rid, None, |world, body, _| world.apply_angular_impulse(body, vec3(impulse)))
    }

    pub fn apply_force(&mut self, rid: Rid, force: Vector3, offset: Option<Vector3>) -> Result {
        let force = if self.body(rid)?.has_custom_integrator { Vector3::ZERO } else { force };
        self.push(rid, offset, |world, body, point| world.apply_force(body, vec3(force), point))
    }

    pub fn apply_torque(&mut self, rid: Rid, torque: Vector3) -> Result {
        let torque = if self.body(rid)?.has_custom_integrator { Vector3::ZERO } else { torque };
        self.push(rid, None, |world, body, _| world.apply_torque(body, vec3(torque)))
    }

    pub fn add_constant_force(&mut self, rid: Rid, force: Vector3, offset: Option<Vector3>) -> Result {
        let lever =
            offset.map_or(Ok(Vector3::ZERO), |offset| self.centre_of_mass(rid).map(|centre| offset - centre))?;
        self.add_constant_torque(rid, lever.cross(force))?;
        self.set_constant_force(rid, self.body(rid)?.constant_force + force)
    }

    pub fn add_constant_torque(&mut self, rid: Rid, torque: Vector3) -> Result {
        self.set_constant_torque(rid, self.body(rid)?.constant_torque + torque)
    }

    pub fn set_constant_force(&mut self, rid: Rid, force: Vector3) -> Result {
        let old = std::mem::replace(&mut self.body_mut(rid)?.constant_force, finite_vector(force)?);
        if old == force { Ok(()) } else { self.disturb(rid) }
    }

    pub fn set_constant_torque(&mut self, rid: Rid, torque: Vector3) -> Result {
        let old = std::mem::replace(&mut self.body_mut(rid)?.constant_torque, finite_vector(torque)?);
        if old == torque { Ok(()) } else { self.disturb(rid) }
    }

    /// What a step would do with gravity and damping, for a body with a custom integrator.
    pub fn integrate_forces(&mut self, rid: Rid) -> Result {
        let (step, gravity) = (self.last_step(rid)?, vec3(self.total_gravity(rid)?));
        let [linear, angular] = self.total_damp(rid)?.map(|damp| larger(1.0 - damp * step, 0.0));
        self.change_velocity(rid, |velocity| {
            *velocity =
                Velocity { linear: velocity.linear * linear + gravity * step, angular: velocity.angular * angular };
        })
    }

    #[inline]
    pub fn is_sleeping(&self, rid: Rid) -> Result<bool> {
        let object = self.objects.get(rid)?;
        Ok(match self.world_of(object) {
            Some((world, body)) if object.body.mode.is_rigid() => !world.is_awake(body)?,
            Some(_) => object.body.mode == super::Mode::Static,
            None => object.body.was_sleeping,
        })
    }

    pub fn set_sleeping(&mut self, rid: Rid, is_sleeping: bool) -> Result {
        match self.housed(rid)? {
            (object, Some((space, body))) if object.body.mode.is_rigid() => {
                space.world.set_awake(body, !is_sleeping)?
            }
            (object, None) => object.body.was_sleeping = is_sleeping,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn wake(&mut self, rid: Rid) -> Result {
        if self.space_of(rid)?.is_some() { self.set_sleeping(rid, false) } else { Ok(()) }
    }

    /// For after a change in the steady forces on a body, which its world cannot see.
    pub(super) fn disturb(&mut self, rid: Rid) -> Result {
        self.sync_body(rid)?;
        self.wake(rid)
    }
}
