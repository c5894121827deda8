//! Makes a world of the logical state alone. A private field has its default, unless it is worked out here.

use super::World;
use crate::api::{FOOTING_AIR, PARAM_ENVELOPE};
use crate::error::Result;
use crate::graph::{colours, crowds, pairs};
use crate::jobs::ThreadPool;
use crate::persist::damaged;
use crate::solver::Pace;
use crate::state::{HAS_BEGUN, IS_SENSOR, JointRecord, LogicalPair, LogicalState, NONE, STILL, State, Trial};
use crate::world::swept_bounds::SweptBounds;

impl World {
    /// It wakes nothing. `step` is the length of the one that left the impulses.
    #[inline(never)]
    pub(super) fn rebuild(&mut self, logical: LogicalState, pairs: &[LogicalPair], step: f32) -> Result<()> {
        logical.fill(&mut self.state)?;
        self.check_memory_for_copies("loading", 2)?;
        self.rebuild_joints();
        // All that follows relies on values that a caller could have set.
        self.check_structure().map_err(damaged)?;
        self.rebuild_bodies(step);
        rebuild_characters(&mut self.state);
        self.find_pairs()?;
        pairs.iter().try_for_each(|pair| self.restore_pair(pair))?;
        self.check_structure().map_err(damaged)
    }

    fn rebuild_joints(&mut self) {
        for joint in self.state.all_joints().collect::<Vec<_>>() {
            colours::colour_joint(&mut self.state, joint);
            let record = &self.state.joints[joint];
            if record.controls == NONE {
                continue;
            }
            let controls = &mut self.state.controls[record.controls];
            if record.kind == JointRecord::TYRE {
                controls.used_axes = JointRecord::POINT;
            } else {
                controls.used_axes = controls.axes_in_use(record);
                self.state.joints[joint].is_driven = controls.is_driven();
            }
        }
    }

    /// Masses, reaches, predictions and padded boxes.
    fn rebuild_bodies(&mut self, step: f32) {
        let pace = Pace::even(&self.params, step);
        self.swept_bounds = SweptBounds::after(pace);
        for body in self.state.bodies.indices().collect::<Vec<_>>() {
            let motion = self.state.bodies[body].active_motion();
            if motion != STILL {
                self.state.motions[motion].inertia = self.inertia_of(body);
                let trial = if self.state.motions[motion].is_jointed() { Trial::Joint } else { Trial::Mass };
                self.state.motions[motion].demand.ask_for(trial);
                self.swept_bounds.mark_reshaped(&mut self.state, motion);
                if self.state.motions[motion].was_asleep == self.state.is_awake(motion) {
                    self.state.events.stirred.push(motion);
                }
            }
        }
        // The boxes need the prediction's margin, so they come last.
        let colliders: Vec<u32> = self.state.colliders.indices().collect();
        colliders.iter().for_each(|&collider| self.state.colliders[collider].is_present = false);
        let reach = 0.5 * self.params.amount(PARAM_ENVELOPE);
        self.swept_bounds.catch_up(&mut self.state, &mut self.broad, &self.settings, pace, reach);
        // A fluid that appears wakes what is in it.
        let fluids = std::mem::take(&mut self.state.fluids);
        colliders.into_iter().for_each(|collider| self.update_presence(collider));
        self.state.fluids = fluids;
    }

    /// As a step does.
    fn find_pairs(&mut self) -> Result<()> {
        let mut found = Vec::new();
        crowds::hold_back(&mut self.state, &mut self.broad, &ThreadPool::default());
        self.broad.find_new_pairs(&mut found, &ThreadPool::default());
        Self::check_memory_for_pairs(found.len())?;
        pairs::create_all(&mut self.state, &found);
        crowds::attend(&mut self.state, &mut self.broad, &mut found);
        Ok(())
    }

    fn restore_pair(&mut self, logical: &LogicalPair) -> Result<()> {
        let (state, colliders) = (&mut self.state, logical.colliders);
        let refusal = |fault: &str| Err(damaged(format_args!("the pair of colliders {colliders:?} {fault}")));
        let is_present =
            |&collider: &u32| (collider as usize) < state.colliders.len() && state.colliders[collider].is_present;
        if !colliders.iter().all(is_present) || state.pairing(colliders).is_none_or(|(order, _)| order != colliders) {
            return refusal("could never meet");
        }
        // The search passes over a crowd, and over colliders that an edit has parted.
        if state.pair_of(colliders).is_none() {
            pairs::create(state, colliders);
        }
        let Some(pair) = state.pair_of(colliders).filter(|&pair| state.pairs[pair].colliders == colliders) else {
            return refusal("is the wrong way round");
        };
        let note = state.events.note(pair);
        if state.pairs[pair].first_manifold != NONE || note & HAS_BEGUN != 0 {
            return refusal("is given twice");
        }
        state.events.set_note(pair, if logical.has_begun { note | HAS_BEGUN } else { note });
        if !self.broad.overlap(colliders[0], colliders[1]) {
            // The next step reports its end.
            pairs::destroy(state, pair);
            return Ok(());
        }

        let [first, second] = colliders.map(|collider| state.centre_of_mass(state.colliders[collider].body));
        let motions = state.pairs[pair].motions;
        for manifold in logical.manifolds.iter().rev() {
            let (mut manifold, surface_effect) = manifold.to_manifold((second - first).to_f32())?;
            manifold.next = state.pairs[pair].first_manifold;
            let index = pairs::add_manifold(state, motions, manifold);
            state.pairs[pair].first_manifold = index;
            surface_effect.into_iter().for_each(|surface_effect| state.set_surface_effect(index, surface_effect));
        }
        // A stale pair wakes sleepers that overlap. This one is made stale again when either wakes.
        if !logical.is_stale && note & IS_SENSOR == 0 && !motions.iter().any(|&motion| state.is_awake(motion)) {
            state.pairs[pair].recycle_distance = -1.0;
            pairs::deactivate(state, pair);
        }
        Ok(())
    }
}

/// Each stands as it was reported to, until it next looks for its ground.
fn rebuild_characters(state: &mut State) {
    for character in &mut state.characters {
        if let Some(ground) = state.bodies.get(character.report.ground_body) {
            character.ground_pose = state.bodies[ground].pose;
        }
        character.contact_normal = character.report.ground_normal;
        character.is_stale |= character.report.footing != FOOTING_AIR;
    }
}
