//! What acts on the surfaces of bodies: fluids in every step, and explosions when they are set off.

mod explosion;
mod fluid;
mod wetting;

pub(crate) use explosion::blast;
pub(crate) use fluid::Fluids;
