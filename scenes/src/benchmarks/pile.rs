//! Mixed shapes poured into a bin, and rays cast into them.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("pile", "8,000 boxes, spheres, capsules and hulls fall into a bin.", pile).steps(400),
    Scene::new("rays", "The pile, with 100,000 rays cast into it at the end.", pile_with_rays).steps(400),
];

/// A box, sphere, capsule or hull, under a metre across.
pub fn random_shape(random: &mut Random) -> Part {
    match random.below(4) {
        0 => cuboid(random.vector(0.25, 0.35) * 2.0),
        1 => sphere(random.range(0.25, 0.5)),
        2 => {
            let half_length = random.range(0.15, 0.25);
            capsule(random.range(0.2, 0.25), half_length)
        }
        _ => pebble(12 + random.below(9), random.vector(0.35, 0.5)),
    }
}

/// The hull of points spread evenly over an ellipsoid.
pub fn pebble(count: usize, radii: Vec3) -> Part {
    let point = |index: usize| {
        let height = 1.0 - (2 * index + 1) as f32 / count as f32;
        let ((sin, cos), ring) = (libm::sincosf(2.399_963 * index as f32), (1.0 - height * height).sqrt());
        vec3(radii.x * (ring * cos), radii.y * height, radii.z * (ring * sin))
    };
    hull(&(0..count).map(point).collect::<Vec<_>>())
}

/// Half the inner width of the bin.
fn bin(stage: &Stage) -> f32 {
    stage.sized(13.5, 3.5)
}

pub(crate) fn pile(stage: &mut Stage) {
    let (bin, side) = (bin(stage), stage.sized(20, 5));
    stage.add(ground(200.0));
    for wall in [-bin - 1.0, bin + 1.0] {
        stage.add(cuboid([2.0, 30.0, 2.0 * bin + 4.0]).at([wall, 15.0, 0.0]).fixed());
        stage.add(cuboid([2.0 * bin + 4.0, 30.0, 2.0]).at([0.0, 15.0, wall]).fixed());
    }
    stage.glass = stage.bodies[1..].to_vec();
    stage.view = Some(View::around([0.0, 0.3 * bin, 0.0], 1.4 * bin).from(0.45, 0.5));
    let (mut random, first) = (Random::new(1), stage.bodies.len());
    let place = |index: usize| (index % side) as f32 - (side - 1) as f32 / 2.0;
    for n in 0..side * side * side {
        let cell = vec3(place(n), (n / (side * side)) as f32 + 0.8, place(n / side));
        stage.add(random_shape(&mut random).at(cell * 1.25).turned(random.rotation()));
    }

    let heights = move |stage: &Stage| -> Vec<f64> {
        let is_inside = |at: &Point| worse(at.x.abs(), at.z.abs()) < bin.into() && at.y > 0.0 && at.y < 30.0;
        stage.bodies[first..].iter().map(|&body| stage.position(body)).filter(is_inside).map(|at| at.y).collect()
    };
    stage.figure("escaped", move |stage| (stage.bodies.len() - first - heights(stage).len()) as f64);
    stage.figure("mean_speed_mm_s", move |stage| 1e3 * stage.mean_speed(&stage.bodies[first..]));
    stage.figure("mean_height_m", move |stage| mean(&heights(stage)));
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Slanting rays from above the pile to the floor of its bin.
pub fn rays(stage: &Stage) -> Vec<Ray> {
    let (mut random, reach) = (Random::new(2), bin(stage) - 0.5);
    let mut point = |y| vec3(random.range(-reach, reach), y, random.range(-reach, reach));
    let ray = |_| {
        let origin = point(12.0);
        Ray { origin: origin.to_f64(), direction: (point(0.0) - origin).normalized(), length: 50.0 }
    };
    (0..stage.sized(100_000, 1000)).map(ray).collect()
}

fn pile_with_rays(stage: &mut Stage) {
    pile(stage);
    let distances = |stage: &Stage| -> Vec<f64> {
        let cast = |ray| stage.world.cast_ray(ray, &QueryFilter::default()).unwrap();
        rays(stage).iter().filter_map(cast).map(|hit| hit.distance.into()).collect()
    };
    stage.figure("hits", move |stage| distances(stage).len() as f64);
    stage.figure("mean_distance_m", move |stage| mean(&distances(stage)));
}
