//! Queries against closed forms, and against a search that knows only the shapes' support functions.

use crate::support::*;
use dolmen_scenes::prelude::*;

fn all() -> QueryFilter {
    QueryFilter::default()
}

fn at(position: impl Xyz) -> Pose {
    Pose { position: position.point(), ..Pose::default() }
}

fn ray(origin: impl Xyz, direction: Vec3) -> Ray {
    Ray { origin: origin.point(), direction: direction.normalized(), length: 100.0 }
}

#[test]
fn shape_casts_and_overlaps_see_every_edit_at_once() {
    let ball = Geometry::sphere(0.1).unwrap();
    for kind in [BODY_STATIC, BODY_KINEMATIC, BODY_DYNAMIC] {
        let mut stage = Stage::new();
        let expect = |stage: &Stage, top: Option<f64>| {
            let hit = stage.world.cast_shape(&ball, &at([0, 5, 0]), -Vec3::Y, 10.0, &all()).unwrap();
            assert_eq!(hit.is_some(), top.is_some());
            let touches = |height: f64| stage.world.overlap(&ball, &at([0.0, height, 0.0]), &all()).unwrap().len();
            match top {
                Some(top) => {
                    assert_near(hit.unwrap().distance.into(), 4.9 - top, 1e-4);
                    assert_eq!([touches(top + 0.0999), touches(top + 0.1001)], [1, 0]);
                }
                None => assert_eq!(touches(2.0), 0),
            }
        };
        let body = stage.add(cube().kind(kind));
        expect(&stage, Some(0.5));
        stage.world.set_pose(body, &at([0, 2, 0])).unwrap();
        expect(&stage, Some(2.5));
        stage.world.set_pose(body, &Pose { rotation: turn(Vec3::Z, PI / 4.0), ..at([0, 2, 0]) }).unwrap();
        expect(&stage, Some(2.0 + 0.5_f64.sqrt()));
        stage.world.remove_body(body).unwrap();
        expect(&stage, None);
    }
}

#[test]
fn a_query_that_starts_inside_gets_the_same_answer_from_every_shape() {
    let ball = Geometry::sphere(0.1).unwrap();
    for (part, is_round) in
        [(sphere(0.5), true), (cube(), false), (hull(&corners([1, 1, 1])), false), (capsule(0.5, 0.5), true)]
    {
        let mut stage = Stage::new();
        stage.add(part);
        assert_eq!(stage.world.cast_ray(&ray([0.1, 0.0, 0.0], Vec3::X), &all()).unwrap(), None);
        let hit = stage.world.cast_shape(&ball, &at([0.1, 0.0, 0.0]), Vec3::X, 5.0, &all()).unwrap().unwrap();
        assert_eq!((hit.distance, hit.is_overlapping), (0.0, 1));
        assert_near(
            stage.world.closest_point([0.1, 0.0, 0.0].point(), 1.0, &all()).unwrap().unwrap().distance.into(),
            -0.4,
            1e-4,
        );
        assert!(!is_round || !stage.world.cast_ray_any(&ray([0.4, 0.0, 0.4], vec3(1.0, 0.0, 1.0)), &all()).unwrap());
    }
}

#[test]
fn lists_come_nearest_first_and_filters_choose_among_them() {
    let mut stage = Stage::new();
    let bodies = [6, 2, 4].map(|x| stage.add(cube().at([x, 0, 0]).with_collider(|def| def.category = 1 << x)));
    let (ball, line) = (Geometry::sphere(0.25).unwrap(), ray([0, 0, 0], Vec3::X));
    let seen = |filter: &QueryFilter| {
        let hits = stage.world.cast_ray_all(&line, filter).unwrap();
        let swept = stage.world.cast_shape_all(&ball, &at([0, 0, 0]), Vec3::X, f32::MAX, filter).unwrap();
        assert!(hits.iter().map(|hit| hit.body).eq(swept.iter().map(|hit| hit.body)));
        assert_eq!(stage.world.cast_ray_any(&line, filter).unwrap(), !hits.is_empty());
        assert_eq!(stage.world.cast_ray(&line, filter).unwrap(), hits.first().copied());
        let nearest = stage.world.closest_point(Point::default(), f32::MAX, filter).unwrap();
        assert_eq!(nearest.map(|hit| hit.body), hits.first().map(|hit| hit.body));
        hits.iter().map(|hit| hit.distance).collect::<Vec<_>>()
    };
    let with = |change: &dyn Fn(&mut QueryFilter)| {
        let mut filter = all();
        change(&mut filter);
        seen(&filter)
    };
    assert_eq!(seen(&all()), [1.5, 3.5, 5.5]);
    assert_eq!(with(&|filter| filter.mask = 1 << 4 | 1 << 6), [3.5, 5.5]);
    assert_eq!(with(&|filter| filter.ignored_body = bodies[2]), [1.5, 5.5]);
    assert_eq!(with(&|filter| filter.only_collider = stage.collider(bodies[0])), [5.5]);
    assert_eq!(with(&|filter| filter.mask = 1), []);
}

