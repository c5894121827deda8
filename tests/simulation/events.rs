//! Events, and a body's contacts.

use dolmen_scenes::prelude::*;
use std::collections::BTreeSet;

fn record(stage: &mut Stage, seconds: f32) -> Vec<Event> {
    let mut events = Vec::new();
    stage.watch(seconds, |stage| events.extend(stage.world.events()));
    events
}

/// The kinds of the events whose second body is this one.
fn kinds(events: &[Event], body: Body) -> Vec<u32> {
    events.iter().filter(|event| event.body_b == body).map(|event| event.kind).collect()
}

/// The ground, a sensor over it, and a cube that falls through the one onto the other.
fn drop_through_sensor() -> (Stage, [Body; 3]) {
    let mut stage = Stage::new();
    stage.enable_sleep();
    let floor = stage.add(ground(40.0).flags(COLLIDER_CONTACT_EVENTS));
    let sensor = stage.add(cuboid([4, 4, 4]).at([0.0, 2.1, 0.0]).fixed().flags(COLLIDER_SENSOR));
    let body = stage.add(cube().at([0, 6, 0]).with_collider(|def| def.user_data = 77));
    (stage, [floor, sensor, body])
}

#[test]
fn ends_come_with_removal_and_not_with_sleep() {
    let (mut stage, [floor, sensor, body]) = drop_through_sensor();
    let mut events = record(&mut stage, 5.0);
    stage.add(cube().at([10, 1, 0]));
    events.extend(record(&mut stage, 3.0));
    assert_eq!((kinds(&events, body), stage.is_awake(body)), (vec![EVENT_SENSOR_ENTER, EVENT_CONTACT_BEGIN], false));
    let collider = stage.collider(body);
    assert!(stage.world.sensor_overlaps(stage.collider(sensor)).unwrap().eq([collider]));

    stage.world.remove_body(body).unwrap();
    stage.step();
    let ends =
        stage.world.events().iter().map(|end| (end.kind, end.body_a, end.body_b, end.collider_b, end.user_data_b));
    assert!(
        ends.eq([(EVENT_CONTACT_END, floor, body, collider, 77), (EVENT_SENSOR_LEAVE, sensor, body, collider, 77)])
    );
    assert_eq!(record(&mut stage, 1.0), []);
}

#[test]
fn a_sensor_reports_in_the_step_of_entry_and_removal_then_gives_one_leave() {
    let (mut stage, [.., body]) = drop_through_sensor();
    while stage.position(body).y >= 4.6 {
        assert_eq!(stage.world.events(), []);
        stage.step();
    }
    assert_eq!(kinds(stage.world.events(), body), [EVENT_SENSOR_ENTER]);
    stage.world.remove_body(body).unwrap();
    stage.world.step(0.0).unwrap();
    assert_eq!(stage.world.events(), []);
    assert_eq!(kinds(&record(&mut stage, 1.0), body), [EVENT_SENSOR_LEAVE]);
}

#[test]
fn a_mesh_is_one_collider_however_many_triangles_are_crossed() {
    let mut stage = Stage::new();
    let mesh = stage.add(grid(40, 0.5));
    let ball = stage
        .add(sphere(0.5).at([-8.0, 0.5, 0.1]).moving([3, 0, 0]).spinning([0, 0, -6]).flags(COLLIDER_CONTACT_EVENTS));
    let sensor = cube().kinematic().moving([3, 0, 0]).flags(COLLIDER_SENSOR);
    stage.add(sensor.clone().at([-8, 0, 3]).flags(COLLIDER_SENSES_STATIC));
    stage.add(sensor.at([-8, 0, 6]));
    let events = record(&mut stage, 5.0);
    assert_eq!((kinds(&events, ball), kinds(&events, mesh)), (vec![EVENT_CONTACT_BEGIN], vec![EVENT_SENSOR_ENTER]));
    assert_eq!(events.len(), 2);
}

#[test]
fn an_edit_that_leaves_a_body_touching_is_silent_and_a_new_sensor_sees_a_sleeper() {
    let (mut stage, [.., body]) = drop_through_sensor();
    stage.run_for(3.0);
    stage.edit_collider(body, |def| def.category = 2);
    let def = stage.world.collider_def(stage.collider(body)).unwrap();
    stage.world.set_collider_def(stage.collider(body), Some(&sphere(0.5).geometry), &def).unwrap();
    assert_eq!(record(&mut stage, 3.0), []);
    stage.add(sphere(1.0).fixed().flags(COLLIDER_SENSOR));
    assert_eq!((kinds(&record(&mut stage, 0.1), body), stage.is_awake(body)), (vec![EVENT_SENSOR_ENTER], false));
}

