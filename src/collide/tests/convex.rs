use super::model::{KINDS, Model, random_shape};
use super::*;

/// Checks one call's results against the models, of which A is at the origin.
fn check(patches: &[Patch], separation: Separation, models: [&Model; 2], offset: Vec3, margin: f32, size: f32) {
    let ([a, b], close) = (models, 1e-5 * f64::from(size));
    let (distance, along) = (a.distance(b), a.gap_along(b, separation.axis.to_f64()));
    let [patch] = patches else {
        assert!(patches.is_empty() && distance > f64::from(margin) - close, "missed a gap of {distance}");
        assert!(f64::from(separation.distance) <= along + close, "{separation:?} against {along}");
        assert!(f64::from(separation.distance) >= f64::from(margin) - close, "{separation:?} against {distance}");
        return;
    };
    assert!((patch.normal.length() - 1.0).abs() < 1e-5 && patch.normal == separation.axis);
    assert!((f64::from(deepest(patches)) - along).abs() < 3.0 * close + 2e-4 * f64::from(size), "{patch:?}: {along}");
    assert!((f64::from(separation.distance) - along).abs() < close, "{separation:?} against {along}");
    assert!(along >= distance - close || (distance < 0.0 && along > -0.06 * f64::from(size)), "{along} {distance}");
    assert!(patch.points().iter().all(|point| point.gap < margin));
    check_points(patch, models, offset, size);
}

/// Each lies on both shapes, and has an id of its own.
pub(super) fn check_points(patch: &Patch, [a, b]: [&Model; 2], offset: Vec3, size: f32) {
    sorted_ids(std::slice::from_ref(patch));
    for point in patch.points() {
        let (on_b, point_gap) = (offset + point.position, point.gap);
        for (model, point) in [(b, on_b), (a, on_b - patch.normal * point.gap)] {
            // A capsule's further points stand in for its curved side: they may lie inside it, or beside it.
            let is_stand_in = model.radius > 0.0 && point_gap > patch.deepest();
            let (off, close) = (model.distance_to(point), 2e-3 * f64::from(size));
            let allowed = if is_stand_in { -model.radius - close..0.33 * model.radius + close } else { -close..close };
            assert!(allowed.contains(&off), "{off} off the surface in {patch:?}");
        }
    }
}

#[test]
fn every_convex_pair_agrees_with_brute_force() {
    let (mut random, mut collision, mut touching) = (Random::new(1), Collision::default(), 0);
    for round in 0..KINDS * KINDS * 120 {
        let size = [0.01, 1.0, 1.0, 10_000.0][random.below(4)];
        let (a, b) =
            (random_shape(&mut random, round % KINDS, size), random_shape(&mut random, round / KINDS % KINDS, size));
        let (turn_a, turn_b) = (random.rotation(), random.rotation());
        let (offset, margin) = (random.direction() * size * random.range(0.0, 1.3), size * random.range(0.0, 0.2));
        let (first, second) = (Placed::new(a.0.shape(), turn_a), Placed::new(b.0.shape(), turn_b));
        let separation = collision.within(first, second, offset, margin, &mut PairCache::default());
        let models = [&a.1.placed(turn_a, Vec3::ZERO), &b.1.placed(turn_b, offset)];
        check(&collision.patches, separation, models, offset, margin, size);
        if !collision.patches.is_empty() {
            touching += 1;
            assert!((f64::from(separation.distance) - models[0].distance(models[1])).abs() < 1e-5 * f64::from(size));
        }
    }
    assert!((1000..2500).contains(&touching), "{touching}");
}

