//! Projected Gauss-Seidel over the manifolds (Catto 2005, algorithm 4).

use super::{ContactBatch, Contacts, Extras, Friction, Options, RareRows};
use crate::api::{FRICTION_CONE, FRICTION_CONSTANT, SOLVER_AUTO};
use crate::jobs::{Shared, forks};
use crate::math::{Real, Vector};
use crate::simd::{Lanes, Pack, Part, Pass, Visitor};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::rule::{Plain, Rule};
use crate::solver::schedule::Softness;
use crate::solver::sides::{Spatial, apply, gather_displacements, gather_velocities, scatter_velocities};
use crate::state::{MAX_POINTS, NO_POINT};

/// The rows of a cluster with more bodies do not stay in the second-level cache.
const CACHED_BODIES: usize = 1100;

/// A point whose speed a round changes by more than this, in m/s, has been struck. Less would set nothing visibly
/// spinning.
const STRUCK: f32 = 0.1;
/// Each round leaves about a fifth of the disagreement.
const MOST_ROUNDS: u32 = 6;

/// The batches that go through each stage of an iteration together.
const GROUP: usize = 4;

/// What one iteration does.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Iteration {
    pub softness: Softness,
    pub max_push_out_speed: f32,
    /// The share of that which may become speed. A stiffer spring bears more, but must not throw harder.
    pub push_out_share: f32,
    pub slop: f32,
    /// Whether the bodies have moved since the gaps were last measured.
    pub updates_gaps: bool,
    /// Whether it comes after the substep's move, and so sees the next substep's impacts.
    pub is_relaxing: bool,
    /// Whether a manifold that is struck goes round its points until they agree.
    pub settles_impacts: bool,
    /// Whether this is the substep's last iteration, whose impulses count toward the total.
    pub is_last: bool,
}

impl Iteration {
    pub fn new(softness: Softness, schedule: &Schedule) -> Self {
        Iteration {
            softness,
            // This does not rise with the level, or a body that a kinematic one crushes would be shot out.
            max_push_out_speed: schedule.world.max_push_out_speed,
            push_out_share: if softness.impulse_scale > 0.0 { schedule.push_out_share } else { 1.0 },
            slop: schedule.slop,
            updates_gaps: false,
            is_relaxing: false,
            settles_impacts: schedule.params.solver == SOLVER_AUTO,
            is_last: false,
        }
    }

    /// The least speed at which a point with this gap may open. An open gap may close, but no more than that.
    #[inline(always)]
    pub fn target<F: Real>(&self, gap: F, per_substep: F) -> F {
        self.push_out(gap) - gap.at_least(F::zero()) * per_substep
    }

    #[inline(always)]
    fn push_out<F: Real>(&self, gap: F) -> F {
        let overlap = (-gap - F::splat(self.slop)).at_least(F::zero());
        (overlap * F::splat(self.softness.bias_rate)).at_most(F::splat(self.max_push_out_speed))
    }
}

impl Contacts {
    /// Applies the cached impulses.
    pub fn warm_start(&mut self, bodies: &mut Bodies, schedule: &Schedule) {
        let (batches, rare) = self.with_rare();
        schedule.by_colour(batches, WarmStart { rare, velocities: Shared::new(&mut bodies.velocities) });
    }

    pub fn iterate(&mut self, bodies: &mut Bodies, iteration: Iteration, schedule: &Schedule) {
        let (batches, rare) = (&mut self.storage[..self.count], Shared::new(&mut self.rare));
        match schedule.options {
            None => schedule.by_colour(batches, Solve::<_, false>::new(Plain, rare, bodies, iteration, schedule)),
            Some(ref options) => {
                let solve = Solve::<_, true> {
                    options: Some((options, &self.extras)),
                    ..Solve::new(Plain, rare, bodies, iteration, schedule)
                };
                schedule.by_colour(batches, solve);
            }
        }
    }

    pub fn iterate_by(&mut self, rule: impl Rule, bodies: &mut Bodies, iteration: Iteration, schedule: &Schedule) {
        let options = schedule.options.as_ref().map(|options| (options, &self.extras[..]));
        let solve =
            Solve::<_, true> { options, ..Solve::new(rule, Shared::new(&mut self.rare), bodies, iteration, schedule) };
        schedule.simd.pass(&mut self.storage[..self.count], solve);
    }
}

struct WarmStart<'a> {
    rare: Shared<'a, RareRows>,
    velocities: Shared<'a, Pack>,
}

