//! The experiments of the papers that the solvers come from.

families! {}
