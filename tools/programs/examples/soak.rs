//! Steps a small world in which things keep coming and going, and prints its memory and step time for each tenth of the
//! run: `soak [STEPS]`. It fails if the memory of the second half exceeds that of the first by a tenth.

use dolmen_heap::use_on_this_thread;
use dolmen_scenes::prelude::*;
use std::collections::VecDeque;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const BODIES: usize = 32;
/// A body is replaced after this many steps, so each lives for about four seconds.
const PERIOD: usize = 8;

struct Soak {
    world: World,
    bodies: VecDeque<Body>,
    random: Random,
}

impl Soak {
    fn new() -> Self {
        let mut stage = Stage::new();
        stage.enable_sleep();
        stage.add(terrain(33, 32.0, |x, z| 0.02 * (x * x + z * z)));
        stage.add(cuboid([4, 2, 4]).at([0, 1, 0]).fixed().flags(COLLIDER_SENSOR));
        Soak { world: stage.world, bodies: VecDeque::new(), random: Random::new(1) }
    }

    /// Each collider has a geometry of its own, which goes with it.
    fn add_collider(&mut self, body: Body, offset: Vec3) -> dolmen::Result<Collider> {
        let (kind, size) = (self.random.below(5), self.random.range(0.3, 0.5));
        let part = match kind {
            0 => sphere(size),
            1 => capsule(0.5 * size, size),
            2 => hull(&corners(self.random.vector(size, 2.0 * size))),
            _ => cuboid(self.random.vector(size, 2.0 * size)),
        };
        let mut part = part.flags(COLLIDER_CONTACT_EVENTS);
        part.collider.frame.position = offset;
        self.world.add_collider(body, &part.geometry, &part.collider)
    }

    fn replace_oldest(&mut self) -> dolmen::Result<()> {
        if self.bodies.len() == BODIES {
            self.bodies.pop_front().map(|oldest| self.world.remove_body(oldest)).transpose()?;
        }
        let mut def = BodyDef::default();
        def.pose.position = [self.random.range(-3.0, 3.0), 3.0, self.random.range(-3.0, 3.0)].point();
        def.pose.rotation = self.random.rotation();
        let body = self.world.add_body(&def)?;
        self.add_collider(body, Vec3::ZERO)?;
        if let Some(&previous) = self.bodies.back().filter(|_| self.random.below(3) == 0) {
            let mut joint = JointDef::default();
            (joint.kind, joint.body_a, joint.body_b) = (self.random.pick(&[JOINT_BALL, JOINT_HINGE]), previous, body);
            joint.frame_a.position = Vec3::X * 1.2;
            let beside = self.world.pose(previous)?;
            self.world.set_pose(body, &Pose { position: beside.to_world(joint.frame_a.position), ..beside })?;
            self.world.add_joint(&joint)?;
        }
        self.bodies.push_back(body);
        Ok(())
    }

    /// Takes a joint or a second collider from a body, or gives it a second collider.
    fn alter_one(&mut self) -> dolmen::Result<()> {
        let body = self.bodies[self.random.below(self.bodies.len())];
        let (joint, second) = (self.world.joints(body)?.next(), self.world.colliders(body)?.nth(1));
        match (joint, second) {
            (Some(joint), _) => self.world.remove_joint(joint),
            (_, Some(collider)) => self.world.remove_collider(collider),
            _ => self.add_collider(body, Vec3::Y * 0.2).map(drop),
        }
    }
}

fn main() -> std::result::Result<ExitCode, Box<dyn std::error::Error>> {
    let tenth = std::env::args().nth(1).map_or(Ok(1_000_000), |text| text.parse::<usize>())? / 10;
    let (mut times, mut memory) = (vec![Duration::ZERO; tenth], [0; 10]);
    println!("  steps  memory_kB  median_step_us");
    let (before, mut soak) = (use_on_this_thread().bytes, Soak::new());
    let mut snapshot = soak.world.save();
    for (part, memory) in memory.iter_mut().enumerate() {
        for (step, time) in times.iter_mut().enumerate() {
            if step % PERIOD == 0 {
                soak.replace_oldest()?;
                soak.alter_one()?;
                soak.world.save_into(&mut snapshot);
            }
            let clock = Instant::now();
            soak.world.step(1.0 / 60.0)?;
            *time = clock.elapsed();
        }
        soak.world.validate()?;
        *memory = use_on_this_thread().bytes.wrapping_sub(before);
        let median = times.select_nth_unstable(tenth / 2).1.as_secs_f64();
        println!("{:7}  {:9.1}  {:14.1}", (part + 1) * tenth, 1e-3 * *memory as f64, 1e6 * median);
    }
    Ok(if 10 * memory[9] <= 11 * memory[4] { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
