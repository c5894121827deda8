//! Uses whatever a builder or a loader accepted, as a host would.

use dolmen::*;

const STEP: f32 = 1.0 / 60.0;

pub fn empty_world() -> World {
    World::new(&WorldDef::default()).unwrap()
}

/// A world with the shape on a static body at the origin, unless it is too heavy even for that.
pub fn world_with(geometry: &Geometry) -> Option<World> {
    let mut world = empty_world();
    add(&mut world, BODY_STATIC, geometry, Vec3::ZERO).ok().map(|_| world)
}

fn add(world: &mut World, kind: u32, geometry: &Geometry, position: Vec3) -> Result<Collider> {
    let mut def = BodyDef::default();
    (def.kind, def.pose.position) = (kind, position.to_f64());
    def.velocity.linear.y = -3.0;
    let body = world.add_body(&def)?;
    world.add_collider(body, geometry, &ColliderDef::default())
}

/// Stores and loads a shape, and then queries it and drops things on it at `spot`.
pub fn geometry(geometry: &Geometry, spot: Vec3) {
    let bytes = geometry.to_bytes().unwrap();
    assert!(Geometry::from_bytes(&bytes).unwrap().to_bytes().unwrap() == bytes, "loading changed the shape");
    let Some(mut world) = world_with(geometry) else { return };
    queries(&world, spot.to_f64());
    let others = [
        Geometry::sphere(0.3),
        Geometry::cuboid(Vec3::splat(0.4)),
        geometry.scaled(Vec3::new(-1.0, 0.5, 2.0)),
        Ok(geometry.clone()),
    ];
    for (index, other) in others.iter().flatten().enumerate() {
        // It may be a surface, or too heavy or far out.
        _ = add(&mut world, BODY_DYNAMIC, other, spot + Vec3::new(0.1, 0.3, 0.2) * index as f32);
    }
    steps(&mut world, 2);
}

/// Afterwards the world's bytes must load, which checks its structure. `World::validate` would also ask its caches to
/// be right to a millimetre, which those of a forged snapshot or of a shape as large as a country are not.
pub fn steps(world: &mut World, count: usize) {
    for _ in 0..count {
        world.step(STEP).unwrap();
    }
    Snapshot::from_bytes(&world.save().to_bytes(SNAPSHOT_OMIT_SURFACES).unwrap(), Some(world)).unwrap();
}

/// Each kind of query. They are refused if `spot` is too far out.
pub fn queries(world: &World, spot: Point) {
    let (filter, probe) = (QueryFilter::default(), Geometry::capsule(0.3, 0.2).unwrap());
    let above = Pose { position: spot + Point::new(0.01, 3.0, 0.02), ..Pose::default() };
    _ = world.cast_ray_all(&Ray { origin: above.position, direction: -Vec3::Y, length: 50.0 }, &filter);
    _ = world.cast_shape(&probe, &above, -Vec3::Y, 5.0, &filter);
    _ = world.overlap(&probe, &Pose { position: spot, ..above }, &filter);
    _ = world.closest_point(above.position, 10.0, &filter);
}

/// Reads all that can be read of each body. What is read must be fit to write back.
pub fn read_and_write_back(world: &mut World) {
    world.moved_bodies().for_each(drop);
    for body in world.bodies().collect::<Vec<_>>() {
        world.mass(body).unwrap();
        world.contacts(body).unwrap().for_each(drop);
        for collider in world.colliders(body).unwrap().collect::<Vec<_>>() {
            world.sensor_overlaps(collider).unwrap().for_each(drop);
            world.set_collider_def(collider, None, &world.collider_def(collider).unwrap()).unwrap();
        }
        for joint in world.joints(body).unwrap().collect::<Vec<_>>() {
            (0..=AXIS_DISTANCE).for_each(|axis| _ = world.joint_position(joint, axis).unwrap());
            world.set_joint_def(joint, &world.joint_def(joint).unwrap()).unwrap();
        }
    }
    for body in world.vehicles().collect::<Vec<_>>() {
        (0..world.vehicle_state(body).unwrap().wheel_count)
            .for_each(|wheel| _ = world.wheel_state(body, wheel).unwrap());
        world.set_vehicle(body, &world.vehicle_def(body).unwrap()).unwrap();
    }
    for body in world.characters().collect::<Vec<_>>() {
        world.set_character_input(body, &world.character_input(body).unwrap()).unwrap();
    }
}

/// Removes the bodies and adds others in their slots, which walks every list and free list.
pub fn replace_bodies(world: &mut World) {
    let ball = Geometry::sphere(0.5).unwrap();
    for (index, body) in world.bodies().collect::<Vec<_>>().into_iter().enumerate() {
        world.remove_body(body).unwrap();
        add(world, BODY_DYNAMIC, &ball, Vec3::X * 0.9 * index as f32).unwrap();
    }
}
