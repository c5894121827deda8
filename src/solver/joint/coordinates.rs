//! The things about a joint that can be limited or driven: where each is, and how fast the bodies change it.

use super::path::{Curve, Progress};
use crate::api::*;
use crate::math::{Quaternion, Real, Vec3, Vector};
use crate::simd::packed;
use crate::solver::records::Lookup;
use crate::solver::sides::{Displacement, Spatial};
use crate::state::{Controls, JointRecord, State};
use std::f32::consts::TAU;

/// In the order that they are solved. The number is an axis: 0 for x, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coordinate {
    /// A component of the turn from the target rotation to the second frame.
    Aim(u8),
    Linear(u8),
    Twist,
    /// A component of the swing, as a rotation vector.
    Swing(u8),
    Distance,
    Rope,
    Teeth,
    /// How far the swing is outside an ellipse.
    Cone,
}

impl Coordinate {
    pub const ALL: [Self; 13] = {
        use Coordinate::*;
        [
            Aim(0),
            Aim(1),
            Aim(2),
            Linear(0),
            Linear(1),
            Linear(2),
            Twist,
            Swing(1),
            Swing(2),
            Distance,
            Rope,
            Teeth,
            Cone,
        ]
    };

    /// Its place in `ALL`.
    #[inline]
    pub fn index(self) -> u8 {
        match self {
            Self::Aim(axis) => axis,
            Self::Linear(axis) => 3 + axis,
            Self::Twist => 6,
            Self::Swing(axis) => 6 + axis,
            Self::Distance => 9,
            Self::Rope => 10,
            Self::Teeth => 11,
            Self::Cone => 12,
        }
    }

    /// What an `AXIS_*` constant means on a joint.
    #[inline]
    pub fn of(joint: &JointRecord, axis: usize) -> Self {
        let rolled = rolled_axis(joint, axis);
        match (axis as u32, u32::from(joint.kind)) {
            (AXIS_X..=AXIS_Z, _) => Self::Linear(rolled),
            (AXIS_ANGULAR_X..=AXIS_ANGULAR_Z, _) if rolled == 0 => Self::Twist,
            (AXIS_ANGULAR_X..=AXIS_ANGULAR_Z, _) => Self::Swing(rolled),
            (_, JOINT_PULLEY) => Self::Rope,
            (_, JOINT_GEAR | JOINT_RACK_AND_PINION) => Self::Teeth,
            _ => Self::Distance,
        }
    }
}

/// The numbers that a coordinate's formula needs, beside the frames. `Shape::of` says what each is.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape<T> {
    first: Vector<T>,
    second: Vector<T>,
    number: T,
}

packed!(Shape { first, second, number });

impl Shape<f32> {
    #[inline]
    pub fn of(coordinate: Coordinate, placed: &Placed, joint: &JointRecord, controls: &Controls) -> Self {
        let (options, none) = (&controls.options, Shape::default());
        match coordinate {
            Coordinate::Aim(_) => {
                let target = controls.target_rotation.unwrap_or_default();
                Shape { first: rolled(joint, target.vector()), number: target.w, ..none }
            }
            // The axes that count.
            Coordinate::Distance => {
                Shape { first: Vec3::splat(1.0) - rolled(joint, bits(options.distance_ignores)), ..none }
            }
            // From the end of each rope to the body's anchor.
            Coordinate::Rope => {
                let [first, second] = [0, 1].map(|side| (placed.anchors[side] - options.anchors[side]).to_f32());
                Shape { first, second, number: options.ratio }
            }
            // The weights of the two turns and of the slide, and the slip so far.
            Coordinate::Teeth => {
                let is_gear = u32::from(joint.kind) == JOINT_GEAR;
                let first =
                    if is_gear { Vec3::new(1.0, options.ratio, 0.0) } else { Vec3::new(-options.ratio, 0.0, 1.0) };
                Shape { first, number: controls.axes[AXIS_DISTANCE as usize].position, ..none }
            }
            // The reciprocals of the ellipse's half axes, below and above 0.
            Coordinate::Cone => {
                let [y, z] = [AXIS_ANGULAR_Y, AXIS_ANGULAR_Z].map(|axis| &controls.axes[axis as usize].def);
                let across = |angle: f32| 1.0 / angle.abs().at_least(1e-3);
                let (first, second) = (
                    Vec3::new(0.0, across(y.lower), across(z.lower)),
                    Vec3::new(0.0, across(y.upper), across(z.upper)),
                );
                Shape { first, second, ..none }
            }
            _ => none,
        }
    }
}

