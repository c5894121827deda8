//! Lists the pairs of convex pieces that may touch, for shapes that have many.

use super::floors::rank;
use super::job::Job;
use super::motion::Twist;
use super::sift::{Sieve, Stage};
use super::transform::unit;
use super::{Collision, Course, PairCache, Placed, Request, Separation, Transform};
use crate::api::NO_MATERIAL;
use crate::geometry::{Child, Convex, Core, Locality, Shape, Triangle};
use crate::math::{Aabb, Mat3, Point, Quat, Quaternion, Real, Region, Vec3, both};
use crate::memory::recycled;

/// A pair that is apart looks beyond its margin by its size, up to this many metres. Over smooth ground, where a look
/// costs less, it looks as far as it goes in so many steps. More would find triangles by the square of that.
const NEAR_SIGHT: f32 = 0.25;
const STEPS_IN_SIGHT: f32 = 5.0;
/// A step is sifted in stages that turn by fewer radians than this. A point then strays from its chord by at most 3% of
/// its lever, so a piece is paired only with the triangles that are near it at some one time.
const STAGE: f32 = 0.5;
/// In place of the key of a triangle.
pub(super) const WHOLE: u32 = u32::MAX;

/// A shape that is no compound, and where it lies.
#[derive(Clone, Copy)]
pub(super) struct Leaf<'a> {
    pub shape: &'a Shape,
    /// Nothing for a surface.
    pub convex: Option<Convex<'a>>,
    pub rotation: Quaternion<f64>,
    pub placed: Transform,
    pub material: u16,
    /// Tells the ids of its features from those of other leaves.
    pub salt: u32,
}

/// A leaf of the host and one of the visitor.
pub(super) struct Couple<'a> {
    pub leaves: [Leaf<'a>; 2],
    /// These are in the first leaf's frame.
    pub b_in_a: Transform,
    pub twist: Twist,
}

/// A piece of each leaf of a couple.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub couple: u32,
    pub keys: [u32; 2],
    /// They are at least this far apart.
    pub bound: f32,
}

/// Scratch space.
#[derive(Default)]
pub(super) struct Parts {
    couples: Vec<Couple<'static>>,
    pub candidates: Vec<Candidate>,
    sieve: Sieve,
    /// The visitor's leaf in the host's, where each stage starts and the last ends.
    poses: Vec<Transform>,
    keys: [Vec<u32>; 2],
    /// In the host.
    locality: Locality,
}

/// A box in world axes.
#[derive(Clone, Copy)]
struct TurnedBox {
    centre: Point,
    axes: Mat3<f64>,
    half: Point,
}

impl Collision {
    #[inline(never)]
    pub(super) fn collide_parts(
        &mut self,
        shapes: [Placed; 2],
        b_from_a: Vec3,
        request: &Request,
        cache: &mut PairCache,
    ) -> Separation {
        let host_rank = |shape: &Shape| (matches!(shape, Shape::Mesh(_) | Shape::Heightfield(_)), !shape.is_solid());
        let is_swapped = host_rank(shapes[1].shape) > host_rank(shapes[0].shape);
        let job = Job::new(request, is_swapped, shapes[0].shape.rounding() + shapes[1].shape.rounding());
        let (origins, host) = ([-b_from_a.to_f64(), Point::zero()], usize::from(is_swapped));
        let shapes = [(shapes[host], origins[host]), (shapes[1 - host], origins[1 - host] + job.lift)];
        let apart = |distance: f64| Separation {
            axis: Vec3::ZERO,
            distance: (distance - job.lift.length()).at_least(0.0) as f32,
        };

        let mut rough = cache.rough().saturating_sub(1);
        if cache.rough() == 0 && matches!(shapes[0].0.shape, Shape::Mesh(_) | Shape::Heightfield(_)) {
            let further = (STEPS_IN_SIGHT * job.travel as f32).at_most(furthest_sight(shapes[0].0.shape));
            let sight = sight_of(&job, *cache, further);
            if let Some(distance) = self.collide_ground(&job, shapes, sight as f32) {
                *cache = PairCache::of_parts(!self.patches.is_empty(), 0, self.ground.locality);
                return apart(distance.into());
            }
            rough = PairCache::ROUGHEST;
        }
        let (roots, sight) = (both(shapes, |(placed, origin)| Leaf::root(placed, origin)), sight_of(&job, *cache, 0.0));
        let mut couples = recycled(std::mem::take(&mut self.parts.couples));
        let sifted = self.parts.gather(&job, &roots, sight, &mut couples);
        let distance = self.collide_candidates(&job, &couples).at_most(sifted).at_most(sight);
        self.pieces = self.pieces.wrapping_add(self.parts.candidates.len());
        self.parts.couples = recycled(couples);
        *cache = PairCache::of_parts(!self.patches.is_empty(), rough, self.parts.locality);
        apart(distance)
    }
}

