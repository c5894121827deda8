//! A turning drum with paddles, which keeps mixed shapes falling over each other.

use super::pile::random_shape;
use super::prelude::*;

/// From the axis, which is z, to the inner face of a stave.
const RADIUS: f32 = 8.0;
const LAYERS: usize = 16;
const SPACING: f32 = 1.25;
const LENGTH: f32 = LAYERS as f32 * SPACING;
const STAVES: usize = 12;
/// Radians a second.
const SPIN: f32 = 0.5;

pub fn tumbler(run: &Run) {
    let mut scene = Scene::default();
    for stave in 0..STAVES {
        let turn = Quat::from_rotation_z(stave as f32 * 2.0 * PI / STAVES as f32);
        let part = |size, out: f32| Body::cuboid(size, turn * (out * Vec3::X)).turned(turn).kind(Kind::Kinematic);
        scene.add(part(vec3(1.0, 5.0, LENGTH + 1.0), RADIUS + 0.5).group(1));
        if stave % 3 == 0 {
            scene.add(part(vec3(1.5, 0.4, LENGTH + 1.0), RADIUS - 0.25).group(1));
        }
    }
    let drum = 0..scene.bodies.len();
    for side in [-1.0, 1.0] {
        let cap = Body::cuboid(vec3(20.0, 20.0, 2.0), side * (LENGTH / 2.0 + 1.0) * Vec3::Z);
        scene.add(cap.kind(Kind::Static).group(1));
    }
    let first = scene.bodies.len();
    let mut rng = Rng(7);
    for n in 0..12 * 12 * LAYERS {
        let cell = vec3((n % 12) as f32 - 5.5, (n / 12 % 12) as f32 - 5.5, (n / 144) as f32 - 7.5);
        let p = SPACING * cell;
        if p.xy().length() < RADIUS - 0.65 && p.xy().abs().max_element() < RADIUS - 1.65 {
            scene.add(Body::new(random_shape(&mut rng), p).turned(rng.rotation()));
        }
    }
    let loose = first..scene.bodies.len();
    let mut sim = run.start("-", scene);
    for step in 1..=run.steps(360) {
        let turn = Quat::from_rotation_z(SPIN * DT * step as f32);
        for part in drum.clone() {
            let way = turn * sim.scene.bodies[part].pose.p - sim.position(part);
            sim.drive(part, way / DT, SPIN * Vec3::Z);
        }
        sim.step();
    }
    sim.report_speed();
    let corner = RADIUS / (PI / STAVES as f32).cos();
    let is_inside = |p: Vec3| p.xy().length() < corner && p.z.abs() < LENGTH / 2.0;
    let inside: Vec<_> = loose.clone().filter(|&body| is_inside(sim.position(body))).collect();
    sim.report("escaped", (loose.len() - inside.len()) as f32);
    sim.report("mean_height_m", RADIUS + sim.mean_height(inside.iter().copied()));
    sim.report("mean_speed_mm_s", 1e3 * sim.mean_speed(inside));
}
