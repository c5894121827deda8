//! Runs the same scenes on dolmen and other engines. Each run of a scene on an engine gets a process of its own, so
//! that peak memory is meaningful and a crash loses only one result.

// Which parts of the engine interface are used depends on the peers compiled in.
#[cfg_attr(not(all(feature = "jolt", feature = "physx", feature = "rapier")), allow(dead_code))]
mod engine;
mod engines;
mod figures;
mod options;
mod repeats;
mod run;
mod sim;
mod summary;

use dolmen_neutral_scenes::Set;
use engines::dolmen::{self, Adapter};
use figures::Figure;
use options::Options;
use repeats::Repeats;
use std::process::{Command, ExitCode, Stdio};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs the first scene on the first engine, in this process.
fn run_once(options: &Options) -> Result {
    let ((set, scene, case), (engine, factory)) = (options.scenes[0], options.engines[0]);
    if let Some(library) = options.library_of(engine)? {
        dolmen::load(library, options.adapter.as_ref().ok_or("--child needs --adapter")?, options.solver.as_deref())?;
    }
    let Options { effort, steps, stages: profile, .. } = *options;
    run::Run { factory, threads: options.threads[0], effort, steps, profile }.play(set, scene, case);
    Ok(())
}

/// The output of one run in a new process.
fn run_apart(scene: &str, engine: &str, threads: u32, adapter: Option<&Adapter>) -> Result<String> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1));
    command.args(["--child", "--engines", engine, "--scenes", scene, "--threads", &threads.to_string()]);
    if let Some(Adapter(file)) = adapter {
        command.arg("--adapter").arg(file);
    }
    let output = command.stderr(Stdio::inherit()).output()?;
    let mut text = String::from_utf8_lossy(&output.stdout).into_owned();
    if !output.status.success() {
        eprintln!("{scene} on {engine}: {}", output.status);
        text += "value\t-\tcrashed\t1\n";
    }
    Ok(text)
}

fn compare(options: &Options) -> Result<Vec<Figure>> {
    let mut adapters = Vec::new();
    for (engine, _) in &options.engines {
        adapters.push(options.library_of(engine)?.map(|library| Adapter::compile(library, engine)).transpose()?);
    }
    let mut figures = Vec::new();
    for (_, scene, case) in &options.scenes {
        let name = case.map_or(scene.name.into(), |case| format!("{}:{case}", scene.name));
        eprintln!("{name}");
        let mut runs = Vec::new();
        for &threads in &options.threads {
            let engines = options.engines.iter().zip(&adapters);
            runs.extend(engines.map(|(engine, adapter)| (engine.0, threads, adapter.as_ref(), Repeats::default())));
        }
        for _ in 0..options.repeats {
            for (engine, threads, adapter, repeats) in &mut runs {
                repeats.merge(&run_apart(&name, engine, *threads, *adapter)?);
            }
        }
        for (engine, threads, _, repeats) in runs {
            figures.extend(repeats.rows().map(|(case, metric, value)| {
                let [scene, case, engine, metric] = [scene.name, case, engine, metric].map(String::from);
                Figure { scene, case, engine, threads, effort: options.effort, metric, value }
            }));
        }
        // After each scene, so that an interrupted comparison keeps what it has.
        if let Some(file) = &options.out {
            std::fs::write(file, figures::to_tsv(&figures)).map_err(|error| format!("{}: {error}", file.display()))?;
        }
    }
    Ok(figures)
}

fn run(options: &Options) -> Result {
    let figures = match &options.show {
        _ if options.is_child => return run_once(options),
        Some(file) => figures::from_tsv(&std::fs::read_to_string(file)?)?,
        None => compare(options)?,
    };
    print!("{}", summary::summarize(&figures));
    let is_selftest = |name: &str| Set::Selftest.scenes().iter().any(|scene| scene.name == name);
    let has_failed = |it: &&Figure| it.metric == "crashed" || (is_selftest(&it.scene) && it.value != 1.0);
    match figures.iter().find(has_failed) {
        Some(failed) => Err(format!("{} failed on {}: {}", failed.scene, failed.engine, failed.metric).into()),
        None => Ok(()),
    }
}

fn main() -> ExitCode {
    if std::env::args().any(|argument| argument == "--help") {
        println!("{}", options::usage());
        return ExitCode::SUCCESS;
    }
    let options = Options::parse(std::env::args().skip(1)).map_err(|error| format!("{error}; try --help").into());
    match options.and_then(|options| run(&options)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
