/* A character climbs stairs, jumps off the top, and crawls under a beam. */
#include "common.h"

static DolmenCharacterState run(DolmenWorld world, DolmenBody character, const DolmenCharacterInput *input, int steps) {
    static const char *const footings[] = {"in the air", "on the ground", "on a steep slope"};
    DolmenCharacterState state;
    check(dolmen_character_set_input(world, character, input));
    for (int step = 0; step < steps; step++) check(dolmen_world_step(world, TIME_STEP));

    check(dolmen_character_get_state(world, character, &state, sizeof state));
    DolmenPoint at = position_of(world, character);
    printf("at (%5.2f, %4.2f) m, %s%s\n", at.x, at.y, footings[state.footing], state.is_crouching ? ", crouching" : "");
    return state;
}

int main(void) {
    DolmenWorld world = create_world();
    add_ground(world);
    for (int stair = 0; stair < 4; stair++) {
        float half_length = 1.5f - 0.2f * (float)stair;
        add_static_box(world, (DolmenVec3){half_length, 0.125f, 1}, (DolmenPoint){4 - half_length, 0.125 + 0.25 * stair, 0});
    }
    add_static_box(world, (DolmenVec3){1, 0.1f, 1}, (DolmenPoint){9, 1.5, 0});

    DolmenCharacterDef def;
    DolmenPose feet = {{0, 0, 0}, {0, 0, 0, 1}};
    DolmenBody character;
    check(dolmen_character_def_init(&def, sizeof def));
    check(dolmen_world_add_character(world, &def, &feet, &character));

    DolmenCharacterInput input;
    check(dolmen_character_input_init(&input, sizeof input));
    input.velocity.x = 2;
    run(world, character, &input, 105);
    expect(fabs(position_of(world, character).y - 1) < 0.01, "it climbs the stairs");

    input.jump_speed = 4;
    expect(run(world, character, &input, 20).footing == DOLMEN_FOOTING_AIR, "it jumps");
    input.jump_speed = 0;
    run(world, character, &input, 180);
    expect(position_of(world, character).x < 8, "the beam stops it");

    input.is_crouching = 1;
    run(world, character, &input, 30);
    input.is_crouching = 0;
    expect(run(world, character, &input, 10).is_crouching == 1, "it stays down under the beam");
    expect(run(world, character, &input, 60).is_crouching == 0, "it stands up past the beam");
    check(dolmen_world_destroy(world));
    return EXIT_SUCCESS;
}
