//! Shapes and groups of bodies that several scenes use.

use crate::prelude::*;

/// A box, sphere, capsule or hull. It fits in a sphere of radius 0.61.
pub fn random_shape(random: &mut Random) -> Shape {
    match random.below(4) {
        0 => Shape::Box { half: random.vector(0.25, 0.35) },
        1 => Shape::Sphere { radius: random.range(0.25, 0.5) },
        2 => Shape::Capsule { half_length: random.range(0.15, 0.25), radius: random.range(0.2, 0.25) },
        _ => pebble(12 + random.below(9), random.vector(0.35, 0.5)),
    }
}

/// The hull of points spread evenly over an ellipsoid.
pub fn pebble(count: usize, radii: Vec3) -> Shape {
    let point = |index: usize| {
        let y = 1.0 - (2 * index + 1) as f32 / count as f32;
        let ((sin, cos), ring) = (sincosf(GOLDEN_ANGLE * index as f32), (1.0 - y * y).sqrt());
        radii * vec3(ring * cos, y, ring * sin)
    };
    Shape::Hull { points: (0..count).map(point).collect() }
}

/// Radians from one seed of a sunflower to the next.
pub(crate) const GOLDEN_ANGLE: f32 = 2.399_963;

/// The place of one of `count` things that stand a unit apart, about 0.
pub(crate) fn centred(index: usize, count: usize) -> f32 {
    index as f32 - (count - 1) as f32 / 2.0
}

/// The points and triangles of `count` by `count` squares about the origin, at `height(x, z)`.
pub fn terrain_mesh(count: u32, width: f32, height: impl Fn(f32, f32) -> f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let place = |index: u32| width * index as f32 - 0.5 * width * count as f32;
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for row in 0..=count {
        for column in 0..=count {
            let (x, z) = (place(column), place(row));
            points.push(vec3(x, height(x, z), z));
            if row < count && column < count {
                let [near, far] = [row, row + 1].map(|row| (count + 1) * row + column);
                triangles.extend([[near, far, near + 1], [near + 1, far, far + 1]]);
            }
        }
    }
    (points, triangles)
}

pub(crate) fn terrain_height(x: f32, z: f32) -> f32 {
    0.5 * sinf(0.6 * x) * cosf(0.6 * z)
}

/// Whether a body's centre is no more than 2 cm under the [`terrain`].
pub(crate) fn is_above_terrain(at: Vec3) -> bool {
    at.y > terrain_height(at.x, at.z) - 0.02
}

/// A rolling mesh, of 80,000 triangles at full size.
pub(crate) fn terrain(scene: &Description) -> Body {
    let (points, triangles) = terrain_mesh(scene.sized(200, 40), 0.5, terrain_height);
    Body::new(Shape::Mesh { points, triangles }, Vec3::ZERO).kind(Kind::Static)
}

/// A shape from 0.2 to 1.2 m across.
pub(crate) fn any_size(random: &mut Random) -> Shape {
    let scale = 0.2 * libm::powf(5.0, random.range(0.0, 1.0));
    match random_shape(random) {
        Shape::Sphere { radius } => Shape::Sphere { radius: scale * radius },
        Shape::Box { half } => Shape::Box { half: scale * half },
        Shape::Capsule { half_length, radius } => {
            Shape::Capsule { half_length: scale * half_length, radius: scale * radius }
        }
        Shape::Hull { points } => Shape::Hull { points: points.into_iter().map(|point| scale * point).collect() },
        mesh => mesh,
    }
}

/// Props in layers over a square of so many places a side.
pub(crate) fn scatter(scene: &mut Description, random: &mut Random, count: usize, side: usize, above: Vec3) {
    for n in 0..count {
        let place = |index: usize| centred(index % side, side);
        let at = above + 1.3 * vec3(place(n), (n / (side * side)) as f32, place(n / side));
        scene.add(Body::new(any_size(random), at).turned(random.rotation()).density(random.range(300.0, 1500.0)));
    }
}

