/* Programs built against an older or a newer header keep working. */
#include "test.h"

#include <stddef.h>

enum { UNTOUCHED = 0xff }; /* As a float, these bytes are NaN. */

static int all_bytes_are(int value, const void *start, size_t from, size_t to) {
    while (from < to && ((const unsigned char *)start)[from] == value) from++;
    return from == to;
}

static void older_def(DolmenWorld world) {
    const uint32_t size = offsetof(DolmenBodyDef, velocity);
    DolmenBodyDef def;
    memset(&def, UNTOUCHED, sizeof def);
    check(dolmen_body_def_init(&def, size));
    ASSERT(def.struct_size == size && def.pose.rotation.w == 1);
    ASSERT(all_bytes_are(UNTOUCHED, &def, size, sizeof def));

    /* The fields that it lacks take their defaults, so the body falls freely from rest. */
    DolmenBody body;
    DolmenPose pose;
    DolmenVelocity velocity;
    def.pose.position.x = 7;
    check(dolmen_world_add_body(world, &def, &body));
    check(dolmen_world_step(world, 0.01f));
    check(dolmen_body_get_pose(world, body, &pose));
    check(dolmen_body_get_velocity(world, body, &velocity));
    ASSERT(pose.position.x == 7 && fabs(velocity.linear.y + 0.0981) < 1e-5);

    /* Changing the body through it leaves them as they are. */
    check(dolmen_body_set_def(world, body, &def));
    check(dolmen_body_get_velocity(world, body, &velocity));
    ASSERT(fabs(velocity.linear.y + 0.0981) < 1e-5);
}

static void newer_def(DolmenWorld world) {
    struct {
        DolmenBodyDef known;
        uint32_t added[4];
    } def;
    memset(&def, UNTOUCHED, sizeof def);
    check(dolmen_body_def_init(&def.known, sizeof def));
    ASSERT(def.known.struct_size == sizeof def && all_bytes_are(0, &def, sizeof def.known, sizeof def));
    check(dolmen_world_add_body(world, &def.known, NULL));

    def.added[3] = 1;
    uint64_t hash = hash_of(world);
    REFUSED(UNKNOWN_FIELD, dolmen_world_add_body(world, &def.known, NULL));
    ASSERT(hash_of(world) == hash);

    memset(&def, UNTOUCHED, sizeof def);
    REFUSED(BAD_SIZE, dolmen_world_add_body(world, &def.known, NULL));
}

static void older_and_newer_results(DolmenWorld world) {
    DolmenBody cube = add_cube(world, DOLMEN_BODY_STATIC, (DolmenPoint){0, 0, 0});
    DolmenRay ray = {{0, 5, 0}, {0, -1, 0}, 10};
    struct {
        DolmenHit known;
        uint32_t added[4];
    } hit;

    const uint32_t size = offsetof(DolmenHit, normal);
    memset(&hit, UNTOUCHED, sizeof hit);
    check(dolmen_world_cast_ray(world, &ray, NULL, &hit.known, size));
    ASSERT(hit.known.body.id == cube.id && fabs(hit.known.distance - 4.5) < 1e-5);
    ASSERT(all_bytes_are(UNTOUCHED, &hit, size, sizeof hit));

    check(dolmen_world_cast_ray(world, &ray, NULL, &hit.known, sizeof hit));
    ASSERT(hit.known.normal.y > 0.9999f && all_bytes_are(0, &hit, sizeof hit.known, sizeof hit));
}

int main(void) {
    older_def(create_world());
    newer_def(create_world());
    older_and_newer_results(create_world());
}
