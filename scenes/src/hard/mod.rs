//! Small scenes in which solvers give way, for accuracy.

pub mod chains;
pub mod conflicts;
pub mod flight;
pub mod friction;
pub mod generated;
pub mod loads;
pub mod machines;
mod overlap;
pub mod structures;
pub mod upsets;
pub mod welds;

families! {
    loads,
    chains,
    machines,
    structures,
    upsets,
    welds,
    conflicts,
    generated,
    friction,
    flight,
}
