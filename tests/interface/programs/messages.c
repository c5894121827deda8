/* The last error, the log callback and the version. */
#include "test.h"

static DolmenWorld world;
static int calls;

static void on_error(void *context, DolmenStatus status, const char *message) {
    calls++;
    ASSERT(context == &calls && status == DOLMEN_ERROR_OUT_OF_RANGE && !strcmp(message, dolmen_last_error()));
    /* A callback may read but not write, and its own failures are not logged. */
    hash_of(world);
    REFUSED(BUSY, dolmen_world_step(world, TIME_STEP));
    REFUSED(BUSY, dolmen_world_destroy(world));
    REFUSED(BUSY, dolmen_set_log_callback(NULL, NULL));
    REFUSED(BUSY, dolmen_detach());
    ASSERT(strstr(message, "dolmen_world_step"));
}

int main(void) {
    ASSERT(!strcmp(dolmen_last_error(), ""));
    ASSERT(dolmen_version() == DOLMEN_VERSION);

    world = create_world();
    check(dolmen_set_log_callback(on_error, &calls));
    REFUSED(OUT_OF_RANGE, dolmen_world_step(world, -2.5f));
    check(dolmen_world_step(world, TIME_STEP));
    const char *message = dolmen_last_error();
    ASSERT(calls == 1 && strstr(message, "dolmen_world_step: dt is -2.5") && strstr(message, "expected"));

    check(dolmen_detach());
    REFUSED(OUT_OF_RANGE, dolmen_world_step(world, -1));
    ASSERT(calls == 1);
    check(dolmen_world_step(world, TIME_STEP));
}
