// Flattens dolmen's defs into plain arguments for dolmen.rs. It is compiled against the header of the library under test.
#include <dolmen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) \
    do { \
        if ((call) != DOLMEN_OK) { \
            fprintf(stderr, "%s: %s\n", #call, dolmen_last_error()); \
            abort(); \
        } \
    } while (0)

// A position, then a rotation.
typedef struct Place {
    DolmenVec3 p;
    DolmenQuat q;
} Place;

typedef struct Body {
    DolmenGeometry geometry;
    Place place;
    DolmenVelocity velocity;
    float density, friction, restitution;
    uint32_t kind, group, is_bullet, is_asleep;
} Body;

static DolmenPoint point(DolmenVec3 v) { return (DolmenPoint){v.x, v.y, v.z}; }

static uint32_t solver_named(const char *name) {
    static const struct {
        const char *name;
        uint32_t solver;
    } solvers[] = {
        {"auto", DOLMEN_SOLVER_AUTO}, {"pgs", DOLMEN_SOLVER_PGS},       {"nncg", DOLMEN_SOLVER_NNCG},
        {"amgs", DOLMEN_SOLVER_AMGS}, {"pgs_sm", DOLMEN_SOLVER_PGS_SM}, {"fischer_newton", DOLMEN_SOLVER_FISCHER_NEWTON},
    };
    for (size_t i = 0; i < sizeof solvers / sizeof *solvers; i++) {
        if (!strcmp(name, solvers[i].name)) return solvers[i].solver;
    }
    fprintf(stderr, "dolmen has no solver %s\n", name);
    exit(2);
}

DolmenWorld bench_create(uint32_t threads, uint32_t sleep, uint32_t effort, const char *solver) {
    DolmenWorldDef def;
    CHECK(dolmen_world_def_init(&def, sizeof def));
    def.thread_count = threads;
    def.enable_sleep = sleep;
    DolmenWorld world;
    CHECK(dolmen_world_create(&def, &world));
    if (solver) CHECK(dolmen_world_set_solver(world, solver_named(solver)));
    if (effort > 1) {
        double substeps;
        CHECK(dolmen_world_get_param(world, DOLMEN_PARAM_SUBSTEPS, &substeps));
        CHECK(dolmen_world_set_param(world, DOLMEN_PARAM_SUBSTEPS, substeps * effort));
    }
    return world;
}

void bench_destroy(DolmenWorld world) { CHECK(dolmen_world_destroy(world)); }

// `shape` counts the variants of Rust's `Shape`.
DolmenGeometry bench_geometry(uint32_t shape, const float size[3], const DolmenVec3 *points, uint32_t point_count,
                              const uint32_t *indices, uint32_t triangle_count) {
    DolmenGeometry made;
    switch (shape) {
    case 0: CHECK(dolmen_geometry_create_sphere(size[0], &made)); break;
    case 1: CHECK(dolmen_geometry_create_box(size[0], size[1], size[2], &made)); break;
    case 2: CHECK(dolmen_geometry_create_capsule(size[0], size[1], &made)); break;
    case 3: CHECK(dolmen_geometry_create_hull(points, point_count, &made)); break;
    default: CHECK(dolmen_geometry_create_mesh(points, point_count, indices, triangle_count, 0, &made));
    }
    return made;
}

void bench_release(DolmenGeometry geometry) { CHECK(dolmen_geometry_release(geometry)); }

DolmenBody bench_add_body(DolmenWorld world, const Body *body) {
    static const uint32_t kinds[] = {DOLMEN_BODY_STATIC, DOLMEN_BODY_DYNAMIC, DOLMEN_BODY_KINEMATIC};
    DolmenBodyDef def;
    CHECK(dolmen_body_def_init(&def, sizeof def));
    def.kind = kinds[body->kind];
    def.pose = (DolmenPose){point(body->place.p), body->place.q};
    def.velocity = body->velocity;
    def.is_bullet = body->is_bullet;
    DolmenBody added;
    CHECK(dolmen_world_add_body(world, &def, &added));

    DolmenColliderDef collider;
    CHECK(dolmen_collider_def_init(&collider, sizeof collider));
    collider.geometry = body->geometry;
    collider.density = body->density;
    collider.friction = body->friction;
    collider.restitution = body->restitution;
    collider.category = UINT64_C(1) << body->group;
    collider.mask = body->group ? ~collider.category : UINT64_MAX;
    CHECK(dolmen_body_add_collider(world, added, &collider, NULL));
    if (body->is_asleep) CHECK(dolmen_body_set_awake(world, added, 0));
    return added;
}

void bench_remove_body(DolmenWorld world, DolmenBody body) { CHECK(dolmen_world_remove_body(world, body)); }

// `limits` may be null.
void bench_add_joint(DolmenWorld world, uint32_t kind, const DolmenBody bodies[2], const Place frames[2],
                     const float *limits) {
    static const uint32_t kinds[] = {DOLMEN_JOINT_BALL, DOLMEN_JOINT_HINGE, DOLMEN_JOINT_FIXED};
    DolmenJointDef def;
    CHECK(dolmen_joint_def_init(&def, sizeof def));
    def.kind = kinds[kind];
    def.body_a = bodies[0];
    def.body_b = bodies[1];
    def.frame_a = (DolmenFrame){frames[0].p, frames[0].q};
    def.frame_b = (DolmenFrame){frames[1].p, frames[1].q};
    DolmenJoint joint;
    CHECK(dolmen_world_add_joint(world, &def, &joint));
    if (limits) CHECK(dolmen_joint_set_limit(world, joint, DOLMEN_AXIS_ANGULAR_X, limits[0], limits[1]));
}

void bench_step(DolmenWorld world, float dt) { CHECK(dolmen_world_step(world, dt)); }

void bench_pose(DolmenWorld world, DolmenBody body, Place *out) {
    DolmenPose pose;
    CHECK(dolmen_body_get_pose(world, body, &pose));
    *out = (Place){{(float)pose.position.x, (float)pose.position.y, (float)pose.position.z}, pose.rotation};
}

void bench_velocity(DolmenWorld world, DolmenBody body, DolmenVelocity *out) {
    CHECK(dolmen_body_get_velocity(world, body, out));
}

void bench_set_velocity(DolmenWorld world, DolmenBody body, const DolmenVelocity *velocity) {
    CHECK(dolmen_body_set_velocity(world, body, velocity));
}

// Negative for a miss.
float bench_cast_ray(DolmenWorld world, const DolmenVec3 *origin, const DolmenVec3 *direction, float length) {
    DolmenRay ray = {point(*origin), *direction, length};
    DolmenHit hit;
    CHECK(dolmen_world_cast_ray(world, &ray, NULL, &hit, sizeof hit));
    return hit.body.id ? hit.distance : -1;
}
