//! Snapshots and shapes as portable bytes.

mod damage;
mod forge;
mod resume;
mod samples;

use crate::rollback::{hashes, restored, survey, through_bytes};
use dolmen_scenes::prelude::*;
use forge::foreign;

fn square() -> Geometry {
    let corners = [[-1, -1], [-1, 1], [1, 1], [1, -1]].map(|[x, z]| Vec3::new(x as f32, 0.5, z as f32));
    Geometry::mesh_with_materials(&corners, &[[0, 1, 2], [0, 2, 3]], &[3, 4], 0).unwrap()
}

/// One shape of each kind but the plane, 4 m apart along x, each with its top at y = 0.5.
pub fn every_shape() -> Geometry {
    let hull = Geometry::hull(&corners([1, 1, 1])).unwrap();
    let terrain =
        Geometry::heightfield(&Heights { counts: [3, 2], heights: &[0.5; 6], materials: &[1, 2] }, [0.5, 1.0]);
    let shapes = [
        Geometry::sphere(0.5),
        Geometry::capsule(0.25, 0.25),
        Geometry::cuboid(Vec3::splat(0.5)),
        Geometry::cylinder(1.0, 0.5),
        Geometry::cone(1.0, 0.5),
        hull.scaled(Vec3::new(2.0, 1.0, -0.5)),
        Ok(hull),
        Ok(square()),
        square().scaled(Vec3::new(-0.5, 1.0, 1.5)),
        terrain,
    ];
    let place = |index: usize| Frame { position: Vec3::X * 4.0 * index as f32, ..Frame::IDENTITY };
    let children = shapes.into_iter().enumerate().map(|(index, shape)| Child::new(&shape.unwrap(), place(index)));
    Geometry::compound(&children.collect::<Vec<_>>()).unwrap()
}

/// The shapes that format 2 brought, placed in the same way.
pub fn tapered_shapes() -> Geometry {
    let parts = [
        tapered_capsule([0.5, 0.25], 0.25),
        tapered_cylinder([0.2, 1.0], 0.5),
        tapered_capsule([0.05, 0.1], 0.15).scaled([3, 2, 1]),
    ];
    let place = |index: usize| Frame { position: Vec3::X * 4.0 * index as f32, ..Frame::IDENTITY };
    let geometry = |part: &Part| part.geometry.scaled(part.collider.scale).unwrap();
    Geometry::compound(
        &parts.iter().enumerate().map(|(index, part)| Child::new(&geometry(part), place(index))).collect::<Vec<_>>(),
    )
    .unwrap()
}

fn assert_has_every_shape(world: &World) {
    assert_has_tops(world, 10);
}

fn assert_has_tops(world: &World, count: u32) {
    for index in 0..count {
        let ray =
            Ray { origin: Point::new(4.0 * f64::from(index) + 1e-4, 3.0, 1e-4), direction: -Vec3::Y, length: 9.0 };
        let hit = world.cast_ray(&ray, &QueryFilter::default()).unwrap().unwrap();
        assert!((hit.distance - 2.5).abs() < 1e-3, "shape {index} is {} m below", hit.distance);
    }
}

#[test]
fn loaded_geometry_collides_as_the_original_does() {
    let bumps: Vec<f32> = (0..70 * 40).map(|index| (index * 37 % 11) as f32 * 0.02).collect();
    let field =
        Geometry::heightfield(&Heights { counts: [70, 40], heights: &bumps, materials: &[] }, [0.2, 0.3]).unwrap();
    let field = field.with_heights([68, 38], &Heights { counts: [2, 2], heights: &[1.0; 4], materials: &[5] }).unwrap();
    let mut hills = Stage::new();
    let body = hills.add(terrain(30, 20.0, |x, z| 0.01 * x * z));
    let mesh = hills.world.collider_geometry(hills.collider(body)).unwrap().clone();
    for original in [every_shape(), tapered_shapes(), field, mesh] {
        let loaded = Geometry::from_bytes(&original.to_bytes().unwrap()).unwrap();
        assert_eq!(loaded.to_bytes().unwrap(), original.to_bytes().unwrap());
        let [first, second] = [original, loaded].map(|geometry| {
            let mut stage = Stage::new();
            stage.add(shape(Ok(geometry)).fixed());
            let hits = survey(&stage.world);
            (0..10).for_each(|index| _ = stage.add(cube().at([4.0 * f64::from(index) + 0.1, 1.3, 0.2])));
            (hits, hashes(&mut stage.world, 40))
        });
        assert!(first == second);
    }
}

