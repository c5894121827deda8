//! Chooses the four contacts that best stand for many.
//!
//! It is an active-set method that runs from step to step. The points that carry load stay, so the centre of pressure
//! is never left outside. The other places go to the points that would come down first if the body tipped. And the
//! result is reused only until one that was left out could.

use super::clip::{flat_cross, is_vertex_of_b};
use super::job::Sheet;
use super::{Contact, Request};
use crate::math::{Point, Real, Vec3, Vector};
use crate::memory::refill;
use crate::simd::{Kernel, LANES, Lanes, Pack, Part, Simd};

/// A point that was left out may sink in by this many metres, about the sag of a contact at rest, or by this share of
/// the patch if that is less.
pub(super) const UNSEEN_SINKING: f32 = 2.5e-4;
const UNSEEN_SHARE: f32 = 0.01;
/// A later contact must be this much better to win, so that ties do not flicker.
const BIAS: f32 = 1.02;
/// At rest, a loaded point wins over any other that is less than this many times as far out.
const LOYALTY: f32 = 1e3;
/// Points that are nearer than this share of the patch to those kept repeat them.
const REPEAT: f32 = 1e-4;
/// Points that lie in a line but for rounding must not be widened into a patch.
const MOST_WIDENING: f32 = 300.0;

/// Eight contacts as seen along the normal. Spare lanes are worth nothing.
#[derive(Clone, Copy, Default)]
struct Spots {
    x: Pack,
    y: Pack,
    /// Above the deepest.
    height: Pack,
    /// The square of the weight that its distance has.
    worth: Pack,
    /// The square of its distance from the polygon of those kept so far.
    outside: Pack,
    score: Pack,
}

/// Scratch space.
#[derive(Default)]
pub(super) struct Reducer {
    spots: Vec<Spots>,
}

impl Reducer {
    /// Copies the chosen contacts to the front. Returns their count, and how far the shapes may move before they are
    /// chosen again. `tilting` is how far the step may bring one side of the patch down.
    #[inline]
    pub fn keep_best(
        &mut self,
        contacts: &mut [Contact],
        sheet: &Sheet,
        tilting: f32,
        request: &Request,
    ) -> (usize, f32) {
        if contacts.len() <= 4 && !sheet.is_uneven && are_distinct(contacts) {
            return (contacts.len(), f32::MAX);
        }
        self.choose(contacts, sheet, tilting, request)
    }

    #[inline(never)]
    fn choose(&mut self, contacts: &mut [Contact], sheet: &Sheet, tilting: f32, request: &Request) -> (usize, f32) {
        let Some(&first) = contacts.first() else { return (0, f32::MAX) };
        let (mut deepest, mut longest) = (f64::MAX, Point::zero());
        for contact in contacts.iter() {
            let offset = contact.position - first.position;
            let flat = offset - sheet.normal * offset.dot(sheet.normal);
            deepest = contact.gap.at_most(deepest);
            longest = if flat.length_squared() > longest.length_squared() { flat } else { longest };
        }
        let (u, span, mut width) = (longest.normalized(), longest.length() as f32, 0.0);
        let v = sheet.normal.cross(u);
        let unseen = (UNSEEN_SHARE * span).within(1e-7, UNSEEN_SINKING);
        // The load of a body that moves will be elsewhere, and is best served by a wide patch.
        let stillness = unseen / (unseen + request.travel());
        let loyalty = 1.0 + LOYALTY * stillness * stillness * stillness * stillness;
        refill(&mut self.spots, contacts.len().div_ceil(LANES), Spots::default());
        for (spots, contacts) in self.spots.iter_mut().zip(contacts.chunks(LANES)) {
            for (lane, contact) in contacts.iter().enumerate() {
                let (offset, height) = (contact.position - first.position, (contact.gap - deepest) as f32);
                (spots.x.0[lane], spots.y.0[lane]) = (offset.dot(u) as f32, offset.dot(v) as f32);
                width = spots.y.0[lane].abs().at_least(width);
                let is_loaded = loyalty > 1.01
                    && height < 2.0 * unseen
                    && request.bearings.iter().any(|bearing| bearing.id == contact.id);
                // A vertex stays where it is on the shape, while the crossings beside it come and go.
                let worth = if is_vertex_of_b(contact.id) { 1.1 } else { 1.0 };
                (spots.height.0[lane], spots.worth.0[lane]) =
                    (height, if is_loaded { worth * loyalty * loyalty } else { worth });
            }
        }
        // A slender body rolls over as much more readily as it is narrower, so its width counts for as much as its
        // length.
        let widening = (0.5 * span * width.inverse_or_zero()).within(1.0, MOST_WIDENING);
        // A pair that moves this far is collided again in the next step whatever is left out.
        let (repeat, is_brief) = (REPEAT * REPEAT * span * span + 1e-14, request.travel() > request.margin);
        let (picks, count) =
            Simd::widest().run(Pick { spots: &mut self.spots, widening, span, unseen, tilting, repeat, is_brief });
        let kept = [contacts[picks[0]], contacts[picks[1]], contacts[picks[2]], contacts[picks[3]]];
        contacts.iter_mut().zip(&kept[..count]).for_each(|(contact, kept)| *contact = *kept);
        for index in 1..count {
            while contacts[..index].iter().any(|other| other.id == contacts[index].id) {
                contacts[index].id = contacts[index].id.wrapping_add(0x9E37_79B8);
            }
        }
        if is_brief {
            return (count, 0.0);
        }
        // Tipping by this many radians sinks a point by what is unseen. What lies between the points is nearer than
        // those.
        let lanes = self.spots.iter().flat_map(|spots| spots.height.0.into_iter().zip(spots.outside.0));
        let left_out = lanes.take(contacts.len()).filter(|&(_, outside)| outside > repeat);
        let angle = |(height, outside): (f32, f32)| (height + unseen) / outside.sqrt();
        let between = if sheet.is_uneven { 2.0 * unseen / span.at_least(unseen) } else { 1e6 };
        (count, left_out.map(angle).fold(between, f32::at_most) * request.lever)
    }
}

