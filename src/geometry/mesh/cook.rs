//! Turns the caller's triangles into a welded mesh with a tree and creases.

use super::{Data, Record};
use crate::api::{self, MAX_MESH_POINTS, MAX_MESH_TRIANGLES};
use crate::bvh::StaticTree;
use crate::error::{Cause, Error, Result};
use crate::geometry::fingerprint::Fingerprint;
use crate::geometry::{Crease, MESH_CLOCKWISE, MESH_TWO_SIDED, Triangle, check, triangle};
use crate::math::{Aabb, Point, Real, Vec3};
use crate::memory;

const NONE: u32 = u32::MAX;

pub(super) fn cook(points: &[Vec3], triangles: &[[u32; 3]], materials: &[u16], flags: u32) -> Result<Data> {
    check_counts(points.len(), triangles.len())?;
    check_input(points, triangles, materials, flags)?;
    let records = with_area(points, triangles, flags & MESH_CLOCKWISE != 0);
    if records.iter().all(|record| record.is_sliver) {
        let count = triangles.len();
        return Err(check::bad_geometry(format_args!(
            "none of the {count} triangles has an area; expected at least one"
        )));
    }
    // Of the input, so that it stays the same however a later release cooks.
    let fingerprint = Fingerprint::new("mesh").words([flags, points.len() as u32, triangles.len() as u32]);
    let fingerprint = fingerprint.points(points.iter().copied()).words(triangles.as_flattened().iter().copied());
    let fingerprint = fingerprint.words(materials.iter().map(|&material| material.into())).0;
    let mut data = Data {
        materials: materials.into(),
        two_sided: flags & MESH_TWO_SIDED != 0,
        fingerprint,
        ..arranged(points, &records)
    };
    // Welding in the tree's order leaves near vertices near in memory.
    data.vertices = weld(points, &mut data.triangles).into();
    find_creases(&data.vertices, &mut data.triangles);
    Ok(data)
}

/// Builds the tree over triangles that are in the caller's order, and measures them. Welding changes none of this.
pub(super) fn arranged(points: &[Vec3], records: &[Record]) -> Data {
    let bounds = |record: &Record| triangle::bounds(record.corners.map(|at| points[at as usize] + Vec3::ZERO));
    let boxes: Vec<Aabb> = records.iter().map(bounds).collect();
    let (tree, order) = StaticTree::build(&boxes);
    let edges: f64 = boxes.iter().map(|bounds| f64::from(bounds.size().largest())).sum();
    Data {
        triangles: order.iter().map(|&index| records[index as usize]).collect(),
        typical_edge: (edges / boxes.len() as f64) as f32,
        rounding: Triangle::ROUNDING * tree.bounds().lower.abs().at_least(tree.bounds().upper.abs()).largest(),
        tree,
        ..Data::default()
    }
}

/// Refuses a mesh that is too large, without reading it.
pub(crate) fn check_counts(points: usize, triangles: usize) -> Result<()> {
    const _: () = assert!(MAX_MESH_TRIANGLES as usize <= StaticTree::MAX_ITEMS);
    api::check::count("points", points, MAX_MESH_POINTS)?;
    api::check::count("triangles", triangles, MAX_MESH_TRIANGLES)?;
    memory::check_memory("the mesh", points.saturating_mul(64).saturating_add(triangles.saturating_mul(160)))
}

fn check_input(points: &[Vec3], triangles: &[[u32; 3]], materials: &[u16], flags: u32) -> Result<()> {
    let out_of_range = |message: std::fmt::Arguments| Err(Error::new(Cause::OutOfRange, message));
    if flags & !(MESH_TWO_SIDED | MESH_CLOCKWISE) != 0 {
        return out_of_range(format_args!("flags is {flags}; expected only the two-sided and clockwise flags"));
    }
    if !materials.is_empty() && materials.len() != triangles.len() {
        return out_of_range(format_args!(
            "there are {} materials; expected 0 or {}",
            materials.len(),
            triangles.len()
        ));
    }
    let indices = triangles.as_flattened();
    if let Some(at) = indices.iter().position(|&index| index as usize >= points.len()) {
        let (triangle, index, count) = (at / 3, indices[at], points.len());
        return out_of_range(format_args!("triangle {triangle} has the index {index}; expected one under {count}"));
    }
    check::points(points)
}

