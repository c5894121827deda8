//! Keeps a warm start from adding energy.
//!
//! Iterations unload a contact only as fast as its own two bodies give way. So the force that stopped a heavy body
//! would go on acting, and throw it back. Each island therefore keeps only the largest share of its cached impulses
//! that leaves it no more energy than free motion would, beyond the work that motors and moving bodies do.

use super::bodies::Bodies;
use super::contact::Contacts;
use super::effort::Judge;
use super::joint::Joints;
use super::{Schedule, Solver};
use crate::graph::{Batch, ClusterPlan};
use crate::math::Real;
use crate::memory::refill;
use crate::simd::{LANES, Lanes, Pack, Part, Pass};
use std::array::from_fn;

/// Below this level, masses are too near each other for a cached impulse to throw a body.
pub(super) const GUARDED_LEVEL: u8 = 4;

/// Scratch memory.
#[derive(Default)]
pub(super) struct Guard {
    /// By row: v*, the velocity after external forces alone, and the mean of that and the warm start's.
    free: Vec<Pack>,
    middle: Vec<Pack>,
    /// The island of each lane of the contacts' batches, and then of the joints'.
    islands: Vec<[u32; LANES]>,
    /// By island: λ·(Jv − c) for the impulses λ, at the two velocities above. The second is the energy that they add.
    powers: [Vec<f64>; 2],
    /// The same in parts, so that one lane need not wait for another's sum.
    parts: Vec<[f64; 4]>,
    shares: Vec<f32>,
}

impl Guard {
    pub fn begin(&mut self, plan: ClusterPlan, judge: &Judge) {
        // These are first used when a warm start adds energy, which may be in a step that is not to allocate.
        refill(&mut self.powers[0], plan.islands.len(), 0.0);
        refill(&mut self.shares, plan.islands.len() + 1, 1.0);
        self.islands.clear();
        let batches = plan.contacts.iter().chain(plan.joints);
        self.islands.extend(batches.map(|batch| from_fn(|lane| judge.island(batch, lane) as u32)));
    }

    pub fn note_free_velocities(&mut self, bodies: &Bodies, schedule: &Schedule) {
        self.free.resize(bodies.velocities.len(), Pack::ZERO);
        schedule.simd.pass(&mut self.free, Free(bodies));
    }

    fn add_up(
        &mut self,
        which: usize,
        plan: ClusterPlan,
        contacts: &mut Contacts,
        joints: &mut Joints,
        schedule: &Schedule,
    ) {
        let velocities = [&self.free, &self.middle][which];
        contacts.measure_power(velocities, schedule);
        joints.measure_power(velocities, schedule);
        refill(&mut self.parts, plan.islands.len() + 1, [0.0; 4]);
        let powers = contacts.batches().iter().map(|batch| &batch.power);
        let (of_contacts, of_joints) = self.islands.split_at(powers.len());
        let mut add = |(islands, power): (&[u32; LANES], &Pack)| {
            (0..LANES).for_each(|lane| self.parts[islands[lane] as usize][lane % 4] += f64::from(power.0[lane]));
        };
        of_contacts.iter().zip(powers).for_each(&mut add);
        of_joints.iter().zip(joints.batches.iter().map(|batch| &batch.power)).for_each(add);
        self.powers[which].clear();
        self.powers[which].extend(self.parts[..plan.islands.len()].iter().map(|[a, b, c, d]| (a + b) + (c + d)));
    }
}

struct Free<'a>(&'a Bodies);

impl Pass<Pack> for Free<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, row: usize, free: &mut Pack, axes: Part<F>) {
        let (velocity, constants) = (axes.get(&self.0.velocities[row]), &self.0.constants[row]);
        axes.set(free, velocity * axes.get(&constants.retained) + axes.get(&constants.kick));
    }
}

struct Middle<'a>([&'a [Pack]; 2]);

impl Pass<Pack> for Middle<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, row: usize, middle: &mut Pack, axes: Part<F>) {
        axes.set(middle, (axes.get(&self.0[0][row]) + axes.get(&self.0[1][row])) * F::splat(0.5));
    }
}

impl Solver {
    /// It comes once the cached impulses have been applied.
    pub(super) fn guard_warm_start(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        let Solver { guard, bodies, contacts, joints, judge, .. } = self;
        guard.middle.resize(guard.free.len(), Pack::ZERO);
        schedule.simd.pass(&mut guard.middle, Middle([&guard.free, &bodies.velocities]));
        guard.add_up(1, plan, contacts, joints, schedule);
        if !guard.powers[1].iter().any(|&gain| gain > 0.0) {
            return;
        }
        guard.add_up(0, plan, contacts, joints, schedule);
        let Guard { free, powers: [at_first, gains], shares, .. } = guard;
        // A share t of the impulses adds the energy t · first + t² (gain − first).
        shares.clear();
        shares.extend(at_first.iter().zip(&*gains).map(|(&first, &gain)| match gain > first.at_least(0.0) {
            true => (-first / (gain - first)).at_least(0.0) as f32,
            false => 1.0,
        }));
        shares.push(1.0);
        // What bears the weight always stays, or a structure would sink while it rings.
        for (island, share) in shares[..plan.islands.len()].iter_mut().enumerate().filter(|(_, share)| **share < 1.0) {
            let lift = |row: usize| {
                let (constants, change) =
                    (&bodies.constants[row], |axis: usize| bodies.velocities[row].0[axis] - free[row].0[axis]);
                let along = (0..3).map(|axis| change(axis) * constants.kick.0[axis]).sum::<f32>();
                f64::from(-along * constants.retained.0[6].inverse_or_zero())
            };
            let curvature = gains[island] - at_first[island];
            *share = share.at_least((plan.rows_of(island).map(lift).sum::<f64>() / curvature).at_most(1.0) as f32);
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
