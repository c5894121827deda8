//! One adapter per engine. A plain name is the engine at its default settings.
//! The suffixed names are described where each adapter is declared.
//!
//! The `unsafe` blocks are calls across each engine's C interface, with handles that the adapter made and still owns.

#[cfg(feature = "box3d")]
mod box3d;
pub mod dolmen;
#[cfg(feature = "jolt")]
mod jolt;
#[cfg(feature = "physx")]
mod physx;
#[cfg(feature = "rapier")]
mod rapier;

use crate::engine::{Config, Engine};

pub type Factory = fn(Config) -> Box<dyn Engine>;

fn boxed<E: Engine + 'static>(config: Config) -> Box<dyn Engine> {
    Box::new(E::new(config))
}

/// The engines that a comparison runs unless it is told otherwise, and that dolmen's ratios are taken against.
pub const PEERS: [&str; 5] = ["rapier", "box3d", "jolt", "physx", "physx-tgs"];

pub const ALL: &[(&str, Factory)] = &[
    ("dolmen", boxed::<dolmen::Dolmen>),
    // Another build of dolmen, to measure a change against.
    ("baseline", boxed::<dolmen::Dolmen>),
    #[cfg(feature = "rapier")]
    ("rapier", boxed::<rapier::Rapier<false>>),
    #[cfg(feature = "rapier")]
    ("rapier-tuned", boxed::<rapier::Rapier<true>>),
    #[cfg(feature = "box3d")]
    ("box3d", boxed::<box3d::Box3d<false>>),
    #[cfg(feature = "box3d")]
    ("box3d-tuned", boxed::<box3d::Box3d<true>>),
    #[cfg(feature = "jolt")]
    ("jolt", boxed::<jolt::Jolt<false>>),
    #[cfg(feature = "jolt")]
    ("jolt-tuned", boxed::<jolt::Jolt<true>>),
    #[cfg(feature = "physx")]
    ("physx", boxed::<physx::PhysX<false>>),
    #[cfg(feature = "physx")]
    ("physx-tgs", boxed::<physx::PhysX<true>>),
];
