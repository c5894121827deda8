//! Small scenes in which solvers give way, for accuracy.

pub mod chains;
pub mod flight;
pub mod friction;
pub mod generated;
pub mod loads;
mod overlap;
pub mod structures;
pub mod upsets;

families! {
    loads,
    chains,
    structures,
    upsets,
    generated,
    friction,
    flight,
}
