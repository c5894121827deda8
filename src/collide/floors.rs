//! The floors that a pair has so far, and what they hide. `seams` has the rules, and takes the pieces in order.

use super::facing::{Kind, Pieces, Touch};
use super::gather::{Candidate, Couple};
use super::job::{Job, Sheet};
use super::{Closest, Contact, ConvexPair, PairCache, Transform};
use crate::geometry::Face;
use crate::math::{Point, Real};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Normals that differ by fewer radians than this share a patch: at rest, and for a pair that moves.
const SAME_PATCH: [f64; 2] = [1e-3, 0.1];
/// The second is reached at this many metres in a step, about 1 m/s. The angle goes with the square of the speed, so
/// that what a wrong normal adds to a slow body is less than any damping takes.
const BRISK_SHIFT: f64 = 0.02;
/// A ridge within this cosine, about 15 degrees, is the ordinary unevenness of ground.
pub(super) const GENTLE: f64 = 0.966;
/// This bounds the work for each piece. The nearest are kept.
pub(super) const MOST_FLOORS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub normal: Point,
    pub gap: f64,
    /// When its contacts are taken.
    pub time: f64,
    /// The salt of the visitor's leaf that it was found for, unless it is another pair's.
    pub maker: Option<u32>,
    /// The couple and the visitor's piece that these two are for, in that couple's frame.
    pub known_for: [u32; 2],
    pub local: Point,
    /// The visitor's core's lowest point.
    pub lowest: Point,
    /// How far apart the last candidate's pieces are along it.
    pub apart: f64,
}

/// Scratch space.
#[derive(Default)]
pub(super) struct Seams {
    /// The bits of the distance, and the candidate.
    pub queue: BinaryHeap<Reverse<(i32, u32)>>,
    /// By candidate, once known.
    pub touches: Vec<Option<Touch>>,
    pub floors: Vec<Floor>,
    /// By floor: the visitor's side toward it, and whether that is known yet. It only grows.
    pub faces: Vec<(Face, bool)>,
    pub sheets: Vec<Sheet>,
    /// In world axes, each with its sheet.
    pub contacts: Vec<(u8, Contact)>,
    pub same_patch: f64,
    /// Whether any touch has had its turn.
    pub has_nearer: bool,
    /// Where the last search for closest features ended.
    pub features: PairCache,
}

/// A candidate, where it is at some time.
#[derive(Clone, Copy)]
pub(super) struct Meeting<'a> {
    pub candidate: Candidate,
    pub couple: &'a Couple<'a>,
    pub pieces: Pieces<'a>,
    pub host: &'a Transform,
    pub time: f64,
}

/// Sorts as the distance does.
#[inline]
pub(super) fn rank(distance: f32) -> i32 {
    let bits = distance.to_bits().cast_signed();
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

/// The cosine within which normals share a patch.
#[inline]
pub(super) fn same_patch(job: &Job) -> f64 {
    let pace = f64::from(job.relative.shift.length()) / BRISK_SHIFT;
    let angle = (SAME_PATCH[1] * pace * pace).within(SAME_PATCH[0], SAME_PATCH[1]);
    1.0 - 0.5 * angle * angle
}

impl Seams {
    pub fn begin(&mut self, job: &Job, candidates: &[Candidate]) {
        self.queue.extend(candidates.iter().zip(0..).map(|(candidate, index)| Reverse((rank(candidate.bound), index))));
        crate::memory::refill(&mut self.touches, candidates.len(), None);
        self.floors.clear();
        self.floors.extend(job.request.floors.iter().take(MOST_FLOORS / 2).map(|floor| {
            let normal = (floor.normal * job.sign).to_f64().normalized();
            Floor::new(normal, f64::from(floor.gap) + normal.dot(job.lift), 0.0)
        }));
        (self.has_nearer, self.features) = (false, PairCache::default());
        self.sheets.clear();
        self.contacts.clear();
        self.same_patch = same_patch(job);
    }

    /// If there is none, it leaves every floor in the meeting's frame.
    #[inline]
    pub fn hiding_floor(&mut self, job: &Job, meeting: &Meeting) -> Option<usize> {
        if self.floors.is_empty() {
            return None;
        }
        let (pair, own) = (&meeting.pieces.pair, [meeting.candidate.couple, meeting.candidate.keys[1]]);
        let flush = job.flush + meeting.pieces.triangles[0].map_or(0.0, |triangle| triangle.rounding());
        let rounding = f64::from(pair.a.rounding + pair.b.rounding);
        if self.faces.len() < self.floors.len() {
            self.faces.resize_with(self.floors.len(), Default::default);
        }
        for (index, (floor, (_, has_face))) in self.floors.iter_mut().zip(&mut self.faces).enumerate() {
            if floor.known_for != own {
                floor.local = meeting.host.rotation.apply_transposed(floor.normal);
                (floor.known_for, floor.lowest, *has_face) = (own, pair.lowest_of_b(floor.local), false);
            }
            floor.apart = floor.lowest.dot(floor.local) - pair.a.core.extent(floor.local) - rounding;
            if floor.apart >= floor.gap - flush {
                return Some(index);
            }
        }
        None
    }

    /// If the host's closest feature is an edge under a floor, the normal of its face that is most like the floor.
    pub fn face_of_buried_edge(&self, job: &Job, pair: &ConvexPair, touch: &Touch) -> Option<Point> {
        let (Closest { normal, on_a, distance }, rounding) = (touch.closest, f64::from(pair.b.rounding));
        let is_over = |floor: &&Floor| {
            floor.local.dot(normal) < 1.0 - 1e-9
                && (floor.lowest - on_a).dot(floor.local) - rounding >= floor.gap - job.flush
        };
        self.floors.iter().filter(|_| touch.kind == Kind::Closest).filter(is_over).find_map(|floor| {
            let face = pair.a.core.normal_through(on_a, floor.local)?;
            let is_better = (face - normal).dot(floor.local) > 1e-6;
            (is_better && pair.gap_along(face) >= distance.negative_part() - job.flush).then_some(face)
        })
    }

    /// Whether a touch is a little ahead on the ground that the visitor is already on. Its plane is then about the true
    /// one.
    #[inline]
    pub fn is_same_ground(&self, job: &Job, meeting: &Meeting, touch: &Touch) -> bool {
        let is_alike =
            |floor: &Floor| floor.time == 0.0 && floor.gap < job.margin && floor.local.dot(touch.normal) > GENTLE;
        let way = meeting.couple.twist.at(touch.closest.on_a).length();
        way < f64::from(job.request.size) && self.floors.iter().any(is_alike)
    }
}

impl Floor {
    pub fn new(normal: Point, gap: f64, time: f64) -> Self {
        Floor {
            normal,
            gap,
            time,
            maker: None,
            known_for: [u32::MAX; 2],
            local: normal,
            lowest: Point::zero(),
            apart: 0.0,
        }
    }
}

impl Meeting<'_> {
    /// Visits the same meeting at a later time.
    pub fn at(&self, job: &Job, time: f64, visit: impl FnOnce(&Meeting)) {
        let [host, visitor] = self.couple.courses(job);
        let pair = ConvexPair { b_in_a: &host.view_of(&visitor, time), ..self.pieces.pair };
        visit(&Meeting { pieces: Pieces { pair, ..self.pieces }, host: &host.placed_at(time), time, ..*self });
    }
}
