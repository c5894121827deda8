//! Gives each island the cheapest effort that reaches its level, within a bound on its work.
//!
//! Work is counted in products of 6x6 blocks, which take about 25 ns.

use super::{MOST_ITERATED_LEVEL, MOST_LEVEL, substeps_at};
use crate::api::{ACCURACY_ALWAYS, ACCURACY_NEVER, PARAM_WORK_BUDGET, SOLVER_AUTO};
use crate::graph::{Constraint, Direct, Effort, Graph, Island, Parent};
use crate::memory::refill;
use crate::solver::Schedule;
use crate::solver::direct::LEAST_FACTORIZATIONS;
use crate::sparse::Pattern;
use crate::state::{Demand, Locks, NONE, Trial};

/// What a contact or joint costs in a substep of iterations, and in a Newton step beside the factorization. Measured.
const ITERATED_WORK: u64 = 3;
const DIRECT_WORK: u64 = 24;
/// What a joint adds to a substep if its tree is solved. An estimate; a profile of chains suggests up to 4.
const TREE_WORK: u64 = 2;
/// Beyond masses 2 to this power apart, the softness that hides a tree's rounding is no longer stiff for the heaviest.
/// Tuned: a chain at 1,000 to 1 kept its length as a tree, and one at 10,000 to 1 stretched more than when solved directly.
const MOST_TREE_OCTAVES: u8 = 10;
/// A direct step takes two factorizations at rest. A crash is charged one more for each constraint, up to the second
/// of these. That is tuned: heaps took from 16 to over 100.
const USUAL_FACTORIZATIONS: u64 = 4;
const CRASH_FACTORIZATIONS: u64 = 30;
/// One with joints is charged this many times, as their turning takes two to eight times the substeps.
const JOINTED_CRASH: u64 = 4;
/// One that begins a direct solve, or gains a body, is charged one more for each this many. That also keeps it from
/// changing its way to and fro. An estimate: stacks of 640 and 4,300 took 39 and 21 in their first step.
const CONSTRAINTS_PER_FACTORIZATION: u64 = 64;
/// At this level, and one more each time that the ratio of masses doubles, a blow at 10 m/s sinks in by about 5 mm. A
/// step is solved again at no more than that, or than the last level of iterations.
const BLOW_LEVEL: u8 = 6;
/// A direct solve leaves no give at all, so it may cost this many times the iterations that would just do.
const DIRECT_WORTH: u64 = 2;
/// Any island may spend this on a step's iterations or on one factorization: about half a frame. One that is too large
/// for that to be of use may still go up a level.
const ISLAND_WORK: u64 = 300_000;
/// An island that lastingly needs this level is being crushed, as tiny parts are in a tall stack, and its iterations may
/// cost what a direct step may. A large pyramid of cubes must stay under it as it bounces, or it would be thrown up.
const CRUSHING_LEVEL: u8 = 8;
pub(crate) const MOST_DIRECT_CONSTRAINTS: usize = (ISLAND_WORK / DIRECT_WORK) as usize;
/// Iterations that end this many levels short leave four times the give that shows. Past that, a dearer solve is worth
/// it.
const BEARABLE_SHORTFALL: u8 = 2;

/// The iterations that an island can afford.
struct Iterations {
    effort: Effort,
    /// By more than is bearable.
    falls_short: bool,
    /// The most that one factorization may cost to be preferred to them.
    limit: u64,
}

/// Scratch memory.
#[derive(Default)]
pub(crate) struct Chooser {
    /// What is left of `PARAM_WORK_BUDGET`.
    budget: u64,
    /// The ids of the islands that are being served.
    ids: Vec<u32>,
    /// By island: how many joints it has, or `None` if they form a loop.
    tree_joints: Vec<Option<u32>>,
    /// By island: whether a direct solve is worth a look.
    is_candidate: Vec<bool>,
    /// The constraints of those: the island, whether it is a contact, its rank, and each body's place in the island.
    edges: Vec<(u32, bool, u32, [u32; 2])>,
    /// By awake slot, and then by island how many places it has given out.
    places: Vec<u32>,
    sizes: Vec<u32>,
    pattern: Pattern,
}

