/* A crate rides a conveyor through a trigger, which opens a trapdoor. Events tell the story. */
#include "common.h"

enum { BELT = 1, MOST_EVENTS = 16 };

static DolmenCollider add_box(DolmenWorld world, uint32_t kind, DolmenVec3 half, DolmenPoint centre, uint32_t flags,
                              uint32_t material) {
    DolmenGeometry box;
    DolmenCollider collider;
    DolmenColliderDef def;
    uint32_t count;
    check(dolmen_geometry_create_box(half.x, half.y, half.z, &box));
    check(dolmen_body_list_colliders(world, add_body(world, kind, box, centre), &collider, 1, &count, NULL));
    check(dolmen_geometry_release(box));

    check(dolmen_collider_get_def(world, collider, &def, sizeof def));
    def.flags = flags;
    def.material = material;
    check(dolmen_collider_set_def(world, collider, &def));
    return collider;
}

int main(void) {
    DolmenWorld world = create_world();
    add_ground(world);

    DolmenMaterialDef belt;
    check(dolmen_material_def_init(&belt, sizeof belt));
    belt.surface_velocity.x = 1;
    check(dolmen_world_set_material(world, BELT, &belt));

    DolmenVec3 half = {0.25f, 0.25f, 0.25f};
    DolmenCollider conveyor = add_box(world, DOLMEN_BODY_STATIC, (DolmenVec3){5, 0.1f, 1}, (DolmenPoint){0, 1.9, 0}, 0, BELT);
    add_box(world, DOLMEN_BODY_STATIC, half, (DolmenPoint){2, 2.3, 0}, DOLMEN_COLLIDER_SENSOR, DOLMEN_NO_MATERIAL);
    add_box(world, DOLMEN_BODY_DYNAMIC, half, (DolmenPoint){0, 2.25, 0},
            DOLMEN_COLLIDER_CONTACT_EVENTS | DOLMEN_COLLIDER_HIT_EVENTS, DOLMEN_NO_MATERIAL);

    const char *names[] = {"touches something", "stops touching it", "enters the trigger", "leaves the trigger", "hits"};
    int counts[DOLMEN_EVENT_HIT + 1] = {0};
    float hit_speed = 0;
    for (int step = 1; step <= 240; step++) {
        DolmenEvent events[MOST_EVENTS];
        uint32_t count;
        check(dolmen_world_step(world, TIME_STEP));
        check(dolmen_world_get_events(world, events, sizeof *events, MOST_EVENTS, &count, NULL));
        for (const DolmenEvent *event = events; event < events + count; event++) {
            printf("%.2f s: the crate %s", step * TIME_STEP, names[event->kind]);
            counts[event->kind]++;
            if (event->kind == DOLMEN_EVENT_SENSOR_ENTER) {
                check(dolmen_world_set_pair_ignored(world, conveyor, event->collider_b, 1));
            } else if (event->kind == DOLMEN_EVENT_HIT) {
                printf(" at %.1f m/s, with %.0f N s", event->speed, event->impulse);
                hit_speed = fmaxf(hit_speed, event->speed);
            }
            printf(".\n");
        }
    }
    expect(counts[DOLMEN_EVENT_SENSOR_ENTER] == 1 && counts[DOLMEN_EVENT_SENSOR_LEAVE] == 1, "it passes the trigger once");
    expect(counts[DOLMEN_EVENT_CONTACT_BEGIN] == counts[DOLMEN_EVENT_CONTACT_END] + 1, "it ends up touching one thing");
    expect(fabs(hit_speed - sqrt(2 * 9.81 * 2)) < 0.2, "it lands at the speed of a 2 m fall");
    check(dolmen_world_destroy(world));
    return EXIT_SUCCESS;
}
