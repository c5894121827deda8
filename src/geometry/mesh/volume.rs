//! The solid inside a mesh, as signed tetrahedra from one point to each triangle.

use super::{Data, Record};
use crate::geometry::Crease;
use crate::geometry::mass::{Moments, tetrahedron};
use crate::math::{Point, Real};

/// A mesh that holds less than this share of the cube of its size is a sheet, and what it seems to hold is rounding.
const LEAST_FILLING: f64 = 1e-7;

/// Either winding gives the same. Nothing for a sheet.
pub(super) fn enclosed_by(data: &Data) -> Moments {
    let corners = |record: &Record| record.corners.map(|corner| data.vertices[corner as usize].to_f64());
    // Any apex serves a closed mesh. One amid the open edges also closes a hole, as a flat lid would.
    let (mut sum, mut length) = (Point::zero(), 0.0);
    for record in &data.triangles {
        for edge in (0..3).filter(|&edge| record.creases[edge] == Crease::OPEN) {
            let (from, to) = (corners(record)[edge], corners(record)[(edge + 1) % 3]);
            (sum, length) = (sum + (from + to) * (0.5 * (to - from).length()), length + (to - from).length());
        }
    }
    let bounds = data.tree.bounds();
    let apex = if length > 0.0 { sum / length } else { bounds.centre().to_f64() };
    let wound = |is_reversed: bool| {
        Moments::sum(
            data.triangles
                .iter()
                .map(corners)
                .map(move |[a, b, c]| tetrahedron(if is_reversed { [apex, a, c, b] } else { [apex, a, b, c] })),
        )
    };
    let moments = Some(wound(false)).filter(|moments| moments.volume > 0.0).unwrap_or_else(|| wound(true));
    let (size, spread) = (f64::from(bounds.size().largest()), moments.spread);
    // Parts that wind in opposite ways can add up to what no solid has.
    let is_solid = moments.volume > LEAST_FILLING * size * size * size
        && spread.xx.at_most(spread.xx * spread.yy - spread.xy * spread.xy) > 0.0
        && spread.to_matrix().determinant() > 0.0;
    if is_solid { moments } else { Moments::default() }
}
