//! Finds the sets of awake bodies that contacts and joints tie together.

use super::Assemblies;
use super::colours::joint_motions;
use super::fuse::Fuser;
use super::trees::{Parent, Trees};
use crate::jobs::{Lists, ThreadPool};
use crate::math::both;
use crate::memory::refill;
use crate::simd::prefetch;
use crate::state::{Demand, Locks, MotionState, NONE, State};
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// The bodies in a block of work, and the constraints.
const BODY_GRAIN: usize = 1024;
const CONSTRAINT_GRAIN: usize = 2048;
/// How many bodies ahead memory is asked for.
const AHEAD: usize = 16;
/// In a tally, above the count.
const DRIVEN: u32 = 1 << 31;

/// Dynamic bodies that can push each other in this step, or one kinematic body.
#[derive(Clone, Debug, Default)]
pub(crate) struct Island {
    /// In `Plan::motions`: those that have a row in the solver, and the passengers of their assemblies.
    pub motions: Range<usize>,
    pub passengers: Range<usize>,
    /// In the layout's list of them.
    pub assemblies: Range<usize>,
    /// Its place in `Graph::islands`.
    pub id: u32,
    /// How many manifolds and joints it has.
    pub constraints: u32,
    /// Whether a motor or a moving kinematic body acts on it, so that it must not sleep however slow it is.
    pub is_driven: bool,
    /// These come last, in clusters of their own, so that they move only after the joints on them have read their pose.
    pub is_kinematic: bool,
    /// The highest of its bodies'.
    pub demand: Demand,
    /// By `Locks`: the level at which it is solved again, if its first result was rejected. It lasts for this step only.
    pub urgent_levels: [u8; 2],
    /// A bit for each `ACCURACY_*` constant that one of them has.
    pub accuracies: u8,
    /// The least and the greatest `Member::lightness`.
    lightness: [u8; 2],
    pub effort: Effort,
}

impl Island {
    /// About how many times the mass of its lightest body must double to be that of its heaviest.
    pub fn mass_octaves(&self) -> u8 {
        self.lightness[1].saturating_sub(self.lightness[0])
    }
}

/// How the default solver treats an island. The default is as the parameters say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effort {
    /// The level of its iterations, which sets their substeps and stiffness.
    pub level: u8,
    /// How far that level has faded, from 0 to 1. Its contacts soften by as much, so that the next one brings no pop.
    pub faded: f32,
    pub locks: Locks,
    pub direct: Direct,
    /// What its extra substeps and one factorization cost, in the units of `PARAM_WORK_BUDGET`, and how many of the
    /// latter a step may take.
    pub iterated_work: u32,
    pub factorization_work: u32,
    pub factorizations: u32,
    pub is_raised: bool,
    /// Whether it got less than it needs.
    pub is_over_budget: bool,
}

/// Which constraints are solved by a factorization. An island that has any gets a cluster to itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Direct {
    #[default]
    None,
    Joints,
    All,
}

/// A manifold or a joint that acts in this step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Constraint {
    /// Its index among the manifolds or the joints.
    pub item: u32,
    /// Its place in an order that other islands cannot change: a manifold's serial, or a joint's index.
    pub rank: u32,
    /// Each body's place among the awake ones, or `NONE` if it is not moving.
    pub slots: [u32; 2],
    pub island: u32,
    pub colour: u8,
    /// Less than `CLASSES`. Constraints of a class need about the same rows, so they share batches.
    pub class: u8,
    /// Whether it is a joint with a motor.
    is_driven: bool,
    /// Only joints have one.
    pub parent: Parent,
}

pub(super) const CLASSES: usize = 3;

/// The class of a manifold with this many points.
#[inline(always)]
pub(crate) fn class_of(points: u8) -> u8 {
    points.min(CLASSES as u8) - 1
}

#[derive(Clone, Copy, Default)]
pub(super) struct Member {
    pub body: u32,
    demand: Demand,
    accuracy: u8,
    /// The binary exponent of its inverse mass.
    lightness: u8,
}

/// The constraint graph of the awake bodies.
#[derive(Default)]
pub(crate) struct Graph {
    /// Dynamic ones first, in order of their first awake body. Here `motions` is `0..count`, and a `Layout` gives it
    /// its place.
    pub islands: Vec<Island>,
    pub contacts: Vec<Constraint>,
    /// Those that form trees are in order from the leaves inward.
    pub joints: Vec<Constraint>,
    /// By awake slot.
    pub island_of: Vec<u32>,
    pub is_dynamic: Vec<bool>,
    pub is_passenger: Vec<bool>,
    pub assemblies: Assemblies,
    pub(super) members: Vec<Member>,
    /// The union-find forest. A parent's slot is never above its child's, so each root is the lowest slot of its
    /// island, in whatever order threads join them.
    parents: Vec<AtomicU32>,
    /// By island: its number of constraints, and `DRIVEN`.
    tallies: Vec<AtomicU32>,
    found_joints: Lists<Constraint>,
    /// Scratch memory.
    fuser: Fuser,
    trees: Trees,
    old_islands: Vec<Island>,
}