#[test]
fn hits_name_the_triangle_and_its_material_and_pass_through_its_back() {
    let mut stage = Stage::new();
    stage.add(cube().at([9, 0, 9]).material(5));
    assert_eq!(stage.world.cast_ray(&ray([9, 2, 9], -Vec3::Y), &all()).unwrap().unwrap().material, 5);
    let points = [vec3(0.0, 0.0, 0.0), vec3(0.0, 0.0, 4.0), vec3(4.0, 0.0, 0.0), vec3(4.0, 0.0, 4.0)];
    stage.add(shape(Geometry::mesh_with_materials(&points, &[[0, 1, 2], [2, 1, 3]], &[7, 9], 0)).fixed());
    let ball = Geometry::sphere(0.1).unwrap();
    for (place, names) in [(1, (0, 7)), (3, (1, 9))] {
        let hits = [
            stage.world.cast_ray(&ray([place, 1, place], -Vec3::Y), &all()),
            stage.world.cast_shape(&ball, &at([place, 1, place]), -Vec3::Y, 2.0, &all()),
            stage.world.closest_point([place, 1, place].point(), 2.0, &all()),
        ];
        assert_eq!(hits.map(|hit| hit.unwrap().map(|hit| (hit.triangle, hit.material))), [Some(names); 3]);
    }
    assert_eq!(stage.world.cast_shape(&ball, &at([1, -1, 1]), Vec3::Y, 2.0, &all()).unwrap(), None);
    assert_eq!(stage.world.cast_shape(&ball, &at([1.0, 0.1, 1.0]), Vec3::X, 2.0, &all()).unwrap(), None);
}

#[test]
fn a_ray_hits_the_near_end_of_a_vast_mesh() {
    // At 60,000 km, an `f32` has steps of 4 m.
    for near in [0.1, 1.1, 2.1, 3.1] {
        let ends = [[0.0, near], [0.0, near + 0.4], [1.0, near], [0.0, 6e7], [1e4, 6e7]];
        let mut stage = Stage::new();
        stage.add(shape(Geometry::mesh(&ends.map(|[x, z]| vec3(x, 0.0, z)), &[[0, 1, 2], [1, 3, 4]], 0)).fixed());
        let hit = stage.world.cast_ray(&ray([0.3, 1.0, near + 0.1], -Vec3::Y), &QueryFilter::default()).unwrap();
        assert_eq!(hit.map(|hit| hit.distance), Some(1.0), "{near}");
    }
}

#[test]
fn no_ray_slips_between_triangles_from_any_thread() {
    let mut stage = Stage::new();
    let height = |x: f32, z: f32| 0.2 * libm::sinf(0.9 * x) * libm::cosf(0.7 * z);
    let body = stage.add(terrain(40, 0.37, height).at([300.0, -20.0, 700.0]).turned(turn(Vec3::Y, 0.3)));
    let (world, pose) = (&stage.world, stage.pose(body));
    std::thread::scope(|scope| {
        for seed in 0..4 {
            scope.spawn(move || {
                let mut random = Random::new(seed);
                for _ in 0..5000 {
                    let [x, z] = [0; 2].map(|_| 0.37 * (random.below(30) as f32 - 15.0));
                    let (dx, dz) = random.pick(&[(0.0, 0.0), (0.37, 0.0), (0.0, 0.37), (0.37, -0.37)]);
                    let (corner, other) = (vec3(x, height(x, z), z), vec3(x + dx, height(x + dx, z + dz), z + dz));
                    let on_edge = pose.to_world(corner + (other - corner) * random.range(0.0, 1.0));
                    let direction = (random.vector(-0.5, 0.5) - Vec3::Y * 1.5).normalized();
                    let hit = world.cast_ray(&ray(on_edge - (direction * 5.0).to_f64(), direction), &all()).unwrap();
                    assert_near(hit.expect("a hit").distance.into(), 5.0, 1e-3);
                }
            });
        }
    });
}

/// A shape as convex pieces, each known only by how far it reaches along a direction.
struct Known {
    geometry: Geometry,
    pieces: Vec<Box<dyn Fn(Point) -> f64>>,
}

