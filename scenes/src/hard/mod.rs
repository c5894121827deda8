//! Small scenes in which solvers give way, for accuracy.

pub mod conflicts;
pub mod generated;
pub mod machines;
mod overlap;
pub mod piles;
pub mod upsets;
pub mod welds;

families! {
    piles,
    machines,
    upsets,
    welds,
    conflicts,
    generated,
}
