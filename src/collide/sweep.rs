//! When two moving shapes of any kind first meet, piece by piece.

use super::impact::{Impact, STRIDE};
use super::{ConvexPair, Course, Goal, MovingPair, Polytope, SKIN, Transform};
use crate::geometry::{BoxSweep, Convex, Piece, Shape, Triangle};
use crate::math::{Frame, Point, Real, Vec3};

/// See `for_each_visitor`.
type Visit<'a> = dyn FnMut(&Piece, &Course, &Shape, &Course, &BoxSweep, f32) + 'a;

/// Two shapes on their courses, over one unit of time.
#[derive(Clone, Copy)]
pub(crate) struct MovingShapes<'a> {
    pub shapes: [&'a Shape; 2],
    pub courses: [&'a Course; 2],
}

/// In the axes of the courses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub time: f64,
    pub distance: f64,
    /// Unit, from the first shape to the second.
    pub normal: Point,
    pub position: Point,
    pub materials: [u16; 2],
    /// Whether only a centre was followed, which turning does not bring nearer.
    pub is_of_centre: bool,
}

impl MovingShapes<'_> {
    /// The first meeting before `until` that `accepts` agrees to. A one-sided triangle is not met from behind.
    pub fn first_strike(
        &self,
        mut until: f64,
        goal: Goal,
        scratch: &mut Polytope,
        accepts: &mut dyn FnMut(&Strike) -> bool,
    ) -> Option<Strike> {
        let (mut first, swapped) = (None, self.is_swapped());
        self.for_each_visitor(goal.distance, &mut |visitor, course, host, host_course, sweep, length| {
            let mut way: Option<Way> = None;
            // The centre of such a piece can get behind a triangle before the overlap is as deep as the goal.
            let is_thin = goal.deepening.is_some()
                && !swapped
                && visitor.triangle.is_none()
                && visitor.convex.thickness() < SKIN - goal.distance;
            host.pieces_along(sweep, length * until as f32, &mut |piece, so_far| {
                if let Some(triangle) = piece.triangle {
                    let way = match way {
                        Some(ref way) if (way.frame, way.until) == (piece.frame, until) => way,
                        _ => way.insert(Way::new(piece.frame, host_course, course, until)),
                    };
                    if way.is_clear_of(triangle, visitor.convex, goal) {
                        return so_far;
                    }
                }
                let piece_course = host_course.carry(&piece.frame);
                let pair = MovingPair { pieces: [piece.convex, visitor.convex], courses: [&piece_course, course] };
                let is_strike = |impact: &Impact| {
                    let normal = impact.closest.normal;
                    let in_visitor =
                        || course.at(impact.time).0.unrotate(piece_course.at(impact.time).0.rotate(-normal));
                    let is_back = |it: &Triangle, outward: Point| !it.two_sided && it.area().dot(outward) <= 0.0;
                    impact.is_hit
                        && impact.time < until
                        && !piece.triangle.is_some_and(|it| is_back(it, normal))
                        && !visitor.triangle.is_some_and(|it| is_back(it, in_visitor()))
                };
                let whole = pair.first_impact(until, goal, scratch);
                // To stop a thin piece where it touches already would hold it there for ever.
                let is_stuck = is_thin && piece.triangle.is_some() && whole.time == 0.0;
                let is_whole = !is_stuck && is_strike(&whole);
                let of_centre = match piece.triangle {
                    // One that has pierced a triangle beside its edge overlaps it little, wherever its centre goes.
                    Some(triangle) if is_thin => {
                        pair.impact_in_skin(triangle, if is_whole { whole.time } else { until })
                    }
                    _ => (!is_whole && whole.began_past_goal)
                        .then(|| pair.impact_of_centre(usize::from(!swapped), until, goal, scratch)),
                };
                let (is_of_centre, impact) = (of_centre.is_some(), of_centre.or(is_whole.then_some(whole)));
                let Some(impact) = impact.filter(is_strike) else { return so_far };
                let (rotation, position) = piece_course.at(impact.time);
                let mut strike = Strike {
                    time: impact.time,
                    distance: impact.closest.distance,
                    normal: rotation.rotate(impact.closest.normal),
                    position: position + rotation.rotate(impact.closest.on_a),
                    materials: [piece.label.material, visitor.label.material],
                    is_of_centre,
                };
                if swapped {
                    strike.normal = -strike.normal;
                    strike.materials.reverse();
                }
                if accepts(&strike) {
                    (first, until) = (Some(strike), strike.time);
                }
                length * until as f32
            });
        });
        first
    }

    /// Whether the shapes are nearer than `distance` at time 0.
    pub fn are_within(&self, distance: f64, scratch: &mut Polytope) -> bool {
        let mut is_near = false;
        self.for_each_visitor(distance, &mut |visitor, course, host, host_course, sweep, _| {
            if is_near {
                return;
            }
            host.pieces_in(&sweep.bounds(0.0), &mut |piece| {
                is_near = is_near || {
                    let b_in_a = &host_course.carry(&piece.frame).view_of(course, 0.0);
                    let pair = ConvexPair { a: piece.convex, b: visitor.convex, b_in_a };
                    pair.closest(distance + 1e-6, scratch).distance < distance
                };
            });
        });
        is_near
    }

    /// The children of each that are nearest to the other at time 0, among those within `distance`.
    pub fn nearest_children(&self, distance: f64, scratch: &mut Polytope) -> [u32; 2] {
        let mut nearest = (distance, [u32::MAX; 2]);
        self.for_each_visitor(distance, &mut |visitor, course, host, host_course, sweep, _| {
            host.pieces_in(&sweep.bounds(0.0), &mut |piece| {
                let b_in_a = &host_course.carry(&piece.frame).view_of(course, 0.0);
                let closest =
                    ConvexPair { a: piece.convex, b: visitor.convex, b_in_a }.closest(distance + 1e-6, scratch);
                let children = [piece.label.child, visitor.label.child];
                nearest = if (closest.distance, children) < nearest { (closest.distance, children) } else { nearest };
            });
        });
        if self.is_swapped() { [nearest.1[1], nearest.1[0]] } else { nearest.1 }
    }

    /// The simpler shape visits the other, which is the host. Unless they are swapped, the host is the first.
    fn is_swapped(&self) -> bool {
        let rank = |shape: &Shape| (shape.convex().is_none(), !shape.is_solid(), matches!(shape, Shape::Plane { .. }));
        rank(self.shapes[0]) < rank(self.shapes[1])
    }

    /// Gives each piece of the visitor with its course, the host with its own, and a sweep in the host's frame that
    /// covers the piece's way, with its length.
    fn for_each_visitor(&self, distance: f64, visit: &mut Visit) {
        let side = usize::from(self.is_swapped());
        let (host, host_course, visitor) = (self.shapes[side], self.courses[side], self.shapes[1 - side]);
        let shift = host_course.rotation.unrotate(self.courses[1 - side].shift - host_course.shift);
        let length = shift.length();
        let direction = if length > 0.0 { (shift / length).to_f32() } else { Vec3::X };
        visitor.all_pieces(&mut |piece| {
            let course = self.courses[1 - side].carry(&piece.frame);
            // A host of one piece is not searched.
            if host.convex().is_some() {
                let sweep = BoxSweep { origin: Vec3::ZERO, direction, half: Vec3::ZERO };
                return visit(piece, &course, host, host_course, &sweep, length as f32);
            }
            let placed = host_course.view_of(&course, 0.0);
            let axes = placed.rotation.transposed().columns();
            let extreme = |sign: f64| {
                let along = |axis: Point| piece.convex.core.extent(axis * sign) * sign;
                Point::new(along(axes[0]), along(axes[1]), along(axes[2]))
            };
            let (lower, upper) = (extreme(-1.0), extreme(1.0));
            let (centre, half) = (placed.position + (lower + upper) * 0.5, (upper - lower) * 0.5);
            let in_world = host_course.position + host_course.rotation.rotate(centre);
            let swing = |course: &Course, further: f64| {
                course.spin.length().at_most(2.0) * ((in_world - course.pivot).length() + half.length() + further)
            };
            let own_swing = swing(&course, 0.0);
            let padding = f64::from(piece.convex.rounding)
                + distance.at_least(0.0)
                + own_swing
                + swing(host_course, length + own_swing)
                + 1e-6 * centre.abs().largest();
            let sweep = BoxSweep { origin: centre.to_f32(), direction, half: (half + Point::splat(padding)).to_f32() };
            visit(piece, &course, host, host_course, &sweep, length as f32);
        });
    }
}

