//! Rebuilds the joints' rows for where the bodies are now.

use super::{AngularBlock, AngularLock, ControlledAxis, JointBatch, Joints, MAX_PULL_SPEED, NO_LIMIT, SwingTwist};
use crate::math::{Mat3, Real, Sym3, Vector};
use crate::simd::{Lanes, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::sides::{Displacement, Spatial, apply, gather_displacements, gather_velocities, scatter_velocities};

/// This share of a matrix's trace is added to its diagonal before it is inverted. It covers the rounding, so
/// that a nearly singular block never overshoots.
const PADDING: f32 = 4e-7;

impl Joints {
    /// With `warm_starts`, it also applies the impulses that the rows had.
    pub fn refresh(&mut self, bodies: &mut Bodies, schedule: &Schedule, warm_starts: bool) {
        let (angular_locks, axes) = (&mut self.angular_locks[..], &mut self.axes[..]);
        schedule.simd.pass(&mut self.batches, Refresh { angular_locks, axes, bodies, schedule, warm_starts });
    }
}

struct Refresh<'a> {
    angular_locks: &'a mut [AngularLock],
    axes: &'a mut [ControlledAxis],
    bodies: &'a mut Bodies,
    schedule: &'a Schedule,
    warm_starts: bool,
}

/// J M⁻¹ Jᵀ over a joint's six relative speeds, with the linear block inverted.
struct Response<F> {
    linear_mass: Sym3<F>,
    /// The change in the anchors' relative velocity for a unit angular impulse.
    coupling: Mat3<F>,
    angular: Sym3<F>,
}

impl Pass<JointBatch> for Refresh<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        let moved = gather_displacements(part, &self.bodies.displacements, &batch.plan.rows);
        let start = part.get(&batch.start_levers);
        let levers = [moved[0].turn.rotate(start[0]), moved[1].turn.rotate(start[1])];
        let drift = (moved[1].shift - moved[0].shift) + (levers[1] - start[1]) - (levers[0] - start[0]);
        let error = part.get(&batch.start_error) + drift;
        part.set(&mut batch.levers, levers);
        part.set(&mut batch.error, error);
        part.set(
            &mut batch.target,
            (error * F::splat(-self.schedule.joint.rate)).no_longer_than(F::splat(MAX_PULL_SPEED)),
        );

        let masses = part.get(&batch.masses);
        let (swing_a, swing_b) = (swing(&masses[0].angular, levers[0]), swing(&masses[1].angular, levers[1]));
        let linear = Sym3::from_diagonal(masses[0].linear + masses[1].linear)
            + pull(&swing_a, levers[0])
            + pull(&swing_b, levers[1]);
        let linear_mass = padded(linear, linear.trace()).inverse(F::zero());
        part.set(&mut batch.mass, linear_mass);

        let mut velocities = gather_velocities(part, &self.bodies.velocities, &batch.plan.rows);
        let mut impulse = Spatial { linear: part.get(&batch.impulse), angular: Vector::zero() };
        if let Some(lock) = batch.angular_lock {
            let coupling = Mat3 { x: swing_a.x + swing_b.x, y: swing_a.y + swing_b.y, z: swing_a.z + swing_b.z };
            let response = Response { linear_mass, coupling, angular: masses[0].angular + masses[1].angular };
            let lock = &mut self.angular_locks[lock as usize];
            let twist = refresh_lock(lock, part, &moved, &response);
            impulse.angular = part.get(&lock.impulse);
            if let Some(axis) = batch.twist {
                let (axis, direction) = (&mut self.axes[axis as usize], part.get(&lock.axes.x));
                refresh_twist(axis, part, twist, direction, &part.get(&lock.block), &response);
                aim_limit(axis, part, (velocities[1].angular - velocities[0].angular).dot(direction), self.schedule);
                impulse.angular += direction * (part.get(&axis.motor.impulse) + part.get(&axis.limit.impulse));
            }
        }
        if self.warm_starts {
            apply(&mut velocities, &part.get(&batch.masses), &levers, &impulse);
            scatter_velocities(part, &mut self.bodies.velocities, &batch.plan.rows, velocities);
        }
    }
}

/// The velocity that a unit angular impulse about each axis gives the end of a lever.
#[inline(always)]
fn swing<F: Real>(inverse_inertia: &Sym3<F>, lever: Vector<F>) -> Mat3<F> {
    let spins = inverse_inertia.to_matrix();
    Mat3 { x: spins.x.cross(lever), y: spins.y.cross(lever), z: spins.z.cross(lever) }
}

/// The velocity that a unit impulse at the end of a lever gives it by turning the body.
#[inline(always)]
fn pull<F: Real>(swing: &Mat3<F>, lever: Vector<F>) -> Sym3<F> {
    Sym3::from_columns(
        swing.y * lever.z - swing.z * lever.y,
        swing.z * lever.x - swing.x * lever.z,
        swing.x * lever.y - swing.y * lever.x,
    )
}

