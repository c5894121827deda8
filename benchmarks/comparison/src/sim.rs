//! A scene that is running on one engine, and the times of its steps.

use crate::engine::{Config, Engine};
use crate::run::Run;
use dolmen_neutral_scenes::glam::{DVec3, Quat, Vec3};
use dolmen_neutral_scenes::*;
use std::time::Instant;

fn cpu_ms() -> f64 {
    let mut t = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes `t`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut t) };
    t.tv_sec as f64 * 1e3 + t.tv_nsec as f64 * 1e-6
}

/// What a step took, with the edits before it.
pub struct StepTime {
    pub wall_ms: f64,
    pub cpu_ms: f64,
    /// The engine's own account, if that was asked for.
    pub stages: Vec<(&'static str, f64)>,
}

pub struct Sim {
    scene: Description,
    engine: Box<dyn Engine>,
    pub build_ms: f64,
    /// The very first step, and those since the warm-up.
    pub times: Vec<StepTime>,
    steps_taken: usize,
    /// The time of the edits since the last step. It counts towards the next, since some engines put their work off.
    edit_ms: f64,
    profile: bool,
    /// For each figure that is sampled, its last reading.
    samples: Vec<f64>,
}

impl Sim {
    pub fn new(run: &Run, scene: Description) -> Self {
        let bodies = scene.bodies.len() + scene.spare;
        let clock = Instant::now();
        let mut engine = (run.factory)(Config {
            threads: run.threads,
            sleep: scene.sleep,
            effort: run.effort,
            bodies: bodies as u32,
            contacts: scene.contacts.unwrap_or((8 * bodies).clamp(1024, 98_304)) as u32,
            profile: run.profile,
            ccd: scene.bodies.iter().any(|body| body.ccd),
        });
        scene.bodies.iter().for_each(|body| engine.add_body(body));
        scene.joints.iter().for_each(|joint| engine.add_joint(joint));
        engine.prepare();
        let build_ms = clock.elapsed().as_secs_f64() * 1e3;
        let samples = vec![0.0; scene.figures.len()];
        Sim { scene, engine, build_ms, times: Vec::new(), steps_taken: 0, edit_ms: 0.0, profile: run.profile, samples }
    }

    /// Takes the steps of the warm-up, whose times are forgotten, and then those that count.
    pub fn play(&mut self, case: f32, warm_up: usize, steps: usize) {
        self.scene.case = case;
        (0..warm_up).for_each(|_| self.step());
        self.times.truncate(1);
        (0..steps).for_each(|_| self.step());
    }

    fn step(&mut self) {
        let mut scripts = std::mem::take(&mut self.scene.scripts);
        scripts.iter_mut().for_each(|script| script(self));
        self.scene.scripts = scripts;

        let cpu = cpu_ms();
        let clock = Instant::now();
        self.engine.step(DT);
        let step_ms = clock.elapsed().as_secs_f64() * 1e3;
        let edit_ms = std::mem::take(&mut self.edit_ms);
        let cpu_ms = cpu_ms() - cpu + edit_ms;
        let stages = if self.profile { self.engine.profile() } else { Vec::new() };
        self.times.push(StepTime { wall_ms: step_ms + edit_ms, cpu_ms, stages });
        self.steps_taken += 1;

        let mut figures = std::mem::take(&mut self.scene.figures);
        for (index, (_, gauge)) in figures.iter_mut().enumerate() {
            if let Gauge::Sampled { period, read } = gauge
                && self.steps_taken.is_multiple_of(*period)
            {
                self.samples[index] = read(self);
            }
        }
        self.scene.figures = figures;
    }

    /// The scene's measures of quality, as they stand.
    pub fn figures(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.scene.figures.iter().zip(&self.samples).map(|((name, gauge), &sample)| match gauge {
            Gauge::Present(read) => (*name, read(self)),
            Gauge::Sampled { .. } => (*name, sample),
        })
    }

    fn edit(&mut self, edit: impl FnOnce(&mut dyn Engine)) {
        let clock = Instant::now();
        edit(&mut *self.engine);
        self.edit_ms += clock.elapsed().as_secs_f64() * 1e3;
    }
}

impl Simulation for Sim {
    fn bodies(&self) -> &[Body] {
        &self.scene.bodies
    }

    fn joints(&self) -> &[Joint] {
        &self.scene.joints
    }

    fn case(&self) -> f32 {
        self.scene.case
    }

    fn steps_taken(&self) -> usize {
        self.steps_taken
    }

    fn position(&self, body: usize) -> DVec3 {
        self.engine.pose(body).p.as_dvec3()
    }

    fn rotation(&self, body: usize) -> Quat {
        self.engine.pose(body).q
    }

    fn velocity(&self, body: usize) -> Velocity {
        self.engine.velocity(body)
    }

    fn cast_ray(&self, ray: Ray) -> Option<f32> {
        self.engine.cast_ray(ray.origin, ray.direction, ray.length)
    }
}

impl SimulationMut for Sim {
    fn add(&mut self, body: Body) -> usize {
        self.edit(|engine| engine.add_body(&body));
        self.scene.bodies.push(body);
        self.scene.bodies.len() - 1
    }

    fn remove(&mut self, body: usize) {
        self.edit(|engine| engine.remove_body(body));
    }

    fn drive(&mut self, body: usize, linear: Vec3, angular: Vec3) {
        self.edit(|engine| engine.drive(body, Velocity { linear, angular }));
    }
}
