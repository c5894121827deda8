//! The committed bytes of every version of the format. What is expected of them follows from how they were set up and
//! from mechanics, so it holds whatever the bits of a later simulation are. The scene may grow, but never change.

use super::*;
use crate::support::*;
use dolmen_scenes::features::characters::{add_character, steer};
use dolmen_scenes::features::vehicles::add_car;
use std::path::PathBuf;

const FLOOR: f64 = -1.0;
/// Steps before the save.
const STEPS: usize = 60;

/// The bodies, by their place in `Stage::bodies`.
const TERRAIN: usize = 2;
const SLEEPER: usize = 3;
const BOB: usize = 4;
const ROTOR: usize = 5;
const ROLLER: usize = 6;
const GHOST: usize = 7;
const SENSOR: usize = 8;
const LIFT: usize = 9;
const PUCK: usize = 10;
const CAR: usize = 11;
const WALKER: usize = 12;
const REMOVED: usize = 13;

/// Something of every kind, a second into its motion, with edits and events that wait for the next step.
pub fn stage() -> Stage {
    let mut stage = Stage::new();
    stage.configure(|def| (def.enable_sleep, def.bounce_speed, def.max_angular_speed) = (1, 0.75, 250.0));
    stage.world.set_param(PARAM_SUBSTEPS, 5.0).unwrap();
    stage.define_material(7, |def| def.rolling_resistance = 0.01);
    stage.world.set_material_pair(7, 9, Some(&MaterialPairDef::default())).unwrap();

    stage.add(shape(Ok(every_shape())).fixed());
    let floor = stage.add(plane().fixed().at([0.0, FLOOR, 0.0]));
    let flat = Geometry::heightfield(&Heights { counts: [34, 2], heights: &[0.0; 68], materials: &[] }, [1.0; 2]);
    let terrain = stage.add(shape(flat).fixed().at([0, 0, 50]).scaled([1, 2, 1]));
    let patch = Heights { counts: [2, 2], heights: &[1.5; 4], materials: &[9] };
    stage.world.set_heights(stage.collider(terrain), [32, 0], &patch).unwrap();

    stage.add(cube().at([0.0, FLOOR + 0.5, 5.0]).mass(20.0).with_body(|def| def.user_data = u64::MAX));
    let bob = stage.add(sphere(0.2).at([1, 2, -5]));
    stage.hinge(WORLD, bob, [0, 2, -5], [0, 0, 1]);
    let rotor = stage.add(cylinder(0.5, 0.1).at([5, 2, -5]));
    let axle = stage.hinge(WORLD, rotor, [5, 2, -5], [0, 1, 0]);
    stage.drive_hinge(axle, 2.0, 1e4);
    stage.add(sphere(0.5).at([0.0, FLOOR + 0.5, 10.0]).moving([3, 0, 0]).spinning([0, 0, -6]).material(7));
    let ghost = stage.add(sphere(0.5).at([-5.0, FLOOR + 0.5, 0.0]).with_body(|def| def.gravity_scale = 0.01));
    stage.world.set_pair_ignored(stage.collider(ghost), stage.collider(floor), true).unwrap();
    stage.add(cuboid([2, 2, 2]).fixed().at([0.0, FLOOR, 5.0]).flags(COLLIDER_SENSOR));
    let lift = stage.add(cube().kinematic().at([-10, 5, 0]).scaled([2, 1, 1]));
    let puck = stage.add(sphere(0.5).mass(2.0).at([-20, 5, 0]).with_body(|def| def.gravity_scale = 0.0));
    let car = add_car(&mut stage, Pose { position: Point::new(-30.0, FLOOR, 0.0), rotation: Quat::IDENTITY });
    stage.set_velocity(car, [0, 0, 5], [0, 0, 0]);
    let walker = add_character(&mut stage, [0.0, FLOOR, 20.0]);
    let mut def = stage.world.character_def(walker).unwrap();
    def.crouch_height = 1.2;
    stage.world.set_character_def(walker, &def).unwrap();
    steer(&mut stage, walker, |input| input.velocity.x = 2.0);
    let removed = stage.add(cube().at([0.0, FLOOR + 0.5, 30.0]).flags(COLLIDER_CONTACT_EVENTS));
    stage.run(STEPS);

    stage.world.remove_body(removed).unwrap();
    stage
        .world
        .set_target_pose(lift, &Pose { position: Point::new(-10.0, 5.5, 0.0), rotation: Quat::IDENTITY })
        .unwrap();
    stage.world.apply_force(puck, Vec3::X * 120.0, None).unwrap();
    stage
}

