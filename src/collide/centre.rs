//! Sweeps the centre of a piece, where the depth of its overlap says too little.
//!
//! An overlap that is deep already says nothing of a thin piece's side. And one that has been pressed into a surface
//! meets the next triangle from the side or the back, so it could slide out under that.

use super::impact::{Impact, STRIDE};
use super::{Closest, Goal, MovingPair, Polytope, SKIN};
use crate::geometry::{Convex, Core, Triangle};
use crate::math::{Point, Real};

/// The centre's way is taken as straight for this many radians, which bows it by 0.1 mm for each metre of lever.
const PACE: f64 = STRIDE / 8.0;
const MOST_PACES: f64 = 32.0;

impl MovingPair<'_> {
    /// When the centre of the piece on one side comes too near to the other.
    pub(super) fn impact_of_centre(mut self, side: usize, until: f64, goal: Goal, scratch: &mut Polytope) -> Impact {
        let mut courses = self.courses.map(|course| *course);
        courses[side].position += courses[side].rotation.rotate(self.pieces[side].core.centre());
        self.pieces[side] = Convex { core: Core::Point, rounding: 0.0 };
        let goal = Goal { keeps_apart: true, ..goal };
        MovingPair { courses: courses.each_ref(), ..self }.first_impact(until, goal, scratch)
    }

    /// Where the second piece's centre is in the first's frame.
    #[inline]
    fn centre_at(&self, time: f64) -> Point {
        self.courses[0].view_of(self.courses[1], time).apply(self.pieces[1].core.centre())
    }

    /// When the second piece's centre gets half way to where the contacts of the first, a triangle, would lose it: the
    /// back of the skin, or the plane if that has two sides. All of a surface's triangles see the same way, so it
    /// cannot slip between them.
    pub(super) fn impact_in_skin(&self, triangle: &Triangle, until: f64) -> Option<Impact> {
        let mut from = self.centre_at(0.0);
        let is_reversed = triangle.two_sided && (from - triangle.corners[0]).dot(triangle.area()) < 0.0;
        let triangle = if is_reversed { triangle.reversed() } else { *triangle };
        let front = triangle.area().normalized();
        let height = |point: Point| (point - triangle.corners[0]).dot(front);
        let (lost, half_way) =
            if triangle.two_sided { (0.0, 0.5 * self.pieces[1].thickness()) } else { (-SKIN, -0.5 * SKIN) };
        // One that is deeper already may sink a little, so that it can slide. That is a tenth of what is left at half way,
        // and then ever less of it: a fixed share would bring what is pressed on to within rounding in a second.
        let left = height(from) - lost;
        let share = (left * (half_way - lost).inverse_or_zero()).at_most(1.0);
        let level = (height(from) - 0.1 * left * share * share * share).at_most(half_way);
        let mut walls = [(front, triangle.corners[0].dot(front) + level); 4];
        for (edge, wall) in walls[..3].iter_mut().enumerate() {
            let [start, end] = triangle.edge(edge);
            let outward = (end - start).cross(front).normalized();
            // Behind a valley, the skins of two triangles leave a gap.
            let overhang = if triangle.creases[edge].widest_cosine() < 1.0 { Triangle::CRACK } else { SKIN };
            *wall = (outward, start.dot(outward) + overhang);
        }
        let angle = self.courses[0].spin.length() + self.courses[1].spin.length();
        let paces = (angle / PACE).at_most(MOST_PACES) as u32 + 1;
        for pace in 0..paces {
            let time_at = |share: f64| (f64::from(pace) + share) / f64::from(paces);
            let to = self.centre_at(time_at(1.0));
            if let Some(share) = entry(&walls, from, to) {
                let (time, point) = (time_at(share), from + (to - from) * share);
                let closest = Closest { distance: height(point), normal: front, on_a: point - front * height(point) };
                return (time < until && height(point) > -SKIN).then_some(Impact {
                    is_hit: true,
                    time,
                    closest,
                    began_past_goal: false,
                });
            }
            from = to;
        }
        None
    }
}

/// The share of a straight way at which it is first behind all of some planes.
fn entry(planes: &[(Point, f64)], from: Point, to: Point) -> Option<f64> {
    let (mut first, mut last) = (0.0, 1.0);
    for &(normal, offset) in planes {
        let [start, end] = [from, to].map(|point| point.dot(normal) - offset);
        match (start > 0.0, end > 0.0) {
            (true, true) => return None,
            (true, false) => first = (start / (start - end)).at_least(first),
            (false, true) => last = (start / (start - end)).at_most(last),
            (false, false) => {}
        }
    }
    (first <= last).then_some(first)
}
