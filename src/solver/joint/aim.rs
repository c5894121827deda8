//! What a drive and a limit ask of their rows in a substep.

use super::{Axis, BoundedRow, DRIVE, LIMIT, MAX_PULL_SPEED, NO_LIMIT};
use crate::api::{AxisDef, DRIVE_POSITION, DRIVE_SPRING, SPRING_FREQUENCY};
use crate::math::Real;
use crate::simd::{LANES, Lanes, Pack, Part, packed};
use crate::solver::Schedule;
use std::f32::consts::TAU;

/// A servo plans to stop with this share of its force, which leaves some for what else it carries.
const BRAKING_SHARE: f32 = 0.5;
/// A drive that can change its axis's speed by this much in a substep could visibly bend a hard limit.
const OVERWHELMING: f32 = 100.0;

#[derive(Clone, Copy, Default)]
struct Spring<T> {
    stiffness: T,
    damping: T,
    /// 1 where those are for each unit of the row's mass.
    is_per_mass: T,
}

packed!(Spring { stiffness, damping, is_per_mass });

impl Spring<f32> {
    fn new(stiffness: f32, damping: f32, units: u32) -> Self {
        if units != SPRING_FREQUENCY {
            return Spring { stiffness, damping, is_per_mass: 0.0 };
        }
        let angular = TAU * stiffness;
        Spring { stiffness: angular * angular, damping: 2.0 * damping * angular, is_per_mass: 1.0 }
    }
}

impl<T: Real> Spring<T> {
    /// The target and the compliance of a row whose force is −k (error + θ h y) − c (y − speed), at speed y.
    ///
    /// With θ = 1 that is backward Euler, which is stable at any stiffness but damps in proportion to the substep h.
    /// A spring that the substep resolves gets a θ near 0, and so behaves alike at any step length.
    #[inline(always)]
    fn row(&self, error: T, speed: T, mass: T, substep: T) -> (T, T) {
        let scale = T::select(T::zero().less(self.is_per_mass), mass, T::one());
        let (stiffness, damping) = (self.stiffness * scale, self.damping * scale);
        let sharpness = stiffness * substep * substep;
        let implicit = (sharpness * (sharpness + mass * T::splat(0.25)).inverse_or_zero()).at_least(T::splat(1e-3));
        let per_drag = T::one() / (damping + implicit * substep * stiffness).at_least(T::splat(1e-18));
        ((damping * speed - stiffness * error) * per_drag, per_drag / substep)
    }
}

#[derive(Clone, Default)]
pub(super) struct Drive {
    /// A `DRIVE_*` constant.
    mode: Pack,
    position: Pack,
    speed: Pack,
    spring: Spring<Pack>,
}

impl Drive {
    pub fn fill(&mut self, lane: Part<f32>, def: &AxisDef) {
        lane.set(&mut self.mode, def.drive as f32);
        lane.set(&mut self.position, def.target_position);
        lane.set(&mut self.speed, def.target_speed);
        lane.set(&mut self.spring, Spring::new(def.stiffness, def.damping, def.spring_units));
    }
}

#[derive(Clone)]
pub(super) struct Limit {
    range: [Pack; 2],
    spring: Spring<Pack>,
    restitution: Pack,
}

impl Default for Limit {
    fn default() -> Self {
        Limit {
            range: [Pack([-NO_LIMIT; LANES]), Pack([NO_LIMIT; LANES])],
            spring: Spring::default(),
            restitution: Pack::ZERO,
        }
    }
}

impl Limit {
    pub fn fill(&mut self, lane: Part<f32>, range: [f32; 2], def: &AxisDef) {
        lane.set(&mut self.range, range);
        lane.set(&mut self.spring, Spring::new(def.limit_stiffness, def.limit_damping, def.spring_units));
        lane.set(&mut self.restitution, def.limit_restitution);
    }
}

/// The compliance that makes a row as soft as the locked axes are.
#[inline(always)]
fn as_firm_as_locks<F: Real>(mass: F, crowding: F, schedule: &Schedule) -> F {
    F::splat(schedule.joint.impulse_scale / schedule.joint.mass_scale) * crowding * mass.inverse_or_zero()
}

impl BoundedRow {
    /// The speed at which the row is content with its present impulse.
    pub(super) fn aimed_speed(&self, lane: Part<f32>) -> f32 {
        lane.get(&self.target) - lane.get(&self.compliance) * lane.get(&self.impulse)
    }
}

impl Axis {
    /// Whether a row is meant not to give at all: it has no spring, and has force to spare.
    #[inline(always)]
    pub(super) fn is_hard<F: Lanes>(&self, part: Part<F>, kind: usize) -> F::Mask {
        let (impulse, [lower, upper]) = (part.get(&self.rows[kind].impulse), part.get(&self.rows[kind].bounds));
        let (is_holding, spring) = (lower.less(impulse) & impulse.less(upper), part.get(&self.limit.spring));
        match kind {
            DRIVE => is_holding & part.get(&self.drive.mode).less(F::splat(DRIVE_SPRING as f32)),
            LIMIT => is_holding & (spring.stiffness + spring.damping).less_or_equal(F::zero()),
            _ => is_holding,
        }
    }

