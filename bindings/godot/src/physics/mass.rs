//! A rigid body's mass. Godot gives the total, and may give the centre and any moment. Its shapes give the rest.

use super::Physics;
use crate::convert::{basis, larger, rotation, vec3, vector};
use crate::log::Result;
use dolmen::{LOCK_ANGULAR_X, MAX_INERTIA, MAX_MASS, MIN_INERTIA, MIN_MASS, Mass, Quat, Vec3};
use godot::builtin::{Basis, Rid, Vector3};

/// Jacobi's method takes a matrix of three rows to the rounding of `f32` in about four.
const JACOBI_ROUNDS: usize = 8;

pub struct Weight {
    pub total: f32,
    pub centre: Option<Vector3>,
    /// About the body's axes. A moment that is not above 0 follows from the shapes.
    pub inertia: Vector3,
    /// What the world was last given.
    pub spread: Mass,
}

impl Default for Weight {
    fn default() -> Self {
        let spread =
            Mass { mass: 1.0, center: Vec3::ZERO, inertia: Vec3::splat(1.0), inertia_rotation: Quat::IDENTITY };
        Weight { total: 1.0, centre: None, inertia: Vector3::ZERO, spread }
    }
}

impl Weight {
    pub fn set_total(&mut self, total: f32) -> Result {
        if !(MIN_MASS..=MAX_MASS).contains(&total) {
            return Err(format!("the mass is {total}; expected {MIN_MASS:e} to {MAX_MASS:e} kg").into());
        }
        self.total = total;
        Ok(())
    }

    /// `shapes` is the mass of the body's shapes at any density.
    fn spread_as(&self, shapes: Mass) -> Mass {
        let mut mass = Mass { mass: self.total, inertia: shapes.inertia * (self.total / shapes.mass), ..shapes };
        if self.centre.is_some() || self.inertia != Vector3::ZERO {
            let lever = self.centre.map_or(Vector3::ZERO, |centre| centre - vector(shapes.center));
            let mut tensor = turned(basis(mass.inertia_rotation), vector(mass.inertia)).rows.map(|row| row.to_array());
            let (arm, given) = (lever.to_array(), self.inertia.to_array());
            for (row, column) in (0..3).flat_map(|row| (0..3).map(move |column| (row, column))) {
                let diagonal = |value: f32| if row == column { value } else { 0.0 };
                tensor[row][column] += self.total * (diagonal(lever.length_squared()) - arm[row] * arm[column]);
                if given[row] > 0.0 || given[column] > 0.0 {
                    tensor[row][column] = diagonal(given[row]);
                }
            }
            (mass.inertia, mass.inertia_rotation) = principal(tensor);
            mass.center = self.centre.map_or(shapes.center, vec3);
        }
        let [x, y, z] = mass.inertia.to_array().map(|moment| moment.clamp(MIN_INERTIA, MAX_INERTIA));
        Mass { inertia: Vec3::new(x, y, z), ..mass }
    }
}

/// The tensor that has these moments about these axes.
#[inline]
fn turned(axes: Basis, moments: Vector3) -> Basis {
    let [x, y, z] = axes.rows;
    Basis { rows: axes.rows.map(|row| row * moments).map(|row| Vector3::new(row.dot(x), row.dot(y), row.dot(z))) }
}

/// The principal moments and axes of a tensor, by Jacobi's method.
fn principal(mut tensor: [[f32; 3]; 3]) -> (Vec3, Quat) {
    let mut axes = [Vector3::RIGHT, Vector3::UP, Vector3::BACK];
    for (p, q, r) in [(0, 1, 2), (0, 2, 1), (1, 2, 0)].repeat(JACOBI_ROUNDS) {
        let product = tensor[p][q];
        if product.abs() <= f32::EPSILON * larger(tensor[p][p], tensor[q][q]) {
            continue;
        }
        let cotangent = (tensor[q][q] - tensor[p][p]) / (2.0 * product);
        let tangent = cotangent.signum() / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
        let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
        let sine = tangent * cosine;
        let (with_p, with_q) =
            (cosine * tensor[r][p] - sine * tensor[r][q], sine * tensor[r][p] + cosine * tensor[r][q]);
        (tensor[p][p], tensor[q][q]) = (tensor[p][p] - tangent * product, tensor[q][q] + tangent * product);
        for (row, column, value) in [(p, q, 0.0), (r, p, with_p), (r, q, with_q)] {
            (tensor[row][column], tensor[column][row]) = (value, value);
        }
        (axes[p], axes[q]) = (axes[p] * cosine - axes[q] * sine, axes[p] * sine + axes[q] * cosine);
    }
    (Vec3::new(tensor[0][0], tensor[1][1], tensor[2][2]), rotation(axes))
}

