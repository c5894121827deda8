//! A level of furnished rooms that has gone to sleep, with a walker barging through each row.

use super::prelude::*;

const SIDE: usize = 24;
const ROOM: f32 = 6.0;
/// A walker crosses fewer rooms than this, and throws nothing further.
const REACH: usize = 6;

fn barrel() -> Shape {
    let point = |n: usize| {
        let (sin, cos) = ((n / 2) as f32 * PI / 5.0).sin_cos();
        vec3(0.3 * cos, [-0.45, 0.45][n % 2], 0.3 * sin)
    };
    Shape::Hull { points: (0..20).map(point).collect() }
}

/// Each prop's shape, and its place in a room.
fn furniture() -> Vec<(Shape, Vec3)> {
    let cuboid = |size: Vec3| Shape::Box { half: size / 2.0 };
    let crates = [(-1.5, 0.3, -0.32), (-1.5, 0.3, 0.32), (-1.5, 0.9, 0.0), (-1.5, 1.5, 0.05)];
    let mut props = crates.map(|place| (cuboid(Vec3::splat(0.6)), place.into())).to_vec();
    // A table on two trestles, with books and bottles on it.
    props.extend([-0.1, 0.9].map(|x| (cuboid(vec3(0.2, 0.7, 0.7)), vec3(x, 0.35, 0.6))));
    props.push((cuboid(vec3(1.6, 0.08, 0.9)), vec3(0.4, 0.74, 0.6)));
    props.extend([0.81, 0.87].map(|y| (cuboid(vec3(0.3, 0.06, 0.2)), vec3(0.1, y, 0.6))));
    props.extend([0.4, 0.8].map(|z| (cuboid(vec3(0.1, 0.3, 0.1)), vec3(0.8, 0.93, z))));
    props.extend([-0.3, -1.0].map(|z| (barrel(), vec3(2.0, 0.45, z))));
    props.push((Shape::Sphere { radius: 0.2 }, vec3(0.5, 0.2, -1.5)));
    props
}

pub fn props(run: &Run) {
    let mut scene = Scene { sleep: true, ..Default::default() };
    let rooms = || (0..SIDE * SIDE).map(|n| ROOM * vec3((n % SIDE) as f32 - 11.5, 0.0, (n / SIDE) as f32 - 11.5));
    // A floor, a wall along the row, and a wall across it with a wide doorway.
    let structure = [
        (vec3(ROOM, 1.0, ROOM), vec3(0.0, -0.5, 0.0)),
        (vec3(ROOM, 3.0, 0.3), vec3(0.0, 1.5, 3.0)),
        (vec3(0.3, 3.0, 1.5), vec3(3.0, 1.5, 2.25)),
        (vec3(0.3, 3.0, 1.5), vec3(3.0, 1.5, -2.25)),
    ];
    for (size, place) in structure {
        rooms().for_each(|room| _ = scene.add(Body::cuboid(size, room + place).kind(Kind::Static).group(1)));
    }
    scene.add(Body::cuboid(vec3(ROOM * SIDE as f32, 3.0, 0.3), vec3(0.0, 1.5, -72.0)).kind(Kind::Static).group(1));
    let (mut props, mut far) = (Vec::new(), Vec::new());
    for (shape, place) in furniture() {
        for (n, room) in rooms().enumerate() {
            props.push(scene.add(Body::new(shape.clone(), room + place).density(500.0)));
            far.extend(props.last().filter(|_| n % SIDE > REACH));
        }
    }
    // Its lower cap is sunk in the floor, so that it pushes props aside and never into the floor.
    let figure = Shape::Capsule { half_length: 0.75, radius: 0.35 };
    let mut rng = Rng(8);
    let mut walker = |room: Vec3| {
        let p = room + vec3(-2.5, 0.7, rng.range(-0.6, 0.6));
        scene.add(Body::new(figure.clone(), p).kind(Kind::Kinematic).group(1))
    };
    let walkers: Vec<_> = rooms().skip(1).step_by(SIDE).map(&mut walker).collect();

    let mut sim = run.start("-", scene);
    sim.advance(60);
    sim.end_warm_up();
    walkers.iter().for_each(|&walker| sim.drive(walker, 3.0 * Vec3::X, Vec3::ZERO));
    sim.advance(run.steps(360));
    sim.report_speed();
    let count = |holds: &dyn Fn(usize) -> bool| props.iter().filter(|&&prop| holds(prop)).count() as f32;
    sim.report("under_floor", count(&|prop| sim.position(prop).y < 0.0));
    sim.report("knocked_over", count(&|prop| sim.displacement(prop).length() > 0.1));
    sim.report("far_props_awake", far.iter().filter(|&&prop| sim.speed(prop) != 0.0).count() as f32);
    sim.report("far_props_moved_mm", 1e3 * sim.worst_displacement(far));
}
