//! The mass of bodies, from their colliders or given outright.

use crate::support::*;
use dolmen_scenes::prelude::*;

/// The inertia tensor applied to a vector, in the body's axes.
fn inertia_times(mass: &Mass, vector: Vec3) -> Vec3 {
    let principal = mass.inertia_rotation.unrotate(vector);
    mass.inertia_rotation.rotate([0, 1, 2].map(|axis| mass.inertia[axis] * principal[axis]).into())
}

#[test]
fn a_body_of_several_colliders_weighs_what_a_lattice_of_points_in_them_does() {
    type Inside = fn(Vec3) -> bool;
    let parts: [(Part, Inside); 3] = [
        (cuboid([1.0, 0.5, 2.0]).at([0.5, 0.2, 0.0]).turned(turn([1, 1, 0], 0.6)), |at| {
            at.x.abs() < 0.5 && at.y.abs() < 0.25 && at.z.abs() < 1.0
        }),
        (sphere(0.6).at([-1.5, 0.0, 0.7]).density(3000.0), |at| at.length() < 0.6),
        (capsule(0.4, 0.5).at([0.0, 2.0, -1.0]).turned(turn([0, 1, 2], 1.1)).density(500.0), |at| {
            (at - Vec3::Y * at.y.clamp(-0.5, 0.5)).length() < 0.4
        }),
    ];
    let mut stage = Stage::new();
    let body = stage.add_body(&BodyDef::default());
    let mut points = Vec::new();
    for (part, is_inside) in parts {
        let lattice = (0..1_000_000).map(|n| [n % 100, n / 100 % 100, n / 10_000].vector() - Vec3::splat(49.5));
        let inside = lattice.map(|cell| vec3(cell.x, 0.5 * cell.y, cell.z) * 0.02);
        // Two half-height layers put the box's faces between lattice planes.
        let inside = inside.flat_map(|at| [at - Vec3::Y * 0.5, at + Vec3::Y * 0.5]).filter(|&at| is_inside(at));
        points.extend(inside.map(|at| (part.body.pose.to_world(at), 4e-6 * f64::from(part.collider.density))));
        stage.attach(body, part);
    }
    let sum =
        |term: &dyn Fn(Point) -> Point| points.iter().fold(Point::splat(0.0), |sum, &(at, kg)| sum + term(at) * kg);
    let total: f64 = points.iter().map(|point| point.1).sum();
    let centre = sum(&|at| at) / total;

    let mass = stage.world.mass(body).unwrap();
    assert_share(mass.mass.into(), total, 0.002);
    assert_close(mass.center, centre, 0.002);
    for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
        let momentum = sum(&|at| (at - centre).cross(axis.to_f64().cross(at - centre)));
        assert_close(inertia_times(&mass, axis), momentum, 0.003 * momentum.length());
        stage.set_velocity(body, Vec3::ZERO, Vec3::ZERO);
        stage.world.apply_angular_impulse(body, momentum.to_f32()).unwrap();
        assert_close(stage.spin(body), axis, 0.01);
    }
}

#[test]
fn mass_follows_each_edit_of_the_colliders() {
    let mut stage = Stage::new();
    let body = stage.add(cube());
    let extra = stage.attach(body, cube().at([4, 0, 0]));
    let expect = |stage: &mut Stage, mass: f32, centre: f64| {
        assert_share(stage.mass(body), mass.into(), 1e-6);
        assert_close(stage.world.centre_of_mass(body).unwrap(), [centre, 0.0, 0.0], 1e-6);
        stage.set_velocity(body, Vec3::ZERO, Vec3::ZERO);
        stage.world.apply_impulse(body, Vec3::X * mass, None).unwrap();
        assert_close(stage.velocity(body), Vec3::X, 1e-6);
    };
    expect(&mut stage, 2000.0, 2.0);
    stage.edit_collider(body, |def| def.density = 3000.0);
    expect(&mut stage, 4000.0, 3.0);
    stage.edit_collider(body, |def| def.frame.position.x = -2.0);
    expect(&mut stage, 4000.0, -1.5);
    stage.world.set_collider_enabled(extra, false).unwrap();
    expect(&mut stage, 4000.0, -1.5);
    let def = stage.world.collider_def(extra).unwrap();
    stage.world.set_collider_def(extra, Some(&cuboid([1, 1, 3]).geometry), &def).unwrap();
    expect(&mut stage, 10_000.0, -1.8);

    let given = Mass { mass: 7.0, center: Vec3::X, inertia: Vec3::splat(1.0), inertia_rotation: Quat::IDENTITY };
    stage.world.set_mass(body, Some(&given)).unwrap();
    stage.world.remove_collider(extra).unwrap();
    stage.attach(body, cube().at([1, 0, 0]));
    expect(&mut stage, 7.0, 1.0);
    stage.world.set_mass(body, None).unwrap();
    expect(&mut stage, 2000.0, 0.5);
}

