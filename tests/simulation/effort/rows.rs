//! Each kind of row under a heavy load, against its closed form.

use super::*;
use crate::support::*;

/// A light pad under a heavy block, on ground that gravity makes a slope. Returns the block.
fn block_on_slope(stage: &mut Stage, slope: f64) -> Body {
    let down = Point::new(0.8 * slope, -1.0, 0.6 * slope).normalized();
    stage.set_gravity(down * GRAVITY);
    stage.add(ground(200.0).friction(0.15));
    stage.add(cuboid([2.0, 0.1, 2.0]).at([0.0, 0.05, 0.0]).mass(1.0));
    stage.add(cuboid([2.0, 0.5, 2.0]).at([0.0, 0.35, 0.0]).mass(1e5))
}

#[test]
fn friction_holds_below_its_angle_and_slides_evenly_above() {
    // The pad and the ground have a coefficient of 0.3.
    let mut stage = Stage::new();
    let block = block_on_slope(&mut stage, 0.29);
    stage.run_for(20.0);
    assert_close(stage.displacement(block), Vec3::ZERO, 1e-4);

    let mut stage = Stage::new();
    let block = block_on_slope(&mut stage, 0.4);
    stage.run_for(3.0);
    let speed = 3.0 * GRAVITY * (0.4 - 0.3) / 1.16_f64.sqrt();
    assert_close(stage.velocity(block), [0.8 * speed, 0.0, 0.6 * speed], 0.005 * speed);
}

/// A tonne at the end of a light arm 2 m long, which is hinged to the world about z. Returns the hinge.
fn loaded_arm(stage: &mut Stage) -> Joint {
    let arm = stage.add(cuboid([2.0, 0.05, 0.05]).at([1, 0, 0]).mass(0.1));
    let load = stage.add(sphere(0.01).at([2, 0, 0]).mass(1000.0));
    stage.weld(arm, load, [2, 0, 0]);
    stage.hinge(WORLD, arm, Vec3::ZERO, Vec3::Z)
}

#[test]
fn a_limit_stops_a_loaded_arm() {
    let mut stage = Stage::new();
    let hinge = loaded_arm(&mut stage);
    stage.limit_hinge(hinge, -0.5, 0.5);
    stage.watch(2.0, |stage| assert!(stage.hinge_angle(hinge) > -0.501));
    assert_near(stage.hinge_angle(hinge), -0.5, 1e-3);
}

#[test]
fn a_motor_gives_its_speed_or_its_torque() {
    let mut stage = Stage::new();
    let hinge = loaded_arm(&mut stage);
    stage.drive_hinge(hinge, 0.2, 1e6);
    stage.run_for(2.0);
    assert_share(stage.hinge_angle(hinge), 0.4, 0.005);

    let mut stage = Stage::new();
    stage.set_gravity(Vec3::ZERO);
    let hinge = loaded_arm(&mut stage);
    stage.drive_hinge(hinge, 10.0, 2000.0);
    stage.run_for(2.0);
    assert_share(stage.spin(stage.bodies[0]).z, 2.0 * 2000.0 / 4000.0, 0.005);
}

#[test]
fn a_limit_overrules_a_drive_of_any_strength() {
    for (drive, max_force) in [(DRIVE_SPEED, 1e5), (DRIVE_SPEED, 1e12), (DRIVE_SPEED, 1e18), (DRIVE_POSITION, 1e18)] {
        for sign in [-1.0, 1.0] {
            let mut stage = Stage::new();
            let hinge = loaded_arm(&mut stage);
            stage.limit_hinge(hinge, -0.5, 0.5);
            stage.edit_axis(hinge, AXIS_ANGULAR_X, |def| {
                (def.drive, def.max_force, def.target_speed, def.target_position) =
                    (drive, max_force, 2.0 * sign, sign);
            });
            stage.watch(2.0, |stage| assert!(stage.hinge_angle(hinge).abs() < 0.502, "{drive} {max_force}"));
            assert_near(stage.hinge_angle(hinge), 0.5 * f64::from(sign), 2e-3);
        }
    }
}

