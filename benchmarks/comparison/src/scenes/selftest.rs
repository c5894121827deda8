//! Checks an adapter, not an engine: every verdict should be 1.

use super::prelude::*;

pub fn selftest(run: &Run) {
    let at = |x, y| vec3(x, y, 0.0);
    let post = |p| Body::sphere(0.1, p).kind(Kind::Static).group(1);
    let mut scene = Scene::default();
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

    let mut sim = run.start("-", scene);
    let newcomer = sim.add(Body::cube(at(25.0, 1.5)));
    sim.advance(60);
    let held_up = sim.position(newcomer).y;
    sim.remove(trapdoor);
    sim.drive(hovering, Vec3::X, Vec3::Y);
    sim.advance(60);
    let near = |value: f32, exact: f32, tolerance| (value - exact).abs() < tolerance;
    sim.verdict("gravity_no_damping", near(sim.speed(falling), 2.0 * G, 0.01));
    sim.verdict("kinematic", near(sim.position(platform).y, 7.0, 0.01) && near(sim.position(rider).y, 8.0, 0.03));
    sim.verdict("groups", near(sim.position(ghost).y, 0.5, 0.03));
    sim.verdict("capsule", near(sim.position(lying).y, 0.25, 0.03));
    sim.verdict("fixed_joint", sim.displacement(welded).length() < 0.03);
    sim.verdict("hinge_limit", near(sim.displacement(hinged).y, (-0.3_f32).sin(), 0.03));
    sim.verdict("density", near(sim.engine.velocity(struck).linear.x, 1.0, 0.05));
    sim.verdict("add_and_remove", near(held_up, 1.5, 0.03) && near(sim.position(newcomer).y, 0.5, 0.03));
    let turn = sim.engine.pose(hovering).q.to_scaled_axis().y;
    sim.verdict("drive", near(sim.displacement(hovering).x, 1.0, 0.01) && near(turn, 1.0, 0.01));
    let down = |length| sim.engine.cast_ray(at(-4.2, 3.0), Vec3::NEG_Y, length);
    sim.verdict("ray", down(10.0).is_some_and(|distance| near(distance, 2.5, 0.03)) && down(2.0).is_none());

    let mut scene = Scene { sleep: true, ..Default::default() };
    let sleeper = scene.add(Body { asleep: true, ..Body::cube(Vec3::ZERO) });
    let mut sim = run.start("-", scene);
    sim.advance(10);
    sim.verdict("starts_asleep", sim.displacement(sleeper) == Vec3::ZERO);
}
