//! The contact of two convex shapes.

use super::boxes::Found;
use super::job::{Fate, Job, Sheet};
use super::transform::unit;
use super::{Closest, Collision, ConvexPair, Course, MovingPair, PairCache, Request, Separation, Transform, boxes};
use crate::api::NO_MATERIAL;
use crate::geometry::Convex;
use crate::math::{Point, Quat, Vec3};

impl Collision {
    #[inline(never)]
    pub(super) fn collide_convex(
        &mut self,
        [a, b]: [Convex; 2],
        rotations: [Quat; 2],
        b_from_a: Vec3,
        request: &Request,
        cache: &mut PairCache,
    ) -> Separation {
        let job = Job::new(request, false, a.rounding + b.rounding);
        let rotations = [unit(rotations[0]), unit(rotations[1])];
        let host = Transform { rotation: rotations[0].to_matrix(), position: -b_from_a.to_f64() };
        let rotation = (rotations[0].inverse() * rotations[1]).to_matrix();
        let pair = ConvexPair { a, b, b_in_a: &Transform { rotation, position: host.undo(job.lift) } };

        self.contacts.clear();
        let twist = job.twist.in_frame(&host);
        let shortcut = boxes::meet(&pair, &job, &twist, &mut self.contacts).inspect(|_| *cache = PairCache::default());
        let closest = shortcut.map_or_else(|| pair.nearest(job.reach, cache, &mut self.polytope), |found| found.0);
        let axis = host.rotation.apply(closest.normal);
        let separation = Separation { axis: axis.to_f32(), distance: (closest.distance - axis.dot(job.lift)) as f32 };
        if closest.distance >= job.reach || matches!(shortcut, Some((_, Found::Bound))) {
            return separation;
        }
        let fate = job.fate(&pair, &closest, &twist);
        if fate == Fate::Doubtful {
            let courses =
                [job.relative.course(0, rotations[0], host.position), job.relative.course(1, rotations[1], job.lift)];
            if self.collide_at_impact(&job, [a, b], &courses, *cache) || closest.distance >= job.margin {
                return separation;
            }
        }
        if fate != Fate::Apart {
            let is_uneven =
                !matches!(shortcut, Some((_, Found::Contacts))) && self.clip(&job, &pair, &closest, &host, 0.0);
            if fate == Fate::Near || job.are_harmless(&self.contacts, closest.normal, &twist) {
                self.add_patch(&job, &sheet(&pair, closest.normal, 0.0, is_uneven), &host);
            }
        }
        separation
    }

    /// Returns whether there is an impact.
    #[inline(never)]
    fn collide_at_impact(&mut self, job: &Job, [a, b]: [Convex; 2], courses: &[Course; 2], cache: PairCache) -> bool {
        self.is_fleeting = true;
        let moving = MovingPair { pieces: [a, b], courses: courses.each_ref() };
        let impact = moving.first_impact_from(cache, 1.0, job.impact_goal(), &mut self.polytope);
        if !impact.is_hit || impact.closest.distance > job.request.graze().into() {
            return false;
        }
        let (host, b_in_a) = (courses[0].placed_at(impact.time), &courses[0].view_of(&courses[1], impact.time));
        let pair = ConvexPair { a, b, b_in_a };
        self.contacts.clear();
        let is_uneven = self.clip(job, &pair, &impact.closest, &host, impact.time);
        self.add_patch(job, &sheet(&pair, impact.closest.normal, impact.time, is_uneven), &host);
        true
    }

    /// Appends the contacts around the closest points, and returns whether their faces are uneven.
    #[inline]
    pub(super) fn clip(
        &mut self,
        job: &Job,
        pair: &ConvexPair,
        closest: &Closest,
        host: &Transform,
        time: f64,
    ) -> bool {
        let reach = job.reach_along(host.rotation.apply(closest.normal), time);
        self.clipper.contacts(pair, closest, reach, job.bearings_in(host), &mut self.contacts)
    }
}

#[inline]
pub(super) fn sheet(pair: &ConvexPair, normal: Point, time: f64, is_uneven: bool) -> Sheet {
    let in_b = || pair.b_in_a.rotation.apply_transposed(-normal);
    let rounding = [pair.a.rolling_radius(|| normal), pair.b.rolling_radius(in_b)];
    let is_curved = pair.a.core.is_curved_at(|| normal) || pair.b.core.is_curved_at(in_b);
    Sheet { normal, time, rounding, materials: [NO_MATERIAL; 2], is_uneven, is_curved }
}
