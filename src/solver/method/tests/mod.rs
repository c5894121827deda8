//! The methods against independent judges, on seeded problems.

mod oracle;
mod problems;
mod row_methods;
