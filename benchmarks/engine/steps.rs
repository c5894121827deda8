//! Whole steps of the named scenes, and the edits that a game makes most.

use criterion::{Criterion, SamplingMode, Throughput};
use dolmen_scenes::prelude::*;
use dolmen_scenes::{Topic, find};

/// Steps differ in cost as a scene plays, so a sample is a whole run. An element is a step.
pub fn scenes(criterion: &mut Criterion) {
    for topic in [Topic::Benchmarks, Topic::Hard] {
        let mut group = criterion.benchmark_group(format!("step_{}", topic.name()));
        group.sampling_mode(SamplingMode::Flat);
        // The rays have a benchmark of their own, and their scene steps as the pile does.
        for scene in topic.scenes().filter(|scene| scene.name != "rays") {
            // The first step finds every pair.
            let untimed = scene.warm_up.max(1);
            let timed = scene.warm_up + scene.steps - untimed;
            let run = |_| {
                let mut stage = scene.build(Size::Full);
                stage.run(untimed);
                stage.run(timed)
            };
            group.throughput(Throughput::Elements(timed as u64));
            group.bench_function(scene.name, |bencher| bencher.iter_custom(|runs| (0..runs).map(run).sum()));
        }
    }
}

/// A whole step of 1,000 characters, without the calls that steer them.
pub fn characters(criterion: &mut Criterion) {
    criterion.bench_function("characters", |bencher| {
        let mut stage = find("crowd").unwrap().steps(1).play(Size::Full, SOLVER_AUTO);
        bencher.iter_custom(|steps| stage.run(steps as usize));
    });
}

/// Each edit is made in a world of 10,780 other bodies.
pub fn edits(criterion: &mut Criterion) {
    let (mut group, ball) = (criterion.benchmark_group("edit"), sphere(0.5).at([0, 30, 0]));
    let crowd = || find("many_pyramids").unwrap().steps(1).play(Size::Full, SOLVER_AUTO);
    group.bench_function("add_and_remove", |bencher| {
        let mut world = crowd().world;
        bencher.iter(|| {
            let body = world.add_body(&ball.body)?;
            world.add_collider(body, &ball.geometry, &ball.collider)?;
            world.remove_body(body)
        });
    });
    group.bench_function("disable_and_enable", |bencher| {
        let mut stage = crowd();
        let body = stage.add(ball.clone());
        bencher.iter(|| [false, true].map(|is_enabled| stage.world.set_body_enabled(body, is_enabled)));
    });
}
