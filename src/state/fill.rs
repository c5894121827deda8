//! Puts the logical state into records. Every index that comes out of here is in range; whether the parts agree with
//! each other is for the validator to say.

use super::logical::*;
use super::slots::Live;
use super::*;
use crate::api::{Handle, material_number};
use crate::error::Result;
use crate::geometry::{Path, Shape};
use crate::math::{Frame, Vec3};
use crate::memory;
use crate::persist::{as_damage, damaged};

/// A generous bound on the bytes that go with a body, a collider or a joint.
const RECORD: usize = 1024;

impl LogicalState {
    /// `state` is either new or has the private fields. The records that it lacks are made, with default private
    /// fields.
    pub fn fill(self, state: &mut State) -> Result<()> {
        let records = self.bodies.items.len() + self.colliders.items.len() + self.joints.items.len();
        memory::check_memory_for("loading", records, RECORD)?;
        let bodies = self.bodies.lay_out(&mut state.bodies)?;
        let colliders = self.colliders.lay_out(&mut state.colliders)?;
        let joints = self.joints.lay_out(&mut state.joints)?;

        state.fill_bodies(&self.bodies.items, &bodies)?;
        state.fill_vehicles(&self.vehicles);
        state.fill_characters(&self.characters, &bodies)?;
        let members = bodies.lists(self.bodies.items.iter().map(|body| &body.colliders), &colliders)?;
        colliders.expect_all(members.iter().map(|&(_, collider)| collider))?;
        for (body, collider) in members {
            state.fill_collider(body, collider, &self.colliders.items[collider as usize])?;
        }
        state.fill_joints(&self.joints.items, &joints, &bodies)?;
        for (body, joint) in bodies.lists(self.bodies.items.iter().map(|body| &body.joints), &joints)? {
            let side = usize::from(state.joints[joint].bodies[1] == body);
            state.joints.link(&mut state.bodies[body].first_joint, Edge::new(joint, side));
        }

        for [first, second] in self.ignored {
            state.ignored.set([colliders.find(first)?, colliders.find(second)?], true);
        }
        for NumberedMaterial { number, def } in self.materials {
            state.materials.set(material_number("a material's number", number).map_err(as_damage)?, Some(def));
        }
        for NamedBody { body, name } in self.names {
            state.set_name(state.bodies.find("a named body", body).map_err(as_damage)?, name);
        }
        state.fluids = self.fluids.into_iter().map(|fluid| (fluid.owner, fluid.def)).collect();
        state.ragdolls = self.ragdolls;
        state.materials.pairs = self.material_pairs;
        state.targets = self.targets.into_iter().map(|target| (target.body, target)).collect();
        (state.events.ready, state.events.pending) = (self.events, self.pending_events);
        state.broken_joints = self.broken_joints;
        Ok(())
    }
}

impl<T> Slots<T> {
    /// Gives a pool these slots.
    fn lay_out<H: Handle, R: Default + Clone>(&self, pool: &mut Pool<H, R>) -> Result<Live> {
        pool.slab.items.resize(self.items.len(), R::default());
        (pool.slab.free, pool.generations) = (self.free.clone().into(), self.generations.clone().into());
        Live::of_pool(pool)
    }
}

impl State {
    fn fill_bodies(&mut self, logical: &[LogicalBody], bodies: &Live) -> Result<()> {
        let motions = Live::of("motion state", &mut self.motions)?;
        motions.expect_one_for_each("travels", self.travel.len())?;
        (self.bodies[bodies.find(WORLD_BODY)?], self.motions[motions.find(STILL)?]) = Default::default();
        self.awake_slot = vec![NONE; self.motions.len()].into();
        for (slot, &motion) in (0..).zip(&self.awake) {
            self.awake_slot[motions.find(motion)? as usize] = slot;
        }
        for body in bodies.indices().filter(|&body| body != WORLD_BODY) {
            let (logical, record) = (&logical[body as usize], &mut self.bodies[body]);
            (record.pose, record.kind) = (logical.pose, logical.kind);
            (record.is_enabled, record.user_data) = (logical.is_enabled, logical.user_data);
            match (motions.find(record.motion)?, &logical.motion) {
                (STILL, None) => {}
                (_, None) => return Err(damaged(format_args!("body {body} has a motion state, but no values for it"))),
                (_, Some(stored)) => self.fill_motion(body, stored),
            }
        }
        Ok(())
    }

    fn fill_motion(&mut self, body: u32, stored: &LogicalMotion) {
        if self.bodies[body].motion == STILL {
            self.bodies[body].motion = self.add_motion(body);
        }
        let BodyRecord { motion, kind, .. } = self.bodies[body];
        let LogicalMotion { settings, mass, velocity, force, torque, is_awake, was_asleep, rest_time } = *stored;
        let (is_dynamic, private) = (kind == Kind::Dynamic, self.motions[motion]);
        self.motions[motion] =
            MotionState { body, is_dynamic, settings, velocity, force, torque, was_asleep, rest_time, ..private };
        self.give_mass(motion, mass);
        if is_awake && !self.is_awake(motion) {
            self.awake_slot[motion as usize] = self.awake.len() as u32;
            self.awake.push(motion);
        }
    }

