//! One pair as rows of eight floats, which a kernel transposes into lanes.

use super::Finding;
use super::cores::whole;
use crate::collide::distance::{numbers_in, with_numbers};
use crate::collide::transform::unit;
use crate::collide::{PairCache, Patch, PatchPoint, Placed, RelativeMotion, Request, Separation};
use crate::geometry::{Hull, Shape};
use crate::math::{Point, Quat, Quaternion, Real, Vec3, Vector};
use crate::simd::{LANES, Lanes, Pack};

/// A box this many times as long as the other shape is cut down to the part that it can reach.
const VAST: f32 = 4.0;
/// Beyond this many times the thinner shape's size, a pair's length leaves `f32` too few digits for its contacts.
const MOST_SLENDERNESS: f32 = 200.0;
/// Two shapes that turn by more radians than this in a step may meet and part again unseen between two poses.
pub(in crate::collide) const WIDEST_TURN: f32 = 0.5;

/// What has become of a task, as lanes can hold it.
pub(super) struct Fate;

impl Fate {
    pub const GIVEN_UP: f32 = 0.0;
    /// It is to be looked at again, at a later time.
    pub const CLOSING: f32 = 1.0;
    pub const APART: f32 = 2.0;
    pub const NEAR: f32 = 3.0;
    /// It will miss, and keeps its contacts only if they would not act.
    pub const PASSING: f32 = 4.0;
}

/// Places are in world axes, from the origin of the smaller shape.
pub(super) struct Task<'a> {
    /// Each a `Side`.
    pub sides: [[Pack; 2]; 2],
    /// Its `Terms`.
    pub terms: [Pack; 2],
    /// A `Search`.
    pub search: [Pack; 2],
    pub hulls: [Option<&'a Hull>; 2],
}

/// What the kernels leave of a task.
#[derive(Clone, Copy, Default)]
pub(super) struct Answer {
    /// The axis and the distance at time 0, and 1 if the result is fleeting.
    pub present: Pack,
    /// The patch's normal, slide and reuse; the position and gap of each point; and their ids, negative for those not
    /// there.
    pub patch: [Pack; 4],
}

/// A core, which is a hull or else a box that may have no width, and how it moves.
#[derive(Clone, Copy)]
pub(super) struct Side<F> {
    pub rotation: Quaternion<F>,
    pub position: Vector<F>,
    pub rounding: F,
    pub half: Vector<F>,
    pub spin: Vector<F>,
    /// About half its thinnest width, and 1 for a hull.
    pub thickness: F,
    pub is_hull: F,
}

#[derive(Clone, Copy)]
pub(super) struct Terms<F> {
    /// These are as in `RelativeMotion` and `Request`.
    pub pivots: [Vector<F>; 2],
    pub shift: Vector<F>,
    pub turn: F,
    pub margin: F,
    pub graze: F,
    pub planes_turn: F,
    /// About the length of both cores together, which sets what rounding loses.
    pub extent: F,
    /// Up to this depth, the way out that the pair had before is as good as the shortest.
    pub shallow: F,
    /// The sum of the angles that the two turn by.
    pub angle: F,
}

/// Where the search for the closest features stands.
#[derive(Clone, Copy)]
pub(super) struct Search<F> {
    /// In A's frame, but for the first guess.
    pub normal: Vector<F>,
    pub on_a: Vector<F>,
    /// Between the cores.
    pub gap: F,
    pub time: F,
    /// A's and B's vertex at each corner of the simplex.
    pub numbers: [[F; 2]; 3],
    pub fate: F,
}

/// The tasks in a kernel's lanes. Spare lanes repeat the last.
#[derive(Clone, Copy)]
pub(super) struct Chunk([usize; LANES]);

impl Chunk {
    #[inline(always)]
    pub fn new(order: &[u32]) -> Self {
        let mut indices = [0; LANES];
        for (lane, index) in indices.iter_mut().enumerate() {
            *index = order[lane.min(order.len() - 1)] as usize;
        }
        Chunk(indices)
    }

