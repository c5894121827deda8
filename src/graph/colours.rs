//! Constraints of one colour share no dynamic body, so they can be solved side by side.
//!
//! A constraint keeps its colour for life. The order of an iteration then stays the same from step to step, which
//! is what lets a warm start settle.

use crate::state::{MotionState, Slab, State};

pub(crate) const COLOURS: usize = 32;
/// For constraints that found no free colour. These may share bodies.
pub(crate) const OVERFLOW: u8 = 24;
const BETWEEN_DYNAMIC: u32 = (1 << OVERFLOW) - 1;
/// These are solved last, so that the ground has the last word.
pub(super) const AGAINST_FIXED: u32 = !0 << (OVERFLOW + 1);

/// Contacts and joints are solved apart, and so coloured apart.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Palette {
    Contacts,
    Joints,
}

impl Palette {
    #[inline]
    fn of(self, motion: &mut MotionState) -> Option<&mut u32> {
        motion.is_dynamic.then_some(match self {
            Palette::Contacts => &mut motion.contact_colours,
            Palette::Joints => &mut motion.joint_colours,
        })
    }

    #[inline]
    pub fn take(self, motions: &mut Slab<MotionState>, sides: [u32; 2]) -> u8 {
        let free = match sides.map(|side| self.of(&mut motions[side]).copied()) {
            [Some(a), Some(b)] => BETWEEN_DYNAMIC & !(a | b),
            [Some(taken), None] | [None, Some(taken)] => AGAINST_FIXED & !taken,
            [None, None] => 0,
        };
        if free == 0 {
            return OVERFLOW;
        }
        let colour = free.trailing_zeros();
        for side in sides {
            self.of(&mut motions[side]).into_iter().for_each(|taken| *taken |= 1 << colour);
        }
        colour as u8
    }

    #[inline]
    pub fn release(self, motions: &mut Slab<MotionState>, sides: [u32; 2], colour: u8) {
        for side in sides {
            self.of(&mut motions[side]).into_iter().for_each(|taken| *taken &= !(1 << colour));
        }
    }
}

/// The palette, motion states and colour of every constraint that has a colour to itself. It is too slow for a step.
pub(crate) fn coloured(state: &State) -> impl Iterator<Item = (Palette, [u32; 2], u8)> {
    let contacts = state.pairs.live().into_iter().flat_map(move |pair| {
        let motions = state.pairs[pair].motions;
        state.manifolds_of(pair).map(move |manifold| (Palette::Contacts, motions, state.manifolds[manifold].colour))
    });
    let joints =
        state.all_joints().map(|joint| (Palette::Joints, joint_motions(state, joint), state.joints[joint].colour));
    contacts.chain(joints).filter(|&(_, _, colour)| colour != OVERFLOW)
}

/// Tells the motion states of a loaded state which colours their constraints have, and how many joints.
pub(crate) fn recall(state: &mut State) {
    for (palette, sides, colour) in coloured(state).collect::<Vec<_>>() {
        for side in sides {
            palette
                .of(&mut state.motions[side])
                .into_iter()
                .for_each(|taken| *taken |= 1_u32.unbounded_shl(colour.into()));
        }
    }
    for joint in state.all_joints().collect::<Vec<_>>() {
        count_joint(state, joint, 1);
    }
}

fn count_joint(state: &mut State, joint: u32, change: i32) {
    for side in joint_motions(state, joint) {
        if state.joints[joint].is_enabled && state.motions[side].is_dynamic {
            state.motions[side].joint_count = state.motions[side].joint_count.wrapping_add_signed(change);
        }
    }
}

pub(crate) fn joint_motions(state: &State, joint: u32) -> [u32; 2] {
    state.joints[joint].bodies.map(|body| state.bodies[body].active_motion())
}

/// A disabled joint takes no colour.
pub(crate) fn colour_joint(state: &mut State, joint: u32) {
    let (sides, is_enabled) = (joint_motions(state, joint), state.joints[joint].is_enabled);
    state.joints[joint].colour = if is_enabled { Palette::Joints.take(&mut state.motions, sides) } else { OVERFLOW };
    count_joint(state, joint, 1);
    state.graph_changed = true;
    state.welds_changed |= state.joints[joint].is_weld();
}

pub(crate) fn uncolour_joint(state: &mut State, joint: u32) {
    let sides = joint_motions(state, joint);
    Palette::Joints.release(&mut state.motions, sides, std::mem::replace(&mut state.joints[joint].colour, OVERFLOW));
    count_joint(state, joint, -1);
    state.graph_changed = true;
    state.welds_changed |= state.joints[joint].is_weld();
}
