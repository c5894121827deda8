//! Water, wind and explosions.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("boat", "A boat rides waves among floating cargo. Steer it with the keys.", boat).steps(600),
    Scene::new("pool", "Shapes of many densities drop into a pool, in a wind.", pool).steps(600),
    Scene::new("breach", "An explosion breaches a brick wall, and spares what a bunker shields.", breach),
];

/// A sensor of still water, whose surface is at y = 0.
pub fn add_water(stage: &mut Stage, size: impl Xyz) -> Collider {
    let size = size.vector();
    let water = stage.add(cuboid(size).at([0.0, -0.5 * size.y, 0.0]).fixed().flags(COLLIDER_SENSOR));
    stage.world.set_collider_fluid(stage.collider(water), Some(&FluidDef::default())).unwrap();
    stage.collider(water)
}

pub fn wind(velocity: impl Xyz) -> FluidDef {
    let mut air = FluidDef::default();
    (air.density, air.has_surface, air.flow) = (1.2, 0, velocity.vector());
    air
}

/// A wave of 20 m that runs along x, as the plane that touches it at a place.
fn wave(place: Point, time: f32) -> FluidDef {
    let (number, height) = (2.0 * PI / 20.0, 0.35);
    let angular = (GRAVITY as f32 * number).sqrt();
    let (sin, cos) = libm::sincosf(number * place.x as f32 - angular * time);
    let mut water = FluidDef::default();
    water.surface_position = Point { y: (height * sin).into(), ..place };
    water.surface_normal = vec3(-height * number * cos, 1.0, 0.0).normalized();
    water.flow = vec3(sin, -cos, 0.0) * (height * angular);
    water
}

fn boat(stage: &mut Stage) {
    stage.add(ground(80.0).at([0, -4, 0]));
    let side = |x: f32| {
        [vec3(0.9 * x, 0.4, -2.0), vec3(0.6 * x, -0.3, -2.0), vec3(0.9 * x, 0.4, 0.8), vec3(0.55 * x, -0.3, 0.6)]
    };
    let points =
        [&side(-1.0)[..], &side(1.0), &[vec3(0.0, 0.55, 2.6), vec3(0.0, -0.45, 1.4), vec3(0.0, -0.45, -2.0)]].concat();
    let boat = stage.add(hull(&points).mass(1100.0));
    stage.attach(boat, cuboid([1.0, 0.6, 1.0]).mass(60.0).at([0.0, 0.7, -0.3]));
    stage.world.set_body_name(boat, &Name::new("boat")).unwrap();
    let mut random = Random::new(3);
    for n in 0..stage.sized(36, 6) {
        let part =
            [cuboid([0.7; 3]), cylinder(0.3, 0.45), sphere(0.3)][n % 3].clone().density(random.range(150.0, 600.0));
        stage.add(part.at([2.6 * (n % 6) as f32 - 6.5, 0.3, 4.0 + 3.0 * (n / 6) as f32]).turned(random.rotation()));
    }
    stage.view = Some(View::following(boat, 7.0).from(PI - 1.0, 0.25));
    stage.figure("speed_m_s", move |stage| stage.speed(boat));
    stage.script(move |stage| {
        for body in stage.bodies.clone().into_iter().skip(1) {
            stage.world.set_body_fluid(body, Some(&wave(stage.position(body), stage.time()))).unwrap();
        }
        let (keys, pose) = (stage.keys.unwrap_or(Keys { forward: 0.6, ..Keys::default() }), stage.pose(boat));
        let thrust = pose.rotation.rotate(vec3(0.25 * keys.right * keys.forward, 0.0, keys.forward) * 2500.0);
        stage.world.apply_force(boat, thrust, Some(pose.to_world(vec3(0.0, -0.2, -2.0)))).unwrap();
    });
}

fn pool(stage: &mut Stage) {
    stage.enable_sleep();
    stage.add(ground(30.0).at([0, -3, 0]));
    add_water(stage, [12, 3, 12]);
    stage.world.set_fluid(Some(&wind([2, 0, 0]))).unwrap();
    let mut random = Random::new(5);
    for n in 0..stage.sized(30, 10) {
        let shapes = [cuboid([1.2, 0.1, 0.5]), capsule(0.2, 0.5), sphere(0.3), cone(0.3, 0.4), cuboid([0.6; 3])];
        let part = shapes[n % 5].clone().density([20.0, 200.0, 500.0, 800.0, 1200.0, 2500.0][n / 5]);
        stage.add(
            part.at([1.6 * (n / 5) as f32 - 4.0, random.range(1.0, 3.0), 1.6 * (n % 5) as f32 - 3.2])
                .turned(random.rotation()),
        );
    }
    stage.view = Some(View::around([0, -1, 0], 7.0).from(0.3, 0.15));
}

fn breach(stage: &mut Stage) {
    stage.enable_sleep();
    stage.add(ground(80.0));
    let (columns, rows) = (stage.sized(24, 10), stage.sized(14, 5));
    for (row, column) in (0..rows).flat_map(|row| (0..columns - row % 2).map(move |column| (row, column))) {
        let x = 0.5 * (column as f32 + 0.5 * (row % 2) as f32 - 0.5 * (columns - 1) as f32);
        stage.add(cuboid([0.5, 0.25, 0.3]).density(1800.0).at([x, 0.125 + 0.25 * row as f32, 0.0]));
    }
    stage.add(cuboid([1.0, 1.0, 0.1]).at([0.0, 0.5, 1.2]).fixed());
    let sheltered = stage.add(cuboid([0.3; 3]).density(100.0).at([0.0, 0.15, 1.5]));
    stage.view = Some(View::around([0.0, 1.5, -1.5], 7.0).from(0.7, 0.25));
    stage.figure("sheltered_m", move |stage| stage.displacement(sheltered).length());
    stage.script(|stage| {
        if stage.steps_taken == 30 {
            let mut blast = ExplosionDef::default();
            (blast.position, blast.radius, blast.impulse_per_area) = ([0.0, 0.7, 0.5].point(), 1.8, 12e3);
            stage.world.apply_explosion(&blast).unwrap();
        }
    });
}
