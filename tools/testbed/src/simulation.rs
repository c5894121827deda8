//! One scene under one solver, with its recent history and what the mouse does to it.

use crate::paints::Paints;
use crate::playback::Playback;
use crate::subject::Subject;
use anyhow::Result;
use dolmen_scenes::prelude::*;
use std::collections::VecDeque;

/// The steps that the plots show.
pub const HISTORY: usize = 300;
/// The oldest ball is removed when there are more.
const MOST_BALLS: usize = 64;
/// The hardest that the mouse accelerates a body, in m/s².
const PULL: f32 = 500.0;
/// The rate at which a held body's spin decays, in 1/s.
const GRIP_DAMPING: f32 = 10.0;
const GRIP_COLOUR: u32 = 0x20_24_2a;

/// Measuring errors can take longer than a step, so one step in two is measured and the other is timed.
pub struct Sample {
    pub step: usize,
    is_measured: bool,
    report: StepReport,
}

impl Sample {
    pub fn report(&self) -> Option<&StepReport> {
        self.is_measured.then_some(&self.report)
    }

    pub fn seconds(&self) -> Option<f32> {
        (!self.is_measured).then_some(self.report.step_seconds)
    }
}

/// A point of a body that the mouse holds.
#[derive(Clone, Copy)]
pub struct Hold {
    pub body: Body,
    pub local: Vec3,
}

pub struct Simulation {
    pub stage: Stage,
    pub history: VecDeque<Sample>,
    pub paints: Paints,
    pub playback: Option<Playback>,
    grip: Option<(Hold, Joint, Point)>,
    balls: VecDeque<Body>,
}

impl Simulation {
    /// Without a solver it has the scene's own, with the scene's parameters.
    pub fn new(subject: &Subject, solver: Option<u32>) -> Result<Self> {
        let mut stage = subject.build()?;
        let playback = subject.recording.clone().map(|bytes| Playback::start(bytes, &mut stage)).transpose()?;
        if let Some(solver) = solver.filter(|&solver| solver != stage.world.solver()) {
            stage.world.set_solver(solver)?;
        }
        let paints = Paints::new(&stage.world)?;
        Ok(Simulation { stage, history: VecDeque::new(), paints, playback, grip: None, balls: VecDeque::new() })
    }

    pub fn world(&self) -> &World {
        &self.stage.world
    }

