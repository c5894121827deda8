//! 3x3 matrices, general and symmetric.

use super::{Real, Vector};
use std::ops::{Add, Mul, Sub};

/// A matrix, by columns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mat3<T = f32> {
    pub x: Vector<T>,
    pub y: Vector<T>,
    pub z: Vector<T>,
}

impl<T: Real> Mat3<T> {
    #[inline(always)]
    pub fn apply(&self, vector: Vector<T>) -> Vector<T> {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }

    #[inline(always)]
    pub fn apply_transposed(&self, vector: Vector<T>) -> Vector<T> {
        Vector::new(self.x.dot(vector), self.y.dot(vector), self.z.dot(vector))
    }

    /// `self * right`.
    #[inline(always)]
    pub fn times(&self, right: &Self) -> Self {
        Mat3 { x: self.apply(right.x), y: self.apply(right.y), z: self.apply(right.z) }
    }

    #[inline(always)]
    pub fn transposed(&self) -> Self {
        let Self { x, y, z } = *self;
        Mat3 { x: Vector::new(x.x, y.x, z.x), y: Vector::new(x.y, y.y, z.y), z: Vector::new(x.z, y.z, z.z) }
    }

    #[inline(always)]
    pub fn determinant(&self) -> T {
        self.x.dot(self.y.cross(self.z))
    }

    #[inline(always)]
    pub fn columns(&self) -> [Vector<T>; 3] {
        [self.x, self.y, self.z]
    }
}

/// A symmetric matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sym3<T = f32> {
    pub xx: T,
    pub yy: T,
    pub zz: T,
    pub xy: T,
    pub xz: T,
    pub yz: T,
}

impl<T: Real> Sym3<T> {
    #[inline(always)]
    pub fn from_diagonal(diagonal: Vector<T>) -> Self {
        Sym3 { xx: diagonal.x, yy: diagonal.y, zz: diagonal.z, xy: T::zero(), xz: T::zero(), yz: T::zero() }
    }

    /// The upper triangle of the matrix with these columns.
    #[inline(always)]
    pub fn from_columns(x: Vector<T>, y: Vector<T>, z: Vector<T>) -> Self {
        Sym3 { xx: x.x, yy: y.y, zz: z.z, xy: y.x, xz: z.x, yz: z.y }
    }

    /// `weight * vector * vectorᵀ`.
    #[inline(always)]
    pub fn outer(vector: Vector<T>, weight: T) -> Self {
        let weighted = vector * weight;
        Self::from_columns(weighted * vector.x, weighted * vector.y, weighted * vector.z)
    }

    /// The matrix with these eigenvectors and eigenvalues.
    #[inline(always)]
    pub fn from_principal(axes: &Mat3<T>, values: Vector<T>) -> Self {
        Self::outer(axes.x, values.x) + Self::outer(axes.y, values.y) + Self::outer(axes.z, values.z)
    }

    #[inline(always)]
    pub fn to_matrix(self) -> Mat3<T> {
        Mat3 {
            x: Vector::new(self.xx, self.xy, self.xz),
            y: Vector::new(self.xy, self.yy, self.yz),
            z: Vector::new(self.xz, self.yz, self.zz),
        }
    }

    #[inline(always)]
    pub fn apply(&self, vector: Vector<T>) -> Vector<T> {
        self.to_matrix().apply(vector)
    }

    /// `basisᵀ * self * basis`.
    #[inline(always)]
    pub fn in_basis(&self, basis: &Mat3<T>) -> Self {
        Self::from_columns(
            basis.apply_transposed(self.apply(basis.x)),
            basis.apply_transposed(self.apply(basis.y)),
            basis.apply_transposed(self.apply(basis.z)),
        )
    }

    /// Keeps the rows and columns for which `keep` is 1, and clears those for which it is 0.
    #[inline(always)]
    pub fn masked(&self, keep: Vector<T>) -> Self {
        let matrix = self.to_matrix();
        Self::from_columns(
            matrix.x.scaled(keep) * keep.x,
            matrix.y.scaled(keep) * keep.y,
            matrix.z.scaled(keep) * keep.z,
        )
    }

    #[inline(always)]
    pub fn trace(&self) -> T {
        self.xx + self.yy + self.zz
    }

