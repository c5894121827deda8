//! Whether a world may grow: its limits, and the memory that a call can come to need.
//!
//! The sizes are generous bounds on all that goes with an item, in bytes. `tests/interface/hosts/scarcity.c` runs out
//! of memory at every stage to check them.

use super::{Snapshot, World};
use crate::api::{MAX_BODIES, MAX_COLLIDERS, MAX_JOINTS, check};
use crate::error::Result;
use crate::memory;
use crate::solver::MOST_DIRECT_CONSTRAINTS;
use crate::state::{NamedBody, Slab, State};

/// What the world keeps for each.
const BODY: usize = 128;
const MOTION: usize = 640;
const COLLIDER: usize = 640;
const JOINT: usize = 768;
const PAIR: usize = 576;
const GIVEN_MASS: usize = 64;
/// What a step works in.
const SOLVED_MOTION: usize = 1024;
const SOLVED_JOINT: usize = 1536;
const SOLVED_PAIR: usize = 512;
const DIRECT_CONSTRAINT: usize = 8192;
const SEARCHED_COLLIDER: usize = 256;
/// The pairs that a body in a pile has to itself.
const PAIRS_PER_MOTION: usize = 4;
/// Views need a snapshot with its base, and two worlds.
const COPIES_FOR_VIEWS: usize = 4;

/// The most that has been asked for so far. Arrays keep their capacity, so only a larger world needs to ask again.
#[derive(Default)]
pub(super) struct Granted {
    step: usize,
    save: usize,
    views: usize,
}

fn total<const N: usize>(terms: [(usize, usize); N]) -> usize {
    terms.iter().fold(0, |sum, &(count, size)| sum.saturating_add(count.saturating_mul(size)))
}

/// A full array doubles, and those that go with it do so at about the same time.
fn growth<T: Default>(slab: &Slab<T>, size: usize) -> usize {
    if slab.live_count() == slab.capacity() { total([(2 * slab.capacity(), size)]) } else { 0 }
}

impl Snapshot {
    pub(crate) fn check_memory_to_compare(&self, other: &Snapshot) -> Result<()> {
        memory::check_memory("the comparison", total([(self.footprint(), 2), (other.footprint(), 2)]))
    }
}

impl World {
    pub(super) fn check_memory_for_body(&self) -> Result<()> {
        let State { bodies, motions, .. } = &self.state;
        // The count has the world's own body, which stands for the new one.
        check::count("bodies", bodies.live_count(), MAX_BODIES)?;
        memory::check_memory("a body", growth(bodies, BODY).saturating_add(growth(motions, MOTION)))
    }

    pub(super) fn check_memory_for_collider(&self) -> Result<()> {
        check::count("colliders", self.state.colliders.live_count() + 1, MAX_COLLIDERS)?;
        memory::check_memory("a collider", growth(&self.state.colliders, COLLIDER))
    }

    pub(super) fn check_memory_for_joint(&self) -> Result<()> {
        check::count("joints", self.state.joints.live_count() + 1, MAX_JOINTS)?;
        memory::check_memory("a joint", growth(&self.state.joints, JOINT))
    }

    pub(super) fn check_memory_for_name(&self, body: u32) -> Result<()> {
        let count = if body as usize >= self.state.names.capacity() { 2 * (body as usize + 1) } else { 0 };
        memory::check_memory("a name", total([(count, size_of::<NamedBody>())]))
    }

    /// For so many bodies, each with a collider and a joint.
    pub(super) fn check_memory_for_bones(&self, count: usize) -> Result<()> {
        let State { bodies, motions, colliders, joints, .. } = &self.state;
        check::count("bodies", bodies.live_count() - 1 + count, MAX_BODIES)?;
        check::count("colliders", colliders.live_count() + count, MAX_COLLIDERS)?;
        check::count("joints", joints.live_count() + count, MAX_JOINTS)?;
        let grown = |live: usize, capacity: usize| if live + count > capacity { 2 * (live + count) } else { 0 };
        let need = total([
            (grown(bodies.live_count(), bodies.capacity()), BODY),
            (grown(motions.live_count(), motions.capacity()), MOTION),
            (grown(colliders.live_count(), colliders.capacity()), COLLIDER),
            (grown(joints.live_count(), joints.capacity()), 2 * JOINT),
        ]);
        memory::check_memory("a ragdoll", need)
    }

