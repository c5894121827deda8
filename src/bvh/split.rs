//! Divides a run of entries in two.
//!
//! Which entries go to which side depends only on the set of entries, never on their order.

use super::entry::{Entry, Extent};
use crate::math::Real;

const BINS: usize = 16;

/// A run of entries.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub extent: Extent,
    pub start: usize,
    pub len: usize,
    pub weight: u32,
}

impl Group {
    pub const EMPTY: Self = Group { extent: Extent::EMPTY, start: 0, len: 0, weight: 0 };

    #[inline]
    pub fn of(entries: &[Entry], start: usize) -> Self {
        Group {
            extent: Extent::of(entries),
            start,
            len: entries.len(),
            weight: entries.iter().map(Entry::weight).sum(),
        }
    }

    #[inline]
    pub fn entries<'a>(&self, all: &'a mut [Entry]) -> &'a mut [Entry] {
        &mut all[self.start..self.start + self.len]
    }

    /// The surface area heuristic, counting in whole blocks so that full nodes are favoured.
    #[inline(always)]
    fn cost(&self, block: u32) -> f32 {
        self.extent.half_area() * self.weight.div_ceil(block) as f32
    }

    fn divided_at(&self, entries: &[Entry], len: usize) -> [Group; 2] {
        [Group::of(&entries[..len], self.start), Group::of(&entries[len..], self.start + len)]
    }
}

/// How the entries lie along the axis on which their centres differ most.
struct Spread {
    axis: usize,
    /// The range of `Entry::position`.
    first: f32,
    last: f32,
    widest: f32,
}

impl Spread {
    #[inline(always)]
    fn of(entries: &[Entry]) -> Self {
        let (mut centres, mut widest) = (Extent::EMPTY, [0.0_f32; 4]);
        for Entry(extent) in entries {
            let centre = std::array::from_fn(|axis| extent.lower[axis] + extent.upper[axis]);
            centres.include(&Extent { lower: centre, upper: centre });
            widest = std::array::from_fn(|axis| (extent.upper[axis] - extent.lower[axis]).at_least(widest[axis]));
        }
        // Keeps the fourth components alive, without which the loop is not vectorized.
        let (centres, widest) = std::hint::black_box((centres, widest));
        let size = centres.to_aabb().size();
        let axis = if size.x >= size.y && size.x >= size.z { 0 } else { 1 + usize::from(size.z > size.y) };
        Spread { axis, first: centres.lower[axis], last: centres.upper[axis], widest: widest[axis] }
    }
}

/// Splits near the middle, leaving a multiple of `unit` entries on the first side. There must be more than `unit`.
pub(super) fn by_count(all: &mut [Entry], group: &Group, unit: usize) -> [Group; 2] {
    let entries = group.entries(all);
    split_at_rank(entries, group, Spread::of(entries).axis, group.len.div_ceil(unit) / 2 * unit)
}

fn split_at_rank(entries: &mut [Entry], group: &Group, axis: usize, rank: usize) -> [Group; 2] {
    entries.select_nth_unstable_by_key(rank, |entry| {
        let bits = entry.position(axis).to_bits();
        let ordered = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        u64::from(ordered) << 32 | u64::from(entry.link())
    });
    group.divided_at(entries, rank)
}

/// Splits where the surface area heuristic is least, among evenly spaced planes (Wald 2007, "On fast construction
/// of SAH-based bounding volume hierarchies"). There must be two entries or more.
#[inline(always)]
pub(super) fn by_area(all: &mut [Entry], group: &Group, block: u32) -> [Group; 2] {
    let entries = group.entries(all);
    let Spread { axis, first, last, widest } = Spread::of(entries);
    let scale = (BINS as f32 - 0.01) / (last - first);
    let bin_of = |entry: &Entry| small_integer((entry.position(axis) - first) * scale) % BINS;

    let mut bins = [(Extent::EMPTY, 0_u32); BINS];
    for entry in entries.iter() {
        let (extent, weight) = &mut bins[bin_of(entry)];
        extent.include(&entry.0);
        *weight += entry.weight();
    }
    let (mut above, mut side) = ([Group::EMPTY; BINS], Group::EMPTY);
    for bin in (1..BINS).rev() {
        side.extent.include(&bins[bin].0);
        side.weight += bins[bin].1;
        above[bin] = side;
    }
    let (mut below, mut side) = ([Group::EMPTY; BINS], Group::EMPTY);
    let (mut plane, mut least) = (0, f32::INFINITY);
    for bin in 1..BINS {
        side.extent.include(&bins[bin - 1].0);
        side.weight += bins[bin - 1].1;
        below[bin] = side;
        // An empty side costs NaN, and so is never chosen.
        let cost = side.cost(block) + above[bin].cost(block);
        (plane, least) = if cost < least { (bin, cost) } else { (plane, least) };
    }

    // No plane parts a floor from what stands on it, so try parting the wide from the narrow.
    let limit = 0.5 * (group.extent.upper[axis] - group.extent.lower[axis]);
    if widest > limit && group.len > 2 * block as usize {
        let wide = partition(entries, |Entry(extent)| extent.upper[axis] - extent.lower[axis] > limit);
        let sides = group.divided_at(entries, wide);
        if sides[0].cost(block) + sides[1].cost(block) < least {
            return sides;
        }
    }
    if plane == 0 {
        return split_at_rank(entries, group, axis, group.len / 2);
    }
    let len = partition(entries, |entry| bin_of(entry) < plane);
    [
        Group { start: group.start, len, ..below[plane] },
        Group { start: group.start + len, len: group.len - len, ..above[plane] },
    ]
}

/// Rounds a number from 0 to `BINS` down, or nearly so, faster than a saturating cast does. NaN gives 0.
#[inline(always)]
fn small_integer(value: f32) -> usize {
    (value.at_least(0.0) + 256.0).to_bits() as usize >> 15
}

/// Moves the chosen entries to the front, without branches, and counts them.
#[inline(always)]
fn partition(entries: &mut [Entry], is_chosen: impl Fn(&Entry) -> bool) -> usize {
    let mut len = 0;
    for index in 0..entries.len() {
        let chosen = is_chosen(&entries[index]);
        entries.swap(len, index);
        len += usize::from(chosen);
    }
    len
}
