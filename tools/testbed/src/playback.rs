//! A recording that is being played back.

use anyhow::Result;
use dolmen_scenes::Stage;
use std::rc::Rc;

pub struct Playback {
    bytes: Rc<[u8]>,
    used: usize,
    pub has_ended: bool,
    /// The first step at which the world was found not to be the recorded one.
    diverged_at: Option<usize>,
}

impl Playback {
    /// Makes the stage's world the one that the first step met.
    pub fn start(bytes: Rc<[u8]>, stage: &mut Stage) -> Result<Self> {
        let mut playback = Playback { bytes, used: 0, has_ended: false, diverged_at: None };
        playback.play_to_next_step(stage).map(|()| playback)
    }

    pub fn play_to_next_step(&mut self, stage: &mut Stage) -> Result<()> {
        // A part that is refused ends it too.
        self.has_ended = true;
        let replay = stage.world.replay(&self.bytes[self.used..])?;
        (self.used, self.has_ended) = (self.used + replay.used as usize, replay.has_step == 0);
        self.diverged_at = self.diverged_at.or((replay.has_diverged == 1).then_some(stage.steps_taken));
        if !self.has_ended {
            stage.step_length = replay.step;
        }
        crate::subject::list_contents(stage)
    }

    pub fn status(&self) -> String {
        let progress = if self.has_ended { "ended" } else { "playing" };
        self.diverged_at.map_or(progress.into(), |step| format!("{progress}, diverged by step {step}"))
    }
}
