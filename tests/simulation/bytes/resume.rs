//! A world that another simulation version saved goes on as if nothing had happened. The scene may never change.

use super::*;
use crate::support::*;

const G: f64 = 9.81;
const MASS: f32 = 10.0;
const SLOPE: f32 = 0.3;
const HEIGHT: usize = 5;

pub struct Loads {
    pub stage: Stage,
    /// From the bottom. These four are awake, and held still by their contacts and joints.
    stack: [Body; HEIGHT],
    on_slope: Body,
    chain: [(Body, Joint); HEIGHT],
    arm: (Body, Joint),
    /// The last two were put to sleep deep in each other.
    sleepers: [Body; 5],
    sensor: Body,
    /// Each of these has an event to come.
    woken: Body,
    taken: Body,
    dropped: Body,
}

pub fn loads() -> Loads {
    let mut stage = Stage::new();
    stage.configure(|def| (def.enable_sleep, def.report_sleep) = (1, 1));
    let block = || cube().mass(MASS).flags(COLLIDER_CONTACT_EVENTS);
    let wakeful = || block().with_body(|def| def.allow_sleep = 0);
    stage.add(ground(100.0));
    let stack = std::array::from_fn(|level| stage.add(wakeful().at([0.0, 0.5 + level as f64, 0.0])));

    let tilt = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), SLOPE);
    let ramp = Point::new(10.0, 3.0, 0.0);
    stage.add(cuboid([4, 1, 4]).fixed().at(ramp).turned(tilt).friction(0.8));
    let on_slope = stage.add(wakeful().at(ramp + tilt.rotate(Vec3::Y).to_f64()).turned(tilt).friction(0.8));

    let mut above = WORLD;
    let chain = std::array::from_fn(|link| {
        let top = 10.0 - 1.5 * link as f64;
        let body = stage.add(wakeful().at([20.0, top - 0.75, 0.0]));
        (body, stage.hinge(std::mem::replace(&mut above, body), body, [20.0, top, 0.0], [0, 0, 1]))
    });
    let arm = stage.add(wakeful().at([31, 5, 0]));
    let arm = (arm, stage.hinge(WORLD, arm, [30, 5, 0], [0, 0, 1]));
    stage.drive_hinge(arm.1, 0.0, 1e4);

    let [first, second, third] = [0.5, 1.5, 2.5].map(|height| stage.add(block().at([0.0, height, 10.0])));
    let sensor = stage.add(cuboid([2.0, 0.5, 2.0]).fixed().at([0.0, 0.5, 10.0]).flags(COLLIDER_SENSOR));
    let woken = stage.add(block().at([0.0, 0.5, 20.0]));
    let taken = stage.add(wakeful().at([0.0, 0.5, 30.0]));
    stage.run(240);

    let [left, right] = [0.0, 0.8].map(|x| stage.add(block().at([x, 5.0, 40.0])));
    let dropped = stage.add(wakeful().at([10.0, 0.6, 10.0]));
    stage.run(1);
    [left, right].into_iter().for_each(|body| stage.world.set_awake(body, false).unwrap());
    stage.run(1);
    stage.world.set_awake(woken, true).unwrap();
    stage.edit_body(taken, |def| def.pose.position.y = 50.0);
    let sleepers = [first, second, third, left, right];
    Loads { stage, stack, on_slope, chain, arm, sleepers, sensor, woken, taken, dropped }
}

/// The scene as each format has it, and as this build saves it, all from another simulation version.
fn each_loaded(mut test: impl FnMut(Loads)) {
    let samples = (1..=FORMAT_VERSION).map(|version| samples::read("loads", version));
    for (index, bytes) in samples.chain([foreign(&loads().stage.world.save(), 0)]).enumerate() {
        println!("bytes {index}");
        let (snapshot, mut loads) = (Snapshot::from_bytes(&bytes, None).unwrap(), loads());
        assert_ne!(snapshot.simulation_version(), SIMULATION_VERSION);
        loads.stage.world = restored(&snapshot);
        loads.stage.world.validate().unwrap();
        test(loads);
    }
}

#[test]
fn contacts_and_joints_bear_their_loads_at_once_and_once_they_have_settled() {
    each_loaded(|Loads { mut stage, stack, on_slope, chain, arm, sleepers, .. }| {
        let weight = f64::from(MASS) * G;
        // The springs of another version settle to another sag in the first steps.
        for steps in [20, 1, 1, 40, 0] {
            let world = &stage.world;
            let support = |body| -> f64 {
                let from_below = world.contacts(body).unwrap().filter(|point| point.normal.y > 0.0);
                from_below.map(|point| f64::from(point.force)).sum()
            };
            for level in 0..HEIGHT {
                let load = (HEIGHT - level) as f64 * weight;
                assert_share(support(stack[level]), load, 0.02);
                assert_share(world.joint_reaction(chain[level].1).unwrap().force.y.into(), load, 0.02);
            }
            assert_share(support(sleepers[0]), 3.0 * weight, 0.02);
            assert_share(support(on_slope), weight * libm::cos(SLOPE.into()), 0.02);
            assert_share(world.joint_reaction(arm.1).unwrap().torque.z.into(), weight, 0.02);
            stage.run(steps);
        }
    });
}

