//! Convex shapes as bare lists of points with a radius, and distances found by trying every pair of features.

use super::*;

#[derive(Clone)]
pub(super) struct Model {
    pub points: Vec<Point>,
    pub radius: f64,
}

pub(super) const KINDS: usize = 5;

/// A sphere, capsule, box, hull or flat hull.
pub(super) fn random_shape(random: &mut Random, kind: usize, size: f32) -> (Geometry, Model) {
    let (radius, half) = (size * random.range(0.1, 0.5), random.vector(0.05, 0.6) * size);
    let mut cloud = |mask: Vec3| (0..8).map(|_| random.vector(-0.6, 0.6).scaled(mask) * size).collect::<Vec<_>>();
    let (geometry, points, radius) = match kind {
        0 => (Geometry::sphere(radius), vec![Vec3::ZERO], radius),
        1 => (Geometry::capsule(radius, half.y), vec![Vec3::Y * half.y, Vec3::Y * -half.y], radius),
        2 => (Geometry::cuboid(half), corners(half), 0.0),
        _ => {
            let points = cloud(Vec3::new(1.0, if kind == 3 { 1.0 } else { 0.0 }, 1.0));
            (Geometry::hull(&points), points, 0.0)
        }
    };
    (geometry.unwrap(), Model { points: points.into_iter().map(Vec3::to_f64).collect(), radius: radius.into() })
}

impl Model {
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        Model { points: points.into_iter().map(Vec3::to_f64).collect(), radius: 0.0 }
    }

    pub fn placed(&self, rotation: Quat, position: Vec3) -> Self {
        let place = |&point| rotation.to_f64().normalized().rotate(point) + position.to_f64();
        Model { points: self.points.iter().map(place).collect(), radius: self.radius }
    }

    fn top(&self, direction: Point) -> f64 {
        self.points.iter().fold(f64::MIN, |most, point| point.dot(direction).at_least(most)) + self.radius
    }

    pub fn gap_along(&self, other: &Model, direction: Point) -> f64 {
        -self.top(direction) - other.top(-direction)
    }

    fn edges(&self) -> Vec<(Point, Point)> {
        let after =
            |index: usize| self.points[..index].iter().map(move |&to| (self.points[index], to - self.points[index]));
        (0..self.points.len()).flat_map(after).collect()
    }

    /// The widest gap over every direction that two features can define.
    pub fn distance(&self, other: &Model) -> f64 {
        let mut best = f64::MIN;
        let mut attempt = |direction: Point| {
            let unit = direction.normalized();
            if unit.length_squared() > 0.5 {
                best = best.at_least(self.gap_along(other, unit)).at_least(self.gap_along(other, -unit));
            }
        };
        for (first, second) in [(self, other), (other, self)] {
            for (start, edge) in first.edges() {
                first.points.iter().for_each(|&third| attempt(edge.cross(third - start)));
                second.points.iter().for_each(|&point| attempt(edge.cross(point - start).cross(edge)));
            }
        }
        let edges = other.edges();
        self.edges().iter().for_each(|(_, first)| edges.iter().for_each(|&(_, second)| attempt(first.cross(second))));
        self.points.iter().for_each(|&first| other.points.iter().for_each(|&second| attempt(second - first)));
        best
    }

    pub fn distance_to(&self, point: Vec3) -> f64 {
        self.distance(&Model::of([point]))
    }
}
