//! What falls asleep, and what wakes it.

use crate::support::*;
use dolmen_scenes::features::basics::add_stack;
use dolmen_scenes::prelude::*;

/// Two sleeping cubes on a static one, a bob that hangs from a hinge on a static post, and a cube apart.
struct Sleepers {
    stage: Stage,
    base: Body,
    lower: Body,
    upper: Body,
    post: Body,
    bob: Body,
    hinge: Joint,
    bystander: Body,
}

impl Sleepers {
    fn new() -> Self {
        let mut stage = Stage::new();
        stage.enable_sleep();
        let base = stage.add(cube().at([0.0, -0.5, 0.0]).fixed());
        let [lower, upper] = add_stack(&mut stage, 2, 0.0, 0.0)[..] else { unreachable!() };
        let (post, bob) = (stage.add(sphere(0.1).at([5, 2, 0]).fixed()), stage.add(sphere(0.3).at([5, 1, 0])));
        let hinge = stage.hinge(post, bob, [5, 2, 0], Vec3::Z);
        stage.add(cube().at([10.0, -0.5, 0.0]).fixed());
        let bystander = stage.add(cube().at([10.0, 0.5, 0.0]));
        stage.run_for(1.5);
        assert_eq!(stage.world.moved_bodies().count(), 0);
        Sleepers { stage, base, lower, upper, post, bob, hinge, bystander }
    }

    fn world(&mut self) -> &mut World {
        &mut self.stage.world
    }
}

type Edit = fn(&mut Sleepers);

/// Names each edit by its own text.
macro_rules! edits {
    (|$it:ident| $($edit:expr;)*) => {
        &[$((stringify!($edit), |$it: &mut Sleepers| { let _ = $edit; })),*]
    };
}

/// Checks, after each edit and one step, whether the upper cube, the bob and the bystander are awake.
fn assert_edits_wake(expected: [bool; 3], edits: &[(&str, Edit)]) {
    for (name, edit) in edits {
        let mut sleepers = Sleepers::new();
        edit(&mut sleepers);
        let Sleepers { mut stage, upper, bob, bystander, .. } = sleepers;
        stage.world.validate().unwrap();
        stage.step();
        stage.world.validate().unwrap();
        assert_eq!([upper, bob, bystander].map(|body| stage.is_awake(body)), expected, "after {name}");
    }
}

#[test]
fn an_edit_of_a_body_wakes_its_island_only() {
    let edits: &[(&str, Edit)] = edits! { |it|
        it.stage.world.set_awake(it.lower, true).unwrap();
        it.stage.set_velocity(it.lower, Vec3::X, Vec3::ZERO);
        it.stage.set_velocity(it.lower, Vec3::ZERO, Vec3::Y);
        it.stage.world.apply_force(it.lower, Vec3::X, None).unwrap();
        it.stage.world.apply_torque(it.lower, Vec3::X).unwrap();
        it.stage.world.apply_impulse(it.lower, Vec3::X, None).unwrap();
        it.stage.world.apply_angular_impulse(it.lower, Vec3::X).unwrap();
        it.stage.world.set_pose(it.lower, &cube().at([0, 0, 20]).body.pose).unwrap();
        it.stage.world.set_body_kind(it.lower, BODY_STATIC).unwrap();
        it.stage.world.set_body_kind(it.lower, BODY_KINEMATIC).unwrap();
        it.stage.world.set_body_enabled(it.lower, false).unwrap();
        it.stage.world.remove_body(it.lower).unwrap();
        it.stage.edit_body(it.lower, |def| def.gravity_scale = -1.0);
        it.stage.edit_body(it.lower, |def| def.locked_axes = LOCK_X);
        it.stage.edit_body(it.lower, |def| def.allow_sleep = 0);
        it.stage.edit_body(it.lower, |def| def.velocity.linear.x = 1.0);
        it.stage.edit_body(it.lower, |def| def.pose.position.z = 0.3);
        it.stage.edit_body(it.lower, |def| def.is_enabled = 0);
        it.stage.world.set_mass(it.lower, Some(&it.stage.world.mass(it.bob).unwrap())).unwrap();
        it.stage.attach(it.lower, sphere(0.2).at([2, 0, 0]));
        it.stage.edit_collider(it.lower, |def| def.density = 10.0);
        it.stage.edit_collider(it.lower, |def| def.frame.position.x = 0.4);
        it.stage.edit_collider(it.lower, |def| def.category = 0);
        it.stage.world.set_collider_enabled(it.stage.collider(it.lower), false).unwrap();
        it.stage.world.remove_collider(it.stage.collider(it.lower)).unwrap();
        it.stage.ball(WORLD, it.lower, Vec3::ZERO);
    };
    assert_edits_wake([true, false, false], edits);
}

