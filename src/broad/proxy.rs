//! What the broad phase knows of a collider.

use crate::math::Aabb;

/// The `Proxy::slot` of an id that is not in use.
pub(super) const NOWHERE: u32 = u32::MAX;
/// The `Proxy::previous` of a proxy whose box is as it was when pairs were last found.
pub(super) const UNCHANGED: u32 = u32::MAX;
/// The `Proxy::previous` of a proxy that did not exist then.
pub(super) const INSERTED: u32 = u32::MAX - 1;

#[derive(Clone, Copy, Debug)]
pub(super) struct Proxy {
    /// The padded box, which the tree holds too.
    pub bounds: Aabb,
    pub category: u64,
    pub mask: u64,
    /// `8 * node + lane` in its tree.
    pub slot: u32,
    /// Where `BroadPhase::previous_bounds` has the box that it had when pairs were last found.
    pub previous: u32,
}

impl Proxy {
    pub const UNUSED: Self = Proxy { bounds: Aabb::EMPTY, category: 0, mask: 0, slot: NOWHERE, previous: UNCHANGED };
}
