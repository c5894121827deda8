//! The order of work for a step: islands in clusters, and each cluster's constraints in batches of eight.
//!
//! A plan follows from the state alone, so keeping one gives the same bits as making it again.

use super::colours::{COLOURS, OVERFLOW};
use super::islands::{CLASSES, Constraint, Graph, Island};
use crate::simd::LANES;
use crate::state::{NONE, State};
use std::ops::Range;

/// Small islands share a cluster until it has this many bodies and constraints, whose rows about fill a
/// second-level cache.
const CLUSTER_SIZE: usize = 1024;

/// Islands that are solved together, through all the substeps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cluster {
    pub islands: Range<usize>,
    pub movers: Range<usize>,
    ghosts: Range<usize>,
    contacts: Range<usize>,
    joints: Range<usize>,
}

/// Up to eight manifolds or joints that share no dynamic body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Batch {
    /// For each side and lane, the body's row in the cluster. Row 0 is every body that is not moving, the
    /// cluster's movers follow, and then its ghosts.
    pub rows: [[u32; LANES]; 2],
    items: [u32; LANES],
    count: u32,
    /// How many batches from this one on, itself included, share no dynamic body.
    pub independent: u32,
    /// The highest class of its constraints.
    pub class: u8,
}

impl Batch {
    /// The manifold or joint in each lane that is used.
    #[inline(always)]
    pub fn items(&self) -> &[u32] {
        &self.items[..self.count as usize]
    }

    fn has_room_for(&self, rows: [u32; 2]) -> bool {
        rows.iter().all(|row| *row == 0 || !self.rows.as_flattened().contains(row))
    }
}

/// One cluster's share of the plan.
#[derive(Clone, Copy)]
pub(crate) struct ClusterPlan<'a> {
    pub islands: &'a [Island],
    pub movers: &'a [u32],
    /// Moving kinematic bodies. Each constraint on one has a copy of its own, so no two lanes write one row.
    pub ghosts: &'a [u32],
    pub contacts: &'a [Batch],
    pub joints: &'a [Batch],
}

impl ClusterPlan<'_> {
    /// About in proportion to the time that it takes to solve.
    pub fn size(&self) -> usize {
        self.movers.len() + LANES * (self.contacts.len() + self.joints.len())
    }

    /// The rows of an island's bodies, by its index in the cluster.
    pub fn rows_of(&self, island: usize) -> Range<usize> {
        let (first, movers) = (self.islands[0].movers.start, &self.islands[island].movers);
        movers.start - first + 1..movers.end - first + 1
    }

    /// The index in the cluster of the island that a lane's constraint belongs to.
    pub fn island_of(&self, batch: &Batch, lane: usize) -> usize {
        let [a, b] = batch.rows.map(|rows| rows[lane] as usize);
        let row = if (1..=self.movers.len()).contains(&b) { b } else { a };
        self.islands.partition_point(|island| island.movers.end - self.islands[0].movers.start < row)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Plan {
    pub graph: Graph,
    pub islands: Vec<Island>,
    pub clusters: Vec<Cluster>,
    /// The awake movers, island by island.
    pub movers: Vec<u32>,
    ghosts: Vec<u32>,
    contacts: Vec<Batch>,
    joints: Vec<Batch>,
    /// By awake slot: the body's row in its cluster.
    row_of: Vec<u32>,
    /// By island.
    cluster_of: Vec<u32>,
    sorted_contacts: Sorted,
    sorted_joints: Sorted,
}

impl Plan {
    pub fn update(&mut self, state: &mut State) {
        if std::mem::take(&mut state.graph_changed) {
            self.graph.find_islands(state, &mut self.islands);
            self.form_clusters();
            self.place_movers(state);
            self.fill_batches(state);
        }
    }

    pub fn of(&self, cluster: &Cluster) -> ClusterPlan<'_> {
        ClusterPlan {
            islands: &self.islands[cluster.islands.clone()],
            movers: &self.movers[cluster.movers.clone()],
            ghosts: &self.ghosts[cluster.ghosts.clone()],
            contacts: &self.contacts[cluster.contacts.clone()],
            joints: &self.joints[cluster.joints.clone()],
        }
    }

    /// Leaves each island's range empty, at its start.
    fn form_clusters(&mut self) {
        self.clusters.clear();
        self.cluster_of.clear();
        let (mut placed, mut size, mut was_kinematic) = (0, CLUSTER_SIZE, false);
        for (index, island) in self.islands.iter_mut().enumerate() {
            let is_new_kind = std::mem::replace(&mut was_kinematic, island.is_kinematic) != island.is_kinematic;
            if size >= CLUSTER_SIZE || island.is_accurate || is_new_kind {
                self.clusters.push(Cluster { islands: index..index, movers: placed..placed, ..Cluster::default() });
                size = 0;
            }
            let count = island.movers.len();
            island.movers = placed..placed;
            placed += count;
            size += if island.is_accurate { CLUSTER_SIZE } else { count + island.constraints as usize };
            let last = self.clusters.len() - 1;
            self.cluster_of.push(last as u32);
            self.clusters[last].islands.end = index + 1;
            self.clusters[last].movers.end = placed;
        }
    }

    fn place_movers(&mut self, state: &State) {
        self.movers.resize(state.awake.len(), NONE);
        self.row_of.clear();
        for (&mover, &island) in state.awake.iter().zip(&self.graph.island_of) {
            let cluster = &self.clusters[self.cluster_of[island as usize] as usize];
            let place = &mut self.islands[island as usize].movers.end;
            self.movers[*place] = mover;
            *place += 1;
            self.row_of.push((*place - cluster.movers.start) as u32);
        }
    }

    fn fill_batches(&mut self, state: &State) {
        self.sorted_contacts.sort(&self.graph.contacts, &self.cluster_of, self.clusters.len());
        self.sorted_joints.sort(&self.graph.joints, &self.cluster_of, self.clusters.len());
        self.ghosts.clear();
        self.contacts.clear();
        self.joints.clear();
        for (index, cluster) in self.clusters.iter_mut().enumerate() {
            let first_ghost = self.ghosts.len();
            let mut row = |slot: u32| match self.graph.is_dynamic.get(slot as usize) {
                None => 0,
                Some(true) => self.row_of[slot as usize],
                Some(false) => {
                    self.ghosts.push(state.awake[slot as usize]);
                    (cluster.movers.len() + self.ghosts.len() - first_ghost) as u32
                }
            };
            cluster.contacts = pack(self.sorted_contacts.of(index), &mut row, &mut self.contacts);
            cluster.joints = pack(self.sorted_joints.of(index), &mut row, &mut self.joints);
            cluster.ghosts = first_ghost..self.ghosts.len();
        }
    }
}

