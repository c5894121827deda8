//! Simplices in the difference of two convex cores, and their nearest points to the origin.

use crate::math::{Point, Real};

/// A point of A minus a point of B.
#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    pub point: Point,
    pub on_a: Point,
    /// The numbers of A's and B's vertices.
    pub features: [u32; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Simplex {
    pub vertices: [Vertex; 4],
    pub count: usize,
}

/// A point of a simplex, and bits for the vertices that are needed to make it.
type Nearest = (Point, u32);

impl Simplex {
    #[inline(always)]
    pub fn push(&mut self, vertex: Vertex) {
        self.vertices[self.count] = vertex;
        self.count += 1;
    }

    #[inline(always)]
    pub fn point(&self, index: usize) -> Point {
        self.vertices[index].point
    }

    /// Along the normal of the first three vertices, and twice as long as their area.
    #[inline(always)]
    pub fn area(&self) -> Point {
        (self.point(1) - self.point(0)).cross(self.point(2) - self.point(0))
    }

    /// Shrinks to the part that is nearest to `target`, and returns the way from `target` to it.
    /// Four vertices are left only if they hold the target.
    #[inline(always)]
    pub fn shrink_towards(&mut self, target: Point) -> Point {
        let point = |index| self.point(index) - target;
        let (nearest, needed) = match self.count {
            1 => return point(0),
            2 => on_segment(point(0), point(1), [1, 2]),
            3 => on_triangle(point(0), point(1), point(2), [1, 2, 4]),
            _ => on_tetrahedron([point(0), point(1), point(2), point(3)]),
        };
        if needed + 1 != 1 << self.count {
            self.count = 0;
            let mut left = needed;
            while left != 0 {
                self.push(self.vertices[left.trailing_zeros() as usize & 3]);
                left &= left - 1;
            }
        }
        nearest
    }

    /// The point of A that goes with the point of this simplex, of up to three vertices, that is nearest to `target`.
    #[inline]
    pub fn on_a(&self, target: Point) -> Point {
        let [a, b, c, _] = &self.vertices;
        let (first, offset) = (b.point - a.point, target - a.point);
        match self.count {
            1 => a.on_a,
            2 => a.on_a + (b.on_a - a.on_a) * (offset.dot(first) * first.length_squared().inverse_or_zero()),
            _ => {
                let (second, area) = (c.point - a.point, self.area());
                let scaled = area * (1.0 / area.length_squared().at_least(f64::MIN_POSITIVE));
                a.on_a
                    + (b.on_a - a.on_a) * offset.cross(second).dot(scaled)
                    + (c.on_a - a.on_a) * first.cross(offset).dot(scaled)
            }
        }
    }
}

#[inline(always)]
fn on_segment(a: Point, b: Point, [bit_a, bit_b]: [u32; 2]) -> Nearest {
    let edge = b - a;
    let (past_a, before_b) = (-a.dot(edge), b.dot(edge));
    if past_a <= 0.0 {
        (a, bit_a)
    } else if before_b <= 0.0 {
        (b, bit_b)
    } else {
        // Cross products keep the result square to the edge, however near the origin is.
        (edge.cross(a.cross(edge)) * (1.0 / (past_a + before_b)), bit_a | bit_b)
    }
}

#[inline(always)]
fn nearer(best: Option<Nearest>, next: Nearest) -> Option<Nearest> {
    match best {
        Some(best) if best.0.length_squared() <= next.0.length_squared() => Some(best),
        _ => Some(next),
    }
}

#[inline]
pub(super) fn on_triangle(a: Point, b: Point, c: Point, [bit_a, bit_b, bit_c]: [u32; 3]) -> Nearest {
    let (ab, ac) = (b - a, c - a);
    let area = ab.cross(ac);
    let square = area.length_squared();
    let is_line = square <= 1e-22 * ab.length_squared() * ac.length_squared();
    let (weight_b, weight_c) = (ac.cross(a).dot(area), a.cross(ab).dot(area));
    let mut best = None;
    if weight_b + weight_c > square || is_line {
        best = Some(on_segment(b, c, [bit_b, bit_c]));
    }
    if weight_b < 0.0 || is_line {
        best = nearer(best, on_segment(a, c, [bit_a, bit_c]));
    }
    if weight_c < 0.0 || is_line {
        best = nearer(best, on_segment(a, b, [bit_a, bit_b]));
    }
    best.unwrap_or_else(|| (area * (a.dot(area) / square), bit_a | bit_b | bit_c))
}

/// The last vertex was found on the origin's side of the other three, so their face is not tested.
#[inline]
fn on_tetrahedron(points: [Point; 4]) -> Nearest {
    let apex = points[3];
    let edges = [points[0] - apex, points[1] - apex, points[2] - apex];
    let volume = edges[0].cross(edges[1]).dot(edges[2]);
    let is_flat = volume * volume <= 1e-24 * edges.iter().map(|edge| edge.length_squared()).product::<f64>();
    let mut best = None;
    for (first, second) in [(0, 1), (1, 2), (2, 0)] {
        if edges[first].cross(edges[second]).dot(apex) * volume > 0.0 || is_flat {
            best = nearer(best, on_triangle(points[first], points[second], apex, [1 << first, 1 << second, 8]));
        }
    }
    best.unwrap_or((Point::zero(), 15))
}