    #[inline(always)]
    pub fn read<F: Lanes>(&self, tasks: &[Task], row: impl for<'t> Fn(&'t Task) -> &'t Pack) -> [F; LANES] {
        F::gather(
            #[inline(always)]
            |lane| row(&tasks[self.0[lane]]),
        )
    }

    #[inline(always)]
    pub fn write<F: Lanes, T>(&self, tasks: &mut [T], columns: [F; LANES], row: impl Fn(&mut T) -> &mut Pack) {
        F::scatter(
            columns,
            #[inline(always)]
            |lane, pack| *row(&mut tasks[self.0[lane]]) = pack,
        );
    }

    #[inline(always)]
    pub fn hull<'a>(&self, tasks: &[Task<'a>], side: usize, lane: usize) -> Option<&'a Hull> {
        tasks[self.0[lane]].hulls[side]
    }

    #[inline(always)]
    pub fn side<F: Lanes>(&self, tasks: &[Task], side: usize) -> Side<F> {
        let [a, b, c, w, x, y, z, rounding] = self.read(tasks, |task| &task.sides[side][0]);
        let (rotation, position) = (Quaternion::new(a, b, c, w), Vector::new(x, y, z));
        let [x, y, z, a, b, c, thickness, is_hull] = self.read(tasks, |task| &task.sides[side][1]);
        Side {
            rotation,
            position,
            rounding,
            half: Vector::new(x, y, z),
            spin: Vector::new(a, b, c),
            thickness,
            is_hull,
        }
    }

    #[inline(always)]
    pub fn terms<F: Lanes>(&self, tasks: &[Task]) -> Terms<F> {
        let [a, b, c, x, y, z, shallow, angle] = self.read(tasks, |task| &task.terms[0]);
        let pivots = [Vector::new(a, b, c), Vector::new(x, y, z)];
        let [x, y, z, turn, margin, graze, planes_turn, extent] = self.read(tasks, |task| &task.terms[1]);
        Terms { pivots, shift: Vector::new(x, y, z), turn, margin, graze, planes_turn, extent, shallow, angle }
    }

    #[inline(always)]
    pub fn search<F: Lanes>(&self, tasks: &[Task]) -> Search<F> {
        let [a, b, c, x, y, z, gap, time] = self.read(tasks, |task| &task.search[0]);
        let (normal, on_a) = (Vector::new(a, b, c), Vector::new(x, y, z));
        let [a, b, c, d, e, f, fate, _] = self.read(tasks, |task| &task.search[1]);
        Search { normal, on_a, gap, time, numbers: [[a, b], [c, d], [e, f]], fate }
    }

    #[inline(always)]
    pub fn set_search<F: Lanes>(&self, tasks: &mut [Task], search: &Search<F>) {
        let Search { normal, on_a, gap, time, numbers: [[a, b], [c, d], [e, f]], fate } = *search;
        self.write(tasks, [normal.x, normal.y, normal.z, on_a.x, on_a.y, on_a.z, gap, time], |task| {
            &mut task.search[0]
        });
        self.write(tasks, [a, b, c, d, e, f, fate, F::zero()], |task| &mut task.search[1]);
    }
}

/// A `Side` in the making.
#[derive(Clone, Copy)]
struct Core<'a> {
    half: Vec3,
    hull: Option<&'a Hull>,
    rounding: f32,
    thickness: f32,
    /// No point of it is further from its origin, rounding included.
    reach: f32,
}

impl<'a> Core<'a> {
    #[inline(always)]
    fn of(shape: &'a Shape) -> Option<Self> {
        let round = |half_length: f32, rounding: f32| Core {
            half: Vec3::Y * half_length,
            hull: None,
            rounding,
            thickness: 0.0,
            reach: half_length + rounding,
        };
        Some(match *shape {
            Shape::Sphere { radius } => round(0.0, radius),
            Shape::Capsule { radius, half_length } => round(half_length, radius),
            Shape::Cuboid { half } => {
                Core { half, thickness: half.smallest(), reach: half.length(), ..round(0.0, 0.0) }
            }
            Shape::Hull(ref hull) if hull.is_scanned() && hull.inner_radius > 0.0 => {
                Core { hull: Some(hull), thickness: hull.inner_radius, reach: hull.reach, ..round(0.0, 0.0) }
            }
            _ => return None,
        })
    }

    /// Cuts a box down to what is within `reach` of the point of it that is nearest to `other`. That leaves every
    /// distance as it was. Returns its new origin, from `other`.
    #[inline]
    fn crop(&mut self, rotation: Quat, other: Point, reach: f32) -> Vec3 {
        // Most of a level's boxes are not turned.
        let (half, rotation) = (self.half.to_f64(), (rotation != Quat::IDENTITY).then(|| unit(rotation)));
        let local = rotation.map_or(other, |rotation| rotation.unrotate(other));
        let (nearest, around) = (local.at_most(half).at_least(-half), Point::splat(reach.into()));
        let (lower, upper) = ((nearest - around).at_least(-half), (nearest + around).at_most(half));
        (self.half, self.reach) = (((upper - lower) * 0.5).to_f32(), reach);
        let origin = (upper + lower) * 0.5 - local;
        rotation.map_or(origin, |rotation| rotation.rotate(origin)).to_f32()
    }
}

