//! Seeded random driving over kerbs, stairs and rubble gains no energy that the engine did not supply.

use super::*;

/// In the springs, the anti-roll bars and the spin of the wheels.
fn hidden_energy(stage: &Stage, car: Body) -> f64 {
    let (wheels, stiffness) = (wheels(stage, car), 1500.0 / 4.0 * spring_rate());
    let squeezes = wheels.map(|wheel| 0.25 - larger(f64::from(wheel.extension), 0.0));
    let square = |size: f64| size * size;
    let springs = squeezes.map(square).iter().sum::<f64>()
        + 0.5 * (square(squeezes[0] - squeezes[1]) + square(squeezes[2] - squeezes[3]));
    0.5 * stiffness * springs + wheels.iter().map(|wheel| 0.6 * square(wheel.spin.into())).sum::<f64>()
}

#[test]
fn random_driving_gains_no_energy_but_the_engines() {
    for seed in 0..12 {
        let (mut stage, mut random) = (Stage::new(), Random::new(seed));
        let car = car_on_ground(&mut stage);
        for row in 1..40 {
            let (z, height, yaw) =
                (8.0 * row as f32, random.range(0.03, 0.15), turn(Vec3::Y, random.range(-0.04, 0.04)));
            match row % 3 {
                0 => _ = stage.add(cuboid([80.0, height, 2.0]).at([0.0, 0.5 * height, z]).turned(yaw).fixed()),
                1 => (0..3).for_each(|stair| {
                    _ = stage.add(
                        cuboid([80.0, 0.1 + 0.1 * stair as f32, 5.0 - 1.6 * stair as f32]).at([0.0, 0.0, z]).fixed(),
                    )
                }),
                _ => (0..12).for_each(|x| {
                    _ = stage.add(cuboid([0.5, height, 0.4]).at([0.7 * x as f32 - 4.0, 0.5 * height, z]).turned(yaw))
                }),
            }
        }
        stage.set_velocity(car, [0.0, 0.0, random.range(5.0, 30.0)], [0, 0, 0]);
        // The engine is at the hubs, where its work can be read. The least that the budget has ever been is what binds.
        let (mut budget, mut gain) = (stage.energy() + hidden_energy(&stage, car), 0.0);
        for _ in 0..10 {
            let (torque, steering) = (larger(random.range(-300.0, 300.0), 0.0), random.range(-0.05, 0.05));
            drive(&mut stage, car, |input| input.steering = steering);
            let mut input = WheelInput::default();
            input.torque = torque;
            (0..4).for_each(|wheel| stage.world.set_wheel_input(car, wheel, &input).unwrap());
            stage.watch(1.0, |stage| {
                budget +=
                    wheels(stage, car).iter().map(|wheel| f64::from(torque * wheel.spin.abs()) / 60.0).sum::<f64>();
                let energy = stage.energy();
                gain = worse(gain, energy - budget);
                budget = smaller(budget, energy + hidden_energy(stage, car));
            });
        }
        println!("seed {seed}: {gain} J");
        // As much as lifts the car by a centimetre.
        assert!(gain < 1500.0 * GRAVITY * 0.01, "seed {seed} gained {gain} J");
    }
}
