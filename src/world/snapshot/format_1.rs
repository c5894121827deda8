//! The migration of format 1, which stored the records of simulation version 1 as they lay in memory.
//!
//! These structs name every field that it had, and skip the private ones. They never change.

use super::logical::{LogicalWorld, NumberedParam};
use crate::api::*;
use crate::error::Result;
use crate::math::{Frame, Pose, Quat, Vec3};
use crate::memory;
use crate::persist::{Blank, Portable, Reader, Skipped, damaged, portable_fields, stored};
use crate::state::logical::*;
use crate::state::{BodySettings, JointOptions, Kind, Override, Target};
use std::sync::Arc;

/// The index of no controls, and that of the mover which static bodies shared.
const NO_CONTROLS: u32 = u32::MAX;
const STILL: u32 = 0;

/// The defaults of the first parameters, by solver, and those of the rest.
const OWN_DEFAULTS: [[f64; 10]; 6] = [
    [4.0, 1.0, 1.0, 45.0, 10.0, 90.0, 2.0, 0.2, 0.0, 1e-3],
    [4.0, 8.0, 0.0, 0.0, 10.0, 120.0, 2.0, 0.05, 0.002, 1e-3],
    [2.0, 16.0, 0.0, 0.0, 10.0, 120.0, 2.0, 0.2, 0.002, 1e-3],
    [4.0, 8.0, 0.0, 0.0, 10.0, 120.0, 2.0, 0.05, 0.002, 1e-3],
    [1.0, 6.0, 0.0, 0.0, 10.0, 0.0, 2.0, 0.2, 0.002, 1e-5],
    [1.0, 20.0, 0.0, 0.0, 10.0, 0.0, 2.0, 0.2, 0.002, 1e-5],
];
const SHARED_DEFAULTS: [f64; 26] = [
    3.0, 0.02, 0.0, 0.0, 0.0, 0.0, 1e-5, 1.0, 1.0, 1.0, 0.5, 1.0, 1.0, 1e6, 25.0, 1.0, 0.0, 5.0, 0.0, 0.01, 0.0, 0.0,
    0.0, 0.0, 15.0, 7.0,
];

#[derive(Default)]
struct Slab<T> {
    items: Vec<T>,
    free: Vec<u32>,
}

#[derive(Default)]
struct Pool<T> {
    slab: Slab<T>,
    generations: Vec<u32>,
}

portable_fields! {
    @[T: Portable + Blank] Slab<T> { items, free }
    @[T: Portable + Blank] Pool<T> { slab, generations }
}

struct OldParams {
    solver: u32,
    values: [f64; 36],
}

impl Default for OldParams {
    fn default() -> Self {
        OldParams { solver: 0, values: [0.0; 36] }
    }
}

portable_fields! { OldParams { solver, values } }

