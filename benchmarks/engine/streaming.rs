//! Loading and unloading part of a level while the world runs.

use criterion::{BenchmarkId, Criterion, SamplingMode};
use dolmen_scenes::find;
use dolmen_scenes::prelude::*;
use std::time::{Duration, Instant};

/// A district of static boxes joins or leaves the 110,000 bodies of `sleepy_world`. Each time includes the next step.
pub fn static_colliders(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("static_colliders");
    group.sampling_mode(SamplingMode::Flat);
    let mut stage = None;
    for count in [10_000, 100_000] {
        for (phase, name) in ["add", "remove"].into_iter().enumerate() {
            group.bench_function(BenchmarkId::new(name, count), |bencher| {
                let stage =
                    stage.get_or_insert_with(|| find("sleepy_world").unwrap().steps(0).play(Size::Full, SOLVER_AUTO));
                bencher.iter_custom(|runs| (0..runs).map(|_| come_and_go(&mut stage.world, count)[phase]).sum());
            });
        }
    }
}

fn come_and_go(world: &mut World, count: u32) -> [Duration; 2] {
    let (mut tile, mut bodies) = (cuboid([2, 1, 2]).fixed(), Vec::with_capacity(count as usize));
    let start = Instant::now();
    for n in 0..count {
        tile.body.pose.position = [f64::from(401 + 2 * (n / 100)), -0.5, f64::from(2 * (n % 100))].point();
        let body = world.add_body(&tile.body).unwrap();
        world.add_collider(body, &tile.geometry, &tile.collider).unwrap();
        bodies.push(body);
    }
    world.step(1.0 / 60.0).unwrap();
    let added = start.elapsed();
    bodies.into_iter().for_each(|body| world.remove_body(body).unwrap());
    world.step(1.0 / 60.0).unwrap();
    [added, start.elapsed() - added]
}
