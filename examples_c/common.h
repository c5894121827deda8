/* What the examples share. */
#ifndef COMMON_H
#define COMMON_H

#include <dolmen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TIME_STEP (1.0f / 60)

/* Ends the program if a call was refused. */
static inline void check(DolmenStatus status) {
    if (status != DOLMEN_OK) {
        fprintf(stderr, "%s\n", dolmen_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Ends the program if the simulation did not do what physics says. */
static inline void expect(int holds, const char *claim) {
    if (!holds) {
        fprintf(stderr, "expected that %s\n", claim);
        exit(EXIT_FAILURE);
    }
}

static inline DolmenWorld create_world(void) {
    DolmenWorldDef def;
    DolmenWorld world;
    check(dolmen_world_def_init(&def, sizeof def));
    check(dolmen_world_create(&def, &world));
    return world;
}

/* Adds a body with one collider of the default material. */
static inline DolmenBody add_body(DolmenWorld world, uint32_t kind, DolmenGeometry geometry, DolmenPoint position) {
    DolmenBodyDef body_def;
    DolmenBody body;
    check(dolmen_body_def_init(&body_def, sizeof body_def));
    body_def.kind = kind;
    body_def.pose.position = position;
    check(dolmen_world_add_body(world, &body_def, &body));

    DolmenColliderDef collider_def;
    check(dolmen_collider_def_init(&collider_def, sizeof collider_def));
    collider_def.geometry = geometry;
    check(dolmen_body_add_collider(world, body, &collider_def, NULL));
    return body;
}

static inline void add_static_box(DolmenWorld world, DolmenVec3 half_size, DolmenPoint centre) {
    DolmenGeometry box;
    check(dolmen_geometry_create_box(half_size.x, half_size.y, half_size.z, &box));
    add_body(world, DOLMEN_BODY_STATIC, box, centre);
    check(dolmen_geometry_release(box)); /* The collider keeps its own reference. */
}

/* A floor whose top is at y = 0. */
static inline void add_ground(DolmenWorld world) {
    add_static_box(world, (DolmenVec3){50, 1, 50}, (DolmenPoint){0, -1, 0});
}

static inline DolmenPoint position_of(DolmenWorld world, DolmenBody body) {
    DolmenPose pose;
    check(dolmen_body_get_pose(world, body, &pose));
    return pose.position;
}

#endif
