//! The engine, the gearbox, and the differentials or tracks.

use crate::api::{STEERING_TRACKS, VehicleDef};
use crate::math::{Real, Vec3};
use crate::state::{Vehicle, Wheel};

/// How fast an engine that drives nothing follows the throttle, in 1/s.
const FREE_REVVING: f32 = 5.0;
/// A gearbox does not shift down into more than this share of the speed at which it would shift up again.
const SHIFT_MARGIN: f32 = 0.9;
/// Tracks and their wheels turn with at least this share of the vehicle's mass, as a tank's do. They are held together
/// a step late, and with much less they would hunt.
const TRACK_MASS: f32 = 0.15;

/// What reaches the driven wheels together, for each unit of drive share.
pub(super) struct Drive {
    torque: f32,
    /// The engine's, as the wheels feel it.
    inertia: f32,
    /// Opposes the spin as a brake does.
    drag: f32,
    /// That of the drive shaft, as the driven wheels have it on average. For tracks, it is what the step is to leave.
    spin: f32,
    /// The torque for each rad/s that a wheel is off that mean.
    coupling: f32,
    tracks: Option<Tracks>,
    step: f32,
}

/// Two tracks, whose speeds are geared to each other.
#[derive(Clone, Copy)]
struct Tracks {
    /// Toward the side that is inside a positive turn, and the place along that of the middle.
    inward: Vec3,
    middle: f32,
    /// The metres that the outer and the inner track run for a radian of the drive shaft.
    runs: [f32; 2],
    /// The least for each wheel, in kg at its rim.
    mass: f32,
}

impl Tracks {
    fn of(vehicle: &Vehicle, mass: f32) -> Self {
        let (inward, count) = (vehicle.def.up.cross(vehicle.def.forward), vehicle.wheels.len().max(1) as f32);
        let places = || vehicle.wheels.iter().map(|wheel| wheel.def.position.dot(inward));
        let middle = 0.5 * places().fold(f32::MIN, f32::at_least) + 0.5 * places().fold(f32::MAX, f32::at_most);
        let radius = vehicle.wheels.iter().map(|wheel| wheel.def.radius).sum::<f32>() / count;
        let runs = [-1.0, 1.0].map(|side| radius * (1.0 - 2.0 * (side * vehicle.input.steering).at_least(0.0)));
        Tracks { inward, middle, runs, mass: TRACK_MASS * mass / count }
    }
}

/// The turns of a wheel for one of the drive shaft.
fn gearing(tracks: &Option<Tracks>, wheel: &Wheel) -> f32 {
    tracks.map_or(1.0, |it| it.runs[usize::from(wheel.def.position.dot(it.inward) > it.middle)] / wheel.def.radius)
}

impl Drive {
    pub fn has_tracks(&self) -> bool {
        self.tracks.is_some()
    }

    pub fn torque_on(&self, wheel: &Wheel) -> f32 {
        self.torque * wheel.def.drive_share * gearing(&self.tracks, wheel)
    }

    /// What the differentials or the tracks take from a wheel that outruns the others, or give to one that lags. It
    /// does no work.
    pub fn transfer_to(&self, wheel: &Wheel) -> f32 {
        match self.tracks {
            Some(_) => {
                (gearing(&self.tracks, wheel) * self.spin - self.free_spin(wheel)) * self.inertia_of(wheel) / self.step
            }
            None => self.coupling * wheel.def.drive_share * (self.spin - wheel.report.spin),
        }
    }

    pub fn inertia_of(&self, wheel: &Wheel) -> f32 {
        let least = self.tracks.map_or(0.0, |tracks| tracks.mass * wheel.def.radius * wheel.def.radius);
        wheel.def.inertia.at_least(least) + self.inertia * wheel.def.drive_share
    }

    pub fn drag_on(&self, wheel: &Wheel) -> f32 {
        self.drag * wheel.def.drive_share * gearing(&self.tracks, wheel).abs()
    }

    /// What the step would leave a wheel that is in no track, if the ground pulls as it last did.
    fn free_spin(&self, wheel: &Wheel) -> f32 {
        let torque = self.torque_on(wheel) + wheel.input.torque - wheel.traction[0] * wheel.def.radius;
        wheel.report.spin + torque * self.step / self.inertia_of(wheel)
    }
}

