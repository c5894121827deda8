//! Puts constraints into batches, in order of cluster, colour and region.

use super::colours::{COLOURS, OVERFLOW, Palette};
use super::islands::{CLASSES, Constraint, Effort};
use super::trees::Parent;
use crate::jobs::{CountingSort, Runs, ThreadPool};
use crate::memory::{make_room, refill};
use crate::simd::LANES;
use crate::state::{Locks, NONE};
use std::ops::Range;

/// Marks a row that is still the awake slot of a kinematic body.
pub(super) const GHOST: u32 = 1 << 31;
/// A region is a run of rows: at least 2 to this power, in a cluster of at most 2 to the next power regions.
const REGION_BITS: u32 = 7;
const MOST_REGIONS_BITS: u32 = 5;
/// Fewer constraints than this are not worth a thread, as each share of the sort has a table of counts.
const LEAST_SHARE: usize = 512;

/// Up to eight manifolds or joints that share no dynamic body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Batch {
    /// For each side and lane, the body's row in the cluster. Row 0 is every body that is not moving, the
    /// cluster's motion states follow, and then its ghosts.
    pub rows: [[u32; LANES]; 2],
    items: [u32; LANES],
    count: u32,
    /// How many batches from this one on, itself included, share no dynamic body.
    pub independent: u32,
    /// The highest class of its constraints.
    pub class: u8,
    /// A bit for each lane whose second body is the parent. Only batches without a colour have them.
    pub second_parents: u8,
}

impl AsRef<Batch> for Batch {
    fn as_ref(&self) -> &Batch {
        self
    }
}

impl Batch {
    /// The manifold or joint in each lane that is used.
    #[inline(always)]
    pub fn items(&self) -> &[u32] {
        &self.items[..self.count as usize]
    }

    /// Each lane that is used and has not been dropped, with its item.
    #[inline(always)]
    pub fn lanes(&self) -> impl Iterator<Item = (usize, u32)> {
        self.items().iter().copied().enumerate().filter(|&(_, item)| item != NONE)
    }

    /// Keeps the results of the constraints on these rows from being stored.
    pub fn drop_lanes(&mut self, is_dropped: impl Fn(u32) -> bool) {
        for lane in (0..LANES).filter(|&lane| is_dropped(self.rows[0][lane]) || is_dropped(self.rows[1][lane])) {
            self.items[lane] = NONE;
        }
    }

    fn has_lane_for(&self, rows: [u32; 2]) -> bool {
        let is_free = |row: &u32| !is_written(*row) || !self.rows.as_flattened().contains(row);
        self.count < LANES as u32 && rows.iter().all(is_free)
    }

    #[inline(always)]
    fn push(&mut self, constraint: &Constraint, rows: [u32; 2]) {
        let lane = self.count as usize % LANES;
        (self.rows[0][lane], self.rows[1][lane], self.items[lane]) = (rows[0], rows[1], constraint.item);
        self.count += 1;
        self.class = constraint.class.max(self.class);
    }
}

/// Where the bodies are in the plan.
#[derive(Clone, Default)]
pub(super) struct Places {
    /// By awake slot: the body's row in its cluster, or the slot with `GHOST`.
    pub row_of: Vec<u32>,
    /// By island.
    pub cluster_of: Vec<u32>,
    /// By cluster.
    bins: Vec<Bins>,
    bin_count: usize,
}

/// A cluster has a bin for each colour, class and region.
#[derive(Clone, Copy)]
struct Bins {
    first: u32,
    region_bits: u32,
    row_shift: u32,
    /// Their joints go without colours, in an order of their own.
    has_trees: bool,
}

impl Bins {
    #[inline(always)]
    fn is_uncoloured(self, palette: Palette) -> bool {
        self.has_trees & matches!(palette, Palette::Joints)
    }

    #[inline(always)]
    fn of(self, colour: usize, class: usize) -> usize {
        self.first as usize + ((colour * CLASSES + class) << self.region_bits)
    }
}

impl Places {
    /// Takes the number of bodies in each cluster, and its effort.
    pub fn make_bins(&mut self, clusters: impl Iterator<Item = (usize, Effort)>) {
        self.bins.clear();
        self.bin_count = 0;
        for (size, effort) in clusters {
            let has_trees = effort.locks == Locks::Exact;
            let row_bits = usize::BITS - size.leading_zeros();
            let region_bits =
                if row_bits > REGION_BITS + 3 { (row_bits - REGION_BITS).min(MOST_REGIONS_BITS) } else { 0 };
            self.bins.push(Bins {
                first: self.bin_count as u32,
                region_bits,
                row_shift: row_bits - region_bits,
                has_trees,
            });
            self.bin_count += (COLOURS * CLASSES) << region_bits;
        }
    }

    #[inline(always)]
    fn rows(&self, constraint: &Constraint) -> [u32; 2] {
        let row = |slot: u32| self.row_of.get(slot as usize).copied().unwrap_or(0);
        [row(constraint.slots[0]), row(constraint.slots[1])]
    }

    #[inline(always)]
    fn bin(&self, constraint: &Constraint, palette: Palette) -> u32 {
        let (bins, [a, b]) = (self.bins[self.cluster_of[constraint.island as usize] as usize], self.rows(constraint));
        if bins.is_uncoloured(palette) {
            return bins.of(OVERFLOW.into(), 0) as u32;
        }
        // A ghost's row is negative as a signed number.
        let row = (a as i32).max(b as i32).max(0) as u32;
        bins.of(constraint.colour.into(), constraint.class.into()) as u32 + (row >> bins.row_shift)
    }
}

