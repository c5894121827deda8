//! Bodies that bounce, tumble and fly fast.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("bounce", "A ball with restitution 0.8 drops two metres.", bounce).steps(90),
    Scene::new("spin", "A box spins close to its middle axis, and keeps turning over.", spin).steps(1200),
    Scene::new("bullet", "A hundred balls hit a thin wall at 300 m/s. The case is their radius.", bullet)
        .steps(30)
        .cases(&[0.025, 0.05], 0.05),
];

fn bounce(stage: &mut Stage) {
    stage.add(ground(40.0).restitution(0.8));
    let (ball, mut peak) = (stage.add(sphere(0.25).at([0.0, 2.25, 0.0]).restitution(0.8)), 0.0);
    stage.sampled_figure("height_error_pct", 1, move |stage| {
        // The ball lands in step 39.
        if stage.steps_taken > 45 {
            peak = worse(peak, stage.position(ball).y - 0.25);
        }
        percent_error(peak, 0.8 * 0.8 * 2.0)
    });
}

fn spin(stage: &mut Stage) {
    let body = stage.add(cuboid([1, 2, 3]).spinning([0.05, 5.0, 0.05]));
    let (momentum, energy) = (stage.spin_momentum(body), stage.spin_energy(body));
    stage.figure("momentum_error_pct", move |stage| {
        100.0 * (stage.spin_momentum(body) - momentum).length() / momentum.length()
    });
    stage.figure("energy_error_pct", move |stage| percent_error(stage.spin_energy(body), energy));
    let (mut flips, mut up) = (0.0, 1.0);
    stage.sampled_figure("flips", 1, move |stage| {
        if up * stage.pose(body).rotation.rotate(Vec3::Y).y < -0.5 {
            (flips, up) = (flips + 1.0, -up);
        }
        flips
    });
}

fn bullet(stage: &mut Stage) {
    stage.view = Some(View::around([-2, 0, 0], 7.0).from(-0.6, 0.2));
    stage.add(cuboid([0.02, 40.0, 40.0]).fixed());
    let (mut random, ball) = (Random::new(5), sphere(stage.case).moving([300, 0, 0]).bullet());
    for n in 0..100 {
        stage.add(ball.clone().at([-random.range(5.0, 10.0), (n / 10) as f32 - 4.5, (n % 10) as f32 - 4.5]));
    }
    stage.figure("tunnelled", |stage| {
        100.0 - stage.bodies[1..=100].iter().filter(|&&ball| stage.position(ball).x < 0.0).count() as f64
    });
}
