//! Restitution. Before each substep, bodies that would meet in it bounce pair by pair, at the moment that they meet.
//!
//! Each bounce keeps momentum, obeys Coulomb's law and adds no energy, and a blow passes down a row one body at a time.
//! A pair knows only its own two masses, so the substep's solve then holds it to its speed of rebound. That lets a ball
//! bounce off a light plate as off the ground under it.

use super::iteration::solve_friction;
use super::{ContactBatch, Contacts, RareRows};
use crate::jobs::{Shared, forks};
use crate::math::Vector;
use crate::memory::refill;
use crate::simd::{LANES, Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::{Bodies, Constants};
use crate::solver::rule::Plain;
use crate::solver::sides::*;
use crate::state::MAX_POINTS;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A blow passes at least this many bodies in a substep. What is left of it then does not bounce.
const MOST_PASSES: u8 = 16;
/// The points of a landing and its friction take turns until they agree to this share. A flat one takes about so many.
const AGREEMENT: f32 = 1e-3;
const MOST_ROUNDS: u32 = 8;
/// A hit this share of a substep after its end counts too, or rounding could let the solve stop it with no bounce.
const EARLY: f32 = 1e-3;
/// A point bears a load if its impulse in a substep is that of more than this many m/s. Less is rounding.
const LOADED: f32 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Notes what each point that is about to be hit may ask for.
    Aim,
    /// From 1.
    Bounce(u8),
    /// Cuts that to what later bounces have left it.
    Settle,
}

impl Contacts {
    /// It comes before the substep's forces, and outside any turn of the contacts.
    pub fn bounce(&mut self, bodies: &mut Bodies, schedule: &Schedule) {
        if self.has_bouncy && self.bounce_pass(Stage::Aim, bodies, schedule) {
            refill(&mut self.struck, bodies.velocities.len(), 0);
            let _ = (1..=MOST_PASSES).all(|pass| self.bounce_pass(Stage::Bounce(pass), bodies, schedule));
            self.bounce_pass(Stage::Settle, bodies, schedule);
        }
    }

    /// Notes which of so many rows have a loaded contact.
    pub(super) fn find_props(&mut self, rows: usize) {
        refill(&mut self.props, rows, false);
        for batch in &self.storage[..self.count] {
            let mut are_loaded = [false; LANES];
            for point in &batch.points[..batch.point_count] {
                (0..LANES).for_each(|lane| are_loaded[lane] |= point.impulse.0[lane] > LOADED * point.mass.0[lane]);
            }
            for (&row, &is_loaded) in batch.plan.rows.iter().flat_map(|rows| rows.iter().zip(&are_loaded)) {
                self.props[row as usize] |= is_loaded;
            }
        }
    }

    pub fn can_bounce(&self) -> bool {
        self.has_bouncy
    }

    /// Returns whether any point is hit.
    fn bounce_pass(&mut self, stage: Stage, bodies: &mut Bodies, schedule: &Schedule) -> bool {
        let (props, mut struck) = (std::mem::take(&mut self.props), std::mem::take(&mut self.struck));
        let (is_hit, (batches, rare)) = (AtomicBool::new(false), self.with_rare());
        let (velocities, displacements) = (Shared::new(&mut bodies.velocities), Shared::new(&mut bodies.displacements));
        let pass = Bounce {
            stage,
            rare,
            velocities,
            displacements,
            constants: &bodies.constants,
            props: &props,
            struck: Shared::new(&mut struck),
            schedule,
            is_hit: &is_hit,
        };
        if let Stage::Bounce(_) = stage {
            schedule.by_colour(batches, pass)
        } else {
            schedule.each(batches, pass)
        }
        (self.props, self.struck) = (props, struck);
        is_hit.into_inner()
    }
}

struct Bounce<'a> {
    stage: Stage,
    rare: Shared<'a, RareRows>,
    velocities: Shared<'a, Pack>,
    displacements: Shared<'a, Pack>,
    constants: &'a [Constants],
    props: &'a [bool],
    struck: Shared<'a, u8>,
    schedule: &'a Schedule,
    is_hit: &'a AtomicBool,
}

