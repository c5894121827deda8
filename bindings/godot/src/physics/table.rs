//! Things of one kind, by RID.

use crate::log::Result;
use godot::builtin::Rid;
use godot::global::rid_allocate_id;

/// As in Godot's own servers, a RID has an index in its low half, and a number that is unique in the program above that.
pub struct Table<T> {
    noun: &'static str,
    slots: Vec<Option<(Rid, T)>>,
    free: Vec<u32>,
}

#[inline]
pub fn index_of(rid: Rid) -> u32 {
    rid.to_u64() as u32
}

impl<T> Table<T> {
    pub const fn new(noun: &'static str) -> Self {
        Table { noun, slots: Vec::new(), free: Vec::new() }
    }

    pub fn insert(&mut self, make: impl FnOnce(Rid) -> T) -> Rid {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let rid = Rid::new((rid_allocate_id() as u64) << 32 | u64::from(index));
        self.slots[index as usize] = Some((rid, make(rid)));
        rid
    }

    pub fn remove(&mut self, rid: Rid) -> Result<T> {
        let slot = self.slots.get_mut(index_of(rid) as usize).and_then(|slot| slot.take_if(|slot| slot.0 == rid));
        let (_, item) = slot.ok_or_else(|| missing(self.noun, rid))?;
        self.free.push(index_of(rid));
        Ok(item)
    }

    pub fn has(&self, rid: Rid) -> bool {
        self.find(rid).is_some()
    }

    #[inline]
    pub fn find(&self, rid: Rid) -> Option<&T> {
        self.slots.get(index_of(rid) as usize)?.as_ref().filter(|slot| slot.0 == rid).map(|slot| &slot.1)
    }

    #[inline]
    pub fn find_mut(&mut self, rid: Rid) -> Option<&mut T> {
        self.slots.get_mut(index_of(rid) as usize)?.as_mut().filter(|slot| slot.0 == rid).map(|slot| &mut slot.1)
    }

    #[inline]
    pub fn get(&self, rid: Rid) -> Result<&T> {
        self.find(rid).ok_or_else(|| missing(self.noun, rid))
    }

    #[inline]
    pub fn get_mut(&mut self, rid: Rid) -> Result<&mut T> {
        let noun = self.noun;
        self.find_mut(rid).ok_or_else(|| missing(noun, rid))
    }

    #[inline]
    pub fn at(&self, index: u32) -> Option<&T> {
        self.slots.get(index as usize)?.as_ref().map(|slot| &slot.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Rid, &T)> {
        self.slots.iter().flatten().map(|(rid, item)| (*rid, item))
    }
}

#[cold]
pub fn missing(noun: &str, rid: Rid) -> Box<dyn std::error::Error> {
    format!("{rid} is no {noun}").into()
}
