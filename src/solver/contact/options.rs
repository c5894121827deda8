//! What contacts can do besides their defaults: other friction models, the collision envelope and friction anchors.
//!
//! Equation numbers are those of Silcowitz, Niebe and Erleben's "Normal and Friction Stabilization Techniques".

use super::{ContactBatch, Contacts};
use crate::api::*;
use crate::graph::Batch;
use crate::math::{Real, Vec3, Vector};
use crate::simd::{LANES, Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::records::Records;
use crate::solver::sides::{Spatial, gather_displacements, gather_velocities};
use crate::state::{FrictionCache, MAX_POINTS, Plane};

/// A point this near, in metres, takes a share of its body's weight under constant friction.
const TOUCHING: f32 = 2e-3;
/// A contact that slips faster than this, in m/s, has a sliding direction.
const SLIDING: f32 = 1e-3;
/// Friction within this share of its bound is sticking.
const STICKING: f32 = 0.999;

#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub friction_model: u32,
    pub anchor_rate: f32,
    anchor_tolerance: f32,
    is_normal_stabilization: bool,
    /// η/2. The paper's distance d is the gap plus this, so that bodies rest touching.
    reach: f32,
    per_substep: f32,
    baumgarte: f32,
    max_correction: f32,
}

/// What the options need to know of a batch.
#[derive(Clone, Default)]
pub(in crate::solver) struct Extras {
    /// The normal terms of u_collision (eq 2b).
    pub rebound: Vector<Pack>,
    /// The cosine and sine of the angle from the first tangent to the sliding direction.
    pub heading: [Pack; 2],
    /// Under constant friction, what stands for the normal impulse.
    pub weight: Pack,
    /// The friction terms that take back some of the slip.
    pub slip_target: Vector<Pack>,
    slip: Vector<Pack>,
}

impl Options {
    /// `None` if they are all off.
    pub(in crate::solver) fn new(world: &WorldDef, params: &Params, substep: f32) -> Option<Self> {
        let switches = [PARAM_FRICTION_MODEL, PARAM_ANCHOR_RATE, PARAM_STABILIZATION, PARAM_ENVELOPE];
        switches.into_iter().any(|param| params.is_on(param)).then(|| Options {
            friction_model: params.count(PARAM_FRICTION_MODEL),
            anchor_rate: params.amount(PARAM_ANCHOR_RATE),
            anchor_tolerance: params.amount(PARAM_ANCHOR_TOLERANCE),
            is_normal_stabilization: params.count(PARAM_STABILIZATION) == STABILIZATION_NORMAL,
            reach: 0.5 * params.amount(PARAM_ENVELOPE),
            per_substep: 1.0 / substep,
            baumgarte: params.amount(PARAM_BAUMGARTE),
            max_correction: world.max_push_out_speed,
        })
    }

    /// A point's least opening speed, given the one that it would have with no envelope.
    #[inline(always)]
    pub(in crate::solver) fn stabilized<F: Real>(&self, target: F, gap: F, rebound: F) -> F {
        let (reach, zero) = (F::splat(self.reach), F::zero());
        let inside = if self.is_normal_stabilization {
            // Eqs 7 and 8. `target` is u_correction of eq 5.
            let rebound = rebound.at_least(zero);
            let correction = F::select(target.less(zero), target, (target - rebound).at_least(zero));
            let leaves = ((reach - gap) * F::splat(self.per_substep)).less(rebound);
            rebound + F::select(leaves, zero, correction.at_least(F::splat(-self.max_correction)))
        } else {
            // Eq 9.
            F::select(zero.less(gap), target * F::splat(self.baumgarte), target)
        };
        F::select(gap.less(reach), inside, target)
    }
}

impl Extras {
    /// Clamps a friction impulse along and across the sliding direction.
    #[inline(always)]
    pub(super) fn within_square<F: Lanes>(&self, part: Part<F>, [x, y]: [F; 2], limit: F) -> [F; 2] {
        let [cos, sin] = part.get(&self.heading);
        let (along, across) = ((cos * x + sin * y).within(-limit, limit), (cos * y - sin * x).within(-limit, limit));
        [cos * along - sin * across, sin * along + cos * across]
    }
}

impl Contacts {
    /// Empties the contact cache for these manifolds.
    pub fn forget_forces(state: &mut Records, plan: &[Batch]) {
        for &item in plan.iter().flat_map(Batch::items) {
            let manifold = &mut state.manifolds[item];
            manifold.points.0[MAX_POINTS..].fill(0.0);
            manifold.friction_cache = Pack(
                FrictionCache { friction: Vec3::ZERO, ..FrictionCache::from(manifold.friction_cache.0) }.columns(),
            );
        }
    }

    pub fn prepare_extras(&mut self, state: &Records, bodies: &Bodies, schedule: &Schedule) {
        self.extras.clear();
        let Some(options) = schedule.options else { return };
        self.extras.resize(self.count, Extras { heading: [Pack([1.0; LANES]), Pack::ZERO], ..Extras::default() });
        if options.friction_model != FRICTION_CONE || options.is_normal_stabilization {
            let bounce_speed = schedule.world.bounce_speed;
            schedule.simd.pass(&mut self.extras, ReadMotion { batches: &self.storage, bodies, bounce_speed, options });
        }
        if options.friction_model == FRICTION_CONSTANT {
            self.share_weights(bodies, schedule);
        }
        if options.anchor_rate > 0.0 {
            self.aim_at_anchors(state, &options, schedule.step);
        }
    }

