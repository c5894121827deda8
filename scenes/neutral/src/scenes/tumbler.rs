//! A turning drum with paddles, which keeps mixed shapes falling over each other.

use crate::prelude::*;

pub const TUMBLER: Scene =
    Scene::new("tumbler", "A kinematic drum with paddles turns 1,536 mixed shapes.", tumbler).steps(360);

const SPACING: f32 = 1.25;
const STAVES: usize = 12;
/// Radians a second.
const SPIN: f32 = 0.5;

fn tumbler(scene: &mut Description) {
    // The radius runs from the axis, which is z, to the inner face of a stave.
    let (radius, stave_width, layers) = scene.sized((8.0, 5.0, 16), (4.0, 2.8, 1));
    let length = layers as f32 * SPACING;
    scene.view = Some(View { centre: Vec3::ZERO, radius: 1.6 * radius, yaw: 0.45, pitch: 0.2 });
    for stave in 0..STAVES {
        let turn = Quat::from_rotation_z(stave as f32 * 2.0 * PI / STAVES as f32);
        let part = |size, out: f32| Body::cuboid(size, turn * (out * Vec3::X)).turned(turn).kind(Kind::Kinematic);
        let wall = scene.add(part(vec3(1.0, stave_width, length + 1.0), radius + 0.5).group(1));
        scene.glass.push(wall);
        if stave % 3 == 0 {
            scene.add(part(vec3(1.5, 0.4, length + 1.0), radius - 0.25).group(1));
        }
    }
    let drum = 0..scene.bodies.len();
    for side in [-1.0, 1.0] {
        let cap = Body::cuboid(vec3(20.0, 20.0, 2.0), side * (length / 2.0 + 1.0) * Vec3::Z);
        let cap = scene.add(cap.kind(Kind::Static).group(1));
        scene.glass.push(cap);
    }
    let (mut random, first) = (Random::new(7), scene.bodies.len());
    for n in 0..12 * 12 * layers {
        let p = SPACING * vec3(centred(n % 12, 12), centred(n / 12 % 12, 12), centred(n / 144, layers));
        if p.xy().length() < radius - 0.65 && p.xy().abs().max_element() < radius - 1.65 {
            scene.add(Body::new(random_shape(&mut random), p).turned(random.rotation()));
        }
    }
    let end = scene.bodies.len();

    scene.script(move |sim| {
        let turn = Quat::from_rotation_z(SPIN * DT * (sim.steps_taken() + 1) as f32);
        for part in drum.clone() {
            let way = turn * sim.bodies()[part].pose.p - sim.position(part).as_vec3();
            sim.drive(part, way / DT, SPIN * Vec3::Z);
        }
    });
    let corner = radius / cosf(PI / STAVES as f32);
    let is_inside = move |p: Vec3| p.xy().length() < corner && p.z.abs() < length / 2.0;
    let inside = move |sim: &dyn Simulation| sim.select(first..end, is_inside);
    scene.figure_of("escaped", inside, move |_, inside| (end - first - inside.len()) as f64);
    scene.figure_of("mean_height_m", inside, move |sim, inside| f64::from(radius) + sim.mean_height(inside));
    scene.figure_of("mean_speed_mm_s", inside, |sim, inside| 1e3 * sim.mean_speed(inside));
}
