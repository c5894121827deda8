//! A body with one collider, and short ways to write one.

use glam::{DVec3, Quat, Vec3};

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
    fn mass_properties(&self) -> (f32, Vec3) {
        match self.collider.shape {
            Shape::Sphere { radius } => {
                let mass = self.collider.density * 4.0 / 3.0 * std::f32::consts::PI * (radius * radius * radius);
                (mass, Vec3::splat(0.4 * mass * radius * radius))
            }
            Shape::Box { half } => {
                let mass = self.collider.density * 8.0 * half.element_product();
                (mass, mass / 3.0 * (half.length_squared() - half * half))
            }
            _ => unimplemented!("no scene judges the energy of this shape"),
        }
    }

    pub(crate) fn mass(&self) -> f64 {
        self.mass_properties().0.into()
    }

    /// About the centre of mass, at this rotation and angular velocity.
    pub(crate) fn angular_momentum(&self, rotation: Quat, spin: Vec3) -> DVec3 {
        (rotation * (self.mass_properties().1 * (rotation.conjugate() * spin))).as_dvec3()
    }
}
