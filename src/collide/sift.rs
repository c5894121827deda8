//! Sets aside, eight at a time, the triangles that a convex piece cannot reach in the coming step.
//!
//! It tries separating axes in the piece's own frame, with the triangles where they are at the start and at the end.

use super::Transform;
use super::clip::{ABSENT, PLACES};
use super::job::Job;
use crate::bvh::lanes_of;
use crate::geometry::{Convex, Core, Hull};
use crate::math::{Aabb, Mat3, Point, Real, Vec3, Vector, both};
use crate::simd::{Kernel, LANES, Lanes, Pack, Part, Simd};

/// A hull with more vertices than this is sifted by its box, since the tests that sifting saves then take less time.
const MOST_VERTICES: u32 = 64;
/// What `f32` loses of a triangle's place, as a share of its distance, with room to spare.
const ROUNDING: f32 = 1e-6;

#[derive(Clone, Copy, Default)]
struct Batch {
    corners: [Vector<Pack>; 3],
    /// How far apart they are at least: now, and all through the step.
    now: Pack,
    throughout: Pack,
    /// The lanes that may come within the margin.
    near: u8,
}

/// A part of the step in which a piece goes nearly straight, as the triangles see it.
pub(super) struct Stage<'a> {
    /// The piece's frame in theirs, at the start and at the end.
    pub poses: [&'a Transform; 2],
    /// The most by which a point strays from its chord, in metres.
    pub bow: f64,
}

/// Scratch space.
#[derive(Default)]
pub(super) struct Sieve {
    /// Near the piece, so that what is measured from it keeps its precision.
    origin: Vec3,
    keys: Vec<u32>,
    /// Only grows. Spare lanes hold leftovers, and lanes never interact.
    batches: Vec<Batch>,
}

impl Sieve {
    #[inline]
    pub fn begin(&mut self, stage: &Stage, piece: Convex) {
        self.origin = stage.poses[0].apply(piece.core.centre()).to_f32();
        self.keys.clear();
    }

    /// One that is not wanted is written over by the next, which is quicker than a branch.
    #[inline(always)]
    pub fn add(&mut self, key: u32, corners: [Vec3; 3], is_wanted: bool) {
        let (batch, lane) = (self.keys.len() / LANES, Part::lane(self.keys.len() % LANES));
        if batch == self.batches.len() {
            self.batches.push(Batch::default());
        }
        for (packed, corner) in self.batches[batch].corners.iter_mut().zip(corners) {
            lane.set(packed, corner - self.origin);
        }
        self.keys.push(key);
        self.keys.truncate(self.keys.len() - usize::from(!is_wanted));
    }

    /// Gives `keep` the key of each triangle that may come within the margin, and how far away it is at least. Returns
    /// how far away the others are at least.
    #[inline]
    pub fn sift(&mut self, job: &Job, stage: &Stage, piece: Convex, mut keep: impl FnMut(u32, f32)) -> f32 {
        if self.keys.is_empty() {
            return f32::MAX;
        }
        // A stretched shape is sifted as its base, against triangles that are stretched the other way.
        let (base, inverse) = match piece.core {
            Core::Stretched(stretched) => (stretched.base(), Some(&stretched.inverse)),
            _ => (Convex { rounding: 0.0, ..piece }, None),
        };
        let maps = both(stage.poses, |pose| map_into(pose, inverse, self.origin));
        let hull = if let Core::Hull(hull) = base.core {
            Some(hull).filter(|hull| hull.vertex_count() <= MOST_VERTICES)
        } else {
            None
        };
        let sift = Sift {
            maps,
            core: base.core,
            hull,
            bounds: base.core.bounds(),
            centre: base.core.centre().to_f32(),
            roundings: [base.rounding, piece.rounding],
            least_stretch: inverse.map_or(1.0, least_stretch),
            bow: stage.bow as f32,
            margin: job.margin as f32,
            reach: job.reach as f32,
        };
        let mut others = f32::MAX;

        // A hull's own faces part it from small triangles, and those come in numbers. The few that are left close up.
        let planes = hull.filter(|_| self.keys.len() > LANES);
        if let Some(hull) = planes {
            others = self.try_axes(&sift, ByFaces(hull));
            let mut count = 0;
            for batch in 0..self.keys.len().div_ceil(LANES) {
                for index in lanes_of(self.batches[batch].near).map(|lane| batch * LANES + lane) {
                    move_lane(&mut self.batches, index, count);
                    self.keys[count] = self.keys[index];
                    count += 1;
                }
            }
            self.keys.truncate(count);
        }
        others = self.try_axes(&sift, ByTriangles { has_gaps: planes.is_some() }).at_most(others);
        for (batch, keys) in self.batches.iter().zip(self.keys.chunks(LANES)) {
            lanes_of(batch.near).for_each(|lane| keep(keys[lane], batch.now.0[lane]));
        }
        others
    }

