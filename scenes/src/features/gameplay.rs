//! What a game scripts: triggers, shots, belts and platforms.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new(
        "triggers",
        "Crates ride a belt. A sensor lifts a gate while one is near, and a pad launches them.",
        triggers,
    )
    .steps(900),
    Scene::new(
        "shooting_range",
        "Bullets at 400 m/s pass through slits, topple thin targets and ricochet.",
        shooting_range,
    ),
    Scene::new("seams", "Frictionless shapes glide over separate tiles, until a real step stops them.", seams),
    Scene::new("one_way", "A bouncing pad throws balls up through platforms that hold them from above.", one_way),
    Scene::new("rolling_resistance", "Balls with rising resistance to rolling stop sooner.", rolling_resistance)
        .steps(600),
];

fn triggers(stage: &mut Stage) {
    stage.add(ground(60.0));
    stage.define_material(0, |belt| belt.surface_velocity = vec3(2.0, 0.0, 0.0));
    stage.add(cuboid([24.0, 0.4, 2.0]).at([-4.0, 0.2, 0.0]).fixed().material(0));
    let gate = stage.add(cuboid([0.2, 1.6, 2.0]).at([0.0, 1.25, 0.0]).kinematic());
    let [porch, pad] = [(-0.8, 3.2), (6.0, 0.6)].map(|(x, length)| {
        stage.add(cuboid([length, 0.8, 2.0]).at([x, 0.82, 0.0]).fixed().flags(COLLIDER_SENSOR).group(1))
    });
    stage.edit_collider(gate, |def| def.category = 2);
    stage.glass.extend([porch, pad]);
    for n in 0..3 {
        stage.add(cuboid([0.6, 0.6, 0.6]).at([-4.0 - 5.5 * f64::from(n), 0.7, 0.0]));
    }
    stage.script(move |stage| {
        let is_near = stage.world.sensor_overlaps(stage.collider(porch)).unwrap().next().is_some();
        let mut pose = stage.pose(gate);
        pose.position.y += 0.15 * (if is_near { 2.5 } else { 1.25 } - pose.position.y);
        stage.world.set_target_pose(gate, &pose).unwrap();
        for event in stage.world.events().to_vec() {
            if event.kind == EVENT_SENSOR_ENTER && event.body_a == pad {
                stage.set_velocity(event.body_b, [3, 7, 0], [0, 0, -4]);
            }
        }
    });
}

fn shooting_range(stage: &mut Stage) {
    stage.add(ground(60.0));
    stage.add(cuboid([0.01, 6.0, 14.0]).at([8, 3, 0]).fixed().restitution(0.05));
    for lane in 0..=8 {
        let z = f64::from(lane) - 4.0;
        stage.add(cuboid([0.1, 1.6, 0.88]).at([-2.0, 0.8, z - 0.5]).fixed());
        stage.add(cuboid([0.06, 1.5, 0.6]).at([3.0, 0.75, z]));
    }
    stage.view = Some(crate::View::around([2, 1, 0], 8.0).from(-0.9, 0.4));
    stage.script(|stage| {
        let (shot, phase) = (stage.steps_taken / 20, stage.steps_taken % 20);
        if shot < 8 && phase == 10 {
            stage.add(sphere(0.05).at([-12.0, 1.3, shot as f64 - 4.0]).moving([400, 0, 0]).bullet());
        }
    });
}

fn seams(stage: &mut Stage) {
    let tile = cube().fixed();
    for n in 0..100 {
        let (x, z) = (n / 4, n % 4);
        stage.add(tile.clone().at([f64::from(x - 12), if x == 24 { -0.2 } else { -0.5 }, f64::from(z) - 1.5]));
    }
    let shapes = [sphere(0.25), cuboid([0.5, 0.5, 0.5]), capsule(0.25, 0.2).turned(turn(Vec3::Z, PI / 2.0))];
    for (z, shape) in [-1.0, 0.0, 1.0].into_iter().zip(shapes) {
        let slider = stage.add(shape.at([-12.0, 0.25, z]).moving([5, 0, 0]).friction(0.0));
        stage.view = Some(View::following(slider, 3.5));
    }
}

fn one_way(stage: &mut Stage) {
    stage.define_material(0, |platform| platform.one_way = Vec3::Y);
    stage.add(ground(30.0).restitution(1.0));
    for level in 1..=4 {
        let (x, y) = (2.0 * f64::from(level) - 5.0, 1.5 * f64::from(level));
        stage.add(cuboid([1.8, 0.2, 2.0]).at([x, y, 0.0]).fixed().material(0));
        stage.add(sphere(0.3).at([x, 0.8, 0.0]).moving([0.0, -(2.0 * GRAVITY * (y + 0.5)).sqrt(), 0.0]));
    }
}

fn rolling_resistance(stage: &mut Stage) {
    stage.add(ground(60.0));
    for lane in 0..5 {
        stage.define_material(lane, |def| def.rolling_resistance = 0.03 + 0.02 * lane as f32);
        let ball = sphere(0.4).at([-7.0, 0.4, f64::from(lane) - 2.0]).moving([4, 0, 0]).spinning([0, 0, -10]);
        stage.add(ball.material(lane));
    }
}
