//! Chooses the four contacts that best stand for many.

use super::Contact;
use super::clip::is_vertex_of_b;
use crate::math::{Point, Real};

/// A later contact must be this much better to win, so that ties do not flicker.
const BIAS: f64 = 1.02;
/// Faces that rest on each other differ by less than this slope.
const LEVEL_SLOPE: f64 = 1e-3;

/// Moves the chosen contacts to the front, and counts them.
#[inline]
pub(super) fn keep_best(contacts: &mut [Contact], normal: Point) -> usize {
    if contacts.len() <= 4 { contacts.len() } else { spread_out(contacts, normal) }
}

/// Like `keep_best`, and leaves out contacts that others make needless. The first is the deepest, and each further
/// one is the furthest outside those before it.
pub(super) fn spread_out(contacts: &mut [Contact], normal: Point) -> usize {
    let Some(&first) = contacts.first() else { return 0 };
    let flat = |offset: Point| offset - normal * offset.dot(normal);
    let (deepest, span) = contacts.iter().fold((f64::MAX, 0.0), |(deepest, span), contact| {
        (contact.gap.at_most(deepest), (contact.position - first.position).length_squared().at_least(span))
    });
    let level = deepest + 1e-4 * span.sqrt();
    // Among the equally deep, take one on the rim.
    let rim = |contact: &Contact| 1e-30 + (contact.position - first.position).length_squared();
    choose(contacts, 0, 0.0, |contact| if contact.gap <= level { rim(contact) } else { 0.0 });
    let a = contacts[0].position;
    if !choose(contacts, 1, 1e-10, |contact| flat(contact.position - a).length_squared()) {
        return 1;
    }
    let b = contacts[1].position;
    let needless = 1e-4 * flat(b - a).length_squared();
    let from_edge = |point: Point, from: Point, to: Point| {
        let (edge, offset) = (flat(to - from), flat(point - from));
        let along = (offset.dot(edge) * edge.length_squared().inverse_or_zero()).within(0.0, 1.0);
        (offset - edge * along).length_squared()
    };
    // A tilted disc rolls on to the rim beside its lowest point, so low contacts count for more.
    let slack = LEVEL_SLOPE * span.sqrt();
    let nearness = |contact: &Contact| (slack / (contact.gap - deepest).at_least(slack)).sqrt();
    if !choose(contacts, 2, needless, |contact| from_edge(contact.position, a, b) * nearness(contact)) {
        return 2;
    }
    let c = contacts[2].position;
    let turn = |point: Point, from: Point, to: Point| (to - from).cross(point - from).dot(normal);
    let winding = turn(c, a, b);
    let outside = |contact: &Contact| {
        let (point, edges) = (contact.position, [(a, b), (b, c), (c, a)]);
        if edges.iter().all(|&(from, to)| turn(point, from, to) * winding > 0.0) {
            return 0.0;
        }
        edges.iter().fold(f64::MAX, |least, &(from, to)| from_edge(point, from, to).at_most(least)) * nearness(contact)
    };
    3 + usize::from(choose(contacts, 3, needless, outside))
}

/// Moves the contact from `slot` on with the best score to `slot`, if any scores over `floor`.
#[inline(always)]
fn choose(contacts: &mut [Contact], slot: usize, floor: f64, score: impl Fn(&Contact) -> f64) -> bool {
    let (mut best, mut to_beat) = (None, floor);
    for (index, contact) in contacts.iter().enumerate().skip(slot) {
        // A vertex stays where it is on the shape, while the crossings beside it come and go.
        let value = score(contact) * if is_vertex_of_b(contact.id) { 1.05 } else { 1.0 };
        if value > to_beat {
            (best, to_beat) = (Some(index), value * BIAS);
        }
    }
    best.map(|best| contacts.swap(slot, best)).is_some()
}
