//! Which pairs are watched, what has been said of them, and the events that wait to be read.

use super::State;
use crate::api::*;
use crate::persist::Tracked;

/// Bits of a pair's note. A pair with the first has no manifolds. With the second too, it is one in which no body is
/// dynamic.
pub(crate) const IS_SENSOR: u8 = 1;
pub(crate) const REPORTS_CONTACT: u8 = 2;
pub(crate) const REPORTS_HITS: u8 = 4;
/// Its begin has been reported, and its end has not.
pub(crate) const HAS_BEGUN: u8 = 8;

/// The kind of an end that a begin has undone.
const CANCELLED: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(crate) struct Events {
    /// By pair, as far as the last that was ever watched.
    pub(super) notes: Tracked<u8>,
    /// How many notes are not 0.
    pub(super) watched: u32,
    /// Watched pairs that have gone idle since the last step, and need one more look.
    pub idled: Vec<u32>,
    /// Motion states that have slept or woken since the last step.
    pub stirred: Vec<u32>,
    /// For the step in progress, or the next.
    pub pending: Vec<Event>,
    /// How many of those are the ends that edits caused. A step sorts them.
    pub(super) from_edits: u32,
    /// Those of the last step.
    pub ready: Vec<Event>,
}

impl Events {
    #[inline]
    pub fn is_watching(&self) -> bool {
        self.watched > 0
    }

    #[inline]
    pub fn note(&self, pair: u32) -> u8 {
        self.notes.get(pair as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub fn set_note(&mut self, pair: u32, note: u8) {
        let old = self.note(pair);
        if note != old {
            self.notes.resize(self.notes.len().max(pair as usize + 1), 0);
            self.notes[pair as usize] = note;
            self.watched = self.watched + u32::from(note != 0) - u32::from(old != 0);
        }
    }

    pub fn begin_step(&mut self) {
        self.pending.sort_unstable_by_key(|event| (colliders_of(event), event.collider_a));
        self.from_edits = self.pending.len() as u32;
    }

    pub fn end_step(&mut self) {
        self.ready.clear();
        self.ready.extend(self.pending.drain(..).filter(|event| event.kind != CANCELLED));
        self.from_edits = 0;
    }

    /// An edit, such as a new shape or filter, makes a collider's pairs afresh. One that still touches never ended.
    fn begin(&mut self, event: Event) {
        let is_undone = |end: &Event| {
            end.kind == event.kind + 1 && (end.kind == EVENT_CONTACT_END || end.collider_a == event.collider_a)
        };
        let ends = &mut self.pending[..self.from_edits as usize];
        let first = ends.partition_point(|end| colliders_of(end) < colliders_of(&event));
        let mut same = ends[first..].iter_mut().take_while(|end| colliders_of(end) == colliders_of(&event));
        match same.find(|end| is_undone(end)) {
            Some(end) => end.kind = CANCELLED,
            None => self.pending.push(event),
        }
    }
}

fn colliders_of(event: &Event) -> [Collider; 2] {
    let (a, b) = (event.collider_a, event.collider_b);
    [a.min(b), a.max(b)]
}

impl State {
    /// Reports a begin or an end, if this is news. It is the only way that either is reported for a pair. `children` is
    /// asked where a begin is.
    #[inline]
    pub fn set_touching(&mut self, pair: u32, is_touching: bool, children: impl FnOnce(&Self) -> [u32; 2]) {
        let (note, [a, b]) = (self.events.note(pair), self.pairs[pair].colliders);
        if is_touching == (note & HAS_BEGUN != 0) {
            return;
        }
        self.events.set_note(pair, note ^ HAS_BEGUN);
        let kind = if note & REPORTS_CONTACT != 0 { EVENT_CONTACT_BEGIN } else { EVENT_SENSOR_ENTER };
        let [first, second] = if is_touching { children(self) } else { [NO_INDEX; 2] };
        let count = 1 + usize::from(kind == EVENT_SENSOR_ENTER && self.is_mutual([a, b]));
        for (colliders, child_a, child_b) in [([a, b], first, second), ([b, a], second, first)].into_iter().take(count)
        {
            let event = Event { child_a, child_b, ..self.event(kind + u32::from(!is_touching), colliders) };
            if is_touching { self.events.begin(event) } else { self.events.pending.push(event) }
        }
    }

    pub fn event(&self, kind: u32, [a, b]: [u32; 2]) -> Event {
        let (first, second) = (&self.colliders[a], &self.colliders[b]);
        Event {
            kind,
            body_a: self.bodies.handle(first.body),
            body_b: self.bodies.handle(second.body),
            collider_a: self.colliders.handle(a),
            collider_b: self.colliders.handle(b),
            user_data_a: first.settings.user_data,
            user_data_b: second.settings.user_data,
            ..Event::default()
        }
    }
}
