//! Measures each island's error when its substeps are done, and finds the level that it needs.

use super::MOST_LEVEL;
use super::choose::is_adaptive;
use crate::graph::{Batch, ClusterPlan, Direct};
use crate::math::Real;
use crate::memory::refill;
use crate::simd::Pack;
use crate::solver::{Schedule, Solver};
use crate::state::{Demand, Trial};

/// An error above this is not left for the next step to mend: the island is solved again. One that is yet to come
/// may be twice as large, which leaves room for the settling that follows a fall of one level.
const INTOLERABLE: f64 = 2.0;
/// A level is given up once the one below would leave three quarters of the give that shows.
const SPARE: f64 = 0.375;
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
/// Contacts have bodies that hide their overlap. The gaps of joints are in plain sight. All six are tuned. In heaps of
/// ragdolls, a joint's `tumbling` from 0.03 to 0.1 left gaps under 60 mm, and 0.15 twice that.
const OVERLAP: Shares = Shares { island: 0.01, alone: 0.05, tumbling: 0.25 };
const GAP: Shares = Shares { island: 0.005, alone: 0.002, tumbling: 0.07 };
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

/// What sags by x metres bounces with a period of 2π √(x / g). A level is held for two of those, in s/√m, since one
/// that followed the bounce would pump it up.
const HOLD: f32 = 4.0;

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
    /// How far one body moved against the other in the step.
    pub travel: Pack,
    /// The same where they touch, for a contact that bore any load.
    pub slip: Pack,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    /// Σ load × error over the contacts, what the ground bears, and the most that any contact does.
    sag: [f64; 2],
    support: f64,
    largest_load: f64,
    /// The error of the worst constraint by itself.
    worst: [f32; 2],
    /// The most give that any of them may have unseen at rest, in metres.
    visible: f32,
    /// The give that its tumbling hides, in metres.
    tumbling: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    Clear,
    /// It is joined to a body that is `Inside`, as a limb that sticks out.
    Fringe,
    /// It has a contact with another dynamic body.
    Inside,
}

/// Scratch memory.
#[derive(Default)]
pub(in crate::solver) struct Judge {
    /// By row. The rows that are not dynamic have one past the last island.
    pub island_of: Vec<u32>,
    /// By row: how deep it lies in a heap. The rest of a chain that hangs into one is in plain sight.
    depths: Vec<Depth>,
    /// By island.
    sums: Vec<Sums>,
    pub demands: Vec<Demand>,
    /// Whether its result is dropped, for it to be solved again. The last is for the other rows.
    pub is_rejected: Vec<bool>,
}

impl Judge {
    pub fn begin(&mut self, plan: ClusterPlan, rows: usize) {
        refill(&mut self.island_of, rows, plan.islands.len() as u32);
        (0..plan.islands.len()).for_each(|island| self.island_of[plan.rows_of(island)].fill(island as u32));
        refill(&mut self.is_rejected, plan.islands.len() + 1, false);
        refill(&mut self.demands, plan.islands.len(), Demand::default());
    }

    /// That of the deeper of a constraint's bodies.
    #[inline]
    fn depth(&self, batch: &Batch, lane: usize) -> Depth {
        self.depths[batch.rows[0][lane] as usize].max(self.depths[batch.rows[1][lane] as usize])
    }

    #[inline]
    fn deepen(&mut self, batch: &Batch, lane: usize, depth: Depth) {
        for row in batch.rows.each_ref().map(|rows| rows[lane] as usize) {
            self.depths[row] = self.depths[row].max(depth);
        }
    }

    #[inline]
    pub fn island(&self, batch: &Batch, lane: usize) -> usize {
        let [a, b] = self.islands(batch, lane);
        a.min(b) as usize
    }

    /// Those of a constraint's bodies. They are the same only if both are dynamic.
    #[inline]
    fn islands(&self, batch: &Batch, lane: usize) -> [u32; 2] {
        batch.rows.each_ref().map(|rows| self.island_of[rows[lane] as usize])
    }
}

