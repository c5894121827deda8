//! The second-order cone in three dimensions, and its Nesterov-Todd scaling, as in Vandenberghe,
//! "The CVXOPT linear and quadratic cone program solvers" (2010), section 4.2.

use super::plane::{Plane, Stretch};
use crate::math::Real;
use std::ops::{Add, Mul, Sub};

/// It is inside the cone if `height` is above the length of `base`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cone {
    pub height: f64,
    pub base: Plane,
}

impl Cone {
    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.height * other.height + self.base.dot(other.base)
    }

    #[inline(always)]
    fn mirrored(self) -> Self {
        Cone { height: self.height, base: self.base * -1.0 }
    }

    /// Kept positive, since rounding can put a point on the surface.
    #[inline(always)]
    fn determinant(self) -> f64 {
        self.dot(self.mirrored()).at_least(1e-15 * self.height * self.height)
    }

    /// The Jordan product.
    #[inline(always)]
    fn product(self, other: Self) -> Self {
        Cone { height: self.dot(other), base: other.base * self.height + self.base * other.height }
    }

    /// The point whose product with `divisor` is this one.
    #[inline(always)]
    fn divided_by(self, divisor: Self) -> Self {
        let height = self.dot(divisor.mirrored()) / divisor.determinant();
        Cone { height, base: (self.base - divisor.base * height) * (1.0 / divisor.height) }
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        self.mirrored() * (1.0 / self.determinant())
    }

    /// The inverse of the share of `change` that reaches the surface; not positive if none does.
    #[inline(always)]
    pub fn haste(self, change: Self) -> f64 {
        let (own, mixed) = (self.determinant(), self.dot(change.mirrored()));
        ((mixed * mixed - own * change.dot(change.mirrored())).at_least(0.0).sqrt() - mixed) / own
    }
}

impl Add for Cone {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Cone { height: self.height + other.height, base: self.base + other.base }
    }
}

impl Sub for Cone {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Cone { height: self.height - other.height, base: self.base - other.base }
    }
}

impl Mul<f64> for Cone {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Cone { height: self.height * factor, base: self.base * factor }
    }
}

/// The symmetric map W for which W² slack = impulse. A Newton step obeys Δimpulse + W² Δslack = a residual.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scaling {
    /// Its determinant is 1.
    point: Cone,
    /// The square of the map's scale.
    mass: f64,
    /// 1 / (2 height² − 1).
    flatness: f64,
}

impl Scaling {
    #[inline(always)]
    pub fn new(impulse: Cone, slack: Cone) -> Self {
        let mass = (impulse.determinant() / slack.determinant()).sqrt();
        let sum = impulse + slack.mirrored() * mass;
        let base = sum.base * (1.0 / (2.0 * (impulse.determinant() + mass * impulse.dot(slack))).sqrt());
        let squared = base.dot(base);
        Scaling { point: Cone { height: (1.0 + squared).sqrt(), base }, mass, flatness: 1.0 / (1.0 + 2.0 * squared) }
    }

    /// How the impulse's base answers the slack's base while the impulse's height is held.
    #[inline(always)]
    pub fn stiffness(&self) -> Stretch {
        Stretch { axis: self.point.base.direction(), along: self.mass * self.flatness, across: self.mass }
    }

    /// How much of a residual in the height shows in the base.
    #[inline(always)]
    pub fn lean(&self) -> Plane {
        self.point.base * (2.0 * self.point.height * self.flatness)
    }

    /// The change in the slack's height that goes with this change in its base.
    #[inline(always)]
    pub fn height_change(&self, residual: f64, base_change: Plane) -> f64 {
        residual * self.flatness / self.mass - self.lean().dot(base_change)
    }

    /// Mehrotra's second-order term, in the units of an impulse.
    #[inline(always)]
    pub fn curvature(&self, slack: Cone, impulse_change: Cone, slack_change: Cone) -> Cone {
        let factor = 1.0 / (1.0 + self.point.height);
        let turn = |point: Cone, by: Cone| {
            let share = point.height + by.base.dot(point.base) * factor;
            Cone { height: by.dot(point), base: point.base + by.base * share }
        };
        let product = turn(impulse_change, self.point.mirrored()).product(turn(slack_change, self.point));
        turn(product.divided_by(turn(slack, self.point)), self.point)
    }
}