/// The most by which a pair with this host looks beyond its margin, in metres. Over large triangles that finds few more.
#[inline]
pub(crate) fn furthest_sight(host: &Shape) -> f32 {
    (2.0 * host.inner_radius()).at_least(NEAR_SIGHT)
}

/// A pair that is apart looks beyond its margin, to learn how long it can be left alone.
#[inline]
fn sight_of(job: &Job, cache: PairCache, at_least: f32) -> f64 {
    let further = f64::from(job.request.margin.at_least(2.0 * job.request.size).at_most(NEAR_SIGHT).at_least(at_least));
    job.margin + if !cache.had_patches() && job.travel < further { further } else { 0.0 }
}

/// Tells the ids of a child's features from those of other leaves.
#[inline]
pub(super) fn salt_of_child(parent: u32, index: u32) -> u32 {
    (parent.rotate_left(7) ^ (index + 1)).wrapping_mul(0xC2B2_AE35)
}

impl Parts {
    /// Returns how far apart the pieces are at least that were seen and are no candidates.
    fn gather<'a>(
        &mut self,
        job: &Job,
        [host, visitor]: &[Leaf<'a>; 2],
        sight: f64,
        couples: &mut Vec<Couple<'a>>,
    ) -> f64 {
        let (Parts { candidates, sieve, poses, keys: [host_keys, visitor_keys], locality, .. }, mut distance) =
            (self, f64::MAX);
        candidates.clear();
        *locality = Locality::default();
        let (stages, mut posed) = (1 + (job.angle / STAGE) as usize, usize::MAX);
        let mut visit = |visitor: &Leaf<'a>, key: u32, piece: Convex, own: TurnedBox| {
            let around = own.swept(job, 1.0, sight + f64::from(piece.rounding));
            host.for_each_leaf(&around, &mut |host| {
                let is_known = |last: &Couple| last.leaves[0].salt == host.salt && last.leaves[1].salt == visitor.salt;
                if key == WHOLE || host.convex.is_some() || !couples.last().is_some_and(is_known) {
                    couples.push(Couple::new(job, [*host, *visitor]));
                }
                let index = couples.len() - 1;
                let (couple, first) = (&couples[index], candidates.len());
                let mut list = |host_key: u32, bound: f32| {
                    candidates.push(Candidate { couple: index as u32, keys: [host_key, key], bound });
                };
                if host.convex.is_some() {
                    return list(WHOLE, f32::MIN);
                }
                if posed != index {
                    let [host, visitor] = couple.courses(job);
                    let later = (1..=stages).map(|stage| host.view_of(&visitor, stage as f64 / stages as f64));
                    poses.clear();
                    poses.extend(std::iter::once(couple.b_in_a).chain(later));
                    posed = index;
                }
                // An arc strays from its chord by a quarter of what it does from its tangent.
                let curving = job.relative.curving(own.centre, own.half.length() + job.reach, job.angle);
                // That is bounded by the turn's chord, which stops growing at two radians while the stages' do not.
                let bow = 0.25 * curving * f64::from((0.5 * job.angle).at_least(1.0)) / (stages * stages) as f64;
                for (number, ends) in poses.windows(2).enumerate() {
                    let stage = Stage { poses: [&ends[0], &ends[1]], bow };
                    let region = match stages {
                        1 => around.region_in(&host.placed),
                        _ => TurnedBox::around_stage(piece, &stage, sight).region_in(&Transform::IDENTITY),
                    };
                    sieve.begin(&stage, piece);
                    *locality = host
                        .shape
                        .corners_in(&region, host_keys, |key, corners, is_near| sieve.add(key, corners, is_near));
                    if number == 0 {
                        distance = f64::from(sieve.sift(job, &stage, piece, &mut list)).at_most(distance);
                    } else {
                        // What the first stage sets aside is out of the margin.
                        sieve.sift(job, &stage, piece, |key, _| list(key, job.margin as f32));
                    }
                }
                if stages > 1 {
                    keep_each_once(candidates, first);
                }
            });
        };
        if let Some(convex) = visitor.convex {
            visit(visitor, WHOLE, convex, TurnedBox::around(&convex.core.bounds(), &visitor.placed));
            return distance;
        }
        // A plane has no bounds of its own.
        let (bounded, sign) = if matches!(host.shape, Shape::Plane { .. }) { (visitor, 1.0) } else { (host, -1.0) };
        let around = TurnedBox::around(&bounded.shape.bounds(Quat::IDENTITY), &bounded.placed).swept(job, sign, sight);
        visitor.for_each_leaf(&around, &mut |leaf| match leaf.convex {
            Some(convex) => visit(leaf, WHOLE, convex, TurnedBox::around(&convex.core.bounds(), &leaf.placed)),
            None => {
                _ = leaf.shape.corners_in(&around.region_in(&leaf.placed), visitor_keys, |key, corners, is_near| {
                    if !is_near {
                        return;
                    }
                    let corners = corners.map(Vec3::to_f64);
                    let piece = Convex { core: Core::Triangle(&corners), rounding: 0.0 };
                    visit(
                        leaf,
                        key,
                        piece,
                        TurnedBox::around_triangle(corners.map(|corner| leaf.placed.apply(corner))),
                    );
                })
            }
        });
        distance
    }
}

