//! Joints as rows of constraints, eight at a time.
//!
//! A joint's locked axes are solved together, as one block. A limit or a motor is then solved along the motion
//! that the block leaves free, so that one sweep solves a lone joint exactly, however long its arm.
//!
//! The rows are rebuilt every substep, and keep their position bias in every sweep. A swinging body then moves
//! along chords of its circle, and keeps its energy.

mod impulses;
mod prepare;
mod refresh;
mod sweep;

use super::sides::{InverseMass, Spatial};
use crate::graph::Batch;
use crate::math::{Mat3, Quaternion, Real, Sym3, Vector};
use crate::simd::{Pack, packed};

/// The fastest that a joint pulls its bodies back together, in m/s.
const MAX_PULL_SPEED: f32 = 100.0;
/// The limit of an axis that has none.
const NO_LIMIT: f32 = 1e9;

#[derive(Default)]
pub(super) struct Joints {
    pub batches: Vec<JointBatch>,
    /// Kept apart, so that batches of ball joints stay small.
    pub angular_locks: Vec<AngularLock>,
    pub axes: Vec<ControlledAxis>,
}

/// The block that holds the two anchors together.
#[derive(Clone, Default)]
pub(super) struct JointBatch {
    pub plan: Batch,
    pub angular_lock: Option<u32>,
    /// The turn about x, if any lane has a limit or a motor on it.
    pub twist: Option<u32>,
    pub masses: [InverseMass<Pack>; 2],
    pub levers: [Vector<Pack>; 2],
    /// From the first anchor to the second.
    pub error: Vector<Pack>,
    pub target: Vector<Pack>,
    mass: Sym3<Pack>,
    pub impulse: Vector<Pack>,
    start_levers: [Vector<Pack>; 2],
    start_error: Vector<Pack>,
}

/// The block that keeps the frames from turning about some of the first one's axes.
#[derive(Clone)]
pub(super) struct AngularLock {
    block: AngularBlock<Pack>,
    /// In world axes.
    pub error: Vector<Pack>,
    pub impulse: Vector<Pack>,
    /// Of the first frame.
    pub axes: Mat3<Pack>,
    /// 1 for each of those axes that is locked, and 0 for the others.
    pub locked: Vector<Pack>,
    start_frames: [Quaternion<Pack>; 2],
}

#[derive(Clone, Copy, Default)]
struct AngularBlock<T> {
    /// The inverse of the Schur complement, over the locked axes: the inertia about the anchor.
    mass: Sym3<T>,
    /// The linear impulse that cancels what a unit angular impulse does to the anchors, negated.
    coupling: Mat3<T>,
}

packed!(AngularBlock { mass, coupling });

impl<T: Real> AngularBlock<T> {
    /// The impulse on all the locked axes that changes their velocity by `velocity`.
    #[inline(always)]
    fn impulse_for(&self, linear_mass: &Sym3<T>, velocity: &Spatial<T>) -> Spatial<T> {
        let angular = self.mass.apply(velocity.angular - self.coupling.apply_transposed(velocity.linear));
        Spatial { linear: linear_mass.apply(velocity.linear) - self.coupling.apply(angular), angular }
    }
}

/// An axis that is not locked, with its motor and its limit.
#[derive(Clone)]
pub(super) struct ControlledAxis {
    pub direction: Vector<Pack>,
    /// What the locked axes must add to a unit impulse on this one, to stay as they are.
    reaction: Spatial<Pack>,
    mass: Pack,
    pub motor: BoundedRow,
    pub limit: BoundedRow,
    position: Pack,
    range: [Pack; 2],
    start_position: Pack,
    /// The sine and cosine of half the angle when the step began.
    start_half_angle: [Pack; 2],
}

#[derive(Clone, Default)]
pub(super) struct BoundedRow {
    /// Whether any lane has one. The bounds are both 0 in the lanes that do not.
    pub is_used: bool,
    pub error: Pack,
    pub target: Pack,
    pub bounds: [Pack; 2],
    /// As in `Softness`.
    pub leak: Pack,
    pub impulse: Pack,
}

/// A turn from the first frame to the second, as a twist about x followed by a swing.
struct SwingTwist<T> {
    /// The sine and cosine of half the twist.
    twist: [T; 2],
    /// The y and z of the swing's quaternion, whose x is 0.
    swing: [T; 2],
}

impl<T: Real> SwingTwist<T> {
    #[inline(always)]
    fn between([a, b]: [Quaternion<T>; 2]) -> Self {
        let Quaternion { x, y, z, w } = a.inverse() * b;
        // At a swing of half a turn, any twist will do.
        let w = T::select((x * x + w * w).less(T::splat(1e-12)), T::splat(1e-6), w);
        let scale = T::one() / (x * x + w * w).sqrt();
        let (sin, cos) = (x * scale, w * scale);
        SwingTwist { twist: [sin, cos], swing: [cos * y - sin * z, cos * z + sin * y] }
    }
}

/// The turn of the second frame about the first's x, in radians from −π to π.
pub(crate) fn twist_angle(frames: [Quaternion<f32>; 2]) -> f32 {
    angle_of(SwingTwist::between(frames).twist)
}

fn angle_of([sin, cos]: [f32; 2]) -> f32 {
    2.0 * if cos < 0.0 { libm::atan2f(-sin, -cos) } else { libm::atan2f(sin, cos) }
}
