//! Solves the locked axes of joints that form trees exactly, in linear time, eight trees at once.
//!
//! It is Gaussian elimination from the leaves inward (Baraff 1996, "Linear-time dynamics using Lagrange multipliers").
//! Each joint is folded into its parent, which then moves as if it carried the child. Unlike Featherstone's method it
//! works on inverse masses, so that a fixed body and a locked axis need no case of their own.

use super::articulated::{Articulated, ArticulatedBodies};
use super::iteration::lock_target;
use super::{Frames, JointBatch, Joints};
use crate::jobs::Shared;
use crate::math::{Mat3, Real, Vector};
use crate::memory::refill;
use crate::simd::{LANES, Lanes, Pack, Part, Visitor};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::schedule::Softness;
use crate::solver::sides::{Rows, Spatial, apply, gather_velocities, scatter_rows, scatter_velocities};
use std::hint::select_unpredictable;

/// A lock stays this share as soft as its two bodies alone would make it, which is some thirty times what rounding
/// leaves in a parent's inverse mass.
const SOFTNESS: f32 = 4e-6;

/// Scratch memory.
#[derive(Default)]
pub(super) struct Trees {
    bodies: ArticulatedBodies,
    /// By row: the impulse of the joints that were eliminated after the one at hand.
    impulses: Vec<Pack>,
    /// By batch and locked axis.
    pivots: Vec<[Pivot; 6]>,
}

/// An eliminated axis. Its impulse on the parent is `impulse`, less the products of `gain` with the parent's later
/// impulse and of `later` with the impulses of its joint's later axes.
#[derive(Clone, Default)]
struct Pivot {
    impulse: Pack,
    gain: Spatial<Pack>,
    later: [Pack; 6],
}

impl Joints {
    /// The batches must be in order from the leaves inward.
    pub fn solve_trees(&mut self, bodies: &mut Bodies, schedule: &Schedule) {
        let Trees { bodies: articulated, impulses, pivots } = &mut self.trees;
        articulated.load(bodies);
        refill(impulses, bodies.velocities.len(), Pack::ZERO);
        pivots.resize(pivots.len().max(self.batches.len()), Default::default());
        let (trees, frames, velocities) = (&mut self.trees, &mut self.frames[..], &mut bodies.velocities[..]);
        schedule.simd.pass(&mut self.batches, Solve { trees, frames, velocities, softness: schedule.locks });
    }
}

impl JointBatch {
    /// How much slower than their targets the linear and the angular locks of a tree end, for a unit impulse.
    #[inline(always)]
    pub(super) fn tree_compliance<F: Lanes>(&self, part: Part<F>) -> [F; 2] {
        let ([a, b], levers) = (part.get(&self.masses), part.get(&self.levers));
        let (Vector { x, y, z }, turns) = (a.linear + b.linear, [a.angular.trace(), b.angular.trace()]);
        let linear = x + y + z + turns[0] * levers[0].length_squared() + turns[1] * levers[1].length_squared();
        [linear * F::splat(SOFTNESS), (turns[0] + turns[1]) * F::splat(SOFTNESS)]
    }
}

struct Solve<'a> {
    trees: &'a mut Trees,
    frames: &'a mut [Frames],
    velocities: &'a mut [Pack],
    softness: Softness,
}

impl Visitor<JointBatch> for Solve<'_> {
    #[inline(always)]
    fn visit_all<F: Lanes>(&mut self, _: usize, batches: &mut [JointBatch]) {
        for (index, batch) in batches.iter().enumerate() {
            for part in Part::<F>::all() {
                match batch.frames.map_or(3, |frames| self.frames[frames as usize].tree_axes) {
                    3 => self.eliminate::<F, 3>(index, batch, part),
                    5 => self.eliminate::<F, 5>(index, batch, part),
                    _ => self.eliminate::<F, 6>(index, batch, part),
                }
            }
        }
        for (index, batch) in batches.iter_mut().enumerate().rev() {
            for part in Part::<F>::all() {
                match batch.frames.map_or(3, |frames| self.frames[frames as usize].tree_axes) {
                    3 => self.substitute::<F, 3>(index, batch, part),
                    5 => self.substitute::<F, 5>(index, batch, part),
                    _ => self.substitute::<F, 6>(index, batch, part),
                }
            }
        }
    }
}

