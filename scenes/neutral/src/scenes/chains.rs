//! Light links under heavy loads.

use crate::prelude::*;

pub const WRECKING_BALL: Scene =
    Scene::new("wrecking_ball", "A ball swings on thirty links of 1 kg. The case is its mass.", wrecking_ball)
        .steps(600)
        .cases(&[1e1, 1e2, 1e3, 1e4], 1e3);
pub const BRIDGE: Scene =
    Scene::new("bridge", "Two tonnes rest on a taut bridge of forty hinged planks of 5 kg.", bridge).steps(600);

fn wrecking_ball(scene: &mut Description) {
    scene.view = Some(View { centre: vec3(0.0, -7.0, 0.0), radius: 15.5, yaw: 0.0, pitch: 0.1 });
    scene.add(Body::sphere(0.1, Vec3::ZERO).kind(Kind::Static).group(1));
    for i in 0..30 {
        scene.add(Body::cuboid(vec3(0.5, 0.1, 0.1), (0.5 * i as f32 + 0.25) * Vec3::X).density(200.0).group(1));
    }
    let ball = scene.add(Body::sphere(0.5, 15.5 * Vec3::X).density(scene.case * 6.0 / PI).group(1));
    for i in 0..ball {
        scene.ball(i, i + 1, 0.5 * i as f32 * Vec3::X);
    }

    // What the level chain has over one that hangs at rest.
    let start: f64 = scene.bodies[1..].iter().map(|body| body.mass() * f64::from(G) * f64::from(body.pose.p.x)).sum();
    scene.worst_figure("worst_stretch_pct", 1, |sim| 100.0 * sim.gaps().sum::<f64>() / 15.0);
    scene.figure("energy_kept_pct", move |sim| {
        let energy = |body: usize| {
            let (height, speed) = (sim.position(body).y, sim.speed(body));
            sim.bodies()[body].mass() * (f64::from(G) * height + 0.5 * speed * speed) + sim.spin_energy(body)
        };
        100.0 * ((1..=ball).map(energy).sum::<f64>() + start) / start
    });
}

fn bridge(scene: &mut Description) {
    /// The turn from one plank to the next that makes the planks 2% longer than their span.
    const TURN: f32 = 0.017_206_016;
    let radius = 0.25 / sinf(TURN / 2.0);
    let pin = |i: usize| {
        let angle = (i as f32 - 20.0) * TURN;
        let half_sine = sinf(angle / 2.0);
        radius * vec3(sinf(angle), 2.0 * half_sine * half_sine, 0.0)
    };
    let post = |p| Body::sphere(0.05, p).kind(Kind::Static).group(1);
    scene.add(post(pin(0)));
    for i in 0..40 {
        let plank = Body::cuboid(vec3(0.5, 0.1, 2.0), pin(i).midpoint(pin(i + 1)));
        scene.add(plank.turned(Quat::from_rotation_z((i as f32 - 19.5) * TURN)).density(50.0).group(1));
    }
    scene.add(post(pin(40)));
    for i in 0..=40 {
        scene.join(JointKind::Hinge { limits: None }, i, i + 1, pin(i), Vec3::Z);
    }
    let load = scene.add(Body::cube(0.56 * Vec3::Y).density(2000.0));

    scene.worst_figure("worst_gap_mm", 1, |sim| 1e3 * sim.worst_gap());
    scene.figure("final_gap_mm", |sim| 1e3 * sim.worst_gap());
    scene.figure("box_drop_mm", move |sim| -1e3 * sim.displacement(load).y);
    scene.verdict("stays_up", move |sim| {
        let (p, middle) = (sim.position(load), sim.position(20).midpoint(sim.position(21)));
        p.y > middle.y && p.distance(middle) < 2.0 && p.y > -20.0
    });
}
