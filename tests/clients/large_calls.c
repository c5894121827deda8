/* The calls that build, encode and load large things, for `small_stack.c` to measure. */
#include "test.h"

enum { SIDE = 64, LEAST_SPARE = 0 };
#include "errands.h"

static void leave_free(uint64_t unused) { (void)unused; }

int main(void) {
    run_errands();
    const DolmenVec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const uint32_t faces[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    DolmenGeometry parts;
    check(dolmen_geometry_create_decomposition(corners, 4, faces, 4, 4, 0.01f, &parts));

    /* An older format goes through more stages. */
    FILE *file = fopen("tests/samples/snapshot-1.bin", "rb");
    ASSERT(file);
    DolmenSnapshot old;
    DolmenWorld world = create_world();
    check(dolmen_snapshot_create_from_bytes(bytes, (uint32_t)fread(bytes, 1, sizeof bytes, file), (DolmenWorld){0}, &old));
    check(dolmen_world_restore(world, old));
    check(dolmen_world_validate(world));
    check(dolmen_world_step(world, TIME_STEP));
    return fclose(file) || dolmen_check_unwinding();
}