impl Solver {
    /// Finds each island's next level. If `may_reject`, it rejects those whose error is intolerable.
    pub(in crate::solver) fn judge_errors(
        &mut self,
        plan: ClusterPlan,
        base: &Schedule,
        used: &Schedule,
        may_reject: bool,
    ) {
        if !plan.islands.iter().any(|island| is_adaptive(island, base)) {
            return;
        }
        let direct = plan.islands[0].effort.direct;
        let compliance = base.contact.compliance(base.substep);
        let gain = |is_rigid| if is_rigid { f32::INFINITY } else { compliance / used.contact.compliance(used.substep) };
        self.contacts.measure_give(&self.bodies, compliance, gain(direct == Direct::All), used);
        self.joints.measure_give(&self.bodies, base.joint.compliance(base.substep), gain(direct != Direct::None), used);
        self.add_up_errors(plan, used);

        let judge = &mut self.judge;
        for (index, island) in plan.islands.iter().enumerate().filter(|(_, island)| is_adaptive(island, base)) {
            let Sums { sag, support, largest_load, worst, visible, tumbling } = judge.sums[index];
            // By Castigliano's theorem, these are how far the loads have moved, on average.
            let per_load = support.at_least(largest_load).inverse_or_zero();
            // They are errors at level 0. The error at the level that was solved is less by `stiffness`.
            let [error, coming] = [0, 1].map(|when| (sag[when] * per_load).at_least(worst[when].into()));
            let stiffness = f64::from(1_u32 << island.effort.level);
            let may_rise = may_reject && direct != Direct::All && !island.effort.is_over_budget;
            judge.is_rejected[index] = may_rise && error.at_least(0.5 * coming) > INTOLERABLE * stiffness;
            // An impact's overlap falls only with the square root of the stiffness.
            let error = if judge.is_rejected[index] { coming * coming / stiffness } else { error };
            // A heap that tumbles has no bounce to pump up, and takes over the level of all that falls into it.
            let fade = base.step / (HOLD * visible.sqrt()) + 0.5 * tumbling / (tumbling + visible);
            let fine_level = next_level(island.demand, error, fade);
            // Each rejection leaves a level behind, so that an island which needs them again and again soon does not.
            let learned = u16::from((island.demand.level() + 1).min(island.urgent_level)) * Demand::PER_LEVEL;
            let fine_level = fine_level.max(learned);
            let factorizations = match direct {
                Direct::All => (3 * u32::from(island.demand.factorizations) + self.direct.factorizations)
                    .div_ceil(4)
                    .min(255) as u8,
                _ if fine_level > 0 => island.demand.factorizations,
                _ => 0,
            };
            judge.demands[index] = Demand { fine_level, factorizations, trial: Trial::None };
        }
    }

    fn add_up_errors(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        let judge = &mut self.judge;
        refill(&mut judge.sums, plan.islands.len(), Sums::default());
        refill(&mut judge.depths, judge.island_of.len(), Depth::Clear);
        for batch in self.contacts.batches().iter() {
            for lane in 0..batch.plan.items().len() {
                let [a, b] = judge.islands(&batch.plan, lane);
                let speed = (batch.give.slip.0[lane] / schedule.step - SLIP_SPEEDS[0]).within(0.0, SLIP_SPEEDS[1]);
                judge.deepen(&batch.plan, lane, if a == b { Depth::Inside } else { Depth::Clear });
                judge.sums[a.min(b) as usize].tumbling += if a == b { speed } else { 0.0 };
            }
        }
        for batch in self.joints.batches.iter().map(|batch| &batch.plan) {
            for lane in 0..batch.items().len() {
                let [a, b] = judge.islands(batch, lane);
                if a == b && judge.depth(batch, lane) == Depth::Inside {
                    judge.deepen(batch, lane, Depth::Fringe);
                }
            }
        }
        for (sums, island) in judge.sums.iter_mut().zip(plan.islands) {
            let excess = (sums.tumbling - FEW_CONTACTS * SLIP_SPEEDS[1]).at_least(0.0);
            sums.tumbling = TUMBLING_SECONDS * excess / island.constraints.max(1) as f32;
        }
        let contacts = self.contacts.batches().iter().map(|batch| (&batch.plan, &batch.give, OVERLAP));
        for (batch, give, shares) in
            contacts.chain(self.joints.batches.iter().map(|batch| (&batch.plan, &batch.give, GAP)))
        {
            for lane in 0..batch.items().len() {
                let [a, b] = judge.islands(batch, lane);
                let depth = judge.depth(batch, lane);
                let (sums, count) =
                    (&mut judge.sums[a.min(b) as usize], plan.islands[a.min(b) as usize].constraints as f32);
                let (distance, length) = (give.distance.0[lane], give.length.0[lane].at_most(LONGEST));
                let (force, torque) = (f64::from(give.force.0[lane]), f64::from(give.torque.0[lane]));
                let (hidden, tumbling) = (
                    FINEST + BLUR * give.travel.0[lane] / schedule.step,
                    sums.tumbling.at_most(shares.tumbling * length),
                );
                let visible = hidden + (SHARE_PER_CONSTRAINT * count).at_most(shares.island) * length;
                let tumbling = if depth == Depth::Clear { 0.0 } else { tumbling };
                let visible_sag = if depth == Depth::Inside { visible + tumbling } else { visible };
                for (when, distance) in [distance, distance + give.growth.0[lane]].into_iter().enumerate() {
                    sums.sag[when] += (force + torque) * f64::from(distance / visible_sag);
                    sums.worst[when] =
                        sums.worst[when].at_least(distance / (hidden + tumbling + shares.alone * length));
                }
                sums.visible = sums.visible.at_least(visible);
                sums.largest_load = sums.largest_load.at_least(force + torque / f64::from(count));
                sums.support += if a == b { 0.0 } else { force };
            }
        }
    }
}

/// A level rises at once. It fades only with room to spare, by `fade` for each level of that, so that it neither
/// flickers nor drops its load.
fn next_level(old: Demand, error: f64, fade: f32) -> u16 {
    let needed = (0..MOST_LEVEL).find(|level| error <= f64::from(1_u32 << level)).unwrap_or(MOST_LEVEL);
    let held = if error < SPARE * f64::from(1_u32 << old.level()) {
        let levels = f32::from(old.level().saturating_sub(needed + 1).max(1)) * fade;
        old.fine_level.saturating_sub((levels.at_most(1.0) * f32::from(Demand::PER_LEVEL)) as u16 + 1)
    } else {
        old.fine_level
    };
    held.max(u16::from(needed) * Demand::PER_LEVEL)
}
