//! A path joint is a slider whose first frame keeps moving to the nearest point of a curve.
//!
//! When a step begins, that point is found on the path itself. Within the step the path is taken for its osculating
//! circle.

use super::coordinates::Stance;
use crate::api::AXIS_X;
use crate::math::{Frame, Quaternion, Real, Vector};
use crate::simd::packed;
use crate::solver::records::Lookup;
use crate::solver::sides::Displacement;
use crate::state::{JointRecord, NONE};

/// The path at the first frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Curve<T> {
    /// 1 in the lanes that have a path.
    is_there: T,
    pub distance: T,
    /// The radians that the frame turns for each metre, in its own axes.
    turning: Vector<T>,
}

packed!(Curve { is_there, distance, turning });

/// What following a path adds to the coordinates.
#[derive(Clone, Copy)]
pub(super) struct Progress<T> {
    /// To the first frame as it now is.
    pub distance: T,
    /// In world axes.
    pub turning: Vector<T>,
}

impl Curve<f32> {
    /// For a joint that has a path: the joint with its first frame at the nearest point, and the curve there.
    pub fn of(state: &impl Lookup, joint: &JointRecord) -> Option<(JointRecord, Self)> {
        let controls = (joint.controls != NONE).then(|| state.controls(joint.controls))?;
        let (path, [base, held]) = (controls.path.as_ref()?, joint.frames);
        let point = state.body(joint.bodies[1]).pose.to_world(held.position);
        let point = base.to_local(state.body(joint.bodies[0]).pose.to_local(point));
        let distance = path.follow(point, controls.axes[AXIS_X as usize].position.into()) as f32;
        let station = path.at(distance.into());
        let frame = Frame {
            position: base.to_parent(station.frame.position),
            rotation: base.rotation * station.frame.rotation,
        };
        Some((
            JointRecord { frames: [frame, held], ..joint.clone() },
            Curve { is_there: 1.0, distance, turning: station.turning },
        ))
    }
}

impl<T: Real> Curve<T> {
    /// The stance with the first frame moved round the circle to where it is nearest to the second.
    #[inline(always)]
    pub fn stance(
        &self,
        mut rotations: [Quaternion<T>; 2],
        mut levers: [Vector<T>; 2],
        gap: Vector<T>,
        moved: [Displacement<T>; 2],
    ) -> Stance<T> {
        let (one, is_there, local) = (T::one(), T::zero().less(self.is_there), rotations[0].unrotate(gap));
        let inward = Vector::new(T::zero(), self.turning.z, -self.turning.y);
        // The tangent of the angle round the circle, and that of half of it, each over the curvature.
        let whole = local.x / (one - inward.dot(local)).at_least(T::splat(0.1));
        let secant = (one + inward.length_squared() * whole * whole).sqrt();
        let half = whole / (one + secant);
        let shift = rotations[0].rotate(Vector { x: one, ..inward * half } * (whole / secant));
        let shift = Vector::select(is_there, shift, Vector::zero());
        let turned = rotations[0] * Quaternion::from_parts(self.turning * half, one).normalized();
        rotations[0] = Quaternion::select(is_there, turned, rotations[0]);
        levers[0] += shift;
        // The [1/2] Padé approximant of the arc tangent.
        let arc = (half + half) / (one + inward.length_squared() * half * half * T::splat(1.0 / 3.0));
        let progress = Progress {
            distance: T::select(is_there, self.distance + arc, T::zero()),
            turning: rotations[0].rotate(self.turning),
        };
        Stance { progress: Some(progress), ..Stance::new(rotations, levers, gap - shift, moved) }
    }
}
