//! Measures each island's error when its substeps are done: how far its springs gave, over the give that would show.

use crate::graph::{Batch, ClusterPlan};
use crate::jobs::ThreadPool;
use crate::math::Real;
use crate::memory::refill;
use crate::simd::Pack;
use crate::solver::Schedule;
use crate::solver::contact::ContactBatch;
use crate::solver::joint::JointBatch;
use crate::solver::parallel::BATCH_GRAIN;
use crate::state::Locks;
use std::array::from_ref;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// A give that is growing counts as what it would be after this many seconds, which is about how long it takes to see.
pub(in crate::solver) const HORIZON: f32 = 0.1;

/// The give that shows in an island at rest is the sum of three. Their sizes were tuned on arches, towers and cranes,
/// and do not follow from physics. The first is in metres: a pixel, from half a metre away.
const FINEST: f32 = 5e-4;
/// The second is the blur of what slides, in seconds of its motion.
const BLUR: f32 = 0.004;
/// The third is a share of a constraint's length. For the sag of a whole island, it grows with each constraint, up to a
/// most.
const SHARE_PER_CONSTRAINT: f32 = 1.1e-4;
/// By then it has taken the place of this much of the first, since the top of a square pyramid sinks three or four times
/// as far as its mean. It is tuned on those, with no range tried.
const PEAKED: f32 = 0.6;
/// Contacts have bodies that hide their overlap. The gaps of joints are in plain sight. All six are tuned. In heaps of
/// ragdolls, a joint's `tumbling` from 0.03 to 0.1 left gaps under 60 mm, and 0.15 twice that.
const OVERLAP: Shares = Shares { island: 0.01, alone: 0.05, tumbling: 0.25 };
const GAP: Shares = Shares { island: 0.005, alone: 0.002, tumbling: 0.07 };
/// A joint near a contact that slips or is struck hides its blur too, up to this share of its length. Without that, a
/// ragdoll pays for gaps of a millimetre while it lands. It is tuned, to stay under the 15 mm that shows on a limb.
const STRUCK_GAP: f32 = 0.01;
/// A length counts up to this many metres, since a viewer stands as near to a bridge as to a crate.
const LONGEST: f32 = 1.0;

/// No one can follow one body in a heap that is tumbling. So an island hides this many seconds of the mean speed at
/// which its bodies slip on each other. From 0.1 to 1 s, heaps end alike and only cost differs.
const TUMBLING_SECONDS: f32 = 0.5;
/// A speed counts from the first of these, in m/s, which a structure that settles stays under. It counts up to the
/// second, and the sum only beyond that of this many contacts, so that a blow on a structure hides nothing. All three
/// are tuned.
const SLIP_SPEEDS: [f32; 2] = [0.1, 1.5];
const FEW_CONTACTS: f32 = 3.0;

/// A substep keeps a wobble stable up to 2 radians (Hairer et al. 2006, symplectic Euler). This is the square of half
/// of that.
const MOST_WOBBLE: f32 = 1.0;

/// The most give that is not seen, as shares of a constraint's length.
#[derive(Clone, Copy)]
struct Shares {
    /// In the sag of a whole island, and of one constraint by itself.
    island: f32,
    alone: f32,
    /// What a tumbling heap adds to those.
    tumbling: f32,
}

/// How far the springs of a batch's lanes would give at level 0, and under what load.
#[derive(Clone, Copy, Default)]
pub(in crate::solver) struct Give {
    /// In metres. A turn counts as the arc that it gives the constraint's length.
    pub distance: Pack,
    /// What it is about to add to that.
    pub growth: Pack,
    /// The impulse of a substep. A torque counts as the force that gives it over that length.
    pub force: Pack,
    pub torque: Pack,
    /// The thickness of the thinner body, or the levers of a joint if they are longer.
    pub length: Pack,
    /// For a contact: how far one body moved against the other in the step.
    pub travel: Pack,
    /// The same where they touch, if it bore any load.
    pub slip: Pack,
}

pub(super) struct IslandError {
    /// At level 0, by `Locks`: for now, and for what is coming.
    pub errors: [[f64; 2]; 2],
    /// The most give that any constraint may have unseen at rest, and what the island's tumbling hides, in metres.
    pub visible: f32,
    pub tumbling: f32,
    /// Whether any of its contacts slips or is struck.
    pub is_slipping: bool,
}

/// For now, and for what is coming.
#[derive(Clone, Copy, Default)]
struct Error {
    /// Σ load × error, and the error of the worst constraint by itself.
    sag: [f64; 2],
    worst: [f32; 2],
}

#[derive(Clone, Copy, Default)]
struct Sums {
    /// Those of the joints by `Locks`, and then that of the contacts.
    errors: [Error; 3],
    /// What the ground bears, and the most that any constraint does.
    support: f64,
    largest_load: f64,
    /// The speeds at which its bodies slip on each other, and how far its fastest contact slipped in the step.
    slip_speeds: f64,
    slip: f32,
    visible: f32,
    tumbling: f32,
}

const CONTACTS: usize = 2;