#[test]
fn a_pair_that_tumbles_in_contact_stays_right_from_its_cache() {
    let (mut random, mut collision) = (Random::new(2), Collision::default());
    for round in 0..KINDS * KINDS * 4 {
        let (a, b) =
            (random_shape(&mut random, round % KINDS, 1.0), random_shape(&mut random, round / KINDS % KINDS, 1.0));
        let (turn_a, mut turn_b, mut offset) = (random.rotation(), random.rotation(), random.direction());
        let spin = Quat::from_axis_angle(random.direction(), 0.05);
        let mut cache = PairCache::from_bits((random.below(1 << 24) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        for _ in 0..30 {
            let (first, second) = (Placed::new(a.0.shape(), turn_a), Placed::new(b.0.shape(), turn_b));
            let separation = collision.within(first, second, offset, 0.02, &mut cache);
            let models = [&a.1.placed(turn_a, Vec3::ZERO), &b.1.placed(turn_b, offset)];
            check(&collision.patches, separation, models, offset, 0.02, 1.0);
            offset -= separation.axis * (separation.distance + random.range(-0.005, 0.01));
            turn_b = (spin * turn_b).normalized();
        }
    }
}

/// Quarter turns and round offsets make faces, edges and vertices tie in every way.
#[test]
fn aligned_shapes_agree_with_brute_force() {
    let (mut random, mut collision) = (Random::new(3), Collision::default());
    let half = Vec3::splat(0.5);
    let [cuboid, hull] = boxes(half);
    let plate = Vec3::new(0.5, 0.0, 0.5);
    let shapes = [
        (cuboid, Model::of(corners(half))),
        (hull, Model::of(corners(half))),
        (Geometry::cuboid(plate).unwrap(), Model::of(corners(plate))),
        (Geometry::sphere(0.5).unwrap(), Model { radius: 0.5, ..Model::of([Vec3::ZERO]) }),
        (Geometry::capsule(0.25, 0.5).unwrap(), Model { radius: 0.25, ..Model::of([Vec3::Y * 0.5, Vec3::Y * -0.5]) }),
    ];
    for _ in 0..3000 {
        let (a, b) = (&shapes[random.below(5)], &shapes[random.below(5)]);
        let mut turn = || {
            let angle = std::f32::consts::FRAC_PI_4 * [0.0, 0.0, 1.0, 2.0, 4.0][random.below(5)];
            Quat::from_axis_angle([Vec3::X, Vec3::Y, Vec3::Z][random.below(3)], angle)
        };
        let (turn_a, turn_b) = (turn(), turn());
        let offset = Vec3::from([(); 3].map(|_| [0.0, 0.0, 0.5, -0.5, 1.0, -1.0, 0.75][random.below(7)]));
        let (first, second) = (Placed::new(a.0.shape(), turn_a), Placed::new(b.0.shape(), turn_b));
        let (models, mut cache) =
            ([&a.1.placed(turn_a, Vec3::ZERO), &b.1.placed(turn_b, offset)], PairCache::default());
        // Brute force has no direction to try when two cores lie on one line.
        let is_on_a_line = a.1.radius > 0.0 && b.1.radius > 0.0 && models[0].distance(models[1]) < -0.499;
        for _ in 0..2 {
            let separation = collision.within(first, second, offset, 0.02, &mut cache);
            if !is_on_a_line {
                check(&collision.patches, separation, models, offset, 0.02, 1.0);
            }
        }
    }
}

#[test]
fn coincident_shapes_get_their_least_depth() {
    let [cuboid, hull] = boxes(Vec3::splat(0.5));
    let (sphere, capsule) = (Geometry::sphere(0.5).unwrap(), Geometry::capsule(0.3, 0.6).unwrap());
    for (shape, depth) in [(cuboid, 1.0), (hull, 1.0), (sphere, 1.0), (capsule, 0.6)] {
        let found = patches((&shape, Quat::IDENTITY), (&shape, Quat::IDENTITY), Vec3::ZERO, 0.02);
        assert!((found[0].normal.length() - 1.0).abs() < 1e-6);
        assert!(points(&found).all(|point| (point.gap + depth).abs() < 1e-6), "{found:?}");
        // The push passes through the centres, so it starts no spin.
        let sum = points(&found).fold(Vec3::ZERO, |sum, point| sum + point.position);
        assert!(sum.cross(found[0].normal).length() < 1e-6, "{found:?}");
    }
}
