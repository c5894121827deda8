//! Describing a scene.

use crate::engine::*;
use glam::{Quat, Vec3};

impl Body {
    /// A dynamic body at rest, with the default material.
    pub fn new(shape: Shape, p: Vec3) -> Self {
        Body {
            kind: Kind::Dynamic,
            pose: Pose { p, q: Quat::IDENTITY },
            velocity: Velocity::default(),
            collider: Collider { shape, density: 1000.0, friction: 0.6, restitution: 0.0, group: 0 },
            ccd: false,
            asleep: false,
            gyroscopic: false,
        }
    }

    /// `size` holds the full edge lengths.
    pub fn cuboid(size: Vec3, p: Vec3) -> Self {
        Self::new(Shape::Box { half: size / 2.0 }, p)
    }

    pub fn cube(p: Vec3) -> Self {
        Self::cuboid(Vec3::ONE, p)
    }

    pub fn sphere(radius: f32, p: Vec3) -> Self {
        Self::new(Shape::Sphere { radius }, p)
    }

    /// A static square slab, 2 m thick, whose top is y = 0.
    pub fn ground(side: f32) -> Self {
        Self::cuboid(Vec3::new(side, 2.0, side), Vec3::NEG_Y).kind(Kind::Static)
    }

    pub fn kind(self, kind: Kind) -> Self {
        Body { kind, ..self }
    }

    pub fn turned(self, q: Quat) -> Self {
        Body { pose: Pose { q, ..self.pose }, ..self }
    }

    pub fn moving(self, linear: Vec3, angular: Vec3) -> Self {
        Body { velocity: Velocity { linear, angular }, ..self }
    }

    pub fn density(self, density: f32) -> Self {
        Body { collider: Collider { density, ..self.collider }, ..self }
    }

    pub fn friction(self, friction: f32) -> Self {
        Body { collider: Collider { friction, ..self.collider }, ..self }
    }

    pub fn restitution(self, restitution: f32) -> Self {
        Body { collider: Collider { restitution, ..self.collider }, ..self }
    }

    pub fn group(self, group: u32) -> Self {
        Body { collider: Collider { group, ..self.collider }, ..self }
    }

    /// Mass and principal moments of a box or a sphere.
    pub fn mass_properties(&self) -> (f32, Vec3) {
        match self.collider.shape {
            Shape::Sphere { radius } => {
                let mass = self.collider.density * 4.0 / 3.0 * std::f32::consts::PI * radius.powi(3);
                (mass, Vec3::splat(0.4 * mass * radius * radius))
            }
            Shape::Box { half } => {
                let mass = self.collider.density * 8.0 * half.element_product();
                (mass, mass / 3.0 * (half.length_squared() - half * half))
            }
            _ => unimplemented!("no scene judges the energy of this shape"),
        }
    }
}

#[derive(Default)]
pub struct Scene {
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub sleep: bool,
    /// The most bodies that the run adds beyond those it has removed.
    pub spare: usize,
    /// The most touching pairs, where there may be over 98,304.
    pub contacts: Option<usize>,
}

impl Scene {
    pub fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    pub fn join(&mut self, kind: JointKind, a: usize, b: usize, anchor: Vec3, axis: Vec3) {
        let group = |body: usize| self.bodies[body].collider.group;
        assert!(group(a) != 0 && group(a) == group(b), "joined bodies must share a group");
        self.joints.push(Joint { kind, a, b, anchor, axis });
    }

    pub fn ball(&mut self, a: usize, b: usize, anchor: Vec3) {
        self.join(JointKind::Ball, a, b, anchor, Vec3::X);
    }
}
