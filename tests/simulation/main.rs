//! Tests of whole simulations through the public interface, in one binary with a module for each topic.

mod allocation;
mod catalogue;
mod contact;
mod drawing;
mod edits;
mod events;
mod fast_bodies;
mod flight;
mod hinges;
mod mass;
mod materials;
mod queries;
mod rollback;
mod seams;
mod shapes;
mod sleep;
mod support;
mod vehicles;
