//! Finds a heightfield's triangles in a box or along a sweep.

use super::Heightfield;
use super::tiles::SIDE;
use crate::geometry::{BoxSweep, Triangle, triangle};
use crate::math::{Aabb, Point, Real, Region, Vec3};

/// A rectangle with fewer cells than this each way is quicker to walk than to cut.
const WALKED_CELLS: u32 = 6;

/// The first and last cell of a rectangle.
type Cells = [[u32; 2]; 2];

/// A sweep in columns, unscaled heights and rows.
struct Sweep {
    origin: Point,
    per_direction: Point,
    half: Point,
    length: f32,
    creased: bool,
}

impl Heightfield {
    /// The cells under a box in the shape's frame.
    fn cells_under(&self, bounds: &Aabb) -> Option<Cells> {
        let bounds = triangle::unscaled(bounds, self.scale);
        let [x, z] = self.tiles.cells;
        let last = |corner: Vec3| [(corner.x as u32).min(x - 1), (corner.z as u32).min(z - 1)];
        let [low, high] = self.tiles.range;
        let whole = Aabb { lower: Vec3::Y * low, upper: Vec3::new(x as f32, high, z as f32) };
        whole.overlaps(&bounds).then(|| [last(bounds.lower), last(bounds.upper)])
    }

    #[inline]
    pub(in crate::geometry) fn overlaps(&self, bounds: &Aabb, mut visit: impl FnMut(&Triangle)) {
        let Some([first, last]) = self.cells_under(bounds) else { return };
        for cell in (first[1]..last[1] + 1).flat_map(|z| (first[0]..last[0] + 1).map(move |x| [x, z])) {
            let Some(found) = self.cell(cell) else { continue };
            for half in (0..2).filter(|&half| triangle::bounds(found.0[half]).overlaps(bounds)) {
                visit(&self.triangle(cell, half, &found, true));
            }
        }
    }

    /// The triangle with a key from `corners_in`.
    #[inline(never)]
    pub(in crate::geometry) fn triangle_at(&self, key: u32) -> Triangle {
        let cell = [key / 2 % self.tiles.cells[0], key / 2 / self.tiles.cells[0]];
        self.triangle(cell, key as usize % 2, &self.cell(cell).unwrap_or_default(), true)
    }

    #[inline]
    pub(in crate::geometry) fn corners_in(&self, region: &Region, mut visit: impl FnMut(u32, [Vec3; 3])) {
        if let Some(cells) = self.cells_under(&region.bounds) {
            self.corners_over(cells, region, &mut visit);
        }
    }

    fn corners_over(&self, [first, last]: Cells, region: &Region, visit: &mut impl FnMut(u32, [Vec3; 3])) {
        if (last[0] - first[0]).max(last[1] - first[1]) >= WALKED_CELLS {
            let [low, high] = self.tiles.range_of(first, last);
            let corner = self.point([last[0] + 1, last[1] + 1], high);
            if region.meets(&Aabb::EMPTY.including(self.point(first, low)).including(corner)) {
                halves([first, last]).0.into_iter().for_each(|half| self.corners_over(half, region, visit));
            }
            return;
        }
        for cell in (first[1]..last[1] + 1).flat_map(|z| (first[0]..last[0] + 1).map(move |x| [x, z])) {
            let Some((triangles, _)) = self.cell(cell) else { continue };
            for half in (0..2).filter(|&half| region.bounds.overlaps(&triangle::bounds(triangles[half]))) {
                visit(2 * (cell[1] * self.tiles.cells[0] + cell[0]) + half as u32, triangles[half]);
            }
        }
    }

    pub(in crate::geometry) fn cast(
        &self,
        sweep: &BoxSweep,
        length: f32,
        mut visit: impl FnMut(&Triangle, f32) -> f32,
    ) {
        let Some(cells) = self.cells_under(&sweep.bounds(length)) else { return };
        let per_scale = Point::from(self.scale.to_f64().to_array().map(|factor| 1.0 / factor));
        let direction = sweep.direction.to_f64().scaled(per_scale);
        // The padding covers the rounding of the corners to `f32`.
        let [low, high] = self.tiles.range;
        let largest = Vec3::new(self.tiles.cells[0] as f32, high.at_least(-low) + 1e-3, self.tiles.cells[1] as f32);
        let mut sweep = Sweep {
            origin: sweep.origin.to_f64().scaled(per_scale),
            per_direction: direction.to_array().map(|speed| if speed == 0.0 { 1e200 } else { 1.0 / speed }).into(),
            half: sweep.half.to_f64().scaled(per_scale.abs()) + (largest * f32::EPSILON).to_f64(),
            length,
            creased: sweep.half != Vec3::ZERO,
        };
        self.cast_over(cells, &mut sweep, &mut visit);
    }

    /// Halves the rectangle until one cell is left, nearer half first.
    fn cast_over(&self, [first, last]: Cells, sweep: &mut Sweep, visit: &mut impl FnMut(&Triangle, f32) -> f32) {
        let [low, high] = self.tiles.range_of(first, last);
        let lower = Point::new(first[0].into(), low.into(), first[1].into()) - sweep.half;
        let upper = Point::new((last[0] + 1).into(), high.into(), (last[1] + 1).into()) + sweep.half;
        let [to_lower, to_upper] = [lower, upper].map(|corner| (corner - sweep.origin).scaled(sweep.per_direction));
        let (enter, leave) = (to_lower.at_most(to_upper).largest(), to_lower.at_least(to_upper).smallest());
        if enter.at_least(0.0) > leave.at_most(f64::from(sweep.length) * (1.0 + 1e-6)) {
            return;
        }
        if first == last {
            let Some(found) = self.cell(first) else { return };
            for half in 0..2 {
                if sweep.length >= 0.0 {
                    sweep.length = visit(&self.triangle(first, half, &found, sweep.creased), sweep.length);
                }
            }
            return;
        }
        let (halves, axis) = halves([first, last]);
        let nearer = usize::from(sweep.per_direction[2 * axis] < 0.0);
        self.cast_over(halves[nearer], sweep, visit);
        self.cast_over(halves[1 - nearer], sweep, visit);
    }
}

/// Cuts a rectangle across its longer axis, and returns that too.
fn halves([first, last]: Cells) -> ([Cells; 2], usize) {
    let axis = usize::from(last[1] - first[1] > last[0] - first[0]);
    let mut middle = (first[axis] + last[axis]).div_ceil(2);
    // Cutting between tiles gives both halves tighter ranges.
    if middle / SIDE * SIDE > first[axis] {
        middle = middle / SIDE * SIDE;
    }
    let mut halves = [[first, last]; 2];
    (halves[0][1][axis], halves[1][0][axis]) = (middle - 1, middle);
    (halves, axis)
}