/// Appends batches for constraints that are in order of colour, and says where they are.
fn pack(constraints: &[Constraint], mut row: impl FnMut(u32) -> u32, batches: &mut Vec<Batch>) -> Range<usize> {
    let first = batches.len();
    let (mut colour, mut colour_start) = (u8::MAX, first);
    for constraint in constraints {
        let rows = [row(constraint.slots[0]), row(constraint.slots[1])];
        let fits = constraint.colour == colour
            && batches
                .last()
                .is_some_and(|last| last.count < LANES as u32 && (colour != OVERFLOW || last.has_room_for(rows)));
        if !fits {
            if constraint.colour != colour || colour == OVERFLOW {
                count_down(&mut batches[colour_start..]);
                colour_start = batches.len();
            }
            batches.push(Batch::default());
            colour = constraint.colour;
        }
        let last = batches.len() - 1;
        let batch = &mut batches[last];
        let lane = batch.count as usize;
        (batch.rows[0][lane], batch.rows[1][lane], batch.items[lane]) = (rows[0], rows[1], constraint.item);
        batch.count += 1;
        batch.class = constraint.class.max(batch.class);
    }
    count_down(&mut batches[colour_start..]);
    first..batches.len()
}

fn count_down(batches: &mut [Batch]) {
    batches.iter_mut().rev().zip(1..).for_each(|(batch, count)| batch.independent = count);
}

/// Constraints in order of cluster, colour and class, by a counting sort.
#[derive(Clone, Default)]
struct Sorted {
    constraints: Vec<Constraint>,
    /// By key: where its constraints end.
    ends: Vec<u32>,
}

impl Sorted {
    const KEYS: usize = COLOURS * CLASSES;

    fn sort(&mut self, constraints: &[Constraint], cluster_of: &[u32], clusters: usize) {
        let key = |constraint: &Constraint| {
            cluster_of[constraint.island as usize] as usize * Self::KEYS
                + usize::from(constraint.colour) * CLASSES
                + usize::from(constraint.class)
        };
        self.ends.clear();
        self.ends.resize(clusters * Self::KEYS, 0);
        constraints.iter().for_each(|constraint| self.ends[key(constraint)] += 1);
        let mut placed = 0;
        for end in &mut self.ends {
            placed += std::mem::replace(end, placed);
        }
        self.constraints.truncate(constraints.len());
        self.constraints.extend_from_slice(&constraints[self.constraints.len()..]);
        for constraint in constraints {
            let end = &mut self.ends[key(constraint)];
            self.constraints[*end as usize] = *constraint;
            *end += 1;
        }
    }

    fn of(&self, cluster: usize) -> &[Constraint] {
        let end_of = |cluster: usize| self.ends[(cluster + 1) * Self::KEYS - 1] as usize;
        &self.constraints[cluster.checked_sub(1).map_or(0, end_of)..end_of(cluster)]
    }
}
