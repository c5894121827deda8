//! Projected Gauss-Seidel over the manifolds (Catto 2005, algorithm 4).

use super::{ContactBatch, Contacts, Friction};
use crate::math::{Real, Vector};
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::schedule::Softness;
use crate::solver::sides::{Spatial, apply, gather_displacements, gather_velocities, scatter_velocities};

/// What one sweep does.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Sweep {
    pub softness: Softness,
    pub max_push_out_speed: f32,
    pub slop: f32,
    /// Whether the bodies have moved since the gaps were last measured.
    pub measures: bool,
    pub has_friction: bool,
    /// Whether this is the substep's last sweep, whose impulses count toward the total.
    pub is_last: bool,
}

impl Sweep {
    pub fn new(softness: Softness, schedule: &Schedule) -> Self {
        Sweep {
            softness,
            max_push_out_speed: schedule.world.max_push_out_speed,
            slop: schedule.slop,
            measures: false,
            has_friction: true,
            is_last: false,
        }
    }

    /// The least speed at which a point with this gap may open. An open gap may close, but no more than that.
    #[inline(always)]
    pub fn target<F: Real>(&self, gap: F, per_substep: F) -> F {
        let overlap = (-gap - F::splat(self.slop)).at_least(F::zero());
        let push_out = (overlap * F::splat(self.softness.rate)).at_most(F::splat(self.max_push_out_speed));
        push_out - gap.at_least(F::zero()) * per_substep
    }
}

impl Contacts {
    /// Applies the cached impulses.
    pub fn warm_start(&mut self, bodies: &mut Bodies, schedule: &Schedule) {
        schedule.simd.pass(self.batches(), WarmStart { velocities: &mut bodies.velocities });
    }

    pub fn sweep(&mut self, bodies: &mut Bodies, sweep: Sweep, schedule: &Schedule) {
        sweep_batches(self.batches(), bodies, sweep, schedule);
    }
}

pub(super) fn sweep_batches(batches: &mut [ContactBatch], bodies: &mut Bodies, sweep: Sweep, schedule: &Schedule) {
    let (velocities, displacements) = (&mut bodies.velocities[..], &bodies.displacements[..]);
    schedule.simd.pass(batches, Solve { velocities, displacements, sweep, per_substep: 1.0 / schedule.substep });
}

struct WarmStart<'a> {
    velocities: &'a mut [Pack],
}

impl Pass<ContactBatch> for WarmStart<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut ContactBatch, part: Part<F>) {
        let mut normal = Vector::zero();
        for point in &batch.points[..batch.point_count] {
            normal += point.spread(part, part.get(&point.impulse));
        }
        let frame = part.get(&batch.frame);
        let impulse = frame.to_world(normal, part.get(&batch.friction.impulse));
        let mut velocities = gather_velocities(part, self.velocities, &batch.plan.rows);
        apply(&mut velocities, &part.get(&batch.masses), &frame.levers, &impulse);
        scatter_velocities(part, self.velocities, &batch.plan.rows, velocities);
    }
}

struct Solve<'a> {
    velocities: &'a mut [Pack],
    displacements: &'a [Pack],
    sweep: Sweep,
    per_substep: f32,
}

impl Pass<ContactBatch> for Solve<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut ContactBatch, part: Part<F>) {
        let (sweep, rows) = (&self.sweep, &batch.plan.rows);
        if sweep.measures {
            let opening = part.get(&batch.frame).opening(&gather_displacements(part, self.displacements, rows));
            part.set(&mut batch.opening, opening);
        }
        let mut velocities = gather_velocities(part, self.velocities, rows);
        let frame = part.get(&batch.frame);
        let relative = Spatial::relative(&velocities, &frame.levers);
        let (mut terms, slip) = (frame.normal_terms(&relative), frame.friction_terms(&relative));

        let (mut normal, mut load) = (Vector::zero(), F::zero());
        for point in &mut batch.points[..batch.point_count] {
            let gap = part.get(&point.gap) + point.along_normal(part, part.get(&batch.opening));
            let is_open = F::zero().less(gap);
            let mass = part.get(&point.mass) * F::select(is_open, F::one(), F::splat(sweep.softness.firmness));
            let old = part.get(&point.impulse);
            let kept = old * F::select(is_open, F::one(), F::splat(1.0 - sweep.softness.leak));
            // All that does not wait on the point before is summed first.
            let unloaded = kept + mass * sweep.target(gap, F::splat(self.per_substep));
            let response = part.get(&batch.response).apply(point.spread(part, F::one()));
            let new = (unloaded - mass * point.along_normal(part, terms)).at_least(F::zero());
            part.set(&mut point.impulse, new);
            terms += response * (new - old);
            normal += point.spread(part, new - old);
            load = load + new;
        }
        if sweep.is_last {
            let total = part.get(&batch.total_impulse) + load;
            part.set(&mut batch.total_impulse, total);
        }

        let mut friction = Vector::zero();
        if sweep.has_friction {
            let slip = slip + part.get(&batch.friction.from_normal).apply(normal);
            friction = solve_friction(&mut batch.friction, part, slip, load);
        }
        let frame = part.get(&batch.frame);
        apply(&mut velocities, &part.get(&batch.masses), &frame.levers, &frame.to_world(normal, friction));
        scatter_velocities(part, self.velocities, rows, velocities);
    }
}

/// Returns the change in the impulse.
#[inline(always)]
fn solve_friction<F: Lanes>(friction: &mut Friction, part: Part<F>, slip: Vector<F>, load: F) -> Vector<F> {
    let (old, limit) = (part.get(&friction.impulse), part.get(&friction.coefficient) * load);
    let mass = part.get(&friction.sliding_mass);
    let (x, y) = (old.x - mass * slip.x, old.y - mass * slip.y);
    let scale = (limit / (x * x + y * y).sqrt()).at_most(F::one());
    let (x, y) = (x * scale, y * scale);

    let [from_x, from_y] = part.get(&friction.from_sliding);
    let twisting = slip.z + from_x * (x - old.x) + from_y * (y - old.y);
    let limit = limit * part.get(&friction.radius);
    let new = Vector::new(x, y, (old.z - part.get(&friction.twisting_mass) * twisting).within(-limit, limit));
    part.set(&mut friction.impulse, new);
    new - old
}
