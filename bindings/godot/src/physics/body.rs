//! The settings of a body.

use super::Physics;
use super::contacts::Contact;
use super::mass::Weight;
use super::surfaces::Surface;
use crate::class::{Callback, Instance};
use crate::convert::{self, Placement, finite, finite_vector, larger, unpack};
use crate::log::Result;
use dolmen::*;
use godot::builtin::{Callable, Rid, Transform3D, Variant, Vector3};
use godot::meta::ToGodot;
use std::sync::{Arc, OnceLock};

/// With the numbers of `PhysicsServer3D.BodyMode`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Static,
    Kinematic,
    Rigid,
    RigidLinear,
}

impl Mode {
    #[inline]
    pub fn is_rigid(self) -> bool {
        matches!(self, Mode::Rigid | Mode::RigidLinear)
    }
}

/// In the order of `PhysicsServer3D.BodyParameter`. Damping is linear at 0, and angular at 1.
#[derive(Clone, Copy)]
enum Parameter {
    Bounce,
    Friction,
    Mass,
    Inertia,
    CentreOfMass,
    GravityScale,
    DampMode(usize),
    Damp(usize),
}

const PARAMETERS: [Parameter; 10] = {
    use Parameter::*;
    [Bounce, Friction, Mass, Inertia, CentreOfMass, GravityScale, DampMode(0), DampMode(1), Damp(0), Damp(1)]
};

#[derive(Default)]
pub struct Body {
    pub mode: Mode,
    pub(super) weight: Weight,
    pub(super) surface: Surface,
    pub(super) gravity_scale: f32,
    /// Linear, then angular.
    pub(super) damp: [f32; 2],
    /// Whether each replaces that of the areas and the space, or adds to it.
    pub(super) replaces_damp: [bool; 2],
    /// Godot's bits are dolmen's.
    pub locked_axes: u32,
    pub is_bullet: bool,
    pub can_sleep: bool,
    pub has_custom_integrator: bool,
    pub accuracy: u32,
    pub constant_force: Vector3,
    pub constant_torque: Vector3,
    /// A character is pushed out of a body of high priority first.
    pub priority: f32,
    pub user_flags: u32,

    /// A rigid body's, while it is in no space. For any other, that of its surface.
    pub(super) velocity: Velocity,
    /// While it is in no space.
    pub(super) was_sleeping: bool,
    /// Where a kinematic body goes in the next step.
    pub(super) target: Option<Box<(Placement, Transform3D)>>,
    /// How a kinematic body moved in the last step, or a rigid one that reports contacts as that step began.
    pub(super) last_motion: Velocity,

    pub max_contacts: usize,
    pub depth_threshold: f32,
    pub contacts: Vec<Contact>,
    pub exceptions: Vec<Rid>,
    pub(super) excepted_by: Vec<Rid>,
    pub(super) joints: Vec<Rid>,
    /// Those that change its gravity or damping.
    pub(super) areas: Vec<Rid>,

    pub(super) on_integrate: Option<Arc<Callback>>,
    pub(super) on_sync: Option<Arc<Callback>>,
    /// Its `PhysicsDirectBodyState3D`.
    pub state: OnceLock<Arc<Instance>>,
}

impl Body {
    pub(super) fn new(mode: Mode) -> Self {
        Body { mode, gravity_scale: 1.0, can_sleep: true, priority: 1.0, ..Body::default() }
    }

    /// Whether it is static or kinematic, and carries what touches it as a conveyor does.
    pub(super) fn has_moving_surface(&self) -> bool {
        !self.mode.is_rigid() && self.velocity != Velocity::default()
    }
}

impl Physics {
    pub fn change_body(&mut self, rid: Rid, change: impl FnOnce(&mut Body)) -> Result {
        change(self.body_mut(rid)?);
        self.sync_body(rid)
    }