forks!(WarmStart<'_> { rare, velocities });

impl Pass<ContactBatch> for WarmStart<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, batch: &mut ContactBatch, part: Part<F>) {
        let mut normal = Vector::zero();
        for point in &batch.points[..batch.point_count] {
            normal += point.spread(part, part.get(&point.impulse));
        }
        if batch.has_surface_effect {
            normal += self.rare[index].surface_effect.rolling(part);
        }
        let frame = part.get(&batch.frame);
        let impulse = frame.to_world(normal, part.get(&batch.friction.impulse));
        let mut velocities = gather_velocities(part, &self.velocities, &batch.plan.rows);
        apply(&mut velocities, &part.get(&batch.masses), &frame.levers, &impulse);
        scatter_velocities(part, &mut self.velocities, &batch.plan.rows, velocities);
    }
}

/// Without `OPTIONAL`, the options are compiled out.
struct Solve<'a, R, const OPTIONAL: bool> {
    rare: Shared<'a, RareRows>,
    velocities: Shared<'a, Pack>,
    displacements: &'a [Pack],
    iteration: Iteration,
    per_substep: f32,
    /// What the iteration's numbers call for. Comparing floats for each point would hold up its arithmetic.
    is_biased: bool,
    is_soft: bool,
    is_gentle: bool,
    prefetches: bool,
    rule: R,
    options: Option<(&'a Options, &'a [Extras])>,
}

forks!(@[R: Copy + Sync, const OPTIONAL: bool] Solve<'_, R, OPTIONAL> { rare, velocities });

impl<'a, R, const OPTIONAL: bool> Solve<'a, R, OPTIONAL> {
    fn new(
        rule: R,
        rare: Shared<'a, RareRows>,
        bodies: &'a mut Bodies,
        iteration: Iteration,
        schedule: &Schedule,
    ) -> Self {
        let prefetches = bodies.velocities.len() > CACHED_BODIES;
        let (velocities, displacements) = (Shared::new(&mut bodies.velocities), &bodies.displacements[..]);
        Solve {
            rare,
            velocities,
            displacements,
            iteration,
            per_substep: 1.0 / schedule.substep,
            is_biased: iteration.softness.bias_rate != 0.0,
            is_soft: iteration.softness.impulse_scale > 0.0,
            is_gentle: iteration.push_out_share < 1.0,
            prefetches,
            rule,
            options: None,
        }
    }
}

/// What one stage of a batch's visit leaves for the next.
#[derive(Clone, Copy)]
struct Progress<F> {
    velocities: [Spatial<F>; 2],
    /// The friction terms, and then the impulse on them.
    friction: Vector<F>,
    /// The impulse on the normal terms, and all that the points bear.
    normal: Vector<F>,
    load: F,
}

impl<R: Rule, const OPTIONAL: bool> Visitor<ContactBatch> for Solve<'_, R, OPTIONAL> {
    /// A batch is one long chain of operations that wait for each other. So a few of one colour go through each stage
    /// before the next, and the processor works on one while another waits.
    #[inline(always)]
    fn visit_all<F: Lanes>(&mut self, mut first: usize, mut batches: &mut [ContactBatch]) {
        let (zero, still) = (Vector::zero(), Spatial { linear: Vector::zero(), angular: Vector::zero() });
        let mut progress = [Progress { velocities: [still; 2], friction: zero, normal: zero, load: F::zero() }; GROUP];
        while let Some(batch) = batches.first() {
            let (group, count);
            count = if R::KEEPS_ORDER { 1 } else { GROUP.min(batch.plan.independent as usize).min(batches.len()) };
            (group, batches) = batches.split_at_mut(count);
            for part in Part::<F>::all() {
                for (index, (batch, progress)) in group.iter_mut().zip(&mut progress).enumerate() {
                    self.solve_points(first + index, batch, part, progress);
                }
                for (index, (batch, progress)) in group.iter_mut().zip(&mut progress).enumerate() {
                    self.solve_friction(first + index, batch, part, progress);
                }
                for (batch, progress) in group.iter_mut().zip(&progress) {
                    self.apply(batch, part, progress);
                }
            }
            first += count;
        }
    }
}

