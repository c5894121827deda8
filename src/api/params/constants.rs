//! The numbers that name the solvers, their parameters and the choices that some parameters offer.

/// The default: projected Gauss-Seidel in substeps, with soft contacts and a relaxing iteration.
pub const SOLVER_AUTO: u32 = 0;
/// Projected Gauss-Seidel with a contact cache and Baumgarte stabilization (Catto 2005).
pub const SOLVER_PGS: u32 = 1;
/// Nonsmooth nonlinear conjugate gradients: projected Gauss-Seidel with momentum.
pub const SOLVER_NNCG: u32 = 2;
/// Accelerated modulus-based Gauss-Seidel, or another member of its family.
pub const SOLVER_AMGS: u32 = 3;
/// Projected Gauss-Seidel with subspace minimization.
pub const SOLVER_PGS_SM: u32 = 4;
/// Newton's method on the Fischer function.
pub const SOLVER_FISCHER_NEWTON: u32 = 5;

/// The parts into which a step is cut. Collisions are found once for all of them.
/// Under `SOLVER_AUTO`, a step longer than 1/60 s takes more, and one shorter than the step before it fewer.
pub const PARAM_SUBSTEPS: u32 = 0;
/// In each substep: the iterations over all constraints, or the most rounds of PGS-SM, or the most Newton steps.
pub const PARAM_ITERATIONS: u32 = 1;
/// The iterations after the bodies have moved, which take back the speed that pushed overlaps apart.
pub const PARAM_RELAX_ITERATIONS: u32 = 2;
/// The stiffness of contacts, as a frequency in Hz; 0 for rigid ones.
pub const PARAM_CONTACT_FREQUENCY: u32 = 3;
/// The damping ratio of soft contacts.
pub const PARAM_CONTACT_DAMPING: u32 = 4;
/// The stiffness of joints, as a frequency in Hz; 0 for rigid ones.
pub const PARAM_JOINT_FREQUENCY: u32 = 5;
/// The damping ratio of soft joints.
pub const PARAM_JOINT_DAMPING: u32 = 6;
/// The share of a rigid constraint's error that a substep removes.
pub const PARAM_BAUMGARTE: u32 = 7;
/// The overlap that is left alone, in metres.
pub const PARAM_SLOP: u32 = 8;
/// The residual at which an island has converged, in m/s. PGS-SM and Fischer-Newton stop there.
pub const PARAM_TOLERANCE: u32 = 9;
/// How contacts find their impulses of the last step: a `DOLMEN_CACHE_*` constant.
pub const PARAM_CACHE: u32 = 10;
/// How far a point may have moved and still be found by its position, in metres.
pub const PARAM_CACHE_DISTANCE: u32 = 11;
/// What bounds friction: a `DOLMEN_FRICTION_*` constant.
pub const PARAM_FRICTION_MODEL: u32 = 12;
/// How contacts correct their gaps: a `DOLMEN_STABILIZATION_*` constant.
pub const PARAM_STABILIZATION: u32 = 13;
/// The thickness of the collision envelope, in metres. Stabilization acts on gaps of up to half of it.
pub const PARAM_ENVELOPE: u32 = 14;
/// The share of a sticking contact's slip that a step takes back; 0 for no friction anchors.
pub const PARAM_ANCHOR_RATE: u32 = 15;
/// The slip that friction anchors leave alone, in metres.
pub const PARAM_ANCHOR_TOLERANCE: u32 = 16;
/// 1 to fall back on the best iterate when a solve fails, and to scale down cached contact impulses that would add
/// energy. 0 takes the cache whole and returns the last iterate, as the papers do.
pub const PARAM_KEEP_BEST: u32 = 17;
/// The modulus method's splitting: a `DOLMEN_MODULUS_*` constant.
pub const PARAM_MODULUS_SPLITTING: u32 = 18;
/// 1 for the accelerated modulus methods, and 0 for the plain ones.
pub const PARAM_MODULUS_ACCELERATED: u32 = 19;
/// The modulus methods' alpha: their matrix Omega over the diagonal. Smaller is bolder. Jacobi needs 4 or more,
/// and takes 4 for a smaller value while the best iterate is kept.
pub const PARAM_MODULUS_ALPHA: u32 = 20;
/// The relaxation factor of the SOR and AOR splittings.
pub const PARAM_MODULUS_OMEGA: u32 = 21;
/// The acceleration factor of the AOR splitting.
pub const PARAM_MODULUS_BETA: u32 = 22;
/// The work that a step may spend beyond its iterations. An island that its share cannot cover keeps their result. For
/// `DOLMEN_SOLVER_AUTO` it bounds the extra effort of all islands together, in products of 6x6 blocks. There, 0 allows
/// none, and the default of `UINT32_MAX` leaves only each island's own bound. For PGS-SM and Fischer-Newton it
/// counts row updates.
pub const PARAM_WORK_BUDGET: u32 = 23;
/// The PGS iterations before each round of PGS-SM, or before Newton's method and wherever it fails.
pub const PARAM_SWEEPS: u32 = 24;
/// How linear systems are solved: a `DOLMEN_SUBSOLVER_*` constant.
pub const PARAM_SUBSOLVER: u32 = 25;
/// 1 to solve the other rows apart from friction: by turns in PGS-SM, and first in Fischer-Newton.
pub const PARAM_STAGGER: u32 = 26;
/// The most subspace solves in a round of PGS-SM.
pub const PARAM_SUBSPACE_STEPS: u32 = 27;
/// 1 to stop PGS-SM when a round's PGS iterations leave the active set as it was.
pub const PARAM_STOP_ON_SAME_SET: u32 = 28;
/// PGS-SM stops when a round changes the merit by less than this share.
pub const PARAM_STAGNATION: u32 = 29;
/// PGS-SM iterates on for as long as each PGS iteration lowers the merit by this share; 0 for a fixed count.
pub const PARAM_SWEEP_STAGNATION: u32 = 30;
/// The share of its diagonal that is added to each row of the subspace, other than friction.
pub const PARAM_REGULARIZATION: u32 = 31;
/// The share of its diagonal that is added to each friction row of the subspace.
pub const PARAM_FRICTION_REGULARIZATION: u32 = 32;
/// 1 to leave the bounds of friction as they are through a round's subspace solves.
pub const PARAM_LAZY_BOUNDS: u32 = 33;
/// The most iterations that solve one Newton equation.
pub const PARAM_SUBSOLVER_ITERATIONS: u32 = 34;
/// The most step lengths that Newton's line search tries; 0 to take every step whole.
pub const PARAM_LINE_SEARCH_TRIALS: u32 = 35;

