//! What the contact callback said, by what it was asked. A replay has no callback, and looks its answers up.

use crate::api::{ContactEdit, ContactFilter};
use crate::error::Result;
use crate::jobs::Mutex;
use crate::persist::{self, Contents, Hasher, Writer, digest_fields, stored};
use std::collections::BTreeMap;
use std::sync::Arc;

// User data is left out, as it is often an address.
digest_fields! {
    ContactEdit { collider_a, collider_b, position, normal, gap, material_a, material_b }
}

stored! {
    struct Answer {
        /// The hash of the contact.
        question: u64,
        /// How often the same had been asked before, since a callback need not answer alike.
        repeat: u32,
        is_kept: bool,
        /// The bits of each number that a callback may change, which need not be finite.
        numbers: [u32; 10],
    }
}

/// Only those that refuse or change a contact.
#[derive(Default)]
pub(super) struct Answers(Mutex<Vec<Answer>>, Repeats);

#[derive(Default)]
struct Repeats(Mutex<BTreeMap<u64, u32>>);

impl Repeats {
    fn count(&self, question: u64) -> u32 {
        *self.0.lock().entry(question).and_modify(|count| *count += 1).or_insert(0)
    }
}

fn numbers_of(edit: &mut ContactEdit) -> [&mut f32; 10] {
    [
        &mut edit.friction,
        &mut edit.static_friction,
        &mut edit.restitution,
        &mut edit.rolling_resistance,
        &mut edit.spinning_resistance,
        &mut edit.surface_velocity.x,
        &mut edit.surface_velocity.y,
        &mut edit.surface_velocity.z,
        &mut edit.inverse_mass_scale_a,
        &mut edit.inverse_mass_scale_b,
    ]
}

impl Answers {
    pub fn noting(self: Arc<Self>, filter: Arc<ContactFilter>) -> Arc<ContactFilter> {
        Arc::new(move |edit| {
            let bits = |edit: &mut ContactEdit| numbers_of(edit).map(|number| number.to_bits());
            let (question, before) = (Hasher::hash_of(edit), bits(edit));
            let (is_kept, numbers) = (filter(edit), bits(edit));
            let repeat = self.1.count(question);
            if !is_kept || numbers != before {
                self.0.lock().push(Answer { question, repeat, is_kept, numbers });
            }
            is_kept
        })
    }

    /// Nothing if there are none.
    pub fn take_sealed(&self) -> Option<Result<Vec<u8>>> {
        self.1.0.lock().clear();
        let (mut answers, mut writer) =
            (Some(std::mem::take(&mut *self.0.lock())).filter(|all| !all.is_empty())?, Writer::terse());
        answers.sort_unstable_by_key(|answer| (answer.question, answer.repeat));
        writer.one(&answers);
        Some(writer.finish().map(|body| persist::seal(Contents::ANSWERS, &body)))
    }

    /// A filter that gives the answers in a sealed part.
    pub fn filter_from(part: &[u8]) -> Result<Arc<ContactFilter>> {
        let answers: Vec<Answer> = persist::open(Contents::ANSWERS, part)?.terse().whole()?;
        let repeats = Repeats::default();
        Ok(Arc::new(move |edit| {
            let question = Hasher::hash_of(edit);
            let key = (question, repeats.count(question));
            let Ok(place) = answers.binary_search_by_key(&key, |it| (it.question, it.repeat)) else { return true };
            numbers_of(edit)
                .into_iter()
                .zip(answers[place].numbers)
                .for_each(|(number, bits)| *number = f32::from_bits(bits));
            answers[place].is_kept
        }))
    }
}