    pub(super) fn sync_body(&mut self, rid: Rid) -> Result {
        let object = self.objects.get(rid)?;
        let Some(home) = object.home else { return Ok(()) };
        let (body, damp) = (&object.body, self.total_damp(rid)?);
        let has_own_gravity = self.has_own_gravity(object)?;
        let space = self.spaces.get_mut(home.space)?;
        let old = space.world.body_def(home.body)?;
        let mut def = old;
        def.kind = match body.mode {
            Mode::Rigid | Mode::RigidLinear => BODY_DYNAMIC,
            Mode::Static if !body.has_moving_surface() => BODY_STATIC,
            _ => BODY_KINEMATIC,
        };
        let is_integrated = body.mode.is_rigid() && !body.has_custom_integrator;
        if body.mode.is_rigid() {
            [def.linear_damping, def.angular_damping] =
                damp.map(|damp| if is_integrated { larger(damp, 0.0) } else { 0.0 });
            def.gravity_scale = if is_integrated && !has_own_gravity { body.gravity_scale } else { 0.0 };
            let no_turning = LOCK_ANGULAR_X | LOCK_ANGULAR_Y | LOCK_ANGULAR_Z;
            def.locked_axes = body.locked_axes | if body.mode == Mode::RigidLinear { no_turning } else { 0 };
            (def.is_bullet, def.allow_sleep, def.accuracy) =
                (body.is_bullet.into(), body.can_sleep.into(), body.accuracy);
            def.is_gyroscopic = space.is_gyroscopic.into();
        } else {
            // A rigid body's settings, such as that it may not sleep, have no meaning for any other.
            let kind = def.kind;
            def = BodyDef::default();
            (def.kind, def.pose, def.velocity, def.user_data) = (kind, old.pose, old.velocity, old.user_data);
        }
        if def != old {
            space.world.set_body_def(home.body, &def)?;
        }
        let has_force =
            has_own_gravity || body.constant_force != Vector3::ZERO || body.constant_torque != Vector3::ZERO;
        for (list, is_listed) in
            [(&mut space.pushed, is_integrated && has_force), (&mut space.reporters, body.max_contacts > 0)]
        {
            let _ = if is_listed { list.insert(rid) } else { list.remove(&rid) };
        }
        if body.has_moving_surface() {
            space.driven.insert(rid);
        }
        Ok(())
    }

    pub fn set_mode(&mut self, rid: Rid, mode: i32) -> Result {
        let mode = convert::constant(mode, &[Mode::Static, Mode::Kinematic, Mode::Rigid, Mode::RigidLinear])?;
        let old = self.body(rid)?.mode;
        if old.is_rigid() == mode.is_rigid() && (old == mode || old.is_rigid()) {
            return self.change_body(rid, |body| body.mode = mode);
        }
        self.keep_motion(rid)?;
        let body = self.body_mut(rid)?;
        // A body that is let go flies on as it was moved.
        let motion = std::mem::take(&mut body.last_motion);
        let velocity = if old == Mode::Kinematic && mode.is_rigid() { motion } else { Velocity::default() };
        (body.mode, body.velocity) = (mode, velocity);
        body.contacts.clear();
        // A world refuses a dynamic body with a shape that only others can have.
        if mode.is_rigid() {
            self.rebuild_parts(rid, |_, _| true)?;
            self.sync_body(rid)?;
        } else {
            self.sync_body(rid)?;
            self.rebuild_parts(rid, |_, _| true)?;
        }
        if let (_, Some((space, body))) = self.housed(rid)? {
            space.world.set_velocity(body, &velocity)?;
        }
        Ok(())
    }

    pub fn set_body_parameter(&mut self, rid: Rid, parameter: i32, value: Variant) -> Result {
        let (body, parameter) = (self.body_mut(rid)?, convert::constant(parameter, &PARAMETERS)?);
        let amount = || finite(unpack(&value)?);
        match parameter {
            Parameter::Bounce => body.surface.bounce = amount()?,
            Parameter::Friction => body.surface.friction = amount()?.clamp(-1e6, 1e6),
            Parameter::Mass => body.weight.set_total(amount()?)?,
            Parameter::Inertia => body.weight.inertia = finite_vector(unpack(&value)?)?,
            Parameter::CentreOfMass => body.weight.centre = Some(finite_vector(unpack(&value)?)?),
            Parameter::GravityScale => body.gravity_scale = amount()?,
            Parameter::DampMode(which) => {
                body.replaces_damp[which] = convert::constant(unpack(&value)?, &[false, true])?
            }
            Parameter::Damp(which) => body.damp[which] = larger(amount()?, 0.0),
        }
        match parameter {
            Parameter::Bounce | Parameter::Friction => self.sync_colliders(rid),
            Parameter::Mass | Parameter::Inertia | Parameter::CentreOfMass => self.weigh(rid),
            _ => self.sync_body(rid),
        }
    }

