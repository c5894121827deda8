//! Turns the candidates of two shapes into patches, and hides the false edges among them.
//!
//! A body that slides over one tile is about to touch the edge of the next, whose normal leans back at it. But the
//! first tile is a *floor*: a plane that the solver holds the body to. Pieces are taken nearest first, and each contact
//! becomes a floor for the rest:
//!
//! - Two pieces that are as far apart along a floor's normal as its gap cannot meet while it holds. They touch only along
//!   that normal, where one is over the other.
//! - An edge that is under a floor cannot be reached, as at the foot of a ramp. It pushes as its face does.
//!
//! That serves triangles, a compound's children and, with `Request::floors`, separate colliders alike.

use super::clip::is_vertex_of_b;
use super::convex::sheet;
use super::facing::{Kind, Pieces, SKIN, Touch, is_smooth, leads_into_valley};
use super::floors::{Floor, GENTLE, MOST_FLOORS, Meeting, rank};
use super::gather::{Couple, WHOLE};
use super::job::{Fate, Job, Sheet};
use super::{Collision, Contact, ConvexPair, MovingPair, Transform};
use crate::api::NO_MATERIAL;
use crate::geometry::Core;
use crate::math::{Point, Real, both};
use crate::simd::LANES;
use std::cmp::Reverse;

/// A surface that turns by fewer radians than this in a step is met only by triangles that already face the visitor, or
/// by their neighbours' shared edges.
const FLIPPING: f32 = 0.1;
/// This bounds the work for a shape that touches thousands of pieces. The nearest are kept.
pub(super) const MOST_PATCHES: usize = 16;

impl Collision {
    /// Returns how far apart the candidates are at least.
    pub(super) fn collide_candidates(&mut self, job: &Job, couples: &[Couple]) -> f64 {
        if self.parts.candidates.is_empty() {
            return f64::MAX;
        }
        self.seams.begin(job, &self.parts.candidates);
        self.carpet.lanes.clear();
        let mut distance = f64::MAX;
        while let Some(Reverse((_, index))) = self.seams.queue.pop() {
            let candidate = self.parts.candidates[index as usize];
            let couple = &couples[candidate.couple as usize];
            let triangles = both([0, 1], |side| match candidate.keys[side] {
                WHOLE => None,
                key => couple.leaves[side].shape.triangle_at(key),
            });
            let triangles = [triangles[0].as_ref(), triangles[1].as_ref()];
            let [a, b] = both([0, 1], |side| couple.leaves[side].piece(triangles[side]));
            let pieces = Pieces { pair: ConvexPair { a, b, b_in_a: &couple.b_in_a }, triangles };
            let meeting = Meeting { candidate, couple, pieces, host: &couple.leaves[0].placed, time: 0.0 };
            let floors = self.seams.floors.len();
            distance = self.meet(job, index, &meeting).at_most(distance);
            if self.seams.floors.len() > floors && couples.len() == 1 {
                self.lay_carpet(job, &meeting);
            }
        }
        for index in 0..self.seams.sheets.len() {
            self.contacts.clear();
            let own = self.seams.contacts.iter().filter(|(sheet, _)| usize::from(*sheet) == index);
            self.contacts.extend(own.map(|(_, contact)| contact));
            self.add_patch(job, &{ self.seams.sheets[index] }, &Transform::IDENTITY);
        }
        distance
    }

    /// Takes at once the many triangles that belong to the floor which a meeting has just made.
    fn lay_carpet(&mut self, job: &Job, meeting: &Meeting) {
        let Collision { carpet, seams, parts, contacts, .. } = self;
        let (Some(&floor), [Some(_), None]) = (seams.floors.last(), meeting.pieces.triangles) else { return };
        if floor.time > 0.0 || seams.queue.len() < LANES || job.request.travel() <= job.request.margin {
            return;
        }
        if carpet.lanes.is_empty() {
            carpet.begin(meeting.couple.b_in_a.position);
            for &Reverse((_, index)) in &seams.queue {
                let triangle = meeting.couple.leaves[0].shape.triangle_at(parts.candidates[index as usize].keys[0]);
                triangle.inspect(|triangle| carpet.add(index, triangle));
            }
        }
        let floor = Floor { local: meeting.host.rotation.apply_transposed(floor.normal), ..floor };
        contacts.clear();
        carpet.lay((job, meeting), (&floor, seams.same_patch), contacts, |index| {
            parts.candidates[index as usize].couple = u32::MAX
        });
        seams.queue.retain(|&Reverse((_, index))| parts.candidates[index as usize].couple != u32::MAX);
        self.file(meeting, floor.local, false);
    }

