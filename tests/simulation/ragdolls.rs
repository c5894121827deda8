//! Ragdolls from skeletons.

use crate::support::*;
use dolmen_scenes::features::skeleton::*;
use dolmen_scenes::prelude::*;

fn lifted(height: f64) -> Pose {
    Pose { position: Point::new(0.0, height, 0.0), ..Pose::default() }
}

fn bones(stage: &Stage, ragdoll: Body) -> Vec<BoneState> {
    stage.world.ragdoll_bones(ragdoll).unwrap().collect()
}

#[test]
fn it_has_its_mass_and_its_skeletons_pose_and_is_at_ease_there() {
    for scale in [0.1, 1.0, 8.0] {
        let mut stage = Stage::new();
        stage.set_gravity([0, 0, 0]);
        let (def, skeleton) =
            human(Pose { position: Point::new(1e5, 0.0, 0.0), rotation: turn([1, 2, 3], 1.0) }, scale);
        let ragdoll = add_ragdoll(&mut stage, &def, &skeleton);
        assert_share(stage.bodies.iter().map(|&body| stage.mass(body)).sum(), def.mass.into(), 1e-4);
        stage.run_for(1.0);
        let read = bones(&stage, ragdoll);
        for (bone, given) in read.iter().zip(&skeleton) {
            assert_close(bone.pose.position, given.pose.position, 1e-4 * f64::from(scale));
            let parent = read.get(bone.parent as usize).map_or(bone.pose, |parent| parent.pose).carry(&bone.local);
            assert!(
                (parent.position - bone.pose.position).length() < 1e-5
                    && angle_between(parent.rotation, given.pose.rotation) < 2e-3
            );
        }
    }
}

#[test]
fn knees_bend_back_and_elbows_forward() {
    each_case([-1.0, 1.0], |stage, way| {
        stage.set_gravity([0.0, 0.0, way * GRAVITY]);
        let (def, skeleton) = human(lifted(0.0), 1.0);
        let ragdoll = add_ragdoll(stage, &def, &skeleton);
        set_mode(stage, ragdoll, 0, RAGDOLL_KEYFRAMED);
        [4, 7, 10, 13].into_iter().for_each(|bone| set_mode(stage, ragdoll, bone, RAGDOLL_LIMP));
        stage.run_for(10.0);
        for (end, bends) in [(5, way > 0.0), (8, way > 0.0), (11, way < 0.0), (14, way < 0.0)] {
            let swung = bones(stage, ragdoll)[end].pose.position.z * way;
            assert!(if bends { swung > 0.2 } else { swung.abs() < 0.01 }, "bone {end} swung by {swung} m");
        }
    });
}

#[test]
fn a_limp_one_falls_in_one_piece_and_sleeps() {
    for (seed, scale) in (0..12).zip([1.0, 0.4, 3.0].into_iter().cycle()) {
        let mut stage = Stage::new();
        stage.enable_sleep();
        stage.add(ground(100.0));
        let (def, skeleton) =
            human(Pose { rotation: Random::new(seed).rotation(), ..lifted(2.5 * f64::from(scale)) }, scale);
        let ragdoll = add_ragdoll(&mut stage, &def, &skeleton);
        let (energy, mut open_steps) = (stage.energy(), 0);
        stage.watch(20.0, |stage| {
            // A limb that is whipped at the ground is put back on it, which opens its joint until the next step.
            open_steps += u32::from(stage.worst_gap() > 0.01 * f64::from(scale));
            assert!(open_steps <= 3 && stage.energy() < 1.001 * energy, "seed {seed}")
        });
        assert!(!stage.is_awake(ragdoll), "seed {seed}");
    }
}

#[test]
fn a_powered_one_follows_an_animation_of_one_hertz_within_two_centimetres() {
    for step_length in [1.0 / 60.0, 1.0 / 30.0, 1.0 / 144.0] {
        let mut stage = Stage::new();
        stage.step_length = step_length;
        let (def, skeleton) = human(lifted(0.0), 1.0);
        let ragdoll = add_ragdoll(&mut stage, &def, &skeleton);
        power(&mut stage, ragdoll);
        let mut error = 0.0;
        while stage.time() < 6.0 {
            let poses = running(&skeleton, stage.time() + step_length);
            stage.world.set_ragdoll_targets(ragdoll, &poses).unwrap();
            stage.step();
            error = worse(error, pose_error(&stage, ragdoll, &poses));
        }
        println!("{error} m at steps of {step_length} s");
        assert!(error < 0.02, "{error} m at steps of {step_length} s");
    }
}