impl<R: Rule, const OPTIONAL: bool> Solve<'_, R, OPTIONAL> {
    #[inline(always)]
    fn solve_points<F: Lanes>(
        &mut self,
        index: usize,
        batch: &mut ContactBatch,
        part: Part<F>,
        progress: &mut Progress<F>,
    ) {
        self.rule.begin(index);
        if self.prefetches && part.first == 0 {
            batch.prefetch_next();
        }
        let (frame, rows) = (part.get(&batch.frame), &batch.plan.rows);
        if self.iteration.updates_gaps {
            part.set(&mut batch.opening, frame.opening(&gather_displacements(part, self.displacements, rows)));
        }
        progress.velocities = gather_velocities(part, &self.velocities, rows);
        let relative = Spatial::relative(&progress.velocities, &frame.levers);
        let terms = frame.normal_terms(&relative);
        progress.friction = frame.friction_terms(&relative);

        let Round { mut normal, mut load, mut are_struck, .. } = self.round(index, batch, part, terms, None);
        for _ in 1..MOST_ROUNDS {
            if F::bits(are_struck) == 0 || !self.iteration.settles_impacts {
                break;
            }
            let terms = terms + part.get(&batch.response).apply(normal);
            let again = self.round(index, batch, part, terms, Some(are_struck));
            (normal, load, are_struck) = (normal + again.normal, again.load, again.are_struck);
        }
        if self.iteration.is_last {
            let total = part.get(&batch.total_impulse) + load;
            part.set(&mut batch.total_impulse, total);
        }
        if batch.has_surface_effect {
            let (rows, terms) = (&mut self.rare[index].surface_effect, terms + part.get(&batch.response).apply(normal));
            normal += rows.resist(&mut self.rule, part, terms, load);
            progress.friction -= rows.slip(part);
        }
        (progress.normal, progress.load) = (normal, load);
    }

    #[inline(always)]
    fn solve_friction<F: Lanes>(
        &mut self,
        index: usize,
        batch: &mut ContactBatch,
        part: Part<F>,
        progress: &mut Progress<F>,
    ) {
        let slip = progress.friction + part.get(&batch.friction.from_normal).apply(progress.normal);
        let (answer, options) = ((slip, part.get(&batch.relaxations[1])), self.options(index));
        progress.friction = solve_friction(&mut self.rule, options, &mut batch.friction, part, answer, progress.load);
    }

    #[inline(always)]
    fn apply<F: Lanes>(&mut self, batch: &mut ContactBatch, part: Part<F>, progress: &Progress<F>) {
        let (frame, mut velocities) = (part.get(&batch.frame), progress.velocities);
        let impulse = frame.to_world(progress.normal, progress.friction);
        apply(&mut velocities, &part.get(&batch.masses), &frame.levers, &impulse);
        scatter_velocities(part, &mut self.velocities, &batch.plan.rows, velocities);
    }
}

/// What each point of a round starts from.
#[derive(Clone, Copy)]
struct Turn<F: Lanes> {
    index: usize,
    part: Part<F>,
    terms: Vector<F>,
    wanted: Option<F::Mask>,
}

/// One turn of each of a manifold's points.
struct Round<F: Lanes> {
    /// What it adds to the impulse at each, and on the normal terms.
    passed: [F; MAX_POINTS],
    normal: Vector<F>,
    load: F,
    /// Whether any was struck, and more than one. One alone has nothing to disagree with.
    is_struck: F::Mask,
    are_struck: F::Mask,
}

impl<'a, R: Rule, const OPTIONAL: bool> Solve<'a, R, OPTIONAL> {
    #[inline(always)]
    fn options(&self, index: usize) -> Option<(&'a Options, &'a Extras)> {
        match self.options {
            Some((options, extras)) if OPTIONAL => Some((options, &extras[index])),
            _ => None,
        }
    }

    /// Only in the lanes that are `wanted`, if those are given.
    #[inline(always)]
    fn round<F: Lanes>(
        &mut self,
        index: usize,
        batch: &mut ContactBatch,
        part: Part<F>,
        terms: Vector<F>,
        wanted: Option<F::Mask>,
    ) -> Round<F> {
        let (never, turn) = (F::one().less(F::zero()), Turn { index, part, terms, wanted });
        let passed = [F::zero(); MAX_POINTS];
        let mut round = Round { normal: Vector::zero(), load: F::zero(), is_struck: never, are_struck: never, passed };
        // The compiler would not unroll a loop, and so would pass each impulse to the next point through memory.
        self.solve_point::<F, 0>(batch, &turn, &mut round);
        if batch.point_count > 1 {
            self.solve_point::<F, 1>(batch, &turn, &mut round);
            if batch.point_count > 2 {
                self.solve_point::<F, 2>(batch, &turn, &mut round);
                if batch.point_count > 3 {
                    self.solve_point::<F, 3>(batch, &turn, &mut round);
                }
            }
        }
        round
    }

