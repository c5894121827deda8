//! Collides one pair. It only reads the state, so pairs can be examined in any order.

use super::manifolds::{Cache, Touch};
use super::surfaces::{self, Meeting};
use super::{MARGIN, Outlook};
use crate::api::COLLIDER_CALLBACK;
use crate::collide::{Bearing, Collision, Floor, Motion, PairCache, Placed, Request, SKIN};
use crate::geometry::{LEVEL_SLOPE, Shape};
use crate::math::{Point, Pose, Real, Vec3, both};
use crate::state::{ColliderRecord, IS_SENSOR, Manifold, Pair, Recycling, State, Tread};
use std::f32::consts::TAU;
use std::ops::Range;

/// A manifold is reused until its bodies have moved by this share of the thinner one's inner radius. The idea is Box3D's
/// contact recycling. Then it has moved by no more than the margin, so a point that was too far cannot have come to touch.
const REUSE_SHARE: f32 = 0.07;
/// The same for one or two points between shapes with corners, which may lack a point that is just past a rim.
const BRIEF_REUSE_SHARE: f32 = 0.02;
/// A reused lever lags, and a pendulum whose pull lags swings up to about that distance. So a body that can rock on the
/// ground reuses its manifold over only this many metres, which is less than keeps it awake.
const ROCKING_LAG: f32 = 5e-5;
/// A mesh on a dynamic body is held this many metres off all else, which is more than a contact sags. Two triangles that have
/// crossed cannot tell which way is out.
const MESH_SKIN: f32 = 0.5 * SKIN as f32;
/// A sleeping body wakes if an edit makes it overlap something by this share of the margin.
const WAKING_OVERLAP: f32 = 0.25;
/// Past this many radians in a step, no plane stands for a surface, and the sweep after the solver has to.
const WIDEST_CARRY: f32 = 0.5;

/// What colliding a pair has found, before the cache is told.
pub(super) struct Outcome {
    pub pair: u32,
    pub slack: f32,
    /// Where the bodies are. It has no distance yet.
    pub place: Recycling,
    pub axis: Vec3,
    pub cache: PairCache,
    /// Where its touches are kept while it waits at a seam.
    pub touches: Range<u32>,
    /// Whether an edit has made the two overlap, or one carries the other along.
    pub wakes: bool,
    /// Whether the step could take one side right through the other, should its contacts fail.
    pub is_fast: bool,
}

#[derive(Default)]
pub(super) struct Examiner {
    collision: Collision,
    /// Those of the last pair, for the caller to empty.
    pub touches: Vec<Touch>,
    /// What the pair's old manifolds say.
    old_floors: Vec<Floor>,
    bearings: Vec<Bearing>,
    floors: Vec<Floor>,
}

#[inline]
pub(super) fn floor_of(manifold: &Manifold) -> Floor {
    Floor { normal: manifold.normal(), gap: manifold.gap(manifold.deepest()) }
}

#[inline]
fn place_of(state: &State, pair: &Pair) -> Recycling {
    let bodies = both(pair.colliders, |collider| state.colliders[collider].body);
    let offset = state.centre_of_mass(bodies[1]) - state.centre_of_mass(bodies[0]);
    Recycling::new(offset, both(bodies, |body| state.bodies[body].pose.rotation), 0.0)
}

/// Slack is charged for the way travelled. This gives a touching pair back what it spent on going to and fro, and
/// returns whether its manifolds then last through the coming step.
#[inline]
pub(super) fn recycle(state: &State, mut cache: Cache, index: u32) -> bool {
    let pair = &cache.pairs[index];
    let [a, b] = both(pair.movers, |mover| &state.travel[mover as usize]);
    let coming = (a.next - b.next).length() + a.next_turn + b.next_turn;
    let Some(Manifold { recycling, .. }) = cache.manifolds_of(pair).next() else { return false };
    if cache.key.is_global || pair.slack <= Pair::OVERDRAWN || coming >= recycling.distance {
        return false;
    }
    let reaches = both(pair.movers, |mover| state.movers[mover].core_reach);
    let slack = recycling.distance - recycling.moved_by(&place_of(state, pair), reaches);
    cache.pairs[index].slack = slack;
    slack > coming
}

