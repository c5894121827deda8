//! Mixed shapes poured into a bin, and rays cast into them.

use crate::prelude::*;

pub const PILE: Scene =
    Scene::new("pile", "8,000 boxes, spheres, capsules and hulls fall into a bin.", pile).steps(400);
pub const RAYS: Scene =
    Scene::new("rays", "The pile, with 100,000 rays cast into it at the end.", pile_with_rays).steps(400);

/// Half the inner width of the bin.
fn bin(size: Size) -> f32 {
    size.pick(13.5, 3.5)
}

/// Returns the loose bodies.
fn pour(scene: &mut Description) -> std::ops::Range<usize> {
    let (bin, side) = (bin(scene.size), scene.sized(20, 5));
    scene.add(Body::ground(200.0));
    for wall in [-bin - 1.0, bin + 1.0] {
        scene.add(Body::cuboid(vec3(2.0, 30.0, 2.0 * bin + 4.0), vec3(wall, 15.0, 0.0)).kind(Kind::Static));
        scene.add(Body::cuboid(vec3(2.0 * bin + 4.0, 30.0, 2.0), vec3(0.0, 15.0, wall)).kind(Kind::Static));
    }
    let (mut random, first) = (Random::new(1), scene.bodies.len());
    scene.glass.extend(1..first);
    scene.view = Some(View { centre: 0.3 * bin * Vec3::Y, radius: 1.4 * bin, yaw: 0.45, pitch: 0.5 });
    for n in 0..side * side * side {
        let cell = vec3(centred(n % side, side), (n / (side * side)) as f32 + 0.8, centred(n / side % side, side));
        scene.add(Body::new(random_shape(&mut random), 1.25 * cell).turned(random.rotation()));
    }
    first..scene.bodies.len()
}

fn pile(scene: &mut Description) {
    let (loose, bin) = (pour(scene), bin(scene.size));
    let (all, count) = (loose.clone(), loose.len());
    let is_inside = move |p: Vec3| p.x.abs() < bin && p.z.abs() < bin && p.y > 0.0 && p.y < 30.0;
    let inside = move |sim: &dyn Simulation| sim.select(all.clone(), is_inside);
    scene.figure_of("escaped", inside.clone(), move |_, inside| (count - inside.len()) as f64);
    scene.figure("mean_speed_mm_s", move |sim| 1e3 * sim.mean_speed(loose.clone()));
    scene.figure_of("mean_height_m", inside, |sim, inside| sim.mean_height(inside));
}

/// Slanting rays from above the pile to the floor of its bin.
pub fn rays(size: Size) -> impl Iterator<Item = Ray> {
    let (mut random, reach) = (Random::new(2), bin(size) - 0.5);
    let mut point = move |y| vec3(random.range(-reach, reach), y, random.range(-reach, reach));
    (0..size.pick(100_000, 1000)).map(move |_| {
        let origin = point(12.0);
        Ray { origin, direction: (point(0.0) - origin).normalize(), length: 50.0 }
    })
}

fn pile_with_rays(scene: &mut Description) {
    pour(scene);
    let size = scene.size;
    scene.figure("hits", move |sim| rays(size).filter_map(|ray| sim.cast_ray(ray)).count() as f64);
    scene.figure("mean_distance_m", move |sim| mean(rays(size).filter_map(|ray| sim.cast_ray(ray)).map(f64::from)));
}
