//! The named scenes, by topic.

use crate::{Stage, benchmarks, features, hard, papers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Full,
    /// Small enough for a test to run in a moment.
    Reduced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Large and ordinary scenes, for speed.
    Benchmarks,
    /// Small scenes in which solvers give way, for accuracy.
    Hard,
    /// The experiments of the papers that the solvers come from.
    Papers,
    /// One for each feature.
    Features,
}

impl Topic {
    pub const ALL: [Topic; 4] = [Topic::Benchmarks, Topic::Hard, Topic::Papers, Topic::Features];

    pub fn name(self) -> &'static str {
        ["benchmarks", "hard", "papers", "features"][self as usize]
    }

    pub fn scenes(self) -> impl Iterator<Item = Scene> {
        let families = [benchmarks::FAMILIES, hard::FAMILIES, papers::FAMILIES, features::FAMILIES][self as usize];
        families.iter().copied().flatten().copied()
    }
}

/// A named way to fill a stage.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    pub name: &'static str,
    /// One line.
    pub description: &'static str,
    /// Seconds.
    pub step_length: f32,
    /// The length of a run, after the warm-up.
    pub steps: usize,
    /// Steps that come first and are not timed.
    pub warm_up: usize,
    /// The values, such as mass ratios, at which the scene is judged. Most scenes have none.
    pub cases: &'static [f32],
    /// The value that it is built with.
    pub case: f32,
    fill: fn(&mut Stage),
}

impl Scene {
    /// A scene of 300 steps of 1/60 s.
    pub const fn new(name: &'static str, description: &'static str, fill: fn(&mut Stage)) -> Self {
        Scene { name, description, step_length: 1.0 / 60.0, steps: 300, warm_up: 0, cases: &[], case: 0.0, fill }
    }

    pub const fn steps(self, steps: usize) -> Self {
        Scene { steps, ..self }
    }

    pub const fn step_length(self, step_length: f32) -> Self {
        Scene { step_length, ..self }
    }

    pub const fn warm_up(self, warm_up: usize) -> Self {
        Scene { warm_up, ..self }
    }

    pub const fn cases(self, cases: &'static [f32], usual: f32) -> Self {
        Scene { cases, case: usual, ..self }
    }

    pub const fn case(self, case: f32) -> Self {
        Scene { case, ..self }
    }

    /// The scene once for each of its cases, or just once if it has none.
    pub fn each_case(self) -> impl Iterator<Item = Scene> {
        self.cases.iter().map(move |&case| self.case(case)).chain(self.cases.is_empty().then_some(self))
    }

    pub fn build(&self, size: Size) -> Stage {
        let mut stage = Stage::new();
        (stage.step_length, stage.case, stage.size) = (self.step_length, self.case, size);
        (self.fill)(&mut stage);
        stage
    }

    /// Builds the scene and runs it to its end, under a `SOLVER_*` constant.
    pub fn play(&self, size: Size, solver: u32) -> Stage {
        let mut stage = self.build(size);
        if solver != stage.world.solver() {
            stage.world.set_solver(solver).unwrap();
        }
        stage.run(self.warm_up + self.steps);
        stage
    }
}

/// Every scene, topic by topic.
pub fn catalogue() -> impl Iterator<Item = Scene> {
    Topic::ALL.into_iter().flat_map(Topic::scenes)
}

/// A scene by its name, which may be followed by a case, as in `capstone:1000`.
pub fn find(name: &str) -> Option<Scene> {
    match name.split_once(':') {
        Some((name, case)) => Some(find(name)?.case(case.parse().ok()?)),
        None => catalogue().find(|scene| scene.name == name),
    }
}