#[test]
fn a_bullet_enters_and_leaves_a_thin_sensor_in_one_step() {
    let mut stage = Stage::new();
    stage.add(cuboid([0.01, 4.0, 4.0]).fixed().flags(COLLIDER_SENSOR));
    stage.add(cuboid([0.1, 1.0, 4.0]).at([-1, 1, 0]).fixed());
    let [through, blocked, wide] =
        [0, 1, 3].map(|y| stage.add(sphere(0.02).at([-7, y, 0]).moving([300, 0, 0]).bullet()));
    let events = record(&mut stage, 0.1);
    assert_eq!(kinds(&events, through), [EVENT_SENSOR_ENTER, EVENT_SENSOR_LEAVE]);
    assert_eq!((kinds(&events, blocked), kinds(&events, wide)), (vec![], vec![]));
}

#[test]
fn a_hit_reports_the_change_in_momentum() {
    for (speed, restitution) in [(0.5, 0.0), (3.0, 0.0), (3.0, 0.7), (200.0, 0.5)] {
        for missile in [sphere(0.5), cube()] {
            let mut stage = Stage::new();
            stage.set_gravity([0, 0, 0]);
            stage.add(ground(40.0).material(5));
            let missile = missile.at([2.0, 0.93, 0.0]).moving([0.0, -speed, 0.0]).restitution(restitution);
            let body = stage.add(missile.flags(COLLIDER_HIT_EVENTS));
            let mut hits = Vec::new();
            stage
                .watch(2.0, |stage| hits.extend(stage.world.events().iter().map(|&hit| (hit, stage.velocity(body).y))));
            assert_eq!(hits.len(), usize::from(speed > 1.0));
            for (hit, rebound) in hits {
                let exact = stage.mass(body) * (speed + rebound);
                assert!(percent_error(hit.impulse.into(), exact).abs() < 0.01, "{hit:?}, not {exact}");
                assert!((rebound / speed - f64::from(restitution)).abs() < 0.02, "{rebound} from {speed}");
                assert!((f64::from(hit.speed) - speed).abs() < 1e-3 && hit.normal.y > 0.999, "{hit:?}");
                assert!((hit.position - [2, 0, 0].point()).length() < 0.01, "{hit:?}");
                assert_eq!((hit.kind, hit.material_a, hit.material_b), (EVENT_HIT, 5, NO_MATERIAL.into()));
            }
        }
    }
}

#[test]
fn sleep_and_wake_are_reported_and_a_sleeper_keeps_its_contacts() {
    let mut stage = Stage::new();
    stage.configure(|def| (def.enable_sleep, def.report_sleep) = (1, 1));
    stage.add(ground(40.0));
    let stack = [0.5, 1.5].map(|y| stage.add(cube().at([0.0, y, 0.0])));
    let said = |stage: &mut Stage, seconds| -> BTreeSet<_> {
        record(stage, seconds).iter().map(|event| (event.kind, event.body_a)).collect()
    };
    assert_eq!(said(&mut stage, 2.0), stack.map(|body| (EVENT_SLEEP, body)).into());
    for (other, weights, height) in [(stage.bodies[0], 2.0, 0.0), (stack[1], -1.0, 1.0)] {
        let points: Vec<_> =
            stage.world.contacts(stack[0]).unwrap().filter(|point| point.other_body == other).collect();
        let lift: f32 = points.iter().map(|point| point.force * point.normal.y).sum();
        assert!(percent_error(lift.into(), weights * 1000.0 * GRAVITY).abs() < 1.0, "{lift}");
        assert!(points.len() == 4 && points.iter().all(|point| (point.position.y - height).abs() < 0.005));
    }
    stage.set_velocity(stack[1], [0.1, 0.0, 0.0], [0, 0, 0]);
    assert_eq!(said(&mut stage, 0.1), stack.map(|body| (EVENT_WAKE, body)).into());
}

