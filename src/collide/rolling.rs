//! Where a contact on a curved surface will be once its body has turned.
//!
//! The solver keeps a contact's lever for a whole step. For a body that rocks, as a drum on its rim or a weighted ball
//! does, that lever is the pull of a pendulum, and a pull that lags swings it ever higher.

use super::{Patch, Placed, RelativeMotion};
use crate::geometry::{Piece, Shape};
use crate::math::{Aabb, Frame, Quat, Vec3};

/// A point of a patch is on its shape but for rounding, which is under this share of its distance from the origin.
const ROUNDING: f32 = 1e-4;

impl Patch {
    /// Moves the points along the patch to where they are after a share of the motion, if one side is curved there and
    /// the other is not. The gaps stay as they are now. Corners stay too: a body that tips on one is no pendulum.
    #[inline]
    pub fn roll_on(&mut self, shapes: [Placed; 2], b_from_a: Vec3, motion: &RelativeMotion, share: f32) {
        let RelativeMotion { pivots, spins, .. } = *motion;
        let (normal, turn) = (self.normal, Quat::from_parts((spins[1] - spins[0]) * (0.5 * share), 1.0).normalized());
        for point in &mut self.points[..self.count] {
            let on_b = point.position + pivots[1];
            let on_a = on_b - normal * point.gap;
            let leads = [
                lead(shapes[0], on_a + b_from_a, on_a - pivots[0], normal, turn.inverse()),
                lead(shapes[1], on_b, point.position, -normal, turn),
            ];
            if let [Some(lead), None] | [None, Some(lead)] = leads {
                point.position += lead - normal * lead.dot(normal);
            }
        }
    }
}

/// What a turn adds to the lever of a contact. The point is from the shape's origin, and the normal faces out.
#[inline(always)]
fn lead(Placed { shape, rotation }: Placed, point: Vec3, lever: Vec3, normal: Vec3, turn: Quat) -> Option<Vec3> {
    if !shape.is_curved() {
        return None;
    }
    let normals = [normal, turn.unrotate(normal)].map(|normal| rotation.unrotate(normal));
    let way = way_over(shape, rotation.unrotate(point), normals)?;
    Some(turn.rotate(lever + rotation.rotate(way)) - lever)
}

/// As `Convex::roll`, for the piece that has the point.
#[inline]
fn way_over(shape: &Shape, point: Vec3, normals: [Vec3; 2]) -> Option<Vec3> {
    if let Some(convex) = shape.convex() {
        return convex.roll(point.to_f64(), normals.map(Vec3::to_f64)).map(|way| way.to_f32());
    }
    let mut nearest = (f64::MAX, None);
    let around = Aabb::around(point, Vec3::splat(ROUNDING * point.length()));
    shape.pieces_in(&around, &mut |&Piece { convex, frame: frame @ Frame { rotation, .. }, .. }| {
        let (point, normals) =
            (frame.to_local(point).to_f64(), normals.map(|normal| rotation.unrotate(normal).to_f64()));
        let depth = (convex.core.extent(normals[0]) + f64::from(convex.rounding) - point.dot(normals[0])).abs();
        if depth < nearest.0 {
            nearest = (depth, convex.roll(point, normals).map(|way| rotation.rotate(way.to_f32())));
        }
    });
    nearest.1
}
