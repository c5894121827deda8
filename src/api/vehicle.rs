//! A vehicle: a body on wheels that are cast against the ground.

use super::{Collider, check};
use crate::error::Result;
use crate::math::{Point, Pose, Vec3};

/// The points of a torque curve.
pub const VEHICLE_TORQUE_POINTS: u32 = 8;
/// The most forward gears.
pub const VEHICLE_MAX_GEARS: u32 = 12;
/// The most wheels on one vehicle.
pub const VEHICLE_MAX_WHEELS: u32 = 64;

/// The wheels that have a `max_steer` turn.
pub const STEERING_WHEELS: u32 = 0;
/// The wheels of each side run in one track. Steering slows the inner one: it stands still at a half, and runs backward as fast
/// as the outer one runs forward at full steering.
pub const STEERING_TRACKS: u32 = 1;
/// As `DOLMEN_STEERING_WHEELS`, and a rider keeps the vehicle up and leans it into turns, as on a motorcycle.
pub const STEERING_LEAN: u32 = 2;

/// The axes, engine and gearbox of a vehicle. The defaults suit a car of about 1,500 kg.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VehicleDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// Whether the gearbox shifts by itself. Default 1.
    pub is_automatic: u32,
    /// The wheels stand on colliders whose category shares a bit with this. Default all bits.
    pub mask: u64,
    /// In the chassis, of unit length. Default y.
    pub up: Vec3,
    /// In the chassis, of unit length and at right angles to `up`. Default z.
    pub forward: Vec3,
    /// At full throttle, in N m, at engine speeds evenly spaced from 0 to `max_engine_speed`.
    pub torque_curve: [f32; 8],
    /// Below this the clutch slips, in rad/s. Default 100.
    pub idle_speed: f32,
    /// Above this the engine gives nothing, in rad/s. Default 680.
    pub max_engine_speed: f32,
    /// kg m². Default 0.15.
    pub engine_inertia: f32,
    /// The drag of the engine at its greatest speed with the throttle shut, in N m. Default 60.
    pub engine_braking: f32,
    /// From 1 to `DOLMEN_VEHICLE_MAX_GEARS`. Default 5.
    pub gear_count: u32,
    /// Turns of the engine for a turn of the drive shaft, in each forward gear.
    pub gear_ratios: [f32; 12],
    /// The same in reverse, as a positive number. Default 3.2.
    pub reverse_ratio: f32,
    /// Turns of the drive shaft for a turn of the wheels. Default 3.6.
    pub final_ratio: f32,
    /// An automatic gearbox shifts up above this share of `max_engine_speed`. Default 0.9.
    pub shift_up: f32,
    /// It shifts down below this share. Default 0.4.
    pub shift_down: f32,
    /// The seconds without drive during a shift. Default 0.25.
    pub shift_time: f32,
    /// The most torque that the differentials move from a faster driven wheel to the slower ones, in N m. More pulls
    /// better on split grip, and turns less readily. Default 0, which leaves them open.
    pub differential_lock: f32,
    /// Whether the brakes ease off before a wheel locks. The hand brake never does. Default 1.
    pub has_anti_lock: u32,
    /// Whether the engine eases off before a wheel spins. Default 1.
    pub has_traction_control: u32,
    /// A `DOLMEN_STEERING_*` constant. Default wheels.
    pub steering_kind: u32,
    /// The drag coefficient times the frontal area, in m², against still air of 1.2 kg/m³. A car has about 0.7. Default 0.
    pub drag_area: f32,
    /// The same for the force that presses it down as it moves forward, in m². Default 0.
    pub downforce_area: f32,
    /// A rider steers no harder than this lean allows, in radians from 0.01 to 1.2. Default 0.7.
    pub max_lean: f32,
    /// How quickly a rider corrects the lean, in Hz up to 100. At 0 the vehicle falls over. Default 2.
    pub balance_frequency: f32,
}

