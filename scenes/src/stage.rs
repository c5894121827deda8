//! A world with its script and its gauges.

use crate::{Keys, Part, Size, View, Xyz, worse};
use dolmen::{Body, BodyDef, Collider, Frame, Joint, Pose, Velocity, World, WorldDef};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// The default gravity, in m/s².
pub const GRAVITY: f64 = 9.81;

type Script = Box<dyn FnMut(&mut Stage)>;

enum Gauge {
    /// Read when asked.
    Present(Box<dyn Fn(&Stage) -> f64>),
    /// Read after every so many steps.
    Sampled { period: usize, read: Box<dyn FnMut(&Stage) -> f64>, value: f64 },
}

/// A world that is quick to fill, step and measure. It starts with sleep off and steps of 1/60 s.
pub struct Stage {
    pub world: World,
    /// Seconds.
    pub step_length: f32,
    pub steps_taken: usize,
    /// What was added through the stage, in order. Removing from the world leaves these lists alone.
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    /// Which of a scene's cases this is, such as its mass ratio.
    pub case: f32,
    pub size: Size,
    /// `None` until a person presses one, so that a script can steer by itself till then.
    pub keys: Option<Keys>,
    pub view: Option<View>,
    /// Bodies that are drawn as outlines, because they would hide the rest.
    pub glass: Vec<Body>,
    pub(crate) starts: BTreeMap<Body, Pose>,
    scripts: Vec<Script>,
    gauges: Vec<(&'static str, Gauge)>,
}

impl Default for Stage {
    fn default() -> Self {
        Self::new()
    }
}

impl Stage {
    pub fn new() -> Self {
        let mut def = WorldDef::default();
        def.enable_sleep = 0;
        Stage {
            world: World::new(&def).unwrap(),
            step_length: 1.0 / 60.0,
            steps_taken: 0,
            bodies: Vec::new(),
            joints: Vec::new(),
            case: 0.0,
            size: Size::Full,
            keys: None,
            view: None,
            glass: Vec::new(),
            starts: BTreeMap::new(),
            scripts: Vec::new(),
            gauges: Vec::new(),
        }
    }

    /// An empty stage under a `SOLVER_*` constant.
    pub fn with_solver(solver: u32) -> Self {
        let mut stage = Self::new();
        stage.world.set_solver(solver).unwrap();
        stage
    }

    /// Changes any setting of the world.
    #[track_caller]
    pub fn configure(&mut self, change: impl FnOnce(&mut WorldDef)) {
        let mut def = self.world.def();
        change(&mut def);
        self.world.set_def(&def).unwrap();
    }

    pub fn enable_sleep(&mut self) {
        self.configure(|def| def.enable_sleep = 1);
    }

    pub fn set_gravity(&mut self, gravity: impl Xyz) {
        self.configure(|def| def.gravity = gravity.vector());
    }

    /// One of two values, by the size at which the scene is built.
    pub fn sized<T>(&self, full: T, reduced: T) -> T {
        self.size.pick(full, reduced)
    }

    /// Adds a body with one collider.
    #[track_caller]
    pub fn add(&mut self, part: Part) -> Body {
        let body = self.add_body(&part.body);
        self.add_collider(body, part);
        body
    }

    /// Adds a body with no colliders.
    #[track_caller]
    pub fn add_body(&mut self, def: &BodyDef) -> Body {
        let body = self.world.add_body(def).unwrap();
        self.bodies.push(body);
        self.starts.insert(body, def.pose);
        body
    }

    /// Lists a body that was added to the world past the stage.
    pub fn adopt(&mut self, body: Body) -> Body {
        self.bodies.push(body);
        self.starts.insert(body, self.pose(body));
        body
    }

    /// Gives a body one more collider. The part's pose is taken in the body's axes.
    #[track_caller]
    pub fn attach(&mut self, body: Body, part: Part) -> Collider {
        let Pose { position, rotation } = part.body.pose;
        let frame = Frame { position: position.to_f32(), rotation };
        self.add_collider(body, part.with_collider(|collider| collider.frame = frame))
    }

    #[track_caller]
    fn add_collider(&mut self, body: Body, mut part: Part) -> Collider {
        if let Some(mass) = part.mass {
            let mut scales = Stage::new();
            let sample = scales.add(crate::shape(Ok(part.geometry.clone())).scaled(part.collider.scale).density(1.0));
            part.collider.density = mass / scales.mass(sample) as f32;
        }
        self.world.add_collider(body, &part.geometry, &part.collider).unwrap()
    }

    /// A body's newest collider.
    #[track_caller]
    pub fn collider(&self, body: Body) -> Collider {
        self.world.colliders(body).unwrap().next().unwrap()
    }

