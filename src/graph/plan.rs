//! The order of work for a step: islands in clusters, and each cluster's constraints in batches of eight.
//!
//! A plan follows from the state alone, so keeping one gives the same bits as making it again.

use super::batches::{Batch, Batches, GHOST, Places};
use super::colours::Palette;
use super::islands::{Constraint, Direct, Effort, Graph, Island};
use crate::jobs::{CountingSort, ThreadPool};
use crate::memory::refill;
use crate::simd::LANES;
use crate::state::{NONE, State};
use std::ops::{Deref, Range};

/// Small islands share a cluster until it has this many bodies and constraints, whose rows about fill a
/// second-level cache.
const CLUSTER_SIZE: usize = 1024;
/// Among several workers, clusters are made smaller until each has this many to take, as they end up to one apart.
const CLUSTERS_A_WORKER: usize = 4;
/// But no smaller than this, where about a third of the lanes are empty.
const LEAST_CLUSTER_SIZE: usize = 128;
/// More than `Effort::level` can be.
const LEVELS: u32 = 16;
const KINDS: usize = 8 * LEVELS as usize;

/// Islands that are solved together, through all the substeps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cluster {
    pub islands: Range<usize>,
    pub motions: Range<usize>,
    ghosts: Range<usize>,
    contacts: Range<usize>,
    joints: Range<usize>,
}

/// One cluster's share of the plan.
#[derive(Clone, Copy)]
pub(crate) struct ClusterPlan<'a> {
    pub islands: &'a [Island],
    pub motions: &'a [u32],
    /// Each motion state's body.
    pub bodies: &'a [u32],
    /// Moving kinematic bodies. Each constraint on one has a copy of its own, so no two lanes write one row.
    pub ghosts: &'a [u32],
    /// By their places in `Assemblies::list`, island by island.
    pub assemblies: &'a [u32],
    pub contacts: &'a [Batch],
    pub joints: &'a [Batch],
}

impl ClusterPlan<'_> {
    /// About in proportion to the time that it takes to solve.
    pub fn size(&self) -> usize {
        self.motions.len() + LANES * (self.contacts.len() + self.joints.len())
    }

    /// The rows of an island's bodies, by its index in the cluster.
    pub fn rows_of(&self, island: usize) -> Range<usize> {
        let (first, motions) = (self.islands[0].motions.start, &self.islands[island].motions);
        motions.start - first + 1..motions.end - first + 1
    }

    /// The index in the cluster of the island that a lane's constraint belongs to.
    pub fn island_of(&self, batch: &Batch, lane: usize) -> usize {
        let [a, b] = batch.rows.map(|rows| rows[lane] as usize);
        let row = if (1..=self.motions.len()).contains(&b) { b } else { a };
        self.islands.partition_point(|island| island.motions.end - self.islands[0].motions.start < row)
    }
}

#[derive(Default)]
pub(crate) struct Plan {
    pub graph: Graph,
    layout: Layout,
    /// Whether the last step changed any island's demand.
    pub have_demands_changed: bool,
}

impl Plan {
    /// `choose` gives each island its effort.
    pub fn update(&mut self, state: &mut State, pool: &ThreadPool, choose: impl FnOnce(&mut Graph)) {
        let is_new = state.graph_changed || state.contacts_changed;
        if is_new {
            self.graph.find_islands(state, pool);
        } else if self.have_demands_changed {
            self.read_demands(state);
        } else {
            return;
        }
        choose(&mut self.graph);
        let (Plan { graph, layout, .. }, way) = (self, |island: &Island| (kind_of(island), island.effort.direct));
        if is_new || layout.islands.iter().any(|island| way(island) != way(&graph.islands[island.id as usize])) {
            layout.take_islands(&graph.islands, |island| island);
            layout.build(state, graph, [&graph.contacts, &graph.joints], pool);
        } else {
            for island in &mut layout.islands {
                let Island { demand, effort, .. } = graph.islands[island.id as usize];
                (island.demand, island.effort) = (demand, effort);
            }
        }
        (state.graph_changed, state.contacts_changed) = (false, false);
    }

    /// A step leaves the same demand with all of an island's bodies.
    fn read_demands(&mut self, state: &State) {
        for placed in self.layout.islands.iter().filter(|island| !island.is_kinematic) {
            let island = &mut self.graph.islands[placed.id as usize];
            island.demand = state.motions[self.layout.motions[placed.motions.start]].demand;
            island.effort = Effort::default();
        }
    }
}

impl Deref for Plan {
    type Target = Layout;

