//! A body: the part that every body has, and the part that only one that can move needs.

use super::{Edge, Inertia, NONE, Principal};
use crate::api::{BODY_DYNAMIC, BODY_KINEMATIC, BODY_STATIC, Body, BodyDef, LOCK_ANGULAR_X, Velocity};
use crate::math::{Pose, Quat, Quaternion, Real, Sym3, Vec3, Vector};
use crate::simd::Pack;

/// The motion state that all static bodies share. It never moves, and has the default settings.
pub(crate) const STILL: u32 = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Kind {
    Dynamic = BODY_DYNAMIC as u8,
    #[default]
    Static = BODY_STATIC as u8,
    Kinematic = BODY_KINEMATIC as u8,
}

impl Kind {
    pub fn from_constant(kind: u32) -> Self {
        [Kind::Dynamic, Kind::Static, Kind::Kinematic][kind as usize]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BodyRecord {
    pub pose: Pose,
    pub user_data: u64,
    /// `STILL` until the body first needs a motion state of its own.
    pub motion: u32,
    pub first_collider: u32,
    pub first_joint: Edge,
    pub kind: Kind,
    pub is_enabled: bool,
}

impl Default for BodyRecord {
    fn default() -> Self {
        BodyRecord {
            pose: Pose::default(),
            user_data: 0,
            motion: STILL,
            first_collider: NONE,
            first_joint: Edge::END,
            kind: Kind::Static,
            is_enabled: true,
        }
    }
}

impl BodyRecord {
    /// The motion state that a step sees. A static body's own only remembers its settings.
    #[inline]
    pub fn active_motion(&self) -> u32 {
        if self.kind == Kind::Static { STILL } else { self.motion }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodySettings {
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    pub locked_axes: u8,
    pub is_bullet: bool,
    pub is_gyroscopic: bool,
    pub allow_sleep: bool,
    pub accuracy: u8,
}

impl BodySettings {
    pub fn of(def: &BodyDef) -> Self {
        BodySettings {
            linear_damping: def.linear_damping,
            angular_damping: def.angular_damping,
            gravity_scale: def.gravity_scale,
            locked_axes: def.locked_axes as u8,
            is_bullet: def.is_bullet == 1,
            is_gyroscopic: def.is_gyroscopic == 1,
            allow_sleep: def.allow_sleep == 1,
            accuracy: def.accuracy as u8,
        }
    }

    #[inline]
    pub fn locks_rotation(&self) -> bool {
        u32::from(self.locked_axes) >= LOCK_ANGULAR_X
    }

    /// For the linear and then the angular axes: 1 where the body is free, and 0 where it is locked.
    #[inline]
    pub fn freedom(&self) -> [Vec3; 2] {
        let free = |axis: u8| f32::from(!self.locked_axes >> axis & 1);
        [Vec3::new(free(0), free(1), free(2)), Vec3::new(free(3), free(4), free(5))]
    }
}

impl Default for BodySettings {
    fn default() -> Self {
        Self::of(&BodyDef::default())
    }
}

/// What only a body that can move needs: its velocity, mass and settings. `motion` is the usual name of its index.
// In this order, the passes that read only a few fields find them together.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct MotionState {
    pub body: u32,
    pub demand: Demand,
    /// A copy of the body's kind, as the step asks it often.
    pub is_dynamic: bool,
    pub is_character: bool,
    /// Whether it is a character that needs no contacts with the level.
    pub walks_freely: bool,
    /// Whether it is a character that may overlap others like it.
    pub is_soft: bool,
    /// Whether the prediction of the body's motion is out of date.
    pub is_edited: bool,
    /// Whether its reach and its manifolds are too.
    pub is_reshaped: bool,
    /// Whether the last step ended with the body asleep.
    pub was_asleep: bool,
    /// A bit for each colour that one of the body's manifolds has.
    pub contact_colours: u32,
    pub joint_colours: u32,
    /// Its enabled joints, while it is dynamic. Some may have found no colour.
    pub joint_count: u32,
    /// The root of the assembly that it was last awake in, or `STILL`.
    pub assembly: u32,
    pub settings: BodySettings,
    pub inertia: Inertia,
    pub velocity: Velocity,
    /// Applied since the last step, at the centre of mass.
    pub force: Vec3,
    pub torque: Vec3,
    /// The farthest that the core of a collider is from the centre of mass: metres moved for a radian turned.
    /// A sphere's core is its centre, so rolling does not count.
    pub core_reach: f32,
    /// The same for the colliders' surfaces.
    pub reach: f32,
    /// The same for the cores along each of the body's axes.
    pub core_extent: Vec3,
    /// How much farther any point may move before a collider can leave its padded box.
    pub box_margin: f32,
    /// That of the thinnest collider, leaving out sensors and the like if the body has any mass.
    pub inner_radius: f32,
    /// The last step's rotation, in world axes.
    pub last_turn: Quat,
    pub principal: Principal,
    /// Seconds at rest.
    pub rest_time: f32,
    /// Its velocity when that time began.
    pub rest_velocity: Vec3,
}

impl MotionState {
    #[inline]
    pub fn is_jointed(&self) -> bool {
        self.joint_count > 0
    }

    #[inline(always)]
    pub fn lever(&self) -> Lever<f32> {
        Lever { extent: self.core_extent, reach: self.core_reach }
    }

    /// `swing` is the farthest that the turn moved a point of a core.
    #[inline(always)]
    pub fn note_travel(&mut self, travel: &mut Travel, shift: Vec3, turn: Quat, swing: f32) {
        /// What rounding may add to a step's motion: in metres, and as a share of the reach.
        const ROUNDING: [f32; 2] = [1e-5, 8.0 * f32::EPSILON];
        (self.last_turn, travel.last, travel.last_turn) = (turn, shift, swing);
        self.box_margin -= shift.abs().largest() + swing + ROUNDING[0] + ROUNDING[1] * self.reach;
    }

    /// Whether its prediction allows for motion in no known direction.
    #[inline]
    pub fn is_unpredictable(&self) -> bool {
        self.may_stop_dead() || self.torque != Vec3::ZERO
    }

    /// From level 6, a contact or a joint stops a body within a tenth of a step.
    #[inline]
    pub fn may_stop_dead(&self) -> bool {
        self.demand.level(Locks::Iterated) >= 6
    }

    /// In world axes, for a dynamic body. No torque turns it about a locked axis.
    #[inline]
    pub fn inverse_inertia(&self, rotation: Quat) -> Sym3 {
        let to_world = |tensor: &Sym3| tensor.in_basis(&rotation.inverse().to_matrix());
        if self.settings.locks_rotation() {
            to_world(&self.inertia.tensor).masked(self.settings.freedom()[1]).inverse(0.0)
        } else if self.inertia.is_round {
            self.inertia.inverse_tensor
        } else {
            to_world(&self.inertia.inverse_tensor)
        }
    }
}

/// How far a body's cores reach from its centre of mass: along each of its axes, and at most.
#[derive(Clone, Copy)]
pub(crate) struct Lever<T> {
    pub extent: Vector<T>,
    pub reach: T,
}

impl<T: Real> Lever<T> {
    /// The farthest that a point moves in a small turn by this rotation vector. A rod that spins about its length moves
    /// far less than its reach would say.
    #[inline(always)]
    pub fn of(&self, rotation: Quaternion<T>, turn: Vector<T>) -> T {
        let (own, Vector { x, y, z }) = (rotation.unrotate(turn).abs(), self.extent);
        let swing = Vector::new(own.y * z + own.z * y, own.z * x + own.x * z, own.x * y + own.y * x);
        swing.length_squared().at_most(turn.length_squared().at_most(T::splat(4.0)) * self.reach * self.reach).sqrt()
    }

    /// The same for a turn that has been made. Also the chord of a point at unit distance.
    #[inline(always)]
    pub fn of_turn(&self, rotation: Quaternion<T>, turn: Quaternion<T>) -> (T, T) {
        // Past half a turn, it may have been anywhere.
        let (is_short, two) = (T::zero().less(turn.w), T::splat(2.0));
        let chord = T::select(is_short, turn.vector().length() * two, two);
        (T::select(is_short, self.of(rotation, turn.vector() * two), chord * self.reach), chord)
    }
}

/// What the default solver last found that a body's island needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Demand {
    /// For each way to solve `Locks`: the level that the last step needed, and that which is held for the loads of the
    /// last few. The second is in parts of `Demand::PER_LEVEL`, so that it can fade.
    pub needed: [u8; 2],
    pub held: [u16; 2],
    /// How many a direct step has lately taken, or 0 if it has had none.
    pub factorizations: u8,
    /// Whether its contacts slipped in iterations, so that a direct step would take many more.
    pub is_slipping: bool,
    /// Whether all of it was solved directly in the last step, so that the next starts from the right forces.
    pub is_direct: bool,
    pub trial: Trial,
}

/// How the locked axes of an island's joints are solved in each substep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Locks {
    /// One joint at a time, as springs.
    #[default]
    Iterated,
    /// All together, which takes joints that form trees.
    Exact,
}

impl Locks {
    pub const ALL: [Self; 2] = [Locks::Iterated, Locks::Exact];
}

/// What is new about a body, so that its island's loads are not known yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub(crate) enum Trial {
    #[default]
    None,
    Mass,
    Joint,
}

