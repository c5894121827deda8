//! The methods against independent judges, on seeded problems.

mod oracle;
mod problems;
mod row_methods;
mod worlds;

use crate::solver::problem::Problem;
use std::cell::RefCell;

thread_local! {
    /// While a test is looking, each problem that this thread's steps have read out.
    static OBSERVED: RefCell<Option<Vec<Problem>>> = const { RefCell::new(None) };
}

pub(in crate::solver) fn observe(problem: &Problem) {
    OBSERVED.with_borrow_mut(|observed| observed.iter_mut().for_each(|observed| observed.push(problem.clone())));
}

fn problems_of(step: impl FnOnce()) -> Vec<Problem> {
    OBSERVED.set(Some(Vec::new()));
    step();
    OBSERVED.take().unwrap()
}
