//! The settings of a world.

use super::{MAX_ANGULAR_SPEED, MAX_LINEAR_SPEED, MAX_THREADS, check};
use crate::error::Result;
use crate::math::Vec3;

/// Goes up with each release in which the same calls can give other bits. Peers in lockstep, and a recorded replay,
/// need the same number; nothing else about the build matters.
pub const SIMULATION_VERSION: u32 = 2;

/// The settings of a world that do not depend on its solver.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// m/s². Default (0, -9.81, 0).
    pub gravity: Vec3,
    /// The most threads that a step may use, the caller's included; 1 to 256. Default 1. Results do not
    /// depend on it.
    pub thread_count: u32,
    /// Whether islands at rest stop being simulated. Default 1.
    pub enable_sleep: u32,
    /// A body is at rest while no point of it is faster than this, in m/s, and no net force is changing its
    /// velocity. Default 0.03.
    pub sleep_speed: f32,
    /// An island sleeps once all its bodies have been at rest for this many seconds. Default 0.5.
    pub sleep_time: f32,
    /// Slower impacts do not bounce, in m/s. Default 1.
    pub bounce_speed: f32,
    /// The fastest that overlapping bodies are pushed apart, in m/s. Default 3.
    pub max_push_out_speed: f32,
    /// The cap on the speed of a body, in m/s. Default 1,000.
    pub max_linear_speed: f32,
    /// The cap on the spin of a body, in rad/s. Default 50,000, at which a golf ball rolls at the cap on speed.
    pub max_angular_speed: f32,
    /// The most SIMD lanes that the solver may use; 0 (default) for the widest that the processor has. Every
    /// width gives the same bits.
    pub max_simd_lanes: u32,
    /// Slower impacts are not reported as hits, in m/s. Default 1.
    pub hit_speed: f32,
    /// Whether dynamic bodies report falling asleep and waking. Default 0.
    pub report_sleep: u32,
}

impl Default for WorldDef {
    fn default() -> Self {
        WorldDef {
            struct_size: size_of::<Self>() as u32,
            gravity: Vec3::new(0.0, -9.81, 0.0),
            thread_count: 1,
            enable_sleep: 1,
            sleep_speed: 0.03,
            sleep_time: 0.5,
            bounce_speed: 1.0,
            max_push_out_speed: 3.0,
            max_linear_speed: 1000.0,
            max_angular_speed: 50_000.0,
            max_simd_lanes: 0,
            hit_speed: 1.0,
            report_sleep: 0,
        }
    }
}

impl WorldDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::vector_within("def.gravity", self.gravity, 1e6)?;
        check::within("def.thread_count", self.thread_count, 1, MAX_THREADS)?;
        check::flag("def.enable_sleep", self.enable_sleep)?;
        check::not_negative("def.sleep_speed", self.sleep_speed)?;
        check::not_negative("def.sleep_time", self.sleep_time)?;
        check::not_negative("def.bounce_speed", self.bounce_speed)?;
        check::not_negative("def.max_push_out_speed", self.max_push_out_speed)?;
        check::within("def.max_linear_speed", self.max_linear_speed, 0.0, MAX_LINEAR_SPEED)?;
        check::within("def.max_angular_speed", self.max_angular_speed, 0.0, MAX_ANGULAR_SPEED)?;
        check::not_negative("def.hit_speed", self.hit_speed)?;
        check::flag("def.report_sleep", self.report_sleep)?;
        Ok(WorldDef { struct_size: size_of::<Self>() as u32, ..*self })
    }
}
