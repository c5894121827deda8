//! One way to walk the convex pieces of any shape.

use super::shape::turned_half;
use super::{Child, Convex, Core, Crease, Locality, NO_MATERIAL, Shape, Triangle, triangle};
use crate::math::{Aabb, Frame, Quat, Real, Region, Vec3};
use crate::simd::prefetch;

/// Which part of a shape something is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Label {
    /// Its index in the outermost compound, or `u32::MAX`.
    pub child: u32,
    /// The caller's number for the triangle, or `u32::MAX`.
    pub triangle: u32,
    pub material: u16,
}

impl Label {
    pub const WHOLE: Self = Label { child: u32::MAX, triangle: u32::MAX, material: NO_MATERIAL };

    /// The same part, as the compound that holds `child` at `index` knows it.
    #[inline]
    pub fn within(self, index: u32, child: &Child) -> Self {
        Label { child: index, material: child.material_for(self.material), ..self }
    }
}

impl Child {
    #[inline]
    pub(crate) fn material_for(&self, own: u16) -> u16 {
        if own == NO_MATERIAL { self.material } else { own }
    }
}

/// A convex shape, a triangle, or as much of a plane as matters to the walk.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub convex: Convex<'a>,
    /// Where it lies in the shape.
    pub frame: Frame,
    /// Its sides and creases, in `frame`, if it is a triangle.
    pub triangle: Option<&'a Triangle>,
    pub label: Label,
}

/// A box of half size `half` that moves from `origin` along `direction`.
#[derive(Clone, Copy)]
pub(crate) struct BoxSweep {
    pub origin: Vec3,
    pub direction: Vec3,
    pub half: Vec3,
}

impl BoxSweep {
    pub fn bounds(&self, length: f32) -> Aabb {
        Aabb::around(self.origin, self.half).swept(self.direction * length.at_most(1e30))
    }

    /// A sweep in `frame` that covers this one.
    pub fn in_frame(&self, frame: &Frame) -> Self {
        let half = turned_half(self.half, &frame.rotation.inverse().to_matrix());
        BoxSweep { origin: frame.to_local(self.origin), direction: frame.rotation.unrotate(self.direction), half }
    }
}

impl<'a> Piece<'a> {
    fn whole(convex: Convex<'a>) -> Self {
        Piece { convex, frame: Frame::IDENTITY, triangle: None, label: Label::WHOLE }
    }

    fn of_triangle(triangle: &'a Triangle) -> Self {
        let convex = Convex { core: Core::Triangle(&triangle.corners), rounding: 0.0 };
        Piece { triangle: Some(triangle), label: triangle.label(), ..Self::whole(convex) }
    }

    /// A block under the plane, so large that from anywhere in `bounds` its top is its nearest side.
    fn of_plane(up: f32, bounds: &Aabb) -> Self {
        let reach = bounds.lower.abs().at_least(bounds.upper.abs());
        let half = (4.0 * reach.largest()).within(1.0, 4e9);
        let frame = Frame { position: Vec3::Y * (-up * half), ..Frame::IDENTITY };
        Piece { frame, ..Self::whole(Convex { core: Core::Cuboid { half: Vec3::splat(half) }, rounding: 0.0 }) }
    }

    fn within(&self, index: u32, child: &Child) -> Self {
        let position = child.frame.to_parent(self.frame.position);
        let frame = Frame { position, rotation: child.frame.rotation * self.frame.rotation };
        Piece { frame, label: self.label.within(index, child), ..*self }
    }
}

impl Shape {
    #[inline]
    pub fn all_pieces(&self, visit: &mut dyn FnMut(&Piece)) {
        match self.convex() {
            Some(convex) => visit(&Piece::whole(convex)),
            None => self.pieces_in(&self.bounds(Quat::IDENTITY), visit),
        }
    }

    /// Visits every piece that may overlap `bounds`, which is in the shape's frame.
    pub fn pieces_in(&self, bounds: &Aabb, visit: &mut dyn FnMut(&Piece)) {
        match *self {
            Shape::Plane { up } => visit(&Piece::of_plane(up, bounds)),
            Shape::Compound(ref compound) => compound.overlaps(bounds, |index, child| {
                let still = BoxSweep { origin: bounds.centre(), direction: Vec3::ZERO, half: bounds.size() * 0.5 };
                let inside = still.in_frame(&child.frame).bounds(0.0);
                child.geometry.shape().pieces_in(&inside, &mut |piece| visit(&piece.within(index, child)));
            }),
            _ => match self.convex() {
                Some(convex) => visit(&Piece::whole(convex)),
                None => self.triangles_in(bounds, |triangle| visit(&Piece::of_triangle(triangle))),
            },
        }
    }

