//! Where a run's decisions come from.

use dolmen_scenes::Random;

/// A source of decisions: a seed, or a fuzzer's bytes.
#[derive(Clone, Debug)]
pub enum Choices<'a> {
    /// It lasts for this many more calls.
    Seeded(Random, usize),
    /// It lasts until the bytes run out. A small change to them makes a small change to the calls.
    Bytes(&'a [u8]),
}

impl Choices<'_> {
    pub fn seeded(seed: u64, calls: usize) -> Self {
        Choices::Seeded(Random::new(seed), calls)
    }

    pub(crate) fn has_another_call(&mut self) -> bool {
        match self {
            Choices::Seeded(_, calls) => calls.checked_sub(1).map(|left| *calls = left).is_some(),
            Choices::Bytes(bytes) => !bytes.is_empty(),
        }
    }

    /// `count` is at most 256.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        match self {
            Choices::Seeded(random, _) => random.below(count),
            Choices::Bytes(bytes) => bytes.split_off_first().map_or(0, |&byte| usize::from(byte) % count),
        }
    }

    /// Zero bytes give `false`, and so the commonest calls.
    pub(crate) fn is_one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len().min(256))].clone()
    }

    /// One of 255 evenly spaced numbers, so that ties and exact zeros are common.
    pub(crate) fn range(&mut self, low: f32, high: f32) -> f32 {
        (low + (high - low) * (self.below(255) as f32 / 254.0)).clamp(low, high)
    }
}
