//! Heightfields, compounds and scaled meshes, against plain meshes and lone shapes that are the same.

use super::model::random_shape;
use super::*;
use crate::api::HOLE;
use crate::geometry::{BoxSweep, Child, Heights, Label};
use crate::math::{Aabb, Frame};

const LEVEL: Quat = Quat::IDENTITY;

/// Two shapes stop the same rays and give the same contacts, about points that `near` chooses.
fn assert_alike(first: &Geometry, second: &Geometry, rounds: usize, mut near: impl FnMut(&mut Random) -> Vec3) {
    let (mut random, mut hits, mut touches) = (Random::new(7), 0, 0);
    for round in 0..rounds {
        let (target, direction) = (near(&mut random), [random.direction(), Vec3::Y, -Vec3::Y][random.below(3)]);
        let [a, b] = [first, second].map(|shape| cast_ray(shape.shape(), target - direction * 20.0, direction, 40.0));
        assert_eq!(a.is_some(), b.is_some(), "{round}: {a:?} {b:?}");
        if let (Some(a), Some(b)) = (a, b) {
            assert!(
                (a.distance - b.distance).abs() < 1e-3 && (a.normal - b.normal).length() < 1e-3,
                "{round}: {a:?} {b:?}"
            );
            assert_eq!(a.label.material, b.label.material);
            let (shape, turn) = (random_shape(&mut random, round % 4, 0.5).0, random.rotation());
            let position =
                target + direction * (a.distance - 20.0) + a.normal * shape.shape().bounds(turn).size().y * 0.5;
            let [a, b] = [first, second].map(|surface| patches((surface, LEVEL), (&shape, turn), position, 0.05));
            // Deep in a rough surface, the way out depends on how its creases were rounded.
            let [first, second] = [&a, &b].map(|found| deepest(found).within(-0.01, 0.049));
            assert!((first - second).abs() < 1e-3, "{round}: {a:?} {b:?}");
            (hits, touches) = (hits + 1, touches + usize::from(!a.is_empty()));
        }
    }
    assert!(hits > rounds / 4 && touches > rounds / 8, "{hits} {touches}");
}

/// The labels of the pieces along a sweep must include all those at points on its way, once each.
fn assert_sweeps_find_all(geometry: &Geometry, mut near: impl FnMut(&mut Random) -> Vec3) {
    let (mut random, mut found) = (Random::new(8), 0);
    for _ in 0..200 {
        let sweep =
            BoxSweep { origin: near(&mut random), direction: random.direction(), half: random.vector(0.01, 0.4) };
        let mut along: Vec<Label> = Vec::new();
        geometry.shape().pieces_along(&sweep, 5.0, &mut |piece, length| {
            assert!(!along.contains(&piece.label));
            along.push(piece.label);
            length
        });
        for step in 0..=20 {
            let bounds = Aabb::around(sweep.origin + sweep.direction * (step as f32 / 4.0), sweep.half);
            geometry.shape().pieces_in(&bounds, &mut |piece| {
                let vertex = piece.frame.to_parent(piece.convex.core.vertex(0).to_f32());
                if bounds.contains(&Aabb::around(vertex, Vec3::ZERO)) {
                    assert!(along.contains(&piece.label));
                    found += 1;
                }
            });
        }
    }
    assert!(found > 20, "{found}");
}

