//! Where the levers of a contact will be once its bodies have turned.
//!
//! The solver keeps a lever for a whole step. For a body that rocks on a curve, or hangs below its contact, that lever is
//! the pull of a pendulum, and a pull that lags swings it ever higher. A body that tips on a corner is no pendulum.

use super::{Patch, PatchPoint, Placed};
use crate::geometry::{Convex, Piece, Shape};
use crate::math::{Aabb, Frame, Point, Quat, Vec3, both};

/// A point of a patch is on its shape but for rounding, which is under this share of its distance from the origin.
const ROUNDING: f32 = 1e-4;
/// A face whose normal is within this cosine of a contact's gave it that. It is a third of a degree.
const SAME_NORMAL: f64 = 1.0 - 2e-5;

/// One of the two, in world axes from B's origin.
#[derive(Clone, Copy)]
pub(crate) struct Rocker<'a> {
    pub placed: Placed<'a>,
    pub origin: Vec3,
    pub pivot: Vec3,
    /// A small rotation vector.
    pub spin: Vec3,
}

/// A shape where it touches.
#[derive(Clone, Copy, Default)]
struct Surface {
    /// If it is curved: how far the contact goes over it as it turns, and as the other side does.
    ways: Option<[Vec3; 2]>,
    is_flat: bool,
}

impl Patch {
    /// Whether A is pushed from beyond its pivot, as a hook or a bucket is, and the same for B.
    #[inline(always)]
    pub fn hangs(&self, point: &PatchPoint, pivots: [Vec3; 2]) -> [bool; 2] {
        let on_b = point.position.dot(self.normal);
        [on_b + (pivots[1] - pivots[0]).dot(self.normal) < point.gap, on_b > 0.0]
    }

    /// Moves the points along the patch to where they are on B after the turns, and returns what that leaves to add to
    /// the levers on A. The gaps stay as they are now.
    pub fn rock(&mut self, sides: &[Rocker; 2]) -> Vec3 {
        let turns = both([0, 1], |side| Quat::from_parts(sides[side].spin * 0.5, 1.0).normalized());
        let mut first = None;
        for index in 0..self.count {
            let [on_a, on_b] = self.leads(&self.points[index], sides, turns);
            let [first_on_a, _] = *first.get_or_insert([on_a, on_b]);
            self.points[index].position += on_b + (on_a - first_on_a);
        }
        first.map_or(Vec3::ZERO, |[on_a, on_b]| on_a - on_b)
    }

    /// What the turns add to a point's levers, along the patch.
    #[inline(always)]
    fn leads(&self, point: &PatchPoint, sides: &[Rocker; 2], turns: [Quat; 2]) -> [Vec3; 2] {
        let (on_b, hangs) =
            (point.position + sides[1].pivot, self.hangs(point, both([0, 1], |side| sides[side].pivot)));
        let places = [on_b - self.normal * point.gap, on_b];
        let is_curved = both([0, 1], |side| sides[side].placed.shape.is_curved());
        let surfaces = both([0, 1], |side| {
            let (normal, may_roll_over) = ([self.normal, -self.normal][side], sides[side].spin != Vec3::ZERO);
            let normals = [normal, turns[side].unrotate(normal), turns[1 - side].rotate(normal)];
            match is_curved[side] || is_curved[1 - side] && may_roll_over {
                true => sides[side].surface_at(places[side], normals),
                false => Surface::default(),
            }
        });
        both([0, 1], |side| {
            let (own, lever) = (surfaces[side], places[side] - sides[side].pivot);
            let way = match (own.ways, surfaces[1 - side].ways) {
                (_, Some([_, way])) if hangs[side] | own.is_flat => way,
                _ if hangs[side] => Vec3::ZERO,
                (Some([way, _]), _) => way,
                _ => return Vec3::ZERO,
            };
            let lead = turns[side].rotate(lever + way) - lever;
            lead - self.normal * lead.dot(self.normal)
        })
    }
}

impl Rocker<'_> {
    /// The normals face out: as it is now, and then for each of `Surface::ways`.
    #[inline]
    fn surface_at(&self, place: Vec3, normals: [Vec3; 3]) -> Surface {
        let Placed { shape, rotation } = self.placed;
        // These are alike in all frames and places.
        if let Shape::Sphere { radius } | Shape::Capsule { radius, .. } = *shape {
            return Surface { ways: Some(both([1, 2], |to| (normals[to] - normals[0]) * radius)), is_flat: false };
        }
        let point = rotation.unrotate(place - self.origin);
        if let Some(convex) = shape.convex() {
            return Surface::of(convex, rotation, point.to_f64(), normals);
        }
        let mut nearest = (f64::MAX, Surface::default());
        let around = Aabb::around(point, Vec3::splat(ROUNDING * point.length()));
        shape.pieces_in(&around, &mut |&Piece { convex, frame: frame @ Frame { rotation: own, .. }, .. }| {
            let (point, rotation) = (frame.to_local(point).to_f64(), rotation * own);
            let normal = rotation.unrotate(normals[0]).to_f64();
            let depth = (convex.core.extent(normal) + f64::from(convex.rounding) - point.dot(normal)).abs();
            if depth < nearest.0 {
                nearest = (depth, Surface::of(convex, rotation, point, normals));
            }
        });
        nearest.1
    }
}

impl Surface {
    /// The point is in the piece's own frame.
    #[inline]
    fn of(convex: Convex, rotation: Quat, point: Point, normals: [Vec3; 3]) -> Self {
        let [now, own, other] = normals.map(|normal| rotation.unrotate(normal).to_f64());
        let way = |to: Point| Some(rotation.rotate(convex.roll(point, [now, to])?.to_f32()));
        let ways = way(own).zip(way(other)).map(<[Vec3; 2]>::from);
        let is_face = |face: Point| face.dot(now) > SAME_NORMAL;
        Surface { ways, is_flat: ways.is_none() && convex.core.normal_through(point, now).is_some_and(is_face) }
    }
}
