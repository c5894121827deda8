//! The parameters of Godot's five joints, and the locks, limits and drives that they come to.
//!
//! Godot measures a joint's angles clockwise, and dolmen the other way.

use crate::convert::smaller;
use dolmen::*;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

/// The farthest position and greatest speed that dolmen takes for an axis.
const FARTHEST: f32 = 1e6;

/// With the numbers of `PhysicsServer3D.JointType`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum JointKind {
    Pin,
    Hinge,
    Slider,
    ConeTwist,
    Generic6Dof,
    #[default]
    None,
}

/// A parameter's default, and for one that only tunes Godot's own solver, its name.
pub type Parameter = (f32, Option<&'static str>);

const fn used(default: f32) -> Parameter {
    (default, None)
}

const fn unused(name: &'static str, default: f32) -> Parameter {
    (default, Some(name))
}

/// Each table is in the order of Godot's constants.
const PIN: &[Parameter] = &[unused("bias", 0.3), unused("damping", 1.0), unused("impulse clamp", 0.0)];

#[rustfmt::skip]
const HINGE: &[Parameter] = &[
    unused("bias", 0.3), used(FRAC_PI_2), used(-FRAC_PI_2),
    unused("limit bias", 0.3), unused("limit softness", 0.9), unused("limit relaxation", 1.0),
    used(1.0), used(1.0),
];

#[rustfmt::skip]
const SLIDER: &[Parameter] = &[
    used(1.0), used(-1.0),
    unused("softness", 1.0), unused("restitution", 0.7), unused("damping", 1.0),
    unused("softness", 1.0), unused("restitution", 0.7), unused("damping", 0.0),
    unused("softness", 1.0), unused("restitution", 0.7), unused("damping", 1.0),
    used(0.0), used(0.0),
    unused("softness", 1.0), unused("restitution", 0.7), unused("damping", 0.0),
    unused("softness", 1.0), unused("restitution", 0.7), unused("damping", 1.0),
    unused("softness", 1.0), unused("restitution", 0.7), unused("damping", 1.0),
];

const CONE_TWIST: &[Parameter] =
    &[used(FRAC_PI_4), used(PI), unused("bias", 0.3), unused("softness", 0.8), unused("relaxation", 1.0)];

#[rustfmt::skip]
const GENERIC: &[Parameter] = &[
    used(0.0), used(0.0), unused("limit softness", 0.7), unused("limit restitution", 0.5), unused("limit damping", 1.0),
    used(0.0), used(0.0), used(0.01), used(0.01), used(0.0),
    used(0.0), used(0.0), unused("limit softness", 0.5), unused("limit damping", 1.0), unused("limit restitution", 0.0),
    unused("limit force", 0.0), unused("limit ERP", 0.5),
    used(0.0), used(300.0), used(0.0), used(0.0), used(0.0),
];

/// Where a generic joint keeps the settings of a linear axis, and of an angular one.
struct Layout {
    /// The lower, and then the upper.
    limits: usize,
    /// The motor's speed and force, and then the spring's stiffness, damping and rest.
    drives: usize,
    /// Of the limit, the motor and the spring.
    flags: [usize; 3],
    sign: f32,
}

const LAYOUTS: [Layout; 2] = [
    Layout { limits: 0, drives: 5, flags: [0, 5, 3], sign: 1.0 },
    Layout { limits: 10, drives: 17, flags: [1, 4, 2], sign: -1.0 },
];

/// The parameters and flags of a joint, or of one axis of a generic joint.
#[derive(Clone, Default)]
pub struct Values {
    pub amounts: Vec<f32>,
    pub flags: Vec<bool>,
}

/// By dolmen's axes: nothing for one that is locked.
pub type Axes = [Option<AxisDef>; 6];

impl JointKind {
    pub fn parameters(self) -> &'static [Parameter] {
        [PIN, HINGE, SLIDER, CONE_TWIST, GENERIC, &[]][self as usize]
    }

    pub fn node(self) -> &'static str {
        ["PinJoint3D", "HingeJoint3D", "SliderJoint3D", "ConeTwistJoint3D", "Generic6DOFJoint3D", "Joint3D"]
            [self as usize]
    }

    pub(super) fn defaults(self) -> Vec<Values> {
        let (axes, flags) = match self {
            JointKind::Hinge => (1, 2),
            JointKind::Generic6Dof => (3, 6),
            _ => (1, 0),
        };
        vec![
            Values {
                amounts: self.parameters().iter().map(|parameter| parameter.0).collect(),
                flags: vec![false; flags]
            };
            axes
        ]
    }

    /// `rate` is the number of steps in a second, since a hinge's motor is given an impulse.
    pub(super) fn axes(self, values: &[Values], rate: f32) -> Axes {
        let (free, Values { amounts, flags }) = (Some(AxisDef::default()), &values[0]);
        match self {
            JointKind::None => [free; 6],
            JointKind::Pin => [None, None, None, free, free, free],
            JointKind::Hinge => {
                let mut turn = if flags[0] { between(-amounts[1], -amounts[2]) } else { free };
                if let Some(def) = turn.as_mut().filter(|_| flags[1]) {
                    drive_at(def, -amounts[6], amounts[7] * rate);
                }
                [None, None, None, turn, None, None]
            }
            JointKind::Slider => {
                [between(amounts[1], amounts[0]), None, None, between(-amounts[11], -amounts[12]), None, None]
            }
            JointKind::ConeTwist => {
                let [swing, twist] =
                    [amounts[0], amounts[1]].map(|span| if span < PI { between(-span, span) } else { free });
                [None, None, None, twist, swing, swing]
            }
            JointKind::Generic6Dof => std::array::from_fn(|axis| generic_axis(&values[axis % 3], &LAYOUTS[axis / 3])),
        }
    }
}

