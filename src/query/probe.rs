//! Queries with a shape: what is near it, and what it meets when it moves.

use super::{Touch, View};
use crate::collide::{Closest, ConvexPair, Course, Goal, MovingPair, Polytope, shortest_way_out};
use crate::geometry::{BoxSweep, Piece, Shape, Triangle};
use crate::math::{Aabb, Point, Pose, Real, Vec3};

/// A cast stops at most this far short of a surface, in metres.
const TOLERANCE: f64 = 2e-6;
/// A hit is a graze if the sine of the angle between the motion and the surface is under this.
const GRAZE: f64 = 0.1;
/// A sine under this is the rounding of a direction to `f32`.
const PARALLEL: f64 = 2e-7;

/// A solid shape somewhere in the world.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub shape: &'a Shape,
    pub pose: Pose,
}

impl Probe<'_> {
    /// Its box, moving along `direction`, in the axes of `pose`. The padding covers the rounding of the origin.
    fn seen_from(&self, pose: &Pose, direction: Vec3) -> BoxSweep {
        let bounds = self.shape.bounds(pose.rotation.inverse() * self.pose.rotation);
        let (origin, half) = (pose.to_local(self.pose.position) + bounds.centre(), bounds.size() * 0.5);
        let rounding = 8.0 * f32::EPSILON * (origin.abs().largest() + half.largest());
        BoxSweep { origin, direction: pose.rotation.unrotate(direction), half: half + Vec3::splat(rounding + 1e-5) }
    }

    fn for_each_piece(&self, shift: Point, mut visit: impl FnMut(&Piece, &Course)) {
        let course = Course::straight(self.pose.rotation, self.pose.position, shift);
        self.shape.all_pieces(&mut |piece| visit(piece, &course.carry(&piece.frame)));
    }
}

