//! The world's numbered materials, and what chosen pairs of them have.

use crate::api::{MaterialDef, MaterialPairDef, material_number};

#[derive(Clone, Default)]
pub(crate) struct Materials {
    /// By number, as far as the highest that is defined.
    pub(super) defs: Vec<Option<MaterialDef>>,
    /// In order of key.
    pub(super) pairs: Vec<Override>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Override {
    /// The lower number in the high half, and the higher in the low.
    pub key: u32,
    pub def: MaterialPairDef,
}

impl Materials {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.defs.is_empty() && self.pairs.is_empty()
    }

    #[inline]
    pub fn get(&self, number: u16) -> Option<&MaterialDef> {
        self.defs.get(usize::from(number))?.as_ref()
    }

    pub fn set(&mut self, number: u16, def: Option<MaterialDef>) {
        self.defs.resize(self.defs.len().max(usize::from(number) + 1), None);
        self.defs[usize::from(number)] = def;
        while self.defs.pop_if(|def| def.is_none()).is_some() {}
    }

    #[inline]
    pub fn pair(&self, numbers: [u16; 2]) -> Option<&MaterialPairDef> {
        self.place(numbers).ok().map(|index| &self.pairs[index].def)
    }

    pub fn set_pair(&mut self, numbers: [u16; 2], def: Option<MaterialPairDef>) {
        match (self.place(numbers), def) {
            (Ok(index), Some(def)) => self.pairs[index].def = def,
            (Ok(index), None) => _ = self.pairs.remove(index),
            (Err(index), Some(def)) => self.pairs.insert(index, Override { key: key(numbers), def }),
            (Err(_), None) => {}
        }
    }

    /// Whether the pairs are in order, and every def is one that a caller could have set.
    pub fn is_valid(&self) -> bool {
        let is_valid = |entry: &Override| {
            let [low, high] = [entry.key >> 16, entry.key & 0xffff];
            low <= high && material_number("number", high).is_ok() && entry.def.checked().is_ok()
        };
        self.pairs.is_sorted_by(|first, second| first.key < second.key)
            && self.pairs.iter().all(is_valid)
            && self.defs.iter().flatten().all(|def| def.checked().is_ok())
    }

    fn place(&self, numbers: [u16; 2]) -> Result<usize, usize> {
        self.pairs.binary_search_by_key(&key(numbers), |entry| entry.key)
    }
}

fn key([a, b]: [u16; 2]) -> u32 {
    u32::from(a.min(b)) << 16 | u32::from(a.max(b))
}
