//! Judges of a solution that share no code with the solvers: dense matrices, straight from the definitions.

use crate::solver::problem::{Bound, FIXED, LinkKind, Problem};
use nalgebra::{DMatrix, DVector};

pub struct Dense {
    pub jacobian: DMatrix<f64>,
    pub inverse_mass: DMatrix<f64>,
    pub free_velocity: DVector<f64>,
    /// A + R.
    pub matrix: DMatrix<f64>,
    /// b.
    pub offset: DVector<f64>,
}

impl Dense {
    pub fn of(problem: &Problem) -> Self {
        let (rows, size) = (problem.rows.len(), 6 * problem.bodies.len());
        let (mut jacobian, mut inverse_mass) = (DMatrix::zeros(rows, size), DMatrix::zeros(size, size));
        for link in &problem.links {
            for (side, body) in link.bodies.into_iter().enumerate().filter(|&(_, body)| body != FIXED) {
                for (i, k) in link.rows.clone().flat_map(|i| (0..6).map(move |k| (i, k))) {
                    jacobian[(i, 6 * body as usize + k)] = problem.rows[i].jacobian[side][k];
                }
            }
        }
        for (index, body) in problem.bodies.iter().enumerate() {
            for (k, column) in body.inverse_inertia.to_matrix().columns().into_iter().enumerate() {
                inverse_mass[(6 * index + k, 6 * index + k)] = body.inverse_mass[k];
                (0..3).for_each(|i| inverse_mass[(6 * index + 3 + i, 6 * index + 3 + k)] = column[i]);
            }
        }
        let free_velocity = DVector::from_iterator(size, problem.bodies.iter().flat_map(|body| body.free_velocity));
        let compliance = DVector::from_iterator(rows, problem.rows.iter().map(|row| row.compliance));
        let matrix = &jacobian * &inverse_mass * jacobian.transpose() + DMatrix::from_diagonal(&compliance);
        let targets = DVector::from_iterator(rows, problem.rows.iter().map(|row| row.target));
        let offset = &jacobian * &free_velocity - targets;
        Dense { jacobian, inverse_mass, free_velocity, matrix, offset }
    }

    pub fn body_velocities(&self, impulses: &DVector<f64>) -> DVector<f64> {
        &self.free_velocity + &self.inverse_mass * (self.jacobian.transpose() * impulses)
    }
}

pub fn impulses(problem: &Problem) -> DVector<f64> {
    DVector::from_iterator(problem.rows.len(), problem.rows.iter().map(|row| row.impulse))
}

pub fn velocities(problem: &Problem) -> DVector<f64> {
    DVector::from_iterator(6 * problem.bodies.len(), problem.bodies.iter().flat_map(|body| body.velocity))
}

/// The bodies' velocities, by trying each row at each bound and free, until all the conditions hold.
/// Every bound must be fixed, and friction that depends on the load must be zero.
pub fn enumerate(problem: &Problem) -> Option<DVector<f64>> {
    let dense = Dense::of(problem);
    let bounds = problem.rows.iter().map(|row| match row.bound {
        Bound::Between { lower, upper } => [lower, upper],
        Bound::Disc { ratio } | Bound::Proportional { ratio } if ratio > 0.0 => panic!("the bounds are not fixed"),
        _ => [0.0; 2],
    });
    let bounds: Vec<[f64; 2]> = bounds.collect();
    let choices = bounds.iter().map(|&[lower, upper]| match lower == upper {
        true => vec![Some(lower)],
        false => [None, Some(lower), Some(upper)].into_iter().filter(|at| at.is_none_or(f64::is_finite)).collect(),
    });
    let choices: Vec<Vec<Option<f64>>> = choices.collect();
    let count = bounds.len();
    (0..choices.iter().map(Vec::len).product()).find_map(|mut code: usize| {
        let mut pick = |i: usize| {
            let choice = choices[i][code % choices[i].len()];
            code /= choices[i].len();
            choice
        };
        let set: Vec<Option<f64>> = (0..count).map(&mut pick).collect();
        let free: Vec<usize> = (0..count).filter(|&i| set[i].is_none()).collect();
        let mut impulses = DVector::from_iterator(count, set.iter().map(|at| at.unwrap_or(0.0)));
        if !free.is_empty() {
            // Some solution has independent free rows, so a singular set can be passed over.
            let right = -(&dense.matrix * &impulses + &dense.offset).select_rows(&free);
            let solved = dense.matrix.select_rows(&free).select_columns(&free).cholesky()?.solve(&right);
            free.iter().zip(&solved).for_each(|(&i, &impulse)| impulses[i] = impulse);
        }
        let speeds = &dense.matrix * &impulses + &dense.offset;
        let holds = |i: usize| {
            let ([lower, upper], impulse) = (bounds[i], impulses[i]);
            (lower - 1e-9..=upper + 1e-9).contains(&impulse)
                && (speeds[i] > -1e-7 || impulse >= upper)
                && (speeds[i] < 1e-7 || impulse <= lower)
        };
        (0..count).all(holds).then(|| dense.body_velocities(&impulses))
    })
}

/// Checks Newton's, Signorini's and Coulomb's laws on a result, to within `tolerance` in m/s.
pub fn check_laws(problem: &Problem, tolerance: f64) -> Result<(), String> {
    let dense = Dense::of(problem);
    let impulses = impulses(problem);
    let unexplained = (dense.body_velocities(&impulses) - velocities(problem)).amax();
    if unexplained > tolerance {
        return Err(format!("the impulses miss the velocities by {unexplained}"));
    }
    let speeds = &dense.matrix * &impulses + &dense.offset;
    for link in &problem.links {
        let normals = if let LinkKind::Contact { normals } = link.kind { normals } else { 0 };
        let load = impulses.rows(link.rows.start, normals).sum();
        for i in link.rows.clone() {
            let (impulse, speed, allowance) = (impulses[i], speeds[i], tolerance / dense.matrix[(i, i)]);
            let between = |lower: f64, upper: f64| {
                (lower - allowance..=upper + allowance).contains(&impulse)
                    && (speed > -tolerance || impulse > upper - allowance)
                    && (speed < tolerance || impulse < lower + allowance)
            };
            let holds = match problem.rows[i].bound {
                Bound::Between { lower, upper } => between(lower, upper),
                Bound::Proportional { ratio } => between(-ratio * load, ratio * load),
                Bound::Disc { ratio } => {
                    let (friction, sliding) = (impulses.rows(i, 2), speeds.rows(i, 2));
                    // Friction within its cone must dissipate as much as any in the cone could.
                    let shortfall = ratio * load * sliding.norm() + friction.dot(&sliding);
                    friction.norm() <= ratio * load + allowance
                        && (sliding.norm() < tolerance || shortfall <= allowance * sliding.norm())
                }
                Bound::DiscPartner => true,
            };
            if !holds {
                return Err(format!(
                    "row {i}, {:?}: impulse {impulse}, speed {speed}, load {load}",
                    problem.rows[i].bound
                ));
            }
        }
    }
    Ok(())
}
