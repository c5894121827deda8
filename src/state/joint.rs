//! A joint: some of the six axes between two frames are locked, and the rest may have limits, drives and friction.

use super::edges::Neighbours;
use super::{Linked, NONE};
use crate::api::*;
use crate::geometry::Path;
use crate::math::{Frame, Point, Quat, Real, Vec3};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct JointRecord {
    pub bodies: [u32; 2],
    pub frames: [Frame; 2],
    /// What the locked axes applied in the last substep: the cache that warm-starts them.
    pub cached: Reaction,
    /// What the whole joint applied over the last step.
    pub reaction: Reaction,
    /// Where its `Controls` are, or `NONE` while it has only the defaults.
    pub controls: u32,
    pub kind: u8,
    /// `LOCK_*` bits.
    pub locked_axes: u8,
    pub colour: u8,
    pub collide_connected: bool,
    pub is_enabled: bool,
    /// Whether a drive keeps it moving, however slowly.
    pub is_driven: bool,
    pub user_data: u64,
    pub links: [Neighbours; 2],
}

impl Default for JointRecord {
    fn default() -> Self {
        JointRecord {
            bodies: [NONE; 2],
            frames: [Frame::IDENTITY; 2],
            cached: Reaction::default(),
            reaction: Reaction::default(),
            controls: NONE,
            kind: JOINT_BALL as u8,
            locked_axes: Self::POINT,
            colour: 0,
            collide_connected: false,
            is_enabled: false,
            is_driven: false,
            user_data: 0,
            links: Default::default(),
        }
    }
}

impl JointRecord {
    /// The locks that hold two origins together.
    pub const POINT: u8 = (LOCK_X | LOCK_Y | LOCK_Z) as u8;

    /// The kind of a wheel's or a character's grip on the ground, which is the first body. The frames meet where the
    /// tyre touches, and the drive along y only pushes.
    pub const TYRE: u8 = u8::MAX;

    /// The axes that such a joint uses when a rider balances the vehicle and holds its turn.
    pub const BALANCED: u8 = Self::POINT | (LOCK_ANGULAR_X | LOCK_ANGULAR_Y) as u8;

    pub fn locks_of(def: &JointDef) -> u8 {
        const SWING: u32 = LOCK_ANGULAR_Y | LOCK_ANGULAR_Z;
        (match def.kind {
            JOINT_BALL | JOINT_SWING_TWIST => Self::POINT.into(),
            JOINT_HINGE => LOCK_X | LOCK_Y | LOCK_Z | SWING,
            JOINT_FIXED => LOCK_X | LOCK_Y | LOCK_Z | LOCK_ANGULAR_X | SWING,
            JOINT_SLIDER => LOCK_Y | LOCK_Z | LOCK_ANGULAR_X | SWING,
            JOINT_CYLINDRICAL => LOCK_Y | LOCK_Z | SWING,
            JOINT_PATH => LOCK_Y | LOCK_Z,
            JOINT_WHEEL => LOCK_X | LOCK_Z | LOCK_ANGULAR_Z,
            JOINT_SIX_AXIS => def.locked_axes,
            _ => 0,
        }) as u8
    }

    #[inline]
    pub fn is_locked(&self, axis: usize) -> bool {
        match axis as u32 {
            AXIS_DISTANCE => self.holds_origins(),
            _ => self.locked_axes >> axis & 1 == 1,
        }
    }

    /// Which of the frames' axes the solver takes as the axis of twist. It is x, unless y or z is the only one that
    /// the joint can turn about. That one then counts whole turns as a hinge does, which a swing cannot.
    #[inline]
    pub fn twist_axis(&self) -> usize {
        match self.locked_axes >> 3 {
            0b101 => 1,
            0b011 => 2,
            _ => 0,
        }
    }

    #[inline]
    pub fn holds_origins(&self) -> bool {
        self.locked_axes & Self::POINT == Self::POINT
    }

