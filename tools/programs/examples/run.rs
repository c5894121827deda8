//! Runs one scene, and prints its step times, its figures and the world's hash.

use dolmen_scenes::prelude::*;
use dolmen_scenes::{Topic, find, pile_rays};
use std::time::{Duration, Instant};

const USAGE: &str =
    "usage: run SCENE[:CASE] [solver=NAME] [steps=N] [size=reduced] [lanes=N] [threads=N] [PARAM=VALUE]...
A scene with cases runs them all, unless one is given.";

type Outcome<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() {
    if let Err(error) = run_arguments(&std::env::args().skip(1).collect::<Vec<_>>()) {
        eprintln!("{error}\n{USAGE}");
        std::process::exit(2);
    }
}

fn run_arguments(arguments: &[String]) -> Outcome {
    let Some((name, options)) = arguments.split_first() else {
        println!("{USAGE}");
        for topic in Topic::ALL {
            println!("\n{}", topic.name());
            topic.scenes().for_each(|scene| println!("  {:20}{}", scene.name, scene.description));
        }
        return Ok(());
    };
    let scene = find(name).ok_or(format!("there is no scene {name}; run without arguments for a list"))?;
    let options = options.iter().map(|option| option.split_once('=').ok_or(format!("{option} has no value")));
    let mut options = options.collect::<std::result::Result<Vec<_>, _>>()?;
    // Picking a solver resets the parameters.
    options.sort_by_key(|&(key, _)| key != "solver");
    if name.contains(':') { run(scene, &options) } else { scene.each_case().try_for_each(|case| run(case, &options)) }
}

fn constant(names: &[&str], name: &str) -> Outcome<u32> {
    Ok(names.iter().position(|&known| known == name).ok_or(format!("{name} is none of {names:?}"))? as u32)
}

fn run(mut scene: Scene, options: &[(&str, &str)]) -> Outcome {
    let mut stage = scene.build(if options.contains(&("size", "reduced")) { Size::Reduced } else { Size::Full });
    let params: Vec<&str> = ParamInfo::list(SOLVER_AUTO)?.map(|param| param.name()).collect();
    for &(key, value) in options {
        let mut def = stage.world.def();
        match key {
            "size" => _ = constant(&["full", "reduced"], value)?,
            "solver" => stage.world.set_solver(constant(solver_names(), value)?)?,
            "steps" => scene.steps = value.parse()?,
            "lanes" => def.max_simd_lanes = value.parse()?,
            "threads" => def.thread_count = value.parse()?,
            _ => stage.world.set_param(constant(&params, key)?, value.parse()?)?,
        }
        stage.world.set_def(&def)?;
    }

    // The first step finds every pair, so it is given apart.
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let times: Vec<f64> = (0..scene.warm_up + scene.steps).map(|_| milliseconds(stage.step())).collect();
    let Some(first) = times.first() else { return Err("steps is 0; expected at least 1".into()) };
    let timed = &times[scene.warm_up.max(1)..];
    let mean = timed.iter().sum::<f64>() / timed.len() as f64;
    let case = if scene.cases.is_empty() { String::new() } else { format!(":{}", scene.case) };
    print!("{}{case}  first_ms {first:.3}  mean_ms {mean:.4}", scene.name);
    print!("  worst_ms {:.3}", worst(timed.iter().copied()));
    if scene.name == "rays" {
        print!("  ns_per_ray {:.1}", time_rays(&stage));
    }
    stage.figures().for_each(|(name, value)| print!("  {name} {value:.3}"));
    println!("  hash {:016x}", stage.world.hash());
    Ok(())
}

/// The best of five passes.
fn time_rays(stage: &Stage) -> f64 {
    let (rays, filter) = (pile_rays(stage.size), QueryFilter::default());
    let pass = |_| {
        let clock = Instant::now();
        rays.iter().for_each(|ray| _ = std::hint::black_box(stage.world.cast_ray(ray, &filter)));
        clock.elapsed()
    };
    (0..5).map(pass).min().unwrap_or_default().as_secs_f64() * 1e9 / rays.len() as f64
}
