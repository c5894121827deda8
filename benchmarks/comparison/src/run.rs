//! Plays a scene's cases on one engine, and prints what each cost and how well it went, for `repeats` to read.

use crate::engines::Factory;
use crate::sim::Sim;
use dolmen_neutral_scenes::scenes::{pile, scaling};
use dolmen_neutral_scenes::{Description, Scene, Set, Simulation, Size};
use std::hint::black_box;
use std::time::Instant;

/// One engine with its settings, as given on the command line.
pub struct Run {
    pub factory: Factory,
    pub threads: u32,
    pub effort: u32,
    pub steps: Option<usize>,
    pub profile: bool,
}

impl Run {
    /// Plays the one case given, or else all of the scene's.
    pub fn play(&self, set: Set, scene: &Scene, case: Option<f32>) {
        let cases = if case.is_none() && !scene.cases.is_empty() { scene.cases } else { &[case.unwrap_or_default()] };
        let start = |case| Sim::new(self, Description::new(Size::Full, case, scene.fill));
        let play = |sim: &mut Sim, case: f32, warm_up| {
            sim.play(case, warm_up, self.steps.unwrap_or(scene.steps));
            let report = Report { case: if scene.cases.is_empty() { "-".into() } else { case.to_string() }, sim };
            report.cost(set, scene);
            sim.figures().for_each(|(name, value)| report.value(name, value));
        };
        match scene.warm_up_between_cases {
            None => cases.iter().for_each(|&case| play(&mut start(case), case, scene.warm_up)),
            Some(warm_up) => {
                // The last case is the largest, for engines that preallocate.
                let mut sim = start(cases[cases.len() - 1]);
                play(&mut sim, cases[0], scene.warm_up);
                cases[1..].iter().for_each(|&case| play(&mut sim, case, warm_up));
            }
        }
    }
}

fn peak_rss_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

struct Report<'a> {
    case: String,
    sim: &'a Sim,
}

impl Report<'_> {
    fn value(&self, metric: &str, value: f64) {
        println!("value\t{}\t{metric}\t{value}", self.case);
    }

    /// Timings that the parent process reduces over repeats.
    fn times(&self, reduce: &str, metric: &str, times: impl IntoIterator<Item = f64>) {
        let times: Vec<String> = times.into_iter().map(|t| t.to_string()).collect();
        println!("{reduce}\t{}\t{metric}\t{}", self.case, times.join(","));
    }

    /// The first step finds every pair, so it is left out.
    fn step_ms(&self) -> impl Iterator<Item = f64> {
        self.sim.times[1..].iter().map(|step| step.wall_ms)
    }

    fn cost(&self, set: Set, scene: &Scene) {
        match set {
            Set::Selftest => {}
            Set::Accuracy => self.times("mean", "us_per_step", self.step_ms().map(|ms| ms * 1e3)),
            _ if scene.name == pile::RAYS.name => self.ray_cost(),
            _ => self.step_cost(),
        }
        if scene.name == scaling::AWAKE.name {
            let all_but_ground = (self.sim.bodies().len() - 1) as f64;
            self.times("mean", "us_per_body", self.step_ms().map(|ms| ms * 1e3 / all_but_ground));
        }
    }

    fn step_cost(&self) {
        let (first, rest) = (&self.sim.times[0], &self.sim.times[1..]);
        self.times("mean", "mean_ms", self.step_ms());
        self.times("max", "worst_ms", self.step_ms());
        self.times("mean", "cpu_ms", rest.iter().map(|step| step.cpu_ms));
        self.times("mean", "first_step_ms", [first.wall_ms]);
        self.times("mean", "build_ms", [self.sim.build_ms]);
        for (i, (name, _)) in first.stages.iter().enumerate() {
            self.times("mean", &format!("stage_{name}_ms"), rest.iter().map(|step| step.stages[i].1));
        }
        if let Some(mb) = peak_rss_mb() {
            self.value("peak_rss_mb", mb);
        }
    }

    /// The five passes merge as repeats do.
    fn ray_cost(&self) {
        let rays: Vec<_> = pile::rays(Size::Full).collect();
        for _ in 0..5 {
            let times = rays.chunks(1000).map(|batch| {
                let clock = Instant::now();
                batch.iter().for_each(|&ray| _ = black_box(self.sim.cast_ray(ray)));
                clock.elapsed().as_secs_f64() * 1e9 / batch.len() as f64
            });
            self.times("mean", "ns_per_ray", times);
        }
    }
}
