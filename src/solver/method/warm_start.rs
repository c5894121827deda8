//! Keeps cached impulses from adding energy.
//!
//! Under a load that iterations are slow to carry, the cache adds up their corrections while the load sinks, and is
//! still pushing when it rises again. A share s of the impulses λ changes the kinetic energy by sλ·Jv + ½s²λᵀAλ, so
//! each island gets the largest share, up to 1, for which that is not positive. At rest that would be 2.

use crate::graph::{Batch, ClusterPlan};
use crate::math::{Real, Vector};
use crate::memory::refill;
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::contact::Contacts;
use crate::solver::joint::Joints;
use crate::solver::sides::{Spatial, gather_velocities};
use crate::solver::{Schedule, Solver};

#[derive(Default)]
pub(super) struct WarmStart {
    /// The velocities without the impulses that may be scaled.
    before: Vec<Pack>,
    /// By contact batch: λ·Jv without them and with them. The difference is λᵀAλ.
    powers: Vec<[Pack; 2]>,
    /// The same by island.
    sums: Vec<[f64; 2]>,
    shares: Vec<f32>,
}

impl Solver {
    /// Applies as much of the cached impulses as adds no kinetic energy. Soft joints get all of theirs, since a spring
    /// may give back what it has stored, and its impulse cannot pile up.
    pub(super) fn warm_start_passively(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        let Solver { bodies, contacts, joints, methods, readout, .. } = self;
        let WarmStart { before, powers, sums, shares } = &mut methods.warm_start;
        let has_rigid_joints = schedule.locks.impulse_scale == 0.0;
        joints.refresh(bodies, schedule, true);
        before.clone_from(if has_rigid_joints { &readout.free_velocities } else { &bodies.velocities });
        contacts.warm_start(bodies, schedule);

        let velocities = [&before[..], &bodies.velocities];
        refill(sums, plan.islands.len(), [0.0; 2]);
        if has_rigid_joints {
            add_joint_powers(sums, joints, plan, velocities, schedule);
        }
        powers.resize(plan.contacts.len(), [Pack::ZERO; 2]);
        schedule.simd.pass(powers, Measure { contacts, velocities });
        for (batch, powers) in plan.contacts.iter().zip(&*powers) {
            for lane in 0..batch.items().len() {
                let sums = &mut sums[plan.island_of(batch, lane)];
                (0..2).for_each(|at| sums[at] += f64::from(powers[at].0[lane]));
            }
        }
        shares.clear();
        // An exact method takes back any excess itself, and needs all of the load to start from.
        let is_only_iterated = |island| schedule.budget.share(island).is_none();
        shares.extend(sums.iter().zip(plan.islands).map(|(&[without, with], island)| {
            match without + with > 0.0 && is_only_iterated(island) {
                true => (-2.0 * without.negative_part() * (with - without).inverse_or_zero()) as f32,
                false => 1.0,
            }
        }));
        if shares.iter().all(|&share| share == 1.0) {
            return;
        }

        let scale = |batch: &Batch, impulses: &mut Pack| {
            (0..batch.items().len()).for_each(|lane| impulses.0[lane] *= shares[plan.island_of(batch, lane)]);
        };
        contacts.for_each_impulse(|batch, impulses| scale(&plan.contacts[batch], impulses));
        if has_rigid_joints {
            joints.for_each_impulse(|batch, impulses| scale(&plan.joints[batch], impulses));
        }
        for (island, &share) in shares.iter().enumerate().filter(|&(_, &share)| share != 1.0) {
            for row in plan.rows_of(island) {
                let speeds = bodies.velocities[row].0.iter_mut().zip(before[row].0);
                speeds.for_each(|(speed, before)| *speed = before + share * (*speed - before));
            }
        }
    }
}

/// A drive may do the work that its target asks for. The correction of a lock or a limit may not.
fn add_joint_powers(
    sums: &mut [[f64; 2]],
    joints: &Joints,
    plan: ClusterPlan,
    velocities: [&[Pack]; 2],
    schedule: &Schedule,
) {
    for (index, batch) in plan.joints.iter().enumerate() {
        for lane in 0..batch.items().len() {
            let (sums, lane) = (&mut sums[plan.island_of(batch, lane)], Part::<f32>::lane(lane));
            let velocities = velocities.map(|velocities| gather_velocities(lane, velocities, &batch.rows));
            joints.read_rows(index, lane, &schedule.locks, |row| {
                let asked = if row.error == 0.0 { row.target - row.compliance * row.impulse } else { 0.0 };
                for (sum, velocities) in sums.iter_mut().zip(&velocities) {
                    *sum += f64::from(row.impulse * (Spatial::speed(&row.jacobian, velocities) - asked));
                }
            });
        }
    }
}

struct Measure<'a> {
    contacts: &'a Contacts,
    velocities: [&'a [Pack]; 2],
}

impl Pass<[Pack; 2]> for Measure<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, powers: &mut [Pack; 2], part: Part<F>) {
        let batch = self.contacts.batch(index);
        let (frame, friction) = (part.get(&batch.frame), part.get(&batch.friction.impulse));
        let (mut normal, mut supplied) = (Vector::zero(), F::zero());
        for point in &batch.points[..batch.point_count] {
            normal += point.spread(part, part.get(&point.impulse));
        }
        // Speeds are relative, so a kinematic body may do work. So may a running surface.
        if let Some(surface_effect) = self.contacts.surface_effect(index) {
            normal += surface_effect.rolling(part);
            supplied = friction.dot(surface_effect.slip(part));
        }
        let impulse = frame.to_world(normal, friction);
        for (power, velocities) in powers.iter_mut().zip(self.velocities) {
            let relative = Spatial::relative(&gather_velocities(part, velocities, &batch.plan.rows), &frame.levers);
            part.set(power, impulse.dot(&relative) - supplied);
        }
    }
}
