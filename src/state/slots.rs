//! Checks the indices in loaded bytes against the slots that are in use.

use super::{Pool, Slab};
use crate::api::{Handle, Id};
use crate::error::Result;
use crate::persist::damaged;

/// Which slots of a slab are in use.
pub(super) struct Live {
    noun: &'static str,
    slots: Vec<bool>,
}

impl Live {
    /// Also resets the free items, as removing them did.
    pub fn of<T: Default>(noun: &'static str, slab: &mut Slab<T>) -> Result<Self> {
        let mut live = Live { noun, slots: vec![true; slab.len()] };
        for place in 0..slab.free.len() {
            let index = live.find(slab.free[place])?;
            (live.slots[index as usize], slab[index]) = (false, T::default());
        }
        Ok(live)
    }

    pub fn of_pool<H: Handle, T: Default>(pool: &mut Pool<H, T>) -> Result<Self> {
        let live = Self::of(Id::NOUNS[H::KIND as usize], pool)?;
        live.expect_one_for_each("generations", pool.generations.len())?;
        let is_wrong =
            |(&generation, &is_live): (&u32, &bool)| generation > Id::GENERATIONS || generation & 1 == 1 && !is_live;
        match pool.generations.iter().zip(&live.slots).position(is_wrong) {
            Some(index) => Err(damaged(format_args!("{} {index} has an impossible generation", live.noun))),
            None => Ok(live),
        }
    }

    pub fn find(&self, index: u32) -> Result<u32> {
        match self.slots.get(index as usize) {
            Some(true) => Ok(index),
            _ => Err(damaged(format_args!("{} {index} is used, but does not exist", self.noun))),
        }
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.slots).filter_map(|(index, is_live)| is_live.then_some(index))
    }

    pub fn expect_one_for_each(&self, what: &str, count: usize) -> Result<()> {
        let (noun, slots) = (self.noun, self.slots.len());
        if count == slots {
            Ok(())
        } else {
            Err(damaged(format_args!("there are {count} {what}; expected {slots}, one for each {noun}")))
        }
    }

    /// Each owner with each of its items, the last first, which is the order in which to link them.
    pub fn lists<'a>(
        &self,
        lists: impl ExactSizeIterator<Item = &'a Vec<u32>>,
        items: &Live,
    ) -> Result<Vec<(u32, u32)>> {
        self.expect_one_for_each("lists", lists.len())?;
        let members = (0..).zip(lists).flat_map(|(owner, list)| list.iter().rev().map(move |&item| (owner, item)));
        members.map(|(owner, item)| Ok((self.find(owner)?, items.find(item)?))).collect()
    }

    /// Every item must be claimed exactly once.
    pub fn expect_all(&self, claimed: impl Iterator<Item = u32>) -> Result<()> {
        let mut claimed: Vec<u32> = claimed.collect();
        claimed.sort_unstable();
        match self.indices().eq(claimed) {
            true => Ok(()),
            false => Err(damaged(format_args!("some {} has no owner, or more than one", self.noun))),
        }
    }
}
