//! After the solver: where a character really goes, and how fast it is then moving.

use super::active_parts;
use super::contacts;
use super::ground::Ground;
use super::obstacle::Role;
use super::surroundings::{Setting, Surroundings, Workspace, role_of};
use crate::api::{FOOTING_GROUND, Velocity, check};
use crate::control::foothold;
use crate::math::{Aabb, Point, Quat, Real, Vec3};
use crate::query::Gait;
use crate::state::{CHARACTER_CONTACTS, Character, FrictionCache, NONE, State};

/// A character that parts from the ground faster than this, in m/s, is not standing on it.
const SEPARATING_SPEED: f32 = 0.05;
/// It has its own pace again once it is this near to it, in m/s.
const PACE_TOLERANCE: f32 = 0.02;

struct Arrival {
    place: Point,
    ground: Option<Ground>,
    velocity: Vec3,
    is_hindered: bool,
}

/// Puts a character back where the step found it, so that none meets another where the solver left it. Returns how far
/// that was.
pub(crate) fn take_back(state: &mut State, character: &Character) -> Vec3 {
    if active_parts(state, character).is_none() {
        return Vec3::ZERO;
    }
    let solved = std::mem::replace(&mut state.bodies[character.body].pose, character.pose);
    (solved.position - character.pose.position).to_f32()
}

/// Whether its box overlaps another character's, so that one must move before the other.
pub(crate) fn is_near_another(state: &State, character: &Character) -> bool {
    let Some((_, collider)) = active_parts(state, character) else { return false };
    let mut pairs = state.pairs.edges(state.colliders[collider].first_pair);
    pairs.any(|edge| state.motions[state.pairs[edge.item()].motions[edge.other_side()]].is_character)
}

/// Shows a character to the others where its ground has carried it, until it has had its turn to move.
pub(crate) fn carry(state: &mut State, character: &Character) {
    if let Some(ground) = character.standing_on(state).filter(|_| active_parts(state, character).is_some()) {
        state.bodies[character.body].pose.position = character.pose.position + character.carried(state, ground);
    }
}

/// How a character has moved, which its body has yet to be told.
#[derive(Clone, Copy)]
pub(crate) struct Advance {
    pub motion: u32,
    collider: u32,
    shift: Vec3,
    /// The chord that a point at unit distance moved.
    turn: f32,
    follows_solver: bool,
    /// For each of its contacts: the speed at which it has hit that, or 0.
    hits: [f32; CHARACTER_CONTACTS],
}

/// Moves a character, but not yet its body. `solved` is what `take_back` returned. Nothing if it is not awake.
pub(crate) fn advance(
    state: &State,
    setting: &Setting,
    workspace: &mut Workspace,
    character: &mut Character,
    solved: Vec3,
) -> Option<Advance> {
    let (index, collider) = active_parts(state, character)?;
    let (velocity, standing_on) = (state.motions[index].velocity.linear, character.standing_on(state));
    let is_struck = std::mem::take(&mut character.is_struck);
    let is_shoved = is_struck || !setting.is_alone && is_pressed(state, character, setting.shoved);
    let separating_speed = if is_struck { LEAST_LIFT * setting.step } else { SEPARATING_SPEED };

    let mut near = Surroundings::new(state, setting, workspace, character, collider);
    let stride = Stride { shift: solved.to_f64(), velocity, step: setting.step, is_shoved, separating_speed };
    let outcome = standing_on.and_then(|ground| stride.walk(&mut near, ground));
    let (outcome, origin) = (outcome.unwrap_or_else(|| stride.fall(&mut near)), near.origin);
    let contacts = near.contacts_at(outcome.place);
    let is_walking = standing_on.is_some() && outcome.ground.is_some_and(|ground| ground.is_walkable);
    let feet = character.pose.position + outcome.place;
    let hits = contacts.map(|contact| character.hit_speed(state, &contact, feet, is_walking));
    let hits = hits.map(|speed| if speed > setting.hit_speed { speed } else { 0.0 });
    character.contacts = contacts;

    let turn = standing_on.and_then(|ground| turn_with(state, character, ground));
    character.pose.position = check::kept_in_range(feet);
    character.pose.rotation =
        turn.map_or(character.pose.rotation, |turn| (turn * character.pose.rotation).normalized());
    (character.velocity, character.report.is_hindered) = (outcome.velocity, outcome.is_hindered.into());
    character.set_ground(state, origin, outcome.ground);
    character.catch_up(state, standing_on, setting.step);

    let (shift, turn) = (outcome.place.to_f32(), turn.map_or(0.0, |turn| 2.0 * turn.vector().length()));
    let follows_solver = (shift - solved).length_squared() <= 1e-12;
    Some(Advance { motion: index, collider, shift, turn, follows_solver, hits })
}

