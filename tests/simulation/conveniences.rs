//! The short forms of a body's calls, and its name.

use crate::support::*;
use dolmen_scenes::prelude::*;

#[test]
fn each_half_of_a_velocity_is_set_alone() {
    let mut stage = Stage::new();
    let body = stage.add(cube().moving([1, 2, 3]).spinning([4, 5, 6]));
    stage.world.set_linear_velocity(body, Vec3::X).unwrap();
    assert_eq!(stage.world.velocity(body), Ok(Velocity { linear: Vec3::X, angular: vec3(4.0, 5.0, 6.0) }));
    stage.world.set_angular_velocity(body, Vec3::Y).unwrap();
    assert_eq!(stage.world.velocity(body), Ok(Velocity { linear: Vec3::X, angular: Vec3::Y }));
}

#[test]
fn a_total_mass_keeps_the_shapes_spread() {
    let mut stage = Stage::new();
    let body = stage.add_body(&BodyDef::default());
    stage.attach(body, cuboid([1, 2, 3]).at([5, 0, 0]));
    stage.world.set_total_mass(body, 12.0).unwrap();
    let mass = stage.world.mass(body).unwrap();
    assert_eq!((mass.mass, mass.center), (12.0, Vec3::X * 5.0));
    assert_close(mass.inertia, [13, 10, 5], 1e-4);
}

#[test]
fn points_and_vectors_go_between_a_body_and_the_world() {
    let mut stage = Stage::new();
    let body = stage.add(cube().at([1e8, 2.0, 0.0]).turned(turn(Vec3::Z, PI / 2.0)));
    assert_close(stage.world.world_point(body, Vec3::X).unwrap(), [1e8, 3.0, 0.0], 1e-6);
    assert_close(stage.world.local_point(body, Point::new(1e8 - 1.0, 2.0, 0.0)).unwrap(), [0, 1, 0], 1e-6);
    assert_close(stage.world.world_vector(body, Vec3::X).unwrap(), [0, 1, 0], 1e-6);
    assert_close(stage.world.local_vector(body, Vec3::X).unwrap(), [0, -1, 0], 1e-6);
}

#[test]
fn a_name_is_in_messages_and_snapshots_but_not_in_the_hash() {
    let mut stage = Stage::new();
    let (body, name) = (stage.add(cube()), Name::new("crate é"));
    let (hash, collider, world) = (stage.world.hash(), stage.collider(body), &mut stage.world);
    world.set_body_name(body, &name).unwrap();
    assert_eq!(world.hash(), hash);
    let snapshot = Snapshot::from_bytes(&world.save().to_bytes(0).unwrap(), None).unwrap();

    let mut def = ColliderDef::default();
    def.friction = -1.0;
    let mut errors = vec![
        Edit::set_linear_velocity(world, body, Vec3::X * f32::NAN),
        Edit::set_collider_def(world, collider, None, &def),
    ];
    world.remove_body(body).unwrap();
    let heir = world.add_body(&BodyDef::default()).unwrap();
    errors.push(Edit::set_awake(world, body, true));
    errors.into_iter().for_each(|error| assert!(error.unwrap_err().to_string().ends_with("(the body is \"crate é\")")));
    assert_eq!(world.body_name(heir).unwrap().as_str(), "");
    world.restore(&snapshot);
    assert_eq!(world.body_name(body), Ok(name));
    assert_eq!(Name::new(&"é".repeat(40)).as_str(), "é".repeat(31));
}
