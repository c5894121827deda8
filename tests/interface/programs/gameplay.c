/* The gameplay calls that do more in the C layer than pass their arguments on: text, files, callbacks and lists. */
#include "test.h"

#include <unistd.h>

static uint32_t DOLMEN_CALL sees_even(uint64_t context, DolmenBody body, DolmenCollider collider, uint64_t user_data) {
    (void)collider, (void)user_data;
    DolmenWorld world = {context};
    DolmenPose pose;
    check(dolmen_body_get_pose(world, body, &pose));
    REFUSED(BUSY, dolmen_world_step(world, TIME_STEP));
    return (int)pose.position.x % 4 == 0;
}

static void a_query_heeds_its_list_and_its_callback(void) {
    DolmenWorld world = create_world();
    DolmenBody row[5];
    for (int i = 0; i < 5; i++) row[i] = add_cube(world, DOLMEN_BODY_STATIC, (DolmenPoint){2 + 2 * i, 0, 0});
    DolmenRay ray = {{0, 0, 0}, {1, 0, 0}, 100};
    DolmenQueryFilter filter;
    DolmenHit hit;
    check(dolmen_query_filter_init(&filter, sizeof filter));
    filter.ignored_bodies = row;
    filter.ignored_count = 2;
    check(dolmen_world_cast_ray(world, &ray, &filter, &hit, sizeof hit));
    ASSERT(hit.body.id == row[2].id);
    filter.callback = sees_even;
    filter.context = world.id;
    check(dolmen_world_cast_ray(world, &ray, &filter, &hit, sizeof hit));
    ASSERT(hit.body.id == row[3].id && hit.distance == 7.5f);
    filter.ignored_bodies = NULL;
    REFUSED(NULL_POINTER, dolmen_world_cast_ray(world, &ray, &filter, &hit, sizeof hit));
    check(dolmen_world_destroy(world));
}

static void a_name_is_cut_between_letters_and_shows_in_messages(void) {
    DolmenWorld world = create_world();
    DolmenBody body = add_cube(world, DOLMEN_BODY_DYNAMIC, (DolmenPoint){0, 0, 0});
    char accents[81] = "";
    DolmenName name;
    for (int i = 0; i < 40; i++) strcat(accents, "\xc3\xa9");
    check(dolmen_body_set_name(world, body, accents));
    check(dolmen_body_get_name(world, body, &name));
    ASSERT(strlen(name.text) == 62 && strncmp(name.text, accents, 62) == 0);
    check(dolmen_body_set_name(world, body, "crate"));
    REFUSED(INCOMPATIBLE, dolmen_character_move(world, body, TIME_STEP));
    ASSERT(strstr(dolmen_last_error(), "\"crate\""));
    check(dolmen_world_destroy(world));
}

static void a_recording_replays_to_the_same_hash(void) {
    static uint8_t bytes[1 << 20];
    char path[40];
    sprintf(path, "recording-%ld.tmp", (long)getpid());
    DolmenWorld world = create_world(), again = create_world();
    add_ground(world);
    REFUSED(FILE, dolmen_world_start_recording(world, "no such folder/recording"));
    check(dolmen_world_start_recording(world, path));
    REFUSED(INCOMPATIBLE, dolmen_world_start_recording(world, path));
    DolmenExplosionDef blast;
    check(dolmen_explosion_def_init(&blast, sizeof blast));
    for (int step = 0; step < 100; step++) {
        if (step % 10 == 0) add_cube(world, DOLMEN_BODY_DYNAMIC, (DolmenPoint){0.01 * step, 2 + 0.1 * step, 0});
        if (step == 70) check(dolmen_world_apply_explosion(world, &blast));
        check(dolmen_world_step(world, TIME_STEP * (float)(1 + step % 2)));
    }
    check(dolmen_world_stop_recording(world));

    FILE *file = fopen(path, "rb");
    uint32_t size = (uint32_t)fread(bytes, 1, sizeof bytes, file), used = 0, steps = 0;
    ASSERT(feof(file) && fclose(file) == 0 && remove(path) == 0);
    DolmenReplay replay;
    do {
        check(dolmen_world_replay(again, bytes + used, size - used, &replay, sizeof replay));
        ASSERT(!replay.has_diverged);
        if (replay.has_step) check(dolmen_world_step(again, replay.step));
        used += replay.used;
        steps += replay.has_step;
    } while (replay.has_step);
    ASSERT(steps == 100 && used == size && hash_of(again) == hash_of(world));
    check(dolmen_world_destroy(world));
    check(dolmen_world_destroy(again));
}

int main(void) {
    a_query_heeds_its_list_and_its_callback();
    a_name_is_cut_between_letters_and_shows_in_messages();
    a_recording_replays_to_the_same_hash();
    return 0;
}
