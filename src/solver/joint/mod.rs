//! Joints as rows of constraints, eight at a time.
//!
//! Every kind is one mechanism. Its locked axes are solved together, as one block. Each drive, friction and limit is
//! then a row along a *coordinate*, solved along the motion that the block leaves free, so that one iteration solves a
//! lone hinge exactly, however long its arm. A hinge locks five axes, and its motor and limit are the `DRIVE` and
//! `LIMIT` rows of `Coordinate::Twist`.
//!
//! The rows are rebuilt every substep, and keep their position bias in every iteration. A swinging body then moves
//! along chords of its circle, and keeps its energy.

mod aim;
mod articulated;
mod breaking;
mod coordinates;
mod easing;
mod give;
mod hubs;
mod impulses;
mod iteration;
mod lanes;
mod path;
mod power;
mod prepare;
mod refresh;
mod store;
mod tree;

pub(super) use breaking::pass_on;
pub(crate) use coordinates::measure_axis;
pub(super) use lanes::JointRow;

use super::effort::Give;
use super::sides::{InverseMass, Spatial};
use crate::graph::Batch;
use crate::math::{Mat3, Quaternion, Real, Sym3, Vector};
use crate::simd::{LANES, Pack, packed};
use coordinates::{Coordinate, Shape};
use std::ops::Range;

/// The fastest that a joint pulls its bodies back into place, in m/s or rad/s.
const MAX_PULL_SPEED: f32 = 100.0;
/// The end of a range that has none.
const NO_LIMIT: f32 = 1e9;

#[derive(Default)]
pub(super) struct Joints {
    pub batches: Vec<JointBatch>,
    /// These are kept apart, so that batches of ball joints stay small.
    pub frames: Vec<Frames>,
    pub axes: Vec<Axis>,
    /// Whether the rows hold a substep's impulses that have yet to be counted.
    pub has_impulses: bool,
    /// Each joint that is loaded past its strength: its island, how many times its strength, its index and its load.
    pub overloads: Vec<(usize, f32, u32, crate::api::Reaction)>,
    /// By row: the sums of `crowding`.
    hubs: Vec<Pack>,
    trees: tree::Trees,
}

/// What every joint has: its anchors, and the linear part of its block.
#[derive(Clone, Default)]
pub(super) struct JointBatch {
    pub plan: Batch,
    /// Absent if every lane is a plain ball joint.
    pub frames: Option<u32>,
    pub axes: Range<usize>,
    pub masses: [InverseMass<Pack>; 2],
    pub levers: [Vector<Pack>; 2],
    /// From the first anchor to the second, along the locked axes.
    error: Vector<Pack>,
    mass: Sym3<Pack>,
    pub impulse: Vector<Pack>,
    /// That of the locks, and how many times softer than the schedule's they are. See `hubs.rs`.
    impulse_scale: Pack,
    crowding: Pack,
    /// What the whole joint gave the second body over the substeps so far.
    total_impulse: Vector<Pack>,
    start_levers: [Vector<Pack>; 2],
    start_gap: Vector<Pack>,
    /// Of the linear locks and the angular.
    old_gaps: [easing::OldGap; 2],
    /// Whether any lane has a rotor, whose inertia turns in each substep.
    has_rotor: bool,
    /// Whether any lane can break.
    is_breakable: bool,
    /// The square of the greatest `impulse` that a tree's solve has found in this step.
    peak: Pack,
    /// By `Locks`.
    pub gives: [Give; 2],
    /// The square of the fastest wobble that the joint's load gives a body, in radians a substep of level 0.
    pub wobble: Pack,
    pub power: Pack,
}

/// What depends on the frames' rotations: which way the locks face, and the angular part of the block.
#[derive(Clone)]
pub(super) struct Frames {
    block: AngularBlock<Pack>,
    /// In world axes.
    error: Vector<Pack>,
    pub impulse: Vector<Pack>,
    total_impulse: Vector<Pack>,
    /// The linear and then the angular axes.
    bases: [Mat3<Pack>; 2],
    /// 1 for each of those that is locked, and 0 for the others.
    locked: [Vector<Pack>; 2],
    /// Whether any lane has a linear axis that is not locked.
    slides: bool,
    /// How many axes a tree's solve needs: 3 for balls, 5 with hinges, and otherwise 6.
    tree_axes: u8,
    start: [Quaternion<Pack>; 2],
    /// Whether any lane follows a path.
    has_path: bool,
    curve: path::Curve<Pack>,
}

impl Default for Frames {
    /// Those of a ball joint.
    fn default() -> Self {
        let (zero, one) = (Pack::ZERO, Pack([1.0; LANES]));
        Frames {
            block: AngularBlock::default(),
            error: Vector::default(),
            impulse: Vector::default(),
            total_impulse: Vector::default(),
            bases: Default::default(),
            locked: [Vector::new(one, one, one), Vector::default()],
            slides: false,
            tree_axes: 3,
            start: [Quaternion::new(zero, zero, zero, one); 2],
            has_path: false,
            curve: path::Curve::default(),
        }
    }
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

/// The rows of an axis, in the order that they are solved, so that a limit overrules a drive.
const DRIVE: usize = 0;
const FRICTION: usize = 1;
const LIMIT: usize = 2;

/// A coordinate that some lane of the batch controls.
#[derive(Clone)]
pub(super) struct Axis {
    coordinate: Coordinate,
    pub jacobian: [Spatial<Pack>; 2],
    /// What the locked axes must add to a unit impulse along the coordinate, to stay as they are.
    reaction: Spatial<Pack>,
    /// The velocity that the two together give the bodies.
    response: [Spatial<Pack>; 2],
    mass: Pack,
    /// The share of the reaction to which the locks are rigid, however soft they are to other loads.
    rigid_share: Pack,
    pub rows: [BoundedRow; 3],
    position: Pack,
    shape: Shape<Pack>,
    drive: aim::Drive,
    limit: aim::Limit,
}

impl Axis {
    fn new(coordinate: Coordinate) -> Self {
        Axis {
            coordinate,
            jacobian: Default::default(),
            reaction: Spatial::default(),
            response: Default::default(),
            mass: Pack::ZERO,
            rigid_share: Pack::ZERO,
            rows: Default::default(),
            position: Pack::ZERO,
            shape: Shape::default(),
            drive: aim::Drive::default(),
            limit: aim::Limit::default(),
        }
    }

    /// Without rows, an axis only counts the turns of a twist.
    #[inline(always)]
    pub fn has_rows(&self) -> bool {
        self.rows[DRIVE].is_used | self.rows[FRICTION].is_used | self.rows[LIMIT].is_used
    }
}

#[derive(Clone, Default)]
pub(super) struct BoundedRow {
    /// Whether any lane has one. The bounds are both 0 in the lanes that do not.
    pub is_used: bool,
    pub target: Pack,
    pub bounds: [Pack; 2],
    /// How much slower than its target the row settles, for a unit impulse.
    pub compliance: Pack,
    pub impulse: Pack,
    /// The position error behind the target of a hard limit, and otherwise 0.
    error: Pack,
}

impl AsRef<Batch> for JointBatch {
    fn as_ref(&self) -> &Batch {
        &self.plan
    }
}
