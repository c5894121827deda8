//! Characters, against the geometry of what they walk on and the mechanics of what they push.

mod bodies;
mod contacts;
mod crowds;
mod energy;
mod level;
mod lifetime;
mod momentum;
mod prediction;
mod wander;

use crate::support::*;
use dolmen_scenes::features::characters::{add_character, steer};
use dolmen_scenes::prelude::*;

/// The defaults, in metres and kilograms.
const RADIUS: f64 = 0.3;
const MASS: f64 = 80.0;

fn character_on_ground(stage: &mut Stage) -> Body {
    stage.add(ground(40.0));
    add_character(stage, [0, 0, 0])
}

fn walk(stage: &mut Stage, character: Body, velocity: impl Xyz) {
    steer(stage, character, |input| input.velocity = velocity.vector());
}

fn state(stage: &Stage, character: Body) -> CharacterState {
    stage.world.character_state(character).unwrap()
}

fn is_grounded(stage: &Stage, character: Body) -> bool {
    state(stage, character).footing == FOOTING_GROUND
}

fn edit(stage: &mut Stage, character: Body, change: impl FnOnce(&mut CharacterDef)) {
    let mut def = stage.world.character_def(character).unwrap();
    change(&mut def);
    stage.world.set_character_def(character, &def).unwrap();
}