#[test]
fn a_given_mass_of_any_size_reads_back_and_answers_impulses() {
    for scale in [1e-12, 1e-6, 1.0, 1e9, 1e17] {
        let mut stage = Stage::new();
        let body = stage.add(cube());
        let (inertia, inertia_rotation) = (vec3(2.0, 3.0, 4.0) * scale, turn([3, 1, 2], 1.0));
        let mass = Mass { mass: 5.0 * scale, center: vec3(0.1, 0.2, 0.3), inertia, inertia_rotation };
        stage.world.set_mass(body, Some(&mass)).unwrap();
        assert_eq!(stage.world.mass(body).unwrap(), mass);
        stage.world.apply_impulse(body, Vec3::X * mass.mass, None).unwrap();
        stage.world.apply_angular_impulse(body, inertia_times(&mass, Vec3::Z)).unwrap();
        assert_close(stage.velocity(body), Vec3::X, 1e-5);
        assert_close(stage.spin(body), Vec3::Z, 1e-5);
    }
}

#[test]
fn a_box_rests_on_the_ground_whatever_its_density() {
    each_case([1e-9, 1e-3, 1e9, 1e17], |stage, density| {
        stage.add(ground(40.0));
        let body = stage.add(cuboid([1.0, 0.5, 2.0]).at([0, 1, 0]).turned(turn([1, 0, 1], 0.2)).density(density));
        stage.run_for(2.0);
        assert_near(stage.position(body).y, 0.25, 0.005);
        assert_near(stage.speed(body), 0.0, 1e-3);
    });
}

#[test]
fn a_body_spins_about_its_centre_of_mass() {
    each_solver(|stage| {
        stage.set_gravity(Vec3::ZERO);
        let body = stage.add_body(&cube().spinning([0.0, 0.0, PI]).body);
        stage.attach(body, sphere(0.5).at([2, 0, 0]));
        stage.watch(1.0, |stage| assert_close(stage.world.centre_of_mass(body).unwrap(), [2, 0, 0], 1e-5));
        assert_close(stage.position(body), [4, 0, 0], 1e-3);
    });
}

#[test]
fn a_block_topples_from_a_ledge_only_if_its_centre_of_mass_overhangs() {
    each_case([-0.05, 0.05], |stage, overhang| {
        stage.add(cuboid([4, 1, 4]).at([-2.0, -0.5, 0.0]).fixed());
        let block = stage.add(cuboid([2.0, 0.4, 1.0]).at([-0.5, 0.2, 0.0]));
        let mass = Mass { center: Vec3::X * (0.5 + overhang), ..stage.world.mass(block).unwrap() };
        stage.world.set_mass(block, Some(&mass)).unwrap();
        stage.run_for(3.0);
        let moved = stage.displacement(block).length();
        assert!(if overhang > 0.0 { moved > 1.0 } else { moved < 0.005 }, "it moved {moved}");
    });
}

#[test]
fn the_lowest_point_of_a_rolling_wheel_is_at_rest_and_the_highest_twice_as_fast() {
    let mut world = World::new(&WorldDef::default()).unwrap();
    let body = world.add_body(&BodyDef::default()).unwrap();
    let hub = Mass { center: Vec3::Y * 0.5, ..world.mass(body).unwrap() };
    world.set_mass(body, Some(&hub)).unwrap();
    world.set_velocity(body, &Velocity { linear: Vec3::X * 3.0, angular: Vec3::Z * -6.0 }).unwrap();
    assert_close(world.point_velocity(body, Point::new(0.0, 0.0, 0.0)).unwrap(), [0, 0, 0], 1e-6);
    assert_close(world.point_velocity(body, Point::new(0.0, 1.0, 0.0)).unwrap(), [6, 0, 0], 1e-6);
}

#[test]
fn a_body_that_loses_most_of_its_many_parts_weighs_as_one_built_from_the_rest() {
    let part = |n: i32| cuboid([0.5, 0.3, 0.2]).at([n % 9, n / 9 % 7, n / 63].vector()).density(100.0 + n as f32);
    let mut stage = Stage::new();
    let [worn, built] = [(); 2].map(|()| stage.add_body(&BodyDef::default()));
    let colliders: Vec<_> = (0..500).map(|n| stage.attach(worn, part(n))).collect();
    for (n, collider) in (0..).zip(colliders) {
        if n % 31 == 0 {
            stage.attach(built, part(n));
        } else {
            stage.world.remove_collider(collider).unwrap();
        }
    }
    let [worn, built] = [worn, built].map(|body| stage.world.mass(body).unwrap());
    assert_share(worn.mass.into(), built.mass.into(), 1e-4);
    assert_close(worn.center, built.center, 1e-3);
    for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
        let momentum = inertia_times(&built, axis);
        assert_close(inertia_times(&worn, axis), momentum, 1e-3 * f64::from(momentum.length()));
    }
}

#[test]
fn the_rest_of_a_spinning_body_moves_on_as_it_did_when_a_part_goes() {
    let mut stage = Stage::new();
    let body = stage.add(cube().turned(turn(Vec3::Y, PI / 2.0)));
    let lost = stage.attach(body, cube().at([4, 0, 0]));
    stage.set_velocity(body, [1, 0, 0], [0, 3, 0]);
    stage.world.remove_collider(lost).unwrap();
    // What is left was 2 m along z from the centre.
    assert_close(stage.velocity(body), [7, 0, 0], 1e-5);
    assert_close(stage.spin(body), [0, 3, 0], 1e-6);
}
