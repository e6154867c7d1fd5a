// Jumps, builtins, unusual types, and loops that the optimiser recognises.
int printf(const char *, ...); void *malloc(__SIZE_TYPE__); void free(void *);
int jump(int n) { static void *t[] = {&&a, &&b}; goto *t[n & 1]; a: return 1; b: return 2; }
int go(int n) { asm goto("" :: "r"(n) :: out); return 0; out: return 1; }
void *ra(void) { return __builtin_return_address(0); }
void *fa(void) { return __builtin_frame_address(0); }
static int impl(void) { return 4; }
#ifdef __ELF__
int al(void) __attribute__((alias("impl")));
#endif
_BitInt(77) big(_BitInt(77) a) { return a * 3 + (a >> 9); }
_Complex double cm(_Complex double a, _Complex double b) { return a * b / (a + 1.5); }
float fm(float a, float b) { return __builtin_fminf(a, b) + __builtin_fmaxf(a, 0.1f) + __builtin_ldexpf(a, 3) + __builtin_tanf(b); }
long diff(char *a, char *b) { return a - b; }
void fill(int *p, int n) { for (int i = 0; i < n; i++) p[i] = 0x01020304; }
int find(const char *p, int n) { int r = -1; for (int i = 0; i < n; i++) if (p[i] == 3) r = i; return r; }
int dot(signed char *a, signed char *b, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i] * b[i]; return s; }
void rec(int *restrict a, int *restrict b, int n) { for (int i = 1; i < n; i++) a[i] = b[i] + b[i - 1] + i; }
void rgb(unsigned char *restrict a, unsigned char *restrict b, int n) {
#pragma clang loop vectorize(enable) distribute(enable)
  for (int i = 0; i < n; i++) a[i] = b[3 * i] + b[3 * i + 1] + b[3 * i + 2]; }
unsigned crc(unsigned c, unsigned char d) { c ^= d; for (int i = 0; i < 8; i++) c = c & 1 ? c >> 1 ^ 0xEDB88320 : c >> 1; return c; }
struct pair { int a, b; }; void cp(struct pair *a, struct pair *b) { *a = *b; }
int main(int c, char **v) { int *p = malloc(400); fill(p, 100); __builtin_prefetch(p); __builtin_assume(c > 0);
  printf("%d %d %d %d %.3f %ld %x %x\n", jump(c), go(c), impl(), (int)big(c + 999), fm(c, 0.5f), diff(*v + 2, *v), p[c], crc(c, 7)); free(p); }