impl Chooser {
    pub fn choose_all(&mut self, graph: &mut Graph, schedule: &Schedule) {
        self.budget = schedule.params.count(PARAM_WORK_BUDGET).into();
        self.ids.clear();
        self.ids.extend(graph.islands.iter().filter(|island| is_needy(island, schedule)).map(|island| island.id));
        self.choose(graph, schedule);
    }

    /// For islands whose level has risen within the step.
    pub(in crate::solver) fn choose_again(&mut self, graph: &mut Graph, ids: &[u32], schedule: &Schedule) {
        self.ids.clear();
        self.ids.extend(ids.iter().filter(|&&id| is_needy(&graph.islands[id as usize], schedule)));
        self.choose(graph, schedule);
    }

    /// The neediest are served first, which matters only under a budget.
    fn choose(&mut self, graph: &mut Graph, schedule: &Schedule) {
        self.ids.sort_unstable_by_key(|&id| {
            (u8::MAX - level_of(&graph.islands[id as usize], Locks::Iterated, schedule), id)
        });
        if self.ids.is_empty() {
            return;
        }
        refill(&mut self.tree_joints, graph.islands.len(), Some(0));
        for joint in &graph.joints {
            let count = &mut self.tree_joints[joint.island as usize];
            *count = count.filter(|_| joint.parent != Parent::Neither).map(|count| count + 1);
        }
        self.list_edges(graph, schedule);
        for index in 0..self.ids.len() {
            let island = &mut graph.islands[self.ids[index] as usize];
            island.effort = self.effort_for(island, schedule);
        }
    }

    fn effort_for(&mut self, island: &Island, schedule: &Schedule) -> Effort {
        let is_budgeted = schedule.params.count(PARAM_WORK_BUDGET) < u32::MAX;
        let budget = if is_budgeted { self.budget } else { u64::MAX };
        let Iterations { effort: iterated, falls_short, limit } = self.iterations_for(island, budget, schedule);
        let (mut effort, mut work) = (iterated, u64::from(iterated.iterated_work));

        // A budget must cover the factorizations that a solve may need, and not only those that it usually does.
        let least = u64::from(LEAST_FACTORIZATIONS * schedule.substeps);
        if let Some(once) = self.factorization_work(island, Direct::All, limit.min(budget / least)) {
            effort = Effort { direct: Direct::All, factorization_work: once, is_raised: true, ..Effort::default() };
            work = 0;
        } else if falls_short && iterated.locks == Locks::Iterated {
            let substeps = u64::from(substeps_at(iterated.level, schedule.substeps));
            let limit = (ISLAND_WORK / substeps).min((budget - work) / (u64::from(LEAST_FACTORIZATIONS) * substeps));
            if let Some(once) = self.factorization_work(island, Direct::Joints, limit) {
                effort = Effort { direct: Direct::Joints, factorization_work: once, is_raised: true, ..iterated };
            }
        }
        (effort.iterated_work, effort.factorizations) = (work.min(u32::MAX.into()) as u32, u32::MAX);
        if is_budgeted {
            let substeps = substeps_at(effort.level, schedule.substeps);
            let once = u64::from(effort.factorization_work);
            effort.factorizations =
                ((budget - work) / once.max(1)).min((2 * LEAST_FACTORIZATIONS * substeps).into()) as u32;
            self.budget -= work + once * u64::from(effort.factorizations);
        }
        effort
    }

