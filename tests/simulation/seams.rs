//! Bodies slide over the joins of a level without a bump, and real edges still stop them.

use dolmen_scenes::features::shapes::{BOX_TRIANGLES, mesh_box};
use dolmen_scenes::prelude::*;

#[track_caller]
fn assert_glides(stage: &mut Stage, body: Body, seconds: f32) {
    let (velocity, spin) = (stage.velocity(body), stage.spin(body));
    for _ in 0..(60.0 * seconds) as usize {
        stage.step();
        let errors = [(stage.velocity(body) - velocity).length(), (stage.spin(body) - spin).length()];
        assert!(worst(errors) < 0.05, "off by {errors:?} at {:?}, from {velocity:?}", stage.position(body));
    }
}

fn sliders() -> [Part; 5] {
    [
        sphere(0.1).at([0.0, 0.1, 0.0]),
        cube().at([0.0, 0.5, 0.0]),
        cuboid([0.4, 0.3, 0.4]).at([0.0, 0.15, 0.0]).turned(turn(Vec3::Y, 0.5)),
        capsule(0.2, 0.2).at([0.0, 0.2, 0.0]).turned(turn(Vec3::X, PI / 2.0)),
        capsule(0.4, 0.5).at([0.0, 0.9, 0.0]).locked(LOCK_ANGULAR_X | LOCK_ANGULAR_Y | LOCK_ANGULAR_Z),
    ]
    .map(|part| part.friction(0.0))
}

#[test]
fn bodies_glide_over_separate_boxes_meshes_and_kinematic_parts() {
    for (tile, height) in [(cube().fixed(), -0.5), (grid(2, 0.5), 0.0)] {
        for speed in [0.3, 5.0, 40.0] {
            for slider in sliders() {
                let mut stage = Stage::new();
                (0..125).for_each(|x| _ = stage.add(tile.clone().at([f64::from(x), height, 0.0])));
                let body = stage.add(slider.moving([speed, 0.0, 0.0]));
                assert_glides(&mut stage, body, 3.0);
            }
        }
    }
    let mut stage = Stage::new();
    let platform = stage.add(cube().at([0.0, -0.5, 0.0]).kinematic().moving([1, 0, 0]));
    (1..20).for_each(|x| _ = stage.attach(platform, cube().at([x, 0, 0])));
    let body = stage.add(cube().at([0.0, 0.5, 0.0]).friction(0.0).moving([6, 0, 0]));
    assert_glides(&mut stage, body, 3.0);
}

#[test]
fn bodies_glide_across_corners_and_along_a_tiled_wall() {
    for slider in sliders() {
        let mut stage = Stage::new();
        (0..400).for_each(|n| _ = stage.add(cube().at([f64::from(n % 20 - 2), -0.5, f64::from(n / 20 - 2)]).fixed()));
        let body = stage.add(slider.moving([4, 0, 4]));
        assert_glides(&mut stage, body, 3.0);
    }
    let mut stage = Stage::new();
    stage.set_gravity([0.0, -9.81, -3.0]);
    for x in 0..20 {
        stage.add(cube().at([f64::from(x), -0.5, 0.0]).fixed());
        stage.add(cube().at([f64::from(x) + 0.3, 0.5, -1.0]).fixed());
    }
    let body = stage.add(cube().at([0.0, 0.5, 0.0]).friction(0.0).moving([5, 0, 0]));
    assert_glides(&mut stage, body, 3.0);
}

#[test]
fn a_cube_slides_to_rest_on_a_fine_mesh_as_on_a_plane() {
    let mut stage = Stage::new();
    stage.add(grid(200, 0.1));
    let body = stage.add(cube().at([-8.0, 0.5, -3.0]).moving([8, 0, 3]));
    stage.watch(2.0, |stage| assert!(stage.position(body).y < 0.505));
    let way = stage.displacement(body);
    assert!(percent_error(horizontal(way), 73.0 / (2.0 * 0.6 * GRAVITY)).abs() < 2.0, "{way:?}");
    assert!((way.z / way.x - 3.0 / 8.0).abs() < 0.019, "{way:?}");
}