    fn deref(&self) -> &Layout {
        &self.layout
    }
}

/// Islands in the order in which they are solved.
#[derive(Default)]
pub(crate) struct Layout {
    pub islands: Vec<Island>,
    pub clusters: Vec<Cluster>,
    /// The awake motion states, island by island, and their bodies. Passengers come last, in the same order.
    pub motions: Vec<u32>,
    pub bodies: Vec<u32>,
    ghosts: Vec<u32>,
    /// Those that are awake.
    pub assemblies: Vec<u32>,
    contacts: Batches,
    joints: Batches,
    places: Places,
    by_kind: CountingSort,
    /// By id: the island's place in `islands`, or `NONE`.
    place_of: Vec<u32>,
    /// The contacts and the joints of a layout that has only some islands.
    selected: [Vec<Constraint>; 2],
}

impl Layout {
    /// Lays out the islands with these ids, which are sorted.
    pub fn select(&mut self, state: &State, graph: &Graph, ids: &[u32], pool: &ThreadPool) {
        self.take_islands(ids, |&id| &graph.islands[id as usize]);
        self.find_places(graph);
        let mut selected = std::mem::take(&mut self.selected);
        for (selected, all) in selected.iter_mut().zip([&graph.contacts, &graph.joints]) {
            selected.clear();
            selected.extend(all.iter().filter(|constraint| self.place_of[constraint.island as usize] != NONE));
        }
        self.build(state, graph, [&selected[0], &selected[1]], pool);
        self.selected = selected;
    }

    /// Takes some that are in order of id, and puts them in order of kind.
    fn take_islands<'a, T: Sync>(&mut self, items: &'a [T], island: impl Fn(&'a T) -> &'a Island + Sync) {
        self.islands.clear();
        if items.is_sorted_by_key(|item| kind_of(island(item))) {
            return self.islands.extend(items.iter().map(|item| island(item).clone()));
        }
        self.by_kind.sort(&ThreadPool::default(), items, items.len(), KINDS, |item| kind_of(island(item)));
        self.islands.extend(self.by_kind.order.iter().map(|&index| island(&items[index as usize]).clone()));
    }

    fn build(&mut self, state: &State, graph: &Graph, [contacts, joints]: [&[Constraint]; 2], pool: &ThreadPool) {
        self.find_places(graph);
        self.form_clusters(graph, pool.worker_count());
        self.place_motions(state, graph);
        self.place_passengers(state, graph);
        self.contacts.fill(Palette::Contacts, contacts, &self.places, pool);
        self.joints.fill(Palette::Joints, joints, &self.places, pool);
        self.add_ghosts(state);
    }

    fn find_places(&mut self, graph: &Graph) {
        refill(&mut self.place_of, graph.islands.len(), NONE);
        (0..).zip(&self.islands).for_each(|(place, island)| self.place_of[island.id as usize] = place);
    }

    /// How many ways of solving its clusters have.
    pub fn kind_count(&self) -> usize {
        let kind = |cluster: &Cluster| kind_of(&self.islands[cluster.islands.start]);
        self.clusters.chunk_by(|a, b| kind(a) == kind(b)).count()
    }

