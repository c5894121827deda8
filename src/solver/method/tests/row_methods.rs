//! PGS-SM and Fischer-Newton, and each variant of them, given a problem directly.

use super::oracle;
use super::problems::{self, FALL, Friction};
use crate::api::REPORT_ITERATIONS;
use crate::solver::method::fischer_newton::{self, FischerNewton};
use crate::solver::method::rows::{Limits, SolveResult, Workspace};
use crate::solver::method::subspace::{self, Subspace};
use crate::solver::problem::Problem;

const LIMITS: Limits = Limits { tolerance: 1e-8, budget: 1 << 40, keep_best: true };
const SUBSPACE: subspace::Options = subspace::Options {
    rounds: 200,
    pgs_iterations: 25,
    steps: 5,
    factorize: true,
    stop_on_same_set: false,
    stagnation: 0.0,
    pgs_stagnation: None,
    regularization: [0.0; 2],
    lazy_bounds: false,
    staggered: false,
};
const NEWTON: fischer_newton::Options = fischer_newton::Options {
    iterations: 100,
    factorize: true,
    subsolver_iterations: 15,
    line_search_trials: 7,
    staggered: false,
    pgs_iterations: 25,
};

#[derive(Clone, Copy, Debug)]
enum Variant {
    Subspace(subspace::Options),
    Newton(fischer_newton::Options),
}

const VARIANTS: [Variant; 8] = [
    Variant::Subspace(SUBSPACE),
    Variant::Newton(NEWTON),
    Variant::Subspace(subspace::Options { factorize: false, ..SUBSPACE }),
    Variant::Subspace(subspace::Options { lazy_bounds: true, ..SUBSPACE }),
    Variant::Subspace(subspace::Options { staggered: true, ..SUBSPACE }),
    Variant::Subspace(subspace::Options { pgs_stagnation: Some(0.01), ..SUBSPACE }),
    Variant::Newton(fischer_newton::Options { staggered: true, ..NEWTON }),
    Variant::Newton(fischer_newton::Options { factorize: false, subsolver_iterations: 100, iterations: 400, ..NEWTON }),
];

impl Variant {
    fn solve_in(self, workspace: &mut Workspace, limits: Limits, problem: &mut Problem) -> SolveResult {
        match self {
            Variant::Subspace(options) => workspace.solve(&mut Subspace::default(), &options, limits, problem),
            Variant::Newton(options) => workspace.solve(&mut FischerNewton::default(), &options, limits, problem),
        }
    }

    fn solve(self, problem: &mut Problem) -> SolveResult {
        self.solve_in(&mut Workspace::default(), LIMITS, problem)
    }
}

#[test]
fn with_fixed_bounds_every_variant_finds_the_velocities_that_enumeration_finds() {
    for (seed, friction) in (0..200).zip([Friction::None, Friction::Fixed].into_iter().cycle()) {
        let problem = problems::random(seed, friction);
        let exact = oracle::enumerate(&problem).expect("the problem has a solution");
        for variant in VARIANTS {
            let mut problem = problem.clone();
            variant.solve(&mut problem);
            let error = (oracle::velocities(&problem) - &exact).amax();
            assert!(error < 1e-5, "seed {seed}, {variant:?}: off by {error}");
        }
    }
}

#[test]
fn with_coulomb_friction_every_variant_meets_the_contact_conditions() {
    for (seed, friction) in (0..200).zip([Friction::Cone, Friction::Pyramid].into_iter().cycle()) {
        for variant in VARIANTS {
            let mut problem = problems::random(seed, friction);
            assert!(oracle::check_laws(&problem, 1e-6).is_err(), "seed {seed} is solved from the start");
            variant.solve(&mut problem);
            oracle::check_laws(&problem, 1e-6).unwrap_or_else(|fault| panic!("seed {seed}, {variant:?}: {fault}"));
        }
    }
}

