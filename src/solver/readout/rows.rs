//! Turns one lane of a batch into rows of a `Problem`, and a contact's rows back into its lane.

use crate::api::{FRICTION_CONE, FRICTION_CONSTANT};
use crate::graph::Batch;
use crate::math::{Real, Sym3, Vec3, Vector};
use crate::simd::{LANES, Pack, Part};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::contact::{ContactBatch, Contacts, Iteration, SurfaceEffectRows};
use crate::solver::joint::{JointRow, Joints};
use crate::solver::problem::{Bound, FIXED, Link, LinkKind, Problem, ProblemBody, Row, Six};
use crate::solver::sides::{Spatial, gather_displacements};
use crate::state::NO_POINT;

const FREE: Bound = Bound::Between { lower: f64::NEG_INFINITY, upper: f64::INFINITY };

pub(super) struct Reader<'a> {
    pub problem: &'a mut Problem,
    pub bodies: &'a Bodies,
    pub rows: &'a [u32],
    pub places: &'a [u32],
    pub schedule: &'a Schedule,
    pub corrects_errors: bool,
}

/// One constraint's two bodies.
struct Sides {
    rows: [usize; 2],
    /// In the problem.
    places: [u32; 2],
    levers: [Vec3; 2],
    /// What multiplies each one's inverse mass.
    mass_scales: [f32; 2],
}

/// A row as the batches hold it: a unit impulse on the second body, and what is asked of it.
struct RowSpec {
    linear: Vec3,
    angular: Vec3,
    error: f32,
    target: f32,
    /// As in `Softness`.
    impulse_scale: f32,
    bound: Bound,
    impulse: f32,
}

impl RowSpec {
    const RIGID: Self = RowSpec {
        linear: Vec3::ZERO,
        angular: Vec3::ZERO,
        error: 0.0,
        target: 0.0,
        impulse_scale: 0.0,
        bound: FREE,
        impulse: 0.0,
    };
}

