//! What is near a character. It is gathered once, and then serves all the sweeps of a move.

use super::obstacle::{Capsule, Form, GAP, Nearest, Obstacle, Role};
use crate::api::{COLLIDER_CALLBACK, ContactFilter, NO_MATERIAL, WorldDef};
use crate::broad::BroadPhase;
use crate::collide::{Course, Polytope};
use crate::geometry::{BoxSweep, Label, Triangle};
use crate::math::{Aabb, Frame, Point, Real, Vec3};
use crate::narrow::{Meeting, judge};
use crate::state::{Character, IS_SENSOR, JointRecord, Kind, State};

/// A sweep passes what it would graze by less than this, in metres. So it does not feel the seams of a flat floor.
pub(super) const SLOP: f64 = 1e-4;
/// A capsule touches what is within this share of its radius.
const TOUCHING_SHARE: f64 = 0.01;
/// A sweep that has not reached an obstacle after this many measurements stops where it is.
const MOST_ROUNDS: usize = 16;

/// What a step tells its characters.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub broad: &'a BroadPhase,
    pub filter: Option<&'a ContactFilter>,
    /// Seconds.
    pub step: f32,
    /// How far a character may be outside its box in the broad phase.
    pub lag: f32,
    /// The bodies of the characters that go where the solver has pushed them, in order.
    pub shoved: &'a [u32],
    /// Whether all else stands still, and no solver runs.
    pub is_alone: bool,
    /// Slower impacts are not hits, in m/s.
    pub hit_speed: f32,
}

impl<'a> Setting<'a> {
    pub fn new(broad: &'a BroadPhase, filter: Option<&'a ContactFilter>, world: &WorldDef, step: f32) -> Self {
        Setting { broad, filter, step, lag: 0.0, shoved: &[], is_alone: false, hit_speed: world.hit_speed }
    }
}

/// On cache lines of its own, since each thread has one.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Workspace {
    colliders: Vec<u32>,
    obstacles: Vec<Obstacle>,
    pub(super) contacts: Vec<Contact>,
    polytope: Polytope,
}

#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub nearest: Nearest,
    pub collider: u32,
    pub child: u32,
    pub material: u16,
    pub belt: Vec3,
}

pub(super) struct Surroundings<'a> {
    pub state: &'a State,
    setting: &'a Setting<'a>,
    pub workspace: &'a mut Workspace,
    pub character: &'a Character,
    own_collider: u32,
    /// Where the lower end of the core starts, in the world.
    pub origin: Point,
    pub capsule: Capsule,
    pub least_upright: f64,
    /// The places that the obstacles are good for.
    covered: Aabb,
    /// The place whose contacts are in the workspace.
    pub touched: Option<Point>,
}

impl<'a> Surroundings<'a> {
    pub fn new(
        state: &'a State,
        setting: &'a Setting,
        workspace: &'a mut Workspace,
        character: &'a Character,
        own_collider: u32,
    ) -> Self {
        let mut course = Course::straight(character.pose.rotation, Point::zero(), Point::zero());
        let (up, radius) = (course.rotation.rotate(Vec3::Y.to_f64()), f64::from(character.def.radius));
        let length = f64::from(character.height()) - 2.0 * radius;
        course.position = up * (0.5 * length);
        Surroundings {
            state,
            setting,
            workspace,
            character,
            own_collider,
            origin: character.pose.position + up * radius,
            capsule: Capsule { course, up, length, radius },
            least_upright: character.least_upright().into(),
            covered: Aabb::EMPTY,
            touched: None,
        }
    }

    /// Gathers for all the places in `places`, unless it has.
    #[inline]
    pub fn cover(&mut self, places: Aabb) {
        if !self.covered.contains(&places) {
            self.covered = self.covered.union(&places.padded(0.05 * self.capsule.radius as f32));
            self.gather();
        }
    }

