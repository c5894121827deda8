//! Chooses the four contacts that best stand for many.
//!
//! It is an active-set method that runs from step to step. The points that carry load stay, so the centre of pressure
//! is never left outside. The other places go to the points that would come down first if the body tipped. And the
//! result is reused only until one that was left out could.

use super::clip::is_vertex_of_b;
use super::job::Sheet;
use super::{Contact, Request};
use crate::math::{Point, Real, Vec3};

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

/// A contact as seen along the normal. Its z is 0.
#[derive(Clone, Copy)]
struct Spot {
    place: Vec3,
    /// Above the deepest.
    height: f32,
    /// The square of the weight that its distance has.
    worth: f32,
    /// The square of its distance from the polygon of those kept so far.
    outside: f32,
}

/// Scratch space.
#[derive(Default)]
pub(super) struct Reducer {
    spots: Vec<Spot>,
}

impl Reducer {
    /// Moves the chosen contacts to the front. Returns their count, and how far the shapes may move before they are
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
        self.spots.clear();
        self.spots.extend(contacts.iter().map(|contact| {
            let offset = contact.position - first.position;
            let place = Vec3::new(offset.dot(u) as f32, offset.dot(v) as f32, 0.0);
            width = place.y.abs().at_least(width);
            Spot { place, height: (contact.gap - deepest) as f32, worth: 1.0, outside: 0.0 }
        }));
        // A slender body rolls over as much more readily as it is narrower, so its width counts for as much as its
        // length.
        let (spots, widening) =
            (&mut self.spots[..], (0.5 * span * width.inverse_or_zero()).within(1.0, MOST_WIDENING));
        let unseen = (UNSEEN_SHARE * span).within(1e-7, UNSEEN_SINKING);
        let (tolerance, repeat) = (unseen + tilting, REPEAT * REPEAT * span * span + 1e-14);
        // The load of a body that moves will be elsewhere, and is best served by a wide patch.
        let stillness = unseen / (unseen + request.travel());
        let loyalty = 1.0 + LOYALTY * stillness * stillness * stillness * stillness;
        for (spot, contact) in spots.iter_mut().zip(&*contacts) {
            spot.place.y *= widening;
            spot.outside = spot.place.length_squared();
            // Tipping brings a point down in proportion to its distance, and it matters once it has sunk in.
            let mut weight = tolerance / (tolerance + spot.height);
            if loyalty > 1.01
                && spot.height < 2.0 * unseen
                && request.bearings.iter().any(|bearing| bearing.id == contact.id)
            {
                weight *= loyalty;
            }
            // A vertex stays where it is on the shape, while the crossings beside it come and go.
            spot.worth = weight * weight * if is_vertex_of_b(contact.id) { 1.1 } else { 1.0 };
        }

        // A pair that moves this far is collided again in the next step whatever is left out.
        let (mut count, is_brief) = (0, request.travel() > request.margin);
        while count < 4 {
            // The first is as deep as any, and among those on the rim.
            let score = |spot: &Spot| match count {
                0 if spot.height > 0.5 * unseen => 0.0,
                0 => (spot.outside + 0.01 * span * span + 1e-20) * spot.worth,
                _ if spot.outside > repeat => spot.outside * spot.worth,
                _ => 0.0,
            };
            let better = |best: (Option<usize>, f32), index: usize| match score(&spots[index]) {
                score if score > best.1 => (Some(index), score * BIAS),
                _ => best,
            };
            let Some(best) = (count..spots.len()).fold((None, 0.0), better).0 else { break };
            spots.swap(count, best);
            contacts.swap(count, best);
            count += 1;
            let (kept, others) = spots.split_at_mut(count);
            if count < 4 || !is_brief {
                measure_outside(kept, others);
            }
        }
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
        let angle = |spot: &Spot| (spot.height + unseen) / spot.outside.sqrt();
        let left_out = spots[count..].iter().filter(|spot| spot.outside > repeat);
        let between = if sheet.is_uneven { 2.0 * unseen / span.at_least(unseen) } else { 1e6 };
        (count, left_out.map(angle).fold(between, f32::at_most) * request.lever)
    }
}

#[inline]
fn are_distinct(contacts: &[Contact]) -> bool {
    let differ = |a: &Contact, b: &Contact| (a.id != b.id) & ((a.position - b.position).length_squared() > 1e-14);
    (1..contacts.len()).all(|index| contacts[..index].iter().all(|other| differ(other, &contacts[index])))
}

/// Brings each `outside` up to date with the last of those kept.
#[inline]
fn measure_outside(kept: &[Spot], others: &mut [Spot]) {
    let [old @ .., Spot { place: new, .. }] = kept else { return };
    let mut edges = [(Vec3::ZERO, 0.0); 3];
    for (edge, spot) in edges.iter_mut().zip(old) {
        *edge = (spot.place - *new, (spot.place - *new).length_squared().inverse_or_zero());
    }
    let edges = &edges[..old.len()];
    for spot in others.iter_mut().filter(|spot| old.is_empty() || spot.outside > 0.0) {
        let offset = spot.place - *new;
        let mut outside = if old.is_empty() { offset.length_squared() } else { spot.outside };
        for (index, &(edge, per_square)) in edges.iter().enumerate() {
            let beside = offset - edge * (offset.dot(edge) * per_square).within(0.0, 1.0);
            outside = beside.length_squared().at_most(outside);
            for &(other, _) in &edges[..index] {
                let (area, first, second) = (edge.cross(other).z, offset.cross(other).z, edge.cross(offset).z);
                let is_inside = (first * area > 0.0) & (second * area > 0.0) & ((first + second).abs() < area.abs());
                outside = if is_inside { 0.0 } else { outside };
            }
        }
        spot.outside = outside;
    }
}