impl Reader<'_> {
    fn sides(&self, batch: &Batch, lane: Part<f32>, levers: [Vec3; 2]) -> Sides {
        let rows = batch.rows.each_ref().map(|rows| rows[lane.first] as usize);
        Sides {
            rows,
            places: rows.map(|row| self.places.get(row).copied().unwrap_or(FIXED)),
            levers,
            mass_scales: [1.0; 2],
        }
    }

    pub fn read_bodies(&mut self, free_velocities: &[Pack], velocities: &[Pack]) {
        let problem = &mut *self.problem;
        (problem.substep, problem.step) = (self.schedule.substep.into(), self.schedule.step.into());
        problem.links.clear();
        problem.rows.clear();
        problem.bodies.clear();
        problem.bodies.extend(self.rows.iter().map(|&row| row as usize).map(|row| {
            let mass = self.bodies.inverse_mass(Part::lane(0), &[row as u32; LANES]);
            let inertia = mass.angular.to_matrix();
            ProblemBody {
                inverse_mass: mass.linear.to_f64(),
                inverse_inertia: Sym3::from_columns(inertia.x.to_f64(), inertia.y.to_f64(), inertia.z.to_f64()),
                free_velocity: six(&free_velocities[row]),
                velocity: six(&velocities[row]),
            }
        }));
    }

    pub fn read_contact(&mut self, contacts: &Contacts, index: usize, lane: Part<f32>) {
        let (batch, options) =
            (contacts.batch(index), self.schedule.options.map(|options| (options, &contacts.extras[index])));
        let (first, frame, surface_effect) =
            (self.problem.rows.len(), lane.get(&batch.frame), contacts.surface_effect(index));
        let sides =
            Sides { mass_scales: contacts.mass_scales(index, lane), ..self.sides(&batch.plan, lane, frame.levers) };
        let opening = frame.opening(&gather_displacements(lane, &self.bodies.displacements, &batch.plan.rows));
        let iteration = Iteration::new(self.schedule.contact, self.schedule);
        let points = batch.points[..batch.point_count].iter().take_while(|point| lane.get(&point.gap) < NO_POINT);
        for (place, point) in points.enumerate() {
            let Spatial { linear, angular } = frame.to_world(point.spread(lane, 1.0), Vec3::ZERO);
            let error = lane.get(&point.gap) + point.along_normal(lane, opening);
            let mut target = iteration.target(error, 1.0 / self.schedule.substep);
            if let Some((options, extras)) = options {
                target = options.stabilized(target, error, point.along_normal(lane, lane.get(&extras.rebound)));
            }
            let rebound = contacts.rebounds(index).map_or(0.0, |rebounds| lane.get(&rebounds[place]));
            // A point that bounces has no error to correct.
            let (error, target) = if rebound > 0.0 { (0.0, rebound) } else { (error, target) };
            let impulse_scale = if error > 0.0 || rebound > 0.0 || !self.corrects_errors {
                0.0
            } else {
                lane.get(&batch.impulse_scale)
            };
            let bound = Bound::Between { lower: 0.0, upper: f64::INFINITY };
            self.push(
                &sides,
                RowSpec { linear, angular, error, target, impulse_scale, bound, impulse: lane.get(&point.impulse) },
            );
        }
        let normals = self.problem.rows.len() - first;
        if sides.mass_scales != [1.0; 2] {
            self.allow_for_scales(&sides, first);
        }

        let (ratio, impulse) = (f64::from(lane.get(&batch.friction.coefficient)), lane.get(&batch.friction.impulse));
        if ratio > 0.0 {
            let model = options.map_or(FRICTION_CONE, |(options, _)| options.friction_model);
            let (mut target, weight) = options
                .map_or((Vec3::ZERO, 0.0), |(_, extras)| (lane.get(&extras.slip_target), lane.get(&extras.weight)));
            if let Some(surface_effect) = surface_effect {
                target += surface_effect.slip(lane);
            }
            let alone = |ratio: f64| match model {
                FRICTION_CONSTANT => {
                    Bound::Between { lower: -ratio * f64::from(weight), upper: ratio * f64::from(weight) }
                }
                _ => Bound::Proportional { ratio },
            };
            let [along, across] =
                if model == FRICTION_CONE { [Bound::Disc { ratio }, Bound::DiscPartner] } else { [alone(ratio); 2] };
            let twist = alone(ratio * f64::from(lane.get(&batch.friction.radius)));
            let [cos, sin] = heading(contacts, index, lane);
            let rows = [(Vec3::new(cos, sin, 0.0), along), (Vec3::new(-sin, cos, 0.0), across), (Vec3::Z, twist)];
            let has_twist = normals > 1 || surface_effect.is_some() && lane.get(&batch.friction.radius) > 1e-6;
            for (terms, bound) in rows.into_iter().take(if has_twist { 3 } else { 2 }) {
                let Spatial { linear, angular } = frame.to_world(Vec3::ZERO, terms);
                let (target, impulse) = (target.dot(terms), impulse.dot(terms));
                self.push(&sides, RowSpec { linear, angular, target, bound, impulse, ..RowSpec::RIGID });
            }
        }
        if let Some(surface_effect) = surface_effect.filter(|surface_effect| resists_rolling(surface_effect, lane)) {
            let ratio = lane.get(&surface_effect.resistance).into();
            let (bounds, impulses) = ([Bound::Disc { ratio }, Bound::DiscPartner], lane.get(&surface_effect.impulse));
            for (axis, angular) in frame.tangents.into_iter().enumerate() {
                self.push(&sides, RowSpec { angular, bound: bounds[axis], impulse: impulses[axis], ..RowSpec::RIGID });
            }
        }
        self.link(&sides, first, LinkKind::Contact { normals });
    }

    pub fn read_joint(&mut self, joints: &Joints, batch: usize, lane: Part<f32>) {
        let (first, softness) = (self.problem.rows.len(), self.schedule.locks);
        let sides = self.sides(&joints.batches[batch].plan, lane, lane.get(&joints.batches[batch].levers));
        joints.read_rows(batch, lane, &softness, |row| {
            let JointRow { jacobian, error, target, impulse_scale, compliance, bounds: [lower, upper], impulse } = row;
            let bound = Bound::Between { lower: lower.into(), upper: upper.into() };
            let jacobian = jacobian.map(|side| [side.linear.to_f64(), side.angular.to_f64()]);
            self.push_row(
                &sides,
                jacobian,
                compliance,
                &RowSpec { error, target, impulse_scale, bound, impulse, ..RowSpec::RIGID },
            );
        });
        self.link(&sides, first, LinkKind::Joint);
    }

    #[inline]
    fn push(&mut self, sides: &Sides, spec: RowSpec) {
        let (linear, angular) = (spec.linear.to_f64(), spec.angular.to_f64());
        let torque = |side: usize| sides.levers[side].to_f64().cross(linear) + angular;
        self.push_row(sides, [[-linear, -torque(0)], [linear, torque(1)]], 0.0, &spec);
    }

    /// Takes the row's direction from `jacobian`, a force and a torque for each side.
    #[inline]
    fn push_row(&mut self, sides: &Sides, jacobian: [[Vector<f64>; 2]; 2], compliance: f32, spec: &RowSpec) {
        let mut row = Row {
            jacobian: [[0.0; 6]; 2],
            error: spec.error.into(),
            target: spec.target.into(),
            compliance: compliance.into(),
            bound: spec.bound,
            impulse: spec.impulse.into(),
        };
        if !self.corrects_errors && compliance == 0.0 && row.is_violated() {
            row.target = 0.0;
        }
        for (side, [force, torque]) in jacobian.into_iter().enumerate() {
            let jacobian = [force.x, force.y, force.z, torque.x, torque.y, torque.z];
            if sides.places[side] == FIXED {
                let velocity = six(&self.bodies.velocities[sides.rows[side]]);
                row.target -= jacobian.iter().zip(velocity).map(|(entry, speed)| entry * speed).sum::<f64>();
                continue;
            }
            row.jacobian[side] = jacobian;
            if sides.mass_scales[side] != 1.0 {
                // These solvers need a symmetric matrix. So the row sees only that share of the side's change in
                // velocity which it gives it of the impulse.
                let (scale, body) =
                    (f64::from(sides.mass_scales[side]), &self.problem.bodies[sides.places[side] as usize]);
                row.target -=
                    (1.0 - scale) * jacobian.iter().zip(body.velocity).map(|(entry, speed)| entry * speed).sum::<f64>();
                row.jacobian[side] = jacobian.map(|entry| entry * scale);
            }
            if spec.impulse_scale > 0.0 {
                let body = &self.problem.bodies[sides.places[side] as usize];
                let diagonal =
                    force.dot(body.inverse_mass.scaled(force)) + torque.dot(body.inverse_inertia.apply(torque));
                row.compliance += diagonal * f64::from(spec.impulse_scale / (1.0 - spec.impulse_scale).at_least(1e-6));
            }
        }
        self.problem.rows.push(row);
    }

    /// Has the points from `first` on yield by the change in velocity that they do not see, were each body free.
    fn allow_for_scales(&mut self, sides: &Sides, first: usize) {
        let Problem { rows, bodies, .. } = &mut *self.problem;
        let points = (rows.len() - first) as f64;
        for side in (0..2).filter(|&side| sides.places[side] != FIXED && sides.mass_scales[side] > 0.0) {
            let (scale, body) = (f64::from(sides.mass_scales[side]), &bodies[sides.places[side] as usize]);
            for row in &mut rows[first..] {
                let [x, y, z, a, b, c] = row.jacobian[side];
                let (force, torque) = (Vector::new(x, y, z), Vector::new(a, b, c));
                let diagonal = points * force.dot(body.inverse_mass.scaled(force))
                    + torque.dot(body.inverse_inertia.apply(torque));
                let unseen = diagonal * (1.0 - scale) / scale;
                (row.compliance, row.target) = (row.compliance + unseen, row.target + unseen * row.impulse);
            }
        }
    }

    fn link(&mut self, sides: &Sides, first: usize, kind: LinkKind) {
        self.problem.links.push(Link {
            bodies: sides.places,
            levers: sides.levers.map(Vec3::to_f64),
            rows: first..self.problem.rows.len(),
            kind,
        });
    }
}

