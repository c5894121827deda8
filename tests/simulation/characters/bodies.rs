//! Platforms, crates, sensors and other characters.

use super::*;

#[test]
fn char_2_it_rides_a_platform_that_moves_and_turns() {
    each_solver(|stage| {
        let platform = stage.add(cuboid([6, 1, 6]).kinematic());
        let character = add_character(stage, [1.0, 0.5, 0.0]);
        for _ in 0..1200 {
            let time = stage.time();
            stage.set_velocity(platform, [2.0 * libm::cosf(time), 3.0 * libm::cosf(2.0 * time), 0.0], [0.0, 0.5, 0.0]);
            stage.step();
            assert_eq!((is_grounded(stage, character), state(stage, character).ground_body), (true, platform));
            assert_close(stage.pose(platform).to_local(stage.position(character)), [1.0, 0.5, 0.0], 0.002);
        }
        assert_near(angle_between(stage.pose(character).rotation, stage.pose(platform).rotation), 0.0, 1e-3);
        stage.set_velocity(platform, Vec3::ZERO, Vec3::ZERO);
        let start = stage.position(character);
        walk(stage, character, [1, 0, 0]);
        stage.run_for(1.0);
        assert_close(stage.position(character) - start, [1, 0, 0], 0.002);
    });
}

#[test]
fn a_jump_keeps_the_velocity_of_the_platform() {
    let mut stage = Stage::new();
    let platform = stage.add(cuboid([2, 1, 2]).kinematic().moving([8, 0, 0]));
    let character = add_character(&mut stage, [0.0, 0.5, 0.0]);
    stage.run_for(0.5);
    assert_close(state(&stage, character).ground_velocity, [8, 0, 0], 1e-4);
    steer(&mut stage, character, |input| input.jump_speed = 4.0);
    stage.run_for(1.5);
    assert_close(stage.position(character) - stage.position(platform), [0.0, 0.5, 0.0], 0.02);
}

#[test]
fn a_moving_wall_pushes_it_but_never_into_the_level() {
    each_solver(|stage| {
        let character = character_on_ground(stage);
        stage.add(cuboid([0.02, 6.0, 6.0]).at([3.01, 0.0, 0.0]).fixed());
        stage.add(cuboid([2, 6, 6]).at([-2, 0, 0]).kinematic().moving([2, 0, 0]));
        stage.run_for(1.5);
        assert_close(stage.position(character), [2.0 + RADIUS, 0.0, 0.0], 0.01);
        stage.watch(2.0, |stage| {
            assert!(stage.position(character).x < 3.0 - RADIUS && stage.position(character).y > 0.0)
        });
    });
}

/// A crate of this mass, which will not tip, just ahead of a character at the origin.
fn crate_ahead(stage: &mut Stage, mass: f32) -> Body {
    stage.add(cuboid([2.0, 1.0, 2.0]).mass(mass).at([1.302, 0.5, 0.0]))
}

#[test]
fn it_pushes_with_the_force_that_it_has() {
    each_case([10.0, 100.0, 150.0, 5000.0], |stage, mass| {
        let character = character_on_ground(stage);
        let load = crate_ahead(stage, mass);
        walk(stage, character, [3, 0, 0]);
        stage.run_for(1.0);
        let before = stage.velocity(load).x;
        stage.run_for(0.5);
        // From the speed of their meeting, the two gain or lose by the force that friction leaves.
        let acceleration = (800.0 - 0.6 * GRAVITY * f64::from(mass)) / (MASS + f64::from(mass));
        assert_near(stage.velocity(load).x, (before + 0.5 * acceleration).clamp(0.0, 3.0), 0.03);
        assert_eq!(stage.displacement(load).x < 0.01, mass == 5000.0);
        assert_near(stage.position(load).x - stage.position(character).x, 1.0 + RADIUS, 0.01);
        assert!(is_grounded(stage, character));
    });
}

#[test]
fn it_does_not_crush_a_crate_against_a_wall() {
    each_solver(|stage| {
        let character = character_on_ground(stage);
        let load = crate_ahead(stage, 20.0);
        stage.add(cuboid([1, 4, 8]).at([3.5, 0.0, 0.0]).fixed());
        walk(stage, character, [5, 0, 0]);
        stage.run_for(2.0);
        let [aside, own_aside] = [load, character].map(|body| stage.position(body).z);
        stage.watch(2.0, |stage| {
            assert_close(stage.position(load), [2.0, 0.5, aside], 0.01);
            assert_close(stage.position(character), [1.0 - RADIUS, 0.0, own_aside], 0.01);
        });
        walk(stage, character, [-2, 0, 0]);
        stage.run_for(0.5);
        assert_close(stage.velocity(character), [-2, 0, 0], 1e-3);
        assert_eq!(state(stage, character).is_hindered, 0);
    });
}

#[test]
fn a_blow_shares_its_momentum_and_the_feet_stop_it() {
    each_solver(|stage| {
        let character = character_on_ground(stage);
        let ram = cuboid([1, 1, 1]).mass(160.0).at([-1.5, 1.0, 0.0]).moving([6, 0, 0]);
        let ram = stage.add(ram.with_body(|body| (body.gravity_scale, body.locked_axes) = (0.0, 62)));
        stage.run_for(3.0);
        // They go on together at 4 m/s, against 800 N.
        assert_share(stage.position(character).x, 0.5 * 240.0 * 16.0 / 800.0, 0.03);
        assert!(stage.speed(ram) < 0.03);

        let start = stage.position(character);
        stage.world.apply_impulse(character, vec3(0.0, 0.0, 400.0), None).unwrap();
        stage.run_for(1.0);
        assert_near((stage.position(character) - start).z, 0.5 * MASS * 25.0 / 800.0, 0.05);
        stage.world.apply_impulse(character, vec3(0.0, 400.0, 0.0), None).unwrap();
        stage.run_for(0.5);
        assert_near(stage.position(character).y, 2.5 - 0.125 * GRAVITY, 0.05);
    });
}

