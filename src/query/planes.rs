//! Turning a motion along the surfaces that it has met.

use crate::math::{Point, Real};

/// A surface whose normal has less than this along up is a wall.
pub(crate) const WALL: f64 = 0.01;
/// A slide turns along this many surfaces, and gives up the rest of its way.
pub(crate) const MOST_SLIDES: usize = 6;
/// An overlap that takes more pushes than this is left for the next move.
pub(crate) const MOST_PUSHES: usize = 8;

/// The normals of the surfaces that a move has met.
#[derive(Clone, Copy, Default)]
pub(crate) struct Planes {
    normals: [Point; 2 * MOST_SLIDES],
    count: usize,
}

impl Planes {
    pub fn add(&mut self, normal: Point) {
        if let Some(slot) = self.normals.get_mut(self.count) {
            (*slot, self.count) = (normal, self.count + 1);
        }
    }

    pub fn normals(&self) -> &[Point] {
        &self.normals[..self.count]
    }

    /// The nearest motion that goes into none of them: along one, along the crease of two, or nothing.
    pub fn clip(&self, displacement: Point) -> Point {
        let (normals, tolerance) = (self.normals(), -1e-9 * displacement.length());
        let is_free = |displacement: Point| normals.iter().all(|normal| normal.dot(displacement) >= tolerance);
        if is_free(displacement) {
            return displacement;
        }
        let mut best = Point::zero();
        for (index, &normal) in normals.iter().enumerate() {
            let creases = normals[..index].iter().map(|other| other.cross(normal).normalized());
            for option in creases.map(|crease| crease * crease.dot(displacement)).chain([displacement.across(normal)]) {
                if option.length_squared() > best.length_squared() && is_free(option) {
                    best = option;
                }
            }
        }
        best
    }
}

/// How a move takes slopes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gait {
    /// It slides along any surface alike.
    Pushed,
    /// It keeps its level pace on a gentle slope, and a steep one is a wall.
    Walking,
    /// The same, but it slides down a steep slope.
    Falling,
}

/// Which surfaces can be stood on.
#[derive(Clone, Copy)]
pub(crate) struct Slopes {
    pub up: Point,
    /// The cosine of the steepest.
    pub least_upright: f64,
}

impl Slopes {
    /// The cosine of a slope, with room for rounding.
    pub fn cosine_of(max_slope: f32) -> f32 {
        libm::cosf(max_slope) - 1e-5
    }

    pub fn deflect(&self, mut displacement: Point, planes: &Planes, gait: Gait) -> Point {
        if gait == Gait::Pushed || planes.count == 0 {
            return planes.clip(displacement);
        }
        let (up, mut with_walls) = (self.up, *planes);
        for &normal in planes.normals() {
            match normal.dot(up) {
                upright if upright >= self.least_upright => {
                    displacement -= up * (displacement.dot(normal).negative_part() / upright)
                }
                upright if upright > 1e-6 => with_walls.add(normal.across(up).normalized()),
                _ => {}
            }
        }
        let slid = planes.clip(displacement);
        let is_climbing = gait == Gait::Walking || slid.dot(up) > displacement.dot(up).at_least(0.0);
        if is_climbing { with_walls.clip(displacement) } else { slid }
    }
}
