//! How a body turns when its moments of inertia differ.

use crate::math::{Quaternion, Vector};
use crate::simd::Lanes;

/// A split step's error in energy grows with the square of its two lesser turns. Up to this, in radians, it stays
/// under a percent.
const LARGEST_SPLIT_TURN: f32 = 0.25;
const MOST_SPLITS: usize = 17;
/// More than any spin that is a number needs.
const MOST_HALVINGS: usize = 64;
/// A rotor turns by less than this in a substep, in radians. Past half a turn, a joint would miscount its twist. The
/// margin is chosen so that the cap lags by about 1% at 1.25, as a ball's turn does.
const LARGEST_TURN: f32 = 2.6;
/// Under this turn, slowing its nutation would change that by less than a percent.
const SLOW_TURN: f32 = 0.1;
/// A spin is about the odd axis if that has this share of its square: within about 27 degrees. Chosen, with no range tried.
const ABOUT_ODD_AXIS: f32 = 0.8;

/// A body's `Principal` axes and moments.
pub(super) struct Top<F> {
    pub axes: Quaternion<F>,
    pub inverse_moments: Vector<F>,
}

impl<F: Lanes> Top<F> {
    /// The rotation and the spin after a step, of a body that was solved as if its inertia did not turn. `turned` is
    /// the integral of the spin that it had then, and `spin` what it ended with. Only the `wanted` lanes mean anything.
    /// It turns as a body whose inverse moments are `rates` would with the same momentum.
    ///
    /// It keeps the mean angular momentum, and splits the motion into a turn about that and turns about two principal
    /// axes (McLachlan 1993). That is exact if two moments are equal, and otherwise the energy wavers but does not
    /// drift.
    #[inline(always)]
    pub fn tumble(
        &self,
        start: Quaternion<F>,
        rates: Vector<F>,
        turned: Vector<F>,
        spin: Vector<F>,
        step: f32,
        wanted: F::Mask,
    ) -> (Quaternion<F>, Vector<F>) {
        let (zero, inverse, frame) = (F::zero(), self.inverse_moments, start * self.axes);
        let (given, turned, spin) = (turned, frame.unrotate(turned), frame.unrotate(spin));
        // The momentum times the step.
        let mut momentum = Vector::new(turned.x / inverse.x, turned.y / inverse.y, turned.z / inverse.z);
        let (minor, major) = (rates.x - rates.y, rates.z - rates.y);
        let wobble = ((minor * major).abs() * momentum.length_squared()).sqrt() * F::splat(1.0 / LARGEST_SPLIT_TURN);
        let mut splits = F::one();
        for count in 1..MOST_SPLITS {
            let needs_more = wanted & F::splat(count as f32).less_or_equal(wobble);
            if F::bits(needs_more) == 0 {
                break;
            }
            splits = F::select(needs_more, splits + F::one(), splits);
        }
        let (mut turn, half) = (turn_by(momentum * rates.y, wanted), minor * F::splat(0.5) / splits);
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
        let spin = (rotation * self.axes).rotate(own);
        // A quaternion that is rounded stretches what it turns, always the same way. That would spin a flywheel up.
        (rotation, spin * (squared_ratio(own, spin) * squared_ratio(given, turned)).sqrt())
    }

    /// The `rates` for a rotor that would turn so far in a substep, in its principal axes. Its axis goes less than half
    /// way round its momentum. Any further, and a joint that pulled it one way would move it the other. Any rates of the
    /// form a + b · `inverse_moments` keep its energy.
    #[inline(always)]
    pub fn rates_for_joints(&self, turned: Vector<F>) -> Vector<F> {
        let is_fast = F::splat(SLOW_TURN * SLOW_TURN).less(turned.length_squared());
        if F::bits(is_fast) == 0 {
            return self.inverse_moments;
        }
        let (one, excess) = (F::one(), turned.length_squared() * F::splat(1.0 / (LARGEST_TURN * LARGEST_TURN)));
        let share = one / (one + excess * excess).sqrt().sqrt();
        let (turned, inverse @ Vector { x, y, z }) = (turned * share, self.inverse_moments);
        let (square, momentum) = (turned.length_squared(), Vector::new(turned.x / x, turned.y / y, turned.z / z));
        // About the odd axis, only the nutation need be slowed, much as by the implicit midpoint rule.
        let slowed = y / (one + (momentum * y).length_squared() * F::splat(1.0 / 6.0)).sqrt();
        let about_odd = Vector::new(slowed - (z - slowed) * ((x - y).abs() / (z - y).abs()), slowed, z);
        // About another, it comes to turn as a ball would.
        let ball = Vector::splat(square / turned.dot(momentum));
        let about_other = ball + (inverse - ball) / (one + square * square);
        let is_odd = (square * F::splat(ABOUT_ODD_AXIS)).less(turned.z * turned.z) & (x - y).abs().less((z - y).abs());
        Vector::select(is_fast, Vector::select(is_odd, about_odd, about_other) * share, inverse)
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

/// Of their lengths. It is 1 if both are 0.
#[inline(always)]
fn squared_ratio<F: Lanes>(a: Vector<F>, b: Vector<F>) -> F {
    (a.length_squared() + F::splat(f32::MIN_POSITIVE)) / (b.length_squared() + F::splat(f32::MIN_POSITIVE))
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
