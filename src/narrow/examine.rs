//! Collides one pair. It only reads the state, so pairs can be examined in any order.

use super::manifolds::Touch;
use super::{MARGIN, Outcome};
use crate::collide::{Collision, Placed, Separation};
use crate::math::{Real, Vec3};
use crate::state::{ColliderRecord, Pair, Plane, State};

/// A thin shape's margin is at most this share of its inner radius.
const MARGIN_SHARE: f32 = 0.25;
/// A manifold is reused until its bodies have moved by this share of the thinner one's inner radius. The
/// idea is Box3D's contact recycling.
const REUSE_SHARE: f32 = 0.02;
/// A sleeping body wakes if an edit makes it overlap something by this share of the margin.
const WAKING_OVERLAP: f32 = 0.25;

#[derive(Default)]
pub(super) struct Examiner {
    collision: Collision,
    /// The outcomes' ranges are in this list.
    pub touches: Vec<Touch>,
}

impl Examiner {
    #[inline(never)]
    pub fn examine(&mut self, state: &State, index: u32, fall: f32) -> Outcome {
        let pair = &state.pairs[index];
        let (first, is_stale) = (self.touches.len() as u32, pair.slack == Pair::STALE);
        let mut outcome = Outcome {
            pair: index,
            slack: Pair::MUTED,
            axis: Vec3::ZERO,
            cache: pair.cache,
            touches: first..first,
            wakes: false,
        };
        let colliders = pair.colliders.map(|collider| &state.colliders[collider]);
        let bodies = colliders.map(|collider| collider.body);
        if is_stale && are_joined_apart(state, bodies) {
            return outcome;
        }

        let poses = [0, 1].map(|side| colliders[side].pose_on(&state.bodies[bodies[side]].pose));
        let shapes = colliders.map(ColliderRecord::shape);
        let size = shapes[0].inner_radius().at_least(MARGIN).at_most(shapes[1].inner_radius());
        let margin = (MARGIN_SHARE * size).at_most(MARGIN) + fall;
        let [a, b] = pair.movers.map(|mover| &state.travel[mover as usize]);
        let (approach, turn) = (a.next - b.next, a.next_turn + b.next_turn);
        let mut separation = self.collision.collide(
            Placed::new(shapes[0], poses[0].rotation),
            Placed::new(shapes[1], poses[1].rotation),
            (poses[1].position - poses[0].position).to_f32(),
            margin + approach.length() + turn,
            &mut outcome.cache,
        );

        // Much of the motion may be along the surface, and then the patch cannot be reached.
        let is_convex = separation.axis != Vec3::ZERO;
        let mut deepest = f32::INFINITY;
        self.collision.patches.retain(|patch| {
            let gap = patch.deepest();
            deepest = deepest.at_most(gap);
            separation = Separation { axis: if is_convex { patch.normal } else { Vec3::ZERO }, distance: deepest };
            gap < margin + approach.dot(patch.normal).at_least(0.0) + turn
        });
        if self.collision.patches.is_empty() {
            return Outcome { axis: separation.axis, slack: separation.distance.at_most(f32::MAX) - margin, ..outcome };
        }

        let origins = bodies.map(|body| (poses[1].position - state.centre_of_mass(body)).to_f32());
        let plane = surface_between(colliders);
        self.touches.extend(self.collision.patches.iter().map(|&patch| Touch {
            patch,
            origins,
            slide: Vec3::ZERO,
            plane: Plane { rounding: patch.rounding, ..plane },
        }));
        Outcome {
            slack: (REUSE_SHARE * size).at_most(0.5 * MARGIN),
            touches: first..self.touches.len() as u32,
            wakes: is_stale && deepest < -WAKING_OVERLAP * margin,
            ..outcome
        }
    }
}

/// Whether a joint keeps two bodies from colliding. The second is dynamic, so its list is seldom long.
fn are_joined_apart(state: &State, bodies: [u32; 2]) -> bool {
    state.joints_of(bodies[1]).any(|edge| {
        let joint = &state.joints[edge.item()];
        joint.bodies[edge.other_side()] == bodies[0] && joint.is_enabled && !joint.collide_connected
    })
}

/// All but what comes from the patch.
#[inline]
fn surface_between([a, b]: [&ColliderRecord; 2]) -> Plane<f32> {
    let mean = |a: f32, b: f32| if a == b { a } else { (a * b).sqrt() };
    let at_rest = |collider: &ColliderRecord| collider.def.static_friction.at_least(collider.def.friction);
    Plane {
        normal: Vec3::ZERO,
        friction: mean(a.def.friction, b.def.friction),
        static_friction: mean(at_rest(a), at_rest(b)),
        restitution: a.def.restitution.at_least(b.def.restitution),
        rounding: [0.0; 2],
    }
}
