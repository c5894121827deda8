//! The contact points of two convex pieces: the corners of the region where their facing sides overlap.

use super::{Closest, Contact, ConvexPair, nearest_on_segments};
use crate::geometry::{Core, Face};
use crate::math::{Point, Real, Vector};
use crate::simd::Pack;

/// The id of the closest point, when it is no corner of the overlap.
const CLOSEST_ID: u32 = 0;

/// A face that is steeper to the normal than this cosine cannot say where a point above it lands.
pub(super) const STEEPEST: f64 = 0.05;
/// The gap that a lane gives a point which is not there. It is beyond any real one.
pub(super) const ABSENT: f32 = 1e9;
/// Each lane's number.
pub(super) const PLACES: Pack = Pack([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);

#[derive(Clone, Copy)]
struct Corner {
    position: Point,
    id: u32,
    /// The id of the edge that leaves it.
    edge: u32,
}

/// Scratch space.
#[derive(Default)]
pub(super) struct Clipper {
    faces: [Face; 2],
    polygon: Vec<Corner>,
    clipped: Vec<Corner>,
    /// Whether the last `contacts_along` found the pieces near, and no flat face on either that it could use.
    pub lacked_face: bool,
}

impl Clipper {
    /// Appends the points with a gap under `margin`, the closest one among them. `bearings` are the places and ids of
    /// those that last carried load. Returns whether the surface between the points may lie lower than they do.
    #[inline]
    pub fn contacts(
        &mut self,
        pair: &ConvexPair,
        closest: &Closest,
        margin: f64,
        bearings: impl Iterator<Item = (Point, u32)>,
        contacts: &mut Vec<Contact>,
    ) -> bool {
        let start = contacts.len();
        let is_uneven = self.overlap(pair, closest, false, margin, bearings, contacts);
        let allowance = 4.0 * pair.tolerance() + 0.02 * tolerance(pair);
        if !contacts[start..].iter().any(|contact| contact.gap <= closest.distance + allowance) {
            // On an uneven face it may be kept as a bearing, beside a later closest point.
            let place = closest.on_a.dot(Point::new(1.0, 0.7, 0.3)) as f32;
            let id = if self.has_uneven_face() { edge_id(place.to_bits(), 0) | CROSSING } else { CLOSEST_ID };
            contacts.push(Contact::new(closest.on_b(), closest.distance, id));
        }
        is_uneven
    }

    /// The same along any normal, by which the pieces are `distance` apart, and without a closest point. `known` keeps
    /// B's face from one call to the next, and says whether it is there yet.
    #[inline]
    pub fn contacts_along(
        &mut self,
        pair: &ConvexPair,
        (normal, distance): (Point, f64),
        known: Option<&mut (Face, bool)>,
        margin: f64,
        bearings: impl Iterator<Item = (Point, u32)>,
        contacts: &mut Vec<Contact>,
    ) -> bool {
        let closest = Closest { distance, normal, on_a: Point::zero() };
        self.lacked_face = distance < margin;
        match known {
            _ if distance >= margin => false,
            None => self.overlap(pair, &closest, false, margin, bearings, contacts),
            Some((face, is_there)) => {
                std::mem::swap(face, &mut self.faces[1]);
                let is_uneven = self.overlap(pair, &closest, *is_there, margin, bearings, contacts);
                std::mem::swap(face, &mut self.faces[1]);
                *is_there = !matches!(pair.a.core, Core::Point);
                is_uneven
            }
        }
    }

    #[inline]
    fn has_uneven_face(&self) -> bool {
        self.faces[0].is_uneven | self.faces[1].is_uneven
    }

    /// Appends the corners of the overlap of the facing sides, seen along the normal.
    #[inline]
    fn overlap(
        &mut self,
        pair: &ConvexPair,
        closest: &Closest,
        has_face_of_b: bool,
        margin: f64,
        bearings: impl Iterator<Item = (Point, u32)>,
        contacts: &mut Vec<Contact>,
    ) -> bool {
        if matches!(pair.a.core, Core::Point) || matches!(pair.b.core, Core::Point) {
            self.faces.iter_mut().for_each(|face| face.is_uneven = false);
            return false;
        }
        let normal = closest.normal;
        let (rounding_a, rounding_b) = (f64::from(pair.a.rounding), f64::from(pair.b.rounding));
        self.find_faces(pair, normal, has_face_of_b);
        let ([a, b], is_uneven) = (&self.faces, self.has_uneven_face());
        let is_sampled = is_uneven | a.is_curved | b.is_curved;
        let alignment = |face: &Face| if face.corners.len() > 2 { face.normal.dot(normal).abs() } else { 0.0 };
        let (alignment_a, alignment_b) = (alignment(a), alignment(b));
        let mut emit = |on_b: Point, gap: f64, id: u32, is_kept: bool| {
            let (position, gap) = (on_b - normal * rounding_b, gap - rounding_a - rounding_b);
            if gap < margin {
                contacts.push(Contact { position, gap, id, is_kept });
            }
        };
        if alignment_a.at_least(alignment_b) < STEEPEST {
            if let ([(start, _), (end, _)], [(from, _), (to, _)]) = (&a.corners[..], &b.corners[..]) {
                for (on_a, on_b, id) in side_by_side([*start, *end], [*from, *to]).into_iter().flatten() {
                    let (offset, along) = (on_b - on_a, (on_b - on_a).dot(normal));
                    if (offset - normal * along).length() <= 20.0 * tolerance(pair) {
                        emit(on_b, along, id << 2, false);
                    }
                }
            }
            return is_sampled;
        }
        self.lacked_face = false;
        // Either face gives the same points, so A keeps the job unless it is clearly the worse. An uneven one has no
        // plane.
        let merit = |face: &Face, alignment: f64| if face.is_uneven { alignment.at_most(STEEPEST) } else { alignment };
        let side = usize::from(alignment_a < STEEPEST || merit(b, alignment_b) > merit(a, alignment_a) + 0.2);
        self.cut(side, if side == 0 { normal } else { -normal }, tolerance(pair) * if is_uneven { 1e-3 } else { 1.0 });
        let reference = &self.faces[side];
        let slope = reference.normal * (1.0 / if side == 0 { alignment_a } else { alignment_b });
        let on_faces = |position: Point| {
            let gap = (position - reference.corners[0].0).dot(slope);
            (if side == 0 { position } else { position + normal * gap }, gap)
        };
        if is_uneven {
            self.on_uneven_faces(pair, normal, side, &on_faces, bearings, &mut emit);
            // On a flat face that holds all of the uneven one, its vertices are the whole truth.
            let is_own = |corner: &Corner| corner.id & 3 == [VERTEX_OF_B, VERTEX_OF_A][side];
            return reference.is_uneven || !self.polygon.iter().all(is_own);
        }
        // Over a steep face, a capsule's side is nearer than it looks along the normal.
        let (rounding, is_steep) = (rounding_a + rounding_b, alignment_a.at_least(alignment_b) < 0.95);
        let widest = if is_steep && rounding > 0.0 { closest.distance + 1.1 * rounding } else { f64::MAX };
        for corner in &self.polygon {
            let (on_b, gap) = on_faces(corner.position);
            if gap <= widest {
                emit(on_b, gap, corner.id, false);
            }
        }
        is_sampled
    }

    /// Between uneven faces the load may be anywhere in the overlap. So besides its corners, this measures the vertices
    /// within it and the places that bore load before.
    #[inline(never)]
    fn on_uneven_faces(
        &self,
        pair: &ConvexPair,
        normal: Point,
        side: usize,
        on_faces: &dyn Fn(Point) -> (Point, f64),
        bearings: impl Iterator<Item = (Point, u32)>,
        emit: &mut dyn FnMut(Point, f64, u32, bool),
    ) {
        let (incident, down) = (&self.faces[1 - side], pair.b_in_a.rotation.apply_transposed(-normal));
        let mut measure = |position: Point, id: u32, is_on_incident: bool, is_kept: bool| {
            let (mut on_b, gap) = on_faces(position);
            let mut on_a = on_b - normal * gap;
            if self.faces[0].is_uneven && !(side == 1 && is_on_incident) {
                on_a += normal * pair.a.core.rise(on_a, normal);
            }
            if self.faces[1].is_uneven && !(side == 0 && is_on_incident) {
                on_b -= normal * pair.b.core.rise(pair.b_in_a.undo(on_b), down);
            }
            emit(on_b, (on_b - on_a).dot(normal), id, is_kept);
        };
        for corner in &self.polygon {
            measure(corner.position, corner.id, corner.id & 3 == [VERTEX_OF_B, VERTEX_OF_A][side], false);
        }
        // A flat incident face has no `rise`, so a place is first put on it.
        let on_incident = |place: Point| match incident.corners[..] {
            _ if incident.is_uneven => place,
            [(from, _), (to, _)] => nearest_on_segments([from, to], [place, place]).0,
            _ => {
                let speed = incident.normal.dot(normal);
                place
                    + normal
                        * ((incident.corners[0].0 - place).dot(incident.normal)
                            * speed
                            * (speed * speed).inverse_or_zero())
            }
        };
        for (owner, face) in self.faces.iter().enumerate() {
            for &(vertex, id) in face.inner.iter().filter(|(vertex, _)| self.covers(*vertex, normal, 0.0)) {
                measure(if owner == side { on_incident(vertex) } else { vertex }, id, owner != side, false);
            }
        }
        for (place, id) in
            bearings.filter(|&(place, id)| id & 3 == CROSSING && self.covers(place, normal, tolerance(pair)))
        {
            measure(on_incident(place), id, false, true);
        }
    }

    /// Whether a point is within `slop` of the overlap, seen along the normal.
    fn covers(&self, point: Point, normal: Point, slop: f64) -> bool {
        let (flat, mut turns) = (|vector: Point| vector - normal * vector.dot(normal), [false; 2]);
        for (from, to) in self.polygon.iter().zip(self.polygon.iter().cycle().skip(1)) {
            let (edge, offset) = (flat(to.position - from.position), flat(point - from.position));
            let along = (offset.dot(edge) * edge.length_squared().inverse_or_zero()).within(0.0, 1.0);
            if (offset - edge * along).length_squared() <= slop * slop + 1e-14 {
                return true;
            }
            let turn = edge.cross(offset).dot(normal);
            turns = [turns[0] | (turn < -1e-18), turns[1] | (turn > 1e-18)];
        }
        turns[0] != turns[1]
    }

    /// Leaves the facing sides of both cores in A's frame, with ids in place of their vertices' numbers.
    #[inline]
    fn find_faces(&mut self, pair: &ConvexPair, normal: Point, has_face_of_b: bool) {
        let ([a, b], placed) = (&mut self.faces, pair.b_in_a);
        pair.a.core.face(normal, a);
        a.corners.iter_mut().for_each(|corner| corner.1 = vertex_id(corner.1, VERTEX_OF_A));
        a.inner.iter_mut().for_each(|corner| corner.1 = vertex_id(corner.1, VERTEX_OF_A));
        if has_face_of_b {
            return;
        }
        pair.b.core.face(placed.rotation.apply_transposed(-normal), b);
        b.normal = placed.rotation.apply(b.normal);
        let place = |corner: &mut (Point, u32)| *corner = (placed.apply(corner.0), vertex_id(corner.1, VERTEX_OF_B));
        b.corners.iter_mut().for_each(place);
        b.inner.iter_mut().for_each(place);
    }

    /// Leaves in `polygon` the part of the other face that is over face `side`, seen along `up` (Sutherland and
    /// Hodgman 1974). A corner within `tolerance` of an edge stays as it is, so that aligned faces keep their ids.
    #[inline]
    fn cut(&mut self, side: usize, up: Point, tolerance: f64) {
        let (reference, incident) = (&self.faces[side].corners, &self.faces[1 - side].corners);
        self.polygon.clear();
        for (index, &(position, id)) in incident.iter().enumerate() {
            let next = incident.get(index + 1).unwrap_or(&incident[0]);
            self.polygon.push(Corner { position, id, edge: edge_id(id, next.1) });
        }
        let count = reference.len();
        let (mut before, mut start) = (reference[count - 2], reference[count - 1]);
        for (index, &end) in reference.iter().enumerate() {
            let outward = (end.0 - start.0).cross(up);
            let allowance = tolerance * outward.abs().largest();
            let height = |corner: &Corner| (corner.position - start.0).dot(outward);
            if self.polygon.iter().fold(false, |any, corner| any | (height(corner) > allowance)) {
                let edge = edge_id(start.1, end.1);
                let after = reference.get(index + 1).unwrap_or(&reference[0]);
                let crossing = |from: &Corner, to: &Corner, [low, high]: [f64; 2], edge_after: u32| Corner {
                    position: from.position + (to.position - from.position) * (low / (low - high)),
                    id: match from.edge {
                        other if other == edge_id(before.1, start.1) => start.1,
                        other if other == edge_id(end.1, after.1) => end.1,
                        other => (other ^ edge) | CROSSING,
                    },
                    edge: edge_after,
                };
                self.clipped.clear();
                // A segment has one edge, not two.
                let is_segment = self.polygon.len() == 2;
                for (at, from) in self.polygon.iter().enumerate() {
                    let to = self.polygon.get(at + 1).unwrap_or(&self.polygon[0]);
                    let heights = [height(from), height(to)];
                    if heights[0] <= allowance {
                        let leaves_here = heights[0] >= -allowance && heights[1] > allowance;
                        self.clipped.push(Corner { edge: if leaves_here { edge } else { from.edge }, ..*from });
                        if heights[0] < -allowance && heights[1] > allowance {
                            self.clipped.push(crossing(from, to, heights, if is_segment { from.edge } else { edge }));
                        }
                    } else if heights[1] < -allowance && !is_segment {
                        self.clipped.push(crossing(from, to, heights, from.edge));
                    }
                }
                std::mem::swap(&mut self.polygon, &mut self.clipped);
                if self.polygon.is_empty() {
                    return;
                }
            }
            (before, start) = (start, end);
        }
    }
}

/// Corners that are nearer to an edge than this count as on it.
#[inline(always)]
pub(super) fn tolerance(pair: &ConvexPair) -> f64 {
    let [a, b] = [pair.a.thickness(), pair.b.thickness()];
    let size = if a == 0.0 || b == 0.0 { a + b } else { a.at_most(b) };
    (1e-3 * size).within(1e-6, 1e-3)
}

/// The two ends of the stretch along which nearly parallel segments lie side by side: a point of each, and an id.
#[inline]
pub(super) fn side_by_side([start, end]: [Point; 2], [from, to]: [Point; 2]) -> Option<[(Point, Point, u32); 2]> {
    let (first, second) = (end - start, to - from);
    let (square, alike) = (first.length_squared(), first.dot(second));
    if alike * alike <= 0.98 * square * second.length_squared() {
        return None;
    }
    let [begin, finish] = [from, to].map(|point| (point - start).dot(first) / square);
    let [low, high] = [begin, finish].map(|along| along.within(0.0, 1.0));
    let end_at = |along: f64, id| (start + first * along, from + second * ((along - begin) / (finish - begin)), id);
    ((high - low).abs() > 1e-3).then(|| [end_at(low, 1), end_at(high, 2)])
}

/// The low two bits of an id.
pub(super) const VERTEX_OF_A: u32 = 1;
pub(super) const VERTEX_OF_B: u32 = 2;
pub(super) const CROSSING: u32 = 3;

#[inline(always)]
pub(super) fn vertex_id(number: u32, kind: u32) -> u32 {
    number << 2 | kind
}

#[inline(always)]
pub(super) fn is_vertex_of_b(id: u32) -> bool {
    id & 3 == VERTEX_OF_B
}

/// The same in either direction.
#[inline(always)]
pub(super) fn edge_id(from: u32, to: u32) -> u32 {
    (from.min(to) << 16 ^ from.max(to)).wrapping_mul(0x9E37_79B1).rotate_left(13)
}

/// Seen along z. It is positive if the second points to the left of the first.
#[inline(always)]
pub(super) fn flat_cross<F: Real>(a: Vector<F>, b: Vector<F>) -> F {
    a.x * b.y - a.y * b.x
}
