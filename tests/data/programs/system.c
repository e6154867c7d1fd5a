// Atomics, variable arguments, assembly, and what else a kernel or a runtime has.
int printf(const char *, ...);

__asm__("/* top-level assembly */\n.text\n");

struct packet { unsigned kind : 3, length : 13; union { int word; char bytes[4]; }; };
enum colour { RED, GREEN = 5 };
static _Atomic int counter;
_Thread_local int depth = 2;
const char *const names[] = {"zero", "one", "two", "three"};

__attribute__((aligned(64), noinline)) int sum(int count, ...) {
  __builtin_va_list args, copy;
  __builtin_va_start(args, count);
  __builtin_va_copy(copy, args);
  int total = 0;
  while (count--) total += __builtin_va_arg(copy, int);
  __builtin_va_end(copy);
  __builtin_va_end(args);
  return total;
}

__attribute__((noinline)) const char *name(int n) {
  switch (n) { case 0: return "none"; case 1: return "once"; case 2: return "twice"; case 3: return "thrice"; }
  return names[n & 3];
}

static int squares(int count) {
  typedef int cell;
  enum step { ONE = 1 } step = ONE;
  static struct tally { int calls; } tally;
  cell table[count], total = ++tally.calls;
  for (int n = 0; n < count; n += step) table[n] = n * n;
again:
  total += table[--count];
  if (__builtin_expect(count > 0, 1)) goto again;
  return total;
}

__attribute__((constructor)) static void start(void) { counter = 1; }
__attribute__((weak)) unsigned rotate(unsigned x) { return x << 5 | x >> 27; }

int main(int argc, char **argv) {
  struct packet packet = {1, 500, {argc}}, copy = packet;
  int expected = 4, hidden = GREEN;
  counter += 3;
  __c11_atomic_compare_exchange_strong(&counter, &expected, 9, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  __c11_atomic_thread_fence(__ATOMIC_SEQ_CST);
  __asm__ volatile("" : "+r"(hidden) : "m"(copy) : "memory");
  char *aligned = __builtin_assume_aligned(argv, sizeof *argv);
  printf("%d %d %s %d %u %d %d\n", sum(3, 1, 2, hidden), counter, name(argc + depth), squares(argc + 6),
         rotate(copy.length), __builtin_popcount(copy.word), (int)(aligned - (char *)argv));
}