impl View<'_> {
    /// Visits each piece that is no farther than `reach` from the probe, collider by collider. A triangle counts from
    /// either side. `visit` returns the reach from then on.
    pub fn near(&self, probe: &Probe, mut reach: f32, scratch: &mut Polytope, mut visit: impl FnMut(Touch) -> f32) {
        let bounds = probe.shape.bounds(probe.pose.rotation).padded(reach.at_least(0.0)).placed_at(probe.pose.position);
        let first_reach = reach;
        self.broad.overlaps(&bounds, self.mask, |collider| {
            if self.sees(collider) {
                reach = self.near_collider(collider, probe, [first_reach, reach], scratch, &mut visit);
            }
            true
        });
    }

    /// The same for one collider, whatever the filter, given the reach of the whole search and what is left of it.
    /// Returns the new reach.
    pub fn near_collider(
        &self,
        collider: u32,
        probe: &Probe,
        [first_reach, mut reach]: [f32; 2],
        scratch: &mut Polytope,
        visit: &mut dyn FnMut(Touch) -> f32,
    ) -> f32 {
        let pose = self.state.collider_pose(collider);
        let BoxSweep { origin, half, .. } = probe.seen_from(&pose, Vec3::ZERO);
        let (course, bounds) =
            (Course::straight(pose.rotation, pose.position, Point::zero()), Aabb::around(origin, half));
        let shape = self.state.colliders[collider].shape();
        shape.pieces_in(&bounds.padded(extent(shape, first_reach, reach).at_least(0.0)), &mut |piece| {
            let course = course.carry(&piece.frame);
            probe.for_each_piece(Point::zero(), |own, own_course| {
                let pair = ConvexPair { a: piece.convex, b: own.convex, b_in_a: &course.view_of(own_course, 0.0) };
                // A result at the limit is only a bound, so the limit is put a little past the reach.
                let closest = pair.closest(f64::from(reach.at_least(0.0)) * (1.0 + 1e-6) + TOLERANCE, scratch);
                let closest = without_false_edges(&pair, piece, closest);
                if closest.distance as f32 <= reach {
                    reach = visit(touch(collider, piece, &course, &closest, closest.distance as f32));
                }
            });
        });
        reach
    }

    /// Visits each piece that the probe meets as it moves along the unit `direction`, collider by collider. One that it
    /// overlaps from the start is met at 0; one that it only touches is not, unless it moves into it. The back of a
    /// one-sided triangle stops nothing. `visit` gets the length so far and returns the new one; a negative one stops.
    pub fn sweep(
        &self,
        probe: &Probe,
        direction: Vec3,
        length: f32,
        scratch: &mut Polytope,
        mut visit: impl FnMut(Touch, f32) -> f32,
    ) {
        let bounds = probe.shape.bounds(probe.pose.rotation).padded(1e-5);
        let origin = probe.pose.position + bounds.centre().to_f64();
        self.broad.cast(origin, direction, bounds.size() * 0.5, length, self.mask, |collider, mut left| {
            if !self.sees(collider) {
                return left;
            }
            let pose = self.state.collider_pose(collider);
            let course = Course::straight(pose.rotation, pose.position, Point::zero());
            let shape = self.state.colliders[collider].shape();
            shape.pieces_along(&probe.seen_from(&pose, direction), extent(shape, length, left), &mut |piece, _| {
                let course = course.carry(&piece.frame);
                let heading = course.rotation.unrotate(direction.to_f64());
                if piece.triangle.is_some_and(|triangle| !triangle.two_sided && triangle.area().dot(heading) > 0.0) {
                    return left;
                }
                probe.for_each_piece(direction.to_f64(), |own, own_course| {
                    let start = ConvexPair { a: piece.convex, b: own.convex, b_in_a: &course.view_of(own_course, 0.0) };
                    if piece.triangle.is_some_and(|triangle| slides_along(&start, triangle, heading)) {
                        return;
                    }
                    let pair = MovingPair { pieces: [piece.convex, own.convex], courses: [&course, own_course] };
                    let mut impact = pair.first_impact(left.into(), Goal::touch(TOLERANCE), scratch);
                    if impact.time == 0.0 {
                        impact.closest = without_false_edges(&start, piece, impact.closest);
                    }
                    let touch = touch(collider, piece, &course, &impact.closest, impact.time as f32);
                    // A graze is a hit only if it goes on to sink in, so a shape that slides along a surface misses its
                    // seams.
                    let is_graze = !touch.is_overlapping && impact.closest.normal.dot(heading) > -GRAZE;
                    let sunk = Goal { distance: -4.0 * TOLERANCE, ..Goal::touch(TOLERANCE) };
                    let mut sinks_in = || pair.first_impact(f64::MAX, sunk, scratch).is_hit;
                    if impact.is_hit && touch.distance <= left && (!is_graze || sinks_in()) {
                        left = visit(touch, left);
                    }
                });
                left
            });
            left
        });
    }

    /// The piece that is nearest to the probe, or deepest in it.
    pub fn nearest(&self, probe: &Probe, reach: f32, scratch: &mut Polytope) -> Option<Touch> {
        // A search that starts small keeps a long reach from visiting the whole world.
        let mut radius = probe.shape.inner_radius().at_least(0.25);
        loop {
            let mut nearest = None;
            self.near(probe, radius.at_most(reach), scratch, |touch| touch.keep_if_nearer(&mut nearest));
            if nearest.is_some() || radius >= reach.at_most(1e10) {
                return nearest;
            }
            radius *= 3.0;
        }
    }
}

/// A shape that is in a mesh leaves it by a face or a real edge, though the way out of one triangle may be shorter.
fn without_false_edges(pair: &ConvexPair, piece: &Piece, closest: Closest) -> Closest {
    match piece.triangle {
        Some(triangle) if closest.distance < -TOLERANCE => shortest_way_out(pair, triangle, closest),
        _ => closest,
    }
}

/// Whether a shape moves parallel to a triangle's plane, and at most touches it.
fn slides_along(pair: &ConvexPair, triangle: &Triangle, heading: Point) -> bool {
    let front = triangle.area().normalized();
    front.dot(heading).abs() <= PARALLEL && pair.gap_along(front).at_least(pair.gap_along(-front)) >= -TOLERANCE
}

/// How far to look for a shape's pieces. A plane's is cut to fit, so its rounding would show how much of the search is
/// `left`, and with that the shape of the tree.
fn extent(shape: &Shape, whole: f32, left: f32) -> f32 {
    if matches!(shape, Shape::Plane { .. }) { whole } else { left }
}

fn touch(collider: u32, piece: &Piece, course: &Course, closest: &Closest, distance: f32) -> Touch {
    let to_world = |direction: Point| course.rotation.rotate(direction).to_f32();
    let squareness = |triangle: &Triangle| triangle.area().normalized().dot(closest.normal).abs() - 1.0;
    Touch {
        collider,
        label: piece.label,
        distance,
        position: course.position + course.rotation.rotate(closest.on_a),
        normal: to_world(closest.normal),
        is_overlapping: closest.distance < -TOLERANCE,
        merit: if closest.distance < -TOLERANCE { -closest.distance } else { piece.triangle.map_or(0.0, squareness) }
            as f32,
    }
}