    /// Visits every piece that the sweep, in the shape's frame, may meet within `length`: each once, and near ones
    /// first. `visit` gets the length so far and returns the new one; a negative one ends the walk.
    pub fn pieces_along(&self, sweep: &BoxSweep, length: f32, visit: &mut dyn FnMut(&Piece, f32) -> f32) {
        match *self {
            Shape::Plane { up } => {
                // Past where it has sunk in by its own size, the sweep needs no more of the plane.
                let (height, sinking) = (up * sweep.origin.y + sweep.half.y, -up * sweep.direction.y);
                visit(
                    &Piece::of_plane(up, &sweep.bounds((height * sinking.inverse_or_zero()).within(0.0, length))),
                    length,
                );
            }
            Shape::Compound(ref compound) => compound.cast(sweep, length, |index, child, mut shortest| {
                child.geometry.shape().pieces_along(&sweep.in_frame(&child.frame), shortest, &mut |piece, length| {
                    shortest = visit(&piece.within(index, child), length);
                    shortest
                });
                shortest
            }),
            _ => match self.convex() {
                Some(convex) => _ = visit(&Piece::whole(convex), length),
                None => {
                    self.triangles_along(sweep, length, |triangle, length| visit(&Piece::of_triangle(triangle), length))
                }
            },
        }
    }

    /// Visits the triangles of a mesh or heightfield whose boxes overlap `bounds`.
    #[inline]
    pub fn triangles_in(&self, bounds: &Aabb, visit: impl FnMut(&Triangle)) {
        match self {
            Shape::Mesh(mesh) => mesh.overlaps(bounds, visit),
            Shape::Heightfield(field) => field.overlaps(bounds, visit),
            _ => {}
        }
    }

    /// Visits a key and the corners, in either winding, of each triangle that may overlap a region. A few more
    /// come with false, to spare the caller a branch that could not be predicted. `keys` is scratch.
    #[inline]
    pub fn corners_in(
        &self,
        region: &Region,
        keys: &mut Vec<u32>,
        mut visit: impl FnMut(u32, [Vec3; 3], bool),
    ) -> Locality {
        match self {
            Shape::Mesh(mesh) => return mesh.corners_in(region, keys, visit),
            Shape::Heightfield(field) => field.corners_in(region, |key, corners| visit(key, corners, true)),
            _ => {}
        }
        Locality::default()
    }

    /// Whether the corners of `corners_in` run clockwise from the front, and whether the back collides too.
    #[inline]
    pub fn winding(&self) -> (bool, bool) {
        match self {
            Shape::Mesh(mesh) => (triangle::mirrors(mesh.scale()), mesh.is_two_sided()),
            Shape::Heightfield(field) => (triangle::mirrors(field.scale), false),
            _ => (false, false),
        }
    }

    /// Asks for what colliding it piece by piece will read, in round 0 and then in round 1.
    #[inline]
    pub fn prefetch_pieces<const ROUND: usize>(&self, locality: Locality) {
        match self {
            Shape::Mesh(mesh) => mesh.prefetch_around::<ROUND>(locality),
            Shape::Hull(hull) if ROUND == 0 => prefetch(hull),
            Shape::Hull(hull) => hull.prefetch_sides(),
            _ => {}
        }
    }

    /// The triangle with a key from `corners_in`.
    #[inline(always)]
    pub fn triangle_at(&self, key: u32) -> Option<Triangle> {
        match self {
            Shape::Mesh(mesh) => Some(mesh.triangle_at(key)),
            Shape::Heightfield(field) => Some(field.triangle_at(key)),
            _ => None,
        }
    }

    /// Its creases, index and material. One with two sides is seen from the side that `front` points to.
    #[inline(always)]
    pub fn creases_at(&self, key: u32, front: Vec3) -> Option<([Crease; 3], u32, u16)> {
        #[inline(never)]
        fn of_triangle(shape: &Shape, key: u32, front: Vec3) -> Option<([Crease; 3], u32, u16)> {
            let triangle = shape.triangle_at(key)?;
            let is_behind = triangle.two_sided && triangle.area().to_f32().dot(front) < 0.0;
            Some((if is_behind { triangle.reversed() } else { triangle }.creases, triangle.index, triangle.material))
        }
        match self {
            Shape::Mesh(mesh) => mesh.stored_creases(key),
            _ => None,
        }
        .or_else(|| of_triangle(self, key, front))
    }

    /// Like `pieces_along`, for a mesh or heightfield. A sweep with no size may be given flat creases for true ones.
    #[inline]
    pub fn triangles_along(&self, sweep: &BoxSweep, length: f32, visit: impl FnMut(&Triangle, f32) -> f32) {
        match self {
            Shape::Mesh(mesh) => mesh.cast(sweep, length, visit),
            Shape::Heightfield(field) => field.cast(sweep, length, visit),
            _ => {}
        }
    }
}
