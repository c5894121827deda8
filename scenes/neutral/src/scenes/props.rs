//! A level of furnished rooms that has gone to sleep, with a walker barging through each row.

use crate::prelude::*;

pub const PROPS: Scene = Scene::new("props", "24 walkers barge through 576 rooms with 8,064 sleeping props.", props)
    .warm_up(WARM_UP)
    .steps(360);

const WARM_UP: usize = 60;
const ROOM: f32 = 6.0;

fn barrel() -> Shape {
    let point = |n: usize| {
        let (sin, cos) = sincosf((n / 2) as f32 * PI / 5.0);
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

fn props(scene: &mut Description) {
    scene.sleep = true;
    let (columns, rows) = scene.sized((24, 24), (2, 1));
    // Each walker starts in this column, and throws nothing into those beyond `reach`.
    let (start, reach) = scene.sized((1, 6), (0, 1));
    let rooms =
        || (0..columns * rows).map(|n| ROOM * vec3(centred(n % columns, columns), 0.0, centred(n / columns, rows)));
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
    let outer_wall = Body::cuboid(vec3(ROOM * columns as f32, 3.0, 0.3), vec3(0.0, 1.5, -ROOM * rows as f32 / 2.0));
    scene.add(outer_wall.kind(Kind::Static).group(1));
    let (first, mut far) = (scene.bodies.len(), Vec::new());
    for (shape, place) in furniture() {
        for (n, room) in rooms().enumerate() {
            let prop = scene.add(Body::new(shape.clone(), room + place).density(500.0));
            far.extend((n % columns > reach).then_some(prop));
        }
    }
    let props = first..scene.bodies.len();
    let mut random = Random::new(8);
    let walker = |room: Vec3| add_walker(scene, room + vec3(-2.5, 0.0, random.range(-0.6, 0.6)));
    let walkers: Vec<_> = rooms().skip(start).step_by(columns).map(walker).collect();

    let setting_off = scene.sized(WARM_UP, 35);
    scene.script(move |sim| {
        if sim.steps_taken() == setting_off {
            walkers.iter().for_each(|&walker| sim.drive(walker, 3.0 * Vec3::X, Vec3::ZERO));
        }
    });
    let (all, distant) = (props.clone(), far.clone());
    scene.figure("under_floor", move |sim| sim.count(all.clone(), |at| at.y < 0.0));
    scene.figure("knocked_over", move |sim| {
        props.clone().filter(|&prop| sim.displacement(prop).length() > 0.1).count() as f64
    });
    scene.figure("far_props_awake", move |sim| sim.count_moving(distant.iter().copied()));
    scene.figure("far_props_moved_mm", move |sim| 1e3 * sim.worst_displacement(far.iter().copied()));
}
