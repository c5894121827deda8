/* A chain of capsules on ball joints is let go from the horizontal, and swings. */
#include "common.h"

enum { LINKS = 12 };
static const float LINK_LENGTH = 0.5f;

int main(void) {
    DolmenWorld world = create_world();

    /* A capsule lies along y, so each collider gets a quarter turn about z. */
    DolmenColliderDef collider;
    check(dolmen_collider_def_init(&collider, sizeof collider));
    check(dolmen_geometry_create_capsule(0.08f, 0.15f, &collider.geometry));
    collider.frame.rotation = (DolmenQuat){0, 0, sqrtf(0.5f), sqrtf(0.5f)};

    DolmenBody previous = {0}; /* A null body is the world. */
    for (int link = 0; link < LINKS; link++) {
        DolmenBodyDef body;
        DolmenJointDef joint;
        check(dolmen_body_def_init(&body, sizeof body));
        check(dolmen_joint_def_init(&joint, sizeof joint));

        body.pose.position.x = (link + 0.5) * LINK_LENGTH;
        check(dolmen_world_add_body(world, &body, &joint.body_b));
        check(dolmen_body_add_collider(world, joint.body_b, &collider, NULL));

        joint.kind = DOLMEN_JOINT_BALL;
        joint.body_a = previous;
        joint.frame_a.position.x = link == 0 ? 0 : LINK_LENGTH / 2;
        joint.frame_b.position.x = -LINK_LENGTH / 2;
        check(dolmen_world_add_joint(world, &joint, NULL));
        previous = joint.body_b;
    }
    check(dolmen_geometry_release(collider.geometry));

    double reach = (LINKS - 0.5) * LINK_LENGTH, farthest = 0, lowest = 0, leftmost = 0;
    for (int step = 1; step <= 180; step++) {
        check(dolmen_world_step(world, TIME_STEP));
        DolmenPoint end = position_of(world, previous);
        farthest = fmax(farthest, hypot(end.x, end.y));
        lowest = fmin(lowest, end.y);
        leftmost = fmin(leftmost, end.x);
        if (step % 30 == 0) printf("%.1f s: the last link is at (%5.2f, %5.2f) m\n", step / 60.0, end.x, end.y);
    }

    printf("A chain of %d links stretched by %.2f%% at most.\n", LINKS, 100 * fmax(0, farthest / reach - 1));
    expect(lowest < -0.9 * reach && leftmost < -0.5 * reach, "the chain swings through");
    expect(farthest < 1.02 * reach, "the joints hold");
    check(dolmen_world_destroy(world));
    return EXIT_SUCCESS;
}
