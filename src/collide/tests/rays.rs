use super::model::{KINDS, random_shape};
use super::*;

/// Marches each ray by the brute-force distance, which cannot step past the surface.
#[test]
fn rays_agree_with_marching() {
    let (mut random, mut hits) = (Random::new(1), 0);
    for round in 0..1500 {
        let size = [0.01, 1.0, 10_000.0][random.below(3)];
        let (shape, model) = random_shape(&mut random, round % KINDS, size);
        let origin = random.direction() * size * random.range(0.0, 2.0);
        let direction = (random.vector(-0.3, 0.3) * size - origin).normalized();
        let (length, close) = (size * random.range(1.0, 3.0), 1e-5 * size);
        let clearance = |along: f32| model.distance_to(origin + direction * along) as f32;
        let hit = cast_ray(shape.shape(), origin, direction, length);
        if clearance(0.0) < 0.0 {
            assert_eq!(hit, None);
            continue;
        }
        let (mut along, end) = (0.0, hit.map_or(length, |hit| hit.distance));
        while along < end - 100.0 * close {
            let step = clearance(along);
            assert!(step > 0.0, "{round}: passed through at {along}");
            along += step.at_least(100.0 * close);
        }
        if let Some(hit) = hit {
            let lifted = origin + direction * hit.distance + hit.normal * (0.1 * size);
            assert!(clearance(hit.distance).abs() < close && hit.distance <= length, "{round}: {hit:?}");
            assert!((model.distance_to(lifted) as f32 - 0.1 * size).abs() < close && hit.normal.dot(direction) < 0.0);
            hits += 1;
        }
    }
    assert!(hits > 500, "{hits}");
}

#[test]
fn a_ray_from_inside_misses() {
    let [cuboid, hull] = boxes(Vec3::splat(0.5));
    let round = [Geometry::sphere(0.5).unwrap(), Geometry::capsule(0.5, 0.5).unwrap()];
    for shape in round.iter().chain([&cuboid, &hull]) {
        assert_eq!(cast_ray(shape.shape(), Vec3::X * 0.1, Vec3::X, 10.0), None);
        assert_eq!(cast_ray(shape.shape(), Vec3::X * -5.0, Vec3::X, 10.0).map(|hit| hit.distance), Some(4.5));
        assert_eq!(cast_ray(shape.shape(), Vec3::X * -0.5, Vec3::X, 10.0).map(|hit| hit.distance), Some(0.0));
    }
    for shape in round {
        assert_eq!(
            cast_ray(shape.shape(), Vec3::new(0.4, 0.0, 0.4), Vec3::new(1.0, 0.0, 1.0).normalized(), 10.0),
            None
        );
    }
}

#[test]
fn no_ray_slips_through_a_mesh_at_an_edge_or_vertex() {
    let mut random = Random::new(2);
    let (vertices, triangles) = grid(12, 0.37, |x, z| 0.1 * libm::sinf(2.0 * x) * libm::cosf(z));
    let hills = Geometry::mesh(&vertices, &triangles, 0).unwrap();
    for _ in 0..20_000 {
        let index = random.below(triangles.len());
        let [a, b, c] = triangles[index].map(|corner| vertices[corner as usize]);
        let kind = random.below(3);
        let target = [a, a + (b - a) * random.range(0.0, 1.0), (a + b + c) / 3.0][kind];
        let direction = (random.vector(-0.5, 0.5) * random.below(2) as f32 - Vec3::Y).normalized();
        if target.x.abs().at_least(target.z.abs()) < 2.2 {
            let hit = cast_ray(hills.shape(), target - direction * 7.0, direction, 10.0).unwrap();
            assert!((hit.distance - 7.0).abs() < 1e-5 && (kind < 2 || hit.label.triangle == index as u32));
        }
    }
}
