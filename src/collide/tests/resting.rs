//! The manifolds that stacks stand on.

use super::*;

/// Shakes B by about as much as a solver does. The normal, the gaps and the ids must hold, in either order.
fn holds_still(a: &Geometry, b: &Geometry, turn: Quat, offset: Vec3, count: usize) {
    let (mut random, mut collision) = (Random::new(1), Collision::default());
    for sign in [1.0, -1.0] {
        let (mut cache, mut ids) = (PairCache::default(), None);
        for round in 0..200 {
            let shake = if round == 0 { 0.0 } else { 1.0 };
            let tilt = Quat::from_axis_angle(random.direction(), 1e-6 * shake) * turn;
            let moved = random.vector(-2e-5, 2e-5) * shake;
            let (lower, upper) = (Placed::new(a.shape(), Quat::IDENTITY), Placed::new(b.shape(), tilt));
            let (first, second) = if sign > 0.0 { (lower, upper) } else { (upper, lower) };
            collision.within(first, second, (offset + moved) * sign, 0.005, &mut cache);
            let [patch] = collision.patches[..] else { panic!("{:?}", collision.patches) };
            assert_eq!(patch.count, count, "{patch:?}");
            assert!((patch.normal - Vec3::Y * sign).length() < 2e-4, "{patch:?}");
            assert!(patch.points().iter().all(|point| (point.gap - moved.y).abs() < 1.5e-6), "{patch:?} {moved:?}");
            let found = sorted_ids(&collision.patches);
            assert_eq!(&found, ids.get_or_insert(found.clone()), "round {round}");
        }
    }
}

#[test]
fn cubes_on_cubes_keep_four_points() {
    let cubes = boxes(Vec3::splat(0.5));
    for (a, b) in cubes.iter().flat_map(|a| cubes.iter().map(move |b| (a, b))) {
        for (angle, x, z) in [(0.0, 0.0, 0.0), (0.0, 0.5, 0.0), (0.0, 0.01, -0.007), (45.0, 0.0, 0.0), (90.0, 0.0, 0.0)]
        {
            holds_still(a, b, Quat::from_axis_angle(Vec3::Y, f32::to_radians(angle)), Vec3::new(x, 1.0, z), 4);
        }
    }
}

#[test]
fn a_small_box_far_out_on_a_vast_one_keeps_its_precision() {
    let ground = Geometry::cuboid(Vec3::new(200.0, 1.0, 200.0)).unwrap();
    for small in boxes(Vec3::splat(0.015_625)) {
        holds_still(&ground, &small, Quat::from_axis_angle(Vec3::Y, 0.3), Vec3::new(190.0, 1.015_625, -170.0), 4);
    }
}

#[test]
fn a_lying_capsule_has_two_points() {
    let (capsule, flat) = (Geometry::capsule(0.25, 0.4).unwrap(), Quat::from_arc(Vec3::Y, Vec3::X));
    for cube in boxes(Vec3::splat(0.5)) {
        holds_still(&cube, &capsule, flat, Vec3::new(0.0, 0.75, 0.1), 2);
        holds_still(&cube, &capsule, flat, Vec3::new(0.3, 0.75, 0.1), 2);
    }
    let found = patches((&capsule, flat), (&capsule, flat), Vec3::new(0.2, 0.5, 0.0), 0.01);
    let ends: Vec<Vec3> = points(&found).map(|point| point.position).collect();
    assert_eq!(ends.len(), 2);
    assert!((ends[0] - Vec3::new(-0.4, -0.25, 0.0)).length() + (ends[1] - Vec3::new(0.2, -0.25, 0.0)).length() < 1e-6);
}

#[test]
fn cylinders_and_cones_stand_on_four_points_and_lie_on_two() {
    let (cylinder, cone) = (Geometry::cylinder(0.25, 0.5).unwrap(), Geometry::cone(0.25, 0.5).unwrap());
    let (plane, slab) = (Geometry::plane(), Geometry::cuboid(Vec3::new(3.0, 0.5, 3.0)).unwrap());
    for (base, top) in [(&plane, 0.0), (&slab, 0.5), (&cylinder, 0.5)] {
        holds_still(base, &cylinder, Quat::IDENTITY, Vec3::Y * (top + 0.5), 4);
        holds_still(base, &cone, Quat::IDENTITY, Vec3::Y * (top + 0.5), 4);
        holds_still(base, &cylinder, Quat::from_arc(Vec3::Y, Vec3::X), Vec3::Y * (top + 0.25), 2);
    }
}

#[test]
fn leaning_cards_meet_along_their_whole_edge() {
    let (card, angle) = (Geometry::cuboid(Vec3::new(0.01, 0.5, 0.35)).unwrap(), 20_f32.to_radians());
    let width = libm::sinf(angle) + 0.02 * libm::cosf(angle);
    let [left, right] = [-angle, angle].map(|angle| Quat::from_axis_angle(Vec3::Z, angle));
    for apart in [-1e-5, 0.0, 1e-5] {
        let found = patches((&card, left), (&card, right), Vec3::X * (width + apart), 0.002);
        let touching: Vec<_> = points(&found).filter(|point| point.gap.abs() < 1.1e-5).collect();
        assert!(found[0].normal.x > 0.93, "{found:?}");
        assert!(
            [-0.35, 0.35].iter().all(|z| touching.iter().any(|point| (point.position.z - z).abs() < 1e-4)),
            "{found:?}"
        );
    }
}

#[test]
fn arch_stones_meet_on_whole_faces() {
    let polar =
        |degrees: f32, radius: f32| Quat::from_axis_angle(Vec3::Z, degrees.to_radians()).rotate(Vec3::X * radius);
    let stone = |first: f32| {
        let corner = |at: Vec3| polar(first + 6.0 + at.x, 4.4 + at.y) + Vec3::Z * at.z - polar(first + 6.0, 4.4);
        Geometry::hull(&corners(Vec3::new(6.0, 0.4, 0.5)).into_iter().map(corner).collect::<Vec<_>>()).unwrap()
    };
    for joint in (1..15).map(|index| 12.0 * index as f32) {
        let offset = polar(joint + 6.0, 4.4) - polar(joint - 6.0, 4.4);
        let found = patches((&stone(joint - 12.0), Quat::IDENTITY), (&stone(joint), Quat::IDENTITY), offset, 0.005);
        assert!(found[0].count == 4 && points(&found).all(|point| point.gap.abs() < 2e-6), "{found:?}");
        assert!((found[0].normal - polar(joint + 90.0, 1.0)).length() < 1e-5, "{found:?}");
    }
}