    pub fn body_parameter(&self, rid: Rid, parameter: i32) -> Result<Variant> {
        let body = self.body(rid)?;
        Ok(match convert::constant(parameter, &PARAMETERS)? {
            Parameter::Bounce => body.surface.bounce.to_variant(),
            Parameter::Friction => body.surface.friction.to_variant(),
            Parameter::Mass => body.weight.total.to_variant(),
            Parameter::Inertia => body.weight.inertia.to_variant(),
            Parameter::CentreOfMass => body.weight.centre.unwrap_or(self.local_centre_of_mass(rid)?).to_variant(),
            Parameter::GravityScale => body.gravity_scale.to_variant(),
            Parameter::DampMode(which) => i32::from(body.replaces_damp[which]).to_variant(),
            Parameter::Damp(which) => body.damp[which].to_variant(),
        })
    }

    pub fn set_axis_lock(&mut self, rid: Rid, axes: u32, is_locked: bool) -> Result {
        if axes >= 2 * LOCK_ANGULAR_Z {
            return Err(format!("{axes} is not a known axis").into());
        }
        self.change_body(rid, |body| body.locked_axes = body.locked_axes & !axes | if is_locked { axes } else { 0 })
    }

    pub fn set_accuracy(&mut self, rid: Rid, accuracy: i32) -> Result {
        let accuracy = convert::constant(accuracy, &[ACCURACY_AUTO, ACCURACY_ALWAYS, ACCURACY_NEVER])?;
        self.change_body(rid, |body| body.accuracy = accuracy)
    }

    pub fn set_max_contacts(&mut self, rid: Rid, count: i32) -> Result {
        let count = usize::try_from(count).map_err(|_| format!("the amount is {count}; expected at least 0"))?;
        self.change_body(rid, |body| {
            body.max_contacts = count;
            body.contacts.truncate(count);
        })?;
        self.sync_colliders(rid)?;
        self.wake(rid)
    }

    pub fn set_sync_callback(&mut self, rid: Rid, callable: Callable) -> Result {
        let old = std::mem::replace(&mut self.body_mut(rid)?.on_sync, Callback::new(callable, Variant::nil()));
        old.into_iter().for_each(|old| self.discard(old));
        Ok(())
    }

    pub fn set_integration_callback(&mut self, rid: Rid, callable: Callable, user_data: Variant) -> Result {
        let old = std::mem::replace(&mut self.body_mut(rid)?.on_integrate, Callback::new(callable, user_data));
        old.into_iter().for_each(|old| self.discard(old));
        Ok(())
    }

    pub fn set_exception(&mut self, rid: Rid, other: Rid, is_excepted: bool) -> Result {
        let set = |list: &mut Vec<Rid>, listed: Rid| {
            list.retain(|&rid| rid != listed);
            list.extend(is_excepted.then_some(listed));
        };
        set(&mut self.body_mut(rid)?.exceptions, other);
        if let Ok(body) = self.body_mut(other) {
            set(&mut body.excepted_by, rid);
        }
        self.sync_exception(rid, other)
    }

    pub(super) fn sync_exceptions_of(&mut self, rid: Rid) -> Result {
        let body = &self.objects.get(rid)?.body;
        [&body.exceptions[..], &body.excepted_by]
            .concat()
            .into_iter()
            .try_for_each(|other| self.sync_exception(rid, other))
    }

    pub(super) fn sync_exception(&mut self, first: Rid, second: Rid) -> Result {
        let (Some(a), Some(b)) = (self.objects.find(first), self.objects.find(second)) else { return Ok(()) };
        let (Some(home), Some(other_home)) = (a.home, b.home) else { return Ok(()) };
        if first == second || home.space != other_home.space || b.area.is_some() {
            return Ok(());
        }
        let is_ignored = a.body.exceptions.contains(&second) || b.body.exceptions.contains(&first);
        let world = &mut self.spaces.get_mut(home.space)?.world;
        for own in a.parts.iter().filter_map(|part| part.collider) {
            for other in b.parts.iter().filter_map(|part| part.collider) {
                world.set_pair_ignored(own, other, is_ignored)?;
            }
        }
        Ok(())
    }
}
