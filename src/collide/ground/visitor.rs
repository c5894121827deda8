//! The convex piece as the ground sees it: its vertices, edges and faces, and how they move.
//!
//! Places are in the axes of the ground, from an origin near the piece.

use crate::api::NO_MATERIAL;
use crate::collide::Placed;
use crate::collide::job::{BLOW, Job};
use crate::collide::motion::Twist;
use crate::collide::transform::unit;
use crate::geometry::{CUBOID_FACES, Child, Core, Edge, Hull, LEVEL_SLOPE, Shape, Triangle};
use crate::math::{Aabb, Mat3, Point, Quat, Real, Region, Vec3, Vector, both};
use crate::simd::{LANES, Lanes, Pack, Part};

/// A bit for each vertex.
pub(super) type VertexSet = u64;
/// The same for faces. A solid has fewer than twice as many as vertices.
pub(super) type FaceSet = u128;

/// Past this share of its inner radius, an overlap may be of a piece that is behind the ground. It is between the half
/// that a lift leaves a ball, and the whole at which the centre passes.
const DEEPEST_SHARE: f32 = 0.6;

/// A piece that goes this many times its own and a triangle's size in a step would find too many in the box around its way.
const LONGEST_WAY: f32 = 2.0;

/// The corners of a box, numbered as `Core::vertex` does. The first two also serve a segment along x.
const SIGNS: Vector<Pack> = Vector {
    x: Pack([1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0]),
    y: Pack([1.0, 1.0, -1.0, -1.0, 1.0, 1.0, -1.0, -1.0]),
    z: Pack([1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0]),
};

const CUBOID_EDGES: [[Edge; 3]; 8] = {
    const fn along(vertex: u32, axis: u32) -> Edge {
        let (second, third) = ((axis + 1) % 3, (axis + 2) % 3);
        Edge { to: vertex ^ 1 << axis, faces: [2 * second + (vertex >> second & 1), 2 * third + (vertex >> third & 1)] }
    }
    let (mut edges, mut vertex) = ([[along(0, 0); 3]; 8], 0);
    while vertex < 8 {
        edges[vertex as usize] = [along(vertex, 0), along(vertex, 1), along(vertex, 2)];
        vertex += 1;
    }
    edges
};

/// Both shapes at a share of the step.
pub(super) struct Scene<'a> {
    job: &'a Job<'a>,
    pub ground: &'a Shape,
    /// With its rotation in the ground's axes.
    pub visitor: Placed<'a>,
    /// The visitor's origin: in the ground, and in the terms of the `Job`.
    place: Point,
    position: Point,
    to_world: Mat3,
    twist: Twist,
    /// What is left of the step.
    rest: f32,
}

impl<'a> Scene<'a> {
    #[inline]
    pub fn new(job: &'a Job, mut shapes: [(Placed<'a>, Point); 2], time: f32) -> Self {
        let mut twist = job.twist;
        if time > 0.0 {
            for (side, (placed, position)) in shapes.iter_mut().enumerate() {
                let (rotation, later) = job.relative.course(side, unit(placed.rotation), *position).at(time.into());
                (placed.rotation, *position) = (rotation.to_f32(), later);
            }
            twist.linear -= (job.relative.spins[1].cross(job.relative.shift) * time).to_f64();
        }
        let ([(ground, start), (mut visitor, position)], mut to_world) = (shapes, Quat::IDENTITY.to_matrix());
        let mut place = position - start;
        // Most levels are not turned.
        if ground.rotation != Quat::IDENTITY {
            (place, to_world) = (unit(ground.rotation).unrotate(place), ground.rotation.to_matrix());
            visitor.rotation = ground.rotation.inverse() * visitor.rotation;
        }
        Scene { job, ground: ground.shape, visitor, place, position, to_world, twist, rest: 1.0 - time }
    }
}

pub(super) struct Visitor<'a> {
    /// In the ground. It is about the middle of the piece's box.
    pub origin: Vec3,
    /// Nothing for a box, a segment or a point.
    hull: Option<&'a Hull>,
    pub vertex_count: u32,
    pub rounding: f32,
    /// These place the hull's vertices, or `SIGNS`, and turn the faces' normals.
    map: Mat3,
    offset: Vec3,
    normal_map: Mat3,
    /// The half size of the core's box along the columns of that, and its half edges.
    half: Vec3,
    edges: Mat3,
    /// How a point moves against the ground in the rest of the step: at the origin, and for its lever.
    pub linear: Vec3,
    angular: Vec3,
    /// The most by which a point of the core strays from the origin's straight way.
    pub swing: f32,
    /// The most that one goes.
    pub travel: f32,
    /// To the world axes and the origin of the `Job`.
    pub to_world: (Mat3, Vec3),
    /// See `Job::reach_along`. The first is for a plane that the pair does not close on.
    reach: f32,
    shift: Vec3,
    pub margin: f32,
    pub flush: f32,
    /// The slope by which a feature may yet turn before the pair is collided again.
    pub slack: f32,
    /// In metres. See `DEEPEST_SHARE` and `LONGEST_WAY`.
    pub deepest: f32,
    longest_way: f32,
    pub material: u16,
    pub salt: u32,
}

