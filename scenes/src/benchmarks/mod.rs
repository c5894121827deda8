//! Large and ordinary scenes, for speed.

pub mod joint_grid;
pub mod pile;
pub mod pyramids;
pub mod ragdolls;
pub mod sleepy_world;

families! {
    pyramids,
    pile,
    joint_grid,
    ragdolls,
    sleepy_world,
}
