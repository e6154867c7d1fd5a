// Calls of the C and C++ libraries and of intrinsics, for `list --inferred`.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Sample {
  virtual ~Sample();
  double values[16];
};

double parse(const char *path, const Sample &first) {
  FILE *file = fopen(path, "r");
  if (!file)
    throw strdup(path);
  char *line = static_cast<char *>(calloc(strlen(path), 8));
  Sample *copy = new Sample(first);
  for (double &value : copy->values)
    if (fgets(line, 8, file) && strcmp(line, "-"))
      value = floor(pow(strtod(line, nullptr), sin(value)));
  static double total = fabs(copy->values[__builtin_popcount(fclose(file))]);
  printf("%f\n", total);
  free(realloc(line, 1));
  delete copy;
  return total;
}
