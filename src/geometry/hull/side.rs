//! The side of a hull that faces some direction. In rough art that is many faces, and a keel is part of none that
//! suits.

use super::Hull;
use super::edges::Edge;
use crate::geometry::Face;
use crate::math::{Point, Real};
use crate::memory::refill;

/// An edge with less than this slope may come down before its pair is collided again.
pub(crate) const LEVEL_SLOPE: f32 = 0.03;
/// A face that leans by more than this cosine adds only its level corners to an outline.
const UPRIGHT: f64 = 0.9;

impl Hull {
    /// The better face at the most level edge of the furthest vertex, and every vertex that level edges lead to from
    /// there.
    #[inline]
    pub(in crate::geometry) fn side(&self, direction: Point, face: &mut Face) {
        let (outward, mut index, mut best) = (direction.to_f32(), 0, (f32::MAX, f32::MIN));
        let top = self.support(outward);
        let summit = self.vertex(top);
        for edge in self.edges.of(top) {
            let way = self.vertex(edge.to) - summit;
            crate::simd::prefetch(self.corners(edge.faces[0]).as_ptr());
            self.edges.prefetch_of(edge.to);
            let steepness = way.dot(outward) * way.dot(outward) / way.length_squared();
            if steepness <= best.0 {
                for other in edge.faces {
                    let alignment = self.plane(other).0.dot(outward);
                    if steepness < best.0 || alignment > best.1 {
                        (index, best) = (other, (steepness, alignment));
                    }
                }
            }
        }
        face.normal = self.plane(index).0.to_f64();
        for &corner in self.corners(index) {
            face.corners.push((self.vertex(corner).to_f64(), corner));
        }
        // A broken side comes down as one, however it is tilted.
        if self.is_part_of_side(index) && face.normal.dot(direction) > UPRIGHT {
            self.widen([direction, face.normal], summit.to_f64(), face);
        } else if best.0 <= LEVEL_SLOPE * LEVEL_SLOPE {
            self.widen([direction; 2], summit.to_f64(), face);
        }
    }

    /// Follows the edges that are level as seen along the direction, or along a second one.
    #[inline]
    fn widen(&self, [direction, second]: [Point; 2], summit: Point, face: &mut Face) {
        let is_level = |edge: Point| is_level(edge, direction) || is_level(edge, second);
        let Face { corners, inner, seen, normal, .. } = face;
        refill(seen, (self.vertex_count as usize).div_ceil(64), 0);
        for &corner in corners.iter() {
            mark(seen, corner.1);
            if is_level(corner.0 - summit) {
                inner.push(corner);
            }
        }
        let (of_face, mut next) = (inner.len(), 0);
        while let Some(&(from, vertex)) = inner.get(next) {
            for &Edge { to: neighbour, .. } in self.edges.of(vertex) {
                let to = self.vertex(neighbour).to_f64();
                if is_level(to - from) && mark(seen, neighbour) {
                    inner.push((to, neighbour));
                }
            }
            next += 1;
        }
        if inner.len() == of_face {
            return inner.clear();
        }
        if normal.dot(direction) > UPRIGHT {
            inner.extend(corners.iter().filter(|corner| !is_level(corner.0 - summit)));
        }
        (face.normal, face.is_uneven) = (direction, true);
        outline(face);
    }
}

#[inline(always)]
fn is_level(edge: Point, direction: Point) -> bool {
    let fall = (-edge.dot(direction)).at_least(0.0);
    fall * fall <= f64::from(LEVEL_SLOPE * LEVEL_SLOPE) * edge.length_squared()
}

/// Returns whether the bit was clear.
#[inline(always)]
fn mark(bits: &mut [u64], index: u32) -> bool {
    let (word, bit) = (&mut bits[index as usize / 64], 1 << (index % 64));
    std::mem::replace(word, *word | bit) & bit == 0
}

/// Moves the convex outline of the inner vertices to the corners (Andrew 1979).
#[inline(never)]
fn outline(Face { corners, inner, seen, normal, .. }: &mut Face) {
    let [u, v] = normal.tangents();
    inner.sort_unstable_by(|(a, first), (b, second)| {
        a.dot(u).total_cmp(&b.dot(u)).then(a.dot(v).total_cmp(&b.dot(v))).then(first.cmp(second))
    });
    corners.clear();
    for _ in 0..2 {
        let start = corners.len();
        for &next in inner.iter() {
            while let [.., (before, _), (last, _)] = corners[start..]
                && (last - before).cross(next.0 - before).dot(*normal) <= 0.0
            {
                corners.pop();
            }
            corners.push(next);
        }
        corners.pop();
        inner.reverse();
    }
    seen.fill(0);
    corners.retain(|corner| mark(seen, corner.1));
    inner.retain(|vertex| mark(seen, vertex.1));
}
