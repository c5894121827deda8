//! Rebuilds the joints' rows for where the bodies are now.

use super::coordinates::Stance;
use super::{AngularBlock, Axis, DRIVE, Frames, JointBatch, Joints, LIMIT};
use crate::jobs::{Shared, forks};
use crate::math::{Mat3, Quaternion, Real, Sym3, Vector};
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::sides::{Displacement, Spatial, apply, gather_displacements, gather_velocities, scatter_velocities};

/// This share of a matrix's trace is added to its diagonal before it is inverted. It covers the rounding, so
/// that a nearly singular block never overshoots.
const PADDING: f32 = 4e-7;
/// The padding where the bodies are locked along some axis. The block is then truly singular, and its rounding must
/// stay small beside the padding even for a solver that over-relaxes.
const LOCKED_PADDING: f32 = 2e-5;
/// Past 1, a drive or limit on a small body at the end of a long arm would shake ever harder.
const LOUDEST_ECHO: f32 = 0.5;
/// In metres: well past the gap that shows, since the lever to a body that was moved away would drown its block in rounding.
/// It is chosen, with no range tried.
const WIDEST_BRIDGE: f32 = 0.1;

impl Joints {
    /// For a substep that is undone, whose impulses must not count toward the reaction.
    pub fn forget_substep(&mut self) {
        self.has_impulses = false;
    }

    /// Begins a substep. With `warm_starts`, it also applies the impulses that the rows had.
    pub fn refresh(&mut self, bodies: &mut Bodies, schedule: &Schedule, warm_starts: bool) {
        if !bodies.rotors.is_empty() {
            schedule.each(&mut self.batches, TurnInertias(bodies));
        }
        let (frames, axes) = (Shared::new(&mut self.frames), Shared::new(&mut self.axes));
        let tallies = std::mem::replace(&mut self.has_impulses, true);
        let (velocities, displacements) = (Shared::new(&mut bodies.velocities), &bodies.displacements[..]);
        schedule.by_colour(
            &mut self.batches,
            Refresh { frames, axes, velocities, displacements, schedule, warm_starts, tallies },
        );
    }
}

#[derive(Clone, Copy)]
struct TurnInertias<'a>(&'a Bodies);

impl Pass<JointBatch> for TurnInertias<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        if batch.has_rotor {
            batch.load_masses(self.0, part);
        }
    }
}

struct Refresh<'a> {
    frames: Shared<'a, Frames>,
    axes: Shared<'a, Axis>,
    velocities: Shared<'a, Pack>,
    displacements: &'a [Pack],
    schedule: &'a Schedule,
    warm_starts: bool,
    tallies: bool,
}

forks!(Refresh<'_> { frames, axes, velocities });

impl Pass<JointBatch> for Refresh<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        if self.tallies {
            tally(batch, &mut self.frames, &self.axes, part);
        }
        let moved = gather_displacements(part, self.displacements, &batch.plan.rows);
        let mut velocities = gather_velocities(part, &self.velocities, &batch.plan.rows);
        let mut impulse = Spatial { linear: part.get(&batch.impulse), angular: Vector::zero() };
        if let Some(frames) = batch.frames {
            let frames = &mut self.frames[frames as usize];
            let stance = stance_of(batch, frames, part, &moved);
            refresh_block(batch, frames, part, &stance);
            impulse = Spatial { linear: part.get(&batch.impulse), angular: part.get(&frames.impulse) };
            let before = velocities;
            for axis in &mut self.axes[batch.axes.clone()] {
                let (position, jacobian) =
                    stance.measure(axis.coordinate, &part.get(&axis.shape), part.get(&axis.position));
                part.set(&mut axis.position, position);
                if !axis.has_rows() {
                    continue;
                }
                let alone = refresh_axis(axis, batch, frames, part, jacobian);
                if axis.rows[DRIVE].is_used {
                    axis.prepare_drive_row(part, part.get(&batch.crowding), self.schedule);
                }
                if axis.rows[LIMIT].is_used {
                    axis.prepare_limit_row(
                        part,
                        part.get(&batch.crowding),
                        Spatial::speed(&jacobian, &before),
                        self.schedule,
                    );
                }
                Spatial::add_scaled(&mut velocities, &alone, axis.impulse(part));
            }
        } else {
            let (mut levers, gap, _) = anchors_of(batch, part, &moved);
            levers[0] += bridged(gap);
            let (response, _) = linear_response(batch, part, &levers);
            part.set(&mut batch.levers, levers);
            part.set(&mut batch.error, gap);
            part.set(&mut batch.mass, response.inverse(F::zero()));
        }
        if self.schedule.eases_gaps() {
            batch.old_gaps[0].ease(&mut batch.error, part, !self.tallies, self.schedule);
            if let Some(frames) = batch.frames {
                batch.old_gaps[1].ease(&mut self.frames[frames].error, part, !self.tallies, self.schedule);
            }
        }
        if self.warm_starts {
            apply(&mut velocities, &part.get(&batch.masses), &part.get(&batch.levers), &impulse);
            scatter_velocities(part, &mut self.velocities, &batch.plan.rows, velocities);
        }
    }
}

