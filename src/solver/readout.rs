//! The substeps of a cluster whose islands are each solved as a `Problem`.
//!
//! The rows come from the same batches as the wide kernels use, so every kind of constraint works with every solver.

use super::bodies::Bodies;
use super::contact::{ContactBatch, Sweep};
use super::joint::{BoundedRow, Joints};
use super::problem::{Bound, FIXED, Link, LinkKind, Problem, ProblemBody, Row, Six};
use super::sides::{Rows, Spatial, gather_displacements};
use super::{Schedule, Solver};
use crate::graph::{Batch, ClusterPlan};
use crate::math::{Real, Sym3, Vec3};
use crate::simd::{LANES, Pack, Part};
use crate::state::NO_POINT;
use std::ops::Range;

const FREE: Bound = Bound::Between { lower: f64::NEG_INFINITY, upper: f64::INFINITY };

#[derive(Default)]
pub(super) struct Readout {
    pub problem: Problem,
    /// In order of island. An island's joints come before its contacts.
    sources: Vec<Source>,
    /// The velocities before this substep's external forces.
    last_velocities: Vec<Pack>,
}

/// Where a link's rows come from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    island: u32,
    is_contact: bool,
    batch: u32,
    lane: u8,
}

impl Solver {
    /// Calls `solve` for each island with constraints in each substep, with the island's index in the cluster.
    pub(super) fn solve_substeps(
        &mut self,
        plan: ClusterPlan,
        schedule: &Schedule,
        mut solve: impl FnMut(usize, &mut Problem),
    ) {
        self.readout.list_sources(plan);
        for _ in 0..schedule.substeps {
            self.begin_substep(schedule);
            let mut first = 0;
            while let Some(&Source { island, .. }) = self.readout.sources.get(first) {
                let links = first..self.readout.sources.partition_point(|source| source.island <= island);
                self.read_island(links.clone(), plan, schedule);
                solve(island as usize, &mut self.readout.problem);
                self.write_island(links.clone(), plan);
                first = links.end;
            }
            self.bodies.advance(schedule);
        }
    }

    pub(super) fn begin_substep(&mut self, schedule: &Schedule) {
        self.readout.last_velocities.clone_from(&self.bodies.velocities);
        self.bodies.accelerate();
        self.joints.refresh(&mut self.bodies, schedule, false);
    }

    /// Fills in the problem for the island whose sources these are.
    pub(super) fn read_island(&mut self, links: Range<usize>, plan: ClusterPlan, schedule: &Schedule) {
        let Solver { bodies, contacts, joints, readout: Readout { problem, sources, last_velocities }, .. } = self;
        let mut reader =
            Reader { problem, bodies, island: plan.rows_of(sources[links.start].island as usize), schedule };
        reader.read_bodies(last_velocities);
        for source in &sources[links] {
            let (batch, lane) = (source.batch as usize, Part::lane(source.lane.into()));
            match source.is_contact {
                true => reader.read_contact(&contacts.batches()[batch], lane),
                false => reader.read_joint(joints, batch, lane),
            }
        }
    }

    pub(super) fn write_island(&mut self, links: Range<usize>, plan: ClusterPlan) {
        let Solver { bodies, contacts, joints, readout: Readout { problem, sources, .. }, .. } = self;
        let rows = plan.rows_of(sources[links.start].island as usize);
        for (row, body) in bodies.velocities[rows].iter_mut().zip(&problem.bodies) {
            row.0[..6].copy_from_slice(&body.velocity.map(|speed| speed as f32));
        }
        for (source, link) in sources[links].iter().zip(&problem.links) {
            let (batch, lane) = (source.batch as usize, Part::lane(source.lane.into()));
            let rows = &problem.rows[link.rows.clone()];
            match link.kind {
                LinkKind::Contact { normals } => write_contact(&mut contacts.batches()[batch], lane, rows, normals),
                LinkKind::Joint => write_joint(joints, batch, lane, rows),
            }
        }
    }
}

impl Readout {
    pub fn list_sources(&mut self, plan: ClusterPlan) {
        self.sources.clear();
        for (is_contact, batches) in [(false, plan.joints), (true, plan.contacts)] {
            for (index, batch) in batches.iter().enumerate() {
                self.sources.extend((0..batch.items().len()).map(|lane| Source {
                    island: plan.island_of(batch, lane) as u32,
                    is_contact,
                    batch: index as u32,
                    lane: lane as u8,
                }));
            }
        }
        self.sources.sort_unstable();
    }
}

struct Reader<'a> {
    problem: &'a mut Problem,
    bodies: &'a Bodies,
    /// The island's rows among the bodies.
    island: Range<usize>,
    schedule: &'a Schedule,
}

/// One constraint's two bodies.
struct Sides {
    rows: [usize; 2],
    levers: [Vec3; 2],
}

