//! A hash that is the same on every platform, and a search for the field that makes two hashes differ.

use super::{Tracked, Word};
use crate::simd::Pack;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

pub(crate) trait Digest {
    fn digest(&self, hasher: &mut Hasher);
}

#[derive(Default)]
pub(crate) struct Hasher {
    hash: u64,
    search: Option<Box<Search>>,
}

/// One step of the way to a value.
#[derive(Clone, Copy)]
enum Step {
    Field(&'static str),
    Index(usize),
}

/// Lists the words that are hashed, and describes the one at `wanted`.
#[derive(Default)]
struct Search {
    words: Vec<u64>,
    path: Vec<Step>,
    wanted: Option<usize>,
    found: (Vec<Step>, String),
}

/// Where two values first differ.
pub(crate) struct Mismatch {
    /// Such as `velocity.linear.x`.
    pub path: String,
    /// The first index in the path.
    pub index: Option<usize>,
    pub values: [String; 2],
}

impl Hasher {
    pub fn hash_of(value: &impl Digest) -> u64 {
        let mut hasher = Hasher::default();
        value.digest(&mut hasher);
        hasher.hash
    }

    #[inline]
    pub fn word(&mut self, value: impl Word) {
        let word = value.to_word();
        let mixed = (self.hash ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.hash = mixed ^ mixed >> 29;
        if let Some(search) = &mut self.search {
            search.note(word, &value);
        }
    }

    #[inline]
    pub fn field(&mut self, name: &'static str, value: &impl Digest) {
        self.descend(Step::Field(name), value);
    }

    #[inline]
    fn descend(&mut self, step: Step, value: &impl Digest) {
        if self.search.is_some() { self.descend_searching(step, value) } else { value.digest(self) }
    }

    #[cold]
    fn descend_searching(&mut self, step: Step, value: &dyn Digest) {
        self.search.iter_mut().for_each(|search| search.path.push(step));
        value.digest(self);
        self.search.iter_mut().for_each(|search| _ = search.path.pop());
    }

    fn items<T: Digest>(&mut self, items: &[T]) {
        items.iter().enumerate().for_each(|(index, item)| self.descend(Step::Index(index), item));
    }
}

impl Search {
    fn through(value: &dyn Digest, wanted: Option<usize>) -> Self {
        let mut hasher = Hasher { hash: 0, search: Some(Box::new(Search { wanted, ..Search::default() })) };
        value.digest(&mut hasher);
        *hasher.search.unwrap_or_default()
    }

    #[cold]
    fn note(&mut self, word: u64, value: &dyn Debug) {
        if self.wanted == Some(self.words.len()) {
            self.found = (self.path.clone(), format!("{value:?}"));
        }
        self.words.push(word);
    }
}

/// The two must be of one type. Lengths are hashed before contents, so up to a mismatch they have the same fields.
pub(crate) fn first_mismatch(both: [&dyn Digest; 2]) -> Option<Mismatch> {
    let [first, second] = both.map(|value| Search::through(value, None).words);
    let position = first.iter().zip(&second).position(|(first, second)| first != second)?;
    let [(steps, first), (_, second)] = both.map(|value| Search::through(value, Some(position)).found);
    let mut mismatch = Mismatch { path: String::new(), index: None, values: [first, second] };
    for step in steps {
        mismatch.path += &match step {
            Step::Field(name) if mismatch.path.is_empty() => name.to_string(),
            Step::Field(name) => format!(".{name}"),
            Step::Index(index) => {
                mismatch.index.get_or_insert(index);
                format!("[{index}]")
            }
        };
    }
    Some(mismatch)
}

macro_rules! digest_fields {
    ($($(@[$($generics:tt)*])? $type:ty { $($field:ident),* $(,)? })*) => {$(
        impl$(<$($generics)*>)? $crate::persist::Digest for $type {
            fn digest(&self, hasher: &mut $crate::persist::Hasher) {
                $(hasher.field(stringify!($field), &self.$field);)*
            }
        }
    )*};
}
pub(crate) use digest_fields;

impl<T: Word> Digest for T {
    #[inline]
    fn digest(&self, hasher: &mut Hasher) {
        hasher.word(*self);
    }
}

impl Digest for Pack {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.items(&self.0);
    }
}

impl<T: Digest, const N: usize> Digest for [T; N] {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.items(self);
    }
}

impl<T: Digest> Digest for [T] {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.field("length", &self.len());
        hasher.items(self);
    }
}

impl<T: Digest> Digest for Vec<T> {
    fn digest(&self, hasher: &mut Hasher) {
        self.as_slice().digest(hasher);
    }
}

impl<K: Digest, V: Digest> Digest for BTreeMap<K, V> {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.field("length", &self.len());
        for (index, (key, value)) in self.iter().enumerate() {
            hasher.descend(Step::Index(index), key);
            hasher.descend(Step::Index(index), value);
        }
    }
}

impl Digest for () {
    fn digest(&self, _: &mut Hasher) {}
}

impl<T: Digest> Digest for Tracked<T> {
    fn digest(&self, hasher: &mut Hasher) {
        (**self).digest(hasher);
    }
}

impl<T: Digest> Digest for Arc<T> {
    fn digest(&self, hasher: &mut Hasher) {
        (**self).digest(hasher);
    }
}

impl<T: Digest> Digest for Option<T> {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.field("exists", &self.is_some());
        self.iter().for_each(|item| item.digest(hasher));
    }
}
