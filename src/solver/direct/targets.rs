//! How a rigid solve answers errors of position. The rows arrive asking only that open gaps not be overrun.

use super::LARGEST_TURN;
use crate::math::{Real, Vector};
use crate::memory::refill;
use crate::solver::problem::{Bound, FIXED, Link, LinkKind, Problem, ProblemBody, Row};

/// An error under this share of its lever is left alone.
const SLOP: f64 = 5e-4;
/// A gap under this share of the slop is rounding. Closing it would shake a tall structure.
const TOUCHING: f64 = 0.1;
/// In metres, so that a body on a long lever does not hover.
const LONGEST_LEVER: f64 = 4.0;
/// The most that a correction turns a body, in radians. The rows are straight, and say little about a greater turn.
const LARGEST_CORRECTION: f64 = 0.2;

/// A body that turns leaves the tangent of its joint. Coming back within a substep makes it move along chords of its
/// circle, which is what keeps its energy. `curves` gets what this adds to each joint's targets.
pub(super) fn follow_curves(Problem { substep, bodies, links, rows, .. }: &mut Problem, curves: &mut Vec<f64>) {
    refill(curves, rows.len(), 0.0);
    for link in links.iter() {
        let (sagitta, touching) = (sagitta(link, bodies, *substep), TOUCHING * slop(link));
        for (row, curve) in rows[link.rows.clone()].iter_mut().zip(&mut curves[link.rows.clone()]) {
            if link.kind != LinkKind::Joint {
                row.target += if 0.0 < row.error && row.error < touching { row.error / *substep } else { 0.0 };
            } else if is_hard(row) && row.is_violated() {
                let most = sagitta[usize::from(row.is_angular())];
                *curve = -row.error.within(-most, most) / *substep;
                row.target += *curve;
                // The rest waits for `aim_at_errors`. Till then the row keeps its load, or a loaded joint would creep.
                if row.error.abs() > most {
                    row.error = 0.0;
                }
            }
        }
    }
}

/// Makes the problem one of displacements, as velocities over a substep. Returns the speed by which its solution may be
/// off, or nothing if no error is past its slop. If `is_on_curves`, it leaves what the next substep will come back
/// from.
pub(super) fn aim_at_errors(
    Problem { substep, bodies, links, rows, .. }: &mut Problem,
    most_shift: f64,
    is_on_curves: bool,
) -> Option<f64> {
    let mut worst: f64 = 0.0;
    for link in links.iter() {
        let (sagitta, slop) = (sagitta(link, bodies, *substep), slop(link));
        for row in &mut rows[link.rows.clone()] {
            let (lower, upper) = match row.bound {
                Bound::Between { lower, upper } if is_hard(row) => (lower, upper),
                // A motor or friction that holds would creep if each correction could move it.
                Bound::Between { lower, upper }
                    if row.compliance == 0.0 && lower < row.impulse && row.impulse < upper =>
                {
                    (f64::NEG_INFINITY, f64::INFINITY)
                }
                _ => (0.0, 0.0),
            };
            let error = match link.kind {
                _ if !row.is_violated() => row.error,
                LinkKind::Contact { .. } => row.error.at_least(-most_shift),
                LinkKind::Joint => {
                    let left = if is_on_curves { sagitta[usize::from(row.is_angular())] } else { 0.0 };
                    row.error - row.error.within(-left, left)
                }
            };
            let size = error.abs() * if row.is_angular() { slop / SLOP } else { 1.0 };
            if is_hard(row) && row.is_violated() && size > slop {
                worst = worst.at_least(size);
            }
            let one_sided = |bound: f64| if bound.is_finite() { 0.0 } else { bound };
            row.bound = Bound::Between { lower: one_sided(lower), upper: one_sided(upper) };
            (row.target, row.impulse, row.compliance) = (-error / *substep, 0.0, 0.0);
        }
    }
    bodies.iter_mut().for_each(|body| (body.velocity, body.free_velocity) = Default::default());
    (worst > 0.0).then(|| 0.1 * worst / *substep)
}

pub(super) fn limit_turns(Problem { substep, bodies, .. }: &mut Problem) {
    let turn = *substep * bodies.iter().map(|body| spin(body).length()).fold(0.0, f64::at_least);
    if turn > LARGEST_CORRECTION {
        bodies
            .iter_mut()
            .for_each(|body| body.velocity = body.velocity.map(|speed| speed * (LARGEST_CORRECTION / turn)));
    }
}

/// Whether it is a contact point, a lock or a limit with no spring.
fn is_hard(row: &Row) -> bool {
    row.is_unyielding() && matches!(row.bound, Bound::Between { .. })
}

/// The most that a substep of this motion can have curved away from a link's rows, in metres and in radians.
fn sagitta(link: &Link, bodies: &[ProblemBody], substep: f64) -> [f64; 2] {
    let (mut slide, mut swing, mut turn) = (Vector::zero(), 0.0, 0.0);
    for ((&body, lever), sign) in link.bodies.iter().zip(link.levers).zip([-1.0, 1.0]) {
        if let Some(body) = bodies.get(body as usize) {
            let ([x, y, z, ..], spin) = (body.velocity, spin(body));
            slide += (Vector::new(x, y, z) + spin.cross(lever)) * sign;
            (swing, turn) = (swing + spin.length_squared() * lever.length(), turn + spin.length());
        }
    }
    [swing * substep + f64::from(LARGEST_TURN) * slide.length(), turn * turn * substep].map(|speed| speed * substep)
}

fn spin(body: &ProblemBody) -> Vector<f64> {
    let [.., x, y, z] = body.velocity;
    Vector::new(x, y, z)
}

/// In metres.
fn slop(link: &Link) -> f64 {
    let lever = |side: usize| (link.bodies[side] != FIXED).then(|| link.levers[side].length());
    let lever = match link.kind {
        LinkKind::Contact { .. } => lever(0).unwrap_or(f64::MAX).at_most(lever(1).unwrap_or(f64::MAX)),
        LinkKind::Joint => lever(0).unwrap_or(0.0).at_least(lever(1).unwrap_or(0.0)),
    };
    SLOP * lever.within(0.01 * LONGEST_LEVER, LONGEST_LEVER)
}