forks!(Bounce<'_> { rare, velocities, displacements, struck });

/// When a manifold's bodies meet.
struct Impact<F: Lanes> {
    is_hit: F::Mask,
    points: [F::Mask; MAX_POINTS],
    /// Seconds into the substep.
    time: F,
    /// What forces add to the opening speed up to then, and in the whole substep.
    gained: F,
    kick: F,
}

impl Pass<ContactBatch> for Bounce<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, batch: &mut ContactBatch, part: Part<F>) {
        let rows = &batch.plan.rows;
        // A batch that has been seen needs another look only once one of its bodies has been struck.
        let was_struck =
            |since: u8| rows.as_flattened().iter().fold(0, |last, &row| self.struck[row].max(last)) >= since;
        let is_due = batch.is_bouncy
            && match self.stage {
                Stage::Aim => true,
                Stage::Bounce(pass) => (pass == 1 && batch.is_hit) || was_struck((pass - 1).max(1)),
                Stage::Settle => batch.is_hit,
            };
        if !is_due {
            return;
        }
        let (frame, rows) = (part.get(&batch.frame), *rows);
        let mut velocities = gather_velocities(part, &self.velocities, &rows);
        let terms = frame.normal_terms(&Spatial::relative(&velocities, &frame.levers));
        if self.stage == Stage::Aim && part.first == 0 {
            batch.is_hit = false;
        }
        let mut slowest = F::zero();
        for point in &batch.points[..batch.point_count] {
            slowest = point.along_normal(part, terms).at_most(slowest);
        }
        if self.stage != Stage::Settle && F::bits(slowest.less(F::splat(-self.schedule.world.bounce_speed))) == 0 {
            if self.stage == Stage::Aim {
                for rebound in &mut self.rare[index].rebounds[..batch.point_count] {
                    part.set(rebound, F::zero());
                }
            }
            return;
        }
        let moved = [
            Displacement::from_columns(part.gather(&self.displacements, &rows[0])),
            Displacement::from_columns(part.gather(&self.displacements, &rows[1])),
        ];
        let impact = self.impact(batch, part, terms, frame.opening(&moved), &self.rare[index].rebounds);
        let is_any_hit = F::bits(impact.is_hit) != 0;
        if is_any_hit && !self.is_hit.load(Relaxed) {
            self.is_hit.store(true, Relaxed);
        }
        batch.is_hit |= is_any_hit && self.stage == Stage::Aim;
        let points = batch.points[..batch.point_count].iter().zip(&mut self.rare[index].rebounds);
        match self.stage {
            Stage::Aim => {
                for ((point, rebound), is_hit) in points.zip(impact.points) {
                    let speed = -(point.along_normal(part, terms) + impact.gained) * part.get(&batch.restitution);
                    let speed = (speed - impact.gained + impact.kick).at_least(F::splat(f32::MIN_POSITIVE));
                    part.set(rebound, F::select(is_hit, speed, F::zero()));
                }
            }
            Stage::Settle => {
                for (point, rebound) in points {
                    let left = (point.along_normal(part, terms) + impact.kick).at_least(F::zero());
                    let speed = part.get(rebound).at_most(left);
                    part.set(rebound, speed);
                }
            }
            Stage::Bounce(pass) if is_any_hit => {
                let hits = F::bits(impact.is_hit);
                for lane in (0..F::WIDTH).filter(|lane| hits >> lane & 1 == 1) {
                    for row in rows.map(|rows| rows[part.first + lane]).into_iter().filter(|&row| row != 0) {
                        self.struck[row] = pass;
                    }
                }
                let before = velocities;
                exchange(batch, part, &impact, &mut velocities);
                scatter_velocities(part, &mut self.velocities, &rows, velocities);
                // They keep their old velocities until they meet. One that is driven on to a prop will not keep its new
                // one.
                for side in 0..2 {
                    let shift = moved[side].shift - (velocities[side].linear - before[side].linear) * impact.time;
                    let is_propped =
                        F::zero().less(part.get(&Pack(rows[side].map(|row| self.props[row as usize].into()))));
                    let is_driven = before[side].linear.length_squared().less(velocities[side].linear.length_squared());
                    let shift = Vector::select(impact.is_hit & !(is_propped & is_driven), shift, moved[side].shift);
                    scatter_rows(
                        part,
                        &mut self.displacements,
                        &rows[side],
                        Displacement { shift, ..moved[side] }.columns(),
                    );
                }
            }
            Stage::Bounce(_) => {}
        }
    }
}

impl Bounce<'_> {
    #[inline(always)]
    fn impact<F: Lanes>(
        &self,
        batch: &ContactBatch,
        part: Part<F>,
        terms: Vector<F>,
        opening: Vector<F>,
        rebounds: &[Pack; MAX_POINTS],
    ) -> Impact<F> {
        let (substep, never) = (F::splat(self.schedule.substep), F::one().less(F::zero()));
        let mut kicks = [Vector::zero(); 2];
        for (kick, rows) in kicks.iter_mut().zip(&batch.plan.rows) {
            *kick = Spatial::from_columns(F::gather(
                #[inline(always)]
                |lane| &self.constants[rows[part.first + lane] as usize].kick,
            ))
            .linear;
        }
        let kick = (kicks[1] - kicks[0]).dot(part.get(&batch.frame.normal));
        let mut impact = Impact { is_hit: never, points: [never; MAX_POINTS], time: substep, gained: F::zero(), kick };
        for (index, point) in batch.points[..batch.point_count].iter().enumerate() {
            let (gap, speed) =
                (part.get(&point.gap) + point.along_normal(part, opening), point.along_normal(part, terms));
            // A point that bears a load is a support, and takes no part in a blow that comes through another.
            let is_support = (part.get(&point.mass) * F::splat(LOADED)).less(part.get(&point.impulse))
                & part.get(&rebounds[index]).less_or_equal(F::zero());
            let is_hit = F::zero().less(part.get(&batch.restitution))
                & speed.less(F::splat(-self.schedule.world.bounce_speed))
                & gap.less(-(speed + kick) * substep * F::splat(1.0 + EARLY))
                & if self.stage == Stage::Aim { !never } else { !is_support };
            let time = (gap / -(speed + kick)).at_least(F::zero());
            impact.time = F::select(is_hit, time.at_most(impact.time), impact.time);
            (impact.points[index], impact.is_hit) = (is_hit, impact.is_hit | is_hit);
        }
        // Semi-implicit Euler's velocities lag by half a substep.
        impact.gained = kick * (impact.time / substep + F::splat(0.5));
        impact
    }
}

