//! All that lasts from one step to the next, as plain arrays linked by index.

mod body;
mod capture;
mod character;
mod collider;
mod digest;
mod edges;
mod events;
mod fill;
mod filter;
mod fluid;
mod joint;
pub(crate) mod logical;
mod manifold;
mod mass;
mod materials;
mod names;
mod pair;
mod pool;
mod private;
mod ragdoll;
mod slots;
mod vehicle;

pub(crate) use body::{
    BodyRecord, BodySettings, Demand, Kind, Lever, Locks, MotionState, STILL, Target, Travel, Trial,
};
pub(crate) use character::{CHARACTER_CONTACTS, Character, CharacterContact};
pub(crate) use collider::{ColliderRecord, ColliderSettings};
pub(crate) use digest::Extras;
pub(crate) use edges::{Edge, Linked};
pub(crate) use events::{Events, HAS_BEGUN, IS_SENSOR, REPORTS_CONTACT, REPORTS_HITS};
pub(crate) use filter::Ignored;
pub(crate) use fluid::Immersion;
pub(crate) use joint::{AxisControl, Controls, JointOptions, JointRecord};
pub(crate) use logical::{LogicalPair, LogicalState};
pub(crate) use manifold::{
    CacheKey, Contact, FrictionCache, Levers, MAX_POINTS, Manifold, NO_POINT, Plane, Recycling, SurfaceEffect,
};
pub(crate) use mass::{Inertia, Principal};
pub(crate) use materials::{Materials, Override};
pub(crate) use names::NamedBody;
pub(crate) use pair::Pair;
pub(crate) use pool::{NONE, Pool, Slab};
pub(crate) use private::PrivateState;
pub(crate) use ragdoll::{Bone, Ragdoll};
pub(crate) use vehicle::{Vehicle, Wheel};

use crate::api::{Body, Bounds, Collider, FluidDef, Joint, Mass};
use crate::math::{Point, Pose};
use crate::persist::Tracked;
use crate::simd::Pack;
use std::collections::BTreeMap;

/// The static body at the origin that a joint's null body stands for. No handle names it.
pub(crate) const WORLD_BODY: u32 = 0;

#[derive(Clone)]
pub(crate) struct State {
    pub bodies: Pool<Body, BodyRecord>,
    pub motions: Slab<MotionState>,
    /// By motion state.
    pub travel: Tracked<Travel>,
    /// By motion state: its place in `awake`, or `NONE`.
    pub awake_slot: Tracked<u32>,
    /// By motion state, as far as the last that ever had one: the mass that the caller gave outright.
    pub given_masses: Tracked<Option<Mass>>,
    pub colliders: Pool<Collider, ColliderRecord>,
    pub joints: Pool<Joint, JointRecord>,
    pub controls: Slab<Controls>,
    /// The joints that the last step broke.
    pub broken_joints: Vec<Joint>,
    /// In order of body.
    pub vehicles: Vec<Vehicle>,
    /// In order of body.
    pub characters: Vec<Character>,
    /// In order of their roots' bodies.
    pub ragdolls: Vec<Ragdoll>,
    /// By the id of the body or the sensor that has it, or by 0 for the world's own.
    pub fluids: BTreeMap<u64, FluidDef>,
    /// The bodies that fluids act on in this step, in order of motion state.
    pub immersions: Vec<Immersion>,
    /// By body, as far as the last that ever had one.
    pub names: Tracked<NamedBody>,
    pub pairs: Slab<Pair>,
    pub manifolds: Slab<Manifold>,
    /// `SurfaceEffect`s by manifold, as far as the last that ever had one.
    pub surface_effects: Tracked<Pack>,
    pub materials: Materials,
    pub ignored: Ignored,
    pub events: Events,
    pub targets: BTreeMap<Body, Target>,
    /// The motion states that the next step simulates.
    pub awake: Vec<u32>,
    /// The pairs that the next step looks at: all that have an awake side, and those just edited.
    pub active_pairs: Vec<u32>,
    /// The manifolds of the active pairs.
    pub contacts: Vec<Contact>,
    /// The next `Manifold::serial`. It wraps.
    pub manifolds_made: u32,
    /// The colliders that a crowd holds back, in the order of their turns. Some may have stopped since the last step.
    pub waiting: Vec<u32>,
    /// Steps until the bodies of large islands are next put in order of place.
    pub steps_to_sort: u8,
    /// Whether `awake` or the joints have changed since the last plan was made, and whether `contacts` has.
    pub graph_changed: bool,
    pub contacts_changed: bool,
    /// Whether a weld or one of its bodies has been edited since the assemblies were found.
    pub welds_changed: bool,
    /// Each step sets it from the parameters.
    pub cache_key: CacheKey,
}

