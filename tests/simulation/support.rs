//! What the tests share.

use dolmen_scenes::prelude::*;

/// The solvers that every ordinary scene must suit.
pub const SOLVERS: [u32; 2] = [SOLVER_AUTO, SOLVER_PGS];