impl Advance {
    pub fn move_body(self, state: &mut State, character: &Character, step: f32) {
        state.bodies[character.body].pose = character.pose;
        for (contact, speed) in character.contacts.iter().zip(self.hits).filter(|&(_, speed)| speed > 0.0) {
            contacts::report_hit(state, character, contact, speed);
        }
        let motion = &mut state.motions[self.motion];
        motion.velocity = Velocity { linear: character.velocity, angular: Vec3::ZERO };
        let is_busy =
            character.wanted_velocity() != Vec3::ZERO || character.input.is_crouching != character.report.is_crouching;
        if is_busy || character.report.footing != FOOTING_GROUND || self.shift.length() > 0.01 * step {
            motion.rest_time = 0.0;
        }
        let travel = &mut state.travel[self.motion as usize];
        (travel.last, travel.last_turn) = (self.shift, self.turn * motion.core_reach);
        if !self.follows_solver {
            // The solver has moved the manifolds along its own way.
            state.for_each_pair(self.collider, |state, edge| {
                if state.pairs[edge.item()].first_manifold != NONE {
                    let pair = &mut state.pairs[edge.item()];
                    pair.recycle_distance = pair.recycle_distance.at_most(-1.0);
                }
            });
        }
    }
}

/// The least acceleration by which a force of the caller's lifts a character, in m/s².
const LEAST_LIFT: f32 = 0.1;

/// What the solver made of a character's step.
struct Stride {
    shift: Point,
    velocity: Vec3,
    step: f32,
    is_shoved: bool,
    /// It leaves its ground above this speed, in m/s.
    separating_speed: f32,
}

impl Stride {
    /// Nothing if the character has been lifted off its ground.
    fn walk(&self, near: &mut Surroundings, body: u32) -> Option<Arrival> {
        let (state, character, up, step) = (near.state, near.character, near.capsule.up, f64::from(self.step));
        let (mut carried, is_solved) =
            (character.carried(state, body), self.is_shoved || character.report.is_hindered == 1);
        let intent = (character.wanted_velocity() + character.belt).to_f64().across(up) * step;
        if character.would_slow(state, body) {
            // A stone that spins underfoot would whirl it along. It is carried no farther than the solver has found.
            let drift = character.drift.to_f64() * step;
            let found = if is_solved { 0.0 } else { (self.shift - drift - intent).length() };
            carried = drift + (carried - drift).no_longer_than(found);
        }
        let level = if is_solved { (self.shift - carried).across(up) } else { intent };
        // An edge is not followed as a slope is. The step's sweeps take it round.
        let normal = character.contact_normal.to_f64();
        let is_on_slope = normal.dot(up) >= near.least_upright;
        let along = if is_on_slope { level - up * (level.dot(normal) / normal.dot(up)) } else { level };

        let [below, above] = [-character.def.snap_distance, character.def.step_height];
        let heights = Aabb::around(Vec3::ZERO, Vec3::ZERO).swept(up.to_f32() * below).swept(up.to_f32() * above);
        near.cover(heights.swept(carried.to_f32()).swept(along.to_f32()));
        let (start, _) = near.slide(Point::zero(), carried, Gait::Pushed, |obstacle| {
            obstacle.body != body && obstacle.role == Role::Fixed
        });
        let old_base = foothold::velocity_at(state, body, character.report.ground_position) + character.belt;
        let walk = near.walk(start, along, intent * f64::from(character.share_of_stride(state, old_base)), is_solved);

        let relative = self.velocity - old_base;
        if self.is_shoved && !walk.has_climbed && relative.dot(character.report.ground_normal) > self.separating_speed {
            return None;
        }
        let footing = walk.ground.filter(|ground| ground.is_walkable);
        let base = footing.map_or(old_base, |ground| self.support(near, ground));
        let normal = footing.map_or(character.report.ground_normal.to_f64(), |ground| ground.normal);
        let along_ground = |pace: Point| (pace - up * (pace.dot(normal) / normal.dot(up))).to_f32();

        let is_behind = character.is_slipping(state) && (base - character.drift).length() > PACE_TOLERANCE;
        let is_hindered =
            is_behind || is_solved && !walk.has_climbed && (self.is_shoved || self.is_recovering(character, old_base));
        // A light body gives it no speed for nothing. It steps on as it was moving, and its feet must do the rest.
        let boarded = footing.map(|ground| state.colliders[ground.contact.collider].body).filter(|&new| new != body);
        let is_boarding =
            boarded.is_some_and(|new| character.would_slow(state, new)) && (base - old_base).length() > PACE_TOLERANCE;
        let pace = if is_hindered {
            near.deflect((self.velocity - base).to_f64().across(up), &walk.planes, Gait::Walking).across(up)
        } else {
            // Being pushed out of an overlap leaves no speed.
            let walked = (walk.place - start).across(up).no_longer_than(level.length().at_least(intent.length()));
            let kept = if is_boarding { old_base - base } else { Vec3::ZERO };
            walked / step + (kept - character.belt).to_f64().across(up)
        };
        let is_hindered = is_hindered || is_boarding;
        Some(Arrival { place: walk.place, ground: walk.ground, velocity: base + along_ground(pace), is_hindered })
    }

