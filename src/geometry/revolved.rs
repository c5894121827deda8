//! Cylinders, cones and the tapered cylinders between.

use super::Face;
use crate::math::{Point, Real};
use std::f64::consts::FRAC_1_SQRT_2;

/// A disc at `-half_length` on y, joined to another at `half_length`. One of the two may be a point.
///
/// A vertex's number is twice its place on the rim, plus 1 at the lower end.
#[derive(Clone, Copy)]
pub(crate) struct Revolved {
    /// The lower disc's, and then the upper one's.
    pub radii: [f32; 2],
    pub half_length: f32,
}

/// The rim's numbered places.
const PLACES: u32 = 512;
/// A disc lies flat while its rim falls by less than this many metres, and this slope. That is twice what a contact
/// sags, or the sag alone would turn the corners and keep it wobbling. Fixed corners then miss the rim by 0.02 mm.
const FLAT_HEIGHT: f64 = 1e-3;
const FLAT_SLOPE: f64 = 0.02;
/// The cosines and sines of half of a disc's corners: every 22.5 degrees, and at 0, 2, 7, 20, 44, 75, 110, 145 and 180.
const EVEN: [(f64, f64); 9] = [
    (1.0, 0.0),
    (0.923879532511, 0.382683432365),
    (FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    (0.382683432365, 0.923879532511),
    (0.0, 1.0),
    (-0.382683432365, 0.923879532511),
    (-FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    (-0.923879532511, 0.382683432365),
    (-1.0, 0.0),
];
const CROWDED: [(f64, f64); 9] = [
    (1.0, 0.0),
    (0.999390827019, 0.034899496703),
    (0.992546151641, 0.121869343405),
    (0.939692620786, 0.342020143326),
    (0.719339800339, 0.694658370459),
    (0.258819045103, 0.965925826289),
    (-0.342020143326, 0.939692620786),
    (-0.819152044289, 0.573576436351),
    (-1.0, 0.0),
];

impl Revolved {
    pub fn is_cylinder(&self) -> bool {
        self.radii[0] == self.radii[1]
    }

    pub fn is_cone(&self) -> bool {
        self.radii[1] == 0.0
    }

    #[inline]
    pub fn widest_radius(&self) -> f32 {
        self.radii[0].at_least(self.radii[1])
    }

    /// The centre of mass.
    pub(super) fn centre(&self) -> Point {
        let [lower, upper] = self.radii.map(f64::from);
        let share = 0.5 * (upper * upper - lower * lower) / (lower * lower + lower * upper + upper * upper);
        Point::new(0.0, share * f64::from(self.half_length), 0.0)
    }

    /// The distance from the centre to the nearest side.
    pub(super) fn inner_radius(&self) -> f32 {
        if self.is_cylinder() {
            return self.radii[0].at_most(self.half_length);
        }
        let (radial, centre) = (Point::new(1.0, 0.0, 0.0), self.centre());
        let to_side = (self.rim(radial, true) - centre).dot(self.side_normal(radial));
        to_side.at_most(f64::from(self.half_length) - centre.y.abs()) as f32
    }

    /// The normal of the curved side, where it faces the unit vector `radial`.
    pub fn side_normal(&self, radial: Point) -> Point {
        let taper = f64::from(self.radii[0]) - f64::from(self.radii[1]);
        (radial * (2.0 * f64::from(self.half_length)) + Point::new(0.0, taper, 0.0)).normalized()
    }

    #[inline]
    fn rim(&self, radial: Point, is_lower: bool) -> Point {
        let radius = f64::from(self.radii[usize::from(!is_lower)]);
        let height = if is_lower { -self.half_length } else { self.half_length };
        Point::new(radial.x * radius, height.into(), radial.z * radius)
    }

    #[inline(never)]
    pub(super) fn support(&self, direction: Point) -> (Point, u32) {
        let radial = radial(direction);
        let (upper, lower) = (self.rim(radial, false), self.rim(radial, true));
        let is_lower = (lower - upper).dot(direction) > 0.0;
        (if is_lower { lower } else { upper }, 2 * place(radial) + u32::from(is_lower))
    }

    pub(super) fn vertex(&self, index: u32) -> Point {
        self.rim(radial_at(index / 2), index % 2 == 1)
    }

    /// Whether a disc does on a floor in this unit direction.
    fn lies_flat(&self, direction: Point) -> bool {
        let (tilt, radius) = (off_axis(direction), f64::from(self.radii[usize::from(direction.y >= 0.0)]));
        tilt <= FLAT_SLOPE && tilt * radius <= FLAT_HEIGHT
    }

    /// A contact keeps to its circle about the axis.
    pub(super) fn roll(&self, point: Point, [from, to]: [Point; 2]) -> Option<Point> {
        (!self.lies_flat(from)).then(|| (radial(to) - radial(from)) * off_axis(point))
    }

    /// A line of the side, or a polygon in a disc. Its corners stay put while it lies flat. Otherwise they turn with
    /// its lowest point and crowd around that, so that their chords are never far from the rim where it may touch.
    pub(super) fn face(&self, direction: Point, face: &mut Face) {
        let (radial, is_lower) = (radial(direction), direction.y < 0.0);
        if self.radii[usize::from(!is_lower)] == 0.0 || direction.y.abs() < self.side_normal(radial).dot(direction) {
            return face.corners.extend([(self.rim(radial, false), 0), (self.rim(radial, true), 1)]);
        }
        face.normal = Point::new(0.0, direction.y.signum(), 0.0);
        face.is_curved = !self.lies_flat(direction);
        let (first, turns) = if face.is_curved { (radial, &CROWDED) } else { (radial_at(0), &EVEN) };
        let sideways = Point::new(-first.z, 0.0, first.x) * if is_lower { 1.0 } else { -1.0 };
        let around = turns.iter().copied().chain(turns[1..8].iter().rev().map(|&(cosine, sine)| (cosine, -sine)));
        let corners = around.map(|(cosine, sine)| self.rim(first * cosine + sideways * sine, is_lower));
        face.corners.extend(corners.zip(2..));
    }
}

fn off_axis(vector: Point) -> f64 {
    (vector.x * vector.x + vector.z * vector.z).sqrt()
}

/// The unit vector square to y that is nearest to `direction`.
fn radial(direction: Point) -> Point {
    let length = off_axis(direction);
    if length > 1e-100 {
        Point::new(direction.x / length, 0.0, direction.z / length)
    } else {
        Point::new(1.0, 0.0, 0.0)
    }
}

/// Places are evenly spaced along the square |x| + |z| = 1, from x towards z, which needs no trigonometry.
fn place(radial: Point) -> u32 {
    let half_turn = 1.0 - radial.x / (radial.x.abs() + radial.z.abs());
    let quarters = if radial.z < 0.0 { 4.0 - half_turn } else { half_turn };
    (quarters * f64::from(PLACES / 4) + 0.5) as u32 % PLACES
}

fn radial_at(place: u32) -> Point {
    let quarters = f64::from(place % PLACES) / f64::from(PLACES / 4);
    let x = (quarters - 2.0).abs() - 1.0;
    Point::new(x, 0.0, (1.0 - x.abs()).copysign(2.0 - quarters)).normalized()
}
