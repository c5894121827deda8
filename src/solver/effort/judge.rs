//! Finds the level that each island's error calls for, and rejects a step whose error is too great.

use super::MOST_LEVEL;
use super::choose::{has_room, is_adaptive};
use super::error::{Errors, IslandError};
use crate::graph::{Batch, ClusterPlan, Direct, Effort, Island};
use crate::math::Real;
use crate::memory::refill;
use crate::solver::{Schedule, Solver};
use crate::state::{Demand, Locks, Trial};

/// An error above this is not left for the next step to mend: the island is solved again. One that is yet to come
/// may be twice as large, which leaves room for the settling that follows a fall of one level.
const INTOLERABLE: f64 = 2.0;
/// A level is given up once the one below would leave three quarters of the give that shows.
const SPARE: f64 = 0.375;
/// What sags by x metres bounces with a period of 2π √(x / g). A level is held for two of those, in s/√m, since one
/// that followed the bounce would pump it up.
const HOLD: f32 = 4.0;
/// An island that slips gives up this much more of a level in each step. It is tuned: at 1, ragdolls' gaps were two
/// or three times as wide, and it saved no more.
const SLIPPING_FADE: f32 = 0.25;

/// Scratch memory.
#[derive(Default)]
pub(in crate::solver) struct Judge {
    /// By row. The rows that are not dynamic have one past the last island.
    pub island_of: Vec<u32>,
    errors: Errors,
    /// By island.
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

    #[inline]
    pub fn island(&self, batch: &Batch, lane: usize) -> usize {
        self.island_of[batch.rows[0][lane] as usize].min(self.island_of[batch.rows[1][lane] as usize]) as usize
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
        let Effort { direct, locks, .. } = plan.islands[0].effort;
        let compliance = base.contact.compliance(base.substep);
        let gain = |is_rigid| if is_rigid { f32::INFINITY } else { compliance / used.contact.compliance(used.substep) };
        self.contacts.measure_give(&self.bodies, compliance, gain(direct == Direct::All), used);
        self.joints.measure_give(&self.bodies, base, gain(direct != Direct::None), used);
        let judge = &mut self.judge;
        judge.errors.add_up(plan, &judge.island_of, self.contacts.batches(), &self.joints.batches, used);

        for (index, island) in plan.islands.iter().enumerate().filter(|(_, island)| is_adaptive(island, base)) {
            let found = judge.errors.of(index, base.step);
            let [error, coming] = found.errors[locks as usize];
            let may_rise = may_reject && direct != Direct::All && has_room(island, base);
            judge.is_rejected[index] =
                may_rise && error.at_least(0.5 * coming) > INTOLERABLE * stiffness(island.effort.level);
            let mut demand = levels_for(island, &found, judge.is_rejected[index], base.step);
            if direct == Direct::All {
                let lately = (3 * u32::from(island.demand.factorizations) + self.direct.factorizations).div_ceil(4);
                (demand.factorizations, demand.is_direct) = (lately.min(u8::MAX.into()) as u8, true);
            } else if demand.held != [0; 2] {
                (demand.factorizations, demand.is_slipping) = (island.demand.factorizations, found.is_slipping);
            }
            judge.demands[index] = demand;
        }
    }
}

/// Over that of level 0.
fn stiffness(level: u8) -> f64 {
    f64::from(1_u32 << level)
}

fn levels_for(island: &Island, found: &IslandError, is_rejected: bool, step: f32) -> Demand {
    let mut demand = Demand::default();
    // What slips or tumbles has no bounce to pump up, and takes over the level of all that falls into it.
    let stir =
        0.5 * found.tumbling / (found.tumbling + found.visible) + if found.is_slipping { SLIPPING_FADE } else { 0.0 };
    let fade = step / (HOLD * found.visible.sqrt()) + stir;
    // Trees are of use only below the level of plain iterations, so a greater need says nothing more.
    let mut most = f64::MAX;
    for locks in Locks::ALL.map(|locks| locks as usize) {
        let [error, coming] = found.errors[locks];
        // An impact's overlap falls only with the square root of the stiffness.
        let error = if is_rejected { coming * (coming / stiffness(island.effort.level)).at_least(1.0) } else { error };
        most = error.at_most(most);
        let needed = (0..MOST_LEVEL).find(|&level| most <= stiffness(level)).unwrap_or(MOST_LEVEL);
        // One blow leaves little behind, and a lasting load soon has all it needs. What a trial finds is taken to last.
        let old = island.demand.held[locks];
        let risen =
            (u16::from(needed.max(island.urgent_levels[locks])) * Demand::PER_LEVEL).min(old + Demand::PER_LEVEL);
        let tried = if island.demand.trial == Trial::None { 0 } else { u16::from(needed) * Demand::PER_LEVEL };
        (demand.needed[locks], demand.held[locks]) = (needed, faded(old, needed, most, fade).max(risen).max(tried));
    }
    demand
}

/// A held level fades only with room to spare, by `fade` for each level of that, so that it neither flickers nor drops
/// its load.
fn faded(held: u16, needed: u8, error: f64, fade: f32) -> u16 {
    let level = Demand::whole_level(held);
    if error >= SPARE * stiffness(level) {
        return held;
    }
    let levels = f32::from(level.saturating_sub(needed + 1).max(1)) * fade;
    held.saturating_sub((levels.at_most(1.0) * f32::from(Demand::PER_LEVEL)) as u16 + 1)
}
