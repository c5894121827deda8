//! Mass, centre and inertia of solids.

use super::{Revolved, Tapered};
use crate::math::{Mat3, Point, Real, Sym3, Vec3};
use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MassProperties {
    pub mass: f32,
    pub centre: Vec3,
    /// About the centre.
    pub inertia: Sym3,
}

/// The integrals of 1, x and x xᵀ over a solid.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    pub volume: f64,
    /// The mean of x.
    pub centre: Point,
    /// Taken about the centre.
    pub spread: Sym3<f64>,
}

impl Moments {
    /// A solid that is symmetric about the origin, from the integrals of x², y² and z².
    fn symmetric(volume: f64, squares: Point) -> Self {
        Moments { volume, centre: Point::zero(), spread: Sym3::from_diagonal(squares) }
    }

    /// The moments of solids that do not overlap.
    pub fn sum(parts: impl Iterator<Item = Moments> + Clone) -> Self {
        let volume: f64 = parts.clone().map(|part| part.volume).sum();
        if volume <= 0.0 {
            return Moments::default();
        }
        let centre = parts.clone().fold(Point::zero(), |sum, part| sum + part.centre * part.volume) / volume;
        let spread =
            parts.fold(Sym3::default(), |sum, part| sum + part.spread + Sym3::outer(part.centre - centre, part.volume));
        Moments { volume, centre, spread }
    }

    /// The moments of the solid under a linear map, and then moved by `shift`.
    pub fn mapped(self, matrix: &Mat3<f64>, shift: Point) -> Self {
        let growth = matrix.determinant().abs();
        let spread = self.spread.in_basis(&matrix.transposed()) * growth;
        Moments { volume: self.volume * growth, centre: matrix.apply(self.centre) + shift, spread }
    }

    pub fn with_density(self, density: f32) -> MassProperties {
        let inertia = (Sym3::from_diagonal(Point::splat(self.spread.trace())) - self.spread) * f64::from(density);
        let [x, y, z] = inertia.to_matrix().columns().map(Point::to_f32);
        MassProperties {
            mass: (self.volume * f64::from(density)) as f32,
            centre: self.centre.to_f32(),
            inertia: Sym3::from_columns(x, y, z),
        }
    }
}

pub(super) fn capsule(radius: f32, half_length: f32) -> Moments {
    let (radius, half) = (f64::from(radius), f64::from(half_length));
    let square = radius * radius;
    let (tube, ball) = (2.0 * PI * square * half, 4.0 / 3.0 * PI * square * radius);
    let across = square * (tube / 4.0 + ball / 5.0);
    let along = tube * half * half / 3.0 + ball * (square / 5.0 + 0.75 * radius * half + half * half);
    Moments::symmetric(tube + ball, Point::new(across, along, across))
}

pub(super) fn cuboid(half: Vec3) -> Moments {
    let half = half.to_f64();
    let volume = 8.0 * half.x * half.y * half.z;
    Moments::symmetric(volume, half.scaled(half) * (volume / 3.0))
}

pub(super) fn revolved(shape: &Revolved) -> Moments {
    let ([lower, upper], half) = (shape.radii.map(f64::from), f64::from(shape.half_length));
    frustum((lower, -half), (upper, half))
}

pub(super) fn tapered(shape: &Tapered) -> Moments {
    let ([lower, upper], half, seams) = (shape.radii.map(f64::from), f64::from(shape.half_length), shape.seams());
    let parts = [
        turned_on_lathe(-half - lower, seams[0].1, |y| lower * lower - (y + half) * (y + half)),
        frustum(seams[0], seams[1]),
        turned_on_lathe(seams[1].1, half + upper, |y| upper * upper - (y - half) * (y - half)),
    ];
    Moments::sum(parts.into_iter())
}

/// Between two discs about y, each given by its radius and its height.
fn frustum((lower, bottom): (f64, f64), (upper, top): (f64, f64)) -> Moments {
    let radius = |y: f64| lower + (upper - lower) * ((y - bottom) * (top - bottom).inverse_or_zero());
    turned_on_lathe(bottom, top, |y| radius(y) * radius(y))
}

/// A solid about y whose radius, squared, is quadratic in the height. Gauss's rule of three points is then exact.
fn turned_on_lathe(bottom: f64, top: f64, square: impl Fn(f64) -> f64) -> Moments {
    let (middle, half, node) = (0.5 * (bottom + top), 0.5 * (top - bottom), 0.6_f64.sqrt());
    let discs = [(-node, 5.0 / 9.0), (node, 5.0 / 9.0), (0.0, 8.0 / 9.0)].map(|(place, weight)| {
        let (y, square) = (middle + half * place, square(middle + half * place));
        let volume = PI * square * weight * half;
        let disc = Moments::symmetric(volume, Point::new(square, 0.0, square) * (0.25 * volume));
        Moments { centre: Point::new(0.0, y, 0.0), ..disc }
    });
    Moments::sum(discs.into_iter())
}

/// The volume is negative if the last three corners wind counter-clockwise when seen from the first.
pub(super) fn tetrahedron(corners: [Point; 4]) -> Moments {
    let [a, b, c, d] = corners;
    let volume = (b - a).dot((c - a).cross(d - a)) / 6.0;
    let centre = (a + b + c + d) * 0.25;
    let spread = corners.iter().fold(Sym3::default(), |sum, &corner| sum + Sym3::outer(corner - centre, volume / 20.0));
    Moments { volume, centre, spread }
}
