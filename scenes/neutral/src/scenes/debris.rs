//! A burst of eight pieces over a terrain in every step. Each piece is removed four seconds later.

use crate::prelude::*;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

pub const DEBRIS: Scene =
    Scene::new("debris", "Eight pieces a step burst over a mesh, and go four seconds later.", debris).steps(420);

/// Totals over the pieces that have been removed, as each was then.
#[derive(Default)]
struct Removed {
    count: f64,
    under_terrain: f64,
    speed: f64,
}

fn debris(scene: &mut Description) {
    let (burst, life_steps) = scene.sized((8, 240), (1, 32));
    let (reach, height) = scene.sized((20.0, 4.0), (5.0, 1.8));
    (scene.sleep, scene.spare) = (true, burst * life_steps);
    scene.view = Some(View { centre: Vec3::ZERO, radius: 1.2 * reach, yaw: 0.45, pitch: 0.5 });
    scene.add(terrain(scene));

    let removed = Rc::new(RefCell::new(Removed::default()));
    let (mut random, mut live, totals) = (Random::new(6), VecDeque::new(), removed.clone());
    scene.script(move |sim| {
        let step = sim.steps_taken();
        if step >= life_steps {
            for piece in live.drain(..burst) {
                let (p, mut totals) = (sim.position(piece).as_vec3(), totals.borrow_mut());
                totals.count += 1.0;
                totals.under_terrain += f64::from(p.y < terrain_height(p.x, p.z));
                totals.speed += sim.speed(piece);
                sim.remove(piece);
            }
        }
        // A sunflower's spiral keeps each burst clear of those just before it.
        let (sin, cos) = sincosf(GOLDEN_ANGLE * step as f32);
        let radius = reach * (0.1 + 0.9 * (0.137 * step as f32).fract()).sqrt();
        let centre = radius * vec3(cos, 0.0, sin) + height * Vec3::Y;
        let shape = random_shape(&mut random);
        for n in 0..burst {
            let corner = vec3((n & 1) as f32, (n >> 1 & 1) as f32, (n >> 2) as f32) - 0.5;
            let piece = Body::new(shape.clone(), centre + 1.25 * corner).turned(random.rotation());
            live.push_back(sim.add(piece.moving(random.range(2.0, 6.0) * corner, random.vector(-4.0, 4.0))));
        }
    });
    let totals = removed.clone();
    scene.figure("under_terrain", move |_| totals.borrow().under_terrain);
    scene.figure("last_speed_mm_s", move |_| 1e3 * removed.borrow().speed / removed.borrow().count);
}
