/* The definitions of what ffi.rs declares, rightly. */
#include <stdbool.h>

struct pair { long a, b; };
struct mixed { double a; int b; };
struct floats { float a, b, c; };
struct big { int a[5]; };
struct aligned { _Alignas(32) char a[64]; };

bool narrow(bool a, signed char b, unsigned short c) { return a + b + c; }
short after_pair(struct pair a, signed char b, unsigned char c) { return a.a + b + c; }
struct pair between(signed char a, struct mixed b, short c, struct floats d, bool e) {
    return (struct pair){a + b.b, c + d.a + e};
}
struct big in_memory(struct big a, struct aligned b, short c) { return a; }
int variadic(signed char a, ...) { return a; }
