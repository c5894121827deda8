//! Which side of a triangle a piece is on, and which normals the triangle may push it with.
//!
//! A triangle alone would push sideways at each of its edges. Here a normal may lean over an edge only as far as the
//! surface folds away there; past that, the triangle pushes along its own normal.

use super::distance::edge_of;
use super::floors::GENTLE;
use super::{Closest, ConvexPair, PairCache, Polytope, nearest_on_segments};
use crate::geometry::{Core, Crease, Triangle};
use crate::math::{Point, Real, both};

/// A piece whose centre is no further than this behind a triangle, in metres, has been pressed in from the front. It
/// covers what a contact sags and a sweep lets pass.
pub(crate) const SKIN: f64 = 1.5e-3;
/// An overlap whose way out is within this cosine of a triangle's normal is on its front, wherever the centre is.
const FRONTAL: f64 = 0.5;
/// Metres that are lost in placing a triangle.
const ROUNDING: f64 = 1e-6;

/// Two convex pieces, each of which may be a triangle of a surface.
#[derive(Clone, Copy)]
pub(super) struct Pieces<'a> {
    pub pair: ConvexPair<'a>,
    pub triangles: [Option<&'a Triangle>; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub closest: Closest,
    /// The one to push with.
    pub normal: Point,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// The normal is that of the closest features.
    Closest,
    /// Those are on a false edge, and the normal is that of its face.
    Face,
    /// The same in an overlap. Either the piece has sunk into a floor of small triangles or it is pressing on the side
    /// of a ledge, and only the other triangles can tell which.
    Sunk,
}

impl Pieces<'_> {
    /// How they touch, or else how far they must at least move to do so. `last` has the features of the last search,
    /// which are likely to be those of the visitor again at the next triangle.
    #[inline]
    pub fn touch(&self, limit: f64, last: &mut PairCache, scratch: &mut Polytope) -> Result<Touch, f64> {
        let pair = &self.pair;
        if let [Some(triangle), None] = self.triangles {
            let (front, corner, rounding) =
                (triangle.area().normalized(), triangle.corners[0], f64::from(pair.b.rounding));
            let is_behind = (pair.b_in_a.apply(pair.b.core.centre()) - corner).dot(front) < 0.0;
            let up = if is_behind { -front } else { front };
            let lowest = pair.lowest_of_b(up);
            let height = (lowest - corner).dot(up);
            let is_ignored = is_behind && !triangle.two_sided;
            if height - rounding >= limit || (is_ignored && height > SKIN) {
                return Err(if is_ignored { height - SKIN } else { height - rounding });
            }
            if height >= 0.0 && !is_ignored && is_over(triangle, front, lowest) {
                let closest = Closest { distance: height - rounding, normal: up, on_a: lowest - up * height };
                return Ok(Touch { closest, normal: up, kind: Kind::Closest });
            }
            if height > ROUNDING && !is_ignored && matches!(pair.b.core, Core::Point | Core::Segment { .. }) {
                let closest = beside_edges(triangle, front, pair);
                return self.righted(closest).filter(|_| closest.distance < limit).ok_or(closest.distance);
            }
        }
        *last = if let [Some(_), None] = self.triangles { edge_of(*last) } else { PairCache::default() };
        let closest = pair.nearest(limit, last, scratch);
        if closest.distance >= limit {
            return Err(closest.distance);
        }
        self.pressed_together(closest).or_else(|| self.righted(closest)).ok_or(closest.distance)
    }

    /// Two triangles that lie face to face, as when one mesh is put down on another, may be just behind each other.
    #[inline]
    fn pressed_together(&self, closest: Closest) -> Option<Touch> {
        let [Some(a), Some(b)] = self.triangles else { return None };
        let fronts = [a.area().normalized(), -self.pair.b_in_a.rotation.apply(b.area().normalized())];
        let (normal, facing) = (fronts[usize::from(a.two_sided)], fronts[0].dot(fronts[1]));
        let facing = if a.two_sided != b.two_sided { facing.abs() } else { facing };
        let distance = self.pair.gap_along(normal);
        let is_pressed = (-SKIN..ROUNDING).contains(&distance) && closest.distance < distance.abs() + ROUNDING;
        (is_pressed && facing > FRONTAL && !(a.two_sided && b.two_sided)).then_some(Touch {
            closest: Closest { distance, normal, ..closest },
            normal,
            kind: Kind::Face,
        })
    }

    /// Nothing if either is behind the other's one side.
    #[inline]
    pub fn righted(&self, closest: Closest) -> Option<Touch> {
        let ConvexPair { a, b, b_in_a } = self.pair;
        let are_apart = closest.distance + f64::from(a.rounding + b.rounding) > 0.0;
        let (mut touch, has_inside) = (
            Touch { closest, normal: closest.normal, kind: Kind::Closest },
            self.triangles.iter().any(Option::is_none),
        );
        for side in [1, 0] {
            let Some(mut triangle) = self.triangles[side].copied() else { continue };
            let (outward, centre) = match side {
                0 => (closest.normal, b_in_a.apply(b.core.centre())),
                _ => (b_in_a.rotation.apply_transposed(-closest.normal), b_in_a.undo(a.core.centre())),
            };
            let mut front = triangle.area().normalized();
            let (up, height) = (outward.dot(front), (centre - triangle.corners[0]).dot(front));
            let clearly = if are_apart { Crease::TOLERANCE } else { FRONTAL };
            let is_in_front = up > clearly || (height >= 0.0 && !(triangle.two_sided && are_apart && up < -clearly));
            if !is_in_front && triangle.two_sided {
                (triangle, front) = (triangle.reversed(), -front);
            } else if !is_in_front && (height < -SKIN || !has_inside) {
                return None;
            }
            let is_pressed_in = !is_in_front && !triangle.two_sided;
            if is_pressed_in || !allows(&triangle, front, outward) {
                let normal = if side == 0 { front } else { -b_in_a.rotation.apply(front) };
                touch =
                    Touch { closest, normal, kind: if are_apart && !is_pressed_in { Kind::Face } else { Kind::Sunk } };
            }
        }
        Some(touch)
    }
}

