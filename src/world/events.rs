//! What the last step found: events, contacts and overlaps.

use super::World;
use crate::api::{Body, Collider, ContactPoint, Event, NO_INDEX};
use crate::collide::Polytope;
use crate::error::Result;
use crate::math::Real;
use crate::narrow::{TOUCHING, children_at};
use crate::state::{Edge, FrictionCache, HAS_BEGUN, IS_SENSOR, State};

impl World {
    /// What happened in the last step and in the edits before it, in an order that is the same on every run.
    pub fn events(&self) -> &[Event] {
        &self.state.events.ready
    }

    /// The points at which a body touched others when the last step ended. A sleeping body keeps its own.
    pub fn contacts(&self, body: Body) -> Result<impl Iterator<Item = ContactPoint>> {
        let (state, body) = (&self.state, self.state.bodies.find("body", body)?);
        let edges =
            state.colliders_of(body).flat_map(|collider| state.pairs.edges(state.colliders[collider].first_pair));
        Ok(edges.flat_map(move |edge| {
            let solved = move || state.manifolds_of(edge.item()).flat_map(move |at| points_of(state, edge, at));
            let is_swept = !state.characters.is_empty() && solved().next().is_none();
            solved().chain(is_swept.then(|| swept_points_of(state, edge)).into_iter().flatten())
        }))
    }

    /// The colliders that were in a sensor when the last step ended or, for another collider, the sensors it was in.
    pub fn sensor_overlaps(&self, collider: Collider) -> Result<impl Iterator<Item = Collider>> {
        let (state, collider) = (&self.state, self.state.colliders.find("collider", collider)?);
        let edges = state.pairs.edges(state.colliders[collider].first_pair);
        Ok(edges
            .filter(|edge| state.events.note(edge.item()) == IS_SENSOR | HAS_BEGUN)
            .map(|edge| state.colliders.handle(state.pairs[edge.item()].colliders[edge.other_side()])))
    }
}

/// Those that a character's own sweeps have found, where the solver has none.
fn swept_points_of(state: &State, edge: Edge) -> impl Iterator<Item = ContactPoint> {
    let colliders = state.pairs[edge.item()].colliders;
    let (own, other) = (colliders[edge.side()], colliders[edge.other_side()]);
    let found = state.character_touching([own, other]);
    found.into_iter().flat_map(move |(side, character)| {
        let is_own = side == 0;
        let touched = state.colliders.handle(if is_own { other } else { own });
        character.contacts.iter().filter(move |contact| contact.collider == touched).map(move |contact| ContactPoint {
            collider: state.colliders.handle(own),
            other_collider: state.colliders.handle(other),
            other_body: state.bodies.handle(state.colliders[other].body),
            position: character.pose.position + contact.offset.to_f64(),
            normal: if is_own { contact.normal } else { -contact.normal },
            gap: contact.gap,
            force: 0.0,
            friction: Default::default(),
            reserved: 0,
            other_material: if is_own { contact.material } else { state.colliders[other].settings.material }.into(),
            child: if is_own { NO_INDEX } else { contact.child },
            other_child: if is_own { contact.child } else { NO_INDEX },
        })
    })
}

fn points_of(state: &State, edge: Edge, manifold: u32) -> impl Iterator<Item = ContactPoint> {
    let (colliders, manifold) = (state.pairs[edge.item()].colliders, &state.manifolds[manifold]);
    let (own, other) = (colliders[edge.side()], colliders[edge.other_side()]);
    let (normal, centre) = (manifold.normal(), state.centre_of_mass(state.colliders[colliders[1]].body));
    let (tangents, friction) = (normal.tangents(), FrictionCache::from(manifold.friction_cache.0).friction);
    let load: f32 = (0..usize::from(manifold.count)).map(|point| manifold.force(point)).sum();
    let sign = if edge.side() == 1 { 1.0 } else { -1.0 };
    let friction_per_load = (tangents[0] * friction.x + tangents[1] * friction.y) * (sign * load.inverse_or_zero());
    let touches = move |&point: &usize| manifold.gap(point) <= TOUCHING[1] || manifold.force(point) > 0.0;
    (0..usize::from(manifold.count)).filter(touches).map(move |point| {
        let children = children_at(state, edge.item(), manifold, point, &mut Polytope::default());
        ContactPoint {
            child: children[edge.side()],
            other_child: children[edge.other_side()],
            collider: state.colliders.handle(own),
            other_collider: state.colliders.handle(other),
            other_body: state.bodies.handle(state.colliders[other].body),
            position: centre + manifold.lever_to(point, &tangents).to_f64(),
            normal: if edge.side() == 1 { normal } else { -normal },
            gap: manifold.gap(point),
            force: manifold.force(point),
            friction: friction_per_load * manifold.force(point),
            reserved: 0,
            other_material: manifold.materials[edge.other_side()].into(),
        }
    })
}
