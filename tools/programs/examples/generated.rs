//! Runs generated hard scenes for ten seconds each, and counts those that hold: `generated [COUNT [FIRST_SEED]]`.

use dolmen_scenes::hard::generated::generate;
use dolmen_scenes::prelude::*;

/// As shares of a scene's size, and of its weight times its size.
const MOST_ERROR_PCT: f64 = 0.5;
const MOST_GAIN_PCT: f64 = 0.01;

fn main() -> std::result::Result<std::process::ExitCode, std::num::ParseIntError> {
    let argument = |index: usize, default: u64| std::env::args().nth(index).map_or(Ok(default), |text| text.parse());
    let (count, first) = (argument(1, 500)?, argument(2, 0)?);
    let (mut held, mut gained, mut worst_error, mut worst_gain) = (0, 0, 0.0, 0.0);
    for seed in first..first + count {
        let mut stage = Stage::new();
        let made = generate(&mut stage, seed);
        stage.run_for(10.0);
        let (error, gain) = (stage.read("worst_error_pct"), stage.read("worst_gain_pct"));
        let (holds, is_passive) = (error <= MOST_ERROR_PCT, gain <= MOST_GAIN_PCT);
        if !(holds && is_passive) {
            let (size, rate, bodies) = (made.size, 1.0 / stage.step_length, stage.bodies.len());
            print!("seed {seed}: {} of {bodies} bodies and {size:.3} m at {rate:.0} Hz", made.family);
            println!(" strayed {error:.3}% and gained {gain:.4}%");
        }
        (held, gained) = (held + u64::from(holds), gained + u64::from(!is_passive));
        (worst_error, worst_gain) = (worse(worst_error, error), worse(worst_gain, gain));
    }
    println!("{held} of {count} stayed within {MOST_ERROR_PCT}% of their size; the worst strayed {worst_error:.3}%");
    println!("{gained} gained energy; the most was {worst_gain:.5}% of weight times size");
    Ok(u8::from(100 * held < 99 * count || gained > 0).into())
}
