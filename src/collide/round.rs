//! Closed forms for the commonest pairs: spheres and capsules with each other, and round shapes with a box.

use super::clip::side_by_side;
use super::job::TOUCHING;
use super::transform::unit;
use super::{Closest, ConvexPair, Patch, PatchPoint, Placed, RelativeMotion, Request, Separation};
use crate::geometry::{Core, Shape};
use crate::math::{Point, Quat, Real, Vec3};

/// A box this many times as long as another is likely to have all of it over one face.
const VAST: f32 = 4.0;

/// Nothing if the pair is of another kind, or if its motion leaves the contact in doubt.
#[inline]
pub(super) fn collide(
    a: Placed,
    b: Placed,
    b_from_a: Vec3,
    request: &Request,
    patches: &mut Vec<Patch>,
) -> Option<Separation> {
    let RelativeMotion { pivots, shift, turn, .. } = request.relative;
    let (mut patch, distance) = present_patch(a, b, b_from_a, request.margin + request.travel())?;
    // A core that is inside a box needs the pair's past to say which way is out.
    if distance < -0.5 * (patch.rounding[0] + patch.rounding[1]) && !request.old_floors.is_empty() {
        return None;
    }
    let closing = -shift.dot(patch.normal);
    if patch.count > 0 && distance < request.margin + closing.at_least(0.0) + turn {
        let aside = (shift + patch.normal * closing).length() + turn;
        let may_hit = distance < 2.0 * closing + turn;
        if may_hit && distance > TOUCHING && aside * (distance / closing.at_least(distance)) >= request.graze() {
            return None;
        }
        patch.points.iter_mut().for_each(|point| point.position -= pivots[1]);
        patches.push(patch);
    }
    Some(Separation { axis: patch.normal, distance })
}

/// The points under `margin`, from B's origin, and the distance.
#[inline]
fn present_patch(a: Placed, b: Placed, b_from_a: Vec3, margin: f32) -> Option<(Patch, f32)> {
    let offset = b_from_a.to_f64();
    let mut patch = Patch { rounding: [a.shape.rounding(), b.shape.rounding()], ..Patch::EMPTY };
    let (normal, gap, position) = match (a.shape, b.shape) {
        (&Shape::Sphere { radius: radius_a }, &Shape::Sphere { radius }) => {
            let (normal, distance) = direction(offset, || Vec3::Y.to_f64());
            (normal, distance - f64::from(radius_a) - f64::from(radius), normal * f64::from(-radius))
        }
        (&Shape::Cuboid { half }, &Shape::Sphere { radius }) => {
            let (normal, distance) = from_cuboid(half, a.rotation, offset);
            (normal, distance - f64::from(radius), normal * f64::from(-radius))
        }
        (&Shape::Sphere { radius }, &Shape::Cuboid { half }) => {
            let (outward, distance) = from_cuboid(half, b.rotation, -offset);
            (-outward, distance - f64::from(radius), -offset - outward * distance)
        }
        (Shape::Sphere { .. } | Shape::Capsule { .. }, Shape::Sphere { .. } | Shape::Capsule { .. }) => {
            let (axis_a, axis_b) = (half_axis(a), half_axis(b));
            let (first, second) = ([-offset - axis_a, axis_a - offset], [-axis_b, axis_b]);
            let (radius, radii) = (f64::from(b.shape.rounding()), f64::from(a.shape.rounding() + b.shape.rounding()));
            let (on_a, on_b) = nearest_on_segments(first, second);
            let (normal, distance) = direction(on_b - on_a, || square_to(axis_a, axis_b));
            if distance - radii < f64::from(margin) {
                let needs_closest = ends_alongside(first, second, normal, distance, |on_b, distance, id| {
                    patch.push_under(margin, on_b - normal * radius, distance - radii, id);
                });
                if !needs_closest && patch.count > 0 {
                    patch.normal = normal.to_f32();
                    return Some((patch, (distance - radii) as f32));
                }
            }
            (normal, distance - radii, on_b - normal * radius)
        }
        _ => return None,
    };
    patch.normal = normal.to_f32();
    patch.push_under(margin, position, gap, 0);
    Some((patch, gap as f32))
}

/// The closest points of a box and a core of another kind that is over one of its faces, or `limit` clear of it.
#[inline(always)]
pub(super) fn over_cuboid(pair: &ConvexPair, limit: f64) -> Option<Closest> {
    match (pair.a.core, pair.b.core) {
        (Core::Cuboid { half }, Core::Cuboid { half: other }) if half.largest() < other.largest() * VAST => None,
        (Core::Cuboid { half }, _) => over_face(half.to_f64(), pair, limit),
        (Core::Triangle(_), _) => None,
        (_, Core::Cuboid { half }) => {
            let swapped = ConvexPair { a: pair.b, b: pair.a, b_in_a: &pair.b_in_a.inverse() };
            let closest = over_face(half.to_f64(), &swapped, limit)?;
            let (normal, on_a) = (-pair.b_in_a.rotation.apply(closest.normal), pair.b_in_a.apply(closest.on_b()));
            Some(Closest { normal, on_a, ..closest })
        }
        _ => None,
    }
}

