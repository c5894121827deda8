//! Heavy loads on a settled pile.

use crate::prelude::*;
use dolmen_neutral_scenes::scenes::pile::PILE;

pub const SCENES: &[Scene] = &[
    Scene::new(
        "crate_on_pile",
        "A crate falls on the pile. The case is its mass, in bodies of the pile.",
        crate_on_pile,
    )
    .warm_up(PILE_STEPS)
    .steps(480)
    .cases(&[1.0, 1e3], 1e3),
    Scene::new("ball_on_pile", "A ball on light links swings through a pile. The case is its mass.", ball_on_pile)
        .warm_up(PILE_STEPS)
        .steps(240)
        .cases(&[1e3, 1e4], 1e4),
];

/// The steps in which the pile settles.
const PILE_STEPS: usize = 300;

/// The crate is a cube of 4 m that starts 2 m above the pile.
fn crate_on_pile(stage: &mut Stage) {
    stage.include(PILE.fill);
    let heap: Vec<Body> = stage.dynamic_bodies().collect();
    let mass = stage.case * (heap.iter().map(|&body| stage.mass(body)).sum::<f64>() / heap.len() as f64) as f32;
    let load = stage.add(cuboid([4, 4, 4]).mass(mass).with_body(|body| body.is_enabled = 0).at([0, 20, 0]));
    stage.script(move |stage| {
        if stage.steps_taken == stage.sized(PILE_STEPS, 90) {
            let places = heap.iter().map(|&body| stage.position(body));
            let top = worst(places.filter(|&place| horizontal(place) < 3.0).map(|place| place.y));
            stage.edit_body(load, |body| (body.is_enabled, body.pose.position.y) = (1, top + 4.5));
        }
    });
    stage.figure("crate_height_m", move |stage| stage.position(load).y);
    stage.figure("crate_speed_mm_s", move |stage| 1e3 * stage.speed(load));
}

/// Once the pile has settled, a taut chain of 5 m is let go level, from 3.5 m above it.
fn ball_on_pile(stage: &mut Stage) {
    stage.include(PILE.fill);
    let heap: Vec<Body> = stage.dynamic_bodies().collect();
    stage.script(move |stage| {
        if stage.steps_taken == stage.sized(PILE_STEPS, 90) {
            let pivot = vec3(-3.0, worst(heap.iter().map(|&body| stage.position(body).y)) as f32 + 3.5, 0.0);
            let mut last = WORLD;
            for pin in 0..=10 {
                let place = pivot + Vec3::X * (0.5 * pin as f32);
                let next = stage.add(match pin {
                    10 => sphere(0.5).at(place + Vec3::X * 0.5).mass(stage.case).group(1),
                    _ => cuboid([0.5, 0.1, 0.1]).at(place + Vec3::X * 0.25).mass(1.0).group(1),
                });
                stage.ball(last, next, place);
                last = next;
            }
        }
    });
    stage.worst_figure("worst_stretch_pct", 1, |stage| 100.0 * stage.gaps().sum::<f64>() / 5.0);
}
