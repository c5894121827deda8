//! Adding, changing and removing bodies.

use super::{World, paths};
use crate::api::{Body, BodyDef, Mass, MovedBody, Velocity, body_kind, check};
use crate::control::vehicle;
use crate::error::Result;
use crate::graph::{colours, pairs, sleep};
use crate::math::{Point, Pose, Vec3};
use crate::state::{BodyRecord, BodySettings, Kind, NONE, STILL};

impl World {
    /// Adds a body, awake and with no colliders.
    pub fn add_body(&mut self, def: &BodyDef) -> Result<Body> {
        let def = def.checked()?;
        self.check_memory_for_body()?;
        Ok(self.add_checked_body(&def))
    }

    pub(super) fn add_checked_body(&mut self, def: &BodyDef) -> Body {
        let record = BodyRecord { pose: def.pose, is_enabled: def.is_enabled == 1, ..BodyRecord::default() };
        let body = self.state.bodies.insert(record);
        self.redefine_body(body, def);
        self.state.bodies.handle(body)
    }

    /// Removes a body with its colliders and joints, and wakes what it touched or held.
    pub fn remove_body(&mut self, body: Body) -> Result<()> {
        let body = self.state.bodies.find("body", body)?;
        self.destroy_vehicle(body);
        self.destroy_character(body);
        self.forget_ragdoll(body);
        vehicle::lift_from(&mut self.state, body);
        while let Some(edge) = { self.state.joints_of(body).next() } {
            self.destroy_joint(edge.item());
        }
        self.enable_body(body, false);
        self.state.for_each_collider(body, |state, collider| {
            state.ignored.forget(collider);
            state.fluids.remove(&state.colliders.handle(collider).id);
            state.colliders.remove(collider);
        });
        let motion = self.state.bodies[body].motion;
        if motion != STILL {
            self.state.give_mass(motion, None);
            self.state.motions.remove(motion);
            self.swept_bounds.forget_removed(&self.state);
        }
        self.state.fluids.remove(&self.state.bodies.handle(body).id);
        self.state.bodies.remove(body);
        Ok(())
    }

    /// Whether a handle names a body that is in the world.
    pub fn has_body(&self, body: Body) -> bool {
        self.state.bodies.get(body).is_some()
    }

    /// Every body in the world.
    pub fn bodies(&self) -> impl Iterator<Item = Body> {
        self.state.bodies.indices().map(|body| self.state.bodies.handle(body))
    }

    /// The bodies that the last step moved and that still exist, as they are now.
    pub fn moved_bodies(&self) -> impl Iterator<Item = MovedBody> {
        self.moved.iter().filter_map(|&body| {
            let record = &self.state.bodies[self.state.bodies.get(body)?];
            Some(MovedBody {
                body,
                user_data: record.user_data,
                pose: record.pose,
                is_awake: self.state.is_awake(record.motion).into(),
                has_failed: self.failed.binary_search(&body).is_ok().into(),
            })
        })
    }

    /// All of a body's settings, with its present pose and velocity.
    pub fn body_def(&self, body: Body) -> Result<BodyDef> {
        let record = &self.state.bodies[self.state.bodies.find("body", body)?];
        let motion = &self.state.motions[record.motion];
        Ok(BodyDef {
            kind: record.kind as u32,
            pose: record.pose,
            user_data: record.user_data,
            velocity: motion.velocity,
            linear_damping: motion.settings.linear_damping,
            angular_damping: motion.settings.angular_damping,
            gravity_scale: motion.settings.gravity_scale,
            locked_axes: motion.settings.locked_axes.into(),
            is_bullet: motion.settings.is_bullet.into(),
            is_gyroscopic: motion.settings.is_gyroscopic.into(),
            is_enabled: record.is_enabled.into(),
            allow_sleep: motion.settings.allow_sleep.into(),
            accuracy: motion.settings.accuracy.into(),
            struct_size: size_of::<BodyDef>() as u32,
            reserved: 0,
        })
    }

    /// Changes any of a body's settings, and wakes what the change concerns. A body with a heightfield or a plane
    /// cannot be dynamic.
    pub fn set_body_def(&mut self, body: Body, def: &BodyDef) -> Result<()> {
        let (body, def) = (self.state.bodies.find("body", body)?, def.checked()?);
        self.check_kind("def.kind", body, Kind::from_constant(def.kind))?;
        self.redefine_body(body, &def);
        Ok(())
    }

    /// Makes a body dynamic, static or kinematic, by a `BODY_*` constant. A static one loses its velocity.
    pub fn set_body_kind(&mut self, body: Body, kind: u32) -> Result<()> {
        let body = self.state.bodies.find("body", body)?;
        let kind = Kind::from_constant(body_kind("kind", kind)?);
        self.check_kind("kind", body, kind)?;
        self.change_kind(body, kind);
        Ok(())
    }

