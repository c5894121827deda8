//! Bodies that touch nothing, against Newton's and Euler's laws.

use crate::support::*;
use dolmen_scenes::prelude::*;

/// Of a box with density 1,000, about its own axes.
fn box_inertia([x, y, z]: [f64; 3]) -> Point {
    Point::new(y * y + z * z, x * x + z * z, x * x + y * y) * (1000.0 * x * y * z / 12.0)
}

#[test]
fn a_thrown_body_follows_a_parabola_at_any_gravity_scale() {
    each_case([1.0, 0.0, -0.5, 3.0], |stage, scale| {
        let body = stage.add(cube().moving([3, 4, -5]).with_body(|body| body.gravity_scale = scale));
        stage.run_for(2.0);
        let gravity = GRAVITY * f64::from(scale);
        assert_close(stage.velocity(body), [3.0, 4.0 - 2.0 * gravity, -5.0], 1e-3);
        let lead = gravity.abs() * substep(stage);
        assert_close(stage.position(body), [6.0, 8.0 - 2.0 * gravity, -10.0], lead + 1e-3);
    });
}

#[test]
fn gravity_may_point_anywhere() {
    each_solver(|stage| {
        stage.set_gravity([1, 2, -3]);
        let body = stage.add(sphere(0.1));
        stage.run_for(1.0);
        assert_close(stage.velocity(body), [1, 2, -3], 1e-4);
    });
}

#[test]
fn a_steady_spin_turns_a_body_by_its_rate_times_the_time() {
    each_case([0.1, 3.0, 30.0], |stage, rate| {
        let axis = vec3(1.0, -2.0, 2.0) / 3.0;
        let body = stage.add(cube().spinning(axis * rate));
        stage.run_for(1.0);
        assert_near(angle_between(stage.pose(body).rotation, turn(axis, rate)), 0.0, 1e-3 * f64::from(rate));
    });
}

#[test]
fn a_force_acts_for_one_step_and_an_impulse_at_once() {
    each_solver(|stage| {
        stage.set_gravity(Vec3::ZERO);
        let body = stage.add(cube());
        stage.world.apply_force(body, Vec3::X * 40_000.0, None).unwrap();
        stage.world.apply_force(body, Vec3::X * 20_000.0, None).unwrap();
        assert_eq!(stage.speed(body), 0.0);
        stage.run(3);
        assert_close(stage.velocity(body), [1, 0, 0], 1e-5);
        stage.world.apply_impulse(body, Vec3::Z * 2000.0, None).unwrap();
        assert_close(stage.velocity(body), [1, 0, 2], 1e-5);
        assert_close(stage.spin(body), Vec3::ZERO, 0.0);
    });
}

#[test]
fn pushes_at_a_point_turn_a_body_through_its_inertia() {
    let rotation = turn([1, 2, 3], 0.7);
    let (lever, push) = (vec3(0.3, -0.8, 1.1), vec3(200.0, 500.0, -100.0));
    let (moment, inertia) = (rotation.unrotate(lever.cross(push)), box_inertia([1.0, 2.0, 3.0]).to_f32());
    let spin = rotation.rotate(vec3(moment.x / inertia.x, moment.y / inertia.y, moment.z / inertia.z));
    each_case(["impulse at a point", "force at a point", "angular impulse", "torque"], |stage, way| {
        stage.set_gravity(Vec3::ZERO);
        let body = stage.add(cuboid([1, 2, 3]).at([7000, 20, -30]).turned(rotation));
        let point = Some(stage.position(body) + lever.to_f64());
        match way {
            "impulse at a point" => stage.world.apply_impulse(body, push, point),
            "force at a point" => stage.world.apply_force(body, push * 60.0, point),
            "angular impulse" => stage.world.apply_angular_impulse(body, lever.cross(push)),
            _ => stage.world.apply_torque(body, lever.cross(push) * 60.0),
        }
        .unwrap();
        stage.step();
        assert_close(stage.spin(body), spin, 0.005 * f64::from(spin.length()));
        assert_close(stage.velocity(body), if way.ends_with("point") { push / 6000.0 } else { Vec3::ZERO }, 1e-6);
    });
}

#[test]
fn damping_decays_speed_and_spin_exponentially() {
    each_solver(|stage| {
        stage.set_gravity(Vec3::ZERO);
        let part = sphere(0.5).moving([4, 0, 0]).spinning([0, 0, 9]);
        let body = stage.add(part.with_body(|body| (body.linear_damping, body.angular_damping) = (0.5, 0.8)));
        stage.run_for(1.5);
        assert_share(stage.speed(body), 4.0 * libm::exp(-0.5 * 1.5), 0.01);
        assert_share(stage.spin(body).z, 9.0 * libm::exp(-0.8 * 1.5), 0.01);
        assert_share(stage.position(body).x, 4.0 / 0.5 * (1.0 - libm::exp(-0.5 * 1.5)), 0.01);
    });
}

