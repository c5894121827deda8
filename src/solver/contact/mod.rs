//! Manifolds as rows of constraints, eight at a time.
//!
//! The points of a manifold see only three of its six relative speeds: along the normal, and about each
//! tangent. Those are its *normal terms*, and point (u, v) moves along the normal at their product with
//! (1, v, −u). Its *friction terms* are the other three: along each tangent, and about the normal. An iteration works
//! on these terms, and updates the bodies once for the whole manifold.

mod bounce;
mod crowds;
mod give;
mod iteration;
mod options;
mod prepare;
mod store;
mod surface_effect;

pub(super) use iteration::Iteration;
pub(super) use options::{Extras, Options};
pub(super) use surface_effect::SurfaceEffectRows;

use super::effort::Give;
use super::sides::{Displacement, InverseMass, Spatial};
use crate::graph::Batch;
use crate::jobs::Shared;
use crate::math::{Mat3, Real, Sym3, Vector};
use crate::simd::{Lanes, Pack, Part, packed, prefetch};
use crate::state::MAX_POINTS;
use std::mem::offset_of;

#[derive(Default)]
pub(super) struct Contacts {
    /// Only grows, so that a smaller cluster does not cost a refill.
    storage: Vec<ContactBatch>,
    count: usize,
    has_bouncy: bool,
    /// If so, by row: whether the body has a loaded contact.
    props: Vec<bool>,
    /// By row: the last pass of bounces that changed its velocity in this substep, from 1.
    struck: Vec<u8>,
    /// By row: the sums of `crowding`.
    crowds: Vec<Pack>,
    /// By batch.
    rare: Vec<RareRows>,
    /// One for each batch, while any of the `Options` is on.
    pub extras: Vec<Extras>,
    /// By body, for constant friction.
    touching_points: Vec<u32>,
}

impl Contacts {
    pub fn batches(&mut self) -> &mut [ContactBatch] {
        &mut self.storage[..self.count]
    }

    /// The batches, with their rare rows for a pass to write.
    fn with_rare(&mut self) -> (&mut [ContactBatch], Shared<'_, RareRows>) {
        (&mut self.storage[..self.count], Shared::new(&mut self.rare))
    }

    pub fn surface_effect(&self, batch: usize) -> Option<&SurfaceEffectRows> {
        self.storage[batch].has_surface_effect.then(|| &self.rare[batch].surface_effect)
    }

    /// The speed at which each point of a batch is to open in this substep, or 0 if it has not bounced.
    pub fn rebounds(&self, batch: usize) -> Option<&[Pack; MAX_POINTS]> {
        self.storage[batch].is_bouncy.then(|| &self.rare[batch].rebounds)
    }

    /// What a contact multiplies each side's inverse mass by.
    pub fn mass_scales(&self, batch: usize, lane: Part<f32>) -> [f32; 2] {
        if self.storage[batch].has_mass_scales { lane.get(&self.rare[batch].mass_scales) } else { [1.0; 2] }
    }

    pub fn batch_mut(&mut self, index: usize) -> (&mut ContactBatch, Option<&mut SurfaceEffectRows>) {
        let batch = &mut self.storage[index];
        let surface_effect = batch.has_surface_effect.then(|| &mut self.rare[index].surface_effect);
        (batch, surface_effect)
    }

    pub fn batch(&self, index: usize) -> &ContactBatch {
        &self.storage[index]
    }

    /// Visits every impulse, with the index of its batch, in an order that holds for the step.
    #[inline]
    pub fn for_each_impulse(&mut self, mut visit: impl FnMut(usize, &mut Pack)) {
        for (index, (batch, rare)) in self.storage[..self.count].iter_mut().zip(&mut self.rare).enumerate() {
            batch.points[..batch.point_count].iter_mut().for_each(|point| visit(index, &mut point.impulse));
            (0..3).for_each(|term| visit(index, &mut batch.friction.impulse[term]));
            if batch.has_surface_effect {
                rare.surface_effect.impulse.iter_mut().for_each(|impulse| visit(index, impulse));
            }
        }
    }

    /// Adds the impulses to the step's total, in place of an iteration that `is_last`.
    pub fn count_impulses(&mut self) {
        for batch in self.batches() {
            for point in &batch.points[..batch.point_count] {
                batch.total_impulse.0.iter_mut().zip(point.impulse.0).for_each(|(total, impulse)| *total += impulse);
            }
        }
    }
}