impl Sums {
    fn include(&mut self, part: &Self) {
        for (error, part) in self.errors.iter_mut().zip(&part.errors) {
            error.sag = [0, 1].map(|when| error.sag[when] + part.sag[when]);
            error.worst = [0, 1].map(|when| error.worst[when].at_least(part.worst[when]));
        }
        (self.support, self.slip_speeds) = (self.support + part.support, self.slip_speeds + part.slip_speeds);
        (self.slip, self.visible) = (self.slip.at_least(part.slip), self.visible.at_least(part.visible));
        self.largest_load = self.largest_load.at_least(part.largest_load);
    }
}

#[derive(Default)]
struct Totals {
    /// By island.
    sums: Vec<Sums>,
    parts: Vec<Sums>,
}

impl Totals {
    /// An island that has its cluster to itself is summed in parts of a fixed size, so that threads do not show.
    #[inline]
    fn add<B: Sync>(&mut self, batches: &[B], pool: &ThreadPool, add: impl Fn(&mut [Sums], &B) + Sync) {
        if self.sums.len() > 1 || batches.len() <= BATCH_GRAIN {
            return batches.iter().for_each(|batch| add(&mut self.sums, batch));
        }
        let empty = Sums { tumbling: self.sums[0].tumbling, ..Sums::default() };
        self.parts.resize(batches.len().div_ceil(BATCH_GRAIN), empty);
        pool.for_chunks(&mut self.parts[..], 1, |first, parts| {
            for (part, batches) in parts.iter_mut().zip(batches.chunks(BATCH_GRAIN).skip(first)) {
                let mut sums = [empty];
                batches.iter().for_each(|batch| add(&mut sums, batch));
                [*part] = sums;
            }
        });
        self.parts.iter().for_each(|part| self.sums[0].include(part));
    }
}

/// How deep a body lies in a heap: not at all; joined to one that is inside, as a limb that sticks out; or with a contact
/// with another dynamic body.
const CLEAR: u8 = 0;
const FRINGE: u8 = 1;
const INSIDE: u8 = 2;

/// Scratch memory.
#[derive(Default)]
pub(super) struct Errors {
    /// By row: how deep it lies in a heap. The rest of a chain that hangs into one is in plain sight.
    depths: Vec<AtomicU8>,
    /// By row: how far its fastest contact slipped in the step, and the same with the bodies that it is joined to.
    slips: Vec<[f32; 2]>,
    totals: Totals,
}

/// Where a lane's constraint is.
struct Place {
    rows: [usize; 2],
    island: usize,
    /// Whether both bodies are dynamic.
    is_inner: bool,
}

impl Place {
    #[inline(always)]
    fn of(batch: &Batch, lane: usize, island_of: &[u32]) -> Self {
        let rows = [batch.rows[0][lane] as usize, batch.rows[1][lane] as usize];
        let (a, b) = (island_of[rows[0]], island_of[rows[1]]);
        Place { rows, island: a.min(b) as usize, is_inner: a == b }
    }
}

impl Errors {
    /// `island_of` is by row.
    pub fn add_up(
        &mut self,
        plan: ClusterPlan,
        island_of: &[u32],
        contacts: &[ContactBatch],
        joints: &[JointBatch],
        &Schedule { step, ref pool, .. }: &Schedule,
    ) {
        let mut totals = std::mem::take(&mut self.totals);
        refill(&mut totals.sums, plan.islands.len(), Sums::default());
        self.depths.clear();
        self.depths.resize_with(island_of.len(), AtomicU8::default);
        totals.add(contacts, pool, |sums, batch| self.add_slips(sums, island_of, batch, step));
        if !joints.is_empty() {
            self.find_fringes(island_of, contacts, joints);
        }
        for (sums, island) in totals.sums.iter_mut().zip(plan.islands) {
            let excess = (sums.slip_speeds as f32 - FEW_CONTACTS * SLIP_SPEEDS[1]).at_least(0.0);
            sums.tumbling = TUMBLING_SECONDS * excess / island.constraints.max(1) as f32;
        }
        totals.add(contacts, pool, |sums, batch| {
            self.add::<CONTACTS, 1>((plan, sums), island_of, &batch.plan, from_ref(&batch.give), &OVERLAP, step);
        });
        totals.add(joints, pool, |sums, batch| {
            self.add::<0, 2>((plan, sums), island_of, &batch.plan, &batch.gives, &GAP, step);
            for (lane, wobble) in batch.wobble.0[..batch.plan.items().len()].iter().enumerate() {
                let sums = &mut sums[Place::of(&batch.plan, lane, island_of).island];
                let worst = &mut sums.errors[Locks::Exact as usize].worst;
                worst.iter_mut().for_each(|worst| *worst = worst.at_least(wobble / MOST_WOBBLE));
            }
        });
        self.totals = totals;
    }

    #[inline]
    pub fn of(&self, island: usize, step: f32) -> IslandError {
        let Sums { errors: [iterated, exact, contacts], support, largest_load, slip, visible, tumbling, .. } =
            self.totals.sums[island];
        // By Castigliano's theorem, the sums over this are how far the loads have moved, on average.
        let per_load = support.at_least(largest_load).inverse_or_zero();
        let with = |joints: &Error, when: usize| {
            let sag = (joints.sag[when] + contacts.sag[when]) * per_load;
            sag.at_least(joints.worst[when].at_least(contacts.worst[when]).into())
        };
        let errors = [[with(&iterated, 0), with(&iterated, 1)], [with(&exact, 0), with(&exact, 1)]];
        IslandError { errors, visible, tumbling, is_slipping: slip > SLIP_SPEEDS[0] * step }
    }

