//! Whether settings are ones that a caller could have made, and whether lists that are searched are in order.

use super::{Check, World};
use crate::api::*;
use crate::geometry::Geometry;
use crate::math::{Pose, Real, Vec3};
use crate::solver::MOST_LEVEL;
use crate::state::Locks;
use crate::state::{AxisControl, JointRecord, NONE, Ragdoll, STILL, State, WORLD_BODY};

/// A sweep may leave a body a little past the farthest place that a caller can give.
fn is_pose(pose: &Pose) -> bool {
    check::pose("pose", &Pose { position: pose.position * 0.5, ..*pose })
        .is_ok_and(|same| same.rotation == pose.rotation)
}

pub(super) fn check_bodies(world: &World) -> Check {
    let state = &world.state;
    for body in state.bodies.indices() {
        let (record, motion) = (&state.bodies[body], &state.motions[state.bodies[body].motion]);
        ensure!(is_pose(&record.pose), body);
        ensure!(motion.velocity.linear.is_finite() && motion.velocity.angular.is_finite(), body);
        let def = world.body_def(state.bodies.handle(body));
        let settings =
            def.and_then(|def| BodyDef { pose: Pose::default(), velocity: Velocity::default(), ..def }.checked());
        ensure!(settings.is_ok(), body, settings);
        ensure!(motion.inertia.mass >= 0.0 && motion.inertia.inverse_mass >= 0.0, body);
        ensure!(motion.core_reach >= 0.0 && motion.reach >= 0.0 && motion.inner_radius >= 0.0, body);
        ensure!(motion.core_extent.abs() == motion.core_extent, body);
        ensure!(Locks::ALL.iter().all(|&locks| motion.demand.level(locks) <= MOST_LEVEL), body);
    }
    ensure!(state.given_masses.len() <= state.motions.len());
    for (motion, mass) in (0..).zip(state.given_masses.iter()).filter_map(|(motion, mass)| Some((motion, (*mass)?))) {
        let is_in_use = motion != STILL && state.bodies[state.motions[motion].body].motion == motion;
        ensure!(is_in_use && mass.checked() == Ok(mass), motion);
    }
    for collider in state.colliders.indices() {
        let record = &state.colliders[collider];
        let def = world.check_collider(record.body, record.geometry(), &record.def());
        ensure!(def.as_ref().is_ok_and(|def| def.frame == *record.frame()), collider, def);
        let scale = record.def().scale;
        ensure!(
            Geometry::check_scale(scale).is_ok() && (record.original().is_none() || scale != Vec3::splat(1.0)),
            collider,
            scale
        );
        ensure!(record.unscaled().shape().is_solid() == record.shape().is_solid(), collider);
    }
    ensure!(
        state.bodies.live_count() <= MAX_BODIES as usize + 1 && state.colliders.live_count() <= MAX_COLLIDERS as usize
    );
    ensure!(state.targets.values().all(|target| is_pose(&target.pose)));
    ensure!(world.failed.is_sorted() && world.swept_bounds.is_valid(state));
    ensure!(state.materials.is_valid() && state.ignored.is_valid());

    let events = &state.events;
    ensure!(events.pending.iter().chain(&events.ready).all(|event| event.kind <= EVENT_WAKE));
    ensure!(events.stirred.iter().all(|&motion| (motion as usize) < state.motions.len()));
    ensure!(events.idled.iter().all(|&pair| (pair as usize) < state.pairs.len()));
    Ok(())
}

pub(super) fn check_joints(world: &World) -> Check {
    let state = &world.state;
    for joint in state.joints.indices() {
        let (record, controls) = (&state.joints[joint], world.controls(joint));
        // A new joint takes some of its settings from where its bodies are and what they weigh, however extreme.
        let def = world.joint_def(state.joints.handle(joint));
        let def = def.and_then(|def| world.check_joint(&JointDef { anchor_a: def.anchor_a * 0.5, ..def }));
        let is_kept = |(def, bodies): &(JointDef, _)| {
            ([def.frame_a, def.frame_b], *bodies, JointRecord::locks_of(def))
                == (record.frames, record.bodies, record.locked_axes)
        };
        ensure!(def.as_ref().is_ok_and(is_kept), joint, def);
        ensure!(record.controls != NONE || matches!(record.kind.into(), JOINT_BALL | JOINT_FIXED), joint);
        ensure!(
            controls.target_rotation.is_none_or(|rotation| check::rotation("rotation", rotation) == Ok(rotation)),
            joint
        );
        ensure!(controls.used_axes == controls.axes_in_use(record), joint);
        ensure!(controls.path.is_none() || u32::from(record.kind) == JOINT_PATH, joint);
        for (axis, &AxisControl { def, .. }) in controls.axes.iter().enumerate() {
            let [lower, upper] = [def.lower, def.upper].map(|limit| limit.at_most(FARTHEST));
            let [max_force, stiffness, damping] =
                [def.max_force, def.stiffness, def.damping].map(|size| size.at_most(MAX_MAGNITUDE));
            let checked = AxisDef { lower, upper, max_force, stiffness, damping, ..def }.checked();
            ensure!(checked.is_ok() && def.lower <= def.upper, joint, axis, checked);
        }
    }
    Ok(())
}