#[test]
fn omitted_surfaces_come_from_the_level() {
    let level = || {
        let mut stage = Stage::new();
        stage.add(terrain(80, 20.0, |x, z| 0.01 * x * z));
        stage
    };
    let mut stage = level();
    stage.add(hull(&corners([1, 1, 1])).at([0, 1, 0]));
    stage.run(30);
    let snapshot = stage.world.save();
    let bytes = snapshot.to_bytes(SNAPSHOT_OMIT_SURFACES).unwrap();
    assert!(bytes.len() * 10 < snapshot.to_bytes(0).unwrap().len());
    assert_eq!(Snapshot::from_bytes(&bytes, Some(&samples::stage().world)).unwrap_err().cause(), Cause::Incompatible);
    let loaded = Snapshot::from_bytes(&bytes, Some(&level().world)).unwrap();
    assert_eq!(hashes(&mut restored(&loaded), 20), hashes(&mut stage.world, 20));
}

#[test]
fn a_high_material_number_loads_in_a_small_world() {
    let mut stage = Stage::new();
    stage.define_material(65_533, |def| def.friction = 0.25);
    let world = restored(&through_bytes(&stage.world.save()));
    assert_eq!(world.material(65_533).unwrap().unwrap().friction, 0.25);
}

#[test]
fn scaling_makes_only_shapes_that_load() {
    let speck = Child::new(&Geometry::sphere(1e-6).unwrap(), Frame::IDENTITY);
    let far = Child::new(&Geometry::sphere(1.0).unwrap(), Frame { position: Vec3::X * 9e5, ..Frame::IDENTITY });
    let shapes = [square(), Geometry::sphere(1.0).unwrap(), Geometry::cuboid(Vec3::splat(1.0)).unwrap()];
    for original in shapes.into_iter().chain([speck, far].map(|child| Geometry::compound(&[child]).unwrap())) {
        for scale in [vec3(1.0, 1e-6, 1.0), vec3(1.0, 1e6, 1.0), Vec3::splat(2.0)] {
            for shape in std::iter::successors(Some(original.clone()), |shape| shape.scaled(scale).ok()).take(12) {
                assert!(
                    Geometry::from_bytes(&shape.to_bytes().unwrap()).unwrap().to_bytes().unwrap()
                        == shape.to_bytes().unwrap()
                );
            }
        }
    }
}

#[test]
fn a_crowd_that_waits_for_its_pairs_replays_from_bytes() {
    let mut stage = Stage::new();
    (0..2 * MAX_CROWD).for_each(|_| _ = stage.add(sphere(0.5)));
    stage.run(2);
    let mut loaded = restored(&through_bytes(&stage.world.save()));
    assert_eq!(hashes(&mut loaded, 4), hashes(&mut stage.world, 4));
}

#[test]
fn an_edit_of_terrain_under_sleepers_replays_from_bytes() {
    let mut stage = Stage::new();
    stage.enable_sleep();
    let level = Heights { counts: [33; 2], heights: &[0.0; 33 * 33], materials: &[] };
    let land = stage.add(shape(Geometry::heightfield(&level, [1.0; 2])).fixed());
    // They fall for different times, so the tree that grew with them is unlike one that is built at once.
    for n in 0..150 {
        stage.add(cube().at([1 + 2 * (n * 7 % 15), 1 + n % 4, 1 + 2 * (n / 15)]));
    }
    stage.run_for(3.0);
    let (land, mut loaded) = (stage.collider(land), restored(&through_bytes(&stage.world.save())));
    let [original, loaded] = [&mut stage.world, &mut loaded].map(|world| {
        world.set_heights(land, [2, 2], &Heights { counts: [20; 2], heights: &[-0.3; 400], materials: &[] }).unwrap();
        hashes(world, 30)
    });
    assert_eq!(original, loaded);
}
