/* Ten cubes stand on each other, fall asleep, and are measured with a ray. */
#include "common.h"

enum { CUBES = 10 };

int main(void) {
    DolmenWorld world = create_world();
    add_ground(world);

    DolmenGeometry cube;
    check(dolmen_geometry_create_box(0.5f, 0.5f, 0.5f, &cube));
    DolmenBody top = {0};
    for (int level = 0; level < CUBES; level++) {
        top = add_body(world, DOLMEN_BODY_DYNAMIC, cube, (DolmenPoint){0, 0.5 + level, 0});
    }
    check(dolmen_geometry_release(cube));

    for (int step = 0; step < 300; step++) check(dolmen_world_step(world, TIME_STEP));

    DolmenRay ray = {.origin = {0, 20, 0}, .direction = {0, -1, 0}, .length = 100};
    DolmenHit hit;
    check(dolmen_world_cast_ray(world, &ray, NULL, &hit, sizeof hit));
    double height = ray.origin.y - hit.distance;
    DolmenPoint position = position_of(world, top);
    double drift = hypot(position.x, position.z);
    uint32_t is_awake;
    check(dolmen_body_is_awake(world, top, &is_awake));

    printf("After 5 s a stack of %d cubes is %.3f m tall and %s.\n", CUBES, height, is_awake ? "awake" : "asleep");
    printf("Its top has drifted %.2f mm.\n", 1000 * drift);
    expect(hit.body.id == top.id, "the ray meets the top cube");
    expect(fabs(height - CUBES) < 0.05 && drift < 0.01, "the stack stands");
    expect(!is_awake, "the stack sleeps");
    check(dolmen_world_destroy(world));
    return EXIT_SUCCESS;
}
