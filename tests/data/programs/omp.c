// OpenMP: a reduction, a vector loop and a task.
int printf(const char *, ...);
int main(void) { double s = 0; int a[100];
#pragma omp parallel for reduction(+:s)
  for (int i = 0; i < 100; i++) { a[i] = i; s += i * 0.1; }
#pragma omp simd
  for (int i = 0; i < 100; i++) a[i] *= 2;
#pragma omp parallel
#pragma omp single
#pragma omp task shared(s)
  {
#pragma omp atomic
    s += 1; }
  printf("%.1f %d\n", s, a[9]); }
