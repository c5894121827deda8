//! A cluster's bodies during a step: loaded into rows, and stored.

mod fluid;
mod gyroscope;
mod load;
mod rotors;
mod store;

use super::sides::{InverseMass, Rows};
use crate::math::{Quaternion, Sym3, Vector};
use crate::simd::{LANES, Lanes, Pack, Part};
use crate::state::MotionState;

/// How many bodies ahead memory is asked for.
const AHEAD: usize = 8;

/// Each field has a row for each body, in the order that `Batch::rows` gives.
#[derive(Default)]
pub(super) struct Bodies {
    /// `Spatial`s, padded to whole batches.
    pub velocities: Vec<Pack>,
    /// `Displacement`s, padded to whole batches.
    pub displacements: Vec<Pack>,
    /// The velocity that contacts gave each body in the last substep. Their rows do not change within a
    /// step, so adding this is the same as applying all their impulses again.
    pub warm_start: Vec<Pack>,
    /// Padded to whole batches too.
    pub constants: Vec<Constants>,
    /// Whether the next pass must finish the sum in `warm_start`.
    pub is_iterating_contacts: bool,
    /// `Effort::faded` of each row's island. It is empty if they are all 0.
    faded: Vec<f32>,
    pub rotors: rotors::Rotors,
}

/// What stays the same through the substeps.
#[derive(Clone, Copy, Default)]
pub(super) struct Constants {
    /// The `Spatial` that external forces add to the velocity in a substep.
    pub kick: Pack,
    /// The share of the velocity that damping leaves in a substep. Then, where a velocity has a 0, the inverse mass
    /// along z and the thickness.
    pub retained: Pack,
    /// The inverse inertia, and the inverse mass along x and y.
    pub inverse_mass: Pack,
}

impl Bodies {
    #[inline(always)]
    pub fn inverse_mass<F: Lanes>(&self, part: Part<F>, rows: &[u32; LANES]) -> InverseMass<F> {
        let [xx, yy, zz, xy, xz, yz, x, y] = self.gather_constant(part, rows, |constants| &constants.inverse_mass);
        let [.., z, _] = self.gather_constant(part, rows, |constants| &constants.retained);
        InverseMass { linear: Vector::new(x, y, z), angular: Sym3 { xx, yy, zz, xy, xz, yz } }
    }

    pub fn set_inverse_inertia(&mut self, row: usize, Sym3 { xx, yy, zz, xy, xz, yz }: Sym3<f32>) {
        self.constants[row].inverse_mass.0[..6].copy_from_slice(&[xx, yy, zz, xy, xz, yz]);
    }

    /// How many times as soft as its level each contact is, from 1 to 2.
    #[inline(always)]
    pub fn softening<F: Lanes>(&self, part: Part<F>, rows: &Rows) -> F {
        if self.faded.is_empty() {
            return F::one();
        }
        let faded = |side: usize| part.get(&Pack(rows[side].map(|row| self.faded[row as usize])));
        F::one() + faded(0).at_least(faded(1))
    }

    /// The thickness of each constraint's thinner dynamic body, in metres.
    #[inline(always)]
    pub fn thinner<F: Lanes>(&self, part: Part<F>, [first, second]: &Rows) -> F {
        let [.., a] = self.gather_constant(part, first, |constants| &constants.retained);
        let [.., b] = self.gather_constant(part, second, |constants| &constants.retained);
        F::select(F::zero().less(a.at_most(b)), a.at_most(b), a + b)
    }

    #[inline(always)]
    pub fn gather_constant<F: Lanes>(
        &self,
        part: Part<F>,
        rows: &[u32; LANES],
        field: impl Fn(&Constants) -> &Pack,
    ) -> [F; LANES] {
        F::gather(
            #[inline(always)]
            |lane| field(&self.constants[rows[part.first + lane] as usize]),
        )
    }
}

/// Takes the inverse inertia in the columns of `Constants::inverse_mass` through the turn that `back` undoes.
#[inline(always)]
fn turn_inertia<F: Lanes>([xx, yy, zz, xy, xz, yz, along_x, along_y]: [F; LANES], back: Quaternion<F>) -> [F; LANES] {
    let Sym3 { xx, yy, zz, xy, xz, yz } = Sym3 { xx, yy, zz, xy, xz, yz }.in_basis(&back.to_matrix());
    [xx, yy, zz, xy, xz, yz, along_x, along_y]
}

#[inline(always)]
fn is_gyroscopic(motion: &MotionState) -> bool {
    motion.is_dynamic & !motion.inertia.is_round & motion.settings.is_gyroscopic & !motion.settings.locks_rotation()
}
