//! A body's mass, in the form that a step uses.

use crate::api::Mass;
use crate::geometry::MassProperties;
use crate::math::{Frame, Quat, Real, Sym3, Vec3};
use nalgebra::{Matrix3, Rotation3, UnitQuaternion};

/// In the body's axes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Inertia {
    /// 0 if no collider has any. The other fields are then those of a stand-in.
    pub mass: f32,
    pub inverse_mass: f32,
    pub centre: Vec3,
    pub inverse_tensor: Sym3,
    /// About the centre.
    pub tensor: Sym3,
    /// Whether every axis has the same moment, so that rotation does not change the tensor.
    pub is_round: bool,
}

/// The axes in which an inertia is diagonal. The moment about y lies between the others, and nearer to that about x.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Principal {
    /// From these axes to the body's own.
    pub axes: Quat,
    pub inverse_moments: Vec3,
}

impl Principal {
    pub fn of(inertia: &Inertia) -> Self {
        let axes = inertia.principal().inertia_rotation;
        let inverse = |axis: Vec3| axis.dot(inertia.inverse_tensor.apply(axis));
        let mut sorted = [Vec3::X, Vec3::Y, Vec3::Z];
        sorted.sort_by(|&a, &b| inverse(axes.rotate(a)).total_cmp(&inverse(axes.rotate(b))));
        let [least, middle, most] = sorted.map(|axis| inverse(axes.rotate(axis)));
        let z = if middle - least < most - middle { sorted[2] } else { sorted[0] };
        let tilt = Quat::from_arc(Vec3::Z, z);
        let is_in_place = tilt.rotate(Vec3::Y).dot(sorted[1]).abs() > 0.5;
        let roll = if is_in_place { Quat::IDENTITY } else { Quat::from_arc(Vec3::X, Vec3::Y) };
        let axes = (axes * tilt * roll).normalized();
        Principal { axes, inverse_moments: Vec3::from(axes.to_matrix().columns().map(inverse)) }
    }
}

impl Default for Inertia {
    /// A body with no mass moves like a ball of 1 kg, a metre wide.
    fn default() -> Self {
        Inertia { mass: 0.0, ..Self::new(1.0, Vec3::ZERO, Sym3::from_diagonal(Vec3::splat(0.1))) }
    }
}

impl Inertia {
    pub fn new(mass: f32, centre: Vec3, tensor: Sym3) -> Self {
        let mean = tensor.trace() / 3.0;
        let spread = (tensor - Sym3::from_diagonal(Vec3::splat(mean))).to_matrix();
        let is_round = spread.columns().iter().all(|column| column.abs().largest() <= 1e-6 * mean);
        // A needle's least moment is lost in the rounding of the others, and may even come out negative.
        let mut inverse_tensor = tensor.inverse(1e-6 * mean);
        if inverse_tensor.apply(tensor.apply(Vec3::splat(1.0))).smallest() < 0.5 || inverse_tensor.zz == 0.0 {
            inverse_tensor = (tensor + Sym3::from_diagonal(Vec3::splat(2e-6 * mean))).inverse(0.0);
        }
        Inertia { centre, inverse_mass: 1.0 / mass, inverse_tensor, tensor, mass, is_round }
    }

    pub fn given(mass: &Mass) -> Self {
        let axes = mass.inertia_rotation.to_matrix();
        let inverse = Vec3::new(1.0 / mass.inertia.x, 1.0 / mass.inertia.y, 1.0 / mass.inertia.z);
        Inertia {
            inverse_tensor: Sym3::from_principal(&axes, inverse),
            ..Self::new(mass.mass, mass.center, Sym3::from_principal(&axes, mass.inertia))
        }
    }

    /// This body with one more collider, by the parallel axis theorem.
    pub fn with_part(&self, part: &MassProperties, frame: &Frame) -> Self {
        if part.mass < Mass::RANGE[0] || part.inertia.trace() < Mass::INERTIA_RANGE[0] {
            return *self;
        }
        let centre = frame.to_parent(part.centre);
        let tensor = part.inertia.in_basis(&frame.rotation.inverse().to_matrix());
        if self.mass == 0.0 {
            return Self::new(part.mass, centre, tensor);
        }
        let (mass, apart) = (self.mass + part.mass, centre - self.centre);
        let share = part.mass / mass;
        let reduced = self.mass * share;
        let shift = Sym3::from_diagonal(Vec3::splat(reduced * apart.length_squared())) - Sym3::outer(apart, reduced);
        Self::new(mass, self.centre + apart * share, self.tensor + tensor + shift)
    }

    /// The reverse. Nothing if the part is most of the body, since the rest is then lost in rounding.
    pub fn without_part(&self, part: &MassProperties, frame: &Frame) -> Option<Self> {
        if part.mass < Mass::RANGE[0] || part.inertia.trace() < Mass::INERTIA_RANGE[0] {
            return Some(*self);
        }
        let (mass, apart) = (self.mass - part.mass, frame.to_parent(part.centre) - self.centre);
        let (share, tensor) = (part.mass / mass, part.inertia.in_basis(&frame.rotation.inverse().to_matrix()));
        let weight = self.mass * share;
        let shift = Sym3::from_diagonal(Vec3::splat(weight * apart.length_squared())) - Sym3::outer(apart, weight);
        (mass > part.mass).then(|| Self::new(mass, self.centre - apart * share, self.tensor - tensor - shift))
    }

    /// Whether its mass or a moment has fallen past a power of two. Until then, subtracting has lost at most a bit of
    /// each.
    pub fn has_halved_since(&self, old: &Self) -> bool {
        let octaves = |it: &Self| {
            [it.mass, it.tensor.xx, it.tensor.yy, it.tensor.zz].map(|size| size.to_bits().cast_signed() >> 23)
        };
        octaves(self).into_iter().zip(octaves(old)).any(|(new, old)| new < old)
    }

    /// The same mass by its principal axes.
    pub fn principal(&self) -> Mass {
        let Sym3 { xx, yy, zz, xy, xz, yz } = self.tensor;
        let mass = if self.mass > 0.0 { self.mass } else { 1.0 / self.inverse_mass };
        let diagonal =
            Mass { mass, center: self.centre, inertia: Vec3::new(xx, yy, zz), inertia_rotation: Quat::IDENTITY };
        if Vec3::new(xy, xz, yz).abs().largest() <= 1e-7 * self.tensor.trace() {
            return diagonal;
        }
        let mut eigen = Matrix3::new(xx, xy, xz, xy, yy, yz, xz, yz, zz).cast::<f64>().symmetric_eigen();
        if eigen.eigenvectors.determinant() < 0.0 {
            eigen.eigenvectors.column_mut(2).neg_mut();
        }
        let turn = UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(eigen.eigenvectors));
        let moment = |axis: usize| (eigen.eigenvalues[axis] as f32).at_least(1e-7 * self.tensor.trace());
        Mass {
            inertia: Vec3::new(moment(0), moment(1), moment(2)),
            inertia_rotation: Quat::new(turn.i as f32, turn.j as f32, turn.k as f32, turn.w as f32),
            ..diagonal
        }
    }
}
