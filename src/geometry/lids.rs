//! Closes the holes of a mesh. Art often leaves out the faces that cannot be seen.

use crate::math::{Point, Vec3};
use std::collections::BTreeMap;

/// The triangles of a fan over each hole, from the middle of its rim. A crack or a T-junction gets one with no area.
pub(super) fn lids(triangles: &[[Vec3; 3]]) -> Vec<[Vec3; 3]> {
    type Key = [u32; 3];
    // Adding zero turns -0 into 0.
    let key = |point: Vec3| (point + Vec3::ZERO).to_array().map(f32::to_bits);
    let point = |key: &Key| Vec3::from(key.map(f32::from_bits));
    // Parity, rather than direction, so that triangles may wind either way.
    let mut is_open = BTreeMap::new();
    for corners in triangles.iter().map(|corners| corners.map(key)) {
        for (from, to) in [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])] {
            *is_open.entry((from.min(to), from.max(to))).or_insert(false) ^= from != to;
        }
    }
    let mut neighbours: BTreeMap<Key, Vec<Key>> = BTreeMap::new();
    for ((from, to), _) in is_open.into_iter().filter(|(_, is_open)| *is_open) {
        neighbours.entry(from).or_default().push(to);
        neighbours.entry(to).or_default().push(from);
    }
    let mut lids = Vec::new();
    while let Some((&first, _)) = neighbours.first_key_value() {
        let (mut pending, mut rim) = (vec![first], Vec::new());
        while let Some(from) = pending.pop() {
            let others = neighbours.remove(&from).unwrap_or_default();
            rim.extend(others.iter().filter(|&&to| from < to).map(|to| [point(&from), point(to)]));
            pending.extend(others);
        }
        let sum = rim.as_flattened().iter().fold(Point::zero(), |sum, end| sum + end.to_f64());
        let middle = (sum / (2 * rim.len()) as f64).to_f32();
        lids.extend(rim.into_iter().map(|[from, to]| [from, to, middle]));
    }
    lids
}
