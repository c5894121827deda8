//! The section of a snapshot's bytes that every later release reads. Every name here is part of the format.

use super::World;
use crate::api::{Body, MAX_STEP, Params, WorldDef, check};
use crate::error::Result;
use crate::persist::{as_damage, stored};
use crate::state::{LogicalPair, LogicalState};

stored! {
    pub(super) struct LogicalWorld {
        pub settings: WorldDef,
        pub solver: u32,
        /// Those that are not the solver's default. The rest take the defaults of the release that loads them, which
        /// suit its solver.
        pub params: Vec<NumberedParam>,
        pub state: LogicalState,
        pub pairs: Vec<LogicalPair>,
        /// The length of the last step in seconds, or 0 before the first.
        pub step: f32,
        /// The bodies that it moved, and those of them that it disabled.
        pub moved: Vec<Body>,
        pub failed: Vec<Body>,
    }

    pub(super) struct NumberedParam {
        pub number: u32,
        pub value: f64,
    }
}

impl NumberedParam {
    pub fn all_but_defaults(values: &[f64], defaults: impl IntoIterator<Item = f64>) -> Vec<Self> {
        let numbered = (0..).zip(values).map(|(number, &value)| NumberedParam { number, value });
        let is_set = |(param, default): &(NumberedParam, f64)| param.value.to_bits() != default.to_bits();
        numbered.zip(defaults).filter(is_set).map(|(param, _)| param).collect()
    }
}

impl LogicalWorld {
    pub fn of(world: &World) -> Self {
        let defaults = Params::defaults(world.params.solver).expect("a world has a solver");
        LogicalWorld {
            settings: world.settings,
            solver: world.params.solver,
            params: NumberedParam::all_but_defaults(&world.params.values, defaults.values),
            state: LogicalState::of(&world.state),
            pairs: LogicalPair::all_of(&world.state),
            step: world.swept_bounds.pace().step,
            moved: world.moved.clone(),
            failed: world.failed.clone(),
        }
    }

    /// Gives a blank world its settings and results, and returns the state, the pairs and the step.
    pub fn unpack_into(self, world: &mut World) -> Result<(LogicalState, Vec<LogicalPair>, f32)> {
        let LogicalWorld { settings, solver, params, state, pairs, step, moved, failed } = self;
        world.settings = settings.checked().map_err(as_damage)?;
        world.params = Params::defaults(solver).map_err(as_damage)?;
        params.iter().try_for_each(|param| world.params.set(param.number, param.value)).map_err(as_damage)?;
        (world.moved, world.failed) = (moved, failed);
        Ok((state, pairs, check::within("step", step, 0.0, MAX_STEP).map_err(as_damage)?))
    }
}
