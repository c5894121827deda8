//! The logical state: what a caller can set and read, and the impulses of contacts and joints. Any release can go on
//! from it. `capture.rs` makes it, and `fill.rs` goes the other way.
//!
//! Every name in this file is part of the format. Lists name bodies, colliders and joints by their slots.

use super::collider::Placement;
use super::materials::Override;
use super::{BodySettings, Bone, ColliderSettings, JointOptions, Kind, NamedBody, Ragdoll, Target};
use crate::api::*;
use crate::geometry::Geometry;
use crate::math::{Frame, Pose, Quat, Vec3};
use crate::persist::{Blank, Portable, fields, portable_fields, stored};
use std::sync::Arc;

/// The items of one kind of handle, with all that decides the handles of later ones.
#[derive(Default)]
pub(crate) struct Slots<T> {
    pub items: Vec<T>,
    /// Odd while a handle names the item.
    pub generations: Vec<u32>,
    /// The last is used first.
    pub free: Vec<u32>,
}

portable_fields! { @[T: Portable + Blank] Slots<T> { items, generations, free } }

stored! {
    pub(crate) struct LogicalState {
        /// The first stands for the world.
        pub bodies: Slots<LogicalBody>,
        pub colliders: Slots<LogicalCollider>,
        /// With those that stand wheels and characters on their ground, which no handle names.
        pub joints: Slots<LogicalJoint>,
        pub vehicles: Vec<LogicalVehicle>,
        pub characters: Vec<LogicalCharacter>,
        pub ragdolls: Vec<Ragdoll>,
        pub fluids: Vec<OwnedFluid>,
        pub names: Vec<NamedBody>,
        pub targets: Vec<Target>,
        pub materials: Vec<NumberedMaterial>,
        pub material_pairs: Vec<Override>,
        /// Pairs of colliders, with the lower first.
        pub ignored: Vec<[u32; 2]>,
        /// Those of the last step, and those of the edits since.
        pub events: Vec<Event>,
        pub pending_events: Vec<Event>,
        pub broken_joints: Vec<Joint>,
    }

    pub(crate) struct LogicalBody {
        pub pose: Pose,
        pub kind: Kind,
        pub is_enabled: bool,
        pub user_data: u64,
        /// Newest first.
        pub colliders: Vec<u32>,
        pub joints: Vec<u32>,
        /// None for a static body that has always had the defaults.
        pub motion: Option<LogicalMotion>,
    }

    pub(crate) struct LogicalMotion {
        pub settings: BodySettings,
        /// None if it follows from the colliders.
        pub mass: Option<Mass>,
        pub velocity: Velocity,
        /// Applied since the last step, at the centre of mass.
        pub force: Vec3,
        pub torque: Vec3,
        pub is_awake: bool,
        /// Whether the last step ended with the body asleep.
        pub was_asleep: bool,
        /// Seconds at rest.
        pub rest_time: f32,
    }

    pub(crate) struct LogicalCollider {
        /// None if scaling the placement's shape gives it. A scaled compound is stored, as it takes memory of its own,
        /// which the bytes must justify.
        pub geometry: Option<Geometry>,
        pub placement: Option<Arc<Placement>>,
        pub settings: ColliderSettings,
    }

    pub(crate) struct LogicalJoint {
        pub kind: u8,
        pub bodies: [u32; 2],
        pub frames: [Frame; 2],
        pub locked_axes: u8,
        pub collide_connected: bool,
        pub is_enabled: bool,
        pub user_data: u64,
        /// What it applied to the second body over the last step, and what its locked axes did in the last substep.
        pub reaction: Reaction,
        pub locked_reaction: Reaction,
        /// None while it has only the defaults.
        pub controls: Option<Arc<LogicalControls>>,
    }

    #[derive(Clone)]
    pub(crate) struct LogicalControls {
        pub options: JointOptions,
        pub target_rotation: Option<Quat>,
        pub axes: [LogicalAxis; AXES],
        /// Empty if it has none.
        pub path: Vec<PathPoint>,
        pub is_path_closed: bool,
    }

    #[derive(Clone)]
    pub(crate) struct LogicalAxis {
        pub def: AxisDef,
        /// Of a twist or a gear, with its whole turns, or along a path.
        pub position: f32,
        /// What the drive, the friction and the limit applied in the last substep.
        pub forces: [f32; 3],
    }

    pub(crate) struct LogicalVehicle {
        pub body: u32,
        pub def: VehicleDef,
        pub input: VehicleInput,
        pub gear: i32,
        /// Seconds until the gear engages.
        pub shifting: f32,
        pub engine_speed: f32,
        pub wheels: Vec<LogicalWheel>,
    }

    pub(crate) struct LogicalWheel {
        pub def: WheelDef,
        pub input: WheelInput,
        pub joint: u32,
        pub state: WheelState,
        /// How far it has rolled, from -π to π.
        pub angle: f32,
        /// The ground's force along the tyre, and across it.
        pub traction: [f32; 2],
    }

    pub(crate) struct LogicalCharacter {
        pub body: u32,
        pub capsule: Collider,
        pub joint: u32,
        pub def: CharacterDef,
        pub input: CharacterInput,
        pub state: CharacterState,
        /// As the last step left the body. A difference is the caller's doing.
        pub pose: Pose,
        pub velocity: Vec3,
        /// Whether it has yet to look for its ground.
        pub is_stale: bool,
    }

    pub(crate) struct OwnedFluid {
        /// The id of a body or a collider, or 0 for the world.
        pub owner: u64,
        pub def: FluidDef,
    }

    pub(crate) struct NumberedMaterial {
        pub number: u32,
        pub def: MaterialDef,
    }

    /// Two colliders that have contact points, or whose end is yet to be reported.
    pub(crate) struct LogicalPair {
        /// A sensor comes first, and otherwise a dynamic body comes second.
        pub colliders: [u32; 2],
        pub has_begun: bool,
        /// Whether an edit has put its points out of date.
        pub is_stale: bool,
        pub manifolds: Vec<LogicalManifold>,
    }

    /// Vectors are in world axes, and forces are those on the second body in the last substep.
    pub(crate) struct LogicalManifold {
        /// From the first body to the second.
        pub normal: Vec3,
        /// Where friction acts, from the second body's centre of mass.
        pub centre: Vec3,
        pub points: Vec<LogicalPoint>,
        pub materials: [u16; 2],
        /// Along the normal, over the whole step.
        pub impulse: f32,
        pub friction: Vec3,
        /// About the normal.
        pub spinning_torque: f32,
        /// None if nothing resists rolling or spinning, and the surface does not run.
        pub rolling_torque: Option<Vec3>,
        /// How far it has slipped from its friction anchor, and turned about the normal.
        pub slip: Vec3,
        pub turn: f32,
    }

    pub(crate) struct LogicalPoint {
        /// From the centre.
        pub offset: Vec3,
        pub gap: f32,
        pub force: f32,
        /// A hint, which a release that numbers features another way must ignore.
        pub feature: u32,
    }
}

