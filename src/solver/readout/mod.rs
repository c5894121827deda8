//! Reads a cluster's islands out of its batches, each as a `Problem`, and writes the solutions back.
//!
//! The rows come from the same batches as the wide kernels use, so every kind of constraint works with every solver.

mod rows;

use super::bodies::Bodies;
use super::problem::{FIXED, LinkKind, Problem, Six};
use super::records::Records;
use super::{Schedule, Solver};
use crate::graph::{Batch, ClusterPlan};
use crate::simd::{Pack, Part};
use rows::{Reader, heading, write_contact};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Readout {
    pub problem: Problem,
    /// In order of island. An island's joints come before its contacts.
    sources: Vec<Source>,
    /// The cluster's row for each of the problem's bodies, and the reverse, which has `FIXED` for every other row.
    rows: Vec<u32>,
    places: Vec<u32>,
    /// The velocities before this substep's external forces.
    last_velocities: Vec<Pack>,
    /// v*, for a caller that has since applied impulses and means to solve. Otherwise empty.
    pub free_velocities: Vec<Pack>,
}

/// Where a link's rows come from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    island: u32,
    is_contact: bool,
    batch: u32,
    lane: u8,
}

impl Source {
    fn batch_in<'a>(&self, plan: ClusterPlan<'a>) -> &'a Batch {
        &(if self.is_contact { plan.contacts } else { plan.joints })[self.batch as usize]
    }
}

impl Solver {
    /// Reads each island with constraints that is `wanted` into the problem, with the impulses already in its
    /// velocities, and calls `visit` with its index in the cluster. If that returns true, it is written back.
    pub(super) fn for_each_problem(
        &mut self,
        plan: ClusterPlan,
        schedule: &Schedule,
        wanted: impl Fn(usize) -> bool,
        mut visit: impl FnMut(&mut Self, usize) -> bool,
    ) {
        if !(0..plan.islands.len()).any(&wanted) {
            return;
        }
        self.readout.list_sources(plan);
        let mut first = 0;
        while let Some(&Source { island, .. }) = self.readout.sources.get(first) {
            let links = first..self.readout.sources.partition_point(|source| source.island <= island);
            first = links.end;
            if wanted(island as usize) {
                self.readout.select(plan.rows_of(island as usize));
                self.read(links.clone(), schedule, true);
                if visit(self, island as usize) {
                    self.write_velocities();
                    self.write_links(links);
                }
                #[cfg(test)]
                super::method::tests::observe(&self.readout.problem);
            }
        }
    }

    pub(super) fn begin_substep(&mut self, schedule: &Schedule) {
        self.readout.last_velocities.clone_from(&self.bodies.velocities);
        self.bodies.accelerate(schedule);
        self.joints.refresh(&mut self.bodies, schedule, false);
    }

    /// As `begin_substep`, but with no time for forces to act.
    pub(super) fn begin_instant(&mut self, schedule: &Schedule) {
        self.readout.last_velocities.clone_from(&self.bodies.velocities);
        self.joints.refresh(&mut self.bodies, schedule, false);
        self.joints.forget_substep();
    }

    /// Fills in the problem with all that is listed, after `begin_substep`. Contacts are rigid, and rigid rows that
    /// are violated ask only that their error not grow.
    pub(super) fn read_listed(&mut self, schedule: &Schedule) {
        self.read(0..self.readout.sources.len(), schedule, false);
    }

    fn read(&mut self, links: Range<usize>, schedule: &Schedule, are_applied: bool) {
        let Solver { bodies, contacts, joints, readout, .. } = self;
        let Readout { problem, sources, rows, places, last_velocities, free_velocities } = readout;
        let mut reader = Reader { problem, bodies, rows, places, schedule, corrects_errors: are_applied };
        match are_applied {
            true if free_velocities.is_empty() => reader.read_bodies(&bodies.velocities, &bodies.velocities),
            true => reader.read_bodies(free_velocities, &bodies.velocities),
            false => reader.read_bodies(&bodies.velocities, last_velocities),
        }
        for source in &sources[links] {
            let (batch, lane) = (source.batch as usize, Part::lane(source.lane.into()));
            match source.is_contact {
                true => reader.read_contact(contacts, batch, lane),
                false => reader.read_joint(joints, batch, lane),
            }
        }
    }

