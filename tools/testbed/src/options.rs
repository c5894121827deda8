//! The command line.

use crate::look::{LAYERS, Look};
use crate::subject::Subject;
use anyhow::{Context, Result, bail, ensure};
use dolmen::solver_names;
use dolmen_scenes::{Scene, Size, Topic, catalogue, find};
use std::path::PathBuf;

const USAGE: &str = "usage: cargo xtask testbed [OPTION]...

  --scene NAME[:CASE]    the scene to open (default pyramid)
  --snapshot FILE        open a saved world in place of a scene
  --recording FILE       play a recorded world's calls in place of a scene
  --step-length SECONDS  in place of the scene's own; a snapshot's is 1/60
  --solver NAME[,NAME]   its solver, or two to run side by side
  --reduced              build the scene at its reduced size
  --draw LAYER,...       shapes, bounds, centres, contacts, joints, islands or state
  --size WIDTHxHEIGHT    of the window or the screenshot (default 1280x800)
  --no-panels            show only the picture
  --steps N              take N steps, print the scene's figures and quit; alone, this needs no display
  --screenshot FILE      save a PNG after those steps, and quit
  --sheet FILE           the same for a grid of scenes: all but million, or the scenes and topics that --scene lists
  --pictures FOLDER      remake the pictures of the README and the manual
  --list                 list the scenes and solvers";

pub enum Task {
    Print(String),
    Interact,
    Run,
    Screenshot(PathBuf),
    Sheet(PathBuf),
    Pictures(PathBuf),
}

pub struct Options {
    pub task: Task,
    /// Only a sheet has more than one.
    pub subjects: Vec<Subject>,
    /// For each side; `None` leaves the scene its own.
    pub solvers: Vec<Option<u32>>,
    pub look: Look,
    pub window_size: Option<(u32, u32)>,
    pub shows_panels: bool,
    pub steps: usize,
}

impl Options {
    pub fn parse() -> Result<Self> {
        let mut arguments = pico_args::Arguments::from_env();
        let mut flag = |name| arguments.contains(name);
        let [help, list, is_reduced, no_panels] = ["--help", "--list", "--reduced", "--no-panels"].map(&mut flag);
        let mut value = |name| arguments.opt_value_from_str::<_, String>(name);
        let (scenes, solvers, layers) = (value("--scene")?, value("--solver")?, value("--draw")?);
        let (size, steps) = (value("--size")?, value("--steps")?);
        let (snapshot, recording) = (value("--snapshot")?, value("--recording")?);
        let step_length = value("--step-length")?;
        let mut tasks: Vec<Task> = [
            help.then(|| Task::Print(USAGE.into())),
            list.then(|| Task::Print(listing())),
            value("--screenshot")?.map(|path| Task::Screenshot(path.into())),
            value("--sheet")?.map(|path| Task::Sheet(path.into())),
            value("--pictures")?.map(|path| Task::Pictures(path.into())),
        ]
        .into_iter()
        .flatten()
        .collect();
        if let Some(unknown) = arguments.finish().first() {
            bail!("{} is unknown or given twice\n{USAGE}", unknown.display());
        }
        ensure!(tasks.len() <= 1, "give only one of --screenshot, --sheet, --pictures, --list and --help");
        let task = tasks.pop().unwrap_or(if steps.is_some() { Task::Run } else { Task::Interact });

        let sources = [&scenes, &snapshot, &recording].into_iter().flatten().count();
        ensure!(sources <= 1, "give only one of --scene, --snapshot and --recording");
        ensure!(recording.is_none() || step_length.is_none(), "a recording has its own step lengths");
        let scenes = match (scenes.as_deref(), &task) {
            // A million bodies are too many to hold beside the rest.
            (None, Task::Sheet(_)) => catalogue().filter(|scene| scene.name != "million").collect(),
            (Some(names), Task::Sheet(_)) => names.split(',').map(scene_or_topic).collect::<Result<Vec<_>>>()?.concat(),
            (name, _) => vec![scene(name.unwrap_or("pyramid"))?],
        };
        let scene_size = if is_reduced { Size::Reduced } else { Size::Full };
        let mut subjects = match (snapshot, recording) {
            (Some(path), _) => vec![Subject::load(path.as_ref())?],
            (_, Some(path)) => vec![Subject::load_recording(path.as_ref())?],
            _ => scenes.into_iter().map(|scene| Subject::new(scene, scene_size)).collect(),
        };
        if let Some(text) = step_length {
            let seconds = text.parse().ok().filter(|seconds| (1e-4..=1.0).contains(seconds));
            let seconds = seconds.with_context(|| format!("--step-length is {text}; expected 0.0001 to 1 seconds"))?;
            subjects.iter_mut().for_each(|subject| subject.scene.step_length = seconds);
        }
        let steps =
            steps.map(|text| text.parse().with_context(|| format!("--steps is {text}; expected a whole number")));
        Ok(Options {
            task,
            subjects,
            solvers: solvers.as_deref().map_or(Ok(vec![None]), parse_solvers)?,
            look: layers.as_deref().map_or(Ok(Look::default()), parse_look)?,
            window_size: size.as_deref().map(parse_size).transpose()?,
            shows_panels: !no_panels,
            steps: steps.transpose()?.unwrap_or(0),
        })
    }
}

fn listing() -> String {
    let mut text = String::new();
    for topic in Topic::ALL {
        text += &format!("{}\n", topic.name());
        text.extend(topic.scenes().map(|scene| format!("  {:24}{}\n", scene.name, scene.description)));
    }
    text + "solvers\n  " + &solver_names().join(", ")
}

fn scene(name: &str) -> Result<Scene> {
    let scene = find(name).with_context(|| format!("--scene is {name}; expected one of those that --list gives"))?;
    let (case, cases) = (scene.case, scene.cases);
    let is_known = cases.iter().any(|&known| known <= case) && cases.iter().any(|&known| known >= case);
    ensure!(is_known || !name.contains(':'), "--scene is {name}; expected a case within the range of {cases:?}");
    Ok(scene)
}

fn scene_or_topic(name: &str) -> Result<Vec<Scene>> {
    match Topic::ALL.into_iter().find(|topic| topic.name() == name) {
        Some(topic) => Ok(topic.scenes().collect()),
        None => Ok(vec![scene(name)?]),
    }
}

fn parse_solvers(names: &str) -> Result<Vec<Option<u32>>> {
    ensure!(names.split(',').count() <= 2, "--solver is {names}; expected one solver or two");
    let solver = |name: &str| {
        let index = solver_names().iter().position(|&known| known == name.replace('-', "_"));
        let index = index.with_context(|| format!("--solver is {name}; expected one of {}", solver_names().join(", ")));
        Ok(Some(index? as u32))
    };
    names.split(',').map(solver).collect()
}

fn parse_look(names: &str) -> Result<Look> {
    let mut look = Look::default();
    for name in names.split(',') {
        match LAYERS.iter().find(|layer| layer.1 == name) {
            Some(layer) => look.layers |= layer.0,
            None if name == "state" => look.shows_state = true,
            None => bail!("--draw has {name}; expected state or one of {}", LAYERS.map(|layer| layer.1).join(", ")),
        }
    }
    Ok(look)
}

fn parse_size(text: &str) -> Result<(u32, u32)> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (64..=4096).contains(pixels));
    let size = text.split_once('x').and_then(|(width, height)| side(width).zip(side(height)));
    size.with_context(|| format!("--size is {text}; expected WIDTHxHEIGHT, each from 64 to 4096"))
}
