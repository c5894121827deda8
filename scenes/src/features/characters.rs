//! Characters.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new(
        "character",
        "A character takes stairs, a turntable, crates and a seesaw. Steer it with the keys.",
        course,
    )
    .steps(600),
    Scene::new("crowd", "1,000 characters wander through a cluttered mesh level.", crowd).warm_up(60),
    Scene::new(
        "doorway",
        "Twenty characters press through a door of 1 m. The case is their separation speed.",
        doorway,
    )
    .steps(900)
    .cases(&[0.0, 1.0], 1.0),
];

/// A character with the default settings, and its feet at `place`.
pub fn add_character(stage: &mut Stage, place: impl Xyz) -> Body {
    let pose = Pose { position: place.point(), rotation: Quat::IDENTITY };
    let body = stage.world.add_character(&CharacterDef::default(), &pose).unwrap();
    stage.adopt(body)
}

/// Changes what a character tries to do.
pub fn steer(stage: &mut Stage, character: Body, change: impl FnOnce(&mut CharacterInput)) {
    let mut input = stage.world.character_input(character).unwrap();
    change(&mut input);
    stage.world.set_character_input(character, &input).unwrap();
}

/// The floor of a [`cluttered_level`] at its vertices.
pub fn floor_height(x: f32, z: f32) -> f32 {
    0.4 * libm::sinf(0.5 * x) * libm::cosf(0.4 * z)
}

/// A box of a level: its pose and its full edge lengths.
pub type Block = (Pose, Vec3);

