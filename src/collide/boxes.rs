//! Two boxes, which is the commonest pair of all, without a search for the closest features.
//!
//! The normal comes from the separating-axis test (Gottschalk et al. 1996). The result is kept only if it is provably
//! the one that the search would give.

use super::clip::{CROSSING, VERTEX_OF_A, VERTEX_OF_B, edge_id, tolerance, vertex_id};
use super::job::Job;
use super::motion::Twist;
use super::{Closest, Contact, ConvexPair, Transform, nearest_on_segments};
use crate::geometry::Core;
use crate::math::{Mat3, Point, Real, Vec3};

/// Faces whose normals agree to this cosine, about 2.5 degrees, lie flat on each other.
const FLAT: f64 = 0.999;
/// The way round a face, as the signs along its two axes.
const ROUND: [[f64; 2]; 4] = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];

/// Edges that cross at more than this sine, with both faces further than it from the normal, touch at one point.
const SKEW: f64 = 0.15;

/// How much of a pair's contact has been found.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Found {
    /// Only a plane that keeps the boxes out of each other's margin.
    Bound,
    Closest,
    Contacts,
}

/// Nothing if the pair needs the search.
#[inline]
pub(super) fn meet(
    pair: &ConvexPair,
    job: &Job,
    twist: &Twist,
    contacts: &mut Vec<Contact>,
) -> Option<(Closest, Found)> {
    let (Core::Cuboid { half: half_a }, Core::Cuboid { half: half_b }) = (pair.a.core, pair.b.core) else {
        return None;
    };
    let (halves, Transform { rotation, position }) = ([half_a.to_f64(), half_b.to_f64()], *pair.b_in_a);
    let spread = Mat3 { x: rotation.x.abs(), y: rotation.y.abs(), z: rotation.z.abs() };
    let gaps = [
        position.abs() - halves[0] - spread.apply(halves[1]),
        rotation.apply_transposed(position).abs() - halves[1] - spread.apply_transposed(halves[0]),
    ];
    let side = usize::from(gaps[1].largest() > gaps[0].largest());
    let (gap, axis) = (gaps[side].largest(), largest_axis(gaps[side]));
    let between = |normal: Point, distance: f64| {
        let normal = normal * 1.0_f64.copysign(normal.dot(position));
        Closest { distance, normal, on_a: normal * halves[0].dot(normal.abs()) }
    };
    let is_clear = |plane: &Closest| plane.distance >= job.reach || job.stays_clear(pair, plane, twist);
    let on_face = between(if side == 0 { unit_axis(axis) } else { rotation.columns()[axis] }, gap);
    if is_clear(&on_face) {
        return Some((on_face, Found::Bound));
    }
    let facing = if side == 0 { rotation.apply_transposed(on_face.normal) } else { on_face.normal };
    if facing.abs().largest() < FLAT
        && let Some((axes, normal, distance)) = widest_between_edges(halves, &spread, pair.b_in_a, gap)
    {
        let plane = between(normal, distance);
        return if is_clear(&plane) {
            Some((plane, Found::Bound))
        } else {
            on_edges(pair, halves, axes, plane, job, contacts)
        };
    }
    Some((on_faces(pair, halves, gaps, job.reach, contacts)?, Found::Contacts))
}

#[inline(always)]
fn unit_axis(axis: usize) -> Point {
    [Vec3::X, Vec3::Y, Vec3::Z][axis].to_f64()
}

/// The two axes whose edges are furthest apart, their common normal and that gap, if it is wider than `least`.
#[inline(always)]
fn widest_between_edges(
    halves: [Point; 2],
    spread: &Mat3<f64>,
    b: &Transform,
    least: f64,
) -> Option<([usize; 2], Point, f64)> {
    let (columns, spread, [a, own]) = (b.rotation.columns(), spread.columns(), halves);
    // Signed squares need no roots.
    let (mut best, mut axes) = (least * least.abs() + 1e-18, None);
    for (j, column) in columns.into_iter().enumerate() {
        let (k, l, size) = ((j + 1) % 3, (j + 2) % 3, spread[j]);
        let reach_of_a =
            Point::new(a.y * size.z + a.z * size.y, a.z * size.x + a.x * size.z, a.x * size.y + a.y * size.x);
        let gaps = column.cross(b.position).abs() - reach_of_a - spread[l] * own[k] - spread[k] * own[l];
        for i in 0..3 {
            let square = 1.0 - size[i] * size[i];
            if square > 1e-6 && gaps[i] * gaps[i].abs() > best * square {
                (best, axes) = (gaps[i] * gaps[i].abs() / square, Some([i, j]));
            }
        }
    }
    axes.map(|[i, j]| ([i, j], unit_axis(i).cross(columns[j]).normalized(), best.abs().sqrt().copysign(best)))
}

