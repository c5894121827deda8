use super::model::{Model, random_shape};
use super::*;
use crate::api::{MESH_CLOCKWISE, MESH_TWO_SIDED};

const LEVEL: Quat = Quat::IDENTITY;

fn mesh((points, triangles): (Vec<Vec3>, Vec<[u32; 3]>)) -> Geometry {
    Geometry::mesh(&points, &triangles, 0).unwrap()
}

#[test]
fn every_convex_shape_on_hills_agrees_with_brute_force() {
    let (mut random, mut collision, mut touching) = (Random::new(1), Collision::default(), 0);
    let (vertices, triangles) = grid(4, 0.6, |x, z| 0.25 * libm::sinf(2.0 * x + 0.3) * libm::cosf(3.0 * z));
    let hills = Geometry::mesh(&vertices, &triangles, MESH_TWO_SIDED).unwrap();
    for round in 0..400 {
        let ((shape, model), turn, tilt) =
            (random_shape(&mut random, round % 4, 0.6), random.rotation(), random.rotation());
        let distance_at = |offset: Vec3| {
            let placed = model.placed(turn, offset);
            let all = triangles.iter().map(|corners| Model::of(corners.map(|at| tilt.rotate(vertices[at as usize]))));
            let near = all.filter(|triangle| (triangle.points[0] - offset.to_f64()).length() < 1.8);
            near.fold(0.29, |least, triangle| triangle.distance(&placed).at_most(least)) as f32
        };
        // Approach from above, below or beyond the rim.
        let start =
            tilt.rotate(Vec3::new(random.range(-1.8, 1.8), [1.0, -1.0][random.below(2)], random.range(-1.8, 1.8)));
        let (mut offset, way) =
            (start, (tilt.rotate(Vec3::new(random.range(-1.0, 1.0), 0.0, 0.0)) - start).normalized());
        let (surface, visitor) = (Placed::new(hills.shape(), tilt), Placed::new(shape.shape(), turn));
        for _ in 0..12 {
            let (distance, swapped) = (distance_at(offset), random.below(2) == 1);
            let (a, b, b_from_a) = if swapped { (visitor, surface, -offset) } else { (surface, visitor, offset) };
            let separation = collision.within(a, b, b_from_a, 0.03, &mut PairCache::default());
            sorted_ids(&collision.patches);
            if collision.patches.is_empty() {
                assert!(
                    distance > 0.0299 && separation.distance <= distance + 1e-5,
                    "{round}: {separation:?} {distance}"
                );
                offset += way * (distance - 0.01);
                continue;
            }
            assert!(
                (deepest(&collision.patches) - distance).abs() < 1e-4,
                "{round}: {distance} {:?}",
                collision.patches
            );
            let (patch, point) = (collision.patches[0], collision.patches[0].points[0]);
            let on_visitor = if swapped { point.position - patch.normal * point.gap } else { point.position + offset };
            assert!(model.placed(turn, offset).distance_to(on_visitor).abs() < 5e-3, "{round}: {patch:?}");
            touching += 1;
            break;
        }
    }
    assert!(touching > 300, "{touching}");
}

#[test]
fn a_flat_mesh_pushes_only_straight_up() {
    let mut random = Random::new(2);
    for round in 0..3000 {
        let floor = mesh(grid(8, [0.35, 0.5, 2.0][random.below(3)], |_, _| 0.0));
        let (shape, model) = random_shape(&mut random, round % 4, 0.6);
        let turn = [LEVEL, Quat::from_arc(Vec3::Y, Vec3::X), random.rotation()][random.below(3)];
        let (gap, margin) = [(0.0, 0.02), (-0.004, 0.02), (0.3, 1.0), (-0.02, 0.005)][random.below(4)];
        let lowest = Model::of([Vec3::ZERO]).gap_along(&model.placed(turn, Vec3::ZERO), Vec3::Y.to_f64()) as f32;
        let [x, z] = [(); 2].map(|_| [0.0, 0.5, random.range(-0.5, 0.5)][random.below(3)]);
        let found = patches((&floor, LEVEL), (&shape, turn), Vec3::new(x, gap - lowest, z), margin);
        assert!(found.len() == 1 && (found[0].normal - Vec3::Y).length() < 1e-3, "{round}: {found:?}");
        // A slanting tip may have gone deep through one triangle and end under another that it does not touch.
        let shallowest = if gap < -0.01 { 0.5 * gap } else { gap + 1e-4 };
        assert!((gap - 1e-4..shallowest).contains(&deepest(&found)), "{round}: {gap} {found:?}");
    }
}

#[test]
fn a_cube_on_small_triangles_stands_on_its_corners() {
    let (floor, mut random) = (mesh(grid(30, 0.1, |_, _| 0.0)), Random::new(3));
    let (cube, mut ids) = (Geometry::cuboid(Vec3::splat(0.5)).unwrap(), None);
    for _ in 0..50 {
        let offset = Vec3::new(random.range(-0.5, 0.5), 0.4999, 0.1 * random.below(4) as f32);
        let found = patches((&floor, LEVEL), (&cube, LEVEL), offset, 0.01);
        assert!(found.len() == 1 && found[0].count == 4, "{found:?}");
        assert!(points(&found).all(|point| (point.position.abs() - Vec3::splat(0.5)).length() < 1e-3), "{found:?}");
        assert_eq!(&sorted_ids(&found), ids.get_or_insert(sorted_ids(&found)));
    }
}

