//! Finds what first stands in a body's way.

use super::path::{self, Leg};
use super::{SAFE_SHARE, Threat, is_far_heavier, sinking, yields};
use crate::api::ContactFilter;
use crate::broad::BroadPhase;
use crate::collide::{Course, Goal, MovingShapes, Polytope, Strike};
use crate::math::{Aabb, Point, Real, both};
use crate::narrow::{self, Meeting};
use crate::state::{IS_SENSOR, MotionState, STILL, State};

/// Putting a body back opens its joints for a step, which shows more than an overlap. So it may sink by this share of
/// its inner radius, which keeps its core outside. In 360 falls down stairs, that cut the gap which nine in ten stay
/// under from as much as 55 mm to 8.
const JOINTED_SINKING_SHARE: f32 = 0.75;
/// A stop is on the surface of a contact if their normals are within this cosine, about 45 degrees.
const SAME_SURFACE: f32 = 0.7;

/// Classes of obstacles. But for the first, each holds those after it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Against {
    /// The dynamic bodies that only a bullet yields to.
    Light,
    /// All the others.
    Heavy,
    /// Kinematic and static bodies.
    Immovable,
    Static,
}

impl Against {
    /// Whether an obstacle with this motion state is of the class, for a body with `own`.
    pub fn holds(self, state: &State, own: &MotionState, obstacle: u32) -> bool {
        // A sleeper cannot give way until the next step.
        let is_heavy = || is_far_heavier(&state.motions[obstacle], own) || !state.is_awake(obstacle);
        match self {
            Against::Light => !is_heavy(),
            Against::Heavy => is_heavy(),
            Against::Immovable => !state.motions[obstacle].is_dynamic,
            Against::Static => obstacle == STILL,
        }
    }
}

pub(super) struct TimeOfImpact {
    /// The share of the leg.
    pub time: f64,
    /// From the obstacle to the body.
    pub normal: Point,
    pub body: u32,
    /// Whether the solver had a contact there, and so has dealt with the impact.
    pub had_speculative_contact: bool,
    /// As in `Strike`.
    pub is_of_centre: bool,
}

pub(super) struct Search<'a> {
    pub state: &'a State,
    pub broad: &'a BroadPhase,
    pub filter: Option<&'a ContactFilter>,
    pub body: u32,
    /// What the courses are measured from.
    pub origin: Point,
    pub threats: &'a [Threat],
    /// Gains each sensor near a bullet's way, with the bullet's collider.
    pub sensors: &'a mut Vec<[u32; 2]>,
    /// Scratch memory.
    pub obstacles: &'a mut Vec<u32>,
    pub polytope: &'a mut Polytope,
}

/// A box around all of a collider's way, on a body that takes this course.
fn swept_bounds(state: &State, collider: u32, course: &Course, origin: Point) -> Aabb {
    let record = &state.colliders[collider];
    let own = course.carry(record.frame());
    let swing = (course.spin.length() as f32).at_most(2.0) * state.motions[state.bodies[record.body].motion].core_reach;
    record
        .shape()
        .bounds(own.rotation.to_f32())
        .padded(swing)
        .swept(course.shift.to_f32())
        .placed_at(origin + own.position)
}

/// Lists the bodies that yield to this one, and that it may have passed through on a way that was not predicted.
pub(super) fn find_threats(state: &State, broad: &BroadPhase, index: u32, threats: &mut Vec<Threat>) {
    let (motion, travel) = (&state.motions[index], &state.travel[index as usize]);
    let origin = state.centre_of_mass(motion.body);
    let course = path::last_course(state, motion.body, origin);
    for own in state.colliders_of(motion.body).filter(|&own| state.colliders[own].is_present) {
        broad.moving_overlaps(
            &swept_bounds(state, own, &course, origin),
            state.colliders[own].settings.mask,
            |other| {
                let victim = state.bodies[state.colliders[other].body].active_motion();
                let (record, way) = (&state.motions[victim], travel.last - state.travel[victim as usize].last);
                let is_threat = victim != index
                    && yields(record, motion)
                    && way.length() + travel.last_turn > SAFE_SHARE * record.inner_radius;
                threats.extend(is_threat.then_some([victim, own]));
                true
            },
        );
    }
}

