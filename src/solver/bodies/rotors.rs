//! Rotors: bodies that have joints and turn fast enough for their gyroscopic torque to load them.
//!
//! The joints must meet that torque in every substep. So a rotor's move in a substep is that of a free top, and its
//! inertia turns with it. It then has just the angular momentum that its impulses gave it. Any other body moves so once
//! in a step.

use super::gyroscope::Top;
use super::{Bodies, Constants, turn_inertia};
use crate::graph::ClusterPlan;
use crate::jobs::{Mutex, Shared};
use crate::math::{Quaternion, Vector};
use crate::memory::refill;
use crate::simd::{LANES, Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::records::Records;
use crate::solver::sides::{Displacement, Spatial, scatter_rows};

/// The radians that a rotor turns in a step, at least. A free top's move leaves the joints' by half the square of that:
/// a quarter of the gap that shows.
pub(super) const LEAST_TURN: f32 = 0.03;

#[derive(Default)]
pub(in crate::solver) struct Rotors {
    /// Their rows, as threads find them. No result depends on the order.
    pub(super) found: Mutex<Vec<u32>>,
    /// By row. It is empty if there are none.
    is_rotor: Vec<bool>,
    batches: Vec<RotorBatch>,
}

struct RotorBatch {
    rows: [u32; LANES],
    start: Quaternion<Pack>,
    axes: Quaternion<Pack>,
    inverse_moments: Vector<Pack>,
    /// As the substep's move began: the turn since the step did, and the spin.
    turn: Quaternion<Pack>,
    spin: Vector<Pack>,
}

impl Rotors {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    #[inline(always)]
    pub fn has(&self, row: usize) -> bool {
        self.is_rotor.get(row) == Some(&true)
    }

    /// Takes in those that were `found`.
    pub(super) fn load(&mut self, state: &Records, plan: ClusterPlan, rows: usize) {
        let found = self.found.get_mut();
        refill(&mut self.is_rotor, if found.is_empty() { 0 } else { rows }, false);
        self.batches.clear();
        for rows in found.chunks(LANES) {
            let (turn, spin) = (Quaternion::new(Pack::ZERO, Pack::ZERO, Pack::ZERO, Pack::ZERO), Vector::default());
            let mut batch = RotorBatch { rows: [0; LANES], start: turn, axes: turn, inverse_moments: spin, turn, spin };
            for lane in 0..LANES {
                let row = rows[lane.min(rows.len() - 1)];
                let (motion, part) = (&state.motions[plan.motions[row as usize - 1]], Part::lane(lane));
                (batch.rows[lane], self.is_rotor[row as usize]) = (if lane < rows.len() { row } else { 0 }, true);
                part.set(&mut batch.start, state.bodies[motion.body].pose.rotation);
                part.set(&mut batch.axes, motion.principal.axes);
                part.set(&mut batch.inverse_moments, motion.principal.inverse_moments);
            }
            self.batches.push(batch);
        }
        found.clear();
    }
}

impl Bodies {
    /// It comes just before a substep's move.
    #[inline]
    pub fn note_rotors(&mut self, schedule: &Schedule) {
        if !self.rotors.is_empty() {
            schedule.simd.pass(&mut self.rotors.batches, Note(&self.velocities, &self.displacements));
        }
    }

    /// Mends their move, once the substep's last iteration is done. That works on rows from before the move.
    #[inline]
    pub fn turn_rotors(&mut self, schedule: &Schedule) {
        if !self.rotors.is_empty() {
            self.finish_warm_start(schedule);
            let (velocities, displacements) = (Shared::new(&mut self.velocities), Shared::new(&mut self.displacements));
            let turn = Turn { velocities, displacements, constants: &mut self.constants, substep: schedule.substep };
            schedule.simd.pass(&mut self.rotors.batches, turn);
        }
    }
}

struct Note<'a>(&'a [Pack], &'a [Pack]);

impl Pass<RotorBatch> for Note<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut RotorBatch, part: Part<F>) {
        part.set(&mut batch.spin, Spatial::from_columns(part.gather(self.0, &batch.rows)).angular);
        part.set(&mut batch.turn, Displacement::from_columns(part.gather(self.1, &batch.rows)).turn);
    }
}

struct Turn<'a> {
    velocities: Shared<'a, Pack>,
    displacements: Shared<'a, Pack>,
    constants: &'a mut [Constants],
    substep: f32,
}

impl Pass<RotorBatch> for Turn<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut RotorBatch, part: Part<F>) {
        let (rows, start) = (&batch.rows, part.get(&batch.start));
        let velocity = Spatial::from_columns(part.gather(&self.velocities, rows));
        let moved = Displacement::from_columns(part.gather(&self.displacements, rows));
        let top = Top { axes: part.get(&batch.axes), inverse_moments: part.get(&batch.inverse_moments) };
        let (before, turned) =
            ((part.get(&batch.turn) * start).normalized(), part.get(&batch.spin) * F::splat(self.substep));
        let rates = top.rates_for_joints((before * top.axes).unrotate(turned));
        let (after, angular) =
            top.tumble(before, rates, turned, velocity.angular, self.substep, F::zero().less(F::one()));
        scatter_rows(part, &mut self.velocities, rows, Spatial { angular, ..velocity }.columns());
        scatter_rows(
            part,
            &mut self.displacements,
            rows,
            Displacement { turn: after * start.inverse(), ..moved }.columns(),
        );

        let columns = F::gather(
            #[inline(always)]
            |lane| &self.constants[rows[part.first + lane] as usize].inverse_mass,
        );
        F::scatter(
            turn_inertia(columns, before * after.inverse()),
            #[inline(always)]
            |lane, row| self.constants[rows[part.first + lane] as usize].inverse_mass = row,
        );
    }
}
