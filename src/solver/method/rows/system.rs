//! A problem in the form that the methods iterate on, with its projection, residual and PGS iteration.
//!
//! With M⁻¹ = LLᵀ, each Jacobian is stored as JL and each body's motion as L⁻¹(v − v*). Every mass is then 1,
//! and a locked axis needs no care.

use crate::math::{Real, Sym3, Vector};
use crate::memory::refill;
use crate::solver::problem::{Bound, FIXED, LinkKind, Problem, ProblemBody};
use crate::sparse::{Six, add_scaled, dot};
use std::ops::Range;

/// The compliance of rigid joints in a loop, as a share of D. The scene `bridge` shakes at 1e-6 and is calm at this.
const LOOP_COMPLIANCE: f64 = 1e-5;

#[derive(Clone, Default)]
pub(crate) struct System {
    pub rows: Vec<SystemRow>,
    pub links: Vec<SystemLink>,
    roots: Vec<Root>,
    /// A forest of the bodies that joints connect.
    parents: Vec<usize>,
}

#[derive(Clone)]
pub(crate) struct SystemLink {
    /// A fixed body is the one after the last, and never moves.
    pub bodies: [usize; 2],
    pub rows: Range<usize>,
    /// The rows that bound the link's friction. Empty for a joint.
    pub normals: Range<usize>,
    /// Empty for a joint.
    pub friction: Range<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct SystemRow {
    pub jacobian: [Six; 2],
    /// b: the row's velocity when every impulse is zero.
    pub offset: f64,
    pub compliance: f64,
    /// D. The rows of a disc share one.
    pub diagonal: f64,
    /// 1/D, or 0 for a row that can move nothing.
    pub mass: f64,
    pub bound: Bound,
    /// For a disc, the cosine and sine of the angle through which its tangents have been turned.
    turn: [f64; 2],
}

#[derive(Clone, Default)]
pub(crate) struct Iterate {
    pub impulses: Vec<f64>,
    /// Jᵀλ, for each body.
    pub motion: Vec<Six>,
}

/// How far an iterate is from a solution, by r = D(λ − P(λ − y/D)).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Residual {
    /// The largest |r|, in m/s or rad/s.
    pub worst: f64,
    /// ½Σr²/D, in joules.
    pub merit: f64,
}

impl SystemRow {
    #[inline]
    pub fn speed(&self, [a, b]: [usize; 2], motion: &[Six]) -> f64 {
        dot(&self.jacobian[0], &motion[a]) + dot(&self.jacobian[1], &motion[b])
    }

    #[inline]
    pub fn push(&self, [a, b]: [usize; 2], motion: &mut [Six], impulse: f64) {
        add_scaled(&mut motion[a], &self.jacobian[0], impulse);
        add_scaled(&mut motion[b], &self.jacobian[1], impulse);
    }

    /// The row's interval when its link carries `load`. For a disc it is the diameter along the first tangent.
    #[inline]
    pub fn interval(&self, load: f64) -> [f64; 2] {
        match self.bound {
            Bound::Between { lower, upper } => [lower, upper],
            Bound::Disc { ratio } | Bound::Proportional { ratio } => [-ratio * load, ratio * load],
            Bound::DiscPartner => [f64::NEG_INFINITY, f64::INFINITY],
        }
    }
}

impl SystemLink {
    /// N: the sum of the normal impulses.
    #[inline]
    pub fn load(&self, impulses: &[f64]) -> f64 {
        impulses[self.normals.clone()].iter().sum::<f64>().at_least(0.0)
    }
}