#[test]
fn a_real_edge_pushes_sideways_and_holds_an_overhang() {
    let ledge = mesh(grid(20, 0.1, |_, _| 0.0));
    let (cube, sphere) = (Geometry::cuboid(Vec3::splat(0.5)).unwrap(), Geometry::sphere(0.5).unwrap());
    let pressed = patches((&ledge, LEVEL), (&cube, LEVEL), Vec3::new(1.49, 0.1, 0.03), 0.02);
    assert!(
        pressed.len() == 1 && pressed[0].normal.x > 0.9999 && (deepest(&pressed) + 0.01).abs() < 1e-5,
        "{pressed:?}"
    );
    let rolling = patches((&ledge, LEVEL), (&sphere, LEVEL), Vec3::new(1.3, 0.4, 0.0), 0.02);
    assert!(rolling.len() == 1 && (rolling[0].normal - Vec3::new(0.6, 0.8, 0.0)).length() < 1e-5, "{rolling:?}");
    for tilt in [-1e-3, 0.0, 1e-3] {
        let found =
            patches((&ledge, LEVEL), (&cube, Quat::from_axis_angle(Vec3::Z, tilt)), Vec3::new(0.8, 0.5, 0.0), 0.02);
        let at = |x: f32| points(&found).filter(|point| (point.position.x - x).abs() < 2e-3).count();
        assert!(found.len() == 1 && at(-0.5) == 2 && at(0.2) == 2, "{found:?}");
    }
}

#[test]
fn a_ridge_is_smooth_to_slide_across_and_a_valley_has_two_sides() {
    let (ridge, valley) = (mesh(grid(4, 1.0, |x, _| -0.2 * x.abs())), mesh(grid(4, 1.0, |x, _| 0.75 * x.abs())));
    let lying = Quat::from_arc(Vec3::Y, Vec3::X);
    for shape in [Geometry::capsule(0.1, 0.6).unwrap(), Geometry::cuboid(Vec3::new(0.1, 0.6, 0.3)).unwrap()] {
        let found = patches((&ridge, LEVEL), (&shape, lying), Vec3::new(0.1, 0.1, 0.2), 0.02);
        assert!(found.len() == 1 && found[0].normal.y > 0.99999 && deepest(&found).abs() < 1e-6, "{found:?}");
    }
    let found = patches((&valley, LEVEL), (&Geometry::sphere(0.4).unwrap(), LEVEL), Vec3::new(0.0, 0.5, 0.3), 0.02);
    assert!(found.len() == 2 && (found[0].normal + found[1].normal - Vec3::Y * 1.6).length() < 1e-5, "{found:?}");
}

#[test]
fn flags_choose_the_sides_that_collide() {
    let ((vertices, triangles), sphere) = (grid(2, 1.0, |_, _| 0.0), Geometry::sphere(0.25).unwrap());
    for (flags, sides) in [(0, [true, false]), (MESH_CLOCKWISE, [false, true]), (MESH_TWO_SIDED, [true, true])] {
        let sheet = Geometry::mesh(&vertices, &triangles, flags).unwrap();
        for (side, collides) in [Vec3::Y, -Vec3::Y].into_iter().zip(sides) {
            let found = patches((&sheet, LEVEL), (&sphere, LEVEL), side * 0.2, 0.02);
            assert_eq!(found.iter().map(|patch| patch.normal).collect::<Vec<_>>(), vec![side; usize::from(collides)]);
            assert_eq!(cast_ray(sheet.shape(), side, -side, 2.0).map(|hit| hit.normal), collides.then_some(side));
        }
    }
}

#[test]
fn a_shape_pressed_in_past_its_centre_is_pushed_back() {
    let (floor, mut collision) = (mesh(grid(40, 0.05, |_, _| 0.0)), Collision::default());
    for shape in [Geometry::sphere(0.1).unwrap(), Geometry::cuboid(Vec3::new(0.03, 0.1, 0.03)).unwrap()] {
        let (a, b, mut cache) =
            (Placed::new(floor.shape(), LEVEL), Placed::new(shape.shape(), LEVEL), PairCache::default());
        for height in [0.1, 0.05, 0.01, -0.04, -0.3] {
            // The solver follows the gap as the shape sinks.
            let old_floors = &[Floor { normal: Vec3::Y, gap: height - 0.1 }];
            collision.collide(
                a,
                b,
                Vec3::new(0.013, height, 0.02),
                &Request { old_floors, ..Request::within(0.01) },
                &mut cache,
            );
            assert!(collision.patches.iter().all(|patch| patch.normal.y > 0.9999), "{:?}", collision.patches);
            assert!((deepest(&collision.patches) - (height - 0.1)).abs() < 1e-5, "{height}: {:?}", collision.patches);
        }
    }
}
