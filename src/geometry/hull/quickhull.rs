//! Quickhull (Barber, Dobkin and Huhdanpaa 1996). Points are put on a fine integer grid, where the test of which side
//! of a face a point lies on is exact, so no cloud can tangle the surface.

use crate::error::Result;
use crate::math::{Aabb, Point};
use crate::memory;
use std::collections::BinaryHeap;

pub(super) struct Facet {
    pub corners: [u32; 3],
    /// Across the edge that leaves each corner.
    pub neighbours: [u32; 3],
    pub alive: bool,
    /// Outward, and as long as twice the area, in grid units.
    normal: [i128; 3],
    /// The points above this facet that it answers for.
    outside: Vec<u32>,
}

struct Builder {
    grid: Vec<[i64; 3]>,
    facets: Vec<Facet>,
}

/// The triangles of the hull, among dead ones. `start` names four points that span a volume. The point that is furthest
/// outside comes next, until `most_vertices` have been taken.
pub(super) fn facets(points: &[Point], bounds: &Aabb, start: [u32; 4], most_vertices: usize) -> Result<Vec<Facet>> {
    // With 40 bits a coordinate, a triple product fits in 127.
    let cells = (1_u64 << 40) as f64 / f64::from(bounds.size().largest());
    let on_grid = |&point: &Point| ((point - bounds.lower.to_f64()) * cells).to_array().map(|value| value as i64);
    let mut builder = Builder { grid: points.iter().map(on_grid).collect(), facets: Vec::new() };
    let [a, mut b, mut c, d] = start;
    if builder.height(&builder.facet([a, b, c], [0; 3]), d) > 0 {
        (b, c) = (c, b);
    }
    for (corners, neighbours) in
        [([a, b, c], [1, 2, 3]), ([b, a, d], [0, 3, 2]), ([c, b, d], [0, 1, 3]), ([a, c, d], [0, 2, 1])]
    {
        builder.facets.push(builder.facet(corners, neighbours));
    }
    builder.share_out(0..points.len() as u32, 0);
    let (mut waiting, mut listed) = (BinaryHeap::new(), 0);
    for _ in 4..most_vertices {
        waiting.extend((listed..builder.facets.len()).filter_map(|index| builder.furthest(index)));
        listed = builder.facets.len();
        let mut in_order = std::iter::from_fn(|| waiting.pop());
        let Some((_, facet, apex)) = in_order.find(|&(_, facet, _)| builder.facets[facet as usize].alive) else {
            break;
        };
        builder.add(apex, facet)?;
    }
    Ok(builder.facets)
}

impl Builder {
    fn offset(&self, from: u32, to: u32) -> [i128; 3] {
        std::array::from_fn(|axis| (self.grid[to as usize][axis] - self.grid[from as usize][axis]).into())
    }

    fn facet(&self, corners: [u32; 3], neighbours: [u32; 3]) -> Facet {
        let (u, v) = (self.offset(corners[0], corners[1]), self.offset(corners[0], corners[2]));
        let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        Facet { corners, neighbours, alive: true, normal, outside: Vec::new() }
    }

    /// The point's height above the facet, times the length of its normal.
    fn height(&self, facet: &Facet, point: u32) -> i128 {
        let offset = self.offset(facet.corners[0], point);
        (0..3).map(|axis| facet.normal[axis] * offset[axis]).sum()
    }

    /// The bits of the distance of a facet's furthest point, which sort as it does, the facet and that point.
    fn furthest(&self, index: usize) -> Option<(u64, u32, u32)> {
        let facet = &self.facets[index];
        let &apex = facet.outside.iter().max_by_key(|&&point| self.height(facet, point))?;
        let distance = self.height(facet, apex) as f64 / Point::from(facet.normal.map(|part| part as f64)).length();
        Some((distance.to_bits(), index as u32, apex))
    }

    /// Gives each point to a facet from `first` on that it is above.
    fn share_out(&mut self, points: impl Iterator<Item = u32>, first: usize) {
        for point in points {
            if let Some(found) = self.facets[first..].iter().position(|facet| self.height(facet, point) > 0) {
                self.facets[first + found].outside.push(point);
            }
        }
    }

    /// Replaces the facets that `apex` sees, of which `seen` is one, by a cone from their rim.
    fn add(&mut self, apex: u32, seen: u32) -> Result<()> {
        let (mut pending, mut orphans, mut rim) = (vec![seen], Vec::new(), Vec::new());
        self.facets[seen as usize].alive = false;
        while let Some(index) = pending.pop() {
            orphans.extend(std::mem::take(&mut self.facets[index as usize].outside));
            let Facet { corners, neighbours, .. } = self.facets[index as usize];
            for (edge, neighbour) in neighbours.into_iter().enumerate() {
                if !self.facets[neighbour as usize].alive {
                    continue;
                }
                if self.height(&self.facets[neighbour as usize], apex) > 0 {
                    self.facets[neighbour as usize].alive = false;
                    pending.push(neighbour);
                } else {
                    rim.push((corners[edge], corners[(edge + 1) % 3], neighbour));
                }
            }
        }
        memory::check_memory_in("the hull", &self.facets, rim.len())?;
        rim.sort_unstable();
        let first = self.facets.len();
        for &(from, to, outer) in &rim {
            let index = self.facets.len() as u32;
            let next = (first + rim.partition_point(|edge| edge.0 < to)) as u32;
            self.facets.push(self.facet([from, to, apex], [outer, next, 0]));
            let outer = &mut self.facets[outer as usize];
            (0..3).filter(|&edge| outer.corners[edge] == to).for_each(|edge| outer.neighbours[edge] = index);
        }
        for index in first..self.facets.len() {
            let next = self.facets[index].neighbours[1];
            self.facets[next as usize].neighbours[2] = index as u32;
        }
        self.share_out(orphans.into_iter(), first);
        Ok(())
    }
}
