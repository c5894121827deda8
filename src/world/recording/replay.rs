//! Playing a recording back.

use super::{Answers, Head};
use crate::api::{MAX_STEP, Replay, SIMULATION_VERSION, check};
use crate::error::{Cause, Error, Result};
use crate::persist::{self, Contents, as_damage, damaged};
use crate::world::commands::Command;
use crate::world::{Snapshot, World};

impl World {
    /// Makes the calls of a recording from the start of `bytes` up to its next step, which the caller then takes. The
    /// start of a recording makes this the world that was recorded. It replaces the contact filter by one that answers
    /// as the recorded one did. A recording that was cut short ends at its last whole part.
    pub fn replay(&mut self, bytes: &[u8]) -> Result<Replay> {
        let (mut rest, mut replay) = (bytes, Replay::default());
        if bytes.len() >= 8
            && ![Contents::SNAPSHOT, Contents::CALLS, Contents::ANSWERS].iter().any(|it| it.are_in(bytes))
        {
            return Err(damaged(format_args!(
                "they start with \"{}\"; expected a dolmen recording",
                bytes[..8].escape_ascii()
            )));
        }
        while let Some(part) = persist::take_sealed(&mut rest) {
            if Contents::SNAPSHOT.are_in(part) {
                let snapshot = Snapshot::from_bytes(part, Some(self))?;
                check_version(snapshot.simulation_version())?;
                self.check_memory_to_restore(&snapshot)?;
                self.restore(&snapshot);
            } else {
                let (head, commands) = read_calls(part)?;
                let answers = if Contents::ANSWERS.are_in(rest) { persist::take_sealed(&mut rest) } else { None };
                self.contact_filter = answers.map(Answers::filter_from).transpose()?;
                let refused = commands.iter().filter(|command| command.apply(self).is_err()).count();
                replay.has_diverged |= u32::from(refused > 0 || head.hash.is_some_and(|hash| hash != self.hash()));
                (replay.has_step, replay.step) = (head.step.is_some().into(), head.step.unwrap_or(0.0));
            }
            replay.used =
                check::within("the number of bytes", (bytes.len() - rest.len()) as f64, 0.0, u32::MAX.into())? as u32;
            if replay.has_step == 1 {
                break;
            }
        }
        Ok(replay)
    }
}

fn read_calls(part: &[u8]) -> Result<(Head, Vec<Command<'static>>)> {
    let mut reader = persist::open(Contents::CALLS, part)?.terse();
    let head: Head = reader.one()?;
    check_version(head.simulation_version)?;
    check::within("a step", head.step.unwrap_or(0.0), 0.0, MAX_STEP).map_err(as_damage)?;
    let commands = (0..head.calls).map(|_| Command::read(&mut reader)).collect::<Result<_>>()?;
    reader.expect_end().map(|()| (head, commands))
}

fn check_version(version: u32) -> Result<()> {
    if version == SIMULATION_VERSION {
        return Ok(());
    }
    let message = format_args!("bytes were recorded under simulation version {version}; expected {SIMULATION_VERSION}");
    Err(Error::new(Cause::Incompatible, message))
}
