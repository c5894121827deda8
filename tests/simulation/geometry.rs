//! Making geometry from untidy art, and reading it back.

use crate::support::*;
use dolmen_scenes::features::shapes::{BOX_TRIANGLES, mesh_box};
use dolmen_scenes::prelude::*;

#[test]
fn each_kind_reads_back_with_its_sizes_bounds_and_volume() {
    let cases = [
        (sphere(2.0), GEOMETRY_SPHERE, [2.0, 2.0, 0.0], [2.0, 2.0, 2.0], 32.0 / 3.0 * PI),
        (capsule(1.0, 2.0), GEOMETRY_CAPSULE, [1.0, 1.0, 2.0], [1.0, 3.0, 1.0], 16.0 / 3.0 * PI),
        (cylinder(1.0, 2.0), GEOMETRY_CYLINDER, [1.0, 1.0, 2.0], [1.0, 2.0, 1.0], 4.0 * PI),
        (cone(3.0, 2.0), GEOMETRY_CONE, [3.0, 0.0, 2.0], [3.0, 2.0, 3.0], 12.0 * PI),
        (tapered_cylinder([1.0, 4.0], 2.0), GEOMETRY_TAPERED_CYLINDER, [1.0, 4.0, 2.0], [4.0, 2.0, 4.0], 28.0 * PI),
        (
            tapered_capsule([3.0, 1.0], 2.0),
            GEOMETRY_TAPERED_CAPSULE,
            [3.0, 1.0, 2.0],
            [3.0, 3.0, 3.0],
            121.0 / 3.0 * PI,
        ),
        (cuboid([2, 4, 6]), GEOMETRY_BOX, [0.0; 3], [1.0, 2.0, 3.0], 48.0),
        (hull(&corners([2, 4, 6])), GEOMETRY_HULL, [0.0; 3], [1.0, 2.0, 3.0], 48.0),
        (mesh_box([2, 4, 6]), GEOMETRY_MESH, [0.0; 3], [1.0, 2.0, 3.0], 48.0),
    ];
    for (part, kind, sizes, upper, volume) in cases {
        let info = part.geometry.info();
        assert_eq!((info.kind, [info.radius, info.upper_radius, info.half_length]), (kind, sizes));
        assert_close(info.upper, upper, 1e-5);
        assert_share(info.volume.into(), volume.into(), 1e-5);
        let stretched = part.geometry.scaled(vec3(1.0, -2.0, 3.0)).unwrap().info();
        assert_share(stretched.volume.into(), 6.0 * f64::from(volume), 1e-5);
    }
    let table = compound(&[cube().at([0, 1, 0]), sphere(0.5).at([3, 0, 0])]).geometry;
    assert_eq!((table.info().kind, table.info().child_count), (GEOMETRY_COMPOUND, 2));
    let ball = &table.children()[1];
    assert_eq!((ball.geometry.info().radius, ball.frame.position), (0.5, Vec3::X * 3.0));
}

#[test]
fn a_simplified_hull_keeps_to_its_cap_and_nears_the_ball_that_it_is_of() {
    let mut random = Random::new(1);
    let points: Vec<Vec3> = (0..3000).map(|_| random.on_ellipsoid(Vec3::splat(1.0))).collect();
    // The best polyhedra of these many vertices in a ball fill 12%, 69%, 91% and 98% of it.
    for (cap, least_share) in [(4, 0.08), (16, 0.55), (64, 0.85), (256, 0.96)] {
        let info = Geometry::simplified_hull(&points, cap).unwrap().info();
        assert_eq!(info.vertex_count, cap);
        assert!((least_share..1.0).contains(&(info.volume / (4.0 / 3.0 * PI))), "{cap}: {info:?}");
    }
    assert!(Geometry::simplified_hull(&points, 3).is_err());
}

#[test]
fn a_large_hull_reaches_as_far_as_its_points_in_every_direction() {
    let mut random = Random::new(2);
    for size in [vec3(1.0, 1.0, 1.0), vec3(1.0, 0.02, 0.3), vec3(0.02, 2.0, 0.02)] {
        let mut points: Vec<Vec3> = (0..1500).map(|_| random.on_ellipsoid(size)).collect();
        // Flat ends with many corners tie.
        points.iter_mut().for_each(|point| point.y = point.y.clamp(-0.8 * size.y, 0.8 * size.y));
        let (mut stage, geometry) = (Stage::new(), hull(&points).geometry);
        stage.add(cuboid([20, 2, 20]).at([0, -1, 0]).fixed());
        for round in 0..300 {
            let rotation = if round < 4 { turn(Vec3::X, PI / 2.0 * round as f32) } else { random.rotation() };
            let depth = worst(points.iter().map(|&point| f64::from(-rotation.rotate(point).y)));
            let pose = Pose { position: Point::new(0.0, 3.0, 0.0), rotation };
            let hit = stage.world.closest_to_shape(&geometry, &pose, 9.0, &QueryFilter::default()).unwrap().unwrap();
            assert_near(hit.distance.into(), 3.0 - depth, 1e-4);
        }
    }
}

#[test]
fn a_mesh_with_holes_is_decomposed_as_if_it_had_none() {
    let points = corners([1, 2, 3]);
    let soup: Vec<Vec3> = BOX_TRIANGLES.as_flattened().iter().map(|&corner| points[corner as usize]).collect();
    let loose: Vec<[u32; 3]> = (0..12).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    for (points, triangles) in
        [(&points[..], &BOX_TRIANGLES[..10]), (&points, &BOX_TRIANGLES[1..]), (&soup, &loose[..10])]
    {
        assert_share(Geometry::decomposition(points, triangles, 8, 0.01).unwrap().info().volume.into(), 6.0, 0.05);
    }
}
