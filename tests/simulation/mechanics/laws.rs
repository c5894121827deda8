//! Each law on scenes drawn from a few seeds, with sizes from 3 cm to 3 m and loads of up to 10,000 parts.

use crate::support::*;
use dolmen_scenes::Random;
use dolmen_scenes::prelude::*;

const SEEDS: u64 = 6;

fn each_seed(law: impl Fn(&mut Stage, &mut Random, u64)) {
    for seed in 0..SEEDS {
        println!("seed {seed}");
        law(&mut Stage::new(), &mut Random::new(seed), seed);
    }
}

fn log_range(random: &mut Random, low: f32, high: f32) -> f32 {
    libm::expf(random.range(libm::logf(low), libm::logf(high)))
}

struct Structure {
    parts: Vec<Body>,
    /// How far a part may stray, in metres: 1 mm, 2% of a part and 0.2% of the height.
    bound: f64,
}

/// A tower, a pyramid or a brick wall on y = 0, with a load on top.
fn structure(stage: &mut Stage, random: &mut Random, kind: u64) -> Structure {
    let (size, load, rows) = (log_range(random, 0.03, 3.0), log_range(random, 1.0, 1000.0), 3 + random.below(6));
    let (height, mut parts) = (size * random.range(0.4, 1.0), Vec::new());
    let brick = cuboid([size, height, size]);
    for row in 0..rows {
        let count = [1, rows - row, 5 - row % 2][kind as usize % 3];
        for place in 0..count {
            let x = 1.01 * size * (place as f32 - 0.5 * (count - 1) as f32);
            parts.push(stage.add(brick.clone().at([x, height * (row as f32 + 0.5), 0.0])));
        }
    }
    parts.push(stage.add(brick.at([0.0, height * (rows as f32 + 0.5), 0.0]).density(1000.0 * load)));
    Structure { parts, bound: f64::from(1e-3 + 0.02 * size + 0.002 * height * rows as f32) }
}

/// Bars along x from the origin, joined end to end. The last is the load. Returns them and their span.
fn chain(stage: &mut Stage, random: &mut Random, kind: u32, mut last: Option<Body>) -> (Vec<Body>, f64) {
    let (size, load, count) = (log_range(random, 0.03, 3.0), log_range(random, 1.0, 1e4), 3 + random.below(12));
    let bars = (0..count).map(|index| {
        let density = if index + 1 == count { 1000.0 * load } else { 1000.0 };
        let bar = cuboid([size, 0.3 * size, 0.3 * size]).at([size * (index as f32 + 0.5), 0.0, 0.0]);
        let bar = stage.add(bar.density(density).group(1));
        if let Some(last) = last.replace(bar) {
            stage.join(kind, last, bar, [size * index as f32, 0.0, 0.0], Vec3::Z);
        }
        bar
    });
    (bars.collect(), f64::from(size) * count as f64)
}

fn total_mass(stage: &Stage) -> f64 {
    stage.dynamic_bodies().map(|body| stage.mass(body)).sum()
}

#[test]
fn what_statics_holds_up_stands_and_then_sleeps() {
    each_seed(|stage, random, seed| {
        stage.add(plane().fixed());
        let Structure { parts, bound } = structure(stage, random, seed);
        stage.run_for(1.0);
        stage.watch(8.0, |stage| {
            parts.iter().for_each(|&part| assert_close(stage.displacement(part), Vec3::ZERO, bound))
        });
        stage.enable_sleep();
        stage.run_for(3.0);
        assert!(!parts.iter().any(|&part| stage.is_awake(part)));
    });
}

#[test]
fn an_assembly_adrift_keeps_its_momentum_and_gains_no_energy() {
    each_seed(|stage, random, seed| {
        stage.set_gravity(Vec3::ZERO);
        let (bars, span) = chain(stage, random, [JOINT_FIXED, JOINT_HINGE, JOINT_BALL][seed as usize % 3], None);
        stage.set_velocity(bars[0], random.vector(-1.0, 1.0) * span as f32, Vec3::ZERO);
        let (momentum, energy) = (stage.momentum(), stage.energy());
        stage.watch(5.0, |stage| {
            assert_close(stage.momentum(), momentum, 0.01 * momentum.length());
            assert!(stage.energy() < 1.05 * energy);
            assert!(stage.worst_gap() < 1e-3 + 0.02 * span / bars.len() as f64);
        });
    });
}

#[test]
fn a_beam_carries_its_load_and_a_chain_swings_it() {
    each_seed(|stage, random, seed| {
        let kind = [JOINT_FIXED, JOINT_BALL][seed as usize % 2];
        let (bars, span) = chain(stage, random, kind, Some(WORLD));
        let (load, bound) = (bars[bars.len() - 1], 1e-3 + 0.01 * span);
        let (energy, swing) = (stage.energy(), total_mass(stage) * GRAVITY * span);
        stage.watch(4.0, |stage| {
            assert!(stage.position(load).length() < stage.start(load).position.length() + bound);
            assert!(kind == JOINT_BALL || stage.displacement(load).length() < bound);
            assert!(stage.energy() < energy + 0.05 * swing);
        });
    });
}