    /// Catto 2005, section 4.3: a body's mass is divided among its points. A pair takes the smaller share.
    fn share_weights(&mut self, bodies: &Bodies, schedule: &Schedule) {
        let touching = |batch: &ContactBatch, lane: usize| {
            batch.points[..batch.point_count].iter().filter(|point| point.gap.0[lane] < TOUCHING).count() as u32
        };
        let (batches, counts) = (&self.storage[..self.count], &mut self.touching_points);
        counts.clear();
        counts.resize(bodies.velocities.len(), 0);
        for (batch, lane) in batches.iter().flat_map(|batch| (0..LANES).map(move |lane| (batch, lane))) {
            batch.plan.rows.iter().for_each(|rows| counts[rows[lane] as usize] += touching(batch, lane));
        }
        let fall = schedule.world.gravity.length() * schedule.substep;
        for (batch, extras) in batches.iter().zip(&mut self.extras) {
            for lane in 0..LANES {
                let [a, b] = [0, 1].map(|side| {
                    let inverse_mass = Part::lane(lane).get(&batch.masses[side].linear).largest();
                    inverse_mass * counts[batch.plan.rows[side][lane] as usize] as f32
                });
                extras.weight.0[lane] = fall * touching(batch, lane) as f32 * a.at_least(b).inverse_or_zero();
            }
        }
    }

    /// Eqs 14 and 15.
    fn aim_at_anchors(&mut self, state: &Records, options: &Options, step: f32) {
        for (batch, extras) in self.storage.iter().zip(&mut self.extras) {
            for (lane, &item) in batch.plan.items().iter().enumerate() {
                let (lane, slip) = (Part::lane(lane), FrictionCache::from(state.manifolds[item].friction_cache.0).slip);
                lane.set(&mut extras.slip, slip);
                if Vec3::new(slip.x, slip.y, slip.z * lane.get(&batch.friction.radius)).length()
                    > options.anchor_tolerance
                {
                    lane.set(&mut extras.slip_target, slip * (-options.anchor_rate / step));
                }
            }
        }
    }

    /// Adds this step's slip to that of each contact that sticks (eqs 10 to 13), and leaves the others with none.
    /// Round shapes get no anchors, since rolling passes for sticking and anchors would drive it.
    pub(super) fn store_anchors(&mut self, state: &mut Records, bodies: &Bodies, options: &Options) {
        for (batch, extras) in self.storage.iter().zip(&self.extras) {
            for (lane, item) in batch.plan.lanes() {
                let (lane, manifold) = (Part::lane(lane), &mut state.manifolds[item]);
                let load = match options.friction_model {
                    FRICTION_CONSTANT => lane.get(&extras.weight),
                    _ => batch.points[..batch.point_count].iter().map(|point| lane.get(&point.impulse)).sum(),
                };
                let (limit, friction) =
                    (STICKING * lane.get(&batch.friction.coefficient) * load, lane.get(&batch.friction.impulse));
                let slides = Vec3::new(friction.x, friction.y, 0.0).length() >= limit;
                if slides || Plane::from(manifold.plane.0).rounding != [0.0; 2] {
                    continue;
                }
                let (frame, moved) =
                    (lane.get(&batch.frame), gather_displacements(lane, &bodies.displacements, &batch.plan.rows));
                let moved = Spatial::relative(&moved.map(|moved| moved.linearized()), &frame.levers);
                let mut slip = lane.get(&extras.slip) + frame.friction_terms(&moved);
                if friction.z.abs() >= limit * lane.get(&batch.friction.radius) {
                    slip.z = 0.0;
                }
                manifold.friction_cache =
                    Pack(FrictionCache { slip, ..FrictionCache::from(manifold.friction_cache.0) }.columns());
            }
        }
    }
}

/// Finds each contact's rebound and sliding direction.
struct ReadMotion<'a> {
    batches: &'a [ContactBatch],
    bodies: &'a Bodies,
    bounce_speed: f32,
    options: Options,
}

impl Pass<Extras> for ReadMotion<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, extras: &mut Extras, part: Part<F>) {
        let (batch, rows) = (&self.batches[index], &self.batches[index].plan.rows);
        let frame = part.get(&batch.frame);
        let relative = Spatial::relative(&gather_velocities(part, &self.bodies.velocities, rows), &frame.levers);
        let approach = frame.normal_terms(&relative);
        let bounces = approach.x.less(F::splat(-self.bounce_speed));
        part.set(&mut extras.rebound, approach * F::select(bounces, -part.get(&batch.restitution), F::zero()));

        if self.options.friction_model == FRICTION_CONE {
            return;
        }

        // A contact that sticks would slide against its friction. For a new one, the external forces tell.
        let kicks = [
            Spatial::from_columns(self.bodies.gather_constant(part, &rows[0], |constants| &constants.kick)),
            Spatial::from_columns(self.bodies.gather_constant(part, &rows[1], |constants| &constants.kick)),
        ];
        let cached = part.get(&batch.friction.impulse);
        let pushed = frame.friction_terms(&Spatial::relative(&kicks, &frame.levers));
        let slip = Vector { z: F::zero(), ..frame.friction_terms(&relative) };
        let lead = Vector::select(F::zero().less(cached.length_squared()), cached, pushed);
        let lead = Vector::select(F::splat(SLIDING * SLIDING).less(slip.length_squared()), slip, lead);
        let lead = Vector::new(lead.x, lead.y, F::zero()).normalized();
        let is_known = F::splat(0.5).less(lead.length_squared());
        part.set(&mut extras.heading, [F::select(is_known, lead.x, F::one()), F::select(is_known, lead.y, F::zero())]);
    }
}