impl System {
    /// `origin` gives the velocity from which a body's motion is counted.
    pub fn load(&mut self, problem: &Problem, origin: impl Fn(&ProblemBody) -> &Six, iterate: &mut Iterate) {
        self.roots.clear();
        self.roots.extend(problem.bodies.iter().map(Root::of));
        self.rows.clear();
        self.links.clear();
        iterate.impulses.clear();
        for link in &problem.links {
            let start = self.rows.len();
            for row in &problem.rows[link.rows.clone()] {
                let (mut jacobian, mut offset) = ([[0.0; 6]; 2], -row.target);
                for (side, body) in link.bodies.into_iter().enumerate().filter(|&(_, body)| body != FIXED) {
                    jacobian[side] = self.roots[body as usize].apply_transposed(&row.jacobian[side]);
                    offset += dot(&row.jacobian[side], origin(&problem.bodies[body as usize]));
                }
                let mut diagonal = dot(&jacobian[0], &jacobian[0]) + dot(&jacobian[1], &jacobian[1]) + row.compliance;
                if let (Bound::DiscPartner, Some(first)) = (row.bound, self.rows.last_mut()) {
                    diagonal = diagonal.at_least(first.diagonal);
                    (first.diagonal, first.mass) = (diagonal, diagonal.inverse_or_zero());
                }
                let (compliance, bound, mass) = (row.compliance, row.bound, diagonal.inverse_or_zero());
                self.rows.push(SystemRow { jacobian, offset, compliance, diagonal, mass, bound, turn: [1.0, 0.0] });
                iterate.impulses.push(row.impulse);
            }
            let end = self.rows.len();
            let (normals, friction) = match link.kind {
                LinkKind::Contact { normals } => (start..start + normals, start + normals..end),
                LinkKind::Joint => (start..start, end..end),
            };
            let bodies = link.bodies.map(|body| if body == FIXED { self.roots.len() } else { body as usize });
            self.links.push(SystemLink { bodies, rows: start..end, normals, friction });
        }
        self.spread(&iterate.impulses, &mut iterate.motion);
    }

    /// Joints in a loop can be all but redundant, as in a flat loop of hinges. To meet them exactly then takes forces
    /// without bound, which only strain against each other. A little compliance bounds those. A tree needs none.
    pub fn soften_loops(&mut self) {
        let System { rows, links, roots, parents } = self;
        let joints = || links.iter().filter(|link| link.normals.is_empty());
        parents.clear();
        parents.extend(0..=roots.len());
        let has_loop = joints().any(|link| {
            let [a, b] = link.bodies.map(|mut body| {
                while parents[body] != body {
                    parents[body] = parents[parents[body]];
                    body = parents[body];
                }
                body
            });
            parents[a] = b;
            a == b
        });
        for link in joints().filter(|_| has_loop) {
            for row in rows[link.rows.clone()].iter_mut().filter(|row| row.compliance == 0.0) {
                row.compliance = LOOP_COMPLIANCE * row.diagonal;
            }
        }
    }

    /// Writes a solution whose discs have their first tangents.
    pub fn store(&self, iterate: &Iterate, problem: &mut Problem) {
        let rows = problem.links.iter().flat_map(|link| link.rows.clone());
        rows.zip(&iterate.impulses).for_each(|(row, &impulse)| problem.rows[row].impulse = impulse);
        for ((body, root), motion) in problem.bodies.iter_mut().zip(&self.roots).zip(&iterate.motion) {
            body.velocity = body.free_velocity;
            add_scaled(&mut body.velocity, &root.apply(motion), 1.0);
        }
    }

    pub fn body_count(&self) -> usize {
        self.roots.len()
    }

    /// `motion` = Jᵀ`impulses`.
    pub fn spread(&self, impulses: &[f64], motion: &mut Vec<Six>) {
        refill(motion, self.roots.len() + 1, [0.0; 6]);
        for link in &self.links {
            let mut sum = [[0.0; 6]; 2];
            link.rows.clone().for_each(|i| self.rows[i].push([0, 1], &mut sum, impulses[i]));
            link.bodies.iter().zip(&sum).for_each(|(&body, sum)| add_scaled(&mut motion[body], sum, 1.0));
        }
    }

    /// `product` = (A + R)`impulses`.
    pub fn multiply(&self, impulses: &[f64], motion: &mut Vec<Six>, product: &mut Vec<f64>) {
        self.spread(impulses, motion);
        product.clear();
        for link in &self.links {
            let rows = self.rows[link.rows.clone()].iter().zip(&impulses[link.rows.clone()]);
            product.extend(rows.map(|(row, impulse)| row.speed(link.bodies, motion) + row.compliance * impulse));
        }
    }

