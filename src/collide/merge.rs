//! Turns the contacts of many triangles or children into a few patches.

use super::{Collision, View, reduce};
use crate::math::Point;

/// Contacts whose normals agree to this cosine, about 4 degrees, share a patch.
const SAME_PATCH: f64 = 0.9975;
const MOST_PATCHES: usize = 16;

/// Contacts with one triangle or child, and one normal.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub normal: Point,
    pub deepest: f64,
    /// Where its contacts start and end.
    pub contacts: [u32; 2],
    /// The number of the triangle or child.
    pub part: u32,
    pub rounding: [f32; 2],
    pub materials: [u16; 2],
    /// The shape is deep under the triangle's plane and has a shorter way out sideways. Either it has sunk into a
    /// floor of small triangles or it is pressing on the side of a ledge, and only the other triangles can tell which.
    pub doubtful: bool,
}

impl Collision {
    /// Appends patches for the groups, deepest first, and returns the normal of the first.
    pub(super) fn merge_groups(&mut self, view: &View) -> Option<Point> {
        for index in (0..self.groups.len()).rev() {
            let Group { doubtful, normal, .. } = self.groups[index];
            let is_ledge = |other: &Group| !other.doubtful && other.deepest < 0.0 && other.normal.dot(normal) < 0.7;
            if doubtful && self.groups.iter().any(is_ledge) {
                self.groups.swap_remove(index);
            }
        }
        let (start, mut first_normal) = (self.patches.len(), None);
        while self.patches.len() < start + MOST_PATCHES
            && let Some(&leader) = self.groups.iter().reduce(|a, b| if b.deepest < a.deepest { b } else { a })
        {
            self.merged.clear();
            self.groups.retain(|group| {
                let is_alike = (group.materials, group.rounding) == (leader.materials, leader.rounding);
                let joins =
                    (is_alike && group.normal.dot(leader.normal) > SAME_PATCH) || group.contacts == leader.contacts;
                if joins {
                    self.merged.extend(&self.contacts[group.contacts[0] as usize..group.contacts[1] as usize]);
                }
                !joins
            });
            let count = if self.merged.len() > 1 { reduce::spread_out(&mut self.merged, leader.normal) } else { 1 };
            for index in 0..count {
                let (earlier, [contact, ..]) = self.merged.split_at_mut(index) else { break };
                let others = self.patches[start..].iter().flat_map(|patch| patch.points()).map(|point| point.id);
                // One vertex may touch two faces.
                while others.clone().chain(earlier.iter().map(|other| other.id)).any(|id| id == contact.id) {
                    contact.id = contact.id.wrapping_add(leader.part.wrapping_mul(0x9E37_79B8) | 4);
                }
            }
            self.patches.push(view.patch(leader.normal, &mut self.merged[..count], leader.rounding, leader.materials));
            first_normal.get_or_insert(leader.normal);
        }
        first_normal
    }
}
