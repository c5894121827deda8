//! How a body turns when its moments of inertia differ.

use crate::math::{Quat, Real, Vec3};
use crate::state::{Inertia, Principal};

/// A split step's error in energy grows with the square of its two lesser turns. Up to this, in radians, it stays
/// under a percent.
const LARGEST_SPLIT_TURN: f32 = 0.25;
const MOST_SPLITS: f32 = 16.0;

/// The rotation and the spin after a step, of a body that was solved as if its inertia did not turn. `turned` is the
/// integral of the spin that it had then, and `spin` what it ended with.
///
/// It keeps the mean angular momentum, and splits the motion into a turn about that and turns about two principal axes
/// (McLachlan 1993). That is exact if two moments are equal, and otherwise the energy wavers but does not drift.
pub(super) fn tumble(principal: &Principal, start: Quat, turned: Vec3, spin: Vec3, step: f32) -> (Quat, Vec3) {
    let (inverse, frame) = (principal.inverse_moments, start * principal.axes);
    let (turned, spin) = (frame.unrotate(turned), frame.unrotate(spin));
    // The momentum times the step.
    let mut momentum = Vec3::new(turned.x / inverse.x, turned.y / inverse.y, turned.z / inverse.z);
    let (minor, major) = (inverse.x - inverse.y, inverse.z - inverse.y);
    let wobble = ((minor * major).abs() * momentum.length_squared()).sqrt();
    let splits = 1 + (wobble / LARGEST_SPLIT_TURN).at_most(MOST_SPLITS) as u32;
    let (mut turn, share) = (turn_by(momentum * inverse.y), 1.0 / splits as f32);
    for _ in 0..splits {
        for rates in [Vec3::X * (0.5 * minor), Vec3::Z * major, Vec3::X * (0.5 * minor)] {
            let about = turn_by(momentum.scaled(rates) * share);
            (turn, momentum) = (turn * about, about.unrotate(momentum));
        }
    }
    // What it gained in the step tilts with its odd axis. Otherwise it would spin a needle wildly about its length.
    let twist = Quat::new(0.0, 0.0, turn.z, turn.w + f32::MIN_POSITIVE.sqrt()).normalized();
    let gained = twist.unrotate(spin - turned / step);
    let own = momentum.scaled(inverse) / step + gained;
    let rotation = (frame * turn * principal.axes.inverse()).normalized();
    (rotation, (rotation * principal.axes).rotate(own))
}

/// The turn of this rotation vector.
#[inline]
pub(super) fn turn_by(rotation: Vec3) -> Quat {
    let half_squared = 0.25 * rotation.length_squared();
    if half_squared > 0.01 {
        return Quat::from_axis_angle(rotation.normalized(), rotation.length());
    }
    // Taylor's series, which are good to rounding here.
    let sinc = 1.0 - half_squared * (1.0 / 6.0 - half_squared * (1.0 / 120.0));
    Quat::from_parts(rotation * (0.5 * sinc), 1.0 - half_squared * (0.5 - half_squared * (1.0 / 24.0)))
}

/// Impulses are solved with the inertia that a body has when the step begins. This keeps its turn from giving the
/// spin more energy than they did.
#[inline]
pub(super) fn without_gain(inertia: &Inertia, (start, solved): (Quat, Vec3), (end, spin): (Quat, Vec3)) -> Vec3 {
    let (solved, turned) = (energy(inertia, start.unrotate(solved)), energy(inertia, end.unrotate(spin)));
    if turned > solved { spin * (solved / turned).at_least(0.0).sqrt() } else { spin }
}

#[inline]
fn energy(inertia: &Inertia, spin: Vec3) -> f32 {
    spin.dot(inertia.tensor.apply(spin))
}

/// The iteration below converges while half a step turns the body less than this, in radians.
const LARGEST_HALF_TURN: f32 = 0.4;
/// Slower turns than this change nothing that shows.
const SMALLEST_HALF_TURN: f32 = 1e-4;

/// Each iteration multiplies the error by the half turn, so up to these one and two leave about as little as rounding.
const GENTLE_HALF_TURNS: [f32; 2] = [1e-3, 1e-2];

/// Gyroscopic torque for a body that has joints: Euler's equations by the implicit midpoint rule, scaled to keep
/// the energy. It acts on spins in the body's own axes.
pub(super) struct Gyroscope<'a> {
    inertia: &'a Inertia,
    half_step: f32,
    iterations: u32,
}

impl<'a> Gyroscope<'a> {
    /// `None` if the torque would do nothing.
    #[inline]
    pub fn new(inertia: &'a Inertia, spin: Vec3, step: f32) -> Option<Self> {
        let half_turn = 0.5 * step * spin.length();
        // The midpoint rule turns by twice the arc tangent, so the tangent makes up for it.
        let tangent = (half_turn + half_turn * half_turn * half_turn / 3.0).at_most(LARGEST_HALF_TURN);
        let iterations = 1 + u32::from(half_turn > GENTLE_HALF_TURNS[0]) + u32::from(half_turn > GENTLE_HALF_TURNS[1]);
        (half_turn > SMALLEST_HALF_TURN).then(|| Gyroscope {
            inertia,
            half_step: 0.5 * step * tangent / half_turn,
            iterations,
        })
    }

    #[inline]
    pub fn after_step(&self, spin: Vec3) -> Vec3 {
        let middle = (0..self.iterations).fold(spin, |middle, _| spin + self.change(middle));
        let new = middle + self.change(middle);
        let scaled = new * (energy(self.inertia, spin) / energy(self.inertia, new)).sqrt();
        if scaled.is_finite() { scaled } else { spin }
    }

    #[inline]
    fn change(&self, spin: Vec3) -> Vec3 {
        self.inertia.inverse_tensor.apply(self.inertia.tensor.apply(spin).cross(spin)) * self.half_step
    }
}
