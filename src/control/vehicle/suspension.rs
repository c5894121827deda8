//! What each wheel stands on, and its spring.

use crate::api::*;
use crate::broad::BroadPhase;
use crate::collide::Polytope;
use crate::control::foothold::{self, stand_on};
use crate::geometry::{Revolved, Shape};
use crate::graph::{colours, sleep};
use crate::math::{Frame, Pose, Quat, Real, Vec3};
use crate::query::{Probe, View};
use crate::state::{JointRecord, State, Vehicle, Wheel};
use std::f32::consts::TAU;

/// A surface carries a wheel if the cosine between its normal and the vehicle's up is above this.
const LEAST_UPRIGHT: f32 = 0.3;
/// A cast starts this many radii above the top of the travel, to find ground that a hard landing has passed.
const HEADROOM: f32 = 0.5;
/// A plane that would lift a wheel by less than this many radii in a step is taken as it is.
const LEAST_RISE: f32 = 0.02;

pub(crate) fn add_wheel(state: &mut State, vehicle: usize, def: WheelDef) {
    let joint = foothold::add(state, state.vehicles[vehicle].body);
    let report = WheelState { extension: def.travel, ground_material: NO_MATERIAL.into(), ..WheelState::default() };
    state.vehicles[vehicle].wheels.push(Wheel { def, joint, report, ..Wheel::default() });
}

pub(crate) fn remove_wheels(state: &mut State, wheels: &[Wheel]) {
    wheels.iter().for_each(|wheel| foothold::remove(state, wheel.joint));
}

/// Wakes the vehicles and characters that stand on a body, and takes them off it until they are next cast.
pub(crate) fn lift_from(state: &mut State, body: u32) {
    state.for_each_joint(body, |state, edge| {
        if state.joints[edge.item()].kind == JointRecord::TYRE && edge.side() == 0 {
            sleep::wake_joined(state, edge.item());
            stand_on(state, edge.item(), None);
        }
    });
}

pub(crate) fn hub_pose(chassis: &Pose, def: &VehicleDef, wheel: &Wheel) -> Pose {
    let rolled = Quat::from_axis_angle(def.up.cross(def.forward), wheel.angle);
    chassis.carry(&Frame {
        position: wheel.def.position - def.up * wheel.report.extension,
        rotation: Quat::from_axis_angle(def.up, wheel.report.steer) * rolled,
    })
}

pub(super) fn find_ground(
    state: &State,
    broad: &BroadPhase,
    vehicle: &mut Vehicle,
    index: usize,
    step: f32,
    scratch: &mut Polytope,
) {
    let (wheel, chassis) = (&mut vehicle.wheels[index], state.bodies[vehicle.body].pose);
    let (def, report) = (&wheel.def, &mut wheel.report);
    let up = chassis.rotation.rotate(vehicle.def.up);
    let axle = Quat::from_axis_angle(up, report.steer).rotate(up.cross(chassis.rotation.rotate(vehicle.def.forward)));
    let (top, headroom) = (chassis.to_world(def.position), HEADROOM * def.radius);
    let shape = &Shape::Revolved(Revolved { radii: [def.radius; 2], half_length: 0.5 * def.width });
    let filter = QueryFilter {
        mask: vehicle.def.mask,
        ignored_body: state.bodies.handle(vehicle.body),
        ..QueryFilter::default()
    };
    let mut cast = |ahead: Vec3| {
        let pose = Pose { position: top + (ahead + up * headroom).to_f64(), rotation: Quat::from_arc(Vec3::Y, axle) };
        let mut ground = None;
        View::new(state, broad, &filter).sweep(
            &Probe { shape, pose },
            -up,
            headroom + def.travel,
            scratch,
            |touch, length| {
                let carries =
                    touch.normal.dot(up) > LEAST_UPRIGHT && state.colliders[touch.collider].settings.is_solid();
                if carries { touch.keep_if_nearer(&mut ground) } else { length }
            },
        );
        ground
    };

    let Some(ground) = cast(Vec3::ZERO) else {
        *report = WheelState {
            extension: def.travel,
            spin: report.spin,
            steer: report.steer,
            ground_material: NO_MATERIAL.into(),
            ..WheelState::default()
        };
        return;
    };
    report.extension = ground.distance - headroom;
    let (collider, material) = (&state.colliders[ground.collider].settings, ground.material(state));
    (report.ground_collider, report.ground_material) = (state.colliders.handle(ground.collider), material.into());
    // The cast's own point flickers between the tyre's two rims, so this is the one midway.
    let spoke = ground.normal.across(axle).normalized() * def.radius;
    report.ground_position = top - (up * report.extension + spoke).to_f64();
    report.ground_normal = ground.normal;

    // The plane at a kerb's edge leans steeply, but the ground does not go on rising so. The chord to where the wheel
    // will be when the step ends rises by as much as the ground does.
    let velocity_of = |body: u32| foothold::velocity_at(state, body, report.ground_position);
    let way = (velocity_of(vehicle.body) - velocity_of(state.colliders[ground.collider].body)) * step;
    let ahead = way - up * way.dot(up);
    let rise_on = |normal: Vec3| -ahead.dot(normal) / up.dot(normal);
    if rise_on(ground.normal) > LEAST_RISE * def.radius {
        let (rise, normal) = cast(ahead).map_or((0.0, up), |later| (ground.distance - later.distance, later.normal));
        // What is more than the spring can take is left to the next steps, unless the ground goes on rising.
        let most = report.extension.at_least(0.0) + rise_on(normal).at_least(0.0);
        let chord = (ahead + up * rise.at_most(most).within(0.0, rise_on(ground.normal))).normalized();
        // The edge of a kerb that is met at an angle also leans sideways, and only for that instant.
        report.ground_normal = (normal - chord * normal.dot(chord)).normalized();
    }
    wheel.heading = axle.cross(report.ground_normal).normalized();
    wheel.grip =
        (def.friction * state.materials.get(material).map_or(collider.friction, |material| material.friction)).sqrt();
}

