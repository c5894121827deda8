//! Before the solver: a character's stance, the velocity that it sets out with, and its hold on the ground.

use super::separation::separation;
use super::surroundings::{Setting, Surroundings, Workspace, role_of};
use super::{active_parts, capsule};
use crate::api::*;
use crate::control::foothold;
use crate::graph::pairs;
use crate::math::{Point, Real, Vec3};
use crate::state::{Character, IS_SENSOR, JointRecord, Kind, NONE, State};

/// An impulse that sends a character up faster than this, in m/s, takes it off the ground.
const LIFTING_SPEED: f32 = 0.05;

/// Crouches, or stands up if there is room. Returns whether the capsule has changed.
pub(crate) fn change_stance(
    state: &mut State,
    setting: &Setting,
    workspace: &mut Workspace,
    character: &mut Character,
) -> bool {
    if character.input.is_crouching == character.report.is_crouching {
        return false;
    }
    let Some((_, collider)) = active_parts(state, character) else { return false };
    if character.input.is_crouching == 0 {
        let here = Character { pose: state.bodies[character.body].pose, ..character.clone() };
        let mut near = Surroundings::new(state, setting, workspace, &here, collider);
        let growth = near.capsule.up * f64::from(here.def.height - here.def.crouched_height());
        if near.sweep(Point::zero(), growth, |_| true).is_some() {
            return false;
        }
    }
    set_stance(state, character, collider, character.input.is_crouching);
    true
}

pub(crate) fn set_stance(state: &mut State, character: &mut Character, collider: u32, is_crouching: u32) {
    character.report.is_crouching = is_crouching;
    let (geometry, frame) = capsule(&character.def, character.height());
    // The pairs are kept, so that a sensor sees no one leave and enter.
    let def = ColliderDef { frame, scale: Vec3::splat(1.0), ..state.colliders[collider].def() };
    state.colliders[collider].define(&geometry, &geometry, &def);
}

/// Returns whether the body's motion must be predicted again.
pub(crate) fn prepare(
    state: &mut State,
    setting: &Setting,
    world: &WorldDef,
    workspace: &mut Workspace,
    character: &mut Character,
) -> bool {
    let Some((index, collider)) = active_parts(state, character) else {
        if state.bodies[character.body].kind != Kind::Dynamic || state.colliders.get(character.capsule).is_none() {
            // It is an ordinary body for now.
            foothold::stand_on(state, character.joint, None);
            set_walks_freely(state, character.body, false);
            character.leave_ground();
            (character.is_stale, character.contacts) = (true, Default::default());
        }
        character.input.jump_speed = 0.0;
        return false;
    };
    let start = state.motions[index].velocity.linear;
    let (velocity, ground) = set_out(state, setting, workspace, character, [index, collider]);
    let (motion, def, is_flying) = (&state.motions[index], character.def, character.input.is_flying == 1);
    let gravity = world.gravity * motion.settings.gravity_scale;
    let weight = character.weight(state, world);
    let is_on_dynamic = ground.is_some_and(|body| state.bodies[body].kind == Kind::Dynamic);
    // What wakes a sleeper are its contacts and joints, so it must have them before it sleeps.
    let is_drowsy = world.enable_sleep == 1 && motion.rest_time + 1.5 * setting.step > world.sleep_time;
    let is_engaged =
        is_on_dynamic || is_drowsy || character.report.is_hindered == 1 || has_company(state, collider, ground);
    let felt = match ground {
        None if is_flying => Vec3::ZERO,
        Some(_) if !is_engaged => Vec3::ZERO,
        Some(_) if !is_on_dynamic => weight - weight.across(character.report.ground_normal),
        _ => weight,
    };
    let motion = &mut state.motions[index];
    motion.force += (felt - gravity) / motion.inertia.inverse_mass;
    motion.velocity = Velocity { linear: velocity, angular: Vec3::ZERO };
    character.velocity = velocity;

    set_walks_freely(state, character.body, !is_engaged);
    let held = ground.filter(|&ground| is_engaged && !character.whirls(state, ground, setting.step));
    if is_engaged || state.joints[character.joint].is_enabled {
        foothold::stand_on(state, character.joint, held);
    }
    if held.is_some() {
        // Ground that can be kicked away takes no more than friction would give it.
        let friction = state
            .colliders
            .get(character.report.ground_collider)
            .map(|ground| state.colliders[ground].settings.friction);
        let grip = friction.filter(|_| is_on_dynamic).map(|friction| friction * def.mass * weight.length());
        set_traction(state, character, grip.map_or(def.push_force, |grip| grip.at_most(def.push_force)));
    }
    velocity != start
}