#[test]
fn an_edited_and_scaled_heightfield_is_the_mesh_of_its_heights() {
    let (mut random, counts) = (Random::new(1), [70_u32, 65]);
    let mut heights: Vec<f32> = (0..70 * 65).map(|_| random.range(-0.15, 0.15)).collect();
    let mut materials: Vec<u16> = (0..69 * 64).map(|_| [HOLE, 1, 2, 3, 3, 3][random.below(6)]).collect();
    let mut field =
        Geometry::heightfield(&Heights { counts, heights: &heights, materials: &materials }, [0.5, 0.25]).unwrap();
    for scale in [Vec3::splat(1.0), Vec3::new(-1.5, 2.0, 3.0), Vec3::new(1.0, -1.0, 2.0)] {
        let (before, old_print) = (field.clone(), field.shape().fingerprint());
        for _ in 0..10 {
            let first = [[0, 31, 32, 33, 64, 69][random.below(6)], [0, 20, 32, 64][random.below(4)]];
            let [x, z] = [0, 1].map(|axis| 1 + random.below((counts[axis] - first[axis]) as usize) as u32);
            let new_heights: Vec<f32> = (0..x * z).map(|_| random.range(0.1, 0.3)).collect();
            let new_materials = vec![random.below(9) as u16; ((x - 1) * (z - 1)) as usize * random.below(2)];
            field = field
                .with_heights(first, &Heights { counts: [x, z], heights: &new_heights, materials: &new_materials })
                .unwrap();
            (0..)
                .zip(new_heights)
                .for_each(|(n, height)| heights[((first[1] + n / x) * 70 + first[0] + n % x) as usize] = height);
            for (n, material) in (0..).zip(new_materials) {
                materials[((first[1] + n / (x - 1)) * 69 + first[0] + n % (x - 1)) as usize] = material;
            }
        }
        let fresh =
            Geometry::heightfield(&Heights { counts, heights: &heights, materials: &materials }, [0.5, 0.25]).unwrap();
        assert_eq!(field.shape().fingerprint(), fresh.shape().fingerprint());
        assert!(before.shape().fingerprint() == old_print && old_print != field.shape().fingerprint());

        let vertex = |(n, &height): (u32, &f32)| Vec3::new((n % 70) as f32 * 0.5, height, (n / 70) as f32 * 0.25);
        let vertices: Vec<Vec3> = (0..).zip(&heights).map(vertex).collect();
        let cells = (0..69 * 64_u32).filter(|&cell| materials[cell as usize] != HOLE);
        let halves = cells.map(|cell| (cell / 69 * 70 + cell % 69, materials[cell as usize]));
        let (triangles, kinds): (Vec<_>, Vec<_>) =
            halves.flat_map(|(n, kind)| [([n, n + 70, n + 1], kind), ([n + 1, n + 70, n + 71], kind)]).unzip();
        let moved: Vec<Vec3> = vertices.iter().map(|vertex| vertex.scaled(scale)).collect();
        let flags = if scale.x * scale.y * scale.z < 0.0 { crate::MESH_CLOCKWISE } else { 0 };
        let baked = Geometry::mesh_with_materials(&moved, &triangles, &kinds, flags).unwrap();
        let mesh = Geometry::mesh_with_materials(&vertices, &triangles, &kinds, 0).unwrap();
        let near =
            |random: &mut Random| Vec3::new(random.range(-1.0, 35.0), 0.0, random.range(-1.0, 17.0)).scaled(scale);
        for scaled in [field.scaled(scale).unwrap(), mesh.scaled(scale).unwrap()] {
            assert_alike(&scaled, &baked, 1500, near);
            assert_sweeps_find_all(&scaled, near);
        }
    }
}

#[test]
fn a_mesh_as_an_artist_exports_it_is_as_smooth_as_a_clean_one() {
    let mut random = Random::new(2);
    // Each square has vertices of its own and is cut up in its own way, which leaves T-junctions, cracks and slivers.
    let (mut vertices, mut triangles) = (Vec::new(), Vec::<[u32; 3]>::new());
    for square in 0..36 {
        let (count, corner) =
            (1 + random.below(3) as u32, Vec3::new((square % 6) as f32 - 2.5, 0.0, (square / 6) as f32 - 2.5));
        let ((points, cut), first) = (grid(count, 1.0 / count as f32, |_, _| 0.0), vertices.len() as u32);
        vertices.extend(points.iter().map(|&point| point + corner + random.vector(-4e-7, 4e-7)));
        for [a, b, c] in cut.iter().map(|corners| corners.map(|corner| corner + first)) {
            vertices.push((vertices[a as usize] + vertices[b as usize]) * 0.5 + random.vector(-1e-6, 1e-6));
            triangles.extend([[a, b, c], [a, a, b], [a, vertices.len() as u32 - 1, b], [a, b, c]]);
        }
    }
    let floor = Geometry::mesh(&vertices, &triangles, 0).unwrap();
    for round in 0..4000 {
        let on_seam = Vec3::new(random.below(5) as f32 - 2.0, 1.0, random.range(-2.0, 2.0));
        assert!(cast_ray(floor.shape(), on_seam, -Vec3::Y, 2.0).is_some_and(|hit| (hit.distance - 1.0).abs() < 1e-5));
        let (shape, turn) = (random_shape(&mut random, round % 4, 0.6).0, [LEVEL, random.rotation()][random.below(2)]);
        let (gap, [x, z]) =
            (random.range(-0.002, 0.02), [(); 2].map(|_| [1.0, random.range(-2.0, 2.0)][random.below(2)]));
        let found =
            patches((&floor, LEVEL), (&shape, turn), Vec3::new(x, gap - shape.shape().bounds(turn).lower.y, z), 0.1);
        assert!(
            found.len() == 1 && found[0].normal.y > 0.9998 && (deepest(&found) - gap).abs() < 1e-4,
            "{round}: {found:?}"
        );
    }
}

