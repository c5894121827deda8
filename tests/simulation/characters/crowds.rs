//! Characters that overlap softly.

use super::*;

#[test]
fn a_crowd_of_twenty_gets_through_a_door_of_one_metre() {
    for separation_speed in [0.5, 1.0, 1.5] {
        let stage = dolmen_scenes::find("doorway").unwrap().case(separation_speed).play(Size::Full, SOLVER_AUTO);
        assert_eq!(stage.read("through"), 20.0);
    }
}

#[test]
fn soft_characters_in_one_place_part_and_sleep_and_a_firm_one_still_blocks() {
    each_solver(|stage| {
        stage.enable_sleep();
        stage.add(ground(40.0));
        let crowd: Vec<Body> = (0..12).map(|_| add_character(stage, [0, 0, 0])).collect();
        crowd.iter().for_each(|&character| edit(stage, character, |def| def.separation_speed = 1.0));
        stage.watch(20.0, |stage| assert!(crowd.iter().all(|&character| stage.speed(character) <= 1.001)));
        for (index, &character) in crowd.iter().enumerate() {
            assert!(!stage.is_awake(character) && stage.position(character).y.abs() < 2e-3);
            assert!(
                crowd[..index]
                    .iter()
                    .all(|&other| (stage.position(other) - stage.position(character)).length() > 1.9 * RADIUS)
            );
        }
        let (firm, soft) = (add_character(stage, [10, 0, 0]), add_character(stage, [8, 0, 0]));
        edit(stage, soft, |def| def.separation_speed = 1.0);
        walk(stage, soft, [2, 0, 0]);
        stage.run_for(2.0);
        assert_near((stage.position(firm) - stage.position(soft)).x, 2.0 * RADIUS, 0.01);
    });
}
