//! Which islands get more effort, and what it may cost.

use super::*;
use crate::support::*;

/// Sets the stiffness that the tests' loads were chosen for, so that they do not depend on the default.
fn soften(stage: &mut Stage) {
    stage.world.set_param(PARAM_CONTACT_FREQUENCY, 38.0).unwrap();
}

fn accurate_islands(stage: &Stage) -> u32 {
    stage.world.step_report().accurate_islands
}

#[test]
fn ordinary_scenes_get_no_more_effort_once_they_have_landed() {
    for (name, landing) in [("many_pyramids", 0.0), ("pile", 8.0)] {
        let mut stage = build(name, Size::Reduced);
        stage.run_for(landing);
        stage.watch(2.0, |stage| assert_eq!(accurate_islands(stage), 0, "{name}, step {}", stage.steps_taken));
    }
}

#[test]
fn a_light_body_on_a_heavy_one_is_ordinary_and_one_under_it_is_not() {
    for (masses, expected) in [([100.0, 1.0], 0), ([1.0, 100.0], 1)] {
        let mut stage = Stage::new();
        stage.world.set_report_level(REPORT_TIMES).unwrap();
        soften(&mut stage);
        stage.add(ground(40.0));
        stage.add(cube().at([0.0, 0.5, 0.0]).mass(masses[0]));
        stage.add(cube().at([0.0, 1.5, 0.0]).mass(masses[1]).moving([2, 0, 0]));
        stage.step();
        stage.watch(0.2, |stage| assert_eq!(accurate_islands(stage), expected));
    }
}

#[test]
fn a_new_joint_is_solved_directly_once() {
    let mut stage = Stage::new();
    stage.world.set_report_level(REPORT_ISLANDS).unwrap();
    let lamp = stage.add(sphere(0.2).at([0, -1, 0]));
    stage.ball(WORLD, lamp, Vec3::ZERO);
    stage.step();
    assert!(stage.world.step_report().factorizations > 0);
    stage.watch(0.5, |stage| assert_eq!(accurate_islands(stage), 0));
}

#[test]
fn an_island_is_not_over_budget_for_failing_to_converge() {
    let mut stage = build("tower_toppled:20", Size::Full);
    stage.world.set_report_level(REPORT_ISLANDS).unwrap();
    // No solve of bodies in motion is as exact as this asks.
    stage.world.set_param(PARAM_TOLERANCE, 0.0).unwrap();
    let mut unconverged = 0;
    stage.watch(4.0, |stage| {
        unconverged += stage.world.step_report().unconverged_islands;
        assert_eq!(stage.world.step_report().over_budget_islands, 0);
    });
    assert!(unconverged > 0);
}

#[test]
fn an_island_enters_and_leaves_once_and_without_a_pop() {
    let mut stage = build("heavy_on_light:1", Size::Full);
    let [_, light, load] = stage.bodies[..] else { unreachable!() };
    stage.run_for(1.0);
    let mut paths = vec![accurate_islands(&stage)];
    for density in [1e7, 1e3] {
        stage.edit_collider(load, |def| def.density = density);
        if density == 1e3 {
            // The cached forces are still those of the old load.
            stage.step();
        }
        stage.watch(6.0, |stage| {
            paths.push(accurate_islands(stage));
            assert_near(stage.position(load).y, 1.5, 0.002);
            assert!(worse(stage.speed(light), stage.speed(load)) < 0.03);
        });
    }
    paths.dedup();
    assert_eq!(paths, [0, 1, 0]);
}

#[test]
fn a_body_that_slides_away_from_its_load_soon_leaves() {
    let mut stage = build("heavy_on_light:1000000", Size::Full);
    let [_, light, load] = stage.bodies[..] else { unreachable!() };
    stage.run_for(1.0);
    assert_eq!(accurate_islands(&stage), 1);
    stage.world.remove_body(load).unwrap();
    stage.edit_collider(light, |def| def.friction = 0.0);
    stage.world.set_velocity(light, &Velocity { linear: Vec3::X, angular: Vec3::ZERO }).unwrap();
    (0..90).for_each(|_| stage.world.step(1.0 / 60.0).unwrap());
    assert!(stage.speed(light) > 0.9);
    assert_eq!(accurate_islands(&stage), 0);
}

#[test]
fn a_tower_keeps_its_effort_while_it_rocks() {
    let mut stage = build("tower:10", Size::Full);
    soften(&mut stage);
    stage.run_for(1.0);
    stage.set_velocity(stage.bodies[10], [0.5, 0.0, 0.0], Vec3::ZERO);
    stage.watch(3.0, |stage| assert_eq!(accurate_islands(stage), 1, "step {}", stage.steps_taken));
}

