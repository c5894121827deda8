//! A net of ball joints.

use crate::prelude::*;

pub const JOINT_GRID: Scene =
    Scene::new("joint_grid", "A sheet of 10,000 spheres and 19,701 ball joints swings down.", joint_grid).steps(200);

fn joint_grid(scene: &mut Description) {
    let side = scene.sized(100, 10);
    for row in 0..side {
        for column in 0..side {
            let p = vec3(centred(column, side), 0.0, row as f32);
            let kind = if row == 0 { Kind::Static } else { Kind::Dynamic };
            let body = scene.add(Body::sphere(0.4, p).kind(kind).group(1));
            if row > 0 {
                scene.ball(body - side, body, p - 0.5 * Vec3::Z);
            }
            if row > 0 && column > 0 {
                scene.ball(body - 1, body, p - 0.5 * Vec3::X);
            }
        }
    }
    scene.worst_figure("worst_gap_mm", 10, |sim| 1e3 * sim.worst_gap());
}
