//! A frictionless problem, which is what the modulus methods were made for.

use crate::prelude::*;

pub const SCENES: &[Scene] =
    &[Scene::new("ball_pool", "200 frictionless balls settle in a narrow box.", ball_pool).warm_up(240)];

fn ball_pool(stage: &mut Stage) {
    stage.world.set_solver(SOLVER_AMGS).unwrap();
    stage.add(ground(20.0).friction(0.0));
    for quarter in 0..4 {
        let turned = turn(Vec3::Y, 0.5 * PI * quarter as f32);
        stage.add(cuboid([1, 12, 7]).turned(turned).at(turned.rotate(vec3(3.2, 6.0, 0.0))).friction(0.0).fixed());
    }
    stage.glass = stage.bodies[1..].to_vec();
    let mut random = Random::new(5);
    for index in 0..stage.sized(200, 30) {
        let place = vec3((index % 5) as f32 - 2.0, (index / 25) as f32 + 0.5, (index / 5 % 5) as f32 - 2.0) * 1.05;
        stage.add(sphere(random.range(0.4, 0.48)).at(place + random.vector(-0.04, 0.04)).friction(0.0));
    }
}
