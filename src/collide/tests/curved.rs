//! Cylinders, cones, tapered and scaled shapes. A gap that holds along its own normal, and that no search over
//! directions beats, is the distance.

use super::*;
use crate::collide::ray::ShapeHit;

/// A shape of size 1, scaled and placed.
#[derive(Clone, Copy)]
struct Solid {
    kind: usize,
    scale: Vec3,
    rotation: Quat,
    position: Vec3,
}

const KINDS: usize = 8;

impl Solid {
    fn random(random: &mut Random, kind: usize, size: f32) -> Self {
        let mut scale = Vec3::from([(); 3].map(|_| size * random.range(0.1, 0.5) * [1.0, -1.0][random.below(2)]));
        match random.below(3) {
            0 => scale.z = scale.x,
            1 => (scale.y, scale.z) = (scale.x, scale.x),
            _ => {}
        }
        Solid { kind, scale, rotation: random.rotation(), position: Vec3::ZERO }
    }

    fn geometry(&self) -> Geometry {
        let unit = match self.kind {
            0 => Geometry::sphere(1.0),
            1 => Geometry::capsule(0.5, 0.5),
            2 => Geometry::cuboid(Vec3::splat(1.0)),
            3 => Geometry::cylinder(1.0, 1.0),
            4 => Geometry::cone(1.0, 1.0),
            5 => Geometry::tapered_cylinder(0.4, 1.0, 1.0),
            6 => Geometry::tapered_capsule(0.6, 0.2, 0.4),
            _ => Geometry::hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]),
        };
        unit.unwrap().scaled(self.scale).unwrap()
    }

    fn top(&self, direction: Point) -> f64 {
        let local = self.rotation.to_f64().normalized().unrotate(direction).scaled(self.scale.to_f64());
        let across = (local.x * local.x + local.z * local.z).sqrt();
        let tops = [
            local.length(),
            0.5 * (local.length() + local.y.abs()),
            local.abs().dot(Point::splat(1.0)),
            across + local.y.abs(),
            local.y.at_least(across - local.y),
            (across + local.y).at_least(0.4 * across - local.y),
            (0.6 * local.length() - 0.4 * local.y).at_least(0.2 * local.length() + 0.4 * local.y),
            local.largest().at_least(0.0),
        ];
        tops[self.kind] + self.position.to_f64().dot(direction)
    }

    /// Negative inside and positive outside, as a share of the size.
    fn level(&self, point: Vec3) -> f32 {
        let local = self.rotation.unrotate(point - self.position);
        let local = Vec3::new(local.x / self.scale.x, local.y / self.scale.y, local.z / self.scale.z);
        let across = Vec3::new(local.x, 0.0, local.z).length();
        // A tapered capsule is all the balls between its two. Its side leans by 30 degrees.
        let nearest = (local.y - across / 3.0_f32.sqrt()).within(-0.4, 0.4);
        [
            local.length() - 1.0,
            Vec3::new(across, (local.y.abs() - 0.5).at_least(0.0), 0.0).length() - 0.5,
            local.abs().largest() - 1.0,
            across.at_least(local.y.abs()) - 1.0,
            (across - 0.5 + 0.5 * local.y).at_least(-1.0 - local.y),
            (across - 0.7 - 0.3 * local.y).at_least(local.y.abs() - 1.0),
            (local - Vec3::Y * nearest).length() - (0.4 - 0.5 * nearest),
            (local.x + local.y + local.z - 1.0).at_least(-local.smallest()),
        ][self.kind]
    }

    fn gap_along(&self, other: &Solid, direction: Point) -> f64 {
        -self.top(direction) - other.top(-direction)
    }

    fn searched_gap(&self, other: &Solid, random: &mut Random) -> f64 {
        let (mut best, mut widest) = (Point::zero(), f64::MIN);
        for round in 0..1500 {
            let spread = if round < 500 { 1e3 } else { libm::exp(-f64::from(round - 500) / 100.0) };
            let direction = (best + random.direction().to_f64() * spread).normalized();
            if self.gap_along(other, direction) > widest {
                (best, widest) = (direction, self.gap_along(other, direction));
            }
        }
        widest
    }
}

#[test]
fn every_pair_of_curved_or_scaled_shapes_agrees_with_a_search() {
    let (mut random, mut collision) = (Random::new(1), Collision::default());
    for round in 0..KINDS * KINDS * 12 {
        let size = [0.01, 1.0, 10_000.0][random.below(3)];
        let (a, mut b) =
            (Solid::random(&mut random, round % KINDS, size), Solid::random(&mut random, round / KINDS % KINDS, size));
        let (geometries, mut cache) = ([a.geometry(), b.geometry()], PairCache::default());
        b.position = random.direction() * size * random.range(0.0, 1.0);
        // The first pose may overlap deeply. The rest roll along in contact.
        for step in 0..8 {
            let (first, second) =
                (Placed::new(geometries[0].shape(), a.rotation), Placed::new(geometries[1].shape(), b.rotation));
            let found = collision.within(first, second, b.position, 2.0 * size, &mut cache);
            let (along, searched) =
                (a.gap_along(&b, found.axis.to_f64()) as f32, a.searched_gap(&b, &mut random) as f32);
            let close = size * if searched < -0.02 * size { 2e-3 } else { 2e-5 };
            // A shallow overlap keeps to the way out that it had.
            let is_kept = step > 0 && searched < 0.0 && along > -0.02 * size;
            assert!(
                (found.distance - along).abs() < close && (along > searched - close || is_kept),
                "{round} {step}: {found:?} {along} {searched}"
            );
            let patch = collision.patches[0];
            assert!((patch.deepest() - along).abs() < close + 2e-4 * size + 1e-5, "{round} {step}: {patch:?} {along}");
            for point in patch.points().iter().filter(|point| point.gap == patch.deepest() && step > 0) {
                let levels = [
                    a.level(b.position + point.position - patch.normal * point.gap),
                    b.level(b.position + point.position),
                ];
                assert!(levels.iter().all(|level| level.abs() < 0.03), "{round} {step}: {levels:?}");
            }
            b.position -= found.axis * (found.distance + size * random.range(-0.002, 0.004));
            b.rotation = (Quat::from_axis_angle(random.direction(), 0.02) * b.rotation).normalized();
        }
    }
}

