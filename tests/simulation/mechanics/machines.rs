//! Many joints, in trees and loops.

use crate::support::*;
use dolmen_scenes::features::ragdoll::add_ragdoll;
use dolmen_scenes::hard::welds::add_welded_block;
use dolmen_scenes::prelude::*;

#[test]
fn a_tap_on_welded_cubes_adrift_adds_no_energy() {
    for counts in [[10, 1, 1], [6, 3, 2], [30, 1, 2]] {
        let mut stage = Stage::new();
        stage.set_gravity(Vec3::ZERO);
        let parts = add_welded_block(&mut stage, counts, 1.0);
        stage.set_velocity(parts[0], [0.0, 1.0, 0.3], Vec3::ZERO);
        let (energy, momentum) = (stage.energy(), stage.angular_momentum());
        stage.watch(4.0, |stage| assert!(stage.energy() <= energy));
        assert_close(stage.angular_momentum(), momentum, 0.01 * momentum.length());
    }
}

#[test]
fn a_welded_deck_lies_straight_on_two_trestles() {
    let mut stage = Stage::new();
    let parts = add_welded_block(&mut stage, [40, 1, 5], 0.25);
    for x in [0.125, 9.875] {
        stage.add(cuboid([0.25, 1.0, 4.0]).at([x, -0.5, 0.0]).fixed());
    }
    stage.watch(2.0, |stage| parts.iter().for_each(|&part| assert_close(stage.displacement(part), Vec3::ZERO, 0.01)));
}

/// Nothing holds it, so only its joints can stop its spin, and they are internal.
#[test]
fn a_hinged_loop_adrift_stays_closed_and_keeps_turning() {
    let (mut stage, count) = (Stage::new(), 50);
    stage.set_gravity(Vec3::ZERO);
    let angle = std::f32::consts::TAU / count as f32;
    let at = |place: f32| turn(Vec3::Z, angle * place).rotate(Vec3::X);
    let links: Vec<Body> = (0..count)
        .map(|link| {
            let (centre, rotation) =
                ((at(link as f32) + at(link as f32 + 1.0)) * 0.5, turn(Vec3::Z, angle * (link as f32 + 0.5)));
            let link = cuboid([0.03, angle, 0.3]).at(centre).turned(rotation).group(1);
            stage.add(link.moving((Vec3::Z * 3.0).cross(centre)).spinning([0, 0, 3]))
        })
        .collect();
    (0..count)
        .for_each(|link| _ = stage.hinge(links[(link + count - 1) % count], links[link], at(link as f32), Vec3::Z));
    let momentum = stage.angular_momentum();
    stage.watch(5.0, |stage| assert!(stage.worst_gap() < 1e-3));
    assert_close(stage.angular_momentum(), momentum, 0.02 * momentum.length());
}

#[test]
fn a_ragdoll_with_joint_friction_stays_whole_when_it_is_struck() {
    for limb in 0..6 {
        let mut stage = Stage::new();
        add_ragdoll(&mut stage, Pose::default());
        let limb = stage.bodies[limb];
        stage.set_velocity(limb, [4, 2, 10], Vec3::ZERO);
        stage.watch(0.5, |stage| assert!(stage.worst_gap() < 0.01));
    }
}

/// A rigid pendulum of 10 m that starts level passes its lowest point at √(2gl), however little it may spend.
#[test]
fn a_chain_swings_on_when_its_solves_are_cut_short() {
    for budget in [20_000.0, 50_000.0] {
        let mut stage = Stage::new();
        let mut last = WORLD;
        for link in 0..20 {
            let x = 0.5 * link as f32;
            let body = stage.add(sphere(0.2).at([x + 0.25, 0.0, 0.0]).mass(if link == 19 { 2000.0 } else { 1.0 }));
            stage.ball(std::mem::replace(&mut last, body), body, [x, 0.0, 0.0]);
        }
        stage.world.set_param(PARAM_WORK_BUDGET, budget).unwrap();
        let mut fastest = 0.0;
        stage.watch(2.5, |stage| fastest = worse(fastest, stage.speed(last)));
        assert_share(fastest, (2.0 * GRAVITY * 9.75).sqrt(), 0.03);
    }
}