    /// y, for one row.
    #[inline]
    fn velocity(&self, link: &SystemLink, i: usize, iterate: &Iterate) -> f64 {
        let row = &self.rows[i];
        row.speed(link.bodies, &iterate.motion) + row.offset + row.compliance * iterate.impulses[i]
    }

    /// y, for every row.
    pub fn velocities(&self, iterate: &Iterate, velocities: &mut Vec<f64>) {
        velocities.clear();
        for link in &self.links {
            velocities.extend(link.rows.clone().map(|i| self.velocity(link, i, iterate)));
        }
    }

    /// Projects `value(i)` on the bounds of row `i`, or of the disc that it starts. Gives how many rows that was.
    #[inline]
    fn nearest(&self, i: usize, load: f64, value: impl Fn(usize) -> f64) -> ([f64; 2], usize) {
        let [lower, upper] = self.rows[i].interval(load);
        if let Bound::Disc { .. } = self.rows[i].bound {
            let pair = Vector::new(value(i), value(i + 1), 0.0).no_longer_than(upper);
            ([pair.x, pair.y], 2)
        } else {
            ([value(i).within(lower, upper), 0.0], 1)
        }
    }

    /// P(λ − y/D), as `nearest` gives it.
    #[inline]
    fn relaxed(&self, link: &SystemLink, i: usize, iterate: &Iterate) -> ([f64; 2], usize) {
        let load = if i < link.friction.start { 0.0 } else { link.load(&iterate.impulses) };
        self.nearest(i, load, |i| iterate.impulses[i] - self.velocity(link, i, iterate) * self.rows[i].mass)
    }

    /// One iteration of projected Gauss-Seidel (Catto 2005, algorithm 4). Returns the merit of its corrections.
    pub fn iterate_pgs(&self, iterate: &mut Iterate) -> f64 {
        let mut merit = 0.0;
        for link in &self.links {
            let mut i = link.rows.start;
            while i < link.rows.end {
                let (impulses, count) = self.relaxed(link, i, iterate);
                for &impulse in &impulses[..count] {
                    let change = impulse - iterate.impulses[i];
                    iterate.impulses[i] = impulse;
                    self.rows[i].push(link.bodies, &mut iterate.motion, change);
                    merit += 0.5 * change * change * self.rows[i].diagonal;
                    i += 1;
                }
            }
        }
        merit
    }

    pub fn residual(&self, iterate: &Iterate) -> Residual {
        let mut residual = Residual::default();
        for link in &self.links {
            let mut i = link.rows.start;
            while i < link.rows.end {
                let (impulses, count) = self.relaxed(link, i, iterate);
                for &impulse in &impulses[..count] {
                    let change = impulse - iterate.impulses[i];
                    let speed = change * self.rows[i].diagonal;
                    residual.worst = residual.worst.at_least(speed.abs());
                    residual.merit += 0.5 * speed * change;
                    i += 1;
                }
            }
        }
        if residual.merit.is_finite() { residual } else { Residual { worst: f64::INFINITY, merit: f64::INFINITY } }
    }

    /// Projects the impulses, normals first, and finds their motion. `loads`, if given, stand for each link's N.
    pub fn project(&self, iterate: &mut Iterate, loads: Option<&[f64]>) {
        for (index, link) in self.links.iter().enumerate() {
            let mut i = link.rows.start;
            while i < link.rows.end {
                let load = loads.map_or_else(|| link.load(&iterate.impulses), |loads| loads[index]);
                let (impulses, count) = self.nearest(i, load, |i| iterate.impulses[i]);
                iterate.impulses[i..i + count].copy_from_slice(&impulses[..count]);
                i += count;
            }
        }
        self.spread(&iterate.impulses, &mut iterate.motion);
    }