/// Where a visitor is in the frame of a surface, at times so close that it goes nearly straight from each to the next.
struct Way {
    frame: Frame,
    until: f64,
    places: [Transform; Self::MOST_PLACES],
    /// 1 if it turns too fast to be followed.
    count: usize,
}

impl Way {
    const MOST_PLACES: usize = 5;
    /// In metres, between two places.
    const MOST_BOW: f64 = 0.005;
    /// Planes through a triangle's edges are tried as separators, at these cosines and sines from its own.
    const LEANS: [(f64, f64); 2] = [(0.96, 0.28), (0.28, 0.96)];

    fn new(frame: Frame, host: &Course, visitor: &Course, until: f64) -> Self {
        let surface = host.carry(&frame);
        // A straight way is bowed in the frame of a surface that turns, by a quarter of the angle times its length.
        let bow = 0.25 * surface.spin.length() * (visitor.shift - surface.shift).length();
        let rate = ((surface.spin.length() + visitor.spin.length()) / STRIDE).at_least((bow / Self::MOST_BOW).sqrt());
        let strides = 1 + (rate * until).at_most(1e3) as usize;
        let count = if strides < Self::MOST_PLACES { strides + 1 } else { 1 };
        let mut places = [surface.view_of(visitor, 0.0); Self::MOST_PLACES];
        for (stride, place) in places[..count].iter_mut().enumerate().skip(1) {
            *place = surface.view_of(visitor, until * stride as f64 / strides as f64);
        }
        Way { frame, until, places, count }
    }

