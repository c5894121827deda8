//! Materials, filters and the contact callback, against closed forms.

use crate::support::*;
use dolmen_scenes::prelude::*;

const ALL_SOLVERS: [u32; 6] = [SOLVER_AUTO, SOLVER_PGS, SOLVER_NNCG, SOLVER_AMGS, SOLVER_PGS_SM, SOLVER_FISCHER_NEWTON];

fn block() -> Part {
    cuboid([1.0, 0.2, 1.0]).at([0.0, 0.1, 0.0])
}

/// The coefficient of friction, from how a body slows in a quarter of a second.
fn friction_felt(stage: &mut Stage, body: Body) -> f64 {
    stage.set_velocity(body, [5, 0, 0], [0, 0, 0]);
    stage.run(15);
    (5.0 - stage.velocity(body).x) / (0.25 * GRAVITY)
}

#[track_caller]
fn assert_within(value: f64, exact: f64, percent: f64) {
    assert!(percent_error(value, exact).abs() < percent, "{value}, not {exact}");
}

#[test]
fn friction_and_restitution_follow_the_higher_combine_mode() {
    let modes = [COMBINE_DEFAULT, COMBINE_AVERAGE, COMBINE_MINIMUM, COMBINE_MULTIPLY, COMBINE_MAXIMUM];
    for (mode, [friction, restitution]) in modes.into_iter().zip([[0.4, 0.8], [0.5; 2], [0.2; 2], [0.16; 2], [0.8; 2]])
    {
        let mut stage = Stage::new();
        for (number, value, mode) in [(0, 0.2, mode), (7, 0.8, mode.saturating_sub(1))] {
            stage.define_material(number, |def| {
                (def.friction, def.restitution) = (value, value);
                (def.friction_combine, def.restitution_combine) = (mode, mode);
            });
        }
        stage.add(ground(40.0).material(0));
        let body = stage.add(block().material(7));
        assert_within(friction_felt(&mut stage, body), friction, 1.0);
        stage.set_gravity([0, 0, 0]);
        let ball = stage.add(sphere(0.5).at([-5, 1, 0]).moving([0, -7, 0]).material(7));
        stage.run(10);
        assert_within(stage.velocity(ball).y, 7.0 * restitution, 1.0);
    }
}

#[test]
fn triangles_have_materials_and_a_pair_overrides_them() {
    let mut stage = Stage::new();
    let points = [vec3(-50.0, 0.0, 0.0), vec3(50.0, 0.0, 0.0), vec3(0.0, 0.0, -50.0), vec3(0.0, 0.0, 50.0)];
    let mesh = Geometry::mesh_with_materials(&points, &[[0, 1, 2], [1, 0, 3]], &[1, NO_MATERIAL], 0);
    stage.add(shape(mesh).fixed().friction(0.9));
    stage.define_material(1, |def| def.friction = 0.1);
    let [on_ice, on_rock] = [-5.0, 5.0].map(|z| stage.add(block().at([0.0, 0.1, z]).friction(0.4).material(2)));
    assert_within(friction_felt(&mut stage, on_ice), 0.2, 1.0);
    assert_within(friction_felt(&mut stage, on_rock), 0.6, 1.0);
    let mut pair = MaterialPairDef::default();
    pair.friction = 0.75;
    stage.world.set_material_pair(2, 1, Some(&pair)).unwrap();
    assert_within(friction_felt(&mut stage, on_ice), 0.75, 1.0);
    assert_eq!(stage.world.material_pair(1, 2).unwrap(), Some(pair));
    stage.world.set_material_pair(1, 2, None).unwrap();
    assert_within(friction_felt(&mut stage, on_ice), 0.2, 1.0);
}

#[test]
fn rolling_and_spinning_are_resisted_under_every_solver() {
    for solver in ALL_SOLVERS {
        let mut stage = Stage::with_solver(solver);
        stage.define_material(0, |def| (def.rolling_resistance, def.spinning_resistance) = (0.05, 0.02));
        stage.add(ground(40.0));
        let ball = sphere(0.5).material(0);
        let rolling = stage.add(ball.clone().at([0.0, 0.5, 0.0]).moving([1.2, 0.0, 1.6]).spinning([3.2, 0.0, -2.4]));
        let spinning = stage.add(ball.at([-5.0, 0.5, 0.0]).spinning([0, 5, 0]));
        stage.run_for(1.0);
        // A ball's inertia is 2/5 m r² about its centre, and 7/5 m r² about where it rolls.
        assert_within(2.0 - stage.speed(rolling), 0.05 * GRAVITY / (1.4 * 0.5), 2.0);
        assert_within(5.0 - stage.spin(spinning).y, 0.02 * GRAVITY / (0.4 * 0.25), 2.0);
        stage.run_for(3.0);
        // A slope of 5% is half of what the resistance holds.
        stage.set_gravity([0.5, -9.81, 0.0]);
        stage.run_for(1.0);
        assert!(stage.speed(rolling) + stage.spin(spinning).length() < 2e-3, "solver {solver}");
    }
}