// The logical state holds these whole, so a private field does not belong in any of them.
fields! {
    Velocity { linear, angular }
    Mass { mass, center, inertia, inertia_rotation }
    WorldDef {
        gravity, enable_sleep, sleep_speed, sleep_time, bounce_speed, max_push_out_speed, max_linear_speed,
        max_angular_speed, hit_speed, report_sleep;
        scratch struct_size, thread_count, max_simd_lanes
    }
    BodySettings { linear_damping, angular_damping, gravity_scale, locked_axes, is_bullet, is_gyroscopic, allow_sleep,
        accuracy }
    // User data is often an address, which differs between machines that are in step.
    ColliderSettings {
        density, friction, restitution, category, mask, static_friction, is_enabled, flags, group, material;
        except user_data
    }
    Placement { frame, scale, unscaled }
    Reaction { force, torque }
    JointOptions { anchors, ratio, break_force, break_torque, distance_ignores, has_square_swing }
    AxisDef {
        has_limit, lower, upper, limit_stiffness, limit_damping, limit_restitution, drive, target_position,
        target_speed, max_force, stiffness, damping, spring_units, friction;
        scratch struct_size
    }
    CharacterDef {
        radius, height, crouch_height, mass, max_slope, step_height, snap_distance, push_force, air_acceleration,
        turns_with_ground, separation_speed;
        scratch struct_size
    }
    CharacterInput { velocity, jump_speed, is_crouching, is_flying; scratch struct_size }
    CharacterState { ground_body, ground_collider, ground_position, ground_normal, ground_velocity, ground_material, footing, is_crouching, is_hindered }
    VehicleDef {
        is_automatic, mask, up, forward, torque_curve, idle_speed, max_engine_speed, engine_inertia, engine_braking,
        gear_count, gear_ratios, reverse_ratio, final_ratio, shift_up, shift_down, shift_time, differential_lock,
        has_anti_lock, has_traction_control, steering_kind, drag_area, downforce_area, max_lean, balance_frequency;
        scratch struct_size
    }
    VehicleInput { throttle, brake, hand_brake, steering, gear; scratch struct_size }
    WheelDef {
        position, radius, width, travel, frequency, damping_ratio, anti_roll, inertia, max_steer, drive_share,
        brake_torque, hand_brake_torque, friction, rolling_resistance, longitudinal, lateral, stiffness, damping;
        scratch struct_size
    }
    WheelInput { torque, brake_torque, steer; scratch struct_size }
    PathPoint { position, up }
    Ragdoll { root, joint_friction, target_age, has_new_targets, needs_aim, bones }
    Bone { body, joint, parent, drive, target, last_rotation }
    RagdollDrive { mode, frequency, damping_ratio, strength; scratch struct_size }
    FluidDef {
        density, mask, surface_position, surface_normal, has_surface, flow, pressure_drag, skin_drag, wave_damping,
        viscous_speed;
        scratch struct_size, reserved
    }
    SlipCurve { peak_slip, sliding_slip, sliding_grip }
    WheelState { pose, ground_collider, ground_position, ground_normal, ground_material, extension, load, spin, steer, longitudinal_slip, lateral_slip }
    Target { body, pose, velocity, is_reached }
    MaterialDef {
        friction, static_friction, restitution, rolling_resistance, spinning_resistance, friction_combine,
        restitution_combine, surface_velocity, one_way;
        scratch struct_size
    }
    Override { key, def }
    MaterialPairDef { friction, static_friction, restitution, rolling_resistance, spinning_resistance; scratch struct_size }
    Event {
        body_a, body_b, collider_a, collider_b, position, normal, speed, impulse, material_a, material_b, kind,
        child_a, child_b;
        except user_data_a, user_data_b
    }
}

portable_fields! { NamedBody { body, name } }

impl Blank for Mass {
    fn blank() -> Self {
        Mass { mass: 1.0, center: Vec3::ZERO, inertia: Vec3::splat(1.0), inertia_rotation: Quat::IDENTITY }
    }
}
