//! Keeps the manifolds of the active pairs up to date, and collides as few of them as it can.

mod manifolds;

use crate::broad::BroadPhase;
use crate::collide::{Collision, Placed, Separation};
use crate::graph::{pairs, sleep};
use crate::math::{Real, Vec3};
use crate::state::{ColliderRecord, NONE, Pair, Plane, State, Travel};
use manifolds::Site;

/// Points this near are solved even if they are not closing, since another contact may drive them together.
const MARGIN: f32 = 0.015;
/// A thin shape's margin is at most this share of its inner radius.
const MARGIN_SHARE: f32 = 0.25;
/// A manifold is reused until its bodies have moved by this share of the thinner one's inner radius. The
/// idea is Box3D's contact recycling.
const REUSE_SHARE: f32 = 0.02;
/// A sleeping body wakes if an edit makes it overlap something by this share of the margin.
const WAKING_OVERLAP: f32 = 0.25;

/// How near two shapes at rest must be for a step to look at them: the margin, and a step of free fall.
pub(crate) fn look_ahead(fall: f32) -> f32 {
    MARGIN + fall
}

#[derive(Default)]
pub(crate) struct NarrowPhase {
    collision: Collision,
}

impl NarrowPhase {
    /// `fall` is how far a body at rest can fall in this step.
    pub fn update(&mut self, state: &mut State, broad: &BroadPhase, fall: f32) {
        let mut slot = 0;
        // Waking a body appends its pairs, and dropping a pair moves the last one here.
        while let Some(&index) = state.active_pairs.get(slot) {
            let pair = &mut state.pairs[index];
            let ([a, b], movers) = (pair.colliders, pair.movers);
            if (broad.has_moved(a) | broad.has_moved(b)) && !broad.overlap(a, b) {
                pairs::destroy(state, index);
                continue;
            }
            if spend_slack(pair, [&state.travel[movers[0] as usize], &state.travel[movers[1] as usize]]) {
                self.collide(state, index, fall);
            }
            let awake = movers.map(|mover| state.is_awake(mover));
            if !awake[1] | !awake[0] {
                if !awake[0] && !awake[1] {
                    pairs::deactivate(state, index);
                    continue;
                }
                let sleeper = movers[usize::from(awake[0])];
                if state.pairs[index].first_manifold != NONE {
                    sleep::disturb(state, sleeper);
                }
            }
            slot += 1;
        }
    }

    #[inline(never)]
    fn collide(&mut self, state: &mut State, index: u32, fall: f32) {
        let pair = &mut state.pairs[index];
        let (movers, is_stale) = (pair.movers, pair.slack == Pair::STALE);
        let colliders = pair.colliders.map(|collider| &state.colliders[collider]);
        let bodies = colliders.map(|collider| collider.body);
        if is_stale && are_joined_apart(state, bodies) {
            let pair = &mut state.pairs[index];
            pair.slack = Pair::MUTED;
            let first = std::mem::replace(&mut pair.first_manifold, NONE);
            return pairs::remove_manifolds(state, movers, first);
        }

        let poses = [0, 1].map(|side| colliders[side].pose_on(&state.bodies[bodies[side]].pose));
        let shapes = colliders.map(ColliderRecord::shape);
        let size = shapes[0].inner_radius().at_least(MARGIN).at_most(shapes[1].inner_radius());
        let margin = (MARGIN_SHARE * size).at_most(MARGIN) + fall;
        let [a, b] = movers.map(|mover| &state.travel[mover as usize]);
        let (approach, turn) = (a.next - b.next, a.next_turn + b.next_turn);
        let mut separation = self.collision.collide(
            Placed::new(shapes[0], poses[0].rotation),
            Placed::new(shapes[1], poses[1].rotation),
            (poses[1].position - poses[0].position).to_f32(),
            margin + approach.length() + turn,
            &mut state.pairs[index].cache,
        );

        // Much of the motion may be along the surface, and then the patch cannot be reached.
        let is_convex = shapes[0].is_solid() && shapes[1].is_solid();
        let mut deepest = f32::INFINITY;
        self.collision.patches.retain(|patch| {
            let gap = patch.points[..patch.count].iter().fold(f32::INFINITY, |least, point| least.at_most(point.gap));
            deepest = deepest.at_most(gap);
            separation = Separation { axis: if is_convex { patch.normal } else { Vec3::ZERO }, distance: deepest };
            gap < margin + approach.dot(patch.normal).at_least(0.0) + turn
        });

        if self.collision.patches.is_empty() {
            let pair = &mut state.pairs[index];
            (pair.axis, pair.slack) = (separation.axis, separation.distance.at_most(f32::MAX) - margin);
            let first = std::mem::replace(&mut pair.first_manifold, NONE);
            return pairs::remove_manifolds(state, movers, first);
        }

        let site = Site {
            origins: bodies.map(|body| (poses[1].position - state.centre_of_mass(body)).to_f32()),
            plane: surface_between(colliders),
        };
        manifolds::update(state, index, &site, &self.collision.patches);
        let pair = &mut state.pairs[index];
        (pair.axis, pair.slack) = (Vec3::ZERO, (REUSE_SHARE * size).at_most(0.5 * MARGIN));
        if is_stale && deepest < -WAKING_OVERLAP * margin {
            sleep::wake_touching(state, index);
        }
    }
}

/// Charges a pair for the last step's motion, and says whether the coming step's could overdraw it.
#[inline(always)]
fn spend_slack(pair: &mut Pair, [a, b]: [&Travel; 2]) -> bool {
    let (last, next) = (a.last - b.last, a.next - b.next);
    let is_free = pair.axis.length_squared() == 0.0;
    let spent = if is_free { last.length() } else { last.dot(pair.axis) };
    let coming = if is_free { next.length() } else { next.dot(pair.axis).at_least(0.0) };
    pair.slack -= spent + a.last_turn + b.last_turn;
    pair.slack < coming + a.next_turn + b.next_turn
}

/// Whether a joint keeps two bodies from colliding. The second is dynamic, so its list is seldom long.
fn are_joined_apart(state: &State, bodies: [u32; 2]) -> bool {
    state.joints_of(bodies[1]).any(|edge| {
        let joint = &state.joints[edge.item()];
        joint.bodies[edge.other_side()] == bodies[0] && !joint.collide_connected
    })
}

/// All but the normal.
#[inline]
fn surface_between([a, b]: [&ColliderRecord; 2]) -> Plane<f32> {
    let mean = |a: f32, b: f32| if a == b { a } else { (a * b).sqrt() };
    let at_rest = |collider: &ColliderRecord| collider.def.static_friction.at_least(collider.def.friction);
    Plane {
        normal: Vec3::ZERO,
        friction: mean(a.def.friction, b.def.friction),
        static_friction: mean(at_rest(a), at_rest(b)),
        restitution: a.def.restitution.at_least(b.def.restitution),
        rounding: [a.shape().rounding(), b.shape().rounding()],
    }
}