#[test]
fn a_tower_that_is_built_up_slowly_enters_when_it_needs_to() {
    let mut stage = Stage::new();
    stage.add(ground(40.0));
    for level in 0..50 {
        stage.add(cube().at([0.01 * f64::from(level % 2), f64::from(level) + 0.5, 0.0]));
        stage.run_for(0.25);
    }
    stage.run_for(3.0);
    assert_close(stage.displacement(stage.bodies[50]), Vec3::ZERO, 0.01);
}

#[test]
fn a_body_can_ask_for_the_accurate_path_or_refuse_it() {
    let mut stage = build("heavy_on_light:1", Size::Full);
    stage.edit_body(stage.bodies[1], |def| def.accuracy = ACCURACY_ALWAYS);
    stage.watch(3.0, |stage| assert_eq!(accurate_islands(stage), 1));
    stage.edit_body(stage.bodies[2], |def| def.accuracy = ACCURACY_NEVER);
    stage.watch(0.1, |stage| assert_eq!(accurate_islands(stage), 0));

    let (mut refusing, mut unfunded) = (build("heavy_on_light", Size::Full), build("heavy_on_light", Size::Full));
    set_accuracy(&mut refusing, ACCURACY_NEVER);
    [&mut refusing, &mut unfunded].into_iter().for_each(soften);
    unfunded.world.set_param(PARAM_WORK_BUDGET, 0.0).unwrap();
    refusing.run(60);
    unfunded.run(60);
    assert!(refusing.read("sink_mm") > 5.0);
    assert_near(refusing.read("sink_mm"), unfunded.read("sink_mm"), 1.0);
    assert_eq!(refusing.world.step_report().over_budget_islands, 0);
    assert_eq!(unfunded.world.step_report().over_budget_islands, 1);
}

#[test]
fn a_budget_bounds_the_work_and_serves_as_many_islands_as_it_can() {
    let mut held = Vec::new();
    for budget in [1_000, 10_000, 100_000] {
        let mut stage = Stage::new();
        stage.add(ground(100.0));
        let loads = (0..20).map(|stack| 3.0 * stack as f32 - 30.0).map(|x| {
            stage.add(cube().at([x, 0.5, 0.0]).mass(1.0));
            stage.add(cube().at([x, 1.52, 0.0]).mass(1e4).moving([0.3, 0.0, 0.0]))
        });
        let loads: Vec<Body> = loads.collect();
        stage.world.set_param(PARAM_WORK_BUDGET, budget.into()).unwrap();
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        stage.watch(2.0, |stage| {
            assert!(stage.world.island_reports().iter().map(|island| island.accurate_work).sum::<u32>() <= budget);
        });
        held.push(loads.iter().filter(|&&load| (stage.position(load).y - 1.5).abs() < 0.005).count());
    }
    assert!(held.is_sorted() && held[2] == 20, "{held:?}");
}

#[test]
fn results_depend_on_neither_the_simd_width_nor_the_report() {
    let hash = |lanes: u32, level: u32| {
        let mut stage = build("ball_into_wall", Size::Full);
        stage.configure(|def| def.max_simd_lanes = lanes);
        stage.world.set_report_level(level).unwrap();
        stage.run(180);
        stage.world.hash()
    };
    assert_eq!(hash(0, REPORT_OFF), hash(1, REPORT_ITERATIONS));
}

#[test]
fn a_steady_accurate_step_allocates_nothing() {
    let mut stage = build("cards", Size::Full);
    stage.run(30);
    assert_eq!(crate::allocation::allocations(|| (0..30).for_each(|_| stage.world.step(1.0 / 60.0).unwrap())), 0);
}

#[test]
fn a_stack_at_rest_keeps_to_one_way_of_being_stiff() {
    for load in [60.0, 120.0, 240.0, 480.0] {
        let (mut stage, timber) = (Stage::new(), Vec3::new(1.15, 0.123, 0.215));
        stage.add(ground(40.0));
        for (layer, place) in (0..40).flat_map(|layer| (0..5).map(move |place| (layer, place))) {
            let (heading, aside) = (turn(Vec3::Y, 0.5 * PI * (layer % 2) as f32), 0.23375 * (place - 2) as f32);
            let at = heading.rotate(Vec3::new(0.0, timber.y * (layer as f32 + 0.5), aside));
            stage.add(cuboid(timber).at(at).turned(heading).mass(1.0));
        }
        let top = stage.add(cuboid([1.15, timber.y, 1.15]).at([0.0, 40.5 * timber.y, 0.0]).mass(load));
        stage.run_for(1.0);
        stage.watch(0.7, |stage| assert!(stage.speed(top) < 0.02, "under {load} kg"));
    }
}
