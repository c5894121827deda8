//! The two bodies of a constraint, as lanes.

use crate::jobs::Shared;
use crate::math::{Quaternion, Real, Sym3, Vector};
use crate::simd::{LANES, Lanes, Pack, Part, packed};
use std::ops::Index;

/// Each side's row in the cluster, for each lane.
pub(super) type Rows = [[u32; LANES]; 2];
use std::ops::{Add, Mul, Sub};

/// A velocity, an impulse or a small displacement.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spatial<T> {
    pub linear: Vector<T>,
    pub angular: Vector<T>,
}

packed!(Spatial { linear, angular });

impl<T: Real> Add for Spatial<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Spatial { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl<T: Real> Sub for Spatial<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Spatial { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl<T: Real> Mul<T> for Spatial<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Spatial { linear: self.linear * factor, angular: self.angular * factor }
    }
}

impl<T: Real> Spatial<T> {
    #[inline(always)]
    pub fn dot(&self, other: &Self) -> T {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }

    #[inline(always)]
    pub fn from_columns([x, y, z, a, b, c, _, _]: [T; LANES]) -> Self {
        Spatial { linear: Vector::new(x, y, z), angular: Vector::new(a, b, c) }
    }

    #[inline(always)]
    pub fn columns(self) -> [T; LANES] {
        let Spatial { linear, angular } = self;
        [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z, T::zero(), T::zero()]
    }

    /// The product of a row's Jacobian with both sides' velocities.
    #[inline(always)]
    pub fn speed([a, b]: &[Self; 2], velocities: &[Self; 2]) -> T {
        (a.linear.dot(velocities[0].linear) + b.linear.dot(velocities[1].linear))
            + (a.angular.dot(velocities[0].angular) + b.angular.dot(velocities[1].angular))
    }

    #[inline(always)]
    pub fn add_scaled(sides: &mut [Self; 2], changes: &[Self; 2], factor: T) {
        for (side, change) in sides.iter_mut().zip(changes) {
            side.linear += change.linear * factor;
            side.angular += change.angular * factor;
        }
    }

    /// The second side's motion less the first's, each at the end of its lever.
    #[inline(always)]
    pub fn relative([a, b]: &[Self; 2], levers: &[Vector<T>; 2]) -> Self {
        Spatial {
            linear: (b.linear + b.angular.cross(levers[1])) - (a.linear + a.angular.cross(levers[0])),
            angular: b.angular - a.angular,
        }
    }
}

/// How a body has moved since the step began.
#[derive(Clone, Copy, Debug)]
pub(super) struct Displacement<T> {
    pub shift: Vector<T>,
    pub turn: Quaternion<T>,
}

impl Displacement<f32> {
    pub const NONE: Pack = Pack([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    /// The start of one whose turn is only summed: its vector part is half the integral of the spin, which is all that
    /// contacts need. Joints need the true turn. No true turn has this w.
    pub const SUMMED: Pack = Pack([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
}

impl<T: Real> Displacement<T> {
    #[inline(always)]
    pub fn from_columns([x, y, z, a, b, c, w, _]: [T; LANES]) -> Self {
        Displacement { shift: Vector::new(x, y, z), turn: Quaternion::new(a, b, c, w) }
    }

    #[inline(always)]
    pub fn columns(self) -> [T; LANES] {
        let Displacement { shift, turn } = self;
        [shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w, T::zero()]
    }

    #[inline(always)]
    pub fn is_summed(&self) -> T::Mask {
        T::splat(1.5).less(self.turn.w)
    }

    /// To first order in the angle.
    #[inline(always)]
    pub fn linearized(&self) -> Spatial<T> {
        Spatial { linear: self.shift, angular: self.turn.vector() + self.turn.vector() }
    }
}

/// In world axes, as the body was when the step began.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct InverseMass<T> {
    /// By axis, since any may be locked.
    pub linear: Vector<T>,
    pub angular: Sym3<T>,
}

packed!(InverseMass { linear, angular });

impl<T: Real> InverseMass<T> {
    #[inline(always)]
    pub fn times(&self, factor: T) -> Self {
        InverseMass { linear: self.linear * factor, angular: self.angular * factor }
    }

    #[inline(always)]
    pub fn apply(&self, impulse: &Spatial<T>) -> Spatial<T> {
        Spatial { linear: self.linear.scaled(impulse.linear), angular: self.angular.apply(impulse.angular) }
    }
}

/// Whether no lane's first body moves. Contacts with the level have colours of their own, so many batches are so.
#[inline(always)]
fn is_grounded(rows: &Rows) -> bool {
    rows[0] == [0; LANES]
}

#[inline(always)]
pub(super) fn gather_velocities<F: Lanes>(
    part: Part<F>,
    velocities: &(impl Index<usize, Output = Pack> + ?Sized),
    rows: &Rows,
) -> [Spatial<F>; 2] {
    let first = if is_grounded(rows) { [F::zero(); LANES] } else { part.gather(velocities, &rows[0]) };
    [Spatial::from_columns(first), Spatial::from_columns(part.gather(velocities, &rows[1]))]
}

/// Row 0 is never written. All islands and threads share it, and none may disturb the others.
#[inline(always)]
pub(super) fn scatter_velocities<F: Lanes>(
    part: Part<F>,
    velocities: &mut Shared<Pack>,
    rows: &Rows,
    new: [Spatial<F>; 2],
) {
    if !is_grounded(rows) {
        scatter_rows(part, velocities, &rows[0], new[0].columns());
    }
    scatter_rows(part, velocities, &rows[1], new[1].columns());
}

#[inline(always)]
pub(super) fn scatter_rows<F: Lanes>(
    part: Part<F>,
    packs: &mut Shared<Pack>,
    rows: &[u32; LANES],
    columns: [F; LANES],
) {
    let mut nowhere = Pack::ZERO;
    F::scatter(
        columns,
        #[inline(always)]
        |lane, row| *packs.at_or(rows[part.first + lane], &mut nowhere) = row,
    );
}

#[inline(always)]
pub(super) fn gather_displacements<F: Lanes>(
    part: Part<F>,
    displacements: &[Pack],
    rows: &Rows,
) -> [Displacement<F>; 2] {
    let still = Displacement { shift: Vector::zero(), turn: Quaternion::from_parts(Vector::zero(), F::one()) };
    let first =
        if is_grounded(rows) { still } else { Displacement::from_columns(part.gather(displacements, &rows[0])) };
    [first, Displacement::from_columns(part.gather(displacements, &rows[1]))]
}

/// Gives `impulse` to the second side and its opposite to the first, each at the end of its lever.
#[inline(always)]
pub(super) fn apply<F: Real>(
    [a, b]: &mut [Spatial<F>; 2],
    masses: &[InverseMass<F>; 2],
    levers: &[Vector<F>; 2],
    impulse: &Spatial<F>,
) {
    a.linear -= masses[0].linear.scaled(impulse.linear);
    a.angular -= masses[0].angular.apply(levers[0].cross(impulse.linear) + impulse.angular);
    b.linear += masses[1].linear.scaled(impulse.linear);
    b.angular += masses[1].angular.apply(levers[1].cross(impulse.linear) + impulse.angular);
}
