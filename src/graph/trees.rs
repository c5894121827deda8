//! Finds the joints that form trees, and an order in which to eliminate them: from the leaves inward.

use super::Constraint;
use super::islands::CLASSES;
use crate::jobs::{CountingSort, ThreadPool};
use crate::memory::refill;

/// Fewer joints than this are not worth a thread.
const LEAST_SHARE: usize = 4096;

/// Which of a joint's bodies is nearer the root of its tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Parent {
    /// The joint is part of a loop. All that is not dynamic counts as one body.
    #[default]
    Neither,
    First,
    Second,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// How many of its joints are left, and their indices combined by exclusive or.
    degree: u32,
    joints: u32,
    /// The first round in which it is free.
    round: u32,
    /// Whether a joint to something fixed has been folded into it.
    is_anchored: bool,
}

/// Scratch memory.
#[derive(Default)]
pub(super) struct Trees {
    /// By awake slot.
    nodes: Vec<Node>,
    leaves: Vec<u32>,
    /// By joint. Those of one round share no dynamic body.
    rounds: Vec<u32>,
    sort: CountingSort,
    sorted: Vec<Constraint>,
}

impl Trees {
    /// Gives each joint its parent, and sorts them so that each comes after all the others of its child. A joint that
    /// locks nothing comes with a parent, and closes no loop.
    pub fn order(&mut self, joints: &mut Vec<Constraint>, is_dynamic: &[bool], pool: &ThreadPool) {
        if joints.is_empty() {
            return;
        }
        refill(&mut self.nodes, is_dynamic.len(), Node::default());
        refill(&mut self.rounds, joints.len(), 0);
        let movable = |joint: &Constraint| joint.slots.map(|slot| is_dynamic.get(slot as usize) == Some(&true));
        for (index, joint) in joints.iter().enumerate().filter(|(_, joint)| joint.parent != Parent::Neither) {
            let [a, b] = movable(joint);
            self.place(index, [joint.slots[usize::from(!a)], joint.slots[usize::from(b)]]);
        }
        for (index, joint) in joints.iter_mut().enumerate().filter(|(_, joint)| joint.parent == Parent::Neither) {
            match movable(joint) {
                [true, true] => joint.slots.iter().for_each(|&slot| self.nodes[slot as usize].add(index as u32)),
                [_, is_second] => self.fold(index, joint, [joint.slots[usize::from(is_second)]; 2], true),
            }
        }
        self.peel(joints);
        let last = self.rounds.iter().copied().max().unwrap_or(0);
        // Joints of a class then share batches.
        self.rounds
            .iter_mut()
            .zip(&*joints)
            .for_each(|(key, joint)| *key = *key * CLASSES as u32 + u32::from(joint.class));
        self.sort.sort(pool, &self.rounds, LEAST_SHARE, (last as usize + 1) * CLASSES, |&key| key);
        self.sorted.clear();
        self.sorted.extend(self.sort.order.iter().map(|&index| joints[index as usize]));
        joints.clone_from(&self.sorted);
    }

    /// All leaves go at the same pace, so a tree's root is its middle and the rounds are few.
    fn peel(&mut self, joints: &mut [Constraint]) {
        self.leaves.clear();
        let is_leaf = |slot: &u32| self.nodes.get(*slot as usize).is_some_and(|node| node.degree == 1);
        self.leaves.extend(joints.iter().flat_map(|joint| joint.slots).filter(is_leaf));
        let mut next = 0;
        while let Some(&child) = self.leaves.get(next) {
            next += 1;
            let Node { degree: 1, joints: index, is_anchored, .. } = self.nodes[child as usize] else { continue };
            let joint = &mut joints[index as usize];
            let parent = joint.slots[usize::from(joint.slots[0] == child)];
            self.fold(index as usize, joint, [child, parent], is_anchored);
            joint.slots.iter().for_each(|&slot| self.nodes[slot as usize].remove(index));
            if self.nodes[parent as usize].degree == 1 {
                self.leaves.push(parent);
            }
        }
    }

    fn fold(&mut self, index: usize, joint: &mut Constraint, [child, parent]: [u32; 2], is_anchored: bool) {
        self.place(index, [child, parent]);
        let node = &mut self.nodes[parent as usize];
        if !(is_anchored && node.is_anchored) {
            joint.parent = if joint.slots[0] == parent { Parent::First } else { Parent::Second };
        }
        node.is_anchored |= is_anchored;
    }

    fn place(&mut self, index: usize, slots: [u32; 2]) {
        self.rounds[index] = self.nodes[slots[0] as usize].round.max(self.nodes[slots[1] as usize].round);
        slots.iter().for_each(|&slot| self.nodes[slot as usize].round = self.rounds[index] + 1);
    }
}

impl Node {
    fn add(&mut self, joint: u32) {
        (self.degree, self.joints) = (self.degree + 1, self.joints ^ joint);
    }

    fn remove(&mut self, joint: u32) {
        (self.degree, self.joints) = (self.degree - 1, self.joints ^ joint);
    }
}
