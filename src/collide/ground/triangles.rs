//! The triangles near a piece, as planes in lanes.

use super::visitor::{VertexSet, Vertices, Visitor};
use crate::bvh::lanes_of;
use crate::collide::clip::{ABSENT, PLACES};
use crate::collide::job::BLOW;
use crate::geometry::{Crease, Locality, Shape, Triangle};
use crate::math::{Real, Region, Vec3, Vector};
use crate::simd::{LANES, Lanes, Pack, Part, packed};

/// An edge is sharp if the sine of half its fold is above this, which is 37 degrees. A plane that is met a step late
/// lets a vertex sink in by about the fold times the step's travel.
const SHARP: f32 = 0.32;
/// Triangles whose normals are not within this cosine of each other are no one ground. One may be a buried face.
const ALIKE: f32 = 0.5;
/// A triangle that is so large or thin that `f32` could miss its plane by this many metres is left to `f64`. It is what
/// counts as flush for a body at rest.
const COARSEST: f32 = 1e-4;

/// Sifting by more faces than this would take longer than it saves.
const MOST_SIFTING: usize = 24;

/// The points whose product with the normal is the offset.
#[derive(Clone, Copy, Default)]
pub(super) struct Plane<T> {
    pub normal: Vector<T>,
    offset: T,
}

packed!(Plane { normal, offset });

impl<F: Real> Plane<F> {
    #[inline(always)]
    pub fn height(&self, point: Vector<F>) -> F {
        self.normal.dot(point) - self.offset
    }
}

/// An edge of each triangle, which leaves the corner with its number.
#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    pub corner: Vector<Pack>,
    /// Square to the triangle, and facing away from it.
    pub wall: Plane<Pack>,
    /// Unit.
    pub along: Vector<Pack>,
    pub length: Pack,
    /// `Crease::root`.
    root: Pack,
    /// The tangent of half the fold at a ridge, and otherwise 0. Up to that lean, a normal is the triangle's to give.
    pub lean: Pack,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Batch {
    pub plane: Plane<Pack>,
    pub sides: [Side; 3],
    /// How many lanes come before its own.
    pub first: u32,
    keys: [u32; LANES],
    pub indices: [u32; LANES],
    pub materials: [u16; LANES],
    /// A bit for each lane that has a triangle which matters. The others hold leftovers.
    pub used: u8,
    /// The visitor's vertices that are within reach of any of the planes, and those that the step may bring to one.
    pub low: VertexSet,
    pub near: VertexSet,
    /// From the vertex in hand. See `vertices::measure`.
    pub distance: Pack,
}

impl Batch {
    #[inline(always)]
    fn put(&mut self, lane: usize, key: u32, corners: [Vec3; 3]) {
        self.keys[lane] = key;
        self.sides.iter_mut().zip(corners).for_each(|(side, corner)| Part::lane(lane).set(&mut side.corner, corner));
    }

    #[inline(always)]
    pub fn corners(&self, lane: usize) -> [Vec3; 3] {
        let ([a, b, c], lane) = (&self.sides, Part::lane(lane));
        [lane.get(&a.corner), lane.get(&b.corner), lane.get(&c.corner)]
    }

    /// Those of a mask's lanes that are used.
    #[inline(always)]
    pub fn lanes<F: Lanes>(&self, part: Part<F>, mask: F::Mask) -> u8 {
        (F::bits(mask) << part.first) as u8 & self.used
    }
}

/// Scratch space.
#[derive(Default)]
pub(super) struct Triangles {
    /// Only grows.
    storage: Vec<Batch>,
    count: usize,
    keys: Vec<u32>,
    /// How far beside a triangle a point still counts as over it, in metres.
    pub tolerance: f32,
}

impl Triangles {
    #[inline(always)]
    pub fn batches(&self) -> &[Batch] {
        &self.storage[..self.count]
    }

