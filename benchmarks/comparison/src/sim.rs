//! Running a scene on one engine, and recording what happened.

use crate::engine::*;
use crate::engines::Factory;
use crate::scene::Scene;
use glam::Vec3;
use std::time::Instant;

/// One engine with its settings, as given on the command line.
pub struct Run {
    pub factory: Factory,
    pub threads: u32,
    pub effort: u32,
    pub steps: Option<usize>,
    /// The one size at which to run a scaling scene.
    pub size: Option<usize>,
    pub profile: bool,
}

impl Run {
    pub fn steps(&self, default: usize) -> usize {
        self.steps.unwrap_or(default)
    }

    pub fn sizes(&self, default: &[usize]) -> Vec<usize> {
        self.size.map_or(default.to_vec(), |size| vec![size])
    }

    pub fn start(&self, case: impl ToString, scene: Scene) -> Sim {
        let bodies = scene.bodies.len() + scene.spare;
        let clock = Instant::now();
        let mut engine = (self.factory)(Config {
            threads: self.threads,
            sleep: scene.sleep,
            effort: self.effort,
            bodies: bodies as u32,
            contacts: scene.contacts.unwrap_or((8 * bodies).clamp(1024, 98_304)) as u32,
            profile: self.profile,
            ccd: scene.bodies.iter().any(|body| body.ccd),
        });
        scene.bodies.iter().for_each(|body| engine.add_body(body));
        scene.joints.iter().for_each(|joint| engine.add_joint(joint));
        engine.prepare();
        let build_ms = clock.elapsed().as_secs_f64() * 1e3;
        let (wall, cpu, stages) = Default::default();
        Sim { case: case.to_string(), scene, engine, build_ms, edit_ms: 0.0, profile: self.profile, wall, cpu, stages }
    }
}

fn cpu_ms() -> f64 {
    let mut t = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes `t`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut t) };
    t.tv_sec as f64 * 1e3 + t.tv_nsec as f64 * 1e-6
}

fn peak_rss_mb() -> Option<f32> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<f32>().ok()? / 1024.0)
}

/// The larger of two errors. Unlike `f32::max`, it keeps a NaN.
pub fn worse(a: f32, b: f32) -> f32 {
    if a.is_nan() || a > b { a } else { b }
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / count) as f32
}

pub struct Sim {
    case: String,
    pub scene: Scene,
    pub engine: Box<dyn Engine>,
    build_ms: f64,
    /// The time of the edits since the last step. It counts towards the next, since some engines put their work off.
    edit_ms: f64,
    profile: bool,
    wall: Vec<f64>,
    cpu: Vec<f64>,
    stages: Vec<Vec<(&'static str, f64)>>,
}

impl Sim {
    pub fn step(&mut self) {
        let cpu = cpu_ms();
        let clock = Instant::now();
        self.engine.step(DT);
        let step_ms = clock.elapsed().as_secs_f64() * 1e3;
        let edit_ms = std::mem::take(&mut self.edit_ms);
        self.cpu.push(cpu_ms() - cpu + edit_ms);
        self.wall.push(step_ms + edit_ms);
        self.stages.push(if self.profile { self.engine.profile() } else { Vec::new() });
    }

    fn edit(&mut self, edit: impl FnOnce(&mut dyn Engine)) {
        let clock = Instant::now();
        edit(&mut *self.engine);
        self.edit_ms += clock.elapsed().as_secs_f64() * 1e3;
    }

    pub fn add(&mut self, body: Body) -> usize {
        self.edit(|engine| engine.add_body(&body));
        self.scene.add(body)
    }

    pub fn remove(&mut self, body: usize) {
        self.edit(|engine| engine.remove_body(body));
    }

    pub fn drive(&mut self, body: usize, linear: Vec3, angular: Vec3) {
        self.edit(|engine| engine.drive(body, Velocity { linear, angular }));
    }

    /// Files what is reported from now on under another case.
    pub fn begin_case(&mut self, case: impl ToString) {
        self.case = case.to_string();
    }

