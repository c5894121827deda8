use super::*;
use crate::error::Cause;
use crate::math::{Aabb, Quat, Real, Sym3, random::Random};
use std::f32::consts::PI;

fn corners(half: Vec3) -> Vec<Vec3> {
    (0..8).map(|index| convex::cuboid_corner(half, index)).collect()
}

fn hull_of(geometry: &Geometry) -> &Hull {
    let Shape::Hull(hull) = geometry.shape() else { panic!("{geometry:?} is no hull") };
    hull
}

fn assert_mass(geometry: Result<Geometry>, mass: f32, centre: Vec3, inertia: Sym3) {
    let found = geometry.unwrap().shape().mass(1000.0);
    let error = (found.inertia - inertia).to_matrix().columns().iter().map(|column| column.length()).sum::<f32>();
    assert!((found.mass / mass - 1.0).abs() < 1e-5 && (found.centre - centre).length() < 1e-5, "{found:?}");
    assert!(error < 1e-4 * inertia.trace(), "{found:?} against {inertia:?}");
}

#[test]
fn masses_match_closed_forms() {
    let diagonal = |x, y, z| Sym3::from_diagonal(Vec3::new(x, y, z));
    let ball = 4000.0 / 3.0 * PI * 0.125;
    assert_mass(Geometry::sphere(0.5), ball, Vec3::ZERO, diagonal(0.1, 0.1, 0.1) * ball);
    let (half, moments) = (Vec3::new(0.5, 1.0, 1.5), Vec3::new(13.0, 10.0, 5.0) * 500.0);
    assert_mass(Geometry::cuboid(half), 6000.0, Vec3::ZERO, Sym3::from_diagonal(moments));
    // Each hemisphere has 83/320 m r² about its own centre, which is 3/8 r from its flat side.
    let (tube, lever) = (1000.0 * PI * 0.25 * 2.0, 1.0 + 0.375 * 0.5);
    let across = tube * (0.75 + 4.0) / 12.0 + ball * (83.0 / 320.0 * 0.25 + lever * lever);
    assert_mass(
        Geometry::capsule(0.5, 1.0),
        tube + ball,
        Vec3::ZERO,
        diagonal(across, tube * 0.125 + ball * 0.1, across),
    );
    let (turn, centre) = (Random::new(1).rotation(), Vec3::new(3.0, -2.0, 1.0));
    let moved: Vec<Vec3> = corners(half).iter().map(|&corner| turn.rotate(corner) + centre).collect();
    assert_mass(Geometry::hull(&moved), 6000.0, centre, Sym3::from_principal(&turn.to_matrix(), moments));
    let mut pyramid = corners(Vec3::new(1.0, 0.0, 1.0));
    pyramid.push(Vec3::Y * 3.0);
    let across = 4000.0 * (4.0 / 20.0 + 3.0 * 9.0 / 80.0);
    assert_mass(Geometry::hull(&pyramid), 4000.0, Vec3::Y * 0.75, diagonal(across, 1600.0, across));
}

#[test]
fn repeated_and_coplanar_points_make_a_plain_cube() {
    let mut random = Random::new(2);
    let lattice = (0..125).map(|n| Vec3::from([n % 5, n / 5 % 5, n / 25].map(|step| step as f32 / 4.0 - 0.5)));
    let cloud: Vec<Vec3> = lattice.chain(corners(Vec3::splat(0.5)).repeat(10)).collect();
    for round in 0..200 {
        let (turn, shift) = if round == 0 { Default::default() } else { (random.rotation(), random.vector(-3.0, 3.0)) };
        let cube =
            Geometry::hull(&cloud.iter().map(|&point| Quat::rotate(turn, point) + shift).collect::<Vec<_>>()).unwrap();
        assert_eq!((hull_of(&cube).vertex_count(), hull_of(&cube).face_count()), (8, 6), "round {round}");
        assert!((cube.shape().mass(1000.0).mass - 1000.0).abs() < 0.01);
        assert!((cube.shape().inner_radius() - 0.5).abs() < 1e-5);
    }
}

