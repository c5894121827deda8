//! What a scene holds, what is done to it, and how it is judged.

use crate::{Body, Joint, JointKind, Simulation, SimulationMut, worse};
use glam::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Size {
    #[default]
    Full,
    /// Small enough for a test to run in a moment.
    Reduced,
}

impl Size {
    /// One of two values.
    pub fn pick<T>(self, full: T, reduced: T) -> T {
        if self == Size::Full { full } else { reduced }
    }
}

/// It runs before every step.
pub type Script = Box<dyn FnMut(&mut dyn SimulationMut)>;

type Reader = Box<dyn Fn(&dyn Simulation) -> f64>;
type Sampler = Box<dyn FnMut(&dyn Simulation) -> f64>;

/// How a figure is found.
pub enum Gauge {
    /// Read when asked.
    Present(Reader),
    /// Read after every `period` steps. The figure is the last reading, and 0 before the first.
    Sampled { period: usize, read: Sampler },
}

/// What a camera should show.
#[derive(Clone, Copy)]
pub struct View {
    pub centre: Vec3,
    /// Of the sphere that fills the picture, in metres.
    pub radius: f32,
    /// Radians about y, from the z axis to the eye.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
}

#[derive(Default)]
pub struct Description {
    /// Which of the scene's cases this is, such as its mass ratio.
    pub case: f32,
    pub size: Size,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub sleep: bool,
    /// The most bodies that the scripts add beyond those they have removed.
    pub spare: usize,
    /// The most touching pairs, where there may be over 98,304.
    pub contacts: Option<usize>,
    pub scripts: Vec<Script>,
    /// The measures of quality. Each name ends in its unit.
    pub figures: Vec<(&'static str, Gauge)>,
    pub view: Option<View>,
    /// Bodies to draw as outlines, because they would hide the rest.
    pub glass: Vec<usize>,
}

impl Description {
    pub fn new(size: Size, case: f32, fill: impl FnOnce(&mut Self)) -> Self {
        let mut description = Description { size, case, ..Default::default() };
        fill(&mut description);
        description
    }

    /// One of two values, by the size at which the scene is built.
    pub(crate) fn sized<T>(&self, full: T, reduced: T) -> T {
        self.size.pick(full, reduced)
    }

    pub(crate) fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    pub(crate) fn join(&mut self, kind: JointKind, a: usize, b: usize, anchor: Vec3, axis: Vec3) {
        let group = |body: usize| self.bodies[body].collider.group;
        assert!(group(a) != 0 && group(a) == group(b), "joined bodies must share a group");
        self.joints.push(Joint { kind, a, b, anchor, axis });
    }

    pub(crate) fn ball(&mut self, a: usize, b: usize, anchor: Vec3) {
        self.join(JointKind::Ball, a, b, anchor, Vec3::X);
    }

    pub(crate) fn script(&mut self, script: impl FnMut(&mut dyn SimulationMut) + 'static) {
        self.scripts.push(Box::new(script));
    }

    /// Names a figure of the present state.
    pub(crate) fn figure(&mut self, name: &'static str, read: impl Fn(&dyn Simulation) -> f64 + 'static) {
        self.figures.push((name, Gauge::Present(Box::new(read))));
    }

    /// Names a figure of whichever bodies `select` gives at the time.
    pub(crate) fn figure_of(
        &mut self,
        name: &'static str,
        select: impl Fn(&dyn Simulation) -> Vec<usize> + 'static,
        read: impl Fn(&dyn Simulation, Vec<usize>) -> f64 + 'static,
    ) {
        self.figure(name, move |sim| read(sim, select(sim)));
    }

    /// Names a figure that is 1 or 0.
    pub(crate) fn verdict(&mut self, name: &'static str, holds: impl Fn(&dyn Simulation) -> bool + 'static) {
        self.figure(name, move |sim| holds(sim).into());
    }

    /// Names a figure that is read after every `period` steps.
    pub(crate) fn sampled_figure(
        &mut self,
        name: &'static str,
        period: usize,
        read: impl FnMut(&dyn Simulation) -> f64 + 'static,
    ) {
        self.figures.push((name, Gauge::Sampled { period, read: Box::new(read) }));
    }

    /// Names a figure that is the greatest of its readings, one after every `period` steps.
    pub(crate) fn worst_figure(
        &mut self,
        name: &'static str,
        period: usize,
        read: impl Fn(&dyn Simulation) -> f64 + 'static,
    ) {
        let mut worst = 0.0;
        self.sampled_figure(name, period, move |sim| {
            worst = worse(worst, read(sim));
            worst
        });
    }
}