#[derive(Clone, Default)]
#[repr(C)]
pub(super) struct ContactBatch {
    pub plan: Batch,
    /// The most points that any lane has.
    pub point_count: usize,
    is_bouncy: bool,
    /// Whether any point is about to be hit in this substep.
    is_hit: bool,
    has_surface_effect: bool,
    has_mass_scales: bool,
    pub frame: ContactFrame<Pack>,
    pub masses: [InverseMass<Pack>; 2],
    /// The change in the normal terms for a unit impulse on each.
    response: Sym3<Pack>,
    /// How many times as stiff its points would be together as one at its centre, if each had the whole softness.
    redundancy: Pack,
    /// As in `Softness`, for each point.
    pub impulse_scale: Pack,
    /// The share of its shortfall that a point answers while relaxing, and that friction always does. See `crowds.rs`.
    relaxations: [Pack; 2],
    /// The normal terms of the bodies' displacement since the step began.
    pub opening: Vector<Pack>,
    /// The impulse along the normal over the substeps so far.
    pub total_impulse: Pack,
    pub friction: Friction,
    pub points: [ContactPoint; MAX_POINTS],
    restitution: Pack,
    pub give: Give,
    pub power: Pack,
}

/// What only a batch that `is_bouncy`, `has_surface_effect` or `has_mass_scales` uses. The system gives no memory to
/// pages that none has used.
#[derive(bytemuck::Zeroable)]
struct RareRows {
    rebounds: [Pack; MAX_POINTS],
    surface_effect: SurfaceEffectRows,
    mass_scales: [Pack; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct ContactPoint {
    /// u and v: from the centre, along each tangent.
    pub offset: [Pack; 2],
    /// When the step began.
    pub gap: Pack,
    mass: Pack,
    pub impulse: Pack,
    /// The change in its speed for a unit impulse at each point before it.
    couplings: [Pack; MAX_POINTS - 1],
}

impl ContactPoint {
    /// The point's row over the normal terms is (1, v, −u).
    #[inline(always)]
    pub fn along_normal<F: Lanes>(&self, part: Part<F>, terms: Vector<F>) -> F {
        let [u, v] = part.get(&self.offset);
        terms.x + (terms.y * v - terms.z * u)
    }

    /// An impulse at this point, as an impulse on the normal terms.
    #[inline(always)]
    pub fn spread<F: Lanes>(&self, part: Part<F>, impulse: F) -> Vector<F> {
        let [u, v] = part.get(&self.offset);
        Vector::new(impulse, impulse * v, -(impulse * u))
    }
}

/// Coulomb friction at the centre of pressure: a disc for sliding, and a range for twisting.
#[derive(Clone, Default)]
pub(super) struct Friction {
    /// On the friction terms.
    pub impulse: Vector<Pack>,
    pub coefficient: Pack,
    /// The mean distance of the load from the centre.
    pub radius: Pack,
    /// Both tangents share one, which is what makes the impulse oppose the sliding exactly.
    sliding_mass: Pack,
    twisting_mass: Pack,
    /// The change in the friction terms for a unit impulse on each normal term.
    from_normal: Mat3<Pack>,
    /// The change in the twisting speed for a unit impulse along each tangent.
    from_sliding: [Pack; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct ContactFrame<T> {
    pub normal: Vector<T>,
    pub tangents: [Vector<T>; 2],
    pub levers: [Vector<T>; 2],
}

packed!(ContactFrame { normal, tangents, levers });

impl<T: Real> ContactFrame<T> {
    #[inline(always)]
    pub fn normal_terms(&self, relative: &Spatial<T>) -> Vector<T> {
        let [first, second] = self.tangents;
        Vector::new(relative.linear.dot(self.normal), relative.angular.dot(first), relative.angular.dot(second))
    }

    #[inline(always)]
    pub fn friction_terms(&self, relative: &Spatial<T>) -> Vector<T> {
        let [first, second] = self.tangents;
        Vector::new(relative.linear.dot(first), relative.linear.dot(second), relative.angular.dot(self.normal))
    }

    /// Impulses on the normal and the friction terms, in world axes.
    #[inline(always)]
    pub fn to_world(self, normal: Vector<T>, friction: Vector<T>) -> Spatial<T> {
        let [first, second] = self.tangents;
        Spatial {
            linear: self.normal * normal.x + first * friction.x + second * friction.y,
            angular: self.normal * friction.z + first * normal.y + second * normal.z,
        }
    }

    #[inline(always)]
    pub fn opening(&self, [a, b]: &[Displacement<T>; 2]) -> Vector<T> {
        self.normal_terms(&Spatial::relative(&[a.linearized(), b.linearized()], &self.levers))
    }
}

impl ContactBatch {
    /// Asks for what an iteration reads of the batch after this one, guessing that it has as many points.
    #[inline(always)]
    fn prefetch_next(&self) {
        let next = std::ptr::from_ref(self).wrapping_add(1).cast::<u8>();
        prefetch(next.cast::<[Pack; offset_of!(ContactBatch, points) / size_of::<Pack>()]>());
        let points = next.wrapping_add(offset_of!(ContactBatch, points)).cast::<ContactPoint>();
        (0..self.point_count).for_each(|point| prefetch(points.wrapping_add(point)));
    }
}

impl AsRef<Batch> for ContactBatch {
    fn as_ref(&self) -> &Batch {
        &self.plan
    }
}
