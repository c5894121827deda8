//! The number of threads, and how a host runs its jobs, never show in the results.

use dolmen_scenes::catalogue;
use dolmen_scenes::features::characters::{add_character, steer};
use dolmen_scenes::features::vehicles::add_car;
use dolmen_scenes::prelude::*;
use std::collections::BTreeSet;
use std::ffi::CStr;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy, Debug)]
enum Host {
    BuiltIn,
    Prompt,
    /// Starts each job when the next is asked for.
    Late,
    /// Starts the jobs of this call and of earlier ones in a random order, and leaves some for later.
    Shuffled,
    Never,
    /// Runs its jobs inside `spawn`, on the caller's thread.
    Inline,
    /// Waits inside `spawn` for its jobs to end.
    Blocking,
}

/// Returns a count of the calls of `spawn`.
fn employ(stage: &mut Stage, host: Host, threads: u32) -> Arc<AtomicU32> {
    stage.configure(|def| def.thread_count = threads);
    let (calls, held) = (Arc::new(AtomicU32::new(0)), Mutex::new(0));
    let waiting = Mutex::new((Random::new(3), Vec::new()));
    let (counted, start) = (calls.clone(), |token: u64| std::thread::spawn(move || run_worker(token)));
    let spawn = move |token: u64, count: u32| {
        counted.fetch_add(1, Ordering::Relaxed);
        assert!((1..threads).contains(&count));
        match host {
            Host::Prompt => (0..count).for_each(|_| _ = start(token)),
            Host::Late => _ = start(std::mem::replace(&mut held.lock().unwrap(), token)),
            Host::Shuffled => {
                let (random, tokens) = &mut *waiting.lock().unwrap();
                tokens.extend((0..count).map(|_| token));
                for _ in 0..random.below(tokens.len() + 1) {
                    let (token, delay) = (tokens.swap_remove(random.below(tokens.len())), random.below(2000) as u64);
                    std::thread::spawn(move || {
                        std::thread::sleep(std::time::Duration::from_micros(delay));
                        run_worker(token);
                    });
                }
            }
            Host::Inline => run_worker(token),
            Host::Blocking => start(token).join().unwrap(),
            Host::Never | Host::BuiltIn => {}
        }
    };
    if !matches!(host, Host::BuiltIn) {
        stage.world.set_job_system(Some(Box::new(spawn)));
    }
    calls
}

/// One island that is large enough to be cut up, with contacts, joints and a kinematic floor, beside many small ones,
/// cars and characters.
fn crowd(stage: &mut Stage) {
    stage.enable_sleep();
    stage.add(ground(400.0));
    stage.add(cuboid([60.0, 1.0, 60.0]).kinematic().at([0.0, 0.5, 0.0]).moving([0.3, 0.0, 0.0]));
    let mut random = Random::new(8);
    let sheet: Vec<Body> = (0..36 * 36)
        .map(|n| {
            let part = random.pick(&[0, 1, 2]);
            let part = [cuboid([0.7; 3]), sphere(0.45).restitution(0.5), capsule(0.3, 0.15)][part].clone();
            stage.add(part.at([(n % 36) as f32 - 18.0, 1.5, (n / 36) as f32 - 18.0]).spinning(random.vector(-2.0, 2.0)))
        })
        .collect();
    for (n, &body) in sheet.iter().enumerate() {
        if n % 36 > 0 {
            let hinge = stage.hinge(sheet[n - 1], body, stage.position(body) - [0.5, 0.0, 0.0].point(), Vec3::Z);
            stage.limit_hinge(hinge, -0.1, 0.1);
        }
        if n >= 36 {
            stage.ball(sheet[n - 36], body, stage.position(body) - [0.0, 0.0, 0.5].point());
        }
    }
    for n in 0..1500 {
        stage.add(cube().at([40.0 + 1.5 * (n / 3 % 25) as f32, 0.5 + 1.02 * (n % 3) as f32, 1.5 * (n / 75) as f32]));
    }
    for n in 0..20 {
        add_car(stage, Pose { position: Point::new(8.0 * f64::from(n), 0.0, -60.0), rotation: Quat::IDENTITY });
        add_character(stage, Point::new(8.0 * f64::from(n), 0.0, -50.0));
    }
}

