//! Any sequence of calls, valid or not, does what the model expects, and replays to the same bits.
#![no_main]

use dolmen_model::{Choices, run};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(Choices::Bytes(bytes));
});