/// A is a box of this half size.
#[inline(never)]
fn over_face(half: Point, pair: &ConvexPair, limit: f64) -> Option<Closest> {
    let (normal, _) = nearest_face(half, pair.b_in_a.apply(pair.b.core.centre()));
    let lowest = pair.lowest_of_b(normal);
    let height = lowest.dot(normal) - half.dot(normal.abs());
    let distance = height - f64::from(pair.b.rounding);
    // Nearer to an edge than it is deep, it has a shorter way out there.
    let inset = (half - lowest.abs() + normal.abs() * f64::MAX).smallest();
    let is_over = height > -0.1 * pair.shallow_depth() && inset >= (-height).at_least(0.0);
    (is_over || distance >= limit).then(|| Closest { distance, normal, on_a: lowest - normal * height })
}

/// The normal of the face of a box that a point is highest above, and that height.
#[inline]
fn nearest_face(half: Point, point: Point) -> (Point, f64) {
    let (heights, mut normal) = (point.abs() - half, Point::zero());
    let height = heights.largest();
    let axis = if heights.y == height { 1 } else { 2 * usize::from(heights.x != height) };
    normal[axis] = if point[axis] < 0.0 { -1.0 } else { 1.0 };
    (normal, height)
}

impl Patch {
    #[inline(always)]
    fn push_under(&mut self, margin: f32, position: Point, gap: f64, id: u32) {
        if gap < f64::from(margin) {
            self.points[self.count] = PatchPoint { position: position.to_f32(), gap: gap as f32, id };
            self.count += 1;
        }
    }
}

/// For segments that lie side by side, visits each end of the shared stretch with its point on the second, its distance
/// and an id. Returns whether the closest point, at `distance` along `normal`, is needed as well.
#[inline]
pub(super) fn ends_alongside(
    first: [Point; 2],
    second: [Point; 2],
    normal: Point,
    distance: f64,
    mut visit: impl FnMut(Point, f64, u32),
) -> bool {
    let mut needs_closest = true;
    for (on_a, on_b, id) in side_by_side(first, second).into_iter().flatten() {
        let apart = (on_b - on_a).length();
        // An end that has swung round to the side would push the wrong way.
        if (on_b - on_a).dot(normal) >= 0.95 * apart || apart < 1e-9 {
            needs_closest &= apart > distance * 1.000_01 + 1e-9;
            visit(on_b, apart, id);
        }
    }
    needs_closest
}

#[inline(always)]
fn half_axis(placed: Placed) -> Point {
    match *placed.shape {
        Shape::Capsule { half_length, .. } => (placed.rotation.to_matrix().y * half_length).to_f64(),
        _ => Point::zero(),
    }
}

/// The direction and length of `offset`.
#[inline(always)]
fn direction(offset: Point, if_none: impl Fn() -> Point) -> (Point, f64) {
    let length = offset.length();
    (if length > 1e-10 { offset * (1.0 / length) } else { if_none() }, length)
}

#[cold]
fn square_to(first: Point, second: Point) -> Point {
    let (first, second) = (first.normalized(), second.normalized());
    let either = if first == Point::zero() { second } else { first };
    direction(first.cross(second), || either.tangents()[0]).0
}

/// The outward normal at the nearest point of a box, and the signed distance of the point at `offset` from its centre.
#[inline]
fn from_cuboid(half: Vec3, rotation: Quat, offset: Point) -> (Point, f64) {
    // Most of a level's boxes are not turned.
    let (half, rotation) = (half.to_f64(), (rotation != Quat::IDENTITY).then(|| unit(rotation)));
    let local = rotation.map_or(offset, |rotation| rotation.unrotate(offset));
    let outside = local - local.at_most(half).at_least(-half);
    let distance = outside.length();
    let (normal, distance) =
        if distance > 1e-10 { (outside * (1.0 / distance), distance) } else { nearest_face(half, local) };
    (rotation.map_or(normal, |rotation| rotation.rotate(normal)), distance)
}

/// The nearest points of two segments, which may have no length (Ericson 2005, section 5.1.9).
#[inline]
pub(crate) fn nearest_on_segments([start, end]: [Point; 2], [from, to]: [Point; 2]) -> (Point, Point) {
    let (first, second, offset) = (end - start, to - from, from - start);
    let (square_a, square_b, alike) = (first.length_squared(), second.length_squared(), first.dot(second));
    let (ahead_a, ahead_b) = (offset.dot(first), offset.dot(second));
    let (per_a, per_b) = (square_a.inverse_or_zero(), square_b.inverse_or_zero());
    let skew = (square_a * square_b - alike * alike).inverse_or_zero();
    let along_a = ((ahead_a * square_b - ahead_b * alike) * skew).within(0.0, 1.0);
    let along_b = ((along_a * alike - ahead_b) * per_b).within(0.0, 1.0);
    let along_a = ((along_b * alike + ahead_a) * per_a).within(0.0, 1.0);
    (start + first * along_a, from + second * along_b)
}