impl Default for VehicleDef {
    fn default() -> Self {
        VehicleDef {
            struct_size: size_of::<Self>() as u32,
            is_automatic: 1,
            mask: u64::MAX,
            up: Vec3::Y,
            forward: Vec3::Z,
            torque_curve: [180.0, 220.0, 265.0, 290.0, 300.0, 295.0, 275.0, 235.0],
            idle_speed: 100.0,
            max_engine_speed: 680.0,
            engine_inertia: 0.15,
            engine_braking: 60.0,
            gear_count: 5,
            gear_ratios: [3.2, 2.0, 1.4, 1.05, 0.82, 0.68, 0.6, 0.55, 0.5, 0.45, 0.4, 0.35],
            reverse_ratio: 3.2,
            final_ratio: 3.6,
            shift_up: 0.9,
            shift_down: 0.4,
            shift_time: 0.25,
            differential_lock: 0.0,
            has_anti_lock: 1,
            has_traction_control: 1,
            steering_kind: STEERING_WHEELS,
            drag_area: 0.0,
            downforce_area: 0.0,
            max_lean: 0.7,
            balance_frequency: 2.0,
        }
    }
}

impl VehicleDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        let (up, forward) = (check::direction("def.up", self.up)?, check::direction("def.forward", self.forward)?);
        check::square_to_up(forward, up)?;
        for (point, &torque) in self.torque_curve.iter().enumerate() {
            check::within(format_args!("def.torque_curve[{point}]"), torque, 0.0, 1e9)?;
        }
        check::within("def.max_engine_speed", self.max_engine_speed, 1.0, 1e5)?;
        check::within("def.idle_speed", self.idle_speed, 0.0, self.max_engine_speed)?;
        check::within("def.engine_inertia", self.engine_inertia, 0.0, 1e6)?;
        check::within("def.engine_braking", self.engine_braking, 0.0, 1e9)?;
        check::within("def.gear_count", self.gear_count, 1, VEHICLE_MAX_GEARS)?;
        for (gear, &ratio) in (0..).zip(&self.gear_ratios) {
            check::within(
                format_args!("def.gear_ratios[{gear}]"),
                ratio,
                if gear < self.gear_count { 1e-3 } else { 0.0 },
                1e3,
            )?;
        }
        check::within("def.reverse_ratio", self.reverse_ratio, 1e-3, 1e3)?;
        check::within("def.final_ratio", self.final_ratio, 1e-3, 1e3)?;
        check::within("def.shift_up", self.shift_up, 0.0, 1.0)?;
        check::within("def.shift_down", self.shift_down, 0.0, self.shift_up)?;
        check::within("def.shift_time", self.shift_time, 0.0, 100.0)?;
        check::within("def.differential_lock", self.differential_lock, 0.0, 1e9)?;
        check::flag("def.is_automatic", self.is_automatic)?;
        check::flag("def.has_anti_lock", self.has_anti_lock)?;
        check::flag("def.has_traction_control", self.has_traction_control)?;
        check::constant("def.steering_kind", self.steering_kind, STEERING_LEAN + 1, "DOLMEN_STEERING_")?;
        check::within("def.drag_area", self.drag_area, 0.0, 1e6)?;
        check::within("def.downforce_area", self.downforce_area, 0.0, 1e6)?;
        check::within("def.max_lean", self.max_lean, 0.01, 1.2)?;
        check::within("def.balance_frequency", self.balance_frequency, 0.0, 100.0)?;
        Ok(VehicleDef { struct_size: size_of::<Self>() as u32, up, forward, ..*self })
    }
}

/// How a tyre's grip follows its slip: it rises to its whole at `peak_slip`, and falls to `sliding_grip` of that by
/// `sliding_slip`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlipCurve {
    /// A ratio, from 0.001 to 10.
    pub peak_slip: f32,
    /// A ratio, at least `peak_slip`.
    pub sliding_slip: f32,
    /// A fraction of the peak, from 0.01 to 1.
    pub sliding_grip: f32,
}

impl SlipCurve {
    fn check(&self, name: &str) -> Result<f32> {
        check::within(format_args!("{name}.peak_slip"), self.peak_slip, 1e-3, 10.0)?;
        check::within(format_args!("{name}.sliding_slip"), self.sliding_slip, self.peak_slip, 100.0)?;
        check::within(format_args!("{name}.sliding_grip"), self.sliding_grip, 0.01, 1.0)
    }
}