/// The batches of all contacts, or of all joints.
#[derive(Clone, Default)]
pub(super) struct Batches {
    pub list: Vec<Batch>,
    /// By cluster.
    pub ranges: Vec<Range<usize>>,
    sorted: CountingSort,
    colours: Vec<Colour>,
    /// By colour.
    first_batches: Vec<usize>,
    /// For the constraints without a colour: the rank or the round of each, with its index; and by row, the next round.
    queue: Vec<(u32, u32)>,
    rounds: Vec<u32>,
}

/// One colour of one cluster.
#[derive(Clone)]
struct Colour {
    /// Where each class starts among the sorted constraints, and the last ends.
    bounds: [usize; CLASSES + 1],
}

impl Batches {
    pub fn fill(&mut self, palette: Palette, constraints: &[Constraint], places: &Places, pool: &ThreadPool) {
        self.ranges.clear();
        if constraints.is_empty() {
            self.list.clear();
            return self.ranges.resize(places.bins.len(), 0..0);
        }
        self.sorted
            .sort(pool, constraints, LEAST_SHARE, places.bin_count, |constraint| places.bin(constraint, palette));
        self.lay_out(palette, constraints, places);
        let grain = (self.colours.len() * LEAST_SHARE / constraints.len()).max(1);
        let starts = &self.first_batches;
        pool.for_chunks((0..starts.len(), Runs::new(&mut self.list, starts)), grain, |first, (colours, list)| {
            for colour in colours {
                let list = &mut list[starts[colour] - starts[first]..];
                pack(&self.colours[colour], &self.sorted.order, constraints, places, list);
            }
        });
    }

    /// Makes room for each colour, and packs the constraints that have none.
    fn lay_out(&mut self, palette: Palette, constraints: &[Constraint], places: &Places) {
        self.first_batches.clear();
        self.colours.clear();
        let mut count = 0;
        for bins in &places.bins {
            let first = count;
            for colour in 0..COLOURS {
                let start_of = |bin: usize| self.sorted.start_of(bin);
                let all = start_of(bins.of(colour, 0))..start_of(bins.of(colour + 1, 0));
                if all.is_empty() {
                    continue;
                } else if colour != OVERFLOW.into() {
                    let bounds = std::array::from_fn(|class| start_of(bins.of(colour, class)));
                    self.colours.push(Colour { bounds });
                    self.first_batches.push(count);
                    count += all.len().div_ceil(LANES);
                    continue;
                }
                self.queue.clear();
                self.queue
                    .extend(self.sorted.order[all].iter().map(|&index| (constraints[index as usize].rank, index)));
                if !bins.is_uncoloured(palette) {
                    self.order_in_rounds(constraints, places, 1 << (bins.row_shift + bins.region_bits));
                }
                count = self.pack_queue(constraints, places, count);
            }
            self.ranges.push(first..count);
        }
        // Each colour may need one more in the next step.
        make_room(&mut self.list, count, COLOURS);
        self.list.resize(count, Batch::default());
    }

    /// Each body meets its constraints in order of rank. Beyond that, those that could share a batch come together.
    fn order_in_rounds(&mut self, constraints: &[Constraint], places: &Places, rows: usize) {
        self.queue.sort_unstable();
        refill(&mut self.rounds, rows, 0);
        for (round, index) in &mut self.queue {
            let rows = places.rows(&constraints[*index as usize]).into_iter().filter(|&row| is_written(row));
            *round = rows.clone().map(|row| self.rounds[row as usize]).max().unwrap_or(0);
            rows.for_each(|row| self.rounds[row as usize] = *round + 1);
        }
        self.queue.sort_unstable_by_key(|&(round, index)| (round, constraints[index as usize].rank));
    }

    /// Takes the number of batches so far, and returns the new one.
    fn pack_queue(&mut self, constraints: &[Constraint], places: &Places, first: usize) -> usize {
        let mut count = first;
        for constraint in self.queue.iter().map(|&(_, index)| &constraints[index as usize]) {
            let rows = places.rows(constraint);
            if count == first || !self.list[count - 1].has_lane_for(rows) {
                count += 1;
                self.list.resize(self.list.len().max(count), Batch::default());
                self.list[count - 1] = Batch { independent: 1, ..Batch::default() };
            }
            let batch = &mut self.list[count - 1];
            batch.second_parents |= u8::from(constraint.parent == Parent::Second) << batch.count;
            batch.push(constraint, rows);
        }
        count
    }
}

/// Whether a row is that of a dynamic body.
#[inline(always)]
fn is_written(row: u32) -> bool {
    row != 0 && row & GHOST == 0
}

/// Full batches are of one class, and follow each other in order of region. What is left of the classes comes last.
fn pack(colour: &Colour, order: &[u32], constraints: &[Constraint], places: &Places, list: &mut [Batch]) {
    let Colour { bounds } = *colour;
    let count = (bounds[CLASSES] - bounds[0]).div_ceil(LANES);
    let mut classes: [&[u32]; CLASSES] = std::array::from_fn(|class| &order[bounds[class]..bounds[class + 1]]);
    for (batch, independent) in list[..count].iter_mut().zip((1..=count as u32).rev()) {
        *batch = Batch { independent, ..Batch::default() };
        let mut push =
            |index: &u32| batch.push(&constraints[*index as usize], places.rows(&constraints[*index as usize]));
        let row = |class: &&mut &[u32]| places.rows(&constraints[class[0] as usize])[1];
        if let Some(class) = classes.iter_mut().filter(|class| class.len() >= LANES).min_by_key(row) {
            class[..LANES].iter().for_each(push);
            *class = &class[LANES..];
        } else {
            let mut free_lanes = LANES;
            for class in &mut classes {
                let taken;
                (taken, *class) = class.split_at(free_lanes.min(class.len()));
                taken.iter().for_each(&mut push);
                free_lanes -= taken.len();
            }
        }
    }
}