    pub fn solver_name(&self) -> &'static str {
        solver_names()[self.world().solver() as usize]
    }

    pub fn step(&mut self) -> Result<()> {
        if self.playback.as_ref().is_some_and(|playback| playback.has_ended) {
            return Ok(());
        }
        let is_measured = self.stage.steps_taken.is_multiple_of(2);
        self.stage.world.set_report_level(if is_measured { REPORT_ISLANDS } else { REPORT_TIMES })?;
        self.steady_held_body()?;
        self.stage.step();
        if self.history.len() == HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(Sample {
            step: self.stage.steps_taken,
            is_measured,
            report: self.world().step_report(),
        });
        self.playback.as_mut().map_or(Ok(()), |playback| playback.play_to_next_step(&mut self.stage))
    }

    /// A body that hangs from one point would otherwise whirl for ever.
    fn steady_held_body(&mut self) -> Result<()> {
        if let Some((hold, ..)) = self.grip.filter(|(hold, ..)| self.can_hold(hold.body)) {
            let mut velocity = self.world().velocity(hold.body)?;
            velocity.angular = velocity.angular / (1.0 + GRIP_DAMPING * self.stage.step_length);
            self.stage.world.set_velocity(hold.body, &velocity)?;
        }
        Ok(())
    }

    /// Takes steps, of which only those that the plots will show are measured.
    pub fn run(&mut self, steps: usize) -> Result<()> {
        let unmeasured = if self.playback.is_some() { 0 } else { steps.saturating_sub(HISTORY) };
        self.stage.run(unmeasured);
        (unmeasured..steps).try_for_each(|_| self.step())
    }

    /// The point of a dynamic body that a ray meets, and how far away it is.
    pub fn pick(&self, ray: &Ray) -> Result<Option<(Hold, f32)>> {
        let Some(hit) = self.world().cast_ray(ray, &QueryFilter::default())? else { return Ok(None) };
        if self.is_glass(hit.body, hit.collider) {
            let inside = hit.distance + 1e-4 * ray.length;
            let beyond = self.pick(&Ray { origin: ray.origin + (ray.direction * inside).to_f64(), ..*ray })?;
            return Ok(beyond.map(|(hold, distance)| (hold, inside + distance)));
        }
        let hold = Hold { body: hit.body, local: self.world().pose(hit.body)?.to_local(hit.position) };
        Ok(self.can_hold(hit.body).then_some((hold, hit.distance)))
    }

    /// Whether a collider is drawn as an outline.
    pub fn is_glass(&self, body: Body, collider: Collider) -> bool {
        self.stage.glass.contains(&body)
            || self.world().collider_def(collider).is_ok_and(|def| def.flags & COLLIDER_SENSOR != 0)
    }

    fn can_hold(&self, body: Body) -> bool {
        self.world().body_def(body).is_ok_and(|def| def.kind == BODY_DYNAMIC)
    }

    /// Does nothing if this simulation has no such body, as when the hold was picked in the other.
    pub fn grab(&mut self, hold: Hold) -> Result<()> {
        self.release();
        if self.can_hold(hold.body) {
            let mut def = JointDef::default();
            (def.kind, def.body_b, def.frame_b.position) = (JOINT_DRAG, hold.body, hold.local);
            let point = self.world().pose(hold.body)?.to_world(hold.local);
            self.grip = Some((hold, self.stage.world.add_joint(&def)?, point));
        }
        Ok(())
    }

    pub fn drag(&mut self, target: Point) -> Result<()> {
        let world = &mut self.stage.world;
        // The scene's script may have removed the body.
        self.grip = self.grip.filter(|&(_, joint, _)| world.joint_def(joint).is_ok());
        if let Some((hold, joint, last_target)) = &mut self.grip {
            world.set_joint_drag(*joint, target, PULL * world.mass(hold.body)?.mass)?;
            *last_target = target;
        }
        Ok(())
    }

    /// The body keeps its speed, which is how it is thrown.
    pub fn release(&mut self) {
        if let Some((_, joint, _)) = self.grip.take() {
            let _may_have_gone_with_its_body = self.stage.world.remove_joint(joint);
        }
    }

    pub fn grip_line(&self, origin: Point) -> Option<DrawLine> {
        let (hold, _, target) = self.grip?;
        let start = self.world().pose(hold.body).ok()?.to_world(hold.local);
        Some(DrawLine { start: (start - origin).to_f32(), end: (target - origin).to_f32(), color: GRIP_COLOUR })
    }

    /// The ball weighs as much as a typical body. It goes into the world past the stage, so that the scene's scripts
    /// do not count it as theirs.
    pub fn shoot(&mut self, from: Point, velocity: Vec3, radius: f32) -> Result<()> {
        let world = &mut self.stage.world;
        if self.balls.len() == MOST_BALLS {
            let _a_script_may_have_removed_it = self.balls.pop_front().map(|ball| world.remove_body(ball));
        }
        let density = self.paints.median_mass / (4.0 / 3.0 * PI * radius.powi(3));
        let part = sphere(radius).at(from).moving(velocity).density(density).bullet();
        let ball = world.add_body(&part.body)?;
        world.add_collider(ball, &part.geometry, &part.collider)?;
        self.paints.heavy.insert(ball);
        self.balls.push_back(ball);
        Ok(())
    }

    /// One line for scripts: the solver, the step, the scene's figures and the world's hash.
    pub fn summary(&self) -> String {
        let figures: String = self.stage.figures().map(|(name, value)| format!("  {name} {value:.3}")).collect();
        let status = self.playback.as_ref().map_or(String::new(), |playback| format!("  {}", playback.status()));
        format!(
            "{}  step {}{figures}{status}  hash {:016x}",
            self.solver_name(),
            self.stage.steps_taken,
            self.world().hash()
        )
    }
}
