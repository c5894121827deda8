//! Sleep, edits, bad input and memory.

use super::*;
use crate::allocation::allocations;
use dolmen_scenes::find;

#[test]
fn it_sleeps_and_wakes_to_input_to_a_blow_and_to_losing_its_ground() {
    let mut stage = Stage::new();
    stage.enable_sleep();
    let floor = stage.add(ground(40.0).turned(turn(Vec3::X, 0.3)));
    let character = add_character(&mut stage, [0, 1, 0]);
    let settle = |stage: &mut Stage| {
        stage.run_for(3.0);
        assert!(!stage.is_awake(character) && is_grounded(stage, character));
        stage.world.validate().unwrap();
        stage.position(character)
    };
    let start = settle(&mut stage);
    walk(&mut stage, character, [0.01, 0.0, 0.0]);
    stage.run_for(3.0);
    walk(&mut stage, character, Vec3::ZERO);
    let place = settle(&mut stage);
    assert_close(place - start, [0.03, 0.0, 0.0], 1e-4);

    let ball = stage.add(sphere(0.3).mass(80.0).at(place + [-1.5, 1.2, 0.0].point()).moving([10, 0, 0]));
    stage.run_for(0.3);
    stage.world.remove_body(ball).unwrap();
    let struck = settle(&mut stage);
    assert!(struck.x > place.x + 0.5);

    stage.world.remove_body(floor).unwrap();
    stage.run_for(1.0);
    assert_share(struck.y - stage.position(character).y, 0.5 * GRAVITY, 0.02);
    stage.world.validate().unwrap();
}

#[test]
fn it_can_be_teleported_resized_switched_off_and_removed() {
    let mut stage = Stage::new();
    let character = character_on_ground(&mut stage);
    let raft = stage.add(cuboid([4, 1, 4]).at([9.0, 0.5, 0.0]));
    let rider = add_character(&mut stage, [9, 1, 0]);
    stage.add(cuboid([2, 4, 2]).at([0, 0, 5]).fixed());
    stage.world.set_pose(character, &Pose { position: [0.0, -0.2, 4.1].point(), ..Pose::default() }).unwrap();
    stage.run(3);
    assert_close(stage.position(character), [0.0, 0.0, 4.0 - RADIUS], 0.002);
    edit(&mut stage, character, |def| (def.radius, def.mass) = (0.5, 120.0));
    stage.run(3);
    assert_close(stage.position(character), [0.0, 0.0, 3.5], 0.002);
    assert_eq!(stage.mass(character), 120.0);

    walk(&mut stage, character, [-1, 0, 0]);
    stage.world.set_body_kind(character, BODY_KINEMATIC).unwrap();
    stage.run_for(1.0);
    stage.world.set_body_kind(character, BODY_DYNAMIC).unwrap();
    stage.world.set_body_enabled(character, false).unwrap();
    stage.run_for(1.0);
    stage.world.set_body_enabled(character, true).unwrap();
    stage.run_for(1.0);
    assert_close(stage.position(character), [-1.0, 0.0, 3.5], 0.002);

    for body in [raft, rider, character] {
        stage.world.remove_body(body).unwrap();
        stage.run(2);
        stage.world.validate().unwrap();
    }
    assert_eq!(stage.world.characters().count(), 0);
}

#[test]
fn bad_calls_are_refused_and_change_nothing() {
    let mut stage = Stage::new();
    let (character, plain) = (character_on_ground(&mut stage), stage.bodies[0]);
    let (hash, mut def, mut input) = (stage.world.hash(), CharacterDef::default(), CharacterInput::default());
    (def.height, input.velocity.x) = (0.5, f32::NAN);
    assert_eq!(stage.world.add_character(&def, &Pose::default()).unwrap_err().cause(), Cause::OutOfRange);
    assert!(stage.world.set_character_def(character, &def).unwrap_err().to_string().contains("def.height is 0.5"));
    assert_eq!(stage.world.set_character_input(character, &input).unwrap_err().cause(), Cause::NotFinite);
    assert_eq!(stage.world.character_state(plain).unwrap_err().cause(), Cause::Incompatible);
    assert_eq!(stage.world.hash(), hash);
    steer(&mut stage, character, |input| input.is_crouching = 1);
    assert_ne!(stage.world.hash(), hash);
}