#[test]
fn a_capsule_glides_from_one_heightfield_to_the_next() {
    let mut stage = Stage::new();
    let field = shape(Geometry::heightfield(
        &Heights { counts: [33, 33], heights: &[0.0; 33 * 33], materials: &[] },
        [1.0, 1.0],
    ))
    .fixed();
    stage.add(field.clone().at([-32, 0, -16]));
    stage.add(field.at([0, 0, -16]));
    let [.., capsule] = sliders();
    let body = stage.add(capsule.at([-5.0, 0.9, 0.3]).moving([6, 0, 1]));
    assert_glides(&mut stage, body, 2.0);
}

#[test]
fn a_low_step_stops_a_cube_and_a_wall_stops_the_tip_of_a_wedge() {
    let wedge = [[-0.5, 0.0], [0.5, 0.0], [-0.5, 0.2]].map(|[x, y]| [vec3(x, y, -0.3), vec3(x, y, 0.3)]);
    for (slider, height) in [(cube().at([0.0, 0.5, 0.0]), 0.005), (hull(wedge.as_flattened()), 1.0)] {
        let mut stage = Stage::new();
        stage.add(ground(40.0));
        stage.add(cube().at([3.0, height - 0.5, 0.0]).fixed());
        let body = stage.add(slider.friction(0.0).moving([1, 0, 0]).locked(LOCK_ANGULAR_Z));
        stage.watch(3.0, |stage| assert!(stage.position(body).x < 2.005, "{height}: {:?}", stage.position(body)));
        assert!(stage.position(body).x > 1.99);
    }
}

#[test]
fn a_ball_comes_to_rest_in_a_real_gap() {
    for gap in [0.02_f64, 0.3] {
        let mut stage = Stage::new();
        for side in [-1.0, 1.0] {
            stage.add(cube().at([side * (0.5 + gap / 2.0), -0.5, 0.0]).fixed());
        }
        let ball = stage.add(sphere(0.5).at([0.004, 0.5, 0.0]));
        stage.run_for(4.0);
        let exact = [0.0, (0.25 - gap * gap / 4.0).sqrt(), 0.0].point();
        assert!(
            (stage.position(ball) - exact).length() < 0.002 && stage.speed(ball) < 0.002,
            "{gap}: {}",
            stage.speed(ball)
        );
    }
}

/// Boxes with their tops at y = 0 in one mesh, so that their sides are buried in it.
fn glued_tiles(gap: f32) -> Part {
    let tile = |n: u32| corners([1, 1, 9]).map(|corner| corner + vec3((1.0 + gap) * n as f32 - 10.0, -0.5, 0.0));
    let triangles: Vec<[u32; 3]> =
        (0..30).flat_map(|n| BOX_TRIANGLES.map(|corners| corners.map(|corner| corner + 8 * n))).collect();
    shape(Geometry::mesh(&(0..30).flat_map(tile).collect::<Vec<_>>(), &triangles, 0)).fixed()
}

#[test]
fn bodies_glide_over_tiles_that_are_glued_into_one_mesh() {
    for gap in [0.0, 1e-6, -0.01] {
        for (slider, height) in
            [(cube(), 0.5), (sphere(0.15), 0.15), (cylinder(0.3, 0.1), 0.1), (cuboid([0.3, 0.01, 0.3]), 0.005)]
        {
            let mut stage = Stage::new();
            stage.add(glued_tiles(gap).friction(0.0));
            let body = stage.add(slider.at([0.0, height, 0.0]).moving([2.0, 0.0, 0.2]).friction(0.0));
            assert_glides(&mut stage, body, 3.0);
        }
    }
}