/// Four walls and a floor around a square of this half width.
pub(crate) fn pen(scene: &mut Description, half: f32) {
    scene.add(Body::ground(100.0).group(1));
    let walls = scene.bodies.len();
    scene.glass.extend(walls..walls + 4);
    for axis in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let size = vec3(2.0 * half + 1.0, 8.0, 2.0 * half + 1.0) - 2.0 * half * axis.abs();
        scene.add(Body::cuboid(size, axis * (half + 0.5) + 4.0 * Vec3::Y).kind(Kind::Static).group(1));
    }
}

/// Its lower cap is sunk in the floor, so that it pushes props aside and never into the floor.
pub(crate) fn add_walker(scene: &mut Description, at: Vec3) -> usize {
    let figure = Shape::Capsule { half_length: 0.75, radius: 0.35 };
    scene.add(Body::new(figure, at + 0.7 * Vec3::Y).kind(Kind::Kinematic).group(1))
}

/// Returns the top cube.
pub fn add_pyramid(scene: &mut Description, base: usize, x: f32, z: f32) -> usize {
    for row in 0..base {
        let count = base - row;
        for i in 0..count {
            scene.add(Body::cube(vec3(x + i as f32 - (count - 1) as f32 / 2.0, row as f32 + 0.5, z)));
        }
    }
    scene.bodies.len() - 1
}

/// Adds eleven capsules, with the pelvis at `frame`.
pub(crate) fn add_ragdoll(scene: &mut Description, frame: Pose, group: u32) {
    let limb = |scene: &mut Description, from: Vec3, to: Vec3, radius| {
        let shape = Shape::Capsule { half_length: from.distance(to) / 2.0, radius };
        let q = frame.q * Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
        scene.add(Body::new(shape, frame.to_world(from.midpoint(to))).turned(q.normalize()).group(group))
    };
    let hinge = |scene: &mut Description, a, b, anchor, axis: Vec3, limits| {
        scene.join(
            JointKind::Hinge { limits: Some(limits) },
            a,
            b,
            frame.to_world(anchor),
            (frame.q * axis).normalize(),
        );
    };
    let pelvis = limb(scene, vec3(-0.08, 0.0, 0.0), vec3(0.08, 0.0, 0.0), 0.12);
    let chest = limb(scene, vec3(0.0, 0.22, 0.0), vec3(0.0, 0.42, 0.0), 0.14);
    let head = limb(scene, vec3(0.0, 0.66, 0.0), vec3(0.0, 0.72, 0.0), 0.1);
    hinge(scene, pelvis, chest, vec3(0.0, 0.1, 0.0), Vec3::X, [-0.5, 0.5]);
    hinge(scene, chest, head, vec3(0.0, 0.56, 0.0), Vec3::X, [-0.6, 0.6]);
    for s in [-1.0, 1.0] {
        let arm = limb(scene, vec3(0.22 * s, 0.45, 0.0), vec3(0.44 * s, 0.45, 0.0), 0.05);
        let forearm = limb(scene, vec3(0.52 * s, 0.45, 0.0), vec3(0.76 * s, 0.45, 0.0), 0.045);
        let thigh = limb(scene, vec3(0.1 * s, -0.46, 0.0), vec3(0.1 * s, -0.16, 0.0), 0.075);
        let shin = limb(scene, vec3(0.1 * s, -0.9, 0.0), vec3(0.1 * s, -0.58, 0.0), 0.06);
        scene.ball(chest, arm, frame.to_world(vec3(0.18 * s, 0.45, 0.0)));
        hinge(scene, arm, forearm, vec3(0.48 * s, 0.45, 0.0), -s * Vec3::Y, [-0.1, 2.2]);
        scene.ball(pelvis, thigh, frame.to_world(vec3(0.1 * s, -0.09, 0.0)));
        hinge(scene, thigh, shin, vec3(0.1 * s, -0.52, 0.0), Vec3::X, [-0.1, 2.2]);
    }
}