/// Joins a vehicle's wheels to the ground that they have found.
pub(super) fn take_hold(state: &mut State, wheels: &[Wheel]) {
    let mut has_changed = false;
    for Wheel { joint, report, heading, .. } in wheels {
        let ground = state.colliders.get(report.ground_collider).map(|collider| state.colliders[collider].body);
        has_changed |= ground != state.joints[*joint].is_enabled.then_some(state.joints[*joint].bodies[0]);
        stand_on(state, *joint, ground);
        if ground.is_some() {
            foothold::place(state, *joint, report.ground_position, report.ground_normal, *heading);
        }
    }
    // They are solved in their own order, and not in the one that they landed in, which a corrected copy does not
    // share.
    if has_changed {
        wheels.iter().for_each(|wheel| colours::uncolour_joint(state, wheel.joint));
        wheels.iter().for_each(|wheel| colours::colour_joint(state, wheel.joint));
    }
}

pub(super) fn set_spring(state: &mut State, vehicle: &mut Vehicle, index: usize) {
    let (wheels, inward) = (&vehicle.wheels, vehicle.def.up.cross(vehicle.def.forward));
    let (wheel, def) = (&wheels[index], &wheels[index].def);
    let squeeze = |wheel: &Wheel| wheel.def.travel - wheel.report.extension.at_least(0.0);
    let is_mirror = |other: &&Wheel| {
        let apart = other.def.position - def.position;
        apart.dot(inward).abs() > def.width && (apart - inward * apart.dot(inward)).length() < def.radius
    };
    let twist = wheels.iter().find(is_mirror).map_or(0.0, |other| squeeze(wheel) - squeeze(other));

    let chassis = &state.bodies[vehicle.body];
    let mass = 1.0 / (state.motions[chassis.motion].inertia.inverse_mass * wheels.len() as f32);
    let (angular, upright) =
        (TAU * def.frequency, chassis.pose.rotation.rotate(vehicle.def.up).dot(wheel.report.ground_normal));
    let stiffness = if def.stiffness > 0.0 { def.stiffness } else { mass * angular * angular };
    let spring = AxisDef {
        drive: DRIVE_SPRING,
        spring_units: SPRING_STIFFNESS,
        stiffness,
        damping: if def.damping > 0.0 { def.damping } else { 2.0 * def.damping_ratio * stiffness.sqrt() * mass.sqrt() },
        target_position: squeeze(wheel) + def.anti_roll * twist,
        // A kerb that the wheel is already inside is climbed over a few steps, and not at a kick.
        ..AxisDef::limited((-wheel.report.extension * upright).at_most(0.01 * def.radius), FARTHEST)
    };
    let controls = &mut state.controls[state.joints[wheel.joint].controls];
    (controls.axes[AXIS_Y as usize].def, controls.used_axes) = (spring, JointRecord::POINT);
    let report = &mut vehicle.wheels[index].report;
    // A wheel that has only now landed has no load from the last step to grip with.
    if report.ground_collider.id != 0 && report.load <= 0.0 {
        report.load = (spring.stiffness * spring.target_position).at_least(0.0);
    }
}