fn reach_of(points: Vec<Vec3>) -> Box<dyn Fn(Point) -> f64> {
    Box::new(move |d| points.iter().map(|point| point.to_f64().dot(d)).fold(f64::MIN, worse))
}

const SOLIDS: usize = 8;

fn known(kind: usize, size: f32, random: &mut Random) -> Known {
    let half = random.vector(0.3, 1.0) * size;
    let (r, h) = (f64::from(half.x), f64::from(half.y));
    let cloud: Vec<Vec3> = (0..9).map(|_| random.vector(-1.0, 1.0) * size).collect();
    let one = |geometry: Result<Geometry>, reach| Known { geometry: geometry.unwrap(), pieces: vec![reach] };
    let level = |d: Point| (d.x * d.x + d.z * d.z).sqrt();
    match kind {
        0 => one(Geometry::sphere(half.x), Box::new(move |_| r)),
        1 => one(Geometry::cuboid(half), reach_of(corners(half * 2.0).to_vec())),
        2 => one(Geometry::capsule(half.x, half.y), Box::new(move |d| r + h * d.y.abs())),
        3 => one(Geometry::cylinder(half.x, half.y), Box::new(move |d| r * level(d) + h * d.y.abs())),
        4 => one(Geometry::cone(half.x, half.y), Box::new(move |d| worse(h * d.y, r * level(d) - h * d.y))),
        5 => one(Geometry::hull(&cloud), reach_of(cloud)),
        6 => {
            let boxes =
                [-1.0, 1.0].map(|side| Frame { position: Vec3::X * (side * size), rotation: random.rotation() });
            let children = boxes.map(|frame| {
                let mut child = Child::new(&Geometry::cuboid(half * 0.5).unwrap(), frame);
                child.material = 3;
                child
            });
            let pieces = boxes.map(|frame| reach_of(corners(half).map(|corner| frame.to_parent(corner)).to_vec()));
            Known { geometry: Geometry::compound(&children).unwrap(), pieces: pieces.into() }
        }
        7 => {
            let radii = half.to_f64();
            let reach = move |d: Point| Point::new(d.x * radii.x, d.y * radii.y, d.z * radii.z).length();
            one(Geometry::sphere(1.0).and_then(|ball| ball.scaled(half)), Box::new(reach))
        }
        _ => Known {
            geometry: Geometry::mesh(&cloud, &[[0, 1, 2], [3, 4, 5], [6, 7, 8]], MESH_TWO_SIDED).unwrap(),
            pieces: cloud.chunks(3).map(|triangle| reach_of(triangle.to_vec())).collect(),
        },
    }
}

/// The signed distance of two convex sets is their widest gap along any direction. This searches the directions:
/// many at random, and then ever more closely about the best few.
fn searched_distance(shapes: [&Known; 2], poses: [Pose; 2], random: &mut Random) -> f64 {
    let mut least = f64::MAX;
    for (a, b) in shapes[0].pieces.iter().flat_map(|a| shapes[1].pieces.iter().map(move |b| (a, b))) {
        let gap = |d: Point| {
            let [in_a, in_b] = poses.map(|pose| pose.rotation.unrotate(d.to_f32()).to_f64());
            (poses[1].position - poses[0].position).dot(d) - a(in_a) - b(-in_b)
        };
        let mut starts: Vec<_> =
            (0..300).map(|_| random.vector(-1.0, 1.0).to_f64().normalized()).map(|d| (gap(d), d)).collect();
        starts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let climbs = starts[..if starts[0].0 > 0.0 { 1 } else { 6 }].iter().map(|&(mut widest, mut best)| {
            let (mut stride, mut last) = (0.3, Point::default());
            for _ in 0..1500 {
                // Half the trials go on the way that last gained, to follow a ridge.
                let step = last + random.vector(-1.0, 1.0).to_f64() * stride;
                let trial = (best + step).normalized();
                match gap(trial) {
                    wider if wider > widest => (widest, best, last, stride) = (wider, trial, step * 1.3, stride * 1.1),
                    _ => (last, stride) = (last * 0.7, stride * 0.985),
                }
            }
            widest
        });
        least = -worse(-least, -climbs.fold(f64::MIN, worse));
    }
    least
}

