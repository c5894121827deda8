//! Queries, shown by markers that are moved to their answers.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[Scene::new(
    "queries",
    "Beads mark where a fan of rays lands, a cube where it would be stopped, and a ball the closest point.",
    queries,
)];

fn queries(stage: &mut Stage) {
    stage.add(ground(30.0));
    stage.add(cuboid([1.5, 2.0, 1.5]).at([-3, 1, 0]).turned(turn(Vec3::Y, 0.5)).fixed());
    stage.add(sphere(1.2).at([0.0, 1.2, 0.0]).fixed());
    stage.add(shape(Geometry::cone(1.2, 1.2)).at([3.0, 1.2, 0.0]).fixed());

    // Markers have a category of their own, which the queries leave out.
    let mut marker = |part: Part| stage.add(part.kinematic().with_collider(|def| (def.category, def.mask) = (2, 0)));
    let beads: Vec<Body> = (0..41).map(|_| marker(sphere(0.07))).collect();
    let brick = cuboid([0.6; 3]);
    let (geometry, brick, probe, closest) =
        (brick.geometry.clone(), marker(brick), marker(sphere(0.2)), marker(sphere(0.12)));
    stage.view = Some(View::around([0, 1, 0], 5.0));

    stage.script(move |stage| {
        let (mut filter, (sin, cos)) = (QueryFilter::default(), libm::sincosf(stage.time()));
        filter.mask = 1;
        let world = &mut stage.world;
        let mut places = Vec::new();
        for (index, &bead) in beads.iter().enumerate() {
            let direction = vec3(0.035 * (index as f32 - 20.0), -1.0, 0.1 * sin).normalized();
            let hit = world.cast_ray(&Ray { origin: [0, 7, 0].point(), direction, length: 20.0 }, &filter).unwrap();
            places.extend(hit.map(|hit| (bead, hit.position)));
        }
        let start = Pose { position: [4.0 * sin, 6.0, -0.5].point(), ..Pose::default() };
        let hit = world.cast_shape(&geometry, &start, -Vec3::Y, 20.0, &filter).unwrap();
        places.extend(hit.map(|hit| (brick, start.position - (Vec3::Y * hit.distance).to_f64())));
        let point = [4.5 * cos, 2.0, 2.2].point();
        places.push((probe, point));
        places.extend(world.closest_point(point, 20.0, &filter).unwrap().map(|hit| (closest, hit.position)));
        for (marker, position) in places {
            world.set_pose(marker, &Pose { position, ..Pose::default() }).unwrap();
        }
    });
}
