//! One character's step in a world that stands still, as a client takes it again after a correction.

use super::prepare::set_out;
use super::surroundings::{Setting, Workspace};
use super::{active_parts, advance};
use crate::api::WorldDef;
use crate::math::Vec3;
use crate::state::{Character, State};

/// Moves a character, but not its body. It stands in for the solver, which for a body on its own is a few lines.
pub(crate) fn move_alone(
    state: &mut State,
    setting: &Setting,
    (world, substeps): (&WorldDef, u32),
    workspace: &mut Workspace,
    character: &mut Character,
) {
    let Some((motion, collider)) = active_parts(state, character) else { return };
    let (mut velocity, ground) = set_out(state, setting, workspace, character, [motion, collider]);
    character.velocity = velocity;
    let step = setting.step;
    let (gain, carried) = match ground {
        Some(body) => {
            let base = character.report.ground_velocity;
            let traction = (base + character.stride() - velocity)
                .no_longer_than(character.def.push_force / character.def.mass * step);
            (traction, character.carried(state, body).to_f32() - (base - character.belt) * step)
        }
        None if character.input.is_flying == 1 => (Vec3::ZERO, Vec3::ZERO),
        None => (character.weight(state, world) * step, Vec3::ZERO),
    };
    // Each substep gains its share before it moves.
    let shift = (velocity + gain * ((substeps + 1) as f32 / (2 * substeps) as f32)) * step + carried;
    velocity += gain;
    state.motions[motion].velocity.linear = velocity;
    advance(state, setting, workspace, character, shift);
}