/// `mass` is that of the chassis.
pub(super) fn run(vehicle: &mut Vehicle, mass: f32, step: f32) -> Drive {
    let tracks = (vehicle.def.steering_kind == STEERING_TRACKS).then(|| Tracks::of(vehicle, mass));
    let geared_sum = |vehicle: &Vehicle, term: &dyn Fn(&Wheel) -> f32| -> f32 {
        vehicle.wheels.iter().map(|wheel| gearing(&tracks, wheel) * term(wheel)).sum()
    };
    let per_share = geared_sum(vehicle, &|wheel| wheel.def.drive_share * gearing(&tracks, wheel)).inverse_or_zero();
    let spin = geared_sum(vehicle, &|wheel| wheel.def.drive_share * wheel.report.spin) * per_share;
    shift(vehicle, spin, step);

    let (def, throttle) = (&vehicle.def, vehicle.input.throttle.abs());
    let ratio = if vehicle.shifting > 0.0 { 0.0 } else { ratio_of(def, vehicle.gear) };
    let geared = spin * ratio;
    vehicle.engine_speed = if vehicle.gear == 0 {
        let wanted = def.idle_speed + throttle * (def.max_engine_speed - def.idle_speed);
        wanted + (vehicle.engine_speed - wanted) / (1.0 + FREE_REVVING * step)
    } else {
        (spin * ratio_of(def, vehicle.gear)).at_least(def.idle_speed)
    };
    // The limiter fades in over the last hundredth, so that it does not stutter.
    let limiter = (100.0 * (1.0 - geared / def.max_engine_speed)).within(0.0, 1.0);
    let braking = (1.0 - throttle * limiter) * def.engine_braking * (geared / def.max_engine_speed).at_least(0.0);
    let mut drive = Drive {
        torque: throttle * limiter * torque_at(def, vehicle.engine_speed) * ratio * per_share,
        inertia: if geared > def.idle_speed { def.engine_inertia * ratio * ratio * per_share } else { 0.0 },
        drag: braking * ratio.abs() * per_share,
        spin,
        coupling: f32::MAX,
        tracks,
        step,
    };
    if tracks.is_some() {
        let inertia = geared_sum(vehicle, &|wheel| drive.inertia_of(wheel) * gearing(&tracks, wheel));
        drive.spin =
            geared_sum(vehicle, &|wheel| drive.inertia_of(wheel) * drive.free_spin(wheel)) * inertia.inverse_or_zero();
    }
    // One coupling for all keeps the sum at 0: the stiffest that neither overshoots nor exceeds the lock at any wheel.
    for wheel in vehicle.wheels.iter().filter(|wheel| wheel.def.drive_share > 0.0) {
        let within_lock = def.differential_lock / (spin - wheel.report.spin).abs().at_least(1e-6);
        let coupling = (drive.inertia_of(wheel) / step).at_most(within_lock) / wheel.def.drive_share;
        drive.coupling = drive.coupling.at_most(coupling);
    }
    drive
}

fn shift(vehicle: &mut Vehicle, spin: f32, step: f32) {
    let (def, gear, throttle) = (&vehicle.def, vehicle.gear, vehicle.input.throttle);
    vehicle.shifting = (vehicle.shifting - step).at_least(0.0);
    let revs = |gear: i32| spin * ratio_of(def, gear) / def.max_engine_speed;
    let wanted = match () {
        _ if def.is_automatic == 0 => vehicle.input.gear,
        _ if throttle < 0.0 => -1,
        _ if throttle > 0.0 && gear < 1 => 1,
        _ if vehicle.shifting > 0.0 || gear < 1 => gear,
        _ if revs(gear) > def.shift_up => gear + 1,
        _ if gear > 1 && revs(gear) < def.shift_down && revs(gear - 1) < SHIFT_MARGIN * def.shift_up => gear - 1,
        _ => gear,
    };
    vehicle.gear = wanted.min(def.gear_count as i32);
    if vehicle.gear != gear && gear > 0 && vehicle.gear > 0 {
        vehicle.shifting = def.shift_time;
    }
}

/// Turns of the engine for a turn of the wheels.
fn ratio_of(def: &VehicleDef, gear: i32) -> f32 {
    def.final_ratio
        * match gear {
            ..0 => -def.reverse_ratio,
            0 => 0.0,
            1.. => def.gear_ratios[gear as usize - 1],
        }
}

fn torque_at(def: &VehicleDef, engine_speed: f32) -> f32 {
    let last = def.torque_curve.len() - 1;
    let place = (engine_speed / def.max_engine_speed).within(0.0, 1.0) * last as f32;
    let below = (place as usize).min(last - 1);
    def.torque_curve[below] + (def.torque_curve[below + 1] - def.torque_curve[below]) * (place - below as f32)
}
