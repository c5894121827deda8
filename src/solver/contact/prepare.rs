//! Builds the rows of a batch from its cached manifolds.

use super::{ContactBatch, ContactFrame, Contacts, RareRows};
use crate::api::{CACHE_OFF, PARAM_CACHE};
use crate::graph::Batch;
use crate::graph::colours::COLOURS;
use crate::jobs::{Shared, forks};
use crate::math::{Mat3, Sym3, Vector};
use crate::memory::make_room;
use crate::simd::{LANES, Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::records::Records;
use crate::solver::sides::{InverseMass, Spatial, gather_velocities};
use crate::state::{FrictionCache, Levers, MAX_POINTS, Manifold, NO_POINT, Plane};

/// A contact that slips faster than this, in m/s, has its sliding coefficient.
const SLIDING_SPEED: f32 = 1e-3;
/// About what friction takes from a speed in a step, in m/s. Slower slip says nothing of which way a patch will go.
const STOPPABLE_SPEED: f32 = 0.125;
/// A point this far above the lowest, in metres, is half as likely to come under load.
pub(super) const HOVERING: f32 = 1e-3;
/// How much the shape of a manifold counts toward its centre, beside the load that it carried.
const SHAPE_WEIGHT: f32 = 0.005;

impl Contacts {
    /// `repeats` says for each batch, or for none, how many manifolds share the work of each.
    pub fn prepare(&mut self, state: &Records, plan: &[Batch], repeats: &[Pack], bodies: &Bodies, schedule: &Schedule) {
        self.count = plan.len();
        if self.storage.len() < self.count {
            make_room(&mut self.storage, self.count, COLOURS);
            self.storage.resize_with(self.count, ContactBatch::default);
        }
        if self.rare.len() < self.count {
            self.rare = bytemuck::zeroed_vec(self.storage.capacity());
        }
        let (manifolds, surface_effects) = (&state.manifolds, &state.surface_effects);
        // Without cached forces, the guess stands in every step, and must not favour the corner that has sunk furthest.
        let level = if schedule.params.count(PARAM_CACHE) == CACHE_OFF { 0.0 } else { f32::MIN };
        let (batches, rare) = self.with_rare();
        schedule.each_of(
            plan,
            batches,
            Prepare {
                plan,
                repeats,
                rare,
                manifolds,
                surface_effects,
                bodies,
                substep: schedule.substep,
                impulse_scale: schedule.contact.impulse_scale,
                level,
            },
        );
        self.soften_crowds(repeats, bodies.velocities.len(), schedule);
        self.has_bouncy = self.batches().iter().any(|batch| batch.is_bouncy);
        if self.has_bouncy {
            self.find_props(bodies.velocities.len());
        }
    }
}

struct Prepare<'a> {
    plan: &'a [Batch],
    repeats: &'a [Pack],
    rare: Shared<'a, RareRows>,
    manifolds: &'a Shared<'a, Manifold>,
    surface_effects: &'a Shared<'a, Pack>,
    bodies: &'a Bodies,
    substep: f32,
    impulse_scale: f32,
    /// Points under this gap count as equally low.
    level: f32,
}

forks!(Prepare<'_> { rare });

impl Pass<ContactBatch> for Prepare<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, batch: &mut ContactBatch, part: Part<F>) {
        let plan = &self.plan[index];
        if let Some(later) = self.plan.get(index + 2).filter(|_| part.first == 0) {
            later.items().iter().for_each(|&item| self.manifolds.prefetch(item));
        }
        let mut manifolds = [&Manifold::EMPTY; LANES];
        let (mut point_count, mut has_surface_effect) = (0, false);
        for (manifold, &item) in manifolds.iter_mut().zip(plan.items()) {
            *manifold = &self.manifolds[item];
            point_count = point_count.max(usize::from(manifold.count));
            has_surface_effect |= manifold.has_surface_effect;
        }
        if part.first == 0 {
            (batch.plan, batch.point_count, batch.is_bouncy) = (*plan, point_count, false);
            (batch.has_surface_effect, batch.has_mass_scales) = (has_surface_effect, false);
        }
        let plane = Plane::from(gather(part, &manifolds, |manifold| &manifold.plane));
        let columns @ [.., first_cut, second_cut] = gather(part, &manifolds, |manifold| &manifold.levers);
        let Levers(levers) = Levers::from(columns);
        let offsets = gather(part, &manifolds, |manifold| &manifold.offsets);
        let points = gather(part, &manifolds, |manifold| &manifold.points);
        let mut friction = FrictionCache::from(gather(part, &manifolds, |manifold| &manifold.friction_cache)).friction;

