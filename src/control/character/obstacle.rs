//! One convex piece that is near a character, and how far the capsule is from it.
//!
//! Places are the capsule's displacement from where the move began, in world axes. Points are relative to where the
//! lower end of its core was then.

use crate::collide::{ConvexPair, Course, Polytope, nearest_on_segments};
use crate::geometry::{Convex, Core, Label};
use crate::math::{Aabb, Point, Quaternion, Real, Vec3};
use crate::state::State;

/// The margin that a character keeps from what cannot yield, in metres. A clearance is a distance less this.
pub(super) const GAP: f64 = 5e-4;

#[derive(Clone, Copy)]
pub(super) struct Capsule {
    /// Of the core's middle.
    pub course: Course,
    pub up: Point,
    pub length: f64,
    pub radius: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The level.
    Fixed,
    /// Another character. It is as firm as the level, except to one that is being shoved.
    Character,
    /// A kinematic body on the move.
    Driven,
    Dynamic,
}

impl Role {
    /// Whether a character's own sweeps keep it out, even where it follows the solver.
    #[inline]
    pub fn is_firm(self) -> bool {
        matches!(self, Role::Fixed | Role::Character)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Triangle {
        corners: [Point; 3],
        face: Point,
        is_two_sided: bool,
    },
    /// A piece only lives while it is visited, so it is kept as its number among the collider's pieces in `bounds`.
    Solid {
        bounds: Aabb,
        number: u32,
        rotation: Quaternion<f64>,
        position: Point,
    },
}

/// A plane of separation: the clearance at any place is at least its height above this.
#[derive(Clone, Copy)]
struct Bound {
    normal: Point,
    offset: f64,
}

impl Bound {
    const NONE: Self = Bound { normal: Point::new(0.0, 0.0, 0.0), offset: f64::MIN };

    #[inline]
    fn at(&self, place: Point) -> f64 {
        self.normal.dot(place) + self.offset
    }
}

pub(super) struct Obstacle {
    pub collider: u32,
    pub body: u32,
    pub label: Label,
    pub role: Role,
    pub belt: Vec3,
    form: Form,
    /// A triangle's own plane, and the plane of the last measurement. They spare most measurements.
    bounds: [Bound; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub clearance: f64,
    /// Out of the obstacle.
    pub normal: Point,
    pub point: Point,
}

impl Obstacle {
    #[inline]
    pub fn new(collider: u32, body: u32, label: Label, role: Role, form: Form, capsule: &Capsule) -> Self {
        let mut obstacle = Obstacle { collider, body, label, role, belt: Vec3::ZERO, form, bounds: [Bound::NONE; 2] };
        if let Form::Triangle { corners, face, .. } = form {
            let normal = if face.dot(capsule.course.position - corners[0]) < 0.0 { -face } else { face };
            let lowest = (normal.dot(capsule.up) * capsule.length).negative_part();
            obstacle.bounds[0] = Bound { normal, offset: lowest - normal.dot(corners[0]) - capsule.radius - GAP };
        }
        obstacle
    }

    /// Whether the clearance is known to be at least `least` all the way between two places.
    #[inline]
    pub fn is_clear(&self, from: Point, to: Point, least: f64) -> bool {
        self.bounds.iter().any(|bound| (bound.at(from) >= least) & (bound.at(to) >= least))
    }

    /// The back of a one-sided triangle stops nothing.
    #[inline]
    pub fn faces(&self, normal: Point) -> bool {
        !matches!(self.form, Form::Triangle { face, is_two_sided: false, .. } if face.dot(normal) < -1e-3)
    }

    pub fn measure(&mut self, state: &State, capsule: &Capsule, place: Point, scratch: &mut Polytope) -> Nearest {
        let mut nearest = match &self.form {
            Form::Triangle { corners, face, .. } => {
                to_triangle([place, place + capsule.up * capsule.length], corners, *face)
            }
            &Form::Solid { ref bounds, number, rotation, position } => {
                let course = Course { rotation, position, ..capsule.course };
                let own = Course { position: capsule.course.position + place, ..capsule.course };
                let core = Convex { core: Core::Segment { half_length: 0.5 * capsule.length as f32 }, rounding: 0.0 };
                let (mut count, mut found) = (0, None);
                state.colliders[self.collider].shape().pieces_in(bounds, &mut |piece| {
                    if count == number {
                        let pair = ConvexPair { a: piece.convex, b: core, b_in_a: &course.view_of(&own, 0.0) };
                        found = Some(pair.closest(f64::MAX, scratch));
                    }
                    count += 1;
                });
                let closest = found.expect("the same bounds give the same pieces");
                Nearest {
                    clearance: closest.distance,
                    normal: course.rotation.rotate(closest.normal),
                    point: course.position + course.rotation.rotate(closest.on_a),
                }
            }
        };
        // A dynamic body must be touched, or the solver would not feel a slow push.
        nearest.clearance -= capsule.radius + if self.role == Role::Dynamic { 0.0 } else { GAP };
        self.bounds[1] = Bound { normal: nearest.normal, offset: nearest.clearance - nearest.normal.dot(place) };
        nearest
    }
}

/// From a segment. One that goes through the triangle leaves it by the side that has more of it.
fn to_triangle(ends: [Point; 2], corners: &[Point; 3], face: Point) -> Nearest {
    let &[a, b, c] = corners;
    let edges = [(a, b, face.cross(b - a)), (b, c, face.cross(c - b)), (c, a, face.cross(a - c))];
    let heights = [face.dot(ends[0] - a), face.dot(ends[1] - a)];
    let side = if heights[0] + heights[1] < 0.0 { -1.0 } else { 1.0 };
    let lower = usize::from(side * heights[1] < side * heights[0]);
    let (height, upper_height) = (side * heights[lower], side * heights[1 - lower]);
    let point = if height >= 0.0 {
        ends[lower] - face * heights[lower]
    } else {
        ends[lower] + (ends[1 - lower] - ends[lower]) * (height / (height - upper_height))
    };
    if edges.iter().all(|&(from, _, inward)| inward.dot(point - from) >= 0.0) {
        return Nearest { clearance: height, normal: face * side, point };
    }
    let (mut least, mut offset, mut point) = (f64::MAX, face, point);
    for &(from, to, inward) in &edges {
        // Only an edge that part of the segment is outside can be the nearest.
        if inward.dot(ends[0] - from).at_most(inward.dot(ends[1] - from)) > 1e-12 {
            continue;
        }
        let (on_segment, on_edge) = nearest_on_segments(ends, [from, to]);
        let square = (on_segment - on_edge).length_squared();
        if square < least {
            (least, offset, point) = (square, on_segment - on_edge, on_edge);
        }
    }
    match least.sqrt() {
        distance if distance > 1e-9 && least < f64::MAX => {
            Nearest { clearance: distance, normal: offset * (1.0 / distance), point }
        }
        _ => Nearest { clearance: height, normal: face * side, point },
    }
}