impl Default for State {
    fn default() -> Self {
        Self::new()
    }
}

impl State {
    pub fn new() -> Self {
        let mut state = State {
            bodies: Pool::default(),
            motions: Slab::default(),
            travel: Tracked::default(),
            awake_slot: Tracked::default(),
            given_masses: Tracked::default(),
            colliders: Pool::default(),
            joints: Pool::default(),
            controls: Slab::default(),
            broken_joints: Vec::new(),
            vehicles: Vec::new(),
            characters: Vec::new(),
            ragdolls: Vec::new(),
            fluids: BTreeMap::new(),
            immersions: Vec::new(),
            names: Tracked::default(),
            pairs: Slab::default(),
            manifolds: Slab::default(),
            surface_effects: Tracked::default(),
            materials: Materials::default(),
            ignored: Ignored::default(),
            events: Events::default(),
            targets: BTreeMap::new(),
            awake: Vec::new(),
            active_pairs: Vec::new(),
            contacts: Vec::new(),
            waiting: Vec::new(),
            manifolds_made: 0,
            steps_to_sort: 0,
            graph_changed: true,
            welds_changed: true,
            contacts_changed: false,
            cache_key: CacheKey::default(),
        };
        state.bodies.insert_unnamed(BodyRecord::default());
        state.add_motion(WORLD_BODY);
        state
    }

    pub fn add_motion(&mut self, body: u32) -> u32 {
        let motion = self.motions.insert(MotionState { body, ..MotionState::default() });
        self.travel.resize(self.motions.len(), Travel::default());
        self.awake_slot.resize(self.motions.len(), NONE);
        motion
    }

    pub fn given_mass(&self, motion: u32) -> Option<Mass> {
        *self.given_masses.get(motion as usize)?
    }

    pub fn give_mass(&mut self, motion: u32, mass: Option<Mass>) {
        if mass.is_some() && motion as usize >= self.given_masses.len() {
            // Then it grows again only after the motion states have.
            let more = self.motions.capacity() - self.given_masses.len();
            self.given_masses.adjust_capacity(|masses| masses.reserve_exact(more));
            self.given_masses.resize(motion as usize + 1, None);
        }
        if mass != self.given_mass(motion) {
            self.given_masses[motion as usize] = mass;
        }
    }

    pub fn set_surface_effect(&mut self, manifold: u32, surface_effect: Pack) {
        self.surface_effects.resize(self.surface_effects.len().max(manifold as usize + 1), Pack::ZERO);
        self.surface_effects[manifold as usize] = surface_effect;
    }

    #[inline]
    pub fn is_awake(&self, motion: u32) -> bool {
        self.awake_slot[motion as usize] != NONE
    }

    #[inline(always)]
    pub fn collider_pose(&self, collider: u32) -> Pose {
        let collider = &self.colliders[collider];
        collider.pose_on(&self.bodies[collider.body].pose)
    }

    /// Tight for a convex shape.
    pub fn collider_bounds(&self, collider: u32) -> Bounds {
        let pose = self.collider_pose(collider);
        let bounds = self.colliders[collider].shape().bounds(pose.rotation);
        Bounds { lower: pose.position + bounds.lower.to_f64(), upper: pose.position + bounds.upper.to_f64() }
    }