/// Of the candidates from `first` on, which share a piece of the visitor, keeps for each triangle the least bound.
fn keep_each_once(candidates: &mut Vec<Candidate>, first: usize) {
    candidates[first..].sort_unstable_by_key(|candidate| (candidate.keys[0], rank(candidate.bound)));
    let mut count = first;
    for index in first..candidates.len() {
        if index == first || candidates[index].keys != candidates[count - 1].keys {
            candidates[count] = candidates[index];
            count += 1;
        }
    }
    candidates.truncate(count);
}

impl<'a> Leaf<'a> {
    #[inline]
    fn root(Placed { shape, rotation }: Placed<'a>, position: Point) -> Self {
        let rotation = unit(rotation);
        let placed = Transform { rotation: rotation.to_matrix(), position };
        Leaf { shape, convex: shape.convex(), rotation, placed, material: NO_MATERIAL, salt: 0 }
    }

    fn child(&self, index: u32, child: &'a Child) -> Self {
        let (shape, rotation) = (child.geometry.shape(), self.rotation * unit(child.frame.rotation));
        Leaf {
            shape,
            convex: shape.convex(),
            rotation,
            placed: Transform {
                rotation: rotation.to_matrix(),
                position: self.placed.apply(child.frame.position.to_f64()),
            },
            material: if child.material == NO_MATERIAL { self.material } else { child.material },
            salt: salt_of_child(self.salt, index),
        }
    }

    /// Visits the leaves under this that may overlap a box. A plane comes as a block under it, so large that from
    /// anywhere in the box its top is its nearest side.
    fn for_each_leaf(&self, around: &TurnedBox, visit: &mut dyn FnMut(&Leaf<'a>)) {
        match *self.shape {
            Shape::Compound(ref compound) => compound.in_region(&around.region_in(&self.placed), |index, child| {
                self.child(index, child).for_each_leaf(around, visit);
            }),
            Shape::Plane { up } => {
                let centre = self.placed.undo(around.centre);
                let half = (4.0 * (around.half.length() + centre.y.abs())).at_least(1.0) as f32;
                let position = self.placed.apply(Point { y: (-up * half).into(), ..centre });
                let convex = Some(Convex { core: Core::Cuboid { half: Vec3::splat(half) }, rounding: 0.0 });
                visit(&Leaf { convex, placed: Transform { position, ..self.placed }, ..*self });
            }
            _ => visit(self),
        }
    }

    /// The piece with a key from `Candidate`, whose triangle this is.
    #[inline]
    pub fn piece<'b>(&self, triangle: Option<&'b Triangle>) -> Convex<'b>
    where
        'a: 'b,
    {
        let flat = |triangle: &'b Triangle| Convex { core: Core::Triangle(&triangle.corners), rounding: 0.0 };
        triangle.map(flat).or(self.convex).expect("a leaf is convex or has triangles")
    }
}

impl<'a> Couple<'a> {
    #[inline]
    fn new(job: &Job, leaves: [Leaf<'a>; 2]) -> Self {
        let [a, b] = [&leaves[0].placed, &leaves[1].placed];
        let b_in_a = Transform { rotation: a.rotation.transposed().times(&b.rotation), position: a.undo(b.position) };
        Couple { b_in_a, twist: job.twist.in_frame(a), leaves }
    }

    pub fn courses(&self, job: &Job) -> [Course; 2] {
        both([0, 1], |side| job.relative.course(side, self.leaves[side].rotation, self.leaves[side].placed.position))
    }
}

impl TurnedBox {
    #[inline]
    fn around(bounds: &Aabb, placed: &Transform) -> Self {
        let (lower, upper) = (bounds.lower.to_f64(), bounds.upper.to_f64());
        TurnedBox { centre: placed.apply((lower + upper) * 0.5), axes: placed.rotation, half: (upper - lower) * 0.5 }
    }

