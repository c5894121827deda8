//! The hard scenes in motion. Each is left alone for `CALM_STEPS`, and then upset.

use super::overlap::{Solid, deepest};
use crate::prelude::*;
use dolmen_neutral_scenes::scenes::chains::WRECKING_BALL;
use dolmen_neutral_scenes::scenes::stacks::{CAPSTONE, HEAVY_ON_LIGHT, TOWER};

pub const CALM_STEPS: usize = 60;

pub const SCENES: &[Scene] = &[
    Scene::new("tower_rocked", "The top of a tower is pushed, and it rocks. The case is its height.", |stage| {
        push_tower(stage, 0.1)
    })
    .steps(600)
    .cases(&[20.0, 100.0], 100.0),
    Scene::new("tower_toppled", "The top of a tower is pushed, and it falls. The case is its height.", |stage| {
        push_tower(stage, 3.0)
    })
    .steps(1200)
    .cases(&[20.0, 100.0], 100.0),
    Scene::new("heavy_dropped", "A heavy cube falls 2 m onto a light one. The case is their mass ratio.", drop_heavy)
        .cases(&[1e1, 1e3, 1e6], 1e6),
    Scene::new("capstone_struck", "A ram knocks an upright from under a slab. The case is their mass ratio.", strike)
        .cases(&[1e1, 1e3, 1e6], 1e6),
    Scene::new("capstone_pulled", "An upright vanishes from under a slab. The case is their mass ratio.", pull)
        .cases(&[1e1, 1e3, 1e6], 1e6),
    Scene::new("ball_into_wall", "The wrecking ball swings into a wall of cubes. The case is its mass.", hit_wall)
        .steps(480)
        .cases(&[1e3, 1e4], 1e4),
];

/// Calls `upset` once the calm is over. From then on, energy may only fall.
fn judge(stage: &mut Stage, solids: Vec<Solid>, upset: impl Fn(&mut Stage) + 'static) {
    stage.script(move |stage| {
        if stage.steps_taken == CALM_STEPS {
            upset(stage);
        }
    });
    stage.worst_figure("worst_overlap_mm", 1, move |stage| 1e3 * deepest(stage, &solids));
    // The most that the energy has risen from its lowest, as a height for the whole mass. Speeds lag positions by up
    // to a quarter of a step, so an ideal swing's energy seems to change by as much as that lag in its height.
    let mass: f64 = stage.dynamic_bodies().map(|body| stage.mass(body)).sum();
    let (mut lowest, mut gain) = (f64::INFINITY, 0.0);
    stage.sampled_figure("worst_gain_mm", 1, move |stage| {
        if stage.steps_taken > CALM_STEPS {
            let height = 1e3 * stage.energy() / (GRAVITY * mass);
            let lag = 1e3 * 0.25 * f64::from(stage.step_length) * stage.momentum().y.abs() / mass;
            (lowest, gain) = (smaller(height + lag, lowest), worse(gain, height - lag - lowest));
        }
        gain
    });
}

/// The upper fifth gets this speed.
fn push_tower(stage: &mut Stage, speed: f32) {
    stage.include(TOWER.fill);
    let mut solids = vec![Solid::cuboid(stage.bodies[0], [400, 2, 400])];
    solids.extend(stage.bodies[1..].iter().map(|&body| Solid::cuboid(body, [1, 1, 1])));
    judge(stage, solids, move |stage| {
        for body in stage.bodies.clone().into_iter().rev().take(stage.bodies.len() / 5) {
            stage.set_velocity(body, vec3(0.96, 0.0, 0.28) * speed, Vec3::ZERO);
        }
    });
}

fn drop_heavy(stage: &mut Stage) {
    stage.include(HEAVY_ON_LIGHT.fill);
    let [floor, light, heavy] = stage.bodies[..] else { unreachable!() };
    let solids =
        vec![Solid::cuboid(floor, [40, 2, 40]), Solid::cuboid(light, [1, 1, 1]), Solid::cuboid(heavy, [1, 1, 1])];
    judge(stage, solids, move |stage| {
        let raised = Pose { position: Point::new(0.0, 3.5, 0.0), ..stage.start(heavy) };
        stage.world.set_pose(heavy, &raised).unwrap();
    });
}

fn capstone_solids(stage: &mut Stage) -> Vec<Solid> {
    stage.include(CAPSTONE.fill);
    let [floor, first, second, lone, slab] = stage.bodies[..] else { unreachable!() };
    let mut solids = vec![Solid::cuboid(floor, [40, 2, 40]), Solid::cuboid(slab, [4.0, 0.5, 2.0])];
    solids.extend([first, second, lone].map(|body| Solid::cuboid(body, [0.4, 1.5, 0.4])));
    solids
}

/// The ram is as heavy as the slab, since the friction that it must overcome is in proportion to that.
fn strike(stage: &mut Stage) {
    let mut solids = capstone_solids(stage);
    let (lone, mass) = (stage.bodies[3], stage.mass(stage.bodies[4]) as f32);
    let ram = cuboid([0.6, 0.6, 1.0]).mass(mass).at([1.5, 0.5, -1.0]).with_body(|body| body.is_enabled = 0);
    let ram = stage.add(ram);
    solids.push(Solid::cuboid(ram, [0.6, 0.6, 1.0]));
    stage.figure("upright_moved_m", move |stage| stage.displacement(lone).length());
    judge(stage, solids, move |stage| {
        stage.edit_body(ram, |body| body.is_enabled = 1);
        stage.set_velocity(ram, [0, 0, 8], Vec3::ZERO);
    });
}

/// The upright is moved clear and thrown, so that the slab loses its support all at once.
fn pull(stage: &mut Stage) {
    let solids = capstone_solids(stage);
    let lone = stage.bodies[3];
    judge(stage, solids, move |stage| {
        let clear = Pose { position: Point::new(2.3, 0.75, 0.0), ..stage.start(lone) };
        stage.world.set_pose(lone, &clear).unwrap();
        stage.set_velocity(lone, [5, 0, 1], Vec3::ZERO);
    });
}

fn hit_wall(stage: &mut Stage) {
    stage.include(WRECKING_BALL.fill);
    stage.view = Some(View::around([0, -12, 0], 9.0).from(0.7, 0.15));
    let ball = Solid::ball(stage.bodies[31], 0.5);
    let mut solids = vec![ball, Solid::cuboid(stage.add(ground(400.0).at([0, -18, 0])), [400, 2, 400])];
    for (row, column) in (0..5).flat_map(|row| (0..5).map(move |column| (row as f32, column as f32))) {
        let brick = cube().density(200.0).at([-1.0, row - 16.5, column - 1.8]);
        solids.push(Solid::cuboid(stage.add(brick), [1, 1, 1]));
    }
    judge(stage, solids, |_| ());
}