    /// Takes a body out of the simulation or puts it back. It keeps its state, colliders and joints meanwhile.
    pub fn set_body_enabled(&mut self, body: Body, is_enabled: bool) -> Result<()> {
        self.enable_body(self.state.bodies.find("body", body)?, is_enabled);
        Ok(())
    }

    /// The pose of a body's origin.
    #[inline]
    pub fn pose(&self, body: Body) -> Result<Pose> {
        Ok(self.state.bodies[self.state.bodies.find("body", body)?].pose)
    }

    /// Teleports a body, and wakes it and what it touched.
    pub fn set_pose(&mut self, body: Body, pose: &Pose) -> Result<()> {
        self.teleport(self.state.bodies.find("body", body)?, check::pose("pose", pose)?);
        Ok(())
    }

    /// Where a point that is given in a body's own axes is in the world.
    pub fn world_point(&self, body: Body, local: Vec3) -> Result<Point> {
        Ok(self.pose(body)?.to_world(check::vector("local", local)?))
    }

    /// Where a point of the world is in a body's own axes.
    pub fn local_point(&self, body: Body, point: Point) -> Result<Vec3> {
        Ok(self.pose(body)?.to_local(check::point("point", point)?))
    }

    /// Turns a vector from a body's axes into the world's.
    pub fn world_vector(&self, body: Body, local: Vec3) -> Result<Vec3> {
        Ok(self.pose(body)?.rotation.rotate(check::vector("local", local)?))
    }

    /// Turns a vector from the world's axes into a body's.
    pub fn local_vector(&self, body: Body, vector: Vec3) -> Result<Vec3> {
        Ok(self.pose(body)?.rotation.unrotate(check::vector("vector", vector)?))
    }

    /// Whether the next step simulates a body. A static one never is, and a kinematic one only while it moves.
    pub fn is_awake(&self, body: Body) -> Result<bool> {
        Ok(self.state.is_awake(self.state.bodies[self.state.bodies.find("body", body)?].motion))
    }

    /// Wakes a body's island, or stops a dynamic body and puts it to sleep. It wakes again in the next step if it
    /// touches a body that is awake. One that may not sleep, or is joined to one that may not, stays awake.
    pub fn set_awake(&mut self, body: Body, is_awake: bool) -> Result<()> {
        let motion = self.state.bodies[self.state.bodies.find("body", body)?].active_motion();
        if is_awake {
            sleep::wake(&mut self.state, motion);
        } else if self.state.is_awake(motion)
            && self.state.motions[motion].is_dynamic
            && self.settings.enable_sleep == 1
        {
            sleep::put_jointed_bodies_to_sleep(&mut self.state, motion);
        }
        Ok(())
    }

    /// The mass that a body has when it is dynamic. One whose colliders have none counts as a ball of 1 kg.
    pub fn mass(&self, body: Body) -> Result<Mass> {
        let body = self.state.bodies.find("body", body)?;
        let given = self.state.given_mass(self.state.bodies[body].motion);
        Ok(given.unwrap_or_else(|| self.inertia_of_colliders(body).principal()))
    }

    /// Gives a body its mass outright or, with `None`, has it follow from the colliders' densities again.
    pub fn set_mass(&mut self, body: Body, mass: Option<&Mass>) -> Result<()> {
        let (body, mass) = (self.state.bodies.find("body", body)?, mass.map(Mass::checked).transpose()?);
        if mass.is_some() && self.state.given_mass(self.state.bodies[body].motion).is_none() {
            self.check_memory_for_mass()?;
        }
        self.set_mass_reserved(body, mass);
        Ok(())
    }

    /// Scales a body's mass and inertia so that it has this many kilograms. It is then given outright, as by
    /// `set_mass`.
    pub fn set_total_mass(&mut self, body: Body, kilograms: f32) -> Result<()> {
        let (old, [least, most]) = (self.mass(body)?, Mass::INERTIA_RANGE);
        let mass = check::within("kilograms", kilograms, Mass::RANGE[0], Mass::RANGE[1])?;
        let inertia = (old.inertia.to_f64() * (f64::from(mass) / f64::from(old.mass))).to_f32();
        self.set_mass(
            body,
            Some(&Mass { mass, inertia: inertia.at_least(Vec3::splat(least)).at_most(Vec3::splat(most)), ..old }),
        )
    }

    pub(super) fn set_mass_reserved(&mut self, body: u32, mass: Option<Mass>) {
        if mass != self.state.given_mass(self.state.bodies[body].motion) {
            let motion = self.own_motion(body);
            self.state.give_mass(motion, mass);
            self.weigh(body);
        }
    }

