/* Runs one call on a fresh fixture, and prints: which it was, its status, whether the world changed, its message. */
#include <dolmen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void must(DolmenStatus status) {
    if (status != DOLMEN_OK) {
        fprintf(stderr, "the fixture failed: %s\n", dolmen_last_error());
        exit(EXIT_FAILURE);
    }
}

#include "fixture.h"

static uint64_t hash_before;

static void note_hash(void) { must(dolmen_world_get_hash(valid_world, &hash_before)); }

static void run(const char *name, DolmenStatus (*try_function)(int), int trials) {
    for (int trial = 0; trial < trials; trial++) {
        set_up();
        printf("try_%s, case %d\t", name, trial);
        fflush(stdout); /* So that a crash shows where it was. */
        DolmenStatus status = try_function(trial);
        if (status == DOLMEN_OK) {
            printf("0\t\t\n");
        } else {
            uint64_t hash;
            must(dolmen_world_get_hash(valid_world, &hash));
            printf("%d\t%d\t%s\n", (int)status, hash != hash_before, dolmen_last_error());
        }
        tear_down();
    }
}

#define RUN(function, trials) run(#function, try_##function, trials)
