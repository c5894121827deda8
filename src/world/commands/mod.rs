//! Edits that are recorded on any thread, and applied between steps.

mod arguments;
mod edits;
mod ledger;

use super::World;
use crate::api::{Id, check};
use crate::error::{Cause, Error, Result};
use crate::jobs::Mutex;
use crate::memory;
use arguments::Made;
pub(super) use edits::Command;
pub use edits::Edit;
use ledger::Ledger;
pub use ledger::Outcome;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

/// Records [`Edit`]s for one world, even while that world steps. Values are checked at once. Whatever depends on the
/// world is checked when the edit is applied, and shows in an [`Outcome`].
///
/// An edit that adds something returns a pending id. Later edits in the same buffer may use it, until its outcome has
/// been taken.
///
/// ```
/// use dolmen::{Body, BodyDef, ColliderDef, Edit, Geometry, World, WorldDef};
///
/// let mut world = World::new(&WorldDef::default())?;
/// let mut commands = world.command_buffer();
/// let pending = commands.add_body(&BodyDef::default())?;
/// commands.add_collider(pending, &Geometry::sphere(0.5)?, &ColliderDef::default())?;
/// commands.submit()?;
/// world.step(1.0 / 60.0)?;
/// let ball = Body { id: commands.take_outcome().unwrap().result? };
/// assert!(world.pose(ball)?.position.y < 0.0);
/// # Ok::<(), dolmen::Error>(())
/// ```
pub struct CommandBuffer {
    inbox: Weak<Mutex<Queue>>,
    ledger: Arc<Mutex<Ledger>>,
    /// Not yet submitted.
    commands: Vec<Command<'static>>,
    recorded: u64,
    /// Tells this buffer's pending ids from those of others. It never shows in a world.
    serial: u32,
    /// The indices of the pending ids whose outcomes have not been taken. They wrap.
    pending: Range<u32>,
}

#[derive(Default)]
struct Queue {
    commands: Vec<Command<'static>>,
    /// Whose they are, and how many.
    submissions: Vec<(Arc<Mutex<Ledger>>, usize)>,
}

/// Where a world's buffers submit to.
#[derive(Default)]
pub(super) struct Inbox {
    shared: Arc<Mutex<Queue>>,
    /// Changes places with the shared queue, so that no buffer waits while edits are applied.
    spare: Queue,
}

impl CommandBuffer {
    /// Hands the recorded edits to the world, after all that were submitted before. The next step applies them first.
    /// The buffer can record again at once.
    pub fn submit(&mut self) -> Result<()> {
        let gone = || Error::new(Cause::StaleHandle, "the world of commands was destroyed; expected a live one");
        let inbox = self.inbox.upgrade().ok_or_else(gone)?;
        if !self.commands.is_empty() {
            let mut queue = inbox.lock();
            memory::check_memory_in("the submission", &queue.commands, self.commands.len())?;
            queue.submissions.push((self.ledger.clone(), self.commands.len()));
            queue.commands.append(&mut self.commands);
        }
        Ok(())
    }

    /// The number of outcomes that wait to be taken. Each applied edit that adds something, or that failed, has one.
    pub fn outcome_count(&self) -> usize {
        self.ledger.lock().outcomes.len()
    }

    /// Takes the oldest outcome. Its pending id is stale from then on, but for the edits that are already recorded.
    pub fn take_outcome(&mut self) -> Option<Outcome> {
        let outcome = self.ledger.lock().take(self.recorded)?;
        self.pending.start = self.pending.start.wrapping_add((outcome.pending_id != 0).into());
        Some(outcome)
    }

    fn record<T: Made>(&mut self, mut command: Command<'static>) -> Result<T> {
        command.visit_ids(&mut |name, kind, id| self.check_id(name, kind, *id))?;
        memory::check_memory_in("the edit", &self.commands, 1)?;
        self.commands.push(command);
        self.recorded += 1;
        let id = Id::pending(T::MAKES, self.serial, self.pending.end);
        self.pending.end = self.pending.end.wrapping_add((T::MAKES != 0).into());
        Ok(T::pending(id))
    }

    /// Whether an id of the world's own is live is not known until it is applied.
    fn check_id(&self, name: &str, kind: u32, id: u64) -> Result<()> {
        let (Id { kind: given, index, .. }, Range { start, end }) = (Id::unpack(id), &self.pending);
        let is_untaken = index.wrapping_sub(*start) < end.wrapping_sub(*start);
        if given == kind || is_untaken && id == Id::pending(kind, self.serial, index) {
            Ok(())
        } else if given == kind + Id::PENDING {
            let fault = "a pending id of another buffer, or one whose outcome was taken";
            Err(Error::new(
                Cause::StaleHandle,
                format_args!("{name} is {id:#x}, {fault}; expected the id in the world"),
            ))
        } else {
            Err(check::bad_handle(name, id, kind))
        }
    }
}

impl std::fmt::Debug for CommandBuffer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("CommandBuffer")
    }
}

impl World {
    /// Makes a buffer of edits for this world. Give each thread its own.
    pub fn command_buffer(&mut self) -> CommandBuffer {
        static BUFFERS: AtomicU32 = AtomicU32::new(0);
        let serial = BUFFERS.fetch_add(1, Ordering::Relaxed) & Id::GENERATIONS;
        CommandBuffer {
            inbox: Arc::downgrade(&self.inbox.get_or_insert_default().shared),
            ledger: Arc::new(Mutex::new(Ledger::new(serial))),
            commands: Vec::new(),
            recorded: 0,
            serial,
            pending: 0..0,
        }
    }

    /// Applies the edits that have been submitted, in that order, as a step does before it simulates. One that is
    /// refused changes nothing, and the others go on.
    pub fn apply_commands(&mut self) {
        let Some(mut inbox) = self.inbox.take() else { return };
        std::mem::swap(&mut *inbox.shared.lock(), &mut inbox.spare);
        let mut commands = inbox.spare.commands.drain(..);
        for (ledger, count) in inbox.spare.submissions.drain(..) {
            let first = ledger.lock().applied;
            (first..).zip(commands.by_ref().take(count)).for_each(|(edit, command)| self.obey(command, edit, &ledger));
            ledger.lock().applied += count as u64;
        }
        drop(commands);
        self.inbox = Some(inbox);
    }

    fn obey(&mut self, mut command: Command, edit: u64, ledger: &Mutex<Ledger>) {
        let resolved = command.visit_ids(&mut |name, kind, id| {
            if Id::unpack(*id).kind != kind {
                *id = ledger.lock().resolve(name, *id)?;
            }
            Ok(())
        });
        let (result, (name, kind)) = (resolved.and_then(|()| command.apply(self)), command.describe());
        if kind != 0 || result.is_err() {
            let result = result.map_err(|error| Error::new(error.cause(), format_args!("{name}: {error}")));
            ledger.lock().note(edit, kind, result);
        }
    }
}
