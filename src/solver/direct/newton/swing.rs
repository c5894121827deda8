//! Geometric stiffness. A loaded joint resists its body's turning, which rows held fixed over a substep do not see.
//! On a light body under a great load that sideways spring is too fast for the substep, and a chain explodes.
//! So such a body gets just enough more inertia to slow it (Andrews, Teichmann and Kry 2017). Contacts
//! that pull a body apart, as in a chain of rings, do the same, and their rows are fixed over the whole step.
//!
//! That inertia comes and goes with the load, which would pump up a zigzag. So it starts each substep with a spin that
//! is smoothed along the chain: a zigzag dies at once, and a swing hardly feels it. Turning about the lever moves no
//! anchor, so a wheel on its axle is left alone.

use super::model::{Model, linear};
use crate::math::{Real, Sym3, Vector};
use crate::memory::refill;
use crate::solver::problem::{FIXED, Link, LinkKind, Problem};

/// The inertia wanted, over the substep squared times the stiffness. Symplectic Euler is stable above 0.25, and
/// the load may double before `keep_up` acts.
const MARGIN: f64 = 1.0;
/// A contact on a link may move by this many of its levers. It is tuned. Over a bollard of five links' radius, ropes
/// with 2 to 6 t ran alike from 1 to 8, but one with 20 t only from about 2 to 2.5.
const ROCKING: f64 = 2.5;
/// The share of its spin that the added inertia carries into the next substep.
const KEPT_SPIN: f64 = 0.99;
/// It carries half as much if it turns by this many radians in a substep, so that it never stores much energy.
const FAST_TURN: f64 = 0.2;
/// The share of that spin that comes from its neighbours.
const SMOOTHING: f64 = 0.5;

#[derive(Clone, Default)]
pub(super) struct Swing {
    /// The inertia that each body wants.
    wanted: Vec<Sym3<f64>>,
    /// For each body.
    contacts: Vec<ContactLoads>,
    /// For each link: its bodies, and the trace of what it asks of each, as far as they are in line with its load.
    demands: Vec<([u32; 2], [f64; 2])>,
    /// For each body, the share of what it wants that it has.
    granted: Vec<f64>,
    /// Whether `keep_up` has acted since `start`.
    pub has_raised: bool,
}

/// What a body's contacts do to it.
#[derive(Clone, Copy, Default)]
struct ContactLoads {
    /// The sum of their impulses' sizes.
    total: f64,
    /// The sum of `outward` over them, and over those that pull.
    net: f64,
    pulling: f64,
}

impl Swing {
    /// Gives the bodies the inertia that these impulses call for.
    pub fn start(&mut self, problem: &Problem, model: &mut Model, impulses: &[f64]) {
        self.has_raised = false;
        model.bodies.iter_mut().for_each(|mass| mass.added_inertia = Sym3::default());
        self.measure(problem, impulses);
        self.add_inertia(problem, model);
    }

    /// Raises the inertias and returns true if some body has less than half of what these impulses call for.
    pub fn keep_up(&mut self, problem: &Problem, model: &mut Model, impulses: &[f64]) -> bool {
        self.measure(problem, impulses);
        let is_unstable = self
            .wanted
            .iter()
            .zip(&problem.bodies)
            .zip(&model.bodies)
            .any(|((wanted, body), mass)| falls_short(wanted, &mass.added_inertia, &body.inverse_inertia));
        if is_unstable {
            self.has_raised = true;
            self.add_inertia(problem, model);
        }
        is_unstable
    }

    fn measure(&mut self, problem: &Problem, impulses: &[f64]) {
        self.wanted.clear();
        self.demands.clear();
        self.sum_contacts(problem, impulses);
        let lag = problem.step * problem.step / problem.substep;
        for link in &problem.links {
            let loads = link.bodies.map(|body| self.contacts.get(body as usize).copied().unwrap_or_default());
            let pulls = if link.kind == LinkKind::Joint {
                // A link that is pulled over a bollard rocks on it, against a contact that is a step old.
                let pull = force(problem, link, impulses).length();
                loads
                    .map(|loads| problem.substep * pull + (lag - problem.substep) * pull.at_most(ROCKING * loads.total))
            } else if loads.iter().any(|loads| loads.net > 0.0) {
                // Only the share that no push cancels counts. The ground cancels the load in a bowl.
                let outward = outward(problem, link, impulses);
                [0, 1].map(|side| {
                    let share = loads[side].net.at_least(0.0) * loads[side].pulling.inverse_or_zero();
                    lag * share * outward[side].at_least(0.0) * link.levers[side].length().inverse_or_zero()
                })
            } else {
                continue;
            };
            self.wanted.resize(problem.bodies.len(), Sym3::default());
            let lengths = link.levers.map(Vector::length);
            for (side, (lever, length)) in link.levers.into_iter().zip(lengths).enumerate() {
                if let Some(wanted) = self.wanted.get_mut(link.bodies[side] as usize) {
                    let across = Sym3::from_diagonal(Vector::splat(length * length)) - Sym3::outer(lever, 1.0);
                    *wanted = *wanted + across * (MARGIN * pulls[side] * length.inverse_or_zero());
                }
            }
            // Only bodies in line with their load zigzag. Others have their inertia about different axes, and would lose
            // momentum by sharing their spin.
            let way = force(problem, link, impulses).normalized();
            let in_line =
                link.levers[0].dot(way) * link.levers[1].dot(way) * (lengths[0] * lengths[1]).inverse_or_zero();
            let trace = |side: usize| 2.0 * MARGIN * pulls[side] * lengths[side] * in_line * in_line;
            self.demands.push((link.bodies, [trace(0), trace(1)]));
        }
    }

