/* A fault inside the library is caught there. Without its unwind tables, this aborts. */
#include <dolmen.h>

int main(void) { return dolmen_check_unwinding(); }