impl Axis {
    #[inline(always)]
    pub(super) fn impulse<F: Lanes>(&self, part: Part<F>) -> F {
        part.get(&self.rows[0].impulse) + part.get(&self.rows[1].impulse) + part.get(&self.rows[2].impulse)
    }
}

/// Adds a finished substep's impulses to the totals.
#[inline(always)]
pub(super) fn tally<F: Lanes>(batch: &mut JointBatch, frames: &mut Shared<Frames>, axes: &Shared<Axis>, part: Part<F>) {
    let mut linear = part.get(&batch.total_impulse) + part.get(&batch.impulse);
    if let Some(index) = batch.frames {
        let frames = &mut frames[index];
        let mut angular = part.get(&frames.total_impulse) + part.get(&frames.impulse);
        for axis in &axes[batch.axes.clone()] {
            let (row, impulse) = (part.get(&axis.jacobian[1]), axis.impulse(part));
            linear += row.linear * impulse;
            angular += (row.angular - part.get(&batch.levers[1]).cross(row.linear)) * impulse;
        }
        part.set(&mut frames.total_impulse, angular);
    }
    part.set(&mut batch.total_impulse, linear);
}

/// What the first lever gains so that both end at one point. A force across a gap would be a couple, and turn the pair.
#[inline(always)]
fn bridged<F: Real>(gap: Vector<F>) -> Vector<F> {
    let widest = Vector::splat(F::splat(WIDEST_BRIDGE));
    gap.at_least(-widest).at_most(widest)
}

/// The levers, the gap from the first anchor to the second, and how far each anchor has moved.
#[inline(always)]
fn anchors_of<F: Lanes>(
    batch: &JointBatch,
    part: Part<F>,
    [a, b]: &[Displacement<F>; 2],
) -> ([Vector<F>; 2], Vector<F>, [Vector<F>; 2]) {
    let start = part.get(&batch.start_levers);
    let levers = [a.turn.rotate(start[0]), b.turn.rotate(start[1])];
    let shifts = [a.shift + (levers[0] - start[0]), b.shift + (levers[1] - start[1])];
    (levers, part.get(&batch.start_gap) + (shifts[1] - shifts[0]), shifts)
}

#[inline(always)]
pub(super) fn stance_of<F: Lanes>(
    batch: &JointBatch,
    frames: &Frames,
    part: Part<F>,
    moved: &[Displacement<F>; 2],
) -> Stance<F> {
    let ((levers, gap, shifts), start) = (anchors_of(batch, part, moved), part.get(&frames.start));
    let anchors = [Displacement { shift: shifts[0], ..moved[0] }, Displacement { shift: shifts[1], ..moved[1] }];
    let rotations = [moved[0].turn * start[0], moved[1].turn * start[1]];
    match frames.has_path {
        true => part.get(&frames.curve).stance(rotations, levers, gap, anchors),
        false => Stance::new(rotations, levers, gap, anchors),
    }
}

/// The change in the anchors' relative velocity for a unit linear impulse, padded, and for a unit angular one.
#[inline(always)]
fn linear_response<F: Lanes>(batch: &JointBatch, part: Part<F>, levers: &[Vector<F>; 2]) -> (Sym3<F>, Mat3<F>) {
    let [a, b] = part.get(&batch.masses);
    let (swing_a, swing_b) = (swing(&a.angular, levers[0]), swing(&b.angular, levers[1]));
    let linear = Sym3::from_diagonal(a.linear + b.linear) + pull(&swing_a, levers[0]) + pull(&swing_b, levers[1]);
    let coupling = Mat3 { x: swing_a.x + swing_b.x, y: swing_a.y + swing_b.y, z: swing_a.z + swing_b.z };
    (padded(linear, linear.trace() * padding(batch, part)), coupling)
}

/// The velocity that a unit angular impulse about each axis gives the end of a lever.
#[inline(always)]
fn swing<F: Real>(inverse_inertia: &Sym3<F>, lever: Vector<F>) -> Mat3<F> {
    let spins = inverse_inertia.to_matrix();
    Mat3 { x: spins.x.cross(lever), y: spins.y.cross(lever), z: spins.z.cross(lever) }
}

/// The velocity that a unit impulse at the end of a lever gives it by turning the body.
#[inline(always)]
fn pull<F: Real>(swing: &Mat3<F>, lever: Vector<F>) -> Sym3<F> {
    Sym3::from_columns(
        swing.y * lever.z - swing.z * lever.y,
        swing.z * lever.x - swing.x * lever.z,
        swing.x * lever.y - swing.y * lever.x,
    )
}

#[inline(always)]
fn padding<F: Lanes>(batch: &JointBatch, part: Part<F>) -> F {
    let Vector { x, y, z } = part.get(&batch.masses[0].linear) + part.get(&batch.masses[1].linear);
    F::select(F::zero().less(x.at_most(y).at_most(z)), F::splat(PADDING), F::splat(LOCKED_PADDING))
}

