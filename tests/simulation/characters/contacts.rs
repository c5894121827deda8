//! What a character reports of the level.

use super::*;

fn events(stage: &mut Stage, seconds: f32) -> Vec<Event> {
    let mut all = Vec::new();
    stage.watch(seconds, |stage| all.extend(stage.world.events()));
    all
}

#[test]
fn it_lists_the_floor_and_the_wall_that_it_touches_and_they_list_it() {
    each_solver(|stage| {
        let character = character_on_ground(stage);
        let wall = stage.add(cuboid([1, 4, 10]).at([2.5, 2.0, 0.0]).fixed().material(7));
        walk(stage, character, [3, 0, 1]);
        stage.run_for(1.0);
        let mut contacts: Vec<_> = stage.world.contacts(character).unwrap().collect();
        contacts.sort_by_key(|contact| contact.other_body);
        assert_eq!(contacts.iter().map(|contact| contact.other_body).collect::<Vec<_>>(), [stage.bodies[0], wall]);
        assert_close(contacts[0].normal, [0, 1, 0], 1e-4);
        assert_close(contacts[0].position, stage.position(character), 2e-3);
        assert_close(contacts[1].normal, [-1, 0, 0], 1e-4);
        assert!((contacts[1].position.x - 2.0).abs() < 1e-4 && contacts[1].other_material == 7);
        let seen: Vec<_> =
            stage.world.contacts(wall).unwrap().map(|contact| (contact.other_body, contact.normal)).collect();
        assert_eq!(seen, [(character, -contacts[1].normal)]);
    });
}

#[test]
fn a_contact_begins_and_ends_once_whether_or_not_it_sleeps() {
    each_case([0.2, 3.0], |stage, pause| {
        stage.enable_sleep();
        let character = character_on_ground(stage);
        stage.add(cuboid([1, 4, 10]).at([2.5, 2.0, 0.0]).fixed().flags(COLLIDER_CONTACT_EVENTS));
        for (velocity, seconds, kinds) in
            [(3, 1.0, &[EVENT_CONTACT_BEGIN][..]), (0, pause, &[]), (3, 0.5, &[]), (-3, 0.5, &[EVENT_CONTACT_END])]
        {
            walk(stage, character, [velocity, 0, 0]);
            assert_eq!(events(stage, seconds).iter().map(|event| event.kind).collect::<Vec<_>>(), kinds);
        }
    });
}

#[test]
fn a_landing_a_wall_and_another_runner_are_one_hit_each_and_stairs_are_none() {
    each_solver(|stage| {
        stage.add(ground(60.0));
        (0..4).for_each(|n| {
            _ = stage.add(cuboid([8.0 - 0.8 * n as f32, 0.4 * (n + 1) as f32, 4.0]).at([6, 0, 0]).fixed())
        });
        let wall = stage.add(cuboid([1, 4, 10]).at([14, 2, 0]).fixed());
        let character = add_character(stage, [0, 2, 0]);
        stage.edit_collider(character, |def| def.flags = COLLIDER_HIT_EVENTS);
        let [landing] = events(stage, 1.5)[..] else { panic!("one landing") };
        assert_share(landing.speed.into(), (2.0 * GRAVITY * 2.0).sqrt(), 0.03);
        assert_share(landing.impulse.into(), MASS * f64::from(landing.speed), 1e-4);

        walk(stage, character, [4, 0, 0]);
        let [crash] = events(stage, 5.0)[..] else { panic!("one crash") };
        assert_eq!((crash.kind, crash.body_a, crash.body_b), (EVENT_HIT, wall, character));
        assert!((crash.speed - 4.0).abs() < 0.01 && crash.normal.x < -0.999 && (crash.position.x - 13.5).abs() < 1e-3);

        let other = add_character(stage, [13, 0, -4]);
        stage.edit_body(character, |def| def.pose.position = Point::new(13.0, 0.0, 0.0));
        walk(stage, character, [0, 0, -2]);
        walk(stage, other, [0, 0, 3]);
        let [meeting] = events(stage, 2.0)[..] else { panic!("one meeting") };
        assert_near(meeting.speed.into(), 5.0, 0.05);
    });
}

#[test]
fn its_crouch_follows_its_height_unless_it_is_given() {
    for (height, radius, given, expected) in
        [(1.8, 0.3, 0.0, 1.2), (0.9, 0.2, 0.0, 0.6), (3.0, 1.2, 0.0, 2.4), (2.0, 0.3, 1.0, 1.0)]
    {
        let mut stage = Stage::new();
        let character = character_on_ground(&mut stage);
        edit(&mut stage, character, |def| (def.height, def.radius, def.crouch_height) = (height, radius, given));
        steer(&mut stage, character, |input| input.is_crouching = 1);
        stage.run(3);
        assert_near(stage.world.body_bounds(character).unwrap().upper.y, expected, 2e-3);
    }
}