#[test]
fn a_motor_turns_a_point_mass_on_a_long_arm_evenly() {
    for radius in [0.003, 0.015, 0.1] {
        let mut stage = Stage::new();
        let load = stage.add(sphere(radius).at([2, 0, 0]).mass(1000.0));
        let hinge = stage.hinge(WORLD, load, Vec3::ZERO, Vec3::Z);
        stage.drive_hinge(hinge, 0.2, 1e6);
        stage.watch(2.0, |stage| assert_near(stage.hinge_angle(hinge), 0.2 * f64::from(stage.time()), 0.002));
    }
}

#[test]
fn small_hinged_bars_of_mixed_masses_neither_bend_nor_gain_energy_adrift() {
    for seed in 0..8 {
        let (mut stage, mut random) = (Stage::new(), dolmen_scenes::Random::new(seed));
        stage.set_gravity(Vec3::ZERO);
        let (spin, mut end, mut last) = (random.vector(-2.0, 2.0), Vec3::ZERO, None);
        for _ in 0..15 {
            let rotation = random.rotation();
            let (along, density) = (rotation.rotate(Vec3::X * 0.06), random.pick(&[100.0, 700.0, 6000.0]));
            let bar = cuboid([0.06, 0.006, 0.006]).at(end + along * 0.5).turned(rotation).density(density).group(1);
            let bar = stage.add(bar.moving(spin.cross(end + along * 0.5)).spinning(spin));
            last.replace(bar).into_iter().for_each(|last| _ = stage.hinge(last, bar, end, rotation.rotate(Vec3::Z)));
            end += along;
        }
        let energy = stage.energy();
        stage.watch(8.0, |stage| assert!(stage.energy() < 1.05 * energy, "seed {seed}"));
    }
}

#[test]
fn a_light_hub_with_many_arms_turns_quietly() {
    for (seed, arms) in (0..).zip([4, 6, 9, 14, 24, 40]) {
        let (mut stage, mut random) = (Stage::new(), Random::new(seed));
        stage.set_gravity(Vec3::ZERO);
        let (spin, end) = (vec3(0.3, 1.0, 0.2), vec3(0.1, 0.0, 0.0));
        let hub = stage.add(cuboid([0.2, 0.03, 0.03]).mass(1.0).group(1).spinning(spin));
        for arm in 0..arms {
            let (anchor, about) = (if arm == 0 { -end } else { end }, random.vector(-1.0, 1.0).normalized());
            let rotation = turn(about, random.range(0.0, 2.0));
            let centre = anchor + rotation.rotate(anchor);
            let bar = cuboid([0.2, 0.03, 0.03]).at(centre).turned(rotation).mass(random.range(2.0, 20.0)).group(1);
            let bar = stage.add(bar.moving(spin.cross(centre)).spinning(spin));
            stage.ball(hub, bar, anchor);
        }
        let energy = stage.energy();
        stage.watch(5.0, |stage| assert!(stage.energy() < 1.01 * energy, "{arms} arms, step {}", stage.steps_taken));
    }
}

/// A flat triangle of bars, whose apex must move far to close a small gap along its base.
#[test]
fn a_gap_in_a_loop_that_is_nearly_locked_is_closed_without_speed() {
    for (height, gap) in [(0.005, 3e-3), (0.01, 3e-3), (0.04, -3e-3)] {
        let (mut stage, spin) = (Stage::new(), vec3(0.0, 3.0, 0.0));
        stage.set_gravity(Vec3::ZERO);
        let corners = [vec3(-1.0, 0.0, 0.0), vec3(0.0, height, 0.0), vec3(1.0, 0.0, 0.0)];
        let bars = [0, 1, 2].map(|side| {
            let (from, to) = (corners[side], corners[(side + 1) % 3]);
            let (along, centre) = (to - from, (from + to) * 0.5);
            let bar =
                cuboid([along.length(), 0.1, 0.1]).at(centre).turned(turn(Vec3::Z, libm::atan2f(along.y, along.x)));
            stage.add(
                bar.group(1).moving(spin.cross(centre)).spinning(spin).with_body(|def| def.accuracy = ACCURACY_ALWAYS),
            )
        });
        stage.ball(bars[0], bars[1], corners[1]);
        stage.ball(bars[1], bars[2], corners[2]);
        stage.connect(JOINT_BALL, (bars[2], corners[0] + vec3(gap, 0.0, 0.0)), (bars[0], corners[0]));
        let energy = stage.energy();
        stage.watch(1.0, |stage| assert!(stage.energy() < 1.02 * energy, "{gap} m, step {}", stage.steps_taken));
        assert!(stage.worst_gap() < 0.5 * f64::from(gap.abs()));
    }
}

