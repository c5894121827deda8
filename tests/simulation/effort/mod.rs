//! Islands that need more effort than the default solver gives an ordinary one.

mod choice;
mod motion;
mod rows;
mod statics;
mod trees;

use dolmen_scenes::find;
use dolmen_scenes::prelude::*;

fn play(name: &str) -> Stage {
    find(name).unwrap().play(Size::Full, SOLVER_AUTO)
}

/// A scene at its start, which counts its accurate islands.
fn build(name: &str, size: Size) -> Stage {
    let mut stage = find(name).unwrap().build(size);
    stage.world.set_report_level(REPORT_TIMES).unwrap();
    stage
}

fn set_accuracy(stage: &mut Stage, accuracy: u32) {
    for body in stage.dynamic_bodies().collect::<Vec<_>>() {
        stage.edit_body(body, |def| def.accuracy = accuracy);
    }
}

#[track_caller]
fn assert_below(stage: &Stage, figure: &str, bound: f64) {
    let value = stage.read(figure);
    assert!(value.abs() < bound, "{figure} is {value} in case {}; expected under {bound}", stage.case);
}
