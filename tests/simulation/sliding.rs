//! Collide and slide, against the geometry of planes.

use crate::support::*;
use dolmen_scenes::features::characters::cluttered_level;
use dolmen_scenes::prelude::*;

const SKIN: f64 = 1e-3;

fn slide(stage: &Stage, part: &Part, from: impl Xyz, motion: impl Xyz, up: Vec3) -> (Slide, Vec<Hit>) {
    let mut def = SlideDef::default();
    (def.motion, def.up) = (motion.vector(), up);
    let pose = Pose { position: from.point(), ..part.body.pose };
    stage.world.cast_shape_sliding(&part.geometry, &pose, &def, &QueryFilter::default()).unwrap()
}

#[test]
fn any_shape_slides_along_a_wall_and_stops_in_a_corner() {
    let mut stage = Stage::new();
    stage.add(grid(40, 1.0));
    let walls =
        [cuboid([2, 4, 40]).at([3, 2, 0]), cuboid([40, 4, 2]).at([0, 2, 7])].map(|wall| stage.add(wall.fixed()));
    stage.add(cuboid([40, 4, 1]).at([0, 2, 2]).fixed().flags(COLLIDER_SENSOR));
    for part in [sphere(0.5), cube(), cylinder(0.5, 0.5), compound(&[cuboid([1.0, 0.2, 1.0]), sphere(0.5)])] {
        let (along, hits) = slide(&stage, &part, [0, 1, 0], [4, 0, 4], Vec3::ZERO);
        assert_close(along.position, [1.5 - SKIN, 1.0, 4.0], 1e-4);
        assert_close(along.motion, [0, 0, 4], 1e-4);
        assert_eq!((hits.len(), hits[0].body), (1, walls[0]));
        assert_near(hits[0].distance.into(), (1.5 - SKIN) * 2.0_f64.sqrt(), 1e-4);

        let (cornered, hits) = slide(&stage, &part, [0, 1, 0], [9, -3, 9], Vec3::Y);
        assert_close(cornered.position, [1.5 - SKIN, 0.5 + SKIN, 5.5 - SKIN], 1e-4);
        assert_eq!((hits.len(), cornered.footing, cornered.motion.length() < 1e-4), (3, FOOTING_GROUND, true));
    }
}

#[test]
fn it_stands_on_a_gentle_slope_and_slides_down_a_steep_one_that_it_cannot_climb() {
    for (angle, footing) in [(0.6, FOOTING_GROUND), (1.0, FOOTING_STEEP)] {
        let mut stage = Stage::new();
        stage.add(plane().turned(turn(Vec3::Z, angle)));
        let start = turn(Vec3::Z, angle).rotate(Vec3::Y * (0.5 + SKIN as f32)).to_f64();
        let (mut place, part) = (start, sphere(0.5));
        for _ in 0..100 {
            let (moved, _) = slide(&stage, &part, place, [0.0, -0.0005, 0.0], Vec3::Y);
            assert_eq!(moved.footing, footing);
            place = moved.position;
        }
        let slipped = if footing == FOOTING_GROUND { 0.0 } else { 0.05 * libm::sin(angle.into()) };
        assert_near((place - start).length(), slipped, 1e-4);
        let climbed = slide(&stage, &part, start, [1, 0, 0], Vec3::Y).0.position - start;
        assert_close(
            climbed,
            if footing == FOOTING_GROUND { [1.0, libm::tan(angle.into()), 0.0] } else { [0.0; 3] },
            1e-3,
        );
    }
}

#[test]
fn it_leaves_what_it_overlaps_or_says_that_it_is_stuck() {
    let mut stage = Stage::new();
    stage.add(ground(10.0));
    let (freed, _) = slide(&stage, &cube(), [0.0, 0.3, 0.0], [1, 0, 0], Vec3::Y);
    assert_close(freed.position, [1.0, 0.5 + SKIN, 0.0], 1e-4);
    assert_eq!(freed.is_stuck, 0);
    stage.add(ground(10.0).at([0.0, 1.8, 0.0]));
    assert_eq!(slide(&stage, &cube(), [0.0, 0.4, 0.0], [0, 0, 0], Vec3::Y).0.is_stuck, 1);
}

#[test]
fn random_moves_through_clutter_never_end_inside_it() {
    for (seed, part) in (0..).zip([capsule(0.3, 0.6), cuboid([0.6, 1.7, 0.6]), cylinder(0.3, 0.8)]) {
        let (mut stage, mut random) = (Stage::new(), Random::new(seed));
        stage.add(cluttered_level(20, 5, &mut random).0);
        let (mut place, mut motion, mut travelled) = (Point::new(0.0, 5.0, 0.0), Vec3::ZERO, 0.0);
        for step in 0..3000 {
            if step % 20 == 0 {
                motion = random.vector(-0.3, 0.3) - Vec3::Y * 0.15;
            }
            let (moved, _) = slide(&stage, &part, place, if place.y > 5.0 { -Vec3::Y } else { motion }, Vec3::Y);
            (travelled, place) = (travelled + (moved.position - place).length(), moved.position);
            let depths = stage.world.overlap(
                &part.geometry,
                &Pose { position: place, ..Pose::default() },
                &QueryFilter::default(),
            );
            assert!(
                depths.unwrap().iter().all(|hit| hit.distance > -1e-4) && place.y > 0.0,
                "seed {seed}, move {step}"
            );
        }
        assert!(travelled > 200.0);
    }
}

/// A ball's lone point shares a batch with a box's patch, whose grip depends on how it slips.
#[test]
fn very_fast_sliding_gives_the_same_bits_at_every_simd_width() {
    let [scalar, eight] = [1, 8].map(|lanes| {
        let mut stage = Stage::new();
        stage.configure(|def| def.max_simd_lanes = lanes);
        stage.add(ground(4000.0));
        stage.add(cube().at([0.0, 0.5, -5.0]));
        for lane in 0..7 {
            let speed = 130.0 * lane as f32 + 100.0;
            stage.add(sphere(0.5).at([0.0, 0.5, 3.0 * lane as f32]).moving([speed, 0.0, 0.0]));
        }
        stage.run(60);
        stage.world.hash()
    });
    assert_eq!(scalar, eight);
}
