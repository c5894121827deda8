//! The passes over a cluster's bodies between iterations: forces, the contacts' warm start, and moving on.

use super::Schedule;
use super::bodies::{Bodies, Constants};
use super::parallel::ROW_GRAIN;
use super::sides::{Displacement, Spatial};
use crate::math::{Quaternion, Vector};
use crate::simd::{LANES, Lanes, Pack, Part, Pass};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Integration {
    None,
    Accelerate,
    Advance,
}

impl Bodies {
    /// Applies a substep of damping, external forces and the contacts' warm start.
    pub fn accelerate(&mut self, schedule: &Schedule) {
        self.pass(Integration::Accelerate, false, schedule);
    }

    /// Moves the bodies through a substep.
    pub fn advance(&mut self, schedule: &Schedule) {
        self.pass(Integration::Advance, false, schedule);
    }

    /// It must come before anything but a contact changes a velocity.
    pub fn finish_warm_start(&mut self, schedule: &Schedule) {
        self.pass(Integration::None, false, schedule);
    }

    /// One pass over the rows does as much as it can, since each is a trip through memory and a wait for all threads.
    /// Beside the integration, it sums what contacts add to the velocities into the warm start: it subtracts the
    /// velocities before they iterate, and adds them after. So it has work even with `Integration::None`.
    pub fn pass(&mut self, integration: Integration, before_contacts: bool, schedule: &Schedule) {
        let after_contacts = std::mem::replace(&mut self.is_iterating_contacts, before_contacts);
        if integration == Integration::None && !after_contacts && !before_contacts {
            return;
        }
        let grain = schedule.pool.even_grain(self.velocities.len() / LANES, ROW_GRAIN / LANES);
        let rows =
            [&mut self.velocities, &mut self.displacements, &mut self.warm_start].map(|rows| rows.as_chunks_mut().0);
        schedule.pool.for_chunks(rows, grain, |first, [velocities, displacements, warm_start]| {
            let constants = &self.constants.as_chunks().0[first..];
            let pass = RowPass {
                displacements,
                warm_start,
                constants,
                schedule,
                integration,
                after_contacts,
                before_contacts,
            };
            schedule.simd.pass(velocities, pass);
        });
    }
}

struct RowPass<'a> {
    displacements: &'a mut [[Pack; LANES]],
    warm_start: &'a mut [[Pack; LANES]],
    constants: &'a [[Constants; LANES]],
    schedule: &'a Schedule,
    integration: Integration,
    after_contacts: bool,
    before_contacts: bool,
}

impl Pass<[Pack; LANES]> for RowPass<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, velocities: &mut [Pack; LANES], part: Part<F>) {
        if self.after_contacts {
            self.add_to_warm_start(index, velocities, part, F::one());
        }
        match self.integration {
            Integration::None => {}
            Integration::Accelerate => {
                let (constants, warm_start) = (&self.constants[index], &self.warm_start[index]);
                for lane in 0..F::WIDTH {
                    let row = part.first + lane;
                    let (constants, warm) = (&constants[row], &warm_start[row]);
                    for axes in Part::<F>::all() {
                        let damped = axes.get(&velocities[row]) * axes.get(&constants.retained);
                        axes.set(&mut velocities[row], damped + axes.get(&constants.kick) + axes.get(warm));
                    }
                }
            }
            Integration::Advance => self.advance(index, velocities, part),
        }
        if self.before_contacts {
            self.add_to_warm_start(index, velocities, part, -F::one());
        }
    }
}

impl RowPass<'_> {
    #[inline(always)]
    fn add_to_warm_start<F: Lanes>(&mut self, index: usize, velocities: &[Pack; LANES], part: Part<F>, sign: F) {
        let warm_start = &mut self.warm_start[index];
        for lane in 0..F::WIDTH {
            let (warm, velocity) = (&mut warm_start[part.first + lane], &velocities[part.first + lane]);
            for axes in Part::<F>::all() {
                axes.set(warm, axes.get(&*warm) + sign * axes.get(velocity));
            }
        }
    }

    #[inline(always)]
    fn advance<F: Lanes>(&mut self, index: usize, velocities: &mut [Pack; LANES], part: Part<F>) {
        let (displacements, world) = (&mut self.displacements[index], &self.schedule.world);
        let mut velocity = Spatial::from_columns(part.read_rows(velocities));
        let (max_linear, max_angular) = (F::splat(world.max_linear_speed), F::splat(world.max_angular_speed));
        let too_fast = (max_linear * max_linear).less(velocity.linear.length_squared())
            | (max_angular * max_angular).less(velocity.angular.length_squared());
        if F::bits(too_fast) != 0 {
            velocity.linear = Vector::select(too_fast, velocity.linear.no_longer_than(max_linear), velocity.linear);
            velocity.angular = Vector::select(too_fast, velocity.angular.no_longer_than(max_angular), velocity.angular);
            part.write_rows(velocities, velocity.columns());
        }

        // Catto 2005, equations 36 and 37, with the tangent of the half angle to third order so that fast
        // wheels do not lag.
        let old @ Displacement { shift, turn } = Displacement::from_columns(part.read_rows(displacements));
        let half = velocity.angular * F::splat(0.5 * self.schedule.substep);
        let mut turned = Quaternion::from_parts(turn.vector() + half, turn.w);
        if F::bits(!old.is_summed()) != 0 {
            let tangent = half * (F::one() + half.length_squared() * F::splat(1.0 / 3.0));
            let exact = (Quaternion::from_parts(tangent, F::one()) * turn).normalized();
            turned = Quaternion::select(old.is_summed(), turned, exact);
        }
        let moved = Displacement { shift: shift + velocity.linear * F::splat(self.schedule.substep), turn: turned };
        part.write_rows(displacements, moved.columns());
    }
}
