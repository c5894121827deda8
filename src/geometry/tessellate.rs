//! Shapes as triangles, for drawing and for the forces on their surfaces.

use super::shape::turned;
use super::{Convex, Core, Geometry, Shape, Tapered};
use crate::api::DrawTriangle;
use crate::math::{Aabb, Quat, Vec3};
use std::f32::consts::TAU;

/// The facets around a round shape. Multiples of 4, so that there are corners on the axes. With the fewer, a ball
/// floats within a hundredth of its width of the right depth.
const DRAWN_SEGMENTS: usize = 24;
const FORCE_SEGMENTS: usize = 12;
/// A plane is drawn this far from its origin, in metres.
const PLANE_REACH: f32 = 1000.0;
const WHITE: u32 = 0xff_ff_ff;

type Visit<'a> = &'a mut dyn FnMut(DrawTriangle);

impl Geometry {
    /// Visits the triangles of the shape's surface, in its own frame and white. Curved surfaces have 24 facets around,
    /// and a plane is a square of 2 km.
    pub fn draw_triangles(&self, mut visit: impl FnMut(DrawTriangle)) {
        self.shape().tessellate(&Aabb::around(Vec3::ZERO, Vec3::splat(1e12)), Quat::IDENTITY, &mut visit);
    }
}

impl Shape {
    /// Gives triangles in the shape's frame. A shape of many pieces leaves out those that are clear of `region` once
    /// it is turned by `rotation`.
    pub fn tessellate(&self, region: &Aabb, rotation: Quat, visit: Visit) {
        let bounds = &turned(region, &rotation.inverse().to_matrix());
        if let Shape::Plane { up } = *self {
            let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
            let corner = |index: usize| Vec3::new(corners[index].0 * up, 0.0, corners[index].1) * PLANE_REACH;
            return polygon(Vec3::Y * up, 4, corner, visit);
        }
        self.pieces_in(bounds, &mut |piece| {
            convex::<DRAWN_SEGMENTS>(&piece.convex, &mut |triangle| {
                let corners = triangle.corners.map(|corner| piece.frame.to_parent(corner));
                let normals = triangle.normals.map(|normal| piece.frame.rotation.rotate(normal));
                visit(DrawTriangle { corners, normals, ..triangle });
            });
        });
    }

    /// The corners of coarser triangles, counter-clockwise from outside, for a shape that has bounds.
    pub fn facets(&self, visit: &mut dyn FnMut([Vec3; 3])) {
        self.all_pieces(&mut |piece| {
            convex::<FORCE_SEGMENTS>(&piece.convex, &mut |triangle| {
                visit(triangle.corners.map(|corner| piece.frame.to_parent(corner)))
            });
        });
    }
}

fn convex<const SEGMENTS: usize>(piece: &Convex, visit: Visit) {
    match piece.core {
        Core::Point => capsule::<SEGMENTS>(piece.rounding, 0.0, visit),
        Core::Segment { half_length } => capsule::<SEGMENTS>(piece.rounding, half_length, visit),
        Core::Tapered(shape) => tapered::<SEGMENTS>(&shape, visit),
        Core::Cuboid { half } => {
            for axis in 0..3 {
                let [normal, u, v] = [0, 1, 2].map(|turn| [Vec3::X, Vec3::Y, Vec3::Z][(axis + turn) % 3]);
                for (normal, u, v) in [(normal, u, v), (-normal, v, u)] {
                    let corners = [u + v, v - u, -u - v, u - v].map(|offset| (normal + offset).scaled(half));
                    polygon(normal, 4, |index| corners[index], visit);
                }
            }
        }
        Core::Hull(hull) => {
            for face in 0..hull.face_count() {
                let corners = hull.corners(face);
                polygon(hull.plane(face).0, corners.len(), |index| hull.vertex(corners[index]), visit);
            }
        }
        Core::Revolved(shape) => {
            let (side, half) = (shape.side_normal(Vec3::X.to_f64()).to_f32(), shape.half_length);
            let ring = |place, normal| Ring { place, normal, is_outlined: true };
            let (base, top) = ((shape.radii[0], -half), (shape.radii[1], half));
            let (down, out, up) = ((0.0, -1.0), (side.x, side.y), (0.0, 1.0));
            let rings = [((0.0, -half), down), (base, down), (base, out), (top, out), (top, up), ((0.0, half), up)];
            revolve::<SEGMENTS>(rings.into_iter().map(|(place, normal)| ring(place, normal)), visit);
        }
        Core::Stretched(stretched) => convex::<SEGMENTS>(&stretched.base(), &mut |mut triangle| {
            triangle.corners = triangle.corners.map(|corner| stretched.matrix.apply(corner.to_f64()).to_f32());
            triangle.normals = triangle.normals.map(|normal| stretched.normal(normal.to_f64()).to_f32());
            if stretched.matrix.determinant() < 0.0 {
                triangle.corners.swap(1, 2);
                triangle.normals.swap(1, 2);
                triangle.outline = triangle.outline.reverse_bits() >> 29;
            }
            visit(triangle);
        }),
        Core::Triangle(&[a, b, c]) => {
            polygon((b - a).cross(c - a).normalized().to_f32(), 3, |index| [a, b, c][index].to_f32(), visit);
        }
    }
}