/// A contact that resists rolling ends with a disc of two more rows.
fn resists_rolling(surface_effect: &SurfaceEffectRows, lane: Part<f32>) -> bool {
    lane.get(&surface_effect.resistance) > 0.0
}

pub(super) fn write_contact(
    (batch, surface_effect): (&mut ContactBatch, Option<&mut SurfaceEffectRows>),
    lane: Part<f32>,
    mut rows: &[Row],
    normals: usize,
    [cos, sin]: [f32; 2],
) {
    if let (Some(surface_effect), [rest @ .., first, second]) =
        (surface_effect.filter(|surface_effect| resists_rolling(surface_effect, lane)), rows)
    {
        lane.set(&mut surface_effect.impulse, [first.impulse as f32, second.impulse as f32]);
        rows = rest;
    }
    for (point, row) in batch.points.iter_mut().zip(&rows[..normals]) {
        lane.set(&mut point.impulse, row.impulse as f32);
    }
    let [along, across, twist] = [0, 1, 2].map(|term| rows.get(normals + term).map_or(0.0, |row| row.impulse as f32));
    lane.set(&mut batch.friction.impulse, Vec3::new(cos * along - sin * across, sin * along + cos * across, twist));
}

/// The cosine and sine of the angle from the first tangent to the first friction row.
pub(super) fn heading(contacts: &Contacts, batch: usize, lane: Part<f32>) -> [f32; 2] {
    contacts.extras.get(batch).map_or([1.0, 0.0], |extras| lane.get(&extras.heading))
}

fn six(velocity: &Pack) -> Six {
    std::array::from_fn(|axis| velocity.0[axis].into())
}
