/* For MSVC's conventions and linker, with no C runtime. It is compiled with another default calling convention. */
#include <dolmen.h>

static void DOLMEN_CALL note(void *context, DolmenStatus status, const char *message) {
    *(DolmenStatus *)context = message[0] ? status : DOLMEN_OK;
}

/* Returns 0 if a body has fallen for a second, a fault was caught, and an error reached the callback. */
int __cdecl start(void) {
    DolmenWorldDef world_def;
    DolmenBodyDef body_def;
    DolmenWorld world;
    DolmenBody body;
    DolmenVelocity velocity;
    DolmenStatus noted = DOLMEN_OK;
    dolmen_set_log_callback(note, &noted);
    dolmen_world_def_init(&world_def, sizeof world_def);
    dolmen_body_def_init(&body_def, sizeof body_def);
    if (dolmen_world_create(&world_def, &world) || dolmen_world_add_body(world, &body_def, &body)) return 1;
    for (int step = 0; step < 64; step++) dolmen_world_step(world, 1.0f / 64);
    if (dolmen_body_get_velocity(world, body, &velocity)) return 2;
    if (velocity.linear.y < -9.82f || velocity.linear.y > -9.8f) return 3;
    if (dolmen_check_unwinding()) return 4;
    dolmen_world_step(world, -1);
    return noted == DOLMEN_ERROR_OUT_OF_RANGE ? 0 : 5;
}
