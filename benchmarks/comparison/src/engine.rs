//! What the comparison asks of an engine, in engine-neutral terms.

use glam::{Quat, Vec3};

pub const DT: f32 = 1.0 / 60.0;
pub const G: f32 = 9.81;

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

#[derive(Clone, Copy)]
pub struct Pose {
    pub p: Vec3,
    pub q: Quat,
}

impl Pose {
    pub fn to_world(self, local: Vec3) -> Vec3 {
        self.p + self.q * local
    }

    pub fn to_local(self, world: Vec3) -> Vec3 {
        self.q.conjugate() * (world - self.p)
    }
}

/// World-space velocity; `linear` is that of the centre of mass.
#[derive(Clone, Copy, Default)]
pub struct Velocity {
    pub linear: Vec3,
    pub angular: Vec3,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Static,
    Dynamic,
    Kinematic,
}

#[derive(Clone, PartialEq)]
pub enum Shape {
    Sphere {
        radius: f32,
    },
    Box {
        half: Vec3,
    },
    /// The segment runs from -half_length to +half_length along local y.
    Capsule {
        half_length: f32,
        radius: f32,
    },
    Hull {
        points: Vec<Vec3>,
    },
    /// Static bodies only. Triangles are counter-clockwise seen from outside.
    Mesh {
        points: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
    },
}

/// Bodies that touch always have equal friction and restitution, so the average, the
/// geometric mean and the maximum all give a pair the stated value.
#[derive(Clone, PartialEq)]
pub struct Collider {
    pub shape: Shape,
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    /// 0 to 15. Bodies that share a non-zero group do not collide with each other.
    pub group: u32,
}

#[derive(Clone)]
pub struct Body {
    pub kind: Kind,
    pub pose: Pose,
    pub velocity: Velocity,
    pub collider: Collider,
    pub ccd: bool,
    pub asleep: bool,
    /// Turns gyroscopic torque on in engines where it is off by default.
    pub gyroscopic: bool,
}

#[derive(Clone, Copy)]
pub enum JointKind {
    Ball,
    /// Limits bound b's right-handed turn about the axis relative to a, zero at creation.
    Hinge {
        limits: Option<[f32; 2]>,
    },
    Fixed,
}

/// Joined bodies always share a non-zero group, so they never collide.
#[derive(Clone, Copy)]
pub struct Joint {
    pub kind: JointKind,
    pub a: usize,
    pub b: usize,
    pub anchor: Vec3,
    pub axis: Vec3,
}

impl Joint {
    /// The joint's frame in a body's coordinates, with `engine_axis` along the joint's axis.
    pub fn frame(&self, body: Pose, engine_axis: Vec3) -> Pose {
        let q = body.q.conjugate() * Quat::from_rotation_arc(engine_axis, self.axis);
        Pose { p: body.to_local(self.anchor), q: q.normalize() }
    }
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