    fn gather(&mut self) {
        let (state, capsule, own) = (self.state, &self.capsule, self.own_collider);
        let Workspace { colliders, obstacles, polytope, .. } = &mut *self.workspace;
        let reach = (capsule.radius + GAP + self.capsule.radius * TOUCHING_SHARE) as f32;
        let cores = self.covered.swept((capsule.up * capsule.length).to_f32());
        let (region, middle, half) = (cores.padded(reach), cores.centre().to_f64(), (cores.size() * 0.5).to_f64());
        colliders.clear();
        obstacles.clear();
        if state.colliders[own].is_present {
            let bounds = region.padded(self.setting.lag).placed_at(self.origin);
            self.setting.broad.overlaps(&bounds, state.colliders[own].settings.mask, |collider| {
                colliders.push(collider);
                true
            });
        }
        // The order in which the trees are walked must not show.
        colliders.sort_unstable();

        for &collider in colliders.iter() {
            let is_solid = state.pairing([collider, own]).is_some_and(|(_, note)| note & IS_SENSOR == 0);
            if !is_solid || state.is_muted([collider, own]) {
                continue;
            }
            let (record, pose, first) = (&state.colliders[collider], state.collider_pose(collider), obstacles.len());
            let (mut role, offset) = (role_of(state, record.body), pose.position - self.origin);
            if role == Role::Character {
                let is_soft = |body: u32| state.motions[state.bodies[body].motion].is_soft;
                if is_soft(record.body) && is_soft(self.character.body)
                    || stands_on(state, record.body, self.character.body)
                {
                    continue;
                }
                if self.setting.shoved.binary_search(&self.character.body).is_ok() {
                    role = Role::Dynamic;
                }
            }
            if self.setting.is_alone {
                role = Role::Fixed;
            }
            if state.bodies[record.body].kind != Kind::Static {
                let bounds = record.shape().bounds(pose.rotation).placed_at(offset);
                if record.shape().convex().is_some() && !bounds.overlaps(&region) {
                    continue;
                }
            }
            let still = BoxSweep { origin: region.centre(), direction: Vec3::ZERO, half: region.size() * 0.5 };
            let local = still.in_frame(&Frame { position: offset.to_f32(), rotation: pose.rotation });
            let bounds = local.bounds(0.0).padded(8.0 * f32::EPSILON * local.origin.abs().largest());
            let (course, mut count) = (Course::straight(pose.rotation, offset, Point::zero()), 0);
            record.shape().pieces_in(&bounds, &mut |piece| {
                let Course { rotation, position, .. } =
                    if piece.frame == Frame::IDENTITY { course } else { course.carry(&piece.frame) };
                count += 1;
                let form = match piece.triangle {
                    None => Form::Solid { bounds, number: count - 1, rotation, position },
                    Some(&Triangle { corners: [a, b, c], two_sided, .. }) => {
                        let is_turned = rotation.vector() != Point::zero();
                        let place = |corner| position + if is_turned { rotation.rotate(corner) } else { corner };
                        let corners = [place(a), place(b), place(c)];
                        let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
                        let is_behind = area.dot(middle - corners[0]) + area.abs().dot(half) < 0.0;
                        if is_behind && !two_sided || area.length_squared() < 1e-30 {
                            return;
                        }
                        Form::Triangle { corners, face: area.normalized(), is_two_sided: two_sided }
                    }
                };
                obstacles.push(Obstacle::new(collider, record.body, piece.label, role, form, capsule));
            });

            let has_callback = (record.settings.flags | state.colliders[own].settings.flags) & COLLIDER_CALLBACK != 0;
            let mut index = if state.materials.is_empty() && !has_callback { obstacles.len() } else { first };
            while let Some(obstacle) = obstacles.get_mut(index) {
                let nearest = obstacle.measure(state, capsule, Point::zero(), polytope);
                let meeting = Meeting {
                    colliders: [collider, own],
                    materials: [obstacle.label.material, NO_MATERIAL],
                    position: self.origin + nearest.point,
                    normal: nearest.normal.to_f32(),
                    gap: nearest.clearance as f32,
                    is_from_outside: nearest.clearance > -0.05 * capsule.radius
                        || state.colliders.handle(collider) == self.character.report.ground_collider,
                };
                match judge(state, &meeting, self.setting.filter) {
                    Some(edit) => (obstacle.belt, index) = (edit.surface_velocity, index + 1),
                    None => _ = obstacles.swap_remove(index),
                }
            }
        }
    }