        let weights = load_shares(&points, F::splat(self.level));
        let (mut u, mut v) = (F::zero(), F::zero());
        for point in 0..MAX_POINTS {
            (u, v) = (u + weights[point] * offsets[point], v + weights[point] * offsets[MAX_POINTS + point]);
        }
        let tangents = plane.normal.tangents();
        let centre = tangents[0] * u + tangents[1] * v;
        let frame = ContactFrame { normal: plane.normal, tangents, levers: [levers[0] + centre, levers[1] + centre] };
        friction.z = friction.z - (u * friction.y - v * friction.x);
        let mut masses = [self.bodies.inverse_mass(part, &plan.rows[0]), self.bodies.inverse_mass(part, &plan.rows[1])];
        if F::bits(F::zero().less(first_cut + second_cut)) != 0 {
            let scales = [F::one() - first_cut, F::one() - second_cut];
            if !std::mem::replace(&mut batch.has_mass_scales, true) {
                self.rare[index].mass_scales = [Pack([1.0; LANES]); 2];
            }
            part.set(&mut self.rare[index].mass_scales, scales);
            masses = [masses[0].times(scales[0]), masses[1].times(scales[1])];
        }
        part.set(&mut batch.frame, frame);
        part.set(&mut batch.masses, masses);
        let response = set_responses(batch, part, &frame, &masses);

        let least_give = least_give(&frame, &masses);

        let (substep, mut radius, mut together) = (F::splat(self.substep), F::zero(), F::zero());
        let lowest = points[0].at_most(points[1]).at_most(points[2].at_most(points[3])).at_least(F::zero());
        let mut rows = [Vector::zero(); MAX_POINTS];
        for (index, point) in batch.points[..point_count].iter_mut().enumerate() {
            let (u, v) = (offsets[index] - u, offsets[MAX_POINTS + index] - v);
            let row = Vector::new(F::one(), v, -u);
            part.set(&mut point.offset, [u, v]);
            part.set(&mut point.gap, points[index]);
            let moved = response.apply(row);
            let give = row.dot(moved);
            let mass = F::select(least_give.less(give), give, F::zero()).inverse_or_zero();
            part.set(&mut point.mass, mass);
            for (coupling, earlier) in point.couplings.iter_mut().zip(&rows[..index]) {
                part.set(coupling, earlier.dot(moved));
            }
            rows[index] = row;
            // A point that hovers adds no stiffness.
            let height = (points[index].at_least(F::zero()) - lowest) * F::splat(1.0 / HOVERING);
            let stiffness = mass * moved.x * moved.x / (F::one() + height * height);
            together = together + F::select(points[index].less(F::splat(NO_POINT)), stiffness, F::zero());
            part.set(&mut point.impulse, points[MAX_POINTS + index] * substep);
            radius = radius + weights[index] * (u * u + v * v).sqrt();
        }
        // Points that repeat each other add to the stiffness, but not to what an iteration can bear.
        let (redundancy, impulse_scale) =
            ((together * response.xx.inverse_or_zero()).at_least(F::one()), F::splat(self.impulse_scale));
        let redundancy = self.repeats.get(index).map_or(redundancy, |repeats| redundancy * part.get(repeats));
        part.set(&mut batch.redundancy, redundancy);
        let softened = impulse_scale * redundancy * self.bodies.softening(part, &plan.rows);
        part.set(&mut batch.impulse_scale, softened / (F::one() - impulse_scale + softened));
        if has_surface_effect {
            // Resistance to spinning is the friction of a wider patch.
            let spinning =
                self.rare[index].surface_effect.prepare(batch, part, &manifolds, self.surface_effects, substep);
            radius = radius + spinning * plane.friction.inverse_or_zero();
        }
        part.set(&mut batch.friction.impulse, friction * substep);
        part.set(&mut batch.opening, Vector::zero());
        part.set(&mut batch.total_impulse, F::zero());
        part.set(&mut batch.restitution, plane.restitution);

        let mut coefficient = plane.friction;
        let (is_bouncy, is_sticky) = (F::zero().less(plane.restitution), plane.friction.less(plane.static_friction));
        if F::bits(is_bouncy) != 0 {
            batch.is_bouncy = true;
        }
        let depends_on_slip = is_sticky | F::zero().less(radius);
        if F::bits(depends_on_slip) != 0 {
            let relative =
                Spatial::relative(&gather_velocities(part, &self.bodies.velocities, &plan.rows), &frame.levers);
            let mut slip = frame.friction_terms(&relative);
            if has_surface_effect {
                slip -= self.rare[index].surface_effect.slip(part);
            }
            let (sliding, twisting) = ((slip.x * slip.x + slip.y * slip.y).sqrt(), (slip.z * radius).abs());
            let speed = (sliding * sliding + twisting * twisting).sqrt();
            coefficient =
                F::select(speed.less(F::splat(SLIDING_SPEED)) & is_sticky, plane.static_friction, coefficient);
            // A patch that both slides and twists shares one grip between the two (Howe and Cutkosky 1996).
            let per_speed = F::one() / speed.at_least(F::splat(STOPPABLE_SPEED));
            let for_sliding = ((sliding + F::splat(STOPPABLE_SPEED)) * per_speed).at_most(F::one());
            let for_twisting = ((twisting + F::splat(STOPPABLE_SPEED)) * per_speed).at_most(F::one());
            // For a lone point that share is 1 only to rounding, and a lane must not depend on its neighbours.
            coefficient = F::select(depends_on_slip, coefficient * for_sliding, coefficient);
            radius = radius * (for_twisting / for_sliding);
        }
        part.set(&mut batch.friction.radius, radius);
        part.set(&mut batch.friction.coefficient, coefficient);
    }
}

