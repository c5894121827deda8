//! The set of proxies whose boxes changed between the last two searches.

use crate::persist::Rollback;

#[derive(Clone, Default)]
pub(super) struct Moved {
    pub ids: Vec<u32>,
    /// By id. A snapshot needs only its length.
    flags: Vec<bool>,
    len: usize,
}

impl Moved {
    /// Makes room for ids below this.
    pub fn grow_to(&mut self, len: usize) {
        self.len = len;
        self.flags.resize(len.max(self.flags.len()), false);
    }

    #[inline]
    pub fn contains(&self, id: u32) -> bool {
        self.flags[id as usize]
    }

    /// Calls `fill` with an empty list, and takes the ids that it leaves there.
    #[inline]
    pub fn replace(&mut self, fill: impl FnOnce(&mut Vec<u32>)) {
        self.ids.drain(..).for_each(|id| self.flags[id as usize] = false);
        fill(&mut self.ids);
        self.ids.iter().for_each(|&id| self.flags[id as usize] = true);
    }
}

impl Rollback for Moved {
    fn save_to(&mut self, saved: &mut Self) {
        self.ids.save_to(&mut saved.ids);
        saved.len = self.len;
    }

    fn restore_from(&mut self, saved: &Self) {
        self.grow_to(saved.len);
        self.replace(|ids| ids.restore_from(&saved.ids));
    }
}
