//! The command line.

use crate::{Result, engines};
use dolmen_neutral_scenes::{Scene, Set};
use std::path::PathBuf;

const USAGE: &str = "\
usage: cargo xtask bench [options]
  --scenes a,b      scenes or sets; a scene may take one case, as in awake:10000 (default speed,games)
  --engines a,b     (default dolmen and the four peers, PhysX with both its solvers)
  --threads 1,2     run with each of these counts (default 1)
  --repeats N       interleave N runs, and keep each step's least time (default 1)
  --library FILE    the shared library of dolmen to measure (default: build it)
  --baseline FILE   another one, run as the engine `baseline`
  --solver NAME     dolmen's solver, such as pgs
  --effort K        multiply each engine's default substeps or iterations
  --steps N         instead of each scene's own number
  --stages          also record the times that Rapier and Box3D give for their stages
  --out FILE        write every figure there, as TSV
  --show FILE       run nothing, and print the tables of such a file
  --charts FILE     run nothing, and draw such a file into docs/images";

/// A scene, with its set and the one case that was asked for, if any.
type Choice = (Set, &'static Scene, Option<f32>);

#[derive(Default)]
pub struct Options {
    pub engines: Vec<(&'static str, engines::Factory)>,
    pub scenes: Vec<Choice>,
    pub threads: Vec<u32>,
    pub effort: u32,
    pub repeats: u32,
    pub steps: Option<usize>,
    pub stages: bool,
    pub library: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub solver: Option<String>,
    pub out: Option<PathBuf>,
    pub show: Option<PathBuf>,
    /// Set for the process that makes one run.
    pub is_child: bool,
    pub adapter: Option<PathBuf>,
}

pub fn usage() -> String {
    let engines: Vec<_> = engines::ALL.iter().map(|engine| engine.0).collect();
    let mut text = format!("{USAGE}\nengines: {}", engines.join(" "));
    for set in Set::ALL {
        let names: Vec<_> = set.scenes().iter().map(|scene| scene.name).collect();
        text += &format!("\n{}: {}", set.name(), names.join(" "));
    }
    text
}

fn count(text: &str) -> Result<u32> {
    Ok(text.parse().ok().filter(|&count| count > 0).ok_or(format!("{text} is not a positive whole number"))?)
}

fn engine(name: &str) -> Result<(&'static str, engines::Factory)> {
    Ok(*engines::ALL.iter().find(|engine| engine.0 == name).ok_or(format!("there is no engine {name}"))?)
}

fn case(text: &str) -> Result<f32> {
    let case = text.parse().ok().filter(|case: &f32| case.is_finite() && *case >= 0.0);
    Ok(case.ok_or(format!("the case {text} is not a number from 0 up"))?)
}

fn scenes(names: &str) -> Result<Vec<Choice>> {
    let mut found = Vec::new();
    for name in names.split(',') {
        let (name, case) = match name.split_once(':') {
            Some((name, text)) => (name, Some(case(text)?)),
            None => (name, None),
        };
        let before = found.len();
        for set in Set::ALL {
            let named = set.scenes().iter().filter(|scene| scene.name == name || set.name() == name);
            found.extend(named.map(|scene| (set, scene, case)));
        }
        if found.len() == before {
            return Err(format!("there is no scene {name}").into());
        }
    }
    Ok(found)
}

/// A bare file name would otherwise be looked up on the system's library path.
fn existing(path: &str) -> Result<Option<PathBuf>> {
    Ok(Some(std::path::absolute(path).ok().filter(|path| path.is_file()).ok_or(format!("there is no file {path}"))?))
}

impl Options {
    /// Of an option that is given twice, the last counts.
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self> {
        let mut options =
            Options { scenes: scenes("speed,games")?, threads: vec![1], effort: 1, repeats: 1, ..Default::default() };
        while let Some(flag) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("{flag} needs a value"));
            match flag.as_str() {
                "--scenes" => options.scenes = scenes(&value()?)?,
                "--engines" => options.engines = value()?.split(',').map(engine).collect::<Result<_>>()?,
                "--threads" => options.threads = value()?.split(',').map(count).collect::<Result<_>>()?,
                "--repeats" => options.repeats = count(&value()?)?,
                "--library" => options.library = existing(&value()?)?,
                "--baseline" => options.baseline = existing(&value()?)?,
                "--solver" => options.solver = Some(value()?),
                "--effort" => options.effort = count(&value()?)?,
                "--steps" => options.steps = Some(count(&value()?)? as usize),
                "--stages" => options.stages = true,
                "--out" => options.out = Some(value()?.into()),
                "--show" => options.show = existing(&value()?)?,
                "--child" => options.is_child = true,
                "--adapter" => options.adapter = existing(&value()?)?,
                _ => return Err(format!("there is no option {flag}").into()),
            }
        }
        if options.engines.is_empty() {
            let is_wanted = |name| name == "dolmen" || engines::PEERS.contains(&name);
            options.engines = engines::ALL.iter().copied().filter(|engine| is_wanted(engine.0)).collect();
        }
        if options.baseline.is_some() && !options.is_child && options.engines.iter().all(|it| it.0 != "baseline") {
            options.engines.push(engine("baseline")?);
        }
        Ok(options)
    }

    /// The library that an engine is loaded from, if it is a build of dolmen.
    pub fn library_of(&self, engine: &str) -> Result<Option<&PathBuf>> {
        Ok(match engine {
            "dolmen" => Some(self.library.as_ref().ok_or("the engine dolmen needs --library")?),
            "baseline" => Some(self.baseline.as_ref().ok_or("the engine baseline needs --baseline")?),
            _ => None,
        })
    }
}