/// Gives the bodies the impulse of Newton's law of restitution at the points that are hit, with friction.
#[inline(always)]
fn exchange<F: Lanes>(batch: &mut ContactBatch, part: Part<F>, impact: &Impact<F>, velocities: &mut [Spatial<F>; 2]) {
    let (frame, masses, response) = (part.get(&batch.frame), part.get(&batch.masses), part.get(&batch.response));
    let at_impact = Vector::new(impact.gained, F::zero(), F::zero());
    let before = Spatial::relative(velocities, &frame.levers);
    let (approach, slip) = (frame.normal_terms(&before) + at_impact, frame.friction_terms(&before));
    let cached = part.get(&batch.friction.impulse);
    part.set(&mut batch.friction.impulse, Vector::zero());

    let (mut struck, mut impulses, mut normal) = (*velocities, [F::zero(); MAX_POINTS], Vector::zero());
    let mut relative = before;
    // The first round shares the blow equally, which is exact for a flat landing.
    let hits = impact.points.iter().fold(F::zero(), |count, &is_hit| count + F::select(is_hit, F::one(), F::zero()));
    let shared_mass = (hits * response.xx).inverse_or_zero();
    let (mut is_open, mut friction) = (impact.is_hit, Vector::zero());
    for round in 0..MOST_ROUNDS {
        let (mut terms, mut change) = (frame.normal_terms(&relative) + at_impact, Vector::zero());
        for ((point, impulse), is_hit) in batch.points[..batch.point_count].iter().zip(&mut impulses).zip(impact.points)
        {
            let excess = point.along_normal(part, terms + approach * part.get(&batch.restitution));
            let mass = if round == 0 { shared_mass } else { part.get(&point.mass) };
            let new = F::select(is_hit & is_open, (*impulse - mass * excess).at_least(F::zero()), *impulse);
            let added = point.spread(part, new - std::mem::replace(impulse, new));
            (terms, change) = (if round == 0 { terms } else { terms + response.apply(added) }, change + added);
        }
        normal += change;
        let slip = frame.friction_terms(&relative) + part.get(&batch.friction.from_normal).apply(change);
        let rubbed =
            solve_friction(&mut Plain, None, &mut batch.friction, part, (slip, F::one()), normal.x.at_least(F::zero()));
        // A lane that is done must not depend on how long the others take.
        let rubbed = Vector::select(is_open, rubbed, Vector::zero());
        friction += rubbed;
        apply(&mut struck, &masses, &frame.levers, &frame.to_world(change, rubbed));
        let last = std::mem::replace(&mut relative, Spatial::relative(&struck, &frame.levers));
        let energy = frame.to_world(change, rubbed).dot(&(relative - last));
        is_open = is_open & (normal.x * normal.x * response.xx * F::splat(AGREEMENT * AGREEMENT)).less(energy);
        if F::bits(is_open) == 0 {
            break;
        }
    }
    part.set(&mut batch.friction.impulse, cached);

    // With friction, Newton's law can add energy (Kane 1984). Such an impulse is cut to the size that adds none.
    let first_order = normal.dot(approach) + friction.dot(slip);
    let second_order = normal.dot(frame.normal_terms(&relative) + at_impact)
        + friction.dot(frame.friction_terms(&relative))
        - first_order;
    let share = (-(first_order + first_order) * second_order.inverse_or_zero()).within(F::zero(), F::one());
    for (velocity, struck) in velocities.iter_mut().zip(struck) {
        let (linear, angular) = (struck.linear - velocity.linear, struck.angular - velocity.angular);
        velocity.linear = Vector::select(impact.is_hit, velocity.linear + linear * share, velocity.linear);
        velocity.angular = Vector::select(impact.is_hit, velocity.angular + angular * share, velocity.angular);
    }
    let total = part.get(&batch.total_impulse);
    part.set(&mut batch.total_impulse, F::select(impact.is_hit, total + normal.x * share, total));
}