    /// The velocity of the ground. A light body lifts it no faster than the solver has found that it can.
    fn support(&self, near: &Surroundings, ground: Ground) -> Vec3 {
        let (base, normal) = (ground.velocity(near.state, near.origin), ground.normal.to_f32());
        let is_light = near.character.would_slow(near.state, near.state.colliders[ground.contact.collider].body);
        let excess = base.dot(normal) - self.velocity.dot(normal).at_least(0.0);
        if is_light { base - normal * excess.at_least(0.0) } else { base }
    }

    /// Whether its feet are still bringing it to its stride. Against a wall they never would.
    fn is_recovering(&self, character: &Character, base: Vec3) -> bool {
        let shortfall =
            |velocity: Vec3| (base + character.stride() - velocity).across(character.report.ground_normal).length();
        let (before, after) = (shortfall(character.velocity), shortfall(self.velocity));
        let gain = character.def.push_force / character.def.mass * self.step;
        after > PACE_TOLERANCE && before - after >= (0.05 * gain).at_most(PACE_TOLERANCE)
    }

    fn fall(&self, near: &mut Surroundings) -> Arrival {
        let (state, character) = (near.state, near.character);
        let (place, planes) = near.slide(Point::zero(), self.shift, Gait::Falling, |it| it.role.is_firm());
        let place = near.recover(place);
        let mut velocity = near.deflect(self.velocity.to_f64(), &planes, Gait::Falling).to_f32();
        let ground = near.ground_at(place).filter(|ground| {
            let separating = (velocity - ground.velocity(state, near.origin)).dot(ground.normal.to_f32());
            character.input.is_flying == 0 && (separating <= self.separating_speed || !ground.is_walkable)
        });
        if let Some(ground) = ground.filter(|ground| ground.is_walkable) {
            let base = self.support(near, ground);
            velocity = base + (velocity - base).across(ground.normal.to_f32());
        } else {
            // An edge that it grazes on the way up does not turn its run into height.
            let (up, solved) = (character.up(), self.velocity.dot(character.up()));
            let is_lifted =
                self.is_shoved || state.motions[state.bodies[character.body].motion].settings.gravity_scale < 0.0;
            let rising = if is_lifted { solved } else { solved.at_most(character.velocity.dot(up)) };
            velocity -= up * (velocity.dot(up) - rising.at_least(0.0)).at_least(0.0);
        }
        let is_boarding = ground.is_some_and(|ground| {
            let slip = (velocity - ground.velocity(state, near.origin) - character.pace).across(character.up());
            ground.is_walkable
                && character.would_slow(state, state.colliders[ground.contact.collider].body)
                && slip.length() > PACE_TOLERANCE
        });
        let is_hindered =
            self.is_shoved || is_boarding || character.input.is_flying == 0 && character.report.is_hindered == 1;
        Arrival { place, ground, velocity, is_hindered }
    }
}

/// Whether it goes where the solver has pushed it, given the bodies of the characters that are known to.
pub(crate) fn is_shoved(state: &State, character: &Character, shoved: &[u32]) -> bool {
    character.report.is_hindered == 1 || is_pressed(state, character, shoved)
}

/// Whether a body that moves, or a character that is being shoved, has pressed on it in this step, other than to bear
/// it.
fn is_pressed(state: &State, character: &Character, shoved: &[u32]) -> bool {
    let Some((_, collider)) = active_parts(state, character) else { return false };
    let ground = character.standing_on(state);
    state.pairs.edges(state.colliders[collider].first_pair).any(|edge| {
        let pair = &state.pairs[edge.item()];
        if pair.first_manifold == NONE {
            return false;
        }
        let other = state.colliders[pair.colliders[edge.other_side()]].body;
        let is_ground = ground == Some(other);
        match role_of(state, other) {
            Role::Fixed => return false,
            Role::Driven if is_ground => return false,
            Role::Character if shoved.binary_search(&other).is_err() => return false,
            _ => {}
        }
        let up = if edge.side() == 1 { character.up() } else { -character.up() };
        state.manifolds_of(edge.item()).map(|manifold| &state.manifolds[manifold]).any(|manifold| {
            let is_bearing = (is_ground || ground.is_none()) && manifold.normal().dot(up) >= character.least_upright();
            FrictionCache::from(manifold.friction_cache.0).impulse > 0.0 && !is_bearing
        })
    })
}

/// The part of the ground's turn that is about the character's up.
fn turn_with(state: &State, character: &Character, ground: u32) -> Option<Quat> {
    let (old, new) = (character.ground_pose.rotation, state.bodies[ground].pose.rotation);
    if old == new || character.def.turns_with_ground == 0 {
        return None;
    }
    let (turn, up) = (new * old.inverse(), character.up());
    let twist = Quat::from_parts(up * turn.vector().dot(up), turn.w);
    (twist.length_squared() > 1e-6).then(|| twist.normalized())
}