    fn around_triangle([a, b, c]: [Point; 3]) -> Self {
        let (x, z) = ((b - a).normalized(), (b - a).cross(c - a).normalized());
        let axes = Mat3 { x, y: z.cross(x), z };
        let (b, c) = (axes.apply_transposed(b - a), axes.apply_transposed(c - a));
        let (lower, upper) = (b.at_most(c).negative_part(), b.at_least(c).at_least(Point::zero()));
        TurnedBox { centre: a + axes.apply((lower + upper) * 0.5), axes, half: (upper - lower) * 0.5 }
    }

    /// Covers a piece all through a stage, in the frame of that.
    fn around_stage(piece: Convex, stage: &Stage, padding: f64) -> Self {
        let [start, end] = stage.poses.map(|pose| TurnedBox::around(&piece.core.bounds(), pose));
        let way = end.centre - start.centre;
        let axes = if way.length() > 2.0 * start.half.largest() { axes_along(way) } else { start.axes };
        let half = start.half_along(&axes).at_least(end.half_along(&axes)) + axes.apply_transposed(way).abs() * 0.5;
        let padding = padding + stage.bow + f64::from(piece.rounding);
        TurnedBox { centre: start.centre + way * 0.5, axes, half: half + Point::splat(padding) }
    }

    /// Its half size along other axes.
    #[inline]
    fn half_along(&self, axes: &Mat3<f64>) -> Point {
        let spread = |axis: Point, half: f64| axes.apply_transposed(axis).abs() * half;
        spread(self.axes.x, self.half.x) + spread(self.axes.y, self.half.y) + spread(self.axes.z, self.half.z)
    }

    /// Covers it all along the visitor's way, or with a `sign` of -1 along the host's way as the visitor sees it.
    #[inline]
    fn swept(mut self, job: &Job, sign: f64, padding: f64) -> Self {
        let frame_angle = job.relative.spins[usize::from(sign < 0.0)].length();
        let (curving, turn) =
            (job.relative.curving(self.centre, self.half.length(), frame_angle), f64::from(job.relative.turn));
        let (way, grown) = if curving < turn {
            let (spin, half) = (self.axes.apply_transposed(job.twist.angular).abs(), self.half);
            let swing = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| spin[i] * half[j] + spin[j] * half[i]);
            (job.twist.at(self.centre) * sign, Point::from(swing) + Point::splat(curving))
        } else if let pivot = job.relative.pivots[usize::from(sign > 0.0)].to_f64()
            && let radius = (self.centre - pivot).length() + self.half.length()
            && (frame_angle == 0.0 && radius < self.half.largest() + turn)
        {
            // However far it turns, it stays in a ball.
            let way = job.relative.shift.to_f64() * sign;
            let half = Point::splat(radius + padding) + Point::new(0.0, 0.0, 0.5 * way.length());
            let axes = if way == Point::zero() { self.axes } else { axes_along(way) };
            return TurnedBox { centre: pivot + way * 0.5, axes, half };
        } else {
            // The turn of the one that looks on also bends the other's whole way.
            let swing = turn + f64::from(frame_angle.at_most(2.0) * job.relative.shift.length());
            (job.relative.shift.to_f64() * sign, Point::splat(swing))
        };
        self.half += grown + Point::splat(padding);
        if way.length() > 2.0 * self.half.largest() {
            let axes = axes_along(way);
            (self.half, self.axes) = (self.half_along(&axes), axes);
        }
        TurnedBox {
            centre: self.centre + way * 0.5,
            half: self.half + self.axes.apply_transposed(way).abs() * 0.5,
            ..self
        }
    }

    #[inline]
    fn region_in(&self, frame: &Transform) -> Region {
        let (centre, axes) = (frame.undo(self.centre), frame.rotation.transposed().times(&self.axes));
        let rounding = f64::from(Triangle::ROUNDING) * (centre.abs().largest() + self.half.largest());
        Region {
            bounds: Aabb::around(Vec3::ZERO, (self.half_along(&frame.rotation) + Point::splat(rounding)).to_f32())
                .placed_at(centre),
            axes: [axes.x.to_f32(), axes.y.to_f32(), axes.z.to_f32()],
            middles: axes.apply_transposed(centre).to_f32(),
            halves: (self.half + Point::splat(2.0 * rounding)).to_f32(),
        }
    }
}

/// Axes whose z lies along a vector.
fn axes_along(way: Point) -> Mat3<f64> {
    let [x, y] = way.normalized().tangents();
    Mat3 { x, y, z: way.normalized() }
}
