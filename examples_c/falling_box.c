/* A first program: a box falls four metres and comes to rest. It uses nothing but dolmen.h. */
#include <dolmen.h>
#include <stdio.h>
#include <stdlib.h>

static void stop_on_error(void *context, DolmenStatus status, const char *message) {
    (void)context;
    fprintf(stderr, "error %d: %s\n", (int)status, message);
    exit(EXIT_FAILURE);
}

static DolmenBody add_box(DolmenWorld world, uint32_t kind, float half_width, double height) {
    DolmenBodyDef body_def;
    dolmen_body_def_init(&body_def, sizeof body_def);
    body_def.kind = kind;
    body_def.pose.position.y = height;
    DolmenBody body;
    dolmen_world_add_body(world, &body_def, &body);

    DolmenColliderDef collider_def;
    dolmen_collider_def_init(&collider_def, sizeof collider_def);
    dolmen_geometry_create_box(half_width, 0.5f, half_width, &collider_def.geometry);
    dolmen_body_add_collider(world, body, &collider_def, NULL);
    dolmen_geometry_release(collider_def.geometry);
    return body;
}

int main(void) {
    dolmen_set_log_callback(stop_on_error, NULL);

    DolmenWorldDef world_def;
    dolmen_world_def_init(&world_def, sizeof world_def);
    DolmenWorld world;
    dolmen_world_create(&world_def, &world);

    add_box(world, DOLMEN_BODY_STATIC, 10, -0.5);
    DolmenBody box = add_box(world, DOLMEN_BODY_DYNAMIC, 0.5f, 4.5);

    DolmenPose pose;
    for (int step = 1; step <= 90; step++) {
        dolmen_world_step(world, 1.0f / 60);
        dolmen_body_get_pose(world, box, &pose);
        if (step % 15 == 0) printf("%.2f s: the box is at y = %.3f m\n", step / 60.0, pose.position.y);
    }
    dolmen_world_destroy(world);
    return pose.position.y > 0.49 && pose.position.y < 0.51 ? EXIT_SUCCESS : EXIT_FAILURE;
}
