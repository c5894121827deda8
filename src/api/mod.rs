//! The plain data that callers pass in and get back. Rust and C share these types.

mod body;
mod character;
pub(crate) mod check;
mod collider;
mod draw;
mod event;
mod geometry;
mod handles;
mod joint;
mod joint_axis;
mod material;
mod params;
mod query;
mod report;
mod snapshot;
mod text;
mod vehicle;
mod world;

pub use body::*;
pub use character::*;
pub use collider::*;
pub use draw::*;
pub use event::*;
pub use geometry::*;
pub use handles::*;
pub use joint::*;
pub use joint_axis::*;
pub use material::*;
pub use params::*;
pub use query::*;
pub use report::*;
pub use snapshot::*;
pub use vehicle::*;
pub use world::*;
