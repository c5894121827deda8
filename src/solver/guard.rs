//! Keeps a warm start from adding energy.
//!
//! Iterations unload a contact only as fast as its own two bodies give way. So the force that stopped a heavy body
//! would go on acting, and throw it back. Each island therefore keeps only the largest share of its cached impulses
//! that leaves it no more energy than free motion would, beyond the work that motors and moving bodies do.

use super::bodies::Bodies;
use super::{Schedule, Solver};
use crate::graph::{Batch, ClusterPlan};
use crate::math::Real;
use crate::memory::refill;
use crate::simd::Pack;
use std::array::from_fn;

/// Below this level, masses are too near each other for a cached impulse to throw a body.
pub(super) const GUARDED_LEVEL: u8 = 4;

/// Scratch memory.
#[derive(Default)]
pub(super) struct Guard {
    /// By row: v*, the velocity after external forces alone.
    free: Vec<Pack>,
    /// By island: λ·(Jv − c), before and after the impulses λ are applied.
    powers: Vec<[f64; 2]>,
    shares: Vec<f32>,
}

impl Guard {
    pub fn note_free_velocities(&mut self, bodies: &Bodies) {
        self.free.clear();
        self.free.extend(bodies.velocities.iter().zip(&bodies.constants).map(|(velocity, constants)| {
            Pack(from_fn(|axis| velocity.0[axis] * constants.retained.0[axis] + constants.kick.0[axis]))
        }));
    }
}

impl Solver {
    /// It comes once the cached impulses have been applied.
    pub(super) fn guard_warm_start(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        let Solver { guard: Guard { free, powers, shares }, bodies, contacts, joints, judge, .. } = self;
        contacts.measure_power(free, bodies, schedule);
        joints.measure_power(free, bodies, schedule);
        refill(powers, plan.islands.len() + 1, [0.0; 2]);
        let of_contacts = contacts.batches().iter().map(|batch| (&batch.plan, &batch.powers));
        for (batch, sums) in of_contacts.chain(joints.batches.iter().map(|batch| (&batch.plan, &batch.powers))) {
            for lane in 0..batch.items().len() {
                let [before, after] = &mut powers[judge.island(batch, lane)];
                (*before, *after) = (*before + f64::from(sums[0].0[lane]), *after + f64::from(sums[1].0[lane]));
            }
        }
        // A share t of the impulses adds the energy t · before + t² (after − before) / 2.
        shares.clear();
        shares.extend(powers.iter().map(|&[before, after]| match after - before > 0.0 {
            true => (-2.0 * before / (after - before)).within(0.0, 1.0) as f32,
            false => 1.0,
        }));
        // What bears the weight always stays, or a structure would sink while it rings.
        for (island, share) in shares[..plan.islands.len()].iter_mut().enumerate().filter(|(_, share)| **share < 1.0) {
            let lift = |row: usize| {
                let (constants, change) =
                    (&bodies.constants[row], |axis: usize| bodies.velocities[row].0[axis] - free[row].0[axis]);
                let along = (0..3).map(|axis| change(axis) * constants.kick.0[axis]).sum::<f32>();
                f64::from(-along * constants.retained.0[6].inverse_or_zero())
            };
            let [before, after] = powers[island];
            *share = share
                .at_least((2.0 * plan.rows_of(island).map(lift).sum::<f64>() / (after - before)).at_most(1.0) as f32);
        }
        if shares.iter().all(|&share| share == 1.0) {
            return;
        }
        for (island, &share) in shares[..plan.islands.len()].iter().enumerate().filter(|(_, share)| **share != 1.0) {
            for row in plan.rows_of(island) {
                let (velocity, free, warm) =
                    (&mut bodies.velocities[row].0, &free[row].0, &mut bodies.warm_start[row].0);
                *velocity = from_fn(|axis| free[axis] + share * (velocity[axis] - free[axis]));
                *warm = warm.map(|warm| share * warm);
            }
        }
        let mut scale = scaler(|batch: &Batch, lane| shares[judge.island(batch, lane)]);
        contacts.for_each_impulse(|batch, impulse| scale(&plan.contacts[batch], impulse));
        joints.for_each_impulse(|batch, impulse| scale(&plan.joints[batch], impulse));
    }
}

/// Multiplies a batch's impulses by each lane's share, which it looks up once for each batch.
fn scaler<'a>(share: impl Fn(&Batch, usize) -> f32) -> impl FnMut(&'a Batch, &mut Pack) {
    let mut last: Option<(&Batch, Pack)> = None;
    move |batch, impulse| {
        last = last.filter(|(last, _)| std::ptr::eq(*last, batch));
        let (_, shares) = last.get_or_insert_with(|| (batch, Pack(from_fn(|lane| share(batch, lane)))));
        *impulse = Pack(from_fn(|lane| impulse.0[lane] * shares.0[lane]));
    }
}
