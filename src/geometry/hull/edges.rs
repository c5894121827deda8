//! Which vertices of a hull share an edge, and the search for a support that climbs along those.

use super::portable::Side;
use super::{Hull, first_largest, pack_vectors};
use crate::math::{Vec3, Vector};
use crate::simd::{Baseline, LANES, Pack, prefetch};

/// Up to this many vertices, scanning all in lanes is as quick as climbing.
const MOST_SCANNED: usize = 96;

pub(super) struct Edges {
    /// Where each vertex's edges start, and then their count.
    starts: Box<[u32]>,
    edges: Box<[Edge]>,
    /// Only in a large hull.
    landmarks: Option<Box<Landmarks>>,
}

/// An edge that leaves a vertex. A plate's is listed more than once, as it has three faces.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub to: u32,
    pub faces: [u32; 2],
}

/// Where climbs start: the furthest vertices toward the faces, edges and corners of a cube.
struct Landmarks {
    places: Vec<Vector<Pack>>,
    vertices: Vec<u32>,
}

impl Edges {
    pub fn new(vertices: &[Vec3], sides: &[Side]) -> Self {
        let mut halves = Vec::new();
        for (Side { corners, .. }, face) in sides.iter().zip(0..) {
            halves.extend(corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| (from, to, face)));
        }
        halves.sort_unstable();
        let mut edges = Vec::with_capacity(halves.len());
        for &(from, to, face) in &halves {
            match halves.get(halves.partition_point(|half| (half.0, half.1) < (to, from))) {
                Some(&(start, end, twin)) if (start, end) == (to, from) => edges.push((from, to, [face, twin])),
                // A corner that barely stood out was dropped from one face only.
                _ => edges.extend([(from, to, [face; 2]), (to, from, [face; 2])]),
            }
        }
        edges.sort_unstable();
        Edges {
            starts: (0..=vertices.len() as u32)
                .map(|vertex| edges.partition_point(|edge| edge.0 < vertex) as u32)
                .collect(),
            edges: edges.iter().map(|&(_, to, faces)| Edge { to, faces }).collect(),
            landmarks: (vertices.len() > MOST_SCANNED).then(|| Box::new(Landmarks::new(vertices))),
        }
    }

    #[inline(always)]
    pub fn has_landmarks(&self) -> bool {
        self.landmarks.is_some()
    }

    #[inline(always)]
    pub fn of(&self, vertex: u32) -> &[Edge] {
        &self.edges[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// Asks for as many as a small hull has.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(self.starts.as_ptr().cast::<[u32; 24]>());
        prefetch(self.edges.as_ptr().cast::<[Edge; 96]>());
    }

    #[inline(always)]
    pub fn prefetch_of(&self, vertex: u32) {
        if let Some(&start) = self.starts.get(vertex as usize) {
            prefetch(self.edges.as_ptr().wrapping_add(start as usize).cast::<[Edge; 5]>());
        }
    }
}

impl Landmarks {
    fn new(vertices: &[Vec3]) -> Self {
        let furthest = |code: u32| {
            let direction = Vec3::from([code % 3, code / 3 % 3, code / 9].map(|digit| digit as f32 - 1.0));
            let height = |&index: &u32| vertices[index as usize].dot(direction);
            (0..vertices.len() as u32).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0)
        };
        let chosen: Vec<u32> = (0..27).map(furthest).collect();
        let places = chosen.chunks(LANES).map(|chunk| pack_vectors(chunk, |&index| vertices[index as usize]));
        Landmarks { places: places.collect(), vertices: chosen }
    }
}

impl Hull {
    /// On a convex surface, a vertex with no higher neighbour is the highest.
    #[inline(never)]
    pub(super) fn climb(&self, direction: Vec3) -> u32 {
        let mut vertex = self.edges.landmarks.as_deref().map_or(0, |Landmarks { places, vertices }| {
            let direction = Vector::<Baseline>::broadcast(direction);
            vertices[first_largest(places, |part, places| part.get(places).dot(direction)) as usize]
        });
        // In `f32`, rounding would make false summits where edges are short.
        let height = |vertex: u32| self.vertex(vertex).to_f64().dot(direction.to_f64());
        let mut highest = height(vertex);
        loop {
            let start = vertex;
            for &Edge { to: neighbour, .. } in self.edges.of(start) {
                if height(neighbour) > highest {
                    (vertex, highest) = (neighbour, height(neighbour));
                }
            }
            if vertex == start {
                return vertex;
            }
        }
    }
}
