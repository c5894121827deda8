//! Takes the logical state out of a state.

use super::logical::*;
use super::*;
use crate::geometry::Shape;
use crate::math::Vec3;
use std::sync::Arc;

impl LogicalState {
    pub fn of(state: &State) -> Self {
        let numbered = |(number, def): (u32, &Option<_>)| def.map(|def| NumberedMaterial { number, def });
        LogicalState {
            bodies: slots(&state.bodies, |index| body(state, index)),
            colliders: slots(&state.colliders, |index| collider(&state.colliders[index])),
            joints: slots(&state.joints, |index| joint(state, &state.joints[index])),
            vehicles: state.vehicles.iter().map(vehicle).collect(),
            characters: state.characters.iter().map(character).collect(),
            ragdolls: state.ragdolls.clone(),
            fluids: state.fluids.iter().map(|(&owner, &def)| OwnedFluid { owner, def }).collect(),
            names: state.names.iter().filter(|named| state.bodies.get(named.body).is_some()).copied().collect(),
            targets: state.targets.values().copied().collect(),
            materials: (0..).zip(&state.materials.defs).filter_map(numbered).collect(),
            material_pairs: state.materials.pairs.clone(),
            ignored: state.ignored.pairs.keys().copied().filter(|[first, second]| first < second).collect(),
            events: state.events.ready.clone(),
            pending_events: state.events.pending.clone(),
            broken_joints: state.broken_joints.clone(),
        }
    }
}

impl LogicalPair {
    pub fn all_of(state: &State) -> Vec<Self> {
        let capture = |pair: u32| LogicalPair {
            colliders: state.pairs[pair].colliders,
            has_begun: state.events.note(pair) & HAS_BEGUN != 0,
            is_stale: state.pairs[pair].recycle_distance == Pair::STALE,
            manifolds: state.manifolds_of(pair).map(|index| manifold(state, index)).collect(),
        };
        state.pairs.live().into_iter().map(capture).filter(LogicalPair::is_worth_storing).collect()
    }

    pub fn is_worth_storing(&self) -> bool {
        self.has_begun || !self.manifolds.is_empty()
    }
}

fn slots<H, T: Default, U>(pool: &Pool<H, T>, capture: impl Fn(u32) -> U) -> Slots<U> {
    let items = (0..pool.len() as u32).map(capture).collect();
    Slots { items, generations: pool.generations.to_vec(), free: pool.free.to_vec() }
}

fn body(state: &State, body: u32) -> LogicalBody {
    let BodyRecord { pose, kind, is_enabled, user_data, motion, .. } = state.bodies[body];
    let MotionState { settings, velocity, force, torque, was_asleep, rest_time, .. } = state.motions[motion];
    let (mass, is_awake) = (state.given_mass(motion), state.is_awake(motion));
    let stored = LogicalMotion { settings, mass, velocity, force, torque, is_awake, was_asleep, rest_time };
    LogicalBody {
        pose,
        kind,
        is_enabled,
        user_data,
        colliders: state.colliders_of(body).collect(),
        joints: state.joints_of(body).map(Edge::item).collect(),
        motion: (motion != STILL).then_some(stored),
    }
}

fn collider(record: &ColliderRecord) -> LogicalCollider {
    let is_stored = record.original().is_none_or(|unscaled| matches!(unscaled.shape(), Shape::Compound(_)));
    let geometry = record.geometry.clone().filter(|_| is_stored);
    LogicalCollider { geometry, placement: record.placement.clone(), settings: record.settings }
}

fn joint(state: &State, record: &JointRecord) -> LogicalJoint {
    let JointRecord { kind, bodies, frames, locked_axes, collide_connected, is_enabled, user_data, .. } = *record;
    let controls = (record.controls != NONE).then(|| {
        let Controls { options, target_rotation, axes, ref path, .. } = state.controls[record.controls];
        let axes = axes.map(|axis| LogicalAxis { def: axis.def, position: axis.position, forces: axis.forces });
        let (path, is_path_closed) =
            path.as_ref().map(|path| (path.points.clone(), path.is_closed)).unwrap_or_default();
        Arc::new(LogicalControls { options, target_rotation, axes, path, is_path_closed })
    });
    LogicalJoint {
        kind,
        bodies,
        frames,
        locked_axes,
        collide_connected,
        is_enabled,
        user_data,
        reaction: record.reaction,
        locked_reaction: record.cached,
        controls,
    }
}

fn vehicle(vehicle: &Vehicle) -> LogicalVehicle {
    let Vehicle { body, def, input, gear, shifting, engine_speed, .. } = *vehicle;
    let wheel = |wheel: &Wheel| {
        let Wheel { def, input, joint, report, angle, traction, .. } = *wheel;
        LogicalWheel { def, input, joint, state: report, angle, traction }
    };
    LogicalVehicle {
        body,
        def,
        input,
        gear,
        shifting,
        engine_speed,
        wheels: vehicle.wheels.iter().map(wheel).collect(),
    }
}

fn character(character: &Character) -> LogicalCharacter {
    let Character { body, capsule, joint, def, input, report, pose, velocity, is_stale, .. } = *character;
    LogicalCharacter { body, capsule, joint, def, input, state: report, pose, velocity, is_stale }
}

fn manifold(state: &State, index: u32) -> LogicalManifold {
    let manifold = &state.manifolds[index];
    let (normal, friction_cache) = (manifold.normal(), FrictionCache::from(manifold.friction_cache.0));
    let tangents = normal.tangents();
    let in_world = |first: f32, second: f32| -> Vec3 { tangents[0] * first + tangents[1] * second };
    let point = |point: usize| LogicalPoint {
        offset: in_world(manifold.offsets.0[point], manifold.offsets.0[MAX_POINTS + point]),
        gap: manifold.gap(point),
        force: manifold.force(point),
        feature: manifold.ids[point],
    };
    LogicalManifold {
        normal,
        centre: Levers::from(manifold.levers.0).0[1],
        points: (0..manifold.count.into()).map(point).collect(),
        materials: manifold.materials,
        impulse: friction_cache.impulse,
        friction: in_world(friction_cache.friction.x, friction_cache.friction.y),
        spinning_torque: friction_cache.friction.z,
        rolling_torque: manifold
            .has_surface_effect
            .then(|| SurfaceEffect::from(state.surface_effects[index as usize].0).torque),
        slip: in_world(friction_cache.slip.x, friction_cache.slip.y),
        turn: friction_cache.slip.z,
    }
}