    #[inline(always)]
    pub fn batches_mut(&mut self) -> &mut [Batch] {
        &mut self.storage[..self.count]
    }

    /// Takes the corners of those in a region, from an origin that is on their front if they have two sides.
    #[inline]
    pub fn gather(&mut self, ground: &Shape, region: &Region, origin: Vec3) -> Locality {
        let (storage, mut count, (is_mirrored, is_two_sided)) = (&mut self.storage, 0, ground.winding());
        let locality = ground.corners_in(
            region,
            &mut self.keys,
            #[inline(always)]
            |key, corners, is_near| {
                if count / LANES == storage.len() {
                    storage.push(Batch { first: count as u32, ..Batch::default() });
                }
                let [a, mut b, mut c] = [corners[0] - origin, corners[1] - origin, corners[2] - origin];
                if if is_two_sided { (b - a).cross(c - a).dot(a) > 0.0 } else { is_mirrored } {
                    (b, c) = (c, b);
                }
                // One that is not wanted is written over by the next, which is quicker than a branch.
                storage[count / LANES].put(count % LANES, key, [a, b, c]);
                count += usize::from(is_near);
            },
        );
        self.use_first(count);
        self.tolerance = Triangle::CRACK as f32 + COARSEST + Triangle::ROUNDING * origin.abs().largest();
        locality
    }

    #[inline(always)]
    fn use_first(&mut self, count: usize) {
        self.count = count.div_ceil(LANES);
        for (batch, first) in self.batches_mut().iter_mut().zip((0..).step_by(LANES)) {
            batch.used = u8::MAX >> LANES.saturating_sub(count - first);
        }
    }

    /// Sets aside those that the step cannot bring within the margin. Returns how many are left, and how far away all
    /// are at least.
    #[inline(always)]
    pub fn sift<F: Lanes>(&mut self, visitor: &Visitor, vertices: &Vertices) -> Option<(usize, f32)> {
        let mut distances = Pack([ABSENT; LANES]);
        // A piece's own faces part it from small triangles, and those come in numbers.
        if self.count > 2 && visitor.rounding == 0.0 {
            self.sift_by_faces::<F>(visitor, vertices, &mut distances);
            self.close_up();
        }
        for batch in self.batches_mut() {
            let mut kept = 0;
            for part in Part::<F>::all() {
                let is_coarse = find_planes(batch, part);
                let (distance, is_near) = gaps(batch, part, visitor, vertices);
                if batch.lanes(part, is_coarse) != 0 {
                    return None;
                }
                note_least(&mut distances, (batch, part), distance);
                kept |= batch.lanes(part, is_near);
            }
            batch.used = kept;
        }
        if self.used_count().div_ceil(LANES) < self.count {
            self.close_up();
            for batch in self.batches_mut() {
                for part in Part::<F>::all() {
                    find_planes(batch, part);
                }
            }
        }
        Some((self.used_count(), distances.0.into_iter().fold(ABSENT, f32::at_most)))
    }