/// Every contact starts each step from zero.
pub const CACHE_OFF: u32 = 0;
/// A point inherits from the old one with its feature id.
pub const CACHE_FEATURE: u32 = 1;
/// A point inherits from the old ones to which it is the nearest on the pair's second body, within
/// `DOLMEN_PARAM_CACHE_DISTANCE`.
pub const CACHE_POSITION: u32 = 2;
/// By feature id where there is a match, and otherwise by the nearest point, however far.
pub const CACHE_FEATURE_OR_NEAREST: u32 = 3;
/// As `DOLMEN_CACHE_POSITION`, but in the world, so bodies that travel together too fast lose their impulses.
pub const CACHE_GLOBAL_POSITION: u32 = 4;

/// Coulomb's law, the same in every direction.
pub const FRICTION_CONE: u32 = 0;
/// Coulomb's law on each tangent alone, with the first along the sliding direction.
pub const FRICTION_PYRAMID: u32 = 1;
/// As the pyramid, but bounded by the body's own weight whatever load it carries (Catto 2005, section 4.3).
pub const FRICTION_CONSTANT: u32 = 2;

/// A gap is corrected by a share in each substep, or by a spring if contacts are soft.
pub const STABILIZATION_BAUMGARTE: u32 = 0;
/// A gap is corrected whole, or by a spring if contacts are soft, at no more than the world's push-out speed and never
/// on top of a bounce.
pub const STABILIZATION_NORMAL: u32 = 1;

/// The Jacobi splitting.
pub const MODULUS_JACOBI: u32 = 0;
/// The Gauss-Seidel splitting.
pub const MODULUS_GAUSS_SEIDEL: u32 = 1;
/// Successive over-relaxation.
pub const MODULUS_SOR: u32 = 2;
/// Accelerated over-relaxation.
pub const MODULUS_AOR: u32 = 3;

/// Conjugate gradients: the subspace solve as published, and Newton's quasi subsolver.
pub const SUBSOLVER_CONJUGATE_GRADIENTS: u32 = 0;
/// A sparse factorization on the bodies: Newton's exact subsolver.
pub const SUBSOLVER_FACTORIZATION: u32 = 1;
