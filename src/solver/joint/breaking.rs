//! A joint that is loaded past its strength breaks in that same step: its island is solved again without it.

use super::Joints;
use super::coordinates::Placed;
use crate::api::Reaction;
use crate::math::Real;
use crate::simd::Part;
use crate::solver::Schedule;
use crate::solver::clusters::Attempt;
use crate::solver::effort::Judge;
use crate::solver::records::Records;
use crate::state::{NONE, State};

/// The worst joint's break relieves those behind it, so only those with this share of its overload break with it.
const TOGETHER: f32 = 0.5;

impl Joints {
    /// Rejects the islands that have such joints. One that is rejected already has no loads to go by.
    pub fn find_overloads(&mut self, state: &Records, judge: &mut Judge, attempt: Attempt, schedule: &Schedule) {
        let mut overloads = std::mem::take(&mut self.overloads);
        for batch in self.batches.iter().filter(|batch| batch.is_breakable) {
            for (lane, joint) in batch.plan.lanes().filter(|&(_, joint)| state.joints[joint].controls != NONE) {
                let (island, reaction) =
                    (judge.island(&batch.plan, lane), self.reaction(batch, Part::lane(lane), schedule));
                let overload = state.controls[state.joints[joint].controls].options.overload(&reaction);
                if overload > 1.0 && !judge.is_rejected[island] {
                    overloads.push((island, overload, joint, reaction));
                }
            }
        }
        overloads.sort_unstable_by_key(|&(island, _, joint, _)| (island, joint));
        for of_island in overloads.chunk_by(|a, b| a.0 == b.0) {
            let mut mishaps = state.mishaps.lock();
            if attempt.is_last() {
                mishaps.overloaded_joints.extend(of_island.iter().map(|&(_, _, joint, _)| joint));
                continue;
            }
            judge.is_rejected[of_island[0].0] = true;
            let worst = of_island.iter().fold(0.0, |worst, &(_, overload, ..)| overload.at_least(worst));
            for &(_, overload, joint, Reaction { force, torque }) in of_island {
                if overload >= TOGETHER * worst || attempt.is_last_but_one() {
                    mishaps
                        .breaking_joints
                        .push((joint, Reaction { force: force / overload, torque: torque / overload }));
                }
            }
        }
        overloads.clear();
        self.overloads = overloads;
    }
}

/// Has a breaking joint act on its bodies as this force and torque, for the rest of its last step.
pub(in crate::solver) fn pass_on(state: &mut State, joint: u32, reaction: Reaction) {
    state.joints[joint].reaction = reaction;
    let (placed, bodies) = (Placed::new(state, &state.joints[joint]), state.joints[joint].bodies);
    for (body, lever, sign) in [(bodies[0], placed.levers[0] + placed.gap(), -1.0), (bodies[1], placed.levers[1], 1.0)]
    {
        let motion = state.bodies[body].active_motion();
        if state.motions[motion].is_dynamic {
            state.motions[motion].force += reaction.force * sign;
            state.motions[motion].torque += (reaction.torque + lever.cross(reaction.force)) * sign;
        }
    }
}