#[inline(always)]
fn padded<F: Real>(matrix: Sym3<F>, padding: F) -> Sym3<F> {
    Sym3 { xx: matrix.xx + padding, yy: matrix.yy + padding, zz: matrix.zz + padding, ..matrix }
}

/// The inverse of a matrix over the locked axes of a basis.
#[inline(always)]
fn inverse_over<F: Real>(matrix: &Sym3<F>, basis: &Mat3<F>, locked: Vector<F>) -> Sym3<F> {
    matrix.in_basis(basis).masked(locked).inverse(F::zero()).in_basis(&basis.transposed())
}

#[inline(always)]
fn part_along<F: Real>(vector: Vector<F>, basis: &Mat3<F>, locked: Vector<F>) -> Vector<F> {
    basis.apply(basis.apply_transposed(vector).scaled(locked))
}

#[inline(always)]
fn refresh_block<F: Lanes>(batch: &mut JointBatch, frames: &mut Frames, part: Part<F>, stance: &Stance<F>) {
    let [linear_locked, locked] = part.get(&frames.locked);
    let (mut levers, mut error) = (stance.levers, stance.gap);
    let is_held = F::splat(2.5).less(linear_locked.dot(linear_locked));
    levers[0] += Vector::select(is_held, bridged(stance.gap), stance.gap);
    let (response, direct) = linear_response(batch, part, &levers);
    // The coupling is solved for, since the rounding in an inverse would swamp the inertia of a small body on a long
    // lever.
    let (linear_mass, coupling) = if frames.slides {
        let basis = stance.rotations[0].to_matrix();
        let impulse = part_along(part.get(&batch.impulse), &basis, linear_locked);
        error = part_along(error, &basis, linear_locked);
        part.set(&mut frames.bases[0], basis);
        part.set(&mut batch.impulse, impulse);
        let (response, from_world) = (response.in_basis(&basis).masked(linear_locked), basis.transposed());
        let coupling = basis.times(&response.solve(&from_world.times(&direct)));
        (response.inverse(F::zero()).in_basis(&from_world), coupling)
    } else {
        (response.inverse(F::zero()), response.solve(&direct))
    };
    part.set(&mut batch.levers, levers);
    part.set(&mut batch.error, error);
    part.set(&mut batch.mass, linear_mass);

    // A locked swing acts across the second frame's x. A locked twist acts half way between the two frames'.
    let swing = stance.swing;
    let basis = (stance.rotations[0] * Quaternion { w: swing.w + locked.x, ..swing }.normalized()).to_matrix();
    let lean = F::one() + (swing.w - F::one()) * (locked.y - locked.z).abs();
    let half_error = Vector::new(stance.twist[0], swing.y * lean, swing.z * lean);
    let impulse = part_along(part.get(&frames.impulse), &basis, locked);
    part.set(&mut frames.bases[1], basis);
    part.set(&mut frames.error, basis.apply((half_error + half_error).scaled(locked)));
    part.set(&mut frames.impulse, impulse);

    let through_anchor = Sym3::from_columns(
        direct.apply_transposed(coupling.x),
        direct.apply_transposed(coupling.y),
        direct.apply_transposed(coupling.z),
    );
    let angular = part.get(&batch.masses[0].angular) + part.get(&batch.masses[1].angular);
    let mass = inverse_over(&padded(angular - through_anchor, angular.trace() * padding(batch, part)), &basis, locked);
    part.set(&mut frames.block, AngularBlock { mass, coupling });
}

/// Returns the velocity that a unit impulse along the axis gives the bodies before the locks answer it.
#[inline(always)]
fn refresh_axis<F: Lanes>(
    axis: &mut Axis,
    batch: &JointBatch,
    frames: &Frames,
    part: Part<F>,
    jacobian: [Spatial<F>; 2],
) -> [Spatial<F>; 2] {
    let (masses, levers) = (part.get(&batch.masses), part.get(&batch.levers));
    let alone = [masses[0].apply(&jacobian[0]), masses[1].apply(&jacobian[1])];
    let cancelled = part.get(&frames.block).impulse_for(&part.get(&batch.mass), &Spatial::relative(&alone, &levers));
    let (reaction, mut response) = (Spatial { linear: -cancelled.linear, angular: -cancelled.angular }, alone);
    apply(&mut response, &masses, &levers, &reaction);
    let free = Spatial::speed(&jacobian, &alone);
    let mass = Spatial::speed(&jacobian, &response).at_least(free * F::splat(PADDING)).inverse_or_zero();
    // What a soft lock leaks of the reaction comes back to the row in the next iteration, multiplied by this.
    let echo = part.get(&batch.impulse_scale) * (mass * free - F::one());
    part.set(&mut axis.rigid_share, F::one() - F::splat(LOUDEST_ECHO) / echo.at_least(F::splat(LOUDEST_ECHO)));
    part.set(&mut axis.jacobian, jacobian);
    part.set(&mut axis.reaction, reaction);
    part.set(&mut axis.response, response);
    part.set(&mut axis.mass, mass);
    alone
}
