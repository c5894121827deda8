//! Moving one character alone, against whole steps.

use super::*;
use dolmen_scenes::features::characters::cluttered_level;

#[test]
fn it_goes_where_steps_would_take_it() {
    for seed in 0..4 {
        let mut stages = [(); 2].map(|()| Stage::new());
        let level = cluttered_level(20, 10, &mut Random::new(seed)).0;
        let [character, _] = stages.each_mut().map(|stage| {
            stage.add(level.clone());
            add_character(stage, [0, 3, 0])
        });
        let ([stepped, alone], mut random) = (&mut stages, Random::new(seed));
        for _ in 0..100 {
            let mut input = CharacterInput::default();
            (input.velocity, input.jump_speed) = (random.vector(-4.0, 4.0), random.pick(&[0.0, 0.0, 4.0]));
            input.is_crouching = (random.below(4) == 0).into();
            stepped.world.set_character_input(character, &input).unwrap();
            alone.world.set_body_states(&[character], &stepped.world.body_states(&[character]).unwrap()).unwrap();
            stepped.run(12);
            (0..12).for_each(|_| alone.world.move_character(character, 1.0 / 60.0).unwrap());
            assert_close(alone.position(character), stepped.position(character), 1e-3);
            assert_eq!(state(alone, character).footing, state(stepped, character).footing);
        }
        alone.world.validate().unwrap();
    }
}

#[test]
fn nothing_else_moves_and_loose_bodies_stop_it() {
    let mut stage = Stage::new();
    let character = character_on_ground(&mut stage);
    let (carton, ball) = (stage.add(cube().mass(1.0).at([2.0, 0.5, 0.0])), stage.add(sphere(0.5).at([0, 9, 5])));
    stage.run(10);
    let before = [carton, ball].map(|body| stage.world.body_def(body).unwrap());
    walk(&mut stage, character, [4, 0, 0]);
    (0..60).for_each(|_| stage.world.move_character(character, 1.0 / 60.0).unwrap());
    assert_close(stage.position(character), [1.5 - RADIUS, 0.0, 0.0], 2e-3);
    assert_eq!([carton, ball].map(|body| stage.world.body_def(body).unwrap()), before);
    stage.run_for(1.0);
    assert!(stage.position(carton).x > 3.0);
    stage.world.validate().unwrap();
}