/// Nothing unless the edges along these axes that face each other across the plane do cross.
#[inline(always)]
fn on_edges(
    pair: &ConvexPair,
    halves: [Point; 2],
    axes: [usize; 2],
    plane: Closest,
    job: &Job,
    contacts: &mut Vec<Contact>,
) -> Option<(Closest, Found)> {
    let outward = [plane.normal, pair.b_in_a.rotation.apply_transposed(-plane.normal)];
    let edge = |side: usize| {
        let (mut ends, axis) = ([Point::zero(); 2], axes[side]);
        ends[0] = Point::from([0, 1, 2].map(|axis| halves[side][axis].copysign(outward[side][axis])));
        ends[1] = ends[0];
        (ends[0][axis], ends[1][axis]) = (halves[side][axis], -halves[side][axis]);
        ends
    };
    let ([from, to], own) = (edge(1), edge(0));
    let (on_a, on_b) = nearest_on_segments(own, [pair.b_in_a.apply(from), pair.b_in_a.apply(to)]);
    if (on_b - on_a - plane.normal * plane.distance).length_squared() > 1e-14 {
        return None;
    }
    // A neighbouring point could come down within the step only if the slope to it is gentle.
    let slope = SKEW + job.travel / halves[0].smallest().at_most(halves[1].smallest());
    let cosine = outward[0]
        .abs()
        .at_least(outward[1].abs())
        .largest()
        .at_least(pair.b_in_a.rotation.columns()[axes[1]][axes[0]].abs());
    if cosine * cosine > 1.0 - slope * slope {
        return Some((Closest { on_a, ..plane }, Found::Closest));
    }
    let number = |[from, to]: [Point; 2], kind: u32| {
        let id = |end: Point| {
            vertex_id(u32::from(end.x < 0.0) | u32::from(end.y < 0.0) << 1 | u32::from(end.z < 0.0) << 2, kind)
        };
        edge_id(id(from), id(to))
    };
    contacts.push(Contact::new(
        on_b,
        plane.distance,
        (number(own, VERTEX_OF_A) ^ number([from, to], VERTEX_OF_B)) | CROSSING,
    ));
    Some((Closest { on_a, ..plane }, Found::Contacts))
}

/// Appends the points under `margin` of a box on a face of the other, and returns the closest of them.
#[inline(always)]
fn on_faces(
    pair: &ConvexPair,
    [half_a, half_b]: [Point; 2],
    [gaps_a, gaps_b]: [Point; 2],
    margin: f64,
    contacts: &mut Vec<Contact>,
) -> Option<Closest> {
    let Transform { rotation, position } = *pair.b_in_a;
    let (gap_a, gap_b, shallow) = (gaps_a.largest(), gaps_b.largest(), pair.shallow_depth());
    let gap = gap_a.at_least(gap_b);
    if gap < -2.0 * shallow {
        return None;
    }
    // A keeps the job in a tie, so that aligned faces keep their ids.
    let is_on_b = gap_b > gap_a + tolerance(pair);
    let meeting = match is_on_b {
        false => Meeting::new([half_a, half_b], [gaps_a, gaps_b], pair.b_in_a, [VERTEX_OF_A, VERTEX_OF_B]),
        true => Meeting::new([half_b, half_a], [gaps_b, gaps_a], &pair.b_in_a.inverse(), [VERTEX_OF_B, VERTEX_OF_A]),
    };
    // An overlap with a second short way out must keep to its side, which only the search remembers.
    if meeting.side_gap > if gap < 0.0 { gap - shallow } else { 0.0 } || !meeting.may_touch_face() {
        return None;
    }

    let mut outline = Outline::default();
    meeting.cut(tolerance(pair), &mut outline);
    let deepest = outline.corners[..outline.count].iter().reduce(|a, b| if b.place.z < a.place.z { b } else { a })?;
    let lean = meeting.normal_at(deepest);
    let (normal, distance) = (meeting.to_box(lean), deepest.place.z * lean.z);
    let normal = if is_on_b { -rotation.apply(normal) } else { normal };
    let along = position.dot(normal) - half_a.dot(normal.abs()) - half_b.dot(rotation.apply_transposed(normal).abs());
    if lean.z < FLAT || distance >= margin || (distance - along).abs() > 0.01 * tolerance(pair) {
        return None;
    }
    let on_b = |corner: &Corner| {
        let height = meeting.half.z + if is_on_b { 0.0 } else { corner.place.z };
        let position = meeting.to_box(Point { z: height, ..corner.place });
        if is_on_b { pair.b_in_a.apply(position) } else { position }
    };
    for corner in outline.corners[..outline.count].iter().filter(|corner| corner.place.z * lean.z < margin) {
        contacts.push(Contact::new(on_b(corner), corner.place.z * lean.z, corner.id));
    }
    Some(Closest { distance: along, normal, on_a: on_b(deepest) - normal * along })
}