impl Demand {
    pub const PER_LEVEL: u16 = 1024;

    /// How many times the springs must double their stiffness for their give not to show.
    #[inline]
    pub fn level(self, locks: Locks) -> u8 {
        self.needed[locks as usize].max(Self::whole_level(self.held[locks as usize]))
    }

    /// A level that is held counts in full until it has faded to the one below.
    #[inline]
    pub fn whole_level(held: u16) -> u8 {
        held.div_ceil(Self::PER_LEVEL) as u8
    }

    pub fn ask_for(&mut self, trial: Trial) {
        self.trial = self.trial.max(trial);
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        Demand {
            needed: [self.needed[0].max(other.needed[0]), self.needed[1].max(other.needed[1])],
            held: [self.held[0].max(other.held[0]), self.held[1].max(other.held[1])],
            factorizations: self.factorizations.max(other.factorizations),
            is_slipping: self.is_slipping | other.is_slipping,
            is_direct: self.is_direct & other.is_direct,
            trial: self.trial.max(other.trial),
        }
    }
}

/// Bounds on how far a body's colliders move in a step, which tell a pair when to look again.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct Travel {
    /// The last step's displacement of the centre of mass.
    pub last: Vec3,
    /// The farthest that the last step's rotation moved a point of a core.
    pub last_turn: f32,
    /// The prediction for the coming step.
    pub next: Vec3,
    pub next_turn: f32,
}

impl Travel {
    #[inline(always)]
    pub fn row(&self) -> Pack {
        let Travel { last, last_turn, next, next_turn } = *self;
        Pack([last.x, last.y, last.z, last_turn, next.x, next.y, next.z, next_turn])
    }
}

/// A pose that a kinematic body is being driven to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Target {
    pub body: Body,
    pub pose: Pose,
    /// What the last step gave the body. If it has another, the caller has taken over.
    pub velocity: Option<Velocity>,
    pub is_reached: bool,
}
