//! What a solve does to the kinetic energy, beside free motion.

use super::model::{Model, angular, linear};
use crate::math::Real;
use crate::solver::problem::{LinkKind, Problem, Six};

/// Following a joint's curve rightly adds under the square of a body's turn, as a share of its energy. That square counts
/// within these bounds: the first leaves room for a load that swings without turning, and the second is a turn of 0.1.
const RIGHTFUL_SHARES: [f64; 2] = [1e-4, 1e-2];

/// Whether `parts` of the targets have added more energy than following curves can, beyond the work that the rest of
/// the targets ask for.
pub(super) fn is_pumped_by(problem: &Problem, model: &Model, parts: &[f64]) -> bool {
    let Balance { free, gain, by_parts, rightful } = balance(problem, model, parts);
    gain.at_most(by_parts) > rightful && free > 0.0
}

/// Whether more has been added than following any curve could.
pub(super) fn is_pumped(problem: &Problem, model: &Model) -> bool {
    let Balance { free, gain, .. } = balance(problem, model, &[]);
    gain > RIGHTFUL_SHARES[1] * free && free > 0.0
}

/// In joules.
struct Balance {
    free: f64,
    /// Beyond that, and the work that is asked for.
    gain: f64,
    by_parts: f64,
    rightful: f64,
}

fn balance(problem: &Problem, model: &Model, parts: &[f64]) -> Balance {
    let (mut free, mut solved, mut rightful) = (0.0, 0.0, 0.0);
    for (body, mass) in problem.bodies.iter().zip(&model.bodies) {
        let energy = |velocity: &Six| {
            let (linear, spin) = (linear(velocity), angular(velocity));
            0.5 * (linear.scaled(mass.linear).dot(linear) + mass.inertia.apply(spin).dot(spin))
        };
        let (before, turn) = (energy(&body.free_velocity), angular(&body.free_velocity) * problem.substep);
        (free, solved) = (free + before, solved + energy(&body.velocity));
        rightful += before * turn.length_squared().within(RIGHTFUL_SHARES[0], RIGHTFUL_SHARES[1]);
    }
    let (mut by_parts, mut asked) = (0.0, 0.0);
    for (row, part) in problem.rows.iter().zip(parts.iter().chain(std::iter::repeat(&0.0))) {
        by_parts += row.impulse * part;
        asked += (row.impulse * (row.target - part)).at_least(0.0);
    }
    Balance { free, gain: solved - free - asked, by_parts, rightful }
}

/// For a solve that was cut short: keeps the largest share of its impulses that adds no energy beyond the work that the
/// rows ask for. Any share keeps the momentum.
pub(super) fn remove_excess(problem: &mut Problem, model: &Model) {
    let (mut first_order, mut second_order) = (0.0, 0.0);
    for (body, mass) in problem.bodies.iter().zip(&model.bodies) {
        let (free, free_spin) = (linear(&body.free_velocity), angular(&body.free_velocity));
        let (change, turn) = (linear(&body.velocity) - free, angular(&body.velocity) - free_spin);
        let (impulse, twist) = (change.scaled(mass.linear), mass.inertia.apply(turn));
        first_order += impulse.dot(free) + twist.dot(free_spin);
        second_order += impulse.dot(change) + twist.dot(turn);
    }
    // A contact with no error asks only for a rebound, which must come out of the energy of its impact.
    for link in &problem.links {
        let rows =
            problem.rows[link.rows.clone()].iter().filter(|row| link.kind == LinkKind::Joint || row.error != 0.0);
        first_order -= rows.map(|row| (row.impulse * row.target).at_least(0.0)).sum::<f64>();
    }
    let share = (-2.0 * first_order * second_order.inverse_or_zero()).within(0.0, 1.0);
    problem.rows.iter_mut().for_each(|row| row.impulse *= share);
    for body in &mut problem.bodies {
        for (speed, free) in body.velocity.iter_mut().zip(body.free_velocity) {
            *speed = free + share * (*speed - free);
        }
    }
}