impl Solve<'_> {
    /// `N` counts the axes that may be locked, the linear ones first and the twist last.
    #[inline(always)]
    fn eliminate<F: Lanes, const N: usize>(&mut self, index: usize, batch: &JointBatch, part: Part<F>) {
        let Family { rows, levers, sign } = Family::of(batch, part);
        let child = Articulated::gather(part, &self.trees.bodies, &rows[0]);
        let mut parent = Articulated::gather(part, &self.trees.bodies, &rows[1]);
        let frames = batch.frames.filter(|_| N > 3).map(|index| &self.frames[index as usize]);
        let axes = Axes::of(frames, part);

        let [linear, angular] = batch.tree_compliance(part);
        let mut wanted = Spatial::relative(&[parent.velocity, child.velocity], &[levers[1], levers[0]]);
        wanted.linear +=
            (lock_target(part.get(&batch.error), &self.softness) - part.get(&batch.impulse) * linear) * sign;
        if let Some(frames) = frames {
            let target = lock_target(part.get(&frames.error), &self.softness);
            wanted.angular += (target - part.get(&frames.impulse) * angular) * sign;
        }
        let mut wanted = axes.components(wanted);

        // What a unit impulse along each axis does to the parent, and to the speeds along all the axes.
        let (mut at_anchor, mut responses) = (child.responses(levers[0]), parent.responses(levers[1]));
        for axis in 0..N.next_multiple_of(3) {
            at_anchor[axis] = Spatial::relative(&[at_anchor[axis] * -F::one(), responses[axis]], &levers);
        }
        axes.combine(&mut responses, N);
        axes.combine(&mut at_anchor, N);
        let mut matrix = [[F::zero(); 6]; N];
        for axis in 0..N {
            matrix[axis] = axes.components(at_anchor[axis]);
        }

        for (axis, pivot) in self.trees.pivots[index][..N].iter_mut().enumerate() {
            let (row, response) = (matrix[axis], responses[axis]);
            let mass = (row[axis].at_least(F::zero()) + if axis < 3 { linear } else { angular }).inverse_or_zero();
            let (impulse, gain) = (wanted[axis] * mass, response * mass);
            for later in axis + 1..N {
                let share = row[later] * mass;
                for column in later..N {
                    matrix[later][column] = matrix[later][column] - row[column] * share;
                }
                wanted[later] = wanted[later] - row[later] * impulse;
                responses[later] = responses[later] - response * share;
                part.set(&mut pivot.later[later], share);
            }
            parent.velocity = parent.velocity + response * impulse;
            parent.stiffen(&response, &gain);
            part.set(&mut pivot.impulse, impulse);
            part.set(&mut pivot.gain, gain);
        }
        parent.scatter(part, &mut self.trees.bodies, &rows[1]);
    }

    #[inline(always)]
    fn substitute<F: Lanes, const N: usize>(&mut self, index: usize, batch: &mut JointBatch, part: Part<F>) {
        let Family { rows, levers, sign } = Family::of(batch, part);
        let later = Spatial::from_columns(part.gather(&self.trees.impulses[..], &rows[1]));
        let mut along = [F::zero(); 6];
        for (axis, pivot) in self.trees.pivots[index][..N].iter().enumerate().rev() {
            along[axis] = part.get(&pivot.impulse) - part.get(&pivot.gain).dot(&later);
            for other in axis + 1..N {
                along[axis] = along[axis] - part.get(&pivot.later[other]) * along[other];
            }
        }
        let frames = batch.frames.filter(|_| N > 3).map(|index| &mut self.frames[index as usize]);
        let impulse = Axes::of(frames.as_deref(), part).to_world(along);

        // A child has no later joint, so there is nothing to add to.
        let mut impulses = Shared::new(&mut self.trees.impulses);
        let on_child = Spatial { angular: impulse.angular + levers[0].cross(impulse.linear), ..impulse };
        let on_parent = Spatial { angular: impulse.angular + levers[1].cross(impulse.linear), ..impulse };
        scatter_rows(part, &mut impulses, &rows[0], (on_child * -F::one()).columns());
        scatter_rows(part, &mut impulses, &rows[1], (later + on_parent).columns());

        let (change, mut velocities) = (impulse * sign, gather_velocities(part, self.velocities, &batch.plan.rows));
        apply(&mut velocities, &part.get(&batch.masses), &part.get(&batch.levers), &change);
        scatter_velocities(part, &mut Shared::new(self.velocities), &batch.plan.rows, velocities);
        let linear = part.get(&batch.impulse) + change.linear;
        let peak = part.get(&batch.peak).at_least(linear.length_squared());
        part.set(&mut batch.impulse, linear);
        part.set(&mut batch.peak, peak);
        if let Some(frames) = frames {
            let angular = part.get(&frames.impulse) + change.angular;
            part.set(&mut frames.impulse, angular);
        }
    }
}

