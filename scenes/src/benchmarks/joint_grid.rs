//! A net of ball joints.

use crate::prelude::*;

pub const SCENES: &[Scene] =
    &[Scene::new("joint_grid", "A sheet of 10,000 spheres and 19,701 ball joints swings down.", joint_grid).steps(200)];

fn joint_grid(stage: &mut Stage) {
    let (side, knot) = (stage.sized(100, 10), sphere(0.4).group(1));
    for row in 0..side {
        for column in 0..side {
            let (at, index) = (vec3(column as f32 - (side - 1) as f32 / 2.0, 0.0, row as f32), stage.bodies.len());
            let body = stage.add(knot.clone().at(at).kind(if row == 0 { BODY_STATIC } else { BODY_DYNAMIC }));
            if row > 0 {
                stage.ball(stage.bodies[index - side], body, at - Vec3::Z * 0.5);
            }
            if row > 0 && column > 0 {
                stage.ball(stage.bodies[index - 1], body, at - Vec3::X * 0.5);
            }
        }
    }
    stage.worst_figure("worst_gap_mm", 10, |stage| 1e3 * stage.worst_gap());
}
