//! One view of every convex piece: a core with a support function, grown by a radius.

use super::{Hull, Revolved, Stretched, Tapered, turned};
use crate::math::{Aabb, Mat3, Point, Real, Vec3};

/// The corners of a box's faces toward +x, -x, +y and so on, counter-clockwise from outside.
pub(crate) const CUBOID_FACES: [[u32; 4]; 6] =
    [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]];

/// All points within `rounding` of `core`.
#[derive(Clone, Copy)]
pub(crate) struct Convex<'a> {
    pub core: Core<'a>,
    pub rounding: f32,
}

#[derive(Clone, Copy)]
pub(crate) enum Core<'a> {
    Point,
    Segment { half_length: f32 },
    Cuboid { half: Vec3 },
    Revolved(Revolved),
    Tapered(Tapered),
    Hull(&'a Hull),
    Stretched(&'a Stretched),
    Triangle(&'a [Point; 3]),
}

/// The part of a core that faces some direction: a point, a segment or a convex polygon.
#[derive(Default)]
pub(crate) struct Face {
    /// A polygon's outward unit normal, about which its corners run counter-clockwise.
    pub normal: Point,
    /// Each with its vertex's number.
    pub corners: Vec<(Point, u32)>,
    /// Whether it is several faces or edges of a hull that are nearly level. The corners are then their outline, as
    /// seen along the direction, and `Core::rise` finds the surface between.
    pub is_uneven: bool,
    /// The vertices within that outline.
    pub inner: Vec<(Point, u32)>,
    /// Whether the corners are samples of a curve.
    pub is_curved: bool,
    /// Scratch space: a bit for each vertex.
    pub(super) seen: Vec<u64>,
}

impl Convex<'_> {
    /// About half the thinnest width.
    #[inline]
    pub fn thickness(&self) -> f64 {
        self.core.thickness() + f64::from(self.rounding)
    }

    /// The radius that the piece rolls on where it touches with the outward unit `normal`.
    #[inline]
    pub fn rolling_radius(&self, normal: impl FnOnce() -> Point) -> f32 {
        match self.core {
            Core::Revolved(shape) if shape.is_cylinder() && normal().y.abs() < 0.1 => shape.radii[0],
            _ => self.rounding,
        }
    }

    /// How far a contact at `point` moves over the surface as its outward normal turns from one unit vector to another.
    /// Nothing if the surface is not curved there.
    #[inline]
    pub fn roll(&self, point: Point, normals @ [from, to]: [Point; 2]) -> Option<Point> {
        match self.core {
            Core::Revolved(ref shape) => shape.roll(point, normals),
            Core::Tapered(ref shape) => Some((to - from) * shape.radius_under(point, from)),
            Core::Stretched(shape) => shape.roll(point, normals),
            _ => (self.rounding > 0.0).then(|| (to - from) * f64::from(self.rounding)),
        }
    }
}

impl Core<'_> {
    /// Whether the least turn changes which of its points is furthest along the unit `normal`.
    #[inline]
    pub fn is_curved_at(&self, normal: impl FnOnce() -> Point) -> bool {
        match self {
            Core::Revolved(_) => normal().y.abs() < 1.0 - 1e-6,
            Core::Tapered(_) => true,
            Core::Stretched(shape) => shape.base.shape().is_curved(),
            _ => false,
        }
    }

    /// The point that is furthest along `direction`, which need not be unit, and its vertex's number.
    #[inline(always)]
    pub fn support(&self, direction: Point) -> (Point, u32) {
        let index = match *self {
            Core::Point => return (Point::zero(), 0),
            Core::Segment { .. } => u32::from(direction.y < 0.0),
            Core::Cuboid { half } => {
                let index = u32::from(direction.x < 0.0)
                    | u32::from(direction.y < 0.0) << 1
                    | u32::from(direction.z < 0.0) << 2;
                return (cuboid_corner(half, index).to_f64(), index);
            }
            Core::Hull(hull) => {
                let index = hull.support(direction.to_f32());
                return (hull.vertex(index).to_f64(), index);
            }
            Core::Revolved(ref revolved) => return revolved.support(direction),
            Core::Tapered(ref tapered) => return tapered.support(direction),
            Core::Stretched(stretched) => return stretched.support(direction),
            Core::Triangle(corners) => {
                let [a, b, c] = [corners[0].dot(direction), corners[1].dot(direction), corners[2].dot(direction)];
                // No branch could be predicted.
                let index = (2 * u32::from(c > a.at_least(b))).max(u32::from(b > a));
                return (corners[index as usize], index);
            }
        };
        (self.vertex(index), index)
    }

    /// The product of `direction` with its support point.
    #[inline(always)]
    pub fn extent(&self, direction: Point) -> f64 {
        match *self {
            Core::Triangle([a, b, c]) => a.dot(direction).at_least(b.dot(direction)).at_least(c.dot(direction)),
            _ => self.support(direction).0.dot(direction),
        }
    }

    /// A box that holds it.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let centred = |half| Aabb::around(Vec3::ZERO, half);
        match *self {
            Core::Point => centred(Vec3::ZERO),
            Core::Segment { half_length } => centred(Vec3::Y * half_length),
            Core::Cuboid { half } => centred(half),
            Core::Revolved(ref shape) => {
                centred(Vec3::new(shape.widest_radius(), shape.half_length, shape.widest_radius()))
            }
            Core::Tapered(ref shape) => centred(Vec3::Y * shape.half_length).padded(shape.bulge()),
            Core::Hull(hull) => hull.own_bounds,
            Core::Stretched(stretched) => {
                let (base, [x, y, z]) = (stretched.base(), stretched.matrix.columns().map(Point::to_f32));
                turned(&base.core.bounds().padded(base.rounding), &Mat3 { x, y, z })
            }
            Core::Triangle(&[a, b, c]) => Aabb::EMPTY.including(a.to_f32()).including(b.to_f32()).including(c.to_f32()),
        }
    }

    /// How many times `direction` it is from `point` to the side that faces that way. Only for an uneven `Face`.
    #[inline]
    pub fn rise(&self, point: Point, direction: Point) -> f64 {
        match *self {
            Core::Hull(hull) => hull.rise(point.to_f32(), direction.to_f32()).into(),
            Core::Stretched(stretched) => {
                stretched.base().core.rise(stretched.inverse.apply(point), stretched.inverse.apply(direction))
            }
            _ => 0.0,
        }
    }

    /// The vertex with this number, or else some point of the core.
    #[inline(always)]
    pub fn vertex(&self, index: u32) -> Point {
        match *self {
            Core::Point => Point::zero(),
            Core::Segment { half_length } => Point::new(0.0, negated_if(half_length, index).into(), 0.0),
            Core::Cuboid { half } => cuboid_corner(half, index).to_f64(),
            Core::Hull(hull) => hull.vertex(index.min(hull.vertex_count() - 1)).to_f64(),
            Core::Revolved(ref revolved) => revolved.vertex(index),
            Core::Tapered(ref tapered) => tapered.vertex(index),
            Core::Stretched(stretched) => stretched.vertex(index),
            Core::Triangle(corners) => corners[index.min(2) as usize],
        }
    }

    /// A point well inside.
    #[inline]
    pub fn centre(&self) -> Point {
        match *self {
            Core::Hull(hull) => hull.centre.to_f64(),
            Core::Revolved(ref revolved) => revolved.centre(),
            Core::Stretched(stretched) => stretched.centre(),
            Core::Triangle(&[a, b, c]) => (a + b + c) / 3.0,
            _ => Point::zero(),
        }
    }

    /// About half the thinnest width.
    #[inline]
    pub fn thickness(&self) -> f64 {
        match *self {
            Core::Cuboid { half } => half.smallest().into(),
            Core::Revolved(ref revolved) => revolved.inner_radius().into(),
            Core::Tapered(ref tapered) => (0.5 * tapered.bulge()).into(),
            Core::Stretched(stretched) => stretched.inner_radius().into(),
            Core::Hull(hull) => hull.inner_radius.into(),
            _ => 0.0,
        }
    }

    /// How far short of the furthest point `support` may fall, or how closely a curve is worth following.
    #[inline]
    pub fn support_error(&self) -> f64 {
        match *self {
            Core::Revolved(ref revolved) => 1e-7 * f64::from(revolved.widest_radius()),
            Core::Tapered(ref tapered) => 1e-7 * f64::from(tapered.bulge()),
            Core::Stretched(stretched) => stretched.support_error(),
            Core::Hull(hull) => (2.0 * f32::EPSILON * hull.reach).into(),
            _ => 0.0,
        }
    }

    /// Of the flat faces through a point of its surface, the normal of the one that best faces the unit `direction`.
    pub fn normal_through(&self, point: Point, direction: Point) -> Option<Point> {
        match *self {
            Core::Cuboid { half } => {
                let is_through = |&axis: &usize| point[axis].abs() >= f64::from(half[axis]) * (1.0 - 1e-6);
                let normal = |axis: usize| [Vec3::X, Vec3::Y, Vec3::Z][axis].to_f64() * point[axis].signum();
                (0..3).filter(is_through).map(normal).max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
            }
            Core::Hull(hull) => Some(hull.plane(hull.facing(direction.to_f32(), point.to_f32())).0.to_f64()),
            Core::Stretched(stretched) => {
                let direction = stretched.matrix.apply_transposed(direction).normalized();
                let normal = stretched.base().core.normal_through(stretched.inverse.apply(point), direction)?;
                Some(stretched.normal(normal))
            }
            Core::Triangle(&[a, b, c]) => Some((b - a).cross(c - a).normalized()),
            _ => None,
        }
    }

    /// The side that is furthest along the unit `direction`.
    #[inline]
    pub fn face(&self, direction: Point, face: &mut Face) {
        face.corners.clear();
        face.inner.clear();
        (face.normal, face.is_uneven, face.is_curved) = (direction, false, false);
        match *self {
            Core::Point => face.corners.push((Point::zero(), 0)),
            Core::Segment { .. } => face.corners.extend([0, 1].map(|index| (self.vertex(index), index))),
            Core::Cuboid { half } => {
                let size = direction.abs();
                let axis = if size.z > size.x.at_least(size.y) { 2 } else { usize::from(size.y > size.x) };
                let negative = direction[axis] < 0.0;
                face.normal = [Vec3::X, Vec3::Y, Vec3::Z][axis].to_f64() * if negative { -1.0 } else { 1.0 };
                let corners = CUBOID_FACES[2 * axis + usize::from(negative)];
                face.corners.extend(corners.iter().map(|&index| (cuboid_corner(half, index).to_f64(), index)));
            }
            Core::Hull(hull) => hull.side(direction, face),
            Core::Tapered(ref tapered) => tapered.face(direction, face),
            Core::Revolved(ref revolved) => revolved.face(direction, face),
            Core::Stretched(stretched) => stretched.face(direction, face),
            Core::Triangle(&[a, b, c]) => {
                face.normal = (b - a).cross(c - a).normalized();
                face.corners.extend([(a, 0), (b, 1), (c, 2)]);
                if face.normal.dot(direction) < 0.0 {
                    face.normal = -face.normal;
                    face.corners.reverse();
                }
            }
        }
    }
}

/// Bits 0, 1 and 2 of `index` put the corner on the negative side of x, y and z.
#[inline(always)]
pub(super) fn cuboid_corner(half: Vec3, index: u32) -> Vec3 {
    Vec3::new(negated_if(half.x, index), negated_if(half.y, index >> 1), negated_if(half.z, index >> 2))
}

/// Looks at the lowest bit, without a branch that would be mispredicted.
#[inline(always)]
fn negated_if(value: f32, bits: u32) -> f32 {
    f32::from_bits(value.to_bits() ^ (bits << 31))
}
