//! Many shapes as one.

use super::fingerprint::Fingerprint;
use super::mass::Moments;
use super::{Geometry, NO_MATERIAL, Shape, check};
use crate::api::{self, MAX_COMPOUND_DEPTH, MAX_COMPOUND_PARTS};
use crate::bvh::StaticTree;
use crate::error::{Cause, Error, Result};
use crate::math::{Aabb, Frame, Mat3, Real, Region};
use crate::memory;

/// One shape of a compound.
#[derive(Clone, Debug)]
pub struct Child {
    /// Anything but a plane.
    pub geometry: Geometry,
    /// Where it lies in the compound.
    pub frame: Frame,
    /// The material of those of its parts that have none of their own, or [`NO_MATERIAL`].
    pub material: u16,
}

impl Child {
    /// A child with the collider's material.
    pub fn new(geometry: &Geometry, frame: Frame) -> Self {
        Child { geometry: geometry.clone(), frame, material: NO_MATERIAL }
    }
}

pub(crate) struct Compound {
    /// In the caller's order.
    pub children: Box<[Child]>,
    tree: StaticTree,
    /// Each child's index and bounds, in the tree's order.
    leaves: Box<[(u32, Aabb)]>,
    /// How many compounds deep it is. Collision recurses into children, so its limit bounds the stack.
    depth: u32,
    parts: usize,
    pub is_solid: bool,
    pub is_curved: bool,
    pub can_be_dynamic: bool,
    pub inner_radius: f32,
    pub(super) moments: Moments,
    pub(super) fingerprint: u64,
}

/// Refuses a list of children that is too long, without reading it.
pub(crate) fn check_compound_count(count: usize) -> Result<()> {
    if !(1..=MAX_COMPOUND_PARTS as usize).contains(&count) {
        let message = format_args!("the compound has {count} children; expected 1 to {MAX_COMPOUND_PARTS}");
        return Err(Error::new(Cause::OutOfRange, message));
    }
    memory::check_memory_for("the compound", count, 384)
}

/// Children may be shared, so this can grow as a power of the depth, and so would the work of a collision.
fn count_parts(children: &[Child]) -> usize {
    let parts_of = |child: &Child| if let Shape::Compound(inner) = child.geometry.shape() { inner.parts } else { 1 };
    children.iter().map(parts_of).fold(0, usize::saturating_add)
}

impl Compound {
    pub(super) fn new(children: &[Child]) -> Result<Self> {
        check_compound_count(children.len())?;
        api::check::count("shapes in the children", count_parts(children), MAX_COMPOUND_PARTS)?;
        let checked = |(index, child): (usize, &Child)| {
            let refuse = |what| check::bad_geometry(format_args!("children[{index}] is {what}"));
            match child.geometry.shape() {
                Shape::Plane { .. } => Err(refuse(format_args!("a plane; expected a shape with bounds"))),
                Shape::Compound(inner) if inner.depth == MAX_COMPOUND_DEPTH => {
                    Err(refuse(format_args!("{MAX_COMPOUND_DEPTH} compounds deep; expected fewer")))
                }
                _ => match api::check::frame("frame", &child.frame) {
                    Ok(frame) => Ok(Child { frame, ..child.clone() }),
                    Err(error) => Err(Error::new(error.cause(), format_args!("children[{index}].{error}"))),
                },
            }
        };
        children.iter().enumerate().map(checked).collect::<Result<_>>().map(Self::assemble)
    }

    fn assemble(children: Box<[Child]>) -> Self {
        let shapes = || children.iter().map(|child| (child.geometry.shape(), &child.frame));
        let boxes: Vec<Aabb> =
            shapes().map(|(shape, frame)| shape.bounds(frame.rotation).placed_at(frame.position.to_f64())).collect();
        let (tree, order) = StaticTree::build(&boxes);
        let depth_of = |shape: &Shape| if let Shape::Compound(inner) = shape { inner.depth } else { 0 };
        let placed_moments = |(shape, frame): (&Shape, &Frame)| {
            shape.moments().mapped(&frame.rotation.to_f64().normalized().to_matrix(), frame.position.to_f64())
        };
        let fingerprint = children.iter().fold(Fingerprint(0), |print, Child { geometry, frame, material }| {
            let print = print.with(geometry.shape().fingerprint()).with((*material).into());
            print.points([frame.position, frame.rotation.vector()]).floats([frame.rotation.w])
        });
        Compound {
            tree,
            leaves: order.iter().map(|&index| (index, boxes[index as usize])).collect(),
            depth: 1 + shapes().map(|(shape, _)| depth_of(shape)).max().unwrap_or(0),
            parts: count_parts(&children),
            is_solid: shapes().all(|(shape, _)| shape.is_solid()),
            is_curved: shapes().any(|(shape, _)| shape.is_curved()),
            can_be_dynamic: shapes().all(|(shape, _)| shape.can_be_dynamic()),
            inner_radius: shapes().fold(f32::MAX, |least, (shape, _)| shape.inner_radius().at_most(least)),
            moments: Moments::sum(shapes().map(placed_moments)),
            fingerprint: fingerprint.0,
            children,
        }
    }

    /// Each child keeps its rotation, and takes the map as it looks from there.
    pub(super) fn mapped(&self, matrix: &Mat3<f64>) -> Result<Self> {
        memory::check_memory_for("the scaled compound", self.parts, 640)?;
        let mapped = |child: &Child| {
            let rotation = child.frame.rotation.to_f64().normalized().to_matrix();
            let inside = rotation.transposed().times(&matrix.times(&rotation));
            let frame = Frame { position: matrix.apply(child.frame.position.to_f64()).to_f32(), ..child.frame };
            Ok(Child { geometry: child.geometry.mapped(&inside)?, frame, material: child.material })
        };
        Self::new(&self.children.iter().map(mapped).collect::<Result<Vec<_>>>()?)
    }

    pub fn bounds(&self) -> Aabb {
        self.tree.bounds()
    }

    /// Visits the children whose boxes overlap `bounds`, with their indices.
    #[inline]
    pub fn overlaps(&self, bounds: &Aabb, mut visit: impl FnMut(u32, &Child)) {
        self.tree.overlaps(bounds, |position| {
            let (index, leaf) = &self.leaves[position as usize];
            if leaf.overlaps(bounds) {
                visit(*index, &self.children[*index as usize]);
            }
        });
    }

    /// The same for a region.
    #[inline]
    pub fn in_region<'a>(&'a self, region: &Region, mut visit: impl FnMut(u32, &'a Child)) {
        self.tree.in_region(region, |position| {
            let (index, leaf) = &self.leaves[position as usize];
            if region.meets(leaf) {
                visit(*index, &self.children[*index as usize]);
            }
        });
    }

    /// Visits the children that a moving box may meet, as `StaticTree::cast` does.
    #[inline]
    pub fn cast(&self, sweep: &super::BoxSweep, length: f32, mut visit: impl FnMut(u32, &Child, f32) -> f32) {
        self.tree.cast(sweep.origin, sweep.direction, sweep.half, length, |position, length| {
            let index = self.leaves[position as usize].0;
            visit(index, &self.children[index as usize], length)
        });
    }
}
