//! Simulates a scene's steps on more cores than this machine has.
//!
//! The world asks for jobs that never come, so one thread does the blocks that many would, and times each. The blocks are then
//! dealt out as the scheduler deals them, with a barrier after each run. Memory bandwidth is left out. The gain is over a
//! twin of the world that has one thread, and so pays neither for the cutting nor for the clock.

use dolmen_scenes::find;
use dolmen_scenes::prelude::*;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::CStr;
use std::sync::{Arc, Mutex};
use std::time::Instant;

const WORKERS: [usize; 3] = [1, 8, 16];
/// Seconds: a few trips of a cache line between cores, to offer a run of blocks and to learn that it is over.
const BARRIER: f64 = 0.5e-6;
/// The twins take turns of this many steps: few enough that both meet the machine at one speed.
const TURN: usize = 10;
/// Each stage of each step counts at its best of so many trials. An interruption in one block would hold up all workers.
const TRIALS: usize = 3;

/// Each stage so far, with the seconds that it would have taken on the workers.
type Stages = Vec<(&'static CStr, f64)>;

#[derive(Default)]
struct Times {
    /// When the stage that the step is in began.
    start: Option<Instant>,
    /// Each block of that stage, with when it ended. The first of a run comes after the run's start, which has none.
    marks: Vec<(Option<usize>, Instant)>,
    /// The seconds of its errand. A worker is taken to be away on that for the whole stage.
    errand: Option<f64>,
    stages: Stages,
}

struct Recorder(Arc<Mutex<Times>>, usize);

impl Profiler for Recorder {
    fn begin(&self, _: &'static CStr) -> u64 {
        self.0.lock().unwrap().start = Some(Instant::now());
        0
    }

    fn end(&self, name: &'static CStr, _: u64) {
        let Times { start, marks, errand, stages } = &mut *self.0.lock().unwrap();
        let Some(start) = start.take() else { return };
        let workers = self.1 - usize::from(errand.is_some());
        let errand = errand.take().unwrap_or(0.0);
        let mut seconds = start.elapsed().as_secs_f64() - errand;
        for run in marks.chunk_by(|_, next| next.0.is_some()) {
            // A block's time includes taking it from the queue, as each worker does for itself.
            let block =
                |marks: &[(Option<usize>, Instant)]| Some((marks[1].0?, (marks[1].1 - marks[0].1).as_secs_f64()));
            let blocks: Vec<_> = run.windows(2).filter_map(block).collect();
            seconds -= blocks.iter().map(|block| block.1).sum::<f64>();
            seconds += makespan(blocks, workers);
        }
        marks.clear();
        stages.push((name, if workers < self.1 { BARRIER + worst([seconds, errand]) } else { seconds }));
    }

    fn run_block(&self, block: usize, work: &dyn Fn()) {
        let marks = &mut self.0.lock().unwrap().marks;
        marks.extend((block == 0).then(|| (None, Instant::now())));
        work();
        marks.push((Some(block), Instant::now()));
    }

    fn run_errand(&self, work: &dyn Fn()) {
        let start = Instant::now();
        work();
        self.0.lock().unwrap().errand = Some(start.elapsed().as_secs_f64());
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
    BARRIER + worst(clocks)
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

/// A scene after its first step, which finds every pair, and the steps that it has left.
fn start(name: &str, workers: usize) -> Option<(Stage, usize, Arc<Mutex<Times>>)> {
    let (mut stage, steps) = build(name)?;
    stage.configure(|def| def.thread_count = workers as u32);
    stage.world.set_job_system(Some(Box::new(|_, _| {})));
    stage.step();
    let times = Arc::<Mutex<Times>>::default();
    stage.world.set_profiler(Some(Box::new(Recorder(times.clone(), workers))));
    Some((stage, steps - 1, times))
}

/// The steps, and their stages for each number of workers.
fn trial(name: &str) -> Option<(usize, Vec<Stages>)> {
    let mut twins = WORKERS.iter().map(|&workers| start(name, workers)).collect::<Option<Vec<_>>>()?;
    let steps = twins[0].1;
    for first in (0..steps).step_by(TURN) {
        twins.iter_mut().for_each(|(stage, ..)| _ = stage.run(TURN.min(steps - first)));
    }
    Some((steps, twins.iter().map(|(.., times)| times.lock().unwrap().stages.clone()).collect()))
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    for name in std::env::args().skip(1) {
        let trials: Option<Vec<_>> = (0..TRIALS).map(|_| trial(&name)).collect();
        let trials = trials.ok_or(format!("there is no scene {name}"))?;
        let (steps, mut totals) = (trials[0].0, WORKERS.map(|_| BTreeMap::new()));
        for (twin, totals) in totals.iter_mut().enumerate() {
            for (index, &(stage, _)) in trials[0].1[twin].iter().enumerate() {
                let best = trials.iter().map(|trial| trial.1[twin][index].1).min_by(f64::total_cmp);
                *totals.entry(stage).or_default() += best.unwrap_or(0.0);
            }
        }
        let print = |title: &str, seconds: &dyn Fn(&BTreeMap<&'static CStr, f64>) -> f64| {
            let times: Vec<_> = totals.iter().map(|totals| 1e3 * seconds(totals) / steps as f64).collect();
            let gain = |(time, workers)| format!("; {time:.3} on {workers}, {:.1} times", times[0] / time);
            if times[0] > 0.005 {
                println!(
                    "{title}: {:.3} ms{}",
                    times[0],
                    times.iter().zip(WORKERS).skip(1).map(gain).collect::<String>()
                );
            }
        };
        print(&name, &|totals| totals.values().sum());
        totals[0].keys().for_each(|stage| print(&format!("    {stage:?}"), &|totals| totals[stage]));
    }
    Ok(())
}