/// The solver works in frames whose axes are rolled round until the joint's axis of twist is x. This is where a linear
/// or an angular `AXIS_*` ends up: 0 for x, and so on.
#[inline]
pub(super) fn rolled_axis(joint: &JointRecord, axis: usize) -> u8 {
    ((axis + 3 - joint.twist_axis()) % 3) as u8
}

#[inline]
pub(super) fn rolled(joint: &JointRecord, vector: Vec3) -> Vec3 {
    let Vec3 { x, y, z } = vector;
    [vector, Vec3::new(y, z, x), Vec3::new(z, x, y)][joint.twist_axis()]
}

/// The three lowest bits, as 0 or 1.
#[inline]
pub(super) fn bits(bits: u8) -> Vec3 {
    Vec3::new((bits & 1).into(), (bits >> 1 & 1).into(), (bits >> 2 & 1).into())
}

/// Where a joint's frames are in the world when a step begins.
pub(super) struct Placed {
    pub anchors: [crate::math::Point; 2],
    /// From each body's centre of mass. That of a static body is 0, as it may be far away.
    pub levers: [Vec3; 2],
}

impl Placed {
    #[inline(always)]
    pub fn new(state: &impl Lookup, joint: &JointRecord) -> Self {
        let mut placed = Placed { anchors: Default::default(), levers: [Vec3::ZERO; 2] };
        for side in 0..2 {
            let (body, anchor) = (state.body(joint.bodies[side]), joint.frames[side].position);
            let arm = body.pose.rotation.rotate(anchor);
            placed.anchors[side] = body.pose.position + arm.to_f64();
            if body.active_motion() != crate::state::STILL {
                let centre = state.centre_of(body);
                placed.levers[side] =
                    if centre == Vec3::ZERO { arm } else { body.pose.rotation.rotate(anchor - centre) };
            }
        }
        if u32::from(joint.kind) == JOINT_DRAG {
            placed.anchors[0] = state.controls(joint.controls).options.anchors[0];
        } else if joint.kind == JointRecord::TYRE {
            placed.anchors[0] = placed.anchors[1];
        }
        placed
    }

    #[inline(always)]
    pub fn gap(&self) -> Vec3 {
        (self.anchors[1] - self.anchors[0]).to_f32()
    }

    /// Of the rolled frames.
    #[inline]
    pub fn rotations(state: &impl Lookup, joint: &JointRecord) -> [Quaternion<f32>; 2] {
        let rotations = [0, 1].map(|side| state.body(joint.bodies[side]).pose.rotation * joint.frames[side].rotation);
        match joint.twist_axis() {
            0 => rotations,
            axis => {
                rotations.map(|rotation| rotation * Quaternion::new(0.5, 0.5, 0.5, if axis == 1 { 0.5 } else { -0.5 }))
            }
        }
    }
}

/// Where a joint's frames are now.
pub(super) struct Stance<T> {
    pub rotations: [Quaternion<T>; 2],
    pub levers: [Vector<T>; 2],
    /// From the first anchor to the second.
    pub gap: Vector<T>,
    /// How each anchor has moved, and its body turned, since the step began.
    pub moved: [Displacement<T>; 2],
    /// The turn from the first frame to the second is a twist about x and then a swing. These are the sine and
    /// cosine of half the twist, of which the cosine is not negative.
    pub twist: [T; 2],
    /// Its x is 0, and its w is not negative.
    pub swing: Quaternion<T>,
    /// Absent unless some lane follows a path.
    pub progress: Option<Progress<T>>,
}

impl<T: Real> Stance<T> {
    #[inline(always)]
    pub fn new(
        rotations: [Quaternion<T>; 2],
        levers: [Vector<T>; 2],
        gap: Vector<T>,
        moved: [Displacement<T>; 2],
    ) -> Self {
        let Quaternion { x, y, z, w } = shortest(rotations[0].inverse() * rotations[1]);
        // At a swing of half a turn, any twist will do.
        let w = T::select((x * x + w * w).less(T::splat(1e-12)), T::splat(1e-6), w);
        let length = (x * x + w * w).sqrt();
        let (sin, cos) = (x / length, w / length);
        let swing = Quaternion::new(T::zero(), cos * y - sin * z, cos * z + sin * y, length);
        Stance { rotations, levers, gap, moved, twist: [sin, cos], swing, progress: None }
    }

