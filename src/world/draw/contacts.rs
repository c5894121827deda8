//! Contact points and their impulses.

use super::pen::Pen;
use crate::math::{Point, Real};
use crate::state::{FrictionCache, Manifold, NONE, State};

const PUSHING_COLOUR: u32 = 0xe0_20_20;
const IDLE_COLOUR: u32 = 0x30_80_f0;
const IMPULSE_COLOUR: u32 = 0xf5_c4_00;

/// Draws the pairs of which the collider is the second, so that each is drawn once.
pub(super) fn draw(pen: &mut Pen, state: &State, collider: u32) {
    let record = &state.colliders[collider];
    for edge in state.pairs.edges(record.first_pair).filter(|edge| edge.side() == 1) {
        let mut next = state.pairs[edge.item()].first_manifold;
        while next != NONE {
            draw_manifold(pen, &state.manifolds[next], state.centre_of_mass(record.body));
            next = state.manifolds[next].next;
        }
    }
}

fn draw_manifold(pen: &mut Pen, manifold: &Manifold, centre_of_mass: Point) {
    let (normal, friction_cache) = (manifold.normal(), FrictionCache::from(manifold.friction_cache.0));
    let (tangents, count) = (normal.tangents(), usize::from(manifold.count));
    let force: f32 = (0..count).map(|point| manifold.force(point)).sum();
    // The cache has the whole manifold's impulse, and the forces of the last substep by which to share it out.
    let slant =
        (tangents[0] * friction_cache.friction.x + tangents[1] * friction_cache.friction.y) * force.inverse_or_zero();
    for point in 0..count {
        let position = pen.place(centre_of_mass + manifold.lever_to(point, &tangents).to_f64());
        let impulse =
            friction_cache.impulse * if force > 0.0 { manifold.force(point) / force } else { 1.0 / count as f32 };
        if pen.reaches(position) {
            pen.cross(position, 0.15 * pen.def.mark_size, if impulse > 0.0 { PUSHING_COLOUR } else { IDLE_COLOUR });
            pen.line(position, position + (normal + slant) * (impulse * pen.def.impulse_scale), IMPULSE_COLOUR);
        }
    }
}
