//! Things that a game steers, built on queries and joints.

pub(crate) mod character;
pub(crate) mod foothold;
pub(crate) mod ragdoll;
pub(crate) mod vehicle;
