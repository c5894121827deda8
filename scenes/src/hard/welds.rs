//! Builds of many welded parts.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("welded_build", "2,000 cubes, each welded to its neighbours, skid and turn on ice.", welded),
    Scene::new("one_body_build", "The same cubes as the colliders of one body.", one_body),
];

const SIZE: f32 = 0.5;

fn counts(stage: &Stage) -> [usize; 3] {
    stage.sized([20, 10, 10], [6, 3, 3])
}

/// The centres of a block of cubes that rests on y = 0, runs along x from the origin and is centred in z.
fn centres([long, high, deep]: [usize; 3], size: f32) -> impl Iterator<Item = Vec3> {
    (0..long * high * deep).map(move |index| {
        let [x, y, z] = [index % long, index / long % high, index / (long * high)].map(|place| place as f32 + 0.5);
        vec3(x, y, z - 0.5 * deep as f32) * size
    })
}

/// Adds such a block, with a weld in each face that two cubes share.
pub fn add_welded_block(stage: &mut Stage, counts: [usize; 3], size: f32) -> Vec<Body> {
    let brick = cuboid([size; 3]);
    let parts: Vec<Body> = centres(counts, size).map(|centre| stage.add(brick.clone().at(centre))).collect();
    for (index, centre) in centres(counts, size).enumerate() {
        let strides = [1, counts[0], counts[0] * counts[1]];
        for (axis, direction) in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().enumerate() {
            if !(index / strides[axis]).is_multiple_of(counts[axis]) {
                stage.weld(parts[index - strides[axis]], parts[index], centre - direction * (0.5 * size));
            }
        }
    }
    parts
}

fn launch(stage: &mut Stage, body: Body) {
    let (spin, centre) = (vec3(0.0, 0.3, 0.0), stage.world.centre_of_mass(body).unwrap().to_f32());
    stage.set_velocity(body, vec3(3.0, 0.0, 0.0) + spin.cross(centre), spin);
}

fn welded(stage: &mut Stage) {
    stage.add(ground(400.0).friction(0.001));
    for part in add_welded_block(stage, counts(stage), SIZE) {
        launch(stage, part);
    }
    for weld in stage.joints.clone() {
        stage.edit_joint(weld, |def| def.break_force = 1e8);
    }
    stage.figure("gap_mm", |stage| 1e3 * stage.worst_gap());
}

fn one_body(stage: &mut Stage) {
    stage.add(ground(400.0).friction(0.001));
    let (body, brick) = (stage.add_body(&BodyDef::default()), cuboid([SIZE; 3]));
    for centre in centres(counts(stage), SIZE) {
        stage.attach(body, brick.clone().at(centre));
    }
    launch(stage, body);
    stage.figure("speed_m_s", move |stage| stage.speed(body));
}