fn path(name: &str, version: u32) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "samples", &format!("{name}-{version}.bin")].iter().collect()
}

pub fn read(name: &str, version: u32) -> Vec<u8> {
    std::fs::read(path(name, version)).unwrap()
}

/// The samples are foreign, so that they still load after the private section has changed.
#[test]
#[ignore = "run it when the format's version rises, and after each change to it until that is released"]
fn write_samples() {
    let snapshot = stage().world.save();
    for (name, bytes) in [
        ("geometry", every_shape().to_bytes().unwrap()),
        ("tapered", tapered_shapes().to_bytes().unwrap()),
        ("snapshot", foreign(&snapshot, 0)),
        ("snapshot-without-surfaces", foreign(&snapshot, SNAPSHOT_OMIT_SURFACES)),
        ("body-states", stage().world.body_states(&corrected(&stage())).unwrap()),
        ("loads", foreign(&resume::loads().stage.world.save(), 0)),
    ] {
        std::fs::write(path(name, FORMAT_VERSION), bytes).unwrap();
    }
}

fn corrected(stage: &Stage) -> [Body; 4] {
    [SLEEPER, ROLLER, CAR, WALKER].map(|index| stage.bodies[index])
}

#[test]
fn the_body_states_of_every_version_take_bodies_back() {
    for version in 2..=FORMAT_VERSION {
        let (mut later, saved) = (stage(), stage());
        let bodies = corrected(&later);
        steer(&mut later, bodies[3], |input| input.velocity.x = -1.0);
        later.run(STEPS);
        later.world.set_body_states(&bodies, &read("body-states", version)).unwrap();
        for body in bodies {
            assert_close(later.position(body), saved.position(body), 0.02);
            assert_close(later.velocity(body), saved.velocity(body), 0.05);
        }
        assert_eq!(later.world.character_input(bodies[3]).unwrap().velocity.x, 2.0);
        assert_share(
            later.world.wheel_state(bodies[2], 0).unwrap().spin.into(),
            saved.world.wheel_state(bodies[2], 0).unwrap().spin.into(),
            0.02,
        );
    }
}

#[test]
fn the_samples_of_every_version_load_and_simulate() {
    for version in 1..=FORMAT_VERSION {
        let read = |name| read(name, version);
        let mut shapes = Stage::new();
        shapes.add(shape(Geometry::from_bytes(&read("geometry"))).fixed());
        assert_has_every_shape(&shapes.world);
        if version >= 2 {
            let mut shapes = Stage::new();
            shapes.add(shape(Geometry::from_bytes(&read("tapered"))).fixed());
            assert_has_tops(&shapes.world, 3);
        }

        // The second finds its surfaces only if they still have the fingerprints that they had.
        for (name, has_level) in [("snapshot", false), ("snapshot-without-surfaces", true)] {
            let mut stage = stage();
            let snapshot = Snapshot::from_bytes(&read(name), has_level.then_some(&stage.world)).unwrap();
            assert_eq!(snapshot.simulation_version(), if version == 1 { 1 } else { 0 });
            let fresh = std::mem::replace(&mut stage.world, restored(&snapshot));
            stage.world.validate().unwrap();
            assert_has_settings_of(&stage.world, &fresh);
            assert_stands_as_saved(&stage);
            assert_moves_on(&mut stage);
        }
    }
}

