/* A bullet moves 15 m in a step. It grazes past a post, ricochets off a sheet 2 mm thick, and loses no time. */
#include "common.h"

int main(void) {
    DolmenWorld world = create_world();
    add_static_box(world, (DolmenVec3){0.1f, 2, 0.1f}, (DolmenPoint){10, 0, 0.112});
    add_static_box(world, (DolmenVec3){0.001f, 2, 2}, (DolmenPoint){20, 0, 0});

    DolmenBodyDef body_def;
    DolmenBody bullet;
    check(dolmen_body_def_init(&body_def, sizeof body_def));
    body_def.velocity.linear.x = 900;
    body_def.is_bullet = 1;
    check(dolmen_world_add_body(world, &body_def, &bullet));

    DolmenColliderDef def;
    check(dolmen_collider_def_init(&def, sizeof def));
    check(dolmen_geometry_create_sphere(0.01f, &def.geometry));
    def.density = 11340;
    def.restitution = 0.2f;
    def.flags = DOLMEN_COLLIDER_HIT_EVENTS;
    check(dolmen_body_add_collider(world, bullet, &def, NULL));
    check(dolmen_geometry_release(def.geometry));

    uint32_t hits = 0;
    for (int step = 0; step < 3; step++) {
        DolmenEvent hit;
        uint32_t count;
        check(dolmen_world_step(world, TIME_STEP));
        check(dolmen_world_get_events(world, &hit, sizeof hit, 1, &count, NULL));
        if (count > 0) printf("It hits at x = %.3f m, at %.0f m/s, with %.1f N s.\n", hit.position.x, hit.speed, hit.impulse);
        hits += count;
    }

    double impact = 20 - 0.001 - 0.01, exact = impact - 0.2 * (900 * 3 * TIME_STEP - impact);
    double x = position_of(world, bullet).x;
    printf("After three steps it is back at x = %.3f m; exactly, %.3f m.\n", x, exact);
    expect(hits == 1, "it hits only the sheet");
    expect(fabs(x - exact) < 0.01, "it loses no time");
    check(dolmen_world_destroy(world));
    return EXIT_SUCCESS;
}