    /// Returns how far away the triangles are at least that are not near.
    #[inline]
    fn try_axes(&mut self, sift: &Sift, axes: impl Axes) -> f32 {
        let count = self.keys.len();
        Simd::widest().run(Trial { sift, axes, batches: &mut self.batches[..count.div_ceil(LANES)], count })
    }
}

#[inline(always)]
fn move_lane(batches: &mut [Batch], from: usize, to: usize) {
    let (batch, lane) = (&batches[from / LANES], Part::lane(from % LANES));
    let corners = [lane.get(&batch.corners[0]), lane.get(&batch.corners[1]), lane.get(&batch.corners[2])];
    let (now, throughout) = (lane.get(&batch.now), lane.get(&batch.throughout));
    let (batch, lane) = (&mut batches[to / LANES], Part::lane(to % LANES));
    for (packed, corner) in batch.corners.iter_mut().zip(corners) {
        lane.set(packed, corner);
    }
    lane.set(&mut batch.now, now);
    lane.set(&mut batch.throughout, throughout);
}

/// From the host's frame, less `origin`, to that of the piece or its base.
#[inline]
fn map_into(pose: &Transform, inverse: Option<&Mat3<f64>>, origin: Vec3) -> [Vec3; 4] {
    let (back, offset) = (pose.rotation.transposed(), pose.undo(origin.to_f64()));
    let (Mat3 { x, y, z }, offset) =
        inverse.map_or((back, offset), |inverse| (inverse.times(&back), inverse.apply(offset)));
    [x.to_f32(), y.to_f32(), z.to_f32(), offset.to_f32()]
}

/// No length is stretched by less than this, by Gershgorin's bound. It is exact for a uniform scale.
fn least_stretch(inverse: &Mat3<f64>) -> f32 {
    let sums = inverse.transposed().times(inverse).columns().map(|column| column.abs().dot(Point::splat(1.0)));
    (1.0 / Point::from(sums).largest().sqrt()) as f32
}

/// The piece, as the kernels see it.
struct Sift<'a> {
    maps: [[Vec3; 4]; 2],
    core: Core<'a>,
    hull: Option<&'a Hull>,
    bounds: Aabb,
    centre: Vec3,
    /// That of the base, and that of the piece.
    roundings: [f32; 2],
    least_stretch: f32,
    bow: f32,
    /// As in `Job`.
    margin: f32,
    reach: f32,
}

/// The best of the axes so far.
struct Gaps<F> {
    now: F,
    throughout: F,
}

impl<F: Lanes> Gaps<F> {
    #[inline(always)]
    fn offer(&mut self, [start, end]: [F; 2]) {
        (self.now, self.throughout) = (start.at_least(self.now), start.at_most(end).at_least(self.throughout));
    }
}

#[inline(always)]
fn least_along<F: Lanes>([a, b, c]: &[Vector<F>; 3], axis: Vector<F>) -> F {
    a.dot(axis).at_most(b.dot(axis)).at_most(c.dot(axis))
}