/// A convex polygon, as a fan.
fn polygon(normal: Vec3, count: usize, corner: impl Fn(usize) -> Vec3, visit: Visit) {
    for last in 2..count {
        let outline = u32::from(last == 2) | 2 | u32::from(last == count - 1) << 2;
        visit(DrawTriangle { corners: [0, last - 1, last].map(&corner), normals: [normal; 3], outline, color: WHITE });
    }
}

/// The sine and cosine of so many segments, exact on the axes.
fn sine_and_cosine<const SEGMENTS: usize>(segments: usize) -> (f32, f32) {
    let (sine, cosine) = libm::sincosf(TAU * (segments % (SEGMENTS / 4)) as f32 / SEGMENTS as f32);
    [(sine, cosine), (cosine, -sine), (-sine, -cosine), (-cosine, sine)][segments / (SEGMENTS / 4) % 4]
}

/// A circle about y, on a surface of revolution.
#[derive(Clone, Copy)]
struct Ring {
    /// The radius and the height.
    place: (f32, f32),
    /// The normal's outward and upward parts.
    normal: (f32, f32),
    is_outlined: bool,
}

fn capsule<const SEGMENTS: usize>(radius: f32, half_length: f32, visit: Visit) {
    let ring = |from_bottom: usize, centre: f32| {
        let (outward, downward) = sine_and_cosine::<SEGMENTS>(from_bottom);
        let place = (radius * outward, centre - radius * downward);
        Ring { place, normal: (outward, -downward), is_outlined: from_bottom == SEGMENTS / 4 }
    };
    let lower = (0..=SEGMENTS / 4).map(|index| ring(index, -half_length));
    revolve::<SEGMENTS>(lower.chain((SEGMENTS / 4..=SEGMENTS / 2).map(|index| ring(index, half_length))), visit);
}

fn tapered<const SEGMENTS: usize>(shape: &Tapered, visit: Visit) {
    let (side, half) = (shape.side_normal(), shape.half_length);
    let side = (side.0 as f32, side.1 as f32);
    let ring = |normal: (f32, f32), end: usize| {
        let (radius, centre) = (shape.radii[end], [-half, half][end]);
        Ring { place: (radius * normal.0, centre + radius * normal.1), normal, is_outlined: normal == side }
    };
    let normals =
        || (0..=SEGMENTS / 2).map(sine_and_cosine::<SEGMENTS>).map(|(outward, downward)| (outward, -downward));
    let lower = normals().filter(|normal| normal.1 < side.1).chain([side]).map(|normal| ring(normal, 0));
    let upper = [side].into_iter().chain(normals().filter(|normal| normal.1 > side.1)).map(|normal| ring(normal, 1));
    revolve::<SEGMENTS>(lower.chain(upper), visit);
}

/// Joins rings that run from the bottom of the axis to its top. Four meridians are outlined.
fn revolve<const SEGMENTS: usize>(mut rings: impl Iterator<Item = Ring>, visit: Visit) {
    let spokes: [_; DRAWN_SEGMENTS + 1] =
        std::array::from_fn(|spoke| if spoke <= SEGMENTS { sine_and_cosine::<SEGMENTS>(spoke) } else { (0.0, 0.0) });
    let Some(mut lower) = rings.next() else { return };
    for upper in rings {
        for segment in (0..SEGMENTS).filter(|_| lower.place != upper.place) {
            let mut triangle = |vertices: [(Ring, usize); 3], outline: [bool; 3]| {
                let around = |(out, up): (f32, f32), at: usize| Vec3::new(out * spokes[at].0, up, out * spokes[at].1);
                visit(DrawTriangle {
                    corners: vertices.map(|(ring, spoke)| around(ring.place, spoke)),
                    normals: vertices.map(|(ring, spoke)| around(ring.normal, spoke)),
                    outline: (0..3).map(|side| u32::from(outline[side]) << side).sum(),
                    color: WHITE,
                });
            };
            let (left, right) = (segment, segment + 1);
            let [on_left, on_right] = [left, right].map(|spoke| spoke % (SEGMENTS / 4) == 0);
            // At a pole one triangle of the two has no area, and its meridian becomes the other's diagonal.
            let [starts_at_pole, ends_at_pole] = [lower, upper].map(|ring| ring.place.0 == 0.0);
            if !starts_at_pole {
                let outline = [lower.is_outlined, on_right, ends_at_pole && on_left];
                triangle([(lower, left), (lower, right), (upper, right)], outline);
            }
            if !ends_at_pole {
                let outline = [starts_at_pole && on_right, upper.is_outlined, on_left];
                triangle([(lower, left), (upper, right), (upper, left)], outline);
            }
        }
        lower = upper;
    }
}
