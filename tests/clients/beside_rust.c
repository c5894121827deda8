/* Dolmen's static library and another Rust one link into one program, and share nothing. */
#include <dolmen.h>

#include <stdio.h>

uint32_t neighbour_allocations(void);
uint32_t neighbour_catches_a_panic(void);

int main(void) {
    DolmenWorldDef def;
    DolmenWorld world;
    dolmen_world_def_init(&def, sizeof def);
    const char *fault = dolmen_world_create(&def, &world) != DOLMEN_OK         ? dolmen_last_error()
                        : dolmen_world_step(world, 0.01f) != DOLMEN_OK         ? dolmen_last_error()
                        : dolmen_world_step(world, -1) == DOLMEN_OK            ? "a bad step was accepted"
                        : dolmen_check_unwinding() != DOLMEN_OK                ? dolmen_last_error()
                        : neighbour_allocations() != 0                         ? "dolmen used the other's allocator"
                        : !neighbour_catches_a_panic()                         ? "the other cannot unwind"
                        : neighbour_allocations() == 0                         ? "the other used dolmen's allocator"
                                                                               : NULL;
    if (fault) fprintf(stderr, "%s\n", fault);
    return fault != NULL;
}
