//! Bodies so thin and quick that their contacts fail, and only the sweep keeps them in the level.

use crate::support::furthest_axis;
use dolmen_scenes::features::shapes::BOX_TRIANGLES;
use dolmen_scenes::prelude::*;

#[test]
fn needles_that_are_shot_into_the_corners_of_a_turning_mesh_stay_inside() {
    let (mut random, inward) = (Random::new(1), BOX_TRIANGLES.map(|[a, b, c]| [a, c, b]));
    for trial in 0..12 {
        let mut stage = Stage::new();
        let room = stage.add(
            shape(Geometry::mesh(&corners([1.2; 3]), &inward, 0))
                .kinematic()
                .spinning(random.vector(-1.0, 1.0) * (trial % 3) as f32),
        );
        for _ in 0..20 {
            let (place, corner) = (random.vector(-0.3, 0.3), vec3(0.6, random.range(-0.6, 0.6), 0.6));
            let needle = cylinder(0.0005, random.range(0.03, 0.07)).at(place).turned(random.rotation()).group(1);
            stage.add(needle.moving((corner - place).normalized() * 55.0));
        }
        stage.watch(3.0, |stage| {
            let furthest = worst(stage.bodies[1..].iter().map(|&needle| furthest_axis(stage, room, needle)));
            assert!(furthest < 0.602, "trial {trial}: {furthest} m in step {}", stage.steps_taken);
        });
    }
}

#[test]
fn a_needle_that_spins_about_its_length_does_not_work_its_way_through_a_plate() {
    let (mut stage, mut random) = (Stage::new(), Random::new(2));
    stage.add(cuboid([20.0, 0.01, 20.0]).at([0.0, -0.005, 0.0]).fixed());
    for _ in 0..40 {
        let rotation = turn(Vec3::Z, random.range(1.0, 1.5));
        let needle = cylinder(0.0005, random.range(0.02, 0.03)).at([0.0, 0.02, 0.0]).turned(rotation).friction(0.0);
        stage.add(needle.spinning(rotation.rotate(Vec3::Y) * random.range(1000.0, 4000.0)).group(1));
    }
    stage.watch(5.0, |stage| {
        let deepest = worst(stage.bodies[1..].iter().map(|&needle| -stage.position(needle).y));
        assert!(deepest < 0.005, "{deepest} m in step {}", stage.steps_taken);
    });
}
