//! Fills batches from the joints' records when a step begins.

use super::coordinates::{Coordinate, Placed, Shape, bits, rolled, rolled_axis};
use super::path::Curve;
use super::{Axis, DRIVE, FRICTION, Frames, JointBatch, Joints, LIMIT, NO_LIMIT};
use crate::api::*;
use crate::graph::Batch;
use crate::jobs::{Shared, forks};
use crate::math::{Real, Vec3};
use crate::simd::{Lanes, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::parallel::BATCH_GRAIN;
use crate::solver::records::Records;
use crate::state::{Controls, JointRecord, NONE};

const ANGULAR: usize = AXIS_ANGULAR_X as usize;

/// The `AXIS_*` that counts whole turns, unless it is locked.
#[inline]
pub(super) fn free_twist(joint: &JointRecord) -> Option<usize> {
    Some(ANGULAR + joint.twist_axis()).filter(|&axis| !joint.is_locked(axis))
}

impl Joints {
    pub fn prepare(&mut self, state: &Records, plan: &[Batch], bodies: &Bodies, schedule: &Schedule) {
        self.has_impulses = false;
        self.frames.clear();
        self.axes.clear();
        self.batches.resize_with(plan.len(), JointBatch::default);
        for (index, batch) in self.batches.iter_mut().enumerate() {
            let (ahead, plan) = (&plan[index..], &plan[index]);
            let first_axis = self.axes.len();
            // The lowest class is that of plain ball joints.
            batch.frames = (plan.class > 0).then_some(self.frames.len() as u32);
            if plan.class > 0 {
                fetch_ahead(ahead, state);
                self.frames.push(Frames::default());
                add_axes(&mut self.axes, state, plan);
            }
            batch.axes = first_axis..self.axes.len();
        }
        let mut rows = JointRows { frames: Shared::new(&mut self.frames), axes: Shared::new(&mut self.axes) };
        schedule.each_chunk(&mut self.batches[..], BATCH_GRAIN, &mut rows, |first, batches, mut rows| {
            for (index, batch) in (first..).zip(batches.iter_mut()) {
                fetch_ahead(&plan[index..], state);
                batch.fill(&plan[index], state, &mut rows, schedule);
            }
            schedule.simd.pass(batches, LoadMasses(bodies));
        });
        self.soften_hubs(bodies.velocities.len(), schedule);
        if schedule.eases_gaps() {
            self.explain_gaps(bodies, schedule);
        }
    }
}

/// What batches keep beside them.
struct JointRows<'a> {
    frames: Shared<'a, Frames>,
    axes: Shared<'a, Axis>,
}

