//! The kinds of shape, and what the rest of the engine asks of any of them.

use super::fingerprint::Fingerprint;
use super::{Convex, Core, Hull, MassProperties, Mesh, mass};
use crate::math::{Aabb, Mat3, Quat, Real, Vec3};

/// Shapes with an axis lie along y.
pub(crate) enum Shape {
    Sphere { radius: f32 },
    Capsule { radius: f32, half_length: f32 },
    Cuboid { half: Vec3 },
    Hull(Hull),
    Mesh(Mesh),
}

impl Shape {
    pub fn name(&self) -> &'static str {
        match self {
            Shape::Sphere { .. } => "sphere",
            Shape::Capsule { .. } => "capsule",
            Shape::Cuboid { .. } => "box",
            Shape::Hull(_) => "hull",
            Shape::Mesh(_) => "mesh",
        }
    }

    /// The shape as one convex piece, if it is one.
    #[inline]
    pub fn convex(&self) -> Option<Convex<'_>> {
        let core = match *self {
            Shape::Sphere { .. } => Core::Point,
            Shape::Capsule { half_length, .. } => Core::Segment { half_length },
            Shape::Cuboid { half } => Core::Cuboid { half },
            Shape::Hull(ref hull) => Core::Hull(hull),
            Shape::Mesh(_) => return None,
        };
        Some(Convex { core, rounding: self.rounding() })
    }

    /// The bounds of the turned shape, about its origin. They are tight for a convex one.
    #[inline]
    pub fn bounds(&self, rotation: Quat) -> Aabb {
        let centred = |half| Aabb::around(Vec3::ZERO, half);
        match *self {
            Shape::Sphere { radius } => centred(Vec3::splat(radius)),
            Shape::Capsule { radius, half_length } => {
                centred(rotation.to_matrix().y.abs() * half_length + Vec3::splat(radius))
            }
            Shape::Cuboid { half } => turned(&centred(half), &rotation.to_matrix()),
            Shape::Hull(ref hull) => hull.bounds(&rotation.to_matrix()),
            Shape::Mesh(ref mesh) => turned(&mesh.bounds(), &rotation.to_matrix()),
        }
    }

    /// All zero for a shape with no volume.
    pub fn mass(&self, density: f32) -> MassProperties {
        match *self {
            Shape::Sphere { radius } => mass::capsule(radius, 0.0),
            Shape::Capsule { radius, half_length } => mass::capsule(radius, half_length),
            Shape::Cuboid { half } => mass::cuboid(half),
            Shape::Hull(ref hull) => mass::hull(hull),
            Shape::Mesh(_) => mass::Moments::default(),
        }
        .with_density(density)
    }

    /// The shape is its core, grown by this radius.
    #[inline]
    pub fn rounding(&self) -> f32 {
        match *self {
            Shape::Sphere { radius } | Shape::Capsule { radius, .. } => radius,
            _ => 0.0,
        }
    }

    /// No point of the core is further than this from `from`.
    pub fn core_reach(&self, from: Vec3) -> f32 {
        let of_box = |bounds: Aabb| ((from - bounds.centre()).abs() + bounds.size() * 0.5).length();
        match *self {
            Shape::Sphere { .. } => from.length(),
            Shape::Capsule { half_length, .. } => (from.abs() + Vec3::Y * half_length).length(),
            Shape::Cuboid { half } => (from.abs() + half).length(),
            Shape::Hull(ref hull) => hull.vertices().fold(0.0, |most, vertex| (vertex - from).length().at_least(most)),
            Shape::Mesh(ref mesh) => of_box(mesh.bounds()),
        }
    }

    /// About half the thinnest width; for a surface, about half its typical edge.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        match *self {
            Shape::Sphere { radius } | Shape::Capsule { radius, .. } => radius,
            Shape::Cuboid { half } => half.smallest(),
            Shape::Hull(ref hull) => hull.inner_radius,
            Shape::Mesh(ref mesh) => 0.5 * mesh.typical_edge(),
        }
    }

    /// Whether it has an inside.
    #[inline]
    pub fn is_solid(&self) -> bool {
        !matches!(self, Shape::Mesh(_))
    }

    /// A hash of the contents.
    pub fn fingerprint(&self) -> u64 {
        let print = Fingerprint::new(self.name());
        match *self {
            Shape::Sphere { radius } => print.floats([radius]),
            Shape::Capsule { radius, half_length } => print.floats([radius, half_length]),
            Shape::Cuboid { half } => print.points([half]),
            Shape::Hull(ref hull) => print.with(hull.fingerprint),
            Shape::Mesh(ref mesh) => print.with(mesh.fingerprint()),
        }
        .0
    }
}

/// The bounds of a turned box.
#[inline]
pub(super) fn turned(bounds: &Aabb, rotation: &Mat3) -> Aabb {
    let spread = Mat3 { x: rotation.x.abs(), y: rotation.y.abs(), z: rotation.z.abs() };
    Aabb::around(rotation.apply(bounds.centre()), spread.apply(bounds.size() * 0.5))
}
