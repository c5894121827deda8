//! Runs the model-based test over a range of seeds, and names those that fail: `calls FIRST END [CALLS]`.

use dolmen_model::{Choices, run};
use std::process::ExitCode;

fn main() -> ExitCode {
    let numbers: Vec<u64> = std::env::args().skip(1).map_while(|argument| argument.parse().ok()).collect();
    let [first, end, ..] = numbers[..] else {
        eprintln!("usage: calls FIRST END [CALLS]");
        return ExitCode::FAILURE;
    };
    let calls = numbers.get(2).map_or(600, |&calls| calls as usize);
    let fails = |&seed: &u64| std::panic::catch_unwind(|| run(Choices::seeded(seed, calls))).is_err();
    let failures = (first..end).filter(fails).inspect(|seed| eprintln!("seed {seed} failed")).count();
    println!("{failures} of {} seeds failed", end.saturating_sub(first));
    ExitCode::from(u8::from(failures > 0))
}
