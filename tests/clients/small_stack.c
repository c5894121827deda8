/* Linked with `--wrap=main`, this runs a program on a painted stack and fails if that took too much. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES = 60000, PAINT = 0xA5 };

int __real_main(void);

static _Alignas(4096) unsigned char stack[1 << 20];
static uintptr_t top;
static int status;

static void *run(void *unused) {
    top = (uintptr_t)__builtin_frame_address(0);
    status = __real_main();
    return unused;
}

int __wrap_main(int count, char **arguments) {
    pthread_attr_t attributes;
    pthread_t thread;
    memset(stack, PAINT, sizeof stack);
    if (count < 1 || pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, sizeof stack) ||
        pthread_create(&thread, &attributes, run, NULL) || pthread_join(thread, NULL)) {
        return 1;
    }
    const unsigned char *deepest = stack;
    while (*deepest == PAINT) deepest++;
    const unsigned long taken = top - (uintptr_t)deepest;
    fprintf(stderr, "%s took %lu bytes of stack\n", strrchr(arguments[0], '/') + 1, taken);
    return status != 0 || taken >= MOST_BYTES;
}
