//! The kinds of body, and their settings.

use super::basics::add_stack;
use crate::prelude::*;
use dolmen_neutral_scenes::parts::add_pyramid;

pub const SCENES: &[Scene] = &[
    Scene::new("kinematic", "A lift carries a stack, and a paddle sweeps cubes aside.", kinematic),
    Scene::new("forces", "A force lifts one cube, a torque turns another, and blows topple a third.", forces),
    Scene::new("damping", "Spinning cubes fall with more and more damping, and less and less gravity.", damping),
    Scene::new("axis_locks", "Shapes that are locked to a plane pile up in it.", axis_locks),
    Scene::new("given_mass", "Capsules with a low centre of mass right themselves.", given_mass),
    Scene::new("gyroscope", "A spinning top precesses instead of falling over.", gyroscope),
    Scene::new("sleep", "Pyramids fall asleep, and a slow ball wakes one.", sleep).steps(600),
    Scene::new("pooling", "A fountain disables its balls and uses them again.", pooling),
];

fn kinematic(stage: &mut Stage) {
    stage.add(ground(40.0).at([0.0, -1.2, 0.0]));
    let lift = stage.add(cuboid([3.0, 0.2, 3.0]).at([-4.0, -0.1, 0.0]).kinematic());
    add_stack(stage, 3, -4.0, 0.0);
    stage.script(move |stage| stage.set_velocity(lift, Vec3::Y * libm::sinf(stage.time()), Vec3::ZERO));
    stage.add(cuboid([5.0, 0.6, 0.2]).at([3.0, 0.15, 0.0]).spinning([0, 1, 0]).kinematic());
    for z in [-2.0, -1.0, 1.0, 2.0] {
        stage.add(cuboid([0.6; 3]).at([3.0, 0.1, z]));
    }
}

fn forces(stage: &mut Stage) {
    stage.add(ground(40.0));
    let [lifted, turned] = [-3.0, 0.0].map(|x| stage.add(cube().at([x, 0.5, 0.0])));
    let struck = stage.add(cuboid([0.6, 2.0, 0.6]).at([3, 1, 0]));
    stage.script(move |stage| {
        let lift = 1000.0 * (GRAVITY + 4.0 * (2.5 - stage.position(lifted).y) - stage.velocity(lifted).y);
        stage.world.apply_force(lifted, Vec3::Y * lift as f32, None).unwrap();
        stage.world.apply_torque(turned, Vec3::Y * (6000.0 - 500.0 * stage.spin(turned).y as f32)).unwrap();
        if stage.steps_taken % 120 == 30 {
            let top = stage.pose(struck).to_world(Vec3::Y);
            stage.world.apply_impulse(struck, Vec3::Z * -600.0, Some(top)).unwrap();
        }
    });
}

fn damping(stage: &mut Stage) {
    stage.add(ground(40.0));
    for (x, amount) in [(-3.0, 0.0), (-1.0, 1.0), (1.0, 2.0), (3.0, 4.0)] {
        let part = |z: f32| cube().at([x, 6.0, z]).spinning([1, 5, 2]);
        stage.add(part(-1.5).with_body(|body| (body.linear_damping, body.angular_damping) = (amount, amount)));
        stage.add(part(1.5).with_body(|body| body.gravity_scale = 1.0 - amount / 4.0));
    }
}

fn axis_locks(stage: &mut Stage) {
    stage.add(ground(40.0));
    for x in [-3.0, 3.0] {
        stage.add(cuboid([0.4, 4.0, 1.0]).at([x, 2.0, 0.0]).fixed());
    }
    let mut random = Random::new(8);
    for n in 0..24 {
        let at = [1.25 * ((n % 4) as f32 - 1.5) + random.range(-0.1, 0.1), 1.25 * (n / 4 + 1) as f32, 0.0];
        stage.add(random_shape(&mut random).at(at).locked(LOCK_Z | LOCK_ANGULAR_X | LOCK_ANGULAR_Y));
    }
}

fn given_mass(stage: &mut Stage) {
    stage.add(ground(40.0));
    let mass =
        Mass { mass: 20.0, center: Vec3::Y * -0.6, inertia: vec3(2.0, 1.0, 2.0), inertia_rotation: Quat::IDENTITY };
    for n in 0..4 {
        let part = capsule(0.5, 0.3).at([2.5 * n as f32 - 3.75, 1.0, 0.0]).turned(turn(Vec3::X, 0.5 * (n + 1) as f32));
        let body = stage.add(part.with_body(|body| body.angular_damping = 0.5));
        stage.world.set_mass(body, Some(&mass)).unwrap();
    }
}

fn gyroscope(stage: &mut Stage) {
    stage.add(ground(40.0));
    let (tilt, pivot) = (turn(Vec3::Z, 0.4), vec3(0.0, 0.5, 0.0));
    let axis = tilt.rotate(Vec3::Y);
    let top = stage.add(cuboid([1.2, 0.1, 1.2]).at(pivot + axis * 0.5).turned(tilt).spinning(axis * 30.0));
    stage.attach(top, capsule(0.03, 0.47));
    stage.ball(WORLD, top, pivot);
}

fn sleep(stage: &mut Stage) {
    stage.enable_sleep();
    stage.add(ground(60.0));
    for x in [-6.0, 0.0, 6.0] {
        stage.include(|scene| _ = add_pyramid(scene, 4, x, 0.0));
    }
    stage.add(sphere(1.0).at([0, 1, 10]).moving([0, 0, -4]).spinning([-4, 0, 0]));
    stage.figure("awake", |stage| stage.world.bodies().filter(|&body| stage.is_awake(body)).count() as f64);
}

fn pooling(stage: &mut Stage) {
    stage.view = Some(View::around([0.0, 1.5, 0.0], 4.0));
    stage.add(ground(40.0));
    let ball = sphere(0.2).at([0.0, 0.5, 0.0]).restitution(0.4).with_body(|body| body.is_enabled = 0);
    let pool: Vec<_> = (0..40).map(|_| stage.add(ball.clone())).collect();
    let mut random = Random::new(9);
    stage.script(move |stage| {
        if stage.steps_taken.is_multiple_of(5) {
            let [next, oldest] = [0, 1].map(|ahead| pool[(stage.steps_taken / 5 + ahead) % pool.len()]);
            stage.world.set_body_enabled(oldest, false).unwrap();
            stage.world.set_pose(next, &stage.start(next)).unwrap();
            stage.set_velocity(next, random.vector(-1.5, 1.5) + Vec3::Y * 8.0, Vec3::ZERO);
            stage.world.set_body_enabled(next, true).unwrap();
        }
    });
}
