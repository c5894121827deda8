//! Islands as they stand. The step's own plan has no sleeping ones, and is out of date after an edit.

use super::{Pen, STATE_COLOURS, Shown};
use crate::math::Aabb;
use crate::state::{Kind, NONE, State};
use std::collections::BTreeMap;

/// Numbers each island when one of its bodies is first asked about.
pub(super) struct Islands<'a> {
    state: &'a State,
    /// By motion state; 0 until it is known.
    numbers: Vec<u32>,
    members: Vec<u32>,
}

impl<'a> Islands<'a> {
    pub fn new(state: &'a State) -> Self {
        Islands { state, numbers: vec![0; state.motions.len()], members: Vec::new() }
    }

    /// The lowest index among the island's bodies, so that its colour lasts. 0 for a body that is not dynamic.
    pub fn number(&mut self, body: u32) -> u32 {
        let state = self.state;
        self.members.clear();
        self.reach(body);
        let mut next = 0;
        while let Some(&member) = self.members.get(next) {
            next += 1;
            for edge in state.colliders_of(member).flat_map(|at| state.pairs.edges(state.colliders[at].first_pair)) {
                let pair = &state.pairs[edge.item()];
                if pair.first_manifold != NONE {
                    self.reach(state.colliders[pair.colliders[edge.other_side()]].body);
                }
            }
            state.joints_of(member).for_each(|edge| self.reach(state.joints[edge.item()].bodies[edge.other_side()]));
        }
        if let Some(&lowest) = self.members.iter().min() {
            self.members.iter().for_each(|&member| self.numbers[state.bodies[member].motion as usize] = lowest);
        }
        self.numbers[state.bodies[body].active_motion() as usize]
    }

    fn reach(&mut self, body: u32) {
        let record = &self.state.bodies[body];
        if record.kind == Kind::Dynamic && record.is_enabled && self.numbers[record.motion as usize] == 0 {
            self.numbers[record.motion as usize] = NONE;
            self.members.push(body);
        }
    }
}

pub(super) fn color(island: u32) -> u32 {
    const COLOURS: [u32; 11] = [
        0xe1_57_59, 0x4e_79_a7, 0xf2_8e_2b, 0x59_a1_4f, 0xb0_7a_a1, 0xed_c9_48, 0x76_b7_b2, 0xff_9d_a7, 0x9c_75_5f,
        0x8c_d1_7d, 0x86_8c_e6,
    ];
    // Hashed, since like islands have numbers that are evenly spaced.
    let mixed = island.wrapping_mul(0x9e37_79b9);
    COLOURS[((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as usize % COLOURS.len()]
}

/// By island: the bounds of what is shown of it, and its state.
#[derive(Default)]
pub(super) struct Boxes(BTreeMap<u32, (Aabb, u32)>);

impl Boxes {
    pub fn include(&mut self, shown: &Shown) {
        if shown.instance.island != 0 {
            let (bounds, state) = self.0.entry(shown.instance.island).or_insert((Aabb::EMPTY, 0));
            (*bounds, *state) = (bounds.union(&shown.bounds), shown.instance.state.max(*state));
        }
    }

    pub fn draw(&self, pen: &mut Pen) {
        for (bounds, state) in self.0.values() {
            pen.cuboid(&bounds.padded(0.2 * pen.def.mark_size), STATE_COLOURS[*state as usize]);
        }
    }
}
