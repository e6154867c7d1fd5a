/* C without any header, with the syntax and attributes that LLVM 23 changed. */
__asm__(".globl one\n.globl two");

struct big { long words[9]; };
int total;
void take(struct big, double, double, ...);
void *make(unsigned long) __attribute__((malloc, alloc_size(1)));

__attribute__((aligned(64))) void add(const int *values, int count) {
    while (count--)
        total += values[count];
}

struct big pass(struct big big, signed char c, _Bool b) {
    take(big, __builtin_inf(), __builtin_nan("0x12"), 0.1f, c, b, make(8));
    __asm__ volatile("" : "+m"(big));
    return big;
}