#[inline]
fn are_distinct(contacts: &[Contact]) -> bool {
    let differ = |a: &Contact, b: &Contact| (a.id != b.id) & ((a.position - b.position).length_squared() > 1e-14);
    (1..contacts.len()).all(|index| contacts[..index].iter().all(|other| differ(other, &contacts[index])))
}

/// Picks in turn the spot that is furthest outside those before, for its worth.
struct Pick<'a> {
    spots: &'a mut [Spots],
    widening: f32,
    span: f32,
    unseen: f32,
    tilting: f32,
    repeat: f32,
    is_brief: bool,
}

impl Kernel for Pick<'_> {
    /// Their indices, and how many there are.
    type Output = ([usize; 4], usize);

    #[inline(always)]
    fn run<F: Lanes>(mut self) -> Self::Output {
        let (mut picks, mut kept) = ([0; 4], [Vec3::ZERO; 4]);
        self.score_for_first::<F>();
        for count in 0..4 {
            let Some(best) = self.best::<F>() else { return (picks, count) };
            let Spots { x, y, .. } = &self.spots[best / LANES];
            (picks[count], kept[count]) = (best, Vec3::new(x.0[best % LANES], y.0[best % LANES], 0.0));
            if count < 3 || !self.is_brief {
                self.measure_outside::<F>(&kept[..count], kept[count]);
            }
        }
        (picks, 4)
    }
}

impl Pick<'_> {
    /// The first is as deep as any, and among those on the rim.
    #[inline(always)]
    fn score_for_first<F: Lanes>(&mut self) {
        let tolerance = F::splat(self.unseen + self.tilting);
        for spots in self.spots.iter_mut() {
            for part in Part::<F>::all() {
                let (x, y, height) =
                    (part.get(&spots.x), part.get(&spots.y) * F::splat(self.widening), part.get(&spots.height));
                // Tipping brings a point down in proportion to its distance, and it matters once it has sunk in.
                let weight = tolerance / (tolerance + height);
                let worth = part.get(&spots.worth) * weight * weight;
                let score = (x * x + y * y + F::splat(0.01 * self.span * self.span + 1e-20)) * worth;
                part.set(&mut spots.y, y);
                part.set(&mut spots.worth, worth);
                part.set(&mut spots.outside, F::splat(f32::MAX));
                part.set(&mut spots.score, F::select(F::splat(0.5 * self.unseen).less(height), F::zero(), score));
            }
        }
    }

    /// The first that is about as good as any.
    #[inline(always)]
    fn best<F: Lanes>(&self) -> Option<usize> {
        let (mut most, mut lanes) = (F::zero(), Pack::ZERO);
        for spots in self.spots.iter() {
            for part in Part::<F>::all() {
                most = part.get(&spots.score).at_least(most);
            }
        }
        most.store(&mut lanes, 0);
        let enough = F::splat(lanes.0.into_iter().fold(0.0, f32::at_least) * (1.0 / BIAS));
        for (index, spots) in self.spots.iter().enumerate() {
            let mut bits = 0;
            for part in Part::<F>::all() {
                bits |= F::bits(enough.less(part.get(&spots.score))) << part.first;
            }
            if bits != 0 {
                return Some(index * LANES + bits.trailing_zeros() as usize);
            }
        }
        None
    }

    /// Brings each `outside` and score up to date with a new corner of the polygon.
    #[inline(always)]
    fn measure_outside<F: Lanes>(&mut self, old: &[Vec3], new: Vec3) {
        let zero = F::zero();
        for spots in self.spots.iter_mut() {
            for part in Part::<F>::all() {
                let offset =
                    Vector::new(part.get(&spots.x) - F::splat(new.x), part.get(&spots.y) - F::splat(new.y), zero);
                let mut outside = (offset.x * offset.x + offset.y * offset.y).at_most(part.get(&spots.outside));
                for (index, &corner) in old.iter().enumerate() {
                    let per_square = F::splat((corner - new).length_squared().inverse_or_zero());
                    let edge = Vector::<F>::broadcast(corner - new);
                    let along = ((offset.x * edge.x + offset.y * edge.y) * per_square).within(zero, F::one());
                    let (x, y) = (offset.x - edge.x * along, offset.y - edge.y * along);
                    outside = (x * x + y * y).at_most(outside);
                    for &other in &old[..index] {
                        let other = Vector::<F>::broadcast(other - new);
                        let (area, first, second) =
                            (flat_cross(edge, other), flat_cross(offset, other), flat_cross(edge, offset));
                        let is_inside = zero.less(first * area)
                            & zero.less(second * area)
                            & (first + second).abs().less(area.abs());
                        outside = F::select(is_inside, zero, outside);
                    }
                }
                let score = F::select(F::splat(self.repeat).less(outside), outside * part.get(&spots.worth), zero);
                part.set(&mut spots.outside, outside);
                part.set(&mut spots.score, score);
            }
        }
    }
}
