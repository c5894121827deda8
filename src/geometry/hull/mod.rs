//! Convex polyhedra, stored so that lanes can scan their vertices and planes.

mod edges;
mod faces;
mod portable;
mod quickhull;
mod side;

use super::check;
use super::fingerprint::Fingerprint;
use super::mass::Moments;
use crate::api::{self, MAX_HULL_POINTS};
use crate::error::Result;
use crate::math::{Aabb, Mat3, Point, Real, Vec3, Vector};
use crate::memory;
use crate::simd::{Baseline, LANES, Lanes, Pack, Part, prefetch};
pub(crate) use edges::Edge;
use edges::Edges;
use portable::{Side, StoredHull};
pub(crate) use side::LEVEL_SLOPE;

// In the order of use, since each body's hull is met cold.
#[repr(C)]
pub(crate) struct Hull {
    /// The distance from the centre to the nearest face.
    pub inner_radius: f32,
    /// The distance from the origin to the furthest vertex.
    pub reach: f32,
    /// The last pack is filled up with copies of the last vertex.
    vertices: Box<[Vector<Pack>]>,
    vertex_count: u32,
    face_count: u32,
    /// Outward unit normals and their offsets from the origin, filled up likewise.
    planes: Box<[(Vector<Pack>, Pack)]>,
    /// For each face, where in this same list its corners start, then the list's length, then the corners.
    /// A flat hull has two faces back to back, and a face of two corners for each edge.
    faces: Box<[u32]>,
    edges: Edges,
    /// By face: see `is_part_of_side`.
    are_parts: Box<[bool]>,
    pub centre: Vec3,
    pub own_bounds: Aabb,
    pub(super) fingerprint: u64,
    pub(super) moments: Box<Moments>,
}

/// A face as the builder finds it. Its corners are indices of points, counter-clockwise from outside.
struct Polygon {
    normal: Point,
    corners: Vec<u32>,
}

impl Hull {
    pub(super) fn new(points: &[Vec3], most_vertices: usize) -> Result<Self> {
        api::check::count("points", points.len(), MAX_HULL_POINTS)?;
        memory::check_memory_for("the hull", points.len(), 96)?;
        check::points(points)?;
        if points.len() < 3 {
            return Err(check::bad_geometry(format_args!("the hull has {} points; expected at least 3", points.len())));
        }
        let bounds = points.iter().fold(Aabb::EMPTY, |bounds, &point| bounds.including(point));
        let extent = bounds.size().largest();
        if !(check::SMALLEST..=check::LARGEST).contains(&extent) {
            return Err(check::bad_geometry(format_args!(
                "the points are {extent:e} across; expected {:e} to {:e}",
                check::SMALLEST,
                check::LARGEST
            )));
        }
        // Points that were meant to share a plane miss it by about this much, once rounded to `f32`.
        let tolerance = 2e-6 * extent + 2.0 * f32::EPSILON * bounds.lower.abs().at_least(bounds.upper.abs()).largest();
        let exact: Vec<Point> = points.iter().map(|point| point.to_f64()).collect();
        let (polygons, moments) =
            faces::polygons(&exact, &bounds, tolerance.into(), most_vertices)?.ok_or_else(|| {
                check::bad_geometry(format_args!(
                    "all {} points lie on a line; expected an area or a volume",
                    points.len()
                ))
            })?;
        // Of the input, so that it stays the same however a later release builds.
        let print = Fingerprint::new("hull").points(points.iter().copied());
        let print = if most_vertices < points.len() { print.with(most_vertices as u64) } else { print };
        Ok(Self::from_polygons(points, &polygons, moments, print.0))
    }

    fn from_polygons(points: &[Vec3], polygons: &[Polygon], moments: Moments, fingerprint: u64) -> Self {
        let mut used: Vec<u32> = polygons.iter().flat_map(|polygon| polygon.corners.iter().copied()).collect();
        used.sort_unstable();
        used.dedup();
        let side = |Polygon { normal, corners }: &Polygon| {
            let heights = corners.iter().map(|&corner| normal.dot(points[corner as usize].to_f64()));
            Side {
                normal: normal.to_f32(),
                offset: heights.fold(f64::MIN, f64::at_least) as f32,
                corners: corners.iter().map(|&corner| used.partition_point(|&other| other < corner) as u32).collect(),
            }
        };
        Self::packed(StoredHull {
            vertices: used.iter().map(|&index| points[index as usize]).collect(),
            faces: polygons.iter().map(side).collect(),
            moments,
            fingerprint,
        })
    }

