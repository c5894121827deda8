//! Bodies that spin on joints.

use crate::support::*;
use dolmen_scenes::prelude::*;
use std::f64::consts::TAU;

/// A wheel or a plate that spins about x.
fn rotor(shape: &str) -> Part {
    match shape {
        "wheel" => cylinder(0.2, 0.02).turned(turn([0, 0, 1], std::f32::consts::FRAC_PI_2)).mass(4.0),
        _ => cuboid([0.04, 0.6, 0.5]).mass(4.0),
    }
}

#[test]
fn a_gyroscope_on_a_ball_joint_stays_level_and_precesses_at_its_torque_over_its_momentum() {
    const ARM: f64 = 0.12;
    for accuracy in [ACCURACY_AUTO, ACCURACY_ALWAYS] {
        each_case([("wheel", 25.0), ("wheel", 200.0), ("wheel", 3000.0), ("plate", 80.0)], |stage, (shape, spin)| {
            let part = rotor(shape).at([ARM, 0.0, 0.0]).spinning([spin, 0.0, 0.0]);
            let body = stage.add(part.with_body(|body| body.accuracy = accuracy));
            stage.ball(WORLD, body, Vec3::ZERO);
            let rate = stage.mass(body) * GRAVITY * ARM / stage.spin_momentum(body).x;
            stage.set_velocity(body, [0.0, 0.0, -rate * ARM], [spin, rate, 0.0]);
            let (energy, mut heading) = (stage.kinetic_energy(body), 0.0);
            stage.watch(20.0, |stage| {
                let place = stage.position(body);
                heading += libm::remainder(libm::atan2(-place.z, place.x) - heading, TAU);
                assert_near(place.y, 0.0, 0.03 * ARM);
            });
            assert_share(heading, 20.0 * rate, 0.02);
            assert_share(stage.kinetic_energy(body), energy, 0.01);
        });
    }
}

#[test]
fn a_slender_rotor_on_a_body_adrift_keeps_the_angular_momentum_and_gains_no_energy() {
    let sizes = [[1.0, 0.04, 0.1], [0.04, 0.6, 0.04], [0.2, 0.4, 0.6]];
    for (size, spin) in sizes.into_iter().flat_map(|size| [1.0, 10.0, 40.0, 800.0].map(|spin| (size, spin))) {
        println!("{size:?} at {spin} rad/s");
        let mut stage = Stage::new();
        stage.set_gravity(Vec3::ZERO);
        let hub = stage.add(cuboid([0.4, 0.2, 0.6]).at([0.0, -0.3, 0.0]).mass(2.0).group(1));
        let body = stage.add(cuboid(size).mass(4.0).spinning([0.5, spin, 0.2]).group(1));
        stage.hinge(hub, body, [0.0, -0.05, 0.0], Vec3::Y);
        let (momentum, energy) = (stage.angular_momentum(), stage.energy());
        stage.watch(8.0, |stage| {
            assert_close(stage.angular_momentum(), momentum, 0.05 * momentum.length());
            assert!(stage.energy() < 1.01 * energy);
        });
    }
}

#[test]
fn a_flail_in_flight_keeps_its_angular_momentum() {
    for kind in [JOINT_HINGE, JOINT_BALL] {
        let (mut stage, spin) = (Stage::new(), Vec3::new(10.0, 20.0, 6.0));
        stage.set_gravity(Vec3::ZERO);
        let rod = |at: Vec3| cylinder(0.015, 0.15).at(at).moving(spin.cross(at)).spinning(spin);
        let [upper, lower] = [0.16, -0.16].map(|y| stage.add(rod(Vec3::Y * y)));
        stage.join(kind, upper, lower, Vec3::ZERO, Vec3::X);
        let (momentum, energy) = (stage.angular_momentum(), stage.energy());
        stage.watch(30.0, |stage| {
            assert_close(stage.angular_momentum(), momentum, 0.01 * momentum.length());
            assert!(stage.energy() < 1.02 * energy);
        });
    }
}