impl Graph {
    pub(super) fn find_islands(&mut self, state: &State, pool: &ThreadPool) {
        self.find_islands_without(state, &[], pool);
    }

    /// Takes out the joints that break within a step, which are sorted. The islands stay as they were.
    pub fn drop_joints(&mut self, state: &mut State, broken: &[u32], pool: &ThreadPool) {
        if broken.iter().any(|&joint| state.joints[joint].is_weld()) && !self.assemblies.list.is_empty() {
            self.assemblies.find(state, broken);
            state.welds_changed = true;
        }
        state.graph_changed = true;
        std::mem::swap(&mut self.islands, &mut self.old_islands);
        self.find_islands_without(state, broken, pool);
        for (island, old) in self.islands.iter_mut().zip(&self.old_islands) {
            (island.effort, island.urgent_levels) = (old.effort, old.urgent_levels);
        }
    }

    fn find_islands_without(&mut self, state: &State, broken: &[u32], pool: &ThreadPool) {
        let mut islands = std::mem::take(&mut self.islands);
        self.read_motions(state, pool);
        self.join_bodies(state, pool);
        self.join_passengers(state);
        self.number_islands(&mut islands);
        if !broken.is_empty() {
            self.joints.retain(|joint| broken.binary_search(&joint.item).is_err());
        }
        if !self.assemblies.list.is_empty() {
            self.fuser.fuse(&mut self.contacts, &self.assemblies, state);
            if state.graph_changed {
                self.fuser.fuse(&mut self.joints, &self.assemblies, state);
            }
        }
        if state.graph_changed {
            self.trees.order(&mut self.joints, &self.is_dynamic, pool);
        }
        self.assign_constraints(pool, &mut islands);
        self.islands = islands;
    }

    fn join_passengers(&mut self, state: &State) {
        refill(&mut self.is_passenger, state.awake.len(), false);
        for parts in self.assemblies.list.iter().map(|assembly| &self.assemblies.parts[assembly.parts.clone()]) {
            let root = state.awake_slot[parts[0].motion as usize];
            for slot in
                parts[1..].iter().take_while(|_| root != NONE).map(|part| state.awake_slot[part.motion as usize])
            {
                self.is_passenger[slot as usize] = true;
                unite(&self.parents, [root, slot]);
            }
        }
    }

    /// Lists the joints too, unless only contacts have changed.
    fn read_motions(&mut self, state: &State, pool: &ThreadPool) {
        let count = state.awake.len();
        self.is_dynamic.resize(count, false);
        self.members.resize(count, Member::default());
        self.parents.resize_with(count, AtomicU32::default);
        let slices = (0..count, (&mut self.is_dynamic[..], &mut self.members[..]));
        let grain = pool.even_grain(count, BODY_GRAIN);
        self.found_joints.fill(pool, slices, grain, |(slots, (are_dynamic, members)), joints, ()| {
            for ((slot, is_dynamic), member) in slots.zip(are_dynamic).zip(members) {
                if let Some(&later) = state.awake.get(slot + AHEAD) {
                    prefetch(&state.motions[later].body);
                }
                let motion = &state.motions[state.awake[slot]];
                *is_dynamic = motion.is_dynamic;
                *member = Member {
                    body: motion.body,
                    demand: motion.demand,
                    accuracy: motion.settings.accuracy,
                    lightness: (motion.inertia.inverse_mass.to_bits() >> 23) as u8,
                };
                self.parents[slot].store(slot as u32, Relaxed);
                if state.graph_changed && motion.is_dynamic {
                    list_joints(state, &self.assemblies, motion, joints);
                }
            }
        });
        if state.graph_changed {
            self.found_joints.move_into(&mut self.joints);
            self.joints.sort_unstable_by_key(|joint| joint.rank);
        }
    }

    /// Lists the contacts too.
    fn join_bodies(&mut self, state: &State, pool: &ThreadPool) {
        let join = |slots: [u32; 2]| {
            if both(slots, |slot| self.is_dynamic.get(slot as usize) == Some(&true)) == [true; 2] {
                unite(&self.parents, slots);
            }
        };
        self.contacts.resize(state.contacts.len(), Constraint::default());
        pool.for_chunks(
            &mut self.contacts[..],
            pool.even_grain(state.contacts.len(), CONSTRAINT_GRAIN),
            |first, constraints| {
                for (constraint, contact) in constraints.iter_mut().zip(&state.contacts[first..]) {
                    let slots = both(contact.motions, |motion| state.awake_slot[motion as usize]);
                    let (item, colour, class) = (contact.manifold, contact.colour, class_of(contact.count));
                    *constraint = Constraint {
                        item,
                        rank: contact.serial,
                        slots,
                        island: NONE,
                        colour,
                        class,
                        ..Constraint::default()
                    };
                    join(slots);
                }
            },
        );
        pool.for_chunks(0..self.joints.len(), pool.even_grain(self.joints.len(), CONSTRAINT_GRAIN), |_, range| {
            self.joints[range].iter().for_each(|joint| join(joint.slots));
        });
    }

