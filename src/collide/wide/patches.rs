//! Makes the patch of each pair that touches, at the time at which its search ended.

use super::cores::{Cores, Placement, ROUNDING, Scan};
use super::faces::Quad;
use super::overlap::{Limits, Overlap, Spot};
use super::task::{Answer, Chunk, Fate, Search, Task};
use crate::collide::facing::SKIN;
use crate::collide::job::BLOW;
use crate::collide::reduce::UNSEEN_SINKING;
use crate::geometry::LEVEL_SLOPE;
use crate::math::{Mat3, Vector};
use crate::simd::{Kernel, Lanes};
use std::cell::RefCell;

/// A face within this sine of the normal that was found is taken for its source, and has the more exact one.
const SAME_NORMAL: f32 = 1e-3;
/// A pair that moves less than this in a step, in metres, must keep the very points that bear its load.
const SLOW: f32 = 4e-3;

pub(super) struct Patches<'t, 'a> {
    pub tasks: &'t mut [Task<'a>],
    pub answers: &'t mut [Answer],
    pub order: &'t [u32],
}

impl Kernel for Patches<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let scan = RefCell::default();
        for order in self.order.chunks(F::WIDTH) {
            make::<F>(self.tasks, self.answers, &Chunk::new(order), &scan);
        }
    }
}

#[inline(always)]
fn make<F: Lanes>(tasks: &mut [Task], answers: &mut [Answer], chunk: &Chunk, scan: &RefCell<Scan>) {
    let (cores, search) = (Cores::<F>::new(tasks, chunk, scan), chunk.search::<F>(tasks));
    let ([a, b], terms, zero) = (&cores.sides, &cores.terms, F::zero());
    let [host, b_in_a] = cores.placed_at(Some(search.time));
    let has_faces = zero.less((a.half.y + a.is_hull).at_most(b.half.y + b.is_hull));
    let on_b = b_in_a.rotation.apply_transposed(search.on_a + search.normal * search.gap - b_in_a.position);
    let mut quads = [
        Quad::of(&cores, 0, search.normal, search.on_a, F::bits(has_faces)),
        Quad::of(&cores, 1, b_in_a.rotation.apply_transposed(-search.normal), on_b, F::bits(has_faces)),
    ];
    quads[1].place(&b_in_a);
    let mut local = search.normal;
    for face in [-quads[1].normal, quads[0].normal] {
        let is_same = has_faces & (face - search.normal).length_squared().less(F::splat(SAME_NORMAL * SAME_NORMAL));
        local = Vector::select(is_same, face, local);
    }
    let [x, y] = local.tangents();
    let (axes, normal) = (Mat3 { x, y, z: local }, host.rotation.apply(local));
    let along_normal = Placement { rotation: axes.transposed(), position: -axes.apply_transposed(search.on_a) };
    quads[0].place(&along_normal);
    quads[1].place(&along_normal);

    let closing = (-terms.shift.dot(normal)).at_least(zero);
    let thinner = (a.thickness + a.rounding).at_most(b.thickness + b.rounding);
    let limits = Limits {
        closest: search.gap,
        widest: terms.margin + (closing * F::splat(BLOW) + terms.turn) * (F::one() - search.time) + cores.rounding(),
        rounding: cores.rounding(),
        tolerance: (thinner.at_most(F::one()) * F::splat(1e-3)).at_least(terms.extent * F::splat(4.0 * ROUNDING)),
    };
    let (mut overlap, tilting) = (Overlap::new(&limits), terms.turn * F::splat(0.5) + closing);
    if F::bits(has_faces) != 0 {
        overlap.clip(&quads, has_faces, &limits);
        let are_capsules = has_faces & zero.less(a.rounding.at_most(b.rounding));
        if F::bits(are_capsules) != 0 {
            overlap.lay_alongside(&quads, are_capsules, &limits);
        }
    }
    let (spots, has_more) = overlap.keep_best(tilting + F::splat(UNSEEN_SINKING));

    // A vertex beside a hull's face may come down. Under a hull's own small face, little of that would show.
    let setback = quads[0].setback.at_most(quads[1].setback);
    let is_part = zero.less(quads[0].is_part + quads[1].is_part);
    let may_tilt = F::select(is_part, tilting, tilting.at_most(thinner * F::splat(LEVEL_SLOPE)));
    // The rest of a broken side may have sunk in too.
    let sunk = F::select(is_part, (cores.rounding() - search.gap).at_least(zero), zero);
    let may_tilt = F::select(zero.less(a.is_hull * b.is_hull), zero, may_tilt) + sunk;
    let is_uneven = setback.less((thinner * F::splat(0.01)).at_most(F::splat(4.0 * UNSEEN_SINKING)) + may_tilt);
    let is_beyond = is_uneven | has_more & (terms.shift.length() + terms.turn).less(F::splat(SLOW));
    let fate = F::select(is_beyond, F::splat(Fate::GIVEN_UP), search.fate);
    chunk.set_search(tasks, &Search { fate, ..search });

    let to_world = Placement { rotation: host.rotation.times(&axes), position: host.apply(search.on_a) };
    write(answers, chunk, (&cores, &search), &to_world, &spots, F::select(has_more, zero, setback));
}