/// The velocity with which it begins a step, and the body that it then stands on.
pub(super) fn set_out(
    state: &mut State,
    setting: &Setting,
    workspace: &mut Workspace,
    character: &mut Character,
    [index, collider]: [u32; 2],
) -> (Vec3, Option<u32>) {
    find_lost_ground(state, setting, workspace, character, collider);
    let is_soft = state.motions[index].is_soft;
    character.separation = if is_soft { separation(state, character, collider) } else { Vec3::ZERO };

    let (motion, up) = (&state.motions[index], character.up());
    let (start, is_flying) = (motion.velocity.linear, character.input.is_flying == 1);
    // Falling asleep stops a body, and is no blow.
    let blow = if start == Vec3::ZERO { Vec3::ZERO } else { start - character.velocity };
    character.is_struck = blow != Vec3::ZERO || motion.force != Vec3::ZERO || is_joined(state, character.body);
    character.report.is_hindered |= u32::from(character.is_struck);
    if is_flying || blow.dot(up) > LIFTING_SPEED {
        character.leave_ground();
    }

    let (mut velocity, mut ground) = (start, character.standing_on(state));
    let pace = character.wanted_velocity().across(up);
    let old_pace = std::mem::replace(&mut character.pace, pace);
    let jump_speed = std::mem::take(&mut character.input.jump_speed);
    if let Some(body) = ground {
        let base = foothold::velocity_at(state, body, character.report.ground_position) + character.belt;
        character.report.ground_velocity = base;
        // What it has kicked under its feet gives it no speed to turn or jump with.
        let bases = [base, if character.is_slipping(state) { character.drift } else { base }];
        if character.report.is_hindered == 1 {
            let own = bases.map(|base| (velocity - base).dot(old_pace));
            velocity += character.along_ground(change_of_pace(own[0].at_most(own[1]), [old_pace, pace]));
        } else if jump_speed > 0.0 {
            let slope = character.slope_ahead(state);
            velocity = base + pace - up * (pace.dot(slope) * slope.dot(up).inverse_or_zero());
        } else {
            velocity = base + character.stride();
        }
        if jump_speed > 0.0 {
            velocity +=
                up * (jump_speed + (bases[0].dot(up).at_most(bases[1].dot(up)) - velocity.dot(up)).at_least(0.0));
            character.report.ground_velocity = bases[1];
            character.leave_ground();
            ground = None;
        }
    } else {
        velocity += steering_in_air(character, velocity, setting.step);
    }
    (velocity, ground)
}

impl Character {
    /// For each kilogram.
    pub(super) fn weight(&self, state: &State, world: &WorldDef) -> Vec3 {
        self.up() * (-world.gravity.length() * state.motions[state.bodies[self.body].motion].settings.gravity_scale)
    }
}

/// A hindered character still stops and turns at once what speed it has of its own. Only gaining speed takes force.
/// `along` is the product of its velocity over the ground and its old pace.
fn change_of_pace(along: f32, [old, new]: [Vec3; 2]) -> Vec3 {
    if old == new {
        return Vec3::ZERO;
    }
    let share = (along * old.length_squared().inverse_or_zero()).within(0.0, 1.0);
    new.no_longer_than(share * old.length()) - old * share
}