#[test]
fn a_compound_is_its_children() {
    let mut random = Random::new(3);
    let place = |random: &mut Random| Frame { position: random.vector(-4.0, 4.0), rotation: random.rotation() };
    let children: Vec<Child> = (0..300)
        .map(|index| Child {
            geometry: random_shape(&mut random, index % 4, 0.6).0,
            frame: place(&mut random),
            material: index as u16,
        })
        .collect();
    let compound = Geometry::compound(&children).unwrap();
    assert_sweeps_find_all(&compound, |random| random.vector(-4.0, 4.0));
    let mut touches = 0;
    for round in 0..600 {
        let (other, Frame { position, rotation }) = (random_shape(&mut random, round % 4, 1.0).0, place(&mut random));
        let (tilt, wrapped) = (random.rotation(), Geometry::compound(&[Child::new(&other, Frame::IDENTITY)]).unwrap());
        let alone = |child: &Child| {
            let offset = position - tilt.rotate(child.frame.position);
            (patches((&child.geometry, tilt * child.frame.rotation), (&other, rotation), offset, 0.05), child.material)
        };
        let wanted = children.iter().map(alone).min_by(|a, b| deepest(&a.0).total_cmp(&deepest(&b.0))).unwrap();
        let other = [&other, &wrapped][round / 4 % 2];
        let straight = patches((&compound, tilt), (other, rotation), position, 0.05);
        let swapped = patches((other, rotation), (&compound, tilt), -position, 0.05);
        assert!(straight.is_empty() == wanted.0.is_empty() && swapped.is_empty() == wanted.0.is_empty());
        sorted_ids(&straight);
        if let [patch] = wanted.0[..]
            && (straight.len() == 1 || patch.deepest() > 0.0)
        {
            let lowest = |patch: &Patch| *patch.points().iter().min_by(|a, b| a.gap.total_cmp(&b.gap)).unwrap();
            let (point, back) = (lowest(&patch), lowest(&swapped[0]));
            if straight[0].materials[0] == wanted.1 {
                assert!(
                    (lowest(&straight[0]).position - point.position).length() < 1e-3
                        && swapped[0].materials[1] == wanted.1
                );
                assert!(
                    (back.position + patch.normal * back.gap - position - point.position).length() < 1e-3,
                    "{round}"
                );
                assert!(
                    (straight[0].normal - patch.normal).length() + (swapped[0].normal + patch.normal).length() < 1e-3
                );
                touches += 1;
            }
        }
        let direction = random.direction();
        let cast = |child: &Child| {
            let (origin, direction) = (child.frame.to_local(position), child.frame.rotation.unrotate(direction));
            cast_ray(child.geometry.shape(), origin, direction, 9.0).map(|hit| (hit.distance, child.material))
        };
        let wanted = children.iter().filter_map(cast).min_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(
            cast_ray(compound.shape(), position, direction, 9.0).map(|hit| (hit.distance, hit.label.child as u16)),
            wanted
        );
    }
    assert!(touches > 100, "{touches}");
}

