//! What few contacts have: resistance to rolling and spinning, and a surface that runs.

use super::{ContactBatch, ContactFrame};
use crate::jobs::Shared;
use crate::math::{Sym3, Vector};
use crate::simd::{LANES, Lanes, Pack, Part};
use crate::solver::rule::Rule;
use crate::state::{Manifold, SurfaceEffect};

/// Only read in a batch that `has_surface_effect`.
#[derive(bytemuck::Zeroable)]
pub(in crate::solver) struct SurfaceEffectRows {
    /// The sliding speed that friction aims at, along each tangent.
    pub slip: [Pack; 2],
    /// The bound on the rolling impulse for each unit of load.
    pub resistance: Pack,
    /// About each tangent.
    pub impulse: [Pack; 2],
    mass: Pack,
}

impl SurfaceEffectRows {
    /// Fills in the rows, and returns the resistance to spinning. `surface_effects` is by manifold.
    #[inline(always)]
    pub(super) fn prepare<F: Lanes>(
        &mut self,
        batch: &ContactBatch,
        part: Part<F>,
        manifolds: &[&Manifold; LANES],
        surface_effects: &Shared<Pack>,
        substep: F,
    ) -> F {
        let items = batch.plan.items();
        let surface_effect = SurfaceEffect::from(F::gather(
            #[inline(always)]
            |lane| match manifolds[part.first + lane].has_surface_effect {
                true => &surface_effects[items[part.first + lane] as usize],
                false => &Pack::ZERO,
            },
        ));
        let ([first, second], response): (_, Sym3<F>) = (part.get(&batch.frame).tangents, part.get(&batch.response));
        part.set(&mut self.slip, [surface_effect.velocity.dot(first), surface_effect.velocity.dot(second)]);
        part.set(&mut self.resistance, surface_effect.rolling);
        part.set(
            &mut self.impulse,
            [surface_effect.torque.dot(first) * substep, surface_effect.torque.dot(second) * substep],
        );
        part.set(&mut self.mass, (response.yy.at_least(response.zz) + response.yz.abs()).inverse_or_zero());
        surface_effect.spinning
    }

    /// Keeps the rolling torque for the next step.
    pub(super) fn store(
        &self,
        batch: &ContactBatch,
        manifolds: &Shared<Manifold>,
        surface_effects: &mut Shared<Pack>,
        per_substep: f32,
    ) {
        for (lane, item) in batch.plan.lanes().filter(|&(_, item)| manifolds[item].has_surface_effect) {
            let lane = Part::lane(lane);
            let (ContactFrame { tangents, .. }, [first, second]) = (lane.get(&batch.frame), lane.get(&self.impulse));
            let torque = (tangents[0] * first + tangents[1] * second) * per_substep;
            let surface_effect = &mut surface_effects[item as usize];
            *surface_effect = Pack(SurfaceEffect { torque, ..SurfaceEffect::from(surface_effect.0) }.columns());
        }
    }

    /// The surface's velocity, as friction terms.
    #[inline(always)]
    pub fn slip<F: Lanes>(&self, part: Part<F>) -> Vector<F> {
        let [first, second] = part.get(&self.slip);
        Vector::new(first, second, F::zero())
    }

    /// The rolling impulse, on the normal terms.
    #[inline(always)]
    pub fn rolling<F: Lanes>(&self, part: Part<F>) -> Vector<F> {
        let [first, second] = part.get(&self.impulse);
        Vector::new(F::zero(), first, second)
    }

    /// Opposes the rolling in `terms` with a disc of torque. Returns the impulse to pass on, on the normal terms.
    #[inline(always)]
    pub(super) fn resist<F: Lanes>(
        &mut self,
        rule: &mut impl Rule,
        part: Part<F>,
        terms: Vector<F>,
        load: F,
    ) -> Vector<F> {
        let (old, mass) = (part.get(&self.impulse), part.get(&self.mass));
        let aims = [rule.aim(part, old[0], old[0] - mass * terms.y), rule.aim(part, old[1], old[1] - mass * terms.z)];
        let (x, y) = (aims[0].value, aims[1].value);
        let scale = (part.get(&self.resistance) * load / (x * x + y * y).sqrt()).at_most(F::one());
        let new = [x * scale, y * scale];
        part.set(&mut self.impulse, new);
        let resists = F::zero().less(part.get(&self.resistance));
        Vector::new(
            F::zero(),
            rule.update(aims[0].only_if(resists), new[0] - old[0]).passed,
            rule.update(aims[1].only_if(resists), new[1] - old[1]).passed,
        )
    }
}