#[test]
fn a_light_cube_carries_a_million_times_its_mass() {
    for variant in &VARIANTS[..2] {
        let mut problem = problems::stack(&[1.0, 1e6], 0.0, 0.0);
        variant.solve(&mut problem);
        let carried: f64 = problem.rows[..4].iter().map(|row| row.impulse).sum();
        assert!((carried / (1_000_001.0 * FALL) - 1.0).abs() < 1e-6, "{variant:?}: {carried}");
        assert!(oracle::velocities(&problem).amax() < 1e-7, "{variant:?}");
    }
}

#[test]
fn redundant_points_that_disagree_do_not_upset_a_heavy_stack() {
    for variant in &VARIANTS[..2] {
        let mut problem = problems::stack(&[1.0, 1e4], 0.0, 1e-3);
        variant.solve(&mut problem);
        oracle::check_laws(&problem, 1e-6).unwrap_or_else(|fault| panic!("{variant:?}: {fault}"));
    }
}

#[test]
fn newton_converges_quadratically() {
    let (mut workspace, mut problem) = (Workspace::default(), problems::stack(&[1.0, 1.0], 2.0, 0.0));
    workspace.progress.trace.start(REPORT_ITERATIONS);
    VARIANTS[1].solve_in(&mut workspace, LIMITS, &mut problem);
    let residuals: Vec<f64> = workspace.progress.trace.entries.iter().map(|entry| entry.residual.into()).collect();
    let near: Vec<&[f64]> = residuals.windows(2).filter(|pair| pair[0] < 1e-2).collect();
    assert!(!near.is_empty(), "{residuals:?}");
    assert!(near.iter().all(|pair| pair[1] < 200.0 * pair[0] * pair[0]), "{residuals:?}");
}

#[test]
fn a_solve_that_is_cut_short_says_so_and_returns_its_best_iterate() {
    for (variant, budget) in VARIANTS.into_iter().flat_map(|variant| [0, 1000, 3000].map(|budget| (variant, budget))) {
        let (mut workspace, mut problem) = (Workspace::default(), problems::stack(&[1.0, 30.0, 1.0, 1e4], 1.0, 1e-3));
        let start = variant.solve_in(&mut workspace, Limits { budget: 0, ..LIMITS }, &mut problem).residual.merit;
        let outcome = variant.solve_in(&mut workspace, Limits { budget, ..LIMITS }, &mut problem);
        assert!(outcome.over_budget && outcome.residual.merit <= start, "{variant:?}: {outcome:?}");
        let returned = variant.solve_in(&mut workspace, Limits { budget: 0, ..LIMITS }, &mut problem).residual.merit;
        assert!((returned / outcome.residual.merit - 1.0).abs() < 1e-6, "{variant:?}");
    }
}

#[test]
fn regularization_lets_a_contact_give_way_in_proportion_to_its_impulse() {
    let options = subspace::Options { regularization: [0.01; 2], rounds: 1, pgs_iterations: 0, ..SUBSPACE };
    let mut problem = problems::stack(&[1.0], 0.0, 0.0);
    problem.rows[..4].iter_mut().for_each(|row| row.impulse = 1.0);
    Variant::Subspace(options).solve(&mut problem);
    // Four springs of compliance γD share the load, and D = 1 + 6 * 0.5 at a corner of a unit cube.
    let compliance = 0.01 * 4.0 / 4.0;
    let sinking = FALL * compliance / (1.0 + compliance);
    assert!((problem.bodies[0].velocity[1] / -sinking - 1.0).abs() < 0.01, "{:?}", problem.bodies[0].velocity);
}

#[test]
fn each_stopping_rule_ends_a_solve_early() {
    let rounds = |options, tolerance| {
        let limits = Limits { tolerance, ..LIMITS };
        let options = subspace::Options { rounds: 20, staggered: true, ..options };
        let mut problem = problems::stack(&[1.0, 100.0], 0.0, 0.0);
        Variant::Subspace(options).solve_in(&mut Workspace::default(), limits, &mut problem).iterations
    };
    assert_eq!(rounds(SUBSPACE, 0.0), 20);
    assert!(rounds(SUBSPACE, 1e-3) < 10);
    assert!(rounds(subspace::Options { stop_on_same_set: true, ..SUBSPACE }, 0.0) < 10);
    assert!(rounds(subspace::Options { stagnation: 0.99, ..SUBSPACE }, 0.0) < 10);
}