#[test]
fn a_hull_is_closed_and_holds_all_its_points() {
    let mut random = Random::new(3);
    for round in 0..400 {
        let (count, turn) = (if round < 4 { 3000 } else { 4 + random.below(60) }, random.rotation());
        let squash = Vec3::new(1.0, [1.0, 0.1, 1e-3][random.below(3)], 1.0);
        let mut point = || match round % 4 {
            0 => random.direction(),
            1 => random.vector(-1.0, 1.0),
            2 => Vec3::from([(); 3].map(|_| random.below(4) as f32 / 3.0)) + random.vector(-3e-6, 3e-6),
            _ => Quat::from_axis_angle(Vec3::Y, random.range(0.0, 6.3)).rotate(Vec3::new(
                1.0,
                random.below(2) as f32,
                0.0,
            )),
        };
        let cloud: Vec<Vec3> = (0..count).map(|_| turn.rotate(point().scaled(squash))).collect();
        let geometry = Geometry::hull(&cloud).unwrap();
        let hull = hull_of(&geometry);
        for face in 0..hull.face_count() {
            let (normal, offset) = hull.plane(face);
            let above = cloud.iter().fold(f32::MIN, |most, point| (point.dot(normal) - offset).at_least(most));
            assert!(above.abs() < 5e-5, "round {round}: {above}");
        }
        // Any way out from the centre leads through a face.
        for direction in (0..20).map(|_| turn.rotate(random.direction().scaled(squash))) {
            let planes =
                (0..hull.face_count()).map(|face| hull.plane(face)).filter(|plane| plane.0.dot(direction) > 0.0);
            let exits = planes.map(|(normal, offset)| (offset - normal.dot(hull.centre)) / normal.dot(direction));
            let exit = hull.centre + direction * exits.fold(f32::MAX, f32::at_most);
            let holds = |face: u32| {
                let ((normal, offset), corners) =
                    (hull.plane(face), hull.corners(face).iter().map(|&at| hull.vertex(at)));
                let mut edges = corners.clone().zip(corners.cycle().skip(1));
                (exit.dot(normal) - offset).abs() < 5e-5
                    && edges.all(|(from, to)| (to - from).normalized().cross(normal).dot(exit - from) < 1e-4 / squash.y)
            };
            assert!(hull.inner_radius == 0.0 || (0..hull.face_count()).any(holds), "round {round}");
        }
        // Stretching a cloud multiplies its hull's volume.
        let thick: Vec<Vec3> =
            cloud.iter().map(|&point| turn.unrotate(point).scaled(Vec3::new(1.0, 1.0 / squash.y, 1.0))).collect();
        let masses =
            [geometry.shape().mass(1.0 / squash.y).mass, Geometry::hull(&thick).unwrap().shape().mass(1.0).mass];
        assert!((masses[0] - masses[1]).abs() < 3e-5 / squash.y, "round {round}: {masses:?}");
        let turn = random.rotation();
        let wanted = cloud.iter().fold(Aabb::EMPTY, |bounds, &point| bounds.including(turn.rotate(point)));
        let found = geometry.shape().bounds(turn);
        assert!((found.lower - wanted.lower).length() + (found.upper - wanted.upper).length() < 5e-5, "round {round}");
    }
}

#[test]
fn a_plate_has_no_mass() {
    let half = Vec3::new(2.0, 0.0, 2.0);
    for plate in [Geometry::cuboid(half).unwrap(), Geometry::hull(&corners(half)).unwrap()] {
        assert_eq!(plate.shape().mass(1000.0).mass, 0.0);
        assert_eq!(plate.shape().bounds(Quat::IDENTITY), Aabb::around(Vec3::ZERO, half));
    }
}