/// Traces the points back to the present, as `Job::patch` does.
#[inline(always)]
fn write<F: Lanes>(
    answers: &mut [Answer],
    chunk: &Chunk,
    (cores, search): (&Cores<F>, &Search<F>),
    to_world: &Placement<F>,
    spots: &[Spot<F>; 4],
    reuse: F,
) {
    let (zero, terms, time, normal) = (F::zero(), &cores.terms, search.time, to_world.rotation.z);
    let (shift, is_later) = (terms.shift * time, zero.less(time));
    let curving = terms.planes_turn * terms.angle * terms.turn * F::splat(0.5);
    let (mut points, mut ids, mut deepest, mut slide) = ([[zero; 4]; 4], [zero; 4], F::splat(f32::MAX), Vector::zero());
    let mut would_act = F::one().less(zero);
    for (index, spot) in spots.iter().enumerate() {
        let on_b = to_world.apply(spot.place) - normal * cores.sides[1].rounding;
        let opening = cores.twist_at(on_b, time).dot(normal);
        let (opened, lever) = (opening * time, on_b - shift - terms.pivots[1]);
        let gap = spot.gap - cores.rounding() - opened;
        // A point that is moving away, or lies beside the meeting, started behind this plane though it touched nothing.
        let is_behind = is_later & gap.less(F::select(zero.less(opened), zero, F::splat(-SKIN as f32)));
        let is_there = spot.is_there() & !is_behind;
        let is_deepest = is_there & gap.less(deepest);
        (deepest, slide) =
            (F::select(is_deepest, gap, deepest), Vector::select(is_deepest, shift - normal * opened, slide));
        would_act = would_act | is_there & (gap * F::splat(0.5)).less_or_equal(curving - opening);
        (points[index], ids[index]) = ([lever.x, lever.y, lever.z, gap], F::select(is_there, spot.id, -F::one()));
    }
    for id in &mut ids {
        *id = F::select(F::splat(Fate::NEAR).less(search.fate) & would_act, -F::one(), *id);
    }
    chunk.write(answers, [normal.x, normal.y, normal.z, slide.x, slide.y, slide.z, reuse, zero], |answer| {
        &mut answer.patch[0]
    });
    for half in 0..2 {
        let ([a, b, c, d], [e, f, g, h]) = (points[2 * half], points[2 * half + 1]);
        chunk.write(answers, [a, b, c, d, e, f, g, h], |answer| &mut answer.patch[1 + half]);
    }
    chunk.write(answers, [ids[0], ids[1], ids[2], ids[3], zero, zero, zero, zero], |answer| &mut answer.patch[3]);
}
