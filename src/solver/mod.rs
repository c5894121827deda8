//! Turns contacts and joints into velocities, and velocities into poses.

mod problem;
