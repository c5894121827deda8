//! The C interface. It only checks pointers, handles and sizes, and translates; `world` checks the values.
//!
//! The comments of exported functions become the header, so they are written for C programmers.
//! `docs/contributing.md` says how to add a function.
//!
//! # Safety
//! Every exported function has the same contract, which the header states: a pointer that is not null is good for its
//! whole value or array until the call returns. The bodies use their pointers only through `pointers`, whose functions
//! ask for just that, so they carry no `unsafe` blocks or comments of their own.
#![allow(unsafe_op_in_unsafe_fn)]

// The header lists constants and functions in this order.
mod status;

mod allocator;
mod library;
mod messages;

mod geometry;
mod terrain;

mod world;

mod body;

mod collider;

mod contact;

mod jobs;
mod joint;

mod character;
mod ragdoll;
mod vehicle;

mod forces;

mod background;
mod batch;
mod query;
mod recording;
mod report;
mod snapshot;

mod draw;

mod call;
mod pages;
mod pointers;
mod registry;
#[cfg(test)]
mod tests;
mod vectors;