    /// A static body counts its origin as its centre.
    #[inline]
    pub fn centre_of_mass(&self, body: u32) -> Point {
        let body = &self.bodies[body];
        body.pose.to_world(self.motions[body.active_motion()].inertia.centre)
    }

    /// Makes it the body's first.
    pub fn link_collider(&mut self, body: u32, collider: u32) {
        let next = std::mem::replace(&mut self.bodies[body].first_collider, collider);
        let record = &mut self.colliders[collider];
        (record.body, record.previous, record.next) = (body, NONE, next);
        if next != NONE {
            self.colliders[next].previous = collider;
        }
    }

    pub fn unlink_collider(&mut self, collider: u32) {
        let ColliderRecord { body, previous, next, .. } = self.colliders[collider];
        match previous {
            NONE => self.bodies[body].first_collider = next,
            _ => self.colliders[previous].next = next,
        }
        if next != NONE {
            self.colliders[next].previous = previous;
        }
    }

    pub fn colliders_of(&self, body: u32) -> impl Iterator<Item = u32> {
        let link = |collider: u32| (collider != NONE).then_some(collider);
        std::iter::successors(link(self.bodies[body].first_collider), move |&at| link(self.colliders[at].next))
    }

    pub fn manifolds_of(&self, pair: u32) -> impl Iterator<Item = u32> {
        let link = |manifold: u32| (manifold != NONE).then_some(manifold);
        std::iter::successors(link(self.pairs[pair].first_manifold), move |&at| link(self.manifolds[at].next))
    }

    pub fn joints_of(&self, body: u32) -> impl Iterator<Item = Edge> {
        self.joints.edges(self.bodies[body].first_joint)
    }

    #[inline]
    pub fn is_jointed(&self, body: u32) -> bool {
        self.joints_of(body).any(|edge| self.joints[edge.item()].is_enabled)
    }

    /// Scales the forces that would warm-start the next step.
    pub fn scale_cached_forces(&mut self, scale: f32) {
        for contact in &self.contacts {
            self.manifolds[contact.manifold].scale_forces(scale);
        }
        for slot in 0..self.awake.len() {
            self.for_each_joint(self.motions[self.awake[slot]].body, |state, edge| {
                let first = state.bodies[state.joints[edge.item()].bodies[0]].active_motion();
                // A joint between two awake bodies is met twice.
                if edge.side() == 0 || !state.is_awake(first) {
                    state.scale_joint_forces(edge.item(), scale);
                }
            });
        }
    }

    pub fn scale_joint_forces(&mut self, joint: u32, scale: f32) {
        let JointRecord { cached, controls, .. } = &mut self.joints[joint];
        (cached.force, cached.torque) = (cached.force * scale, cached.torque * scale);
        if *controls != NONE {
            let axes = self.controls[*controls].axes.iter_mut();
            axes.flat_map(|axis| &mut axis.forces).for_each(|force| *force *= scale);
        }
    }

    /// Calls `visit` for each collider of a body. It may remove the one that it is given.
    #[inline]
    pub fn for_each_collider(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut collider = self.bodies[body].first_collider;
        while collider != NONE {
            let next = self.colliders[collider].next;
            visit(self, collider);
            collider = next;
        }
    }

    /// Calls `visit` for each pair of a collider. It may remove the one that it is given.
    #[inline]
    pub fn for_each_pair(&mut self, collider: u32, mut visit: impl FnMut(&mut Self, Edge)) {
        let mut edge = self.colliders[collider].first_pair;
        while edge != Edge::END {
            let next = self.pairs.next(edge);
            visit(self, edge);
            edge = next;
        }
    }

    /// Calls `visit` for each joint of a body. It may remove the one that it is given.
    #[inline]
    pub fn for_each_joint(&mut self, body: u32, mut visit: impl FnMut(&mut Self, Edge)) {
        let mut edge = self.bodies[body].first_joint;
        while edge != Edge::END {
            let next = self.joints.next(edge);
            visit(self, edge);
            edge = next;
        }
    }
}
