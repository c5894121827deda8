//! The scenes. [`Set`](crate::Set) lists them.

pub mod building;
pub mod chains;
pub mod debris;
pub mod flight;
pub mod fresh;
pub mod friction;
pub mod joint_grid;
pub mod pile;
pub mod props;
pub mod pyramids;
pub mod ragdolls;
pub mod scaling;
pub mod selftest;
pub mod sleepy_world;
pub mod small;
pub mod stacks;
pub mod structures;
pub mod tumbler;
pub mod varied;