    /// The share of `shift` that the capsule can go from a place, and the normal of what stops it there.
    ///
    /// The clearance from a convex piece is a convex function of the place. So Newton's method never oversteps, and
    /// sliding along the normal's plane never meets the same piece again.
    pub fn sweep(&mut self, from: Point, shift: Point, is_felt: impl Fn(&Obstacle) -> bool) -> Option<(f64, Point)> {
        self.cover(Aabb::around(from.to_f32(), Vec3::ZERO).swept(shift.to_f32()));
        let Workspace { obstacles, polytope, .. } = &mut *self.workspace;
        let (mut stop, mut limit) = (None, 1.0);
        for obstacle in obstacles.iter_mut().filter(|obstacle| is_felt(obstacle)) {
            if obstacle.is_clear(from, from + shift, -SLOP) || obstacle.is_clear(from, from + shift * limit, -1e-9) {
                continue;
            }
            let (mut time, mut floor) = (0.0, -SLOP);
            for round in 1..=MOST_ROUNDS {
                let Nearest { clearance, normal, .. } =
                    obstacle.measure(self.state, &self.capsule, from + shift * time, polytope);
                if round == 1 {
                    floor = floor.at_most(clearance - 0.1 * SLOP);
                }
                let closing = -normal.dot(shift);
                if closing <= 0.0 || clearance - closing * (1.0 - time) >= floor {
                    break;
                }
                let touching = (time + clearance / closing).at_least(0.0);
                if clearance <= floor + 0.02 * SLOP || round == MOST_ROUNDS {
                    if obstacle.faces(normal) && (stop.is_none() || touching < limit) {
                        (stop, limit) = (Some((touching.at_most(1.0), normal)), touching.at_most(1.0));
                    }
                    break;
                }
                if touching > limit {
                    break;
                }
                time += (clearance - floor) / closing;
            }
        }
        stop
    }

    /// Lists what the capsule touches at a place, nearest first.
    pub fn touch(&mut self, place: Point) {
        self.cover(Aabb::around(place.to_f32(), Vec3::ZERO));
        let Workspace { obstacles, contacts, polytope, .. } = &mut *self.workspace;
        let reach = TOUCHING_SHARE * self.capsule.radius;
        self.touched = Some(place);
        contacts.clear();
        for obstacle in obstacles.iter_mut().filter(|obstacle| !obstacle.is_clear(place, place, reach)) {
            let nearest = obstacle.measure(self.state, &self.capsule, place, polytope);
            if nearest.clearance < reach && obstacle.faces(nearest.normal) {
                let Obstacle { collider, label: Label { child, material, .. }, belt, .. } = *obstacle;
                let slot = contacts.partition_point(|other| other.nearest.clearance <= nearest.clearance);
                contacts.insert(slot, Contact { nearest, collider, child, material, belt });
            }
        }
        // The edges of a surface's other triangles are within reach too, with normals that lean by up to 8 degrees.
        let mut kept = 0;
        for index in 0..contacts.len() {
            let contact = contacts[index];
            if contacts[..kept].iter().all(|other| other.nearest.normal.dot(contact.nearest.normal) < 0.985) {
                contacts[kept] = contact;
                kept += 1;
            }
        }
        contacts.truncate(kept);
    }

    /// The way out of the obstacle that the capsule is deepest in. Separating it from dynamic bodies is the solver's
    /// job.
    pub fn way_out(&mut self, place: Point) -> Option<Point> {
        self.cover(Aabb::around(place.to_f32(), Vec3::ZERO));
        let Workspace { obstacles, polytope, .. } = &mut *self.workspace;
        let (mut deepest, mut least) = (None, -2.0 * SLOP);
        for obstacle in obstacles.iter_mut().filter(|obstacle| obstacle.role != Role::Dynamic) {
            if !obstacle.is_clear(place, place, least) {
                let Nearest { clearance, normal, .. } = obstacle.measure(self.state, &self.capsule, place, polytope);
                if clearance < least && obstacle.faces(normal) {
                    (deepest, least) = (Some(normal * -clearance), clearance);
                }
            }
        }
        deepest
    }
}

/// Whether one character is on the head of another, which then carries it and is not held back by it.
fn stands_on(state: &State, upper: u32, lower: u32) -> bool {
    let mut joints = state.joints_of(lower).map(|edge| &state.joints[edge.item()]);
    joints.any(|joint| joint.kind == JointRecord::TYRE && joint.is_enabled && joint.bodies == [lower, upper])
}

pub(super) fn role_of(state: &State, body: u32) -> Role {
    let motion = state.bodies[body].active_motion();
    match state.bodies[body].kind {
        Kind::Dynamic if !state.motions[motion].is_character => Role::Dynamic,
        Kind::Dynamic => Role::Character,
        Kind::Kinematic if state.is_awake(motion) => Role::Driven,
        _ => Role::Fixed,
    }
}
