//! Scenes for tests, benchmarks and the testbed, each defined once on the public interface.
//!
//! A [`Stage`] is a world with a terse way to fill, step and measure it. It panics where the world gives an error.
//!
//! ```
//! use dolmen_scenes::prelude::*;
//!
//! let mut stage = Stage::new();
//! stage.add(ground(40.0));
//! let ball = stage.add(sphere(0.5).at([0, 3, 0]));
//! stage.run_for(2.0);
//! assert!((stage.position(ball).y - 0.5).abs() < 0.005);
//! ```
//!
//! The [`catalogue`] lists the named scenes: those of [`dolmen_neutral_scenes`], which any engine can run, and those
//! here, which need dolmen. To add a family of the latter, put a file with a `SCENES` constant in its topic's folder,
//! and name it in that folder's `mod.rs`.

/// Lists a topic's modules, each of which has a `SCENES` constant.
macro_rules! families {
    ($($family:ident,)*) => {
        pub(crate) const FAMILIES: &[&[crate::Scene]] = &[$($family::SCENES),*];
    };
}

mod catalogue;
pub mod features;
pub mod hard;
mod joints;
mod measure;
mod neutral;
pub mod papers;
mod part;
mod random;
mod space;
mod stage;
mod viewer;

pub use catalogue::{Scene, Topic, catalogue, find};
pub use dolmen_neutral_scenes::{Size, percent_error, worse, worst};
pub use joints::WORLD;
pub use measure::{larger, smaller};
pub use neutral::pile_rays;
pub use part::*;
pub use random::Random;
pub use space::*;
pub use stage::{GRAVITY, Stage};
pub use viewer::{Keys, View};

/// All that a scene or a test needs.
pub mod prelude {
    pub use crate::part::*;
    pub use crate::space::*;
    pub use crate::viewer::*;
    pub use crate::{GRAVITY, Random, Scene, Size, Stage, WORLD, larger, percent_error, smaller, worse, worst};
    pub use dolmen::*;
    pub use std::f32::consts::PI;
}
