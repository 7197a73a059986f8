// Usage: collatz LIMIT. Finds the start below LIMIT that takes longest to reach 1.
#include <stdio.h>
#include <stdlib.h>

static inline unsigned long next(unsigned long n) {
  if (n % 2 == 0)
    return n / 2;
  return 3 * n + 1;
}

__attribute__((noinline)) void complain(unsigned long n) {
  fprintf(stderr, "%lu is too large\n", n);
}

__attribute__((noinline)) int steps(unsigned long n) {
  int count = 0;
  while (n != 1) {
    if (n > -1UL / 4)
      complain(n);
    n = next(n);
    ++count;
  }
  return count;
}

int main(int argc, char** argv) {
  if (argc != 2) return 1;
  unsigned long limit = strtoul(argv[1], NULL, 10), best = 1;
  int most = 0;
  for (unsigned long start = 1; start < limit; ++start) {
    int count = steps(start);
    if (count > most)
      most = count, best = start;
  }
  printf("%lu takes %d steps\n", best, most);
  return 0;
}
