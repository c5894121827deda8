//! The signed distance between two convex pieces, by GJK (Gilbert, Johnson and Keerthi 1988) on their cores.

use super::simplex::{Simplex, Vertex};
use super::{PairCache, Polytope, Transform};
use crate::geometry::{Convex, Core};
use crate::math::{Point, Real, both};

/// Two convex pieces. All results are in A's frame.
#[derive(Clone, Copy)]
pub(crate) struct ConvexPair<'a> {
    pub a: Convex<'a>,
    pub b: Convex<'a>,
    pub b_in_a: &'a Transform,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Closest {
    /// Between the surfaces; minus the depth if they overlap.
    pub distance: f64,
    /// Unit, from A to B.
    pub normal: Point,
    /// On A's surface.
    pub on_a: Point,
}

impl Closest {
    #[inline]
    pub fn on_b(&self) -> Point {
        self.on_a + self.normal * self.distance
    }
}

/// The gap between the cores along a unit normal.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub normal: Point,
    pub width: f64,
}

enum Termination {
    /// The simplex holds the nearest point.
    Apart(Gap),
    /// The gap is over the limit, and may not be the widest.
    Beyond(Gap),
    /// The simplex holds the target.
    Inside,
}

/// Curved cores converge without ending; polyhedra need a handful.
const MOST_ITERATIONS: usize = 64;

impl ConvexPair<'_> {
    /// The distance, or the depth of the overlap. A distance of `limit` or more is only a lower bound on the gap along
    /// the normal, and comes without points. `scratch` allocates only for cores that overlap.
    pub fn closest(&self, limit: f64, scratch: &mut Polytope) -> Closest {
        self.track(limit, &mut PairCache::default(), scratch)
    }

    /// Like `track`, with a shortcut for a core that is over a face of a box.
    #[inline]
    pub(super) fn nearest(&self, limit: f64, cache: &mut PairCache, scratch: &mut Polytope) -> Closest {
        super::round::over_cuboid(self, limit).unwrap_or_else(|| self.track(limit, cache, scratch))
    }

    /// The point of B's core that is least far along `direction`.
    #[inline(always)]
    pub fn lowest_of_b(&self, direction: Point) -> Point {
        self.b_in_a.apply(self.b.core.support(self.b_in_a.rotation.apply_transposed(-direction)).0)
    }

    /// How far all of B is beyond all of A along a unit normal.
    #[inline]
    pub fn gap_along(&self, normal: Point) -> f64 {
        -self.support(normal).point.dot(normal) - f64::from(self.a.rounding) - f64::from(self.b.rounding)
    }

    /// Like `closest`, but starts from the features of the last call. It keeps to their side of a shallow overlap,
    /// even where another way out has become shorter.
    pub fn track(&self, limit: f64, cache: &mut PairCache, scratch: &mut Polytope) -> Closest {
        let rounding = f64::from(self.a.rounding) + f64::from(self.b.rounding);
        let mut simplex = Simplex::default();
        self.recall(*cache, &mut simplex);
        let gap = match self.follow_overlap(&mut simplex) {
            Some(gap) => gap,
            None => match self.approach(&mut simplex, Point::zero(), limit + rounding) {
                Termination::Apart(gap) => gap,
                Termination::Beyond(Gap { normal, width }) => {
                    *cache = remember(&simplex, normal);
                    return Closest { distance: (width - rounding).at_least(limit), normal, on_a: Point::zero() };
                }
                Termination::Inside => scratch.way_out(self, &mut simplex),
            },
        };
        *cache = remember(&simplex, gap.normal);
        let on_a = simplex.on_a(gap.normal * -gap.width) + gap.normal * f64::from(self.a.rounding);
        Closest { distance: gap.width - rounding, normal: gap.normal, on_a }
    }

    /// The point of A's core minus B's that is furthest along `direction`.
    #[inline(always)]
    pub(super) fn support(&self, direction: Point) -> Vertex {
        let (on_a, a) = self.a.core.support(direction);
        let (on_b, b) = self.b.core.support(self.b_in_a.rotation.apply_transposed(-direction));
        Vertex { point: on_a - self.b_in_a.apply(on_b), on_a, features: [a, b] }
    }

    /// Distances that differ by less than this cannot be told apart.
    #[inline]
    pub(super) fn tolerance(&self) -> f64 {
        1e-10 + self.a.core.support_error() + self.b.core.support_error()
    }

    #[inline]
    fn recall(&self, cache: PairCache, simplex: &mut Simplex) {
        for &features in &numbers_in(cache)[..cache.0 as usize & 3] {
            for (piece, feature) in [self.a, self.b].into_iter().zip(features) {
                if let Core::Hull(hull) = piece.core {
                    hull.prefetch_around(feature);
                }
            }
            let on_a = self.a.core.vertex(features[0]);
            simplex.push(Vertex { point: on_a - self.b_in_a.apply(self.b.core.vertex(features[1])), on_a, features });
        }
        if simplex.count == 0 {
            let between = self.b_in_a.apply(self.b.core.centre()) - self.a.core.centre();
            simplex.push(self.support(between));
        }
    }

    /// If the origin is just behind the recalled triangle, walks over the surface to the face that is nearest to it.
    ///
    /// Each round puts a target just outside the support plane of the last normal and finds the nearest point to that.
    /// Its normal has a smaller depth, so the walk ends at a local minimum.
    #[inline]
    fn follow_overlap(&self, simplex: &mut Simplex) -> Option<Gap> {
        if simplex.count != 3 {
            return None;
        }
        let area = simplex.area();
        if area.dot(simplex.point(0)) <= 0.0 {
            return None;
        }
        let shallow = self.shallow_depth();
        let (mut normal, tolerance) = (area.normalized(), self.tolerance());
        for _ in 0..4 {
            let furthest = self.support(normal);
            let depth = furthest.point.dot(normal);
            if !(depth > 0.0 && depth < shallow && normal.length_squared() > 0.5) {
                return None;
            }
            let target = normal * (depth + 0.01 * shallow);
            if depth - simplex.point(0).dot(normal) <= tolerance && simplex.count == 3 {
                simplex.shrink_towards(target);
                if simplex.count == 3 {
                    return Some(Gap { normal, width: -simplex.point(0).dot(normal) });
                }
            }
            let Termination::Apart(gap) = self.approach(simplex, target, f64::MAX) else {
                simplex.count = 1;
                return None;
            };
            normal = gap.normal;
            let depth = simplex.point(0).dot(normal);
            // On a curve the simplex is tiny, and the origin is only ever nearly under it.
            if depth > 0.0
                && simplex.shrink_towards(Point::zero()).length_squared()
                    <= depth * depth * (1.0 + 1e-9) + tolerance * tolerance
            {
                return Some(Gap { normal, width: -depth });
            }
        }
        None
    }

    /// Up to this depth, the way out that the pair had before is as good as the shortest.
    #[inline]
    pub(super) fn shallow_depth(&self) -> f64 {
        0.2 * self.a.core.thickness().at_least(self.b.core.thickness()).at_most(0.25)
    }

    /// Moves the simplex to the point of the cores' difference that is nearest to `target`.
    #[inline]
    fn approach(&self, simplex: &mut Simplex, target: Point, limit: f64) -> Termination {
        let tolerance = self.tolerance();
        let mut nearest = simplex.shrink_towards(target);
        for iteration in 1.. {
            let square = nearest.length_squared();
            if square < 1e-24 {
                break;
            }
            let width = square.sqrt();
            let normal = nearest * (-1.0 / width);
            let vertex = self.support(-nearest);
            let at_least = (target - vertex.point).dot(normal);
            if width - at_least <= tolerance + 1e-9 * width || iteration == MOST_ITERATIONS {
                return Termination::Apart(Gap { normal, width });
            }
            if at_least - limit >= 0.7 * (width - limit).abs() {
                return Termination::Beyond(Gap { normal, width: at_least });
            }
            simplex.push(vertex);
            nearest = simplex.shrink_towards(target);
            // Rounding has stopped the progress.
            if nearest.length_squared() >= square {
                return Termination::Apart(Gap { normal, width });
            }
        }
        Termination::Inside
    }
}

