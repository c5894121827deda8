//! When two moving convex pieces first meet: shape casts, and times of impact with rotation.
//!
//! Each round finds the closest features, and moves on until the plane between them no longer keeps the pieces apart.
//! That never steps past an impact, and for straight motion it is Newton's method on the distance.

use super::transform::unit;
use super::{Closest, ConvexPair, PairCache, Polytope, Transform};
use crate::geometry::Convex;
use crate::math::{Frame, Point, Quat, Quaternion, Real};

/// A graze converges slowly. After this many rounds it counts as a hit.
const MOST_ROUNDS: usize = 48;
/// A turning pair's gap is sampled this many radians apart, so it can dip unseen by under 1% of a shape's reach.
pub(super) const STRIDE: f64 = 0.25;
const MOST_STRIDES: f64 = 64.0;

/// How a frame moves in a unit of time: its pivot goes straight, and it turns evenly about that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    pub rotation: Quaternion<f64>,
    pub position: Point,
    pub pivot: Point,
    pub shift: Point,
    /// The axis times the angle.
    pub spin: Point,
}

impl Course {
    #[inline]
    pub fn straight(rotation: Quat, position: Point, shift: Point) -> Self {
        Course { rotation: unit(rotation), position, pivot: position, shift, spin: Point::zero() }
    }

    /// The course of a frame that this one carries.
    #[inline]
    pub fn carry(&self, frame: &Frame) -> Self {
        let position = self.position + self.rotation.rotate(frame.position.to_f64());
        Course { rotation: self.rotation * unit(frame.rotation), position, ..*self }
    }

    /// The rotation and the position at some time.
    #[inline]
    pub fn at(&self, time: f64) -> (Quaternion<f64>, Point) {
        if self.spin == Point::zero() || time == 0.0 {
            return (self.rotation, self.position + self.shift * time);
        }
        let turn = self.turn(time);
        (turn * self.rotation, self.pivot + self.shift * time + turn.rotate(self.position - self.pivot))
    }

    #[inline]
    pub fn placed_at(&self, time: f64) -> Transform {
        let (rotation, position) = self.at(time);
        Transform { rotation: rotation.to_matrix(), position }
    }

    /// The rotation since time 0.
    #[inline]
    pub fn turn(&self, time: f64) -> Quaternion<f64> {
        let half = self.spin * (0.5 * time);
        let square = half.length_squared();
        if square < 0.01 {
            // The series are good to 3e-13 here.
            let sine_share = 1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0)));
            let cosine = 1.0 - square * (0.5 - square * (1.0 / 24.0 - square * (1.0 / 720.0)));
            return Quaternion::from_parts(half * sine_share, cosine);
        }
        let angle = square.sqrt();
        let (sine, cosine) = libm::sincos(angle);
        Quaternion::from_parts(half * (sine / angle), cosine)
    }

    /// Where `other` lies in this frame at some time.
    #[inline]
    pub fn view_of(&self, other: &Course, time: f64) -> Transform {
        let ((rotation, position), (other_rotation, other_position)) = (self.at(time), other.at(time));
        let back = rotation.inverse();
        Transform { rotation: (back * other_rotation).to_matrix(), position: back.rotate(other_position - position) }
    }
}

/// The distance at which two pieces count as having met, in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    /// Negative to let them sink in.
    pub distance: f64,
    /// If given, pieces that start at or past the distance meet only once they are this much deeper.
    pub deepening: Option<f64>,
    /// How far short of the distance the search may stop.
    pub tolerance: f64,
    /// Whether pieces that start apart meet at the depth before they touch or, if they are nearer, soon.
    pub keeps_apart: bool,
}

impl Goal {
    pub fn touch(tolerance: f64) -> Self {
        Goal { distance: 0.0, deepening: None, tolerance, keeps_apart: false }
    }

