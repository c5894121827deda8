//! Worlds in which one kernel takes most of a step. Throughput counts what that kernel works on.

use criterion::{Criterion, Throughput};
use dolmen_scenes::features::basics::add_stack;
use dolmen_scenes::find;
use dolmen_scenes::pile_rays;
use dolmen_scenes::prelude::*;
use std::cell::{LazyCell, RefCell};
use std::hint::black_box;

const COUNT: usize = 1000;

/// A place on a square lattice of 32 by 32.
fn spot(index: usize, spacing: f32) -> Vec3 {
    vec3((index % 32) as f32 - 15.5, 0.0, (index / 32) as f32 - 15.5) * spacing
}

fn add_stacks(stage: &mut Stage) {
    stage.add(ground(100.0));
    (0..COUNT / 4).map(|index| spot(index, 2.0)).for_each(|at| _ = add_stack(stage, 4, at.x, at.z));
}

fn add_chains(stage: &mut Stage, kind: u32) {
    for index in 0..COUNT / 4 {
        (0..4).fold(WORLD, |above, level| {
            let pin = spot(index, 2.0) - Vec3::Y * level as f32;
            let link = stage.add(sphere(0.3).at(pin - Vec3::Y * 0.5));
            let joint = stage.join(kind, above, link, pin, Vec3::Z);
            if kind == JOINT_HINGE {
                stage.limit_hinge(joint, -1.0, 1.0);
            }
            link
        });
    }
}

/// So many iterations on resting bodies that all else is small beside them. An element is one manifold or joint in
/// one sweep.
pub fn sweeps(criterion: &mut Criterion) {
    const ITERATIONS: usize = 200;
    for (name, joint) in [("contact_sweep", None), ("ball_sweep", Some(JOINT_BALL)), ("hinge_sweep", Some(JOINT_HINGE))]
    {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements((COUNT * ITERATIONS) as u64));
        for lanes in [1, 4, 8] {
            let stage = LazyCell::new(|| {
                let mut stage = Stage::with_solver(SOLVER_PGS);
                match joint {
                    Some(kind) => add_chains(&mut stage, kind),
                    None => add_stacks(&mut stage),
                }
                stage.configure(|def| def.max_simd_lanes = lanes);
                stage.run(30);
                stage.world.set_param(PARAM_ITERATIONS, ITERATIONS as f64).unwrap();
                RefCell::new(stage)
            });
            group.bench_function(format!("{lanes}_lanes"), |bencher| bencher.iter(|| stage.borrow_mut().step()));
        }
    }
}

/// Overlapping pairs that spin too fast for a manifold to be reused.
/// An element is a pair. `apart` has the same bodies and no pairs, and so gives the cost of all else.
pub fn shape_pairs(criterion: &mut Criterion) {
    let shapes = [
        ("sphere", sphere(0.5)),
        ("capsule", capsule(0.35, 0.2)),
        ("box", cuboid([0.8; 3])),
        ("hull", pebble(16, Vec3::splat(0.55))),
    ];
    let mesh = ("mesh", terrain(6, 0.4, |x, z| 0.3 - 0.1 * (x * x + z * z)));
    let mut pairs = vec![("apart".to_string(), shapes[0].1.clone().at([0, -5, 0]), &shapes[2].1)];
    for (index, (second, moving)) in shapes.iter().enumerate() {
        let firsts = shapes[..=index].iter().chain([&mesh]);
        pairs.extend(firsts.map(|(first, fixed)| (format!("{first}_{second}"), fixed.clone(), moving)));
    }

    let mut group = criterion.benchmark_group("shape_pair");
    group.throughput(Throughput::Elements(COUNT as u64));
    for (name, fixed, moving) in pairs {
        group.bench_function(name, |bencher| {
            let (mut stage, mut random) = (Stage::with_solver(SOLVER_PGS), Random::new(1));
            stage.world.set_param(PARAM_ITERATIONS, 1.0).unwrap();
            // The locks keep the body in touch, its inertia keeps it turning, and its centre makes a sphere wobble.
            let mass = Mass {
                mass: 1.0,
                center: Vec3::X * 0.05,
                inertia: Vec3::splat(1e20),
                inertia_rotation: Quat::IDENTITY,
            };
            for index in 0..COUNT {
                let at = spot(index, 4.0);
                stage.add(fixed.clone().at(fixed.body.pose.to_world(at)).fixed().friction(0.0));
                let part = moving.clone().at(at + Vec3::Y * 0.7).turned(random.rotation());
                let body = stage.add(part.spinning(random.vector(4.0, 8.0)).locked(LOCK_X | LOCK_Y | LOCK_Z));
                stage.world.set_mass(body, Some(&mass)).unwrap();
            }
            stage.step();
            bencher.iter(|| stage.step());
        });
    }
}

/// Kinematic bodies, which make no pairs with each other, fly back and forth through a crowd. An element is a body
/// that moves.
pub fn broad_phase(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("broad_phase");
    group.throughput(Throughput::Elements(COUNT as u64));
    for still in [0, 100 * COUNT] {
        let stage = LazyCell::new(|| {
            let (mut stage, mut random, ball) = (Stage::new(), Random::new(2), sphere(0.5));
            for _ in 0..COUNT {
                stage.add(ball.clone().kinematic().at(random.vector(-10.0, 10.0)).moving(random.vector(-6.0, 6.0)));
            }
            for _ in 0..still {
                stage.add(ball.clone().fixed().at(random.vector(-100.0, 100.0)));
            }
            stage.script(|stage| {
                for index in (stage.steps_taken % 100..COUNT).step_by(100) {
                    stage.set_velocity(stage.bodies[index], -stage.velocity(stage.bodies[index]), Vec3::ZERO);
                }
            });
            stage.run(100);
            RefCell::new(stage)
        });
        group.bench_function(format!("among_{still}_static"), |bencher| bencher.iter(|| stage.borrow_mut().step()));
    }
}

/// An element is a ray.
pub fn rays(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rays");
    group.throughput(Throughput::Elements(100_000));
    for name in ["pile", "ragdolls"] {
        let stage = LazyCell::new(|| find(name).unwrap().play(Size::Full, SOLVER_AUTO));
        group.bench_function(name, |bencher| {
            let (rays, filter) = (pile_rays(stage.size), QueryFilter::default());
            bencher.iter(|| rays.iter().for_each(|ray| _ = black_box(stage.world.cast_ray(ray, &filter))));
        });
    }
}