    fn redefine_body(&mut self, body: u32, def: &BodyDef) {
        self.state.bodies[body].user_data = def.user_data;
        if def.is_enabled == 0 {
            self.enable_body(body, false);
        }
        let settings = BodySettings::of(def);
        if settings != self.state.motions[self.state.bodies[body].motion].settings {
            let motion = self.own_motion(body);
            self.state.motions[motion].settings = settings;
            self.state.graph_changed = true;
            self.state.note_welds_of(body);
            self.touch(body);
        }
        self.change_kind(body, Kind::from_constant(def.kind));
        self.teleport(body, def.pose);
        self.change_velocity(body, def.velocity);
        self.enable_body(body, def.is_enabled == 1);
    }

    fn check_kind(&self, name: &str, body: u32, kind: Kind) -> Result<()> {
        let mut colliders = self.state.colliders_of(body).filter(|_| kind == Kind::Dynamic);
        colliders.try_for_each(|collider| Self::check_can_be_dynamic(name, self.state.colliders[collider].geometry()))
    }

    pub(super) fn change_kind(&mut self, body: u32, kind: Kind) {
        if kind == self.state.bodies[body].kind {
            return;
        }
        let was_enabled = self.state.bodies[body].is_enabled;
        self.enable_body(body, false);
        self.state.for_each_joint(body, |state, edge| colours::uncolour_joint(state, edge.item()));
        let index = self.own_motion(body);
        let motion = &mut self.state.motions[index];
        motion.is_dynamic = kind == Kind::Dynamic;
        if kind == Kind::Static {
            motion.velocity = Velocity::default();
        }
        self.state.bodies[body].kind = kind;
        self.state.for_each_joint(body, |state, edge| colours::colour_joint(state, edge.item()));
        self.weigh(body);
        self.enable_body(body, was_enabled);
    }

    pub(super) fn enable_body(&mut self, body: u32, is_enabled: bool) {
        if std::mem::replace(&mut self.state.bodies[body].is_enabled, is_enabled) == is_enabled {
            return;
        }
        let mut collider = self.state.bodies[body].first_collider;
        while collider != NONE {
            self.update_presence(collider);
            collider = self.state.colliders[collider].next;
        }
        self.state.for_each_joint(body, |state, edge| sleep::wake_joined(state, edge.item()));
        if is_enabled {
            self.touch(body);
        } else {
            let motion = self.state.bodies[body].motion;
            sleep::delist(&mut self.state, motion);
        }
    }

    pub(super) fn teleport(&mut self, body: u32, pose: Pose) {
        // The forces that held a dynamic body where it was could fling it from where it is.
        if self.state.bodies[body].pose != pose && self.state.bodies[body].kind == Kind::Dynamic {
            self.forget_forces(body);
        }
        self.place(body, pose);
    }

    /// Moves a body, and leaves it the cached forces of its contacts and joints.
    pub(super) fn place(&mut self, body: u32, pose: Pose) {
        if std::mem::replace(&mut self.state.bodies[body].pose, pose) == pose {
            return;
        }
        let mut collider = self.state.bodies[body].first_collider;
        while collider != NONE {
            self.wake_unpaired_near(collider);
            collider = self.state.colliders[collider].next;
        }
        self.stir_fluids_on(body);
        self.state.for_each_collider(body, |state, collider| {
            if state.colliders[collider].is_present {
                self.broad.shift(collider, &self.swept_bounds.bounds_at_rest(state, collider), Default::default());
            }
            state.for_each_pair(collider, |state, edge| {
                sleep::wake_touching(state, edge.item());
                pairs::refresh(state, edge.item());
            });
        });
        self.stir_fluids_on(body);
        self.state.for_each_joint(body, |state, edge| {
            sleep::wake_joined(state, edge.item());
            paths::find_place(state, edge.item());
        });
        self.touch(body);
    }

    /// Empties the cache of a body's contacts and joints.
    pub(super) fn forget_forces(&mut self, body: u32) {
        self.state.for_each_joint(body, |state, edge| state.scale_joint_forces(edge.item(), 0.0));
        self.state.for_each_collider(body, |state, collider| {
            state.for_each_pair(collider, |state, edge| {
                let mut manifold = state.pairs[edge.item()].first_manifold;
                while manifold != NONE {
                    state.manifolds[manifold].scale_forces(0.0);
                    manifold = state.manifolds[manifold].next;
                }
            });
        });
    }

    /// Wakes a body after an edit, and has the next step predict its motion again.
    pub(super) fn touch(&mut self, body: u32) {
        let motion = self.state.bodies[body].active_motion();
        sleep::wake(&mut self.state, motion);
        self.swept_bounds.mark_edited(&mut self.state, motion);
    }

    fn own_motion(&mut self, body: u32) -> u32 {
        if self.state.bodies[body].motion == STILL {
            self.state.bodies[body].motion = self.state.add_motion(body);
        }
        self.state.bodies[body].motion
    }
}
