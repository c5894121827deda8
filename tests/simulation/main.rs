//! Tests of whole simulations through the public interface, in one binary with a module for each topic.

mod catalogue;
mod drawing;
mod support;