impl Examiner {
    /// It comes before `examine`, with the pair's manifolds.
    #[inline]
    pub fn recall<'a>(&mut self, manifolds: impl Iterator<Item = &'a Manifold>) {
        self.old_floors.clear();
        self.bearings.clear();
        for manifold in manifolds {
            self.old_floors.push(floor_of(manifold));
            let tangents = manifold.normal().tangents();
            let loaded = (0..usize::from(manifold.count)).filter(|&point| manifold.force(point) > 0.0);
            self.bearings.extend(
                loaded.map(|point| Bearing { position: manifold.lever_to(point, &tangents), id: manifold.ids[point] }),
            );
        }
    }

    /// `floors` are those of other pairs, which may hide this one's edges.
    #[inline(never)]
    pub fn examine(
        &mut self,
        state: &State,
        (index, pair): (u32, &Pair),
        floors: &[Floor],
        outlook: &Outlook,
    ) -> Outcome {
        let is_stale = pair.slack == Pair::STALE;
        let mut outcome = Outcome {
            pair: index,
            slack: Pair::MUTED,
            place: Recycling::NEVER,
            axis: Vec3::ZERO,
            cache: pair.cache,
            touches: 0..0,
            wakes: false,
            is_fast: false,
        };
        let is_muted = || state.is_muted(pair.colliders) || state.is_left_to_character(pair.colliders);
        if is_stale && (state.events.note(index) & IS_SENSOR != 0 || is_muted()) {
            return outcome;
        }

        let colliders = both(pair.colliders, |collider| &state.colliders[collider]);
        let bodies = both(colliders, |collider| &state.bodies[collider.body].pose);
        let poses = [colliders[0].pose_on(bodies[0]), colliders[1].pose_on(bodies[1])];
        let shapes = both(colliders, ColliderRecord::shape);
        let size = shapes[0].inner_radius().at_least(MARGIN).at_most(shapes[1].inner_radius());
        let (motion, doubt) = forecast(state, pair, bodies, poses[1].position, outlook);
        let reaches = both(pair.movers, |mover| Some(state.movers[mover].core_reach).filter(|&reach| reach > 0.0));
        let lever = reaches[0].unwrap_or(f32::MAX).at_most(reaches[1].unwrap_or(1e6));
        let is_shell = |side: usize| !shapes[side].is_solid() && state.movers[pair.movers[side]].is_dynamic;
        let skin = if is_shell(0) || is_shell(1) { MESH_SKIN } else { 0.0 };
        let margin = super::margin(size, outlook.fall) + skin;
        self.floors.clear();
        self.floors.extend_from_slice(floors);
        self.old_floors.iter_mut().chain(&mut self.floors).for_each(|floor| floor.gap += skin);
        let planes_turn = motion.spins[0] != Vec3::ZERO && !state.movers[pair.movers[0]].is_dynamic;
        let request = Request {
            planes_turn,
            margin: margin + doubt,
            size,
            lever,
            motion,
            old_floors: &self.old_floors,
            bearings: &self.bearings,
            floors: &self.floors,
        };
        let separation = self.collision.collide(
            Placed::new(shapes[0], poses[0].rotation),
            Placed::new(shapes[1], poses[1].rotation),
            (poses[1].position - poses[0].position).to_f32(),
            &request,
            &mut outcome.cache,
        );

        let Collision { patches, reuse, is_fleeting, .. } = &self.collision;
        let Some(first) = patches.first() else {
            (outcome.axis, outcome.slack) = (separation.axis, separation.distance.at_most(f32::MAX) - margin);
            outcome.is_fast = *is_fleeting && request.travel() > size;
            return outcome;
        };
        let has_corners = |shape: &&Shape| shape.rounding() == 0.0 && shape.is_solid();
        let is_brief = first.count < 3 && shapes.iter().all(has_corners);
        let slack = (if is_brief { BRIEF_REUSE_SHARE } else { REUSE_SHARE } * size).at_most(MARGIN);
        let slack = slack.at_most(*reuse).at_most(LEVEL_SLOPE * lever);
        let can_rock = self.bearings.len() < 3 && !state.movers[pair.movers[0]].is_dynamic && reaches[1].is_some();
        let slack = if can_rock { slack.at_most(ROCKING_LAG) } else { slack };
        outcome.slack = if *is_fleeting { Pair::EVERY_STEP } else { slack };
        outcome.place = place_of(state, pair);
        outcome.wakes = is_stale && patches.iter().any(|patch| patch.deepest() < -WAKING_OVERLAP * margin);
        outcome.is_fast = request.travel() > 0.5 * size;
        let apart = motion.pivots[1] - motion.pivots[0];
        self.touches.extend(patches.iter().map(|patch| Touch::new(*patch, apart)));
        self.touches.iter_mut().flat_map(|touch| &mut touch.patch.points).for_each(|point| point.gap -= skin);
        if planes_turn {
            let spin = (motion.spins[0] / outlook.horizon).no_longer_than(WIDEST_CARRY);
            self.touches
                .iter_mut()
                .filter(|touch| touch.patch.slide == Vec3::ZERO)
                .for_each(|it| it.turn_with_first(spin));
        }

        if surfaces::is_plain(state, colliders) {
            let pair = surfaces::combine(&surfaces::own(colliders[0]), &surfaces::own(colliders[1]));
            for touch in &mut self.touches {
                touch.patch.materials = surfaces::numbers(colliders, touch.patch.materials);
                touch.set_surface(pair.friction, pair.static_friction, pair.restitution);
            }
        } else {
            self.judge(state, pair, margin, outlook, &mut outcome);
        }
        outcome
    }

    /// Gives each touch what its materials and the callback say, or removes it.
    #[inline(never)]
    fn judge(&mut self, state: &State, pair: &Pair, margin: f32, outlook: &Outlook, outcome: &mut Outcome) {
        let (colliders, mut index) = (pair.colliders.map(|collider| &state.colliders[collider]), 0);
        let [a, b] = pair.movers.map(|mover| &state.travel[mover as usize]);
        while let Some(touch) = self.touches.get_mut(index) {
            let (normal, point) = (touch.patch.normal, *touch.deepest());
            let gap_before = point.gap + (a.last - b.last).dot(normal).at_least(0.0);
            let meeting = Meeting {
                colliders: pair.colliders,
                materials: touch.patch.materials,
                position: state.centre_of_mass(colliders[1].body) + (touch.patch.slide + point.position).to_f64(),
                normal,
                gap: point.gap,
                is_from_outside: gap_before > -margin || self.old_floors.iter().any(|old| old.normal.dot(normal) > 0.7),
            };
            if (colliders[0].settings.flags | colliders[1].settings.flags) & COLLIDER_CALLBACK != 0 {
                outcome.slack = Pair::EVERY_STEP;
            }
            let Some(edit) = surfaces::judge(state, &meeting, outlook.filter) else {
                self.touches.remove(index);
                outcome.slack = outcome.slack.at_most(0.0);
                continue;
            };
            touch.patch.materials = [edit.material_a as u16, edit.material_b as u16];
            touch.set_surface(edit.friction, edit.static_friction, edit.restitution);
            touch.tread = Tread {
                rolling: edit.rolling_resistance,
                spinning: edit.spinning_resistance,
                velocity: edit.surface_velocity,
                torque: Vec3::ZERO,
            };
            // A belt keeps awake what it carries, however slowly it runs.
            if edit.surface_velocity != Vec3::ZERO {
                (outcome.slack, outcome.wakes) = (Pair::EVERY_STEP, true);
            }
            index += 1;
        }
    }
}

