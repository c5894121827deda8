use super::prelude::*;
use std::{ops::Range, time::Instant};

/// Half the inner width of the bin.
const BIN: f32 = 13.5;
const LOOSE: Range<usize> = 5..8005;

/// It fits in a sphere of radius 0.61.
pub fn random_shape(rng: &mut Rng) -> Shape {
    match rng.below(4) {
        0 => Shape::Box { half: rng.vector(0.25, 0.35) },
        1 => Shape::Sphere { radius: rng.range(0.25, 0.5) },
        2 => Shape::Capsule { half_length: rng.range(0.15, 0.25), radius: rng.range(0.2, 0.25) },
        _ => {
            let (count, radii) = (12 + rng.below(9), rng.vector(0.35, 0.5));
            let point = |k: u64| {
                let y = 1.0 - (2 * k + 1) as f32 / count as f32;
                let (sin, cos) = (2.399_963 * k as f32).sin_cos();
                let ring = (1.0 - y * y).sqrt();
                radii * vec3(ring * cos, y, ring * sin)
            };
            Shape::Hull { points: (0..count).map(point).collect() }
        }
    }
}

fn settle(run: &Run) -> Sim {
    let mut scene = Scene::default();
    scene.add(Body::ground(200.0));
    for side in [-1.0, 1.0] {
        scene.add(Body::cuboid(vec3(2.0, 30.0, 31.0), vec3(side * (BIN + 1.0), 15.0, 0.0)).kind(Kind::Static));
        scene.add(Body::cuboid(vec3(31.0, 30.0, 2.0), vec3(0.0, 15.0, side * (BIN + 1.0))).kind(Kind::Static));
    }
    let mut rng = Rng(1);
    for n in 0..LOOSE.len() {
        let cell = vec3((n % 20) as f32 - 9.5, (n / 400) as f32 + 0.8, (n / 20 % 20) as f32 - 9.5);
        scene.add(Body::new(random_shape(&mut rng), 1.25 * cell).turned(rng.rotation()));
    }
    let mut sim = run.start("-", scene);
    sim.advance(run.steps(400));
    sim
}

pub fn pile(run: &Run) {
    let sim = settle(run);
    sim.report_speed();
    let inside = |p: &Vec3| p.x.abs() < BIN && p.z.abs() < BIN && p.y > 0.0 && p.y < 30.0;
    let heights: Vec<f32> = LOOSE.map(|body| sim.position(body)).filter(inside).map(|p| p.y).collect();
    sim.report("escaped", (LOOSE.len() - heights.len()) as f32);
    sim.report("mean_speed_mm_s", 1e3 * sim.mean_speed(LOOSE));
    sim.report("mean_height_m", mean(heights));
}

pub fn rays(run: &Run) {
    let sim = settle(run);
    let mut rng = Rng(2);
    let mut point = |y| vec3(rng.range(-13.0, 13.0), y, rng.range(-13.0, 13.0));
    let mut ray = || {
        let origin = point(12.0);
        (origin, (point(0.0) - origin).normalize())
    };
    let rays: Vec<_> = (0..100_000).map(|_| ray()).collect();
    for _ in 0..5 {
        let (mut hits, mut total) = (0, 0.0);
        let mut times = Vec::new();
        for batch in rays.chunks(1000) {
            let clock = Instant::now();
            for distance in batch.iter().filter_map(|&(origin, direction)| sim.engine.cast_ray(origin, direction, 50.0))
            {
                hits += 1;
                total += f64::from(distance);
            }
            times.push(clock.elapsed().as_secs_f64() * 1e9 / batch.len() as f64);
        }
        // The passes merge as repeats do.
        sim.report_times("mean", "ns_per_ray", times);
        sim.report("hits", hits as f32);
        sim.report("mean_distance_m", total as f32 / hits as f32);
    }
}