    /// Returns how far apart the pieces are at least, if that is known yet.
    #[inline]
    fn meet(&mut self, job: &Job, index: u32, meeting: &Meeting) -> f64 {
        let known = self.seams.touches[index as usize];
        if let Some(floor) = self.seams.hiding_floor(job, meeting) {
            self.lie_under(job, meeting, floor);
            return self.seams.floors[floor].apart;
        }
        if known.is_none() && self.joins_floor(job, meeting) {
            return meeting.candidate.bound.into();
        }
        let mut touch = match known
            .map_or_else(|| meeting.pieces.touch(job.reach, &mut self.seams.features, &mut self.polytope), Ok)
        {
            Ok(touch) => touch,
            Err(distance) => {
                // The back of a triangle that turns may be its front by the time that they meet.
                let may_flip = |side: usize| {
                    meeting.pieces.triangles[side].is_some() && job.relative.spins[side].length() > FLIPPING
                };
                if distance < job.reach && (may_flip(0) || may_flip(1)) {
                    self.follow(job, meeting);
                }
                return distance;
            }
        };
        // Creases vouch for a contact amid gentle ground. Any other waits until all that is nearer has been seen.
        let is_sure =
            touch.kind == Kind::Closest && meeting.pieces.triangles[0].is_some_and(|it| is_smooth(it, GENTLE));
        if known.is_none() && !is_sure {
            let turn = (rank(turn_of(job, meeting, &touch)), index);
            if self.seams.queue.peek().is_some_and(|&Reverse(next)| next < turn) {
                self.seams.touches[index as usize] = Some(touch);
                self.seams.queue.push(Reverse(turn));
                return f64::MAX;
            }
        }
        // The nearest point of a whole surface is on no false edge, though at a saddle no one triangle can vouch for
        // it.
        let is_nearest = !std::mem::replace(&mut self.seams.has_nearer, true) && self.seams.floors.is_empty();
        if is_nearest && touch.kind == Kind::Face && touch.closest.distance > 2.0 * job.touching {
            (touch.normal, touch.kind) = (touch.closest.normal, Kind::Closest);
        }
        match job.fate(&meeting.pieces.pair, &touch.closest, &meeting.couple.twist) {
            Fate::Apart => {}
            Fate::Doubtful if !self.seams.is_same_ground(job, meeting, &touch) => {
                if !self.follow(job, meeting) && touch.closest.distance < job.margin {
                    self.accept(job, meeting, touch, true);
                }
            }
            _ => self.accept(job, meeting, touch, false),
        }
        touch.closest.distance
    }

    /// Takes the contact where the pieces meet, and returns whether they do.
    #[inline(never)]
    fn follow(&mut self, job: &Job, meeting: &Meeting) -> bool {
        self.is_fleeting = true;
        let (courses, ConvexPair { a, b, .. }) = (meeting.couple.courses(job), meeting.pieces.pair);
        let moving = MovingPair { pieces: [a, b], courses: courses.each_ref() };
        let impact = moving.first_impact(1.0, job.impact_goal(), &mut self.polytope);
        let is_hit = impact.is_hit && impact.closest.distance <= job.request.graze().into();
        if is_hit {
            meeting.at(job, impact.time, |later| {
                later
                    .pieces
                    .righted(impact.closest)
                    .into_iter()
                    .for_each(|touch| self.accept(job, later, touch, false));
            });
        }
        is_hit
    }

    /// Adds the contacts of two pieces that no floor hides, and makes a floor of them.
    fn accept(&mut self, job: &Job, meeting: &Meeting, mut touch: Touch, will_miss: bool) {
        let pair = &meeting.pieces.pair;
        if let Some(normal) = self.seams.face_of_buried_edge(job, pair, &touch) {
            (touch.normal, touch.kind) = (normal, Kind::Face);
        }
        self.contacts.clear();
        let is_uneven = match touch.kind {
            Kind::Closest => self.clip(job, pair, &touch.closest, meeting.host, meeting.time),
            _ => self.clip_to_face(job, meeting, &touch),
        };
        if self.contacts.is_empty()
            || (will_miss && !job.are_harmless(&self.contacts, touch.normal, &meeting.couple.twist))
        {
            return;
        }
        let normal = meeting.host.rotation.apply(touch.normal);
        let gap = match meeting.time {
            0.0 => self.contacts.iter().fold(f64::MAX, |least, contact| contact.gap.at_most(least)),
            _ => {
                let now = ConvexPair { b_in_a: &meeting.couple.b_in_a, ..*pair };
                now.gap_along(meeting.couple.leaves[0].placed.rotation.apply_transposed(normal))
            }
        };
        if self.file(meeting, touch.normal, is_uneven) && self.seams.floors.len() < MOST_FLOORS {
            self.seams
                .floors
                .push(Floor { maker: Some(meeting.couple.leaves[1].salt), ..Floor::new(normal, gap, meeting.time) });
        }
    }