impl Sides {
    fn new(batch: &Batch, lane: Part<f32>, levers: [Vec3; 2]) -> Self {
        Sides { rows: batch.rows.map(|rows| rows[lane.first] as usize), levers }
    }
}

/// A row as the batches hold it: a unit impulse on the second body, and what is asked of it.
struct Wish {
    linear: Vec3,
    angular: Vec3,
    error: f32,
    target: f32,
    /// As in `Softness`.
    leak: f32,
    bound: Bound,
    impulse: f32,
}

impl Wish {
    const RIGID: Self =
        Wish { linear: Vec3::ZERO, angular: Vec3::ZERO, error: 0.0, target: 0.0, leak: 0.0, bound: FREE, impulse: 0.0 };
}

impl Reader<'_> {
    fn read_bodies(&mut self, last_velocities: &[Pack]) {
        let problem = &mut *self.problem;
        problem.substep = self.schedule.substep.into();
        problem.links.clear();
        problem.rows.clear();
        problem.bodies.clear();
        problem.bodies.extend(self.island.clone().map(|row| {
            let mass = self.bodies.inverse_mass(Part::lane(0), &[row as u32; LANES]);
            let inertia = mass.angular.to_matrix();
            ProblemBody {
                inverse_mass: mass.linear.to_f64(),
                inverse_inertia: Sym3::from_columns(inertia.x.to_f64(), inertia.y.to_f64(), inertia.z.to_f64()),
                free_velocity: six(&self.bodies.velocities[row]),
                velocity: six(&last_velocities[row]),
            }
        }));
    }

    fn read_contact(&mut self, batch: &ContactBatch, lane: Part<f32>) {
        let (first, frame) = (self.problem.rows.len(), lane.get(&batch.frame));
        let sides = Sides::new(&batch.plan, lane, frame.levers);
        let opening = frame.opening(&gather_displacements(lane, &self.bodies.displacements, &batch.plan.rows));
        let sweep = Sweep::new(self.schedule.contact, self.schedule);
        for point in batch.points[..batch.point_count].iter().take_while(|point| lane.get(&point.gap) < NO_POINT) {
            let Spatial { linear, angular } = frame.to_world(point.spread(lane, 1.0), Vec3::ZERO);
            let error = lane.get(&point.gap) + point.along_normal(lane, opening);
            let target = sweep.target(error, 1.0 / self.schedule.substep);
            let leak = if error > 0.0 { 0.0 } else { sweep.softness.leak };
            let bound = Bound::Between { lower: 0.0, upper: f64::INFINITY };
            self.push(&sides, Wish { linear, angular, error, target, leak, bound, impulse: lane.get(&point.impulse) });
        }
        let normals = self.problem.rows.len() - first;

        let (ratio, impulse) = (f64::from(lane.get(&batch.friction.coefficient)), lane.get(&batch.friction.impulse));
        if ratio > 0.0 {
            self.push(
                &sides,
                Wish { linear: frame.tangents[0], bound: Bound::Disc { ratio }, impulse: impulse.x, ..Wish::RIGID },
            );
            self.push(
                &sides,
                Wish { linear: frame.tangents[1], bound: Bound::DiscPartner, impulse: impulse.y, ..Wish::RIGID },
            );
            if normals > 1 {
                let bound = Bound::Proportional { ratio: ratio * f64::from(lane.get(&batch.friction.radius)) };
                self.push(&sides, Wish { angular: frame.normal, bound, impulse: impulse.z, ..Wish::RIGID });
            }
        }
        self.link(&sides, first, LinkKind::Contact { normals });
    }

    fn read_joint(&mut self, joints: &Joints, batch: usize, lane: Part<f32>) {
        let (first, batch, softness) = (self.problem.rows.len(), &joints.batches[batch], self.schedule.joint);
        let sides = Sides::new(&batch.plan, lane, lane.get(&batch.levers));
        let lock = |axis: Vec3, error: Vec3, target: Vec3, impulse: Vec3| Wish {
            error: error.dot(axis),
            target: target.dot(axis),
            leak: softness.leak,
            impulse: impulse.dot(axis),
            ..Wish::RIGID
        };
        for linear in [Vec3::X, Vec3::Y, Vec3::Z] {
            let wish = lock(linear, lane.get(&batch.error), lane.get(&batch.target), lane.get(&batch.impulse));
            self.push(&sides, Wish { linear, ..wish });
        }
        if let Some(angular_lock) = batch.angular_lock.map(|index| &joints.angular_locks[index as usize]) {
            let (error, impulse) = (lane.get(&angular_lock.error), lane.get(&angular_lock.impulse));
            for angular in locked_axes(lane.get(&angular_lock.axes).columns(), lane.get(&angular_lock.locked)) {
                self.push(&sides, Wish { angular, ..lock(angular, error, error * -softness.rate, impulse) });
            }
        }
        if let Some(axis) = batch.twist.map(|index| &joints.axes[index as usize]) {
            for row in [&axis.motor, &axis.limit].into_iter().filter(|row| is_present(row, lane)) {
                let [lower, upper] = lane.get(&row.bounds).map(f64::from);
                let wish = Wish {
                    linear: Vec3::ZERO,
                    angular: lane.get(&axis.direction),
                    error: lane.get(&row.error),
                    target: lane.get(&row.target),
                    leak: lane.get(&row.leak),
                    bound: Bound::Between { lower, upper },
                    impulse: lane.get(&row.impulse),
                };
                self.push(&sides, wish);
            }
        }
        self.link(&sides, first, LinkKind::Joint);
    }

    #[inline]
    fn push(&mut self, sides: &Sides, wish: Wish) {
        let (linear, angular) = (wish.linear.to_f64(), wish.angular.to_f64());
        let mut row = Row {
            jacobian: [[0.0; 6]; 2],
            error: wish.error.into(),
            target: wish.target.into(),
            compliance: 0.0,
            bound: wish.bound,
            impulse: wish.impulse.into(),
        };
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let (force, torque) = (linear * sign, (sides.levers[side].to_f64().cross(linear) + angular) * sign);
            let jacobian = [force.x, force.y, force.z, torque.x, torque.y, torque.z];
            if !self.island.contains(&sides.rows[side]) {
                let velocity = six(&self.bodies.velocities[sides.rows[side]]);
                row.target -= jacobian.iter().zip(velocity).map(|(entry, speed)| entry * speed).sum::<f64>();
                continue;
            }
            row.jacobian[side] = jacobian;
            if wish.leak > 0.0 {
                let body = &self.problem.bodies[sides.rows[side] - self.island.start];
                let diagonal =
                    force.dot(body.inverse_mass.scaled(force)) + torque.dot(body.inverse_inertia.apply(torque));
                row.compliance += diagonal * f64::from(wish.leak / (1.0 - wish.leak).at_least(1e-6));
            }
        }
        self.problem.rows.push(row);
    }

    fn link(&mut self, sides: &Sides, first: usize, kind: LinkKind) {
        let bodies =
            sides.rows.map(|row| if self.island.contains(&row) { (row - self.island.start) as u32 } else { FIXED });
        self.problem.links.push(Link {
            bodies,
            levers: sides.levers.map(Vec3::to_f64),
            rows: first..self.problem.rows.len(),
            kind,
        });
    }
}

