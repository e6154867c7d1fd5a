// Floating point, vectors, and loops that the optimiser turns into intrinsics.
int printf(const char *, ...);
typedef float floats __attribute__((vector_size(16)));
typedef int ints __attribute__((vector_size(16)));

volatile float seed = 0.1f;
float singles[] = {0.1f, -0.0f, 1e-45f, 3.4e38f, 16777216.0f, __builtin_inff(), -__builtin_nanf("0x12"), __builtin_nansf("")};
double doubles[] = {0.1, 1e300, 4.9e-324, -__builtin_inf(), __builtin_nan("")};
long double longs[] = {0.1L, 1.0L, -2.5e30L, 1.0L / 3, 0.0L, __builtin_infl()};

__attribute__((noinline)) float dot(const float *a, const float *b, int count) {
  float sum = 0;
  for (int n = 0; n < count; n++) sum += a[n] * b[n];
  return sum;
}

__attribute__((noinline)) void keep_positive(int *restrict to, const int *restrict from, const int *restrict at, int count) {
  for (int n = 0; n < count; n++)
    if (from[n] > 0) to[n] = from[at[n]];
}

__attribute__((noinline)) floats blend(floats a, ints b) {
  floats scaled = a * 0.3f + __builtin_convertvector(b, floats);
  return __builtin_shufflevector(scaled, a, 0, 5, 2, 7);
}

__attribute__((noinline)) int order(unsigned a, unsigned b) { return (a > b) - (a < b); }

int main(void) {
  float a[37], b[37];
  int from[37], to[37] = {0}, at[37], product;
  for (unsigned n = 0; n < 37; n++) a[n] = n * 0.5f, b[n] = 2, from[n] = n % 3 - 1, at[n] = 36 - n;
  keep_positive(to, from, at, 37);
  floats mixed = blend((floats){seed, 1, 2, 3}, (ints){4, 5, 6, 7});
  double whole, part = __builtin_modf(seed * -25.0, &whole);
  printf("%.1f %d %d %.3f %d\n", dot(a, b, 37), to[2], to[35], mixed[0] + mixed[3], order(at[1], at[2]));
  printf("%.3f %.3f %.3f %.3f\n", whole, part, __builtin_atan2(seed, 2.0), __builtin_sin(seed) + __builtin_cos(seed));
  printf("%d %d\n", __builtin_isnormal(seed), __builtin_mul_overflow(at[0], 1 << 30, &product));
  for (unsigned n = 0; n < sizeof singles; n++) printf("%02x", ((unsigned char *)singles)[n]);
  for (unsigned n = 0; n < sizeof doubles; n++) printf("%02x", ((unsigned char *)doubles)[n]);
  for (int n = 0; n < 6; n++) printf(" %La", longs[n]);
}
