//! Things that a game steers, built on queries and joints.

pub(crate) mod vehicle;
