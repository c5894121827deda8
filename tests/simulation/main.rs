//! Tests of whole simulations through the public interface, in one binary with a module for each topic.

mod allocation;
mod catalogue;
mod characters;
mod contact;
mod drawing;
mod edits;
mod events;
mod fast_bodies;
mod flight;
mod hinges;
mod joint_axes;
mod joint_kinds;
mod machines;
mod mass;
mod materials;
mod queries;
mod random_edits;
mod rollback;
mod seams;
mod shapes;
mod sleep;
mod support;
mod threads;
mod vehicles;
