//! How two shapes are expected to move in the coming step.

use super::{Course, Transform};
use crate::math::{Point, Quaternion, Real, Vec3};

/// In world axes, from B's origin. Only the difference of the two shifts counts, so a common velocity changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RelativeMotion {
    /// What A turns about, and B.
    pub pivots: [Vec3; 2],
    /// B's displacement less A's.
    pub shift: Vec3,
    /// The axis times the angle.
    pub spins: [Vec3; 2],
    /// The farthest that turning moves a point of each core, added up.
    pub turn: f32,
}

/// A motion to first order, as the solver sees it: B's displacement less A's at any point.
#[derive(Clone, Copy, Default)]
pub(super) struct Twist {
    pub linear: Point,
    pub angular: Point,
}

impl RelativeMotion {
    #[inline]
    pub(super) fn swapped(&self) -> Self {
        let RelativeMotion { pivots: [a, b], shift, spins: [first, second], turn } = *self;
        RelativeMotion { pivots: [b, a], shift: -shift, spins: [second, first], turn }
    }

    /// The sum of the angles that the two turn by.
    #[inline]
    pub(super) fn angle(&self) -> f32 {
        self.spins[0].length() + self.spins[1].length()
    }

    #[inline]
    pub(super) fn twist(&self) -> Twist {
        let ([a, b], [first, second]) = (self.pivots, self.spins);
        let about = |spin: Vec3, pivot: Vec3| spin.to_f64().cross(pivot.to_f64());
        Twist { linear: self.shift.to_f64() + about(first, a) - about(second, b), angular: (second - first).to_f64() }
    }

    /// That of a frame on one side. A's pivot stays where it is.
    #[inline]
    pub(super) fn course(&self, side: usize, rotation: Quaternion<f64>, position: Point) -> Course {
        let shift = if side == 0 { Point::zero() } else { self.shift.to_f64() };
        Course { rotation, position, pivot: self.pivots[side].to_f64(), shift, spin: self.spins[side].to_f64() }
    }

    /// How far the true way of a point within `radius` of `centre` may stray from the twist's, as seen from a frame
    /// that turns by `frame_angle`.
    #[inline]
    pub(super) fn curving(&self, centre: Point, radius: f64, frame_angle: f32) -> f64 {
        let lever = |side: usize| match self.spins[side] == Vec3::ZERO {
            true => 0.0,
            false => (centre - self.pivots[side].to_f64()).length() + radius,
        };
        let angle = f64::from(self.angle());
        0.5 * angle * (angle * lever(0).at_least(lever(1))).at_most(self.turn.into())
            + f64::from(frame_angle * self.shift.length())
    }
}

impl Twist {
    #[inline(always)]
    pub fn at(&self, point: Point) -> Point {
        self.linear + self.angular.cross(point)
    }

    #[inline]
    pub fn in_frame(&self, frame: &Transform) -> Self {
        let back = |vector: Point| frame.rotation.apply_transposed(vector);
        Twist { linear: back(self.at(frame.position)), angular: back(self.angular) }
    }
}
