//! Godot's vectors, transforms and variants in dolmen's terms, and back.

use crate::log::Result;
use dolmen::{Frame, Point, Pose, Quat, Vec3};
use godot::builtin::{Basis, Transform3D, VarDictionary, Variant, Vector3};
use godot::meta::FromGodot;

/// Factors that differ by less than this share are equal but for the rounding of a basis. A sphere that is scaled
/// unevenly, however little, costs as much as an ellipsoid.
const SAME_SCALE: f32 = 1e-4;

#[inline]
pub fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

#[inline]
pub fn point(position: Vector3) -> Point {
    vec3(position).to_f64()
}

#[inline]
pub fn vector(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

#[inline]
pub fn position(point: Point) -> Vector3 {
    vector(point.to_f32())
}

#[inline]
pub fn basis(Quat { x, y, z, w }: Quat) -> Basis {
    Basis::from_rows(
        Vector3::new(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y - w * z), 2.0 * (x * z + w * y)),
        Vector3::new(2.0 * (x * y + w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z - w * x)),
        Vector3::new(2.0 * (x * z - w * y), 2.0 * (y * z + w * x), 1.0 - 2.0 * (x * x + y * y)),
    )
}

/// The rotation that takes x, y and z to three unit axes at right angles.
pub fn rotation([x, y, z]: [Vector3; 3]) -> Quat {
    // Each is the quaternion times four of one of its parts. The largest part gives the least rounding.
    let multiples = [
        Quat::new(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z),
        Quat::new(1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y),
        Quat::new(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z),
        Quat::new(x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x),
    ];
    let sizes = [multiples[0].w, multiples[1].x, multiples[2].y, multiples[3].z];
    let largest = (1..4).fold(0, |best, index| if sizes[index] > sizes[best] { index } else { best });
    multiples[largest].normalized()
}

/// A transform without its shear.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    pub origin: Vector3,
    pub rotation: Quat,
    /// All three are negative in a mirror image, and 0 if the transform is flat.
    pub scale: Vector3,
}

impl Placement {
    pub const IDENTITY: Self = Placement { origin: Vector3::ZERO, rotation: Quat::IDENTITY, scale: Vector3::ONE };

    pub fn of(transform: &Transform3D) -> Result<Self> {
        if !transform.is_finite() {
            return Err(format!("the transform is {transform}; expected a finite one").into());
        }
        let ([x, y, z], origin) = (transform.basis.to_cols(), transform.origin);
        let sign = if x.cross(y).dot(z) < 0.0 { -1.0 } else { 1.0 };
        let unit_x = x.normalized_or_zero();
        let unit_y = (y - unit_x * unit_x.dot(y)).normalized_or_zero();
        let unit_z = unit_x.cross(unit_y) * sign;
        let size = Vector3::new(unit_x.dot(x), unit_y.dot(y), unit_z.dot(z));
        if size.to_array().iter().any(|&factor| factor < dolmen::MIN_SIZE) {
            return Ok(Placement { origin, rotation: Quat::IDENTITY, scale: Vector3::ZERO });
        }
        let even = [Vector3::ONE, Vector3::splat(size.x)].into_iter().find(|&even| is_same_scale(even, size));
        let rotation = rotation([unit_x, unit_y, unit_z].map(|axis| axis * sign));
        Ok(Placement { origin, rotation, scale: even.unwrap_or(size) * sign })
    }

    pub fn pose(&self) -> Pose {
        Pose { position: point(self.origin), rotation: self.rotation }
    }

    pub fn frame(&self) -> Frame {
        Frame { position: vec3(self.origin), rotation: self.rotation }
    }

    #[inline]
    pub fn at(&self, pose: &Pose) -> Self {
        Placement { origin: position(pose.position), rotation: pose.rotation, scale: self.scale }
    }

    #[inline]
    pub fn transform(&self) -> Transform3D {
        Transform3D::new(Basis { rows: basis(self.rotation).rows.map(|row| row * self.scale) }, self.origin)
    }
}

pub fn is_same_scale(first: Vector3, second: Vector3) -> bool {
    first.to_array().into_iter().zip(second.to_array()).all(|(a, b)| (a - b).abs() <= SAME_SCALE * a.abs())
}

/// What a variant holds, converted as GDScript would.
pub fn unpack<T: FromGodot>(value: &Variant) -> Result<T> {
    value.try_to_relaxed().map_err(|error| error.to_string().into())
}

pub fn entry<T: FromGodot>(dictionary: &VarDictionary, key: &str) -> Result<T> {
    unpack(&dictionary.get(key).ok_or_else(|| format!("the data has no \"{key}\""))?)
}

pub fn finite(value: f32) -> Result<f32> {
    if value.is_finite() { Ok(value) } else { Err(format!("the value is {value}; expected a finite one").into()) }
}

pub fn finite_vector(value: Vector3) -> Result<Vector3> {
    if value.is_finite() { Ok(value) } else { Err(format!("the vector is {value}; expected a finite one").into()) }
}

/// An index from Godot into a list of this length.
pub fn index(index: i32, length: usize) -> Result<usize> {
    let found = usize::try_from(index).ok().filter(|&index| index < length);
    found.ok_or_else(|| format!("the index is {index}; expected one from 0 to under {length}").into())
}

/// One of Godot's constants, which count from 0 in the order of `all`.
pub fn constant<T: Copy>(number: i32, all: &[T]) -> Result<T> {
    index(number, all.len()).map(|index| all[index]).map_err(|_| format!("{number} is not a known constant").into())
}

/// Unlike `f32::max`, this gives the same bits on every platform.
pub fn larger(first: f32, second: f32) -> f32 {
    if first > second { first } else { second }
}

pub fn smaller(first: f32, second: f32) -> f32 {
    if first < second { first } else { second }
}