#[test]
fn an_edit_of_a_static_body_wakes_what_rests_on_it_or_is_now_inside_it() {
    let edits: &[(&str, Edit)] = edits! { |it|
        it.stage.edit_body(it.base, |def| def.pose.position.y -= 0.001);
        it.stage.edit_body(it.base, |def| def.pose.rotation = turn(Vec3::X, 0.1));
        it.stage.world.set_body_kind(it.base, BODY_DYNAMIC).unwrap();
        it.stage.edit_body(it.base, |def| (def.kind, def.velocity.linear.y) = (BODY_KINEMATIC, -0.001));
        it.stage.world.set_body_enabled(it.base, false).unwrap();
        it.stage.edit_collider(it.base, |def| def.friction = 0.0);
        it.stage.edit_collider(it.base, |def| def.static_friction = 1.0);
        it.stage.edit_collider(it.base, |def| def.is_enabled = 0);
        it.stage.edit_collider(it.base, |def| def.frame.position.y = -1.0);
        it.stage.world.set_collider_def(it.stage.collider(it.base), Some(&sphere(0.1).geometry), &cube().collider).unwrap();
        it.stage.world.remove_collider(it.stage.collider(it.base)).unwrap();
        it.stage.add(cube().at([0.9, 0.5, 0.0]).fixed());
        it.stage.add(cube().at([0.9, 0.5, 0.0]).kinematic());
        it.stage.add(cube().at([1.01, 0.5, 0.0]).moving([-1, 0, 0]).kinematic());
        it.stage.add(cube().at([1.2, 0.5, 0.0]).moving([-30, 0, 0]));
        it.stage.attach(it.post, cube().at([-4.1, -1.5, 0.0]));
    };
    assert_edits_wake([true, false, false], edits);
}

#[test]
fn an_edit_of_a_joint_or_its_anchor_wakes_what_hangs_from_it() {
    let edits: &[(&str, Edit)] = edits! { |it|
        it.stage.world.remove_joint(it.hinge).unwrap();
        it.stage.limit_hinge(it.hinge, 0.5, 1.0);
        it.stage.drive_hinge(it.hinge, 1.0, 100.0);
        it.stage.world.set_joint_def(it.hinge, &it.stage.joint_def(JOINT_BALL, WORLD, it.bob, Pose::default())).unwrap();
        it.stage.edit_body(it.post, |def| def.pose.position.x += 0.1);
        it.stage.edit_body(it.post, |def| (def.kind, def.velocity.linear.y) = (BODY_KINEMATIC, 0.001));
        it.stage.world.set_body_kind(it.post, BODY_DYNAMIC).unwrap();
        it.stage.world.set_body_enabled(it.post, false).unwrap();
        it.stage.world.remove_body(it.post).unwrap();
    };
    assert_edits_wake([false, true, false], edits);
}

#[test]
fn new_gravity_or_the_end_of_sleep_wakes_everything() {
    let edits: &[(&str, Edit)] = edits! { |it|
        it.stage.set_gravity([0, 1, 0]);
        it.stage.configure(|def| def.enable_sleep = 0);
    };
    assert_edits_wake([true; 3], edits);
}

