/* A forked child has none of a world's threads. It steps the world without them, and destroys it. */
#include "test.h"

#include <sys/wait.h>
#include <unistd.h>

static uint64_t hash_after_steps(DolmenWorld world) {
    for (int step = 0; step < 5; step++) check(dolmen_world_step(world, TIME_STEP));
    return hash_of(world);
}

int main(void) {
    DolmenWorld alone = create_stacks(1), threaded = create_stacks(4);
    ASSERT(hash_after_steps(alone) == hash_after_steps(threaded));
    const uint64_t expected = hash_after_steps(alone);

    const pid_t child = fork();
    ASSERT(child >= 0);
    if (child == 0) alarm(20); /* A wait for a thread that is not there would never end. */
    ASSERT(hash_after_steps(threaded) == expected);
    check(dolmen_world_destroy(threaded));
    check(dolmen_world_destroy(alone));
    if (child == 0) _exit(0);

    int status;
    ASSERT(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0);
}
