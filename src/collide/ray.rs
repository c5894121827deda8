//! Ray casts against one shape, in its frame. A ray that starts inside a solid misses it.

use crate::geometry::{BoxSweep, Child, Crease, Hull, Label, Revolved, Shape, Tapered, Triangle};
use crate::math::{Point, Real, Vec3, Vector};
use crate::simd::{Baseline, Pack, Part};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ShapeHit {
    pub distance: f32,
    /// Unit, out of the surface that was hit.
    pub normal: Vec3,
    pub label: Label,
}

/// The first hit within `length` along the unit `direction`.
#[inline]
pub(crate) fn cast_ray(shape: &Shape, origin: Vec3, direction: Vec3, length: f32) -> Option<ShapeHit> {
    if matches!(shape, Shape::Mesh(_) | Shape::Heightfield(_) | Shape::Compound(_)) {
        return cast_at_parts(shape, &BoxSweep { origin, direction, half: Vec3::ZERO }, length);
    }
    let (distance, normal) = Ray { origin: origin.to_f64(), direction: direction.to_f64() }.convex(shape)?;
    let distance = distance as f32;
    (distance <= length).then(|| ShapeHit { distance, normal: normal.to_f32(), label: Label::WHOLE })
}

#[inline(never)]
fn cast_at_parts(shape: &Shape, sweep: &BoxSweep, length: f32) -> Option<ShapeHit> {
    let mut best = None::<ShapeHit>;
    let mut keep = |hit: Option<ShapeHit>, length: f32| {
        let Some(hit) = hit.filter(|hit| hit.distance <= length) else { return length };
        if best.is_none_or(|best| (hit.distance, hit.label) < (best.distance, best.label)) {
            best = Some(hit);
        }
        hit.distance
    };
    if let Shape::Compound(compound) = shape {
        compound.cast(sweep, length, |index, child, length| {
            let BoxSweep { origin, direction, .. } = sweep.in_frame(&child.frame);
            keep(
                cast_ray(child.geometry.shape(), origin, direction, length).map(|hit| hit.within(index, child)),
                length,
            )
        });
    } else {
        let ray = Ray { origin: sweep.origin.to_f64(), direction: sweep.direction.to_f64() };
        let tangents = ray.direction.normalized().tangents();
        shape.triangles_along(sweep, length, |triangle, length| keep(ray.triangle(triangle, &tangents), length));
    }
    best
}

/// Visits the hit on each triangle and each convex child, in no set order.
pub(crate) fn cast_ray_through(
    shape: &Shape,
    origin: Vec3,
    direction: Vec3,
    length: f32,
    visit: &mut dyn FnMut(ShapeHit),
) {
    let sweep = &BoxSweep { origin, direction, half: Vec3::ZERO };
    match shape {
        Shape::Compound(compound) => compound.cast(sweep, length, |index, child, _| {
            let BoxSweep { origin, direction, .. } = sweep.in_frame(&child.frame);
            cast_ray_through(child.geometry.shape(), origin, direction, length, &mut |hit| {
                visit(hit.within(index, child))
            });
            length
        }),
        Shape::Mesh(_) | Shape::Heightfield(_) => {
            let ray = Ray { origin: origin.to_f64(), direction: direction.to_f64() };
            let tangents = ray.direction.normalized().tangents();
            shape.triangles_along(sweep, length, |triangle, _| {
                ray.triangle(triangle, &tangents)
                    .into_iter()
                    .filter(|hit| hit.distance <= length)
                    .for_each(&mut *visit);
                length
            });
        }
        _ => cast_ray(shape, origin, direction, length).into_iter().for_each(visit),
    }
}

impl ShapeHit {
    /// The same hit, as the compound that holds `child` at `index` knows it.
    #[inline]
    fn within(self, index: u32, child: &Child) -> Self {
        ShapeHit { normal: child.frame.rotation.rotate(self.normal), label: self.label.within(index, child), ..self }
    }
}

struct Ray {
    origin: Point,
    direction: Point,
}

/// A distance and a normal.
type Entry = Option<(f64, Point)>;

impl Ray {
    #[inline]
    fn convex(&self, shape: &Shape) -> Entry {
        match *shape {
            Shape::Sphere { radius } => self.ball(Point::zero(), radius.into()),
            Shape::Capsule { radius, half_length } => self.capsule(radius.into(), half_length.into()),
            Shape::Cuboid { half } => self.cuboid(half.to_f64()),
            Shape::Revolved(ref revolved) => self.revolved(revolved),
            Shape::Tapered(ref tapered) => self.tapered(tapered),
            Shape::Hull(ref hull) => self.hull(hull),
            Shape::Stretched(ref stretched) => {
                let direction = stretched.inverse.apply(self.direction);
                let inside = Ray { origin: stretched.inverse.apply(self.origin), direction: direction.normalized() };
                let (distance, normal) = inside.convex(stretched.base.shape())?;
                Some((distance / direction.length(), stretched.normal(normal)))
            }
            Shape::Plane { up } => {
                let normal = (Vec3::Y * up).to_f64();
                let (height, sinking) = (self.origin.dot(normal), -self.direction.dot(normal));
                (height >= 0.0 && sinking > 0.0).then(|| (height / sinking, normal))
            }
            Shape::Mesh(_) | Shape::Heightfield(_) | Shape::Compound(_) => None,
        }
    }