    #[inline(always)]
    fn used_count(&self) -> usize {
        self.batches().iter().map(|batch| batch.used.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn sift_by_faces<F: Lanes>(&mut self, visitor: &Visitor, vertices: &Vertices, distances: &mut Pack) {
        let [a, b, c] = self.storage[0].corners(0);
        let up = (b - a).cross(c - a);
        let (mut planes, mut count) = ([(Vec3::ZERO, Vec3::ZERO); MOST_SIFTING], 0);
        for face in 0..visitor.face_count() {
            let (outward, corners) = visitor.face(face);
            planes[count] = (outward, vertices.place_of(corners[0]));
            count += usize::from((outward.dot(up) < 0.0) & (count + 1 < MOST_SIFTING));
        }
        for batch in self.batches_mut() {
            let mut kept = 0;
            for part in Part::<F>::all() {
                let (mut corners, mut ends) = ([Vector::<F>::zero(); 3], [Vector::zero(); 3]);
                for ((corner, end), side) in corners.iter_mut().zip(&mut ends).zip(&batch.sides) {
                    *corner = part.get(&side.corner);
                    *end = *corner - visitor.motion_at(*corner) * F::splat(BLOW);
                }
                let (mut distance, mut throughout) = (F::splat(-ABSENT), F::splat(-ABSENT));
                for &(outward, point) in &planes[..count] {
                    let (offset, outward) = (F::splat(outward.dot(point)), Vector::broadcast(outward));
                    let (now, later) = (least_along(&corners, outward), least_along(&ends, outward));
                    (distance, throughout) =
                        ((now - offset).at_least(distance), (now.at_most(later) - offset).at_least(throughout));
                }
                let is_near = throughout.less(F::splat(visitor.margin));
                note_least(distances, (batch, part), F::select(is_near, F::splat(ABSENT), distance));
                kept |= batch.lanes(part, is_near);
            }
            batch.used = kept;
        }
    }

    /// Moves the corners of those that are used to the front.
    #[inline(always)]
    fn close_up(&mut self) {
        let mut next = 0;
        for batch in 0..self.count {
            for lane in lanes_of(self.storage[batch].used) {
                let (key, corners) = (self.storage[batch].keys[lane], self.storage[batch].corners(lane));
                self.storage[next / LANES].put(next % LANES, key, corners);
                next += 1;
            }
        }
        self.use_first(next);
    }

    /// Also finds the low vertices. Nothing if this is not ground that the visitor can be on.
    #[inline(always)]
    pub fn add_creases<F: Lanes>(&mut self, ground: &Shape, visitor: &Visitor, vertices: &Vertices) -> Option<()> {
        let first = &self.storage[0];
        let up =
            Vector::<F>::broadcast(Part::lane(first.used.trailing_zeros() as usize % LANES).get(&first.plane.normal));
        for batch in self.batches_mut() {
            for lane in lanes_of(batch.used) {
                let (creases, index, material) =
                    ground.creases_at(batch.keys[lane], Part::lane(lane).get(&batch.plane.normal))?;
                batch.sides.iter_mut().zip(creases).for_each(|(side, crease)| side.root.0[lane] = crease.root());
                (batch.indices[lane], batch.materials[lane]) = (index, material);
            }
            (batch.low, batch.near) = (0, 0);
            for part in Part::<F>::all() {
                find_low_vertices(batch, part, visitor, vertices);
                let mut is_rough = !F::splat(ALIKE).less(part.get(&batch.plane.normal).dot(up));
                for index in 0..3 {
                    let root = part.get(&batch.sides[index].root);
                    let (is_sharp, sine) = (F::splat(SHARP).less(root * root), root + F::splat(Crease::ROOT_STEP));
                    let (is_ridge, sine) = (F::zero().less(root) & !is_sharp, sine * sine);
                    if batch.lanes(part, is_sharp) != 0 {
                        is_rough =
                            is_rough | is_sharp & may_cross(part.get(&batch.sides[index].wall), visitor, vertices);
                    }
                    part.set(
                        &mut batch.sides[index].lean,
                        F::select(is_ridge, sine * (F::one() + sine * sine), F::zero()),
                    );
                }
                if batch.lanes(part, is_rough) != 0 {
                    return None;
                }
            }
        }
        Some(())
    }
}

#[inline(always)]
fn least_along<F: Lanes>([a, b, c]: &[Vector<F>; 3], axis: Vector<F>) -> F {
    a.dot(axis).at_most(b.dot(axis)).at_most(c.dot(axis))
}

#[inline(always)]
fn note_least<F: Lanes>(least: &mut Pack, (batch, part): (&Batch, Part<F>), value: F) {
    // The lanes that are used come first.
    let is_used = part.get(&PLACES).less(F::splat(batch.used.count_ones() as f32));
    part.set(least, F::select(is_used, value, F::splat(ABSENT)).at_most(part.get(least)));
}

/// Returns whether they are too coarse.
#[inline(always)]
fn find_planes<F: Lanes>(batch: &mut Batch, part: Part<F>) -> F::Mask {
    let [a, b, c] =
        [part.get(&batch.sides[0].corner), part.get(&batch.sides[1].corner), part.get(&batch.sides[2].corner)];
    let area = (b - a).cross(c - a);
    let (per_area, mut longest) = (area.length().inverse_or_zero(), F::zero());
    let normal = area * per_area;
    part.set(&mut batch.plane, Plane { normal, offset: normal.dot(a) });
    for (side, [from, to]) in batch.sides.iter_mut().zip([[a, b], [b, c], [c, a]]) {
        let length = (to - from).length();
        let along = (to - from) * length.inverse_or_zero();
        let outward = along.cross(normal);
        part.set(&mut side.wall, Plane { normal: outward, offset: outward.dot(from) });
        part.set(&mut side.along, along);
        part.set(&mut side.length, length);
        longest = length.at_least(longest);
    }
    let error = F::splat(f32::EPSILON) * longest * longest * longest * per_area;
    !(F::zero().less(error) & error.less(F::splat(COARSEST)))
}

/// How far the visitor is from each triangle at least, and whether the step may bring it within the margin.
#[inline(always)]
fn gaps<F: Lanes>(batch: &Batch, part: Part<F>, visitor: &Visitor, vertices: &Vertices) -> (F, F::Mask) {
    let (plane, rounding, mut lowest) = (part.get(&batch.plane), F::splat(visitor.rounding), [F::splat(ABSENT); 2]);
    for vertex in 0..visitor.vertex_count {
        lowest[0] = plane.normal.dot(Vector::broadcast(vertices.place_of(vertex))).at_most(lowest[0]);
        lowest[1] = plane.normal.dot(Vector::broadcast(vertices.end_of(vertex))).at_most(lowest[1]);
    }
    let mut distance = lowest[0] - plane.offset - rounding;
    let mut is_near = (lowest[0].at_most(lowest[1]) - plane.offset - rounding).less(F::splat(visitor.margin));
    for side in &batch.sides {
        let wall = part.get(&side.wall);
        let (beside, closing) =
            (-wall.offset - visitor.extent(wall.normal), -wall.normal.dot(Vector::broadcast(visitor.linear)));
        distance = beside.at_least(distance);
        is_near = is_near & visitor.may_close(beside - F::splat(visitor.swing), closing);
    }
    (distance, is_near)
}

#[inline(always)]
fn find_low_vertices<F: Lanes>(batch: &mut Batch, part: Part<F>, visitor: &Visitor, vertices: &Vertices) {
    let Plane { normal, offset } = part.get(&batch.plane);
    let level = offset + F::splat(visitor.rounding);
    let (reach, margin) = (level + visitor.reach_along(normal), level + F::splat(visitor.margin));
    for vertex in 0..visitor.vertex_count {
        let now = normal.dot(Vector::broadcast(vertices.place_of(vertex)));
        let least = normal.dot(Vector::broadcast(vertices.end_of(vertex))).at_most(now);
        batch.low |= VertexSet::from(batch.lanes(part, now.less(reach)) != 0) << vertex;
        batch.near |= VertexSet::from(batch.lanes(part, least.less(margin)) != 0) << vertex;
    }
}

/// Whether any of the visitor may come within the margin of a wall's outside.
#[inline(always)]
fn may_cross<F: Lanes>(wall: Plane<F>, visitor: &Visitor, vertices: &Vertices) -> F::Mask {
    let mut furthest = F::splat(f32::MIN);
    for vertex in 0..visitor.vertex_count {
        furthest = wall.height(Vector::broadcast(vertices.place_of(vertex))).at_least(furthest);
    }
    (-F::splat(visitor.rounding) - visitor.reach_along(-wall.normal)).less(furthest)
}