forks!(JointRows<'_> { frames, axes });

/// Asks for the joints two batches on, and for what those of the next batch link to.
#[inline(always)]
fn fetch_ahead(plan: &[Batch], state: &Records) {
    plan.get(2).map_or(&[][..], Batch::items).iter().for_each(|&joint| state.joints.prefetch(joint));
    for joint in plan.get(1).map_or(&[][..], Batch::items).iter().map(|&joint| &state.joints[joint]) {
        joint.bodies.iter().for_each(|&body| state.bodies.prefetch(body));
        if joint.controls != NONE {
            state.controls.prefetch(joint.controls);
        }
    }
}

impl JointBatch {
    #[inline(always)]
    pub(super) fn load_masses<F: Lanes>(&mut self, bodies: &Bodies, part: Part<F>) {
        let [first, second] = &self.plan.rows;
        part.set(&mut self.masses, [bodies.inverse_mass(part, first), bodies.inverse_mass(part, second)]);
    }

    #[inline]
    fn fill(&mut self, plan: &Batch, state: &Records, JointRows { frames, axes }: &mut JointRows, schedule: &Schedule) {
        self.plan = *plan;
        (self.start_levers, self.start_gap, self.impulse, self.crowding, self.peak, self.is_breakable) =
            Default::default();
        for (lane, &joint) in plan.items().iter().enumerate() {
            let (lane, joint) = (Part::lane(lane), &state.joints[joint]);
            let on_path = if u32::from(joint.kind) == JOINT_PATH { Curve::of(state, joint) } else { None };
            let joint = on_path.as_ref().map_or(joint, |(moved, _)| moved);
            let placed = Placed::new(state, joint);
            lane.set(&mut self.start_levers, placed.levers);
            // A tyre has no stiff row.
            lane.set(&mut self.crowding, f32::from(joint.kind != JointRecord::TYRE));
            lane.set(&mut self.start_gap, placed.gap());
            lane.set(&mut self.impulse, joint.cached.force * schedule.substep);
            let Some(index) = self.frames.filter(|_| !joint.is_plain_ball()) else { continue };
            let frames = &mut frames[index];
            frames.slides |= !joint.holds_origins();
            let Vec3 { x: twist, y, z } = rolled(joint, bits(joint.locked_axes >> ANGULAR));
            frames.tree_axes = frames.tree_axes.max(match frames.slides || twist > 0.0 {
                true => 6,
                false if y + z > 0.0 => 5,
                false => 3,
            });
            if let Some((_, curve)) = on_path {
                frames.has_path = true;
                lane.set(&mut frames.curve, curve);
            }
            lane.set(&mut frames.start, Placed::rotations(state, joint));
            lane.set(&mut frames.locked, [0, 3].map(|first| rolled(joint, bits(joint.locked_axes >> first))));
            lane.set(&mut frames.impulse, joint.cached.torque * schedule.substep);
            if joint.controls != NONE {
                self.is_breakable |= state.controls[joint.controls].options.is_breakable();
                fill_axes(&mut axes[self.axes.clone()], lane, state, joint, &placed, schedule.substep);
            }
        }
    }
}

/// Calls `visit(coordinate, axis, row)` for each bounded row of a joint, with the `AXIS_*` that asks for it.
#[inline]
pub(super) fn for_each_row(joint: &JointRecord, controls: &Controls, mut visit: impl FnMut(Coordinate, usize, usize)) {
    let is_drag = u32::from(joint.kind) == JOINT_DRAG;
    let mut used = controls.used_axes;
    if is_drag {
        let angular = if controls.target_rotation.is_some() { used & !JointRecord::POINT } else { 0 };
        used = (JointRecord::POINT * (used & 1)) | angular;
    }
    while used != 0 {
        let axis = used.trailing_zeros() as usize;
        used &= used - 1;
        let (def, coordinate) =
            (&controls.axes[if is_drag && axis < ANGULAR { 0 } else { axis }].def, Coordinate::of(joint, axis));
        if def.drive != DRIVE_OFF {
            let aims = (ANGULAR..ANGULAR + 3).contains(&axis) && controls.target_rotation.is_some();
            visit(if aims { Coordinate::Aim(rolled_axis(joint, axis)) } else { coordinate }, axis, DRIVE);
        }
        if def.friction > 0.0 {
            visit(coordinate, axis, FRICTION);
        }
        match coordinate {
            _ if def.has_limit == 0 => {}
            Coordinate::Swing(1) if controls.has_cone() => visit(Coordinate::Cone, axis, LIMIT),
            Coordinate::Swing(_) if controls.has_cone() => {}
            _ => visit(coordinate, axis, LIMIT),
        }
    }
}

/// Adds an axis for each coordinate that any lane of a batch needs.
fn add_axes(axes: &mut Vec<Axis>, state: &Records, batch: &Batch) {
    let mut needed = 0_u16;
    for joint in batch.items().iter().map(|&joint| &state.joints[joint]).filter(|joint| joint.controls != NONE) {
        needed |= u16::from(free_twist(joint).is_some()) << Coordinate::Twist.index();
        for_each_row(joint, &state.controls[joint.controls], |coordinate, _, _| needed |= 1 << coordinate.index());
    }
    axes.extend(Coordinate::ALL.into_iter().filter(|coordinate| needed >> coordinate.index() & 1 == 1).map(Axis::new));
}

#[inline]
pub(super) fn find(axes: &[Axis], coordinate: Coordinate) -> usize {
    axes.iter().position(|axis| axis.coordinate == coordinate).expect("the batch has an axis for each row")
}

fn fill_axes(axes: &mut [Axis], lane: Part<f32>, state: &Records, joint: &JointRecord, placed: &Placed, substep: f32) {
    let controls = &state.controls[joint.controls];
    if let Some(twist) = free_twist(joint) {
        lane.set(&mut axes[find(axes, Coordinate::Twist)].position, controls.axes[twist].position);
    }
    for_each_row(joint, controls, |coordinate, index, row| {
        let (axis, control) = (&mut axes[find(axes, coordinate)], &controls.axes[index]);
        let mut def = if u32::from(joint.kind) == JOINT_DRAG && index < ANGULAR {
            drag_along(index, state, joint, placed)
        } else {
            control.def
        };
        lane.set(&mut axis.shape, Shape::of(coordinate, placed, joint, controls));
        let most = match row {
            DRIVE => {
                if let Coordinate::Aim(_) = coordinate {
                    def.target_position = 0.0;
                }
                axis.drive.fill(lane, &def);
                def.max_force
            }
            FRICTION => def.friction,
            _ => {
                let range = match coordinate {
                    Coordinate::Cone => [-NO_LIMIT, 0.0],
                    // A length is never negative, so that end need not be watched.
                    Coordinate::Distance | Coordinate::Rope if def.lower <= 0.0 => [-NO_LIMIT, def.upper],
                    _ => [def.lower, def.upper],
                };
                axis.limit.fill(lane, range, &def);
                f32::INFINITY
            }
        };
        let row_lanes = &mut axis.rows[row];
        row_lanes.is_used = true;
        let least = if joint.kind == JointRecord::TYRE && index == AXIS_Y as usize { 0.0 } else { -most };
        lane.set(&mut row_lanes.bounds, [least * substep, most * substep]);
        lane.set(&mut row_lanes.impulse, control.forces[row].within(least, most) * substep);
    });
}

/// A drag's one drive, as it acts along one axis. The spring is made for the body's mass, so that it is the same in
/// every direction, and the three axes share the force so that it is never over its limit.
fn drag_along(axis: usize, state: &Records, joint: &JointRecord, placed: &Placed) -> AxisDef {
    let mut def = state.controls[joint.controls].axes[AXIS_X as usize].def;
    let body = &state.motions[state.bodies[joint.bodies[1]].active_motion()];
    if def.spring_units == SPRING_FREQUENCY {
        let (angular, mass) = (std::f32::consts::TAU * def.stiffness, 1.0 / body.inertia.inverse_mass);
        (def.stiffness, def.damping) = (mass * angular * angular, 2.0 * mass * angular * def.damping);
        def.spring_units = SPRING_STIFFNESS;
    }
    let speed = body.velocity.linear + body.velocity.angular.cross(placed.levers[1]);
    let spec = Placed::rotations(state, joint)[0].unrotate(placed.gap() * def.stiffness + speed * def.damping).abs();
    let spec = (spec * def.max_force.inverse_or_zero()).at_most(Vec3::splat(1e9));
    let spare = (1.0 - spec.length()).at_least(1e-3) / 3.0_f32.sqrt();
    AxisDef { max_force: def.max_force * (spec + Vec3::splat(spare)).normalized()[axis], ..def }
}

struct LoadMasses<'a>(&'a Bodies);

impl Pass<JointBatch> for LoadMasses<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        let (rows, rotors) = (&batch.plan.rows, &self.0.rotors);
        batch.has_rotor = !rotors.is_empty() && rows.as_flattened().iter().any(|&row| rotors.has(row as usize));
        batch.load_masses(self.0, part);
        part.set(&mut batch.total_impulse, crate::math::Vector::zero());
    }
}