stored! {
    struct OldWorld {
        simulation_version: u32, settings: WorldDef, params: OldParams, state: OldState, forecast: OldForecast,
        moved: Vec<Body>, failed: Vec<Body>,
        broad: Skipped,
    }
    struct OldForecast { step: f32, gravity: Skipped, fall: Skipped, max_linear_speed: Skipped, edited: Skipped }
    struct OldState {
        records: OldRecords, colliders_of: Vec<Vec<u32>>, joints_of: Vec<Vec<u32>>, pairs: Slab<OldPair>,
        manifolds: Slab<OldManifold>, ignored: Vec<[u32; 2]>, materials: Vec<NumberedMaterial>,
        pairs_of: Skipped, contacts: Skipped,
    }
    struct OldRecords {
        bodies: Pool<OldBody>, movers: Slab<OldMover>, given_masses: Vec<Option<Mass>>, awake: Vec<u32>,
        colliders: Pool<LogicalCollider>, joints: Pool<OldJoint>, controls: Slab<OldControls>,
        broken_joints: Vec<Joint>, vehicles: Vec<OldVehicle>, characters: Vec<OldCharacter>, targets: Vec<Target>,
        materials: OldMaterials, events: OldEvents,
        travel: Skipped, active_pairs: Skipped, waiting: Skipped, steps_to_review: Skipped, steps_to_sort: Skipped,
    }
    struct OldBody { pose: Pose, mover: u32, kind: Kind, is_enabled: bool, user_data: u64 }
    struct OldMover {
        settings: BodySettings, velocity: Velocity, force: Vec3, torque: Vec3, was_asleep: bool, rest_time: f32,
        inertia: Skipped, core_reach: Skipped, reach: Skipped, box_room: Skipped, rest_shift: Skipped,
        rest_turn: Skipped, choice: Skipped, walks_freely: Skipped, is_edited: Skipped, is_reshaped: Skipped,
        inner_radius: Skipped, last_turn: Skipped, rebound: Skipped,
    }
    struct OldJoint {
        kind: u8, bodies: [u32; 2], frames: [Frame; 2], locked_axes: u8, collide_connected: bool, is_enabled: bool,
        user_data: u64, reaction: Reaction, cached: Reaction, controls: u32,
        colour: Skipped, is_driven: Skipped,
    }
    struct OldControls {
        options: JointOptions, target_rotation: Option<Quat>, axes: [LogicalAxis; AXES],
        used_axes: Skipped, is_travelling: Skipped,
    }
    struct OldVehicle {
        body: u32, def: VehicleDef, input: VehicleInput, gear: i32, shifting: f32, engine_speed: f32,
        wheels: Vec<OldWheel>,
    }
    struct OldWheel {
        def: WheelDef, joint: u32, report: WheelState, angle: f32, traction: [f32; 2],
        heading: Skipped, grip: Skipped, yielding: Skipped,
    }
    struct OldCharacter {
        body: u32, capsule: Collider, joint: u32, def: CharacterDef, input: CharacterInput, report: CharacterState,
        pose: Pose, velocity: Vec3, is_stale: bool,
        ground_pose: Skipped, contact_normal: Skipped, belt: Skipped, level: Skipped, is_struck: Skipped,
    }
    struct OldMaterials { pairs: Vec<Override> }
    struct OldEvents { ready: Vec<Event>, pending: Vec<Event>, idled: Skipped, stirred: Skipped }
    struct OldPair {
        colliders: [u32; 2], manifolds: Vec<u32>, has_begun: bool, is_muted: bool, slack: Option<f32>,
        axis: Skipped, cache: Skipped,
    }
    struct OldManifold {
        plane: OldPlane, levers: [Vec3; 2], points: Vec<OldPoint>, grip: OldGrip, tread: Option<OldTread>,
        materials: [u16; 2],
        colour: Skipped,
    }
    struct OldPlane {
        normal: Vec3,
        friction: Skipped, static_friction: Skipped, restitution: Skipped, rounding: Skipped,
    }
    struct OldPoint { offset: [f32; 2], gap: f32, force: f32, id: u32 }
    struct OldGrip { friction: Vec3, impulse: f32, slip: Vec3 }
    struct OldTread { torque: Vec3, rolling: Skipped, spinning: Skipped, velocity: Skipped }
}

/// Returns the simulation version of the bytes, and their logical state.
#[inline(never)]
pub(super) fn migrate(reader: Reader) -> Result<(u32, LogicalWorld)> {
    let OldWorld { simulation_version, settings, params, mut state, forecast, moved, failed, .. } = reader.whole()?;
    let own = OWN_DEFAULTS.get(params.solver as usize).into_iter().flatten();
    let logical = LogicalWorld {
        settings,
        solver: params.solver,
        params: NumberedParam::all_but_defaults(&params.values, own.copied().chain(SHARED_DEFAULTS)),
        pairs: pairs(std::mem::take(&mut state.pairs), std::mem::take(&mut state.manifolds))?,
        state: logical_state(state)?,
        step: forecast.step,
        moved,
        failed,
    };
    Ok((simulation_version, logical))
}

/// The items of a slab that are in use, each of which one owner may take.
struct Unclaimed<T> {
    noun: &'static str,
    items: Vec<Option<T>>,
}

impl<T> Unclaimed<T> {
    fn new(noun: &'static str, slab: Slab<T>) -> Result<Self> {
        let mut unclaimed = Unclaimed { noun, items: slab.items.into_iter().map(Some).collect() };
        slab.free.into_iter().try_for_each(|index| unclaimed.take(index).map(drop))?;
        Ok(unclaimed)
    }

    fn take(&mut self, index: u32) -> Result<T> {
        let item = self.items.get_mut(index as usize).and_then(Option::take);
        item.ok_or_else(|| damaged(format_args!("{} {index} does not exist, or has two owners", self.noun)))
    }
}

impl<T> Pool<T> {
    fn into_slots<U>(self, convert: impl FnMut(T) -> Result<U>) -> Result<Slots<U>> {
        memory::check_memory_for("loading", self.slab.items.len(), 2 * size_of::<U>())?;
        let items = self.slab.items.into_iter().map(convert).collect::<Result<_>>()?;
        Ok(Slots { items, generations: self.generations, free: self.slab.free })
    }
}