impl Sift<'_> {
    #[inline(always)]
    fn box_extent<F: Lanes>(&self, axis: Vector<F>) -> F {
        let (centre, half) = (self.bounds.centre(), self.bounds.size() * 0.5);
        if let Core::Revolved(_) = self.core {
            return (axis.x * axis.x + axis.z * axis.z).sqrt() * F::splat(half.x) + axis.y.abs() * F::splat(half.y);
        }
        axis.dot(Vector::broadcast(centre)) + axis.abs().dot(Vector::broadcast(half))
    }

    /// How far the core reaches along each of two axes.
    #[inline(always)]
    fn extents<F: Lanes>(&self, [first, second]: [Vector<F>; 2]) -> [F; 2] {
        let mut most = [F::splat(f32::MIN); 2];
        match (self.hull, self.core) {
            (Some(hull), _) => {
                for index in 0..hull.vertex_count() {
                    let vertex = Vector::<F>::broadcast(hull.vertex(index));
                    most = [vertex.dot(first).at_least(most[0]), vertex.dot(second).at_least(most[1])];
                }
            }
            (_, Core::Triangle(corners)) => {
                for corner in corners {
                    let vertex = Vector::<F>::broadcast(corner.to_f32());
                    most = [vertex.dot(first).at_least(most[0]), vertex.dot(second).at_least(most[1])];
                }
            }
            _ => most = [self.box_extent(first), self.box_extent(second)],
        }
        most
    }

    #[inline(always)]
    fn place<F: Lanes>(&self, corners: &[Vector<Pack>; 3], part: Part<F>) -> [[Vector<F>; 3]; 2] {
        let mut poses = [[Vector::zero(); 3]; 2];
        for (pose, [x, y, z, offset]) in poses.iter_mut().zip(self.maps) {
            let map = Mat3 { x: Vector::broadcast(x), y: Vector::broadcast(y), z: Vector::broadcast(z) };
            for (placed, corner) in pose.iter_mut().zip(corners) {
                *placed = map.apply(part.get(corner)) + Vector::broadcast(offset);
            }
        }
        poses
    }

    /// From those of the base's core to those of the piece, less what rounding may have added.
    #[inline(always)]
    fn true_gaps<F: Lanes>(&self, gaps: Gaps<F>, [a, b, c]: &[Vector<F>; 3]) -> Gaps<F> {
        let own = self.bounds.lower.abs().at_least(self.bounds.upper.abs()).largest();
        let rounding = (a.abs().at_least(b.abs()).at_least(c.abs()).largest() + F::splat(own)) * F::splat(ROUNDING);
        let (inner, scale) = (rounding + F::splat(self.roundings[0]), F::splat(self.least_stretch));
        Gaps {
            now: (gaps.now - inner) * scale - F::splat(self.roundings[1]),
            throughout: (gaps.throughout - inner) * scale - F::splat(self.roundings[1] + self.bow),
        }
    }

    #[inline(always)]
    fn gaps<F: Lanes>(&self, corners: &[Vector<Pack>; 3], part: Part<F>) -> Gaps<F> {
        let (poses, mut normals) = (self.place(corners, part), [Vector::zero(); 2]);
        for (normal, [a, b, c]) in normals.iter_mut().zip(poses) {
            *normal = (b - a).cross(c - a).normalized();
        }
        let [start, end] = &poses;
        let is_away = (start[0] - Vector::broadcast(self.centre)).dot(normals[0]).less(F::zero());
        let downs =
            [Vector::select(is_away, -normals[0], normals[0]), Vector::select(is_away, -normals[1], normals[1])];
        let extents = self.extents(downs);
        let heights = [least_along(start, downs[0]) - extents[0], least_along(end, downs[1]) - extents[1]];
        let mut gaps = Gaps { now: heights[0], throughout: heights[0].at_most(heights[1]) };

        let mut sides = Gaps { now: F::zero(), throughout: F::zero() };
        for edge in 0..3 {
            let mut beside = [F::zero(); 2];
            for pose in 0..2 {
                let inward = normals[pose].cross(poses[pose][(edge + 1) % 3] - poses[pose][edge]).normalized();
                beside[pose] = least_along(&poses[pose], inward) - self.box_extent(inward);
            }
            sides.offer(beside);
        }
        for (gap, beside) in [(&mut gaps.now, sides.now), (&mut gaps.throughout, sides.throughout)] {
            let above = gap.at_least(F::zero());
            *gap = F::select(F::zero().less(beside), (above * above + beside * beside).sqrt(), *gap);
        }

        let lower = [start[0].at_most(start[1]).at_most(start[2]), end[0].at_most(end[1]).at_most(end[2])];
        let upper = [start[0].at_least(start[1]).at_least(start[2]), end[0].at_least(end[1]).at_least(end[2])];
        for axis in 0..3 {
            let (low, high) = (F::splat(self.bounds.lower[axis]), F::splat(self.bounds.upper[axis]));
            gaps.offer([lower[0][axis] - high, lower[1][axis] - high]);
            gaps.offer([low - upper[0][axis], low - upper[1][axis]]);
        }
        self.true_gaps(gaps, start)
    }
}

