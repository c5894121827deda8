//! Terrain as a grid of heights, in shared tiles so that an edit copies only what it touches.

mod portable;
mod tiles;
mod walk;

use super::fingerprint::Fingerprint;
use super::{Crease, HOLE, Triangle, check};
use crate::error::{Cause, Error, Result};
use crate::math::{Aabb, Vec3};
use tiles::Tiles;

/// A rectangle of heights, with the cells between them.
#[derive(Clone, Copy, Debug)]
pub struct Heights<'a> {
    /// The number of heights along x and along z.
    pub counts: [u32; 2],
    /// Metres along y, row by row with x changing fastest. An edit may leave this empty to keep the heights.
    pub heights: &'a [f32],
    /// For each cell, in the same order, a material, [`NO_MATERIAL`](crate::NO_MATERIAL) or [`HOLE`]. There is one
    /// fewer each way than there are heights. If it is empty, new cells get no material and edited ones keep theirs.
    pub materials: &'a [u16],
}

#[derive(Clone)]
pub(crate) struct Heightfield {
    tiles: Tiles,
    /// Takes a column, height and row to the shape's frame.
    pub(super) scale: Vec3,
}

impl Heights<'_> {
    /// The most heights along one side, for triangles are numbered in a `u32`.
    pub(crate) const MOST: u32 = crate::api::MAX_HEIGHTFIELD_SIDE;

    /// Checks all but whether it fits in the terrain.
    pub(crate) fn check_as_patch(&self) -> Result<()> {
        self.check(1, [Self::MOST; 2], true)
    }

    fn check(&self, least: u32, most: [u32; 2], may_be_empty: bool) -> Result<()> {
        let refuse = |message: std::fmt::Arguments| Err(Error::new(Cause::OutOfRange, message));
        let [x, z] = self.counts;
        if !(least..=most[0]).contains(&x) || !(least..=most[1]).contains(&z) {
            return refuse(format_args!(
                "the counts are {x} by {z}; expected {least} by {least} to {} by {}",
                most[0], most[1]
            ));
        }
        let (heights, cells) = (x as usize * z as usize, (x as usize - 1) * (z as usize - 1));
        if self.heights.len() != heights && !(may_be_empty && self.heights.is_empty()) {
            return refuse(format_args!("there are {} heights; expected {x} by {z}", self.heights.len()));
        }
        if self.materials.len() != cells && !self.materials.is_empty() {
            return refuse(format_args!("there are {} materials; expected 0 or {cells}", self.materials.len()));
        }
        let Some(index) = self.heights.iter().position(|height| !(-check::FARTHEST..=check::FARTHEST).contains(height))
        else {
            return Ok(());
        };
        let height = self.heights[index];
        let cause = if height.is_finite() { Cause::OutOfRange } else { Cause::NotFinite };
        Err(Error::new(cause, format_args!("heights[{index}] is {height}; expected one within {:e}", check::FARTHEST)))
    }
}

impl Heightfield {
    pub(super) fn new(heights: &Heights, spacing: [f32; 2]) -> Result<Self> {
        check::size("x_spacing", spacing[0])?;
        check::size("z_spacing", spacing[1])?;
        heights.check(2, [Heights::MOST; 2], false)?;
        Tiles::check_memory(heights.counts)?;
        let mut tiles = Tiles::new(heights.counts.map(|count| count - 1));
        tiles.write([0, 0], heights);
        Ok(Heightfield { tiles, scale: Vec3::new(spacing[0], 1.0, spacing[1]) })
    }

    fn check_patch(&self, first: [u32; 2], patch: &Heights) -> Result<()> {
        let [x, z] = self.tiles.cells;
        if first[0] > x || first[1] > z {
            let message = format_args!("the patch starts at {first:?}; expected at most {:?}", [x, z]);
            return Err(Error::new(Cause::OutOfRange, message));
        }
        patch.check(1, [x + 1 - first[0], z + 1 - first[1]], true)
    }

    pub(super) fn read(&self, first: [u32; 2], counts: [u32; 2]) -> Result<(Vec<f32>, Vec<u16>)> {
        self.check_patch(first, &Heights { counts, heights: &[], materials: &[] })?;
        crate::memory::check_memory_for("the copy", counts[0] as usize * counts[1] as usize, 6)?;
        let places = |[x, z]: [u32; 2]| (0..x * z).map(move |index| [first[0] + index % x, first[1] + index / x]);
        // The last row and column belong to the cells before them.
        let height = |at: [u32; 2]| {
            let cell = [0, 1].map(|axis| at[axis].min(self.tiles.cells[axis] - 1));
            self.tiles.cell(cell).0[(at[0] - cell[0] + 2 * (at[1] - cell[1])) as usize]
        };
        let materials = places(counts.map(|count| count - 1)).map(|cell| self.tiles.cell(cell).1);
        Ok((places(counts).map(height).collect(), materials.collect()))
    }