    pub fn of(&self, cluster: &Cluster) -> ClusterPlan<'_> {
        let [first, last] =
            [cluster.islands.start, cluster.islands.end - 1].map(|island| &self.islands[island].assemblies);
        ClusterPlan {
            assemblies: &self.assemblies[first.start..last.end],
            islands: &self.islands[cluster.islands.clone()],
            motions: &self.motions[cluster.motions.clone()],
            bodies: &self.bodies[cluster.motions.clone()],
            ghosts: &self.ghosts[cluster.ghosts.clone()],
            contacts: &self.contacts.list[cluster.contacts.clone()],
            joints: &self.joints.list[cluster.joints.clone()],
        }
    }

    /// Leaves each island's range empty, at its start.
    fn form_clusters(&mut self, graph: &Graph, workers: usize) {
        let sizes = self.islands.iter().map(|island| island.motions.len() + island.constraints as usize);
        let full = match workers {
            1 => CLUSTER_SIZE,
            _ => (sizes.sum::<usize>() / (CLUSTERS_A_WORKER * workers)).clamp(LEAST_CLUSTER_SIZE, CLUSTER_SIZE),
        };
        self.clusters.clear();
        refill(&mut self.places.cluster_of, graph.islands.len(), NONE);
        let (mut placed, mut size, mut kind) = (0, 0, None);
        for (index, island) in self.islands.iter_mut().enumerate() {
            let is_new_kind = kind.replace(kind_of(island)) != kind;
            let (count, constraints) = (island.motions.len(), island.constraints as usize);
            let is_alone = island.effort.direct != Direct::None || count + constraints >= full;
            if size >= full || is_alone || is_new_kind {
                self.clusters.push(Cluster { islands: index..index, motions: placed..placed, ..Cluster::default() });
                size = 0;
            }
            island.motions = placed..placed;
            placed += count;
            size += count + constraints;
            let last = self.clusters.len() - 1;
            self.places.cluster_of[island.id as usize] = last as u32;
            self.clusters[last].islands.end = index + 1;
            self.clusters[last].motions.end = placed;
        }
        self.motions.resize(placed, NONE);
        self.bodies.resize(placed, NONE);
        let effort = |cluster: &Cluster| self.islands[cluster.islands.start].effort;
        self.places.make_bins(self.clusters.iter().map(|cluster| (cluster.motions.len(), effort(cluster))));
    }

    fn place_motions(&mut self, state: &State, graph: &Graph) {
        self.places.row_of.clear();
        for (slot, (&motion, &id)) in state.awake.iter().zip(&graph.island_of).enumerate() {
            let mut row = GHOST as usize | slot;
            if let Some(island) =
                self.islands.get_mut(self.place_of[id as usize] as usize).filter(|_| !graph.is_passenger[slot])
            {
                let place = island.motions.end;
                (self.motions[place], self.bodies[place]) = (motion, graph.members[slot].body);
                island.motions.end += 1;
                if !island.is_kinematic {
                    row = place + 1 - self.clusters[self.places.cluster_of[id as usize] as usize].motions.start;
                }
            }
            self.places.row_of.push(row as u32);
        }
    }

    fn place_passengers(&mut self, state: &State, graph: &Graph) {
        let parts = |id: u32| &graph.assemblies.parts[graph.assemblies.list[id as usize].parts.clone()];
        let place = |id: u32| match graph.island_of.get(state.awake_slot[parts(id)[0].motion as usize] as usize) {
            Some(&island) => self.place_of[island as usize],
            None => NONE,
        };
        self.assemblies.clear();
        self.assemblies.extend((0..graph.assemblies.list.len() as u32).filter(|&id| place(id) != NONE));
        self.assemblies.sort_unstable_by_key(|&id| (place(id), id));
        let mut next = 0;
        for (index, island) in (0..).zip(&mut self.islands) {
            let (first, first_passenger) = (next, self.motions.len());
            while let Some(&id) = self.assemblies.get(next).filter(|&&id| place(id) == index) {
                self.motions.extend(parts(id)[1..].iter().map(|part| part.motion));
                self.bodies.extend(parts(id)[1..].iter().map(|part| part.body));
                next += 1;
            }
            (island.assemblies, island.passengers) = (first..next, first_passenger..self.motions.len());
        }
    }

    /// Also tells each cluster where its batches are.
    fn add_ghosts(&mut self, state: &State) {
        self.ghosts.clear();
        for (index, cluster) in self.clusters.iter_mut().enumerate() {
            (cluster.contacts, cluster.joints) =
                (self.contacts.ranges[index].clone(), self.joints.ranges[index].clone());
            let first = self.ghosts.len();
            if self.islands[cluster.islands.clone()].iter().any(|island| island.is_driven) {
                let contacts = self.contacts.list[cluster.contacts.clone()].iter_mut();
                let batches = contacts.chain(&mut self.joints.list[cluster.joints.clone()]);
                let rows = batches.map(|batch| batch.rows.as_flattened_mut());
                let haunted = rows.filter(|rows| rows.iter().fold(0, |all, row| all | row) & GHOST != 0);
                for row in haunted.flatten().filter(|row| **row & GHOST != 0) {
                    self.ghosts.push(state.awake[(*row & !GHOST) as usize]);
                    *row = (cluster.motions.len() + self.ghosts.len() - first) as u32;
                }
            }
            cluster.ghosts = first..self.ghosts.len();
        }
    }
}

/// Only islands of one kind share a cluster. The dearest come first, so that threads end together.
#[inline]
fn kind_of(island: &Island) -> u32 {
    let Effort { direct, level, locks, .. } = island.effort;
    let way = 2 * u32::from(island.is_kinematic) + u32::from(direct == Direct::None);
    2 * (LEVELS * way + (LEVELS - 1 - u32::from(level))) + locks as u32
}
