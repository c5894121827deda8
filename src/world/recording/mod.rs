//! Recording a world's calls for a bug report, and replaying them.
//!
//! A recording is a row of sealed parts. A snapshot starts it, and stands for each restore. The calls up to a step are
//! written before that step runs, so the one that crashes is there. What the contact callback said in it follows.

mod answers;
mod replay;

use super::commands::Command;
use super::{Edit, Snapshot, World};
use crate::api::{ContactFilter, SIMULATION_VERSION, SNAPSHOT_OMIT_SURFACES};
use crate::error::{Cause, Error, Result};
use crate::persist::{self, Contents, Writer, stored};
use answers::Answers;
use std::io::Write;
use std::sync::Arc;

/// A hash costs about as much as a step, so only one step in this many has one.
const STEPS_PER_HASH: u32 = 16;

stored! {
    /// What precedes the calls of a part.
    struct Head {
        simulation_version: u32,
        calls: u32,
        /// Of the world after the calls.
        hash: Option<u64>,
        /// The length of the step that follows them.
        step: Option<f32>,
    }
}

pub(super) struct Recorder {
    file: Box<dyn Write + Send + Sync>,
    /// Those since the last part.
    calls: Writer,
    call_count: u32,
    answers: Arc<Answers>,
    steps: u32,
    /// Nothing is written after it.
    failure: Option<Error>,
}

impl Recorder {
    pub fn note(&mut self, command: &Command) {
        command.write(&mut self.calls);
        self.call_count += 1;
    }

    fn write(&mut self, part: Result<Vec<u8>>) {
        let mut write = |bytes: Vec<u8>| {
            let written = self.file.write_all(&bytes).and_then(|()| self.file.flush());
            written
                .map_err(|error| Error::new(Cause::File, format_args!("the recording could not be written: {error}")))
        };
        if self.failure.is_none() {
            self.failure = part.and_then(&mut write).err();
        }
    }
}

/// A world whose calls are being recorded. It reads as the world does, and offers only the changes that it can record.
///
/// ```
/// use dolmen::{BodyDef, World, WorldDef};
///
/// let mut recorded = World::new(&WorldDef::default())?.record(Box::new(std::io::sink()));
/// let body = recorded.edit().add_body(&BodyDef::default())?;
/// recorded.step(1.0 / 60.0)?;
/// let (world, written) = recorded.stop();
/// assert!(written.is_ok() && world.pose(body)?.position.y < 0.0);
/// # Ok::<(), dolmen::Error>(())
/// ```
pub struct RecordedWorld(World);

impl RecordedWorld {
    /// For any edit.
    pub fn edit(&mut self) -> &mut dyn Edit {
        &mut self.0
    }

    /// See [`World::step`].
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.0.step(dt)
    }

    /// See [`World::save`].
    pub fn save(&mut self) -> Snapshot {
        self.0.save()
    }

    /// See [`World::restore`].
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.0.restore(snapshot);
    }

    /// Ends the recording. Returns the world, and whether all was written.
    pub fn stop(mut self) -> (World, Result<()>) {
        let written = self.0.stop_recording();
        (self.0, written)
    }
}

impl std::ops::Deref for RecordedWorld {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl World {
    /// Writes the world as it is to `file`, and from then on every edit, step and restore, for [`World::replay`].
    pub fn record(mut self, file: Box<dyn Write + Send + Sync>) -> RecordedWorld {
        self.start_recording(file);
        RecordedWorld(self)
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    pub(crate) fn start_recording(&mut self, file: Box<dyn Write + Send + Sync>) {
        let answers = Arc::default();
        self.recorder =
            Some(Box::new(Recorder { file, calls: Writer::terse(), call_count: 0, answers, steps: 0, failure: None }));
        self.record_world(&[]);
    }

    /// Returns the first thing that went wrong, if any did.
    pub(crate) fn stop_recording(&mut self) -> Result<()> {
        self.record_calls(None);
        self.record_answers();
        self.recorder.take().and_then(|recorder| recorder.failure).map_or(Ok(()), Err)
    }

    /// The contact filter, with its answers noted if they are being recorded.
    pub(super) fn filter_in_use(&self) -> Option<Arc<ContactFilter>> {
        let filter = self.contact_filter.clone()?;
        Some(if let Some(recorder) = &self.recorder { recorder.answers.clone().noting(filter) } else { filter })
    }

    pub(super) fn record_calls(&mut self, step: Option<f32>) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let hash = (step.is_none() || recorder.steps.is_multiple_of(STEPS_PER_HASH)).then(|| self.hash());
        recorder.steps = recorder.steps.wrapping_add(1);
        let (mut head, calls) = (Writer::terse(), std::mem::replace(&mut recorder.calls, Writer::terse()));
        head.one(&Head {
            simulation_version: SIMULATION_VERSION,
            calls: std::mem::take(&mut recorder.call_count),
            hash,
            step,
        });
        recorder.write(calls.finish().map(|calls| persist::seal(Contents::CALLS, &[head.bytes, calls].concat())));
        self.recorder = Some(recorder);
    }

    pub(super) fn record_answers(&mut self) {
        if let Some(recorder) = &mut self.recorder
            && let Some(part) = recorder.answers.take_sealed()
        {
            recorder.write(part);
        }
    }

    /// Returns the surfaces that a replay will have by then, if the world is being recorded.
    pub(super) fn record_before_restore(&mut self) -> Option<Vec<u64>> {
        self.recorder.as_ref()?;
        self.record_calls(None);
        self.record_answers();
        Some(self.surfaces())
    }

    /// A rollback in every frame must not write the level each time.
    pub(super) fn record_world(&mut self, known: &[u64]) {
        let has_new = self.surfaces().iter().any(|surface| known.binary_search(surface).is_err());
        let bytes = self.save().to_bytes(if has_new { 0 } else { SNAPSHOT_OMIT_SURFACES });
        if let Some(recorder) = &mut self.recorder {
            recorder.write(bytes);
        }
    }

    /// The fingerprints of the meshes and heightfields, in order.
    fn surfaces(&self) -> Vec<u64> {
        let records = self.state.colliders.indices().map(|collider| &self.state.colliders[collider]);
        let shapes = records.flat_map(|record| [record.shape(), record.unscaled().shape()]);
        let mut prints: Vec<u64> = shapes.filter(|shape| !shape.is_solid()).map(|shape| shape.fingerprint()).collect();
        prints.sort_unstable();
        prints
    }
}
