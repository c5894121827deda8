//! Times the hard scenes in motion against the same scenes at rest: `upsets [REPEATS [NAME]]`.

use dolmen_scenes::hard::upsets::{CALM_STEPS, SCENES};
use dolmen_scenes::prelude::*;

fn main() -> std::result::Result<(), std::num::ParseIntError> {
    let repeats = std::env::args().nth(1).map_or(Ok(3), |text| text.parse())?;
    let name = std::env::args().nth(2).unwrap_or_default();
    println!("{:26} rest_us  worst_us  ratio  at_step  overlap_mm  gain_mm", "scene");
    for scene in SCENES.iter().filter(|scene| scene.name.contains(&name)).flat_map(|scene| scene.each_case()) {
        // Every run takes the same steps, so each step's least time is the one least disturbed by the machine.
        let mut times = vec![f64::INFINITY; scene.steps];
        let mut stage = Stage::new();
        for _ in 0..repeats.max(1) {
            stage = scene.build(Size::Full);
            times.iter_mut().for_each(|time| *time = smaller(*time, 1e6 * stage.step().as_secs_f64()));
        }
        let (calm, upset) = times.split_at(CALM_STEPS);
        let rest = calm[CALM_STEPS / 2..].iter().sum::<f64>() / (CALM_STEPS / 2) as f64;
        let slowest = worst(upset.iter().copied());
        let step = times.iter().position(|&time| time == slowest).unwrap_or_default();
        print!(
            "{:26} {rest:7.1}  {slowest:8.1}  {:5.1}  {step:7}",
            format!("{}:{}", scene.name, scene.case),
            slowest / rest
        );
        println!("  {:10.2}  {:7.2}", stage.read("worst_overlap_mm"), stage.read("worst_gain_mm"));
    }
    Ok(())
}