#[test]
fn it_weighs_on_what_it_stands_on() {
    each_case([0.0, 1.0], |stage, speed| {
        let pan = stage.add(cuboid([8.0, 0.2, 4.0]).mass(40.0).at([0.0, -0.1, 0.0]));
        let scales = stage.weld(WORLD, pan, [0.0, -0.1, 0.0]);
        let character = add_character(stage, [1, 0, 0]);
        walk(stage, character, [speed, 0.0, 0.0]);
        stage.run_for(1.0);
        // The pan is on a spring, which footsteps shake.
        let mut mean = Reaction::default();
        stage.watch(1.0, |stage| {
            let Reaction { force, torque } = stage.reaction(scales);
            (mean.force, mean.torque) = (mean.force + force / 60.0, mean.torque + torque / 60.0);
        });
        assert_share(mean.force.y.abs().into(), (MASS + 40.0) * GRAVITY, 0.02);
        assert_share(mean.torque.z.abs().into(), MASS * GRAVITY * (1.0 + 1.5 * speed), 0.03);
        assert_near(stage.position(character).x, 1.0 + 2.0 * speed, 0.02);
    });
}

#[test]
fn it_walks_over_a_light_plank_without_launching_it() {
    let mut stage = Stage::new();
    let character = character_on_ground(&mut stage);
    let plank = stage.add(cuboid([2.0, 0.04, 1.0]).mass(5.0).at([0.0, 0.02, 0.0]));
    let pallet = stage.add(cuboid([1.5, 0.2, 1.5]).mass(400.0).at([3.0, 0.1, 0.0]));
    stage.world.set_pose(character, &Pose { position: [0.0, 0.5, 0.0].point(), ..Pose::default() }).unwrap();
    stage.run_for(2.0);
    assert_eq!(state(&stage, character).ground_body, plank);
    walk(&mut stage, character, [1.5, 0.0, 0.0]);
    stage.run_for(2.0);
    assert_eq!(state(&stage, character).ground_body, pallet);
    stage.run_for(1.0);
    assert_close(stage.position(character), [4.5, 0.0, 0.0], 0.1);
    assert!(stage.displacement(plank).length() < 0.05, "{:?}", stage.displacement(plank));
    assert!(stage.displacement(pallet).length() < 0.05, "{:?}", stage.displacement(pallet));
}

#[test]
fn it_bears_a_load_on_its_head() {
    each_solver(|stage| {
        let character = character_on_ground(stage);
        let load = stage.add(cube().mass(300.0).at([0, 3, 0]).locked(63 - LOCK_Y));
        stage.run_for(2.0);
        assert_close(stage.position(load), [0.0, 2.3, 0.0], 0.01);
        assert_close(stage.position(character), Vec3::ZERO, 0.002);
    });
}

#[test]
fn characters_stop_each_other_and_slip_past() {
    let mut stage = Stage::new();
    stage.add(ground(40.0));
    let pairs = [0.0, 0.1]
        .map(|aside| [[-2.0, 0.0, 50.0 * aside], [2.0, 0.0, 51.0 * aside]].map(|at| add_character(&mut stage, at)));
    for [left, right] in pairs {
        walk(&mut stage, left, [4, 0, 0]);
        walk(&mut stage, right, [-4, 0, 0]);
    }
    let apart = |stage: &Stage, [left, right]: [Body; 2]| stage.position(right) - stage.position(left);
    stage.watch(2.0, |stage| assert!(pairs.iter().all(|&pair| apart(stage, pair).length() > 2.0 * RADIUS)));
    assert_close(apart(&stage, pairs[0]), [2.0 * RADIUS, 0.0, 0.0], 0.002);
    assert!(apart(&stage, pairs[1]).x < -4.0);

    let twins = [(); 2].map(|()| add_character(&mut stage, [0, 0, -9]));
    stage.run_for(1.0);
    assert_near(horizontal(apart(&stage, twins)), 2.0 * RADIUS, 0.002);
}

#[test]
fn it_sets_off_sensors_once_and_passes_what_its_filter_excludes() {
    let mut stage = Stage::new();
    let character = character_on_ground(&mut stage);
    stage.add(cuboid([2, 2, 2]).at([2, 1, 0]).fixed().with_collider(|collider| collider.flags = COLLIDER_SENSOR));
    stage.add(cuboid([1, 2, 2]).at([4, 1, 0]).fixed().with_collider(|collider| collider.mask = 2));
    walk(&mut stage, character, [1, 0, 0]);
    let mut seen = Vec::new();
    stage.watch(6.0, |stage| {
        let x = stage.position(character).x;
        steer(stage, character, |input| input.is_crouching = (1.5..2.5).contains(&x).into());
        seen.extend(stage.world.events().iter().map(|event| (event.kind, event.body_b, (10.0 * x).round())));
    });
    assert_eq!(seen, [(EVENT_SENSOR_ENTER, character, 7.0), (EVENT_SENSOR_LEAVE, character, 33.0)]);
    assert_close(stage.position(character), [6, 0, 0], 0.002);
}
