//! The kinds of shape, and what the rest of the engine asks of any of them.

use super::fingerprint::Fingerprint;
use super::mass::{self, Moments};
use super::{Compound, Convex, Core, Heightfield, Hull, MassProperties, Mesh, Revolved, Stretched, Tapered, check};
use crate::math::{Aabb, Mat3, Point, Quat, Real, Vec3};
use crate::simd::prefetch;

/// Shapes with an axis lie along y.
// The tag comes first, so that it shares a cache line with the sizes.
#[repr(u8)]
pub(crate) enum Shape {
    Sphere {
        radius: f32,
    },
    Capsule {
        radius: f32,
        half_length: f32,
    },
    Cuboid {
        half: Vec3,
    },
    Revolved(Revolved),
    Tapered(Tapered),
    Hull(Hull),
    Stretched(Box<Stretched>),
    /// All points where `up * y` is at most 0. `up` is 1 or -1.
    Plane {
        up: f32,
    },
    Mesh(Mesh),
    Heightfield(Heightfield),
    Compound(Box<Compound>),
}

impl Shape {
    pub fn name(&self) -> &'static str {
        match self {
            Shape::Sphere { .. } => "sphere",
            Shape::Capsule { .. } => "capsule",
            Shape::Cuboid { .. } => "box",
            Shape::Revolved(revolved) if revolved.is_cylinder() => "cylinder",
            Shape::Revolved(revolved) if revolved.is_cone() => "cone",
            Shape::Revolved(_) => "tapered cylinder",
            Shape::Tapered(_) => "tapered capsule",
            Shape::Hull(_) => "hull",
            Shape::Stretched(stretched) => stretched.base.shape().name(),
            Shape::Plane { .. } => "plane",
            Shape::Mesh(_) => "mesh",
            Shape::Heightfield(_) => "heightfield",
            Shape::Compound(_) => "compound",
        }
    }

    /// Asks for the memory that holds a primitive whole, and a hull but for its parts.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(std::ptr::from_ref(self).cast::<[u8; 64]>());
    }

    #[inline(always)]
    pub fn prefetch_parts(&self) {
        if let Shape::Hull(hull) = self {
            hull.prefetch();
        }
    }

    /// The shape as one convex piece, if it is one and has bounds.
    #[inline]
    pub fn convex(&self) -> Option<Convex<'_>> {
        let core = match *self {
            Shape::Sphere { .. } => Core::Point,
            Shape::Capsule { half_length, .. } => Core::Segment { half_length },
            Shape::Cuboid { half } => Core::Cuboid { half },
            Shape::Revolved(revolved) => Core::Revolved(revolved),
            Shape::Tapered(tapered) => Core::Tapered(tapered),
            Shape::Hull(ref hull) => Core::Hull(hull),
            Shape::Stretched(ref stretched) => Core::Stretched(stretched),
            Shape::Plane { .. } | Shape::Mesh(_) | Shape::Heightfield(_) | Shape::Compound(_) => return None,
        };
        Some(Convex { core, rounding: self.rounding() })
    }

    /// How far a convex shape reaches along a unit direction.
    #[inline(always)]
    pub fn extent(&self, direction: Vec3) -> Option<f32> {
        Some(match *self {
            Shape::Sphere { radius } => radius,
            Shape::Capsule { radius, half_length } => direction.y.abs() * half_length + radius,
            Shape::Cuboid { half } => half.dot(direction.abs()),
            Shape::Hull(ref hull) => hull.vertex(hull.support(direction)).dot(direction),
            _ => self.convex().map(|convex| convex.core.extent(direction.to_f64()) as f32 + convex.rounding)?,
        })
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
            Shape::Cuboid { half } => centred(turned_half(half, &rotation.to_matrix())),
            Shape::Hull(ref hull) => hull.bounds(&rotation.to_matrix()),
            _ => self.rarer_bounds(rotation),
        }
    }

    #[inline(never)]
    fn rarer_bounds(&self, rotation: Quat) -> Aabb {
        let matrix = rotation.to_matrix();
        match *self {
            Shape::Plane { up } => {
                let (normal, mut bounds) = (matrix.y * up, Aabb::around(Vec3::ZERO, Vec3::splat(check::FARTHEST)));
                for axis in (0..3).filter(|&axis| normal[(axis + 1) % 3] == 0.0 && normal[(axis + 2) % 3] == 0.0) {
                    (if normal[axis] > 0.0 { &mut bounds.upper } else { &mut bounds.lower })[axis] = 0.0;
                }
                bounds
            }
            Shape::Mesh(ref mesh) => turned(&mesh.bounds(), &matrix),
            Shape::Heightfield(ref field) => turned(&field.bounds(), &matrix),
            Shape::Compound(ref compound) => turned(&compound.bounds(), &matrix),
            _ => self.convex().map_or(Aabb::EMPTY, |Convex { core, rounding }| {
                let axes = matrix.transposed().columns().map(Vec3::to_f64);
                let extreme = |sign: f64| Point::from(axes.map(|axis| core.support(axis * sign).0.dot(axis))).to_f32();
                Aabb { lower: extreme(-1.0), upper: extreme(1.0) }.padded(rounding)
            }),
        }
    }

    /// A mesh has that of the solid that it encloses. All zero for a plane, a heightfield, a plate or a sheet.
    pub fn mass(&self, density: f32) -> MassProperties {
        self.moments().with_density(density)
    }

    pub fn volume(&self) -> f32 {
        self.moments().volume as f32
    }

    pub(super) fn moments(&self) -> Moments {
        match *self {
            Shape::Sphere { radius } => mass::capsule(radius, 0.0),
            Shape::Capsule { radius, half_length } => mass::capsule(radius, half_length),
            Shape::Cuboid { half } => mass::cuboid(half),
            Shape::Revolved(ref revolved) => mass::revolved(revolved),
            Shape::Tapered(ref tapered) => mass::tapered(tapered),
            Shape::Hull(ref hull) => *hull.moments,
            Shape::Stretched(ref stretched) => {
                stretched.base.shape().moments().mapped(&stretched.matrix, Point::zero())
            }
            Shape::Compound(ref compound) if compound.can_be_dynamic => compound.moments,
            Shape::Mesh(ref mesh) => mesh.moments(),
            Shape::Plane { .. } | Shape::Heightfield(_) | Shape::Compound(_) => Moments::default(),
        }
    }

    /// The shape is its core, grown by this radius.
    #[inline]
    pub fn rounding(&self) -> f32 {
        match *self {
            Shape::Sphere { radius } | Shape::Capsule { radius, .. } => radius,
            Shape::Tapered(ref tapered) => tapered.rounding(),
            _ => 0.0,
        }
    }

    /// No point of the core is further than this from `from`. A plane counts as 100 m wide.
    pub fn core_reach(&self, from: Vec3) -> f32 {
        match *self {
            Shape::Sphere { .. } => from.length(),
            Shape::Capsule { half_length, .. } => (from.abs() + Vec3::Y * half_length).length(),
            Shape::Tapered(ref shape) => (from.abs() + Vec3::Y * shape.half_length).length() + shape.bulge(),
            Shape::Revolved(ref shape) => {
                let across = Vec3::new(from.x, 0.0, from.z).length() + shape.widest_radius();
                Vec3::new(across, from.y.abs() + shape.half_length, 0.0).length()
            }
            Shape::Hull(ref hull) => hull.vertices().fold(0.0, |most, vertex| (vertex - from).length().at_least(most)),
            Shape::Plane { .. } => from.length() + 50.0,
            _ => {
                let bounds = self.bounds(Quat::IDENTITY);
                ((from - bounds.centre()).abs() + bounds.size() * 0.5).length()
            }
        }
    }

    /// About half the thinnest width; for a surface, about half its typical edge.
    #[inline(always)]
    pub fn inner_radius(&self) -> f32 {
        match *self {
            Shape::Sphere { radius } | Shape::Capsule { radius, .. } => radius,
            Shape::Cuboid { half } => half.smallest(),
            Shape::Revolved(ref revolved) => revolved.inner_radius(),
            Shape::Tapered(ref tapered) => tapered.rounding() + 0.5 * tapered.bulge(),
            Shape::Hull(ref hull) => hull.inner_radius,
            Shape::Stretched(ref stretched) => stretched.inner_radius(),
            Shape::Plane { .. } => check::LARGEST,
            Shape::Mesh(ref mesh) => 0.5 * mesh.typical_edge(),
            Shape::Heightfield(ref field) => 0.5 * field.typical_edge(),
            Shape::Compound(ref compound) => compound.inner_radius,
        }
    }

    /// Whether it has bounds and could have a mass.
    pub fn can_be_dynamic(&self) -> bool {
        match self {
            Shape::Plane { .. } | Shape::Heightfield(_) => false,
            Shape::Compound(compound) => compound.can_be_dynamic,
            _ => true,
        }
    }

    /// Whether all its pieces have an inside and bounds.
    #[inline]
    pub fn is_solid(&self) -> bool {
        match self {
            Shape::Plane { .. } | Shape::Mesh(_) | Shape::Heightfield(_) => false,
            Shape::Compound(compound) => compound.is_solid,
            _ => true,
        }
    }

    /// Whether any of its surface is curved.
    #[inline]
    pub fn is_curved(&self) -> bool {
        match self {
            Shape::Sphere { .. } | Shape::Capsule { .. } | Shape::Revolved(_) | Shape::Tapered(_) => true,
            Shape::Cuboid { .. } | Shape::Hull(_) | Shape::Plane { .. } | Shape::Mesh(_) | Shape::Heightfield(_) => {
                false
            }
            Shape::Stretched(stretched) => stretched.base.shape().is_curved(),
            Shape::Compound(compound) => compound.is_curved,
        }
    }

    /// A hash of the contents.
    pub fn fingerprint(&self) -> u64 {
        let print = Fingerprint::new(self.name());
        match *self {
            Shape::Sphere { radius } => print.floats([radius]),
            Shape::Capsule { radius, half_length } => print.floats([radius, half_length]),
            Shape::Revolved(shape) if shape.is_cylinder() || shape.is_cone() => {
                print.floats([shape.radii[0], shape.half_length])
            }
            Shape::Revolved(Revolved { radii, half_length }) | Shape::Tapered(Tapered { radii, half_length }) => {
                print.floats([radii[0], radii[1], half_length])
            }
            Shape::Cuboid { half } => print.points([half]),
            Shape::Hull(ref hull) => print.with(hull.fingerprint),
            Shape::Stretched(ref stretched) => {
                print.with(stretched.base.shape().fingerprint()).points(stretched.matrix.columns().map(Point::to_f32))
            }
            Shape::Plane { up } => print.floats([up]),
            Shape::Mesh(ref mesh) => print.with(mesh.fingerprint()),
            Shape::Heightfield(ref field) => print.with(field.fingerprint()),
            Shape::Compound(ref compound) => print.with(compound.fingerprint),
        }
        .0
    }
}

/// The bounds of a turned box (Arvo 1990). From its centre, a near side would be lost in the rounding of a far one.
pub(crate) fn turned(bounds: &Aabb, rotation: &Mat3) -> Aabb {
    let mut sum = Aabb::around(Vec3::ZERO, Vec3::ZERO);
    for (axis, column) in rotation.columns().into_iter().enumerate() {
        let (first, second) = (column * bounds.lower[axis], column * bounds.upper[axis]);
        sum = Aabb { lower: sum.lower + first.at_most(second), upper: sum.upper + first.at_least(second) };
    }
    sum
}

/// The same, for a box about the origin and by its half size.
#[inline]
pub(super) fn turned_half(half: Vec3, rotation: &Mat3) -> Vec3 {
    Mat3 { x: rotation.x.abs(), y: rotation.y.abs(), z: rotation.z.abs() }.apply(half)
}