impl<'a> Visitor<'a> {
    /// For the scene's visitor, or for its child with this salt. Nothing for a piece of another kind.
    #[inline(always)]
    pub fn new(scene: &Scene<'a>, child: Option<(&'a Child, u32)>) -> Option<Self> {
        let Scene { job, visitor: Placed { mut shape, mut rotation }, to_world, rest, .. } = *scene;
        let (mut start, mut material, mut salt) = (Vec3::ZERO, NO_MATERIAL, 0);
        if let Some((child, own)) = child {
            (start, material, salt) = (rotation.rotate(child.frame.position), child.material, own.rotate_left(5) << 2);
            (shape, rotation) = (child.geometry.shape(), rotation * child.frame.rotation);
        }
        let (piece, turn) = (shape.convex()?, rotation.to_matrix());
        let (mut core, mut map, mut normal_map) = (piece.core, turn, turn);
        if let Core::Stretched(stretched) = core {
            core = Some(stretched.base()).filter(|base| base.rounding == 0.0)?.core;
            (map, normal_map) =
                (turn.times(&stretched.matrix.to_f32()), turn.times(&stretched.inverse.transposed().to_f32()));
        }
        let (hull, vertex_count, half, middle) = match core {
            Core::Point => (None, 1, Vec3::ZERO, Vec3::ZERO),
            Core::Segment { half_length } => (None, 2, Vec3::Y * half_length, Vec3::ZERO),
            Core::Cuboid { half } => (None, 8, half, Vec3::ZERO),
            Core::Hull(hull) if hull.vertex_count() <= VertexSet::BITS && hull.face_count() <= FaceSet::BITS => {
                (Some(hull), hull.vertex_count(), hull.own_bounds.size() * 0.5, map.apply(hull.own_bounds.centre()))
            }
            _ => return None,
        };
        let edges = Mat3 { x: map.x * half.x, y: map.y * half.y, z: map.z * half.z };
        let origin = (scene.place + (start + middle).to_f64()).to_f32();
        let lever = (origin.to_f64() - scene.place).to_f32();
        let position = scene.position + to_world.apply(lever).to_f64();
        let [linear, angular] =
            both([scene.twist.at(position), scene.twist.angular], |it| to_world.apply_transposed(it.to_f32()) * rest);
        let (angle, radius) = (angular.length(), (edges.x.abs() + edges.y.abs() + edges.z.abs()).length());
        let swing = (angle * radius).at_most(job.relative.turn) + job.relative.spins[0].length() * linear.length();
        let deepest = DEEPEST_SHARE * piece.thickness() as f32;
        (deepest > 0.0).then(|| Visitor {
            origin,
            hull,
            vertex_count,
            rounding: piece.rounding,
            map: match core {
                Core::Hull(_) => map,
                Core::Segment { .. } => Mat3 { x: edges.y, y: edges.x, ..edges },
                _ => edges,
            },
            offset: start - lever,
            normal_map,
            half,
            edges,
            linear,
            angular,
            swing,
            travel: swing + linear.length(),
            to_world: (to_world, position.to_f32()),
            reach: job.margin as f32 + job.relative.turn * rest,
            shift: to_world.apply_transposed(job.relative.shift) * (BLOW * rest),
            margin: job.margin as f32,
            flush: job.flush as f32,
            slack: LEVEL_SLOPE + angle,
            deepest,
            longest_way: LONGEST_WAY * 2.0 * (radius + piece.rounding + scene.ground.inner_radius()),
            material,
            salt,
        })
    }

    /// All that is within `sight` of its way.
    #[inline(always)]
    pub fn region(&self, sight: f32) -> Option<Region> {
        let (way, centre) = (self.linear * 0.5, self.origin + self.linear * 0.5);
        let padding = sight + self.rounding + self.swing + 2.0 * Triangle::ROUNDING * centre.abs().largest();
        let (axes, Mat3 { x, y, z }) = (self.normal_map, self.edges);
        let lengths = Vec3::new(axes.x.length(), axes.y.length(), axes.z.length());
        (self.linear.length_squared() < self.longest_way * self.longest_way).then(|| Region {
            bounds: Aabb::around(centre, x.abs() + y.abs() + z.abs() + way.abs() + Vec3::splat(padding)),
            axes: axes.columns(),
            middles: axes.apply_transposed(centre),
            halves: self.half + axes.apply_transposed(way).abs() + lengths * padding,
        })
    }

    /// How far its box reaches from the origin along a unit direction, rounding included.
    #[inline(always)]
    pub fn extent<F: Lanes>(&self, direction: Vector<F>) -> F {
        let mut extent = F::splat(self.rounding);
        for edge in self.edges.columns() {
            extent = extent + direction.dot(Vector::broadcast(edge)).abs();
        }
        extent
    }

    /// Whether the step may bring a gap within the margin.
    #[inline(always)]
    pub fn may_close<F: Lanes>(&self, gap: F, closing: F) -> F::Mask {
        (gap - closing.at_least(F::zero()) * F::splat(BLOW)).less(F::splat(self.margin))
    }

    #[inline(always)]
    pub fn face_count(&self) -> u32 {
        self.hull.map_or(if self.rounding > 0.0 { 0 } else { 6 }, Hull::face_count)
    }

    #[inline(always)]
    pub fn motion_at<F: Lanes>(&self, point: Vector<F>) -> Vector<F> {
        Vector::broadcast(self.linear) + Vector::broadcast(self.angular).cross(point)
    }

    /// The gap under which a spot with this normal is wanted.
    #[inline(always)]
    pub fn reach_along<F: Lanes>(&self, normal: Vector<F>) -> F {
        F::splat(self.reach) + (-normal.dot(Vector::broadcast(self.shift))).at_least(F::zero())
    }

    #[inline(always)]
    pub fn edges_of(&self, vertex: u32) -> &'a [Edge] {
        match self.hull {
            Some(hull) => hull.edges_of(vertex),
            None => &CUBOID_EDGES[vertex as usize % 8][..self.vertex_count.ilog2() as usize],
        }
    }

    /// Its outward unit normal, and its vertices.
    #[inline(always)]
    pub fn face(&self, face: u32) -> (Vec3, &'a [u32]) {
        let (normal, corners) = match self.hull {
            Some(hull) => (self.normal_map.apply(hull.plane(face).0), hull.corners(face)),
            None => {
                let normal = self.normal_map.columns()[face as usize / 2];
                (if face.is_multiple_of(2) { normal } else { -normal }, &CUBOID_FACES[face as usize][..])
            }
        };
        (normal.normalized(), corners)
    }

    /// Whether its faces' corners run the other way round.
    #[inline(always)]
    pub fn is_mirrored(&self) -> bool {
        self.normal_map.determinant() < 0.0
    }
}

