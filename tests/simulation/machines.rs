//! Whole mechanisms, at default settings.

use crate::support::*;
use dolmen_scenes::find;
use dolmen_scenes::prelude::*;

fn play(name: &str) -> Stage {
    let stage = find(name).unwrap().play(Size::Full, SOLVER_AUTO);
    println!("{name} {:?}", stage.figures().collect::<Vec<_>>());
    stage
}

#[test]
fn an_arm_holds_a_hundred_times_the_mass_of_a_link_at_full_reach() {
    assert_near(play("arm").read("worst_sag_mm"), 0.0, 1.0);
}

#[test]
fn a_gripper_lifts_a_box_by_friction_and_holds_it_for_a_minute() {
    let stage = play("gripper");
    assert_near(stage.read("lift_m"), 0.5, 0.005);
    assert_near(stage.read("slip_mm"), 0.0, 1.0);
}

#[test]
fn a_four_bar_linkage_runs_a_thousand_turns_without_gaps() {
    let stage = play("four_bar");
    assert_near(stage.read("turns"), 1000.0, 1.0);
    assert_near(stage.read("worst_gap_mm"), 0.0, 1.0);
    assert_near(stage.read("worst_rocker_error_deg"), 0.0, 0.25);
}

#[test]
fn a_powered_ragdoll_follows_a_moving_pose() {
    assert_near(play("powered_ragdoll").read("worst_pose_error_deg"), 0.0, 3.0);
}

#[test]
fn a_limp_ragdoll_falls_down_stairs_and_sleeps() {
    for scene in find("ragdoll").unwrap().each_case() {
        let stage = play(&format!("ragdoll:{}", scene.case));
        assert!(stage.read("fall_m") > 2.0 && stage.read("worst_gap_mm") < 60.0);
        assert_eq!(stage.world.moved_bodies().count(), 0);
    }
}

#[test]
fn no_ragdoll_trembles_for_ever_on_its_loaded_limits() {
    for seed in 1..=150 {
        let mut stage = find(&format!("ragdoll:{seed}")).unwrap().build(Size::Full);
        stage.run_for(20.0);
        assert_eq!(stage.world.moved_bodies().count(), 0, "seed {seed}");
    }
}

#[test]
fn a_ragdoll_that_falls_down_stairs_seldom_shows_a_gap() {
    let gaps = (10..130).map(|seed| {
        let mut stage = find("ragdoll").unwrap().case(seed as f32).build(Size::Full);
        stage.run(180);
        stage.read("worst_gap_mm")
    });
    let shown = gaps.filter(|&gap| gap > 15.0).count();
    assert!(shown <= 3, "{shown} of 120");
}

#[test]
fn a_crane_carries_its_load_on_a_rope_that_does_not_stretch() {
    let stage = play("crane");
    assert!(stage.read("lift_m") > 2.0);
    assert_near(stage.read("worst_stretch_mm"), 0.0, 30.0);
}