fn hash_of_crowd(solver: u32, host: Host, threads: u32, steps: usize) -> u64 {
    let mut stage = Stage::with_solver(solver);
    crowd(&mut stage);
    let calls = employ(&mut stage, host, threads);
    stage.run(steps);
    assert_eq!(calls.load(Ordering::Relaxed) == 0, matches!(host, Host::BuiltIn));
    stage.world.validate().unwrap();
    stage.world.hash()
}

/// Lists the stages that were cut into several blocks.
struct SharedStages {
    stage: Mutex<&'static CStr>,
    shared: Arc<Mutex<BTreeSet<&'static CStr>>>,
}

impl Profiler for SharedStages {
    fn begin(&self, name: &'static CStr) -> u64 {
        *self.stage.lock().unwrap() = name;
        0
    }

    fn end(&self, _: &'static CStr, _: u64) {}

    fn run_block(&self, block: usize, work: &dyn Fn()) {
        if block > 0 {
            self.shared.lock().unwrap().insert(*self.stage.lock().unwrap());
        }
        work();
    }
}

#[test]
fn the_crowd_is_large_enough_to_be_shared_in_every_stage() {
    let (mut stage, shared) = (Stage::new(), Arc::default());
    crowd(&mut stage);
    employ(&mut stage, Host::Prompt, 3);
    stage.world.set_profiler(Some(Box::new(SharedStages { stage: Mutex::default(), shared: Arc::clone(&shared) })));
    stage.run(8);
    let stages = [c"control", c"broad phase", c"narrow phase", c"plan", c"solve", c"forecast", c"finish"];
    assert_eq!(*shared.lock().unwrap(), stages.into());
}

#[test]
fn any_host_and_any_number_of_threads_give_the_same_bits() {
    let alone = hash_of_crowd(SOLVER_AUTO, Host::BuiltIn, 1, 25);
    for (host, threads) in [
        (Host::BuiltIn, 2),
        (Host::BuiltIn, 8),
        (Host::Prompt, 3),
        (Host::Prompt, 8),
        (Host::Late, 2),
        (Host::Shuffled, 4),
        (Host::Never, 4),
        (Host::Inline, 2),
        (Host::Blocking, 2),
    ] {
        assert_eq!(hash_of_crowd(SOLVER_AUTO, host, threads, 25), alone, "{host:?} with {threads} threads");
    }
}

#[test]
fn every_solver_gives_the_same_bits_with_jobs_that_are_prompt_late_out_of_order_or_never_run() {
    for solver in SOLVER_PGS..=SOLVER_FISCHER_NEWTON {
        let alone = hash_of_crowd(solver, Host::BuiltIn, 1, 8);
        for host in [Host::Prompt, Host::Late, Host::Shuffled, Host::Never] {
            assert_eq!(hash_of_crowd(solver, host, 3, 8), alone, "solver {solver} with {host:?}");
        }
    }
}

#[test]
fn characters_and_vehicles_are_shared_out_with_the_same_bits() {
    for has_vehicles in [false, true] {
        let hashes = [(Host::BuiltIn, 1), (Host::Prompt, 3), (Host::Shuffled, 4)].map(|(host, threads)| {
            let mut stage = Stage::new();
            stage.add(ground(400.0));
            for n in 0..70 {
                let place = Point::new(8.0 * f64::from(n % 10), 0.0, 8.0 * f64::from(n / 10));
                if has_vehicles {
                    let car = add_car(&mut stage, Pose { position: place, rotation: Quat::IDENTITY });
                    stage.set_velocity(car, [0, 0, n % 7], [0, 0, 0]);
                } else {
                    let walker = add_character(&mut stage, place);
                    steer(&mut stage, walker, |input| input.velocity.x = if n % 3 == 0 { 6.0 } else { -6.0 });
                }
            }
            let calls = employ(&mut stage, host, threads);
            stage.run(60);
            assert_eq!(calls.load(Ordering::Relaxed) == 0, threads == 1);
            stage.world.hash()
        });
        assert_eq!(hashes, [hashes[0]; 3]);
    }
}

#[test]
fn every_scene_gives_the_same_bits_on_several_threads() {
    for scene in catalogue() {
        let hashes = [1, 3].map(|threads| {
            let mut stage = scene.build(Size::Reduced);
            employ(&mut stage, Host::Prompt, threads);
            stage.run(40);
            stage.world.hash()
        });
        assert_eq!(hashes[0], hashes[1], "{}", scene.name);
    }
}