/// The lower face is a rectangle about the origin, and z is the height over it. The upper one is the other box's.
struct Meeting {
    /// The lower box's axis that z lies along, and in which direction.
    axis: usize,
    sign: f64,
    half: Point,
    /// The upper face: its centre, half of each side, and its inward unit normal.
    centre: Point,
    sides: [Point; 2],
    normal: Point,
    /// Of the corners of the lower and of the upper face.
    ids: [[u32; 4]; 2],
    /// The widest gap along the other axes of both boxes.
    side_gap: f64,
}

#[derive(Clone, Copy, Default)]
struct Corner {
    place: Point,
    id: u32,
    kind: Kind,
}

#[derive(Clone, Copy, Default)]
enum Kind {
    #[default]
    OfUpper,
    OfLower,
    /// Which of the upper face's sides crosses the rim, and the axis that it leaves along.
    Crossing(u8, u8),
}

#[derive(Default)]
struct Outline {
    corners: [Corner; 12],
    count: usize,
}

impl Outline {
    #[inline(always)]
    fn push(&mut self, place: Point, id: u32, kind: Kind) {
        self.corners[self.count] = Corner { place, id, kind };
        self.count += 1;
    }
}

/// The axes after `axis`, and then `axis`.
#[inline(always)]
fn rolled<T: Copy>([x, y, z]: [T; 3], axis: usize) -> [T; 3] {
    let twice = [x, y, z, x, y, z];
    [twice[axis % 3 + 1], twice[axis % 3 + 2], twice[axis % 3]]
}

#[inline(always)]
fn largest_axis(values: Point) -> usize {
    if values.z > values.x.at_least(values.y) { 2 } else { usize::from(values.y > values.x) }
}

/// Counter-clockwise from outside.
#[inline(always)]
fn corner_ids(axis: usize, is_negative: bool, kind: u32) -> [u32; 4] {
    let [first, second, own] = rolled([1, 2, 4], axis);
    let [first, second] = if is_negative { [second, first] } else { [first, second] };
    let id = |others: u32| vertex_id(others | if is_negative { own } else { 0 }, kind);
    [id(0), id(first), id(first | second), id(second)]
}

impl Meeting {
    /// The arrays are for the lower box and then the upper.
    #[inline(always)]
    fn new(halves: [Point; 2], gaps: [Point; 2], upper: &Transform, kinds: [u32; 2]) -> Self {
        let axis = largest_axis(gaps[0]);
        let sign = if upper.position[axis] < 0.0 { -1.0 } else { 1.0 };
        let local = |vector: Point| {
            let [x, y, z] = rolled(vector.to_array(), axis);
            Point::new(x, y, z * sign)
        };
        let axes = [local(upper.rotation.x), local(upper.rotation.y), local(upper.rotation.z)];
        let facing = largest_axis(Point::new(axes[0].z, axes[1].z, axes[2].z).abs());
        let ([first, second, third], size) = (rolled(axes, facing), rolled(halves[1].to_array(), facing));
        let (half, normal) = (Point::from(rolled(halves[0].to_array(), axis)), third * 1.0_f64.copysign(third.z));
        let ([a, b, _], [c, d, _]) = (rolled(gaps[0].to_array(), axis), rolled(gaps[1].to_array(), facing));
        let side_gap = a.at_least(b).at_least(if normal.z > FLAT { c.at_least(d) } else { f64::MIN });
        let [a, b, c, d] = corner_ids(axis, sign < 0.0, kinds[0]);
        Meeting {
            axis,
            sign,
            half,
            centre: local(upper.position) - normal * size[2] - Point::new(0.0, 0.0, half.z),
            sides: if third.z > 0.0 {
                [second * size[1], first * size[0]]
            } else {
                [first * size[0], second * size[1]]
            },
            normal,
            ids: [if sign < 0.0 { [a, d, c, b] } else { [a, b, c, d] }, corner_ids(facing, third.z > 0.0, kinds[1])],
            side_gap,
        }
    }

    #[inline(always)]
    fn to_box(&self, local: Point) -> Point {
        rolled([local.x, local.y, local.z * self.sign], (4 - self.axis) % 3).into()
    }

