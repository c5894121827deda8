use super::prelude::*;

pub fn arch(run: &Run) {
    let mut scene = Scene::default();
    scene.add(Body::ground(40.0));
    let spoke = |i: f32| vec3((i * PI / 15.0).cos(), (i * PI / 15.0).sin(), 0.0);
    for i in (0..15).map(|i| i as f32) {
        let centre = 4.4 * spoke(i + 0.5);
        let corner =
            |n: usize| [4.0, 4.8][n / 2 % 2] * spoke(i + (n / 4) as f32) + [-0.5, 0.5][n % 2] * Vec3::Z - centre;
        scene.add(Body::new(Shape::Hull { points: (0..8).map(corner).collect() }, centre));
    }
    let keystone = 8;
    let mut sim = run.start("-", scene);
    sim.advance(run.steps(1200));
    sim.report("keystone_drop_mm", -1e3 * sim.displacement(keystone).y);
    sim.report("keystone_drift_mm", 1e3 * sim.displacement(keystone).xz().length());
    sim.verdict("stands", sim.displacement(keystone).length() < 0.1);
    sim.report_cost();
}

pub fn cards(run: &Run) {
    const THICKNESS: f32 = 0.02;
    let lean = 20_f32.to_radians();
    // Width and height of a leaning card, 1 m long.
    let (width, height) = (lean.sin() + THICKNESS * lean.cos(), lean.cos() + THICKNESS * lean.sin());
    let mut scene = Scene::default();
    scene.add(Body::ground(40.0));
    for storey in 0..5 {
        let (pairs, floor) = (5 - storey, storey as f32 * (height + THICKNESS));
        for pair in 0..pairs {
            let x = 0.8 * (pair as f32 - (pairs - 1) as f32 / 2.0);
            for side in [-1.0, 1.0] {
                let card =
                    Body::cuboid(vec3(THICKNESS, 1.0, 0.7), vec3(x + side * width / 2.0, floor + height / 2.0, 0.0));
                scene.add(card.turned(Quat::from_rotation_z(side * lean)));
            }
        }
        if pairs > 1 {
            let length = 0.8 * (pairs - 1) as f32 + 0.2;
            scene.add(Body::cuboid(vec3(length, THICKNESS, 0.7), (floor + height + THICKNESS / 2.0) * Vec3::Y));
        }
    }
    let mut sim = run.start("-", scene);
    sim.advance(run.steps(1200));
    let moved = sim.worst_displacement(1..sim.scene.bodies.len());
    sim.report("worst_moved_mm", 1e3 * moved);
    sim.verdict("stands", moved < 0.1);
    sim.report_cost();
}
