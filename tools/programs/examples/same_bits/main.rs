//! Checks this build against another: `same_bits < theirs > ours`. With no input it only writes.
//!
//! It plays every scene, and each must give the other build's hash, answers to queries and snapshot bytes. It also
//! loads the other build's snapshot, which must step on to the hash that the other build's own world reached.

mod host;

use dolmen_scenes::prelude::*;
use dolmen_scenes::{Topic, find};

/// Enough for the features that take time to show, such as sleep and breaking joints, and for the games' scripts.
const FEATURE_STEPS: usize = 130;
const STEPS: usize = 20;
const STEPS_AFTER_LOADING: usize = 4;

type Outcome<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What a run gave. These are its name, hash, answers, snapshot and later hash.
type Record = [Vec<u8>; 5];

/// Every scene under the default solver, and under one of the others in turn. Each run is a scene, a solver, and
/// the numbers of steps and threads. A platform that has no threads must take a request for them in its stride.
fn runs() -> Vec<(Scene, u32, usize, u32)> {
    let mut others = (0..solver_names().len() as u32).filter(|&solver| solver != SOLVER_AUTO).cycle();
    let mut runs = Vec::new();
    for topic in Topic::ALL {
        for (scene, other) in topic.scenes().zip(&mut others) {
            let steps = if matches!(topic, Topic::Features | Topic::Games) { FEATURE_STEPS } else { STEPS };
            runs.push((scene, SOLVER_AUTO, steps, 2));
            runs.push((scene, other, STEPS / 2, 2));
        }
    }
    let plough = find("plough").into_iter();
    runs.extend(plough.flat_map(|scene| [1, 3, 8].map(|threads| (scene, SOLVER_AUTO, FEATURE_STEPS, threads))));
    runs
}

/// Floats print with all their digits, and every NaN alike.
fn answers(stage: &Stage) -> Outcome<String> {
    let (world, filter, probe) = (&stage.world, QueryFilter::default(), Geometry::cuboid(vec3(0.3, 0.2, 0.4))?);
    let mut text = format!("{:?}\n{:?}\n", stage.figures().collect::<Vec<_>>(), world.events());
    let mut random = Random::new(1);
    for body in world.bodies().take(8) {
        let direction = random.vector(-1.0, 1.0).normalized();
        let mut pose = Pose { rotation: random.rotation(), ..stage.pose(body) };
        text += &format!("{:?}\n", world.overlap(&probe, &pose, &filter)?);
        pose.position -= (direction * 3.0).point();
        text +=
            &format!("{:?}\n", world.cast_ray_all(&Ray { origin: pose.position, direction, length: 9.0 }, &filter)?);
        text += &format!("{:?}\n", world.cast_shape(&probe, &pose, direction, 9.0, &filter)?);
        text += &format!("{:?}\n", world.closest_to_shape(&probe, &pose, 9.0, &filter)?);
    }
    Ok(text)
}

fn step_on(world: &mut World, scene: &Scene) -> Outcome<Vec<u8>> {
    (0..STEPS_AFTER_LOADING).try_for_each(|_| world.step(scene.step_length))?;
    Ok(world.hash().to_le_bytes().into())
}

fn play(scene: &Scene, solver: u32, steps: usize, threads: u32, name: &str) -> Outcome<Record> {
    let mut stage = scene.build(Size::Reduced);
    if solver != stage.world.solver() {
        stage.world.set_solver(solver)?;
    }
    stage.configure(|def| def.thread_count = threads);
    stage.run(steps - 1);
    stage.world.set_report_level(REPORT_ITERATIONS)?;
    stage.step();
    stage.world.set_report_level(REPORT_OFF)?;
    let (hash, answers, snapshot) = (stage.world.hash(), answers(&stage)?, stage.world.save().to_bytes(0)?);
    Ok([name.into(), hash.to_le_bytes().into(), answers.into(), snapshot, step_on(&mut stage.world, scene)?])
}

fn compare(scene: &Scene, ours: &Record, theirs: &Record) -> Outcome {
    let [name, hash, answers, bytes, later_hash] = theirs;
    if *name != ours[0] {
        return Err("the other build has other scenes".into());
    }
    let snapshot = Snapshot::from_bytes(bytes, None)?;
    if *hash != ours[1] {
        let difference = Snapshot::from_bytes(&ours[3], None)?.difference(&snapshot);
        let detail = difference.map(|it| format!("{} is {:?} here and there", it.field(), it.values()));
        return Err(format!("the hashes differ: {}", detail.as_deref().unwrap_or("but the worlds do not")).into());
    }
    let mut lines = str::from_utf8(&ours[2])?.lines().zip(str::from_utf8(answers)?.lines());
    if let Some((here, there)) = lines.find(|(here, there)| here != there) {
        return Err(format!("an answer is\n{here}\nhere, and there\n{there}").into());
    }
    let mut world = World::new(&WorldDef::default())?;
    world.restore(&snapshot);
    if step_on(&mut world, scene)? != *later_hash {
        return Err("the other build's snapshot steps on to another hash".into());
    }
    if *bytes == ours[3] { Ok(()) } else { Err("the snapshots' bytes differ".into()) }
}

/// Each field comes after its length.
fn read_record(input: &mut &[u8]) -> Option<Record> {
    let mut record = Record::default();
    for field in &mut record {
        let length = u32::from_le_bytes(input.split_off(..4)?.try_into().ok()?);
        *field = input.split_off(..length as usize)?.into();
    }
    Some(record)
}

fn main() -> std::process::ExitCode {
    let input = host::read_input();
    let (mut theirs, mut output, mut failures) = (input.as_slice(), Vec::new(), 0);
    let runs = runs();
    for (scene, solver, steps, threads) in &runs {
        let name = format!("{} under {} on {threads} threads", scene.name, solver_names()[*solver as usize]);
        let mut run = || {
            let other = read_record(&mut theirs);
            let ours = play(scene, *solver, *steps, *threads, &name)?;
            ours.iter().for_each(|field| output.extend((field.len() as u32).to_le_bytes().iter().chain(field)));
            if input.is_empty() { Ok(()) } else { compare(scene, &ours, &other.ok_or("the input is cut short")?) }
        };
        if let Err(error) = run() {
            host::say(&format!("{name}: {error}"));
            failures += 1;
        }
    }
    host::write_output(&output);
    let verb = if input.is_empty() { "written" } else { "agree" };
    host::say(&format!("{} of {} runs {verb}", runs.len() - failures, runs.len()));
    u8::from(failures > 0).into()
}
