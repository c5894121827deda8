//! Checks an adapter, not an engine: every verdict should be 1 at the end.

use crate::prelude::*;

pub const SELFTEST: Scene =
    Scene::new("selftest", "One of each thing that an engine's adapter must pass on.", selftest).steps(120);
pub const SELFTEST_SLEEP: Scene =
    Scene::new("selftest_sleep", "A cube that starts asleep stays in mid-air.", selftest_sleep).steps(10);

fn near(value: f64, exact: f64, tolerance: f64) -> bool {
    (value - exact).abs() < tolerance
}

fn selftest(scene: &mut Description) {
    let at = |x, y| vec3(x, y, 0.0);
    let post = |p| Body::sphere(0.1, p).kind(Kind::Static).group(1);
    scene.add(Body::ground(100.0));
    let falling = scene.add(Body::sphere(0.5, at(-20.0, 100.0)));
    let platform = scene.add(Body::cube(at(-15.0, 5.0)).kind(Kind::Kinematic).moving(Vec3::Y, Vec3::ZERO));
    let rider = scene.add(Body::cube(at(-15.0, 6.0)).moving(Vec3::Y, Vec3::ZERO));
    scene.add(Body::cube(at(-10.0, 0.5)).group(2));
    let ghost = scene.add(Body::cube(at(-10.0, 1.5)).group(2));
    let lying = Body::new(Shape::Capsule { half_length: 1.0, radius: 0.25 }, at(-5.0, 0.25));
    let lying = scene.add(lying.turned(Quat::from_rotation_z(PI / 2.0)));

    let mut arm = |x, kind| {
        let (a, b) = (scene.add(post(at(x, 5.0))), scene.add(Body::cube(at(x + 1.0, 5.0)).group(1)));
        scene.join(kind, a, b, at(x, 5.0), Vec3::Z);
        b
    };
    let (welded, hinged) = (arm(0.0, JointKind::Fixed), arm(5.0, JointKind::Hinge { limits: Some([-0.3, 1.0]) }));

    // A 1,000 kg hull meets a 3,000 kg sphere in mid-air.
    let corner = |n: usize| vec3((n & 1) as f32, (n >> 1 & 1) as f32, (n >> 2) as f32) - 0.5;
    let hull = Body::new(Shape::Hull { points: (0..8).map(corner).collect() }, at(10.0, 100.0));
    scene.add(hull.moving(4.0 * Vec3::X, Vec3::ZERO));
    let struck = scene.add(Body::sphere(0.5, at(11.5, 100.0)).density(3000.0 * 6.0 / PI));

    let hovering = scene.add(Body::cube(at(20.0, 5.0)).kind(Kind::Kinematic));
    let trapdoor = scene.add(Body::cube(at(25.0, 0.5)));
    scene.spare = 1;

    let newcomer = scene.bodies.len();
    scene.script(move |sim| match sim.steps_taken() {
        0 => _ = sim.add(Body::cube(at(25.0, 1.5))),
        60 => {
            sim.remove(trapdoor);
            sim.drive(hovering, Vec3::X, Vec3::Y);
        }
        _ => {}
    });

    let is_at = |sim: &dyn Simulation, body, height| near(sim.position(body).y, height, 0.03);
    scene.verdict("gravity_no_damping", move |sim| near(sim.speed(falling), 2.0 * f64::from(G), 0.01));
    scene.verdict("kinematic", move |sim| near(sim.position(platform).y, 7.0, 0.01) && is_at(sim, rider, 8.0));
    scene.verdict("groups", move |sim| is_at(sim, ghost, 0.5));
    scene.verdict("capsule", move |sim| is_at(sim, lying, 0.25));
    scene.verdict("fixed_joint", move |sim| sim.displacement(welded).length() < 0.03);
    scene.verdict("hinge_limit", move |sim| near(sim.displacement(hinged).y, libm::sin(-0.3), 0.03));
    scene.verdict("density", move |sim| near(sim.velocity(struck).linear.x.into(), 1.0, 0.05));
    let mut was_held_up = false;
    scene.sampled_figure("add_and_remove", 60, move |sim| {
        was_held_up |= sim.steps_taken() == 60 && is_at(sim, newcomer, 1.5);
        (was_held_up && is_at(sim, newcomer, 0.5)).into()
    });
    scene.verdict("drive", move |sim| {
        let turn = sim.rotation(hovering).to_scaled_axis().y;
        near(sim.displacement(hovering).x, 1.0, 0.01) && near(turn.into(), 1.0, 0.01)
    });
    scene.verdict("ray", move |sim| {
        let down = |length| sim.cast_ray(Ray { origin: at(-4.2, 3.0), direction: Vec3::NEG_Y, length });
        down(10.0).is_some_and(|distance| near(distance.into(), 2.5, 0.03)) && down(2.0).is_none()
    });
}

fn selftest_sleep(scene: &mut Description) {
    scene.sleep = true;
    let sleeper = scene.add(Body { asleep: true, ..Body::cube(Vec3::ZERO) });
    scene.verdict("starts_asleep", move |sim| sim.displacement(sleeper) == DVec3::ZERO);
}
