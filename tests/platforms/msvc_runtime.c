/* The data and the entry point that MSVC's C runtime gives a program. `msvc_runtime.def` has the functions. */
typedef void (*ThreadCallback)(void *, unsigned, void *);

int _fltused;
unsigned _tls_index;
const void *type_info_methods __asm__("??_7type_info@@6B@");

/* The linker sorts the sections by name, so these pairs enclose the thread-local data and the callbacks. */
__attribute__((section(".tls"))) char first_thread_local;
__attribute__((section(".tls$ZZZ"))) char last_thread_local;
__attribute__((section(".CRT$XLA"))) const ThreadCallback before_callbacks = 0;
__attribute__((section(".CRT$XLZ"))) const ThreadCallback after_callbacks = 0;

const struct {
    const void *start, *end, *index, *callbacks;
    unsigned zero_fill, characteristics;
} _tls_used = {&first_thread_local, &last_thread_local, &_tls_index, &before_callbacks + 1, 0, 0};

int _DllMainCRTStartup(void *library, unsigned reason, void *reserved) {
    return (void)library, (void)reason, (void)reserved, 1;
}

/* The program is linked with its whole stack committed, so no page needs touching. */
__attribute__((naked)) void __chkstk(void) { __asm__("ret"); }