#[inline(always)]
fn gather<F: Lanes>(part: Part<F>, manifolds: &[&Manifold; LANES], field: impl Fn(&Manifold) -> &Pack) -> [F; LANES] {
    F::gather(
        #[inline(always)]
        |lane| field(manifolds[part.first + lane]),
    )
}

/// Each point's expected share of the load: what it last carried, or for a new manifold how low it is.
#[inline(always)]
fn load_shares<F: Lanes>(points: &[F; LANES], level: F) -> [F; MAX_POINTS] {
    let lowest = points[0].at_most(points[1]).at_most(points[2].at_most(points[3])).at_least(level);
    let per_force = (points[4] + points[5] + (points[6] + points[7])).inverse_or_zero();
    let mut weights = [F::zero(); MAX_POINTS];
    for point in 0..MAX_POINTS {
        let height = (points[point].at_least(level) - lowest) * F::splat(1.0 / HOVERING);
        weights[point] = points[MAX_POINTS + point] * per_force + F::splat(SHAPE_WEIGHT) / (F::one() + height * height);
        weights[point] = F::select(height.less(F::splat(1e9)), weights[point], F::zero());
    }
    let scale = F::one() / (weights[0] + weights[1] + (weights[2] + weights[3]));
    [weights[0] * scale, weights[1] * scale, weights[2] * scale, weights[3] * scale]
}

/// Fills in the parts of J M⁻¹ Jᵀ over the six terms that an iteration uses, and returns that of the normal terms.
#[inline(always)]
fn set_responses<F: Lanes>(
    batch: &mut ContactBatch,
    part: Part<F>,
    frame: &ContactFrame<F>,
    masses: &[InverseMass<F>; 2],
) -> Sym3<F> {
    let (normal, [first, second]) = (frame.normal, frame.tangents);
    let (pushed, slid_first, slid_second) =
        (push(frame, masses, normal), push(frame, masses, first), push(frame, masses, second));
    let inertia = masses[0].angular + masses[1].angular;
    let (tilted_first, tilted_second) = (inertia.apply(first), inertia.apply(second));
    let response = Sym3 {
        xx: pushed.linear.dot(normal),
        xy: pushed.angular.dot(first),
        xz: pushed.angular.dot(second),
        yy: tilted_first.dot(first),
        yz: tilted_first.dot(second),
        zz: tilted_second.dot(second),
    };
    // The matrix is symmetric, so what a tilt does to sliding is what sliding does to the tilt.
    let from_normal = Mat3 {
        x: frame.friction_terms(&pushed),
        y: Vector::new(slid_first.angular.dot(first), slid_second.angular.dot(first), tilted_first.dot(normal)),
        z: Vector::new(slid_first.angular.dot(second), slid_second.angular.dot(second), tilted_second.dot(normal)),
    };
    // A bound on the larger eigenvalue, so that neither direction overshoots.
    let sliding =
        slid_first.linear.dot(first).at_least(slid_second.linear.dot(second)) + slid_first.linear.dot(second).abs();
    let friction = &mut batch.friction;
    part.set(&mut friction.sliding_mass, sliding.inverse_or_zero());
    part.set(&mut friction.twisting_mass, inertia.apply(normal).dot(normal).inverse_or_zero());
    part.set(&mut friction.from_normal, from_normal);
    part.set(&mut friction.from_sliding, [slid_first.angular.dot(normal), slid_second.angular.dot(normal)]);
    part.set(&mut batch.response, response);
    response
}

/// Where locks keep the bodies from moving along the normal, a point may give only by rounding. It is then left alone,
/// as it would take a force without bound, and jam the bodies with its friction.
#[inline(always)]
fn least_give<F: Lanes>(frame: &ContactFrame<F>, [a, b]: &[InverseMass<F>; 2]) -> F {
    const SHARE: f32 = 1e-8;
    let Vector { x, y, z } = a.linear + b.linear;
    let turning =
        a.angular.trace() * frame.levers[0].length_squared() + b.angular.trace() * frame.levers[1].length_squared();
    F::select(F::zero().less(x.at_most(y).at_most(z)), F::zero(), (x + y + z + turning) * F::splat(SHARE))
}

/// The relative velocity that a unit impulse along `direction` gives.
#[inline(always)]
fn push<F: Lanes>(frame: &ContactFrame<F>, [a, b]: &[InverseMass<F>; 2], direction: Vector<F>) -> Spatial<F> {
    let [lever_a, lever_b] = frame.levers;
    let (spin_a, spin_b) = (a.angular.apply(lever_a.cross(direction)), b.angular.apply(lever_b.cross(direction)));
    Spatial {
        linear: (a.linear + b.linear).scaled(direction) + spin_a.cross(lever_a) + spin_b.cross(lever_b),
        angular: spin_a + spin_b,
    }
}
