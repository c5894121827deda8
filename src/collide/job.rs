//! What a caller asks of a collision, and the rules that follow from that for any two pieces.
//!
//! Soft contacts let shapes sink into each other, and a thin one may sink right through. So the visitor is first
//! *lifted* out of the overlaps that are known from the last step. There it is on the right side of everything, and the
//! lift is taken off the gaps afterwards.
//!
//! A speculative contact is a plane that the solver keeps the bodies from crossing. The plane between today's closest
//! features may lie across a way that is in fact clear. So where that is in doubt, the contact is taken at the time of
//! impact, if there is one, and its gaps are traced back to the present.

use super::facing::SKIN;
use super::motion::Twist;
use super::reduce::Reducer;
use super::{Closest, Collision, Contact, ConvexPair, Goal, Patch, PatchPoint, RelativeMotion, Transform};
use crate::math::{Point, Real, Vec3};

/// Surfaces that differ in height by less than this, in metres, are flush: for a body at rest, and for a fast one.
const FLUSH: [f32; 2] = [1e-4, 1e-3];
/// Between those, it is this share of a step's travel.
const FLUSH_SHARE: f32 = 0.02;
/// A pair that would clear by less than this share of its size may still be made to touch, or by this many metres.
const GRAZE_SHARE: f32 = 0.04;
const LEAST_GRAZE: f32 = 2e-3;
/// Pieces that are nearer than this, in metres, are touching, and the plane between them is the true one.
pub(super) const TOUCHING: f32 = 5e-4;
/// A point that lags behind a rolling rim by some angle drives it on like a slope of that angle. This many radians
/// leave the drive far below any rolling resistance.
const CURVED_LAG: f32 = 2e-5;
/// A blow at one end of a rod brings the other down this many times as fast as it came.
pub(super) const BLOW: f32 = 1.5;
/// Past this many radians, a point's velocity no longer bounds how far it gets.
const WIDE_TURN: f32 = 1.0;

/// A plane that the solver holds a pair to: B may come nearer to A along the normal by the gap, and no more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    pub normal: Vec3,
    pub gap: f32,
}

/// A point that carried load in the last step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bearing {
    /// As in `PatchPoint`.
    pub position: Vec3,
    pub id: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    /// Contacts this near are wanted even if they are not closing, in metres.
    pub margin: f32,
    /// About half the width of the thinner shape.
    pub size: f32,
    /// A turn of a radian counts as at least this many metres of `Collision::reuse`.
    pub lever: f32,
    pub relative: RelativeMotion,
    /// Whether the caller turns the contacts' planes with A, as for a wall that is driven.
    pub planes_turn: bool,
    /// The pair's own manifolds, with their gaps as the solver left them.
    pub old_floors: &'a [Floor],
    pub bearings: &'a [Bearing],
    /// Those of other pairs that hold the same two bodies apart, the surest first.
    pub floors: &'a [Floor],
}

impl Request<'_> {
    /// For shapes that stand still and have no past.
    pub fn within(margin: f32) -> Self {
        Request { margin, ..Request::default() }
    }

    /// The farthest that a point of one moves against the other.
    #[inline]
    pub fn travel(&self) -> f32 {
        self.relative.shift.length() + self.relative.turn
    }

    /// See `FLUSH`.
    #[inline]
    pub fn flush(travel: f32) -> f32 {
        (FLUSH_SHARE * travel).within(FLUSH[0], FLUSH[1])
    }

    #[inline]
    pub(super) fn graze(&self) -> f32 {
        (GRAZE_SHARE * self.size).at_least(LEAST_GRAZE)
    }

    /// How B must move for the cores to be clear of every old floor.
    #[inline]
    fn lift(&self, clearance: f32) -> Vec3 {
        // The second round mends what a later floor undid of an earlier one.
        let rounds = self.old_floors.iter().chain(self.old_floors.iter().take(self.old_floors.len().saturating_sub(1)));
        rounds.fold(Vec3::ZERO, |lift, floor| {
            lift + floor.normal * (clearance - floor.gap - floor.normal.dot(lift)).at_least(0.0)
        })
    }
}

