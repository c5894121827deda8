//! A command buffer, with what the model expects of it.

use crate::call::{Call, Kind};
use crate::expect;
use dolmen::*;
use std::collections::{BTreeMap, VecDeque};

/// A call that a buffer accepted.
pub(crate) struct Recorded {
    pub call: Call,
    edit: u64,
    pending_id: u64,
}

pub(crate) struct Buffer {
    commands: CommandBuffer,
    recorded: u64,
    unsubmitted: Vec<Recorded>,
    /// The last pending ids that it gave out.
    pub pending: Vec<(Kind, u64)>,
    /// By pending id: its id in the world, once it has one.
    ids: BTreeMap<u64, Option<u64>>,
    /// The pending ids whose outcomes were taken.
    taken: Vec<u64>,
    outcomes: VecDeque<(u64, u64, std::result::Result<u64, Cause>)>,
}

impl Buffer {
    pub fn new(world: &mut World) -> Self {
        Buffer {
            commands: world.command_buffer(),
            recorded: 0,
            unsubmitted: Vec::new(),
            pending: Vec::new(),
            ids: BTreeMap::new(),
            taken: Vec::new(),
            outcomes: VecDeque::new(),
        }
    }

    /// Only what is bad in itself may be refused here.
    pub fn record(&mut self, mut call: Call) {
        let mut faults = call.plain_faults();
        if call.slots.iter().any(|slot| self.taken.contains((slot.place)(&mut call.ids))) {
            faults.push(Cause::StaleHandle);
        }
        let result = (call.perform)(&mut self.commands, call.ids);
        expect(&call, &result, &faults);
        let Ok(made) = result else { return };
        if let Some(kind) = call.makes {
            assert!(self.ids.insert(made, None).is_none());
            self.pending.drain(..self.pending.len().saturating_sub(3));
            self.pending.push((kind, made));
        }
        self.unsubmitted.push(Recorded { edit: self.recorded, pending_id: call.makes.map_or(0, |_| made), call });
        self.recorded += 1;
    }

    pub fn submit(&mut self) -> Vec<Recorded> {
        self.commands.submit().unwrap();
        std::mem::take(&mut self.unsubmitted)
    }

    /// Puts in the world's ids for the pending ones, and says whether each has one.
    pub fn resolve(&self, call: &mut Call) -> bool {
        call.slots.iter().all(|slot| {
            let id = (slot.place)(&mut call.ids);
            self.ids.get(id).is_none_or(|real| real.map(|real| *id = real).is_some())
        })
    }

    /// Notes what the same call gave when it was made at once.
    pub fn expect(&mut self, recorded: &Recorded, result: std::result::Result<u64, Cause>) {
        if recorded.pending_id != 0 {
            self.ids.insert(recorded.pending_id, result.ok());
        }
        if recorded.pending_id != 0 || result.is_err() {
            self.outcomes.push_back((recorded.edit, recorded.pending_id, result));
        }
    }

    pub fn take_outcomes(&mut self, most: usize) {
        assert_eq!(self.commands.outcome_count(), self.outcomes.len());
        for _ in 0..most {
            let Some(outcome) = self.commands.take_outcome() else { break };
            let result = outcome.result.map_err(|error| error.cause());
            assert_eq!(Some((outcome.edit, outcome.pending_id, result)), self.outcomes.pop_front());
            self.taken.extend(Some(outcome.pending_id).filter(|&id| id != 0));
        }
    }
}