impl Physics {
    /// For after a change in a body's shapes, mode or mass.
    pub(super) fn weigh(&mut self, rid: Rid) -> Result {
        let (object, Some((space, body))) = self.housed(rid)? else { return Ok(()) };
        space.world.set_mass(body, None)?;
        if object.body.mode.is_rigid() {
            object.body.weight.spread = object.body.weight.spread_as(space.world.mass(body)?);
        }
        self.sync_mass(rid)
    }

    pub(super) fn sync_mass(&mut self, rid: Rid) -> Result {
        let (object, Some((space, body))) = self.housed(rid)? else { return Ok(()) };
        Ok(space.world.set_mass(body, object.body.mode.is_rigid().then_some(&object.body.weight.spread))?)
    }

    pub fn reset_mass(&mut self, rid: Rid) -> Result {
        let weight = &mut self.body_mut(rid)?.weight;
        (weight.centre, weight.inertia) = (None, Vector3::ZERO);
        self.weigh(rid)
    }

    /// That of a rigid body, with the body's rotation. Nothing moves any other.
    #[inline]
    fn spread(&self, rid: Rid) -> Result<Option<(&Mass, Quat)>> {
        let object = self.objects.get(rid)?;
        Ok(object.body.mode.is_rigid().then_some((&object.body.weight.spread, self.placement_of(object)?.rotation)))
    }

    pub fn local_centre_of_mass(&self, rid: Rid) -> Result<Vector3> {
        Ok(self.spread(rid)?.map_or(Vector3::ZERO, |(mass, _)| vector(mass.center)))
    }

    /// From the body's origin, in world axes.
    pub fn centre_of_mass(&self, rid: Rid) -> Result<Vector3> {
        Ok(self.spread(rid)?.map_or(Vector3::ZERO, |(mass, rotation)| vector(rotation.rotate(mass.center))))
    }

    pub fn inverse_mass(&self, rid: Rid) -> Result<f32> {
        let body = self.body(rid)?;
        Ok(if body.mode.is_rigid() { 1.0 / body.weight.total } else { 0.0 })
    }

    pub fn principal_axes(&self, rid: Rid) -> Result<Basis> {
        Ok(self.spread(rid)?.map_or(Basis::IDENTITY, |(mass, rotation)| basis(rotation * mass.inertia_rotation)))
    }

    /// About the principal axes.
    pub fn inverse_inertia(&self, rid: Rid) -> Result<Vector3> {
        Ok(self.body(rid)?.inverse_moments())
    }

    /// In world axes, with no turning about those that are locked.
    #[inline]
    pub fn inverse_inertia_tensor(&self, rid: Rid) -> Result<Basis> {
        let object = self.objects.get(rid)?;
        let (body, rotation) = (&object.body, self.placement_of(object)?.rotation);
        let tensor = turned(basis(rotation * body.weight.spread.inertia_rotation), body.inverse_moments());
        let free = [0, 1, 2].map(|axis| f32::from(body.locked_axes & LOCK_ANGULAR_X << axis == 0));
        Ok(Basis { rows: [0, 1, 2].map(|row| tensor.rows[row] * Vector3::from_array(free) * free[row]) })
    }
}

impl super::Body {
    #[inline]
    fn inverse_moments(&self) -> Vector3 {
        if self.mode == super::Mode::Rigid { Vector3::ONE / vector(self.weight.spread.inertia) } else { Vector3::ZERO }
    }
}
