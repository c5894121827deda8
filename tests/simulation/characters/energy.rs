//! Seeded random walking over kerbs, stairs, rubble and crowds gains no energy that legs or gravity did not supply.

use super::*;

#[test]
fn stones_that_spin_underfoot_do_not_whirl_it_along() {
    for (seed, (mass, pace)) in (0..).zip([(0.5, 6.0), (5.0, 2.0), (5.0, 6.0), (40.0, 6.0)]) {
        let (mut stage, mut random) = (Stage::new(), Random::new(seed));
        let character = character_on_ground(&mut stage);
        for _ in 0..120 {
            let corners: Vec<Vec3> = (0..14).map(|_| random.vector(-0.13, 0.13)).collect();
            stage.add(hull(&corners).mass(mass).at([random.range(-0.8, 0.8), 0.3, random.range(2.0, 10.0)]));
        }
        stage.run_for(2.0);
        walk(&mut stage, character, [0.0, 0.0, pace]);
        let mut last = stage.position(character);
        stage.watch(12.0 / pace as f32, |stage| {
            let speed =
                60.0 * horizontal(stage.position(character) - std::mem::replace(&mut last, stage.position(character)));
            assert!(speed < pace + 1.0, "{speed} m/s on stones of {mass} kg");
        });
    }
}

#[test]
fn random_walking_is_no_faster_or_higher_than_legs_and_a_fall_allow() {
    for (seed, count) in (0..24).zip([1, 1, 9].into_iter().cycle()) {
        let (mut stage, mut random) = (Stage::new(), Random::new(seed));
        stage.add(ground(60.0));
        for n in 0..60 {
            let (place, yaw) = (random.vector(-6.0, 6.0), turn(Vec3::Y, random.range(0.0, PI)));
            match n % 6 {
                0 => {
                    _ = stage
                        .add(cuboid([3.0, random.range(0.1, 0.5), 0.5]).at([place.x, 0.0, place.z]).turned(yaw).fixed())
                }
                1 if n < 30 => (1..4).for_each(|stair| {
                    stage.add(
                        cuboid([3.0 - 0.7 * stair as f32, 0.3 * stair as f32, 1.5])
                            .at([place.x, 0.0, place.z])
                            .turned(yaw)
                            .fixed(),
                    );
                }),
                _ => {
                    _ = stage.add(
                        cuboid(random.vector(0.1, 0.45))
                            .density(random.range(100.0, 2500.0))
                            .at([place.x, 1.0, place.z])
                            .turned(yaw),
                    )
                }
            }
        }
        stage.run_for(2.0);
        let crowd: Vec<Body> = (0..count).map(|n| add_character(&mut stage, [n % 3 - 1, 1, n / 3 - 1])).collect();
        let (pace, jump, mut footing) = (4.0, 4.0, [(1.0, 0.0); 9]);
        // One in a crowd may also be carried by another's legs.
        let legs = if count == 1 { 1.0 } else { 2.0 };
        for _ in 0..30 {
            for &character in &crowd {
                let way = (random.vector(-5.0, 5.0) - stage.position(character).to_f32()).cross(Vec3::Y);
                let (velocity, jumps) = (Vec3::Y.cross(way).normalized() * pace as f32, random.below(4) == 0);
                steer(&mut stage, character, |input| {
                    (input.velocity, input.jump_speed) = (velocity, if jumps { jump as f32 } else { 0.0 })
                });
            }
            stage.watch(0.5, |stage| {
                for (&character, (footing, climb)) in crowd.iter().zip(&mut footing) {
                    let (height, velocity) = (stage.position(character).y, stage.velocity(character));
                    if is_grounded(stage, character) {
                        (*footing, *climb) = (height, velocity.y.clamp(0.0, pace));
                    }
                    // The energy of the jump and of the run, which a slope can turn upward, as a height. A jump adds
                    // its speed to that of a climb.
                    let supplied = (legs * legs * (jump * jump + pace * pace) + 2.0 * jump * *climb) / (2.0 * GRAVITY);
                    let peak = height - *footing + velocity.y * velocity.y.abs() / (2.0 * GRAVITY);
                    assert!(peak < supplied, "seed {seed}: {peak} m high");
                    assert!(horizontal(velocity) < (legs + 0.5) * pace, "seed {seed}: {velocity:?}");
                }
            });
        }
        crowd.iter().for_each(|&character| steer(&mut stage, character, |input| *input = CharacterInput::default()));
        stage.run_for(5.0);
        assert!(crowd.iter().all(|&character| stage.speed(character) < 0.1), "seed {seed}");
    }
}