    fn packed(StoredHull { vertices, faces: sides, moments, fingerprint }: StoredHull) -> Self {
        let mut faces = vec![sides.len() as u32 + 1; sides.len() + 1];
        for (face, side) in sides.iter().enumerate() {
            faces.extend(&side.corners);
            faces[face + 1] = faces.len() as u32;
        }
        let (edges, mut are_parts) = (Edges::new(&vertices, &sides), vec![false; sides.len()]);
        for edge in (0..vertices.len() as u32).flat_map(|vertex| edges.of(vertex)) {
            let [first, second] = edge.faces.map(|face| face as usize);
            if first != second && (sides[first].normal - sides[second].normal).length() < LEVEL_SLOPE {
                (are_parts[first], are_parts[second]) = (true, true);
            }
        }
        let mut hull = Hull {
            vertices: vertices.chunks(LANES).map(|chunk| pack_vectors(chunk, |&vertex| vertex)).collect(),
            planes: sides
                .chunks(LANES)
                .map(|chunk| (pack_vectors(chunk, |side| side.normal), pack(chunk, |side| side.offset)))
                .collect(),
            faces: faces.into(),
            edges,
            are_parts: are_parts.into(),
            own_bounds: vertices.iter().fold(Aabb::EMPTY, |bounds, &vertex| bounds.including(vertex)),
            vertex_count: vertices.len() as u32,
            face_count: sides.len() as u32,
            reach: vertices.iter().fold(0.0, |most, vertex| vertex.length().at_least(most)),
            inner_radius: 0.0,
            centre: moments.centre.to_f32(),
            moments: Box::new(moments),
            fingerprint,
        };
        if moments.volume > 0.0 {
            let depths = (0..hull.face_count).map(|face| hull.plane(face).1 - hull.plane(face).0.dot(hull.centre));
            hull.inner_radius = depths.fold(f32::MAX, f32::at_most).at_least(0.0);
        }
        hull
    }

    /// Asks for what `side` reads, should this vertex turn out to be the furthest.
    #[inline(always)]
    pub fn prefetch_around(&self, vertex: u32) {
        self.edges.prefetch_of(vertex);
    }

