//! Bounces, blows and spin.

use crate::support::*;
use dolmen_scenes::prelude::*;

/// A solid ball that grips leaves at 5/7 of its speed, which is the speed at which it rolls.
#[test]
fn friction_acts_through_a_bounce() {
    let mut stage = Stage::new();
    stage.add(ground(40.0).friction(1.0));
    let ball = stage.add(sphere(0.2).at([0.0, 0.5, 0.0]).moving([2, -6, 0]).friction(1.0).restitution(0.8));
    stage.run_for(0.2);
    assert!(stage.velocity(ball).y > 3.0);
    assert_share(stage.velocity(ball).x, 2.0 * 5.0 / 7.0, 0.02);
    assert_share(-0.2 * stage.spin(ball).z, 2.0 * 5.0 / 7.0, 0.02);
}

#[test]
fn a_flat_landing_is_symmetric() {
    for (size, restitution) in [([1.0, 1.0, 1.0], 0.5), ([2.0, 0.1, 0.6], 0.8), ([0.1, 0.3, 0.1], 0.3)] {
        let mut stage = Stage::new();
        stage.add(ground(40.0));
        let block = stage.add(cuboid(size).at([0.0, 1.0 + 0.5 * size[1], 0.0]).restitution(restitution));
        stage.run_for(0.55);
        assert!(stage.velocity(block).y > 0.0);
        assert!(stage.spin(block).length() < 0.05 && horizontal(stage.velocity(block)) < 0.01, "{size:?}");
    }
}

#[test]
fn a_blow_passes_down_a_row_of_balls() {
    for count in [3, 5, 8] {
        let mut stage = Stage::new();
        stage.set_gravity(Vec3::ZERO);
        let ball = |x: f32| sphere(0.1).at([x, 0.0, 0.0]).restitution(1.0).friction(0.0);
        stage.add(ball(-0.5).moving([2, 0, 0]));
        (0..count).for_each(|place| _ = stage.add(ball(0.2 * place as f32)));
        stage.run_for(0.5);
        for (place, &ball) in stage.bodies.iter().enumerate() {
            assert_near(stage.velocity(ball).x, if place == count { 2.0 } else { 0.0 }, 0.05);
        }
    }
}

#[test]
fn a_slender_body_keeps_its_angular_momentum_and_energy_at_any_spin() {
    for spin in [[3, 0, 1], [60, 5, 3], [400, 20, 0], [2, 40, 30]] {
        let mut stage = Stage::new();
        stage.set_gravity(Vec3::ZERO);
        stage.add(cuboid([2.0, 0.02, 0.03]).spinning(spin));
        let (momentum, energy) = (stage.angular_momentum(), stage.energy());
        stage.watch(5.0, |stage| {
            assert_close(stage.angular_momentum(), momentum, 0.01 * momentum.length());
            assert_share(stage.energy(), energy, 0.02);
        });
    }
}

#[test]
fn a_rod_that_is_thrown_at_the_ground_gains_no_energy() {
    for spin in [[0, 0, 8], [30, 0, 15], [100, 3, -20]] {
        let mut stage = Stage::new();
        stage.add(ground(100.0));
        stage.add(cuboid([1.5, 0.02, 0.02]).at([0, 2, 0]).moving([3, -8, 1]).spinning(spin));
        let energy = stage.energy();
        stage.watch(4.0, |stage| assert!(stage.energy() < 1.01 * energy, "{spin:?}"));
    }
}

#[test]
fn a_golf_ball_rolls_on_at_the_speed_of_a_drive() {
    let (mut stage, radius) = (Stage::new(), 0.0213);
    stage.add(plane().fixed());
    let ball = stage.add(sphere(radius).at([0.0, radius, 0.0]).moving([60, 0, 0]).spinning([0.0, 0.0, -60.0 / radius]));
    stage.run_for(2.0);
    assert_share(stage.velocity(ball).x, 60.0, 0.01);
}

/// The post takes at most its strength for one step, and then goes along with the car.
#[test]
fn a_weak_post_does_not_stop_a_car() {
    for strength in [100.0, 5000.0] {
        let mut stage = Stage::new();
        stage.set_gravity(Vec3::ZERO);
        let post = stage.add(cuboid([0.1, 1.0, 0.1]).mass(5.0));
        let weld = stage.weld(WORLD, post, Vec3::ZERO);
        stage.edit_joint(weld, |def| def.break_force = strength);
        stage.add(cuboid([4, 1, 2]).at([-3, 0, 0]).mass(1500.0).moving([15, 0, 0]));
        stage.run_for(0.5);
        assert_eq!(stage.world.joint_def(weld).unwrap().is_enabled, 0);
        assert_near(stage.momentum().x, 1500.0 * 15.0, 1.0 + f64::from(strength * stage.step_length));
    }
}

#[test]
fn crates_that_a_walker_crushes_past_a_doorpost_are_not_shot_out() {
    let mut random = dolmen_scenes::Random::new(1);
    for trial in 0..150 {
        let mut stage = Stage::new();
        stage.add(ground(100.0));
        stage.add(cuboid([0.3, 3.0, 4.0]).at([2.0, 1.5, random.range(1.9, 2.3)]).fixed());
        stage.add(capsule(0.35, 0.55).at([-1.0, 0.95, 0.0]).kinematic().moving([3.0, 0.0, 0.0]));
        let crates = [0.1, 0.8, 1.5].map(|x| {
            let (size, heading) = (random.range(0.16, 0.5), turn(Vec3::Y, random.range(0.0, 3.0)));
            stage.add(cuboid([size; 3]).at([x, 0.5 * size, random.range(-0.1, 0.3)]).turned(heading))
        });
        // A wedge multiplies the walker's speed, but not by ten.
        stage.watch(1.7, |stage| assert!(crates.iter().all(|&it| stage.speed(it) < 30.0), "trial {trial}"));
    }
}
