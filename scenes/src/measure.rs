//! Measures taken from poses, velocities and masses alone.

use crate::{Stage, WORLD, worst};
use dolmen::{BODY_DYNAMIC, Body, Joint, Point, Pose, Vec3};

/// The second if either is NaN, on every platform.
pub fn larger<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// The second if either is NaN, on every platform.
pub fn smaller<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

impl Stage {
    #[track_caller]
    pub fn pose(&self, body: Body) -> Pose {
        if body == WORLD { Pose::default() } else { self.world.pose(body).unwrap() }
    }

    #[track_caller]
    pub fn position(&self, body: Body) -> Point {
        self.pose(body).position
    }

    /// The pose at which a body was added.
    #[track_caller]
    pub fn start(&self, body: Body) -> Pose {
        self.starts[&body]
    }

    /// How far a body is from where it was added.
    #[track_caller]
    pub fn displacement(&self, body: Body) -> Point {
        self.position(body) - self.start(body).position
    }

    #[track_caller]
    pub fn velocity(&self, body: Body) -> Point {
        self.world.velocity(body).unwrap().linear.to_f64()
    }

    #[track_caller]
    pub fn spin(&self, body: Body) -> Point {
        self.world.velocity(body).unwrap().angular.to_f64()
    }

    #[track_caller]
    pub fn speed(&self, body: Body) -> f64 {
        self.velocity(body).length()
    }

    pub fn mean_speed(&self, bodies: &[Body]) -> f64 {
        bodies.iter().map(|&body| self.speed(body)).sum::<f64>() / bodies.len() as f64
    }

    #[track_caller]
    pub fn is_awake(&self, body: Body) -> bool {
        self.world.is_awake(body).unwrap()
    }

    #[track_caller]
    pub fn mass(&self, body: Body) -> f64 {
        self.world.mass(body).unwrap().mass.into()
    }

    /// The distance between the origins of a joint's two frames.
    #[track_caller]
    pub fn gap(&self, joint: Joint) -> f64 {
        let def = self.world.joint_def(joint).unwrap();
        let a = self.pose(def.body_a).to_world(def.frame_a.position);
        (a - self.pose(def.body_b).to_world(def.frame_b.position)).length()
    }

    /// The gaps of the stage's joints that still exist.
    pub fn gaps(&self) -> impl Iterator<Item = f64> {
        self.joints.iter().filter(|&&joint| self.world.joint_def(joint).is_ok()).map(|&joint| self.gap(joint))
    }

    pub fn worst_gap(&self) -> f64 {
        worst(self.gaps())
    }

    /// A body's angular momentum about its own centre of mass.
    pub fn spin_momentum(&self, body: Body) -> Point {
        let mass = self.world.mass(body).unwrap();
        let axes = self.pose(body).rotation * mass.inertia_rotation;
        let spin = axes.unrotate(self.spin(body).to_f32());
        axes.rotate(Vec3::from([0, 1, 2].map(|axis| mass.inertia[axis] * spin[axis]))).to_f64()
    }

    pub fn spin_energy(&self, body: Body) -> f64 {
        0.5 * self.spin_momentum(body).dot(self.spin(body))
    }

    pub fn kinetic_energy(&self, body: Body) -> f64 {
        0.5 * self.mass(body) * self.velocity(body).length_squared() + self.spin_energy(body)
    }

    pub fn dynamic_bodies(&self) -> impl Iterator<Item = Body> {
        self.world.bodies().filter(|&body| self.world.body_def(body).unwrap().kind == BODY_DYNAMIC)
    }

    /// The kinetic energy of all dynamic bodies, plus their potential energy in gravity, which is 0 at the origin.
    pub fn energy(&self) -> f64 {
        let gravity = self.world.def().gravity.to_f64();
        let potential = |body| -self.mass(body) * gravity.dot(self.world.centre_of_mass(body).unwrap());
        self.dynamic_bodies().map(|body| self.kinetic_energy(body) + potential(body)).sum()
    }

    /// Of all dynamic bodies.
    pub fn momentum(&self) -> Point {
        self.dynamic_bodies().fold(Point::splat(0.0), |sum, body| sum + self.velocity(body) * self.mass(body))
    }

    /// Of all dynamic bodies, about the origin.
    pub fn angular_momentum(&self) -> Point {
        self.dynamic_bodies().fold(Point::splat(0.0), |sum, body| {
            let centre = self.world.centre_of_mass(body).unwrap();
            sum + self.spin_momentum(body) + centre.cross(self.velocity(body)) * self.mass(body)
        })
    }

    /// Whether every pose and velocity is finite, and the last step disabled no body.
    pub fn is_sound(&self) -> bool {
        let is_finite = |body| (self.position(body) + self.velocity(body) + self.spin(body)).length().is_finite();
        self.world.bodies().all(is_finite) && self.world.moved_bodies().all(|moved| moved.has_failed == 0)
    }
}