    /// The body may need a motion state too.
    pub(super) fn check_memory_for_mass(&self) -> Result<()> {
        let State { motions, given_masses, .. } = &self.state;
        let is_short = given_masses.capacity() < motions.capacity();
        let masses = if is_short { total([(motions.capacity(), GIVEN_MASS)]) } else { 0 };
        memory::check_memory("a mass", masses.saturating_add(growth(motions, MOTION)))
    }

    /// It goes by capacities, which a steady step leaves alone.
    pub(super) fn check_memory_to_step(&mut self) -> Result<()> {
        let State { motions, colliders, joints, pairs, .. } = &self.state;
        let need = total([
            (motions.capacity(), SOLVED_MOTION),
            (colliders.capacity(), SEARCHED_COLLIDER),
            (joints.capacity(), SOLVED_JOINT),
            ((joints.capacity() + motions.capacity()).min(MOST_DIRECT_CONSTRAINTS), DIRECT_CONSTRAINT),
            (pairs.capacity().max(PAIRS_PER_MOTION * motions.capacity()), PAIR + SOLVED_PAIR),
        ]);
        let views = self.need_of_views(self.has_views());
        let granted = &mut self.scratch.granted;
        memory::check_memory("the step", if need > granted.step { need } else { 0 }.saturating_add(views))?;
        (granted.step, granted.views) = (need.max(granted.step), views.max(granted.views));
        Ok(())
    }

    /// `is_new` says that a view is about to be made.
    pub(crate) fn check_memory_for_views(&mut self, is_new: bool) -> Result<()> {
        if is_new && !self.has_views() {
            self.scratch.granted.views = 0;
        }
        let need = self.need_of_views(is_new || self.has_views());
        memory::check_memory("the view", need)?;
        self.scratch.granted.views = need.max(self.scratch.granted.views);
        Ok(())
    }

    fn need_of_views(&self, are_any: bool) -> usize {
        let need = total([(COPIES_FOR_VIEWS, self.footprint())]);
        if are_any && need > self.scratch.granted.views {
            need
        } else if self.are_all_copies_read() {
            self.footprint()
        } else {
            0
        }
    }

    /// The size of a whole copy.
    pub(super) fn footprint(&self) -> usize {
        let State { bodies, motions, colliders, joints, pairs, .. } = &self.state;
        total([
            (bodies.capacity(), BODY),
            (motions.capacity(), MOTION),
            (colliders.capacity(), COLLIDER),
            (joints.capacity(), JOINT),
            (pairs.capacity(), PAIR),
        ])
    }

    /// For a save over `old`, or into a new snapshot. What is still is copied only when the world has grown.
    pub(crate) fn check_memory_to_save(&mut self, old: Option<&Snapshot>) -> Result<()> {
        let (whole, State { awake, active_pairs, .. }) = (self.footprint(), &self.state);
        let still = if whole > self.scratch.granted.save { whole } else { 0 };
        let moving = total([(2 * awake.len(), BODY + MOTION + COLLIDER + JOINT), (2 * active_pairs.len(), PAIR)]);
        let fits = old.is_some_and(|old| old.footprint() >= whole);
        memory::check_memory("the save", still.saturating_add(if fits { 0 } else { moving }))?;
        self.scratch.granted.save = whole.max(self.scratch.granted.save);
        Ok(())
    }

    pub(crate) fn check_memory_to_restore(&self, snapshot: &Snapshot) -> Result<()> {
        // The saved world may have had more capacity than it filled, and then this one never comes to match it.
        let need = snapshot.footprint();
        memory::check_memory("the restore", if need / 2 > self.footprint() { need } else { 0 })
    }

    /// For those that loading has found.
    pub(super) fn check_memory_for_pairs(count: usize) -> Result<()> {
        memory::check_memory_for("loading", count, 2 * PAIR)
    }

    /// For so many whole copies of the world.
    pub(crate) fn check_memory_for_copies(&self, user: &str, copies: usize) -> Result<()> {
        memory::check_memory_for(user, copies, self.footprint())
    }
}
