//! A 3D rigid-body physics engine. `docs/architecture.md` describes how the modules fit together.
//!
//! Defs gain fields from release to release, so each starts as its default:
//!
//! ```
//! use dolmen::{BodyDef, World};
//!
//! let mut world = World::new(&Default::default())?;
//! let mut def = BodyDef::default();
//! def.gravity_scale = 0.5;
//! let body = world.add_body(&def)?;
//! assert_eq!(world.body_def(body)?.gravity_scale, 0.5);
//! # Ok::<(), dolmen::Error>(())
//! ```

mod api;
mod broad;
mod bvh;
mod ccd;
mod collide;
mod control;
mod error;
#[allow(unsafe_code)]
mod ffi;
mod forces;
mod geometry;
mod graph;
#[allow(unsafe_code)]
mod jobs;
mod math;
mod memory;
mod narrow;
mod persist;
mod query;
#[allow(unsafe_code)]
mod simd;
mod solver;
mod sparse;
mod state;
mod world;

pub use api::*;
pub use error::{Cause, Error, Result};
pub use geometry::{Child, Geometry, Heights};
pub use jobs::{Profiler, run_worker};
pub use math::{Frame, Point, Pose, Quat, Vec3};
pub use world::{CommandBuffer, Edit, Outcome, RecordedWorld, Snapshot, World, WorldView};
