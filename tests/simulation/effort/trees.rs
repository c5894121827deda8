//! Joints that form trees, whose locks are solved exactly.

use super::*;
use crate::support::*;

/// A load on ten links of 0.2 m and 0.5 kg that hang from the origin at an angle. Returns the joints from the top.
fn add_lamp(stage: &mut Stage, mass: f32, angle: f32) -> Vec<Joint> {
    let (rotation, mut last) = (turn(Vec3::Z, angle), WORLD);
    let down = |distance: f32| rotation.rotate(Vec3::Y * -distance);
    let mut add_link = |link: usize| {
        let part = if link == 10 { sphere(0.1).mass(mass) } else { capsule(0.03, 0.07).mass(0.5) };
        let body = stage.add(part.at(down(0.2 * link as f32 + 0.1)).turned(rotation).group(1));
        // The parent is the first body of some joints and the second of others.
        let [a, b] = if link.is_multiple_of(3) { [body, last] } else { [last, body] };
        last = body;
        stage.ball(a, b, down(0.2 * link as f32))
    };
    (0..=10).map(&mut add_link).collect()
}

#[test]
fn a_loaded_chain_swings_closed_without_a_factorization() {
    for mass in [5.0, 20.0, 60.0] {
        let mut stage = Stage::new();
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        add_lamp(&mut stage, mass, 0.6);
        let rise = 2.1 + stage.position(stage.bodies[10]).y;
        let (energy, swing) = (stage.energy(), f64::from(mass) * GRAVITY * rise);
        stage.step();
        stage.watch(10.0, |stage| {
            assert_eq!(stage.world.step_report().factorizations, 0, "{mass} kg");
            assert!(stage.worst_gap() < 3e-4 && stage.energy() < energy + 0.02 * swing, "{mass} kg");
        });
        assert!(stage.energy() > energy - 0.05 * swing, "{mass} kg");
    }
}

#[test]
fn each_joint_of_a_chain_bears_the_weight_below_it() {
    let mut stage = Stage::new();
    let joints = add_lamp(&mut stage, 30.0, 0.0);
    stage.run_for(1.0);
    for (links_below, &joint) in joints.iter().rev().enumerate() {
        let force = stage.world.joint_reaction(joint).unwrap().force.length();
        assert_share(force.into(), (30.0 + 0.5 * links_below as f64) * GRAVITY, 1e-3);
    }
}

/// The direct solve is another method, in `f64`.
#[test]
fn a_tree_of_any_joints_falls_as_the_direct_solve_has_it() {
    for seed in 0..20 {
        let [iterated, direct] = [ACCURACY_AUTO, ACCURACY_ALWAYS].map(|accuracy| {
            let (mut stage, mut random) = (Stage::new(), Random::new(seed));
            let mut parts = vec![(WORLD, Vec3::ZERO)];
            for _ in 0..12 {
                let (parent, from) = parts[if parts.len() == 1 { 0 } else { 1 + random.below(parts.len() - 1) }];
                let (place, mass) = (from + random.vector(-0.4, 0.4), random.range(1.0, 7.0) * random.range(1.0, 7.0));
                let body = stage.add(cuboid([0.3, 0.4, 0.5]).at(place).turned(random.rotation()).mass(mass).group(1));
                let kind = [JOINT_BALL, JOINT_HINGE, JOINT_SLIDER, JOINT_CYLINDRICAL][random.below(4)];
                stage.join(kind, parent, body, (from + place) * 0.5, random.rotation().rotate(Vec3::X));
                parts.push((body, place));
            }
            set_accuracy(&mut stage, accuracy);
            stage.run_for(0.25);
            stage
        });
        // Free fall would take them 0.3 m. The direct solve's longer substeps alone add 5 mm to that.
        for (&a, &b) in iterated.bodies.iter().zip(&direct.bodies) {
            assert_close(iterated.position(a), direct.position(b), 0.01);
        }
    }
}

#[test]
fn a_chain_that_is_tied_down_at_its_other_end_stays_closed() {
    let mut stage = Stage::new();
    add_lamp(&mut stage, 40.0, 1.0);
    stage.run_for(0.5);
    let load = stage.bodies[10];
    let tie = stage.ball(WORLD, load, stage.position(load));
    stage.run_for(0.2);
    stage.watch(1.0, |stage| assert!(stage.worst_gap() < 2e-3));
    stage.world.remove_joint(tie).unwrap();
    stage.watch(2.0, |stage| assert!(stage.worst_gap() < 2e-3));
}

#[test]
fn a_light_bar_that_carries_a_great_weight_sleeps() {
    for mass in [100.0, 500.0, 1000.0] {
        let mut stage = Stage::new();
        stage.enable_sleep();
        let bar = stage.add(cuboid([1.2, 0.06, 0.06]).at([0.6, 0.0, 0.0]).mass(4.0).group(1));
        let weight = stage.add(sphere(0.2).at([1.2, -0.3, 0.0]).mass(mass).group(1));
        stage.hinge(WORLD, bar, Vec3::ZERO, Vec3::Y);
        stage.ball(bar, weight, [1.2, 0.0, 0.0]);
        stage.run_for(3.0);
        assert!(!stage.is_awake(bar), "{mass} kg");
    }
}

/// Its whips change the way in which it is solved, and each way leaves its own gaps to the next.
#[test]
fn a_flail_in_a_plane_gains_no_energy() {
    for mass in (0..24).map(|step| 5.0 + 0.28 * (step * step) as f32) {
        let mut stage = Stage::new();
        add_lamp(&mut stage, mass, 1.9);
        for body in stage.bodies.clone() {
            stage.edit_body(body, |def| def.locked_axes = LOCK_Z | LOCK_ANGULAR_X | LOCK_ANGULAR_Y);
        }
        let most = stage.energy() + 0.02 * f64::from(mass + 5.0) * GRAVITY * 2.1;
        stage.watch(12.0, |stage| assert!(stage.energy() < most, "{mass} kg"));
    }
}