#[test]
fn huge_damping_stops_a_body_and_does_not_turn_it_back() {
    each_solver(|stage| {
        let body = stage.add(sphere(0.5).moving([4, 0, 0]).with_body(|body| body.linear_damping = 1e6));
        stage.step();
        assert!((0.0..1e-3).contains(&stage.velocity(body).x));
    });
}

#[test]
fn locked_axes_hold_against_gravity_pushes_and_blows() {
    each_case(
        [LOCK_X, LOCK_Y, LOCK_Z, LOCK_ANGULAR_X, LOCK_ANGULAR_Y, LOCK_ANGULAR_Z, 0b011_100, 63],
        |stage, axes| {
            stage.add(ground(40.0));
            let part = cuboid([1.0, 0.7, 1.3]).at([0, 1, 0]).turned(turn([1, 2, 3], 0.4));
            let body = stage.add(part.moving([0.3, 0.2, 0.1]).spinning([1, 2, 3]).locked(axes));
            stage.add(sphere(0.4).at([-2.0, 1.2, -1.7]).moving([8, 0, 8]));
            stage.watch(1.0, |stage| {
                stage.world.apply_force(body, Vec3::splat(500.0), Some([1, -2, 3].point())).unwrap();
                stage.world.apply_impulse(body, Vec3::splat(5.0), Some([1, -2, 3].point())).unwrap();
                for axis in 0..3 {
                    assert_eq!(stage.displacement(body)[axis] == 0.0, axes & LOCK_X << axis != 0);
                    assert_eq!(stage.spin(body)[axis] == 0.0, axes & LOCK_ANGULAR_X << axis != 0);
                }
            });
        },
    );
}

#[test]
fn a_body_that_is_free_about_one_axis_has_its_moment_about_that_axis() {
    each_solver(|stage| {
        let rotation = turn([1, 2, 3], 0.7);
        let body = stage.add(cuboid([1, 2, 3]).turned(rotation).locked(LOCK_ANGULAR_X | LOCK_ANGULAR_Z));
        stage.world.apply_angular_impulse(body, Vec3::splat(1000.0)).unwrap();
        stage.run(30);
        let (axis, inertia) = (rotation.unrotate(Vec3::Y).to_f64(), box_inertia([1.0, 2.0, 3.0]));
        let moment: f64 = (0..3).map(|index| inertia[index] * axis[index] * axis[index]).sum();
        assert_close(stage.spin(body), [0.0, 1000.0 / moment, 0.0], 1e-5);
    });
}

#[test]
fn speed_and_spin_are_capped_and_keep_their_direction() {
    each_case([100.0, 1e10, 1e17], |stage, excess| {
        stage.set_gravity(Vec3::ZERO);
        stage.configure(|def| (def.max_linear_speed, def.max_angular_speed) = (10.0, 5.0));
        let body = stage.add(cube().moving(vec3(3.0, 0.0, 4.0) * excess).spinning(vec3(0.0, 4.0, 3.0) * excess));
        stage.run(6);
        assert_close(stage.velocity(body), [6, 0, 8], 1e-4);
        assert_close(stage.spin(body), [0, 4, 3], 1e-4);
        assert_close(stage.position(body), [0.6, 0.0, 0.8], 1e-4);
    });
}

#[test]
fn a_tumbling_body_keeps_its_angular_momentum_and_energy() {
    each_case([[0.05, 5.0, 0.05], [3.0, 2.0, -4.0]], |stage, spin| {
        let body = stage.add(cuboid([1, 2, 3]).spinning(spin));
        let (momentum, energy) = (stage.spin_momentum(body), stage.spin_energy(body));
        stage.watch(20.0, |stage| {
            assert_close(stage.spin_momentum(body), momentum, 0.01 * momentum.length());
            assert_share(stage.spin_energy(body), energy, 0.001);
        });
    });
}

#[test]
fn the_spin_of_a_symmetric_body_circles_its_axis_at_the_rate_of_eulers_equations() {
    each_solver(|stage| {
        let body = stage.add(cuboid([2.0, 2.0, 0.5]).spinning([1, 0, 4]));
        stage.run_for(1.0);
        let inertia = box_inertia([2.0, 2.0, 0.5]);
        let (sin, cos) = libm::sincos(4.0 * (inertia.z - inertia.x) / inertia.x);
        assert_close(stage.pose(body).rotation.unrotate(stage.spin(body).to_f32()), [cos, sin, 4.0], 0.01);
    });
}

#[test]
fn without_gyroscopic_torque_the_spin_stays_the_same() {
    each_solver(|stage| {
        let body = stage.add(cuboid([1, 2, 3]).spinning([3, 2, -4]).with_body(|body| body.is_gyroscopic = 0));
        stage.run_for(2.0);
        assert_close(stage.spin(body), [3, 2, -4], 0.0);
    });
}