fn assert_has_settings_of(world: &World, fresh: &World) {
    assert_eq!((world.def(), world.solver(), world.param(PARAM_SUBSTEPS)), (fresh.def(), SOLVER_AUTO, Ok(5.0)));
    ParamInfo::list(SOLVER_AUTO).unwrap().for_each(|info| assert_eq!(world.param(info.param), fresh.param(info.param)));
    assert_eq!((world.material(7), world.material_pair(9, 7)), (fresh.material(7), fresh.material_pair(7, 9)));
    assert!(world.bodies().eq(fresh.bodies()));
    for body in fresh.bodies() {
        let [loaded, expected] = [world, fresh].map(|world| {
            let mut def = world.body_def(body).unwrap();
            (def.pose, def.velocity) = Default::default();
            let colliders: Vec<_> = world.colliders(body).unwrap().map(|id| (id, world.collider_def(id))).collect();
            let axes = |joint| (0..=AXIS_DISTANCE).map(|axis| world.joint_axis(joint, axis)).collect::<Vec<_>>();
            let joints: Vec<_> = world.joints(body).unwrap().map(|id| (id, world.joint_def(id), axes(id))).collect();
            let wheels = [0, 1, 2, 3, 4].map(|wheel| world.wheel_def(body, wheel));
            (
                def,
                colliders,
                joints,
                world.vehicle_def(body),
                wheels,
                world.character_def(body),
                world.character_input(body),
            )
        });
        assert_eq!(loaded, expected);
    }
}

fn assert_stands_as_saved(stage: &Stage) {
    let (world, body) = (&stage.world, |place: usize| stage.bodies[place]);
    assert_has_every_shape(world);
    assert_near(depth_below(stage, [32.5, 10.0, 50.5]).unwrap(), 7.0, 1e-4);
    assert_near(depth_below(stage, [30.5, 10.0, 50.5]).unwrap(), 10.0, 1e-4);
    assert_eq!(
        world.collider_geometry(stage.collider(body(TERRAIN))).unwrap().heights([32, 0], [2, 2]).unwrap().1,
        [9]
    );
    assert_near(depth_below(stage, [-10.9, 10.0, 0.0]).unwrap(), 4.5, 1e-4);

    assert!(!world.is_awake(body(SLEEPER)).unwrap() && world.pose(body(REMOVED)).is_err());
    let load: f32 = world.contacts(body(SLEEPER)).unwrap().map(|point| point.force).sum();
    assert_share(load.into(), 20.0 * 9.81, 0.02);
    assert!(world.sensor_overlaps(stage.collider(body(SENSOR))).unwrap().eq([stage.collider(body(SLEEPER))]));
    assert_close(stage.position(body(WALKER)), [2.0, FLOOR, 20.0], 0.05);
    assert!(world.moved_bodies().any(|moved| moved.body == body(BOB)));
}

fn assert_moves_on(stage: &mut Stage) {
    let bodies = stage.bodies.clone();
    let speed = |stage: &Stage, place: usize| stage.world.velocity(bodies[place]).unwrap();
    stage.run(1);
    let events: Vec<_> = stage.world.events().iter().map(|event| (event.kind, event.body_b)).collect();
    assert_eq!(events, [(EVENT_CONTACT_END, bodies[REMOVED])]);
    assert_close(speed(stage, PUCK).linear, [1, 0, 0], 1e-4);

    let (rolling, mut rightmost) = (speed(stage, ROLLER).linear.x, 0.0);
    stage.watch(2.0, |stage| {
        let arm = stage.position(bodies[BOB]) - Point::new(0.0, 2.0, -5.0);
        assert_near(arm.length(), 1.0, 0.01);
        rightmost = larger(rightmost, arm.x);
    });
    assert!(rightmost > 0.95, "the pendulum kept its speed and rose to x = {rightmost}");
    // A torque of 0.01 m times its weight slows a rolling ball of radius 0.5 m by 5/7 of g / 50.
    assert_share((rolling - speed(stage, ROLLER).linear.x).into(), 2.0 * 9.81 / 70.0, 0.1);
    assert_close(speed(stage, ROTOR).angular, [0, 2, 0], 0.01);
    assert_close(speed(stage, GHOST).linear, [0.0, -0.0981 * 3.0, 0.0], 0.01);
    assert_close(stage.position(bodies[LIFT]), [-10.0, 5.5, 0.0], 1e-6);
    assert_close(stage.position(bodies[WALKER]), [6.0, FLOOR, 20.0], 0.1);
    assert_close(stage.position(bodies[SLEEPER]), [0.0, FLOOR + 0.5, 5.0], 0.01);
    let load: f32 = (0..4).map(|wheel| stage.world.wheel_state(bodies[CAR], wheel).unwrap().load).sum();
    assert_share(load.into(), 1500.0 * 9.81, 0.02);
    assert!((3.0..5.0).contains(&speed(stage, CAR).linear.z), "the car coasts");
}