    fn fill_collider(&mut self, body: u32, collider: u32, logical: &LogicalCollider) -> Result<()> {
        self.link_collider(body, collider);
        let (record, owner) = (&mut self.colliders[collider], &self.bodies[body]);
        (record.placement, record.settings) = (logical.placement.clone(), logical.settings);
        record.is_offset = *record.frame() != Frame::IDENTITY;
        record.is_present = owner.is_enabled && record.settings.is_enabled;
        record.geometry = Some(match (&logical.geometry, record.original()) {
            (Some(geometry), None) => geometry.clone(),
            (Some(geometry), Some(unscaled)) if matches!(unscaled.shape(), Shape::Compound(_)) => geometry.clone(),
            (None, Some(unscaled)) if !matches!(unscaled.shape(), Shape::Compound(_)) => {
                unscaled.scaled(record.def().scale).map_err(as_damage)?
            }
            _ => return Err(damaged(format_args!("collider {collider} has no shape, or one too many"))),
        });
        Ok(())
    }

    fn fill_joints(&mut self, logical: &[LogicalJoint], joints: &Live, bodies: &Live) -> Result<()> {
        const CONTROLS: &str = "joint's controls";
        joints.expect_all(self.all_joints())?;
        let controls = Live::of(CONTROLS, &mut self.controls)?;
        for joint in joints.indices() {
            let (logical, record) = (&logical[joint as usize], &mut self.joints[joint]);
            record.bodies = [bodies.find(logical.bodies[0])?, bodies.find(logical.bodies[1])?];
            (record.kind, record.frames, record.locked_axes) = (logical.kind, logical.frames, logical.locked_axes);
            (record.collide_connected, record.is_enabled) = (logical.collide_connected, logical.is_enabled);
            (record.reaction, record.cached) = (logical.reaction, logical.locked_reaction);
            record.user_data = logical.user_data;
            let Some(logical) = &logical.controls else { continue };
            record.controls = match record.controls {
                NONE => self.controls.insert(Controls::default()),
                index => controls.find(index)?,
            };
            let own = &mut self.controls[record.controls];
            (own.options, own.target_rotation) = (logical.options, logical.target_rotation);
            if !logical.path.is_empty() {
                own.path = Some(Path::new(&logical.path, logical.is_path_closed).map_err(as_damage)?.into());
            }
            for (axis, logical) in own.axes.iter_mut().zip(&logical.axes) {
                (axis.def, axis.position, axis.forces) = (logical.def, logical.position, logical.forces);
            }
        }
        let claimed = joints.indices().map(|joint| self.joints[joint].controls).filter(|&controls| controls != NONE);
        Live::of(CONTROLS, &mut self.controls)?.expect_all(claimed)
    }

    fn fill_vehicles(&mut self, logical: &[LogicalVehicle]) {
        self.vehicles.resize_with(logical.len(), Vehicle::default);
        for (vehicle, logical) in self.vehicles.iter_mut().zip(logical) {
            (vehicle.body, vehicle.def, vehicle.input) = (logical.body, logical.def, logical.input);
            (vehicle.gear, vehicle.shifting) = (logical.gear, logical.shifting);
            vehicle.engine_speed = logical.engine_speed;
            vehicle.wheels.resize_with(logical.wheels.len(), Wheel::default);
            for (wheel, logical) in vehicle.wheels.iter_mut().zip(&logical.wheels) {
                let LogicalWheel { def, input, joint, state, angle, traction } = *logical;
                *wheel = Wheel { def, input, joint, report: state, angle, traction, ..*wheel };
            }
        }
    }

    fn fill_characters(&mut self, logical: &[LogicalCharacter], bodies: &Live) -> Result<()> {
        self.characters.resize_with(logical.len(), Character::default);
        for (character, logical) in self.characters.iter_mut().zip(logical) {
            let LogicalCharacter { body, capsule, joint, def, input, state, pose, velocity, is_stale } = *logical;
            *character =
                Character { body, capsule, joint, def, input, report: state, pose, velocity, is_stale, ..*character };
            let motion = &mut self.motions[self.bodies[bodies.find(body)?].motion];
            (motion.is_character, motion.is_soft) = (true, def.separation_speed > 0.0);
        }
        Ok(())
    }
}

impl LogicalManifold {
    /// One that a pair can inherit from, with its surface effect. It has no surface, so the pair must be collided
    /// before it is solved. `apart` leads from the first body's centre of mass to the second's.
    pub fn to_manifold(&self, apart: Vec3) -> Result<(Manifold, Option<Pack>)> {
        let (normal, count, tangents) = (self.normal, self.points.len(), self.normal.tangents());
        if !(1..=MAX_POINTS).contains(&count) {
            return Err(damaged(format_args!("a manifold has {count} points; expected 1 to {MAX_POINTS}")));
        }
        let in_plane = |vector: Vec3, about: f32| Vec3::new(vector.dot(tangents[0]), vector.dot(tangents[1]), about);
        let (friction, slip) = (in_plane(self.friction, self.spinning_torque), in_plane(self.slip, self.turn));
        let mut manifold = Manifold {
            plane: Pack(Plane { normal, ..Plane::default() }.columns()),
            levers: Pack(Levers([apart + self.centre, self.centre]).columns()),
            friction_cache: Pack(FrictionCache { friction, impulse: self.impulse, slip }.columns()),
            materials: self.materials,
            count: count as u8,
            has_surface_effect: self.rolling_torque.is_some(),
            ..Manifold::EMPTY
        };
        for (index, point) in self.points.iter().enumerate() {
            let offset = in_plane(point.offset, 0.0);
            (manifold.offsets.0[index], manifold.offsets.0[MAX_POINTS + index]) = (offset.x, offset.y);
            (manifold.points.0[index], manifold.points.0[MAX_POINTS + index]) = (point.gap, point.force);
            manifold.ids[index] = point.feature;
        }
        Ok((
            manifold,
            self.rolling_torque.map(|torque| Pack(SurfaceEffect { torque, ..SurfaceEffect::default() }.columns())),
        ))
    }
}