    /// The drive's target, for a solver that takes all rows at once. Iterations give a hard limit the last word, where
    /// such a solver would split the difference with a drive that is as strong. That one asks only what the limit
    /// allows.
    pub(super) fn drive_target(&self, lane: Part<f32>) -> f32 {
        let (drive, limit, spring) = (&self.rows[DRIVE], &self.rows[LIMIT], lane.get(&self.limit.spring));
        let mut target = lane.get(&drive.target);
        let is_strong = lane.get(&self.drive.mode) < DRIVE_SPRING as f32
            && lane.get(&drive.bounds[1]) > OVERWHELMING * lane.get(&self.mass);
        if is_strong && limit.is_used && spring.stiffness + spring.damping == 0.0 {
            let ([lower, upper], allowed) = (lane.get(&limit.bounds), lane.get(&limit.target));
            if upper == f32::INFINITY {
                target = target.at_least(allowed);
            }
            if lower == f32::NEG_INFINITY {
                target = target.at_most(allowed);
            }
        }
        target
    }

    /// Sets the target speed and the compliance of a motor, a servo or a spring.
    #[inline(always)]
    pub(super) fn prepare_drive_row<F: Lanes>(&mut self, part: Part<F>, crowding: F, schedule: &Schedule) {
        let (drive, row, substep) = (&self.drive, &mut self.rows[DRIVE], F::splat(schedule.substep));
        let (mode, speed, mass) = (part.get(&drive.mode), part.get(&drive.speed), part.get(&self.mass));
        let error = part.get(&self.position) - part.get(&drive.position);
        let (pulled, springy) = part.get(&drive.spring).row(error, speed, mass, substep);

        let braking = F::splat(BRAKING_SHARE) * part.get(&row.bounds[1]) * (mass * substep).inverse_or_zero();
        let top_speed = F::select(F::zero().less(speed.abs()), speed.abs(), F::splat(MAX_PULL_SPEED));
        let top_speed = ((braking + braking) * error.abs()).sqrt().at_most(top_speed);
        // The cap is on the speed that is left once the row has given way to its load.
        let firm = as_firm_as_locks(mass, crowding, schedule);
        let given = firm * part.get(&row.impulse);
        let servo = (error * F::splat(-schedule.joint.bias_rate)).within(given - top_speed, given + top_speed);

        let is_spring = F::splat(DRIVE_SPRING as f32).less_or_equal(mode);
        let is_servo = F::splat(DRIVE_POSITION as f32).less_or_equal(mode);
        let rigid = F::select(is_servo, firm, F::zero());
        part.set(&mut row.target, F::select(is_spring, pulled, F::select(is_servo, servo, speed)));
        part.set(&mut row.compliance, F::select(is_spring, springy, rigid));
    }

    /// One row serves both ends of the range: the one that the axis is about to be nearer.
    #[inline(always)]
    pub(super) fn prepare_limit_row<F: Lanes>(&mut self, part: Part<F>, crowding: F, speed: F, schedule: &Schedule) {
        let (position, [lower, upper]) = (part.get(&self.position), part.get(&self.limit.range));
        let (substep, mass) = (F::splat(schedule.substep), part.get(&self.mass));
        let ahead = position + speed * substep;
        let is_low = ahead.less((lower + upper) * F::splat(0.5));
        let error = position - F::select(is_low, lower, upper);
        let (is_shut, has_none) = (upper.less_or_equal(lower), F::splat(NO_LIMIT).less_or_equal(upper));
        let is_inside = F::zero().less(F::select(is_low, error, -error)) & !is_shut;

        let firm = F::select(is_inside, F::zero(), as_firm_as_locks(mass, crowding, schedule));
        // What its load does not explain comes back at the pace of level 0. See `easing.rs`.
        let (pulled, given) = (error * F::splat(-schedule.joint.bias_rate), firm * part.get(&self.rows[LIMIT].impulse));
        let pull = (given.abs() + pulled.abs() * F::splat(schedule.push_out_share)).at_most(F::splat(MAX_PULL_SPEED));
        let hard = F::select(is_inside, -error / substep, pulled.within(-pull, pull));
        let restitution = part.get(&self.limit.restitution);
        let is_hit = is_inside & (ahead.less(lower) | upper.less(ahead));
        let bounces = is_hit & F::zero().less(restitution) & F::splat(schedule.world.bounce_speed).less(speed.abs());

        let mut spring = part.get(&self.limit.spring);
        let is_soft = F::zero().less(spring.stiffness + spring.damping);
        spring.damping = F::select(is_inside, F::zero(), spring.damping);
        let (pulled, springy) = spring.row(error, F::zero(), mass, substep);

        // The speed that brings an axis back inside would stay with it as a bounce. So while it is outside, a hard
        // limit may also hold it back, by at most that speed.
        let excess = F::select(is_low, speed - hard, hard - speed).within(F::zero(), hard.abs());
        let brake = F::select(is_inside | is_soft, F::zero(), mass * excess);
        let bounds = [
            F::select((is_low & !is_shut) | has_none, F::zero() - brake, F::splat(f32::NEG_INFINITY)),
            F::select((!is_low & !is_shut) | has_none, brake, F::splat(f32::INFINITY)),
        ];
        let row: &mut BoundedRow = &mut self.rows[LIMIT];
        let impulse = part.get(&row.impulse).within(bounds[0], bounds[1]);
        part.set(&mut row.error, F::select(is_soft | bounces, F::zero(), error));
        part.set(&mut row.target, F::select(is_soft, pulled, F::select(bounces, -(restitution * speed), hard)));
        part.set(&mut row.compliance, F::select(is_soft, springy, firm));
        part.set(&mut row.bounds, bounds);
        part.set(&mut row.impulse, impulse);
    }
}
