//! Small scenes in which solvers give way, for accuracy.

pub mod chains;
pub mod flight;
pub mod friction;
pub mod loads;
pub mod structures;

families! {
    loads,
    chains,
    structures,
    friction,
    flight,
}
