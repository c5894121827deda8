//! Triangle meshes.

mod cook;
mod portable;
mod volume;

pub(crate) use cook::check_counts as check_mesh_counts;

use super::fingerprint::Fingerprint;
use super::mass::Moments;
use super::{BoxSweep, Crease, NO_MATERIAL, Triangle, triangle};
use crate::bvh::StaticTree;
use crate::error::Result;
use crate::math::{Aabb, Mat3, Point, Region, Vec3};
use crate::simd::prefetch;
use std::sync::{Arc, OnceLock};

pub(crate) struct Mesh {
    data: Arc<Data>,
    scale: Option<Vec3>,
}

#[derive(Default)]
struct Data {
    vertices: Box<[Vec3]>,
    /// In the tree's order.
    triangles: Box<[Record]>,
    /// In the caller's order, or empty.
    materials: Box<[u16]>,
    tree: StaticTree,
    two_sided: bool,
    typical_edge: f32,
    /// The most by which the rounding of a vertex may have opened the surface.
    rounding: f32,
    fingerprint: u64,
    /// Found when first asked for, since most meshes are levels.
    moments: OnceLock<Moments>,
}

/// Where in a mesh's memory a search ended, so that the next can ask for that early. Any value is safe, and none
/// changes a result.
#[derive(Clone, Copy, Default)]
pub(crate) struct Locality {
    pub node: u32,
    pub position: u32,
}

#[derive(Clone, Copy, Default)]
struct Record {
    corners: [u32; 3],
    index: u32,
    creases: [Crease; 3],
    /// It is too thin for its normal to be trusted. It stops rays, and shapes pass over it as over a crack.
    is_sliver: bool,
}

impl Mesh {
    pub(super) fn new(points: &[Vec3], triangles: &[[u32; 3]], materials: &[u16], flags: u32) -> Result<Self> {
        Ok(Mesh { data: Arc::new(cook::cook(points, triangles, materials, flags)?), scale: None })
    }

    pub(super) fn scaled(&self, scale: Vec3) -> Self {
        Mesh { data: self.data.clone(), scale: Some(self.scale().scaled(scale)) }
    }

    pub(super) fn scale(&self) -> Vec3 {
        self.scale.unwrap_or(Vec3::splat(1.0))
    }

    pub fn bounds(&self) -> Aabb {
        let Aabb { lower, upper } = self.data.tree.bounds();
        Aabb::EMPTY.including(lower.scaled(self.scale())).including(upper.scaled(self.scale()))
    }

    #[inline]
    pub(super) fn is_two_sided(&self) -> bool {
        self.data.two_sided
    }

    #[inline]
    pub(super) fn typical_edge(&self) -> f32 {
        self.data.typical_edge * self.scale().abs().smallest()
    }

    pub(super) fn fingerprint(&self) -> u64 {
        Fingerprint(self.data.fingerprint).points([self.scale()]).0
    }

    #[inline(always)]
    fn corners(&self, position: u32) -> [Vec3; 3] {
        let [a, b, c] = self.data.triangles[position as usize].corners;
        let vertices = &self.data.vertices;
        [vertices[a as usize], vertices[b as usize], vertices[c as usize]]
    }

    #[inline(always)]
    fn triangle(&self, position: u32, [a, b, c]: [Vec3; 3]) -> Triangle {
        let Record { index, creases, .. } = self.data.triangles[position as usize];
        let triangle = Triangle {
            corners: [a.to_f64(), b.to_f64(), c.to_f64()],
            creases,
            index,
            material: self.material(index),
            two_sided: self.data.two_sided,
        };
        match self.scale {
            None => triangle,
            Some(scale) => scaled(&triangle, scale),
        }
    }

    /// The creases, index and material of that triangle, if they do not depend on its corners.
    #[inline(always)]
    pub(super) fn stored_creases(&self, key: u32) -> Option<([Crease; 3], u32, u16)> {
        let Record { index, creases, .. } = self.data.triangles[key as usize];
        (self.scale.is_none() && !self.data.two_sided).then(|| (creases, index, self.material(index)))
    }

    #[inline(always)]
    fn material(&self, index: u32) -> u16 {
        self.data.materials.get(index as usize).copied().unwrap_or(NO_MATERIAL)
    }

    /// The triangle with a key from `corners_in`.
    #[inline(always)]
    pub(super) fn triangle_at(&self, key: u32) -> Triangle {
        self.triangle(key, self.corners(key))
    }

