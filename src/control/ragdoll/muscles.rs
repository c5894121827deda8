//! The springs and the friction in a ragdoll's joints.

use crate::api::*;
use crate::math::{Quat, Real, Vec3};
use crate::state::{Bone, JointRecord, Ragdoll, State};
use std::f32::consts::TAU;

/// Strength is reckoned against this, in m/s², so that a ragdoll in orbit keeps its muscles.
const EARTH_GRAVITY: f32 = 9.81;

/// A bone with all that hang from it, held out straight: their moments about its joint.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limb {
    mass: f32,
    first_moment: f32,
    inertia: f32,
}

impl Limb {
    /// One for each bone, by the masses that the bodies now have.
    pub fn all_of(state: &State, ragdoll: &Ragdoll) -> Vec<Self> {
        let mut limbs = vec![Limb::default(); ragdoll.bones.len()];
        for (index, bone) in ragdoll.bones.iter().enumerate().rev() {
            let Some(joint) = state.joints.get(bone.joint).map(|joint| &state.joints[joint]) else { continue };
            let own = &state.motions[state.bodies[joint.bodies[1]].motion].inertia;
            let alone = Limb { mass: 1.0 / own.inverse_mass, first_moment: 0.0, inertia: 0.5 * own.tensor.trace() };
            limbs[index].add(alone, (own.centre - joint.frames[1].position).length());
            let limb = limbs[index];
            limbs[bone.parent as usize].add(limb, joint.frames[0].position.length());
        }
        limbs
    }

    /// By the parallel axis theorem.
    fn add(&mut self, other: Self, distance: f32) {
        self.mass += other.mass;
        self.first_moment += other.first_moment + other.mass * distance;
        self.inertia += other.inertia + (2.0 * other.first_moment + other.mass * distance) * distance;
    }

    /// Gives an angular axis of the limb's joint its drive and friction.
    pub fn set_axis(&self, axis: &mut AxisDef, drive: &RagdollDrive, friction: f32) {
        let (level, angular) = (EARTH_GRAVITY * (self.mass * self.inertia).sqrt(), TAU * drive.frequency);
        let is_powered = drive.mode == RAGDOLL_POWERED;
        let bounded = |size: f32| size.at_most(MAX_MAGNITUDE);
        // A soft limit that the caller gave as a frequency keeps its meaning.
        if axis.spring_units == SPRING_FREQUENCY {
            let limit = TAU * axis.limit_stiffness;
            (axis.limit_stiffness, axis.limit_damping) =
                (bounded(self.inertia * limit * limit), bounded(2.0 * axis.limit_damping * self.inertia * limit));
        }
        *axis = AxisDef {
            drive: if is_powered { DRIVE_SPRING } else { DRIVE_OFF },
            spring_units: SPRING_STIFFNESS,
            stiffness: bounded(self.inertia * angular * angular),
            damping: bounded(2.0 * drive.damping_ratio * self.inertia * angular),
            max_force: bounded(drive.strength * level),
            friction: if is_powered { 0.0 } else { bounded(friction * level) },
            target_speed: 0.0,
            ..*axis
        };
    }
}

/// What a powered joint aims at in one step.
pub(crate) struct Aim {
    pub rotation: Quat,
    /// In the second frame.
    pub spin: Vec3,
}

impl Aim {
    /// `interval` is the time that the targets took to get from the last rotations to theirs.
    pub fn between(joint: &JointRecord, bones: [&Bone; 2], interval: f32, step: f32) -> Self {
        let relative = |[parent, child]: [Quat; 2]| {
            ((parent * joint.frames[0].rotation).inverse() * child * joint.frames[1].rotation).normalized()
        };
        let [old, new] = [bones.map(|bone| bone.last_rotation), bones.map(|bone| bone.target.rotation)].map(relative);
        if old == new {
            return Aim { rotation: new, spin: Vec3::ZERO };
        }
        let spin = ((old.inverse() * new).to_rotation_vector() / interval).no_longer_than(FARTHEST);
        // A spring's target holds still for the step, so it is the one for the step's middle.
        Aim { rotation: (new * Quat::from_rotation_vector(spin * (-0.5 * step))).normalized(), spin }
    }
}
