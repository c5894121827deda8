//! Five storeys of columns, floor slabs and brick walls, which are shelled and then lose half their footing.

use super::prelude::*;

const BAYS: usize = 4;
const BAY: f32 = 3.0;
const STOREYS: usize = 5;
const DRUM: Vec3 = vec3(0.5, 1.2, 0.5);
const BRICK: Vec3 = vec3(0.6, 0.4, 0.3);
const SLAB: f32 = 0.2;
const STOREY: f32 = 2.0 * DRUM.y + SLAB;
const SHELLS: usize = 8;
const FIRST_SHELL: usize = 40;
const BETWEEN_SHELLS: usize = 15;
const DEMOLITION: usize = 70;

/// Where a row of columns stands.
fn line(index: usize) -> f32 {
    BAY * (index as f32 - BAYS as f32 / 2.0)
}

/// Five courses in running bond, along x once `turn` is undone.
fn add_wall(scene: &mut Scene, foot: Vec3, turn: Quat) {
    for course in 0..5 {
        let lengths: &[f32] = if course % 2 == 0 { &[1.0; 4] } else { &[0.5, 1.0, 1.0, 1.0, 0.5] };
        let mut start = -2.0 * BRICK.x;
        for length in lengths.iter().map(|share| share * BRICK.x) {
            let centre = vec3(start + length / 2.0, (course as f32 + 0.5) * BRICK.y, 0.0);
            scene.add(Body::cuboid(BRICK.with_x(length - 0.01), foot + turn * centre).turned(turn));
            start += length;
        }
    }
}

/// Returns the lower drums of the columns on the side of negative x.
fn add_storey(scene: &mut Scene, floor: f32) -> Vec<usize> {
    let mut footing = Vec::new();
    for (i, j) in (0..=BAYS).flat_map(|i| (0..=BAYS).map(move |j| (i, j))) {
        let drums = [0.5, 1.5].map(|up| scene.add(Body::cuboid(DRUM, vec3(line(i), floor + up * DRUM.y, line(j)))));
        footing.extend((i < BAYS / 2).then_some(drums[0]));
    }
    for turn in (0..4).map(|side| Quat::from_rotation_y(side as f32 * PI / 2.0)) {
        (0..BAYS).for_each(|bay| add_wall(scene, turn * vec3(line(bay) + BAY / 2.0, floor, line(0)), turn));
    }
    // Slabs meet over the columns, and the outer ones reach the columns' outer faces.
    let span = |bay: usize| {
        let reach = |is_outer: bool| if is_outer { DRUM.x / 2.0 } else { -0.005 };
        (line(bay) - reach(bay == 0), line(bay + 1) + reach(bay == BAYS - 1))
    };
    for (x, z) in (0..BAYS).flat_map(|i| (0..BAYS).map(move |j| (span(i), span(j)))) {
        let (low, high) = (vec3(x.0, floor + STOREY - SLAB, z.0), vec3(x.1, floor + STOREY, z.1));
        scene.add(Body::cuboid(high - low, low.midpoint(high)));
    }
    footing
}

pub fn building(run: &Run) {
    let mut scene = Scene { sleep: true, spare: SHELLS, ..Default::default() };
    scene.add(Body::ground(400.0));
    let footings: Vec<_> = (0..STOREYS).map(|storey| add_storey(&mut scene, storey as f32 * STOREY)).collect();
    let pieces = 1..scene.bodies.len();
    let mut sim = run.start("-", scene);
    sim.advance(FIRST_SHELL);
    let sag = sim.worst_displacement(pieces.clone());

    let steps = run.steps(300);
    for step in FIRST_SHELL..steps {
        let shell = (step - FIRST_SHELL) / BETWEEN_SHELLS;
        if (step - FIRST_SHELL).is_multiple_of(BETWEEN_SHELLS) && shell < SHELLS {
            let from = vec3(line(shell % (BAYS + 1)) + 0.2, 2.0 + STOREY * (shell % 3) as f32, line(0) - 8.0);
            sim.add(Body::sphere(0.5, from).density(4000.0).moving(30.0 * Vec3::Z, Vec3::ZERO));
        }
        if step == DEMOLITION {
            footings[0].iter().for_each(|&drum| sim.remove(drum));
        }
        sim.step();
    }
    sim.report_speed();
    let left = pieces.filter(|piece| steps <= DEMOLITION || !footings[0].contains(piece));
    sim.report("standing_moved_mm", 1e3 * sag);
    sim.report("under_ground", left.clone().filter(|&piece| sim.position(piece).y < 0.0).count() as f32);
    sim.report("mean_height_m", sim.mean_height(left.clone()));
    sim.report("mean_speed_mm_s", 1e3 * sim.mean_speed(left));
}