    /// The contacts along a face's normal, for pieces whose closest features are on a false edge of it.
    fn clip_to_face(&mut self, job: &Job, meeting: &Meeting, touch: &Touch) -> bool {
        let (pair, Touch { closest, normal, kind }) = (&meeting.pieces.pair, *touch);
        let apart = pair.gap_along(normal);
        let is_uneven = self.clip_along(job, meeting, (normal, apart), None);
        // A piece that passes under the face without touching it is not to be pushed through.
        // But no way out leads through a valley, however short: that is how a card on a floor sinks into a wall.
        let is_cornered =
            || meeting.pieces.triangles[0].is_some_and(|it| leads_into_valley(it, normal, closest.normal));
        let is_deep =
            kind == Kind::Sunk && meeting.pieces.triangles[1].is_none() && (closest.distance < -SKIN || is_cornered());
        let deepest = if is_deep { f64::MIN } else { closest.distance.negative_part() - 2.0 * SKIN };
        self.contacts.retain(|contact| contact.gap > deepest);
        // One that is yet to come over the face meets its plane with the point that leads.
        let may_lead = kind == Kind::Face || matches!(pair.b.core, Core::Point);
        if self.contacts.is_empty() && may_lead && apart >= closest.distance.negative_part() - job.flush {
            let position = closest.on_b() + (closest.normal - normal) * f64::from(pair.b.rounding);
            let on_a = closest.on_a - (closest.normal - normal) * f64::from(pair.a.rounding);
            self.contacts.push(Contact::new(position, (position - on_a).dot(normal), 0));
        }
        is_uneven
    }

    /// Appends the corners of the pieces' overlap as seen along any normal, by which they are so far apart. It may be
    /// that of a floor, at time 0.
    #[inline]
    fn clip_along(&mut self, job: &Job, meeting: &Meeting, along: (Point, f64), floor: Option<usize>) -> bool {
        let reach = job.reach_along(meeting.host.rotation.apply(along.0), meeting.time);
        let (face, bearings) = (floor.map(|floor| &mut self.seams.faces[floor]), job.bearings_in(meeting.host));
        self.clipper.contacts_along(&meeting.pieces.pair, along, face, reach, bearings, &mut self.contacts)
    }

    /// Adds the contacts of pieces that a floor hides.
    #[inline]
    fn lie_under(&mut self, job: &Job, meeting: &Meeting, index: usize) {
        let floor = self.seams.floors[index];
        let faces_away = |side: usize, normal: Point| {
            meeting.pieces.triangles[side].is_some_and(|it| !it.two_sided && it.area().dot(normal) <= 0.0)
        };
        let in_visitor = meeting.pieces.pair.b_in_a.rotation.apply_transposed(-floor.local);
        // The floor holds the ball that made it at its one point.
        let is_held =
            matches!(meeting.pieces.pair.b.core, Core::Point) && floor.maker == Some(meeting.couple.leaves[1].salt);
        if is_held || faces_away(0, floor.local) || faces_away(1, in_visitor) {
            return;
        }
        let mut add = |meeting: &Meeting, (normal, apart): (Point, f64), floor: Option<usize>| {
            self.contacts.clear();
            let is_uneven = self.clip_along(job, meeting, (normal, apart), floor);
            // Round pieces have no face to clip to.
            if self.clipper.lacked_face
                && let Ok(Touch { closest, .. }) =
                    meeting.pieces.touch(job.reach, &mut self.seams.features, &mut self.polytope)
                && closest.normal.dot(normal) > self.seams.same_patch
            {
                self.contacts.push(Contact::new(closest.on_b(), closest.distance, 0));
            }
            self.file(meeting, normal, is_uneven);
        };
        if floor.time == 0.0 {
            return add(meeting, (floor.local, floor.apart), Some(index));
        }
        meeting.at(job, floor.time, |later| {
            let normal = later.host.rotation.apply_transposed(floor.normal);
            add(later, (normal, later.pieces.pair.gap_along(normal)), None);
        });
    }

