//! Keeps the bodies of each large island in order of place.
//!
//! A thread then finds the same bodies in its share of every colour, so their velocities stay in its own cache.

use super::Plan;
use crate::math::{Aabb, Real, Vec3};
use crate::state::State;

/// Smaller islands are solved by one thread.
const LARGE_ISLAND: usize = 1024;
/// Steps between sorts.
const PERIOD: u8 = 32;
/// Of a place along each axis.
const BITS: u32 = 10;

/// Scratch memory.
#[derive(Default)]
pub(crate) struct Arranger {
    /// A place, and then a motion state.
    keys: Vec<u64>,
    slots: Vec<u32>,
}

impl Arranger {
    /// Every body of the plan must still be awake.
    pub fn sort_when_due(&mut self, state: &mut State, plan: &Plan) {
        let is_due = state.steps_to_sort == 0;
        state.steps_to_sort = state.steps_to_sort.checked_sub(1).unwrap_or(PERIOD - 1);
        for island in plan.islands.iter().take_while(|_| is_due).filter(|island| island.motions.len() >= LARGE_ISLAND) {
            self.sort(state, &plan.motions[island.motions.clone()], &plan.bodies[island.motions.clone()]);
        }
    }

    fn sort(&mut self, state: &mut State, motions: &[u32], bodies: &[u32]) {
        let origin = state.bodies[bodies[0]].pose.position;
        let places = || bodies.iter().map(|&body| (state.bodies[body].pose.position - origin).to_f32());
        let bounds = places().fold(Aabb::EMPTY, |bounds, place| bounds.including(place));
        let scale = ((1 << BITS) - 1) as f32 * bounds.size().largest().inverse_or_zero();
        let key = |(place, &motion): (Vec3, &u32)| {
            u64::from(morton((place - bounds.lower) * scale)) << 32 | u64::from(motion)
        };
        self.keys.clear();
        self.keys.extend(places().zip(motions).map(key));
        self.keys.sort_unstable();
        self.slots.clear();
        self.slots.extend(motions.iter().map(|&motion| state.awake_slot[motion as usize]));
        for (&slot, &key) in self.slots.iter().zip(&self.keys) {
            let motion = key as u32;
            state.graph_changed |= std::mem::replace(&mut state.awake[slot as usize], motion) != motion;
            state.awake_slot[motion as usize] = slot;
        }
    }
}

/// Interleaves the bits of a cell's coordinates (Morton 1966).
#[inline]
fn morton(cell: Vec3) -> u32 {
    let spread = |coordinate: f32| {
        let steps = [(16, 0x0300_00FF), (8, 0x0300_F00F), (4, 0x030C_30C3), (2, 0x0924_9249)];
        steps.iter().fold(coordinate as u32 % (1 << BITS), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(cell.x) << 2 | spread(cell.z) << 1 | spread(cell.y)
}
