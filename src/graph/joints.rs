//! Putting a joint into the graph, and taking it out.

use super::colours;
use crate::state::{Edge, JointRecord, State, Trial};

/// Puts a joint on the lists of its two bodies, and colours it.
pub(crate) fn link(state: &mut State, joint: u32) {
    for (side, body) in state.joints[joint].bodies.into_iter().enumerate() {
        state.joints.link(&mut state.bodies[body].first_joint, Edge::new(joint, side));
    }
    colours::colour_joint(state, joint);
    let motions = colours::joint_motions(state, joint);
    // A wheel or a foot that comes down on the level brings no new load into its island.
    if state.joints[joint].kind == JointRecord::TYRE && !state.motions[motions[0]].is_dynamic {
        return;
    }
    for motion in motions {
        if state.motions[motion].is_dynamic {
            state.motions[motion].demand.ask_for(Trial::Joint);
        }
    }
}

pub(crate) fn unlink(state: &mut State, joint: u32) {
    colours::uncolour_joint(state, joint);
    for (side, body) in state.joints[joint].bodies.into_iter().enumerate() {
        state.joints.unlink(&mut state.bodies[body].first_joint, Edge::new(joint, side));
    }
}