#[test]
fn rolling_resistance_slows_a_slab_on_light_balls() {
    let mut stage = Stage::new();
    stage.define_material(0, |def| def.rolling_resistance = 0.005);
    stage.add(ground(40.0));
    for [x, z] in [[-2.0, -1.0], [-2.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
        stage.add(sphere(0.25).at([x, 0.25, z]).mass(1.0).material(0).moving([0.5, 0.0, 0.0]).spinning([0, 0, -2]));
    }
    let slab = stage.add(cuboid([8.0, 0.5, 4.0]).at([0.0, 0.75, 0.0]).mass(1e5).moving([1, 0, 0]));
    stage.run_for(2.0);
    // Each ball meets the torque b N above and below, and turns at v / 2r, so the slab loses the power N b v / r.
    assert_share(1.0 - stage.speed(slab), 2.0 * GRAVITY * 0.005 / 0.25, 0.03);
    assert_near(stage.position(slab).y, 0.75, 1e-3);
}

#[test]
fn locked_axes_stay_still_under_a_load() {
    let mut stage = Stage::new();
    stage.add(ground(40.0));
    let all_but_y = LOCK_X | LOCK_Z | LOCK_ANGULAR_X | LOCK_ANGULAR_Y | LOCK_ANGULAR_Z;
    let light = stage.add(cube().at([0.0, 0.6, 0.0]).mass(1.0).locked(all_but_y));
    let load = stage.add(cube().at([0.7, 1.7, 0.0]).mass(1e5).locked(LOCK_ANGULAR_Z).moving([0.0, 0.0, 0.5]));
    stage.run_for(2.0);
    assert_close(stage.position(light), [0.0, 0.5, 0.0], 5e-4);
    assert_near(angle_between(stage.pose(light).rotation, Quat::IDENTITY), 0.0, 1e-6);
    assert_near(stage.position(load).y, 1.5, 1e-3);
}

#[test]
fn a_ragdoll_that_asks_for_the_accurate_path_comes_to_rest() {
    let mut stage = build("ragdoll", Size::Full);
    set_accuracy(&mut stage, ACCURACY_ALWAYS);
    stage.run_for(12.0);
    assert!(worst(stage.dynamic_bodies().map(|body| stage.speed(body))) < 0.05);
    assert!(stage.worst_gap() < 1e-3);
}

#[test]
fn a_joint_with_no_rows_leaves_its_bodies_to_fall() {
    let mut stage = Stage::new();
    let [a, b] = [0, 3].map(|x| stage.add(cube().at([x, 0, 0]).with_body(|def| def.accuracy = ACCURACY_ALWAYS)));
    let def = stage.joint_def(JOINT_SIX_AXIS, a, b, stage.pose(b));
    stage.add_joint(&def);
    stage.run_for(1.0);
    assert_close(stage.world.velocity(b).unwrap().linear, [0.0, -9.81, 0.0], 1e-3);
}

/// The rod is near its toggle, so the ram bears ten times the weight. Half a millimetre is the least that shows.
#[test]
fn a_motor_that_holds_a_load_does_not_creep() {
    let mut stage = Stage::new();
    let (ram, top) = (stage.add(cuboid([0.1, 0.1, 0.1]).mass(2.0)), Point::new(-1.5, 0.15, 0.0));
    let load = stage.add(cuboid([0.4, 0.4, 0.4]).at(top).mass(600.0));
    let slide = stage.join(JOINT_SLIDER, WORLD, ram, Vec3::ZERO, Vec3::X);
    stage.edit_axis(slide, AXIS_X, |def| (def.drive, def.max_force) = (DRIVE_SPEED, 2e5));
    stage.join(JOINT_SLIDER, WORLD, load, top, Vec3::Y);
    stage.connect(JOINT_DISTANCE, (ram, Vec3::ZERO), (load, top));
    stage.run_for(30.0);
    assert_close(stage.position(ram), Vec3::ZERO, 5e-4);
}

#[test]
fn a_limit_throws_no_harder_in_an_island_that_is_made_stiffer() {
    let [plain, stiffer] = [ACCURACY_NEVER, ACCURACY_AUTO].map(|accuracy| {
        let mut stage = Stage::new();
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        stage.add(ground(40.0));
        // Enough cubes bear the slab for iterations to be cheaper than a direct solve.
        let places = (0..128).map(|n| [1.05 * f64::from(n % 8), 0.5 + f64::from(n / 64), 1.05 * f64::from(n / 8 % 8)]);
        places.for_each(|place| _ = stage.add(cube().at(place).mass(1.0)));
        let slab = stage.add(cuboid([9.0, 1.0, 9.0]).at([3.7, 2.5, 3.7]).mass(3000.0));
        stage.edit_body(slab, |def| def.accuracy = accuracy);
        let vane = stage.add(cuboid([1.0, 0.1, 0.1]).at([3.7, 3.5, 3.7]).mass(1.0));
        let hinge = stage.hinge(slab, vane, [3.7, 3.5, 3.7], Vec3::Y);
        stage.run_for(1.0);
        stage.limit_hinge(hinge, 0.5, 1.0);
        stage.step();
        let report = stage.world.step_report();
        assert_eq!((report.accurate_islands, report.factorizations), ((accuracy == ACCURACY_AUTO).into(), 0));
        stage.hinge_angle(hinge)
    });
    assert_share(stiffer, plain, 0.15);
}