#[test]
fn an_edit_that_changes_no_motion_wakes_nothing() {
    let edits: &[(&str, Edit)] = edits! { |it|
        it.stage.edit_body(it.lower, |def| def.user_data = 7);
        it.stage.edit_collider(it.lower, |def| def.user_data = 7);
        it.stage.configure(|def| def.max_simd_lanes = 1);
        it.stage.set_velocity(it.lower, Vec3::ZERO, Vec3::ZERO);
        it.stage.set_velocity(it.base, Vec3::X, Vec3::ZERO);
        it.stage.world.apply_force(it.lower, Vec3::ZERO, None).unwrap();
        it.stage.world.apply_impulse(it.base, Vec3::X, None).unwrap();
        it.stage.world.set_pose(it.lower, &it.stage.pose(it.lower)).unwrap();
        it.stage.world.set_body_kind(it.lower, BODY_DYNAMIC).unwrap();
        it.stage.world.set_body_enabled(it.lower, true).unwrap();
        it.stage.world.set_mass(it.lower, None).unwrap();
        it.stage.world.clear_joint_limit(it.hinge, AXIS_ANGULAR_X).unwrap();
        it.stage.world.set_joint_def(it.hinge, &it.stage.world.joint_def(it.hinge).unwrap()).unwrap();
        it.stage.add(cube().at([1.1, 0.5, 0.0]).fixed());
        it.stage.add(cube().at([1.0, -0.6, 0.0]).fixed());
        it.world().step(0.5).unwrap();
    };
    assert_edits_wake([false; 3], edits);
}

#[test]
fn a_sleeping_stack_falls_at_once_when_its_support_goes() {
    each_case(["remove", "move", "filter"], |stage, way| {
        stage.enable_sleep();
        let base = stage.add(cube().at([0.0, -0.5, 0.0]).fixed());
        let cubes = add_stack(stage, 3, 0.0, 0.0);
        stage.run_for(3.0);
        assert!(cubes.iter().all(|&cube| !stage.is_awake(cube)));
        match way {
            "remove" => stage.world.remove_body(base).unwrap(),
            "move" => stage.edit_body(base, |def| def.pose.position.x += 5.0),
            _ => stage.edit_collider(base, |def| def.mask = 0),
        }
        stage.run(30);
        cubes.iter().for_each(|&cube| assert_close(stage.velocity(cube), [0.0, -4.905, 0.0], 0.17));
    });
}

#[test]
fn a_platform_slower_than_the_threshold_of_sleep_carries_its_load() {
    each_solver(|stage| {
        stage.enable_sleep();
        let platform = stage.add(cuboid([4, 1, 4]).at([0.0, -0.5, 0.0]).kinematic());
        let load = stage.add(cube().at([0.0, 0.5, 0.0]));
        stage.run_for(3.0);
        assert!(!stage.is_awake(load));
        for velocity in [[0.01, 0.0, 0.0], [0.0, -0.01, 0.0]] {
            stage.set_velocity(platform, velocity, Vec3::ZERO);
            stage.run_for(20.0);
        }
        for body in [platform, load] {
            assert_close(stage.displacement(body), [0.2, -0.2, 0.0], 0.005);
        }
        stage.set_velocity(platform, Vec3::ZERO, Vec3::ZERO);
        stage.run_for(1.0);
        assert!(!stage.is_awake(load) && !stage.is_awake(platform));
    });
}

#[test]
fn a_body_sleeps_after_the_set_time_under_the_set_speed() {
    each_case([(0.19, 0.0, true), (0.21, 0.0, false), (0.0, 0.39, true), (0.0, 0.41, false)], |stage, case| {
        let (speed, spin, sleeps) = case;
        stage.set_gravity(Vec3::ZERO);
        stage.configure(|def| (def.enable_sleep, def.sleep_speed, def.sleep_time) = (1, 0.2, 1.0));
        let ball = stage.add(sphere(0.5).moving([speed, 0.0, 0.0]).spinning([0.0, spin, 0.0]));
        stage.run(59);
        assert!(stage.is_awake(ball));
        stage.run(3);
        assert_eq!((stage.is_awake(ball), stage.kinetic_energy(ball) == 0.0), (!sleeps, sleeps));
    });
}