    /// A coordinate's position and Jacobian. `last` is where it was a moment ago.
    #[inline(always)]
    pub fn measure(&self, coordinate: Coordinate, shape: &Shape<T>, last: T) -> (T, [Spatial<T>; 2]) {
        let (mut position, mut jacobian) = self.measure_between_frames(coordinate, shape, last);
        match (self.progress, coordinate) {
            (Some(progress), Coordinate::Linear(0)) => position = position + progress.distance,
            // The first frame turns as the second moves along the path.
            (Some(progress), Coordinate::Aim(_) | Coordinate::Twist | Coordinate::Swing(_) | Coordinate::Cone) => {
                let rate = -jacobian[1].angular.dot(progress.turning);
                Spatial::add_scaled(&mut jacobian, &self.along(self.rotations[0].to_matrix().x), rate);
            }
            _ => {}
        }
        (position, jacobian)
    }

    #[inline(always)]
    fn measure_between_frames(&self, coordinate: Coordinate, shape: &Shape<T>, last: T) -> (T, [Spatial<T>; 2]) {
        let [a, b] = self.rotations;
        match coordinate {
            Coordinate::Aim(axis) => {
                let error = shortest((a * Quaternion::from_parts(shape.first, shape.number)).inverse() * b);
                let sin = error.vector().length();
                let scale = angle_of_half(sin, error.w) * sin.inverse_or_zero();
                (error.vector()[axis.into()] * scale, about(b.to_matrix().columns()[usize::from(axis)]))
            }
            Coordinate::Linear(axis) => {
                let direction = a.to_matrix().columns()[usize::from(axis)];
                (self.gap.dot(direction), self.along(direction))
            }
            Coordinate::Twist => {
                let (angle, axes) = (angle_of_half(self.twist[0], self.twist[1]), [a.to_matrix().x, b.to_matrix().x]);
                let turns = nearest_whole((last - angle) * T::splat(1.0 / TAU));
                let direction = (axes[0] + axes[1]) / (T::one() + axes[0].dot(axes[1])).at_least(T::splat(0.05));
                (angle + turns * T::splat(TAU), about(direction))
            }
            Coordinate::Swing(axis) => {
                let swing = self.polar_swing();
                let direction = if axis == 1 { [T::one(), T::zero()] } else { [T::zero(), T::one()] };
                (swing.angle * swing.heading[usize::from(axis) - 1], about(swing.gradient(direction)))
            }
            Coordinate::Cone => {
                let swing = self.polar_swing();
                let [y, z] = swing.heading;
                let across_y = T::select(y.less(T::zero()), shape.first.y, shape.second.y);
                let across_z = T::select(z.less(T::zero()), shape.first.z, shape.second.z);
                // The ellipse is where angle · reach is 1. Dividing by the slope turns that into radians.
                let reach = (y * y * across_y * across_y + z * z * across_z * across_z).sqrt();
                let slope = [y * across_y * across_y, z * across_z * across_z];
                let scale = (slope[0] * slope[0] + slope[1] * slope[1]).sqrt().inverse_or_zero();
                (
                    (swing.angle * reach - T::one()) * reach * scale,
                    about(swing.gradient([slope[0] * scale, slope[1] * scale])),
                )
            }
            Coordinate::Distance => {
                let gap = a.rotate(a.unrotate(self.gap).scaled(shape.first));
                let length = gap.length();
                // Where the origins meet, any direction will do.
                (length, self.along(Vector::select(T::splat(1e-9).less(length), gap / length, a.to_matrix().x)))
            }
            Coordinate::Rope => {
                let ropes = [shape.first + self.moved[0].shift, shape.second + self.moved[1].shift];
                let pulls = [ropes[0].normalized(), ropes[1].normalized() * shape.number];
                (
                    pulls[0].dot(ropes[0]) + pulls[1].dot(ropes[1]),
                    [at(self.levers[0], pulls[0]), at(self.levers[1], pulls[1])],
                )
            }
            Coordinate::Teeth => {
                let (weights, axes) = (shape.first, [a.to_matrix().x, b.to_matrix().x]);
                let (turn_a, turn_b) =
                    (turn_about(self.moved[0].turn, axes[0]), turn_about(self.moved[1].turn, axes[1]));
                let slide = axes[1] * weights.z;
                let slip =
                    weights.x * turn_a + weights.y * turn_b + slide.dot(self.moved[1].shift - self.moved[0].shift);
                let (mut first, mut second) = (at(self.levers[0], -slide), at(self.levers[1], slide));
                first.angular += axes[0] * weights.x;
                second.angular += axes[1] * weights.y;
                (shape.number + slip, [first, second])
            }
        }
    }

    /// The direction turns with the first body, so the first lever reaches to the second anchor.
    #[inline(always)]
    fn along(&self, direction: Vector<T>) -> [Spatial<T>; 2] {
        [at(self.levers[0] + self.gap, -direction), at(self.levers[1], direction)]
    }

