//! Bodies that bounce, tumble and fly fast.

use crate::prelude::*;

pub const BOUNCE: Scene = Scene::new("bounce", "A ball with restitution 0.8 drops two metres.", bounce).steps(90);
pub const SPIN: Scene =
    Scene::new("spin", "A box spins close to its middle axis, and keeps turning over.", spin).steps(1200);
pub const BULLET: Scene =
    Scene::new("bullet", "A hundred balls hit a thin wall at 300 m/s. The case is their radius.", bullet)
        .steps(30)
        .cases(&[0.025, 0.05], 0.05);

fn bounce(scene: &mut Description) {
    scene.add(Body::ground(40.0).restitution(0.8));
    let (ball, mut peak) = (scene.add(Body::sphere(0.25, 2.25 * Vec3::Y).restitution(0.8)), 0.0);
    scene.sampled_figure("height_error_pct", 1, move |sim| {
        // The ball lands at 0.64 s, peaks at 1.15 s and lands again at 1.66 s.
        if sim.steps_taken() > 45 {
            peak = worse(peak, sim.position(ball).y - 0.25);
        }
        percent_error(peak, 0.8 * 0.8 * 2.0)
    });
}

fn spin(scene: &mut Description) {
    let spin = vec3(0.05, 5.0, 0.05);
    let body = Body::cuboid(vec3(1.0, 2.0, 3.0), Vec3::ZERO).moving(Vec3::ZERO, spin);
    let momentum = body.angular_momentum(Quat::IDENTITY, spin);
    let energy = 0.5 * momentum.dot(spin.as_dvec3());
    let body = scene.add(Body { gyroscopic: true, ..body });
    scene.figure("momentum_error_pct", move |sim| {
        100.0 * sim.angular_momentum(body).distance(momentum) / momentum.length()
    });
    scene.figure("energy_error_pct", move |sim| percent_error(sim.spin_energy(body), energy));
    let (mut flips, mut up) = (0.0, 1.0);
    scene.sampled_figure("flips", 1, move |sim| {
        if up * (sim.rotation(body) * Vec3::Y).y < -0.5 {
            (flips, up) = (flips + 1.0, -up);
        }
        flips
    });
}

fn bullet(scene: &mut Description) {
    scene.view = Some(View { centre: vec3(-2.0, 0.0, 0.0), radius: 7.0, yaw: -0.6, pitch: 0.2 });
    scene.add(Body::cuboid(vec3(0.02, 40.0, 40.0), Vec3::ZERO).kind(Kind::Static));
    let mut random = Random::new(5);
    for n in 0..100 {
        let p = vec3(-random.range(5.0, 10.0), (n / 10) as f32 - 4.5, (n % 10) as f32 - 4.5);
        scene.add(Body { ccd: true, ..Body::sphere(scene.case, p).moving(300.0 * Vec3::X, Vec3::ZERO) });
    }
    scene.figure("tunnelled", |sim| 100.0 - sim.count(1..=100, |at| at.x < 0.0));
}