fn generic_axis(Values { amounts, flags }: &Values, layout: &Layout) -> Option<AxisDef> {
    let [has_limit, has_motor, has_spring] = layout.flags.map(|flag| flags[flag]);
    let (lower, upper, is_angular) = (amounts[layout.limits], amounts[layout.limits + 1], layout.sign < 0.0);
    let mut def = match (has_limit, is_angular) {
        (true, false) => between(lower, upper)?,
        (true, true) if lower > -PI || upper < PI => between(-upper, -lower)?,
        _ => AxisDef::default(),
    };
    let [speed, force, stiffness, damping, rest] = std::array::from_fn(|index| amounts[layout.drives + index]);
    if has_motor {
        drive_at(&mut def, layout.sign * speed, force);
    } else if has_spring && (stiffness > 0.0 || damping > 0.0) {
        (def.drive, def.spring_units) = (DRIVE_SPRING, SPRING_STIFFNESS);
        [def.stiffness, def.damping] = [stiffness, damping].map(|amount| amount.clamp(0.0, MAX_MAGNITUDE));
        def.target_position = (layout.sign * rest).clamp(-FARTHEST, FARTHEST);
    }
    Some(def)
}

/// As in Godot, limits that are the wrong way round leave an axis free.
fn between(lower: f32, upper: f32) -> Option<AxisDef> {
    let mut def = AxisDef::default();
    if lower <= upper {
        def.has_limit = 1;
        [def.lower, def.upper] = [lower, upper].map(|limit| limit.clamp(-FARTHEST, FARTHEST));
    }
    (lower != 0.0 || upper != 0.0).then_some(def)
}

fn drive_at(def: &mut AxisDef, speed: f32, force: f32) {
    if force > 0.0 {
        (def.drive, def.target_speed) = (DRIVE_SPEED, speed.clamp(-FARTHEST, FARTHEST));
        def.max_force = smaller(force, MAX_MAGNITUDE);
    }
}
