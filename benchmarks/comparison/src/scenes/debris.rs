//! A burst of eight pieces over a terrain in every step. Each piece is removed four seconds later.

use super::pile::random_shape;
use super::prelude::*;
use super::ragdolls::{height, terrain};
use std::collections::VecDeque;

const BURST: usize = 8;
const LIFE_STEPS: usize = 240;

pub fn debris(run: &Run) {
    let mut scene = Scene { sleep: true, spare: BURST * LIFE_STEPS, ..Default::default() };
    scene.add(terrain());
    let mut sim = run.start("-", scene);
    let mut rng = Rng(6);
    let mut live = VecDeque::new();
    let (mut under, mut last_speeds) = (0, Vec::new());
    for step in 0..run.steps(420) {
        if step >= LIFE_STEPS {
            for piece in live.drain(..BURST) {
                let p = sim.position(piece);
                under += usize::from(p.y < height(p.x, p.z));
                last_speeds.push(sim.speed(piece));
                sim.remove(piece);
            }
        }
        // A sunflower's spiral keeps each burst clear of those just before it.
        let (sin, cos) = (2.399_963 * step as f32).sin_cos();
        let centre = 20.0 * (0.1 + 0.9 * (0.137 * step as f32).fract()).sqrt() * vec3(cos, 0.0, sin) + 4.0 * Vec3::Y;
        let shape = random_shape(&mut rng);
        for n in 0..BURST {
            let corner = vec3((n & 1) as f32, (n >> 1 & 1) as f32, (n >> 2) as f32) - 0.5;
            let piece = Body::new(shape.clone(), centre + 1.25 * corner).turned(rng.rotation());
            live.push_back(sim.add(piece.moving(rng.range(2.0, 6.0) * corner, rng.vector(-4.0, 4.0))));
        }
        sim.step();
    }
    sim.report_speed();
    sim.report("under_terrain", under as f32);
    sim.report("last_speed_mm_s", 1e3 * mean(last_speeds));
}