    /// Sinking in by `depth`, which pieces that rest or slide on each other never do.
    pub fn sink(depth: f64) -> Self {
        Goal { distance: -depth, deepening: Some(0.25 * depth), tolerance: 0.05 * depth, keeps_apart: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub is_hit: bool,
    /// Of the hit. For a miss, the time whose closest normal keeps the pieces apart from then on.
    pub time: f64,
    /// In A's frame at that time.
    pub closest: Closest,
    /// Whether they overlapped at time 0 by twice what a goal of sinking allows, or by half their thickness.
    /// They are then not followed.
    pub began_past_goal: bool,
}

/// Two convex pieces on their courses.
#[derive(Clone, Copy)]
pub(crate) struct MovingPair<'a> {
    pub pieces: [Convex<'a>; 2],
    pub courses: [&'a Course; 2],
}

impl MovingPair<'_> {
    /// The first meeting from time 0 to `until`.
    pub fn first_impact(&self, until: f64, goal: Goal, scratch: &mut Polytope) -> Impact {
        self.first_impact_from(PairCache::default(), until, goal, scratch)
    }

    /// The same, for pieces whose closest features at time 0 are known.
    pub(super) fn first_impact_from(
        &self,
        mut cache: PairCache,
        until: f64,
        mut goal: Goal,
        scratch: &mut Polytope,
    ) -> Impact {
        let ([a, b], [first, second]) = (self.pieces, self.courses);
        let angle = first.spin.length() + second.spin.length();
        let shift = first.rotation.unrotate(second.shift - first.shift);
        let (mut time, mut target, mut last_normal) = (0.0, goal.distance, Point::zero());
        // Thin pieces can pass through each other without ever overlapping by much.
        let is_thin = goal.deepening.is_some() && a.thickness() + b.thickness() < -2.0 * goal.distance;
        for round in 1.. {
            // A cache would keep to the side by which the pieces came to overlap, and overstate the depth.
            if target < 0.0 {
                cache = PairCache::default();
            }
            let b_in_a = first.view_of(second, time);
            let closest = ConvexPair { a, b, b_in_a: &b_in_a }.track(f64::MAX, &mut cache, scratch);
            if let (1, Some(deepening)) = (round, goal.deepening) {
                target = target.at_most(closest.distance - deepening);
                if goal.keeps_apart && closest.distance > 0.0 {
                    target = (0.9 * closest.distance).at_most(-goal.distance);
                    goal.tolerance = goal.tolerance.at_most(0.05 * target);
                } else if goal.keeps_apart {
                    // One that is inside sinks ever less, or step by step it would pass the middle and be pushed through.
                    let share = (1.0 + 2.0 * closest.distance / (a.thickness() + b.thickness())).at_least(0.1);
                    target = closest.distance - deepening * share * share * share;
                    goal.tolerance = goal.tolerance.at_most(0.2 * (closest.distance - target));
                }
                let is_deep = closest.distance < (2.0 * goal.distance).at_least(-0.5 * (a.thickness() + b.thickness()));
                if is_deep && !goal.keeps_apart {
                    return Impact { is_hit: false, time, closest, began_past_goal: true };
                }
            }
            if is_thin && std::mem::replace(&mut last_normal, closest.normal).dot(closest.normal) < -0.5 {
                return self.first_impact(until, Goal::touch(goal.tolerance), scratch);
            }
            if closest.distance <= target + goal.tolerance || round == MOST_ROUNDS {
                return Impact { is_hit: true, time, closest, began_past_goal: false };
            }
            let next = if angle == 0.0 {
                let (clearance, closing) = (closest.distance - target, -shift.dot(closest.normal));
                if closing > 0.0 { time + clearance / closing } else { f64::INFINITY }
            } else {
                // The plane belongs to whichever piece has a face in it, so try it as fixed in each.
                let span = Span { from: time, until, stride: (STRIDE / angle).at_least(until / MOST_STRIDES) };
                let gap = |direction: Point, is_in_b: bool| {
                    move |time: f64| self.gap_along(direction, is_in_b, time) - target
                };
                let with_a = span.last_clear(closest.distance - target, goal.tolerance, gap(closest.normal, false));
                let in_b = b_in_a.rotation.apply_transposed(closest.normal);
                match with_a > until {
                    true => with_a,
                    false => {
                        span.last_clear(closest.distance - target, goal.tolerance, gap(in_b, true)).at_least(with_a)
                    }
                }
            };
            if next > until && !(is_thin && time < until && self.gap_along(closest.normal, false, until) < 0.0) {
                return Impact { is_hit: false, time, closest, began_past_goal: false };
            }
            time = next.at_most(until);
        }
        unreachable!()
    }

    /// The gap along a unit direction that is fixed in one of the pieces.
    fn gap_along(&self, direction: Point, is_in_b: bool, time: f64) -> f64 {
        let ([a, b], b_in_a) = (self.pieces, self.courses[0].view_of(self.courses[1], time));
        let normal = if is_in_b { b_in_a.rotation.apply(direction) } else { direction };
        ConvexPair { a, b, b_in_a: &b_in_a }.gap_along(normal)
    }
}

struct Span {
    from: f64,
    until: f64,
    stride: f64,
}

impl Span {
    /// The last time before `clearance`, which starts at `start`, first turns negative. Infinite if it never does.
    fn last_clear(&self, start: f64, tolerance: f64, clearance: impl Fn(f64) -> f64) -> f64 {
        let mut clear = (self.from, start);
        let mut blocked = loop {
            if clear.0 >= self.until {
                return f64::INFINITY;
            }
            let time = (clear.0 + self.stride).at_most(self.until);
            match clearance(time) {
                left if left >= 0.0 => clear = (time, left),
                left => break (time, left),
            }
        };
        // False position is quick, and bisection every other round makes it sure.
        for round in 0..32 {
            if clear.1 <= 0.5 * tolerance {
                break;
            }
            let share = if round % 2 == 0 { (clear.1 - 0.25 * tolerance) / (clear.1 - blocked.1) } else { 0.5 };
            let time = clear.0 + (blocked.0 - clear.0) * share;
            match clearance(time) {
                left if left >= 0.0 => clear = (time, left),
                left => blocked = (time, left),
            }
        }
        clear.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Geometry;
    use crate::math::{Vec3, random::Random};

    fn random_shape(random: &mut Random, size: f32) -> Geometry {
        let half = random.vector(0.05, 1.0) * size;
        match random.below(4) {
            0 => Geometry::sphere(half.x),
            1 => Geometry::capsule(half.x, half.y),
            2 => Geometry::cuboid(half),
            _ => Geometry::hull(&[(); 12].map(|()| random.vector(-size, size))),
        }
        .unwrap()
    }

    /// The oracle samples the distance all along the motion.
    #[test]
    fn the_first_impact_agrees_with_sampling() {
        const SAMPLES: u32 = 400;
        let (mut random, mut scratch, mut counts) = (Random::new(11), Polytope::default(), [0; 2]);
        for trial in 0..600 {
            let size = [0.01, 1.0, 1e4][trial % 3];
            let shapes = [(); 2].map(|()| random_shape(&mut random, size));
            let pieces = shapes.each_ref().map(|shape| shape.shape().convex().unwrap());
            let start = random.direction() * 4.5 * size;
            let shift = (random.vector(-2.0, 2.0) * size - start) * 1.5;
            let courses = [(Vec3::ZERO, Vec3::ZERO), (start, shift)].map(|(position, shift)| Course {
                spin: (random.vector(-2.0, 2.0) * (trial % 2) as f32).to_f64(),
                ..Course::straight(random.rotation(), position.to_f64(), shift.to_f64())
            });
            let (size, pair) = (f64::from(size), MovingPair { pieces, courses: courses.each_ref() });
            let impact = pair.first_impact(1.0, Goal::touch(1e-5 * size), &mut scratch);
            let mut distance = |time: f64| {
                let b_in_a = &courses[0].view_of(&courses[1], time);
                ConvexPair { a: pieces[0], b: pieces[1], b_in_a }.closest(f64::MAX, &mut scratch).distance / size
            };
            let (end, unseen) = (if impact.is_hit { impact.time } else { 1.0 }, [1e-5, 0.02][trial % 2]);
            for sample in 0..=SAMPLES {
                let least = distance(end * f64::from(sample) / f64::from(SAMPLES));
                assert!(least > -unseen, "trial {trial} passed an overlap of {least}");
            }
            assert!(!impact.is_hit || distance(impact.time) < 1e-3, "trial {trial} stopped short");
            counts[usize::from(impact.is_hit)] += 1;
        }
        assert!(counts[0] > 100 && counts[1] > 100, "{counts:?}");
    }
}
