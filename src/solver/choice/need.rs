//! Estimates how wrong the iterative path would be on an island, from its masses and the forces that it last carried.
//!
//! The estimate is the same on either path. The error itself would not serve, since the accurate path removes it.

use crate::api::{Reaction, SOLVER_AUTO};
use crate::graph::{Graph, Island};
use crate::math::{Real, Vec3};
use crate::solver::Schedule;
use crate::state::{Inertia, MAX_POINTS, State};

/// Sag shows once it is this share of the island's size or of its thinnest body, plus what its bodies move in `BLUR` seconds.
const VISIBLE_SAG: f32 = 3e-4;
const VISIBLE_DENT: f32 = 0.015;
const BLUR: f32 = 0.05;
/// An island that has already settled on the iterative path may sag this many times more. Nobody saw it any straighter.
const SETTLED: f32 = 4.0;
/// A jointed figure that lies loose, such as a ragdoll, has no shape to keep, and may sag this many times more.
const LIMP: f32 = 8.0;
/// Sweeps cannot pass a blow between masses that differ by this ratio. Joints fold, which spreads the blow out.
const HARD_RATIO: f32 = 9.0;
const HARD_JOINTED_RATIO: f32 = 16.0;
/// A structure that has just been built has no forces to go by, so it gets one accurate step, if that is cheap.
const TRIAL_NEED: f32 = 8.0;
/// The share of its need that a body keeps at each review, at rest and in motion.
const KEPT_AT_REST: f32 = 0.75;
const KEPT_IN_MOTION: f32 = 0.985;
const MOST_NEED: f32 = 64.0;
const LEAST_NEED: f32 = 0.25;
/// A typical point of a body is this much easier to move than its centre.
const LEVERAGE: f32 = 2.5;

#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    /// A bit for each `ACCURACY_*` constant that a body has.
    pub wishes: u8,
    pub new_bodies: u32,
    pub were_all_accurate: bool,
    pub has_ballast: bool,
    pub may_be_helped: bool,
    pub is_candidate: bool,
    pub is_admitted: bool,
    is_jointed: bool,
    is_measured: bool,
    mass: f32,
    pub mass_ratio: f32,
    pub lightest: f32,
    remembered_need: f32,
    /// The rest comes from `add_links`.
    is_supported: bool,
    is_hanging: bool,
    /// Σ force² × compliance over the links, which is twice the energy that soft ones would store.
    strain: f32,
    largest_force: f32,
    joint_compliance: f32,
}

impl Survey {
    #[inline]
    pub fn of(state: &State, island: &Island, movers: &[u32], is_review: bool) -> Self {
        let mut survey = Survey { were_all_accurate: true, ..Survey::default() };
        let (mut heaviest, mut most_inverse, mut joints) = (0.0, 0.0, 0);
        for mover in movers[island.movers.clone()].iter().map(|&mover| &state.movers[mover]) {
            survey.wishes |= 1 << mover.settings.accuracy;
            survey.new_bodies += u32::from(mover.choice.is_new);
            survey.were_all_accurate &= mover.choice.is_accurate;
            survey.has_ballast |= mover.choice.ballast > 0.0;
            survey.remembered_need = mover.choice.need.at_least(survey.remembered_need);
            let mass = if mover.inertia.mass > 0.0 { mover.inertia.mass } else { 1.0 };
            survey.mass += mass;
            (heaviest, most_inverse) = (mass.at_least(heaviest), mover.inertia.inverse_mass.at_least(most_inverse));
            joints |= mover.joint_colours;
        }
        let is_measured =
            (is_review || survey.new_bodies > 0) && (2..=super::MOST_BODIES).contains(&island.movers.len());
        Survey {
            mass_ratio: heaviest * most_inverse,
            lightest: most_inverse.inverse_or_zero(),
            is_jointed: joints != 0,
            is_measured,
            ..survey
        }
    }

