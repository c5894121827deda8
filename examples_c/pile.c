/* A thousand mixed shapes fall into a bin. Prints the time that a step takes. */
#include "common.h"

#include <time.h>

enum { SIDE = 10, BODIES = SIDE * SIDE * SIDE, SHAPES = 4, STEPS = 300 };
static const float BIN = 6; /* Half its width. */

static void add_bin(DolmenWorld world) {
    add_ground(world);
    for (int side = -1; side <= 1; side += 2) {
        add_static_box(world, (DolmenVec3){0.5f, 10, BIN + 1}, (DolmenPoint){side * (BIN + 0.5), 10, 0});
        add_static_box(world, (DolmenVec3){BIN + 1, 10, 0.5f}, (DolmenPoint){0, 10, side * (BIN + 0.5)});
    }
}

int main(void) {
    DolmenWorld world = create_world();
    add_bin(world);

    const DolmenVec3 gem[] = {{0.5f, 0, 0}, {-0.5f, 0, 0}, {0, 0.4f, 0}, {0, -0.4f, 0}, {0, 0, 0.5f}, {0, 0, -0.5f}};
    DolmenGeometry shapes[SHAPES];
    check(dolmen_geometry_create_sphere(0.4f, &shapes[0]));
    check(dolmen_geometry_create_box(0.35f, 0.35f, 0.35f, &shapes[1]));
    check(dolmen_geometry_create_capsule(0.25f, 0.25f, &shapes[2]));
    check(dolmen_geometry_create_hull(gem, sizeof gem / sizeof gem[0], &shapes[3]));

    static DolmenBody bodies[BODIES];
    for (int i = 0; i < BODIES; i++) {
        int column = i % SIDE, row = i / SIDE % SIDE, layer = i / (SIDE * SIDE);
        double start = layer % 2 ? -5.1 : -4.8; /* Staggered, so that the layers topple. */
        DolmenPoint position = {start + 1.1 * column, 1 + 1.1 * layer, start + 1.1 * row};
        bodies[i] = add_body(world, DOLMEN_BODY_DYNAMIC, shapes[(column + row + layer) % SHAPES], position);
    }
    for (int i = 0; i < SHAPES; i++) check(dolmen_geometry_release(shapes[i]));

    clock_t began = clock();
    for (int step = 0; step < STEPS; step++) check(dolmen_world_step(world, TIME_STEP));
    double milliseconds = 1000.0 * (double)(clock() - began) / CLOCKS_PER_SEC / STEPS;

    static DolmenPose poses[BODIES];
    check(dolmen_world_get_poses(world, bodies, BODIES, poses, sizeof poses[0]));
    double top = 0;
    for (int i = 0; i < BODIES; i++) {
        DolmenPoint position = poses[i].position;
        expect(position.y > 0.2 && fabs(position.x) < BIN && fabs(position.z) < BIN, "every body is in the bin");
        top = fmax(top, position.y);
    }

    printf("%d bodies fell into a pile %.1f m high. A step took %.2f ms on average.\n", BODIES, top, milliseconds);
    expect(top > 1.5 && top < 6, "the bodies lie on each other");
    check(dolmen_world_destroy(world));
    return EXIT_SUCCESS;
}