/// One mesh: a rolling floor of 1 m cells, `side` of them each way, with a wall around it and a box for every `spacing`
/// square metres. The boxes make steps, ramps, posts, overhangs and wedges, and cut through each other.
pub fn cluttered_level(side: u32, spacing: u32, random: &mut Random) -> (Part, Vec<Block>) {
    let (half, mut blocks) = (0.5 * side as f32, Vec::new());
    for wall in 0..4 {
        let rotation = turn(Vec3::Y, wall as f32 * PI / 2.0);
        let position = rotation.rotate(vec3(half - 0.75, 5.0, 0.0)).point();
        blocks.push((Pose { position, rotation }, vec3(0.5, 14.0, 2.0 * half)));
    }
    for _ in 0..side * side / spacing {
        let (x, z) = (random.range(-half, half), random.range(-half, half));
        let (yaw, size) = (turn(Vec3::Y, random.range(0.0, PI)), random.vector(0.3, 2.0));
        let (height, size, rotation) = match random.below(5) {
            0 => (0.0, vec3(size.x, 0.5 * size.y, size.z), yaw),
            1 => (0.0, vec3(2.5, 0.1, size.z), yaw * turn(Vec3::Z, random.range(0.2, 1.3))),
            2 => (1.0, vec3(0.1 * size.x, 3.0, 0.5 * size.z), yaw),
            3 => (random.range(1.3, 2.2), vec3(size.x, 0.2, size.z), yaw * turn(Vec3::Z, random.range(0.0, 0.5))),
            _ => (0.1, size * 0.7, random.rotation()),
        };
        blocks.push((Pose { position: [x, floor_height(x, z) + height, z].point(), rotation }, size));
    }

    let (mut points, mut triangles) = terrain_mesh(side, 1.0, floor_height);
    for (pose, size) in &blocks {
        let first = points.len() as u32;
        points.extend(corners(*size).map(|corner| pose.to_world(corner).to_f32()));
        for face in [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]] {
            let [a, b, c, d] = face.map(|corner| first + corner);
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    (shape(Geometry::mesh(&points, &triangles, 0)).fixed(), blocks)
}

fn course(stage: &mut Stage) {
    stage.add(ground(60.0));
    for stair in 0..4 {
        let (height, start) = (0.25 * (stair + 1) as f32, 2.0 + 0.4 * stair as f32);
        stage.add(cuboid([5.0 - start, height, 3.0]).at([0.5 * (5.0 + start), 0.5 * height, 0.0]).fixed());
    }
    stage.add(cuboid([3.0, 0.2, 3.0]).at([6.3, 0.42, 0.0]).turned(turn(Vec3::Z, -0.35)).fixed());
    stage.add(cuboid([4.0, 0.1, 1.6]).mass(40.0).at([11.0, 0.33, 0.0]).turned(turn(Vec3::Z, 0.14)));
    stage.add(cuboid([0.1, 0.28, 1.6]).at([11.1, 0.14, 0.0]).fixed());
    for crate_ in 0..6 {
        let place = [16.0, 0.3 + 0.6 * (crate_ / 3) as f32, 0.62 * (crate_ % 3) as f32 - 0.62];
        stage.add(cuboid([0.6; 3]).mass(10.0).at(place));
    }
    stage.add(shape(Geometry::cylinder(2.0, 0.1)).at([3.0, 0.1, -5.0]).kinematic().spinning([0.0, 0.8, 0.0]));
    stage.add(cuboid([3.0, 0.2, 2.0]).at([3.0, 1.5, 4.0]).fixed());
    stage.add(cuboid([4.0, 0.2, 3.0]).at([9.0, 1.4, -5.0]).turned(turn(Vec3::Z, 0.95)).fixed());
    add_character(stage, [8, 0, 4]);

    let character = add_character(stage, [0, 0, 0]);
    stage.view = Some(View::following(character, 5.0).from(-0.5, 0.45));
    stage.figure("distance_m", move |stage| horizontal(stage.position(character)));
    stage.script(move |stage| {
        let keys = stage.keys.unwrap_or(Keys { heading: Vec3::X * 0.5, ..Keys::default() });
        steer(stage, character, |input| {
            input.velocity = keys.heading * if keys.crouch { 1.5 } else { 4.0 };
            (input.jump_speed, input.is_crouching) = (if keys.action { 4.5 } else { 0.0 }, keys.crouch.into());
        });
    });
}

fn crowd(stage: &mut Stage) {
    let (count, side, mut random) = (stage.sized(1000, 25), stage.sized(100, 20), Random::new(7));
    let level = stage.add(cluttered_level(side, 10, &mut random).0);
    stage.glass.push(level);
    let (row, width) = ((count as f32).sqrt().ceil() as usize, side as f32 - 4.0);
    let place = |index: usize| width * ((index as f32 + 0.5) / row as f32 - 0.5);
    let crowd: Vec<Body> = (0..count).map(|n| add_character(stage, [place(n % row), 3.0, place(n / row)])).collect();
    stage.script(move |stage| {
        for (index, &character) in crowd.iter().enumerate() {
            if stage.steps_taken == 0 || (stage.steps_taken + index).is_multiple_of(90) {
                let velocity = turn(Vec3::Y, random.range(-PI, PI)).rotate(Vec3::X) * random.range(1.0, 5.0);
                steer(stage, character, |input| input.velocity = velocity);
            }
        }
    });
}

fn doorway(stage: &mut Stage) {
    stage.add(ground(40.0));
    for side in [-1.0, 1.0] {
        stage.add(cuboid([8.0, 2.2, 0.3]).at([4.5 * side, 1.1, 0.0]).fixed());
    }
    let place = |n: usize| [0.8 * (n % 5) as f32 - 1.6, 0.0, -2.0 - 0.8 * (n / 5) as f32];
    let crowd: Vec<Body> = (0..20).map(|n| add_character(stage, place(n))).collect();
    for &character in &crowd {
        let mut def = stage.world.character_def(character).unwrap();
        def.separation_speed = stage.case;
        stage.world.set_character_def(character, &def).unwrap();
    }
    stage.view = Some(View::around([0, 1, 0], 6.0).from(0.6, 0.7));
    let walkers = crowd.clone();
    stage.figure("through", move |stage| {
        crowd.iter().filter(|&&character| stage.position(character).z > 0.5).count() as f64
    });
    stage.script(move |stage| {
        for (n, &character) in walkers.iter().enumerate() {
            let (here, [x, _, z]) = (stage.position(character).to_f32(), place(n));
            let way =
                if here.z < 0.5 { vec3(0.0, 0.0, 0.8) } else { vec3(x, 0.0, 9.0 + z) } - vec3(here.x, 0.0, here.z);
            steer(stage, character, |input| {
                input.velocity = if way.length() > 0.1 { way.normalized() * 2.0 } else { Vec3::ZERO }
            });
        }
    });
}
