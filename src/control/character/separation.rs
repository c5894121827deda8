//! Characters that overlap softly.

use crate::graph::sleep;
use crate::math::Vec3;
use crate::state::{Character, IS_SENSOR, State};

/// In radians. Its multiples are spread evenly round a circle.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// Slower than this share of its `separation_speed`, a character has parted from the others and may rest.
const PARTED: f32 = 0.02;

/// The velocity at which a soft character moves away from the others: the whole of its `separation_speed` from one
/// whose axis it has reached, and less as they part. It wakes them, so that they give way too.
pub(super) fn separation(state: &mut State, character: &Character, own: u32) -> Vec3 {
    let (up, centre, mut sum) = (character.up(), state.collider_pose(own).position, Vec3::ZERO);
    state.for_each_pair(own, |state, edge| {
        let pair = &state.pairs[edge.item()];
        let (motion, other) = (pair.motions[edge.other_side()], pair.colliders[edge.other_side()]);
        if !state.motions[motion].is_soft
            || state.events.note(edge.item()) & IS_SENSOR != 0
            || state.is_muted([other, own])
        {
            return;
        }
        let (shape, body) = (state.colliders[other].shape(), state.colliders[other].body);
        let (apart, reach) =
            ((centre - state.collider_pose(other).position).to_f32(), character.def.radius + shape.rounding());
        let (level, heights) =
            (apart.across(up), 0.5 * character.height() + shape.core_reach(Vec3::ZERO) + shape.rounding());
        let share = 1.0 - level.length() / reach;
        if share > PARTED && apart.dot(up).abs() < heights {
            // Those that are made in one place each take a way of their own.
            let (sin, cos) = libm::sincosf(GOLDEN_ANGLE * ((character.body + body) % 1024) as f32);
            let [first, second] = up.tangents();
            let any = (first * cos + second * sin) * if character.body < body { 1.0 } else { -1.0 };
            sum += if share < 1.0 { level.normalized() } else { any } * share;
            if !state.is_awake(motion) {
                sleep::disturb(state, motion);
            }
        }
    });
    sum.no_longer_than(1.0) * character.def.separation_speed
}
