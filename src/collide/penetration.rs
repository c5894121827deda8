//! The shortest way out of an overlap, by the expanding polytope algorithm (van den Bergen 2001).

use super::ConvexPair;
use super::distance::Gap;
use super::simplex::{Simplex, Vertex, on_triangle};
use crate::math::{Point, Vec3};

/// Scratch space: a polyhedron that grows inside the difference of two cores.
#[derive(Default)]
pub(crate) struct Polytope {
    vertices: Vec<Vertex>,
    facets: Vec<Facet>,
    rim: Vec<[u8; 2]>,
}

#[derive(Clone, Copy)]
struct Facet {
    normal: Point,
    depth: f64,
    corners: [u8; 3],
}

const MOST_VERTICES: usize = 160;

impl Polytope {
    /// `simplex` holds the origin, and is left as the part of the surface that is nearest to it.
    #[inline(never)]
    pub(super) fn way_out(&mut self, pair: &ConvexPair, simplex: &mut Simplex) -> Gap {
        let tolerance = pair.tolerance();
        if let Some(normal) = inflate(pair, simplex, tolerance) {
            simplex.shrink_towards(Point::zero());
            return Gap { normal, width: 0.0 };
        }
        if simplex.area().dot(simplex.point(3) - simplex.point(0)) > 0.0 {
            simplex.vertices.swap(1, 2);
        }
        self.vertices.clear();
        self.vertices.extend(simplex.vertices);
        self.facets.clear();
        for corners in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]] {
            self.add_facet(corners);
        }
        // The narrowest overlap seen, which stands if the polytope runs out of vertices.
        let mut best = Gap { normal: Vec3::Y.to_f64(), width: f64::MIN };
        loop {
            let nearest = *self.facets.iter().reduce(|a, b| if b.depth < a.depth { b } else { a }).unwrap_or(&NO_FACET);
            let vertex = pair.support(nearest.normal);
            let depth = vertex.point.dot(nearest.normal);
            if -depth > best.width {
                best = Gap { normal: nearest.normal, width: -depth };
            }
            let converged = depth - nearest.depth <= tolerance + 1e-8 * depth;
            if converged || self.vertices.len() == MOST_VERTICES || !self.grow(vertex) {
                self.nearest_part(nearest.depth + tolerance, nearest.normal, simplex);
                return if converged { Gap { normal: nearest.normal, width: -nearest.depth } } else { best };
            }
        }
    }

    fn add_facet(&mut self, corners: [u8; 3]) {
        let [a, b, c] = corners.map(|corner| self.vertices[usize::from(corner)].point);
        let normal = (b - a).cross(c - a).normalized();
        let depth = if normal.length_squared() > 0.5 { normal.dot(a) } else { f64::MAX };
        self.facets.push(Facet { normal, depth, corners });
    }

    /// Replaces the facets that see `vertex` by a cone from their rim. Declines if rounding has torn the rim.
    fn grow(&mut self, vertex: Vertex) -> bool {
        let is_seen = |facet: &Facet| facet.normal.dot(vertex.point) - facet.depth > 1e-11;
        self.rim.clear();
        for &Facet { corners: [a, b, c], .. } in self.facets.iter().filter(|facet| is_seen(facet)) {
            for [from, to] in [[a, b], [b, c], [c, a]] {
                match self.rim.iter().position(|&edge| edge == [to, from]) {
                    Some(twin) => drop(self.rim.swap_remove(twin)),
                    None => self.rim.push([from, to]),
                }
            }
        }
        if self.rim.len() < 3 || self.facets.len() > 2 * MOST_VERTICES {
            return false;
        }
        self.facets.retain(|facet| !is_seen(facet));
        let apex = self.vertices.len() as u8;
        self.vertices.push(vertex);
        for edge in 0..self.rim.len() {
            self.add_facet([self.rim[edge][0], self.rim[edge][1], apex]);
        }
        true
    }

    /// Of the facets that share the nearest plane, finds the one that the origin is under.
    fn nearest_part(&self, depth: f64, normal: Point, simplex: &mut Simplex) {
        let (mut least, target) = (f64::MAX, normal * depth);
        simplex.count = 3;
        for facet in self.facets.iter().filter(|facet| facet.depth <= depth) {
            let corners = facet.corners.map(|corner| self.vertices[usize::from(corner)]);
            let [a, b, c] = corners.map(|corner| corner.point - target);
            let square = on_triangle(a, b, c, [1, 2, 4]).0.length_squared();
            if square < least {
                least = square;
                simplex.vertices[..3].copy_from_slice(&corners);
            }
        }
        simplex.shrink_towards(target);
    }
}

const NO_FACET: Facet = Facet { normal: Point::new(0.0, 1.0, 0.0), depth: f64::MAX, corners: [0; 3] };

/// Adds vertices until there are four with a volume. If the difference has none, returns a normal of it.
fn inflate(pair: &ConvexPair, simplex: &mut Simplex, tolerance: f64) -> Option<Point> {
    while simplex.count < 4 {
        let directions = match simplex.count {
            1 => [Vec3::Y, Vec3::X, Vec3::Z].map(Vec3::to_f64),
            2 => {
                let [u, v] = (simplex.point(1) - simplex.point(0)).normalized().tangents();
                [u, v, v]
            }
            _ => [simplex.area().normalized(); 3],
        };
        let directions = &directions[..4 - simplex.count];
        let found = directions.iter().flat_map(|&direction| [direction, -direction]).find_map(|direction| {
            let vertex = pair.support(direction);
            ((vertex.point - simplex.point(0)).dot(direction) > tolerance).then_some(vertex)
        });
        match found {
            Some(vertex) => simplex.push(vertex),
            None if directions[0].length_squared() > 0.5 => return Some(directions[0]),
            None => return Some(Vec3::Y.to_f64()),
        }
    }
    None
}
