/* A crane hoists a tonne on a rope, slews, and then tries a load that breaks the rope. */
#include "common.h"

static const float LOAD = 1000, GRAVITY = 9.81f;

static DolmenBody add_box(DolmenWorld world, DolmenVec3 half_size, DolmenPoint centre) {
    DolmenGeometry box;
    check(dolmen_geometry_create_box(half_size.x, half_size.y, half_size.z, &box));
    DolmenBody body = add_body(world, DOLMEN_BODY_DYNAMIC, box, centre);
    check(dolmen_geometry_release(box));
    return body;
}

static void run(DolmenWorld world, int steps) {
    while (steps-- > 0) check(dolmen_world_step(world, TIME_STEP));
}

int main(void) {
    DolmenWorld world = create_world();
    add_ground(world);
    DolmenBody jib = add_box(world, (DolmenVec3){5, 0.2f, 0.2f}, (DolmenPoint){0, 8, 0});
    DolmenBody load = add_box(world, (DolmenVec3){0.5f, 0.5f, 0.5f}, (DolmenPoint){4, 0.5, 0});

    /* A hinge turns about its frames' x, so a quarter turn about z stands it upright. A null body is the world. */
    DolmenJointDef def;
    DolmenJoint slew, rope;
    check(dolmen_joint_def_init(&def, sizeof def));
    def.kind = DOLMEN_JOINT_HINGE;
    def.body_b = jib;
    def.frame_a.position.y = 8;
    def.frame_a.rotation = def.frame_b.rotation = (DolmenQuat){0, 0, sqrtf(0.5f), sqrtf(0.5f)};
    check(dolmen_world_add_joint(world, &def, &slew));

    check(dolmen_joint_def_init(&def, sizeof def));
    def.kind = DOLMEN_JOINT_DISTANCE;
    def.body_a = jib;
    def.body_b = load;
    def.frame_a.position.x = 4;
    def.frame_b.position.y = 0.5f;
    def.break_force = 5 * LOAD * GRAVITY;
    check(dolmen_world_add_joint(world, &def, &rope));

    /* A lower limit of 0 makes the rod a rope, and a falling upper limit winds it in. */
    for (int step = 1; step <= 360; step++) {
        float length = 5.5f + 1.5f * cosf(3.14159265f * step / 360);
        check(dolmen_joint_set_limit(world, rope, DOLMEN_AXIS_DISTANCE, 0, length));
        run(world, 1);
    }
    run(world, 30);
    DolmenReaction reaction;
    check(dolmen_joint_get_reaction(world, rope, &reaction));
    printf("The load hangs %.2f m up, and the rope pulls with %.0f N.\n", position_of(world, load).y, reaction.force.y);
    expect(fabs(position_of(world, load).y - 3.5) < 0.01, "the load rises by the rope that was wound in");
    expect(fabsf(reaction.force.y / (LOAD * GRAVITY) - 1) < 0.01f, "the rope carries the weight");

    /* A servo slews to one radian, no faster than 0.2 rad/s. */
    DolmenAxisDef servo;
    check(dolmen_axis_def_init(&servo, sizeof servo));
    servo.drive = DOLMEN_DRIVE_POSITION;
    servo.target_position = 1;
    servo.target_speed = 0.2f;
    servo.max_force = 20000;
    check(dolmen_joint_set_axis(world, slew, DOLMEN_AXIS_ANGULAR_X, &servo));
    run(world, 480);
    float angle;
    check(dolmen_joint_get_position(world, slew, DOLMEN_AXIS_ANGULAR_X, &angle));
    printf("The jib has turned by %.3f rad.\n", angle);
    expect(fabsf(angle - 1) < 0.01f, "the servo arrives");

    DolmenJoint broken;
    uint32_t count;
    check(dolmen_body_apply_force(world, load, &(DolmenVec3){0, -9 * LOAD * GRAVITY, 0}, NULL));
    run(world, 1);
    check(dolmen_world_list_broken_joints(world, &broken, 1, &count, NULL));
    printf("Under ten times the load, %u joint broke.\n", (unsigned)count);
    expect(count == 1 && broken.id == rope.id, "the rope breaks");

    check(dolmen_world_destroy(world));
    return EXIT_SUCCESS;
}