    pub(super) fn write_velocities(&mut self) {
        for (&row, body) in self.readout.rows.iter().zip(&self.readout.problem.bodies) {
            self.bodies.velocities[row as usize].0[..6].copy_from_slice(&body.velocity.map(|speed| speed as f32));
        }
    }

    /// For a problem from `read_listed`.
    pub(super) fn write_impulses(&mut self) {
        self.write_links(0..self.readout.sources.len());
    }

    fn write_links(&mut self, links: Range<usize>) {
        let Solver { contacts, joints, readout: Readout { problem, sources, .. }, .. } = self;
        for (source, link) in sources[links].iter().zip(&problem.links) {
            let (batch, lane) = (source.batch as usize, Part::lane(source.lane.into()));
            let rows = &problem.rows[link.rows.clone()];
            match link.kind {
                LinkKind::Contact { normals } => {
                    let heading = heading(contacts, batch, lane);
                    write_contact(contacts.batch_mut(batch), lane, rows, normals, heading);
                }
                LinkKind::Joint => joints.write_impulses(batch, lane, rows.iter().map(|row| row.impulse as f32)),
            }
        }
    }
}

impl Readout {
    /// How each of the problem's bodies' velocities has changed since they were written.
    pub fn find_disturbances(&self, bodies: &Bodies, changes: &mut Vec<Six>) {
        changes.clear();
        changes.extend(self.problem.bodies.iter().zip(&self.rows).map(|(body, &row)| {
            let now = &bodies.velocities[row as usize].0;
            std::array::from_fn::<f64, 6, _>(|axis| (now[axis] - body.velocity[axis] as f32).into())
        }));
    }

    /// Lists the joints of a cluster that is one island, perhaps its contacts too, and the bodies of those.
    pub fn list_island(&mut self, state: &Records, plan: ClusterPlan, has_contacts: bool) {
        self.list_links(plan, has_contacts);
        // A factorization rounds by their order, and other islands decide that within a colour.
        self.sources.sort_unstable_by_key(|source| {
            let item = source.batch_in(plan).items()[usize::from(source.lane)];
            (source.is_contact, if source.is_contact { state.manifolds[item].serial } else { item })
        });
        self.select(0..0);
        for index in 0..self.sources.len() {
            let source = self.sources[index];
            for row in source.batch_in(plan).rows.map(|rows| rows[usize::from(source.lane)] as usize) {
                if plan.rows_of(0).contains(&row) {
                    self.add_body(row);
                }
            }
        }
    }

    fn list_links(&mut self, plan: ClusterPlan, has_contacts: bool) {
        self.sources.clear();
        for (is_contact, batches) in [(false, plan.joints), (true, if has_contacts { plan.contacts } else { &[] })] {
            for (index, batch) in batches.iter().enumerate() {
                let lanes = 0..batch.items().len();
                self.sources.extend(lanes.map(|lane| Source {
                    island: 0,
                    is_contact,
                    batch: index as u32,
                    lane: lane as u8,
                }));
            }
        }
    }

    /// Makes these rows the problem's bodies.
    fn select(&mut self, rows: Range<usize>) {
        self.rows.drain(..).for_each(|row| self.places[row as usize] = FIXED);
        rows.for_each(|row| self.add_body(row));
    }

    fn add_body(&mut self, row: usize) {
        self.places.resize(self.places.len().max(row + 1), FIXED);
        if self.places[row] == FIXED {
            self.places[row] = self.rows.len() as u32;
            self.rows.push(row as u32);
        }
    }

    fn list_sources(&mut self, plan: ClusterPlan) {
        self.list_links(plan, true);
        for source in &mut self.sources {
            source.island = plan.island_of(source.batch_in(plan), source.lane.into()) as u32;
        }
        self.sources.sort_unstable();
    }
}