    pub fn advance(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.step());
    }

    /// Forgets the times of all steps so far but the very first.
    pub fn end_warm_up(&mut self) {
        self.wall.truncate(1);
        self.cpu.truncate(1);
        self.stages.truncate(1);
    }

    pub fn position(&self, body: usize) -> Vec3 {
        self.engine.pose(body).p
    }

    pub fn displacement(&self, body: usize) -> Vec3 {
        self.position(body) - self.scene.bodies[body].pose.p
    }

    pub fn speed(&self, body: usize) -> f32 {
        self.engine.velocity(body).linear.length()
    }

    pub fn mean_speed(&self, bodies: impl IntoIterator<Item = usize>) -> f32 {
        mean(bodies.into_iter().map(|body| self.speed(body)))
    }

    pub fn mean_height(&self, bodies: impl IntoIterator<Item = usize>) -> f32 {
        mean(bodies.into_iter().map(|body| self.position(body).y))
    }

    pub fn worst_displacement(&self, bodies: impl IntoIterator<Item = usize>) -> f32 {
        bodies.into_iter().map(|body| self.displacement(body).length()).fold(0.0, worse)
    }

    /// For each joint, the distance between its anchor as carried by either body.
    pub fn gaps(&self) -> impl Iterator<Item = f32> {
        self.scene.joints.iter().map(|joint| {
            let anchor =
                |body: usize| self.engine.pose(body).to_world(self.scene.bodies[body].pose.to_local(joint.anchor));
            anchor(joint.a).distance(anchor(joint.b))
        })
    }

    pub fn worst_gap(&self) -> f32 {
        self.gaps().fold(0.0, worse)
    }

    pub fn mass(&self, body: usize) -> f32 {
        self.scene.bodies[body].mass_properties().0
    }

    pub fn angular_momentum(&self, body: usize) -> Vec3 {
        let q = self.engine.pose(body).q;
        q * (self.scene.bodies[body].mass_properties().1 * (q.conjugate() * self.engine.velocity(body).angular))
    }

    pub fn spin_energy(&self, body: usize) -> f32 {
        0.5 * self.angular_momentum(body).dot(self.engine.velocity(body).angular)
    }

    pub fn report(&self, metric: &str, value: f32) {
        println!("value\t{}\t{metric}\t{value}", self.case);
    }

    pub fn verdict(&self, metric: &str, passed: bool) {
        self.report(metric, u8::from(passed).into());
    }

    /// Timings that the parent process reduces over repeats; see `repeats`.
    pub fn report_times(&self, reduce: &str, metric: &str, times: impl IntoIterator<Item = f64>) {
        let times: Vec<String> = times.into_iter().map(|t| t.to_string()).collect();
        println!("{reduce}\t{}\t{metric}\t{}", self.case, times.join(","));
    }

    /// The cost of an accuracy scene.
    pub fn report_cost(&self) {
        self.report_times("mean", "us_per_step", self.wall.iter().skip(1).map(|ms| ms * 1e3));
    }

    pub fn report_cost_per_body(&self, bodies: usize) {
        self.report_times("mean", "us_per_body", self.wall.iter().skip(1).map(|ms| ms * 1e3 / bodies as f64));
    }

    /// The cost of a speed scene. The first step finds every pair, so it is given apart.
    pub fn report_speed(&self) {
        self.report_times("mean", "mean_ms", self.wall.iter().skip(1).copied());
        self.report_times("max", "worst_ms", self.wall.iter().skip(1).copied());
        self.report_times("mean", "cpu_ms", self.cpu.iter().skip(1).copied());
        self.report_times("mean", "first_step_ms", self.wall.first().copied());
        self.report_times("mean", "build_ms", [self.build_ms]);
        for (i, (name, _)) in self.stages[0].iter().enumerate() {
            self.report_times("mean", &format!("stage_{name}_ms"), self.stages.iter().skip(1).map(|step| step[i].1));
        }
        if let Some(mb) = peak_rss_mb() {
            self.report("peak_rss_mb", mb);
        }
    }
}
