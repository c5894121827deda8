//! What the comparison asks of an engine, in engine-neutral terms.

use dolmen_neutral_scenes::glam::Vec3;
use dolmen_neutral_scenes::{Body, Joint, Pose, Velocity};

#[derive(Clone, Copy)]
pub struct Config {
    /// Threads that may work at once, the caller's included.
    pub threads: u32,
    pub sleep: bool,
    /// Multiplies the engine's default substeps or iterations.
    pub effort: u32,
    /// The most bodies and touching pairs that there will be at once, for engines that preallocate.
    pub bodies: u32,
    pub contacts: u32,
    /// Whether `Engine::profile` will be called.
    pub profile: bool,
    /// Whether any body will ask for continuous collision.
    pub ccd: bool,
}

/// Bodies are numbered from 0 in the order they were added.
pub trait Engine {
    fn new(config: Config) -> Self
    where
        Self: Sized;
    fn add_body(&mut self, body: &Body);
    /// The body has no joints, and its number is not used again.
    fn remove_body(&mut self, body: usize);
    fn add_joint(&mut self, joint: &Joint);
    /// Called once, after everything is added and before the first step.
    fn prepare(&mut self) {}
    fn step(&mut self, dt: f32);
    fn pose(&self, body: usize) -> Pose;
    fn velocity(&self, body: usize) -> Velocity;
    /// Sets the velocity of a kinematic body.
    fn drive(&mut self, body: usize, velocity: Velocity);
    /// Distance to the closest hit along a unit direction.
    fn cast_ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<f32>;
    /// The engine's own account of its last step, in milliseconds per stage.
    fn profile(&self) -> Vec<(&'static str, f64)> {
        Vec::new()
    }
}
