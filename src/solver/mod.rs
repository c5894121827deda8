//! Turns contacts and joints into velocities, and velocities into poses.

mod method;
mod problem;
