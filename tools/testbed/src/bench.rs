//! All that the window shows: a scene, under one solver or two, and the camera on it.

use crate::camera::Camera;
use crate::framing;
use crate::look::Look;
use crate::simulation::Simulation;
use crate::subject::Subject;
use anyhow::Result;
use dolmen::ParamInfo;
use dolmen_scenes::View;
use std::time::{Duration, Instant};

/// A slow scene runs in slow motion once a frame's steps have taken this long.
const FRAME_BUDGET: Duration = Duration::from_millis(30);

pub struct Bench {
    pub subject: Subject,
    /// One, or two side by side.
    pub sides: Vec<Simulation>,
    pub view: View,
    pub camera: Camera,
    pub look: Look,
    pub is_paused: bool,
    /// Simulated seconds to a real one.
    pub speed: f32,
    /// The solver that was picked for each side, which then holds for every scene.
    picked: Vec<Option<u32>>,
    /// Simulated seconds that have yet to be stepped.
    owed: f32,
}

impl Bench {
    pub fn new(subject: Subject, picked: Vec<Option<u32>>, look: Look) -> Result<Self> {
        let sides: Vec<_> = picked.iter().map(|&solver| Simulation::new(&subject, solver)).collect::<Result<_>>()?;
        let view = framing::view(&subject, &sides[0].stage)?;
        let camera = Camera::taking_in(&view);
        Ok(Bench { subject, sides, view, camera, look, is_paused: false, speed: 1.0, picked, owed: 0.0 })
    }

    pub fn open(&mut self, subject: Subject) -> Result<()> {
        let opened = Bench::new(subject, self.picked.clone(), self.look)?;
        *self = Bench { is_paused: self.is_paused, speed: self.speed, ..opened };
        Ok(())
    }

    /// Keeps the camera and every setting. A recording has its own settings.
    pub fn restart(&mut self) -> Result<()> {
        for side in &mut self.sides {
            if side.playback.is_some() {
                *side = Simulation::new(&self.subject, None)?;
                continue;
            }
            let mut fresh = Simulation::new(&self.subject, Some(side.world().solver()))?;
            for info in ParamInfo::list(side.world().solver())? {
                fresh.stage.world.set_param(info.param, side.world().param(info.param)?)?;
            }
            fresh.stage.world.set_def(&side.world().def())?;
            *side = fresh;
        }
        self.follow();
        Ok(())
    }

    /// Switches a live simulation.
    pub fn pick_solver(&mut self, side: usize, solver: u32) -> Result<()> {
        self.picked[side] = Some(solver);
        Ok(self.sides[side].stage.world.set_solver(solver)?)
    }

    /// Opens a second side with this solver and starts both afresh, or closes it.
    pub fn compare_with(&mut self, solver: Option<u32>) -> Result<()> {
        self.picked.truncate(1);
        self.sides.truncate(1);
        if solver.is_some() {
            self.restart()?;
            self.picked.push(solver);
            self.sides.push(Simulation::new(&self.subject, solver)?);
        }
        Ok(())
    }

    pub fn run(&mut self, steps: usize) -> Result<()> {
        self.sides.iter_mut().try_for_each(|side| side.run(steps))?;
        self.follow();
        Ok(())
    }

    /// Takes the steps that fall in so many real seconds.
    pub fn advance(&mut self, seconds: f32) -> Result<()> {
        let (step_length, clock) = (self.sides[0].stage.step_length.max(1e-4), Instant::now());
        self.owed = if self.is_paused { 0.0 } else { self.owed + self.speed * seconds.min(0.25) };
        // Rounding to the nearest step keeps a display of the step's own rate from stuttering.
        while self.owed > 0.5 * step_length {
            self.run(1)?;
            self.owed = if clock.elapsed() < FRAME_BUDGET { self.owed - step_length } else { 0.0 };
        }
        Ok(())
    }

    /// Keeps the followed body where it is in the picture.
    fn follow(&mut self) {
        let view = framing::follow(self.view, &self.sides[0].stage);
        self.camera.target += view.centre - self.view.centre;
        self.view = view;
    }

    pub fn print_summary(&self) {
        self.sides.iter().for_each(|side| println!("{}  {}", self.subject.scene.name, side.summary()));
    }
}
