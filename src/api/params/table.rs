//! Each parameter's name, meaning, range and defaults.

use super::*;

pub(super) const SOLVER_NAMES: [&str; SOLVERS] = ["auto", "pgs", "nncg", "amgs", "pgs_sm", "fischer_newton"];

/// Sets of solvers, with a bit for each.
const ALL: u32 = (1 << SOLVERS) - 1;
const AUTO: u32 = 1 << SOLVER_AUTO;
const PGS: u32 = 1 << SOLVER_PGS;
const NNCG: u32 = 1 << SOLVER_NNCG;
const AMGS: u32 = 1 << SOLVER_AMGS;
const PGS_SM: u32 = 1 << SOLVER_PGS_SM;
const NEWTON: u32 = 1 << SOLVER_FISCHER_NEWTON;

#[derive(Clone, Copy)]
pub(super) struct Param {
    pub name: &'static str,
    pub meaning: &'static str,
    pub is_whole: bool,
    pub range: [f64; 2],
    pub defaults: [f64; SOLVERS],
    /// The solvers that it has any effect on.
    pub users: u32,
}

const fn amount(name: &'static str, range: [f64; 2], default: f64, meaning: &'static str) -> Param {
    Param { name, meaning, is_whole: false, range, defaults: [default; SOLVERS], users: ALL }
}

const fn count(name: &'static str, [least, most]: [u32; 2], default: u32, meaning: &'static str) -> Param {
    Param { is_whole: true, ..amount(name, [least as f64, most as f64], default as f64, meaning) }
}

impl Param {
    const fn only(self, users: u32) -> Self {
        Param { users, ..self }
    }

    /// Gives some solvers another default.
    const fn but(mut self, solvers: u32, default: f64) -> Self {
        let mut solver = 0;
        while solver < SOLVERS {
            if solvers >> solver & 1 == 1 {
                self.defaults[solver] = default;
            }
            solver += 1;
        }
        self
    }
}

/// In the order of the constants.
#[rustfmt::skip]
pub(super) const PARAMS: &[Param] = &[
    count("substeps", [1, 1024], 1, "The parts into which a step is cut").but(AUTO | PGS | AMGS, 4.0).but(NNCG, 2.0),
    count("iterations", [1, 100_000], 30, "Iterations in a substep; for PGS-SM the most rounds, for Newton the most steps")
        .but(AUTO, 1.0).but(NNCG, 16.0).but(PGS | AMGS, 8.0).but(PGS_SM, 6.0).but(NEWTON, 20.0),
    count("relax_iterations", [0, 1000], 0, "Iterations that take back the speed of pushing out").but(AUTO, 1.0),
    amount("contact_frequency", [0.0, 1e6], 0.0, "Stiffness of contacts in Hz; 0 is rigid").but(AUTO, 38.0),
    amount("contact_damping", [0.0, 1000.0], 10.0, "Damping ratio of soft contacts").but(AUTO, 3.0),
    amount("joint_frequency", [0.0, 1e6], 0.0, "Stiffness of joints in Hz; 0 is rigid").but(AUTO, 60.0)
        .but(PGS | NNCG | AMGS, 120.0),
    amount("joint_damping", [0.0, 1000.0], 2.0, "Damping ratio of soft joints"),
    amount("baumgarte", [0.0, 1.0], 0.2, "Share of a rigid constraint's error that a substep removes").but(PGS | AMGS, 0.05),
    amount("slop", [0.0, 1.0], 0.002, "Overlap that is left alone, in m").but(AUTO, 0.0),
    amount("tolerance", [0.0, 1000.0], 1e-3, "Residual at which an island has converged, in m/s")
        .but(PGS_SM | NEWTON, 1e-5),
    count("cache", [0, 4], 3,
        "Contact cache: 0 off, 1 by feature id, 2 by local position, 3 by feature id or nearest, 4 by global position"),
    amount("cache_distance", [0.0, 1000.0], 0.02, "How far a point cached by position may move, in m"),
    count("friction_model", [0, 2], 0, "Bound on friction: 0 cone, 1 pyramid, 2 constant"),
    count("stabilization", [0, 1], 0, "Correction of gaps: 0 Baumgarte, 1 normal stabilization"),
    amount("envelope", [0.0, 100.0], 0.0, "Thickness of the collision envelope, in m"),
    amount("anchor_rate", [0.0, 1.0], 0.0, "Share of a sticking contact's slip that a step takes back"),
    amount("anchor_tolerance", [0.0, 1.0], 1e-5, "Slip that friction anchors leave alone, in m"),
    count("keep_best", [0, 1], 1, "Whether a solve that fails returns its best iterate, and a warm start adds no energy")
        .only(PGS | NNCG | AMGS | PGS_SM | NEWTON),
    count("modulus_splitting", [0, 3], 1, "0 Jacobi, 1 Gauss-Seidel, 2 SOR, 3 AOR").only(AMGS),
    count("modulus_accelerated", [0, 1], 1, "Whether the modulus method is the accelerated one").only(AMGS),
    amount("modulus_alpha", [0.01, 100.0], 0.5, "Omega over the diagonal; smaller is bolder").only(AMGS),
    amount("modulus_omega", [0.01, 2.0], 1.0, "Relaxation factor of SOR and AOR").only(AMGS),
    amount("modulus_beta", [0.0, 2.0], 1.0, "Acceleration factor of AOR").only(AMGS),
    count("work_budget", [0, u32::MAX], 1_000_000, "Work that a step may spend beyond its iterations")
        .but(AUTO, u32::MAX as f64).only(AUTO | PGS_SM | NEWTON),
    count("sweeps", [0, 100_000], 25, "PGS iterations before a round, or before Newton and wherever it fails")
        .only(PGS_SM | NEWTON),
    count("subsolver", [0, 1], 1, "Linear solver: 0 conjugate gradients, 1 factorization").only(PGS_SM | NEWTON),
    count("stagger", [0, 1], 0, "Whether the other rows are solved apart from friction").only(PGS_SM | NEWTON),
    count("subspace_steps", [0, 1000], 5, "The most subspace solves in a round").only(PGS_SM),
    count("stop_on_same_set", [0, 1], 0, "Whether to stop when PGS iterations keep the active set").only(PGS_SM),
    amount("stagnation", [0.0, 1.0], 0.01, "Stop when a round changes the merit by less than this share").only(PGS_SM),
    amount("sweep_stagnation", [0.0, 1.0], 0.0, "Iterate on while the merit falls by this share; 0 is off").only(PGS_SM),
    amount("regularization", [0.0, 1000.0], 0.0, "Share of the diagonal added to rows other than friction").only(PGS_SM),
    amount("friction_regularization", [0.0, 1000.0], 0.0, "Share of the diagonal added to friction rows").only(PGS_SM),
    count("lazy_bounds", [0, 1], 0, "Whether friction keeps its bounds through a round's solves").only(PGS_SM),
    count("subsolver_iterations", [1, 1000], 15, "The most iterations on one Newton equation").only(NEWTON),
    count("line_search_trials", [0, 60], 7, "The most step lengths to try; 0 takes whole steps").only(NEWTON),
];