/// After the caller has moved the character, or taken its ground away.
fn find_lost_ground(
    state: &State,
    setting: &Setting,
    workspace: &mut Workspace,
    character: &mut Character,
    collider: u32,
) {
    let (old, old_up) = (character.pose, character.up());
    character.pose = state.bodies[character.body].pose;
    let has_moved = character.pose.position != old.position || (character.up() - old_up).length_squared() > 1e-10;
    let is_lost = character.report.footing == FOOTING_GROUND
        && state.colliders.get(character.report.ground_collider).map(|ground| &state.colliders[ground]).is_none_or(
            |ground| !ground.is_present || character.carried(state, ground.body).length() > character.def.height.into(),
        );
    if has_moved {
        character.report.ground_velocity = Vec3::ZERO;
    }
    if character.is_stale || has_moved || is_lost {
        let mut near = Surroundings::new(state, setting, workspace, character, collider);
        let (origin, ground) = (near.origin, near.ground_at(Point::zero()));
        character.set_ground(state, origin, ground);
    }
}

/// It keeps the velocity of the ground that it left.
fn steering_in_air(character: &Character, velocity: Vec3, step: f32) -> Vec3 {
    let (up, most) = (character.up(), character.def.air_acceleration * step);
    if character.input.is_flying == 1 {
        return (character.wanted_velocity() - velocity).no_longer_than(most);
    }
    let change =
        (character.report.ground_velocity + character.wanted_velocity() - velocity).across(up).no_longer_than(most);
    // Leaning on a steep slope must not hold it there.
    let downhill = character.report.ground_normal.across(up).normalized();
    change - downhill * change.dot(downhill).negative_part()
}

fn is_joined(state: &State, body: u32) -> bool {
    let mut joints = state.joints_of(body).map(|edge| &state.joints[edge.item()]);
    joints.any(|joint| joint.is_enabled && joint.kind != JointRecord::TYRE)
}

/// Whether a body that could push it is near.
fn has_company(state: &State, collider: u32, ground: Option<u32>) -> bool {
    state.pairs.edges(state.colliders[collider].first_pair).any(|edge| {
        let pair = &state.pairs[edge.item()];
        let (motion, other) =
            (pair.motions[edge.other_side()], state.colliders[pair.colliders[edge.other_side()]].body);
        (state.is_awake(motion) || pair.first_manifold != NONE)
            && Some(other) != ground
            && !role_of(state, other).is_firm()
            && state.events.note(edge.item()) & IS_SENSOR == 0
    })
}

fn set_walks_freely(state: &mut State, body: u32, walks_freely: bool) {
    let motion = state.bodies[body].motion;
    if state.motions[motion].walks_freely != walks_freely {
        state.motions[motion].walks_freely = walks_freely;
        state.for_each_collider(body, |state, collider| {
            state.for_each_pair(collider, |state, edge| pairs::refresh(state, edge.item()));
        });
    }
}

/// The ground holds it up, and two motors of limited force bring it to its stride.
fn set_traction(state: &mut State, character: &Character, max_force: f32) {
    let report = &character.report;
    let stride = character.stride() * character.share_of_stride(state, report.ground_velocity);
    // The whole force is there for the way that it is most needed.
    let shortfall = report.ground_velocity + stride - character.velocity;
    let heading = if shortfall.length_squared() > 1e-4 { shortfall } else { stride };
    let rotation = foothold::place(state, character.joint, report.ground_position, report.ground_normal, heading);
    let target = rotation.unrotate(stride + character.belt);
    let controls = state.joints[character.joint].controls;
    let axes = &mut state.controls[controls].axes;
    axes[AXIS_Y as usize].def = AxisDef::limited(0.0, FARTHEST);
    for axis in [AXIS_X as usize, AXIS_Z as usize] {
        axes[axis].def = AxisDef { drive: DRIVE_SPEED, target_speed: target[axis], max_force, ..AxisDef::default() };
    }
}