    /// Whether the faces lie flat, or the upper one's lowest corner is further inside the lower than it is deep.
    #[inline(always)]
    fn may_touch_face(&self) -> bool {
        let [first, second] = self.sides;
        let lowest = self.centre - first * 1.0_f64.copysign(first.z) - second * 1.0_f64.copysign(second.z);
        let inset = (self.half.x - lowest.x.abs()).at_most(self.half.y - lowest.y.abs());
        self.normal.z > FLAT || inset > (-lowest.z).at_least(0.0)
    }

    /// Finds the corners of the faces' overlap: each side of the upper is cut to the rectangle (Liang and Barsky 1984),
    /// and the rectangle's own corners are added. One within `tolerance` of the rim stays as it is, and keeps its id.
    #[inline(always)]
    fn cut(&self, tolerance: f64, outline: &mut Outline) {
        let ([first, second], rim) = (self.sides, [self.half.x + tolerance, self.half.y + tolerance]);
        let corners = [self.centre + first + second, self.centre - first + second];
        let corners = [corners[0], corners[1], self.centre - first - second, self.centre + first - second];
        let is_inside = |corner: &Point| (corner.x.abs() <= rim[0]) & (corner.y.abs() <= rim[1]);
        if corners.iter().all(is_inside) {
            return corners.iter().zip(self.ids[1]).for_each(|(&corner, id)| outline.push(corner, id, Kind::OfUpper));
        }
        let per_z = 1.0 / self.normal.z;
        let on_upper = |x: f64, y: f64| {
            let rise = self.normal.x * (self.centre.x - x) + self.normal.y * (self.centre.y - y);
            Point::new(x, y, self.centre.z + rise * per_z)
        };
        // A side that is parallel to the rim gets a huge rate, which keeps it wholly in or wholly out.
        let rate = |way: f64| -0.5 / way.abs().at_least(1e-30).copysign(way);
        let rates = [[rate(first.x), rate(first.y)], [rate(second.x), rate(second.y)]];
        for (side, &from) in corners.iter().enumerate() {
            let (to, ids) = (corners[(side + 1) % 4], self.ids[1]);
            let (mut enters, mut leaves) = ([0.0; 2], [0.0; 2]);
            for axis in 0..2 {
                let rate = if side < 2 { rates[side][axis] } else { -rates[side - 2][axis] };
                let (middle, half) = (-from[axis] * rate, rim[axis] * rate.abs());
                (enters[axis], leaves[axis]) = (middle - half, middle + half);
            }
            let (enter, leave) = (enters[0].at_least(enters[1]), leaves[0].at_most(leaves[1]));
            if is_inside(&from) {
                outline.push(from, ids[side], Kind::OfUpper);
            } else if !is_inside(&to) && enter.at_least(0.0) >= leave.at_most(1.0) {
                continue;
            }
            for (end, at, axis) in [(&from, enter, enters[1] > enters[0]), (&to, leave, leaves[1] < leaves[0])] {
                if !is_inside(end) {
                    let place = from + (to - from) * at.within(0.0, 1.0);
                    let edge = if axis { 2 * usize::from(place.y < 0.0) } else { 3 - 2 * usize::from(place.x < 0.0) };
                    let id = edge_id(self.ids[0][edge], self.ids[0][(edge + 1) % 4])
                        ^ edge_id(ids[side], ids[(side + 1) % 4]);
                    let place =
                        on_upper(place.x.within(-self.half.x, self.half.x), place.y.within(-self.half.y, self.half.y));
                    outline.push(place, id | CROSSING, Kind::Crossing(side as u8 % 2, axis.into()));
                }
            }
        }
        let area = (first.x * second.y - first.y * second.x).abs();
        // The same way round as the upper face.
        for corner in if self.sign < 0.0 { [0, 1, 2, 3] } else { [0, 3, 2, 1] } {
            let ([x, y], id) = (ROUND[corner], self.ids[0][corner]);
            let (across, along) = (x * rim[0] - self.centre.x, y * rim[1] - self.centre.y);
            let reach = |side: Point| (across * side.y - along * side.x).abs();
            if reach(first).at_least(reach(second)) < area {
                outline.push(on_upper(x * self.half.x, y * self.half.y), id, Kind::OfLower);
            }
        }
    }

    /// The normal that the features of a corner have in common.
    #[inline(always)]
    fn normal_at(&self, corner: &Corner) -> Point {
        match corner.kind {
            Kind::OfUpper => Point::new(0.0, 0.0, 1.0),
            Kind::OfLower => self.normal,
            Kind::Crossing(side, axis) => {
                let side = self.sides[usize::from(side)];
                let normal =
                    if axis == 0 { Point::new(-side.z, 0.0, side.x) } else { Point::new(0.0, -side.z, side.y) };
                normal.normalized() * 1.0_f64.copysign(normal.z)
            }
        }
    }
}
