//! The eight cases of figure 2 in Silcowitz, Niebe and Erleben's paper on PGS-SM, built from its caption.

use super::{column, judge_stillness, pyramid};
use crate::prelude::*;

/// In the figure's order. The gears come to rest in their warm-up.
pub const SCENES: &[Scene] = &[
    Scene::new("snake", "A snake of boxes, arched by the limits of its hinges.", |stage| _ = snake(stage)),
    Scene::new("loaded_snake", "A heavy box on the arched snake.", loaded_snake),
    Scene::new("large_stack", "Twenty equal cubes in a column.", large_stack),
    Scene::new("heavy_on_small", "A heavy box on four small ones.", heavy_on_small),
    Scene::new("boxes_on_slope", "A pyramid that friction holds on a slope.", boxes_on_slope),
    Scene::new("few_gears", "A pyramid of six gears.", |stage| gears(stage, 3)).warm_up(150),
    Scene::new("many_gears", "A pyramid of 21 gears.", |stage| gears(stage, stage.sized(6, 2))).warm_up(150),
    Scene::new("leaning_boxes", "Storeys of boxes that lean on each other, and stand by friction.", leaning_boxes),
];

fn begin(stage: &mut Stage) {
    stage.world.set_solver(SOLVER_PGS_SM).unwrap();
    stage.add(ground(60.0));
    judge_stillness(stage);
}

/// Returns the height of its back.
fn snake(stage: &mut Stage) -> f32 {
    const LINKS: usize = 11;
    const BEND: f32 = 0.2;
    const SIZE: Vec3 = vec3(0.8, 0.3, 0.8);
    begin(stage);
    let heading = |link: usize| turn(Vec3::Z, BEND * ((LINKS / 2) as f32 - link as f32));
    let span: f32 = (0..LINKS).map(|link| heading(link).rotate(Vec3::X * SIZE.x).x).sum();
    let mut pin = vec3(-0.5 * span, heading(0).rotate(Vec3::Y * (0.5 * SIZE.y)).y, 0.0);
    let (mut before, mut back) = (None, 0.0);
    for link in 0..LINKS {
        let along = heading(link).rotate(Vec3::X * SIZE.x);
        let body = stage.add(cuboid(SIZE).at(pin + along * 0.5).turned(heading(link)));
        if let Some(before) = before.replace(body) {
            let hinge = stage.hinge(before, body, pin, Vec3::Z);
            stage.limit_hinge(hinge, -2.0 * BEND, 0.0);
        }
        back = if link == LINKS / 2 { pin.y + 0.5 * SIZE.y } else { back };
        pin += along;
    }
    back
}

fn loaded_snake(stage: &mut Stage) {
    let back = snake(stage);
    stage.add(cuboid([0.7, 0.7, 0.7]).at(Vec3::Y * (back + 0.35)).mass(20_000.0));
}

fn large_stack(stage: &mut Stage) {
    begin(stage);
    column(stage, 20, 1.0);
}

fn heavy_on_small(stage: &mut Stage) {
    begin(stage);
    for [x, z] in [[-0.7, -0.6], [0.6, -0.7], [0.7, 0.6], [-0.6, 0.7]] {
        stage.add(cuboid([0.4, 0.4, 0.4]).at([x, 0.2, z]));
    }
    stage.add(cuboid([2, 2, 2]).at([0.0, 1.4, 0.0]).density(8000.0));
}

fn boxes_on_slope(stage: &mut Stage) {
    let (tilt, size) = (turn(Vec3::Z, 0.4), vec3(1.0, 0.4, 1.0));
    stage.world.set_solver(SOLVER_PGS_SM).unwrap();
    stage.add(ground(60.0).at(tilt.rotate(-Vec3::Y)).turned(tilt));
    judge_stillness(stage);
    pyramid(stage, 4, &cuboid(size), size, tilt);
}

/// A hub of radius 0.4 and eight teeth that reach to 0.52, around z.
fn gear() -> Part {
    let around = |index: usize, count: usize| turn(Vec3::Z, 2.0 * PI * index as f32 / count as f32);
    let rim = (0..8).flat_map(|corner| [-0.4, 0.4].map(|z| around(2 * corner + 1, 16).rotate(vec3(0.4, 0.0, z))));
    let hub = (hull(&rim.collect::<Vec<_>>()).geometry, Frame::IDENTITY);
    let tooth = cuboid([0.16, 0.12, 0.8]).geometry;
    let teeth = (0..8).map(|index| around(index, 8));
    let teeth = teeth.map(|rotation| (tooth.clone(), Frame { position: rotation.rotate(Vec3::X * 0.44), rotation }));
    let children = teeth.chain([hub]).map(|(geometry, frame)| Child { geometry, frame, material: NO_MATERIAL });
    shape(Geometry::compound(&children.collect::<Vec<_>>()))
}

fn gears(stage: &mut Stage, base: usize) {
    const PITCH: f32 = 1.06;
    begin(stage);
    for side in [-1.0, 1.0] {
        stage.add(cuboid([1.0, 0.8, 2.0]).at([side * (0.5 * PITCH * base as f32 + 0.5), 0.4, 0.0]).fixed());
    }
    let (gear, mut random) = (gear(), Random::new(2));
    for (row, index) in (0..base).flat_map(|row| (0..base - row).map(move |index| (row, index))) {
        let place = vec3(index as f32 - 0.5 * (base - row - 1) as f32, 0.5 + 0.87 * row as f32, 0.0) * PITCH;
        stage.add(gear.clone().at(place).turned(turn(Vec3::Z, random.range(0.0, PI))));
    }
}

fn leaning_boxes(stage: &mut Stage) {
    const SIZE: Vec3 = vec3(0.15, 1.0, 0.8);
    const LEAN: f32 = 0.35;
    begin(stage);
    let (sin, cos) = libm::sincosf(LEAN);
    let (width, height, storeys) = (SIZE.y * sin + SIZE.x * cos, SIZE.y * cos + SIZE.x * sin, stage.sized(7, 3));
    for storey in 0..storeys {
        let (pairs, floor) = (storeys - storey, storey as f32 * (height + SIZE.x));
        for (pair, side) in (0..pairs).flat_map(|pair| [(pair, -1.0), (pair, 1.0)]) {
            let x = 1.1 * (pair as f32 - 0.5 * (pairs - 1) as f32) + 0.5 * side * width;
            stage.add(cuboid(SIZE).at([x, floor + 0.5 * height, 0.0]).turned(turn(Vec3::Z, side * LEAN)));
        }
        let deck = cuboid([1.1 * pairs as f32 - 0.4, SIZE.x, SIZE.z]);
        stage.add(deck.at(Vec3::Y * (floor + height + 0.5 * SIZE.x)));
    }
}
