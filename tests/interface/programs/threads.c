/* Worlds on separate threads are independent, and threads that share one get whole results or DOLMEN_ERROR_BUSY. */
#include "test.h"

#include <pthread.h>
#include <sched.h>

enum { THREADS = 4, ROUNDS = 20000 };

static DolmenWorld world;
static DolmenBody body;

static void on_threads(void *(*work)(void *), void *argument) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) ASSERT(pthread_create(&threads[i], NULL, work, argument) == 0);
    for (int i = 0; i < THREADS; i++) ASSERT(pthread_join(threads[i], NULL) == 0);
}

static void *simulate_alone(void *expected) {
    ASSERT(simulate_tumble() == *(uint64_t *)expected);
    ASSERT(!strcmp(dolmen_last_error(), ""));
    return NULL;
}

static void *only_read(void *unused) {
    for (int round = 0; round < ROUNDS; round++) position_of(world, body);
    return unused;
}

static int was_busy(DolmenStatus status) {
    ASSERT(status == DOLMEN_OK || status == DOLMEN_ERROR_BUSY);
    if (status != DOLMEN_OK) sched_yield();
    return status != DOLMEN_OK;
}

static void *read_and_write(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        DolmenPose pose = {{round, round, round}, {0, 0, 0, 1}};
        while (was_busy(dolmen_body_set_pose(world, body, &pose))) continue;
        while (was_busy(dolmen_body_get_pose(world, body, &pose))) continue;
        ASSERT(pose.position.x == pose.position.y && pose.position.y == pose.position.z);
    }
    return unused;
}

int main(void) {
    uint64_t expected = simulate_tumble();
    REFUSED(NULL_HANDLE, dolmen_world_step(world, TIME_STEP)); /* Other threads must not see this message. */
    on_threads(simulate_alone, &expected);

    world = create_world();
    body = add_cube(world, DOLMEN_BODY_DYNAMIC, (DolmenPoint){0, 0, 0});
    on_threads(only_read, NULL);
    on_threads(read_and_write, NULL);
    check(dolmen_world_destroy(world));
}
