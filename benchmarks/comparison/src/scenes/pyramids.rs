use super::prelude::*;

/// Returns the top cube.
pub fn add_pyramid(scene: &mut Scene, base: usize, x: f32, z: f32) -> usize {
    for row in 0..base {
        let count = base - row;
        for i in 0..count {
            scene.add(Body::cube(vec3(x + i as f32 - (count - 1) as f32 / 2.0, row as f32 + 0.5, z)));
        }
    }
    scene.bodies.len() - 1
}

fn judge(run: &Run, scene: Scene, tops: &[usize]) {
    let mut sim = run.start("-", scene);
    sim.advance(run.steps(200));
    sim.report_speed();
    sim.report("top_moved_mm", 1e3 * sim.worst_displacement(tops.iter().copied()));
}

pub fn pyramid(run: &Run) {
    let mut scene = Scene::default();
    scene.add(Body::ground(200.0));
    let top = add_pyramid(&mut scene, 100, 0.0, 0.0);
    judge(run, scene, &[top]);
}

pub fn many_pyramids(run: &Run) {
    let mut scene = Scene::default();
    scene.add(Body::ground(200.0));
    let place = |i: usize| 12.0 * (i as f32 - 6.5);
    let tops: Vec<_> = (0..14 * 14).map(|n| add_pyramid(&mut scene, 10, place(n % 14), place(n / 14))).collect();
    judge(run, scene, &tops);
}