/// A wheel with its suspension, brake and tyre.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WheelDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// In the chassis: the hub when the suspension is at the top of its travel, in metres.
    pub position: Vec3,
    /// Metres. Default 0.33.
    pub radius: f32,
    /// Metres. Default 0.22.
    pub width: f32,
    /// How far the hub can hang below `position`, where the spring is slack, in metres. Default 0.25.
    pub travel: f32,
    /// Of the spring, under an equal share of the chassis's mass, in Hz. Default 1.5.
    pub frequency: f32,
    /// Default 0.5.
    pub damping_ratio: f32,
    /// The stiffness of the bar to the wheel that mirrors this one, as a share of the spring's. Default 0.5.
    pub anti_roll: f32,
    /// About the axle, in kg m². Default 1.2.
    pub inertia: f32,
    /// The angle at full steering, in radians, were the wheel on the centre line. Inner wheels turn more, so that all
    /// roll about one point. Default 0.
    pub max_steer: f32,
    /// The wheel's part of the engine's torque, in proportion to the other wheels'. Default 1.
    pub drive_share: f32,
    /// N m. Default 2,500.
    pub brake_torque: f32,
    /// N m. Default 2,500; give the front wheels 0 for hand-brake turns.
    pub hand_brake_torque: f32,
    /// The tyre's greatest grip is the geometric mean of this and the ground's friction. Default 1.7.
    pub friction: f32,
    /// The force that holds a rolling wheel back, as a share of its load. Default 0.012.
    pub rolling_resistance: f32,
    /// Slip is how much faster the tread moves than the ground, over the wheel's speed. Default 0.1, 0.5, 0.8.
    pub longitudinal: SlipCurve,
    /// Slip is the tangent of the angle between the wheel and its path. Default 0.1, 0.6, 0.85.
    pub lateral: SlipCurve,
    /// Of the spring, in N/m, for a load that varies. Default 0, which has `frequency` decide.
    pub stiffness: f32,
    /// Of the damper, in N s/m. Default 0, which has `damping_ratio` decide.
    pub damping: f32,
}

impl Default for WheelDef {
    fn default() -> Self {
        WheelDef {
            struct_size: size_of::<Self>() as u32,
            position: Vec3::ZERO,
            radius: 0.33,
            width: 0.22,
            travel: 0.25,
            frequency: 1.5,
            damping_ratio: 0.5,
            anti_roll: 0.5,
            inertia: 1.2,
            max_steer: 0.0,
            drive_share: 1.0,
            brake_torque: 2500.0,
            hand_brake_torque: 2500.0,
            friction: 1.7,
            rolling_resistance: 0.012,
            longitudinal: SlipCurve { peak_slip: 0.1, sliding_slip: 0.5, sliding_grip: 0.8 },
            lateral: SlipCurve { peak_slip: 0.1, sliding_slip: 0.6, sliding_grip: 0.85 },
            stiffness: 0.0,
            damping: 0.0,
        }
    }
}

impl WheelDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::vector_within("def.position", self.position, 1e3)?;
        check::within("def.radius", self.radius, 1e-3, 100.0)?;
        check::within("def.width", self.width, 1e-3, 100.0)?;
        check::within("def.travel", self.travel, 0.0, 100.0)?;
        check::within("def.frequency", self.frequency, 0.01, 100.0)?;
        check::within("def.damping_ratio", self.damping_ratio, 0.0, 100.0)?;
        check::within("def.anti_roll", self.anti_roll, 0.0, 10.0)?;
        check::within("def.inertia", self.inertia, 1e-9, 1e9)?;
        check::within("def.max_steer", self.max_steer, -1.5, 1.5)?;
        check::within("def.drive_share", self.drive_share, 0.0, 1e6)?;
        check::within("def.brake_torque", self.brake_torque, 0.0, 1e12)?;
        check::within("def.hand_brake_torque", self.hand_brake_torque, 0.0, 1e12)?;
        check::within("def.friction", self.friction, 0.0, 1e3)?;
        check::within("def.rolling_resistance", self.rolling_resistance, 0.0, 1.0)?;
        check::within("def.stiffness", self.stiffness, 0.0, 1e12)?;
        check::within("def.damping", self.damping, 0.0, 1e12)?;
        self.longitudinal.check("def.longitudinal")?;
        self.lateral.check("def.lateral")?;
        Ok(WheelDef { struct_size: size_of::<Self>() as u32, ..*self })
    }
}

