//! Characters trade momentum with bodies and with each other, and get none for nothing.

use super::*;

#[test]
fn a_running_jump_rises_by_its_own_speed_wherever_it_meets_a_kerb() {
    for delay in 0..14 {
        let mut stage = Stage::new();
        let character = character_on_ground(&mut stage);
        stage.add(cuboid([20.0, 0.2, 4.0]).at([11.0, 0.1, 0.0]).fixed());
        walk(&mut stage, character, [6, 0, 0]);
        stage.run(1 + delay);
        steer(&mut stage, character, |input| input.jump_speed = 4.0);
        stage.watch(1.0, |stage| assert!(stage.position(character).y < 0.2 + 16.0 / (2.0 * GRAVITY) + 0.05));
    }
}

#[test]
fn a_queue_is_pushed_aside_by_a_heavy_body_as_its_masses_say() {
    let mut stage = Stage::new();
    stage.add(ground(100.0));
    for n in 0..3 {
        add_character(&mut stage, [0.65 * f64::from(n), 0.0, 0.0]);
    }
    let ram = cuboid([2, 1, 2]).mass(2000.0).at([-2.0, 1.0, 0.0]).moving([10, 0, 0]);
    let ram = stage.add(ram.with_body(|body| (body.gravity_scale, body.locked_axes) = (0.0, 62)));
    stage.run_for(0.5);
    // From the blow on, each pair of feet brakes with 800 N.
    assert_near(stage.velocity(ram).x, (2000.0 * 10.0 - 3.0 * 800.0 * 0.4) / (2000.0 + 3.0 * MASS), 0.2);
}

#[test]
fn a_moving_wall_drives_a_queue_ahead_of_it() {
    let mut stage = Stage::new();
    stage.add(ground(100.0));
    let queue = [0.0, 0.7, 1.4, 2.1].map(|x| add_character(&mut stage, [x, 0.0, 0.0]));
    stage.add(cuboid([1, 6, 6]).at([-1, 0, 0]).kinematic().moving([1.5, 0.0, 0.0]));
    stage.run_for(3.0);
    for (ahead, character) in (0..).zip(queue) {
        assert_near(stage.position(character).x, 4.0 + RADIUS * f64::from(2 * ahead + 1), 0.05);
    }
}

#[test]
fn close_passengers_keep_their_places_on_a_fast_train() {
    let mut stage = Stage::new();
    let train = stage.add(cuboid([10, 1, 3]).kinematic().moving([60, 0, 0]));
    let passengers = [0.0, -0.65, 0.65].map(|x| (x, add_character(&mut stage, [x, 0.5, 0.0])));
    for (_, passenger) in passengers {
        stage.set_velocity(passenger, [60, 0, 0], Vec3::ZERO);
    }
    stage.run_for(3.0);
    for (x, passenger) in passengers {
        assert_close(stage.position(passenger) - stage.position(train), [x, 0.5, 0.0], 0.01);
    }
}

#[test]
fn it_walks_out_from_under_another() {
    let mut stage = Stage::new();
    let lower = character_on_ground(&mut stage);
    add_character(&mut stage, [0.0, 1.85, 0.0]);
    stage.run_for(0.5);
    walk(&mut stage, lower, [0, 0, 3]);
    stage.run_for(2.0);
    assert_near(stage.position(lower).z, 6.0, 0.3);
}

#[test]
fn touching_something_light_does_not_make_a_runner_skate() {
    let mut stage = Stage::new();
    let character = character_on_ground(&mut stage);
    let carton = stage.add(cuboid([0.6, 0.8, 0.6]).mass(1.0).at([2.0, 0.4, 0.0]));
    walk(&mut stage, character, [5, 0, 0]);
    stage.run_for(0.5);
    assert!(stage.displacement(carton).x > 0.5);
    let place = stage.position(character);
    walk(&mut stage, character, Vec3::ZERO);
    stage.run_for(1.0);
    assert_close(stage.position(character), place, 0.1);
}

#[test]
fn a_light_board_that_slides_under_it_gives_only_its_own_momentum() {
    let mut stage = Stage::new();
    stage.add(ground(100.0).friction(0.0));
    let board = stage.add(cuboid([8.0, 0.1, 2.0]).mass(4.0).at([0.0, 0.05, 0.0]).moving([3, 0, 0]));
    let character = add_character(&mut stage, [0.0, 0.3, 0.0]);
    stage.run_for(1.5);
    assert_eq!(state(&stage, character).ground_body, board);
    assert_near(stage.velocity(character).x, 3.0 * 4.0 / (4.0 + MASS), 0.03);
}
