/* Threads give the same bits on a world that is large enough for every stage to be shared among them. */
#include "test.h"

enum { SIDE = 32, WALKERS = 40, STEPS = 12 };

/* One island, which is solved a colour at a time: a jointed sheet that bounces on the seams of a tiled floor. */
static void add_sheet(DolmenWorld world) {
    static DolmenBody sheet[SIDE * SIDE];
    DolmenMaterialDef bouncy;
    check(dolmen_material_def_init(&bouncy, sizeof bouncy));
    bouncy.restitution = 0.5f;
    bouncy.rolling_resistance = 0.01f;
    check(dolmen_world_set_material(world, 0, &bouncy));
    for (int i = 0; i < 64; i++) {
        add_static_box(world, (DolmenVec3){3, 0.5f, 3}, (DolmenPoint){60 + 6 * (i % 8), 0.5, 6 * (i / 8)});
    }

    DolmenJointDef joint;
    check(dolmen_joint_def_init(&joint, sizeof joint));
    for (int i = 0; i < SIDE * SIDE; i++) {
        DolmenPoint position = {60 + 1.25 * (i % SIDE), 1.6, 1.25 * (i / SIDE)};
        sheet[i] = joint.body_b = add_cube(world, DOLMEN_BODY_DYNAMIC, position);
        for (int across = 0; across < 2; across++) {
            if (across ? i < SIDE : i % SIDE == 0) continue;
            joint.body_a = sheet[i - (across ? SIDE : 1)];
            joint.kind = across ? DOLMEN_JOINT_BALL : DOLMEN_JOINT_HINGE;
            joint.frame_a.position = across ? (DolmenVec3){0, 0, 1.25f} : (DolmenVec3){1.25f, 0, 0};
            check(dolmen_world_add_joint(world, &joint, NULL));
        }
    }
}

static uint64_t simulate(uint32_t thread_count) {
    DolmenWorld world = create_stacks(thread_count);
    add_sheet(world);
    DolmenCharacterDef walker;
    check(dolmen_character_def_init(&walker, sizeof walker));
    for (int i = 0; i < WALKERS; i++) {
        DolmenPose feet = {{2 * i - 40, 0, -48}, {0, 0, 0, 1}};
        DolmenBody body;
        check(dolmen_world_add_character(world, &walker, &feet, &body));
    }
    for (int step = 0; step < STEPS; step++) check(dolmen_world_step(world, TIME_STEP));
    uint64_t hash = hash_of(world);
    check(dolmen_world_destroy(world));
    return hash;
}

int main(void) {
    ASSERT(simulate(4) == simulate(1));
    return EXIT_SUCCESS;
}