/// How a pair is expected to move, from `origin`. Also how much further it may turn out to, in no known direction.
#[inline]
fn forecast(state: &State, pair: &Pair, bodies: [&Pose; 2], origin: Point, outlook: &Outlook) -> (Motion, f32) {
    let (mut motion, mut doubt) = (Motion::default(), 0.0);
    let [a, b] = both(pair.movers, |mover| &state.travel[mover as usize]);
    motion.shift = (b.next - a.next) * outlook.horizon;
    for (side, travel) in [a, b].into_iter().enumerate() {
        let mover = &state.movers[pair.movers[side]];
        let centre = mover.inertia.centre;
        let centre = if centre == Vec3::ZERO { bodies[side].position } else { bodies[side].to_world(centre) };
        motion.pivots[side] = (centre - origin).to_f32();
        // A ball's spin moves nothing.
        if travel.next_turn > 0.0 {
            let spin = mover.velocity.angular * outlook.step;
            let angle = spin.length();
            motion.spins[side] = spin * if angle > TAU { outlook.horizon * TAU / angle } else { outlook.horizon };
            motion.turn += travel.next_turn * outlook.horizon;
            doubt += if mover.is_unpredictable() { travel.next_turn } else { 0.0 };
        }
    }
    (motion, doubt)
}
