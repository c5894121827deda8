//! Shapes, scale and terrain.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new(
        "scaled_shapes",
        "Every convex shape falls on a plane: plain, stretched, and stretched upside down.",
        shapes,
    ),
    Scene::new("terrain", "Shapes roll down a heightfield to a hole, while craters open under them.", craters),
    Scene::new("compounds", "Chairs fall down a spiral stair that is one compound of 2,000 blocks.", compounds),
    Scene::new("concave", "Rings, each decomposed from a mesh into hulls, fall over a post.", concave),
    Scene::new("odd_shapes", "Tapered shapes, round hulls and meshes fall on hills and on each other.", odd_shapes),
    Scene::new("kinematic_mesh", "A turning drum of triangles tumbles its load.", drum),
];

fn convex_shapes() -> [Part; 6] {
    let wedge = [[-0.5, -0.3, -0.4], [0.5, -0.3, -0.4], [0.0, -0.3, 0.5], [0.0, 0.5, 0.0]].map(Vec3::from);
    [sphere(0.4), capsule(0.25, 0.3), cuboid([0.7, 0.7, 0.7]), cylinder(0.4, 0.3), cone(0.45, 0.4), hull(&wedge)]
}

fn shapes(stage: &mut Stage) {
    stage.add(plane());
    stage.view = Some(View::around([0, 1, 0], 7.0));
    for (row, scale) in [[1.0, 1.0, 1.0], [1.8, 0.6, 1.0], [0.7, -1.6, 1.2]].into_iter().enumerate() {
        for (column, part) in convex_shapes().into_iter().enumerate() {
            let place = [2.0 * column as f32 - 5.0, 2.0, 2.5 * row as f32 - 2.5];
            stage.add(part.scaled(scale).at(place).turned(turn([0.6, 0.0, 0.8], 0.4)));
        }
    }
}

/// The faces of `corners`, facing outward. The last two triangles are the bottom.
pub const BOX_TRIANGLES: [[u32; 3]; 12] = [
    [0, 4, 6],
    [0, 6, 2],
    [1, 3, 7],
    [1, 7, 5],
    [2, 6, 7],
    [2, 7, 3],
    [0, 2, 3],
    [0, 3, 1],
    [4, 5, 7],
    [4, 7, 6],
    [0, 1, 5],
    [0, 5, 4],
];

pub fn mesh_box(size: impl Xyz) -> Part {
    shape(Geometry::mesh(&corners(size), &BOX_TRIANGLES, 0))
}

fn odd_shapes(stage: &mut Stage) {
    stage.add(terrain(24, 0.5, |x, z| 0.03 * (x * x + z * z)));
    stage.view = Some(View::around([0, 1, 0], 6.0));
    let mut random = Random::new(5);
    let pebble: Vec<Vec3> = (0..400).map(|_| random.on_ellipsoid(vec3(0.45, 0.25, 0.35))).collect();
    let parts = [
        tapered_capsule([0.3, 0.12], 0.25),
        tapered_cylinder([0.2, 0.35], 0.25),
        hull(&pebble),
        shape(Geometry::simplified_hull(&pebble, 16)),
        mesh_box([0.7, 0.4, 0.5]),
    ];
    for n in 0..stage.sized(80, 10) {
        let place = [1.1 * (n % 2) as f32 - 0.5, 0.6 + 1.1 * (n / 4) as f32, 1.1 * (n / 2 % 2) as f32 - 0.5];
        stage.add(parts[n % 5].clone().at(place).turned(random.rotation()).moving([0, -3, 0]));
    }
}

fn craters(stage: &mut Stage) {
    const COUNT: u32 = 65;
    let from_centre =
        |index: u32, width: u32| [index % width, index / width].map(|at| at as f32 - (width - 1) as f32 / 2.0);
    let height = |[x, z]: [f32; 2]| 0.004 * (x * x + z * z) + 0.2 * libm::sinf(0.4 * x) * libm::cosf(0.4 * z);
    let heights: Vec<f32> = (0..COUNT * COUNT).map(|index| height(from_centre(index, COUNT))).collect();
    let is_hole = |cell: u32| from_centre(cell, COUNT - 1).iter().all(|at| at.abs() < 3.0);
    let materials: Vec<u16> =
        (0..(COUNT - 1).pow(2)).map(|cell| if is_hole(cell) { HOLE } else { NO_MATERIAL }).collect();
    let field =
        Geometry::heightfield(&Heights { counts: [COUNT; 2], heights: &heights, materials: &materials }, [0.5; 2]);
    let land = stage.add(shape(field).at([-16, 0, -16]).fixed());
    stage.add(ground(40.0).at([0, -4, 0]));

    let (mut random, parts) = (Random::new(1), convex_shapes());
    for n in 0..stage.sized(144, 24) {
        let place = [2.0 * (n % 12) as f32 - 11.0, 6.0, 2.0 * (n / 12) as f32 - 11.0];
        stage.add(parts[n % 6].clone().at(place).turned(random.rotation()));
    }
    let land = stage.collider(land);
    stage.script(move |stage| {
        if stage.steps_taken % 30 == 29 {
            let first = [(); 2].map(|_| random.below(COUNT as usize - 9) as u32);
            let dug = |(index, height): (u32, f32)| {
                let [x, z] = from_centre(index, 9);
                height - 0.04 * (16.0 - x * x - z * z).clamp(0.0, 16.0)
            };
            let old = stage.world.collider_geometry(land).unwrap().heights(first, [9, 9]).unwrap().0;
            let heights: Vec<f32> = (0..).zip(old).map(dug).collect();
            stage
                .world
                .set_heights(land, first, &Heights { counts: [9, 9], heights: &heights, materials: &[] })
                .unwrap();
        }
    });
}

