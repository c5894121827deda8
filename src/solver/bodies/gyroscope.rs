//! How a body turns when its moments of inertia differ.

use crate::math::{Quaternion, Real, Sym3, Vector};
use crate::simd::Lanes;

/// A split step's error in energy grows with the square of its two lesser turns. Up to this, in radians, it stays
/// under a percent.
const LARGEST_SPLIT_TURN: f32 = 0.25;
const MOST_SPLITS: usize = 17;
/// More than any spin that is a number needs.
const MOST_HALVINGS: usize = 64;

/// A body's `Principal` axes and moments.
pub(super) struct Top<F> {
    pub axes: Quaternion<F>,
    pub inverse_moments: Vector<F>,
}

impl<F: Lanes> Top<F> {
    /// The rotation and the spin after a step, of a body that was solved as if its inertia did not turn. `turned` is
    /// the integral of the spin that it had then, and `spin` what it ended with. Only the `wanted` lanes mean anything.
    ///
    /// It keeps the mean angular momentum, and splits the motion into a turn about that and turns about two principal
    /// axes (McLachlan 1993). That is exact if two moments are equal, and otherwise the energy wavers but does not
    /// drift.
    #[inline(always)]
    pub fn tumble(
        &self,
        start: Quaternion<F>,
        turned: Vector<F>,
        spin: Vector<F>,
        step: f32,
        wanted: F::Mask,
    ) -> (Quaternion<F>, Vector<F>) {
        let (zero, inverse, frame) = (F::zero(), self.inverse_moments, start * self.axes);
        let (turned, spin) = (frame.unrotate(turned), frame.unrotate(spin));
        // The momentum times the step.
        let mut momentum = Vector::new(turned.x / inverse.x, turned.y / inverse.y, turned.z / inverse.z);
        let (minor, major) = (inverse.x - inverse.y, inverse.z - inverse.y);
        let wobble = ((minor * major).abs() * momentum.length_squared()).sqrt() * F::splat(1.0 / LARGEST_SPLIT_TURN);
        let mut splits = F::one();
        for count in 1..MOST_SPLITS {
            let needs_more = wanted & F::splat(count as f32).less_or_equal(wobble);
            if F::bits(needs_more) == 0 {
                break;
            }
            splits = F::select(needs_more, splits + F::one(), splits);
        }
        let (mut turn, half) = (turn_by(momentum * inverse.y, wanted), minor * F::splat(0.5) / splits);
        let rates =
            [Vector::new(half, zero, zero), Vector::new(zero, zero, major / splits), Vector::new(half, zero, zero)];
        for done in 0..MOST_SPLITS {
            let is_due = wanted & F::splat(done as f32).less(splits);
            if F::bits(is_due) == 0 {
                break;
            }
            for rates in rates {
                let about = turn_by(momentum.scaled(rates), is_due);
                (turn, momentum) = (
                    Quaternion::select(is_due, turn * about, turn),
                    Vector::select(is_due, about.unrotate(momentum), momentum),
                );
            }
        }
        // What it gained in the step tilts with its odd axis. Otherwise it would spin a needle wildly about its length.
        let twist = Quaternion::new(zero, zero, turn.z, turn.w + F::splat(f32::MIN_POSITIVE.sqrt())).normalized();
        let gained = twist.unrotate(spin - turned / F::splat(step));
        let own = momentum.scaled(inverse) / F::splat(step) + gained;
        let rotation = (frame * turn * self.axes.inverse()).normalized();
        (rotation, (rotation * self.axes).rotate(own))
    }

    /// Impulses are solved with the inertia that a body has when the step begins. This keeps its turn from giving the
    /// spin more energy than they did.
    #[inline(always)]
    pub fn without_gain(
        &self,
        (start, solved): (Quaternion<F>, Vector<F>),
        (end, spin): (Quaternion<F>, Vector<F>),
    ) -> Vector<F> {
        let (solved, turned) = (self.energy(start, solved), self.energy(end, spin));
        spin * F::select(solved.less(turned), (solved / turned).sqrt(), F::one())
    }

    #[inline(always)]
    fn energy(&self, rotation: Quaternion<F>, spin: Vector<F>) -> F {
        let (own, inverse) = (self.axes.unrotate(rotation.unrotate(spin)), self.inverse_moments);
        own.dot(Vector::new(own.x / inverse.x, own.y / inverse.y, own.z / inverse.z))
    }
}

/// The turn of this rotation vector, in the `wanted` lanes. A wide one is halved until Taylor's series are good to
/// rounding, and then doubled back.
#[inline(always)]
pub(super) fn turn_by<F: Lanes>(rotation: Vector<F>, wanted: F::Mask) -> Quaternion<F> {
    let (mut half, mut halvings, mut most) = (rotation * F::splat(0.5), F::zero(), 0);
    while most < MOST_HALVINGS {
        let is_wide = wanted & F::splat(0.25).less(half.length_squared());
        if F::bits(is_wide) == 0 {
            break;
        }
        half = half * F::select(is_wide, F::splat(0.5), F::one());
        (halvings, most) = (F::select(is_wide, halvings + F::one(), halvings), most + 1);
    }
    let (one, square) = (F::one(), half.length_squared());
    let sinc =
        one - square * (F::splat(1.0 / 6.0) - square * (F::splat(1.0 / 120.0) - square * F::splat(1.0 / 5040.0)));
    let rest = F::splat(1.0 / 24.0) - square * (F::splat(1.0 / 720.0) - square * F::splat(1.0 / 40320.0));
    let mut turn = Quaternion::from_parts(half * sinc, one - square * (F::splat(0.5) - square * rest));
    for done in 0..most {
        turn = Quaternion::select(F::splat(done as f32).less(halvings), (turn * turn).normalized(), turn);
    }
    turn
}

/// The iteration below converges while half a step turns the body less than this, in radians.
const LARGEST_HALF_TURN: f32 = 0.4;
/// Slower turns than this change nothing that shows.
const SMALLEST_HALF_TURN: f32 = 1e-4;

/// Gyroscopic torque for a body that has joints: Euler's equations by the implicit midpoint rule, scaled to keep the
/// energy. It takes the inertia, its inverse and the spin in the body's own axes. The new spin counts only where the
/// mask says.
#[inline(always)]
pub(super) fn precess<F: Real>([tensor, inverse]: [&Sym3<F>; 2], spin: Vector<F>, step: f32) -> (Vector<F>, F::Mask) {
    let half_turn = spin.length() * F::splat(0.5 * step);
    // The midpoint rule turns by twice the arc tangent, so the tangent makes up for it.
    let tangent = (half_turn + half_turn * half_turn * half_turn / F::splat(3.0)).at_most(F::splat(LARGEST_HALF_TURN));
    let (half_step, mut middle) = (tangent / half_turn * F::splat(0.5 * step), spin);
    // Each iteration multiplies the error by the half turn.
    for _ in 0..3 {
        middle = spin + inverse.apply(tensor.apply(middle).cross(middle)) * half_step;
    }
    let new = middle + inverse.apply(tensor.apply(middle).cross(middle)) * half_step;
    let scaled = new * (spin.dot(tensor.apply(spin)) / new.dot(tensor.apply(new))).sqrt();
    (scaled, F::splat(SMALLEST_HALF_TURN).less(half_turn) & scaled.length_squared().less(F::splat(f32::MAX)))
}
