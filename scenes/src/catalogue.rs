//! The named scenes, by topic.

use crate::{Size, Stage, features, hard, papers};
use dolmen_neutral_scenes::{self as neutral, Description, Set};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Large and ordinary scenes, for speed.
    Benchmarks,
    /// Scenes like those of games, with props of all sizes that come, go and are pushed about.
    Games,
    /// From ten bodies to a million.
    Scaling,
    /// Small scenes in which solvers give way, for accuracy.
    Hard,
    /// The experiments of the papers that the solvers come from.
    Papers,
    /// One for each feature.
    Features,
}

impl Topic {
    pub const ALL: [Topic; 6] =
        [Topic::Benchmarks, Topic::Games, Topic::Scaling, Topic::Hard, Topic::Papers, Topic::Features];

    pub fn name(self) -> &'static str {
        ["benchmarks", "games", "scaling", "hard", "papers", "features"][self as usize]
    }

    pub fn scenes(self) -> impl Iterator<Item = Scene> {
        let (sets, families): (&[Set], &[&[Scene]]) = match self {
            Topic::Benchmarks => (&[Set::Speed], &[]),
            Topic::Games => (&[Set::Games, Set::Small, Set::Varied, Set::Fresh], &[]),
            Topic::Scaling => (&[Set::Scaling], &[]),
            Topic::Hard => (&[Set::Accuracy], hard::FAMILIES),
            Topic::Papers => (&[], papers::FAMILIES),
            Topic::Features => (&[Set::Selftest], features::FAMILIES),
        };
        let shared = sets.iter().flat_map(|set| set.scenes()).map(Scene::from_neutral);
        shared.chain(families.iter().copied().flatten().copied())
    }
}

#[derive(Clone, Copy, Debug)]
enum Fill {
    Dolmen(fn(&mut Stage)),
    Neutral(fn(&mut Description)),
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
    fill: Fill,
}

impl Scene {
    /// A scene of 300 steps of 1/60 s.
    pub const fn new(name: &'static str, description: &'static str, fill: fn(&mut Stage)) -> Self {
        let fill = Fill::Dolmen(fill);
        Scene { name, description, step_length: 1.0 / 60.0, steps: 300, warm_up: 0, cases: &[], case: 0.0, fill }
    }

    fn from_neutral(scene: &neutral::Scene) -> Self {
        let neutral::Scene { name, summary: description, steps, warm_up, cases, usual_case: case, fill, .. } = *scene;
        Scene { name, description, step_length: neutral::DT, steps, warm_up, cases, case, fill: Fill::Neutral(fill) }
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
        match self.fill {
            Fill::Dolmen(fill) => fill(&mut stage),
            Fill::Neutral(fill) => stage.include(fill),
        }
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