#[test]
fn muscles_move_no_centre_of_mass_and_hold_a_pose_asleep() {
    let mut stage = Stage::new();
    stage.set_gravity([0, 0, 0]);
    let (def, skeleton) = human(lifted(0.0), 1.0);
    let ragdoll = add_ragdoll(&mut stage, &def, &skeleton);
    set_mode(&mut stage, ragdoll, 0, RAGDOLL_POWERED);
    stage.watch(3.0, |stage| stage.world.set_ragdoll_targets(ragdoll, &running(&skeleton, stage.time())).unwrap());
    assert_close(stage.momentum(), [0, 0, 0], 0.01);

    stage.enable_sleep();
    stage.set_gravity([0.0, -GRAVITY, 0.0]);
    power(&mut stage, ragdoll);
    let held = running(&skeleton, 3.2);
    stage.watch(5.0, |stage| stage.world.set_ragdoll_targets(ragdoll, &held).unwrap());
    assert!(pose_error(&stage, ragdoll, &held) < 0.01 && !stage.is_awake(bones(&stage, ragdoll)[5].body));
}

#[test]
fn a_keyframed_one_is_on_its_targets_and_keeps_its_speed_when_it_goes_limp() {
    each_solver(|stage| {
        let (def, skeleton) = human(lifted(0.0), 1.0);
        let ragdoll = add_ragdoll(stage, &def, &skeleton);
        set_mode(stage, ragdoll, 0, RAGDOLL_KEYFRAMED);
        for step in 1..=60 {
            let shift = Point::new(0.0, 0.0, 5.0 * f64::from(step) / 60.0);
            let poses: Vec<Pose> =
                skeleton.iter().map(|bone| Pose { position: bone.pose.position + shift, ..bone.pose }).collect();
            stage.world.set_ragdoll_targets(ragdoll, &poses).unwrap();
            stage.step();
            assert!(pose_error(stage, ragdoll, &poses) < 1e-5);
        }
        set_mode(stage, ragdoll, 0, RAGDOLL_LIMP);
        stage.run_for(0.5);
        assert_close(stage.momentum(), [0.0, -75.0 * GRAVITY * 0.5, 75.0 * 5.0], 1.0);
    });
}

#[test]
fn it_may_lose_a_limb_and_is_removed_whole() {
    let mut stage = Stage::new();
    let (def, skeleton) = human(lifted(0.0), 1.0);
    let ragdoll = add_ragdoll(&mut stage, &def, &skeleton);
    stage.world.remove_body(bones(&stage, ragdoll)[4].body).unwrap();
    power(&mut stage, ragdoll);
    stage.world.set_ragdoll_targets(ragdoll, &running(&skeleton, 0.0)).unwrap();
    stage.run_for(1.0);
    let read = bones(&stage, ragdoll);
    assert_eq!((read[4].body, read[5].joint), Default::default());
    assert_close(read[4].pose.position, skeleton[4].pose.position, 0.01);
    assert!(read[5].pose.position.y < -3.0);
    stage.world.validate().unwrap();
    stage.world.remove_ragdoll(ragdoll).unwrap();
    assert_eq!(stage.world.bodies().count() + stage.world.all_joints().count() + stage.world.ragdolls().count(), 0);
}

#[test]
fn a_bad_skeleton_is_refused_and_an_untidy_one_is_taken() {
    let mut stage = Stage::new();
    let ((def, mut skeleton), hash) = (human(lifted(0.0), 1.0), stage.world.hash());
    skeleton[3].parent = 7;
    assert!(stage.world.add_ragdoll(&def, &skeleton).unwrap_err().to_string().starts_with("in bones[3], parent is 7"));
    assert_eq!(stage.world.add_ragdoll(&def, &skeleton[..1]).unwrap_err().cause(), Cause::BadGeometry);
    assert_eq!(stage.world.hash(), hash);

    // No kinds, and a bone in the same place as its parent.
    (skeleton[3].parent, skeleton[1].pose.position) = (1, skeleton[0].pose.position);
    skeleton.iter_mut().for_each(|bone| bone.kind = BONE_OTHER);
    stage.add(ground(20.0));
    add_ragdoll(&mut stage, &def, &skeleton);
    stage.watch(5.0, |stage| assert!(stage.is_sound() && stage.worst_gap() < 0.01));
}