#[test]
fn distances_depths_and_casts_agree_with_a_search_at_every_size() {
    let (mut random, mut counts) = (Random::new(6), [0; 4]);
    for trial in 0..SOLIDS * (SOLIDS + 1) * 4 {
        let size = [0.01, 1.0, 100.0, 10_000.0][trial % 4];
        let (fixed, moving) =
            (known(trial / 4 / SOLIDS, size, &mut random), known(trial / 4 % SOLIDS, size, &mut random));
        let place = Pose { position: (random.vector(-50.0, 50.0) * size).to_f64(), rotation: random.rotation() };
        let offset = random.vector(-2.2, 2.2) * size;
        let start = Pose { position: place.position + offset.to_f64(), rotation: random.rotation() };
        let direction = (random.vector(-1.3, 1.3) * size - offset).normalized();
        let mut stage = Stage::new();
        stage.add(shape(Ok(fixed.geometry.clone())).fixed().at(place.position).turned(place.rotation));

        let (tolerance, what) = (2e-3 * f64::from(size), format!("trial {trial}"));
        let mut distance_after = |travel: f64| {
            let pose = Pose { position: start.position + direction.to_f64() * travel, ..start };
            searched_distance([&fixed, &moving], [place, pose], &mut random)
        };
        let apart = distance_after(0.0);
        let nearest = stage.world.closest_to_shape(&moving.geometry, &start, f32::MAX, &all()).unwrap().unwrap();
        assert_near(nearest.distance.into(), apart, tolerance);
        let overlaps = stage.world.overlap(&moving.geometry, &start, &all()).unwrap();
        assert!(apart.abs() < tolerance || overlaps.is_empty() == (apart > 0.0), "{what}");
        counts[usize::from(overlaps.is_empty())] += 1;

        let hit = stage.world.cast_shape(&moving.geometry, &start, direction, 6.0 * size, &all()).unwrap();
        if overlaps.is_empty() {
            let end = f64::from(hit.map_or(6.0 * size, |hit| hit.distance));
            assert!(hit.is_none() || distance_after(end).abs() < tolerance, "{what} stopped where nothing is");
            assert!(
                (1..8).all(|part| distance_after(end * f64::from(part) / 8.0) > -tolerance),
                "{what} passed through"
            );
            counts[2 + usize::from(hit.is_none())] += 1;
        } else {
            assert_eq!(hit.map(|hit| hit.distance), Some(0.0), "{what}");
        }
    }
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?} overlaps, gaps, hits and misses");
}

#[test]
fn a_plane_and_a_level_heightfield_stop_a_shape_at_its_lowest_point() {
    let mut random = Random::new(9);
    for trial in 0..SOLIDS * 8 {
        let size = [0.01, 1.0, 100.0, 10_000.0][trial % 4];
        let field =
            Geometry::heightfield(&Heights { counts: [17; 2], heights: &[0.0; 17 * 17], materials: &[] }, [size; 2]);
        let mut stage = Stage::new();
        let floor = if trial / 4 % 2 == 0 { field } else { Ok(Geometry::plane()) };
        stage.add(shape(floor).fixed().at(vec3(-8.0, 0.0, -8.0) * size));

        let moving = known(trial / 8, size, &mut random);
        let start = Pose { position: (vec3(0.3, 3.0, -0.4) * size).to_f64(), rotation: random.rotation() };
        let down = start.rotation.unrotate(-Vec3::Y).to_f64();
        let gap = start.position.y - moving.pieces.iter().map(|reach| reach(down)).fold(f64::MIN, worse);
        let direction = (random.vector(-0.4, 0.4) - Vec3::Y).normalized();
        let nearest = stage.world.closest_to_shape(&moving.geometry, &start, f32::MAX, &all()).unwrap().unwrap();
        let hit = stage.world.cast_shape(&moving.geometry, &start, direction, 9.0 * size, &all()).unwrap().unwrap();
        assert_near(nearest.distance.into(), gap, 1e-3 * f64::from(size));
        assert_near(f64::from(hit.distance * -direction.y), gap, 1e-3 * f64::from(size));
    }
}

