//! What fluids do to a body in one step.

use crate::math::{Sym3, Vec3};

/// Drag and buoyancy are far too stiff to apply as plain forces to a light body. Backward Euler has (M + h B) Δv = h F
/// for a force F that falls by B for each unit of velocity, so the solver gets F, and h B as more mass for the step. A
/// steady state is exact, whatever else holds the body.
#[derive(Clone, Copy, Default)]
pub(crate) struct Immersion {
    pub motion: u32,
    pub force: Vec3,
    /// About the centre of mass, in world axes, as is the inertia.
    pub torque: Vec3,
    pub mass: f32,
    pub inertia: Sym3,
}
