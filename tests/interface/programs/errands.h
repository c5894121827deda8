/* Every kind of call that needs much memory, each made with as little to spare as it will accept. The program that
 * includes this says how memory is held back, and defines SIDE, which sizes the work, and LEAST_SPARE, in bytes. */

/* Leaves this many bytes free beyond those in use or, unless `is_short`, any amount. */
static void leave_free(uint64_t bytes);

enum { POINTS = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1), BODIES = POINTS / 8 };

static uint64_t spare;
static int is_short, refusals;

static void squeeze(void) { leave_free(spare = LEAST_SPARE), refusals = 0; }

static int must_retry(DolmenStatus status) {
    if (status != DOLMEN_ERROR_OUT_OF_MEMORY) return check(status), 0;
    ASSERT(strstr(dolmen_last_error(), "bytes, which the allocator refused") && spare < 1u << 30);
    leave_free(spare += spare / 4);
    return ++refusals;
}

#define RETRY(call) while (must_retry(call)) {}
/* For work that cannot fit in the least that is left free. */
#define ERRAND(...) do { squeeze(); __VA_ARGS__; ASSERT(refusals > 0 || !is_short); } while (0)

static DolmenVec3 ground[POINTS], ball[POINTS];
static float heights[16 * POINTS];
static uint32_t indices[3 * TRIANGLES];
static DolmenCompoundChild children[POINTS / 4];
static DolmenBody bodies[BODIES];
static DolmenPose poses[BODIES];
static uint8_t bytes[640 * POINTS];

static void fill_inputs(DolmenGeometry cube) {
    for (uint32_t i = 0, *next = indices; i < POINTS; i++) {
        float x = (float)(i % SIDE), z = (float)(i / SIDE), y = 2 * (i + 0.5f) / POINTS - 1, radius = sqrtf(1 - y * y);
        ground[i] = (DolmenVec3){2 * x - 2, 0, 2 * z - 2};
        ball[i] = (DolmenVec3){radius * (float)cos(2.39996 * i), y, radius * (float)sin(2.39996 * i)};
        children[i / 4] = (DolmenCompoundChild){cube, {{x, z, 0}, {0, 0, 0, 1}}, DOLMEN_NO_MATERIAL};
        const uint32_t cell[6] = {i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1};
        if (x < SIDE - 1 && z < SIDE - 1) next = (uint32_t *)memcpy(next, cell, sizeof cell) + 6;
    }
    for (int i = 0; i < BODIES; i++) {
        poses[i] = (DolmenPose){{1.01 * (i / 4 % 32), 0.5 + i % 4, 1.01 * (i / 128)}, {0, 0, 0, 1}};
    }
}

static void reload_and_release(DolmenGeometry geometry) {
    uint32_t count, total;
    DolmenGeometry loaded;
    ERRAND(RETRY(dolmen_geometry_get_bytes(geometry, bytes, sizeof bytes, &count, &total)));
    ASSERT(count == total);
    ERRAND(RETRY(dolmen_geometry_create_from_bytes(bytes, count, &loaded)));
    check(dolmen_geometry_release(loaded));
    check(dolmen_geometry_release(geometry));
}

static void make_shapes(void) {
    const DolmenVec3 stretch = {1, 2, 3};
    DolmenGeometry made, scaled;
    ERRAND(RETRY(dolmen_geometry_create_hull(ball, POINTS, &made)));
    reload_and_release(made);
    ERRAND(RETRY(dolmen_geometry_create_strided_mesh(ground, 12, POINTS, indices, 4, TRIANGLES, NULL, 0, &made)));
    reload_and_release(made);
    ERRAND(RETRY(dolmen_geometry_create_heightfield(heights, 4 * SIDE, 4 * SIDE, NULL, 1, 1, &made)));
    ERRAND(RETRY(dolmen_geometry_get_heights(made, 0, 0, 4 * SIDE, 4 * SIDE, heights, NULL)));
    reload_and_release(made);
    ERRAND(RETRY(dolmen_geometry_create_compound(children, POINTS / 4, &made)));
    ERRAND(RETRY(dolmen_geometry_create_scaled(made, &stretch, &scaled)));
    check(dolmen_geometry_release(made));
    reload_and_release(scaled);
}