    /// Turns each disc so that its first tangent lies along λ − y/D: against the sliding if it slides, and along
    /// its friction if it sticks (Silcowitz et al. 2009, section 2).
    pub fn turn_discs(&mut self, impulses: &mut [f64], velocities: &mut [f64]) {
        for i in 0..self.rows.len() {
            let [first, second, ..] = &mut self.rows[i..] else { break };
            let Bound::Disc { .. } = first.bound else { continue };
            let turn = leading_direction(&impulses[i..], &velocities[i..], first.mass);
            let apply = |a: &mut f64, b: &mut f64| [*a, *b] = turned([*a, *b], turn);
            let entries = first.jacobian.as_flattened_mut().iter_mut().zip(second.jacobian.as_flattened_mut());
            entries.for_each(|(a, b)| apply(a, b));
            apply(&mut first.offset, &mut second.offset);
            first.turn = turned(first.turn, [turn[0], -turn[1]]);
            for values in [&mut *impulses, &mut *velocities] {
                [values[i], values[i + 1]] = turned([values[i], values[i + 1]], turn);
            }
        }
    }

    /// Expresses impulses along the tangents that the problem came with (`sign` −1), or the reverse (`sign` 1).
    pub fn change_tangents(&self, impulses: &mut [f64], sign: f64) {
        for (i, row) in self.rows.iter().enumerate().filter(|(_, row)| matches!(row.bound, Bound::Disc { .. })) {
            [impulses[i], impulses[i + 1]] = turned([impulses[i], impulses[i + 1]], [row.turn[0], sign * row.turn[1]]);
        }
    }

    /// Each disc's impulses and velocities, as they would be after `turn_discs`.
    pub fn as_if_turned(&self, i: usize, impulses: &[f64], velocities: &[f64]) -> [[f64; 2]; 2] {
        let turn = leading_direction(&impulses[i..], &velocities[i..], self.rows[i].mass);
        [impulses, velocities].map(|values| turned([values[i], values[i + 1]], turn))
    }
}

fn leading_direction(impulses: &[f64], velocities: &[f64], mass: f64) -> [f64; 2] {
    let [x, y] = [0, 1].map(|i| impulses[i] - velocities[i] * mass);
    let scale = (x * x + y * y).sqrt().inverse_or_zero();
    if scale > 0.0 { [x * scale, y * scale] } else { [1.0, 0.0] }
}

/// A vector's components along axes turned by an angle.
#[inline]
fn turned([x, y]: [f64; 2], [cosine, sine]: [f64; 2]) -> [f64; 2] {
    [cosine * x + sine * y, cosine * y - sine * x]
}

/// L, for one body.
#[derive(Clone, Copy)]
struct Root {
    linear: Vector<f64>,
    /// By columns.
    angular: [Vector<f64>; 3],
}

impl Root {
    /// A pivot below this share of the trace is what rounding to `f32` left of a locked axis.
    const LOCKED: f64 = 1e-7;

    fn of(body: &ProblemBody) -> Self {
        let mut rest = body.inverse_inertia;
        let floor = Self::LOCKED * rest.trace();
        let angular = [(); 3].map(|()| {
            let columns = rest.to_matrix().columns();
            let axis = (1..3).fold(0, |best, axis| if columns[axis][axis] > columns[best][best] { axis } else { best });
            let pivot = columns[axis][axis];
            let column = if pivot > floor { columns[axis] / pivot.sqrt() } else { Vector::zero() };
            rest = rest - Sym3::outer(column, 1.0);
            column
        });
        Root { linear: body.inverse_mass.to_array().map(f64::sqrt).into(), angular }
    }

    fn apply(&self, &[x, y, z, a, b, c]: &Six) -> Six {
        let angular = self.angular[0] * a + self.angular[1] * b + self.angular[2] * c;
        [x * self.linear.x, y * self.linear.y, z * self.linear.z, angular.x, angular.y, angular.z]
    }

    fn apply_transposed(&self, &[x, y, z, a, b, c]: &Six) -> Six {
        let [a, b, c] = self.angular.map(|column| column.dot(Vector::new(a, b, c)));
        [x * self.linear.x, y * self.linear.y, z * self.linear.z, a, b, c]
    }
}
