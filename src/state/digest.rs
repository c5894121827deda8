//! A hash of the state that is the same on every platform.

use super::edges::Neighbours;
use super::materials::Override;
use super::*;
use crate::api::*;
use crate::collide::PairCache;
use crate::geometry::Geometry;
use crate::math::{Frame, Quaternion, Sym3, Vector};
use crate::simd::Pack;

#[derive(Default)]
pub(crate) struct Hasher(pub u64);

impl Hasher {
    #[inline]
    fn word(&mut self, word: u64) {
        let mixed = (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = mixed ^ mixed >> 29;
    }
}

pub(crate) trait Digest {
    fn digest(&self, hasher: &mut Hasher);
}

macro_rules! words {
    ($($type:ty: |$value:ident| $word:expr),* $(,)?) => {$(
        impl Digest for $type {
            #[inline]
            fn digest(&self, hasher: &mut Hasher) {
                let $value = self;
                hasher.word(u64::from($word));
            }
        }
    )*};
}

words!(
    bool: |value| *value,
    u8: |value| *value,
    u16: |value| *value,
    u32: |value| *value,
    i32: |value| value.cast_unsigned(),
    u64: |value| *value,
    f32: |value| value.to_bits(),
    f64: |value| value.to_bits(),
    Kind: |kind| *kind as u8,
    Edge: |edge| edge.0,
    Body: |body| body.id,
    Collider: |collider| collider.id,
    Joint: |joint| joint.id,
    PairCache: |cache| cache.bits(),
    Geometry: |geometry| geometry.shape().fingerprint(),
);

/// Every field must be named, as hashed or after `except`, so that a new one cannot be forgotten.
macro_rules! fields {
    ($($type:ty { $($field:ident),* $(; except $($skipped:ident),*)? })*) => {$(
        impl Digest for $type {
            fn digest(&self, hasher: &mut Hasher) {
                let Self { $($field,)* $($($skipped: _,)*)? } = self;
                $($field.digest(hasher);)*
            }
        }
    )*};
}

fields! {
    Vector<f32> { x, y, z }
    Vector<f64> { x, y, z }
    Quaternion<f32> { x, y, z, w }
    Sym3 { xx, yy, zz, xy, xz, yz }
    Pose { position, rotation }
    Frame { position, rotation }
    Velocity { linear, angular }
    Mass { mass, centre, inertia, inertia_rotation }
    Params { solver, values }
    WorldDef {
        gravity, enable_sleep, sleep_speed, sleep_time, bounce_speed, max_push_out_speed, max_linear_speed,
        max_angular_speed, hit_speed, report_sleep;
        except struct_size, thread_count, max_simd_lanes
    }
    // User data is often an address, which differs between machines that are in step.
    ColliderDef {
        density, friction, restitution, category, mask, frame, scale, static_friction, is_enabled, flags, group, material;
        except struct_size, geometry, user_data, reserved
    }
    BodyRecord { pose, mover, first_collider, first_joint, kind, is_enabled; except user_data }
    BodySettings { linear_damping, angular_damping, gravity_scale, locked_axes, is_bullet, is_gyroscopic, allow_sleep,
        accuracy }
    Choice { need, is_accurate, is_new }
    Inertia { centre, inverse_mass, inverse_tensor, tensor, mass, is_round }
    Mover {
        body, velocity, force, torque, inertia, settings, core_reach, reach, rest_time, contact_colours,
        joint_colours, choice, is_dynamic, is_edited, is_reshaped, given_mass, inner_radius, last_turn, rebound,
        was_asleep
    }
    Travel { last, last_turn, next, next_turn }
    ColliderRecord { geometry, unscaled, body, next, first_pair, is_offset, is_present, def }
    JointRecord {
        bodies, frames, cached, reaction, controls, kind, locked_axes, colour, collide_connected, is_enabled,
        is_driven, links;
        except user_data
    }
    Reaction { force, torque }
    Controls { options, target_rotation, used_axes, axes }
    JointOptions { anchors, ratio, break_force, break_torque, distance_ignores, has_square_swing }
    AxisControl { def, position, forces }
    AxisDef {
        has_limit, lower, upper, limit_stiffness, limit_damping, limit_restitution, drive, target_position,
        target_speed, max_force, stiffness, damping, spring_units, friction;
        except struct_size
    }
    Vehicle { body, def, input, gear, shifting, engine_speed, wheels }
    Wheel { def, joint, report, angle, heading, grip, traction, yielding }
    VehicleDef {
        is_automatic, mask, up, forward, torque_curve, idle_speed, max_engine_speed, engine_inertia, engine_braking,
        gear_count, gear_ratios, reverse_ratio, final_ratio, shift_up, shift_down, shift_time, differential_lock,
        has_anti_lock, has_traction_control;
        except struct_size
    }
    VehicleInput { throttle, brake, hand_brake, steering, gear; except struct_size }
    WheelDef {
        position, radius, width, travel, frequency, damping_ratio, anti_roll, inertia, max_steer, drive_share,
        brake_torque, hand_brake_torque, friction, rolling_resistance, longitudinal, lateral;
        except struct_size
    }
    SlipCurve { peak_slip, sliding_slip, sliding_grip }
    WheelState { pose, ground, position, normal, material, extension, load, spin, steer, longitudinal_slip, lateral_slip }
    Rebound { shift, is_off_fixed }
    Target { body, pose, velocity, is_reached }
    Materials { defs, pairs }
    MaterialDef {
        friction, static_friction, restitution, rolling_resistance, spinning_resistance, friction_combine,
        restitution_combine, surface_velocity, one_way;
        except struct_size
    }
    Override { key, def }
    MaterialPairDef { friction, static_friction, restitution, rolling_resistance, spinning_resistance; except struct_size }
    Ignored { pairs }
    // A step of no length empties `ready`, and must leave the hash as it is.
    Events { notes, watched, idled, stirred, pending, from_edits; except ready }
    Event {
        body_a, body_b, collider_a, collider_b, position, normal, speed, impulse, material_a, material_b, kind;
        except user_data_a, user_data_b
    }
    Neighbours { previous, next }
    Pair { slack, axis, movers, colliders, first_manifold, active_slot, cache, links }
    Manifold { plane, levers, offsets, points, grip, ids, next, contact_slot, materials, colour, count, has_tread }
    Contact { manifold, movers, colour, count }
    State {
        bodies, movers, travel, awake_slot, colliders, joints, controls, broken_joints, pairs, manifolds, awake,
        active_pairs, contacts, steps_to_review, treads, materials, ignored, events, targets, vehicles;
        except graph_changed, cache_key
    }
}

impl Digest for Pack {
    fn digest(&self, hasher: &mut Hasher) {
        self.0.digest(hasher);
    }
}

impl<T: Digest, const N: usize> Digest for [T; N] {
    fn digest(&self, hasher: &mut Hasher) {
        self.iter().for_each(|item| item.digest(hasher));
    }
}

impl<T: Digest> Digest for Vec<T> {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.word(self.len() as u64);
        self.iter().for_each(|item| item.digest(hasher));
    }
}

impl<T: Digest> Digest for Option<T> {
    fn digest(&self, hasher: &mut Hasher) {
        self.is_some().digest(hasher);
        self.iter().for_each(|item| item.digest(hasher));
    }
}

impl<T: Digest> Digest for Slab<T> {
    fn digest(&self, hasher: &mut Hasher) {
        self.items.digest(hasher);
        self.free.digest(hasher);
    }
}

impl<H, T: Digest> Digest for Pool<H, T> {
    fn digest(&self, hasher: &mut Hasher) {
        self.slab.digest(hasher);
        self.generations.digest(hasher);
    }
}
