//! How far the joints give.

use super::{Axis, DRIVE, Frames, JointBatch, Joints, LIMIT};
use crate::math::Vector;
use crate::simd::{Lanes, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::effort::HORIZON;
use crate::solver::schedule::{ROWS_UNDER_TREES, TREE_CORRECTION};
use crate::solver::sides::{Displacement, InverseMass, Spatial, apply, gather_displacements, gather_velocities};

/// A row whose bodies have this many times their own inertia about the joint is lost in `f32`'s rounding, which grows
/// with the square of that. It may then give by its whole length.
const MOST_LEVERAGE: f32 = 5e3;
/// A bend shows on a small joint as on one with levers of this many metres: from about a tenth of a degree.
const SHORTEST_ARC: f32 = 0.3;

impl Joints {
    /// `base` is the schedule of level 0, whose springs are `gain` times as soft as those that were solved.
    pub fn measure_give(&mut self, bodies: &Bodies, base: &Schedule, gain: f32, used: &Schedule) {
        let (frames, axes, step) = (&self.frames[..], &self.axes[..], used.step);
        let compliance = base.joint.compliance(base.substep) / used.substep;
        let wobble = base.substep * base.substep / used.substep;
        let leak = wobble / TREE_CORRECTION;
        used.each(
            &mut self.batches,
            MeasureGive { frames, axes, bodies, compliance, wobble, leak, gain, has_trees: used.has_trees, step },
        );
    }
}

#[derive(Clone, Copy)]
struct MeasureGive<'a> {
    frames: &'a [Frames],
    axes: &'a [Axis],
    bodies: &'a Bodies,
    compliance: f32,
    /// What turn an impulse over an inertia into `JointBatch::wobble`, and a tree's compliance into its give.
    wobble: f32,
    leak: f32,
    gain: f32,
    has_trees: bool,
    step: f32,
}

/// What a batch's hard rows bear. The pairs are for the linear and then the angular ones.
struct RowLoads<F: Lanes> {
    /// The greatest impulse, and the greatest speed that one would give its own mass.
    impulses: [F; 2],
    speeds: [F; 2],
    /// The work that their loads have done on them, and its rate.
    work: F,
    power: F,
    /// The velocities that all the rows' impulses alone would give the bodies.
    yielded: [Spatial<F>; 2],
    is_blurred: F::Mask,
    is_driven: F::Mask,
}

impl Pass<JointBatch> for MeasureGive<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        let (masses, levers) = (part.get(&batch.masses), part.get(&batch.levers));
        let frames = batch.frames.map(|index| &self.frames[index as usize]);
        let velocities = gather_velocities(part, &self.bodies.velocities, &batch.plan.rows);
        let rows = self.row_loads(batch, part, &velocities);
        let ([pull, twist], [slid, mut turned], mut yielded) = (rows.impulses, rows.speeds, rows.yielded);
        let mut impulse = Spatial { linear: part.get(&batch.impulse), angular: Vector::zero() };
        let mut error = Spatial { linear: part.get(&batch.error), angular: Vector::zero() };
        if let Some(frames) = frames {
            (impulse.angular, error.angular) = (part.get(&frames.impulse), part.get(&frames.error));
        }
        // The locks' answer to a row is part of their impulse, and moves them not at all.
        apply(&mut yielded, &masses, &levers, &impulse);
        let mut give = Spatial::relative(&yielded, &levers);
        if let Some(frames) = frames {
            let [linear, angular] = part.get(&frames.locked);
            if frames.slides {
                let along = part.get(&frames.bases[0]).apply_transposed(give.linear).scaled(linear);
                give.linear = Vector::select(linear.dot(linear).less(F::splat(3.0)), along, give.linear);
            }
            turned =
                turned.at_least(part.get(&frames.bases[1]).apply_transposed(give.angular).scaled(angular).length());
        }
        let length = (levers[0].length() + levers[1].length()).at_least(self.bodies.thinner(part, &batch.plan.rows));
        let (locked, arc) = ([impulse.linear.length(), impulse.angular.length()], F::splat(SHORTEST_ARC));
        let (force, torque) = (locked[0].at_least(pull), locked[1].at_least(twist) * length.inverse_or_zero());
        let (per_load, compliance) =
            ((force + torque).inverse_or_zero(), F::splat(self.compliance) * part.get(&batch.crowding));

        // Springs give what their load predicts, or what was seen if that is less. Exact locks show nothing of it.
        let mut work = (force * give.linear.length().at_least(slid) + torque * turned * length) * compliance;
        let (mut bend, mut growth) = (turned * compliance, F::zero());
        if self.gain.is_finite() && !self.has_trees {
            let seen = rows.work + impulse.linear.dot(error.linear).abs() + impulse.angular.dot(error.angular).abs();
            growth = self.growth(seen, rows.power - impulse.dot(&Spatial::relative(&velocities, &levers)));
            work = work.at_most(seen * F::splat(self.gain));
            bend = bend.at_most(error.angular.length() * F::splat(self.gain));
        }
        let mut iterated = (work * per_load).at_least(bend * arc);

        // In a tree it is the rows that give.
        let [linear, angular] = batch.tree_compliance(part);
        let leaked = (locked[0] * linear).at_least(locked[1] * angular * length.at_least(arc)) * F::splat(self.leak);
        let sag = (pull * slid + twist * rows.speeds[1]) * per_load * F::splat(1.0 / ROWS_UNDER_TREES);
        let (mut exact, mut exact_growth) = ((sag * compliance).at_least(leaked), F::zero());

        let moved = gather_displacements(part, &self.bodies.displacements, &batch.plan.rows);
        if self.gain.is_finite() {
            let opened = opened(batch, frames, part, &moved) * F::splat(self.gain);
            (iterated, exact_growth) = (iterated.at_least(opened), self.growth(rows.work, rows.power));
            exact = if self.has_trees {
                exact.at_least(opened).at_least(error.angular.length() * arc * F::splat(self.gain))
            } else {
                exact
            };
        }
        // A drive lags behind a heavy load however exact the locks are, so its joint gains nothing by them.
        exact = F::select(rows.is_driven, exact.at_least(iterated), exact);
        for (give, (distance, growth)) in batch.gives.iter_mut().zip([(iterated, growth), (exact, exact_growth)]) {
            part.set(&mut give.distance, F::select(rows.is_blurred, length, distance));
            part.set(&mut give.growth, growth * per_load);
            part.set(&mut give.force, force);
            part.set(&mut give.torque, torque);
            part.set(&mut give.length, length);
        }
        let swing = swing(&masses[0], levers[0]).at_least(swing(&masses[1], levers[1]));
        // A chain that snaps taut bears its load for one substep, which may be any of them.
        let peak = part.get(&batch.peak).sqrt().at_least(locked[0]);
        part.set(&mut batch.wobble, peak * swing * F::splat(self.wobble));
    }
}