/// A request in terms of the host and the lifted visitor. Points are in world axes from B's origin.
pub(super) struct Job<'a> {
    pub request: &'a Request<'a>,
    /// 1 if the host is A, and -1 if it is B.
    pub sign: f32,
    pub relative: RelativeMotion,
    pub twist: Twist,
    pub lift: Point,
    pub travel: f64,
    pub angle: f32,
    pub flush: f64,
    /// These allow for the lift. Nothing that is further than `reach` can come within the margin.
    pub margin: f64,
    pub reach: f64,
    pub touching: f64,
}

/// What the motion makes of two pieces.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Apart,
    /// The contact between their closest features will do.
    Near,
    /// That contact might stop a body that would miss.
    Doubtful,
}

/// The contacts that make one patch.
#[derive(Clone, Copy)]
pub(super) struct Sheet {
    /// From the host to the visitor, in the contacts' frame.
    pub normal: Point,
    /// The share of the motion at which they were taken.
    pub time: f64,
    pub rounding: [f32; 2],
    pub materials: [u16; 2],
    /// Whether there is surface between the contacts that may lie lower than they do.
    pub is_uneven: bool,
    /// Whether either core rolls here.
    pub is_curved: bool,
}

impl<'a> Job<'a> {
    /// `rounding` is that of both shapes together.
    #[inline]
    pub fn new(request: &'a Request, is_swapped: bool, rounding: f32) -> Self {
        let (sign, mut relative) =
            if is_swapped { (-1.0, request.relative.swapped()) } else { (1.0, request.relative) };
        let travel = request.travel();
        let flush = Request::flush(travel);
        let lift = request.lift(flush - 0.5 * rounding) * sign;
        relative.pivots[1] += lift;
        let lifted = lift.length();
        Job {
            request,
            sign,
            twist: relative.twist(),
            relative,
            lift: lift.to_f64(),
            travel: travel.into(),
            angle: relative.angle(),
            flush: flush.into(),
            margin: (request.margin + lifted).into(),
            reach: (request.margin + lifted + travel).into(),
            touching: (TOUCHING + lifted).into(),
        }
    }

    /// How far turning takes a point off its tangent in the step.
    #[inline]
    pub fn arc(&self) -> f64 {
        f64::from(0.5 * self.angle * self.relative.turn)
    }

    /// `twist` is in the pair's frame.
    #[inline]
    pub fn fate(&self, pair: &ConvexPair, closest: &Closest, twist: &Twist) -> Fate {
        let (gap, normal) = (closest.distance, closest.normal);
        if gap <= self.touching {
            return Fate::Near;
        }
        let moved = twist.at(closest.on_a);
        let closing = -moved.dot(normal);
        let share = if closing > gap { gap / closing } else { 1.0 };
        let aside = (moved + normal * closing).length() * share + self.arc();
        let fate = if aside < self.request.graze().into() { Fate::Near } else { Fate::Doubtful };
        if gap - closing.at_least(0.0) < self.margin {
            return fate;
        }
        if self.stays_clear(pair, closest, twist) { Fate::Apart } else { fate }
    }

    /// Whether a plane between two pieces keeps them out of the margin all through the step.
    #[inline]
    pub fn stays_clear(&self, pair: &ConvexPair, between: &Closest, twist: &Twist) -> bool {
        let normal = between.normal;
        if between.distance < self.margin || self.angle > WIDE_TURN {
            return false;
        }
        if self.relative.turn == 0.0 {
            return between.distance + twist.at(between.on_a).dot(normal) >= self.margin;
        }
        // The plane belongs to whichever piece has a face in it, so try it as fixed in each.
        let (tilt, opening) = (normal.cross(twist.angular), twist.linear.dot(normal));
        pair.lowest_of_b(normal + tilt).dot(normal + tilt) - f64::from(pair.b.rounding) + opening
            >= between.on_a.dot(normal) + self.margin
            || pair.a.core.support(normal - tilt).0.dot(normal - tilt) + f64::from(pair.a.rounding) - opening
                <= between.on_b().dot(normal) - self.margin
    }

