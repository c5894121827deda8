//! What a step reports, and what a body touches.

use super::{Body, Collider, NO_INDEX};
use crate::math::{Point, Vec3};

/// Two colliders have begun to touch, and one has `DOLMEN_COLLIDER_CONTACT_EVENTS`.
pub const EVENT_CONTACT_BEGIN: u32 = 0;
/// They no longer touch, for whatever reason. Sleep is not one.
pub const EVENT_CONTACT_END: u32 = 1;
/// The second collider has come to overlap the first, which is a sensor.
pub const EVENT_SENSOR_ENTER: u32 = 2;
/// It no longer does, for whatever reason. Sleep is not one.
pub const EVENT_SENSOR_LEAVE: u32 = 3;
/// Two colliders met faster than the world's `hit_speed`, and one has `DOLMEN_COLLIDER_HIT_EVENTS`.
pub const EVENT_HIT: u32 = 4;
/// The first body has fallen asleep, in a world with `report_sleep`.
pub const EVENT_SLEEP: u32 = 5;
/// The first body has woken, in a world with `report_sleep`.
pub const EVENT_WAKE: u32 = 6;

/// Something that happened in the last step, or in the edits before it. Fields that its kind lacks are 0, or for a
/// child `DOLMEN_NO_INDEX`. The handles in an end or a leave may name what has been removed.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    pub body_a: Body,
    pub body_b: Body,
    pub collider_a: Collider,
    pub collider_b: Collider,
    /// The first collider's own; for sleep and wake, the body's.
    pub user_data_a: u64,
    /// The second collider's own.
    pub user_data_b: u64,
    /// Where a hit was, in metres.
    pub position: Point,
    /// A hit's unit normal, from the first collider to the second.
    pub normal: Vec3,
    /// How fast a hit's colliders were closing when the step began, in m/s.
    pub speed: f32,
    /// All that the step applied along the normal in a hit, the bounce included, in N s.
    pub impulse: f32,
    /// The number of the first collider's material at a hit, or `DOLMEN_NO_MATERIAL`.
    pub material_a: u32,
    /// The same for the second.
    pub material_b: u32,
    /// A `DOLMEN_EVENT_*` constant.
    pub kind: u32,
    /// For a hit, a begin or an enter: the index of the child that is met, if the first collider is a compound.
    pub child_a: u32,
    /// The same for the second.
    pub child_b: u32,
}

impl Default for Event {
    fn default() -> Self {
        Event {
            body_a: Body::default(),
            body_b: Body::default(),
            collider_a: Collider::default(),
            collider_b: Collider::default(),
            user_data_a: 0,
            user_data_b: 0,
            position: Point::default(),
            normal: Vec3::ZERO,
            speed: 0.0,
            impulse: 0.0,
            material_a: 0,
            material_b: 0,
            kind: 0,
            child_a: NO_INDEX,
            child_b: NO_INDEX,
        }
    }
}

/// A point at which a body touches another.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    pub collider: Collider,
    pub other_collider: Collider,
    pub other_body: Body,
    /// Metres.
    pub position: Point,
    /// Unit; the way that the other body pushes this one.
    pub normal: Vec3,
    /// Metres; negative where they overlap.
    pub gap: f32,
    /// Along the normal, when the last step ended, in newtons.
    pub force: f32,
    /// The number of the other collider's material here, or `DOLMEN_NO_MATERIAL`.
    pub other_material: u32,
    /// The index of the child here, if the collider is a compound, or else `DOLMEN_NO_INDEX`.
    pub child: u32,
    /// The same for the other collider.
    pub other_child: u32,
    /// On this body, when the last step ended, in newtons. The points of a manifold share its friction as they do its load.
    pub friction: Vec3,
    /// Always 0.
    pub(crate) reserved: u32,
}