    /// The cheaper way to iterate, as far as the island can afford it.
    fn iterations_for(&self, island: &Island, budget: u64, schedule: &Schedule) -> Iterations {
        let tree_joints = self.tree_joints[island.id as usize].filter(|_| island.mass_octaves() <= MOST_TREE_OCTAVES);
        let work = |locks: Locks, level: u8| {
            let of_trees = TREE_WORK * locks as u64 * u64::from(tree_joints.unwrap_or(0));
            let of_substep = ITERATED_WORK * u64::from(island.constraints) + of_trees;
            of_substep * u64::from(substeps_at(level, schedule.substeps))
        };
        let extra = |locks: Locks, level: u8| work(locks, level) - work(Locks::Iterated, 0);
        let needed = |locks: Locks| work(locks, level_of(island, locks, schedule));
        let may_solve_trees = tree_joints.is_some_and(|count| count > 0) && extra(Locks::Exact, 0) <= budget;
        let locks = if may_solve_trees && needed(Locks::Exact) < needed(Locks::Iterated) {
            Locks::Exact
        } else {
            Locks::Iterated
        };

        let wanted = level_of(island, locks, schedule);
        let held = Demand::whole_level(island.demand.held[locks as usize]);
        let bound =
            |level: u8| ISLAND_WORK * if (CRUSHING_LEVEL..=held).contains(&level) { USUAL_FACTORIZATIONS } else { 1 };
        let is_affordable =
            |&level: &u8| (level == 1 || work(locks, level) <= bound(level)) && extra(locks, level) <= budget;
        let level = (1..=wanted.min(MOST_ITERATED_LEVEL)).rev().find(is_affordable).unwrap_or(0);
        let is_fading = level == held
            && level == wanted
            && level > island.demand.needed[locks as usize].max(island.urgent_levels[locks as usize]);
        let left = f32::from(island.demand.held[locks as usize]) / f32::from(Demand::PER_LEVEL);
        let effort = Effort {
            level,
            locks,
            faded: if is_fading { f32::from(level) - left } else { 0.0 },
            iterated_work: extra(locks, level).min(u32::MAX.into()) as u32,
            is_raised: level > 0 || locks == Locks::Exact,
            is_over_budget: level < wanted,
            ..Effort::default()
        };
        let falls_short = level + BEARABLE_SHORTFALL < wanted;
        let has_joints = self.tree_joints[island.id as usize] != Some(0);
        let allowed = (DIRECT_WORTH * needed(locks)).min(USUAL_FACTORIZATIONS * ISLAND_WORK);
        let limit = allowed / expected_factorizations(island, has_joints, falls_short);
        Iterations { effort, falls_short, limit }
    }

    /// `None` if that is over the limit, or there is nothing to factor.
    fn factorization_work(&mut self, island: &Island, direct: Direct, limit: u64) -> Option<u32> {
        if direct == Direct::All && DIRECT_WORK * u64::from(island.constraints) > limit {
            return None;
        }
        let all = &self.edges[self.edges.partition_point(|edge| edge.0 < island.id)..];
        let count = all.partition_point(|edge| edge.0 == island.id && (direct == Direct::All || !edge.1));
        let rows = DIRECT_WORK * count as u64;
        let limit = limit.checked_sub(rows).filter(|_| count > 0)?;
        let work = self.pattern.analyze(island.motions.len(), all[..count].iter().map(|edge| edge.3), limit)?;
        // Bodies that have none of these constraints are left out of the solve.
        Some((work + rows) as u32)
    }

