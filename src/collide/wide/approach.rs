//! One round of conservative advancement: finds each pair's closest features, and whether the plane between them will
//! do.

use super::cores::{Cores, Placement, Scan};
use super::distance::{Closest, closest};
use super::task::{Answer, Chunk, Fate, Search, Task};
use crate::collide::job::TOUCHING;
use crate::math::Vector;
use crate::simd::{Kernel, Lanes};
use std::cell::RefCell;

pub(super) struct Approach<'t, 'a> {
    pub tasks: &'t mut [Task<'a>],
    pub answers: &'t mut [Answer],
    pub order: &'t [u32],
    pub is_first: bool,
}

impl Kernel for Approach<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(mut self) {
        let scan = RefCell::default();
        for order in self.order.chunks(F::WIDTH) {
            self.advance::<F>(&Chunk::new(order), &scan);
        }
    }
}

impl Approach<'_, '_> {
    #[inline(always)]
    fn advance<F: Lanes>(&mut self, chunk: &Chunk, scan: &RefCell<Scan>) {
        let (cores, search) = (Cores::<F>::new(self.tasks, chunk, scan), chunk.search::<F>(self.tasks));
        let (zero, terms, rest) = (F::zero(), &cores.terms, F::one() - search.time);
        let [host, b_in_a] = cores.placed_at(if self.is_first { None } else { Some(search.time) });
        let mut guess = search.normal;
        if self.is_first {
            let between = Vector { y: b_in_a.position.y + F::splat(1e-12), ..b_in_a.position };
            guess = Vector::select(zero.less(guess.length_squared()), host.rotation.apply_transposed(guess), between);
            guess = guess.normalized();
        }
        let found = closest(&cores, &b_in_a, guess, search.numbers);

        let (gap, normal) = (found.gap - cores.rounding(), host.rotation.apply(found.normal));
        let arc = terms.angle * terms.turn * (rest * rest * F::splat(0.5));
        let is_touching = gap.less_or_equal(F::splat(TOUCHING));
        let mut last_gap = gap;
        if F::bits(!is_touching) != 0 {
            // An arc strays from its chord by a quarter of what it does from its tangent.
            last_gap = gap_at_end(&cores, &b_in_a, &found, F::bits(!is_touching)) - arc * F::splat(0.25);
        }
        let moved = cores.twist_at(host.apply(found.on_a) + normal * cores.sides[0].rounding, search.time) * rest;
        let closing = -moved.dot(normal);
        let share = F::select(gap.less(closing), gap / closing, F::one());
        let is_direct = ((moved + normal * closing).length() * share + arc).less(terms.graze);

        let is_clear = !is_touching & terms.margin.less_or_equal(gap.at_most(last_gap));
        let is_near = is_touching | is_direct;
        let may_pass = gap.less(if self.is_first { terms.margin } else { zero });
        let missing = F::select(may_pass, F::splat(Fate::PASSING), F::splat(Fate::APART));
        let fate = F::select(zero.less(last_gap), missing, F::splat(Fate::CLOSING));
        let fate = F::select(is_clear, F::splat(Fate::APART), F::select(is_near, F::splat(Fate::NEAR), fate));
        let is_sound = found.is_sure & (-terms.shallow).less(found.gap);
        let fate = F::select(is_sound, fate, F::splat(Fate::GIVEN_UP));

        // The gap along a plane is concave in time, so its chord never steps past an impact.
        let way = rest * (gap - F::splat(0.5 * TOUCHING)) / (gap - last_gap);
        let time = F::select(!is_near & last_gap.less_or_equal(zero), search.time + way, search.time);
        let Closest { on_a, numbers, .. } = found;
        chunk.set_search(self.tasks, &Search { normal: found.normal, on_a, gap: found.gap, time, numbers, fate });
        if self.is_first {
            let (distance, is_fleeting) =
                (found.bound - cores.rounding(), F::select(is_near | is_clear, zero, F::one()));
            let present = [normal.x, normal.y, normal.z, distance, is_fleeting, zero, zero, zero];
            chunk.write(self.answers, present, |answer| &mut answer.present);
        }
    }
}

/// How far apart the plane between the closest features keeps the shapes when the motion ends. It belongs to whichever
/// has a face in it, so it is tried as fixed in each.
#[inline(always)]
fn gap_at_end<F: Lanes>(cores: &Cores<F>, b_in_a: &Placement<F>, found: &Closest<F>, wanted: u32) -> F {
    let ([_, end], normal) = (cores.placed_at(Some(F::one())), found.normal);
    let top_of_a = found.on_a.dot(normal);
    let lowest = end.apply(cores.support(1, end.rotation.apply_transposed(-normal), wanted).0);
    let turned = end.rotation.apply(b_in_a.rotation.apply_transposed(normal));
    let bottom_of_b = top_of_a + found.bound - b_in_a.position.dot(normal) + end.position.dot(turned);
    let highest = cores.support(0, turned, wanted).0;
    (lowest.dot(normal) - top_of_a).at_least(bottom_of_b - highest.dot(turned)) - cores.rounding()
}