impl Search<'_> {
    /// The first time at which a leg sinks the body into something too far.
    pub fn time_of_impact(&mut self, leg: &Leg, against: Against) -> Option<TimeOfImpact> {
        let (state, mut first) = (self.state, None::<TimeOfImpact>);
        let motion = &state.motions[state.bodies[self.body].motion];
        for own in state.colliders_of(self.body).filter(|&own| state.colliders[own].is_present) {
            self.find_obstacles(own, &leg.course, against);
            for index in 0..self.obstacles.len() {
                let other = self.obstacles[index];
                let obstacle = state.bodies[state.colliders[other].body].active_motion();
                let is_of_class = against.holds(state, motion, obstacle);
                if !is_of_class && against != Against::Light {
                    continue;
                }
                match state.pairing([other, own]) {
                    Some((colliders, IS_SENSOR)) if against == Against::Light => self.sensors.push(colliders),
                    Some((_, note)) if is_of_class && note & IS_SENSOR == 0 => {
                        // Among dynamic bodies the solver is left to it, unless the centre would pass.
                        let share = match motion.settings.is_bullet {
                            false if state.motions[obstacle].is_dynamic => 1.0,
                            false if motion.is_jointed() => JOINTED_SINKING_SHARE,
                            _ => 0.0,
                        };
                        // What is thin is lost to a mesh once it is inside.
                        let thickness = match state.colliders[own].shape().is_solid() {
                            true => motion.inner_radius,
                            false => motion.inner_radius.at_most(state.colliders[other].shape().inner_radius()),
                        };
                        let depth = sinking(thickness).at_least(share * thickness);
                        let until = first.as_ref().map_or(1.0, |stop| stop.time);
                        first = self.impact_of([other, own], leg, until, depth.into()).or(first);
                    }
                    _ => {}
                }
            }
        }
        first
    }

    /// In order of id, so that the shape of a tree never shows. The boxes of moving bodies are already where those
    /// ended, so they are also found by their pairs and threats.
    fn find_obstacles(&mut self, own: u32, course: &Course, against: Against) {
        let (state, record) = (self.state, &self.state.colliders[own]);
        let (bounds, obstacles) = (swept_bounds(state, own, course, self.origin), &mut *self.obstacles);
        obstacles.clear();
        let list = |other: u32| {
            obstacles.push(other);
            true
        };
        if against == Against::Static {
            self.broad.static_overlaps(&bounds, record.settings.mask, list);
        } else {
            self.broad.overlaps(&bounds, record.settings.mask, list);
            let moving =
                state.pairs.edges(record.first_pair).filter(|edge| state.pairs[edge.item()].motions[0] != STILL);
            obstacles.extend(moving.map(|edge| state.pairs[edge.item()].colliders[edge.other_side()]));
            obstacles.extend(self.threats.iter().map(|&[_, collider]| collider));
        }
        obstacles.sort_unstable();
        obstacles.dedup();
    }

    fn impact_of(&mut self, colliders: [u32; 2], leg: &Leg, until: f64, depth: f64) -> Option<TimeOfImpact> {
        let (state, filter, origin) = (self.state, self.filter, self.origin);
        if state.is_muted(colliders) {
            return None;
        }
        let mut is_solid = |strike: &Strike| {
            let meeting = Meeting {
                colliders,
                materials: strike.materials,
                position: origin + strike.position,
                normal: strike.normal.to_f32(),
                gap: strike.distance as f32,
                is_from_outside: strike.distance > -1.1 * depth,
            };
            narrow::judge(state, &meeting, filter).is_some()
        };
        let (shapes, courses) =
            (colliders.map(|collider| state.colliders[collider].shape()), self.courses(colliders, leg));
        let moving = MovingShapes { shapes, courses: courses.each_ref() };
        let strike = moving.first_strike(until, Goal::sink(depth), self.polytope, &mut is_solid)?;
        let had_speculative_contact = state.pair_of(colliders).is_some_and(|pair| {
            let normal = strike.normal.to_f32() * if state.pairs[pair].colliders == colliders { 1.0 } else { -1.0 };
            state.manifolds_of(pair).any(|manifold| state.manifolds[manifold].normal().dot(normal) > SAME_SURFACE)
        });
        Some(TimeOfImpact {
            time: strike.time,
            normal: strike.normal,
            body: state.colliders[colliders[0]].body,
            had_speculative_contact,
            is_of_centre: strike.is_of_centre,
        })
    }

    /// Keeps the sensors that are met on these legs.
    pub fn keep_met_sensors(&mut self, legs: &[Leg]) {
        self.sensors.sort_unstable();
        self.sensors.dedup();
        for index in (0..self.sensors.len()).rev() {
            let (state, colliders) = (self.state, self.sensors[index]);
            let shapes = colliders.map(|collider| state.colliders[collider].shape());
            // One that starts inside was either reported before, or has only just been put there.
            let goal = Goal { distance: -1e-5, ..Goal::touch(1e-5) };
            let is_met = legs.iter().any(|leg| {
                let courses = self.courses(colliders, leg);
                let moving = MovingShapes { shapes, courses: courses.each_ref() };
                moving.first_strike(1.0, goal, self.polytope, &mut |_| true).is_some()
            });
            if !is_met || state.ignored.contains(colliders) {
                self.sensors.remove(index);
            }
        }
    }

    /// Those of two colliders while the body is on a leg.
    fn courses(&self, colliders: [u32; 2], leg: &Leg) -> [Course; 2] {
        both(colliders, |collider| {
            let record = &self.state.colliders[collider];
            match record.body == self.body {
                true => leg.course,
                false => path::during(&path::last_course(self.state, record.body, self.origin), leg.times),
            }
            .carry(record.frame())
        })
    }
}
