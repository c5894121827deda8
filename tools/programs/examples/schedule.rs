//! Simulates a scene's steps on more cores than this machine has.
//!
//! The world asks for jobs that never come, so one thread does the blocks that many would, and times each. The blocks are then
//! dealt out as the scheduler deals them, with a barrier after each run. Memory bandwidth is left out.

use dolmen_scenes::find;
use dolmen_scenes::prelude::*;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::CStr;
use std::sync::{Arc, Mutex};
use std::time::Instant;

const WORKERS: [usize; 2] = [8, 16];
/// Seconds: a few trips of a cache line between cores, to offer a run of blocks and to learn that it is over.
const BARRIER: f64 = 0.5e-6;

#[derive(Default)]
struct Times {
    /// The stage that the step is in, since when, and the seconds of each block of the run in hand.
    stage: Option<(&'static CStr, Instant)>,
    blocks: Vec<(usize, f64)>,
    /// By stage: the seconds that it took, and that it would have on the workers.
    totals: BTreeMap<&'static CStr, [f64; 2]>,
    runs: Vec<Vec<(usize, f64)>>,
}

struct Recorder(Arc<Mutex<Times>>, usize);

impl Profiler for Recorder {
    fn begin(&self, name: &'static CStr) -> u64 {
        self.0.lock().unwrap().stage = Some((name, Instant::now()));
        0
    }

    fn end(&self, _: &'static CStr, _: u64) {
        let Times { stage, blocks, totals, runs } = &mut *self.0.lock().unwrap();
        let Some((name, start)) = stage.take() else { return };
        let (seconds, [alone, shared]) = (start.elapsed().as_secs_f64(), totals.entry(name).or_default());
        runs.push(std::mem::take(blocks));
        let saving = |run: Vec<(usize, f64)>| run.iter().map(|block| block.1).sum::<f64>() - makespan(run, self.1);
        (*alone, *shared) = (*alone + seconds, *shared + seconds - runs.drain(..).map(saving).sum::<f64>());
    }

    fn run_block(&self, block: usize, work: &dyn Fn()) {
        let start = Instant::now();
        work();
        let seconds = start.elapsed().as_secs_f64();
        let Times { blocks, runs, .. } = &mut *self.0.lock().unwrap();
        if block == 0 {
            runs.push(std::mem::take(blocks));
        }
        blocks.push((block, seconds));
    }
}

/// Each worker takes its own share from the front, and then the others' from the back.
fn makespan(mut blocks: Vec<(usize, f64)>, workers: usize) -> f64 {
    blocks.sort_unstable_by_key(|block| block.0);
    let end_of = |seats: usize| (blocks.len() * seats).div_ceil(workers);
    let share = |seat: usize| blocks[end_of(seat)..end_of(seat + 1)].iter().map(|block| block.1).collect();
    let (mut shares, mut clocks): (Vec<VecDeque<f64>>, _) = ((0..workers).map(share).collect(), vec![0.0_f64; workers]);
    for _ in &blocks {
        let seat = (0..workers).min_by(|&a, &b| clocks[a].total_cmp(&clocks[b])).unwrap_or(0);
        let own = shares[seat].pop_front();
        clocks[seat] +=
            own.or_else(|| (1..workers).find_map(|next| shares[(seat + next) % workers].pop_back())).unwrap_or(0.0);
    }
    if blocks.is_empty() { 0.0 } else { BARRIER + worst(clocks) }
}

/// A kinematic paddle stirs 2,500 cubes in a bin.
fn mixer(stage: &mut Stage, random: &mut Random) {
    stage.add(ground(200.0));
    for wall in [-7.0, 7.0] {
        stage.add(cuboid([2, 60, 16]).at([wall, 30.0, 0.0]).fixed());
        stage.add(cuboid([16, 60, 2]).at([0.0, 30.0, wall]).fixed());
    }
    stage.add(cuboid([10.0, 1.2, 0.4]).at([0.0, 0.6, 0.0]).kinematic().spinning(Vec3::Y));
    for n in 0..2500 {
        let place = vec3((n % 16) as f32 - 7.5, (n / 256) as f32 + 2.4, (n / 16 % 16) as f32 - 7.5);
        stage.add(cuboid([0.4; 3]).at(place * 0.72).turned(random.rotation()));
    }
}

/// 2,000 mixed shapes bounce on a coarse, hilly mesh.
fn hillside(stage: &mut Stage, random: &mut Random) {
    stage.enable_sleep();
    stage.add(terrain(100, 2.5, |x, z| 4.0 * libm::sinf(x / 7.0) * libm::cosf(z / 5.0)).restitution(0.5));
    for n in 0..2000 {
        let place = vec3(7.0 * (n % 20) as f32 - 66.5, 8.0 + 2.5 * (n / 400) as f32, 7.0 * (n / 20 % 20) as f32 - 66.5);
        stage.add(random_shape(random).at(place).turned(random.rotation()).restitution(0.5));
    }
}

fn build(name: &str) -> Option<(Stage, usize)> {
    let mut stage = Stage::new();
    match name {
        "mixer" => mixer(&mut stage, &mut Random::new(1)),
        "hillside" => hillside(&mut stage, &mut Random::new(1)),
        _ => return find(name).map(|scene| (scene.build(Size::Full), scene.steps)),
    }
    Some((stage, 300))
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    for name in std::env::args().skip(1) {
        for workers in WORKERS {
            let (mut stage, steps) = build(&name).ok_or(format!("there is no scene {name}"))?;
            stage.configure(|def| def.thread_count = workers as u32);
            stage.world.set_job_system(Some(Box::new(|_, _| {})));
            // The first step finds every pair.
            stage.step();
            let times = Arc::<Mutex<Times>>::default();
            stage.world.set_profiler(Some(Box::new(Recorder(times.clone(), workers))));
            stage.run(steps - 1);
            let (totals, milliseconds) = (&times.lock().unwrap().totals, 1e3 / (steps - 1) as f64);
            let [alone, shared] =
                [0, 1].map(|which| milliseconds * totals.values().map(|total| total[which]).sum::<f64>());
            println!(
                "{name}: {alone:.2} ms, and {shared:.2} on {workers} simulated workers: {:.1} times",
                alone / shared
            );
            for (stage, [alone, shared]) in totals.iter().filter(|(_, total)| total[0] * milliseconds > 0.005) {
                println!("    {stage:?}: {:.2}, {:.2}", alone * milliseconds, shared * milliseconds);
            }
        }
    }
    Ok(())
}