    /// All that does not wait on the point before is summed first, since that wait is most of an iteration's time.
    #[inline(always)]
    fn solve_point<F: Lanes, const PLACE: usize>(
        &mut self,
        batch: &mut ContactBatch,
        turn: &Turn<F>,
        round: &mut Round<F>,
    ) {
        let (Turn { index, part, terms, wanted }, iteration, point) =
            (*turn, &self.iteration, &mut batch.points[PLACE]);
        let gap = part.get(&point.gap) + point.along_normal(part, part.get(&batch.opening));
        let (old, mut is_rigid) = (part.get(&point.impulse), F::zero().less(gap));
        let closing = gap.at_least(F::zero()) * F::splat(-self.per_substep);
        let mut target = if self.is_biased { iteration.push_out(gap) + closing } else { closing };
        if let Some((options, extras)) = self.options(index) {
            target = options.stabilized(target, gap, point.along_normal(part, part.get(&extras.rebound)));
        }
        if batch.is_bouncy {
            let rebound = part.get(&self.rare[index].rebounds[PLACE]);
            if iteration.is_relaxing {
                // Slowing a body now would take the speed out of its bounce.
                let will_bounce =
                    F::zero().less(part.get(&batch.restitution)) & is_rigid & old.less_or_equal(F::zero());
                target = F::select(will_bounce, F::splat(-NO_POINT), target);
            }
            target = F::select(F::zero().less(rebound), rebound, target);
            is_rigid = is_rigid | F::zero().less(rebound);
        }
        let (mut mass, mut kept) = (part.get(&point.mass), old);
        if self.is_soft {
            let mass_scale = F::select(is_rigid, F::one(), F::one() - part.get(&batch.impulse_scale));
            (mass, kept) = (mass * mass_scale, old * mass_scale);
        } else if iteration.is_relaxing {
            mass = mass * part.get(&batch.relaxations[0]);
        }
        let mut speed = point.along_normal(part, terms);
        for (coupling, &passed) in point.couplings.iter().zip(&round.passed).take(PLACE) {
            speed = speed + part.get(coupling) * passed;
        }
        let mut relaxed = (kept + mass * target) - mass * speed;
        if self.is_gentle {
            let gentle = iteration.push_out(gap * F::splat(iteration.push_out_share));
            let (gentle, mass) = (F::select(is_rigid, target, gentle), part.get(&point.mass));
            relaxed = relaxed.at_most((old + mass * gentle) - mass * speed);
        }
        let aim = self.rule.aim(part, old, relaxed);
        let mut new = aim.value.at_least(F::zero());
        if let Some(wanted) = wanted {
            new = F::select(wanted, new, old);
        }
        let passed = self.rule.update(aim.only_if(gap.less(F::splat(0.5 * NO_POINT))), new - old).passed;
        part.set(&mut point.impulse, new);
        let (spread, is_hit) = (point.spread(part, passed), (mass * F::splat(STRUCK)).less(passed.abs()));
        round.passed[PLACE] = passed;
        if PLACE == 0 {
            (round.normal, round.load, round.is_struck) = (spread, new, is_hit);
        } else {
            (round.normal, round.load) = (round.normal + spread, round.load + new);
            (round.is_struck, round.are_struck) =
                (round.is_struck | is_hit, round.are_struck | round.is_struck & is_hit);
        }
    }
}

/// Answers a share of the slip, and returns the impulse to pass to the bodies.
#[inline(always)]
pub(super) fn solve_friction<F: Lanes>(
    rule: &mut impl Rule,
    options: Option<(&Options, &Extras)>,
    friction: &mut Friction,
    part: Part<F>,
    (mut slip, share): (Vector<F>, F),
    mut load: F,
) -> Vector<F> {
    if let Some((options, extras)) = options {
        slip -= part.get(&extras.slip_target);
        if options.friction_model == FRICTION_CONSTANT {
            load = part.get(&extras.weight);
        }
    }
    slip = slip * share;
    let (old, limit) = (part.get(&friction.impulse), part.get(&friction.coefficient) * load);
    let mass = part.get(&friction.sliding_mass);
    let aims = [rule.aim(part, old.x, old.x - mass * slip.x), rule.aim(part, old.y, old.y - mass * slip.y)];
    let (x, y) = (aims[0].value, aims[1].value);
    let [x, y] = match options {
        Some((options, extras)) if options.friction_model != FRICTION_CONE => extras.within_square(part, [x, y], limit),
        _ => {
            let scale = (limit / (x * x + y * y).sqrt()).at_most(F::one());
            [x * scale, y * scale]
        }
    };
    let is_rough = F::zero().less(part.get(&friction.coefficient));
    let passed = [
        rule.update(aims[0].only_if(is_rough), x - old.x).passed,
        rule.update(aims[1].only_if(is_rough), y - old.y).passed,
    ];

    let [from_x, from_y] = part.get(&friction.from_sliding);
    let twisting = slip.z + from_x * passed[0] + from_y * passed[1];
    let limit = limit * part.get(&friction.radius);
    let aim = rule.aim(part, old.z, old.z - part.get(&friction.twisting_mass) * twisting);
    let new = Vector::new(x, y, aim.value.within(-limit, limit));
    part.set(&mut friction.impulse, new);
    Vector::new(
        passed[0],
        passed[1],
        rule.update(aim.only_if(is_rough & F::zero().less(part.get(&friction.radius))), new.z - old.z).passed,
    )
}