    /// A triangle whose every normal would share a floor's patch needs no search for its own. Returns whether it is
    /// one.
    #[inline]
    fn joins_floor(&mut self, job: &Job, meeting: &Meeting) -> bool {
        let ([Some(triangle), None], same) = (meeting.pieces.triangles, self.seams.same_patch) else { return false };
        if matches!(meeting.pieces.pair.b.core, Core::Point) || !is_smooth(triangle, same) {
            return false;
        }
        let front = triangle.area().normalized();
        let is_alike = |floor: &Floor| floor.time == 0.0 && floor.local.dot(front) > same;
        let Some(index) = self.seams.floors.iter().position(is_alike) else { return false };
        let floor = self.seams.floors[index];
        self.contacts.clear();
        let is_uneven = self.clip_along(job, meeting, (floor.local, floor.apart), Some(index));
        let joins = !self.clipper.lacked_face
            && self.contacts.iter().all(|contact| contact.gap > floor.gap.negative_part() - SKIN);
        if joins {
            self.file(meeting, floor.local, is_uneven);
        }
        joins
    }

    /// Moves `self.contacts` to the sheet that suits them. Returns whether they found one.
    #[inline]
    fn file(&mut self, meeting: &Meeting, normal: Point, is_uneven: bool) -> bool {
        if self.contacts.is_empty() {
            return false;
        }
        let (Meeting { pieces, couple, host, time, .. }, seams) = (*meeting, &mut self.seams);
        let material = |side: usize| match pieces.triangles[side] {
            Some(triangle) if triangle.material != NO_MATERIAL => triangle.material,
            _ => couple.leaves[side].material,
        };
        let own = sheet(&pieces.pair, normal, time, is_uneven);
        let own = Sheet { normal: host.rotation.apply(normal), materials: [material(0), material(1)], ..own };
        let suits = |sheet: &Sheet| {
            (sheet.time, sheet.materials) == (time, own.materials) && sheet.normal.dot(own.normal) > seams.same_patch
        };
        let index = seams.sheets.iter().position(suits).unwrap_or(seams.sheets.len());
        match seams.sheets.get_mut(index) {
            Some(sheet) => {
                (sheet.is_uneven, sheet.is_curved) = (sheet.is_uneven | is_uneven, sheet.is_curved | own.is_curved)
            }
            None if index == MOST_PATCHES => return false,
            None => seams.sheets.push(own),
        }
        let salt = |side: usize| {
            let triangle = pieces.triangles[side].map_or(0, |triangle| triangle.index.wrapping_add(1));
            (couple.leaves[side].salt ^ triangle.wrapping_mul(0x85EB_CA6B)).rotate_left(5 * side as u32) << 2
        };
        let salts = [salt(0), salt(1)];
        seams.contacts.extend(self.contacts.iter().map(|contact| {
            let id = match contact.id {
                id if contact.is_kept => id,
                // A vertex of the visitor keeps its id from one piece of the host to the next.
                id if is_vertex_of_b(id) => id ^ salts[1],
                id => id ^ salts[0] ^ salts[1],
            };
            (index as u8, Contact { position: host.apply(contact.position), id, ..*contact })
        }));
        true
    }
}

/// The distance by which a touch waits for its turn. A tie goes to the floor that held the pair before, and then to the
/// one that is least in the visitor's way.
#[inline]
fn turn_of(job: &Job, meeting: &Meeting, touch: &Touch) -> f32 {
    let (normal, distance) = (meeting.host.rotation.apply(touch.normal).to_f32(), touch.closest.distance);
    let is_old = |old: &super::Floor| (old.normal - normal * job.sign).length_squared() < 1e-8;
    let closing = f64::from(-job.relative.shift.dot(normal)).at_least(0.0) * job.travel.inverse_or_zero();
    (match touch.kind {
        // After all that touches, and in the order of depth.
        Kind::Sunk => job.touching * (1.0 + 1.0 / (1.0 - distance.negative_part())),
        Kind::Closest if job.request.old_floors.iter().any(is_old) => distance - job.flush,
        _ => distance + 0.25 * job.flush * closing,
    }) as f32
}
