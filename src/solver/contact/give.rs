//! How far the contacts give, and how much they resist a velocity.

use super::{ContactBatch, Contacts, Iteration, RareRows};
use crate::math::{Real, Vector};
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::effort::HORIZON;
use crate::solver::sides::{Spatial, gather_displacements, gather_velocities};

impl Contacts {
    /// `compliance` is that of level 0, which is `gain` times as soft as the level that was solved.
    pub fn measure_give(&mut self, bodies: &Bodies, compliance: f32, gain: f32, schedule: &Schedule) {
        schedule.each(
            self.batches(),
            MeasureGive { bodies, compliance: compliance / schedule.substep, gain, per_step: 1.0 / schedule.step },
        );
    }

    /// Leaves in each batch's `power` what `Guard` sums.
    pub fn measure_power(&mut self, velocities: &[Pack], schedule: &Schedule) {
        let iteration = Iteration { max_push_out_speed: 0.0, ..Iteration::new(schedule.contact, schedule) };
        let (batches, rare) = (&mut self.storage[..self.count], &self.rare[..]);
        let per_substep = 1.0 / schedule.substep;
        schedule.each(batches, MeasurePower { rare, velocities, iteration, per_substep });
    }
}

#[derive(Clone, Copy)]
struct MeasureGive<'a> {
    bodies: &'a Bodies,
    compliance: f32,
    gain: f32,
    per_step: f32,
}

impl Pass<ContactBatch> for MeasureGive<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut ContactBatch, part: Part<F>) {
        let (frame, [a, b]) =
            (part.get(&batch.frame), gather_displacements(part, &self.bodies.displacements, &batch.plan.rows));
        let opening = frame.opening(&[a, b]);
        let velocities = gather_velocities(part, &self.bodies.velocities, &batch.plan.rows);
        let terms = frame.normal_terms(&Spatial::relative(&velocities, &frame.levers));
        let (mut load, mut work, mut growth) = (F::zero(), F::zero(), F::zero());
        for point in &batch.points[..batch.point_count] {
            let (impulse, gap) = (part.get(&point.impulse), part.get(&point.gap) + point.along_normal(part, opening));
            // Stiffness mends neither an overlap that no load causes, nor a blow that has been stopped in time.
            let give = impulse
                * part.get(&point.mass).inverse_or_zero()
                * part.get(&batch.redundancy)
                * F::splat(self.compliance);
            let give = match self.gain.is_finite() {
                true => {
                    let overlap = (-gap).at_least(F::zero());
                    let sunk =
                        (-point.along_normal(part, opening)).within(F::zero(), overlap) * F::splat(self.per_step);
                    growth = growth + impulse * (-point.along_normal(part, terms)).within(F::zero(), sunk);
                    give.at_most(overlap * F::splat(self.gain))
                }
                false => give,
            };
            (load, work) = (load + impulse, work + impulse * give);
        }
        part.set(&mut batch.give.distance, work * load.inverse_or_zero());
        part.set(
            &mut batch.give.growth,
            growth * load.inverse_or_zero() * F::splat(HORIZON * self.gain.at_most(f32::MAX)),
        );
        part.set(&mut batch.give.force, load);
        part.set(&mut batch.give.length, self.bodies.thinner(part, &batch.plan.rows));
        let slip = Spatial::relative(&[a.linearized(), b.linearized()], &frame.levers).linear.length();
        part.set(&mut batch.give.slip, F::select(F::zero().less(part.get(&batch.total_impulse)), slip, F::zero()));
        part.set(&mut batch.give.travel, (b.shift - a.shift).length());
    }
}

#[derive(Clone, Copy)]
struct MeasurePower<'a> {
    rare: &'a [RareRows],
    velocities: &'a [Pack],
    iteration: Iteration,
    per_substep: f32,
}

impl Pass<ContactBatch> for MeasurePower<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, batch: &mut ContactBatch, part: Part<F>) {
        let (frame, friction) = (part.get(&batch.frame), part.get(&batch.friction.impulse));
        let (mut normal, mut asked) = (Vector::zero(), F::zero());
        for point in &batch.points[..batch.point_count] {
            let gap = part.get(&point.gap) + point.along_normal(part, part.get(&batch.opening));
            normal += point.spread(part, part.get(&point.impulse));
            asked = asked + part.get(&point.impulse) * self.iteration.target(gap, F::splat(self.per_substep));
        }
        if batch.has_surface_effect {
            normal += self.rare[index].surface_effect.rolling(part);
            asked = asked + friction.dot(self.rare[index].surface_effect.slip(part));
        }
        let relative = Spatial::relative(&gather_velocities(part, self.velocities, &batch.plan.rows), &frame.levers);
        part.set(&mut batch.power, frame.to_world(normal, friction).dot(&relative) - asked);
    }
}