#[test]
fn a_query_that_starts_in_a_flat_mesh_gets_its_normal_and_slides_along_it() {
    let (mut stage, mut random, all) = (Stage::new(), Random::new(1), QueryFilter::default());
    stage.add(grid(40, 0.25));
    for (probe, height) in [(sphere(0.3), 0.3), (capsule(0.3, 0.5), 0.8), (cube(), 0.5), (cylinder(0.4, 0.2), 0.2)] {
        for _ in 0..50 {
            let [x, z, depth] = [(-2.0, 2.0), (-2.0, 2.0), (0.001, 0.1)].map(|(low, high)| random.range(low, high));
            let pose = |y: f32| Pose { position: vec3(x, y, z).to_f64(), rotation: turn(Vec3::Y, x) };
            let hit = stage.world.overlap(&probe.geometry, &pose(height - depth), &all).unwrap()[0];
            assert!(hit.normal.y > 0.9999 && (hit.distance + depth).abs() < 1e-4, "{hit:?}");
            for direction in [-Vec3::Y, Vec3::X, vec3(0.48, -0.8, 0.36)] {
                let hit = stage
                    .world
                    .cast_shape(&probe.geometry, &pose(height - depth), direction, 2.0, &all)
                    .unwrap()
                    .unwrap();
                assert!(hit.normal.y > 0.9999 && hit.is_overlapping == 1, "{hit:?}");
            }
            let hit = stage.world.cast_shape(&probe.geometry, &pose(height), Vec3::X, 2.0, &all).unwrap();
            assert!(hit.is_none_or(|hit| hit.distance == 0.0 && hit.normal.y > 0.9999), "{hit:?}");
        }
    }
}

#[test]
fn a_fast_mesh_glides_over_separate_meshes() {
    let mut random = Random::new(3);
    for _ in 0..12 {
        let mut stage = Stage::new();
        for row in 0..4 {
            let mut x = -1.0;
            while x < 24.0 {
                let length = random.range(0.5, 1.4);
                stage.add(
                    mesh_box([length, 0.3, 0.7]).at([x + 0.5 * length, -0.15, 0.7 * row as f32]).fixed().friction(0.0),
                );
                x += length;
            }
        }
        let body = stage.add(mesh_box([0.4, 0.2, 0.3]).at([0.0, 0.1, 0.2]).turned(turn(Vec3::Y, 0.3)).friction(0.0));
        stage.run(20);
        stage.set_velocity(body, [35.0, 0.0, 2.4], Vec3::ZERO);
        assert_glides(&mut stage, body, 0.6);
    }
}

/// A box that has just come over one tile overlaps its side by less than the sag, which must hide no other tile's.
#[test]
fn a_box_that_glides_over_many_loose_tiles_keeps_its_speed() {
    let mut random = Random::new(9);
    for run in 0..100 {
        let mut stage = Stage::new();
        for n in 0..80 {
            let place = [0.26 * (n / 2) as f32, -0.1, 0.26 * (n % 2) as f32 - 0.13];
            stage.add(cuboid([0.26, 0.2, 0.26]).at(place).fixed().friction(0.0));
        }
        let slider = cuboid([0.16, 0.08, 0.05]).at([0.0, 0.04, 0.0]).turned(turn(Vec3::Y, random.range(0.0, PI)));
        let (slider, speed) = (stage.add(slider.friction(0.0)), random.range(1.0, 4.0));
        stage.run(20);
        stage.set_velocity(slider, [speed, 0.0, 0.0], [0, 0, 0]);
        stage.run_for(2.0);
        assert!((stage.velocity(slider) - [speed, 0.0, 0.0].point()).length() < 0.03, "run {run}");
    }
}

#[test]
fn valleys_do_not_push_a_ball_on() {
    for (radius, cell, steepness) in [(0.022, 0.047, 0.05), (0.3, 0.1, 0.1), (0.5, 0.2, 0.25), (0.05, 0.08, 0.3)] {
        let (mut stage, rim) = (Stage::new(), 12.0 * cell);
        let height = |x: f32, z: f32| steepness * (x * x + z * z) / rim;
        stage.add(terrain(40, cell, height));
        let start = [0.9 * rim, radius * 1.2 + height(0.9 * rim, 0.3 * rim), 0.3 * rim];
        let ball = stage.add(sphere(radius).at(start).friction(0.0));
        stage.run_for(1.0);
        let head = |stage: &Stage| {
            stage.position(ball).y - f64::from(radius) + stage.velocity(ball).length_squared() / (2.0 * GRAVITY)
        };
        let first = head(&stage);
        stage.watch(30.0, |stage| assert!(head(stage) < 1.05 * first, "{} from {first}, {radius} m", head(stage)));
    }
}
