//! Looks at the watched pairs, and reports those that begin or cease to touch, and hits.

use crate::api::{EVENT_HIT, EVENT_SLEEP, EVENT_WAKE, Event, NO_INDEX, WorldDef};
use crate::collide::{Course, MovingShapes, Polytope};
use crate::geometry::Shape;
use crate::math::{Point, Quat, Real, Vec3};
use crate::state::{FrictionCache, HAS_BEGUN, IS_SENSOR, Levers, Manifold, REPORTS_CONTACT, REPORTS_HITS, State};

/// Colliders touch from the first gap until the second, in metres. The difference keeps events from flickering.
pub(crate) const TOUCHING: [f32; 2] = [1e-3, 5e-3];
/// The same for a sensor.
const SENSING: [f64; 2] = [0.0, 1e-3];

/// How far around a contact its child is looked for, in metres: first nearby, and then as far as a step may have turned
/// it.
const CHILD_SEARCHES: [f64; 3] = [0.02, 0.5, 1e3];

/// A manifold that was closing fast when the step began.
struct Approach {
    pair: u32,
    manifold: u32,
    speed: f32,
}

#[derive(Default)]
pub(crate) struct Watch {
    approaches: Vec<Approach>,
    polytope: Polytope,
}

impl Watch {
    /// Before the solver changes the velocities.
    pub fn find_approaches(&mut self, state: &State, hit_speed: f32) {
        if !state.events.is_watching() {
            return;
        }
        for &pair in state.active_pairs.iter().filter(|&&pair| state.events.note(pair) & REPORTS_HITS != 0) {
            for manifold in state.manifolds_of(pair) {
                let speed = closing_speed(state, pair, &state.manifolds[manifold]);
                if speed > hit_speed {
                    self.approaches.push(Approach { pair, manifold, speed });
                }
            }
        }
    }

    /// After the solver. A pair has one hit, at the fastest manifold that took an impulse.
    pub fn report_hits(&mut self, state: &mut State) {
        for approaches in self.approaches.chunk_by(|a, b| a.pair == b.pair) {
            let impulse =
                |approach: &Approach| FrictionCache::from(state.manifolds[approach.manifold].friction_cache.0).impulse;
            let struck = approaches.iter().filter(|approach| impulse(approach) > 0.0);
            let Some(fastest) = struck.reduce(|a, b| if b.speed > a.speed { b } else { a }) else { continue };
            let (colliders, manifold) = (state.pairs[fastest.pair].colliders, &state.manifolds[fastest.manifold]);
            let lever = Levers::from(manifold.levers.0).0[0];
            let [child_a, child_b] = children_at(state, fastest.pair, manifold, manifold.deepest(), &mut self.polytope);
            let event = Event {
                child_a,
                child_b,
                position: state.centre_of_mass(state.colliders[colliders[0]].body) + lever.to_f64(),
                normal: manifold.normal(),
                speed: fastest.speed,
                impulse: approaches.iter().map(impulse).sum(),
                material_a: manifold.materials[0].into(),
                material_b: manifold.materials[1].into(),
                ..state.event(EVENT_HIT, colliders)
            };
            state.events.pending.push(event);
        }
        self.approaches.clear();
    }

    /// Once the bodies are where the step leaves them.
    pub fn report_touches(&mut self, state: &mut State) {
        if state.events.is_watching() {
            (0..state.active_pairs.len()).for_each(|slot| self.look_at(state, state.active_pairs[slot]));
            (0..state.events.idled.len()).for_each(|slot| self.look_at(state, state.events.idled[slot]));
        }
        state.events.idled.clear();
    }

    #[inline]
    fn look_at(&mut self, state: &mut State, pair: u32) {
        let note = state.events.note(pair);
        let has_begun = usize::from(note & HAS_BEGUN != 0);
        if note & IS_SENSOR != 0 {
            let colliders = state.pairs[pair].colliders;
            let distance = if note & REPORTS_CONTACT != 0 { TOUCHING[has_begun].into() } else { SENSING[has_begun] };
            let is_inside = !state.ignored.contains(colliders)
                && standing(state, colliders, |shapes| shapes.are_within(distance, &mut self.polytope));
            state.set_touching(pair, is_inside, |state| match has_compound(state, colliders) {
                true => standing(state, colliders, |shapes| shapes.nearest_children(distance, &mut self.polytope)),
                false => [NO_INDEX; 2],
            });
        } else if note & REPORTS_CONTACT != 0 {
            let touching = state.manifolds_of(pair).find(|&manifold| {
                let manifold = &state.manifolds[manifold];
                manifold.gap(manifold.deepest()) <= TOUCHING[has_begun]
                    || FrictionCache::from(manifold.friction_cache.0).impulse > 0.0
            });
            let colliders = state.pairs[pair].colliders;
            let swept = state.character_touching(colliders).map(|(_, character)| {
                colliders.map(|it| {
                    character.contact_with(state.colliders.handle(it)).map_or(NO_INDEX, |contact| contact.child)
                })
            });
            state.set_touching(pair, touching.is_some() || swept.is_some(), |state| match touching {
                Some(manifold) => {
                    let manifold = &state.manifolds[manifold];
                    children_at(state, pair, manifold, manifold.deepest(), &mut self.polytope)
                }
                None => swept.unwrap_or([NO_INDEX; 2]),
            });
        }
    }
}