pub(super) fn check_vehicles(state: &State) -> Check {
    ensure!(state.vehicles.is_sorted_by(|first, second| first.body < second.body));
    for vehicle in &state.vehicles {
        let (body, def) = (vehicle.body, vehicle.def.checked());
        ensure!(is_named(state, body) && def == Ok(vehicle.def), body, def);
        // The gearbox may have lost gears since the input was set.
        ensure!(vehicle.input.checked(VEHICLE_MAX_GEARS).is_ok(), body);
        ensure!((-1..=vehicle.def.gear_count as i32).contains(&vehicle.gear), body);
        ensure!(vehicle.wheels.len() <= VEHICLE_MAX_WHEELS as usize, body);
        for wheel in &vehicle.wheels {
            let def = wheel.def.checked();
            ensure!(def.is_ok() && wheel.input.checked().is_ok(), body, def);
            check_foothold(state, wheel.joint, body)?;
        }
    }
    Ok(())
}

pub(super) fn check_characters(state: &State) -> Check {
    ensure!(state.characters.is_sorted_by(|first, second| first.body < second.body));
    for character in &state.characters {
        let (body, def, report) = (character.body, character.def.checked(), &character.report);
        ensure!(is_named(state, body) && state.bodies[body].motion != STILL, body);
        ensure!(def.is_ok() && character.input.checked().is_ok(), body, def);
        ensure!(report.is_crouching <= 1 && report.is_hindered <= 1, body);
        ensure!(is_pose(&character.pose) && is_pose(&character.ground_pose), body);
        ensure!(
            state.colliders.get(character.capsule).is_none_or(|capsule| state.colliders[capsule].body == body),
            body
        );
        check_foothold(state, character.joint, body)?;
    }
    Ok(())
}

pub(super) fn check_ragdolls(state: &State) -> Check {
    ensure!(state.ragdolls.is_sorted_by(|first, second| first.root < second.root));
    for Ragdoll { root, joint_friction, target_age, bones, .. } in &state.ragdolls {
        ensure!(is_named(state, *root) && *joint_friction >= 0.0 && *target_age >= 0.0, root);
        ensure!(bones.len() <= MAX_BONES as usize, root);
        ensure!(bones.first().is_some_and(|bone| (bone.body, bone.joint.id) == (state.bodies.handle(*root), 0)), root);
        for (index, bone) in (0..).zip(bones) {
            ensure!(if index == 0 { bone.parent == NO_INDEX } else { bone.parent < index }, root, index);
            ensure!(bone.drive.checked().is_ok() && is_pose(&bone.target), root, index);
            ensure!(is_pose(&Pose { rotation: bone.last_rotation, ..Pose::default() }), root, index);
        }
    }
    Ok(())
}

pub(super) fn check_fluids(state: &State) -> Check {
    for (&id, def) in &state.fluids {
        ensure!(id == 0 || state.bodies.get(Body { id }).or(state.colliders.get(Collider { id })).is_some(), id);
        ensure!(def.checked() == Ok(*def), id);
    }
    Ok(())
}

fn is_named(state: &State, body: u32) -> bool {
    (body as usize) < state.bodies.len() && state.bodies.handle(body).id != 0
}

/// Its frames and drives are set again before each step that uses it.
fn check_foothold(state: &State, joint: u32, body: u32) -> Check {
    let record = &state.joints[joint];
    ensure!(record.kind == JointRecord::TYRE && record.locked_axes == 0 && record.controls != NONE, joint);
    ensure!(record.bodies[1] == body && record.bodies[0] != body, joint);
    ensure!(record.is_enabled || record.bodies[0] == WORLD_BODY, joint);
    let controls = &state.controls[record.controls];
    ensure!(matches!(controls.used_axes, JointRecord::POINT | JointRecord::BALANCED), joint);
    ensure!(controls.target_rotation.is_none() && controls.path.is_none(), joint);
    ensure!(controls.options == Default::default(), joint);
    ensure!(controls.axes.iter().all(|axis| axis.def.drive <= DRIVE_SPRING && axis.def.has_limit <= 1), joint);
    Ok(())
}