/// A batch's sides as child and parent.
struct Family<F> {
    rows: Rows,
    levers: [Vector<F>; 2],
    /// 1 where the parent is the second body, and -1 where it is the first.
    sign: F,
}

impl<F: Lanes> Family<F> {
    #[inline(always)]
    fn of(batch: &JointBatch, part: Part<F>) -> Self {
        let (mut rows, mut signs) = (batch.plan.rows, Pack([1.0; LANES]));
        for (lane, sign) in signs.0.iter_mut().enumerate() {
            let is_first = u32::from(batch.plan.second_parents) & 1 << lane == 0;
            let (a, b) = (rows[0][lane], rows[1][lane]);
            (rows[0][lane], rows[1][lane], *sign) = select_unpredictable(is_first, (b, a, -1.0), (a, b, 1.0));
        }
        let sign = part.get(&signs);
        let (keeps, [a, b]) = (F::zero().less(sign), part.get(&batch.levers));
        let levers = [Vector::select(keeps, a, b), Vector::select(keeps, b, a)];
        Family { rows, levers, sign }
    }
}

/// The linear and the angular axes, of which those that are not locked are zero. `None` stands for the world's.
struct Axes<F>([Option<Mat3<F>>; 2]);

impl<F: Lanes> Axes<F> {
    #[inline(always)]
    fn of(frames: Option<&Frames>, part: Part<F>) -> Self {
        let Some(frames) = frames else { return Axes([None; 2]) };
        let ([linear, angular], locked) = (part.get(&frames.bases), part.get(&frames.locked));
        let (Mat3 { x, y, z }, keep) = (angular, locked[1]);
        let angular = masked(&Mat3 { x: y, y: z, z: x }, Vector::new(keep.y, keep.z, keep.x));
        Axes([if frames.slides { Some(masked(&linear, locked[0])) } else { None }, Some(angular)])
    }

    #[inline(always)]
    fn components(&self, Spatial { mut linear, mut angular }: Spatial<F>) -> [F; 6] {
        if let Some(basis) = &self.0[0] {
            linear = basis.apply_transposed(linear);
        }
        if let Some(basis) = &self.0[1] {
            angular = basis.apply_transposed(angular);
        }
        [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
    }

    #[inline(always)]
    fn to_world(&self, [x, y, z, a, b, c]: [F; 6]) -> Spatial<F> {
        let (mut linear, mut angular) = (Vector::new(x, y, z), Vector::new(a, b, c));
        if let Some(basis) = &self.0[0] {
            linear = basis.apply(linear);
        }
        if let Some(basis) = &self.0[1] {
            angular = basis.apply(angular);
        }
        Spatial { linear, angular }
    }

    /// Turns what impulses along the world's axes do into what those along the first `count` of these do.
    #[inline(always)]
    fn combine(&self, responses: &mut [Spatial<F>; 6], count: usize) {
        #[inline(always)]
        fn turn<F: Real>(basis: &Mat3<F>, responses: &mut [Spatial<F>], count: usize) {
            let [x, y, z] = [responses[0], responses[1], responses[2]];
            responses[0] = x * basis.x.x + y * basis.x.y + z * basis.x.z;
            responses[1] = x * basis.y.x + y * basis.y.y + z * basis.y.z;
            if count > 2 {
                responses[2] = x * basis.z.x + y * basis.z.y + z * basis.z.z;
            }
        }
        // Only joints that need all six can slide.
        if let (Some(basis), 6) = (&self.0[0], count) {
            turn(basis, &mut responses[..3], 3);
        }
        if let Some(basis) = &self.0[1] {
            turn(basis, &mut responses[3..], count - 3);
        }
    }
}

#[inline(always)]
fn masked<F: Real>(basis: &Mat3<F>, keep: Vector<F>) -> Mat3<F> {
    Mat3 { x: basis.x * keep.x, y: basis.y * keep.y, z: basis.z * keep.z }
}
