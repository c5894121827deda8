//! The solvers, and the table of their parameters.

mod constants;
mod table;

pub use constants::*;

use super::check;
use super::text::c_text;
use crate::error::{Cause, Error, Result};
use std::ffi::c_char;
use table::{PARAMS, Param, SOLVER_NAMES};

const SOLVERS: usize = 6;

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
    pub min_value: f64,
    /// In the parameter's unit.
    pub max_value: f64,
    /// For the solver that was asked about, in the parameter's unit.
    pub default_value: f64,
    /// Lower-case words joined by underscores, ending in a zero byte.
    pub(crate) name: [c_char; 32],
    /// Whether the parameter has any effect on the solver that was asked about.
    pub is_used: u32,
    /// One line of ASCII with the unit, ending in a zero byte.
    pub(crate) meaning: [c_char; 124],
}

impl ParamInfo {
    /// Every parameter, with its default for a `SOLVER_*` constant.
    pub fn list(solver: u32) -> Result<impl Iterator<Item = ParamInfo>> {
        let column = Params::column(solver)?;
        Ok((0..).zip(PARAMS).map(move |(param, row)| ParamInfo {
            param,
            is_whole: row.is_whole.into(),
            min_value: row.range[0],
            max_value: row.range[1],
            default_value: row.defaults[column],
            name: c_text(row.name),
            is_used: row.users >> column & 1,
            meaning: c_text(row.meaning),
        }))
    }

    /// Lower-case words joined by underscores.
    pub fn name(&self) -> &'static str {
        PARAMS[self.param as usize].name
    }

    /// One line, with the unit.
    pub fn meaning(&self) -> &'static str {
        PARAMS[self.param as usize].meaning
    }
}

/// The name of each solver, in the order of the `SOLVER_*` constants.
pub fn solver_names() -> &'static [&'static str] {
    &SOLVER_NAMES
}

/// A solver with a value for each parameter.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Params {
    pub solver: u32,
    pub values: [f64; PARAMS.len()],
}

impl Params {
    pub fn defaults(solver: u32) -> Result<Self> {
        let column = Self::column(solver)?;
        Ok(Params { solver, values: std::array::from_fn(|param| PARAMS[param].defaults[column]) })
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

    pub fn is_on(&self, param: u32) -> bool {
        self.values[param as usize] != 0.0
    }

    pub fn exact(&self, param: u32) -> f64 {
        self.values[param as usize]
    }

    fn column(solver: u32) -> Result<usize> {
        Ok(check::constant("solver", solver, SOLVERS as u32, "DOLMEN_SOLVER_")? as usize)
    }

    fn index(param: u32) -> Result<usize> {
        Ok(check::constant("param", param, PARAMS.len() as u32, "DOLMEN_PARAM_")? as usize)
    }
}
