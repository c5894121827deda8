//! Seeded runs of the model-based test, which `dolmen_model` describes.

use dolmen_model::{Choices, Tally, run};
use dolmen_scenes::Random;

#[test]
fn random_valid_and_invalid_calls_match_the_model() {
    let mut total = Tally::new();
    for seed in 0..100 {
        println!("seed {seed}");
        for (name, [accepted, refused]) in run(Choices::seeded(seed, 600)) {
            let sums = total.entry(name).or_default();
            *sums = [sums[0] + accepted, sums[1] + refused];
        }
    }
    println!("{total:?}");
    let edits =
        include_str!("../../src/world/commands/edits.rs").lines().filter_map(|line| line.strip_prefix("    fn "));
    for name in edits.map(|row| row.split('(').next().unwrap()).chain(["command", "query", "step"]) {
        assert!(
            total.get(name).is_some_and(|counts| !counts.contains(&0)),
            "{name} should be both accepted and refused"
        );
    }
    assert!(["sleep", "restore", "view"].iter().all(|name| total[name][0] > 50));
}

#[test]
fn any_bytes_drive_a_run() {
    let mut random = Random::new(1);
    for length in [0, 1, 40, 4000] {
        let bytes: Vec<u8> = (0..length).map(|_| random.bits() as u8).collect();
        [&bytes, &vec![0; length], &vec![255; length]].into_iter().for_each(|bytes| _ = run(Choices::Bytes(bytes)));
    }
}
