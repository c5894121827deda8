/* Handles die with their objects and never come back, and a host that lost its handles can clean up. */
#include "test.h"

enum { WORLDS = 40 };

static void worlds_can_be_listed_and_destroyed(void) {
    DolmenWorld made[WORLDS], listed[WORLDS + 1] = {{0}};
    uint32_t count, total;
    for (int i = 0; i < WORLDS; i++) made[i] = create_world();
    check(dolmen_world_destroy(made[5]));

    check(dolmen_list_worlds(NULL, 0, &count, &total));
    ASSERT(count == 0 && total == WORLDS - 1);
    check(dolmen_list_worlds(listed, 3, &count, &total));
    ASSERT(count == 3 && total == WORLDS - 1 && listed[3].id == 0);
    check(dolmen_list_worlds(listed, WORLDS + 1, &count, NULL));
    ASSERT(count == WORLDS - 1);
    for (uint32_t i = 0; i < count; i++) check(dolmen_world_destroy(listed[i]));
    check(dolmen_list_worlds(listed, WORLDS, &count, &total));
    ASSERT(count == 0 && total == 0);

    for (int i = 0; i < WORLDS; i++) create_world();
    for (int i = 0; i < WORLDS; i++) REFUSED(STALE_HANDLE, dolmen_world_step(made[i], TIME_STEP));
}

static void a_collider_keeps_its_geometry(void) {
    DolmenWorld first = create_world(), second = create_world();
    DolmenGeometry ball;
    check(dolmen_geometry_create_sphere(2, &ball));
    add_body(first, DOLMEN_BODY_STATIC, ball, (DolmenPoint){0, 0, 0});
    add_body(second, DOLMEN_BODY_STATIC, ball, (DolmenPoint){0, 0, 0});
    check(dolmen_geometry_release(ball));
    REFUSED(STALE_HANDLE, dolmen_geometry_release(ball));
    check(dolmen_world_destroy(first));

    DolmenRay ray = {{0, 5, 0}, {0, -1, 0}, 10};
    DolmenHit hit;
    check(dolmen_world_cast_ray(second, &ray, NULL, &hit, sizeof hit));
    ASSERT(fabs(hit.distance - 3) < 1e-5);
}

int main(void) {
    worlds_can_be_listed_and_destroyed();
    a_collider_keeps_its_geometry();
}