    /// Where it enters the side or a disc. A convex solid has one such point at most.
    #[inline(never)]
    fn revolved(&self, shape: &Revolved) -> Entry {
        let ([lower, upper], half) = (shape.radii.map(f64::from), f64::from(shape.half_length));
        let facing = -self.direction.y.signum();
        let to_disc = (facing * half - self.origin.y) / self.direction.y;
        if to_disc >= 0.0 && level(self.at(to_disc)).length() <= if facing > 0.0 { upper } else { lower } {
            return Some((to_disc + 0.0, Point::new(0.0, facing, 0.0)));
        }
        self.side([(lower, -half), (upper, half)])
    }

    /// The nearest of the side and the two balls, unless it starts in one of the three.
    #[inline(never)]
    fn tapered(&self, shape: &Tapered) -> Entry {
        let (seams @ [(lower, bottom), (upper, top)], half) = (shape.seams(), f64::from(shape.half_length));
        let balls = [(-half, shape.radii[0]), (half, shape.radii[1])];
        let balls = balls.map(|(height, radius)| (Point::new(0.0, height, 0.0), f64::from(radius)));
        let share = (self.origin.y - bottom) / (top - bottom);
        let is_in_middle =
            (0.0..=1.0).contains(&share) && level(self.origin).length() < lower + (upper - lower) * share;
        if is_in_middle || balls.iter().any(|&(centre, radius)| (self.origin - centre).length() < radius) {
            return None;
        }
        let entries = balls.into_iter().map(|(centre, radius)| self.ball(centre, radius)).chain([self.side(seams)]);
        entries.flatten().min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Where it enters the surface between two circles about y, each given by its radius and its height.
    fn side(&self, [(base, bottom), (upper, top)]: [(f64, f64); 2]) -> Entry {
        let (taper, widest) = ((upper - base) / (top - bottom), base.at_least(upper));
        let radius_at = |height: f64| base + taper * (height - bottom);
        // The side's quadratic, from the ray's nearest point to the origin, where it is well conditioned.
        let skipped = -self.origin.dot(self.direction);
        let (start, along) = (self.at(skipped), level(self.direction));
        let (radius, growth) = (radius_at(start.y), taper * self.direction.y);
        let (a, b) = (along.length_squared() - growth * growth, level(start).dot(along) - radius * growth);
        let c = level(start).length_squared() - radius * radius;
        let root = (b * b - a * c).at_least(0.0).sqrt();
        let distance = skipped + if b < 0.0 { c / (root - b) } else { -(b + root) / a };
        let point = self.at(distance);
        let is_hit = b * b - a * c >= -1e-14 * widest * widest
            && distance >= 0.0
            && (2.0 * point.y - bottom - top).abs() <= (top - bottom) * (1.0 + 1e-9);
        is_hit.then(|| (distance, (level(point).normalized() - Point::new(0.0, taper, 0.0)).normalized()))
    }

    #[inline]
    fn at(&self, distance: f64) -> Point {
        self.origin + self.direction * distance
    }

    /// The direction need not be unit.
    #[inline]
    fn ball(&self, centre: Point, radius: f64) -> Entry {
        let (offset, per_square) = (self.origin - centre, self.direction.length_squared().inverse_or_zero());
        let middle = -offset.dot(self.direction) * per_square;
        let half_chord_squared = radius * radius - (offset + self.direction * middle).length_squared();
        if half_chord_squared < 0.0 || middle <= 0.0 || offset.length_squared() < radius * radius {
            return None;
        }
        let distance = (middle - (half_chord_squared * per_square).sqrt()).at_least(0.0);
        Some((distance, (offset + self.direction * distance) * (1.0 / radius)))
    }

    /// Where it enters the endless tube about y.
    #[inline]
    fn tube(&self, radius: f64) -> Entry {
        Ray { origin: level(self.origin), direction: level(self.direction) }.ball(Point::zero(), radius)
    }

    #[inline]
    fn capsule(&self, radius: f64, half_length: f64) -> Entry {
        let starts_in_tube = self.origin.x * self.origin.x + self.origin.z * self.origin.z < radius * radius;
        let entry = if starts_in_tube { None } else { Some(self.tube(radius)?) };
        let height = entry.map_or(self.origin.y, |(distance, _)| self.at(distance).y);
        if height.abs() <= half_length {
            return entry;
        }
        self.ball(Point::new(0.0, half_length.copysign(height), 0.0), radius)
    }

    #[inline]
    fn cuboid(&self, half: Point) -> Entry {
        let (mut enter, mut leave, mut normal) = (f64::MIN, f64::MAX, Point::zero());
        for (axis, unit) in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().enumerate() {
            let (origin, speed) = (self.origin[axis], self.direction[axis]);
            if speed == 0.0 {
                if origin.abs() > half[axis] {
                    return None;
                }
                continue;
            }
            let (near, per_speed) = (half[axis].copysign(-speed), 1.0 / speed);
            if (near - origin) * per_speed > enter {
                (enter, normal) = ((near - origin) * per_speed, unit.to_f64() * near.signum());
            }
            leave = ((-near - origin) * per_speed).at_most(leave);
        }
        (0.0 <= enter && enter <= leave).then_some((enter + 0.0, normal))
    }

    /// Corners are projected along the ray, each the same for all its triangles, and the sign of an edge's side is then
    /// never wrong, so no ray slips between triangles (Woop, Benthin and Wald 2013).
    #[inline]
    fn triangle(&self, triangle: &Triangle, [u, v]: &[Point; 2]) -> Option<ShapeHit> {
        let [a, b, c] = triangle.corners.map(|corner| ((corner - self.origin).dot(*u), (corner - self.origin).dot(*v)));
        let sides = Point::from([(a, b), (b, c), (c, a)].map(|(from, to)| from.0 * to.1 - from.1 * to.0));
        let mut allowance = Point::zero();
        // An open edge may be one side of a T-junction, whose sides were rounded apart.
        if triangle.creases.contains(&Crease::OPEN) {
            let lengths = [(a, b), (b, c), (c, a)].map(|(from, to)| (to.0 - from.0).abs() + (to.1 - from.1).abs());
            allowance = Point::from(lengths) * triangle.rounding();
        }
        if !((sides - allowance).largest() <= 0.0 || (triangle.two_sided && (sides + allowance).smallest() >= 0.0)) {
            return None;
        }
        let area = triangle.area();
        let speed = area.dot(self.direction);
        let distance = area.dot(triangle.corners[0] - self.origin) / speed;
        (distance >= 0.0 && sides != Point::zero() && (speed < 0.0 || triangle.two_sided)).then(|| ShapeHit {
            distance: distance as f32 + 0.0,
            normal: (area.normalized() * -speed.signum()).to_f32(),
            label: triangle.label(),
        })
    }
    #[inline]
    fn hull(&self, hull: &Hull) -> Entry {
        // Starting from near the hull keeps the precision of a ray from far away.
        let skipped = (-self.origin.dot(self.direction) - 2.0 * f64::from(hull.reach)).at_least(0.0);
        let (start, direction) = (self.at(skipped).to_f32(), self.direction.to_f32());
        if start.cross(direction).length_squared() > 1.001 * hull.reach * hull.reach {
            return None;
        }
        let (from, along) = (Vector::<Baseline>::broadcast(start), Vector::broadcast(direction));
        let (lowest, highest, zero) = (Baseline::splat(f32::MIN), Baseline::splat(f32::MAX), Baseline::zero());
        let (mut enters, mut blocks, mut leaves) = (Pack([f32::MIN; 8]), Pack::ZERO, Pack([f32::MAX; 8]));
        for (block, (normals, offsets)) in hull.planes().iter().enumerate() {
            for part in Part::<Baseline>::all() {
                let normal = part.get(normals);
                let (depth, speed) = (part.get(offsets) - normal.dot(from), normal.dot(along));
                let crossing = depth / speed;
                let enter = Baseline::select(speed.less(zero), crossing, lowest);
                let never = Baseline::select(depth.less(zero) & zero.less_or_equal(speed), lowest, highest);
                let (entered, block) = (part.get(&enters), Baseline::splat(block as f32));
                let best_block = Baseline::select(entered.less(enter), block, part.get(&blocks));
                let leave = Baseline::select(zero.less(speed), crossing, never).at_most(part.get(&leaves));
                part.set(&mut blocks, best_block);
                part.set(&mut enters, enter.at_least(entered));
                part.set(&mut leaves, leave);
            }
        }
        let enter = enters.0.into_iter().fold(f32::MIN, f32::at_least);
        if enter < 0.0 || leaves.0.into_iter().fold(f32::MAX, f32::at_most) < enter {
            return None;
        }
        let lane = enters.0.iter().position(|&other| other == enter)?;
        let normal = hull.plane(blocks.0[lane] as u32 * 8 + lane as u32).0;
        Some((skipped + f64::from(enter), normal.to_f64()))
    }
}

#[inline]
fn level(vector: Point) -> Point {
    Point::new(vector.x, 0.0, vector.z)
}