    fn sum_contacts(&mut self, problem: &Problem, impulses: &[f64]) {
        refill(&mut self.contacts, problem.bodies.len(), ContactLoads::default());
        for link in problem.links.iter().filter(|link| link.kind != LinkKind::Joint) {
            for (&body, outward) in link.bodies.iter().zip(outward(problem, link, impulses)) {
                if let Some(loads) = self.contacts.get_mut(body as usize) {
                    loads.total += push(link, impulses);
                    loads.net += outward;
                    loads.pulling += outward.at_least(0.0);
                }
            }
        }
    }

    /// Gives each body what it wants beyond half its own inertia.
    fn add_inertia(&mut self, problem: &Problem, model: &mut Model) {
        self.granted.clear();
        for ((wanted, body), mass) in self.wanted.iter().zip(&problem.bodies).zip(&mut model.bodies) {
            let granted = (1.0 - 0.5 / multiple(wanted, &body.inverse_inertia).at_least(0.5)).at_least(0.0);
            if granted * wanted.trace() > mass.added_inertia.trace() {
                mass.added_inertia = *wanted * granted;
            } else if falls_short(wanted, &mass.added_inertia, &body.inverse_inertia) {
                // It has more in all, but about another axis.
                mass.added_inertia = mass.added_inertia + *wanted * granted;
            }
            self.granted.push(granted);
            mass.kept_spin = mass.last_spin;
        }
        for &(bodies, demands) in self.demands.iter().filter(|(bodies, _)| !bodies.contains(&FIXED)) {
            let [a, b] = bodies.map(|body| body as usize);
            let shared = SMOOTHING * (demands[0] * self.granted[a]).at_most(demands[1] * self.granted[b]);
            let exchange = (model.bodies[b].last_spin - model.bodies[a].last_spin) * shared;
            for (body, exchange) in [(a, exchange), (b, -exchange)] {
                let mass = &mut model.bodies[body];
                mass.kept_spin += exchange * mass.added_inertia.trace().inverse_or_zero();
            }
        }
        let haste = problem.substep / FAST_TURN;
        for mass in &mut model.bodies[..self.wanted.len()] {
            mass.kept_spin = mass.kept_spin * (KEPT_SPIN / (1.0 + mass.kept_spin.length_squared() * haste * haste));
        }
    }
}

/// On the link's first body that can move.
fn force(problem: &Problem, link: &Link, impulses: &[f64]) -> Vector<f64> {
    let (side, rows) = (usize::from(link.bodies[0] == FIXED), problem.rows[link.rows.clone()].iter());
    rows.zip(&impulses[link.rows.clone()])
        .fold(Vector::zero(), |sum, (row, &impulse)| sum + linear(&row.jacobian[side]) * impulse)
}

/// A contact's impulse along its normal.
fn push(link: &Link, impulses: &[f64]) -> f64 {
    let LinkKind::Contact { normals } = link.kind else { return 0.0 };
    impulses[link.rows.start..][..normals].iter().sum::<f64>().at_least(0.0)
}

/// For each side of a contact, the product of its push with its lever. On a convex body that is negative.
fn outward(problem: &Problem, link: &Link, impulses: &[f64]) -> [f64; 2] {
    [0, 1]
        .map(|side| linear(&problem.rows[link.rows.start].jacobian[side]).dot(link.levers[side]) * push(link, impulses))
}

/// About how many times a body's own inertia this one is, about the two axes on which it acts.
fn multiple(inertia: &Sym3<f64>, inverse: &Sym3<f64>) -> f64 {
    let diagonal = inertia.xx * inverse.xx + inertia.yy * inverse.yy + inertia.zz * inverse.zz;
    0.5 * diagonal + inertia.xy * inverse.xy + inertia.xz * inverse.xz + inertia.yz * inverse.yz
}

fn falls_short(wanted: &Sym3<f64>, added: &Sym3<f64>, inverse_inertia: &Sym3<f64>) -> bool {
    multiple(wanted, inverse_inertia) > 2.0 * (multiple(added, inverse_inertia) + 1.0)
}