    /// Also finds the bodies that are inside a heap.
    #[inline]
    fn add_slips(&self, sums: &mut [Sums], island_of: &[u32], batch: &ContactBatch, step: f32) {
        for (lane, &slip) in batch.give.slip.0[..batch.plan.items().len()].iter().enumerate() {
            let place = Place::of(&batch.plan, lane, island_of);
            let sums = &mut sums[place.island];
            if place.is_inner {
                self.deepen(&place, INSIDE);
                sums.slip_speeds += f64::from((slip / step - SLIP_SPEEDS[0]).within(0.0, SLIP_SPEEDS[1]));
            }
            sums.slip = sums.slip.at_least(slip);
        }
    }

    fn find_fringes(&mut self, island_of: &[u32], contacts: &[ContactBatch], joints: &[JointBatch]) {
        refill(&mut self.slips, island_of.len(), [0.0; 2]);
        for batch in contacts {
            for (lane, &slip) in batch.give.slip.0[..batch.plan.items().len()].iter().enumerate() {
                self.note_slip(&Place::of(&batch.plan, lane, island_of), 0, slip);
            }
        }
        for batch in joints.iter().map(|batch| &batch.plan).filter(|_| !contacts.is_empty()) {
            for place in (0..batch.items().len()).map(|lane| Place::of(batch, lane, island_of)) {
                self.note_slip(&place, 1, self.slip(&place, 0));
                if place.is_inner && self.depth(&place) == INSIDE {
                    self.deepen(&place, FRINGE);
                }
            }
        }
    }

    /// Row 0 is every fixed body, and must carry nothing from one constraint to another.
    #[inline(always)]
    fn note_slip(&mut self, place: &Place, which: usize, slip: f32) {
        for row in place.rows.into_iter().filter(|&row| row != 0) {
            self.slips[row][which] = self.slips[row][which].at_least(slip);
        }
    }

    #[inline(always)]
    fn slip(&self, place: &Place, which: usize) -> f32 {
        self.slips[place.rows[0]][which].at_least(self.slips[place.rows[1]][which])
    }

    /// That of the deeper of a constraint's bodies.
    #[inline(always)]
    fn depth(&self, place: &Place) -> u8 {
        self.depths[place.rows[0]].load(Relaxed).max(self.depths[place.rows[1]].load(Relaxed))
    }

    /// Threads that do it at once give the same depth.
    #[inline(always)]
    fn deepen(&self, place: &Place, depth: u8) {
        for own in place.rows.map(|row| &self.depths[row]) {
            own.store(own.load(Relaxed).max(depth), Relaxed);
        }
    }

    /// Adds `COUNT` gives under the same loads to the errors from `FIRST` on.
    #[inline]
    fn add<const FIRST: usize, const COUNT: usize>(
        &self,
        (plan, sums): (ClusterPlan, &mut [Sums]),
        island_of: &[u32],
        batch: &Batch,
        gives: &[Give; COUNT],
        shares: &Shares,
        step: f32,
    ) {
        let (give, blur) = (&gives[0], BLUR / step);
        for lane in 0..batch.items().len() {
            let place = Place::of(batch, lane, island_of);
            let (depth, count) = (self.depth(&place), plan.islands[place.island].constraints as f32);
            let slip = if FIRST == CONTACTS { 0.0 } else { self.slip(&place, 1) };
            let sums = &mut sums[place.island];
            let (force, torque, length) =
                (give.force.0[lane], give.torque.0[lane], give.length.0[lane].at_most(LONGEST));
            let (hidden, share) =
                (FINEST + blur * give.travel.0[lane], (SHARE_PER_CONSTRAINT * count).at_most(shares.island));
            let visible = hidden + share * (length - PEAKED * FINEST / shares.island);
            let tumbling = if depth == CLEAR { 0.0 } else { sums.tumbling.at_most(shares.tumbling * length) };
            let per_sag = f64::from(force + torque) / f64::from(visible + if depth == INSIDE { tumbling } else { 0.0 });
            let per_alone =
                1.0 / (hidden + (blur * slip).at_most(STRUCK_GAP * length) + tumbling + shares.alone * length);
            for (give, error) in gives.iter().zip(&mut sums.errors[FIRST..]) {
                let distance = give.distance.0[lane];
                for (when, distance) in [distance, distance + give.growth.0[lane]].into_iter().enumerate() {
                    error.sag[when] += per_sag * f64::from(distance);
                    error.worst[when] = error.worst[when].at_least(distance * per_alone);
                }
            }
            sums.visible = sums.visible.at_least(visible);
            sums.largest_load = sums.largest_load.at_least((force + torque / count).into());
            sums.support += if place.is_inner { 0.0 } else { f64::from(force) };
        }
    }
}