    /// The inverse of a positive semi-definite matrix, by LDLᵀ. A direction whose pivot is not above
    /// `floor` is left out, so a singular matrix gets an inverse on its range.
    #[inline(always)]
    pub fn inverse(&self, floor: T) -> Self {
        let ([first, second, third], [yx, zx, zy]) = self.factors(floor);
        let corner = yx * zy - zx;
        let (xz, yz) = (corner * third, -zy * third);
        Sym3 {
            xx: first + yx * yx * second + corner * xz,
            yy: second - zy * yz,
            zz: third,
            xy: corner * yz - yx * second,
            xz,
            yz,
        }
    }

    /// The inverse applied to each column. For a nearly singular matrix this loses far less than using `inverse`.
    #[inline(always)]
    pub fn solve(&self, columns: &Mat3<T>) -> Mat3<T> {
        #[inline(always)]
        fn substitute<T: Real>(([first, second, third], [yx, zx, zy]): ([T; 3], [T; 3]), b: Vector<T>) -> Vector<T> {
            let partial = b.y - yx * b.x;
            let z = (b.z - zx * b.x - zy * partial) * third;
            let y = partial * second - zy * z;
            Vector::new(b.x * first - yx * y - zx * z, y, z)
        }
        let factors = self.factors(T::zero());
        Mat3 { x: substitute(factors, columns.x), y: substitute(factors, columns.y), z: substitute(factors, columns.z) }
    }

    /// Of L D Lᵀ: the reciprocals of D, and the entries of L under its diagonal.
    #[inline(always)]
    fn factors(&self, floor: T) -> ([T; 3], [T; 3]) {
        #[inline(always)]
        fn reciprocal<T: Real>(pivot: T, floor: T) -> T {
            T::select(floor.less(pivot), T::one() / pivot, T::zero())
        }
        let first = reciprocal(self.xx, floor);
        let (yx, zx) = (self.xy * first, self.xz * first);
        let second = reciprocal(self.yy - yx * self.xy, floor);
        let coupling = self.yz - yx * self.xz;
        let zy = coupling * second;
        let third = reciprocal(self.zz - zx * self.xz - zy * coupling, floor);
        ([first, second, third], [yx, zx, zy])
    }
}

macro_rules! by_element {
    ($trait:ident, $method:ident) => {
        impl<T: Real> $trait for Sym3<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let (a, b) = (self.to_matrix(), other.to_matrix());
                Self::from_columns(a.x.$method(b.x), a.y.$method(b.y), a.z.$method(b.z))
            }
        }
    };
}

by_element!(Add, add);
by_element!(Sub, sub);

impl<T: Real> Mul<T> for Sym3<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        let matrix = self.to_matrix();
        Self::from_columns(matrix.x * factor, matrix.y * factor, matrix.z * factor)
    }
}

impl Mat3<f64> {
    /// (1 + `share` · self)⁻¹, by cofactors. It adds to an inertia without needing that inertia, which a body with a
    /// locked axis does not have.
    pub fn inverse_of_one_plus(&self, share: f64) -> Self {
        let mut columns = self.columns().map(|column| column * share);
        (0..3).for_each(|axis| columns[axis][axis] += 1.0);
        let [x, y, z] = columns;
        let scale = 1.0 / x.dot(y.cross(z));
        Mat3 { x: y.cross(z) * scale, y: z.cross(x) * scale, z: x.cross(y) * scale }.transposed()
    }
}

impl Mat3<f32> {
    pub fn to_f64(self) -> Mat3<f64> {
        Mat3 { x: self.x.to_f64(), y: self.y.to_f64(), z: self.z.to_f64() }
    }
}

impl Mat3<f64> {
    #[inline(always)]
    pub(crate) fn to_f32(self) -> Mat3 {
        Mat3 { x: self.x.to_f32(), y: self.y.to_f32(), z: self.z.to_f32() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Vec3, random::Random};

    #[test]
    fn the_inverse_undoes_the_matrix_on_its_range() {
        let mut random = Random::new(1);
        for rank in (1..=3).cycle().take(300) {
            let mut values = random.vector(0.5, 2.0).to_f64();
            (rank..3).for_each(|axis| values[axis] = 0.0);
            let matrix = Sym3::from_principal(&random.rotation().to_f64().normalized().to_matrix(), values);
            let image = matrix.apply(Vec3::new(1.0, -2.0, 0.5).to_f64());
            assert!((matrix.apply(matrix.inverse(1e-10).apply(image)) - image).length() < 1e-8);
        }
    }
}
