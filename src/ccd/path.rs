//! The ways that bodies came in the last step. A *place* is a course that does not move.

use crate::collide::Course;
use crate::math::{Point, Quaternion, Real, Vec3};
use crate::state::State;

/// A way has a bend if the two straight legs explain all but this share of how far they are from its chord.
const UNEXPLAINED: f64 = 0.25;

/// A course, and the shares of the step at which it starts and ends.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub course: Course,
    pub times: [f64; 2],
}

/// Where a body is now, from `origin`.
pub(super) fn present_place(state: &State, body: u32, origin: Point) -> Course {
    let pose = &state.bodies[body].pose;
    Course {
        pivot: state.centre_of_mass(body) - origin,
        ..Course::straight(pose.rotation, pose.position - origin, Point::zero())
    }
}

/// The chord of the way that a body came.
pub(super) fn last_course(state: &State, body: u32, origin: Point) -> Course {
    let (now, index) = (present_place(state, body, origin), state.bodies[body].active_motion());
    if !state.is_awake(index) {
        return now;
    }
    let (spin, shift) = (spin_of(state.motions[index].last_turn.to_f64()), state.travel[index as usize].last.to_f64());
    Course { shift, spin, ..place_at(&Course { shift: -shift, spin: -spin, ..now }, 1.0) }
}

/// The way itself, if the body set out by `before` in a step and was turned once to go by `after`, as in a bounce.
pub(super) fn bent(chord: &Course, before: Vec3, after: Vec3) -> Option<[Leg; 2]> {
    let (change, after) = ((before - after).to_f64(), after.to_f64());
    let time = ((chord.shift - after).dot(change) * change.length_squared().inverse_or_zero()).within(0.0, 1.0);
    let (unexplained, aside) = (chord.shift - after - change * time, change * (time * (1.0 - time)));
    (unexplained.length() < UNEXPLAINED * aside.length()).then(|| {
        let (first, second) = (during(chord, [0.0, time]), during(chord, [time, 1.0]));
        let (position, pivot, shift) = (second.position + aside, second.pivot + aside, second.shift - aside);
        [
            Leg { course: Course { shift: first.shift + aside, ..first }, times: [0.0, time] },
            Leg { course: Course { position, pivot, shift, ..second }, times: [time, 1.0] },
        ]
    })
}

pub(super) fn place_at(course: &Course, time: f64) -> Course {
    let (rotation, position) = course.at(time);
    Course { rotation, position, pivot: course.pivot + course.shift * time, shift: Point::zero(), spin: Point::zero() }
}

/// A part of a course, as a course of its own.
pub(super) fn during(course: &Course, [from, to]: [f64; 2]) -> Course {
    Course { shift: course.shift * (to - from), spin: course.spin * (to - from), ..place_at(course, from) }
}

/// The shortest course from one place to another.
pub(super) fn between(from: &Course, to: &Course) -> Course {
    let turn = to.rotation * from.rotation.inverse();
    let turn = if turn.w < 0.0 { Quaternion::from_parts(-turn.vector(), -turn.w) } else { turn };
    Course { shift: to.pivot - from.pivot, spin: spin_of(turn), ..*from }
}

/// Where a place is taken by a body that goes all along `carrier`.
pub(super) fn carried(place: &Course, carrier: &Course) -> Course {
    let turn = carrier.turn(1.0);
    let carry = |point: Point| carrier.pivot + carrier.shift + turn.rotate(point - carrier.pivot);
    Course { rotation: turn * place.rotation, position: carry(place.position), pivot: carry(place.pivot), ..*place }
}

fn spin_of(turn: Quaternion<f64>) -> Point {
    let sine = turn.vector().length();
    turn.vector() * (2.0 * libm::atan2(sine, turn.w) * sine.inverse_or_zero())
}