    pub(super) fn edited(&self, first: [u32; 2], patch: &Heights) -> Result<Self> {
        self.check_patch(first, patch)?;
        Tiles::check_memory(patch.counts)?;
        let mut edited = self.clone();
        edited.tiles.write(first, patch);
        Ok(edited)
    }

    pub(super) fn scaled(&self, scale: Vec3) -> Self {
        Heightfield { tiles: self.tiles.clone(), scale: self.scale.scaled(scale) }
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds_between([0, 0], self.tiles.cells)
    }

    /// Holds every triangle whose shape or creases depend on a patch.
    pub fn bounds_around(&self, first: [u32; 2], counts: [u32; 2]) -> Aabb {
        let last = [0, 1].map(|axis| (first[axis] + counts[axis] + 1).min(self.tiles.cells[axis]));
        self.bounds_between(first.map(|first| first.saturating_sub(2)), last)
    }

    fn bounds_between(&self, first: [u32; 2], last: [u32; 2]) -> Aabb {
        let [low, high] = self.tiles.range;
        Aabb::EMPTY.including(self.point(first, low)).including(self.point(last, high))
    }

    pub(super) fn cell_counts(&self) -> [u32; 2] {
        self.tiles.cells
    }

    pub(super) fn typical_edge(&self) -> f32 {
        0.5 * (self.scale.x.abs() + self.scale.z.abs())
    }

    pub(super) fn fingerprint(&self) -> u64 {
        Fingerprint(self.tiles.fingerprint).words(self.tiles.cells).points([self.scale]).0
    }

    #[inline(always)]
    fn point(&self, [x, z]: [u32; 2], height: f32) -> Vec3 {
        Vec3::new(x as f32, height, z as f32).scaled(self.scale)
    }

    /// The corners of a cell's two triangles, which share the diagonal from its high x, low z corner, and its material.
    #[inline(always)]
    fn cell(&self, [x, z]: [u32; 2]) -> Option<([[Vec3; 3]; 2], u16)> {
        let ([near, right, far, opposite], material) = self.tiles.cell([x, z]);
        let (right, far) = (self.point([x + 1, z], right), self.point([x, z + 1], far));
        let halves = [[self.point([x, z], near), far, right], [self.point([x + 1, z + 1], opposite), right, far]];
        (material != HOLE).then_some((halves, material))
    }

    /// The corner across each edge of a triangle, where there is a neighbour.
    #[inline]
    fn across(&self, [x, z]: [u32; 2], half: usize, halves: &[[Vec3; 3]; 2]) -> [Option<Vec3>; 3] {
        let step = if half == 0 { u32::MAX } else { 1 };
        let beside = |cell: [u32; 2], corner: usize| {
            let is_inside = cell[0] < self.tiles.cells[0] && cell[1] < self.tiles.cells[1];
            Some(is_inside.then(|| self.cell(cell))??.0[1 - half][corner])
        };
        [beside([x.wrapping_add(step), z], 2), Some(halves[1 - half][0]), beside([x, z.wrapping_add(step)], 1)]
    }

    #[inline(always)]
    fn triangle(
        &self,
        cell: [u32; 2],
        half: usize,
        (halves, material): &([[Vec3; 3]; 2], u16),
        creased: bool,
    ) -> Triangle {
        let mut triangle = Triangle {
            corners: halves[half].map(Vec3::to_f64),
            creases: [Crease::FLAT; 3],
            index: 2 * (cell[1] * self.tiles.cells[0] + cell[0]) + half as u32,
            material: *material,
            two_sided: false,
        };
        let is_mirrored = super::triangle::mirrors(self.scale);
        if creased {
            let normal = triangle.area().normalized();
            for (edge, tip) in self.across(cell, half, halves).into_iter().enumerate() {
                let [from, to] = triangle.edge(edge);
                triangle.creases[edge] =
                    tip.map_or(Crease::OPEN, |tip| Crease::new(normal, to - from, tip.to_f64() - from));
            }
        }
        if is_mirrored { triangle.reversed() } else { triangle }
    }
}