#[test]
fn a_body_that_may_not_sleep_keeps_its_island_awake_even_when_told_to_sleep() {
    let Sleepers { mut stage, lower, upper, .. } = Sleepers::new();
    stage.edit_body(lower, |def| def.allow_sleep = 0);
    stage.run_for(2.0);
    assert!(stage.is_awake(upper));
    for body in [lower, upper] {
        stage.world.set_awake(body, false).unwrap();
    }
    stage.step();
    assert!(stage.is_awake(lower) && stage.is_awake(upper));
}

#[test]
fn a_body_that_is_put_to_sleep_hangs_where_it_is_and_forgets_its_forces() {
    let mut stage = Stage::new();
    stage.enable_sleep();
    let [first, second] = [0, 2].map(|x| stage.add(cube().at([x, 0, 0]).moving([1, 2, 3])));
    stage.weld(first, second, Vec3::X);
    stage.world.apply_force(second, Vec3::X * 1e5, None).unwrap();
    stage.world.set_awake(first, false).unwrap();
    stage.run(10);
    assert_close(stage.displacement(second), Vec3::ZERO, 0.0);
    stage.world.set_awake(first, true).unwrap();
    stage.run(6);
    assert_close(stage.velocity(second), [0.0, -0.1 * GRAVITY, 0.0], 1e-4);
}

#[test]
fn a_fast_body_that_is_put_to_sleep_is_still_found_by_its_neighbours() {
    each_solver(|stage| {
        stage.enable_sleep();
        stage.set_gravity(Vec3::ZERO);
        let [runner, follower] = [0.0, -1.05].map(|x| stage.add(cube().at([x, 0.0, 0.0]).moving([6, 0, 0])));
        stage.run(5);
        stage.world.set_awake(runner, false).unwrap();
        stage.watch(0.5, |stage| {
            stage.world.validate().unwrap();
            assert!(stage.position(runner).x - stage.position(follower).x > 0.995);
        });
    });
}

#[test]
fn a_body_that_is_loaded_asleep_falls_when_its_floor_goes_before_the_first_step() {
    let edits: [fn(&mut Stage, Body); 3] = [
        |stage, floor| stage.world.remove_body(floor).unwrap(),
        |stage, floor| stage.world.remove_collider(stage.collider(floor)).unwrap(),
        |stage, floor| stage.world.set_pose(floor, &Pose { position: [0, -9, 0].point(), ..Pose::default() }).unwrap(),
    ];
    for edit in edits {
        let mut stage = Stage::new();
        stage.enable_sleep();
        let [(floor, near), (_, far)] = [0, 20].map(|x| {
            let (floor, load) = (stage.add(cuboid([4, 1, 4]).at([x, 0, 0]).fixed()), stage.add(cube().at([x, 1, 0])));
            stage.world.set_awake(load, false).unwrap();
            (floor, load)
        });
        edit(&mut stage, floor);
        stage.run(30);
        assert_near(stage.velocity(near).y, -0.5 * GRAVITY, 1e-3);
        assert!(!stage.is_awake(far));
    }
}

#[test]
fn a_body_that_is_moved_and_put_to_sleep_is_not_woken_by_what_it_touched() {
    let mut stage = Stage::new();
    stage.enable_sleep();
    stage.add(ground(10.0));
    let body = stage.add(cube().at([0.0, 0.5, 0.0]));
    stage.run(5);
    stage.world.set_pose(body, &Pose { position: [30, 5, 0].point(), ..Pose::default() }).unwrap();
    stage.world.set_awake(body, false).unwrap();
    stage.run(5);
    assert!(!stage.is_awake(body));
    assert_close(stage.position(body), [30, 5, 0], 0.0);
}