#[test]
fn a_belt_carries_a_box_under_every_solver() {
    for solver in ALL_SOLVERS {
        let mut stage = Stage::with_solver(solver);
        stage.enable_sleep();
        stage.add(ground(40.0).material(0).turned(turn(Vec3::Y, PI / 2.0)));
        let body = stage.add(block());
        stage.run_for(1.5);
        assert!(!stage.is_awake(body));
        stage.define_material(0, |def| def.surface_velocity = vec3(0.0, 0.0, 3.0));
        stage.run(15);
        assert_within(stage.velocity(body).x, 0.25 * 0.6 * GRAVITY, 2.0);
        stage.define_material(0, |def| def.surface_velocity = vec3(0.0, 0.0, 0.01));
        stage.run_for(3.0);
        assert_within(stage.velocity(body).x, 0.01, 1.0);
    }
}

#[test]
fn a_one_way_platform_lets_bodies_up_and_holds_them() {
    for (jumper, height) in [(sphere(0.3), 0.3), (cuboid([0.6, 0.6, 0.6]), 0.3), (sphere(0.03), 0.03)] {
        for (speed, is_enough) in [(5.8, false), (8.0, true), (30.0, true)] {
            let mut stage = Stage::new();
            stage.define_material(0, |def| def.one_way = Vec3::Y);
            stage.add(ground(40.0));
            stage.add(cuboid([4.0, 0.4, 4.0]).at([0.0, 1.8, 0.0]).fixed().material(0));
            let body = stage.add(jumper.clone().at([0.0, height, 0.0]).moving([0.0, speed, 0.0]));
            let mut peak = 0.0;
            stage.watch(8.0, |stage| peak = worse(peak, stage.displacement(body).y));
            assert_within(peak, speed * speed / (2.0 * GRAVITY), 1.0);
            let rise = stage.displacement(body).y;
            assert!((rise - if is_enough { 2.0 } else { 0.0 }).abs() < 0.005, "{height} at {speed}: {rise}");
        }
    }
}

#[test]
fn every_filter_wakes_a_stack_and_lets_it_fall() {
    let edits: [fn(&mut Stage, [Body; 2]); 5] = [
        |stage, [floor, _]| stage.edit_collider(floor, |def| def.mask = 0),
        |stage, [floor, _]| stage.edit_collider(floor, |def| def.flags = COLLIDER_QUERY_ONLY),
        |stage, [floor, _]| stage.edit_collider(floor, |def| def.flags = COLLIDER_SENSOR),
        |stage, bodies| bodies.into_iter().for_each(|body| stage.edit_collider(body, |def| def.group = 9)),
        |stage, [a, b]| stage.world.set_pair_ignored(stage.collider(a), stage.collider(b), true).unwrap(),
    ];
    for edit in edits {
        let mut stage = Stage::new();
        stage.enable_sleep();
        let floor = stage.add(cube().at([0.0, -0.5, 0.0]).fixed());
        let stack = [0.5, 1.5, 2.5].map(|y| stage.add(cube().at([0.0, y, 0.0])));
        stage.run_for(3.0);
        assert!(!stage.is_awake(stack[2]));
        edit(&mut stage, [floor, stack[0]]);
        stage.run(24);
        assert!(stack.iter().all(|&body| (stage.velocity(body).y + 0.4 * GRAVITY).abs() < 0.17));
    }
}

#[test]
fn an_ignored_pair_can_meet_again_and_is_forgotten_with_its_collider() {
    let mut stage = Stage::new();
    let (floor, body) = (stage.add(ground(40.0)), stage.add(cube().at([0.0, 0.5, 0.0])));
    let [a, b] = [floor, body].map(|body| stage.collider(body));
    stage.world.set_pair_ignored(a, b, true).unwrap();
    stage.run(10);
    assert!(stage.position(body).y < 0.4 && stage.world.is_pair_ignored(b, a).unwrap());
    stage.world.set_pair_ignored(b, a, false).unwrap();
    stage.run(60);
    assert!((stage.position(body).y - 0.5).abs() < 0.005);

    stage.world.set_pair_ignored(a, b, true).unwrap();
    stage.world.remove_body(body).unwrap();
    let heir = stage.add(cube().at([0.0, 0.5, 0.0]));
    stage.run(30);
    assert!((stage.position(heir).y - 0.5).abs() < 0.005);
}

