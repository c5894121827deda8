//! Concave solids as compounds of hulls, cut by parry's V-HACD (Mamou 2016).

use super::lids::lids;
use super::{Child, Geometry, check};
use crate::api;
use crate::error::Result;
use crate::math::{Aabb, Frame, Vec3};
use parry3d::math::Vector;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};
use parry3d::transformation::voxelization::VoxelSet;
use std::collections::BTreeMap;

impl Geometry {
    /// A compound of up to `max_parts` hulls, from 4 to 1,024, that fills a mesh of either winding, its holes closed by
    /// flat lids. A part is cut in two while its hull adds more than `concavity`, from 0 to 1, of the volume of the
    /// whole mesh's hull; 0.01 suits most. It takes up to seconds.
    pub fn decomposition(points: &[Vec3], triangles: &[[u32; 3]], max_parts: u32, concavity: f32) -> Result<Self> {
        api::check::within("max_parts", max_parts, 4, 1024)?;
        api::check::within("concavity", concavity, 0.0, 1.0)?;
        Self::mesh(points, triangles, 0)?;
        // The cells take a fixed amount, whatever the mesh.
        crate::memory::check_memory(
            "the decomposition",
            triangles.len().saturating_mul(1024).saturating_add(64 << 20),
        )?;
        let mut closed: Vec<[Vec3; 3]> =
            triangles.iter().map(|corners| corners.map(|at| points[at as usize])).collect();
        closed.extend(lids(&closed));
        let used = closed.as_flattened();
        if Self::hull(used)?.shape().inner_radius() == 0.0 {
            return Err(check::bad_geometry("the points lie in one plane; expected a mesh with a volume"));
        }
        // The library's tolerances suit a mesh of size 1 about the origin.
        let bounds = used.iter().fold(Aabb::EMPTY, |bounds, &point| bounds.including(point));
        let (centre, size) = (bounds.centre(), bounds.size().largest());
        let unit: Vec<Vector> = used.iter().map(|&point| ((point - centre) / size).to_array().into()).collect();
        let soup: Vec<[u32; 3]> = (0..closed.len() as u32).map(|index| [0, 1, 2].map(|at| 3 * index + at)).collect();
        // It halves each part once more than it takes to reach the number that it is given.
        let parameters =
            VHACDParameters { concavity, max_convex_hulls: 1 << (max_parts.ilog2() - 1), ..Default::default() };
        let clouds = std::panic::catch_unwind(|| {
            let parts = VHACD::decompose(&parameters, &unit, &soup, true);
            let cloud =
                |part: &VoxelSet| [part.compute_primitive_intersections(&unit, &soup), inner_corners(part)].concat();
            parts.voxel_parts().iter().map(cloud).collect::<Vec<_>>()
        });
        let hull = |cloud: &Vec<Vector>| {
            let points: Vec<Vec3> = cloud.iter().map(|point| Vec3::from(point.to_array()) * size).collect();
            Some(Child::new(&Self::hull(&points).ok()?, Frame { position: centre, ..Frame::IDENTITY }))
        };
        let children: Vec<Child> = clouds.iter().flatten().filter_map(hull).collect();
        if children.is_empty() {
            return Err(check::bad_geometry(
                "the mesh could not be cut into hulls; expected one that encloses a volume",
            ));
        }
        Self::compound(&children)
    }
}

/// The ends of each column of cells that are wholly inside. The surface alone would leave out the depth of a part
/// that meets it on one side only.
fn inner_corners(part: &VoxelSet) -> Vec<Vector> {
    let mut columns = BTreeMap::new();
    for voxel in part.voxels().iter().filter(|voxel| !voxel.is_on_surface) {
        let centre = part.get_voxel_point(voxel);
        let [low, high] = columns.entry([voxel.coords.x, voxel.coords.y]).or_insert([centre; 2]);
        (*low, *high) = (if centre.z < low.z { centre } else { *low }, if centre.z > high.z { centre } else { *high });
    }
    let half = 0.5 * part.scale;
    let corners = |[low, high]: [Vector; 2]| {
        let sides = [(-half, -half), (-half, half), (half, -half), (half, half)];
        sides.into_iter().flat_map(move |(x, y)| [low + Vector::new(x, y, -half), high + Vector::new(x, y, half)])
    };
    columns.into_values().flat_map(corners).collect()
}