static void add_bodies(DolmenWorld world, DolmenGeometry floor, DolmenGeometry cube) {
    DolmenBodyDef body;
    DolmenColliderDef collider;
    DolmenJointDef joint;
    check(dolmen_body_def_init(&body, sizeof body));
    check(dolmen_collider_def_init(&collider, sizeof collider));
    check(dolmen_joint_def_init(&joint, sizeof joint));
    ERRAND(for (int i = 0; i < BODIES; i++) RETRY(dolmen_world_add_body(world, &body, &bodies[i])));
    collider.geometry = cube;
    ERRAND(for (int i = 0; i < BODIES; i++) RETRY(dolmen_body_add_collider(world, bodies[i], &collider, NULL)));
    const DolmenMass mass = {1000, {0, 0, 0}, {100, 100, 100}, {0, 0, 0, 1}};
    squeeze();
    RETRY(dolmen_body_set_mass(world, bodies[BODIES - 1], &mass));
    RETRY(dolmen_world_set_poses(world, bodies, BODIES, poses, sizeof *poses));
    joint.frame_a.position.y = 1;
    ERRAND(for (int i = 0; i < BODIES; i += 2) {
        joint.body_a = bodies[i], joint.body_b = bodies[i + 1];
        RETRY(dolmen_world_add_joint(world, &joint, NULL));
    });
    DolmenBody level;
    body.kind = DOLMEN_BODY_STATIC, collider.geometry = floor;
    RETRY(dolmen_world_add_body(world, &body, &level));
    RETRY(dolmen_body_add_collider(world, level, &collider, NULL));
}

static void step(DolmenWorld world) {
    const uint64_t before = hash_of(world);
    while (must_retry(dolmen_world_step(world, TIME_STEP))) ASSERT(hash_of(world) == before);
}

/* Returns the hash of a world that was built, stepped, saved and loaded into another. */
static uint64_t run_errands(void) {
    DolmenGeometry cube, floor;
    DolmenWorld world = create_world(), other = create_world(), view;
    check(dolmen_geometry_create_box(0.5f, 0.5f, 0.5f, &cube));
    fill_inputs(cube);
    make_shapes();
    ERRAND(RETRY(dolmen_geometry_create_mesh(ground, POINTS, indices, TRIANGLES, 0, &floor)));
    RETRY(dolmen_world_create_view(world, &view));
    add_bodies(world, floor, cube);
    ERRAND(RETRY(dolmen_world_publish(world)));
    check(dolmen_world_destroy(view));
    ERRAND(for (int i = 0; i < 4; i++) step(world));

    DolmenSnapshot saved, loaded;
    DolmenDifference difference;
    uint32_t count;
    ERRAND(RETRY(dolmen_world_save(world, &saved)));
    ERRAND(RETRY(dolmen_snapshot_get_bytes(saved, 0, bytes, sizeof bytes, &count, NULL)));
    ERRAND(RETRY(dolmen_snapshot_create_from_bytes(bytes, count, (DolmenWorld){0}, &loaded)));
    ERRAND(RETRY(dolmen_snapshot_get_difference(saved, loaded, &difference, sizeof difference)));
    ERRAND(RETRY(dolmen_world_restore(other, loaded)));
    ERRAND(step(other));
    ERRAND(RETRY(dolmen_world_create_view(other, &view)));
    step(world);
    const uint64_t hash = hash_of(other);
    ASSERT(hash == hash_of(world));

    check(dolmen_snapshot_destroy(saved));
    check(dolmen_snapshot_destroy(loaded));
    check(dolmen_geometry_release(cube));
    check(dolmen_geometry_release(floor));
    check(dolmen_world_destroy(world));
    check(dolmen_world_destroy(other));
    return hash;
}

/* A refused call changed nothing if the same calls end in the same state as with plenty. */
static inline void compare_shortage_with_plenty(void) {
    is_short = 1;
    const uint64_t hash = run_errands();
    is_short = 0;
    leave_free(0);
    ASSERT(run_errands() == hash && refusals == 0);
}
