//! A smooth curve through points, with a frame at each distance along it.
//!
//! It is a cubic spline over the chords' lengths, so its curvature has no jumps, and what rides on it feels no jolts.

use crate::api::{MAX_OFFSET, MAX_PATH_POINTS, MIN_SIZE, PathPoint, check};
use crate::error::{Cause, Error, Result};
use crate::math::{Frame, Point, Quat, Real, Vec3};
use crate::persist::{Digest, Hasher};
use std::f64::consts::TAU;

/// The spline's equations are diagonally dominant, so each iteration at least halves the error.
const SPLINE_ITERATIONS: usize = 40;
/// Newton's method needs two or three from a nearby start.
const MOST_NEWTON_STEPS: usize = 8;
/// The nodes and weights of Gauss's rule of five points, over 0 to 1.
const GAUSS: [(f64, f64); 5] = [
    (0.046910077030668, 0.118463442528095),
    (0.230765344947158, 0.239314335249683),
    (0.5, 0.284444444444444),
    (0.769234655052842, 0.239314335249683),
    (0.953089922969332, 0.118463442528095),
];

#[derive(Debug, PartialEq)]
pub(crate) struct Path {
    /// As they were given.
    pub points: Vec<PathPoint>,
    pub is_closed: bool,
    segments: Vec<Segment>,
}

/// A cubic in a parameter from 0 to 1.
#[derive(Debug, PartialEq)]
struct Segment {
    coefficients: [Point; 4],
    /// The distance along the path to its start.
    start: f64,
    length: f64,
    /// At each end.
    ups: [Point; 2],
}

/// The path at one distance.
pub(crate) struct Station {
    /// Its x is the tangent.
    pub frame: Frame,
    /// The radians that the frame turns for each metre, in its own axes: the Darboux vector.
    pub turning: Vec3,
}

impl Path {
    pub fn new(points: &[PathPoint], is_closed: bool) -> Result<Self> {
        check::count("points", points.len(), MAX_PATH_POINTS)?;
        check::each("points", points, |point| {
            check::vector_within("position", point.position, MAX_OFFSET)?;
            check::direction_or_zero("up", point.up)
        })?;
        let is_same = |a: &PathPoint, b: &PathPoint| {
            (a.position - b.position).length() <= MIN_SIZE.at_least(4.0 * f32::EPSILON * a.position.length())
        };
        let mut knots = points.to_vec();
        knots.dedup_by(|a, b| is_same(a, b));
        while is_closed && knots.len() > 1 && is_same(&knots[0], &knots[knots.len() - 1]) {
            knots.pop();
        }
        let least = 2 + usize::from(is_closed);
        if knots.len() < least {
            let message = format_args!("points has {} that differ; expected at least {least}", knots.len());
            return Err(Error::new(Cause::BadGeometry, message));
        }
        knots.extend(is_closed.then_some(knots[0]));
        let mut path = Path { points: points.to_vec(), is_closed, segments: spline(&knots, is_closed) };
        check::within("the length of points", path.length(), 0.0, MAX_OFFSET.into())?;
        path.set_ups(&knots);
        Ok(path)
    }

    pub fn length(&self) -> f64 {
        self.segments.last().map_or(0.0, |last| last.start + last.length)
    }

    /// A closed path counts whole laps, and an open one goes straight on past its ends.
    pub fn at(&self, distance: f64) -> Station {
        const NUDGE: f64 = 1e-3;
        let (segment, along, beyond) = self.locate(distance);
        let share = segment.share_at(along);
        let [before, [x, y], after] = [-NUDGE, 0.0, NUDGE].map(|nudge| segment.axes(share + nudge));
        let (z, per_metre) = (x.cross(y), (2.0 * NUDGE * segment.velocity(share).length()).inverse_or_zero());
        let [bend, roll] = [0, 1].map(|axis| (after[axis] - before[axis]) * per_metre);
        let position = (segment.position(share) + x * beyond).to_f32();
        Station {
            frame: Frame { position, rotation: Quat::from_axes(x.to_f32(), y.to_f32()) },
            turning: if beyond == 0.0 {
                Point::new(roll.dot(z), -bend.dot(z), bend.dot(y)).to_f32()
            } else {
                Vec3::ZERO
            },
        }
    }

