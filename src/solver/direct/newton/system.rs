//! The linear system of one Newton step, on the bodies' velocities.
//!
//! Each row's impulse is taken as `offset - weight * (the change in its speed)`. The change in velocity then solves
//! (M + JᵀGJ) Δv = M(v* − v) + Jᵀ offsets, where G holds the weights. That matrix is positive definite however
//! redundant the rows are.

use super::model::{Model, angular, linear};
use super::plane::{Plane, Stretch};
use crate::simd::{Doubles, Kernel, Lanes, Simd};
use crate::solver::problem::Problem;
use crate::sparse::{Cholesky, Six, add_scaled};

#[derive(Clone, Default)]
pub(super) struct System {
    pub matrix: Cholesky,
    pub velocities: Vec<Six>,
    pub speeds: Vec<f64>,
    /// One for each row; those of paired cones are ignored.
    pub weights: Vec<f64>,
    pub cone_weights: Vec<Stretch>,
    pub offsets: Vec<f64>,
    /// The rest is the result of `solve`.
    pub velocity_changes: Vec<Six>,
    pub speed_changes: Vec<f64>,
    pub impulses: Vec<f64>,
    pub factorizations: u32,
    /// The weights that the factors belong to.
    factored: (Vec<f64>, Vec<Stretch>),
    /// An empty list of weights cannot say that there are none, as an island may have no rows.
    has_factors: bool,
}

impl System {
    /// Goes back to the problem's own velocities and impulses.
    #[inline(always)]
    pub fn start(&mut self, problem: &Problem, model: &Model) {
        self.velocities.clear();
        self.velocities.extend(problem.bodies.iter().map(|body| body.velocity));
        self.velocity_changes.resize(problem.bodies.len(), [0.0; 6]);
        self.impulses.clear();
        self.impulses.extend(problem.rows.iter().map(|row| row.impulse));
        for values in [&mut self.speeds, &mut self.weights, &mut self.offsets, &mut self.speed_changes] {
            values.resize(problem.rows.len(), 0.0);
        }
        self.cone_weights.resize(model.cones.len(), Stretch::default());
        find_speeds::<Six>(problem, &self.velocities, &mut self.speeds);
        for (speed, spring) in self.speeds.iter_mut().zip(&model.springs) {
            *speed -= spring.rest_speed;
        }
    }

    /// Makes every row an equality, to be overwritten where it is not one.
    #[inline(always)]
    pub fn hold_all(&mut self, model: &Model) {
        for (((weight, offset), speed), spring) in
            self.weights.iter_mut().zip(&mut self.offsets).zip(&self.speeds).zip(&model.springs)
        {
            *weight = 1.0 / spring.compliance;
            *offset = -speed * *weight;
        }
    }

    /// For when the rows or the masses have changed.
    pub fn forget_factors(&mut self) {
        self.has_factors = false;
    }