    #[inline(always)]
    fn polar_swing(&self) -> PolarSwing<T> {
        let Quaternion { y, z, w, .. } = self.swing;
        let sin = (y * y + z * z).sqrt();
        let (has_heading, angle) = (T::splat(1e-9).less(sin), angle_of_half(sin, w));
        let heading = [T::select(has_heading, y / sin, T::one()), T::select(has_heading, z / sin, T::zero())];
        let outward = self.rotations[0].rotate(Vector::new(T::zero(), heading[0], heading[1]));
        let stretch = T::select(has_heading, (angle / ((sin + sin) * w)).at_most(T::splat(10.0)), T::one());
        PolarSwing { angle, heading, outward, around: self.rotations[1].to_matrix().x.cross(outward) * stretch }
    }
}

/// A swing as an angle about a heading in the first frame's y and z.
struct PolarSwing<T> {
    angle: T,
    heading: [T; 2],
    /// The relative spins that move the rotation vector at unit speed along its heading, and across it.
    outward: Vector<T>,
    around: Vector<T>,
}

impl<T: Real> PolarSwing<T> {
    /// Of the rotation vector's component along a direction in y and z.
    #[inline(always)]
    fn gradient(&self, [y, z]: [T; 2]) -> Vector<T> {
        let [cos, sin] = self.heading;
        self.outward * (y * cos + z * sin) + self.around * (z * cos - y * sin)
    }
}

#[inline(always)]
pub(super) fn about<T: Real>(direction: Vector<T>) -> [Spatial<T>; 2] {
    [Spatial { linear: Vector::zero(), angular: -direction }, Spatial { linear: Vector::zero(), angular: direction }]
}

#[inline(always)]
pub(super) fn at<T: Real>(lever: Vector<T>, force: Vector<T>) -> Spatial<T> {
    Spatial { linear: force, angular: lever.cross(force) }
}

/// The same rotation, by the shorter way round.
#[inline(always)]
fn shortest<T: Real>(turn: Quaternion<T>) -> Quaternion<T> {
    let sign = T::select(turn.w.less(T::zero()), -T::one(), T::one());
    Quaternion::from_parts(turn.vector() * sign, turn.w * sign)
}

/// The angle whose half has this sine and cosine, up to a whole turn. It halves twice more, and then takes the
/// [5/4] Padé approximant of the arc tangent, which is good to rounding up to half a turn.
#[inline(always)]
fn angle_of_half<T: Real>(sin: T, cos: T) -> T {
    let quarter = sin / (T::one() + cos).at_least(T::splat(1e-6));
    let eighth = quarter / (T::one() + (T::one() + quarter * quarter).sqrt());
    let square = eighth * eighth;
    let above = T::splat(945.0) + square * (T::splat(735.0) + square * T::splat(64.0));
    let below = T::splat(945.0) + square * (T::splat(1050.0) + square * T::splat(225.0));
    T::splat(8.0) * eighth * above / below
}

#[inline(always)]
fn turn_about<T: Real>(turn: Quaternion<T>, axis: Vector<T>) -> T {
    let sin = turn.vector().dot(axis);
    let scale = (sin * sin + turn.w * turn.w).sqrt().inverse_or_zero();
    angle_of_half(sin * scale, turn.w * scale)
}

/// Adding 1.5 · 2²³ pushes the fraction out of an `f32`.
#[inline(always)]
fn nearest_whole<T: Real>(number: T) -> T {
    (number + T::splat(12_582_912.0)) - T::splat(12_582_912.0)
}

/// The position and the speed of a joint's axis, named by an `AXIS_*` constant.
pub(crate) fn measure_axis(state: &State, joint: &JointRecord, controls: &Controls, axis: usize) -> [f32; 2] {
    let (joint, curve) = &Curve::of(state, joint).unwrap_or_else(|| (joint.clone(), Curve::default()));
    let (placed, coordinate) = (Placed::new(state, joint), Coordinate::of(joint, axis));
    let still = Displacement::from_columns(Displacement::NONE.0);
    let stance = curve.stance(Placed::rotations(state, joint), placed.levers, placed.gap(), [still; 2]);
    let shape = Shape::of(coordinate, &placed, joint, controls);
    let (position, jacobian) = stance.measure(coordinate, &shape, controls.axes[axis].position);
    let velocities = joint.bodies.map(|body| {
        let Velocity { linear, angular } = state.motions[state.bodies[body].active_motion()].velocity;
        Spatial { linear, angular }
    });
    [position, Spatial::speed(&jacobian, &velocities)]
}
