/* A ragdoll holds its arms out on springs, and then goes limp and falls. */
#include "common.h"

/* A capsule along y, or along x if `across`, and the joint to its parent. With no swing, that joint is a hinge. */
typedef struct {
    int parent;
    float x, y, radius, half_length;
    int across;
    float joint_x, joint_y, least_twist, most_twist, swing;
} Limb;

static const Limb LIMBS[] = {
    {-1, 0, 1.00f, 0.12f, 0.06f, 1, 0, 0, 0, 0, 0},                         /* pelvis */
    {0, 0, 1.34f, 0.14f, 0.08f, 0, 0, 1.12f, -0.5f, 0.5f, 0.5f},            /* chest */
    {1, 0, 1.70f, 0.10f, 0.02f, 0, 0, 1.57f, -1.0f, 1.0f, 0.6f},            /* head */
    {1, -0.33f, 1.45f, 0.05f, 0.11f, 1, -0.18f, 1.45f, -0.8f, 0.8f, 1.3f},  /* arms */
    {1, 0.33f, 1.45f, 0.05f, 0.11f, 1, 0.18f, 1.45f, -0.8f, 0.8f, 1.3f},
    {3, -0.64f, 1.45f, 0.045f, 0.12f, 1, -0.48f, 1.45f, 0, 2.3f, 0},        /* forearms */
    {4, 0.64f, 1.45f, 0.045f, 0.12f, 1, 0.48f, 1.45f, -2.3f, 0, 0},
    {0, -0.1f, 0.69f, 0.075f, 0.15f, 0, -0.1f, 0.91f, -0.5f, 0.5f, 0.9f},   /* thighs */
    {0, 0.1f, 0.69f, 0.075f, 0.15f, 0, 0.1f, 0.91f, -0.5f, 0.5f, 0.9f},
    {7, -0.1f, 0.26f, 0.06f, 0.16f, 0, -0.1f, 0.48f, 0, 2.3f, 0},           /* shins */
    {8, 0.1f, 0.26f, 0.06f, 0.16f, 0, 0.1f, 0.48f, 0, 2.3f, 0},
};
enum { COUNT = sizeof LIMBS / sizeof *LIMBS, PELVIS = 0, HEAD = 2, FOREARM = 5 };

/* Turns x onto y. */
static const DolmenQuat QUARTER_TURN = {0, 0, 0.70710678f, 0.70710678f};

static DolmenBody add_limb(DolmenWorld world, const Limb *limb) {
    DolmenBodyDef def;
    DolmenBody body;
    check(dolmen_body_def_init(&def, sizeof def));
    def.pose.position = (DolmenPoint){limb->x, limb->y, 0};
    check(dolmen_world_add_body(world, &def, &body));

    DolmenColliderDef collider;
    check(dolmen_collider_def_init(&collider, sizeof collider));
    check(dolmen_geometry_create_capsule(limb->radius, limb->half_length, &collider.geometry));
    if (limb->across) collider.frame.rotation = QUARTER_TURN;
    check(dolmen_body_add_collider(world, body, &collider, NULL));
    check(dolmen_geometry_release(collider.geometry));
    return body;
}

static DolmenJoint add_joint(DolmenWorld world, const Limb *limb, DolmenBody parent, DolmenBody child) {
    DolmenJointDef def;
    DolmenJoint joint;
    check(dolmen_joint_def_init(&def, sizeof def));
    def.kind = limb->swing > 0 ? DOLMEN_JOINT_SWING_TWIST : DOLMEN_JOINT_HINGE;
    def.body_a = parent;
    def.body_b = child;
    def.frame_a.position = (DolmenVec3){limb->joint_x - LIMBS[limb->parent].x, limb->joint_y - LIMBS[limb->parent].y, 0};
    def.frame_b.position = (DolmenVec3){limb->joint_x - limb->x, limb->joint_y - limb->y, 0};
    /* The frames' x lies along the limb for a cone, and across it for a hinge. */
    if ((limb->swing > 0) != limb->across) def.frame_a.rotation = def.frame_b.rotation = QUARTER_TURN;
    check(dolmen_world_add_joint(world, &def, &joint));
    return joint;
}

/* Gives each free axis its limit, some friction, and a spring toward the starting pose if `stiffness` is not 0. */
static void tune_joint(DolmenWorld world, DolmenJoint joint, const Limb *limb, float stiffness) {
    uint32_t last = limb->swing > 0 ? DOLMEN_AXIS_ANGULAR_Z : DOLMEN_AXIS_ANGULAR_X;
    for (uint32_t axis = DOLMEN_AXIS_ANGULAR_X; axis <= last; axis++) {
        DolmenAxisDef def;
        check(dolmen_axis_def_init(&def, sizeof def));
        def.has_limit = 1;
        def.lower = axis == DOLMEN_AXIS_ANGULAR_X ? limb->least_twist : -limb->swing;
        def.upper = axis == DOLMEN_AXIS_ANGULAR_X ? limb->most_twist : limb->swing;
        def.friction = 0.5f;
        def.drive = stiffness > 0 ? DOLMEN_DRIVE_SPRING : DOLMEN_DRIVE_OFF;
        def.spring_units = DOLMEN_SPRING_STIFFNESS;
        def.stiffness = stiffness;
        def.damping = stiffness / 20;
        check(dolmen_joint_set_axis(world, joint, axis, &def));
    }
}

int main(void) {
    DolmenWorld world = create_world();
    add_ground(world);
    DolmenBody bodies[COUNT];
    DolmenJoint joints[COUNT];
    for (int index = 0; index < COUNT; index++) bodies[index] = add_limb(world, &LIMBS[index]);
    for (int index = 1; index < COUNT; index++) {
        joints[index] = add_joint(world, &LIMBS[index], bodies[LIMBS[index].parent], bodies[index]);
        tune_joint(world, joints[index], &LIMBS[index], 500);
    }

    check(dolmen_body_set_kind(world, bodies[PELVIS], DOLMEN_BODY_KINEMATIC));
    for (int step = 0; step < 120; step++) check(dolmen_world_step(world, TIME_STEP));
    double droop = LIMBS[FOREARM].y - position_of(world, bodies[FOREARM]).y;
    printf("On springs, a forearm droops by %.0f mm.\n", 1000 * droop);
    expect(droop > 0 && droop < 0.03, "the springs hold the arms out");

    check(dolmen_body_set_kind(world, bodies[PELVIS], DOLMEN_BODY_DYNAMIC));
    check(dolmen_body_apply_impulse(world, bodies[HEAD], &(DolmenVec3){3, 0, -20}, NULL));
    for (int index = 1; index < COUNT; index++) tune_joint(world, joints[index], &LIMBS[index], 0);
    int steps = 0;
    uint32_t is_awake = 1;
    for (; is_awake && steps < 600; steps++) {
        check(dolmen_world_step(world, TIME_STEP));
        check(dolmen_body_is_awake(world, bodies[PELVIS], &is_awake));
    }
    printf("Limp, it falls, and is %s after %.1f s.\n", is_awake ? "still awake" : "asleep", steps / 60.0);
    expect(fabs(position_of(world, bodies[PELVIS]).y - 0.2) < 0.2, "it lies on the ground");

    check(dolmen_world_destroy(world));
    return EXIT_SUCCESS;
}