#[test]
fn every_begin_has_exactly_one_end_through_random_edits() {
    let (mut stage, mut random) = (Stage::new(), Random::new(8));
    stage.enable_sleep();
    let mut live = vec![stage.add(ground(40.0).flags(COLLIDER_CONTACT_EVENTS))];
    let (mut open, mut begins) = (BTreeSet::new(), [0; 2]);
    for step in 0..=1500 {
        let flags =
            [0, COLLIDER_CONTACT_EVENTS, COLLIDER_SENSOR, COLLIDER_SENSOR | COLLIDER_SENSES_STATIC][random.below(4)];
        let place = [random.range(-2.0, 2.0), random.range(0.3, 3.0), random.range(-2.0, 2.0)];
        let [body, other] = [(); 2].map(|()| random.pick(&live));
        let (kind, choice) = (random.below(3) as u32, random.below(16));
        match choice {
            _ if step == 1500 => live.drain(..).for_each(|body| stage.world.remove_body(body).unwrap()),
            0 | 1 => live.push(stage.add(cube().at(place).flags(flags).kind(kind))),
            2 => live.push(stage.add(sphere(0.1).at(place).moving([0, -50, 9]).restitution(0.6).flags(flags).bullet())),
            _ if body == live[0] => {}
            3 | 4 => {
                stage.world.remove_body(body).unwrap();
                live.retain(|&kept| kept != body);
            }
            5 => stage.edit_collider(body, |def| def.flags = flags),
            6 => stage.edit_collider(body, |def| (def.group, def.mask) = (kind, u64::from(kind > 0))),
            7 => stage.edit_body(body, |def| def.kind = kind),
            8 => stage.edit_body(body, |def| def.is_enabled ^= 1),
            9 => stage.edit_body(body, |def| def.pose.position = place.point()),
            10 => stage.world.set_awake(body, false).unwrap(),
            11 if body != other => {
                stage.world.set_pair_ignored(stage.collider(body), stage.collider(other), kind > 0).unwrap()
            }
            _ => {}
        }
        stage.step();
        if step % 10 == 0 {
            stage.world.validate().unwrap();
        }
        for event in stage.world.events() {
            let (is_sensor, is_begin) = (event.kind >= EVENT_SENSOR_ENTER, event.kind % 2 == 0);
            let key = (is_sensor, event.collider_a.min(event.collider_b), event.collider_a.max(event.collider_b));
            assert!(if is_begin { open.insert(key) } else { open.remove(&key) }, "step {step}: {event:?}");
            begins[usize::from(is_sensor)] += u32::from(is_begin);
        }
    }
    assert!(open.is_empty() && begins[0] > 100 && begins[1] > 100, "{open:?} {begins:?}");
}

#[test]
fn events_and_contacts_name_the_child() {
    let mut stage = Stage::new();
    let tiles: Vec<Part> = (0..5).map(|n| cube().at([n as f32, -0.5, 0.0])).collect();
    let floor = stage.add(compound(&tiles).fixed().flags(COLLIDER_CONTACT_EVENTS));
    let dropped = stage.add(compound(&[sphere(0.1).at([0.0, 0.3, 0.0]), cuboid([0.4; 3])]).at([3.0, 0.5, 0.0]));
    let begin = record(&mut stage, 1.0)[0];
    assert_eq!((begin.body_a, begin.child_a, begin.child_b), (floor, 3, 1));
    let children: BTreeSet<_> =
        stage.world.contacts(dropped).unwrap().map(|point| (point.child, point.other_child)).collect();
    assert_eq!(children, [(1, 3)].into());
}

#[test]
fn a_sensor_sees_sensors_and_static_colliders_on_request() {
    for kind in [BODY_STATIC, BODY_KINEMATIC] {
        for (flags, wanted) in
            [(0, [false, false]), (COLLIDER_SENSES_STATIC, [true, false]), (COLLIDER_SENSES_SENSORS, [false, true])]
        {
            let mut stage = Stage::new();
            let others = [0, COLLIDER_SENSOR].map(|flags| stage.add(cube().fixed().flags(flags)));
            let sensor = stage.add(sphere(0.3).at([0.6, 0.0, 0.0]).kind(kind).flags(COLLIDER_SENSOR | flags));
            let events = record(&mut stage, 0.1);
            assert_eq!(others.map(|other| kinds(&events, other) == [EVENT_SENSOR_ENTER]), wanted, "{kind} {flags}");
            assert_eq!(kinds(&events, sensor), []);
            stage.world.validate().unwrap();
            stage.world.remove_body(sensor).unwrap();
            let events = record(&mut stage, 0.1);
            assert_eq!(others.map(|other| kinds(&events, other) == [EVENT_SENSOR_LEAVE]), wanted);
        }
    }
}

#[test]
fn a_kinematic_body_reports_walls_on_request_and_passes_through() {
    for (flags, wanted) in
        [(COLLIDER_CONTACT_EVENTS, &[][..]), (COLLIDER_KINEMATIC_EVENTS, &[EVENT_CONTACT_BEGIN, EVENT_CONTACT_END])]
    {
        let mut stage = Stage::new();
        stage.add(cube().fixed());
        let door = stage.add(cube().kinematic().at([-2, 0, 0]).moving([2, 0, 0]).flags(flags));
        assert_eq!(record(&mut stage, 2.0).iter().map(|event| event.kind).collect::<Vec<_>>(), wanted);
        assert!((stage.position(door).x - 2.0).abs() < 1e-4);
    }
}

#[test]
fn one_landing_is_one_hit_whenever_in_the_step_it_comes() {
    for height in (0..40).map(|n| 1.0 + 0.004 * n as f32) {
        let mut stage = Stage::new();
        stage.add(ground(40.0).flags(COLLIDER_HIT_EVENTS));
        stage.add(sphere(0.1).at([0.0, height, 0.0]));
        let speeds: Vec<f32> = record(&mut stage, 1.0).iter().map(|hit| hit.speed).collect();
        let wanted = (2.0 * GRAVITY as f32 * (height - 0.1)).sqrt();
        assert!(speeds.len() == 1 && (speeds[0] - wanted).abs() < 0.25, "{height}: {speeds:?}");
    }
}
