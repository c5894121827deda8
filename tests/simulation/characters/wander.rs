//! Random moves through a cluttered mesh, judged by the boxes that the mesh was made from.

use super::*;
use dolmen_scenes::features::characters::{Block, cluttered_level, floor_height};

const SIDE: u32 = 16;
const MOVES: usize = 100_000;

/// The least distance from an upright segment to a box. It is convex along the segment, so trisection finds it.
fn distance_to(block: &Block, lowest: Point, length: f64) -> f64 {
    let at = |height: f64| {
        let local = block.0.to_local(lowest + [0.0, height, 0.0].point());
        [0, 1, 2].map(|axis| larger(local[axis].abs() - 0.5 * block.1[axis], 0.0)).point().length()
    };
    if at(0.0) > length + RADIUS {
        return f64::MAX;
    }
    let (mut low, mut high) = (0.0, length);
    for _ in 0..24 {
        let (first, second) = ((2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0);
        (low, high) = if at(first) < at(second) { (low, second) } else { (first, high) };
    }
    at(0.5 * (low + high))
}

/// The height of the floor's triangles.
fn floor_under(place: Point) -> f64 {
    let (x, z) = (place.x.floor(), place.z.floor());
    let corner = |along_x: f64, along_z: f64| f64::from(floor_height((x + along_x) as f32, (z + along_z) as f32));
    let (u, v) = (place.x - x, place.z - z);
    match u + v < 1.0 {
        true => corner(0.0, 0.0) * (1.0 - u - v) + corner(1.0, 0.0) * u + corner(0.0, 1.0) * v,
        false => corner(1.0, 1.0) * (u + v - 1.0) + corner(1.0, 0.0) * (1.0 - v) + corner(0.0, 1.0) * (1.0 - u),
    }
}

fn wander(seed: u64) {
    let (mut stage, mut random) = (Stage::new(), Random::new(seed));
    let (level, blocks) = cluttered_level(SIDE, 3, &mut random);
    stage.add(level);
    // A dash up a ramp would clear the walls.
    stage.add(cuboid([40, 2, 40]).at([0, 10, 0]).fixed());
    let character = add_character(&mut stage, [0, 6, 0]);
    let (mut heading, mut seconds_off_ground, mut mark) = (0.0, 0.0, (Point::default(), 0));
    let mut visited = std::collections::BTreeSet::new();
    for step in 0..MOVES {
        stage.step_length = 1.0 / random.pick(&[30.0, 60.0, 60.0, 144.0]);
        heading += if random.below(25) == 0 { random.range(-PI, PI) } else { random.range(-0.2, 0.2) };
        let speed = if random.below(100) == 0 { 60.0 } else { random.range(0.0, 8.0) };
        let is_jumping = speed < 8.0 && random.below(60) == 0;
        steer(&mut stage, character, |input| {
            input.velocity = turn(Vec3::Y, heading).rotate(Vec3::X) * speed;
            input.jump_speed = if is_jumping { random.range(2.0, 6.0) } else { 0.0 };
            input.is_crouching ^= u32::from(random.below(50) == 0);
        });
        stage.step();

        let (feet, report) = (stage.position(character), state(&stage, character));
        let context = || format!("seed {seed}, move {step}, at {feet:?}: {report:?}");
        let length = if report.is_crouching == 1 { 1.2 } else { 1.8 } - 2.0 * RADIUS;
        for block in &blocks {
            let distance = distance_to(block, feet + [0.0, RADIUS, 0.0].point(), length);
            assert!(distance > RADIUS - 1e-4, "{distance} from a box; {}", context());
        }
        assert!(feet.y > floor_under(feet), "under the floor; {}", context());
        seconds_off_ground =
            if report.footing == FOOTING_GROUND { 0.0 } else { seconds_off_ground + stage.step_length };
        assert!(seconds_off_ground < 6.0, "it has found no ground; {}", context());
        if horizontal(feet - mark.0) > 1.0 {
            mark = (feet, step);
        }
        assert!(step - mark.1 < 1500, "it is stuck; {}", context());
        visited.insert([feet.x, feet.z].map(|place| place.floor() as i32));
    }
    assert!(visited.len() > (SIDE * SIDE * 2 / 3) as usize, "it saw only {} cells", visited.len());
}

#[test]
fn random_moves_never_leave_it_inside_geometry_under_the_floor_or_stuck() {
    wander(1);
}
