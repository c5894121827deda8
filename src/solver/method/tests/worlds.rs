//! Every solver but `auto` on the first step of seeded small worlds, through the wide kernels and the readout.

use super::{oracle, problems_of};
use crate::math::random::Random;
use crate::solver::problem::Problem;
use crate::*;
use nalgebra::{DMatrix, DVector};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Contacts alone, without friction.
    Smooth,
    /// Without friction, and with a hinge that has a limit and a motor.
    Hinged,
    Rough(u32),
}

/// One island: a box thrown at the ground, with boxes or a ball on top. Four points hold each box.
fn world(seed: u64, kind: Kind) -> World {
    let random = &mut Random::new(seed);
    let mut world = World::new(&WorldDef::default()).unwrap();
    let friction = if let Kind::Rough(_) = kind { random.range(0.1, 0.8) } else { 0.0 };
    let mut add = |geometry: Result<Geometry>, def: BodyDef, density: f32| {
        let body = world.add_body(&BodyDef { is_gyroscopic: 0, ..def }).unwrap();
        world.add_collider(body, &geometry.unwrap(), &ColliderDef { friction, density, ..Default::default() }).unwrap();
        body
    };
    let at = |position: Vec3, rotation| Pose { position: position.to_f64(), rotation };
    let floor = BodyDef { kind: BODY_STATIC, pose: at(-Vec3::Y, Quat::IDENTITY), ..Default::default() };
    add(Geometry::cuboid(Vec3::new(9.0, 1.0, 9.0)), floor, 1.0);
    let bodies = [0.0, 1.0].map(|level: f32| {
        let tilt = Quat::from_axis_angle(random.direction(), random.range(0.0, 0.004));
        let rotation = tilt * Quat::from_axis_angle(Vec3::Y, random.range(0.0, 3.0));
        let place = Vec3::new(random.range(-0.1, 0.1), level + 0.5, random.range(-0.1, 0.1));
        let velocity = Velocity { linear: random.vector(-1.0, 1.0) - Vec3::Y, angular: random.vector(-1.0, 1.0) };
        let is_ball = level > 0.0 && (kind == Kind::Rough(FRICTION_CONSTANT) || random.below(4) == 0);
        let width = 0.9 - 0.4 * level;
        let geometry = if is_ball { Geometry::sphere(0.5) } else { Geometry::cuboid(Vec3::new(width, 0.5, width)) };
        add(
            geometry,
            BodyDef { pose: at(place, rotation), velocity, ..Default::default() },
            random.range(500.0, 2000.0),
        )
    });
    if kind == Kind::Hinged {
        let place = world.pose(bodies[1]).unwrap().to_world(Vec3::Y * -0.5);
        let axes = random.rotation();
        let [frame_a, frame_b] = bodies
            .map(|body| world.pose(body).unwrap())
            .map(|pose| Frame { position: pose.to_local(place), rotation: pose.rotation.inverse() * axes });
        let def = JointDef {
            kind: JOINT_HINGE,
            body_a: bodies[0],
            body_b: bodies[1],
            frame_a,
            frame_b,
            ..Default::default()
        };
        let hinge = world.add_joint(&def).unwrap();
        world.set_joint_limit(hinge, AXIS_ANGULAR_X, -0.005, 0.005).unwrap();
        world.set_joint_motor(hinge, AXIS_ANGULAR_X, random.range(-1.0, 1.0), random.range(0.0, 5e4)).unwrap();
    }
    world
}

/// The world after one rigid substep, and each problem that was read out on the way.
fn step(seed: u64, kind: Kind, solver: u32, level: u32, params: &[(u32, f64)]) -> (World, Vec<Problem>) {
    let mut world = world(seed, kind);
    world.set_solver(solver).unwrap();
    world.set_report_level(level).unwrap();
    let model = if let Kind::Rough(model) = kind { model } else { FRICTION_CONE };
    let is_wide = !matches!(solver, SOLVER_PGS_SM | SOLVER_FISCHER_NEWTON);
    let rigid = [
        (PARAM_SUBSTEPS, 1.0),
        (PARAM_ITERATIONS, if is_wide { 4000.0 } else { 100.0 }),
        (PARAM_RELAX_ITERATIONS, 0.0),
        (PARAM_CONTACT_FREQUENCY, 0.0),
        (PARAM_JOINT_FREQUENCY, 0.0),
        (PARAM_SLOP, 0.0),
        (PARAM_BAUMGARTE, 0.2),
        (PARAM_STAGNATION, 0.0),
        (PARAM_SWEEPS, 2.0),
        (PARAM_FRICTION_MODEL, model.into()),
    ];
    rigid.iter().chain(params).for_each(|&(param, value)| world.set_param(param, value).unwrap());
    let problems = problems_of(|| world.step(1.0 / 60.0).unwrap());
    (world, problems)
}