#[test]
fn a_blow_keeps_momentum_and_adds_no_energy() {
    each_seed(|stage, random, seed| {
        stage.set_gravity(Vec3::ZERO);
        let Structure { parts, .. } = structure(stage, random, seed);
        let size = 2.0 * stage.position(parts[0]).y as f32;
        let ball = sphere(size).at([0.0, size, -4.0 * size]).moving([0.0, 0.0, 10.0 * size]);
        stage.add(ball.density(log_range(random, 100.0, 1e5)).restitution(random.range(0.0, 1.0)));
        let (momentum, energy) = (stage.momentum(), stage.energy());
        stage.watch(1.5, |stage| {
            assert_close(stage.momentum(), momentum, 0.01 * momentum.length());
            assert!(stage.energy() < 1.05 * energy, "{} J from {energy} J", stage.energy());
        });
        assert!(stage.mean_speed(&parts) > 0.0);
    });
}

#[test]
fn a_loaded_structure_falls_freely_once_its_support_is_gone() {
    each_seed(|stage, random, seed| {
        let floor = stage.add(plane().fixed());
        let Structure { parts, .. } = structure(stage, random, seed);
        stage.run_for(1.0);
        stage.world.remove_body(floor).unwrap();
        stage.run_for(1.0);
        assert_share(stage.momentum().y, -GRAVITY * total_mass(stage), 0.01);
        parts.iter().for_each(|&part| assert_close(stage.velocity(part), [0.0, -GRAVITY, 0.0], 0.05 * GRAVITY));
    });
}

#[test]
fn distant_islands_change_no_bit_of_a_swing() {
    each_seed(|alone, random, seed| {
        let mut crowded = Stage::new();
        let [load, twin] = [&mut *alone, &mut crowded].map(|stage| {
            let (bars, _) = chain(stage, &mut random.clone(), JOINT_BALL, Some(WORLD));
            bars[bars.len() - 1]
        });
        for index in 0..10 + 10 * seed {
            let at = |y: f32| [200.0 + 3.0 * index as f32, y, 0.0];
            crowded.add(cube().at(at(-0.5)).fixed());
            crowded.add(cube().at(at(0.5)).mass(1.0));
            crowded.add(cube().at(at(1.6)).mass(log_range(random, 10.0, 1e5)));
        }
        alone.run_for(2.0);
        crowded.run_for(2.0);
        assert_eq!(alone.position(load), crowded.position(twin));
    });
}

/// A heap in a small space, with all that is solved in some order: hubs, welds, trees, loops and great loads.
fn jumble(stage: &mut Stage, random: &mut Random, x: f32) -> Vec<Body> {
    let first = stage.bodies.len();
    for tile in [-2.0, 2.0] {
        stage.add(cuboid([4.0, 1.0, 8.0]).at([x + tile, -0.5, 0.0]).fixed());
    }
    stage.add(cuboid([3.0, 0.1, 3.0]).at([x, 0.05, 0.0]));
    for place in 0..30 {
        stage.add(cuboid([0.3; 3]).at([x - 1.0 + 0.4 * (place % 6) as f32, 0.25, 0.4 * (place / 6) as f32 - 1.0]));
    }
    for figure in 0..8 {
        let (origin, kind) = (Vec3::new(x + random.range(-2.5, 1.5), 1.0 + 0.5 * figure as f32, 0.0), figure % 4);
        let mut last = None;
        for at in (0..4).map(|link| origin + Vec3::X * (0.35 * link as f32)) {
            let link = stage.add(cuboid([0.3, 0.15, 0.2]).at(at).density(log_range(random, 100.0, 1e5)));
            if let (Some(last), Some(&kind)) = (last.replace(link), [JOINT_FIXED, JOINT_BALL, JOINT_HINGE].get(kind)) {
                stage.join(kind, last, link, at - Vec3::X * 0.175, Vec3::Z);
            }
        }
    }
    stage.add(cuboid([0.3; 3]).at([x - 3.0, 0.15, 3.0]).mass(1.0));
    stage.add(cuboid([0.3; 3]).at([x - 3.0, 0.8, 3.05]).mass(1e4));
    stage.add(sphere(0.2).at([x, 0.2, -3.9]).moving([0.0, 0.0, 0.9]).mass(200.0));
    stage.bodies[first..].to_vec()
}

#[test]
fn distant_heaps_that_sleep_and_wake_change_no_bit_of_another() {
    each_seed(|alone, random, seed| {
        let (mut crowded, own) = (Stage::new(), random.clone());
        let bodies = jumble(alone, random, 0.0);
        jumble(&mut crowded, random, -50.0);
        let twins = jumble(&mut crowded, &mut own.clone(), 0.0);
        (0..seed % 3).for_each(|other| _ = jumble(&mut crowded, random, 50.0 * (other + 1) as f32));
        for stage in [&mut *alone, &mut crowded] {
            stage.enable_sleep();
            stage.run_for(5.0);
        }
        bodies.iter().zip(twins).for_each(|(&body, twin)| assert_eq!(alone.pose(body), crowded.pose(twin)));
    });
}