/// Scratch space: where the visitor's vertices are, and how they move.
#[derive(Default)]
pub(super) struct Vertices {
    places: [Vector<Pack>; VertexSet::BITS as usize / LANES],
    motions: [Vector<Pack>; VertexSet::BITS as usize / LANES],
    /// Where a blow would take them.
    ends: [Vector<Pack>; VertexSet::BITS as usize / LANES],
}

impl Vertices {
    #[inline(always)]
    pub fn place<F: Lanes>(&mut self, visitor: &Visitor) {
        let [x, y, z] = visitor.map.columns();
        let map = Mat3 { x: Vector::<F>::broadcast(x), y: Vector::broadcast(y), z: Vector::broadcast(z) };
        let packs = visitor.hull.map_or(&[SIGNS][..], Hull::vertex_packs);
        for (((own, place), motion), end) in
            packs.iter().zip(&mut self.places).zip(&mut self.motions).zip(&mut self.ends)
        {
            for part in Part::<F>::all() {
                let placed = map.apply(part.get(own)) + Vector::broadcast(visitor.offset);
                part.set(place, placed);
                part.set(motion, visitor.motion_at(placed));
                part.set(end, placed + visitor.motion_at(placed) * F::splat(BLOW));
            }
        }
    }

    #[inline(always)]
    pub fn place_of(&self, vertex: u32) -> Vec3 {
        Part::lane(vertex as usize % LANES).get(&self.places[vertex as usize / LANES % self.places.len()])
    }

    #[inline(always)]
    pub fn end_of(&self, vertex: u32) -> Vec3 {
        Part::lane(vertex as usize % LANES).get(&self.ends[vertex as usize / LANES % self.ends.len()])
    }

    #[inline(always)]
    pub fn motion_of(&self, vertex: u32) -> Vec3 {
        Part::lane(vertex as usize % LANES).get(&self.motions[vertex as usize / LANES % self.motions.len()])
    }
}

/// The numbers of a set's bits, lowest first.
#[inline(always)]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            (set != 0).then(|| {
                let member = set.trailing_zeros();
                set &= set - 1;
                member
            })
        },
    )
}
