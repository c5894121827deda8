//! Collides spheres, capsules, boxes and small hulls with ground that has no sharp edge near them, eight triangles at a
//! time and in `f32`.
//!
//! Such ground needs no search. A shape can first touch it in only three ways: with a vertex on a triangle, with an edge
//! across a ridge, or with a side on a peak. Each way gives a plane, which counts if the two features are over each other
//! now, or will be when they meet. Level edges and valleys give none, so there are no false edges to hide.
//!
//! It gives up on sharp edges, fine curves, deep overlaps and wide turns. `seams` takes those.

mod floor;
mod patches;
mod peaks;
mod ridges;
mod spots;
mod triangles;
mod vertices;
mod visitor;

use super::gather::salt_of_child;
use super::job::Job;
use super::wide::WIDEST_TURN;
use super::{Collision, Placed};
use crate::geometry::{Locality, Shape};
use crate::math::{Point, Real};
use crate::simd::{Kernel, Lanes, Simd};
use spots::{Spot, Spots};
use triangles::Triangles;
use visitor::{Scene, Vertices, Visitor};

/// A shape that turns is followed to its impact in at most this many rounds. Each about squares the error.
const MOST_ROUNDS: usize = 4;

/// Every child is looked at. A compound with more may be a level, of which a search finds the few that matter.
const MOST_CHILDREN: usize = 64;

/// Scratch space.
#[derive(Default)]
pub(super) struct Ground {
    triangles: Triangles,
    vertices: Vertices,
    spots: Vec<Spot>,
    pub locality: Locality,
    pub simd: Simd,
    /// See `Collision::pieces`.
    pieces: usize,
}

impl Collision {
    /// The shapes are the host and the visitor, each with its origin. Returns how far apart they are at least, up to
    /// `sight`, or gives up and makes no patch.
    #[inline]
    pub(super) fn collide_ground(&mut self, job: &Job, shapes: [(Placed, Point); 2], sight: f32) -> Option<f32> {
        let graze = job.request.graze();
        if !job.request.floors.is_empty() || job.angle > WIDEST_TURN && job.arc() > graze.into() {
            return None;
        }
        let (mut time, mut distance) = (0.0, sight);
        for _ in 0..MOST_ROUNDS {
            let (scene, rest) = (Scene::new(job, shapes, time), 1.0 - time);
            let found = self.ground.find(&scene, if time == 0.0 { sight } else { job.margin as f32 })?;
            distance = if time == 0.0 { found } else { distance };
            // The spots move in straight lines, which is soon wrong for a shape that turns.
            let (share, normal) = spots::first_impact(&self.ground.spots, job.touching as f32);
            if job.relative.turn * share * rest >= graze {
                time += share * rest;
                continue;
            }
            let way = job.relative.shift * (share * rest);
            if (way - normal * way.dot(normal)).length_squared() >= graze * graze {
                time += share * rest;
                self.ground.spots.iter_mut().for_each(|spot| spot.advance(way, share));
            }
            self.add_ground_patches(job, time)?;
            self.is_fleeting = time > 0.0 || self.patches.is_empty() && f64::from(distance) < job.reach;
            self.pieces = self.pieces.wrapping_add(std::mem::take(&mut self.ground.pieces));
            return Some(distance);
        }
        None
    }
}

impl Ground {
    /// Lists the spots, and returns how far apart the shapes are at least.
    #[inline]
    fn find(&mut self, scene: &Scene, sight: f32) -> Option<f32> {
        self.spots.clear();
        let Shape::Compound(compound) = scene.visitor.shape else {
            return self.find_under(scene, &Visitor::new(scene, None)?, sight);
        };
        let children = Some(&compound.children).filter(|children| children.len() <= MOST_CHILDREN)?;
        (0..).zip(children).try_fold(sight, |distance, (index, child)| {
            let visitor = Visitor::new(scene, Some((child, salt_of_child(0, index))))?;
            Some(self.find_under(scene, &visitor, sight)?.at_most(distance))
        })
    }

    #[inline]
    fn find_under(&mut self, scene: &Scene, visitor: &Visitor, sight: f32) -> Option<f32> {
        self.locality = self.triangles.gather(scene.ground, &visitor.region(sight)?, visitor.origin);
        if self.triangles.batches().is_empty() {
            return Some(sight);
        }
        Some({ self.simd }.run(Find { ground: self, shape: scene.ground, visitor })?.at_most(sight))
    }
}

struct Find<'a> {
    ground: &'a mut Ground,
    shape: &'a Shape,
    visitor: &'a Visitor<'a>,
}

impl Kernel for Find<'_> {
    type Output = Option<f32>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Option<f32> {
        let Find { ground: Ground { triangles, vertices, spots, pieces, .. }, shape, visitor } = self;
        vertices.place::<F>(visitor);
        let (count, distance) = triangles.sift::<F>(visitor, vertices)?;
        if count == 0 {
            return Some(distance);
        }
        *pieces += count;
        triangles.add_creases::<F>(shape, visitor, vertices)?;
        let (first, mut found) = (spots.len(), Spots::new(visitor, spots));
        vertices::find::<F>(visitor, vertices, triangles, &mut found)?;
        ridges::find::<F>(visitor, vertices, triangles, &mut found);
        let is_shallow = found.deepest > -visitor.deepest;
        floor::hide_under(visitor, vertices, triangles, &mut spots[first..]);
        is_shallow.then_some(distance)
    }
}