fn logical_state(old: OldState) -> Result<LogicalState> {
    let OldState { records, colliders_of, joints_of, ignored, materials, .. } = old;
    let (mut movers, mut awake) = (Unclaimed::new("mover", records.movers)?, records.awake);
    awake.sort_unstable();
    let mut lists = colliders_of.into_iter().zip(joints_of);
    let bodies = records.bodies.into_slots(|OldBody { pose, mover, kind, is_enabled, user_data }| {
        let (colliders, joints) = lists.next().ok_or_else(|| damaged("a body has no lists"))?;
        let motion = (mover != STILL).then(|| movers.take(mover)).transpose()?.map(|old| {
            let OldMover { settings, velocity, force, torque, was_asleep, rest_time, .. } = old;
            let mass = records.given_masses.get(mover as usize).copied().flatten();
            let is_awake = awake.binary_search(&mover).is_ok();
            LogicalMotion { settings, mass, velocity, force, torque, is_awake, was_asleep, rest_time }
        });
        Ok(LogicalBody { pose, kind, is_enabled, user_data, colliders, joints, motion })
    })?;
    let mut controls = Unclaimed::new("joint's controls", records.controls)?;
    Ok(LogicalState {
        bodies,
        colliders: records.colliders.into_slots(Ok)?,
        joints: records.joints.into_slots(|old| joint(old, &mut controls))?,
        vehicles: records.vehicles.into_iter().map(vehicle).collect(),
        characters: records.characters.into_iter().map(character).collect(),
        targets: records.targets,
        materials,
        material_pairs: records.materials.pairs,
        ignored,
        events: records.events.ready,
        pending_events: records.events.pending,
        broken_joints: records.broken_joints,
        ..LogicalState::default()
    })
}

fn joint(old: OldJoint, controls: &mut Unclaimed<OldControls>) -> Result<LogicalJoint> {
    let OldJoint { kind, bodies, frames, locked_axes, collide_connected, is_enabled, user_data, reaction, .. } = old;
    let controls = (old.controls != NO_CONTROLS).then(|| controls.take(old.controls)).transpose()?;
    Ok(LogicalJoint {
        kind,
        bodies,
        frames,
        locked_axes,
        collide_connected,
        is_enabled,
        user_data,
        reaction,
        locked_reaction: old.cached,
        controls: controls.map(|OldControls { options, target_rotation, axes, .. }| {
            Arc::new(LogicalControls { options, target_rotation, axes, ..LogicalControls::default() })
        }),
    })
}

fn vehicle(OldVehicle { body, def, input, gear, shifting, engine_speed, wheels }: OldVehicle) -> LogicalVehicle {
    let wheel = |old: OldWheel| {
        let OldWheel { def, joint, report, angle, traction, .. } = old;
        LogicalWheel { def, joint, state: report, angle, traction, ..LogicalWheel::default() }
    };
    LogicalVehicle { body, def, input, gear, shifting, engine_speed, wheels: wheels.into_iter().map(wheel).collect() }
}

fn character(old: OldCharacter) -> LogicalCharacter {
    let OldCharacter { body, capsule, joint, def, input, report, pose, velocity, is_stale, .. } = old;
    LogicalCharacter { body, capsule, joint, def, input, state: report, pose, velocity, is_stale }
}

fn pairs(pairs: Slab<OldPair>, manifolds: Slab<OldManifold>) -> Result<Vec<LogicalPair>> {
    let (mut manifolds, mut logical) = (Unclaimed::new("manifold", manifolds)?, Vec::new());
    for old in Unclaimed::new("pair", pairs)?.items.into_iter().flatten() {
        let own = old.manifolds.iter().map(|&index| manifolds.take(index).map(manifold)).collect::<Result<_>>()?;
        let is_stale = old.slack.is_none() && !old.is_muted;
        let pair = LogicalPair { colliders: old.colliders, has_begun: old.has_begun, is_stale, manifolds: own };
        logical.extend(pair.is_worth_storing().then_some(pair));
    }
    Ok(logical)
}

fn manifold(old: OldManifold) -> LogicalManifold {
    let (normal, OldGrip { friction, impulse, slip }) = (old.plane.normal, old.grip);
    let tangents = normal.tangents();
    let in_world = |first: f32, second: f32| -> Vec3 { tangents[0] * first + tangents[1] * second };
    let point = |OldPoint { offset, gap, force, id }| LogicalPoint {
        offset: in_world(offset[0], offset[1]),
        gap,
        force,
        feature: id,
    };
    LogicalManifold {
        normal,
        centre: old.levers[1],
        points: old.points.into_iter().map(point).collect(),
        materials: old.materials,
        impulse,
        friction: in_world(friction.x, friction.y),
        spinning_torque: friction.z,
        rolling_torque: old.tread.map(|tread| tread.torque),
        slip: in_world(slip.x, slip.y),
        turn: slip.z,
    }
}