/// Asks something of two colliders as they now stand.
fn standing<T>(state: &State, colliders: [u32; 2], ask: impl FnOnce(MovingShapes) -> T) -> T {
    let poses = colliders.map(|collider| state.collider_pose(collider));
    let courses = poses.map(|pose| Course::straight(pose.rotation, pose.position - poses[1].position, Point::zero()));
    let shapes = colliders.map(|collider| state.colliders[collider].shape());
    ask(MovingShapes { shapes, courses: courses.each_ref() })
}

/// Whether a sensor and another collider overlap as they now stand.
pub(crate) fn senses(state: &State, colliders: [u32; 2], scratch: &mut Polytope) -> bool {
    standing(state, colliders, |shapes| shapes.are_within(SENSING[0], scratch))
}

fn has_compound(state: &State, colliders: [u32; 2]) -> bool {
    colliders.iter().any(|&collider| matches!(state.colliders[collider].shape(), Shape::Compound(_)))
}

/// The child of each collider that a point of their manifold is on. A manifold may span many, so this is found when
/// asked.
pub(crate) fn children_at(
    state: &State,
    pair: u32,
    manifold: &Manifold,
    point: usize,
    scratch: &mut Polytope,
) -> [u32; 2] {
    let (Levers(levers), pair) = (Levers::from(manifold.levers.0), &state.pairs[pair]);
    [0, 1].map(|side| {
        let record = &state.colliders[pair.colliders[side]];
        let Shape::Compound(_) = record.shape() else { return NO_INDEX };
        let lever = levers[side] + manifold.lever_to(point, &manifold.normal().tangents()) - levers[1];
        // Levers do not turn with their bodies.
        let motion = pair.motions[side];
        let lever = if state.is_awake(motion) { state.motions[motion].last_turn.rotate(lever) } else { lever };
        let pose = state.collider_pose(pair.colliders[side]);
        let place = state.centre_of_mass(record.body) + lever.to_f64() - pose.position;
        let courses = [(pose.rotation, Point::zero()), (Quat::IDENTITY, place)];
        let courses = courses.map(|(rotation, position)| Course::straight(rotation, position, Point::zero()));
        let shapes =
            MovingShapes { shapes: [record.shape(), &Shape::Sphere { radius: 0.0 }], courses: courses.each_ref() };
        let mut searches = CHILD_SEARCHES.into_iter().map(|distance| shapes.nearest_children(distance, scratch)[0]);
        searches.find(|&child| child != NO_INDEX).unwrap_or(NO_INDEX)
    })
}

/// Reports each dynamic body that is not as it was last said to be.
pub(crate) fn report_sleep(state: &mut State, settings: &WorldDef) {
    for slot in 0..state.events.stirred.len() {
        let index = state.events.stirred[slot];
        let (is_asleep, motion) = (!state.is_awake(index), &mut state.motions[index]);
        let body = &state.bodies[motion.body];
        if !(motion.is_dynamic && body.is_enabled) {
            continue;
        }
        if std::mem::replace(&mut motion.was_asleep, is_asleep) != is_asleep && settings.report_sleep == 1 {
            state.events.pending.push(Event {
                kind: if is_asleep { EVENT_SLEEP } else { EVENT_WAKE },
                body_a: state.bodies.handle(motion.body),
                user_data_a: body.user_data,
                ..Event::default()
            });
        }
    }
    state.events.stirred.clear();
}

/// That of the point which would touch first.
fn closing_speed(state: &State, pair: u32, manifold: &Manifold) -> f32 {
    let (normal, Levers(levers)) = (manifold.normal(), Levers::from(manifold.levers.0));
    let [a, b] = state.pairs[pair].motions.map(|motion| state.motions[motion].velocity);
    let tangents = normal.tangents();
    let (mut soonest, mut speed) = (f32::INFINITY, 0.0);
    for point in 0..usize::from(manifold.count) {
        let offset: Vec3 = manifold.lever_to(point, &tangents) - levers[1];
        let velocities =
            [a.linear + a.angular.cross(levers[0] + offset), b.linear + b.angular.cross(levers[1] + offset)];
        let closing = (velocities[0] - velocities[1]).dot(normal);
        // Points that already touch tie on their gap, and the faster wins.
        let time = manifold.gap(point).at_least(TOUCHING[0]) / closing;
        if closing > 0.0 && time < soonest {
            // A point that was already being braked had its hit in the last step.
            let has_hit = manifold.force(point) > 0.0 && manifold.gap(point) > 0.0;
            (soonest, speed) = (time, if has_hit { 0.0 } else { closing });
        }
    }
    speed
}
