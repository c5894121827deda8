//! One step of a scene, from zero contact impulses, followed iteration by iteration.

use crate::plot::{Axis, Curve, Panel};
use dolmen_scenes::papers::pick;
use dolmen_scenes::prelude::*;

/// Each run is made this many times, and each iteration keeps its shortest time.
const REPEATS: usize = 3;
/// The wide kernels work in `f32`, and reach about 1e-7.
const RESIDUAL: Axis = Axis::logarithmic("residual (m/s)", 1e-12);

pub fn scene(name: &str) -> Scene {
    dolmen_scenes::find(name).unwrap_or_else(|| panic!("there is no scene {name}"))
}

/// The largest island's state before the first iteration, and after each.
pub struct Run {
    pub name: String,
    pub iterations: Vec<IterationReport>,
}

impl Run {
    /// A scene with a warm-up goes through it under its own solver. Nothing but the count stops the solver.
    pub fn new(name: impl Into<String>, scene: Scene, solver: u32, params: &[(u32, f64)]) -> Self {
        Run::with_lanes(name, scene, solver, params, 0)
    }

    /// With at most this many SIMD lanes, or 0 for the widest.
    pub fn with_lanes(name: impl Into<String>, scene: Scene, solver: u32, params: &[(u32, f64)], lanes: u32) -> Self {
        let unbounded = [
            (PARAM_SUBSTEPS, 1.0),
            (PARAM_BAUMGARTE, 0.2),
            (PARAM_JOINT_FREQUENCY, 0.0),
            (PARAM_CACHE, CACHE_OFF.into()),
            (PARAM_TOLERANCE, 1e-12),
            (PARAM_STAGNATION, 0.0),
            (PARAM_WORK_BUDGET, u32::MAX.into()),
        ];
        let once = || {
            let mut stage = scene.build(Size::Full);
            stage.run(scene.warm_up);
            pick(&mut stage, solver, &[&unbounded, params].concat());
            stage.configure(|def| def.max_simd_lanes = lanes);
            stage.world.set_report_level(REPORT_ITERATIONS).unwrap();
            stage.step();
            let largest = stage.world.island_reports().iter().max_by_key(|island| island.constraints).unwrap();
            stage.world.iteration_reports().iter().filter(|entry| entry.body == largest.body).copied().collect()
        };
        let mut iterations: Vec<IterationReport> = once();
        for _ in 1..REPEATS {
            for (kept, again) in iterations.iter_mut().zip(once()) {
                kept.seconds = if again.seconds < kept.seconds { again.seconds } else { kept.seconds };
            }
        }
        Run { name: name.into(), iterations }
    }

    /// PGS for this many sweeps.
    pub fn pgs(scene: Scene, sweeps: u32) -> Self {
        Run::new("PGS", scene, SOLVER_PGS, &[(PARAM_ITERATIONS, sweeps.into())])
    }

    /// The least residual within this many seconds.
    pub fn best_by(&self, seconds: f32) -> f32 {
        let within =
            self.iterations.iter().enumerate().filter(|(index, entry)| *index == 0 || entry.seconds <= seconds);
        within.map(|(_, entry)| entry.residual).min_by(f32::total_cmp).unwrap_or(f32::NAN)
    }

    pub fn best(&self) -> f32 {
        self.best_by(f32::INFINITY)
    }

    /// The first iteration to reach a residual, and when it ended.
    pub fn reaches(&self, residual: f32) -> Option<(usize, f32)> {
        self.iterations
            .iter()
            .position(|entry| entry.residual <= residual)
            .map(|index| (index, self.iterations[index].seconds))
    }

    /// In words: how soon it reached a residual, or how near it came.
    pub fn describe(&self, residual: f32) -> String {
        match self.reaches(residual) {
            Some((count, seconds)) => format!("{count} in {:.0} µs", 1e6 * seconds),
            None => format!("({:.0e})", self.best()),
        }
    }

    /// Whether it reached the residual sooner than the other, or else came nearer in the time that both had.
    pub fn beats(&self, other: &Run, residual: f32) -> bool {
        match (self.reaches(residual), other.reaches(residual)) {
            (Some(own), Some(theirs)) => own.1 < theirs.1,
            _ => {
                let ends = [self, other].map(|run| run.iterations.last().map_or(0.0, |entry| entry.seconds));
                let seconds = if ends[0] < ends[1] { ends[0] } else { ends[1] };
                self.best_by(seconds) < other.best_by(seconds)
            }
        }
    }

    fn curve(&self, across: impl Fn(usize, &IterationReport) -> f64) -> Curve {
        let points =
            self.iterations.iter().enumerate().map(|(index, entry)| [across(index, entry), entry.residual.into()]);
        Curve { name: self.name.clone(), points: points.collect() }
    }
}

pub fn by_iteration(title: &str, runs: &[Run]) -> Panel {
    let is_long = runs.iter().any(|run| run.iterations.len() > 1500);
    let across = if is_long { Axis::logarithmic("iterations", 1.0) } else { Axis::linear("iterations") };
    Panel {
        title: title.into(),
        axes: [across, RESIDUAL],
        curves: runs.iter().map(|run| run.curve(|index, _| index as f64)).collect(),
    }
}

pub fn by_time(title: &str, runs: &[Run]) -> Panel {
    let curves = runs.iter().map(|run| run.curve(|_, entry| 1e6 * f64::from(entry.seconds))).collect();
    Panel { title: title.into(), axes: [Axis::logarithmic("time (µs)", 1.0), RESIDUAL], curves }
}
