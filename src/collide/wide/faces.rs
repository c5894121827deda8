//! The face that each core turns toward the other.

use super::cores::{Cores, Placement, corner_number, loaded, signed, stored, whole};
use crate::bvh::lanes_of;
use crate::collide::clip::PLACES;
use crate::math::Vector;
use crate::simd::{Lanes, Pack, Part};

/// A triangle repeats its last corner. A capsule's side goes there and back, and has no normal.
#[derive(Clone, Copy)]
pub(super) struct Quad<F> {
    /// Outward. The corners run counter-clockwise about it.
    pub normal: Vector<F>,
    pub corners: [Vector<F>; 4],
    pub numbers: [F; 4],
    /// How much further back than the closest point all of a hull's other vertices are. It is negative if the face has
    /// more corners than four.
    pub setback: F,
    /// 1 for a face that is only a part of a hull's flat side.
    pub is_part: F,
}

impl<F: Lanes> Quad<F> {
    /// `direction` is unit, and `touching` is the core's furthest point along it. Both are in the core's frame.
    #[inline(always)]
    pub fn of(cores: &Cores<F>, side: usize, direction: Vector<F>, touching: Vector<F>, wanted: u32) -> Self {
        let mut quad = Self::of_box(cores.sides[side].half, direction);
        if cores.hull_lanes[side] & wanted != 0 {
            quad.take_hulls(cores, side, direction, touching, cores.hull_lanes[side] & wanted);
        }
        quad
    }

    #[inline(always)]
    pub fn place(&mut self, placement: &Placement<F>) {
        self.normal = placement.rotation.apply(self.normal);
        for corner in &mut self.corners {
            *corner = placement.apply(*corner);
        }
    }

    #[inline(always)]
    fn of_box(half: Vector<F>, direction: Vector<F>) -> Self {
        let (zero, size, is_round) = (F::zero(), direction.abs(), half.x.less_or_equal(F::zero()));
        let is_z = size.x.at_least(size.y).less(size.z) & !is_round;
        let is_y = size.x.less(size.y) & !is_z & !is_round;
        let (x, y, z) =
            (F::select(is_y | is_z, zero, F::one()), F::select(is_y, F::one(), zero), F::select(is_z, F::one(), zero));
        let sign = direction.dot(Vector::new(x, y, z));
        let normal = Vector::new(x, y, z) * signed(F::one(), sign);
        let (centre, first) = (normal.scaled(half), Vector::new(normal.z, normal.x, normal.y).scaled(half));
        let second = Vector::new(y, z, x).scaled(half);
        let corners =
            [centre + first + second, centre - first + second, centre - first - second, centre + first - second];
        let mut numbers = [zero; 4];
        for (number, corner) in numbers.iter_mut().zip(corners) {
            *number = corner_number(corner);
        }
        Quad {
            normal: Vector::select(is_round, Vector::zero(), normal),
            corners,
            numbers,
            setback: F::splat(f32::MAX),
            is_part: zero,
        }
    }

    #[inline(always)]
    fn take_hulls(&mut self, cores: &Cores<F>, side: usize, direction: Vector<F>, touching: Vector<F>, lanes: u32) {
        // As in `Hull::facing`, a face loses heavily for its distance from the point.
        let penalty = F::splat(1000.0) / cores.terms.extent;
        let (pulls, directions) = (stored(direction + touching * penalty), stored(direction));
        let (mut penalties, mut are_parts, mut scan) = (Pack::ZERO, Pack::ZERO, cores.scan.borrow_mut());
        penalty.store(&mut penalties, 0);
        for lane in lanes_of(lanes as u8) {
            let (pull, penalty) = (Vector::<F>::broadcast(Part::lane(lane).get(&pulls)), F::splat(penalties.0[lane]));
            scan.run(
                lane,
                cores.hull(side, lane).planes(),
                #[inline(always)]
                |part: Part<F>, _, (normals, offsets)| part.get(normals).dot(pull) - part.get(offsets) * penalty,
            );
        }
        let (mut faces, mut counts, mut numbers) = (Pack::ZERO, Pack::ZERO, [Pack::ZERO; 4]);
        scan.best::<F>().1.store(&mut faces, 0);
        let (mut normals, mut corners) = (stored(self.normal), [Vector::<Pack>::default(); 4]);
        for corner in 0..4 {
            corners[corner] = stored(self.corners[corner]);
            self.numbers[corner].store(&mut numbers[corner], 0);
        }
        for lane in lanes_of(lanes as u8) {
            let hull = cores.hull(side, lane);
            let face = whole(faces.0[lane]).min(hull.face_count() - 1);
            let (normal, indices) = (hull.plane(face).0, hull.corners(face));
            Part::lane(lane).set(&mut normals, normal);
            counts.0[lane] = indices.len() as i32 as f32;
            are_parts.0[lane] = f32::from(hull.is_part_of_side(face));
            for corner in 0..4 {
                let index = indices[corner.min(indices.len() - 1)];
                Part::lane(lane).set(&mut corners[corner], hull.vertex(index));
                numbers[corner].0[lane] = index as i32 as f32;
            }
            let last = F::splat((hull.vertex_count() - 1) as i32 as f32);
            let direction = Vector::<F>::broadcast(Part::lane(lane).get(&directions));
            scan.run(
                lane,
                hull.vertex_packs(),
                #[inline(always)]
                |part: Part<F>, first, vertices| {
                    // Others may lie in the face's plane to within rounding, so its corners are told by number.
                    let (number, mut product) = ((first + part.get(&PLACES)).at_most(last), F::one());
                    for corner in &numbers {
                        product = product * (number - F::splat(corner.0[lane]));
                    }
                    F::select(F::zero().less(product.abs()), part.get(vertices).dot(direction), F::splat(f32::MIN))
                },
            );
        }
        (self.normal, self.is_part) = (loaded(&normals), F::load(&are_parts, 0));
        for corner in 0..4 {
            (self.corners[corner], self.numbers[corner]) = (loaded(&corners[corner]), F::load(&numbers[corner], 0));
        }
        let (count, setback) = (F::load(&counts, 0), touching.dot(direction) - scan.best::<F>().0);
        let setback = F::select(F::splat(4.0).less(count), -F::one(), setback);
        self.setback = F::select(F::zero().less(count), setback, self.setback);
    }
}
