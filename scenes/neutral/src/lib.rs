//! The scenes that any engine can run, each described once. The comparison builds them on every engine, and dolmen's
//! catalogue for its tests, benchmarks and testbed. This crate depends on no engine.
//!
//! A [`Scene`] fills a [`Description`] with bodies, joints, scripts and figures. Whoever runs it implements
//! [`Simulation`] and [`SimulationMut`]. A description has the same bits on every platform.

mod body;
mod description;
mod joint;
pub mod parts;
mod random;
mod scene;
pub mod scenes;
mod simulation;

pub use body::{Body, Collider, Kind, Pose, Shape, Velocity};
pub use description::{Description, Gauge, Script, Size, View};
pub use glam;
pub use joint::{Joint, JointKind};
pub use random::Random;
pub use scene::{Scene, Set};
pub use simulation::{DT, G, Ray, Simulation, SimulationMut, percent_error, worse, worst};

/// What every scene's file uses.
mod prelude {
    pub use crate::parts::*;
    pub use crate::simulation::{horizontal, mean};
    pub use crate::{Body, DT, Description, G, JointKind, Kind, Pose, Random, Ray, Scene, Shape, Simulation};
    pub use crate::{Size, View, percent_error, worse};
    pub use glam::{DVec3, Quat, Vec3, Vec3Swizzles, vec3};
    pub use libm::{cosf, sincosf, sinf};
    pub use std::f32::consts::PI;
}
