//! Follows one body along the way that it came, and finds where it should have ended.

use super::obstacles::{Against, Search, TimeOfImpact};
use super::path::{self, Leg};
use super::{CorrectedPose, SweepRequest, Threat};
use crate::api::{ContactFilter, EVENT_SENSOR_ENTER, EVENT_SENSOR_LEAVE, Velocity};
use crate::broad::BroadPhase;
use crate::collide::{Course, Polytope};
use crate::math::{Point, Real, Vec3};
use crate::narrow;
use crate::state::{HAS_BEGUN, State};

/// A body that is stopped goes on toward its end along this many more surfaces, which is as many as make a corner.
const SLIDES: usize = 3;

/// Scratch memory.
#[derive(Default)]
pub(super) struct CcdContext {
    sensors: Vec<[u32; 2]>,
    obstacles: Vec<u32>,
    polytope: Polytope,
}

/// Where a sweep stopped a body, and where that ended after sliding.
struct Detour {
    stop: Course,
    /// The share of the step at which it was stopped, and by which body.
    when: f64,
    obstacle: u32,
    end: Course,
    /// The obstacle's normal, if the body's centre was stopped in spite of a contact with it.
    failed_contact: Option<Point>,
}

impl CcdContext {
    /// Nothing if the body stays where the solver left it.
    ///
    /// Each class of obstacle has the last word over those before it, so a body that one pushes aside stays inside the
    /// level.
    pub fn follow(
        &mut self,
        state: &State,
        broad: &BroadPhase,
        filter: Option<&ContactFilter>,
        due: &SweepRequest,
        threats: &[Threat],
    ) -> Option<CorrectedPose> {
        let motion = &state.motions[due.motion];
        let (body, origin) = (motion.body, state.centre_of_mass(motion.body));
        let threats = &threats
            [threats.partition_point(|it| it[0] < due.motion)..threats.partition_point(|it| it[0] <= due.motion)];
        let CcdContext { sensors, obstacles, polytope } = self;
        let mut search = Search { state, broad, filter, body, origin, threats, sensors, obstacles, polytope };

        let chord = path::last_course(state, body, origin);
        let whole = |course: Course| [Leg { course, times: [0.0, 1.0] }];
        let (straight, start) = (whole(chord), path::place_at(&chord, 0.0));
        let bent = due.predicted.and_then(|before| path::bent(&chord, before, state.travel[due.motion as usize].next));
        let legs = bent.as_ref().map_or(&straight[..], |legs| legs);

        let pushed = if motion.settings.is_bullet { search.detour(legs, Against::Light) } else { None };
        let mut detour = match &pushed {
            Some(pushed) => search.detour(&whole(path::between(&start, &pushed.end)), Against::Heavy),
            None => search.detour(legs, Against::Heavy),
        };
        if let Some(Detour { stop, when, obstacle, end, .. }) = detour.as_mut() {
            for class in [Against::Immovable, Against::Static] {
                let rest = Leg { course: path::between(stop, end), times: [*when, 1.0] };
                if !class.holds(state, motion, state.bodies[*obstacle].active_motion())
                    && let Some(crushed) = search.detour(&[rest], class)
                {
                    (*obstacle, *end) = (crushed.obstacle, crushed.end);
                }
            }
        }
        let detour = detour.or(pushed);
        match &detour {
            Some(Detour { stop, end, .. }) => {
                let ends = [(&start, stop, [0.0, 0.5]), (stop, end, [0.5, 1.0])];
                search.keep_met_sensors(&ends.map(|(from, to, times)| Leg { course: path::between(from, to), times }));
            }
            None => search.keep_met_sensors(legs),
        }
        detour.map(|Detour { end, obstacle, failed_contact, .. }| {
            let braking = failed_contact.map_or(Vec3::ZERO, |normal| {
                let Velocity { linear, angular } = state.motions[state.bodies[obstacle].active_motion()].velocity;
                let carried = linear + angular.cross((origin + end.pivot - state.centre_of_mass(obstacle)).to_f32());
                normal.to_f32() * (carried - motion.velocity.linear).dot(normal.to_f32()).at_least(0.0)
            });
            CorrectedPose { motion: due.motion, place: end, braking }
        })
    }

    /// Reports the sensors that a bullet has both entered and left since they were last looked at.
    pub fn report_crossings(&mut self, state: &mut State) {
        for colliders in self.sensors.drain(..) {
            let has_begun = state.pair_of(colliders).is_some_and(|pair| state.events.note(pair) & HAS_BEGUN != 0);
            if !has_begun && !narrow::senses(state, colliders, &mut self.polytope) {
                let events = [EVENT_SENSOR_ENTER, EVENT_SENSOR_LEAVE].map(|kind| state.event(kind, colliders));
                state.events.pending.extend(events);
            }
        }
    }
}

impl Search<'_> {
    /// Nothing if the way is clear. A body that is stopped rides on its obstacle to the end of the step, and then
    /// slides as near to its own end as it can. At a surface that it had no contact with, it stays for the next step to
    /// solve the impact, unless it has joints, which that would open.
    fn detour(&mut self, legs: &[Leg], against: Against) -> Option<Detour> {
        let (leg, TimeOfImpact { time, normal, body, had_speculative_contact, is_of_centre }) =
            legs.iter().find_map(|leg| Some((leg, self.time_of_impact(leg, against)?)))?;
        let (stop, goal) = (path::place_at(&leg.course, time), path::place_at(&legs.last()?.course, 1.0));
        let when = leg.times[0] + (leg.times[1] - leg.times[0]) * time;
        let carrier = path::during(&path::last_course(self.state, body, self.origin), [when, 1.0]);
        let (mut end, mut normal) = (path::carried(&stop, &carrier), carrier.turn(1.0).rotate(normal));
        let is_immovable = !self.state.motions[self.state.bodies[body].active_motion()].is_dynamic;
        let failed_contact = (had_speculative_contact && is_of_centre && is_immovable).then_some(normal);
        let mut way = path::between(&end, &goal);
        let is_jointed = self.state.is_jointed(self.body);
        for slide in 0..if had_speculative_contact || is_jointed { SLIDES } else { 0 } {
            let closing = (-way.shift.dot(normal)).at_least(0.0);
            // One that bounced off by itself or has joints keeps its turn, unless that is what stops it.
            let spin =
                if slide == 0 && (closing == 0.0 || is_of_centre || is_jointed) { way.spin } else { Point::zero() };
            way = Course { shift: way.shift + normal * closing, spin, ..end };
            let next = self.time_of_impact(&Leg { course: way, times: [1.0, 1.0] }, against);
            end = path::place_at(&way, next.as_ref().map_or(1.0, |next| next.time));
            let Some(next) = next.filter(|next| next.had_speculative_contact) else { break };
            (normal, way.shift) = (next.normal, way.shift * (1.0 - next.time));
        }
        Some(Detour { stop, when, obstacle: body, end, failed_contact })
    }
}
