//! Correcting one object on a client from a server's bytes.

use crate::support::*;
use dolmen_scenes::features::characters::{add_character, steer};
use dolmen_scenes::features::skeleton::{add_ragdoll, human};
use dolmen_scenes::features::vehicles::{add_car, add_motorcycle, add_tank, drive};
use dolmen_scenes::prelude::*;

/// The client has other handles for the same things.
fn server_and_client<T>(fill: impl Fn(&mut Stage) -> T) -> [(Stage, T); 2] {
    [0, 3].map(|others| {
        let mut stage = Stage::new();
        stage.enable_sleep();
        (0..others).for_each(|n| _ = stage.add(cube().fixed().at([0, -50, n])));
        stage.add(terrain(100, 4.0, |x, z| 0.2 * libm::sinf(0.2 * x) * libm::sinf(0.15 * z)));
        let made = fill(&mut stage);
        (stage, made)
    })
}

#[test]
fn a_corrected_vehicle_is_within_a_centimetre_of_the_servers_after_a_second() {
    for add in [add_car, add_motorcycle, add_tank] {
        for seconds in [0.7, 2.9, 6.0] {
            let [(mut server, car), (mut client, copy)] = server_and_client(|stage| add(stage, Pose::default()));
            drive(&mut server, car, |input| (input.throttle, input.steering) = (1.0, 0.15));
            drive(&mut client, copy, |input| (input.throttle, input.steering) = (-0.5, -0.3));
            [&mut server, &mut client].into_iter().for_each(|stage| stage.run_for(seconds));
            let bytes = server.world.body_states(&[car]).unwrap();
            assert!(bytes.len() < 1000, "{} bytes do not fit in a packet", bytes.len());
            client.world.set_body_states(&[copy], &bytes).unwrap();
            [&mut server, &mut client].into_iter().for_each(|stage| stage.run_for(1.0));
            println!("{} bytes, {} m", bytes.len(), (client.position(copy) - server.position(car)).length());
            assert_close(client.position(copy), server.position(car), 0.01);
            assert_eq!(client.world.vehicle_state(copy).unwrap().gear, server.world.vehicle_state(car).unwrap().gear);
        }
    }
}

#[test]
fn a_corrected_car_follows_the_servers_over_bumps_that_lift_its_wheels() {
    let [(mut server, car), (mut client, copy)] = [0.0, 5.0].map(|x| {
        let mut stage = Stage::new();
        stage.add(plane().fixed());
        (0..40).for_each(|n| _ = stage.add(cuboid([200.0, 0.1, 0.6]).at([0, 0, 10 + 7 * n]).fixed()));
        let car = add_car(&mut stage, Pose { position: Point::new(x, 0.0, 0.0), ..Pose::default() });
        (stage, car)
    });
    for steering in [0.03, -0.03, 0.3, -0.3].into_iter().cycle().take(12) {
        drive(&mut server, car, |input| (input.throttle, input.steering) = (0.8, steering));
        server.run(17);
        client.world.set_body_states(&[copy], &server.world.body_states(&[car]).unwrap()).unwrap();
        [&mut server, &mut client].into_iter().for_each(|stage| stage.run_for(1.0));
        assert_close(client.position(copy), server.position(car), 0.01);
    }
}

#[test]
fn a_corrected_character_goes_on_crouching_or_jumping_as_the_servers() {
    for (jump_speed, is_crouching) in [(0.0, 1), (5.0, 0)] {
        let [(mut server, player), (mut client, copy)] = server_and_client(|stage| add_character(stage, [0, 0, 0]));
        server.run_for(0.5);
        steer(&mut server, player, |input| {
            (input.velocity.x, input.jump_speed, input.is_crouching) = (3.0, jump_speed, is_crouching)
        });
        server.run(1);
        client.world.set_body_states(&[copy], &server.world.body_states(&[player]).unwrap()).unwrap();
        assert_eq!(client.world.body_bounds(copy), server.world.body_bounds(player));
        [&mut server, &mut client].into_iter().for_each(|stage| stage.run_for(0.7));
        assert_close(client.position(copy), server.position(player), 1e-4);
    }
}

#[test]
fn a_ragdoll_is_corrected_whole_and_what_sleeps_on_the_server_sleeps_on_the_client() {
    let [(mut server, bodies), (mut client, copies)] = server_and_client(|stage| {
        let (def, bones) = human(Pose { position: [0, 3, 0].point(), rotation: turn(Vec3::X, 1.0) }, 1.0);
        let root = add_ragdoll(stage, &def, &bones);
        stage.world.ragdoll_bones(root).unwrap().map(|bone| bone.body).collect::<Vec<_>>()
    });
    server.world.apply_impulse(bodies[4], Vec3::Y * 10.0, None).unwrap();
    for (seconds, then) in [(0.1, 0.3), (20.0, 1.0), (0.0, 1.0)] {
        server.run_for(seconds);
        client.world.set_body_states(&copies, &server.world.body_states(&bodies).unwrap()).unwrap();
        [&mut server, &mut client].into_iter().for_each(|stage| stage.run_for(then));
        bodies
            .iter()
            .zip(&copies)
            .for_each(|(&body, &copy)| assert_close(client.position(copy), server.position(body), 0.01));
        assert_eq!(client.is_awake(copies[0]), server.is_awake(bodies[0]));
        client.world.validate().unwrap();
    }
    assert!(!client.is_awake(copies[0]));
}

#[test]
fn bytes_that_do_not_fit_or_are_damaged_change_nothing() {
    let mut stage = Stage::new();
    let (car, plain) = (add_car(&mut stage, Pose::default()), stage.add(cube().at([9, 0, 0])));
    let bytes = stage.world.body_states(&[plain, car]).unwrap();
    stage.run(5);
    let hash = stage.world.hash();
    for bodies in [&[plain][..], &[plain, plain], &[car, car]] {
        assert_eq!(stage.world.set_body_states(bodies, &bytes).unwrap_err().cause(), Cause::Incompatible);
    }
    (0..bytes.len()).for_each(|cut| {
        assert_eq!(stage.world.set_body_states(&[plain, car], &bytes[..cut]).unwrap_err().cause(), Cause::Damaged)
    });
    assert_eq!(stage.world.hash(), hash);

    // With a fitting checksum, they are refused or leave a world that is whole.
    for (place, flip) in (24..bytes.len()).flat_map(|place| [(place, 0x01), (place, 0xff), (place, 0x7e)]) {
        let mut forged = bytes.clone();
        forged[place] ^= flip;
        let checksum = crc32fast::hash(&forged[24..]);
        forged[12..16].copy_from_slice(&checksum.to_le_bytes());
        if stage.world.set_body_states(&[plain, car], &forged).is_ok() {
            stage.run(1);
            stage.world.validate().unwrap();
        }
    }
}
