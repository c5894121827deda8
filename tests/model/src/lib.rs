//! Makes random valid and invalid calls over the whole interface, and panics if the engine does not keep its word.
//!
//! A run has two worlds and a model of what they should hold. The *plain* world gets each edit at once, and the model
//! says whether that must be refused. The *busy* world gets some through command buffers, has views, other SIMD widths
//! and a job system, and is rolled back from snapshots. The plain one is then built again from the calls that were
//! accepted. The two must always have the same bits, and pass the validator.
//!
//! ```
//! use dolmen_model::{Choices, run};
//!
//! run(Choices::seeded(7, 100));
//! run(Choices::Bytes(b"as a fuzzer would give them"));
//! ```

mod arguments;
mod bodies;
mod buffers;
mod call;
mod choices;
mod controls;
mod expected;
mod forces;
mod joints;
mod queries;
mod ragdolls;
mod run;
mod settings;

pub use choices::Choices;
use std::collections::BTreeMap;

/// How often each kind of call was accepted, and how often refused.
pub type Tally = BTreeMap<&'static str, [usize; 2]>;

/// Runs until the choices are spent. With `TRACE_CALLS` set in the environment, it prints each call.
pub fn run(choices: Choices) -> Tally {
    run::Run::new(choices).play()
}

#[track_caller]
fn expect(call: &call::Call, result: &dolmen::Result<u64>, faults: &[dolmen::Cause]) {
    let is_expected = match result.as_ref().map_err(dolmen::Error::cause) {
        Ok(_) => faults.is_empty(),
        Err(dolmen::Cause::OutOfRange | dolmen::Cause::NotFinite) if call.may_overflow => true,
        Err(cause) => faults.contains(&cause),
    };
    assert!(is_expected, "{} on {:x?} gave {result:?}; expected {faults:?}", call.name, call.ids);
}