    /// Brings the need that the bodies remember up to date, and returns the island's.
    #[inline]
    pub fn update_need(&self, state: &mut State, movers: &[u32], is_review: bool, schedule: &Schedule) -> f32 {
        let blow = self.mass_ratio / if self.is_jointed { HARD_JOINTED_RATIO } else { HARD_RATIO };
        if movers.len() > super::MOST_BODIES {
            // It will be refused whatever its need, and what breaks off it starts afresh.
            if self.new_bodies > 0 || self.remembered_need > 0.0 {
                movers.iter().for_each(|&mover| {
                    let choice = &mut state.movers[mover].choice;
                    (choice.need, choice.is_new) = (0.0, false);
                });
            }
            return blow;
        }
        let is_due = is_review && (self.is_measured || self.remembered_need > 0.0);
        if !(is_due
            || self.new_bodies > 0
            || blow > self.remembered_need.at_least(1.0) && self.remembered_need < MOST_NEED)
        {
            return self.remembered_need;
        }
        let Build { size, thinnest, agitation } = Build::of(state, movers);
        let (visible, blur) = ((VISIBLE_SAG * size).at_most(VISIBLE_DENT * thinnest), BLUR * agitation);
        let weight = self.mass * schedule.world.gravity.length();
        let mut need = self.strain / self.largest_force.at_least(weight).at_least(f32::MIN_POSITIVE) / (visible + blur);
        if !self.were_all_accurate {
            need /= SETTLED;
        }
        if self.is_jointed && !self.is_hanging {
            need /= LIMP;
        }
        if self.is_hanging {
            // A swing can bring the whole weight onto the joints at any time.
            need = need.at_least(weight * self.joint_compliance / (3.0 * visible));
        }
        if blow > 1.0 && (blur > visible || self.new_bodies > 0) {
            need = need.at_least(blow);
        }
        let need =
            if need >= LEAST_NEED && schedule.params.solver == SOLVER_AUTO { need.at_most(MOST_NEED) } else { 0.0 };
        let kept = if !is_review {
            1.0
        } else if blur + BLUR * state.movers[movers[0]].velocity.linear.length() > visible {
            KEPT_IN_MOTION
        } else {
            KEPT_AT_REST
        };
        for &mover in movers {
            let choice = &mut state.movers[mover].choice;
            let faded = if choice.need >= LEAST_NEED { choice.need * kept } else { 0.0 };
            (choice.need, choice.is_new) = (need.at_least(faded), false);
        }
        let is_on_trial = self.is_supported && 2 * self.new_bodies as usize > movers.len();
        if is_on_trial {
            state.steps_to_review = 0;
        }
        need.at_least(self.remembered_need * kept).at_least(if is_on_trial { TRIAL_NEED } else { 0.0 })
    }
}

struct Build {
    /// The diagonal of the box around the bodies.
    size: f32,
    thinnest: f32,
    /// About the fastest that one body moves against another.
    agitation: f32,
}

impl Build {
    fn of(state: &State, movers: &[u32]) -> Self {
        let first = &state.movers[movers[0]];
        let origin = state.bodies[first.body].pose.position;
        let (mut low, mut high, mut thinnest) = (Vec3::ZERO, Vec3::ZERO, f32::INFINITY);
        let (mut speed, mut spin) = (0.0, 0.0);
        for mover in movers.iter().map(|&mover| &state.movers[mover]) {
            let place = (state.bodies[mover.body].pose.position - origin).to_f32();
            let (half, reach_squared) = (Vec3::splat(0.5 * mover.reach), mover.reach * mover.reach);
            (low, high) = (low.at_most(place - half), high.at_least(place + half));
            // The least edge of the box that has this inertia, squared.
            let Inertia { tensor, inverse_mass, .. } = &mover.inertia;
            let edge = 6.0 * inverse_mass * (tensor.trace() - 2.0 * tensor.xx.at_least(tensor.yy).at_least(tensor.zz));
            thinnest = edge.at_least(1e-4 * reach_squared).at_most(thinnest);
            speed = (mover.velocity.linear - first.velocity.linear).length_squared().at_least(speed);
            spin = (mover.velocity.angular.length_squared() * reach_squared).at_least(spin);
        }
        let (size, thinnest) = ((high - low).length().at_least(1e-6), thinnest.sqrt().at_least(1e-6));
        Build { size, thinnest, agitation: speed.sqrt() + spin.sqrt() }
    }
}

/// Adds what the contacts and joints of the measured islands last carried.
pub(super) fn add_links(surveys: &mut [Survey], state: &State, graph: &Graph, schedule: &Schedule) {
    let dynamic = |slot: u32| {
        (graph.is_dynamic.get(slot as usize) == Some(&true)).then(|| &state.movers[state.awake[slot as usize]].inertia)
    };
    let [contact, joint] = [schedule.contact, schedule.joint].map(|softness| softness.compliance(schedule.substep));
    for link in &graph.contacts {
        let survey = &mut surveys[link.island as usize];
        if survey.is_measured {
            let (manifold, sides) = (&state.manifolds[link.item], link.slots.map(dynamic));
            let compliance = contact * LEVERAGE * sides.iter().flatten().map(|side| side.inverse_mass).sum::<f32>();
            let forces: [f32; MAX_POINTS] = std::array::from_fn(|point| manifold.force(point));
            survey.strain += compliance * forces.iter().map(|force| force * force).sum::<f32>();
            survey.largest_force = forces.iter().sum::<f32>().at_least(survey.largest_force);
            survey.is_supported |= sides.iter().any(Option::is_none);
        }
    }
    for link in &graph.joints {
        let survey = &mut surveys[link.island as usize];
        if survey.is_measured {
            let (record, sides) = (&state.joints[link.item], link.slots.map(dynamic));
            let compliance = joint * LEVERAGE * sides.iter().flatten().map(|side| side.inverse_mass).sum::<f32>();
            let turning = |side: &&Inertia| 3.0 * side.tensor.trace().inverse_or_zero();
            let Reaction { force, torque } = record.reaction;
            survey.strain += compliance * force.length_squared()
                + joint * torque.length_squared() * sides.iter().flatten().map(turning).sum::<f32>();
            survey.largest_force = force.length().at_least(survey.largest_force);
            survey.joint_compliance += compliance;
            survey.is_hanging |= sides.iter().any(Option::is_none);
            survey.is_supported |= survey.is_hanging;
        }
    }
}