    /// Changes any setting of a body.
    #[track_caller]
    pub fn edit_body(&mut self, body: Body, change: impl FnOnce(&mut BodyDef)) {
        let mut def = self.world.body_def(body).unwrap();
        change(&mut def);
        self.world.set_body_def(body, &def).unwrap();
    }

    /// Changes any setting of a body's newest collider.
    #[track_caller]
    pub fn edit_collider(&mut self, body: Body, change: impl FnOnce(&mut dolmen::ColliderDef)) {
        let collider = self.collider(body);
        let mut def = self.world.collider_def(collider).unwrap();
        change(&mut def);
        self.world.set_collider_def(collider, None, &def).unwrap();
    }

    #[track_caller]
    pub fn set_velocity(&mut self, body: Body, linear: impl Xyz, angular: impl Xyz) {
        self.world.set_velocity(body, &Velocity { linear: linear.vector(), angular: angular.vector() }).unwrap();
    }

    /// Defines a material, as a change to the defaults.
    #[track_caller]
    pub fn define_material(&mut self, number: u32, change: impl FnOnce(&mut dolmen::MaterialDef)) {
        let mut def = dolmen::MaterialDef::default();
        change(&mut def);
        self.world.set_material(number, Some(&def)).unwrap();
    }

    /// Runs a script before every step.
    pub fn script(&mut self, script: impl FnMut(&mut Stage) + 'static) {
        self.scripts.push(Box::new(script));
    }

    /// Names a figure of the present state. The name ends in its unit.
    pub fn figure(&mut self, name: &'static str, read: impl Fn(&Stage) -> f64 + 'static) {
        self.gauges.push((name, Gauge::Present(Box::new(read))));
    }

    /// Names a figure that is read after every `period` steps, and is 0 until then.
    pub fn sampled_figure(&mut self, name: &'static str, period: usize, read: impl FnMut(&Stage) -> f64 + 'static) {
        self.gauges.push((name, Gauge::Sampled { period, read: Box::new(read), value: 0.0 }));
    }

    /// Names a figure that is the greatest of its readings, one after every `period` steps.
    pub fn worst_figure(&mut self, name: &'static str, period: usize, read: impl Fn(&Stage) -> f64 + 'static) {
        let mut worst = 0.0;
        self.sampled_figure(name, period, move |stage| {
            worst = worse(worst, read(stage));
            worst
        });
    }

    /// The scene's measures of quality, as they stand.
    pub fn figures(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.gauges.iter().map(|(name, gauge)| (*name, self.value_of(gauge)))
    }

    /// One figure, by its name.
    #[track_caller]
    pub fn read(&self, name: &str) -> f64 {
        let Some((_, gauge)) = self.gauges.iter().find(|gauge| gauge.0 == name) else { panic!("no figure {name}") };
        self.value_of(gauge)
    }

    fn value_of(&self, gauge: &Gauge) -> f64 {
        match gauge {
            Gauge::Present(read) => read(self),
            Gauge::Sampled { value, .. } => *value,
        }
    }

    /// The seconds simulated, if every step had the present length.
    pub fn time(&self) -> f32 {
        self.steps_taken as f32 * self.step_length
    }

    /// Runs the scripts, steps the world and reads the gauges. Returns how long the world's step alone took.
    pub fn step(&mut self) -> Duration {
        let mut scripts = std::mem::take(&mut self.scripts);
        scripts.iter_mut().for_each(|script| script(self));
        scripts.append(&mut self.scripts);
        self.scripts = scripts;

        // Bare WebAssembly has no clock.
        let clock = cfg!(not(target_family = "wasm")).then(Instant::now);
        self.world.step(self.step_length).unwrap();
        let elapsed = clock.map_or(Duration::ZERO, |clock| clock.elapsed());
        self.steps_taken += 1;

        let mut gauges = std::mem::take(&mut self.gauges);
        for (_, gauge) in &mut gauges {
            if let Gauge::Sampled { period, read, value } = gauge
                && self.steps_taken.is_multiple_of(*period)
            {
                *value = read(self);
            }
        }
        self.gauges = gauges;
        elapsed
    }

    /// Takes steps, and returns how long the world spent on them.
    pub fn run(&mut self, steps: usize) -> Duration {
        (0..steps).map(|_| self.step()).sum()
    }

    pub fn run_for(&mut self, seconds: f32) {
        self.watch(seconds, |_| ());
    }

    /// Runs for some seconds, and calls `look` after every step.
    pub fn watch(&mut self, seconds: f32, mut look: impl FnMut(&mut Stage)) {
        for _ in 0..(seconds / self.step_length).round() as usize {
            self.step();
            look(self);
        }
    }
}