#[test]
fn a_scaled_compound_shears_its_turned_children() {
    let (mut random, scale, half) = (Random::new(4), Vec3::new(-2.0, 0.5, 1.5), Vec3::new(0.5, 0.3, 0.8));
    let frames = [(); 9].map(|_| Frame { position: random.vector(-3.0, 3.0), rotation: random.rotation() });
    let scaled =
        Geometry::compound(&frames.map(|frame| Child::new(&boxes(half)[0], frame))).unwrap().scaled(scale).unwrap();
    let baked = Geometry::compound(&frames.map(|frame| {
        let points: Vec<Vec3> = corners(half).iter().map(|&corner| frame.to_parent(corner).scaled(scale)).collect();
        Child::new(&Geometry::hull(&points).unwrap(), Frame::IDENTITY)
    }))
    .unwrap();
    assert_alike(&scaled, &baked, 500, |random| {
        frames[random.below(9)].position.scaled(scale) + random.vector(-0.5, 0.5)
    });
    let [found, wanted] = [scaled, baked].map(|shape| shape.shape().mass(1.0));
    assert!((found.mass - 9.0 * 0.96 * 1.5).abs() < 1e-4 && (found.centre - wanted.centre).length() < 1e-5);
    assert!((found.inertia - wanted.inertia).apply(Vec3::new(1.0, 2.0, 3.0)).length() < 1e-4 * wanted.inertia.trace());
}

#[test]
fn a_floor_of_children_has_no_seams_and_its_wall_still_stands() {
    let (mut random, cube) = (Random::new(5), Geometry::cuboid(Vec3::splat(0.5)).unwrap());
    let at = |x: usize, y: f32, z: usize| {
        Child::new(&cube, Frame { position: Vec3::new(x as f32, y, z as f32), rotation: LEVEL })
    };
    let tiles = (0..49).map(|n| at(n % 7, -0.5, n / 7));
    let room = Geometry::compound(&tiles.chain((0..7).map(|z| at(0, 0.5, z))).collect::<Vec<_>>()).unwrap();
    for round in 0..3000 {
        let (shape, turn) = (random_shape(&mut random, round % 4, 0.8).0, [LEVEL, random.rotation()][random.below(2)]);
        let (gap, bounds) = (random.range(-0.002, 0.01), shape.shape().bounds(turn));
        let mut position = Vec3::new(random.range(2.0, 5.0), gap - bounds.lower.y, random.range(2.0, 4.0));
        let found = patches((&room, LEVEL), (&shape, turn), position, 0.1);

        assert!(found.iter().all(|patch| patch.normal.y > 0.9998), "{round}: {found:?}");
        assert!((deepest(&found) - gap).abs() < 1e-3, "{round}: {gap} {found:?}");
        position.x = 0.5 - bounds.lower.x;
        let found = patches((&room, LEVEL), (&shape, turn), position, 0.1);
        assert!(
            [Vec3::X, Vec3::Y].iter().all(|&side| found.iter().any(|patch| patch.normal.dot(side) > 0.7)),
            "{round}: {found:?}"
        );
    }
}

/// Two wheels that turn side by side never touch, however far they turn, so there is next to nothing to look at.
#[test]
fn spinning_meshes_pair_only_the_triangles_that_come_near() {
    let (points, triangles) = grid(9, 0.1, |_, _| 0.0);
    let sheet = Geometry::mesh(&points, &triangles, crate::api::MESH_TWO_SIDED).unwrap();
    let collide = |start: Vec3, shift: Vec3| {
        let spins = [Vec3::Y * 2.5, Vec3::Y * -2.5];
        let relative = RelativeMotion { pivots: [-start, Vec3::ZERO], shift, spins, turn: 4.0 * 0.64 };
        let request = Request { relative, size: 0.1, lever: 0.64, ..Request::within(0.01) };
        let (mut collision, placed) = (Collision::default(), Placed::new(sheet.shape(), LEVEL));
        collision.collide(placed, placed, start, &request, &mut PairCache::default());
        collision
    };
    let passing = collide(Vec3::new(-1.5, 0.3, 0.0), Vec3::X * 3.0);
    assert!(passing.patches.is_empty() && passing.pieces < triangles.len(), "{}", passing.pieces);
    let meeting = collide(Vec3::new(-1.5, 0.3, 0.0), Vec3::new(2.0, -0.4, 0.0));
    assert!((deepest(&meeting.patches) - 0.3).abs() < 0.01, "{:?}", meeting.patches);
}
