//! What NNCG and the modulus family share: the size of each iteration's change island by island, and the best iterate.
//!
//! An iterate is a list of packs: every impulse in the cluster, and then every body's velocity. Velocities are
//! linear in the impulses, so a method may combine whole iterates and never needs a Jacobian.

use crate::graph::ClusterPlan;
use crate::memory::refill;
use crate::simd::{LANES, Pack};
use crate::solver::Solver;

#[derive(Default)]
pub(super) struct Tracker {
    pub iterate: Vec<Pack>,
    /// What the last iteration added to it.
    pub change: Vec<Pack>,
    /// By island: the squared length of that iteration's change in the impulses. The last is for idle lanes.
    pub sizes: Vec<f32>,
    /// The island of each lane: for each joint batch, then each contact batch, then each island as a whole.
    groups: Vec<[u32; LANES]>,
    /// The group of each pack.
    owners: Vec<u32>,
    impulse_count: usize,
    /// By group.
    spread: Vec<Pack>,
    best: Vec<Pack>,
    /// The iterate before the last iteration, for a method that ranks those.
    before: Vec<Pack>,
    /// By island: the size of the first iteration's change, and the least.
    records: Vec<[f32; 2]>,
    /// By island: the size of a change that is only rounding.
    noise: Vec<f32>,
    flags: Vec<f32>,
}

/// The squared share of the impulses that is rounding.
const NOISE: f32 = 1e-10;

impl Tracker {
    pub fn begin(&mut self, solver: &mut Solver, plan: ClusterPlan) {
        let idle = plan.islands.len();
        self.groups.clear();
        self.groups.extend(plan.joints.iter().chain(plan.contacts).map(|batch| {
            std::array::from_fn(
                |lane| if lane < batch.items().len() { plan.island_of(batch, lane) } else { idle } as u32,
            )
        }));
        let first_island = self.groups.len();
        self.groups.extend((0..=idle as u32).map(|island| [island; LANES]));

        self.owners.clear();
        solver.joints.for_each_impulse(|batch, _| self.owners.push(batch as u32));
        solver.contacts.for_each_impulse(|batch, _| self.owners.push((plan.joints.len() + batch) as u32));
        self.impulse_count = self.owners.len();
        self.owners.resize(self.impulse_count + solver.bodies.velocities.len(), (first_island + idle) as u32);
        for island in 0..idle {
            self.owners[self.impulse_count..][plan.rows_of(island)].fill((first_island + island) as u32);
        }

        self.iterate.clear();
        for_each_pack(solver, |pack| self.iterate.push(*pack));
        self.change.resize(self.iterate.len(), Pack::ZERO);
        self.best.clone_from(&self.iterate);
        refill(&mut self.records, idle + 1, [f32::INFINITY; 2]);
        self.before.clear();
        refill(&mut self.noise, idle + 1, 0.0);
    }

    /// For a method whose iteration may overshoot: has the coming iteration's change rank the iterate that it starts
    /// from, rather than its result. The warm start is then a candidate too.
    pub fn rank_present(&mut self) {
        if self.before.is_empty() {
            for (pack, &owner) in self.iterate[..self.impulse_count].iter().zip(&self.owners) {
                for (impulse, &island) in pack.0.iter().zip(&self.groups[owner as usize]) {
                    self.noise[island as usize] += NOISE * impulse * impulse;
                }
            }
        }
        self.before.clone_from(&self.iterate);
    }

    /// Takes in an iteration. `hidden` has, by batch, the squared change in any other unknowns of the method.
    pub fn read(&mut self, solver: &mut Solver, hidden: &[Pack]) {
        let mut packs = self.iterate.iter_mut().zip(&mut self.change);
        for_each_pack(solver, |new| {
            if let Some((old, change)) = packs.next() {
                *change = Pack(std::array::from_fn(|lane| new.0[lane] - old.0[lane]));
                *old = *new;
            }
        });
        refill(&mut self.spread, self.groups.len(), Pack::ZERO);
        self.spread[..hidden.len()].copy_from_slice(hidden);
        for (change, &owner) in self.change[..self.impulse_count].iter().zip(&self.owners) {
            let sum = &mut self.spread[owner as usize];
            *sum = Pack(std::array::from_fn(|lane| sum.0[lane] + change.0[lane] * change.0[lane]));
        }
        refill(&mut self.sizes, self.records.len(), 0.0);
        for (sums, islands) in self.spread.iter().zip(&self.groups) {
            sums.0.iter().zip(islands).for_each(|(sum, &island)| self.sizes[island as usize] += sum);
        }
    }

