//! One island's constraints for one substep, row by row and in `f64`.
//!
//! Find impulses λ within their bounds such that, with v = v* + M⁻¹Jᵀλ and y = Jv − c + Rλ, each row has
//! y ≥ 0 where λ is at its lower bound, y ≤ 0 at its upper bound, and y = 0 between (Catto 2005, section 7.3).

use crate::math::{Sym3, Vector};
use std::ops::Range;

/// A linear part, then an angular part, in world axes.
pub(crate) type Six = [f64; 6];

/// Stands for a static or kinematic body. Its motion is already in the rows' targets.
pub(crate) const FIXED: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct Problem {
    /// Seconds.
    pub substep: f64,
    /// For so many, the rows of its contacts stay as they are.
    pub step: f64,
    pub bodies: Vec<ProblemBody>,
    pub links: Vec<Link>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ProblemBody {
    /// Along each world axis; 0 where that axis is locked.
    pub inverse_mass: Vector<f64>,
    /// Singular where an axis is locked.
    pub inverse_inertia: Sym3<f64>,
    /// v*: the velocity after external forces, before any constraint impulse.
    pub free_velocity: Six,
    /// The velocity as it stands on entry, and the solution on exit.
    pub velocity: Six,
}

/// The rows of one manifold or joint. They share their two bodies.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    /// Indices into `Problem::bodies`, or `FIXED`.
    pub bodies: [u32; 2],
    pub rows: Range<usize>,
    pub kind: LinkKind,
    /// From each body's centre of mass to where the link acts on it, in metres.
    pub levers: [Vector<f64>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkKind {
    /// Its first `normals` rows are its points. Its friction rows follow them.
    Contact {
        normals: usize,
    },
    Joint,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// J, for each of the link's bodies.
    pub jacobian: [Six; 2],
    /// The position error that the target answers, in m or rad: a gap, or how far a joint is out. 0 for a
    /// row that is only about speed.
    pub error: f64,
    /// c, in m/s or rad/s.
    pub target: f64,
    /// R: 0 for a rigid row, and positive for a spring.
    pub compliance: f64,
    pub bound: Bound,
    /// λ: the cached impulse on entry, and the solution on exit.
    pub impulse: f64,
}

impl Row {
    /// Whether its error is on a side where its force has no limit, as for a lock, an overlap or a passed limit.
    #[inline(always)]
    pub fn is_violated(&self) -> bool {
        let Bound::Between { lower, upper } = self.bound else { return false };
        self.error != 0.0 && if self.error < 0.0 { upper } else { lower }.is_infinite()
    }

    /// Whether it is a lock or a hard limit, rather than a spring, friction or a motor of bounded force.
    #[inline(always)]
    pub fn is_unyielding(&self) -> bool {
        self.compliance == 0.0 && !matches!(self.bound, Bound::Between { lower, upper } if (upper - lower).is_finite())
    }

    /// Whether it acts only on spins, so that its speed is in rad/s.
    #[inline(always)]
    pub fn is_angular(&self) -> bool {
        self.jacobian[0][..3] == [0.0; 3] && self.jacobian[1][..3] == [0.0; 3]
    }
}

/// N below is the sum of the impulses of the link's normal rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bound {
    /// Either end may be infinite.
    Between { lower: f64, upper: f64 },
    /// This row and the next, as a vector, are no longer than `ratio` * N: sliding friction.
    Disc { ratio: f64 },
    /// The second row of a disc.
    DiscPartner,
    /// |λ| ≤ `ratio` * N: friction against twisting.
    Proportional { ratio: f64 },
}
