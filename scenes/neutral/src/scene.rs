//! The named scenes, by set.

use crate::Description;
use crate::scenes::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    /// Checks of an adapter.
    Selftest,
    /// Large and ordinary scenes.
    Speed,
    /// Large scenes in which bodies come, go and are driven.
    Games,
    /// Worlds of the size that most games have.
    Small,
    /// Scenes of middle size, on which nothing was tuned.
    Varied,
    /// Scenes of play, written before any engine had run them.
    Fresh,
    /// From ten bodies to a million.
    Scaling,
    /// Small scenes in which solvers give way.
    Accuracy,
}

impl Set {
    pub const ALL: [Set; 8] =
        [Set::Selftest, Set::Speed, Set::Games, Set::Small, Set::Varied, Set::Fresh, Set::Scaling, Set::Accuracy];

    pub fn name(self) -> &'static str {
        ["selftest", "speed", "games", "small", "varied", "fresh", "scaling", "accuracy"][self as usize]
    }

    pub fn scenes(self) -> &'static [Scene] {
        match self {
            Set::Selftest => &[selftest::SELFTEST, selftest::SELFTEST_SLEEP],
            Set::Speed => &[
                pyramids::PYRAMID,
                pyramids::MANY_PYRAMIDS,
                pile::PILE,
                joint_grid::JOINT_GRID,
                ragdolls::RAGDOLLS,
                sleepy_world::SLEEPY_WORLD,
                pile::RAYS,
            ],
            Set::Games => &[building::BUILDING, debris::DEBRIS, tumbler::TUMBLER, props::PROPS],
            Set::Small => &[small::ROOM, small::BRAWL, small::YARD],
            Set::Varied => &[varied::BULLDOZER, varied::SKITTLES, varied::CURTAIN, varied::WAREHOUSE, varied::STAMPEDE],
            Set::Fresh => &[fresh::FIREFIGHT, fresh::PILEUP, fresh::WAGONS, fresh::ROCKSLIDE, fresh::COIN_PUSHER],
            Set::Scaling => &[scaling::TEN_BODIES, scaling::AWAKE, scaling::MILLION],
            Set::Accuracy => &[
                stacks::HEAVY_ON_LIGHT,
                stacks::CAPSTONE,
                stacks::TOWER,
                chains::WRECKING_BALL,
                chains::BRIDGE,
                friction::INCLINE,
                friction::STEEP_INCLINE,
                friction::SLIDE,
                structures::ARCH,
                structures::CARDS,
                flight::BOUNCE,
                flight::SPIN,
                flight::BULLET,
            ],
        }
    }
}

/// A named way to fill a description.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    pub name: &'static str,
    /// One line.
    pub summary: &'static str,
    /// The length of a run, after the warm-up.
    pub steps: usize,
    /// Steps that come first and are not timed.
    pub warm_up: usize,
    /// The values, such as mass ratios, at which the scene is judged. Most scenes have none.
    pub cases: &'static [f32],
    /// The case to show when none is asked for.
    pub usual_case: f32,
    /// For a scene that is slow to build, and whose script follows a rising case: its cases run in one world, and
    /// each after the first has this warm-up.
    pub warm_up_between_cases: Option<usize>,
    pub fill: fn(&mut Description),
}

impl Scene {
    /// A scene of 300 steps.
    pub(crate) const fn new(name: &'static str, summary: &'static str, fill: fn(&mut Description)) -> Self {
        Scene { name, summary, steps: 300, warm_up: 0, cases: &[], usual_case: 0.0, warm_up_between_cases: None, fill }
    }

    pub(crate) const fn steps(self, steps: usize) -> Self {
        Scene { steps, ..self }
    }

    pub(crate) const fn warm_up(self, warm_up: usize) -> Self {
        Scene { warm_up, ..self }
    }

    pub(crate) const fn cases(self, cases: &'static [f32], usual_case: f32) -> Self {
        Scene { cases, usual_case, ..self }
    }

    pub(crate) const fn warm_up_between_cases(self, steps: usize) -> Self {
        Scene { warm_up_between_cases: Some(steps), ..self }
    }
}
