//! Saving and restoring 1,000 moving bodies among 100,000 static ones, beside the step that they go with.

use criterion::Criterion;
use dolmen_scenes::prelude::*;
use std::ffi::CStr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Static cubes, with a moving body added after every hundredth. The moving ones lie in heaps of eight, and never sleep.
/// They lie either on the cubes or, which makes a step cheaper, on one slab above them.
fn level(is_on_slab: bool) -> Stage {
    let (mut stage, tile) = (Stage::new(), cube().fixed());
    if is_on_slab {
        stage.add(ground(800.0));
    }
    let depth = if is_on_slab { -20.0 } else { -0.5 };
    let shapes = [cube(), sphere(0.5), capsule(0.3, 0.3)];
    for index in 0..100_000 {
        stage.add(tile.clone().at([f64::from(index % 316), depth, f64::from(index / 316)]));
        if index % 100 == 0 {
            let (heap, place) = (index / 800, index / 100 % 8);
            let [x, z] = [(heap % 12, place % 2), (heap / 12, place / 2 % 2)]
                .map(|(heap, place)| 20.0 + 25.0 * f64::from(heap) + 1.05 * f64::from(place));
            let layer = f64::from(place / 4);
            let shape = &shapes[(index / 100) as usize % shapes.len()];
            stage.add(shape.clone().at([x + 0.2 * layer, 0.6 + 1.3 * layer, z + 0.1 * layer]));
        }
    }
    stage.run(60);
    stage
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

pub fn save_and_restore(criterion: &mut Criterion) {
    frames(criterion, "rollback_on_cubes", false);
    frames(criterion, "rollback_on_slab", true);
}

/// A round is a game's frame: step, save into a ring of eight, and every seventh time roll seven steps back.
fn frames(criterion: &mut Criterion, title: &str, is_on_slab: bool) {
    let (mut group, mut game) = (criterion.benchmark_group(title), None);
    for (part, name) in ["step", "save", "save_into", "restore"].into_iter().enumerate() {
        group.bench_function(name, |bencher| {
            let (world, ring, frame) = game.get_or_insert_with(|| {
                let mut world = level(is_on_slab).world;
                let ring: [Snapshot; 8] = std::array::from_fn(|_| world.save());
                (world, ring, 1)
            });
            let mut round = |_| loop {
                let step = timed(|| world.step(1.0 / 60.0));
                let slot = &mut ring[*frame];
                let save =
                    if name == "save" { timed(|| *slot = world.save()) } else { timed(|| world.save_into(slot)) };
                *frame = *frame % 7 + 1;
                let restore = (*frame == 1).then(|| timed(|| world.restore(&ring[0])));
                if let Some(time) = [Some(step), Some(save), Some(save), restore][part] {
                    break time;
                }
            };
            bencher.iter_custom(|rounds| (0..rounds).map(&mut round).sum());
        });
    }
}

/// What a view adds to each step.
pub fn publish(criterion: &mut Criterion) {
    let mut game = None;
    criterion.bench_function("rollback_on_cubes/publish", |bencher| {
        let (world, view) = game.get_or_insert_with(|| {
            let mut world = level(false).world;
            let view = world.view();
            (world, view)
        });
        let clock = Arc::new(PublishClock::default());
        world.set_profiler(Some(Box::new(Stopwatch(clock.clone()))));
        bencher.iter_custom(|rounds| {
            for _ in 0..rounds {
                world.step(1.0 / 60.0).unwrap();
                view.refresh();
            }
            std::mem::take(&mut clock.lock().unwrap().1)
        });
    });
}

/// When the last stage began, and the time spent in publishing.
type PublishClock = Mutex<(Option<Instant>, Duration)>;

struct Stopwatch(Arc<PublishClock>);

impl Profiler for Stopwatch {
    fn begin(&self, _: &'static CStr) -> u64 {
        self.0.lock().unwrap().0 = Some(Instant::now());
        0
    }

    fn end(&self, name: &'static CStr, _: u64) {
        if let (Some(start), spent) = &mut *self.0.lock().unwrap()
            && name == c"publish"
        {
            *spent += start.elapsed();
        }
    }
}