    /// Whether it locks all six axes.
    #[inline]
    pub fn is_weld(&self) -> bool {
        self.locked_axes == 0b11_1111
    }

    /// Whether it holds two origins together, and does nothing more.
    #[inline]
    pub fn is_plain_ball(&self) -> bool {
        self.locked_axes == Self::POINT && self.controls == NONE
    }
}

impl Linked for JointRecord {
    fn links(&self) -> &[Neighbours; 2] {
        &self.links
    }

    fn links_mut(&mut self) -> &mut [Neighbours; 2] {
        &mut self.links
    }
}

/// What only some joints need.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Controls {
    pub options: JointOptions,
    /// If there is one, the angular drives all aim at it, each about its axis of the second frame.
    pub target_rotation: Option<Quat>,
    /// That of a path joint, which without one runs straight along x.
    pub path: Option<Arc<Path>>,
    /// A bit for each axis that is not locked and has a limit, a drive or friction.
    pub used_axes: u8,
    /// Whether the last step left a servo on its way to its target, however slowly.
    pub is_travelling: bool,
    pub axes: [AxisControl; AXES],
}

impl Controls {
    /// What `used_axes` should be, for a joint that a handle names.
    pub fn axes_in_use(&self, joint: &JointRecord) -> u8 {
        let is_used = |&axis: &usize| {
            let def = &self.axes[axis].def;
            !joint.is_locked(axis) && (def.has_limit == 1 || def.drive != DRIVE_OFF || def.friction > 0.0)
        };
        (0..AXES).filter(is_used).map(|axis| 1 << axis).sum()
    }

    /// What the joint's `is_driven` should be, once `used_axes` is right.
    pub fn is_driven(&self) -> bool {
        let mut used = (0..AXES).filter(|axis| self.used_axes >> axis & 1 == 1).map(|axis| &self.axes[axis].def);
        used.any(|def| matches!(def.drive, DRIVE_SPEED | DRIVE_SPRING) && def.target_speed != 0.0)
    }

    /// Whether the limits of the two swing axes make one elliptical cone.
    pub fn has_cone(&self) -> bool {
        let is_half = |axis: u32| {
            let def = &self.axes[axis as usize].def;
            self.used_axes >> axis & 1 == 1 && def.has_limit == 1 && def.lower < 0.0 && 0.0 < def.upper
        };
        !self.options.has_square_swing && is_half(AXIS_ANGULAR_Y) && is_half(AXIS_ANGULAR_Z)
    }
}

/// The rarer fields of a `JointDef`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JointOptions {
    pub anchors: [Point; 2],
    pub ratio: f32,
    pub break_force: f32,
    pub break_torque: f32,
    pub distance_ignores: u8,
    pub has_square_swing: bool,
}

impl JointOptions {
    pub fn of(def: &JointDef) -> Self {
        JointOptions {
            anchors: [def.anchor_a, def.anchor_b],
            ratio: def.ratio,
            break_force: def.break_force,
            break_torque: def.break_torque,
            distance_ignores: def.distance_ignores as u8,
            has_square_swing: def.has_square_swing == 1,
        }
    }

    #[inline]
    pub fn is_breakable(&self) -> bool {
        self.break_force > 0.0 || self.break_torque > 0.0
    }

    /// How many times its strength a load is. It breaks above 1.
    #[inline]
    pub fn overload(&self, reaction: &Reaction) -> f32 {
        let share = |load: Vec3, most: f32| if most > 0.0 { load.length() / most } else { 0.0 };
        share(reaction.force, self.break_force).at_least(share(reaction.torque, self.break_torque))
    }
}

impl Default for JointOptions {
    fn default() -> Self {
        Self::of(&JointDef::default())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AxisControl {
    pub def: AxisDef,
    /// Where a twist, a gear or a body on a path last was. These count whole turns, which the poses alone cannot tell.
    pub position: f32,
    /// What the drive, the friction and the limit applied in the last substep.
    pub forces: [f32; 3],
}