/// For a ball or a capsule whose core is clear of a triangle's plane, and lowest beside the triangle.
#[inline]
fn beside_edges(triangle: &Triangle, front: Point, pair: &ConvexPair) -> Closest {
    let ends = both([0, 1], |end| pair.b_in_a.apply(pair.b.core.vertex(end)));
    let (mut on_a, mut between, mut least) = (Point::zero(), front, f64::MAX);
    for edge in 0..3 {
        let (corner, outward) = (triangle.corners[edge], outward(triangle, front, edge));
        if (ends[0] - corner).dot(outward).at_least((ends[1] - corner).dot(outward)) >= -ROUNDING * ROUNDING {
            let (on_edge, on_core) = nearest_on_segments(triangle.edge(edge), ends);
            let square = (on_core - on_edge).length_squared();
            if square < least {
                (on_a, between, least) = (on_edge, on_core - on_edge, square);
            }
        }
    }
    Closest { distance: least.sqrt() - f64::from(pair.b.rounding), normal: between.normalized(), on_a }
}

/// For a query: the closest features of a triangle and a shape that overlaps it, on either side. Where the way out
/// would be over a false edge, it is along the normal instead.
pub(crate) fn shortest_way_out(pair: &ConvexPair, triangle: &Triangle, closest: Closest) -> Closest {
    let triangles = [Some(&Triangle { two_sided: true, ..*triangle }), None];
    match (Pieces { pair: *pair, triangles }).righted(closest) {
        Some(Touch { normal, kind: Kind::Face | Kind::Sunk, .. }) => {
            Closest { distance: pair.gap_along(normal), normal, ..closest }
        }
        _ => closest,
    }
}

/// Whether no edge is open, or a ridge that folds by more than this cosine.
#[inline]
pub(super) fn is_smooth(triangle: &Triangle, cosine: f64) -> bool {
    triangle.creases.iter().all(|crease| crease.widest_cosine() >= cosine)
}

/// Whether the edge that `way` leans over most is at the foot of a steep neighbour, seen from the side that `up` is on.
pub(super) fn leads_into_valley(triangle: &Triangle, up: Point, way: Point) -> bool {
    let front = triangle.area().normalized();
    let lean = |edge: usize| outward(triangle, front, edge).normalized().dot(way);
    let edge = (1..3).fold(0, |best, edge| if lean(edge) > lean(best) { edge } else { best });
    let crease = triangle.creases[edge];
    let from_behind = if front.dot(up) > 0.0 { crease.reversed() } else { crease };
    crease != Crease::OPEN && lean(edge) > GENTLE && from_behind.widest_cosine() < GENTLE
}

/// In the plane and away from the triangle, as long as the edge.
#[inline(always)]
fn outward(triangle: &Triangle, front: Point, edge: usize) -> Point {
    let [from, to] = triangle.edge(edge);
    (to - from).cross(front)
}

#[inline(always)]
fn is_over(triangle: &Triangle, front: Point, point: Point) -> bool {
    (0..3).all(|edge| (point - triangle.corners[edge]).dot(outward(triangle, front, edge)) <= 0.0)
}

/// Whether a contact on the triangle's furthest feature along the unit `normal` may have that normal.
fn allows(triangle: &Triangle, front: Point, normal: Point) -> bool {
    let [a, b, c] = triangle.corners;
    let heights = [0.0, (b - a).dot(normal), (c - a).dot(normal)];
    let (top, up) = (heights[0].at_least(heights[1]).at_least(heights[2]), normal.dot(front));
    let mut allowed = up > Crease::TOLERANCE * Crease::TOLERANCE - 1.0;
    for (edge, crease) in triangle.creases.into_iter().enumerate() {
        let outward = outward(triangle, front, edge);
        let length = outward.length();
        let (lean, allowance) = (normal.dot(outward) / length, Crease::TOLERANCE * length);
        let [from, to] = both([heights[edge], heights[(edge + 1) % 3]], |height| height >= top - allowance);
        if lean > Crease::TOLERANCE && (from || to) {
            let within = up >= crease.widest_cosine() * (up * up + lean * lean).sqrt();
            if from && to {
                return within;
            }
            allowed &= within;
        }
    }
    allowed
}
