//! Triangle meshes on dynamic bodies.

use crate::support::*;
use dolmen_scenes::features::shapes::{BOX_TRIANGLES, mesh_box};
use dolmen_scenes::prelude::*;

fn floors() -> [Part; 7] {
    let field =
        Geometry::heightfield(&Heights { counts: [33, 33], heights: &[0.0; 33 * 33], materials: &[] }, [0.5; 2]);
    let tiles: Vec<Part> =
        (0..64).map(|n| cuboid([2, 1, 2]).at([2.0 * (n / 8) as f32 - 7.0, -0.5, 2.0 * (n % 8) as f32 - 7.0])).collect();
    [
        plane(),
        ground(40.0),
        grid(1, 40.0),
        grid(80, 0.2),
        shape(field).at([-8, 0, -8]).fixed(),
        compound(&tiles).fixed(),
        cylinder(30.0, 1.0).at([0, -1, 0]).fixed(),
    ]
}

#[test]
fn a_closed_mesh_has_the_mass_of_its_solid() {
    let (mut stage, shift) = (Stage::new(), vec3(5.0, -2.0, 1.0));
    let points = corners([1, 2, 3]).map(|corner| corner + shift);
    let inside_out = BOX_TRIANGLES.map(|[a, b, c]| [a, c, b]);
    for triangles in [&BOX_TRIANGLES[..], &inside_out, &BOX_TRIANGLES[..10]] {
        let body = stage.add(shape(Geometry::mesh(&points, triangles, 0)).density(2.0).spinning([0, 1, 0]));
        assert_share(stage.mass(body), 12.0, 1e-5);
        assert_close(stage.world.mass(body).unwrap().center, shift, 1e-5);
        assert_close(stage.spin_momentum(body), [0, 10, 0], 1e-3);
    }
}

#[test]
fn a_mesh_lands_and_sleeps_on_every_kind_of_floor() {
    let mut random = Random::new(1);
    for (index, floor) in floors().into_iter().enumerate() {
        for speed in [0.0, 4.0, 40.0] {
            let (mut stage, size) = (Stage::new(), random.vector(0.1, 0.8));
            stage.enable_sleep();
            stage.add(floor.clone());
            let body =
                stage.add(mesh_box(size).at([0.1, 1.0, 0.2]).turned(random.rotation()).moving([0.0, -speed, 0.0]));
            let depth =
                |stage: &Stage| worst(corners(size).map(|corner| 1.0 - stage.pose(body).to_world(corner).y)) - 1.0;
            stage.watch(8.0, |stage| assert!(depth(stage) < 0.05, "floor {index} at {speed}: {}", depth(stage)));
            assert!(depth(&stage).abs() < 1e-3 && !stage.is_awake(body), "floor {index} at {speed}: {}", depth(&stage));
        }
    }
}

#[test]
fn meshes_stack_on_each_other_and_carry_every_other_shape() {
    let mut stage = Stage::new();
    stage.enable_sleep();
    stage.add(grid(10, 2.0));
    let loads = [
        sphere(0.2),
        cuboid([0.4; 3]),
        capsule(0.2, 0.1).turned(turn(Vec3::X, PI / 2.0)),
        cylinder(0.2, 0.2),
        cone(0.3, 0.2),
        hull(&corners([0.4; 3])),
    ];
    for (column, load) in loads.into_iter().enumerate() {
        let x = 2.0 * column as f32 - 5.0;
        for level in 0..4 {
            let twist = turn(Vec3::Y, 0.2 * (column * level) as f32);
            stage.add(mesh_box([1.0, 0.5, 1.0]).at([x, 0.25 + 0.5 * level as f32, 0.0]).turned(twist));
        }
        stage.add(load.at([x, 2.2, 0.0]));
    }
    stage.run_for(5.0);
    for body in stage.dynamic_bodies() {
        assert!(stage.displacement(body).length() < 0.01 && !stage.is_awake(body), "{:?}", stage.position(body));
    }
}

#[test]
fn a_moving_mesh_tray_keeps_its_load_and_their_momentum() {
    let mut stage = Stage::new();
    stage.set_gravity([0, 0, 0]);
    let tray = stage
        .add(shape(Geometry::mesh(&corners([1, 1, 1]), &BOX_TRIANGLES, MESH_TWO_SIDED)).mass(5.0).spinning([1, 2, 0]));
    let load = [sphere(0.1).moving([6, 1, 0]), cuboid([0.2; 3]).at([0.0, 0.25, 0.0]).moving([0, 2, -5])]
        .map(|part| stage.add(part.mass(1.0).restitution(0.5)));
    stage.watch(5.0, |stage| {
        let is_inside = |&body: &Body| furthest_axis(stage, tray, body) < 0.42;
        assert!(load.iter().all(is_inside), "in step {}", stage.steps_taken);
    });
    assert_close(stage.momentum(), [6, 3, -5], 1e-3);
}

#[test]
fn a_spinning_mesh_is_stopped_by_a_plate() {
    for (thickness, spin) in [0.0, 0.01].into_iter().flat_map(|wall| [20, 60, 110, 300].map(|spin| (wall, spin))) {
        let mut stage = Stage::new();
        stage.set_gravity([0, 0, 0]);
        stage.add(cuboid([400.0, 400.0, thickness]).at([150, 0, 0]).fixed());
        let body = stage.add(mesh_box([0.16, 0.1, 0.2]).at([0.0, 0.0, -0.3]).moving([0, 0, 15]).spinning([0, spin, 0]));
        stage.watch(0.5, |stage| assert!(stage.position(body).z < 0.0, "{thickness} {spin}"));
    }
}

#[test]
fn a_turning_mesh_misses_what_it_clears() {
    for spin in (5..90).step_by(6) {
        let mut stage = Stage::new();
        stage.set_gravity([0, 0, 0]);
        stage.add(mesh_box([2.0, 0.2, 0.04]).kinematic().spinning([0, spin, 0]));
        let ball = stage.add(sphere(0.04).at([0.0, 0.0, 1.0452]));
        stage.run_for(2.0);
        assert_eq!(stage.speed(ball), 0.0, "{spin}");
    }
}

#[test]
fn a_mesh_that_is_put_down_flush_or_just_inside_stays_there() {
    let two_sided = shape(Geometry::mesh(&corners([9, 2, 9]), &BOX_TRIANGLES, MESH_TWO_SIDED)).at([0, -1, 0]).fixed();
    let floors = floors().into_iter().chain([mesh_box([0.9, 0.3, 0.7]).at([0.1, -0.15, 0.0]).fixed(), two_sided]);
    for (index, floor) in floors.enumerate() {
        for (depth, twist) in [(0.0, 0.0), (0.0, 0.3), (1e-7, 0.3), (1e-4, 0.0), (1e-3, 1.0)] {
            let mut stage = Stage::new();
            stage.add(floor.clone());
            let body = stage.add(mesh_box([0.4, 0.2, 0.3]).at([0.0, 0.1 - depth, 0.0]).turned(turn(Vec3::Y, twist)));
            stage.watch(1.0, |stage| {
                assert!(stage.displacement(body).length() < 0.003, "floor {index}: {depth} {twist}")
            });
        }
    }
}