#[test]
fn a_plane_touches_the_lowest_point() {
    let mut random = Random::new(2);
    for round in 0..600 {
        let (mut solid, tilt, sign) =
            (Solid::random(&mut random, round % KINDS, 1.0), random.rotation(), [1.0, -1.0][random.below(2)]);
        let (plane, up) =
            (Geometry::plane().scaled(Vec3::new(2.0, 3.0 * sign, -1.0)).unwrap(), tilt.rotate(Vec3::Y) * sign);
        solid.position = random.vector(-0.5, 0.5);
        let gap = -solid.top(-up.to_f64()) as f32;
        for (found, normal) in [
            (patches((&plane, tilt), (&solid.geometry(), solid.rotation), solid.position, 0.1), up),
            (patches((&solid.geometry(), solid.rotation), (&plane, tilt), -solid.position, 0.1), -up),
        ] {
            assert_eq!(found.len(), usize::from(gap < 0.1));
            assert!(
                found
                    .iter()
                    .all(|patch| (patch.deepest() - gap).abs() < 1e-4 && (patch.normal - normal).length() < 1e-6)
            );
        }
    }
}

#[test]
fn rays_bounds_and_masses_agree_with_sampling() {
    let (mut random, mut hits) = (Random::new(3), 0);
    for round in 0..3000 {
        let size = [0.01, 1.0, 10_000.0][random.below(3)];
        let turned = Solid::random(&mut random, round % KINDS, size);
        let (solid, geometry) = (Solid { rotation: Quat::IDENTITY, ..turned }, turned.geometry());
        let bounds = geometry.shape().bounds(turned.rotation);
        assert!((f64::from(bounds.upper.x) - turned.top(Vec3::X.to_f64())).abs() < 1e-5 * f64::from(size));
        assert!((f64::from(bounds.lower.z) + turned.top(-Vec3::Z.to_f64())).abs() < 1e-5 * f64::from(size));

        let direction = [random.direction(), Vec3::Y, -Vec3::Y, Vec3::X][random.below(6) % 4 * random.below(2)];
        let origin = (random.vector(-0.25, 0.25) - direction * random.range(-0.2, 1.5)) * size;
        let level = |along: f32| solid.level(origin + direction * along);
        let hit = cast_ray(geometry.shape(), origin, direction, 2.0 * size);
        if level(0.0) < 0.0 {
            assert_eq!(hit, None, "{round}");
            continue;
        }
        let end = hit.map_or(2.0 * size, |hit| hit.distance);
        assert!((0..500).all(|step| level(end * step as f32 / 500.0) > -1e-5), "{round}: {hit:?}");
        if let Some(ShapeHit { distance, normal, .. }) = hit {
            let short = solid.top(normal.to_f64()) as f32 - (origin + direction * distance).dot(normal);
            assert!(level(distance).abs() < 1e-4 && short.abs() < 1e-5 * size, "{round}: {hit:?}");
            hits += 1;
        }
    }
    assert!(hits > 800, "{hits}");
    for kind in (0..KINDS).chain(0..KINDS) {
        let solid = Solid { rotation: Quat::IDENTITY, ..Solid::random(&mut random, kind, 1.0) };
        let samples = (0..400_000).map(|_| random.vector(-1.0, 1.0).scaled(solid.scale));
        let inside: Vec<Vec3> = samples.filter(|&point| solid.level(point) < 0.0).collect();
        let mean = |value: &dyn Fn(Vec3) -> f32| {
            inside.iter().map(|&point| f64::from(value(point))).sum::<f64>() as f32 / inside.len() as f32
        };
        let (found, centre) =
            (solid.geometry().shape().mass(1.0), Vec3::from([0, 1, 2].map(|axis| mean(&|point| point[axis]))));
        let volume = 8.0 * (solid.scale.x * solid.scale.y * solid.scale.z).abs() * inside.len() as f32 / 400_000.0;
        assert!(
            (found.mass / volume - 1.0).abs() < 0.03 && (found.centre - centre).length() < 4e-3,
            "{kind}: {found:?}"
        );
        let axis = random.direction();
        let moment = mean(&|point| (point - centre).cross(axis).length_squared());
        assert!((found.inertia.apply(axis).dot(axis) / found.mass / moment - 1.0).abs() < 0.03, "{kind}: {found:?}");
    }
}