/// The cache holds a count and three pairs of vertex numbers. One that is cut short still names some vertex.
const INDEX_BITS: u64 = 10;
const INDEX_MASK: u64 = (1 << INDEX_BITS) - 1;

#[inline(always)]
pub(super) fn numbers_in(cache: PairCache) -> [[u32; 2]; 3] {
    let slot = |slot: u64| both([0, 1], |side| (cache.0 >> (2 + INDEX_BITS * (2 * slot + side)) & INDEX_MASK) as u32);
    [slot(0), slot(1), slot(2)]
}

#[inline(always)]
pub(super) fn with_numbers([first, second, third]: [[u32; 2]; 3]) -> PairCache {
    let bits = |[a, b]: [u32; 2]| u64::from(a) & INDEX_MASK | (u64::from(b) & INDEX_MASK) << INDEX_BITS;
    PairCache(3 | (bits(first) | bits(second) << (2 * INDEX_BITS) | bits(third) << (4 * INDEX_BITS)) << 2)
}

/// No more than two of the cached vertices, on different ones of B if they are. Those say nothing of a side.
#[inline]
pub(super) fn edge_of(cache: PairCache) -> PairCache {
    let ([first, second, third], count) = (numbers_in(cache), cache.0 & 3);
    let second = if count == 3 && second[1] == first[1] { third } else { second };
    PairCache(with_numbers([first, second, third]).0 & !3 | count.min(2))
}

/// A triangle is stored counter-clockwise about the normal, so that its outside is known when it is recalled.
#[inline]
fn remember(simplex: &Simplex, normal: Point) -> PairCache {
    let [first, second, third, _] = simplex.vertices.each_ref().map(|vertex| vertex.features);
    let reversed = simplex.count == 3 && simplex.area().dot(normal) < 0.0;
    let slots = with_numbers(if reversed { [first, third, second] } else { [first, second, third] }).0 >> 2;
    let count = simplex.count as u64;
    PairCache(count | (slots & ((1 << (2 * INDEX_BITS * count)) - 1)) << 2)
}
