//! Triangle meshes.

mod cook;
mod crease;

use crate::bvh::StaticTree;
use crate::error::Result;
use crate::math::{Aabb, Point, Vec3};
pub(crate) use crease::Crease;
use std::sync::Arc;

/// One triangle of a surface, in the shape's frame.
#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    /// Counter-clockwise from the front.
    pub corners: [Point; 3],
    /// At the edge that leaves each corner.
    pub creases: [Crease; 3],
    /// The caller's number for it.
    pub index: u32,
    pub two_sided: bool,
}

impl Triangle {
    /// The same triangle, with its back for a front.
    #[inline]
    pub fn reversed(&self) -> Self {
        let ([a, b, c], [ab, bc, ca]) = (self.corners, self.creases);
        Triangle { corners: [a, c, b], creases: [ca.reversed(), bc.reversed(), ab.reversed()], ..*self }
    }

    /// Along the normal, and twice as long as the area.
    #[inline]
    pub fn area(&self) -> Point {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }
}

pub(crate) struct Mesh {
    data: Arc<Data>,
}

struct Data {
    vertices: Box<[Vec3]>,
    /// In the tree's order.
    triangles: Box<[Record]>,
    tree: StaticTree,
    two_sided: bool,
    typical_edge: f32,
    fingerprint: u64,
}

#[derive(Clone, Copy)]
struct Record {
    corners: [u32; 3],
    index: u32,
    creases: [Crease; 3],
}

impl Mesh {
    pub(super) fn new(points: &[Vec3], triangles: &[[u32; 3]], flags: u32) -> Result<Self> {
        Ok(Mesh { data: Arc::new(cook::cook(points, triangles, flags)?) })
    }

    pub fn bounds(&self) -> Aabb {
        self.data.tree.bounds()
    }

    pub fn typical_edge(&self) -> f32 {
        self.data.typical_edge
    }

    pub fn fingerprint(&self) -> u64 {
        self.data.fingerprint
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
        Triangle { corners: [a.to_f64(), b.to_f64(), c.to_f64()], creases, index, two_sided: self.data.two_sided }
    }

    /// Visits the triangles whose boxes overlap `bounds`.
    #[inline]
    pub fn overlaps(&self, bounds: &Aabb, mut visit: impl FnMut(&Triangle)) {
        self.data.tree.overlaps(bounds, |position| {
            let corners @ [a, b, c] = self.corners(position);
            if bounds.overlaps(&Aabb { lower: a.at_most(b).at_most(c), upper: a.at_least(b).at_least(c) }) {
                visit(&self.triangle(position, corners));
            }
        });
    }

    /// Visits the triangles that a moving box may meet, as `StaticTree::cast` does.
    #[inline]
    pub fn cast(
        &self,
        origin: Vec3,
        direction: Vec3,
        half: Vec3,
        length: f32,
        mut visit: impl FnMut(&Triangle, f32) -> f32,
    ) {
        self.data.tree.cast(origin, direction, half, length, |position, length| {
            visit(&self.triangle(position, self.corners(position)), length)
        });
    }
}