    /// Whether some plane keeps the visitor from a triangle all the way.
    #[inline]
    fn is_clear_of(&self, triangle: &Triangle, visitor: Convex, goal: Goal) -> bool {
        let face = triangle.area().normalized();
        let height = (self.places[0].apply(visitor.core.centre()) - triangle.corners[0]).dot(face);
        let is_behind = height < if triangle.two_sided { 0.0 } else { -SKIN };
        // A two-sided triangle has no skin, so the centre must not reach it.
        let least = if triangle.two_sided { goal.distance.at_least(-0.5 * visitor.thickness()) } else { goal.distance };
        let normal = if is_behind { -face } else { face };
        let separates = |axis: Point, through: Point| {
            self.places[..self.count].iter().rev().all(|placed| {
                let lowest = placed.apply(visitor.core.support(placed.rotation.apply_transposed(-axis)).0);
                (lowest - through).dot(axis) - f64::from(visitor.rounding) > least
            })
        };
        let is_beside = |edge: usize| {
            let [from, to] = triangle.edge(edge);
            let outward = (to - from).cross(face);
            (self.places[self.count - 1].position - from).dot(outward) > 0.0 && {
                let outward = outward.normalized();
                Self::LEANS.iter().any(|&(cosine, sine)| separates(normal * cosine + outward * sine, from))
            }
        };
        self.count > 1 && (separates(normal, triangle.corners[0]) || (0..3).any(is_beside))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::MESH_TWO_SIDED;
    use crate::geometry::{Core, Geometry};
    use crate::math::random::Random;

    /// The oracle tries every triangle at many times, with no culling.
    #[test]
    fn a_sweep_through_scattered_triangles_agrees_with_sampling() {
        const SAMPLES: u32 = 60;
        let (mut random, mut scratch, mut counts) = (Random::new(12), Polytope::default(), [0; 2]);
        for trial in 0..150 {
            let size = [0.01, 1.0, 1e4][trial % 3];
            let corners = [(); 30]
                .map(|()| random.vector(-4.0, 4.0))
                .map(|centre| [(); 3].map(|()| (centre + random.vector(-1.0, 1.0)) * size));
            let triangles: Vec<_> = (0..30).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
            let mesh = Geometry::mesh(corners.as_flattened(), &triangles, MESH_TWO_SIDED).unwrap();
            let body = Geometry::cuboid(random.vector(0.05, 0.6) * size).unwrap();
            let start = random.direction() * 10.0 * size;
            let shift = (random.vector(-3.0, 3.0) * size - start) * 2.0;
            let courses = [(Vec3::ZERO, Vec3::ZERO, 0.5), (start, shift, 3.0)].map(|(position, shift, spin)| Course {
                spin: (random.vector(-spin, spin) * (trial % 2) as f32).to_f64(),
                ..Course::straight(random.rotation(), position.to_f64(), shift.to_f64())
            });
            let moving = MovingShapes { shapes: [body.shape(), mesh.shape()], courses: [&courses[1], &courses[0]] };
            let size = f64::from(size);
            let strike = moving.first_strike(1.0, Goal::touch(1e-5 * size), &mut scratch, &mut |_| true);
            let mut distance = |time: f64| {
                let (b_in_a, b) = (&courses[0].view_of(&courses[1], time), body.shape().convex().unwrap());
                corners.iter().fold(f64::MAX, |least, corners| {
                    let corners = corners.map(Vec3::to_f64);
                    let a = Convex { core: Core::Triangle(&corners), rounding: 0.0 };
                    (ConvexPair { a, b, b_in_a }.closest(f64::MAX, &mut scratch).distance / size).at_most(least)
                })
            };
            let (end, unseen) = (strike.map_or(1.0, |strike| strike.time), [1e-5, 0.05][trial % 2]);
            for sample in 0..=SAMPLES {
                let least = distance(end * f64::from(sample) / f64::from(SAMPLES));
                assert!(least > -unseen, "trial {trial} passed an overlap of {least}");
            }
            assert!(strike.is_none() || distance(end) < 1e-3, "trial {trial} stopped short");
            counts[usize::from(strike.is_some())] += 1;
        }
        assert!(counts[0] > 20 && counts[1] > 20, "{counts:?}");
    }
}