/// Only contacts hold it together, and they pull each ring into line as joints would.
#[test]
fn a_chain_of_linked_rings_swings_a_load_hundreds_of_times_as_heavy() {
    let (mut stage, lean) = (Stage::new(), turn(Vec3::Z, 0.25));
    let (wire, pitch, count) = (0.015, 0.15, 14);
    let half = [[0.04, 0.05], [0.02, 0.09], [-0.02, 0.09], [-0.04, 0.05]].map(|[x, y]| vec3(x, y, 0.0));
    let corner = |index: usize| half[index % 4] * if index % 8 < 4 { 1.0 } else { -1.0 };
    let bars = (0..8).map(|bar| {
        let way = corner(bar + 1) - corner(bar);
        capsule(wire, 0.5 * way.length()).at(corner(bar) + way * 0.5).turned(Quat::from_arc(Vec3::Y, way.normalized()))
    });
    let bars: Vec<Part> = bars.collect();
    let rings: Vec<Body> = (0..count)
        .map(|index| {
            let rotation = lean * turn(Vec3::Y, (index % 2) as f32 * std::f32::consts::FRAC_PI_2);
            let ring = compound(&bars).at(lean.rotate(Vec3::Y * -pitch * index as f32)).turned(rotation);
            stage.add(if index == 0 { ring.fixed() } else { ring.mass(1.5) })
        })
        .collect();
    let place = lean.rotate(Vec3::Y * (-pitch * count as f32 - 0.2));
    let load = stage.add(sphere(0.25).at(place).mass(700.0));
    stage.weld(rings[count - 1], load, place);
    let mut reach = 0.0;
    stage.watch(3.0, |stage| {
        for pair in rings.windows(2) {
            assert!((stage.position(pair[0]) - stage.position(pair[1])).length() < 1.2 * f64::from(pitch));
        }
        reach = larger(reach, -stage.position(load).x);
    });
    assert!(reach > 0.7 * f64::from(place.x), "{reach}");
}

/// Atwood's machine. Links that strike the bollard take some of its energy.
#[test]
fn a_rope_with_tonnes_on_each_end_runs_over_a_bollard() {
    let (mut stage, radius, hang, count) = (Stage::new(), 0.63, 3.0, 80);
    stage.add(cylinder(0.6, 2.0).turned(turn(Vec3::X, std::f32::consts::FRAC_PI_2)).friction(0.0).fixed());
    let arc = std::f32::consts::PI * radius;
    let knot = |index: u32| {
        let way = (2.0 * hang + arc) * index as f32 / count as f32 - hang;
        let bend = way.clamp(0.0, arc);
        turn(Vec3::Z, -bend / radius).rotate(vec3(-radius, way - bend, 0.0))
    };
    let [heavy, light] =
        [(0, 4000.0), (count, 3600.0)].map(|(end, mass)| stage.add(sphere(0.3).at(knot(end)).mass(mass).group(1)));
    let last = (0..count).fold(heavy, |last, index| {
        let way = knot(index + 1) - knot(index);
        let link = capsule(0.025, 0.5 * way.length()).at(knot(index) + way * 0.5).mass(0.3).friction(0.0).group(1);
        let link = stage.add(link.turned(Quat::from_arc(Vec3::Y, way.normalized())));
        stage.ball(last, link, knot(index));
        link
    });
    stage.ball(last, light, knot(count));
    stage.run_for(2.5);
    let (fall, free) = (-stage.displacement(heavy).y, 0.5 * GRAVITY * 400.0 / 7624.0 * 2.5 * 2.5);
    assert_share(stage.displacement(light).y, fall, 0.02);
    assert!((0.8 * free..1.02 * free).contains(&fall), "{fall} of {free} m");
}