#[inline(always)]
fn padded<F: Real>(matrix: Sym3<F>, trace: F) -> Sym3<F> {
    let padding = trace * F::splat(PADDING);
    Sym3 { xx: matrix.xx + padding, yy: matrix.yy + padding, zz: matrix.zz + padding, ..matrix }
}

/// Returns the sine and cosine of half the twist.
#[inline(always)]
fn refresh_lock<F: Lanes>(
    lock: &mut AngularLock,
    part: Part<F>,
    moved: &[Displacement<F>; 2],
    response: &Response<F>,
) -> [F; 2] {
    let start = part.get(&lock.start_frames);
    let frames = [moved[0].turn * start[0], moved[1].turn * start[1]];
    let (axes, locked) = (frames[0].to_matrix(), part.get(&lock.locked));
    let SwingTwist { twist: [sin, cos], swing } = SwingTwist::between(frames);
    let half_error = Vector::new(F::select(cos.less(F::zero()), -sin, sin), swing[0], swing[1]);
    part.set(&mut lock.axes, axes);
    part.set(&mut lock.error, axes.apply((half_error + half_error).scaled(locked)));
    let impulse = axes.apply(axes.apply_transposed(part.get(&lock.impulse)).scaled(locked));
    part.set(&mut lock.impulse, impulse);

    let (direct, mass) = (&response.coupling, &response.linear_mass);
    let coupling = Mat3 { x: mass.apply(direct.x), y: mass.apply(direct.y), z: mass.apply(direct.z) };
    let through_anchor = Sym3::from_columns(
        direct.apply_transposed(coupling.x),
        direct.apply_transposed(coupling.y),
        direct.apply_transposed(coupling.z),
    );
    let complement = padded(response.angular - through_anchor, response.angular.trace());
    let mass = complement.in_basis(&axes).masked(locked).inverse(F::zero()).in_basis(&axes.transposed());
    part.set(&mut lock.block, AngularBlock { mass, coupling });
    [sin, cos]
}

#[inline(always)]
fn refresh_twist<F: Lanes>(
    axis: &mut ControlledAxis,
    part: Part<F>,
    [sin, cos]: [F; 2],
    direction: Vector<F>,
    block: &AngularBlock<F>,
    response: &Response<F>,
) {
    // The tangent of a quarter of the turn since the step began, and a Padé approximant of its arc tangent.
    let [start_sin, start_cos] = part.get(&axis.start_half_angle);
    let tangent =
        (sin * start_cos - cos * start_sin) / (F::one() + cos * start_cos + sin * start_sin).at_least(F::splat(1e-3));
    let square = tangent * tangent;
    let turned = tangent * (F::splat(60.0) + F::splat(16.0) * square) / (F::splat(15.0) + F::splat(9.0) * square);
    let position = part.get(&axis.start_position) + turned;
    part.set(&mut axis.position, position);

    let alone = Spatial { linear: response.coupling.apply(direction), angular: response.angular.apply(direction) };
    let cancelled = block.impulse_for(&response.linear_mass, &alone);
    let locked = cancelled.linear.dot(alone.linear) + cancelled.angular.dot(alone.angular);
    let free =
        (direction.dot(alone.angular) - locked).at_least(F::zero()) + response.angular.trace() * F::splat(PADDING);
    part.set(&mut axis.direction, direction);
    part.set(&mut axis.reaction, Spatial { linear: -cancelled.linear, angular: -cancelled.angular });
    part.set(&mut axis.mass, free.inverse_or_zero());
}

/// One row serves both ends of the range: the one that the axis is about to be nearer.
#[inline(always)]
fn aim_limit<F: Lanes>(axis: &mut ControlledAxis, part: Part<F>, speed: F, schedule: &Schedule) {
    let (position, [lower, upper]) = (part.get(&axis.position), part.get(&axis.range));
    let is_low = (position + speed * F::splat(schedule.substep)).less((lower + upper) * F::splat(0.5));
    let error = position - F::select(is_low, lower, upper);
    let (is_shut, has_none) = (upper.less_or_equal(lower), lower.less_or_equal(F::splat(-NO_LIMIT)));
    let is_inside = F::zero().less(F::select(is_low, error, -error)) & !is_shut;
    let rate = F::select(is_inside, F::splat(1.0 / schedule.substep), F::splat(schedule.joint.rate));
    let bounds = [
        F::select((is_low & !is_shut) | has_none, F::zero(), F::splat(f32::NEG_INFINITY)),
        F::select((!is_low & !is_shut) | has_none, F::zero(), F::splat(f32::INFINITY)),
    ];
    let row = &mut axis.limit;
    let impulse = part.get(&row.impulse).within(bounds[0], bounds[1]);
    part.set(&mut row.error, error);
    part.set(&mut row.target, -(error * rate));
    part.set(&mut row.bounds, bounds);
    part.set(&mut row.leak, F::select(is_inside, F::zero(), F::splat(schedule.joint.leak)));
    part.set(&mut row.impulse, impulse);
}