/// A pull on a lever turns its body back into line, like a spring. This is that spring's rate over the body's inertia,
/// for a unit pull at both ends: the geometric stiffness of Tournier et al. 2015.
#[inline(always)]
fn swing<F: Lanes>(inverse: &InverseMass<F>, lever: Vector<F>) -> F {
    let across = inverse.angular.trace() * lever.length_squared() - lever.dot(inverse.angular.apply(lever));
    across * lever.length().inverse_or_zero()
}

impl MeasureGive<'_> {
    #[inline(always)]
    fn row_loads<F: Lanes>(&self, batch: &JointBatch, part: Part<F>, velocities: &[Spatial<F>; 2]) -> RowLoads<F> {
        let (zero, never, masses) = (F::zero(), F::one().less(F::zero()), part.get(&batch.masses));
        let (none, yielded) = ([zero; 2], [Spatial { linear: Vector::zero(), angular: Vector::zero() }; 2]);
        let mut loads = RowLoads {
            impulses: none,
            speeds: none,
            work: zero,
            power: zero,
            yielded,
            is_blurred: never,
            is_driven: never,
        };
        for axis in self.axes[batch.axes.clone()].iter().filter(|axis| axis.has_rows()) {
            let (jacobian, mut hard, mut has_row) = (part.get(&axis.jacobian), [zero; 3], never);
            for (kind, row) in axis.rows.iter().enumerate().filter(|(_, row)| row.is_used) {
                let [lower, upper] = part.get(&row.bounds);
                has_row = has_row | lower.less(upper);
                loads.is_driven = if kind == DRIVE { loads.is_driven | lower.less(upper) } else { loads.is_driven };
                hard[kind] = F::select(axis.is_hard(part, kind), part.get(&row.impulse), zero);
                let aim = part.get(&row.target) - part.get(&row.compliance) * hard[kind];
                let slip = hard[kind] * (aim - Spatial::speed(&jacobian, velocities));
                // A motor or friction keeps no record of how far it has slipped, so it counts a step of that.
                let work =
                    if kind == LIMIT { -(hard[kind] * part.get(&row.error)) } else { slip * F::splat(self.step) };
                (loads.power, loads.work) = (loads.power + slip, loads.work + work.at_least(zero));
            }
            let alone = [masses[0].apply(&jacobian[0]), masses[1].apply(&jacobian[1])];
            Spatial::add_scaled(&mut loads.yielded, &alone, axis.impulse(part));
            let leverage = part.get(&axis.mass) * Spatial::speed(&jacobian, &alone);
            loads.is_blurred = loads.is_blurred | F::splat(MOST_LEVERAGE).less(leverage) & has_row;

            let is_angular = jacobian[1].linear.length_squared().less_or_equal(zero);
            let (impulse, per_mass) = ((hard[0] + hard[1] + hard[2]).abs(), part.get(&axis.mass).inverse_or_zero());
            raise(&mut loads.impulses, is_angular, impulse);
            raise(&mut loads.speeds, is_angular, impulse * per_mass);
        }
        loads
    }

    /// The work that a load is about to add on springs of level 0, from what it has done and is doing on those solved.
    #[inline(always)]
    fn growth<F: Lanes>(&self, work: F, power: F) -> F {
        power.within(F::zero(), work / F::splat(self.step)) * F::splat(HORIZON * self.gain)
    }
}

#[inline(always)]
fn raise<F: Lanes>([linear, angular]: &mut [F; 2], is_angular: F::Mask, value: F) {
    *linear = linear.at_least(F::select(is_angular, F::zero(), value));
    *angular = angular.at_least(F::select(is_angular, value, F::zero()));
}

/// How much the step has widened the gap between anchors that are locked together. A blow in its last substep does that
/// before the joint has any load to show for it.
#[inline(always)]
fn opened<F: Lanes>(batch: &JointBatch, frames: Option<&Frames>, part: Part<F>, [a, b]: &[Displacement<F>; 2]) -> F {
    let ([first, second], start) = (part.get(&batch.start_levers), part.get(&batch.start_gap));
    let end = start + (b.shift - a.shift) + (b.turn.rotate(second) - second) - (a.turn.rotate(first) - first);
    let opened = end.length() - start.length();
    let Some(frames) = frames else { return opened };
    let locked = part.get(&frames.locked[0]);
    F::select(locked.dot(locked).less(F::splat(3.0)), F::zero(), opened)
}
