//! Ragdolls: the capsules and joints that suit a skeleton, and the springs that pull them toward a pose.

mod muscles;
mod rig;

pub(crate) use muscles::{Aim, Limb};
pub(crate) use rig::{Rigged, rig};
