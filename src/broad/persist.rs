//! What a snapshot keeps of the broad phase. In memory it has the trees too, since copying their changes is cheaper
//! than building them. Portable bytes hold only the boxes, as the shape of a tree never shows in a result.

use super::proxy::{INSERTED, NOWHERE, Proxy, UNCHANGED};
use super::tree::Tree;
use super::{BroadPhase, padding};
use crate::error::Result;
use crate::math::{Aabb, Vec3};
use crate::persist::{damaged, rollback_fields, stored};
use crate::state::State;

rollback_fields! {
    BroadPhase {
        trees, proxies, is_static, drifts, drifting, uncategorized, moved, changed, previous_bounds, had_drift;
        scratch groups, finds, scratch
    }
    Tree { nodes, free, schedule }
}

stored! {
    pub(crate) struct StoredBoxes {
        /// The padded box of each collider that is enabled on an enabled body, in order.
        boxes: Vec<Aabb>,
        drifts: Vec<Vec3>,
        /// Those that have changed since pairs were last found, in order.
        changes: Vec<Change>,
        /// Those for which no pairs are sought, as they wait in a crowd.
        held_back: Vec<u32>,
    }

    struct Change {
        collider: u32,
        /// None if it had no box then.
        before: Option<Aabb>,
        drift_before: Vec3,
    }
}

impl BroadPhase {
    pub fn to_stored(&self, state: &State) -> StoredBoxes {
        let present = || (0..).zip(self.proxies.iter()).filter(|(_, proxy)| proxy.slot != NOWHERE);
        let change = |(collider, proxy): (u32, &Proxy)| {
            let before = self.previous_bounds.get(proxy.previous as usize).copied();
            let (before, drift_before) = (before.map(|it| it.0), before.map_or(Vec3::ZERO, |it| it.1));
            (proxy.previous != UNCHANGED).then_some(Change { collider, before, drift_before })
        };
        let is_held_back = |&(id, proxy): &(u32, &Proxy)| proxy.mask != state.colliders[id].pairing_mask();
        StoredBoxes {
            held_back: present().filter(is_held_back).map(|(id, _)| id).collect(),
            boxes: present().map(|(_, proxy)| proxy.bounds).collect(),
            drifts: present().map(|(id, _)| self.drift(id)).collect(),
            changes: present().filter_map(change).collect(),
        }
    }

    pub fn from_stored(StoredBoxes { boxes, drifts, changes, held_back }: &StoredBoxes, state: &State) -> Result<Self> {
        let present: Vec<u32> =
            state.colliders.indices().filter(|&collider| state.colliders[collider].is_present).collect();
        let fits = boxes.len() == present.len()
            && drifts.len() == present.len()
            && boxes.iter().chain(changes.iter().flat_map(|change| &change.before)).all(padding::could_be_padded)
            && changes.is_sorted_by(|first, second| first.collider < second.collider)
            && changes.iter().all(|change| present.binary_search(&change.collider).is_ok())
            && held_back.is_sorted();
        if !fits {
            return Err(damaged("the padded boxes do not fit the colliders"));
        }
        let mut broad = BroadPhase::default();
        for ((&id, bounds), &drift) in present.iter().zip(boxes).zip(drifts) {
            let record = &state.colliders[id];
            let is_static = record.is_in_static_tree(state.bodies[record.body].kind);
            let mask = if held_back.binary_search(&id).is_ok() { 0 } else { record.pairing_mask() };
            broad.insert_padded(id, *bounds, record.settings.category, mask, is_static);
            broad.proxies[id as usize].previous = UNCHANGED;
            broad.set_drift(id, drift);
        }
        broad.changed = changes.iter().map(|change| change.collider).collect();
        for change in changes {
            let previous = if change.before.is_some() { broad.previous_bounds.len() as u32 } else { INSERTED };
            broad.proxies[change.collider as usize].previous = previous;
            broad.previous_bounds.extend(change.before.map(|bounds| (bounds, change.drift_before)));
            broad.had_drift |= change.drift_before != Vec3::ZERO;
        }
        // Otherwise the step after each restore would build them.
        broad.trees.iter_mut().for_each(|tree| tree.make_searchable(&mut broad.proxies, &mut broad.scratch));
        Ok(broad)
    }
}