    pub fn write(&self, solver: &mut Solver) {
        let mut packs = self.iterate.iter();
        for_each_pack(solver, |pack| *pack = packs.next().copied().unwrap_or(*pack));
    }

    /// Calls `visit` with each pack of the iterate, its index, its change, and `by_island` in each of its lanes.
    #[inline]
    pub fn combine(&mut self, by_island: &[f32], mut visit: impl FnMut(usize, &mut Pack, &Pack, &Pack)) {
        for (spread, islands) in self.spread.iter_mut().zip(&self.groups) {
            *spread = Pack(islands.map(|island| by_island[island as usize]));
        }
        for (index, ((pack, change), &owner)) in self.iterate.iter_mut().zip(&self.change).zip(&self.owners).enumerate()
        {
            visit(index, pack, change, &self.spread[owner as usize]);
        }
    }

    /// Keeps the iterate of each island whose last iteration changed it least so far.
    pub fn keep_best(&mut self) {
        let (mut flags, mut best) = (std::mem::take(&mut self.flags), std::mem::take(&mut self.best));
        flags.clear();
        flags.extend(self.records.iter_mut().zip(&self.sizes).map(|([first, least], &size)| {
            let is_best = size <= *least && size.is_finite();
            *first = if first.is_finite() { *first } else { size };
            *least = if is_best { size } else { *least };
            f32::from(is_best)
        }));
        let before = std::mem::take(&mut self.before);
        self.combine(&flags, |index, pack, _, is_best| {
            best[index] = chosen(is_best, before.get(index).unwrap_or(pack), &best[index]);
        });
        (self.flags, self.best, self.before) = (flags, best, before);
    }

    /// Returns each island that ended further from converging than it began to its best iterate. The others keep
    /// their last, since these methods gain on a heavy load while their changes rise and fall.
    pub fn fall_back(&mut self, solver: &mut Solver) -> bool {
        let (mut flags, best) = (std::mem::take(&mut self.flags), std::mem::take(&mut self.best));
        flags.clear();
        flags.extend(
            self.records
                .iter()
                .zip(&self.sizes)
                .zip(&self.noise)
                .map(|((&[first, _], &size), &noise)| f32::from(!(size <= first + noise && size.is_finite()))),
        );
        let has_failed = flags.contains(&1.0);
        if has_failed {
            self.combine(&flags, |index, pack, _, has_failed| *pack = chosen(has_failed, &best[index], pack));
            self.write(solver);
        }
        (self.flags, self.best) = (flags, best);
        has_failed
    }

    /// After `fall_back` and more iterations, takes back what those did to the islands that had not failed.
    pub fn keep_for_failed(&mut self, solver: &mut Solver) {
        let (flags, mut iterated) = (std::mem::take(&mut self.flags), std::mem::take(&mut self.best));
        iterated.clear();
        for_each_pack(solver, |pack| iterated.push(*pack));
        self.combine(&flags, |index, pack, _, has_failed| *pack = chosen(has_failed, &iterated[index], pack));
        self.write(solver);
        (self.flags, self.best) = (flags, iterated);
    }
}

#[inline]
fn chosen(flags: &Pack, yes: &Pack, no: &Pack) -> Pack {
    Pack(std::array::from_fn(|lane| if flags.0[lane] > 0.0 { yes.0[lane] } else { no.0[lane] }))
}

#[inline]
fn for_each_pack(solver: &mut Solver, mut visit: impl FnMut(&mut Pack)) {
    solver.joints.for_each_impulse(|_, pack| visit(pack));
    solver.contacts.for_each_impulse(|_, pack| visit(pack));
    solver.bodies.velocities.iter_mut().for_each(visit);
}