/// Leaves out triangles that are no wider than the rounding of their corners.
fn with_area(points: &[Vec3], triangles: &[[u32; 3]], clockwise: bool) -> Vec<Record> {
    let mut records = Vec::with_capacity(triangles.len());
    for (&[a, b, c], index) in triangles.iter().zip(0..) {
        let corners = if clockwise { [a, c, b] } else { [a, b, c] };
        let [a, b, c] = corners.map(|corner| points[corner as usize].to_f64());
        let longest =
            (b - a).length_squared().at_least((c - b).length_squared()).at_least((a - c).length_squared()).sqrt();
        let width = (b - a).cross(c - a).length() * longest.inverse_or_zero();
        let rounding = a.abs().at_least(b.abs()).at_least(c.abs()).largest() * f64::from(f32::EPSILON);
        if width > rounding.at_least(1e-12) {
            let is_sliver = width < (0.5 * Triangle::CRACK + 2.0 * rounding).at_most(1e-3 * longest);
            records.push(Record { corners, index, creases: [Crease::OPEN; 3], is_sliver });
        }
    }
    records
}

/// Returns the distinct points that are in use, and makes the records refer to them.
fn weld(points: &[Vec3], records: &mut [Record]) -> Vec<Vec3> {
    let mut table = vec![NONE; (2 * points.len()).next_power_of_two()];
    let (mut welded, mut vertices) = (vec![NONE; points.len()], Vec::new());
    for corner in records.iter_mut().flat_map(|record| &mut record.corners) {
        if welded[*corner as usize] == NONE {
            // Adding zero turns -0 into 0.
            let point = points[*corner as usize] + Vec3::ZERO;
            let mut slot = (Fingerprint(0).floats(point.to_array()).0 >> 24) as usize & (table.len() - 1);
            while table[slot] != NONE && vertices[table[slot] as usize] != point {
                slot = (slot + 1) & (table.len() - 1);
            }
            if table[slot] == NONE {
                table[slot] = vertices.len() as u32;
                vertices.push(point);
            }
            welded[*corner as usize] = table[slot];
        }
        *corner = welded[*corner as usize];
    }
    vertices
}

/// Finds the crease of each edge that triangles share by its vertices.
fn find_creases(vertices: &[Vec3], records: &mut [Record]) {
    // An edge is numbered 3 * triangle + corner. A counting sort files each under its lower vertex.
    let ends = |corners: [u32; 3], corner: usize| {
        let (from, to) = (corners[corner], corners[(corner + 1) % 3]);
        (from.min(to) as usize, from.max(to))
    };
    let mut cursors = vec![0_u32; vertices.len() + 1];
    for record in records.iter() {
        (0..3).for_each(|corner| cursors[ends(record.corners, corner).0 + 1] += 1);
    }
    (1..cursors.len()).for_each(|vertex| cursors[vertex] += cursors[vertex - 1]);
    let mut filed = vec![(0, 0); 3 * records.len()];
    for edge in 0..filed.len() {
        let (lower, upper) = ends(records[edge / 3].corners, edge % 3);
        filed[cursors[lower] as usize] = (upper, edge as u32);
        cursors[lower] += 1;
    }
    let mut start = 0;
    for end in cursors.into_iter().map(|end| end as usize) {
        filed[start..end].sort_unstable();
        for shared in filed[start..end].chunk_by(|first, second| first.0 == second.0) {
            for &(_, edge) in shared {
                // The limit keeps the work linear when thousands of triangles share an edge.
                for &(_, other) in shared.iter().filter(|other| other.1 != edge).take(16) {
                    if !records[other as usize / 3].is_sliver {
                        fold(vertices, records, edge as usize, other as usize);
                    }
                }
            }
        }
        start = end;
    }
}

/// The corners of an edge's triangle, from the edge's start on.
fn corners_from(vertices: &[Vec3], records: &[Record], edge: usize) -> [Point; 3] {
    [0, 1, 2].map(|step| vertices[records[edge / 3].corners[(edge + step) % 3] as usize].to_f64())
}

/// Records that `edge` has the triangle of `other` for a neighbour.
fn fold(vertices: &[Vec3], records: &mut [Record], edge: usize, other: usize) {
    let ([from, to, third], [base, _, tip]) =
        (corners_from(vertices, records, edge), corners_from(vertices, records, other));
    let found = Crease::new((to - from).cross(third - from).normalized(), to - from, tip - base);
    let crease = &mut records[edge / 3].creases[edge % 3];
    *crease = crease.joined(found);
}