    /// The distance at which the path is nearest to a point, in the stretch around `distance`. So a path may cross
    /// itself.
    pub fn follow(&self, point: Vec3, mut distance: f64) -> f64 {
        for _ in 0..MOST_NEWTON_STEPS {
            let (segment, along, beyond) = self.locate(distance);
            let share = segment.share_at(along);
            let tangent = segment.tangent(share);
            let ahead = (point.to_f64() - segment.position(share)).dot(tangent) - beyond;
            distance += if beyond == 0.0 { ahead.within(-self.stride(), self.stride()) } else { ahead };
            if ahead.abs() < 1e-4 * segment.length {
                break;
            }
        }
        distance
    }

    /// The same for a point that may have jumped. It leaves the stretch around `distance` only for one that is far
    /// nearer.
    pub fn find(&self, point: Vec3, distance: f64) -> f64 {
        let samples = self.segments.iter().flat_map(|segment| [0.0, 0.25, 0.5, 0.75].map(|share| (segment, share)));
        let away = |&(segment, share): &(&Segment, f64)| (segment.position(share) - point.to_f64()).length_squared();
        let nearest = samples.min_by(|a, b| away(a).total_cmp(&away(b)));
        let far = nearest.map_or(0.0, |(segment, share)| segment.start + segment.length_to(share));
        let laps = if self.is_closed { ((distance - far) / self.length()).round() } else { 0.0 };
        let [near, far] = [distance, far + laps * self.length()].map(|start| self.follow(point, start));
        let [near_gap, far_gap] = [near, far].map(|distance| (self.at(distance).frame.position - point).length());
        if far_gap < 0.5 * near_gap { far } else { near }
    }

    /// A search moves by no more than this at a time, so that it does not leap to another lap.
    fn stride(&self) -> f64 {
        0.25 * self.length()
    }

    /// The segment at a distance, how far along it that is, and how far past an end of the path.
    fn locate(&self, distance: f64) -> (&Segment, f64, f64) {
        let length = self.length();
        let (on_path, beyond) = match self.is_closed {
            true => (distance - (distance / length).floor() * length, 0.0),
            false => (distance.within(0.0, length), distance - distance.within(0.0, length)),
        };
        let segment = &self.segments[self.segments.partition_point(|segment| segment.start <= on_path).max(1) - 1];
        (segment, on_path - segment.start, beyond)
    }

    /// Carries an up along the path without rolling it, and then rolls it evenly between the knots that have their own.
    fn set_ups(&mut self, knots: &[PathPoint]) {
        let last = &self.segments[self.segments.len() - 1];
        let starts = self.segments.iter().map(|segment| (segment.start, segment.tangent(0.0)));
        let places: Vec<(f64, Point)> = starts.chain([(self.length(), last.tangent(1.0))]).collect();
        let mut carried = vec![square_to(places[0].1, Vec3::Y.to_f64())];
        for pair in places.windows(2) {
            carried.push(carry(carried[carried.len() - 1], pair[0].1, pair[1].1));
        }
        // The distance and the roll of each knot that has an up.
        let mut rolls: Vec<(f64, f64)> = Vec::new();
        for (index, (knot, &(distance, tangent))) in knots.iter().zip(&places).enumerate() {
            let is_seam = self.is_closed && (index == 0 || index + 1 == knots.len());
            let given = Some(knot.up.to_f64().across(tangent)).filter(|up| up.length() > 1e-3);
            if let Some(up) = given.or(is_seam.then_some(carried[0])) {
                let roll = libm::atan2(carried[index].cross(up).dot(tangent), carried[index].dot(up));
                let previous = rolls.last().map_or(roll, |last| last.1);
                rolls.push((distance, previous + libm::remainder(roll - previous, TAU)));
            }
        }
        let up_at = |index: usize| {
            let (distance, tangent) = places[index];
            let next = rolls.partition_point(|roll| roll.0 < distance);
            let roll = match (rolls.get(next.wrapping_sub(1)), rolls.get(next)) {
                (Some(from), Some(to)) => from.1 + (to.1 - from.1) * (distance - from.0) / (to.0 - from.0),
                (from, to) => from.or(to).map_or(0.0, |only| only.1),
            };
            let (sin, cos) = libm::sincos(roll);
            carried[index] * cos + tangent.cross(carried[index]) * sin
        };
        for (index, segment) in self.segments.iter_mut().enumerate() {
            segment.ups = [up_at(index), up_at(index + 1)];
        }
    }
}