#[test]
fn bad_input_is_refused_with_its_reason() {
    let line: Vec<Vec3> = (0..9).map(|step| Vec3::new(0.1, 0.7, -0.3) * step as f32).collect();
    let triangle = [Vec3::X, Vec3::Y, Vec3::Z];
    for (result, cause, words) in [
        (Geometry::sphere(0.0), Cause::OutOfRange, "radius is 0"),
        (Geometry::capsule(1.0, f32::NAN), Cause::NotFinite, "half_length is NaN"),
        (Geometry::cuboid(Vec3::new(1.0, -1.0, 1.0)), Cause::OutOfRange, "half_y is -1"),
        (Geometry::cuboid(Vec3::X), Cause::BadGeometry, "at least two"),
        (Geometry::hull(&[]), Cause::BadGeometry, "0 points"),
        (Geometry::hull(&line[..2]), Cause::BadGeometry, "2 points"),
        (Geometry::hull(&line), Cause::BadGeometry, "on a line"),
        (Geometry::hull(&corners(Vec3::splat(0.5e-23))), Cause::BadGeometry, "1e-23 across"),
        (Geometry::hull(&[Vec3::X, Vec3::splat(f32::INFINITY), Vec3::Y]), Cause::NotFinite, "points[1]"),
        (Geometry::mesh(&triangle, &[[0, 1, 2], [0, 3, 1]], 0), Cause::OutOfRange, "triangle 1 has the index 3"),
        (Geometry::mesh(&line, &[[0, 0, 1], [1, 2, 3]], 0), Cause::BadGeometry, "has an area"),
        (Geometry::mesh(&triangle, &[[0, 1, 2]], 64), Cause::OutOfRange, "flags is 64"),
    ] {
        let error = result.unwrap_err();
        assert!(error.cause() == cause && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_ring_and_a_thick_block_are_filled_by_their_hulls() {
    // A torus of radii 2 and 0.5, far from the origin.
    let centre = Vec3::new(100.0, 0.0, 0.0);
    let point = |n: u32| {
        let across = Quat::from_axis_angle(Vec3::Z, (n % 12) as f32 * PI / 6.0).rotate(Vec3::X * 0.5);
        Quat::from_axis_angle(Vec3::Y, (n / 12) as f32 * PI / 16.0).rotate(Vec3::X * 2.0 + across) + centre
    };
    let square = |n: u32| [n, n / 12 * 12 + (n + 1) % 12, (n + 12) % 384, (n / 12 * 12 + 12 + (n + 1) % 12) % 384];
    let triangles: Vec<[u32; 3]> = (0..384).map(square).flat_map(|[a, b, c, d]| [[a, b, c], [b, d, c]]).collect();
    let ring = Geometry::decomposition(&(0..384).map(point).collect::<Vec<_>>(), &triangles, 16, 0.005).unwrap();
    let Shape::Compound(parts) = ring.shape() else { panic!("{ring:?}") };
    assert!((4..=16).contains(&parts.children.len()), "{}", parts.children.len());
    // By Pappus, for a section of 12 sides and area 0.75.
    let found = ring.shape().mass(1.0);
    assert!(
        (0.97..1.2).contains(&(found.mass / (0.75 * 4.0 * PI))) && (found.centre - centre).length() < 0.1,
        "{found:?}"
    );
    for child in &parts.children {
        let (hull, middle) = (hull_of(&child.geometry), child.frame.to_local(centre));
        assert!(
            (0..hull.face_count()).any(|face| hull.plane(face).0.dot(middle) - hull.plane(face).1 > 1.0),
            "the hole stays open"
        );
    }

    let faces = [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]];
    let sides = faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let block = Geometry::decomposition(&corners(Vec3::new(0.5, 1.0, 0.1)), sides.as_flattened(), 4, 0.01).unwrap();
    assert!((block.shape().mass(1.0).mass - 0.4).abs() < 1e-3);
    let flat = Geometry::decomposition(&corners(Vec3::splat(1.0)), &sides[0], 4, 0.01);
    assert!(flat.unwrap_err().to_string().contains("one plane"));
}
