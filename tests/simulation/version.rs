//! Releases that share a simulation version give the same bits.

use dolmen_scenes::catalogue;
use dolmen_scenes::prelude::*;
use std::collections::HashMap;

const STEPS: usize = 45;

fn path() -> String {
    format!("{}/tests/samples/hashes-{SIMULATION_VERSION}.tsv", env!("CARGO_MANIFEST_DIR"))
}

/// FNV-1a over whole words, with the high bits folded down after each.
fn hash_of(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, word| {
        let mixed = (hash ^ word).wrapping_mul(0x100_0000_01b3);
        mixed ^ mixed >> 32
    })
}

fn bits(vector: impl Xyz) -> u64 {
    let Point { x, y, z } = vector.point();
    hash_of([x, y, z].map(f64::to_bits))
}

/// What a program sees of a step. Unlike `World::hash`, it does not depend on how the state is laid out.
fn motion_and_events(world: &World) -> u64 {
    let motion = world.bodies().map(|body| {
        let (Pose { position, rotation }, velocity) = (world.pose(body).unwrap(), world.velocity(body).unwrap());
        let rotation = hash_of([rotation.x, rotation.y, rotation.z, rotation.w].map(|part| part.to_bits().into()));
        let is_awake = world.is_awake(body).unwrap().into();
        hash_of([body.id, bits(position), rotation, bits(velocity.linear), bits(velocity.angular), is_awake])
    });
    let events = world.events().iter().map(|event| {
        let parties = [event.body_a.id, event.body_b.id, event.collider_a.id, event.collider_b.id];
        let numbers = [event.kind, event.material_a, event.material_b, event.speed.to_bits(), event.impulse.to_bits()];
        hash_of(parties.into_iter().chain(numbers.map(u64::from)).chain([bits(event.position), bits(event.normal)]))
    });
    hash_of(motion.chain(events).chain(world.broken_joints().iter().map(|joint| joint.id)))
}

/// Each scene's name, with its hashes under the default solver and under one of the others in turn.
fn hashes() -> impl Iterator<Item = (&'static str, String)> {
    let others = (0..solver_names().len() as u32).filter(|&solver| solver != SOLVER_AUTO).collect::<Vec<_>>();
    catalogue().map(move |scene| {
        let [own, other] = [SOLVER_AUTO, others[scene.name.len() % others.len()]].map(|solver| {
            let mut stage = scene.build(Size::Reduced);
            stage.world.set_solver(solver).unwrap();
            hash_of((0..STEPS).map(|_| {
                stage.run(1);
                motion_and_events(&stage.world)
            }))
        });
        (scene.name, format!("{own:016x}\t{other:016x}"))
    })
}

#[test]
#[ignore = "run it when the simulation version rises, and after each change of results until that is released"]
fn write_hashes() {
    std::fs::write(path(), hashes().map(|(name, hashes)| format!("{name}\t{hashes}\n")).collect::<String>()).unwrap();
}

/// A scene that is newer than the version has no line.
#[test]
fn results_change_only_with_the_simulation_version() {
    let text = std::fs::read_to_string(path()).unwrap();
    let mut recorded: HashMap<&str, &str> = text.lines().filter_map(|line| line.split_once('\t')).collect();
    assert!(!recorded.is_empty());
    for (name, hashes) in hashes() {
        if let Some(expected) = recorded.remove(name) {
            assert_eq!(hashes, expected, "{name} gives other bits, so SIMULATION_VERSION must rise");
        }
    }
    assert!(recorded.is_empty(), "{recorded:?} are no longer scenes");
}
