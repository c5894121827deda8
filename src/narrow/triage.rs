//! The first look at each active pair. Most need no other.

use super::case::Case;
use super::manifolds::Cache;
use crate::broad::BroadPhase;
use crate::math::{Vec3, Vector};
use crate::simd::{Kernel, LANES, Lanes, Pack, Part, prefetch};
use crate::state::{NONE, STILL, State};

/// What a pair needs. Its boxes have come apart; its recycle distance has run out; a side that could move is asleep.
pub(super) const DESTROYING: u8 = 1;
pub(super) const COLLIDING: u8 = 2;
pub(super) const WAKING: u8 = 4;

/// Pairs are looked at this many at a time, and collided up to twice as many, so that they stay in the cache.
pub(super) const HANDFUL: usize = 128;
/// How many pairs ahead memory is asked for.
const AHEAD: usize = 24;

/// Finds the needs of the active pairs from `first` on.
pub(super) struct Triage<'a, 'b> {
    pub broad: &'a BroadPhase,
    pub cache: &'a mut Cache<'b>,
    pub first: usize,
    pub needs: &'a mut [u8],
}

impl Kernel for Triage<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Triage { broad, cache, first, needs } = self;
        let (active, travel, awake_slot) =
            (&cache.state.active_pairs[first..], &cache.state.travel[..], &cache.state.awake_slot[..]);
        let mut rows = [[Pack::ZERO; LANES]; 3];
        // These loops do not branch on the pair, so the processor can work on many at once.
        for (start, needs) in (0..).step_by(F::WIDTH).zip(needs.chunks_mut(F::WIDTH)) {
            for (lane, (needs, &index)) in needs.iter_mut().zip(&active[start..]).enumerate() {
                cache.pairs.prefetch(*active.get(start + lane + AHEAD).unwrap_or(&index));
                let pair = &cache.pairs[index];
                let (a, b, Vec3 { x, y, z }) = (pair.motions[0] as usize, pair.motions[1] as usize, pair.axis);
                rows[0][lane].0[..4].copy_from_slice(&[pair.recycle_distance, x, y, z]);
                (rows[1][lane], rows[2][lane]) = (travel[a].row(), travel[b].row());
                let has_moved = broad.has_moved(pair.colliders[0]) | broad.has_moved(pair.colliders[1]);
                let has_sleeper = (awake_slot[b] == NONE) | (awake_slot[a] == NONE) & (a != STILL as usize);
                // A manifold that is reused moves with its bodies, which a cache by global position must not do.
                let is_due = cache.key.is_global & (pair.first_manifold != NONE);
                *needs = (u8::from(has_moved) * DESTROYING)
                    | (u8::from(is_due) * COLLIDING)
                    | (u8::from(has_sleeper) * WAKING);
            }
            let (mut recycle_distances, (recycle_distance, is_due)) = (Pack::ZERO, spend_recycle_distance::<F>(&rows));
            recycle_distance.store(&mut recycle_distances, 0);
            for (lane, (needs, &index)) in needs.iter_mut().zip(&active[start..]).enumerate() {
                cache.pairs[index].recycle_distance = recycle_distances.0[lane];
                *needs |= (F::bits(is_due) >> lane & 1) as u8 * COLLIDING;
            }
        }
        let (mut moved, mut count) = ([0; HANDFUL], 0);
        for (place, needs) in needs.iter().enumerate() {
            moved[count % HANDFUL] = place as u8;
            count += usize::from(needs & DESTROYING);
        }
        for place in moved[..count].iter().map(|&place| usize::from(place)) {
            let [a, b] = cache.pairs[active[place]].colliders;
            needs[place] = if broad.overlap(a, b) { needs[place] & !DESTROYING } else { DESTROYING };
        }
    }
}

/// Charges each pair for the last step's motion, and says whether the coming step's could overdraw it.
#[inline(always)]
fn spend_recycle_distance<F: Lanes>([pairs, first, second]: &[[Pack; LANES]; 3]) -> (F, F::Mask) {
    let [recycle_distance, x, y, z, ..] = Part::<F>::FIRST.read_rows(pairs);
    let (axis, a, b) = (Vector::new(x, y, z), Part::<F>::FIRST.read_rows(first), Part::<F>::FIRST.read_rows(second));
    let (last, next) =
        (Vector::new(a[0] - b[0], a[1] - b[1], a[2] - b[2]), Vector::new(a[4] - b[4], a[5] - b[5], a[6] - b[6]));
    // Without an axis, all of the motion counts.
    let has_axis = F::zero().less(axis.length_squared());
    let recycle_distance = recycle_distance - (F::select(has_axis, last.dot(axis), last.length()) + a[3] + b[3]);
    (
        recycle_distance,
        recycle_distance.less(F::select(has_axis, next.dot(axis).at_least(F::zero()), next.length()) + a[7] + b[7]),
    )
}

/// Asks for what colliding a pair reads, in two rounds, since the second finds its addresses in what the first fetched.
#[inline(always)]
pub(super) fn fetch<const ROUND: usize>(state: &State, cache: &Cache, pair: u32) {
    let pair = &cache.pairs[pair];
    if ROUND == 0 && pair.first_manifold != NONE {
        cache.manifolds.prefetch(pair.first_manifold);
    }
    for side in 0..2 {
        let collider = &state.colliders[pair.colliders[side]];
        match ROUND {
            0 => {
                prefetch(collider);
                let motion = &state.motions[pair.motions[side]];
                prefetch(&motion.demand);
                prefetch(&motion.inertia.centre);
                prefetch(&motion.velocity.angular);
                prefetch(&motion.core_reach);
            }
            _ => {
                prefetch(&state.bodies[collider.body].pose);
                collider.shape().prefetch();
            }
        }
    }
}

/// The same for the triangles and sides of a pair that is collided alone.
#[inline(always)]
pub(super) fn fetch_pieces<const ROUND: usize>(cache: &Cache, case: &Case) {
    let pair = &cache.pairs[case.pair];
    for placed in case.shapes {
        placed.shape.prefetch_pieces::<ROUND>(pair.cache.locality());
    }
    if ROUND == 0 && pair.first_manifold != NONE && cache.manifolds[pair.first_manifold].next != NONE {
        cache.manifolds.prefetch(cache.manifolds[pair.first_manifold].next);
    }
}
