//! One joint of a batch as a list of rows, for the solvers that work row by row.

use super::coordinates::{about, at};
use super::iteration::lock_target;
use super::{BoundedRow, DRIVE, Frames, Joints};
use crate::math::Vec3;
use crate::simd::Part;
use crate::solver::schedule::Softness;
use crate::solver::sides::Spatial;

/// An impulse this large stands for no bound at all, and would only spoil a solver's scaling.
const BOUNDLESS: f32 = 1e13;

pub(in crate::solver) struct JointRow {
    pub jacobian: [Spatial<f32>; 2],
    pub error: f32,
    pub target: f32,
    /// A row is soft in one of two ways: in proportion to its mass as in `Softness`, or by a given compliance.
    pub impulse_scale: f32,
    pub compliance: f32,
    pub bounds: [f32; 2],
    pub impulse: f32,
}

impl Joints {
    pub fn read_rows(&self, batch: usize, lane: Part<f32>, softness: &Softness, mut visit: impl FnMut(JointRow)) {
        let batch = &self.batches[batch];
        let (frames, levers) = (batch.frames.map(|index| &self.frames[index as usize]), lane.get(&batch.levers));
        let mut lock = |jacobian: [Spatial<f32>; 2], axis: Vec3, error: Vec3, impulse: Vec3| {
            visit(JointRow {
                jacobian,
                error: error.dot(axis),
                target: lock_target(error, softness).dot(axis),
                impulse_scale: lane.get(&batch.impulse_scale),
                compliance: 0.0,
                bounds: [f32::NEG_INFINITY, f32::INFINITY],
                impulse: impulse.dot(axis),
            });
        };
        for axis in linear_locks(frames, lane) {
            lock([at(levers[0], -axis), at(levers[1], axis)], axis, lane.get(&batch.error), lane.get(&batch.impulse));
        }
        if let Some(frames) = frames {
            for axis in angular_locks(frames, lane) {
                lock(about(axis), axis, lane.get(&frames.error), lane.get(&frames.impulse));
            }
        }
        for axis in &self.axes[batch.axes.clone()] {
            for (kind, row) in axis.rows.iter().enumerate().filter(|(_, row)| is_present(row, lane)) {
                visit(JointRow {
                    jacobian: lane.get(&axis.jacobian),
                    error: lane.get(&row.error),
                    target: if kind == DRIVE { axis.drive_target(lane) } else { lane.get(&row.target) },
                    impulse_scale: 0.0,
                    compliance: lane.get(&row.compliance),
                    bounds: lane
                        .get(&row.bounds)
                        .map(|bound| if bound.abs() < BOUNDLESS { bound } else { bound * f32::INFINITY }),
                    impulse: lane.get(&row.impulse),
                });
            }
        }
    }

    /// Takes the impulses in the order that `read_rows` gave the rows.
    pub fn write_impulses(&mut self, batch: usize, lane: Part<f32>, mut impulses: impl Iterator<Item = f32>) {
        let batch = &mut self.batches[batch];
        let frames = batch.frames.map(|index| &mut self.frames[index as usize]);
        let along = |sum: Vec3, (axis, impulse): (Vec3, f32)| sum + axis * impulse;
        lane.set(&mut batch.impulse, linear_locks(frames.as_deref(), lane).zip(&mut impulses).fold(Vec3::ZERO, along));
        if let Some(frames) = frames {
            let impulse = angular_locks(frames, lane).zip(&mut impulses).fold(Vec3::ZERO, along);
            lane.set(&mut frames.impulse, impulse);
        }
        let rows = self.axes[batch.axes.clone()].iter_mut().flat_map(|axis| &mut axis.rows);
        for (row, impulse) in rows.filter(|row| is_present(row, lane)).zip(impulses) {
            lane.set(&mut row.impulse, impulse);
        }
    }
}

fn linear_locks(frames: Option<&Frames>, lane: Part<f32>) -> impl Iterator<Item = Vec3> + use<> {
    match frames.filter(|frames| frames.slides) {
        Some(frames) => locked(lane.get(&frames.bases[0]).columns(), lane.get(&frames.locked[0])),
        None => locked([Vec3::X, Vec3::Y, Vec3::Z], Vec3::splat(1.0)),
    }
}

fn angular_locks(frames: &Frames, lane: Part<f32>) -> impl Iterator<Item = Vec3> + use<> {
    locked(lane.get(&frames.bases[1]).columns(), lane.get(&frames.locked[1]))
}

fn locked(axes: [Vec3; 3], locked: Vec3) -> impl Iterator<Item = Vec3> {
    axes.into_iter().zip(locked.to_array()).filter(|&(_, locked)| locked > 0.0).map(|(axis, _)| axis)
}

fn is_present(row: &BoundedRow, lane: Part<f32>) -> bool {
    row.is_used && lane.get(&row.bounds) != [0.0; 2]
}