#[test]
fn nothing_that_stood_still_jolts() {
    each_loaded(|Loads { mut stage, stack, on_slope, chain, arm, .. }| {
        // The springs of another version settle to another sag. Without its cached forces, a body would gain three times this.
        let jolt = 0.33 * G * f64::from(stage.step_length);
        let starts: Vec<_> = stage.world.bodies().map(|body| (body, stage.position(body))).collect();
        let start = |body| starts.iter().find(|start| start.0 == body).unwrap().1;
        stage.watch(1.0, |stage| {
            for body in stack.into_iter().chain(chain.map(|(link, _)| link)).chain([on_slope, arm.0]) {
                let Velocity { linear, angular } = stage.world.velocity(body).unwrap();
                assert_close(linear, [0, 0, 0], jolt);
                assert_close(stage.position(body), start(body), 3e-3);
                assert_close(angular, [0, 0, 0], jolt);
            }
        });
    });
}

#[test]
fn sleepers_stay_asleep_until_they_are_disturbed() {
    each_loaded(|Loads { mut stage, sleepers, .. }| {
        let poses = sleepers.map(|body| stage.world.pose(body));
        stage.watch(1.0, |stage| assert_eq!(sleepers.map(|body| stage.world.is_awake(body)), [const { Ok(false) }; 5]));
        assert_eq!(sleepers.map(|body| stage.world.pose(body)), poses);
        stage.world.remove_body(sleepers[0]).unwrap();
        stage.run_for(1.5);
        assert_near(stage.position(sleepers[2]).y, 1.5, 0.01);
    });
}

#[test]
fn events_are_neither_lost_nor_repeated() {
    each_loaded(|Loads { mut stage, sleepers, sensor, woken, taken, dropped, .. }| {
        let (ground, mut events) = (stage.bodies[0], Vec::new());
        // Long enough for a fall of 0.1 m, and too short to fall asleep.
        stage.watch(0.3, |stage| {
            events.extend(stage.world.events().iter().map(|event| (event.kind, event.body_a, event.body_b)));
        });
        let expected =
            [(EVENT_CONTACT_END, ground, taken), (EVENT_WAKE, woken, WORLD), (EVENT_CONTACT_BEGIN, ground, dropped)];
        assert_eq!(events, expected);
        assert!(stage.world.sensor_overlaps(stage.collider(sensor)).unwrap().eq([stage.collider(sleepers[0])]));
    });
}

/// Anything that a step needs and the loader does not work out shows here.
#[test]
fn every_scene_goes_on_from_its_logical_state() {
    for scene in dolmen_scenes::catalogue() {
        let mut stage = scene.build(Size::Reduced);
        stage.run(25);
        let mut loaded = restored(&Snapshot::from_bytes(&foreign(&stage.world.save(), 0), None).unwrap());
        assert_eq!(loaded.validate(), Ok(()), "{}", scene.name);
        assert!(loaded.bodies().eq(stage.world.bodies()) && loaded.events() == stage.world.events(), "{}", scene.name);
        for body in loaded.bodies() {
            let [ours, theirs] = [&loaded, &stage.world].map(|world| (world.body_def(body), world.is_awake(body)));
            assert_eq!(ours, theirs, "{}", scene.name);
        }
        [&mut loaded, &mut stage.world].into_iter().for_each(|world| world.step(stage.step_length).unwrap());
        assert_eq!(loaded.validate(), Ok(()), "{}", scene.name);
        let parting = |body| (loaded.pose(body).unwrap().position - stage.position(body)).length();
        let farthest = loaded.bodies().map(parting).fold(0.0, larger);
        // Contacts are solved in another order, which shows in the midst of an impact.
        assert!(farthest < 0.01, "in {}, a body is {farthest} m off after one step", scene.name);
    }
}

#[test]
fn a_crowd_waits_for_its_pairs_again() {
    let mut stage = Stage::new();
    (0..2 * MAX_CROWD).for_each(|_| _ = stage.add(sphere(0.5)));
    stage.run(2);
    let mut loaded = restored(&Snapshot::from_bytes(&foreign(&stage.world.save(), 0), None).unwrap());
    loaded.validate().unwrap();
    hashes(&mut loaded, 2);
    loaded.validate().unwrap();
}

#[test]
fn the_same_calls_give_the_same_handles() {
    let mut stage = Stage::new();
    let bodies = [0, 2, 4, 6].map(|x| stage.add(cube().at([x, 0, 0])));
    [2, 0, 1].into_iter().for_each(|place| stage.world.remove_body(bodies[place]).unwrap());
    let mut loaded = restored(&Snapshot::from_bytes(&foreign(&stage.world.save(), 0), None).unwrap());
    for _ in 0..4 {
        assert_eq!(loaded.add_body(&BodyDef::default()), stage.world.add_body(&BodyDef::default()));
    }
}