/// What the driver does. It holds until it is set again.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VehicleInput {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// A fraction from -1 to 1. An automatic gearbox reverses when it is negative; a manual one ignores the sign.
    pub throttle: f32,
    /// A fraction from 0 to 1.
    pub brake: f32,
    /// A fraction from 0 to 1.
    pub hand_brake: f32,
    /// A fraction from -1 to 1. Positive is a right-handed turn about `up`.
    pub steering: f32,
    /// For a manual gearbox: -1 for reverse, 0 for neutral, and 1 for first.
    pub gear: i32,
}

impl Default for VehicleInput {
    fn default() -> Self {
        VehicleInput {
            struct_size: size_of::<Self>() as u32,
            throttle: 0.0,
            brake: 0.0,
            hand_brake: 0.0,
            steering: 0.0,
            gear: 0,
        }
    }
}

impl VehicleInput {
    pub(crate) fn checked(&self, gear_count: u32) -> Result<Self> {
        check::within("input.throttle", self.throttle, -1.0, 1.0)?;
        check::within("input.brake", self.brake, 0.0, 1.0)?;
        check::within("input.hand_brake", self.hand_brake, 0.0, 1.0)?;
        check::within("input.steering", self.steering, -1.0, 1.0)?;
        check::within("input.gear", self.gear, -1, gear_count as i32)?;
        Ok(VehicleInput { struct_size: size_of::<Self>() as u32, ..*self })
    }
}

/// What is done to one wheel, on top of what the driver does. It holds until it is set again.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WheelInput {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// N m; positive drives forward. Default 0.
    pub torque: f32,
    /// N m. Default 0.
    pub brake_torque: f32,
    /// Radians about `up`, up to half a turn each way. Default 0.
    pub steer: f32,
}

impl Default for WheelInput {
    fn default() -> Self {
        WheelInput { struct_size: size_of::<Self>() as u32, torque: 0.0, brake_torque: 0.0, steer: 0.0 }
    }
}

impl WheelInput {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::within("input.torque", self.torque, -1e9, 1e9)?;
        check::within("input.brake_torque", self.brake_torque, 0.0, 1e12)?;
        check::within("input.steer", self.steer, -std::f32::consts::PI, std::f32::consts::PI)?;
        Ok(WheelInput { struct_size: size_of::<Self>() as u32, ..*self })
    }
}

/// What a dashboard shows.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct VehicleState {
    /// Along `forward`, in m/s.
    pub speed: f32,
    /// rad/s.
    pub engine_speed: f32,
    /// -1 for reverse, 0 for neutral, and 1 for first.
    pub gear: i32,
    pub wheel_count: u32,
}

/// Where a wheel is, and what its tyre did in the last step.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WheelState {
    /// Of the hub. The rotation is the chassis's, steered and then spun.
    pub pose: Pose,
    /// Null while the wheel is in the air.
    pub ground_collider: Collider,
    /// Where the tyre touches.
    pub ground_position: Point,
    /// Of unit length, out of the ground.
    pub ground_normal: Vec3,
    /// The ground's material there, or `DOLMEN_NO_MATERIAL`.
    pub ground_material: u32,
    /// From the top of the travel to the hub, in metres.
    pub extension: f32,
    /// Along the normal, in N.
    pub load: f32,
    /// rad/s; positive when rolling forward.
    pub spin: f32,
    /// Radians.
    pub steer: f32,
    /// A ratio, as in `longitudinal` of the wheel's def.
    pub longitudinal_slip: f32,
    /// A ratio, as in `lateral` of the wheel's def.
    pub lateral_slip: f32,
}
