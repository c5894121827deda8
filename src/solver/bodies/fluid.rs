//! Gives the bodies that are in fluids the mass that makes those forces implicit. See `Immersion`.

use super::Bodies;
use crate::graph::ClusterPlan;
use crate::math::{Sym3, Vec3, Vector};
use crate::simd::{LANES, Pack, Part};
use crate::solver::records::Records;
use crate::solver::sides::Spatial;

impl Bodies {
    pub(super) fn add_fluid_masses(&mut self, state: &Records, plan: ClusterPlan) {
        for (row, &motion) in (1..).zip(plan.motions) {
            let Some((mass, inertia)) = added_to(state, motion) else { continue };
            let inverse = self.inverse_mass(Part::<f32>::lane(0), &[row as u32; LANES]);
            let (share, own) = (1.0 / (1.0 + mass * inverse.linear.largest()), inverse.angular.to_matrix().to_f64());
            let kept = own.times(&inertia.to_matrix().to_f64()).inverse_of_one_plus(1.0);
            let [x, y, z] = kept.times(&own).columns().map(Vector::to_f32);
            self.set_inverse_inertia(row, Sym3::from_columns(x, y, z));
            let constants = &mut self.constants[row];
            let Vec3 { x, y, z } = inverse.linear * share;
            [constants.inverse_mass.0[6], constants.inverse_mass.0[7], constants.retained.0[6]] = [x, y, z];
            let Spatial { linear, angular } = Spatial::from_columns(constants.kick.0);
            constants.kick =
                Pack(Spatial { linear: linear * share, angular: kept.apply(angular.to_f64()).to_f32() }.columns());
        }
    }
}

/// The mass and the inertia that fluids add to a body, or to the assembly whose root it is.
pub(super) fn added_to(state: &Records, motion: u32) -> Option<(f32, Sym3)> {
    let find = |motion: u32| {
        state.immersions.binary_search_by_key(&motion, |it| it.motion).ok().map(|at| &state.immersions[at])
    };
    let Some(place) = state.assemblies.place_of(motion) else { return find(motion).map(|it| (it.mass, it.inertia)) };
    let assembly = &state.assemblies.list[state.assemblies.parts[place].assembly as usize];
    let rotation = state.bodies[state.motions[motion].body].pose.rotation;
    let parts = state.assemblies.parts[assembly.parts.clone()].iter().filter_map(|part| {
        let (own, offset) = (find(part.motion)?, rotation.rotate(part.offset));
        let shift =
            Sym3::from_diagonal(Vec3::splat(own.mass * offset.length_squared())) - Sym3::outer(offset, own.mass);
        Some((own.mass, own.inertia + shift))
    });
    parts.reduce(|sum, part| (sum.0 + part.0, sum.1 + part.1))
}
