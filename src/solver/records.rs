//! The part of the state that solving a cluster reads and writes.

use crate::api::Reaction;
use crate::graph::{Assemblies, Plan};
use crate::jobs::{Mutex, Shared, forks};
use crate::math::Vec3;
use crate::simd::Pack;
use crate::state::*;

/// Each block has a fork. It writes only the records of its own cluster's bodies and constraints, and reads only
/// those and the records of bodies that are not dynamic.
pub(super) struct Records<'a> {
    pub bodies: Shared<'a, BodyRecord>,
    pub motions: Shared<'a, MotionState>,
    pub travel: Shared<'a, Travel>,
    pub joints: Shared<'a, JointRecord>,
    pub controls: Shared<'a, Controls>,
    pub manifolds: Shared<'a, Manifold>,
    pub surface_effects: Shared<'a, Pack>,
    pub contacts: &'a [Contact],
    pub immersions: &'a [Immersion],
    pub assemblies: &'a Assemblies,
    /// Whether this is the one step in 32 that does what need not be done in each.
    pub is_upkeep_due: bool,
    /// Whether each body of the cluster is known to have its centre of mass at its origin, as most have.
    pub is_centred: bool,
    pub mishaps: &'a Mutex<Mishaps>,
}

forks!(Records<'_> { bodies, motions, travel, joints, controls, manifolds, surface_effects });

/// What went wrong in a step, in no order.
#[derive(Default)]
pub(crate) struct Mishaps {
    /// Their result was unusable, so they kept their pose.
    pub failed_motions: Vec<u32>,
    pub overloaded_joints: Vec<u32>,
    /// The id of each island that must be solved again, and the level that it needs.
    pub(super) rejected_islands: Vec<(u32, Demand)>,
    /// The joints that those are to be solved without, and what each passes on as it breaks.
    pub(super) breaking_joints: Vec<(u32, Reaction)>,
    pub(super) has_demand_changed: bool,
}

impl<'a> Records<'a> {
    /// Tells the state what a plan is about to write, for the next snapshot.
    pub fn announce(state: &mut State, plan: &Plan) {
        let (motions, joints) = (|| plan.motions.iter().copied(), || plan.graph.joints.iter().map(|joint| joint.item));
        state.bodies.items_mut().announce(plan.bodies.iter().copied());
        state.motions.items_mut().announce(motions());
        state.travel.announce(motions());
        state
            .controls
            .items_mut()
            .announce(joints().map(|joint| state.joints[joint].controls).filter(|&controls| controls != NONE));
        state.joints.items_mut().announce(joints());
        let Assemblies { list, welds, .. } = &plan.graph.assemblies;
        let welds = plan.assemblies.iter().flat_map(|&id| &welds[list[id as usize].welds.clone()]);
        state.joints.items_mut().announce(welds.map(|weld| weld.joint));
        state.manifolds.items_mut().announce(plan.graph.contacts.iter().map(|contact| contact.item));
        state.surface_effects.announce(plan.graph.contacts.iter().map(|contact| contact.item));
    }

    pub fn new(state: &'a mut State, assemblies: &'a Assemblies, mishaps: &'a Mutex<Mishaps>) -> Self {
        Records {
            bodies: state.bodies.items_mut().share(),
            motions: state.motions.items_mut().share(),
            travel: state.travel.share(),
            joints: state.joints.items_mut().share(),
            controls: state.controls.items_mut().share(),
            manifolds: state.manifolds.items_mut().share(),
            surface_effects: state.surface_effects.share(),
            contacts: &state.contacts,
            immersions: &state.immersions,
            assemblies,
            is_upkeep_due: state.steps_to_sort == 0,
            is_centred: false,
            mishaps,
        }
    }
}

/// What it takes to place a joint, which is done both inside a step and outside.
pub(super) trait Lookup {
    fn body(&self, index: u32) -> &BodyRecord;
    /// In the body's axes.
    fn centre_of(&self, body: &BodyRecord) -> Vec3;
    fn controls(&self, index: u32) -> &Controls;
}

impl Lookup for State {
    #[inline(always)]
    fn body(&self, index: u32) -> &BodyRecord {
        &self.bodies[index]
    }
    #[inline(always)]
    fn centre_of(&self, body: &BodyRecord) -> Vec3 {
        self.motions[body.motion].inertia.centre
    }
    #[inline(always)]
    fn controls(&self, index: u32) -> &Controls {
        &self.controls[index]
    }
}

impl Lookup for Records<'_> {
    #[inline(always)]
    fn body(&self, index: u32) -> &BodyRecord {
        &self.bodies[index]
    }
    #[inline(always)]
    fn centre_of(&self, body: &BodyRecord) -> Vec3 {
        if self.is_centred && body.kind == Kind::Dynamic {
            Vec3::ZERO
        } else {
            self.motions[body.motion].inertia.centre
        }
    }
    #[inline(always)]
    fn controls(&self, index: u32) -> &Controls {
        &self.controls[index]
    }
}