impl<'a> Task<'a> {
    #[inline(always)]
    pub fn push(
        tasks: &mut Vec<Self>,
        shapes: [Placed<'a>; 2],
        b_from_a: Point,
        request: &Request,
        (guess, cache): (Vec3, PairCache),
    ) -> Option<()> {
        let (mut a, mut b) = (Core::of(shapes[0].shape)?, Core::of(shapes[1].shape)?);
        shapes.iter().for_each(|placed| placed.shape.prefetch_parts());
        let RelativeMotion { mut pivots, shift, spins, turn } = request.relative;
        let (mut positions, angle) = ([-b_from_a.to_f32(), Vec3::ZERO], request.relative.angle());
        let mut shallow = 0.2 * a.thickness.at_least(b.thickness).at_most(0.25);
        let (small, is_box) = (a.reach.at_most(b.reach), |core: &Core| core.hull.is_none() && core.rounding == 0.0);
        if a.reach.at_least(b.reach) > VAST * small {
            let reach = 1.5 * small + request.margin + request.travel();
            shallow = shallow.at_most(0.5 * small);
            if a.reach > reach && is_box(&a) {
                positions[0] = a.crop(shapes[0].rotation, b_from_a, reach);
            } else if b.reach > reach && is_box(&b) {
                pivots = [pivots[0] - positions[0], pivots[1] - positions[0]];
                positions = [Vec3::ZERO, b.crop(shapes[1].rotation, -b_from_a, reach)];
            }
        }
        let extent = a.reach + b.reach;
        if angle > WIDEST_TURN || extent > MOST_SLENDERNESS * request.size {
            return None;
        }
        let side = |core: &Core, Quat { x, y, z, w }: Quat, at: Vec3, spin: Vec3| {
            let Core { half, rounding, thickness, .. } = *core;
            [
                Pack([x, y, z, w, at.x, at.y, at.z, rounding]),
                Pack([half.x, half.y, half.z, spin.x, spin.y, spin.z, thickness, f32::from(core.hull.is_some())]),
            ]
        };
        let ([first, second], [[a0, b0], [a1, b1], [a2, b2]]) = (pivots, numbers_in(cache));
        let (margin, planes_turn) = (request.margin, f32::from(request.planes_turn));
        tasks.push(Task {
            sides: [
                side(&a, shapes[0].rotation, positions[0], spins[0]),
                side(&b, shapes[1].rotation, positions[1], spins[1]),
            ],
            terms: [
                Pack([first.x, first.y, first.z, second.x, second.y, second.z, shallow, angle]),
                Pack([shift.x, shift.y, shift.z, turn, margin, request.graze(), planes_turn, extent]),
            ],
            search: [
                Pack([guess.x, guess.y, guess.z, 0.0, 0.0, 0.0, 0.0, 0.0]),
                Pack([a0, b0, a1, b1, a2, b2, 0, 0].map(|number| number as i32 as f32)),
            ],
            hulls: [a.hull, b.hull],
        });
        Some(())
    }

    #[inline(always)]
    pub fn has_hull(&self) -> bool {
        self.hulls[0].is_some() | self.hulls[1].is_some()
    }

    #[inline(always)]
    pub fn fate(&self) -> f32 {
        self.search[1].0[6]
    }

    #[inline(always)]
    pub fn finding(&self, answer: &Answer) -> Finding {
        let ([x, y, z, distance, is_fleeting, ..], [a, b, c, d, e, f, ..]) =
            (answer.present.0, self.search[1].0.map(whole));
        let (separation, cache) =
            (Separation { axis: Vec3::new(x, y, z), distance }, with_numbers([[a, b], [c, d], [e, f]]));
        Finding { separation, reuse: answer.patch[0].0[6], is_fleeting: is_fleeting > 0.0, cache }
    }

    #[inline(always)]
    pub fn fill(&self, patch: &mut Patch, Answer { patch: [plane, first, second, ids], .. }: &Answer) {
        let ([x, y, z, a, b, c, ..], mut count) = (plane.0, 0);
        (patch.normal, patch.slide) = (Vec3::new(x, y, z), Vec3::new(a, b, c));
        patch.rounding = [self.sides[0][0].0[7], self.sides[1][0].0[7]];
        for (&[x, y, z, gap], id) in [first.0, second.0].as_flattened().as_chunks().0.iter().zip(ids.0) {
            patch.points[count % 4] = PatchPoint { position: Vec3::new(x, y, z), gap, id: whole(id) };
            count += usize::from(id >= 0.0);
        }
        patch.count = count;
    }
}
