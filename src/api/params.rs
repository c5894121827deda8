//! The solvers, and the table of their parameters.

use super::check;
use crate::error::{Cause, Error, Result};
use std::ffi::c_char;

/// The default: projected Gauss-Seidel in substeps, with soft contacts and a relaxing sweep.
pub const SOLVER_AUTO: u32 = 0;
/// Projected Gauss-Seidel with a contact cache and Baumgarte stabilization (Catto 2005).
pub const SOLVER_PGS: u32 = 1;

const SOLVERS: usize = 2;

/// The parts into which a step is cut. Collisions are found once for all of them.
pub const PARAM_SUBSTEPS: u32 = 0;
/// The sweeps over all constraints in a substep, before the bodies move.
pub const PARAM_ITERATIONS: u32 = 1;
/// The sweeps after the bodies have moved, which take back the speed that pushed overlaps apart.
pub const PARAM_RELAX_ITERATIONS: u32 = 2;
/// The stiffness of contacts, as a frequency in Hz; 0 for rigid ones.
pub const PARAM_CONTACT_FREQUENCY: u32 = 3;
/// The damping ratio of soft contacts.
pub const PARAM_CONTACT_DAMPING: u32 = 4;
/// The stiffness of joints, as a frequency in Hz; 0 for rigid ones.
pub const PARAM_JOINT_FREQUENCY: u32 = 5;
/// The damping ratio of soft joints.
pub const PARAM_JOINT_DAMPING: u32 = 6;
/// The share of a rigid constraint's error that a substep removes.
pub const PARAM_BAUMGARTE: u32 = 7;
/// The overlap that is left alone, in metres.
pub const PARAM_SLOP: u32 = 8;

struct Param {
    name: &'static str,
    is_whole: bool,
    range: [f64; 2],
    defaults: [f64; SOLVERS],
}

const fn count(name: &'static str, range: [f64; 2], defaults: [f64; SOLVERS]) -> Param {
    Param { name, is_whole: true, range, defaults }
}

const fn amount(name: &'static str, range: [f64; 2], defaults: [f64; SOLVERS]) -> Param {
    Param { name, is_whole: false, range, defaults }
}

/// In the order of the constants.
const PARAMS: [Param; 9] = [
    count("substeps", [1.0, 1024.0], [4.0, 1.0]),
    count("iterations", [1.0, 100_000.0], [1.0, 10.0]),
    count("relax_iterations", [0.0, 1000.0], [1.0, 0.0]),
    amount("contact_frequency", [0.0, 1e6], [45.0, 0.0]),
    amount("contact_damping", [0.0, 1000.0], [10.0, 10.0]),
    amount("joint_frequency", [0.0, 1e6], [90.0, 0.0]),
    amount("joint_damping", [0.0, 1000.0], [2.0, 2.0]),
    amount("baumgarte", [0.0, 1.0], [0.2, 0.2]),
    amount("slop", [0.0, 1.0], [0.0, 0.0005]),
];

/// What an editor needs to show a parameter.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParamInfo {
    /// The `DOLMEN_PARAM_*` constant.
    pub param: u32,
    /// Whether only whole numbers are accepted.
    pub is_whole: u32,
    /// In the parameter's unit.
    pub least: f64,
    /// In the parameter's unit.
    pub most: f64,
    /// For the solver that was asked about, in the parameter's unit.
    pub default_value: f64,
    /// Lower-case words joined by underscores, ending in a zero byte.
    pub(crate) name: [c_char; 32],
}

impl ParamInfo {
    /// Every parameter, with its default for a `SOLVER_*` constant.
    pub fn list(solver: u32) -> Result<impl Iterator<Item = ParamInfo>> {
        Ok((0..).zip(&PARAMS).zip(Params::defaults(solver)?.values).map(|((param, row), default_value)| {
            let name = std::array::from_fn(|index| row.name.as_bytes().get(index).map_or(0, |&byte| byte as c_char));
            ParamInfo {
                param,
                is_whole: row.is_whole.into(),
                least: row.range[0],
                most: row.range[1],
                default_value,
                name,
            }
        }))
    }

    /// Lower-case words joined by underscores.
    pub fn name(&self) -> &'static str {
        PARAMS[self.param as usize].name
    }
}

/// A solver with a value for each parameter.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Params {
    pub solver: u32,
    pub values: [f64; PARAMS.len()],
}

impl Params {
    pub fn defaults(solver: u32) -> Result<Self> {
        let column = check::constant("solver", solver, SOLVERS as u32, "DOLMEN_SOLVER_")? as usize;
        Ok(Params { solver, values: PARAMS.map(|param| param.defaults[column]) })
    }

    pub fn get(&self, param: u32) -> Result<f64> {
        Ok(self.values[Self::index(param)?])
    }

    pub fn set(&mut self, param: u32, value: f64) -> Result<()> {
        let index = Self::index(param)?;
        let Param { name, is_whole, range: [least, most], .. } = PARAMS[index];
        check::within(format_args!("value of {name}"), value, least, most)?;
        if is_whole && libm::floor(value) != value {
            let message = format_args!("value of {name} is {value}; expected a whole number");
            return Err(Error::new(Cause::OutOfRange, message));
        }
        self.values[index] = value;
        Ok(())
    }

    pub fn count(&self, param: u32) -> u32 {
        self.values[param as usize] as u32
    }

    pub fn amount(&self, param: u32) -> f32 {
        self.values[param as usize] as f32
    }

    fn index(param: u32) -> Result<usize> {
        Ok(check::constant("param", param, PARAMS.len() as u32, "DOLMEN_PARAM_")? as usize)
    }
}