    /// Asks for as much of each list as a small hull has.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(self.vertices.as_ptr().cast::<[Vector<Pack>; 4]>());
        prefetch(self.planes.as_ptr().cast::<[(Vector<Pack>, Pack); 2]>());
    }

    /// The same for what `side` reads besides.
    #[inline]
    pub fn prefetch_sides(&self) {
        self.prefetch();
        prefetch(self.planes.as_ptr().wrapping_add(2).cast::<[(Vector<Pack>, Pack); 3]>());
        prefetch(self.faces.as_ptr().cast::<[u32; 128]>());
        prefetch(self.are_parts.as_ptr());
        self.edges.prefetch();
    }

    #[inline(always)]
    pub fn vertex_count(&self) -> u32 {
        self.vertex_count
    }

    #[inline(always)]
    pub fn face_count(&self) -> u32 {
        self.face_count
    }

    #[inline(always)]
    pub fn vertex(&self, index: u32) -> Vec3 {
        Part::lane(index as usize % LANES).get(&self.vertices[index as usize / LANES])
    }

    #[inline(always)]
    pub fn edges_of(&self, vertex: u32) -> &[Edge] {
        self.edges.of(vertex)
    }

    /// All vertices, eight at a time.
    #[inline(always)]
    pub fn vertex_packs(&self) -> &[Vector<Pack>] {
        &self.vertices
    }

    /// Whether it is small enough for a support to be found by looking at every vertex.
    #[inline(always)]
    pub fn is_scanned(&self) -> bool {
        !self.edges.has_landmarks()
    }

    pub fn vertices(&self) -> impl Iterator<Item = Vec3> {
        (0..self.vertex_count).map(|index| self.vertex(index))
    }

    /// A face's outward normal and its offset from the origin.
    #[inline(always)]
    pub fn plane(&self, face: u32) -> (Vec3, f32) {
        let (lane, (normals, offsets)) = (Part::lane(face as usize % LANES), &self.planes[face as usize / LANES]);
        (lane.get(normals), lane.get(offsets))
    }

    /// Whether a face has a neighbour that is all but level with it, as in a flat side that noise has broken up.
    #[inline(always)]
    pub fn is_part_of_side(&self, face: u32) -> bool {
        self.are_parts[face as usize]
    }

    /// All planes, eight at a time.
    #[inline(always)]
    pub fn planes(&self) -> &[(Vector<Pack>, Pack)] {
        &self.planes
    }

    /// A face's vertices, counter-clockwise from outside.
    #[inline(always)]
    pub fn corners(&self, face: u32) -> &[u32] {
        &self.faces[self.faces[face as usize] as usize..self.faces[face as usize + 1] as usize]
    }

    /// The vertex that is furthest along `direction`.
    #[inline]
    pub fn support(&self, direction: Vec3) -> u32 {
        if self.edges.has_landmarks() {
            return self.climb(direction);
        }
        let direction = Vector::<Baseline>::broadcast(direction);
        first_largest(&self.vertices, |part, vertices| part.get(vertices).dot(direction))
    }

    /// Of the faces through the point `touching`, the one whose normal is nearest to the unit `direction`.
    #[inline]
    pub fn facing(&self, direction: Vec3, touching: Vec3) -> u32 {
        // One scan serves both ends, if a face loses heavily for its distance from the point.
        let penalty = 500.0 / self.reach;
        let (pull, penalty) = (Vector::broadcast(direction + touching * penalty), Baseline::splat(penalty));
        first_largest(&self.planes, |part, (normals, offsets)| {
            part.get(normals).dot(pull) - part.get(offsets) * penalty
        })
    }

    /// See `Core::rise`.
    pub fn rise(&self, point: Vec3, direction: Vec3) -> f32 {
        // A face that is nearer than this cosine to edge-on would turn rounding into height.
        let least_speed = Baseline::splat(1e-3 * direction.length());
        let (point, direction) = (Vector::<Baseline>::broadcast(point), Vector::broadcast(direction));
        let mut nearest = Baseline::splat(f32::MAX);
        for (normals, offsets) in &self.planes {
            for part in Part::<Baseline>::all() {
                let (normal, offset) = (part.get(normals), part.get(offsets));
                let speed = normal.dot(direction);
                let crossing = (offset - normal.dot(point)) / speed;
                nearest = Baseline::select(least_speed.less(speed), crossing.at_most(nearest), nearest);
            }
        }
        Some(0.0 - largest_lane(-nearest)).filter(|&rise| rise < f32::MAX).unwrap_or(0.0)
    }

    #[inline]
    pub fn bounds(&self, rotation: &Mat3) -> Aabb {
        if self.edges.has_landmarks() {
            let axes = rotation.transposed().columns();
            let extreme = |sign: f32| Vec3::from(axes.map(|axis| self.vertex(self.climb(axis * sign)).dot(axis)));
            return Aabb { lower: extreme(-1.0), upper: extreme(1.0) };
        }
        let [x, y, z] = rotation.columns().map(Vector::<Baseline>::broadcast);
        let (mut lower, mut upper) = (Vector::broadcast(Aabb::EMPTY.lower), Vector::broadcast(Aabb::EMPTY.upper));
        for vertices in &self.vertices {
            for part in Part::<Baseline>::all() {
                let turned = Mat3 { x, y, z }.apply(part.get(vertices));
                (lower, upper) = (lower.at_most(turned), upper.at_least(turned));
            }
        }
        // Adding zero hides which of 0 and -0 won, which depends on the number of lanes.
        let largest = |lanes: Vector<Baseline>| {
            Vec3::new(largest_lane(lanes.x), largest_lane(lanes.y), largest_lane(lanes.z)) + Vec3::ZERO
        };
        Aabb { lower: -largest(-lower), upper: largest(upper) }
    }
}

fn pack<T>(items: &[T], field: impl Fn(&T) -> f32) -> Pack {
    Pack(std::array::from_fn(|lane| field(&items[lane.min(items.len() - 1)])))
}

fn pack_vectors<T>(items: &[T], field: impl Fn(&T) -> Vec3) -> Vector<Pack> {
    [0, 1, 2].map(|axis| pack(items, |item| field(item)[axis])).into()
}

#[inline(always)]
fn largest_lane(lanes: Baseline) -> f32 {
    let mut pack = Pack::ZERO;
    lanes.store(&mut pack, 0);
    let last = Baseline::WIDTH - 1;
    pack.0[0].at_least(pack.0[last / 2]).at_least(pack.0[last - last / 2].at_least(pack.0[last]))
}

/// The index of the first item with the largest score.
#[inline(always)]
fn first_largest<T>(packs: &[T], score: impl Fn(Part<Baseline>, &T) -> Baseline) -> u32 {
    // Indices count downward, so that the first is the largest.
    let mut index = Baseline::load(&Pack([0.0, -1.0, -2.0, -3.0, -4.0, -5.0, -6.0, -7.0]), 0);
    let (mut best, mut best_index) = (Baseline::splat(f32::NEG_INFINITY), Baseline::zero());
    for pack in packs {
        for part in Part::<Baseline>::all() {
            let value = score(part, pack);
            best_index = Baseline::select(best.less(value), index, best_index);
            best = value.at_least(best);
            index = index - Baseline::splat(Baseline::WIDTH as f32);
        }
    }
    let beaten = best.less(Baseline::splat(largest_lane(best)));
    -largest_lane(Baseline::select(beaten, Baseline::splat(f32::MIN), best_index)) as i32 as u32
}