#[test]
fn queries_see_query_only_colliders_and_sensors_on_request_and_neither_has_mass() {
    let mut stage = Stage::new();
    let body = stage.add(cube());
    stage.attach(body, cube().at([0, 1, 0]).flags(COLLIDER_QUERY_ONLY));
    stage.attach(body, cube().at([0, 2, 0]).flags(COLLIDER_SENSOR));
    assert_within(stage.mass(body), 1000.0, 1e-3);
    let (ray, mut filter) =
        (Ray { origin: [0, 5, 0].point(), direction: -Vec3::Y, length: 9.0 }, QueryFilter::default());
    for (sees_sensors, distance) in [(0, 3.5), (1, 2.5)] {
        filter.sees_sensors = sees_sensors;
        assert_eq!(stage.world.cast_ray(&ray, &filter).unwrap().unwrap().distance, distance);
    }
}

#[test]
fn the_callback_refuses_and_alters_only_the_contacts_that_ask_for_it() {
    let mut stage = Stage::new();
    stage.add(ground(40.0));
    let marked = |z: f64, mark: u64| block().at([0.0, 0.1, z]).with_collider(|def| def.user_data = mark);
    let [ghost, skate, nonsense] =
        [1, 2, 3].map(|mark| stage.add(marked(2.0 * mark as f64, mark).flags(COLLIDER_CALLBACK)));
    let plain = stage.add(marked(0.0, 1));
    stage.set_velocity(ghost, [0, -100, 0], [0, 0, 0]);
    stage.world.set_contact_filter(Some(Box::new(|contact| {
        contact.friction = if contact.user_data_b == 2 { 0.1 } else { f32::NAN };
        contact.user_data_b != 1
    })));
    for (body, friction) in [(skate, 0.1), (nonsense, 0.6), (plain, 0.6)] {
        assert_within(friction_felt(&mut stage, body), friction, 1.0);
    }
    assert_within(-stage.displacement(ghost).y, 75.0 + 0.5 * GRAVITY * 0.75 * 0.75, 0.1);
}

#[test]
fn a_scaled_mass_meets_a_blow_as_that_mass_would() {
    under_every_solver([0.0, 0.25, 1.0, 4.0], |stage, scale: f32| {
        stage.set_gravity([0, 0, 0]);
        let car = stage.add(
            sphere(0.5).mass(10.0).moving([4, 0, 0]).flags(COLLIDER_CALLBACK).with_collider(|def| def.user_data = 1),
        );
        let prop = stage.add(sphere(0.5).mass(10.0).at([2, 0, 0]));
        stage.world.set_contact_filter(Some(Box::new(move |contact| {
            *if contact.user_data_a == 1 {
                &mut contact.inverse_mass_scale_a
            } else {
                &mut contact.inverse_mass_scale_b
            } = scale;
            true
        })));
        stage.run_for(1.0);
        // The two go on together, as after a blow from 1 / scale times the mass.
        [car, prop]
            .into_iter()
            .for_each(|body| assert_near(stage.velocity(body).x, 4.0 / f64::from(1.0 + scale), 0.08));
    });
}

#[test]
fn a_load_whose_contact_cannot_move_its_bearer_weighs_nothing_on_it() {
    for accuracy in [ACCURACY_AUTO, ACCURACY_ALWAYS] {
        under_every_solver([0.0, 0.5], |stage, scale: f32| {
            stage.add(ground(10.0));
            let bearer = cuboid([2, 1, 2]).mass(10.0).at([0.0, 0.5, 0.0]).with_body(|def| def.accuracy = accuracy);
            let bearer = stage.add(bearer);
            let load = stage.add(
                cube().mass(20.0).at([0.0, 1.5, 0.0]).flags(COLLIDER_CALLBACK).with_collider(|def| def.user_data = 1),
            );
            stage.world.set_contact_filter(Some(Box::new(move |contact| {
                *if contact.user_data_a == 1 {
                    &mut contact.inverse_mass_scale_b
                } else {
                    &mut contact.inverse_mass_scale_a
                } = scale;
                true
            })));
            stage.run_for(3.0);
            let borne: f32 = stage
                .world
                .contacts(bearer)
                .unwrap()
                .filter(|point| point.other_body != load)
                .map(|point| point.force)
                .sum();
            assert_share(borne.into(), f64::from(10.0 + 20.0 * scale) * GRAVITY, 0.02);
            assert_near(stage.position(load).y, 1.5, 0.01);
        });
    }
}