fn compounds(stage: &mut Stage) {
    stage.add(plane());
    stage.view = Some(View::around([0, 3, 0], 10.0));
    let block = |n: usize| {
        let (step, ring) = ((n / 20) as f32, (n % 20) as f32);
        let rotation = turn(Vec3::Y, 0.06 * step);
        let position = rotation.rotate(vec3(2.0 + 0.25 * ring, 0.06 * step, 0.0));
        cuboid([0.25, 0.12, 0.45]).at(position).turned(rotation)
    };
    stage.add(compound(&(0..2000).map(block).collect::<Vec<_>>()).fixed());

    let legs =
        [[-0.2, -0.2], [-0.2, 0.2], [0.2, -0.2], [0.2, 0.2]].map(|[x, z]| cylinder(0.03, 0.22).at([x, -0.25, z]));
    let boards = [cuboid([0.5, 0.06, 0.5]), cuboid([0.5, 0.5, 0.06]).at([0.0, 0.28, -0.22])];
    let (chair, mut random) = (compound(&[&legs[..], &boards[..]].concat()), Random::new(2));
    for n in 0..stage.sized(40, 8) {
        let place = turn(Vec3::Y, 0.14 * n as f32).rotate(vec3(3.0 + (n % 4) as f32, 2.0 + 0.14 * n as f32, 0.0));
        stage.add(chair.clone().at(place).turned(random.rotation()).scaled([1.0 + 0.2 * (n % 3) as f32; 3]));
    }
}

fn drum(stage: &mut Stage) {
    const SIDES: u32 = 16;
    let rim = |corner: u32| {
        let radius = if (corner / 2).is_multiple_of(4) { 2.3 } else { 3.0 };
        turn(Vec3::Z, 2.0 * PI * (corner / 2) as f32 / SIDES as f32).rotate(vec3(
            radius,
            0.0,
            3.0 * (corner % 2) as f32 - 1.5,
        ))
    };
    let points: Vec<Vec3> = (0..2 * SIDES).map(rim).chain([Vec3::Z * -1.5, Vec3::Z * 1.5]).collect();
    let inward = |side: u32| {
        let [a, b] = [2 * side, 2 * ((side + 1) % SIDES)];
        [[a, a + 1, b], [b, a + 1, b + 1], [a, b, 2 * SIDES], [b + 1, a + 1, 2 * SIDES + 1]]
    };
    let triangles: Vec<[u32; 3]> = (0..SIDES).flat_map(inward).collect();
    let drum = stage.add(shape(Geometry::mesh(&points, &triangles, 0)).kinematic().spinning([0.0, 0.0, 0.8]));
    stage.glass.push(drum);
    stage.view = Some(View::around([0, 0, 0], 4.0));
    let parts = convex_shapes();
    let load: Vec<Body> = (0..18)
        .map(|n| {
            stage.add(parts[n % 6].clone().at([
                (n % 3) as f32 - 1.0,
                1.2 * (n / 6) as f32 - 1.2,
                1.2 * (n / 3 % 2) as f32 - 0.6,
            ]))
        })
        .collect();
    stage.figure("escaped", move |stage| {
        load.iter().filter(|&&body| stage.position(body).length() > 3.4).count() as f64
    });
}

fn concave(stage: &mut Stage) {
    // Decomposing is slow, and geometry can be shared between worlds.
    static RING: std::sync::LazyLock<Geometry> = std::sync::LazyLock::new(|| {
        const SIDES: [u32; 2] = [16, 6];
        let corners = || (0..SIDES[0]).flat_map(|around| (0..SIDES[1]).map(move |tube| [around, tube]));
        let point = |[around, tube]: [u32; 2]| {
            let (sin, cos) = libm::sincosf(2.0 * PI * tube as f32 / SIDES[1] as f32);
            turn(Vec3::Y, 2.0 * PI * around as f32 / SIDES[0] as f32).rotate(vec3(0.8 + 0.2 * cos, 0.2 * sin, 0.0))
        };
        let index = |around: u32, tube: u32| around % SIDES[0] * SIDES[1] + tube % SIDES[1];
        let quad = |[a, t]: [u32; 2]| {
            [[index(a, t), index(a + 1, t), index(a + 1, t + 1)], [index(a, t), index(a + 1, t + 1), index(a, t + 1)]]
        };
        let (points, triangles): (Vec<_>, Vec<_>) =
            (corners().map(point).collect(), corners().flat_map(quad).collect());
        Geometry::decomposition(&points, &triangles, 16, 0.01).unwrap()
    });
    stage.add(ground(30.0));
    stage.add(capsule(0.12, 1.2).at([0.0, 1.2, 0.0]).fixed());
    for ring in 0..stage.sized(6, 2) {
        let tilt = turn(Vec3::X, 0.15) * turn(Vec3::Y, ring as f32);
        stage.add(shape(Ok(RING.clone())).at([0.1, 2.0 + 0.8 * ring as f32, 0.0]).turned(tilt));
    }
}