    /// Does nothing if the weights are as they were last time.
    pub fn factor(&mut self, problem: &Problem, model: &Model, simd: Simd) {
        for cone in model.cones.iter().filter(|cone| cone.paired) {
            cone.write(&mut self.weights, Plane::default());
        }
        if std::mem::replace(&mut self.has_factors, true)
            && self.factored.0 == self.weights
            && self.factored.1 == self.cone_weights
        {
            return;
        }
        self.factored.0.clone_from(&self.weights);
        self.factored.1.clone_from(&self.cone_weights);
        struct Assemble<'a>(&'a mut System, &'a Problem, &'a Model);
        impl Kernel for Assemble<'_> {
            type Output = ();
            #[inline(always)]
            fn run<F: Lanes>(self) {
                self.0.assemble::<F::Doubles>(self.1, self.2);
            }
        }
        simd.run(Assemble(self, problem, model));
        // Stiffness is capped, so only rounding in an input can spoil a pivot. The caller checks the result.
        self.matrix.factor(simd);
        self.factorizations += 1;
    }

    #[inline(always)]
    fn assemble<D: Doubles>(&mut self, problem: &Problem, model: &Model) {
        self.matrix.clear();
        for (index, mass) in model.bodies.iter().enumerate() {
            let block = self.matrix.diagonal_mut(index);
            let inertia = mass.inertia + mass.added_inertia;
            for (axis, column) in inertia.to_matrix().columns().into_iter().enumerate() {
                block[axis][axis] = mass.linear[axis];
                block[3 + axis][3..].copy_from_slice(&column.to_array());
            }
        }
        let mut pairs = model.cones.iter().zip(&self.cone_weights).filter(|(cone, _)| cone.paired).peekable();
        for (index, link) in problem.links.iter().enumerate() {
            let mut terms = [(&[[0.0; 6]; 2], 0.0); 8];
            let mut count = 0;
            // A contact may have a pair for sliding and one for rolling. Their rows are turned to their weights' axes.
            let mut turned = [[[[0.0; 6]; 2]; 2]; 2];
            for turned in &mut turned {
                let Some((cone, weight)) = pairs.next_if(|(cone, _)| cone.link == index) else { break };
                let (first, second) = (&problem.rows[cone.row].jacobian, &problem.rows[cone.row + 1].jacobian);
                for side in 0..2 {
                    let (first, second) = (D::load(&first[side]), D::load(&second[side]));
                    turned[0][side] = first.scaled(weight.axis.0).plus(second.scaled(weight.axis.1)).to_array();
                    turned[1][side] = second.scaled(weight.axis.0).minus(first.scaled(weight.axis.1)).to_array();
                }
                for (row, weight) in turned.iter().zip([weight.along, weight.across]) {
                    terms[count] = (row, weight);
                    count += usize::from(weight > 0.0);
                }
            }
            for (row, &weight) in problem.rows[link.rows.clone()].iter().zip(&self.weights[link.rows.clone()]) {
                if count == terms.len() {
                    self.matrix.add_outer::<D>(index, terms.iter().copied());
                    count = 0;
                }
                terms[count] = (&row.jacobian, weight);
                count += usize::from(weight > 0.0);
            }
            if count > 0 {
                self.matrix.add_outer::<D>(index, terms[..count].iter().copied());
            }
        }
    }

    /// Finds the full step for the present offsets, with the weights of the last `factor`.
    pub fn solve(&mut self, problem: &Problem, model: &Model, simd: Simd) {
        for (((imbalance, velocity), body), mass) in
            self.velocity_changes.iter_mut().zip(&self.velocities).zip(&problem.bodies).zip(&model.bodies)
        {
            let force = (linear(&body.free_velocity) - linear(velocity)).scaled(mass.linear);
            let torque = mass.inertia.apply(angular(&body.free_velocity) - angular(velocity))
                + mass.added_inertia.apply(mass.kept_spin - angular(velocity));
            *imbalance = [force.x, force.y, force.z, torque.x, torque.y, torque.z];
        }
        self.respond(problem, model, simd);
    }

    /// As `solve`, with the momentum that each body lacks given in `velocity_changes`.
    pub fn respond(&mut self, problem: &Problem, model: &Model, simd: Simd) {
        struct Solve<'a>(&'a mut System, &'a Problem, &'a Model, Simd);
        impl Kernel for Solve<'_> {
            type Output = ();
            #[inline(always)]
            fn run<F: Lanes>(self) {
                let Solve(system, problem, model, simd) = self;
                system.add_offsets::<F::Doubles>(problem);
                system.matrix.solve(simd, &mut system.velocity_changes);
                find_speeds::<F::Doubles>(problem, &system.velocity_changes, &mut system.speed_changes);
                system.find_impulses(model);
            }
        }
        simd.run(Solve(self, problem, model, simd));
    }

    #[inline(always)]
    fn add_offsets<D: Doubles>(&mut self, problem: &Problem) {
        for link in &problem.links {
            let mut sums = [D::splat(0.0); 2];
            for (row, &offset) in problem.rows[link.rows.clone()].iter().zip(&self.offsets[link.rows.clone()]) {
                sums[0] = sums[0].plus(D::load(&row.jacobian[0]).scaled(offset));
                sums[1] = sums[1].plus(D::load(&row.jacobian[1]).scaled(offset));
            }
            for (&body, sum) in link.bodies.iter().zip(&sums) {
                if let Some(imbalance) = self.velocity_changes.get_mut(body as usize) {
                    *imbalance = D::load(imbalance).plus(*sum).to_array();
                }
            }
        }
    }

    #[inline(always)]
    fn find_impulses(&mut self, model: &Model) {
        for (((impulse, offset), weight), change) in
            self.impulses.iter_mut().zip(&self.offsets).zip(&self.weights).zip(&self.speed_changes)
        {
            *impulse = offset - weight * change;
        }
        for (cone, weight) in model.cones.iter().zip(&self.cone_weights).filter(|(cone, _)| cone.paired) {
            cone.write(&mut self.impulses, cone.read(&self.offsets) - weight.apply(cone.read(&self.speed_changes)));
        }
    }

    /// Takes this share of the step that `solve` found.
    #[inline(always)]
    pub fn advance(&mut self, share: f64) {
        for (velocity, change) in self.velocities.iter_mut().zip(&self.velocity_changes) {
            add_scaled(velocity, change, share);
        }
        for (speed, change) in self.speeds.iter_mut().zip(&self.speed_changes) {
            *speed += share * change;
        }
    }
}

#[inline(always)]
fn find_speeds<D: Doubles>(problem: &Problem, velocities: &[Six], speeds: &mut [f64]) {
    for link in &problem.links {
        let [first, second] = link.bodies.map(|body| velocities.get(body as usize).unwrap_or(&[0.0; 6]));
        let (first, second) = (D::load(first), D::load(second));
        for (speed, row) in speeds[link.rows.clone()].iter_mut().zip(&problem.rows[link.rows.clone()]) {
            *speed = D::load(&row.jacobian[0]).times(first).plus(D::load(&row.jacobian[1]).times(second)).sum();
        }
    }
}