    fn list_edges(&mut self, graph: &Graph, schedule: &Schedule) {
        self.edges.clear();
        refill(&mut self.is_candidate, graph.islands.len(), false);
        for island in self.ids.iter().map(|&id| &graph.islands[id as usize]) {
            let Iterations { falls_short, limit, .. } = self.iterations_for(island, self.budget, schedule);
            self.is_candidate[island.id as usize] = falls_short || DIRECT_WORK * u64::from(island.constraints) <= limit;
        }
        if !self.is_candidate.contains(&true) {
            return;
        }
        for (is_contact, constraints) in [(false, &graph.joints), (true, &graph.contacts)] {
            let is_listed = |constraint: &&Constraint| {
                let island = &graph.islands[constraint.island as usize];
                self.is_candidate[island.id as usize]
                    && (!is_contact || island.constraints as usize <= MOST_DIRECT_CONSTRAINTS)
            };
            let listed = constraints.iter().filter(is_listed);
            self.edges.extend(listed.map(|listed| (listed.island, is_contact, listed.rank, listed.slots)));
        }
        self.edges.sort_unstable_by_key(|&(island, is_contact, rank, _)| (island, is_contact, rank));
        refill(&mut self.sizes, graph.islands.len(), 0);
        refill(&mut self.places, graph.is_dynamic.len(), NONE);
        for (island, .., ends) in &mut self.edges {
            for end in ends {
                let place = self.places.get_mut(*end as usize).filter(|_| graph.is_dynamic[*end as usize]);
                *end = place.map_or(NONE, |place| {
                    let size = &mut self.sizes[*island as usize];
                    if *place == NONE {
                        *place = std::mem::replace(size, *size + 1);
                    }
                    *place
                });
            }
        }
    }
}

/// Whether an island's effort follows its error.
pub(super) fn is_adaptive(island: &Island, schedule: &Schedule) -> bool {
    schedule.params.solver == SOLVER_AUTO && island.accuracies & 1 << ACCURACY_NEVER == 0 && island.constraints > 0
}

/// An island whose loads are not known yet must not sag under them while they are found. So one with a new joint is
/// solved rigidly once, and one with a new mass as if its lightest body bore its heaviest.
fn level_of(island: &Island, locks: Locks, schedule: &Schedule) -> u8 {
    let level = island.demand.level(locks).max(island.urgent_levels[locks as usize].min(most_urgent_level(island)));
    match island.demand.trial {
        _ if !is_adaptive(island, schedule) => 0,
        _ if island.accuracies & 1 << ACCURACY_ALWAYS != 0 => MOST_LEVEL + 1,
        Trial::None => level,
        Trial::Mass => level.max(island.mass_octaves().saturating_sub(1).min(MOST_LEVEL)),
        Trial::Joint => MOST_LEVEL + 1,
    }
}

/// Whether solving an island again could make it any stiffer. One that is too large for a direct solve has only levels.
pub(super) fn has_room(island: &Island, schedule: &Schedule) -> bool {
    let (level, constraints) = (island.effort.level, u64::from(island.constraints));
    let next = ITERATED_WORK * constraints * u64::from(substeps_at(level + 1, schedule.substeps));
    let is_at_bound = level > 0 && next > ISLAND_WORK && DIRECT_WORK * constraints > ISLAND_WORK;
    !island.effort.is_over_budget && level < most_urgent_level(island) && !is_at_bound
}

fn most_urgent_level(island: &Island) -> u8 {
    BLOW_LEVEL.saturating_add(island.mass_octaves()).max(MOST_ITERATED_LEVEL)
}

fn is_needy(island: &Island, schedule: &Schedule) -> bool {
    level_of(island, Locks::Iterated, schedule) > 0
}

/// A step that was rejected is not at rest. An island that `falls_short` has no other way to be rigid, so it is charged
/// neither for a crash nor for its size.
fn expected_factorizations(island: &Island, has_joints: bool, falls_short: bool) -> u64 {
    let calm = if island.urgent_levels == [0; 2] { USUAL_FACTORIZATIONS } else { LEAST_FACTORIZATIONS.into() };
    let charge = |extra: u64| (USUAL_FACTORIZATIONS + extra).min(CRASH_FACTORIZATIONS);
    let charged = match island.demand.is_slipping {
        _ if falls_short => 0,
        true => charge(island.constraints.into()) * if has_joints { JOINTED_CRASH } else { 1 },
        false if island.demand.is_direct => 0,
        false => charge(u64::from(island.constraints) / CONSTRAINTS_PER_FACTORIZATION),
    };
    calm.max(island.demand.factorizations.into()).max(charged)
}