#[test]
fn with_fixed_bounds_every_solver_finds_the_velocities_that_enumeration_finds() {
    for (seed, kind) in (0..45).zip([Kind::Smooth, Kind::Hinged, Kind::Rough(FRICTION_CONSTANT)].into_iter().cycle()) {
        let (_, problems) = step(seed, kind, SOLVER_PGS, REPORT_ISLANDS, &[(PARAM_ITERATIONS, 1.0)]);
        assert_eq!(problems[0].bodies.len(), 2, "seed {seed}");
        let exact = oracle::enumerate(&problems[0]).expect("the problem has a solution");
        for solver in SOLVER_PGS..=SOLVER_FISCHER_NEWTON {
            let (world, _) = step(seed, kind, solver, REPORT_OFF, &[]);
            let velocities = world.bodies().skip(1).map(|body| world.velocity(body).unwrap());
            let speeds = velocities.flat_map(|Velocity { linear, angular }| [linear, angular]).flat_map(Vec3::to_array);
            let error = (DVector::from_iterator(12, speeds.map(f64::from)) - &exact).amax();
            assert!(error < 1e-3, "seed {seed}, solver {solver}: off by {error}");
        }
    }
}

#[test]
fn with_coulomb_friction_every_solver_meets_the_contact_conditions() {
    for (seed, model) in (0..40).zip([FRICTION_CONE, FRICTION_PYRAMID].into_iter().cycle()) {
        for solver in SOLVER_PGS..=SOLVER_FISCHER_NEWTON {
            let (_, problems) = step(seed, Kind::Rough(model), solver, REPORT_ISLANDS, &[]);
            oracle::check_laws(&problems[0], 1e-3)
                .unwrap_or_else(|fault| panic!("seed {seed}, solver {solver}: {fault}"));
        }
    }
}

/// Zheng and Yin's iteration for A = M₁ − N₁ = M₂ − N₂, with γ = 2:
/// (M₁ + Ω)x′ = N₁x + (Ω − M₂)|x| + N₂|x′| − 2b, and λ = (|x| + x)/2. The plain methods have N₂ = 0.
fn explicit_iterates(
    problem: &Problem,
    [alpha, omega, beta]: [f64; 3],
    is_accelerated: bool,
) -> impl Iterator<Item = DVector<f64>> {
    let oracle::Dense { matrix, offset, .. } = oracle::Dense::of(problem);
    let diagonal = DMatrix::from_diagonal(&matrix.diagonal());
    let lower = &diagonal - matrix.lower_triangle();
    let first = (&diagonal - &lower * beta) / omega;
    let second_rest = lower * f64::from(is_accelerated);
    let (left, mut x) = (&first + &diagonal * alpha, DVector::<f64>::zeros(offset.len()));
    std::iter::repeat_with(move || {
        let right = (&first - &matrix) * &x + (&diagonal * alpha - (&matrix + &second_rest)) * x.abs() - &offset * 2.0;
        for i in 0..x.len() {
            let known: f64 = (0..i).map(|j| second_rest[(i, j)] * x[j].abs() - left[(i, j)] * x[j]).sum();
            x[i] = (right[i] + known) / left[(i, i)];
        }
        (x.abs() + &x) / 2.0
    })
}

#[test]
fn the_modulus_family_gives_the_iterates_of_its_explicit_matrices() {
    const ITERATIONS: usize = 20;
    let members = [
        (MODULUS_JACOBI, [6.0, 1.0, 0.0]),
        (MODULUS_GAUSS_SEIDEL, [1.5, 1.0, 1.0]),
        (MODULUS_SOR, [2.0, 1.2, 1.2]),
        (MODULUS_AOR, [2.0, 1.2, 0.9]),
    ];
    let mut worst: f64 = 0.0;
    for seed in 0..10 {
        for ((splitting, factors), is_accelerated) in
            members.into_iter().flat_map(|member| [(member, false), (member, true)])
        {
            let params = [
                (PARAM_ITERATIONS, ITERATIONS as f64),
                (PARAM_MODULUS_SPLITTING, splitting.into()),
                (PARAM_MODULUS_ACCELERATED, is_accelerated.into()),
                (PARAM_MODULUS_ALPHA, factors[0]),
                (PARAM_MODULUS_OMEGA, 1.2),
                (PARAM_MODULUS_BETA, 0.9),
            ];
            let (_, problems) = step(seed, Kind::Smooth, SOLVER_AMGS, REPORT_ITERATIONS, &params);
            for (problem, explicit) in
                problems[1..=ITERATIONS].iter().zip(explicit_iterates(&problems[0], factors, is_accelerated))
            {
                let error = (oracle::impulses(problem) - &explicit).amax() / explicit.amax();
                worst = if error <= worst { worst } else { error };
                assert!(error < 1e-4, "seed {seed}, splitting {splitting}, accelerated {is_accelerated}: {error}");
            }
        }
    }
    println!(
        "All eight members agree with it to {worst:.0e} of the largest impulse, over {ITERATIONS} iterations of ten problems"
    );
}