    /// A search for an impact stops while the pieces are still apart, where their normal is well defined.
    pub fn impact_goal(&self) -> Goal {
        let half = f64::from(0.5 * TOUCHING);
        Goal { distance: half, ..Goal::touch(half) }
    }

    /// Whether the present contacts of two pieces that will miss can stay, in case something else drives them together.
    pub fn are_harmless(&self, contacts: &[Contact], normal: Point, twist: &Twist) -> bool {
        // Gravity is not in the prediction, and must not be enough to close them.
        let curving = if self.request.planes_turn { self.arc() } else { 0.0 };
        let stays_open = |contact: &Contact| curving - twist.at(contact.position).dot(normal) < 0.5 * contact.gap;
        contacts.iter().all(stays_open) && contacts.iter().any(|contact| contact.gap < self.margin)
    }

    /// The gap under which a contact with this normal, in world axes, is wanted.
    #[inline]
    pub fn reach_along(&self, normal: Point, time: f64) -> f64 {
        let closing = (-self.relative.shift.to_f64().dot(normal)).at_least(0.0);
        self.margin + (f64::from(BLOW) * closing + f64::from(self.relative.turn)) * (1.0 - time)
    }

    /// The bearings, in the frame of a host piece.
    pub fn bearings_in<'b>(&'b self, host: &'b Transform) -> impl Iterator<Item = (Point, u32)> + 'b {
        let pivot = self.relative.pivots[usize::from(self.sign > 0.0)];
        self.request.bearings.iter().map(move |bearing| (host.undo((pivot + bearing.position).to_f64()), bearing.id))
    }

    /// The patch of the best four contacts, in the caller's terms, and how far it may be reused.
    #[inline]
    fn patch(&self, sheet: &Sheet, frame: &Transform, contacts: &mut [Contact], reducer: &mut Reducer) -> (Patch, f32) {
        let normal = frame.rotation.apply(sheet.normal);
        let RelativeMotion { pivots, shift, spins, turn } = self.relative;
        let tilting = 0.5 * turn + (-shift.dot(normal.to_f32())).at_least(0.0);
        let (count, reuse) = reducer.keep_best(contacts, sheet, tilting, self.request);
        let reuse = if sheet.is_curved { reuse.at_most(CURVED_LAG * self.request.lever) } else { reuse };

        let Sheet { rounding, materials, time, .. } = *sheet;
        let mut patch = Patch { normal: normal.to_f32() * self.sign, rounding, materials, ..Patch::EMPTY };
        if self.sign < 0.0 {
            patch.rounding.reverse();
            patch.materials.reverse();
        }
        let (shift, lifted, mut deepest) = (shift.to_f64() * time, normal.dot(self.lift), f64::MAX);
        for contact in &contacts[..count] {
            let on_visitor = frame.apply(contact.position);
            let levers =
                [on_visitor - normal * contact.gap - pivots[0].to_f64(), on_visitor - shift - pivots[1].to_f64()];
            let mut gap = contact.gap - lifted;
            if time > 0.0 {
                let swing = |side: usize| spins[side].to_f64().cross(levers[side]) * time;
                let opened = (shift + swing(1) - swing(0)).dot(normal);
                gap -= opened;
                // A point that is moving away, or lies beside the meeting, started behind this plane though it touched
                // nothing.
                if gap < if opened > 0.0 { 0.0 } else { -lifted.abs() - SKIN } {
                    continue;
                }
                if gap < deepest {
                    (deepest, patch.slide) = (gap, (shift - normal * opened).to_f32() * self.sign);
                }
            }
            let position = levers[usize::from(self.sign > 0.0)].to_f32();
            patch.points[patch.count] = PatchPoint { position, gap: gap as f32, id: contact.id };
            patch.count += 1;
        }
        (patch, reuse)
    }
}

impl Collision {
    /// Adds the patch of `self.contacts`, which are in `frame`.
    #[inline]
    pub(super) fn add_patch(&mut self, job: &Job, sheet: &Sheet, frame: &Transform) {
        let (patch, reuse) = job.patch(sheet, frame, &mut self.contacts, &mut self.reducer);
        if patch.count > 0 {
            self.patches.push(patch);
            self.reuse = reuse.at_most(self.reuse);
        }
    }
}
