//! Geometric stiffness. A loaded link resists its body's turning, which rows held fixed over a substep do not see.
//! On a light body under a great load that sideways spring is too fast for the substep, and a chain explodes.
//! So such a body gets just enough more inertia to slow it (Andrews, Teichmann and Kry 2017), and a little damping.

use super::model::{Model, angular, linear};
use crate::math::{Real, Vector};
use crate::solver::problem::{FIXED, LinkKind, Problem, ProblemBody};

/// The share of its spin that the added inertia carries into the next substep.
pub(super) const KEPT_SPIN: f64 = 0.9;
/// The inertia wanted, over the substep squared times the stiffness. Symplectic Euler is stable above 0.25.
const MARGIN: f64 = 0.5;

/// Raises the added inertias to suit these impulses. Returns whether one had been too small to be stable.
#[inline(always)]
pub(super) fn add_inertia(
    problem: &Problem,
    model: &mut Model,
    impulses: &[f64],
    needs: &mut Vec<f64>,
    is_first: bool,
) -> bool {
    needs.clear();
    needs.resize(problem.bodies.len(), 0.0);
    for link in problem.links.iter().filter(|link| link.kind == LinkKind::Joint) {
        let side = usize::from(link.bodies[0] == FIXED);
        let (mut force, mut torque) = (Vector::zero(), Vector::zero());
        for (row, &impulse) in problem.rows[link.rows.clone()].iter().zip(&impulses[link.rows.clone()]) {
            force += linear(&row.jacobian[side]) * impulse;
            if row.is_angular() {
                torque += angular(&row.jacobian[side]) * impulse;
            }
        }
        let (force, torque) = (force.length(), torque.length());
        for (&body, lever) in link.bodies.iter().zip(link.levers) {
            if let Some(need) = needs.get_mut(body as usize) {
                *need += MARGIN * problem.substep * (force * lever.length() + torque);
            }
        }
    }
    let least = |body: &ProblemBody| body.inverse_inertia.trace().inverse_or_zero();
    let is_unstable = (model.bodies.iter().zip(&problem.bodies).zip(needs.iter()))
        .any(|((mass, body), &need)| need > 0.0 && need > 2.0 * (mass.added_inertia + least(body)));
    if is_unstable || is_first {
        for ((mass, body), &need) in model.bodies.iter_mut().zip(&problem.bodies).zip(needs.iter()) {
            mass.added_inertia = mass.added_inertia.at_least(need - 0.5 * least(body));
        }
    }
    is_unstable
}
