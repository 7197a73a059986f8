// Usage: calc SQUARES NEGATIONS. Applies each operation that many times.
#include <stdio.h>
#include <stdlib.h>

typedef unsigned (*operation)(unsigned);

__attribute__((noinline)) unsigned square(unsigned x) { return x * x; }
__attribute__((noinline)) unsigned negate(unsigned x) { return -x; }

__attribute__((noipa)) unsigned repeat(operation apply, unsigned times) {
  unsigned sum = 0;
  while (times-- > 0)
    sum += apply(times);
  return sum;
}

int main(int argc, char** argv) {
  if (argc != 3) return 1;
  unsigned sum = repeat(square, atoi(argv[1]));
  sum += repeat(negate, atoi(argv[2]));
  printf("%u\n", sum);
  return 0;
}
