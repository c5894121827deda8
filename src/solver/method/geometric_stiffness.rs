//! Geometric stiffness (Tournier, Nesme, Gilles and Faure 2015).
//!
//! A force f at the end of a lever r resists the body's turning like a spring of K = |f||r|, which rows that are fixed
//! for a substep h do not see. That spring is integrated explicitly, so it is unstable once h²K is over four times the
//! body's inertia I, and a light link under a heavy load zigzags ever harder. Backward Euler is (I + h²K)ω′ = Iω + Jᵀλ.
//! That damps every swing, so only what h²K has beyond I is added, and most bodies get nothing.

use crate::graph::ClusterPlan;
use crate::math::{Mat3, Real, Sym3, Vec3, Vector};
use crate::memory::refill;
use crate::simd::{LANES, Pack, Part};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::records::Records;
use crate::solver::sides::Spatial;

#[derive(Default)]
pub(in crate::solver) struct GeometricStiffness {
    /// h²K, for each of the cluster's bodies.
    inertias: Vec<Sym3<f64>>,
    /// The row of each body that has an added inertia A, and (I + A)⁻¹I.
    stiffened: Vec<(usize, Mat3<f64>)>,
}

impl GeometricStiffness {
    /// Adds the inertia that the joints' loads in the last step call for. Constraints must be prepared after this.
    pub fn add_inertia(&mut self, state: &Records, plan: ClusterPlan, bodies: &mut Bodies, schedule: &Schedule) {
        self.measure(state, plan, schedule.substep.into());
        self.stiffened.clear();
        for (row, inertia) in (1..).zip(&self.inertias).filter(|(_, inertia)| inertia.trace() > 0.0) {
            let own = bodies.inverse_mass(Part::<f32>::lane(0), &[row as u32; LANES]).angular.to_matrix().to_f64();
            let ratio = own.times(&inertia.to_matrix());
            // The mean of h²K/I over the two axes across a lever.
            let multiple = 0.5 * (ratio.x.x + ratio.y.y + ratio.z.z);
            if multiple > 1.0 {
                let kept = ratio.inverse_of_one_plus(1.0 - 1.0 / multiple);
                let [x, y, z] = kept.times(&own).columns().map(Vector::to_f32);
                bodies.set_inverse_inertia(row, Sym3::from_columns(x, y, z));
                self.stiffened.push((row, kept));
            }
        }
    }

    /// Begins a substep, in which each body's spin is shared with an added inertia that has none.
    pub(super) fn share_spins(&self, bodies: &mut Bodies) {
        for (row, kept) in &self.stiffened {
            let Spatial { linear, angular } = Spatial::from_columns(bodies.velocities[*row].0);
            let angular = kept.apply(angular.to_f64()).to_f32();
            bodies.velocities[*row] = Pack(Spatial { linear, angular }.columns());
        }
    }

    fn measure(&mut self, state: &Records, plan: ClusterPlan, substep: f64) {
        refill(&mut self.inertias, if plan.joints.is_empty() { 0 } else { plan.motions.len() }, Sym3::default());
        for batch in plan.joints {
            for (lane, &joint) in batch.items().iter().enumerate() {
                let joint = &state.joints[joint];
                let weight = substep * substep * joint.reaction.force.to_f64().length();
                for (rows, frame) in batch.rows.iter().zip(&joint.frames) {
                    let place = (rows[lane] as usize).wrapping_sub(1);
                    let Some(inertia) = self.inertias.get_mut(place) else { continue };
                    let motion = &state.motions[plan.motions[place]];
                    let lever = state.bodies[motion.body].pose.rotation.rotate(frame.position - motion.inertia.centre);
                    *inertia = *inertia + across(lever) * weight;
                }
            }
        }
    }
}

/// |r| on the axes across a lever r. Turning about it moves no anchor, so a wheel on its axle is left alone.
fn across(lever: Vec3) -> Sym3<f64> {
    let (lever, length) = (lever.to_f64(), lever.to_f64().length());
    Sym3::from_diagonal(Vector::splat(length)) - Sym3::outer(lever, length.inverse_or_zero())
}