#[test]
fn a_filter_may_list_bodies_to_ignore_and_have_a_predicate() {
    let mut stage = Stage::new();
    let row: Vec<Body> =
        (1..=6).map(|x| stage.add(cube().at([2 * x, 0, 0]).with_collider(|def| def.user_data = x as u64))).collect();
    let (ray, def) = (Ray { origin: Point::default(), direction: Vec3::X, length: 100.0 }, QueryFilter::default());
    let is_odd = |_, _, user_data: u64| user_data % 2 == 1;
    let mut filter = def.parts();
    filter.ignored_bodies = &row[..2];
    filter.predicate = Some(&is_odd);
    let bodies = |hits: Vec<Hit>| hits.iter().map(|hit| hit.body).collect::<Vec<_>>();
    assert_eq!(stage.world.cast_ray(&ray, &filter).unwrap().unwrap().body, row[2]);
    assert_eq!(bodies(stage.world.cast_ray_all(&ray, &filter).unwrap()), [row[2], row[4]]);
    assert_eq!(
        bodies(stage.world.cast_shape_all(&sphere(0.1).geometry, &Pose::default(), Vec3::X, 99.0, &filter).unwrap()),
        [row[2], row[4]]
    );
    assert_eq!(stage.world.closest_point(Point::default(), 99.0, &filter).unwrap().unwrap().body, row[2]);
    stage.world.remove_body(row[1]).unwrap();
    assert_eq!(stage.world.cast_ray(&ray, &filter).unwrap_err().cause(), Cause::StaleHandle);
}

#[test]
fn every_hit_within_one_mesh_or_compound_is_listed_once() {
    let (floor, triangles) = terrain_mesh(4, 1.0, |_, _| 0.0);
    let points: Vec<Vec3> =
        (0..5).flat_map(|storey| floor.iter().map(move |&point| point + Vec3::Y * storey as f32)).collect();
    let all: Vec<[u32; 3]> =
        (0..5).flat_map(|storey| triangles.iter().map(move |it| it.map(|corner| corner + 25 * storey))).collect();
    let slabs: Vec<Part> = (0..5).map(|storey| cuboid([4.0, 0.5, 4.0]).at([0.0, storey as f32 - 0.25, 0.0])).collect();
    let mut filter = QueryFilter::default();
    filter.lists_every_piece = 1;
    for part in [shape(Geometry::mesh(&points, &all, 0)), compound(&slabs)] {
        let mut stage = Stage::new();
        stage.add(part.fixed());
        // Through a face, an edge and a vertex.
        for [x, z] in [[0.2, 0.3], [0.5, 0.5], [1.0, 1.0]] {
            let ray = Ray { origin: Point::new(x, 10.0, z), direction: -Vec3::Y, length: 9.5 };
            let distances: Vec<f32> =
                stage.world.cast_ray_all(&ray, &filter).unwrap().iter().map(|hit| hit.distance).collect();
            assert_eq!(distances, [6.0, 7.0, 8.0, 9.0]);
            assert_eq!(stage.world.cast_ray_all(&ray, &QueryFilter::default()).unwrap().len(), 1);
        }
        let pose = Pose { position: Point::new(0.2, 2.0, 0.3), ..Pose::default() };
        assert_eq!(stage.world.overlap(&capsule(0.05, 1.2).geometry, &pose, &filter).unwrap().len(), 3);
        let above = Pose { position: Point::new(0.2, 10.0, 0.3), ..pose };
        assert_eq!(
            stage.world.cast_shape_all(&sphere(0.05).geometry, &above, -Vec3::Y, 20.0, &filter).unwrap().len(),
            5
        );
    }
}

#[test]
fn bounds_are_those_of_the_corners_and_a_box_finds_what_they_overlap() {
    let (mut stage, mut random) = (Stage::new(), Random::new(9));
    let far = Point::new(3e7, 0.0, 0.0);
    let mut expected = Vec::new();
    for n in 0..200 {
        let size = random.vector(0.2, 2.0);
        let body =
            stage.add(cuboid(size).kind(n % 3).at(far + random.vector(-10.0, 10.0).to_f64()).turned(random.rotation()));
        let ends = corners(size).map(|corner| stage.pose(body).to_world(corner));
        let extreme = |pick: fn(f64, f64) -> f64| {
            Point::from([0, 1, 2].map(|axis| ends.map(|end| end[axis]).into_iter().reduce(pick).unwrap()))
        };
        let bounds = stage.world.body_bounds(body).unwrap();
        assert_close(bounds.lower, extreme(smaller), 1e-5);
        assert_close(bounds.upper, extreme(larger), 1e-5);
        expected.push((stage.collider(body), bounds));
    }
    for _ in 0..50 {
        let lower = far + random.vector(-10.0, 6.0).to_f64();
        let upper = lower + random.vector(0.0, 6.0).to_f64();
        let meets = |it: &&(Collider, Bounds)| {
            (0..3).all(|axis| it.1.lower[axis] <= upper[axis] && lower[axis] <= it.1.upper[axis])
        };
        let found = stage.world.overlap_bounds(&Bounds { lower, upper }, &QueryFilter::default()).unwrap();
        assert_eq!(found, expected.iter().filter(meets).map(|it| it.0).collect::<Vec<_>>());
    }
}