/// An open spline is straight at its ends. The last knot of a closed one repeats its first.
fn spline(knots: &[PathPoint], is_closed: bool) -> Vec<Segment> {
    let chords: Vec<Point> =
        knots.windows(2).map(|pair| pair[1].position.to_f64() - pair[0].position.to_f64()).collect();
    let (count, lengths): (usize, Vec<f64>) = (chords.len(), chords.iter().map(|chord| chord.length()).collect());
    let mut bends = vec![Point::zero(); count + 1];
    for _ in 0..SPLINE_ITERATIONS {
        for knot in usize::from(!is_closed)..count {
            let before = (knot + count - 1) % count;
            let kink = (chords[knot] / lengths[knot] - chords[before] / lengths[before]) * 6.0;
            let others = bends[before] * lengths[before] + bends[knot + 1] * lengths[knot];
            bends[knot] = (kink - others) / (2.0 * (lengths[before] + lengths[knot]));
            bends[count] = bends[0];
        }
    }
    let mut start = 0.0;
    let segment = |index: usize| {
        let [from, to] = [index, index + 1].map(|knot| bends[knot] * (lengths[index] * lengths[index] / 6.0));
        let coefficients = [knots[index].position.to_f64(), chords[index] - from * 2.0 - to, from * 3.0, to - from];
        let mut segment = Segment { coefficients, start, length: 0.0, ups: Default::default() };
        segment.length = segment.length_to(1.0);
        start += segment.length;
        segment
    };
    (0..count).map(segment).collect()
}

impl Segment {
    fn position(&self, share: f64) -> Point {
        let [a, b, c, d] = self.coefficients;
        a + (b + (c + d * share) * share) * share
    }

    fn velocity(&self, share: f64) -> Point {
        let [_, b, c, d] = self.coefficients;
        b + (c * 2.0 + d * (3.0 * share)) * share
    }

    /// At a cusp, it is that of the chord.
    fn tangent(&self, share: f64) -> Point {
        let (velocity, chord) = (self.velocity(share), self.position(1.0) - self.position(0.0));
        if velocity.length_squared() > 1e-12 * chord.length_squared() { velocity } else { chord }.normalized()
    }

    fn length_to(&self, share: f64) -> f64 {
        share * GAUSS.iter().map(|(node, weight)| weight * self.velocity(node * share).length()).sum::<f64>()
    }

    /// The inverse of `length_to`.
    fn share_at(&self, length: f64) -> f64 {
        let mut share = length / self.length;
        for _ in 0..MOST_NEWTON_STEPS {
            let excess = self.length_to(share) - length;
            share = (share - excess / self.velocity(share).length().at_least(0.1 * self.length)).within(0.0, 1.0);
            if excess.abs() < 1e-5 * self.length {
                break;
            }
        }
        share
    }

    /// The tangent and the up.
    fn axes(&self, share: f64) -> [Point; 2] {
        let tangent = self.tangent(share);
        let [first, second] = [0, 1].map(|end| carry(self.ups[end], self.tangent(end as f64), tangent));
        [tangent, square_to(tangent, first + (second - first) * share)]
    }
}

/// Turns `up` by the least rotation that takes one tangent to another.
fn carry(up: Point, from: Point, to: Point) -> Point {
    square_to(to, up - (from + to) * (up.dot(to) / (1.0 + from.dot(to)).at_least(1e-9)))
}

/// The unit vector across `tangent` that is nearest to `hint`.
fn square_to(tangent: Point, hint: Point) -> Point {
    let across = hint.across(tangent);
    if across.length_squared() > 1e-12 { across.normalized() } else { tangent.tangents()[0] }
}

impl Digest for Path {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.field("is_closed", &self.is_closed);
        hasher.field("points", &self.points);
    }
}