    fn number_islands(&mut self, islands: &mut Vec<Island>) {
        islands.clear();
        self.island_of.resize(self.parents.len(), NONE);
        let mut has_kinematic = false;
        for (slot, parent) in self.parents.iter_mut().map(|parent| *parent.get_mut() as usize).enumerate() {
            let (member, rows) = (&self.members[slot], usize::from(!self.is_passenger[slot]));
            if !self.is_dynamic[slot] {
                (self.island_of[slot], has_kinematic) = (NONE, true);
            } else if parent == slot {
                self.island_of[slot] = islands.len() as u32;
                islands.push(Island {
                    id: islands.len() as u32,
                    motions: 0..rows,
                    demand: member.demand,
                    accuracies: 1 << member.accuracy,
                    lightness: [member.lightness; 2],
                    ..Island::default()
                });
            } else {
                self.island_of[slot] = self.island_of[parent];
                let island = &mut islands[self.island_of[slot] as usize];
                island.motions.end += rows;
                // Most were in one island in the last step too.
                if island.demand != member.demand {
                    island.demand = island.demand.max(member.demand);
                }
                let [least, most] = island.lightness;
                island.lightness = [least.min(member.lightness), most.max(member.lightness)];
                island.accuracies |= 1 << member.accuracy;
            }
        }
        for island in self.island_of.iter_mut().take_while(|_| has_kinematic).filter(|island| **island == NONE) {
            *island = islands.len() as u32;
            islands.push(Island { motions: 0..1, id: *island, is_kinematic: true, ..Island::default() });
        }
    }

    fn assign_constraints(&mut self, pool: &ThreadPool, islands: &mut [Island]) {
        self.tallies.clear();
        self.tallies.resize_with(islands.len(), AtomicU32::default);
        for constraints in [&mut self.contacts, &mut self.joints] {
            let grain = pool.even_grain(constraints.len(), CONSTRAINT_GRAIN);
            pool.for_chunks(&mut constraints[..], grain, |_, constraints| {
                for constraint in constraints.iter_mut() {
                    let kinds = both(constraint.slots, |slot| self.is_dynamic.get(slot as usize).copied());
                    constraint.island = self.island_of[constraint.slots[usize::from(kinds[1] == Some(true))] as usize];
                    if constraint.is_driven || kinds.contains(&Some(false)) {
                        self.tallies[constraint.island as usize].fetch_or(DRIVEN, Relaxed);
                    }
                }
                for run in constraints.chunk_by(|a, b| a.island == b.island) {
                    self.tallies[run[0].island as usize].fetch_add(run.len() as u32, Relaxed);
                }
            });
        }
        for (island, tally) in islands.iter_mut().zip(&mut self.tallies) {
            (island.constraints, island.is_driven) = (*tally.get_mut() & !DRIVEN, *tally.get_mut() & DRIVEN != 0);
        }
    }
}

#[inline]
fn list_joints(state: &State, assemblies: &Assemblies, motion: &MotionState, joints: &mut Vec<Constraint>) {
    let root = assemblies.root_of(state.bodies[motion.body].motion);
    for edge in state.joints_of(motion.body) {
        let joint = &state.joints[edge.item()];
        let other = &state.bodies[joint.bodies[edge.other_side()]];
        if root.is_some() && root == assemblies.root_of(other.active_motion()) {
            continue;
        }
        // A joint between two dynamic bodies is listed from its first.
        if joint.is_enabled
            && other.is_enabled
            && (edge.side() == 0 || !state.motions[other.active_motion()].is_dynamic)
        {
            joints.push(Constraint {
                item: edge.item(),
                rank: edge.item(),
                slots: both(joint_motions(state, edge.item()), |motion| state.awake_slot[motion as usize]),
                island: NONE,
                colour: joint.colour,
                class: u8::from(!joint.is_plain_ball()) + u8::from(!joint.holds_origins()),
                is_driven: joint.is_driven,
                parent: if joint.locked_axes == 0 { Parent::First } else { Parent::Neither },
            });
        }
    }
}

/// Without locks (Anderson and Woll 1991): a root is linked only if it still is one.
#[inline(always)]
fn unite(parents: &[AtomicU32], slots: [u32; 2]) {
    let [mut a, mut b] = both(slots, |slot| parents[slot as usize].load(Relaxed));
    while a != b {
        (a, b) = (root(parents, slots[0]), root(parents, slots[1]));
        if a != b && parents[a.max(b) as usize].compare_exchange(a.max(b), a.min(b), Relaxed, Relaxed).is_ok() {
            return;
        }
    }
}

/// Halves the path as it goes. That only ever points a body at one of its ancestors, so threads may race.
#[inline]
fn root(parents: &[AtomicU32], mut slot: u32) -> u32 {
    loop {
        let parent = parents[slot as usize].load(Relaxed);
        let grandparent = parents[parent as usize].load(Relaxed);
        if parent == grandparent {
            return parent;
        }
        parents[slot as usize].store(grandparent, Relaxed);
        slot = grandparent;
    }
}