    #[inline]
    pub(super) fn overlaps(&self, bounds: &Aabb, mut visit: impl FnMut(&Triangle)) {
        let bounds = self.scale.map_or(*bounds, |scale| triangle::unscaled(bounds, scale));
        self.data.tree.overlaps(&bounds, |position| {
            let corners = self.corners(position);
            if bounds.overlaps(&triangle::bounds(corners)) && !self.data.triangles[position as usize].is_sliver {
                visit(&self.triangle(position, corners));
            }
        });
    }

    #[inline]
    pub(super) fn corners_in(
        &self,
        region: &Region,
        keys: &mut Vec<u32>,
        mut visit: impl FnMut(u32, [Vec3; 3], bool),
    ) -> Locality {
        let Data { tree, triangles, .. } = &*self.data;
        let own = self.scale.map_or(*region, |scale| triangle::unscaled_region(region, scale));
        keys.clear();
        let node = tree.in_region(&own, |position| {
            prefetch(triangles.as_ptr().wrapping_add(position as usize).cast::<u8>());
            keys.push(position);
        });
        let scale = self.scale();
        for &position in keys.iter() {
            let corners @ [a, b, c] = self.corners(position);
            let Aabb { lower, upper } = triangle::bounds(corners);
            let apart = (lower - own.bounds.upper).at_least(own.bounds.lower - upper).largest();
            let is_near = (apart <= 0.0) & !triangles[position as usize].is_sliver;
            visit(position, [a.scaled(scale), b.scaled(scale), c.scaled(scale)], is_near);
        }
        Locality { node, position: keys.get(keys.len() / 2).copied().unwrap_or(0) }
    }

    /// Asks for what `corners_in` would read there, in two rounds, since the second reads what the first fetched.
    #[inline]
    pub(super) fn prefetch_around<const ROUND: usize>(&self, Locality { node, position }: Locality) {
        /// A body of the size of the triangles is near four leaves.
        const NEAR: usize = 16;
        let (Data { tree, triangles, vertices, .. }, first) =
            (&*self.data, (position as usize).saturating_sub(NEAR / 2));
        if ROUND == 0 {
            tree.prefetch(node);
            return prefetch(triangles.as_ptr().wrapping_add(first).cast::<[Record; NEAR]>());
        }
        for corner in triangles.iter().skip(first).take(NEAR).step_by(2).flat_map(|record| record.corners) {
            prefetch(vertices.as_ptr().wrapping_add(corner as usize).cast::<u8>());
        }
    }

    /// Those of the solid that it encloses.
    pub(super) fn moments(&self) -> Moments {
        let enclosed = self.data.moments.get_or_init(|| volume::enclosed_by(&self.data));
        let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis.scaled(self.scale()).to_f64());
        enclosed.mapped(&Mat3 { x, y, z }, Point::zero())
    }

    pub(super) fn triangle_count(&self) -> u32 {
        self.data.triangles.len() as u32
    }

    pub(super) fn vertex_count(&self) -> u32 {
        self.data.vertices.len() as u32
    }

    #[inline]
    pub(super) fn cast(&self, sweep: &BoxSweep, length: f32, mut visit: impl FnMut(&Triangle, f32) -> f32) {
        let BoxSweep { mut origin, mut direction, mut half } = *sweep;
        if let Some(scale) = self.scale {
            let per_scale = Vec3::from(scale.to_array().map(|factor| 1.0 / factor));
            (origin, direction) = (origin.scaled(per_scale), direction.scaled(per_scale));
            half = half.scaled(per_scale.abs()) + origin.abs() * Triangle::ROUNDING;
        }
        let is_ray = sweep.half == Vec3::ZERO;
        self.data.tree.cast(origin, direction, half + Vec3::splat(self.data.rounding), length, |position, length| {
            if self.data.triangles[position as usize].is_sliver && !is_ray {
                return length;
            }
            visit(&self.triangle(position, self.corners(position)), length)
        });
    }
}

/// A scale that is not uniform changes the creases too.
#[inline(never)]
fn scaled(triangle: &Triangle, scale: Vec3) -> Triangle {
    let (factors, is_mirrored) = (scale.to_f64(), triangle::mirrors(scale));
    let mut scaled = Triangle { corners: triangle.corners.map(|corner| corner.scaled(factors)), ..*triangle };
    if scale.abs().smallest() != scale.abs().largest() {
        let (before, after) = (triangle.area().normalized(), scaled.area().normalized());
        for edge in 0..3 {
            let [from, to] = triangle.edge(edge);
            if let Some(reach) = triangle.creases[edge].reach(before, to - from) {
                scaled.creases[edge] = Crease::new(after, (to - from).scaled(factors), reach.scaled(factors));
            }
        }
    } else if is_mirrored {
        scaled.creases = scaled.creases.map(Crease::reversed);
    }
    if is_mirrored { scaled.reversed() } else { scaled }
}
