//! Writes a batch back to the contact cache, moved on to where the bodies now are.

use super::{ContactBatch, Contacts};
use crate::api::Reaction;
use crate::graph::Batch;
use crate::jobs::{Shared, forks};
use crate::math::{Real, Vec3, Vector};
use crate::simd::{LANES, Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::parallel::BATCH_GRAIN;
use crate::solver::records::Records;
use crate::solver::sides::gather_displacements;
use crate::state::{FrictionCache, Levers, MAX_POINTS, Manifold, NO_POINT, NONE};

/// Smaller forces are cached as 0, so that they never decay into slow subnormal numbers.
const NEGLIGIBLE: f32 = 1e-18;
/// No load needs more. Only a contact that cannot be met gets there, and it would go on to infinity.
const FUTILE: f32 = 1e30;

impl Contacts {
    /// What a contact applied to its second body as a mean over the step, and the levers at which it acted. Only the
    /// push is tallied, so the rest is taken to have kept in proportion to it.
    pub fn mean_force(&self, batch: usize, lane: usize, schedule: &Schedule) -> (Reaction, [Vec3; 2]) {
        let (batch, lane) = (&self.storage[batch], Part::<f32>::lane(lane));
        let points = batch.points[..batch.point_count].iter();
        let last = points.fold(Vec3::ZERO, |sum, point| sum + point.spread(lane, lane.get(&point.impulse)));
        let (frame, push) = (lane.get(&batch.frame), lane.get(&batch.total_impulse) / schedule.step);
        let scale = push * last.x.inverse_or_zero();
        let force = frame.to_world(Vec3 { x: push, ..last * scale }, lane.get(&batch.friction.impulse) * scale);
        (Reaction { force: force.linear, torque: force.angular }, frame.levers)
    }

    pub fn store(&mut self, state: &mut Records, plan: &[Batch], bodies: &Bodies, schedule: &Schedule) {
        let (manifolds, displacements) = (state.manifolds.reborrow(), &bodies.displacements[..]);
        let (per_substep, is_sliver) = (1.0 / schedule.substep, schedule.pace.is_sliver);
        schedule.each(self.batches(), Store { plan, manifolds, displacements, per_substep, is_sliver });
        schedule.each_chunk(0..self.count, 16 * BATCH_GRAIN, state, |_, range, mut state| {
            for index in range.filter(|&index| self.storage[index].has_surface_effect && !is_sliver) {
                self.rare[index].surface_effect.store(
                    &self.storage[index],
                    &state.manifolds,
                    &mut state.surface_effects,
                    per_substep,
                );
            }
        });
        if let Some(options) = schedule.options.filter(|options| options.anchor_rate > 0.0) {
            self.store_anchors(state, bodies, &options);
        }
    }
}

struct Store<'a> {
    plan: &'a [Batch],
    manifolds: Shared<'a, Manifold>,
    displacements: &'a [Pack],
    per_substep: f32,
    is_sliver: bool,
}

forks!(Store<'_> { manifolds });

impl Pass<ContactBatch> for Store<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, batch: &mut ContactBatch, part: Part<F>) {
        if let Some(later) = self.plan.get(index + 2).filter(|_| part.first == 0) {
            later.items().iter().for_each(|&item| self.manifolds.prefetch(item));
        }
        let items = batch.plan.items();
        let (frame, displacements) =
            (part.get(&batch.frame), gather_displacements(part, self.displacements, &batch.plan.rows));
        let opening = frame.opening(&displacements);
        part.set(&mut batch.opening, opening);

        let per_substep = F::splat(self.per_substep);
        let (mut offsets, mut points) = ([F::zero(); LANES], [F::zero(); LANES]);
        for (index, point) in batch.points.iter().enumerate() {
            points[index] = F::splat(NO_POINT);
            if index < batch.point_count {
                let (gap, [u, v]) = (part.get(&point.gap), part.get(&point.offset));
                let is_there = gap.less(F::splat(NO_POINT));
                offsets[index] = F::select(is_there, u, F::zero());
                offsets[MAX_POINTS + index] = F::select(is_there, v, F::zero());
                points[index] = F::select(is_there, gap + point.along_normal(part, opening), gap);
                points[MAX_POINTS + index] = cached(part.get(&point.impulse) * per_substep);
            }
        }
        let mut friction = part.get(&batch.friction.impulse) * per_substep;
        (friction.x, friction.y, friction.z) = (cached(friction.x), cached(friction.y), cached(friction.z));
        if self.is_sliver {
            points[MAX_POINTS..].copy_from_slice(&self.gather(part, items, |manifold| &manifold.points)[MAX_POINTS..]);
            friction = FrictionCache::from(self.gather(part, items, |manifold| &manifold.friction_cache)).friction;
        }
        let friction_cache = FrictionCache { friction, impulse: part.get(&batch.total_impulse), slip: Vector::zero() };

        // The levers do not turn with the bodies. If they did, a stack would buckle on its soft contacts as Euler's
        // column does, where rigid ones hold it.
        let levers = Levers(frame.levers);
        self.scatter(part, items, levers.columns(), |manifold| &mut manifold.levers);
        self.scatter(part, items, offsets, |manifold| &mut manifold.offsets);
        self.scatter(part, items, points, |manifold| &mut manifold.points);
        self.scatter(part, items, friction_cache.columns(), |manifold| &mut manifold.friction_cache);
    }
}

impl Store<'_> {
    #[inline(always)]
    fn gather<F: Lanes>(&self, part: Part<F>, items: &[u32], field: impl Fn(&Manifold) -> &Pack) -> [F; LANES] {
        F::gather(
            #[inline(always)]
            |lane| match items.get(part.first + lane).filter(|&&item| item != NONE) {
                Some(&item) => field(&self.manifolds[item]),
                None => &Pack::ZERO,
            },
        )
    }

    #[inline(always)]
    fn scatter<F: Lanes>(
        &mut self,
        part: Part<F>,
        items: &[u32],
        columns: [F; LANES],
        field: impl Fn(&mut Manifold) -> &mut Pack,
    ) {
        F::scatter(
            columns,
            #[inline(always)]
            |lane, row| {
                if let Some(&item) = items.get(part.first + lane).filter(|&&item| item != NONE) {
                    *field(&mut self.manifolds[item]) = row;
                }
            },
        );
    }
}

#[inline(always)]
fn cached<F: Real>(force: F) -> F {
    F::select(F::splat(NEGLIGIBLE).less(force.abs()) & force.abs().less(F::splat(FUTILE)), force, F::zero())
}
