//! Recordings replay to the same hashes.

use dolmen_scenes::features::skeleton::{human, running};
use dolmen_scenes::prelude::*;
use std::sync::{Arc, Mutex};

#[derive(Clone, Default)]
struct File(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for File {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The hash after each step, and whether the replay said that it had diverged.
fn replay(mut bytes: &[u8], mut meddle: impl FnMut(&mut World)) -> (Vec<u64>, bool) {
    let (mut world, mut hashes, mut has_diverged) = (World::new(&WorldDef::default()).unwrap(), Vec::new(), false);
    loop {
        let progress = world.replay(bytes).unwrap();
        (bytes, has_diverged) = (&bytes[progress.used as usize..], has_diverged || progress.has_diverged == 1);
        if progress.has_step == 0 {
            return (hashes, has_diverged);
        }
        meddle(&mut world);
        world.step(progress.step).unwrap();
        hashes.push(world.hash());
    }
}

/// A game under way on two threads: edits at once and from a buffer, a callback, steps of two lengths and rollbacks.
fn play() -> (Vec<u8>, Vec<u64>) {
    let mut stage = Stage::new();
    stage.configure(|def| def.thread_count = 2);
    stage.add(terrain(60, 1.0, |x, z| 0.1 * libm::sinf(x) * libm::cosf(z)).flags(COLLIDER_CALLBACK));
    let car = dolmen_scenes::features::vehicles::add_car(
        &mut stage,
        Pose { position: [8.0, 0.3, 0.0].point(), ..Pose::default() },
    );
    let calls = std::sync::atomic::AtomicU32::new(0);
    stage.world.set_contact_filter(Some(Box::new(move |contact| {
        // It need not answer the same question alike.
        contact.friction = 0.1 * (calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) % 7) as f32;
        contact.restitution = (contact.user_data_b % 3) as f32 * 0.3;
        contact.user_data_b != 7
    })));
    stage.run(10);
    let (file, mut commands, mut random) = (File::default(), stage.world.command_buffer(), Random::new(1));
    let (mut world, mut hashes) = (stage.world.record(Box::new(file.clone())), Vec::new());
    let (def, bones) = human(Pose { position: [-5, 1, 0].point(), ..Pose::default() }, 1.0);
    let (ragdoll, mut drive) = (world.edit().add_ragdoll(&def, &bones).unwrap(), RagdollDrive::default());
    drive.mode = RAGDOLL_POWERED;
    world.edit().set_ragdoll_drive(ragdoll, 0, &drive).unwrap();
    let player = world
        .edit()
        .add_character(&CharacterDef::default(), &Pose { position: [0, 1, 5].point(), ..Pose::default() })
        .unwrap();
    let mut saved = world.save();
    for step in 0..120 {
        let part = hull(&[(); 8].map(|()| random.vector(-0.3, 0.3))).at([
            random.range(-2.0, 2.0),
            1.0,
            random.range(-2.0, 2.0),
        ]);
        let to: &mut dyn Edit = if step % 2 == 0 { &mut commands } else { world.edit() };
        let body = to.add_body(&part.body).unwrap();
        let part = part.with_collider(|def| def.user_data = step);
        to.add_collider(body, &part.geometry, &part.collider).unwrap();
        to.set_body_name(body, &Name::new("rock")).unwrap();
        commands.submit().unwrap();
        assert!(world.edit().set_linear_velocity(car, Vec3::X * f32::NAN).is_err());
        world.edit().set_ragdoll_targets(ragdoll, &running(&bones, step as f32 / 60.0)).unwrap();
        world.edit().move_character(player, 0.01).unwrap();
        match step {
            20 => world.edit().set_fluid(Some(&FluidDef::default())).unwrap(),
            40 => world.edit().apply_explosion(&ExplosionDef::default()).unwrap(),
            50 => saved = world.save(),
            55 => world.edit().set_poses(&[car], &|_| Pose { position: [9, 2, 0].point(), ..Pose::default() }).unwrap(),
            61 | 71 => world.restore(&saved),
            _ => {}
        }
        world.step(if step % 5 == 0 { 0.01 } else { 1.0 / 60.0 }).unwrap();
        hashes.push(world.hash());
    }
    world.stop().1.unwrap();
    let bytes = file.0.lock().unwrap().clone();
    (bytes, hashes)
}

#[test]
fn a_recording_replays_to_the_same_hashes_and_tells_when_it_does_not() {
    let (bytes, hashes) = play();
    assert_eq!(replay(&bytes, |_| {}), (hashes.clone(), false));
    assert!(replay(&bytes, |world| world.set_param(PARAM_SUBSTEPS, 3.0).unwrap()).1);

    // As a crash leaves it.
    let (early, has_diverged) = replay(&bytes[..bytes.len() / 10 * 9], |_| {});
    assert!(!has_diverged && (80..120).contains(&early.len()) && hashes.starts_with(&early[..early.len() - 1]));
    let mut world = World::new(&WorldDef::default()).unwrap();
    assert_eq!(world.replay(&bytes[1..]).unwrap_err().cause(), Cause::Damaged);
}

#[test]
fn a_file_that_fills_up_is_reported_and_stops_nothing() {
    struct Full;
    impl std::io::Write for Full {
        fn write(&mut self, _: &[u8]) -> std::io::Result<usize> {
            Err(std::io::ErrorKind::StorageFull.into())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let mut world = World::new(&WorldDef::default()).unwrap().record(Box::new(Full));
    world.step(0.01).unwrap();
    assert_eq!(world.stop().1.unwrap_err().cause(), Cause::File);
}
