//! A running scene as its scripts and figures see it, and the measures that are taken from its poses and velocities.

use crate::{Body, Joint, Velocity};
use glam::{DVec3, Quat, Vec3, Vec3Swizzles};

/// The length of a step, in seconds.
pub const DT: f32 = 1.0 / 60.0;
/// Gravity, in m/s².
pub const G: f32 = 9.81;

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
    pub length: f32,
}

/// Bodies are numbered from 0 in the order that they were added.
pub trait Simulation {
    /// Each body as it was added, even if it has been removed since.
    fn bodies(&self) -> &[Body];
    fn joints(&self) -> &[Joint];
    fn case(&self) -> f32;
    fn steps_taken(&self) -> usize;
    /// With all the precision that the engine's adapter has.
    fn position(&self, body: usize) -> DVec3;
    fn rotation(&self, body: usize) -> Quat;
    fn velocity(&self, body: usize) -> Velocity;
    /// The distance to the closest hit.
    fn cast_ray(&self, ray: Ray) -> Option<f32>;

    fn speed(&self, body: usize) -> f64 {
        self.velocity(body).linear.as_dvec3().length()
    }
}

pub trait SimulationMut: Simulation {
    fn add(&mut self, body: Body) -> usize;
    /// The body has no joints, and its number is not used again.
    fn remove(&mut self, body: usize);
    /// Sets the velocity of a kinematic body.
    fn drive(&mut self, body: usize, linear: Vec3, angular: Vec3);
}

/// The larger of two errors, or NaN if either is.
pub fn worse(a: f64, b: f64) -> f64 {
    if a.is_nan() || a > b { a } else { b }
}

/// The largest of some errors, or NaN if any is.
pub fn worst(errors: impl IntoIterator<Item = f64>) -> f64 {
    errors.into_iter().fold(0.0, worse)
}

pub fn percent_error(value: f64, exact: f64) -> f64 {
    100.0 * (value / exact - 1.0)
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The length of a vector's shadow on the ground.
pub fn horizontal(vector: DVec3) -> f64 {
    vector.xz().length()
}

impl dyn Simulation + '_ {
    /// How far a body is from where it was added.
    pub(crate) fn displacement(&self, body: usize) -> DVec3 {
        self.position(body) - self.bodies()[body].pose.p.as_dvec3()
    }

    pub(crate) fn worst_displacement(&self, bodies: impl IntoIterator<Item = usize>) -> f64 {
        worst(bodies.into_iter().map(|body| self.displacement(body).length()))
    }

    pub(crate) fn mean_speed(&self, bodies: impl IntoIterator<Item = usize>) -> f64 {
        mean(bodies.into_iter().map(|body| self.speed(body)))
    }

    pub(crate) fn mean_height(&self, bodies: impl IntoIterator<Item = usize>) -> f64 {
        mean(bodies.into_iter().map(|body| self.position(body).y))
    }

    /// The bodies whose positions pass a test.
    pub(crate) fn select(&self, bodies: impl IntoIterator<Item = usize>, test: impl Fn(Vec3) -> bool) -> Vec<usize> {
        bodies.into_iter().filter(|&body| test(self.position(body).as_vec3())).collect()
    }

    /// How many bodies' positions pass a test.
    pub(crate) fn count(&self, bodies: impl IntoIterator<Item = usize>, test: impl Fn(Vec3) -> bool) -> f64 {
        self.select(bodies, test).len() as f64
    }

    pub(crate) fn count_moving(&self, bodies: impl IntoIterator<Item = usize>) -> f64 {
        bodies.into_iter().filter(|&body| self.speed(body) != 0.0).count() as f64
    }

    /// For each joint, the distance between its anchor as carried by either body.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = f64> {
        self.joints().iter().map(|joint| {
            let anchor = |body: usize| {
                let arm = self.rotation(body) * self.bodies()[body].pose.to_local(joint.anchor);
                self.position(body) + arm.as_dvec3()
            };
            anchor(joint.a).distance(anchor(joint.b))
        })
    }

    pub(crate) fn worst_gap(&self) -> f64 {
        worst(self.gaps())
    }

    /// About the body's own centre of mass.
    pub(crate) fn angular_momentum(&self, body: usize) -> DVec3 {
        self.bodies()[body].angular_momentum(self.rotation(body), self.velocity(body).angular)
    }

    pub(crate) fn spin_energy(&self, body: usize) -> f64 {
        0.5 * self.angular_momentum(body).dot(self.velocity(body).angular.as_dvec3())
    }
}
