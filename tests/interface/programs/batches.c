/* The calls that a host makes each frame agree with the calls for one body, and keep to the caller's buffers. */
#include "test.h"

enum { COUNT = 5, GUARD = 0x5a5a5a5a };
static const double FAR = 1e8; /* A float resolves only 8 m here. */

static DolmenWorld world;
static DolmenBody bodies[COUNT];

static void strided_poses(void) {
    struct {
        uint64_t guard;
        DolmenPose pose;
    } objects[COUNT];
    for (int i = 0; i < COUNT; i++) {
        objects[i].guard = GUARD;
        objects[i].pose = (DolmenPose){{FAR + 3 * i, 0.25 * i, 0}, {0, 1, 0, 0}};
    }
    check(dolmen_world_set_poses(world, bodies, COUNT, &objects[0].pose, sizeof objects[0]));
    for (int i = 0; i < COUNT; i++) {
        ASSERT(position_of(world, bodies[i]).x == FAR + 3 * i);
        memset(&objects[i].pose, 0, sizeof objects[i].pose);
    }
    check(dolmen_world_get_poses(world, bodies, COUNT, &objects[0].pose, sizeof objects[0]));
    for (int i = 0; i < COUNT; i++) {
        ASSERT(objects[i].guard == GUARD && objects[i].pose.position.y == 0.25 * i && objects[i].pose.rotation.y == 1);
    }
    check(dolmen_world_get_poses(world, NULL, 0, NULL, sizeof objects[0]));

    /* A refused read writes nothing, and says which element was bad. */
    DolmenBody with_null[2] = {bodies[1], {0}};
    REFUSED(NULL_HANDLE, dolmen_world_get_poses(world, with_null, 2, &objects[0].pose, sizeof objects[0]));
    ASSERT(objects[0].pose.position.x == FAR && strstr(dolmen_last_error(), "bodies[1]"));
    const DolmenBody *askew = (const DolmenBody *)((uintptr_t)bodies + 1);
    REFUSED(MISALIGNED, dolmen_world_get_poses(world, askew, 1, &objects[0].pose, sizeof objects[0]));
}

static void relative_poses(void) {
    DolmenPoint origin = {FAR + 0.125, 1, 0};
    DolmenFrame frames[COUNT];
    check(dolmen_world_get_relative_poses(world, bodies, COUNT, &origin, frames, sizeof frames[0]));
    for (int i = 0; i < COUNT; i++) {
        ASSERT(frames[i].position.x == 3 * i - 0.125 && frames[i].position.y == 0.25 * i - 1);
        frames[i].position.z = 0.5f;
    }
    check(dolmen_world_set_relative_poses(world, bodies, COUNT, &origin, frames, sizeof frames[0]));
    for (int i = 0; i < COUNT; i++) {
        DolmenPoint position = position_of(world, bodies[i]), expected = {FAR + 3 * i, 0.25 * i, 0.5};
        ASSERT(SAME(position, expected));
    }
}

static void many_rays(void) {
    DolmenRay rays[COUNT + 1];
    struct {
        DolmenHit known;
        uint64_t added;
    } hits[COUNT + 1];
    DolmenQueryFilter filter;
    check(dolmen_query_filter_init(&filter, sizeof filter));
    filter.ignored_body = bodies[2];
    for (int i = 0; i <= COUNT; i++) rays[i] = (DolmenRay){{FAR + 3 * i, 10, 0.5}, {0, -1, 0}, 20};
    memset(hits, 0xff, sizeof hits);
    check(dolmen_world_cast_rays(world, rays, COUNT + 1, &filter, &hits[0].known, sizeof hits[0]));
    for (int i = 0; i <= COUNT; i++) {
        DolmenHit hit = hits[i].known;
        ASSERT(hits[i].added == 0);
        if (i == 2 || i == COUNT) ASSERT(hit.body.id == 0);
        else ASSERT(hit.body.id == bodies[i].id && fabs(hit.distance - (9.5 - 0.25 * i)) < 1e-4);
    }
}

static void moved_bodies(void) {
    DolmenMovedBody moved[COUNT] = {0};
    uint32_t count, total;
    check(dolmen_world_step(world, TIME_STEP));
    check(dolmen_world_get_moved_bodies(world, moved, sizeof moved[0], 2, &count, &total));
    ASSERT(count == 2 && total == COUNT - 1 && moved[2].body.id == 0);
    check(dolmen_world_get_moved_bodies(world, moved, sizeof moved[0], COUNT, &count, NULL));
    ASSERT(count == COUNT - 1);
    for (uint32_t i = 0; i < count; i++) {
        DolmenPoint position = position_of(world, moved[i].body);
        ASSERT(moved[i].body.id != bodies[0].id && SAME(moved[i].pose.position, position));
    }
}

int main(void) {
    world = create_world();
    for (int i = 0; i < COUNT; i++) {
        bodies[i] = add_cube(world, i == 0 ? DOLMEN_BODY_STATIC : DOLMEN_BODY_DYNAMIC, (DolmenPoint){0, 0, 0});
    }
    strided_poses();
    relative_poses();
    many_rays();
    moved_bodies();
}