#[test]
fn a_steady_step_allocates_nothing() {
    let mut stage = Stage::new();
    stage.add(cuboid([8, 1, 8]).kinematic().spinning([0, 1, 0]));
    stage.add(cuboid([1.0, 0.2, 1.0]).at([2.0, 0.6, 0.0]));
    for place in [[2.0, 0.7, 0.0], [-2.0, 0.5, 0.0]] {
        add_character(&mut stage, place);
    }
    stage.run_for(7.0);
    assert_eq!(allocations(|| stage.run(120)), 0);
}

#[test]
fn a_restored_world_replays_the_same() {
    let play = |stage: &mut Stage, characters: &[Body]| {
        let mut random = Random::new(3);
        for _ in 0..12 {
            for &character in characters {
                let (velocity, choice) = (random.vector(-4.0, 4.0), random.below(4));
                steer(stage, character, |input| {
                    (input.velocity, input.is_crouching) = (velocity, u32::from(choice == 0));
                    input.jump_speed = if choice == 1 { 4.0 } else { 0.0 };
                });
            }
            stage.run(10);
        }
        stage.world.hash()
    };
    for name in ["crowd", "character"] {
        let mut stage = find(name).unwrap().steps(300).play(Size::Reduced, SOLVER_AUTO);
        let (characters, mut other): (Vec<Body>, _) = (stage.world.characters().collect(), Stage::new());
        let snapshot = stage.world.save();
        other.world.restore(&Snapshot::from_bytes(&snapshot.to_bytes(0).unwrap(), None).unwrap());
        let hash = play(&mut other, &characters);
        other.world.restore(&snapshot);
        assert_eq!(play(&mut other, &characters), hash);
        other.world.validate().unwrap();
        std::mem::swap(&mut other.world, &mut stage.world);
        assert_eq!(play(&mut other, &characters), hash);
    }
}

#[test]
fn the_course_is_run_to_its_end() {
    let stage = find("character").unwrap().play(Size::Full, SOLVER_AUTO);
    assert!(stage.read("distance_m") > 17.0, "{}", stage.read("distance_m"));
    stage.world.validate().unwrap();
}

#[test]
fn a_steady_force_lifts_a_character_however_little_it_outweighs_it() {
    let mut stage = Stage::new();
    let character = character_on_ground(&mut stage);
    stage.run(5);
    for _ in 0..60 {
        stage.world.apply_force(character, vec3(0.0, 900.0, 0.0), None).unwrap();
        stage.step();
    }
    assert_near(stage.velocity(character).y, 900.0 / MASS - GRAVITY, 0.05);
}

#[test]
fn a_character_that_is_moved_off_a_platform_forgets_its_speed() {
    let mut stage = Stage::new();
    stage.add(cuboid([40.0, 1.0, 40.0]).at([0.0, -0.5, 0.0]).kinematic().moving([8.0, 0.0, 0.0]));
    let character = add_character(&mut stage, [0, 0, 0]);
    stage.run(30);
    stage.world.set_pose(character, &Pose { position: Point::new(0.0, 50.0, 0.0), ..stage.pose(character) }).unwrap();
    stage.set_velocity(character, Vec3::ZERO, Vec3::ZERO);
    stage.run(60);
    assert_near(stage.position(character).x, 0.0, 1e-3);
}

#[test]
fn a_suspended_character_has_no_ground_and_drops_its_jump() {
    let mut stage = Stage::new();
    let character = character_on_ground(&mut stage);
    stage.run(5);
    stage.world.set_body_kind(character, BODY_KINEMATIC).unwrap();
    steer(&mut stage, character, |input| input.jump_speed = 5.0);
    stage.run(2);
    assert!(!is_grounded(&stage, character));
    stage.world.set_body_kind(character, BODY_DYNAMIC).unwrap();
    stage.run(5);
    assert!(is_grounded(&stage, character));
}
