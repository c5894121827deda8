//! A heightfield's storage: a list of strips, each a list of tiles, all copied on write.

use super::Heights;
use crate::geometry::NO_MATERIAL;
use crate::geometry::fingerprint::Fingerprint;
use crate::math::Real;
use std::ops::Range;
use std::sync::Arc;

/// The cells along a tile's side.
pub(super) const SIDE: u32 = 32;
const CELLS: usize = SIDE as usize;

/// It repeats the heights that it shares with its neighbours, so a cell lies in one tile.
#[derive(Clone)]
struct Tile {
    heights: [[f32; CELLS + 1]; CELLS + 1],
    materials: [[u16; CELLS]; CELLS],
}

/// Something shared, with its lowest and highest height and its hash. That is the sum of a hash of each height and
/// material with its place, so it does not depend on the tiling.
struct Summed<T: ?Sized> {
    range: [f32; 2],
    fingerprint: u64,
    shared: Arc<T>,
}

impl<T: ?Sized> Clone for Summed<T> {
    fn clone(&self) -> Self {
        Summed { shared: self.shared.clone(), ..*self }
    }
}

type Strip = Summed<[Summed<Tile>]>;

#[derive(Clone)]
pub(super) struct Tiles {
    /// Along x and along z.
    pub cells: [u32; 2],
    pub range: [f32; 2],
    pub fingerprint: u64,
    strips: Arc<[Strip]>,
}

impl Tiles {
    /// For writing so many heights each way. They may straddle one more tile.
    pub fn check_memory(counts: [u32; 2]) -> crate::Result<()> {
        let [x, z] = counts.map(|count| count.div_ceil(SIDE) as usize + 1);
        crate::memory::check_memory_for("the heightfield", x * z, size_of::<Tile>() + 128)
    }

    pub fn new(cells: [u32; 2]) -> Self {
        fn repeated<T: ?Sized>(shared: Arc<T>, cells: u32) -> Arc<[Summed<T>]> {
            (0..cells.div_ceil(SIDE))
                .map(|_| Summed { range: [0.0; 2], fingerprint: 0, shared: shared.clone() })
                .collect()
        }
        let tile = Arc::new(Tile { heights: [[0.0; _]; _], materials: [[NO_MATERIAL; _]; _] });
        Tiles { cells, range: [0.0; 2], fingerprint: 0, strips: repeated(repeated(tile, cells[0]), cells[1]) }
    }

    /// A cell's heights, with x changing fastest, and its material.
    #[inline(always)]
    pub fn cell(&self, [x, z]: [u32; 2]) -> ([f32; 4], u16) {
        let Tile { heights, materials } = &*self.strips[(z / SIDE) as usize].shared[(x / SIDE) as usize].shared;
        let (x, z) = (x as usize % CELLS, z as usize % CELLS);
        ([heights[z][x], heights[z][x + 1], heights[z + 1][x], heights[z + 1][x + 1]], materials[z][x])
    }

    /// Bounds the heights of the cells from `first` to `last`, both included. It is tight for one cell, and loose for
    /// many tiles.
    #[inline]
    pub fn range_of(&self, first: [u32; 2], last: [u32; 2]) -> [f32; 2] {
        if first == last {
            return span(self.cell(first).0.map(|height| [height; 2]));
        }
        let [x, z] = [0, 1].map(|axis| (first[axis] / SIDE) as usize..(last[axis] / SIDE) as usize + 1);
        if x.len() * z.len() > 16 {
            return self.range;
        }
        span(self.strips[z].iter().flat_map(|strip| strip.shared[x.clone()].iter().map(|tile| tile.range)))
    }

    pub fn write(&mut self, first: [u32; 2], patch: &Heights) {
        let [x, z] = [0, 1].map(|axis| {
            let last = (first[axis] + patch.counts[axis] - 1).min(self.cells[axis] - 1);
            first[axis].saturating_sub(1) / SIDE..=last / SIDE
        });
        let strips = Arc::make_mut(&mut self.strips);
        for z in z {
            let strip = &mut strips[z as usize];
            let tiles = Arc::make_mut(&mut strip.shared);
            for x in x.clone() {
                tiles[x as usize].write([x * SIDE, z * SIDE], self.cells, first, patch);
            }
            (strip.range, strip.fingerprint) = sum(tiles);
        }
        (self.range, self.fingerprint) = sum(strips);
    }
}

impl Summed<Tile> {
    /// Takes its share of a patch that starts at `first`. The tile starts at `corner`, in a field of `cells`.
    fn write(&mut self, corner: [u32; 2], cells: [u32; 2], first: [u32; 2], patch: &Heights) {
        let Tile { heights, materials } = Arc::make_mut(&mut self.shared);
        copy(heights, corner, patch.heights, first, patch.counts);
        copy(materials, corner, patch.materials, first, patch.counts.map(|count| count - 1));
        let [x, z] = [0, 1].map(|axis| (cells[axis] - corner[axis]).min(SIDE) as usize);
        let used = || heights[..=z].iter().flat_map(|row| &row[..=x]).copied();
        self.range = span(used().map(|height| [height; 2]));
        let place = |x: usize, z: usize| {
            Fingerprint(0).with(u64::from(corner[1] + z as u32) << 32 | u64::from(corner[0] + x as u32))
        };
        // The far edges belong to the next tiles, where there are any.
        let owned = [(0, x), (1, z)].map(|(axis, count)| count + usize::from(corner[axis] + SIDE >= cells[axis]));
        self.fingerprint = 0;
        for (row, column) in (0..owned[1]).flat_map(|row| (0..owned[0]).map(move |column| (row, column))) {
            let material = if row < z && column < x { materials[row][column] } else { NO_MATERIAL };
            let sample = u64::from(material) << 32 | u64::from(heights[row][column].to_bits());
            self.fingerprint = self.fingerprint.wrapping_add(place(column, row).with(sample).0);
        }
    }
}

/// Copies where a square that starts at `corner` overlaps a rectangle of `counts` that starts at `first`.
fn copy<T: Copy, const N: usize>(
    square: &mut [[T; N]; N],
    corner: [u32; 2],
    source: &[T],
    first: [u32; 2],
    counts: [u32; 2],
) {
    let [x, z]: [Range<u32>; 2] =
        [0, 1].map(|axis| first[axis].max(corner[axis])..(first[axis] + counts[axis]).min(corner[axis] + N as u32));
    if source.is_empty() || x.is_empty() {
        return;
    }
    for z in z {
        let row = &source[((z - first[1]) * counts[0] + x.start - first[0]) as usize..][..x.len()];
        square[(z - corner[1]) as usize][(x.start - corner[0]) as usize..][..x.len()].copy_from_slice(row);
    }
}

#[inline]
fn span(ranges: impl IntoIterator<Item = [f32; 2]>) -> [f32; 2] {
    ranges.into_iter().fold([f32::MAX, f32::MIN], |all, one| [one[0].at_most(all[0]), one[1].at_least(all[1])])
}

fn sum<T: ?Sized>(parts: &[Summed<T>]) -> ([f32; 2], u64) {
    let fingerprint = parts.iter().map(|part| part.fingerprint).fold(0, u64::wrapping_add);
    (span(parts.iter().map(|part| part.range)), fingerprint)
}