fn write_contact(batch: &mut ContactBatch, lane: Part<f32>, rows: &[Row], normals: usize) {
    for (point, row) in batch.points.iter_mut().zip(&rows[..normals]) {
        lane.set(&mut point.impulse, row.impulse as f32);
        batch.total_impulse.0[lane.first] += row.impulse as f32;
    }
    let friction = [0, 1, 2].map(|term| rows.get(normals + term).map_or(0.0, |row| row.impulse as f32));
    lane.set(&mut batch.friction.impulse, friction.into());
}

/// Takes the rows in the order that `read_joint` gave them.
fn write_joint(joints: &mut Joints, batch: usize, lane: Part<f32>, rows: &[Row]) {
    let (batch, mut impulses) = (&mut joints.batches[batch], rows.iter().map(|row| row.impulse as f32));
    let along = |sum: Vec3, (axis, impulse): (Vec3, f32)| sum + axis * impulse;
    lane.set(&mut batch.impulse, [Vec3::X, Vec3::Y, Vec3::Z].into_iter().zip(&mut impulses).fold(Vec3::ZERO, along));
    if let Some(lock) = batch.angular_lock.map(|index| &mut joints.angular_locks[index as usize]) {
        let axes = locked_axes(lane.get(&lock.axes).columns(), lane.get(&lock.locked));
        lane.set(&mut lock.impulse, axes.zip(&mut impulses).fold(Vec3::ZERO, along));
    }
    if let Some(axis) = batch.twist.map(|index| &mut joints.axes[index as usize]) {
        for (row, impulse) in
            [&mut axis.motor, &mut axis.limit].into_iter().filter(|row| is_present(row, lane)).zip(impulses)
        {
            lane.set(&mut row.impulse, impulse);
        }
    }
}

fn locked_axes(axes: [Vec3; 3], locked: Vec3) -> impl Iterator<Item = Vec3> {
    axes.into_iter().zip(locked.to_array()).filter(|&(_, locked)| locked > 0.0).map(|(axis, _)| axis)
}

fn is_present(row: &BoundedRow, lane: Part<f32>) -> bool {
    lane.get(&row.bounds) != [0.0; 2]
}

fn six(velocity: &Pack) -> Six {
    std::array::from_fn(|axis| velocity.0[axis].into())
}
