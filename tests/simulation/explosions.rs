//! Explosions, against the areas that bodies show to them.

use crate::support::*;
use dolmen_scenes::prelude::*;

fn explode(stage: &mut Stage, place: impl Xyz, change: impl FnOnce(&mut ExplosionDef)) {
    let mut def = ExplosionDef::default();
    def.position = place.point();
    change(&mut def);
    stage.world.apply_explosion(&def).unwrap();
}

#[test]
fn a_small_body_gets_the_impulse_of_its_area_at_its_distance() {
    // Each with its area as seen along z.
    let edgewise = cuboid([0.1, 0.2, 0.1]).turned(turn(Vec3::Y, PI / 4.0));
    for (part, area) in
        [(cuboid([0.1, 0.2, 0.01]), 0.02), (edgewise, 0.02 * 2.0_f64.sqrt()), (sphere(0.05), 0.0025 * f64::from(PI))]
    {
        for (distance, falloff) in [(6.0, 1.0), (10.0, 2.0), (15.0, 0.0)] {
            let mut stage = Stage::new();
            let body = stage.add(part.clone().mass(1.0).at([1e6, 0.0, distance]));
            explode(&mut stage, [1e6, 0.0, 0.0], |def| (def.radius, def.falloff) = (20.0, falloff as f32));
            let speed = 2000.0 * area * libm::pow(1.0 - distance / 20.0, falloff);
            assert_close(stage.velocity(body), [0.0, 0.0, speed], 0.04 * speed);
        }
    }
}

#[test]
fn a_wide_wall_gets_the_integral_over_the_disc_that_is_in_reach() {
    let mut stage = Stage::new();
    let wall = stage.add(cuboid([30.0, 30.0, 0.2]).at([1.0, 0.0, 2.1]));
    explode(&mut stage, [0, 0, 0], |_| {});
    // Rings at distance r from the centre have the area 2π r dr, are seen at a cosine of h / r, and push along it.
    let impulse = 2000.0 * 2.0 * f64::from(PI) * 4.0 * (libm::log(5.0 / 2.0) - 3.0 / 5.0);
    assert_close(stage.momentum(), [0.0, 0.0, impulse], 0.01 * impulse);
    assert_close(stage.spin_momentum(wall), [0.0, impulse, 0.0], 0.02 * impulse);
}

#[test]
fn the_level_shields_and_other_bodies_do_not() {
    for shield_mask in [u64::MAX, 0] {
        let mut stage = Stage::new();
        stage.add(ground(20.0));
        stage.add(cuboid([2.0, 2.0, 0.01]).at([0, 1, 1]).fixed());
        let [hidden, near, behind, far] =
            [2.0, -1.0, -2.0, -5.3].map(|z| stage.add(cuboid([0.5; 3]).at([0.0, 0.25, z])));
        explode(&mut stage, [0, 0, 0], |def| def.shield_mask = shield_mask);
        assert!(stage.speed(near) > stage.speed(behind) && stage.velocity(behind).z < -1.0 && stage.speed(far) == 0.0);
        assert_share(stage.speed(hidden), if shield_mask == 0 { stage.speed(behind) } else { 0.0 }, 1e-3);
    }
}

#[test]
fn half_cover_takes_half_of_the_blast() {
    let mut stage = Stage::new();
    stage.add(cuboid([4.0, 2.0, 0.02]).at([0, -1, 3]).fixed());
    let [covered, open] = [5, -5].map(|z| stage.add(cuboid([1.0, 1.0, 0.1]).at([0, 0, z])));
    explode(&mut stage, [0, 0, 0], |def| def.radius = 10.0);
    assert_share(stage.speed(covered), 0.5 * stage.speed(open), 0.1);
}

#[test]
fn a_blast_on_a_face_or_inside_a_body_still_throws_it_and_paper_is_capped() {
    for depth in [0.0, 0.1] {
        let mut stage = Stage::new();
        let body = stage.add(cube().mass(100.0).at([0.5 - depth, 0.0, 0.0]));
        let paper = stage.add(cuboid([0.2, 0.3, 1e-4]).at([0, 0, -2]));
        explode(&mut stage, [0, 0, 0], |_| {});
        assert_close(stage.velocity(body), [17.0, 0.0, 0.0], 2.0);
        assert_share(stage.speed(paper), 100.0, 1e-4);
    }
}

#[test]
fn it_wakes_what_it_strikes_and_knocks_a_character_back() {
    let mut stage = Stage::new();
    stage.enable_sleep();
    stage.add(ground(40.0));
    let (body, character) = (
        stage.add(cube().mass(100.0).at([2.0, 0.5, 0.0])),
        dolmen_scenes::features::characters::add_character(&mut stage, [-2, 0, 0]),
    );
    stage.run_for(2.0);
    assert!(!stage.is_awake(body) && !stage.is_awake(character));
    explode(&mut stage, [0.0, 0.5, 0.0], |def| def.impulse_per_area = 800.0);
    stage.run_for(1.0);
    assert!(stage.position(body).x > 3.0 && stage.position(character).x < -3.0);
}