/// A set of axes that may separate.
trait Axes {
    fn gaps<F: Lanes>(&self, sift: &Sift, batch: &Batch, part: Part<F>) -> Gaps<F>;
}

/// The normals of a hull's faces.
struct ByFaces<'a>(&'a Hull);

impl Axes for ByFaces<'_> {
    #[inline(always)]
    fn gaps<F: Lanes>(&self, sift: &Sift, batch: &Batch, part: Part<F>) -> Gaps<F> {
        let ([start, end], none) = (sift.place(&batch.corners, part), F::splat(-ABSENT));
        let mut gaps = Gaps { now: none, throughout: none };
        for face in 0..self.0.face_count() {
            let (normal, offset) = self.0.plane(face);
            let (normal, offset) = (Vector::broadcast(normal), F::splat(offset));
            // Most faces look away, which one corner shows.
            let is_outside = offset.less(start[0].dot(normal));
            if F::bits(is_outside) != 0 {
                let now = F::select(is_outside, least_along(&start, normal) - offset, none);
                gaps.offer([now, least_along(&end, normal) - offset]);
            }
        }
        sift.true_gaps(gaps, &start)
    }
}

/// Those of each triangle and its edges, and of the piece's box.
struct ByTriangles {
    /// Whether the batches hold the gaps of `ByFaces`.
    has_gaps: bool,
}

impl Axes for ByTriangles {
    #[inline(always)]
    fn gaps<F: Lanes>(&self, sift: &Sift, batch: &Batch, part: Part<F>) -> Gaps<F> {
        let mut gaps = sift.gaps(&batch.corners, part);
        if self.has_gaps {
            gaps.offer([part.get(&batch.now), part.get(&batch.throughout)]);
        }
        gaps
    }
}

struct Trial<'a, A> {
    sift: &'a Sift<'a>,
    axes: A,
    batches: &'a mut [Batch],
    count: usize,
}

impl<A: Axes> Kernel for Trial<'_, A> {
    type Output = f32;

    #[inline(always)]
    fn run<F: Lanes>(self) -> f32 {
        let (mut others, mut left) = (Pack([f32::MAX; LANES]), F::splat(self.count as f32));
        for batch in self.batches {
            batch.near = 0;
            for part in Part::<F>::all() {
                let Gaps { now, throughout } = self.axes.gaps(self.sift, batch, part);
                let is_there = part.get(&PLACES).less(left);
                let is_near = throughout.less(F::splat(self.sift.margin)) & now.less(F::splat(self.sift.reach));
                let least = part.get(&others);
                part.set(&mut others, F::select(is_there & !is_near, now.at_most(least), least));
                part.set(&mut batch.now, now);
                part.set(&mut batch.throughout, throughout);
                batch.near |= (F::bits(is_there & is_near) << part.first) as u8;
            }
            left = left - F::splat(LANES as f32);
        }
        others.0.into_iter().fold(f32::MAX, f32::at_most)
    }
}
