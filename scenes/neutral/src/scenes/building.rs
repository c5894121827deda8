//! Five storeys of columns, floor slabs and brick walls, which are shelled and then lose half their footing.

use crate::prelude::*;

pub const BUILDING: Scene =
    Scene::new("building", "2,090 columns, slabs and bricks are shelled, then lose ten columns.", building);

const BAY: f32 = 3.0;
const DRUM: Vec3 = vec3(0.5, 1.2, 0.5);
const BRICK: Vec3 = vec3(0.6, 0.4, 0.3);
const SLAB: f32 = 0.2;
const STOREY: f32 = 2.0 * DRUM.y + SLAB;
const SHELLS: usize = 8;
const BETWEEN_SHELLS: usize = 15;

/// Where a row of columns stands.
fn line(index: usize, bays: usize) -> f32 {
    BAY * centred(index, bays + 1)
}

/// Courses in running bond, along x once `turn` is undone.
fn add_wall(scene: &mut Description, foot: Vec3, turn: Quat) {
    for course in 0..scene.sized(5, 2) {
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
fn add_storey(scene: &mut Description, floor: f32, bays: usize) -> Vec<usize> {
    let line = |index| line(index, bays);
    let mut footing = Vec::new();
    for (i, j) in (0..=bays).flat_map(|i| (0..=bays).map(move |j| (i, j))) {
        let drums = [0.5, 1.5].map(|up| scene.add(Body::cuboid(DRUM, vec3(line(i), floor + up * DRUM.y, line(j)))));
        footing.extend((i < bays.div_ceil(2)).then_some(drums[0]));
    }
    for turn in (0..scene.sized(4, 1)).map(|side| Quat::from_rotation_y(side as f32 * PI / 2.0)) {
        (0..bays).for_each(|bay| add_wall(scene, turn * vec3(line(bay) + BAY / 2.0, floor, line(0)), turn));
    }
    // Slabs meet over the columns, and the outer ones reach the columns' outer faces.
    let span = |bay: usize| {
        let reach = |is_outer: bool| if is_outer { DRUM.x / 2.0 } else { -0.005 };
        (line(bay) - reach(bay == 0), line(bay + 1) + reach(bay == bays - 1))
    };
    for (x, z) in (0..bays).flat_map(|i| (0..bays).map(move |j| (span(i), span(j)))) {
        let (low, high) = (vec3(x.0, floor + STOREY - SLAB, z.0), vec3(x.1, floor + STOREY, z.1));
        scene.add(Body::cuboid(high - low, low.midpoint(high)));
    }
    footing
}

fn building(scene: &mut Description) {
    (scene.sleep, scene.spare) = (true, SHELLS);
    let (bays, storeys) = scene.sized((4, 5), (1, 1));
    let (first_shell, demolition) = scene.sized((40, 70), (5, 30));
    scene.add(Body::ground(400.0));
    let footing = add_storey(scene, 0.0, bays);
    (1..storeys).for_each(|storey| _ = add_storey(scene, storey as f32 * STOREY, bays));
    let pieces = 1..scene.bodies.len();

    let (doomed, range) = (footing.clone(), scene.sized(8.0, 3.0));
    let mut shells = (0..SHELLS).peekable();
    scene.script(move |sim| {
        if let Some(shell) = shells.next_if(|shell| sim.steps_taken() == first_shell + shell * BETWEEN_SHELLS) {
            let height = 2.0 + STOREY * (shell % 3) as f32;
            let from = vec3(line(shell % (bays + 1), bays) + 0.2, height, line(0, bays) - range);
            sim.add(Body::sphere(0.5, from).density(4000.0).moving(30.0 * Vec3::Z, Vec3::ZERO));
        }
        if sim.steps_taken() == demolition {
            doomed.iter().for_each(|&drum| sim.remove(drum));
        }
    });

    let (standing, mut moved) = (pieces.clone(), 0.0);
    scene.sampled_figure("standing_moved_mm", first_shell, move |sim| {
        if sim.steps_taken() == first_shell {
            moved = 1e3 * sim.worst_displacement(standing.clone());
        }
        moved
    });
    let left = move |sim: &dyn Simulation| -> Vec<usize> {
        pieces.clone().filter(|piece| sim.steps_taken() <= demolition || !footing.contains(piece)).collect()
    };
    scene.figure_of("under_ground", left.clone(), |sim, left| sim.count(left, |at| at.y < 0.0));
    scene.figure_of("mean_height_m", left.clone(), |sim, left| sim.mean_height(left));
    scene.figure_of("mean_speed_mm_s", left, |sim, left| 1e3 * sim.mean_speed(left));
}
