//! What is known of a pair before it is collided: its shapes, where they are, and how they are expected to move.

use super::{MARGIN, StepInput, surfaces};
use crate::collide::{Placed, RelativeMotion, Request, SKIN};
use crate::geometry::Shape;
use crate::math::{Point, Pose, Real, Vec3, both};
use crate::state::{ColliderRecord, MotionState, Pair, State, Travel};
use std::f32::consts::TAU;

/// A mesh on a dynamic body is held this many metres off all else, which is more than a contact sags. Two triangles
/// that have crossed cannot tell which way is out.
const MESH_SKIN: f32 = 0.5 * SKIN as f32;

pub(super) struct Case<'a> {
    pub pair: u32,
    pub colliders: [&'a ColliderRecord; 2],
    pub shapes: [Placed<'a>; 2],
    pub b_from_a: Point,
    /// With nothing of the pair's past.
    pub request: Request<'static>,
    /// That of the request, less what allows for motion in no known direction.
    pub margin: f32,
    pub skin: f32,
    pub travel: f32,
    /// Whether either shape is one.
    pub has_ball: bool,
    /// Whether both shapes have.
    pub has_corners: bool,
    /// Whether it is a body with a core, on a ground that does not give, or either is a rocker.
    pub can_rock: bool,
    /// See `surfaces::is_plain`.
    pub is_plain: bool,
}

impl<'a> Case<'a> {
    #[inline(always)]
    pub fn new(state: &'a State, (index, pair): (u32, &Pair), input: &StepInput) -> Self {
        let colliders = both(pair.colliders, |collider| &state.colliders[collider]);
        let bodies = both(colliders, |collider| &state.bodies[collider.body].pose);
        let poses = [colliders[0].pose_on(bodies[0]), colliders[1].pose_on(bodies[1])];
        let (shapes, motions) =
            (both(colliders, ColliderRecord::shape), both(pair.motions, |motion| &state.motions[motion]));
        let travel = both(pair.motions, |motion| &state.travel[motion as usize]);
        let relative = RelativeMotion {
            pivots: both([0, 1], |side| {
                (bodies[side].position - poses[1].position).to_f32()
                    + bodies[side].rotation.rotate(motions[side].inertia.centre)
            }),
            shift: (travel[1].next - travel[0].next) * input.horizon,
            spins: [
                spin_of(colliders[0], &poses[0], motions[0], travel[0], input),
                spin_of(colliders[1], &poses[1], motions[1], travel[1], input),
            ],
            turn: (travel[0].next_turn + travel[1].next_turn) * input.horizon,
        };
        let doubt = |side: usize| if motions[side].is_unpredictable() { travel[side].next_turn } else { 0.0 };
        let reach =
            |side: usize, otherwise: f32| Some(motions[side].core_reach).filter(|&it| it > 0.0).unwrap_or(otherwise);
        let is_solid = both(shapes, Shape::is_solid);
        let skin =
            if !is_solid[0] & motions[0].is_dynamic | !is_solid[1] & motions[1].is_dynamic { MESH_SKIN } else { 0.0 };
        let size = size_of_pair(shapes);
        let margin = super::margin(size, input.fall) + skin;
        let request = Request {
            planes_turn: !motions[0].is_dynamic && relative.spins[0] != Vec3::ZERO,
            margin: margin + doubt(0) + doubt(1),
            size,
            lever: reach(0, f32::MAX).at_most(reach(1, 1e6)),
            relative,
            ..Request::default()
        };
        Case {
            pair: index,
            colliders,
            shapes: both([0, 1], |side| Placed::new(shapes[side], poses[side].rotation)),
            b_from_a: poses[1].position - poses[0].position,
            margin,
            skin,
            travel: request.travel(),
            request,
            has_ball: matches!(shapes[0], Shape::Sphere { .. }) | matches!(shapes[1], Shape::Sphere { .. }),
            has_corners: (shapes[0].rounding() + shapes[1].rounding() == 0.0) & is_solid[0] & is_solid[1],
            can_rock: match motions[0].is_dynamic {
                true => is_rocker(colliders[0], motions[0]) | is_rocker(colliders[1], motions[1]),
                false => motions[1].core_reach > 0.0,
            },
            is_plain: surfaces::is_plain(state, colliders),
        }
    }
}

/// Whether it may be curved, and its centre of mass below the centre of that curve, so that it rocks by itself.
#[inline(always)]
fn is_rocker(collider: &ColliderRecord, motion: &MotionState) -> bool {
    match collider.shape() {
        Shape::Sphere { .. } | Shape::Capsule { .. } => collider.is_offset | (motion.inertia.centre != Vec3::ZERO),
        shape => shape.is_curved(),
    }
}

/// See `Request::size`.
#[inline(always)]
pub(super) fn size_of_pair([a, b]: [&Shape; 2]) -> f32 {
    a.inner_radius().at_least(MARGIN).at_most(b.inner_radius())
}

/// A ball's spin moves nothing, and more than a whole turn nothing new. Nor does a capsule's about its own axis.
#[inline(always)]
fn spin_of(collider: &ColliderRecord, pose: &Pose, motion: &MotionState, travel: &Travel, input: &StepInput) -> Vec3 {
    let mut spin = motion.velocity.angular * if travel.next_turn > 0.0 { input.step } else { 0.0 };
    if matches!(collider.shape(), Shape::Capsule { .. }) && !collider.is_offset && motion.inertia.centre == Vec3::ZERO {
        let axis = pose.rotation.to_matrix().y;
        spin -= axis * axis.dot(spin);
    }
    (if spin.length_squared() > TAU * TAU { spin.no_longer_than(TAU) } else { spin }) * input.horizon
}
