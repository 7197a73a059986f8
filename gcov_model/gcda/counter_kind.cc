#include "gcov_model/gcda/counter_kind.h"

namespace afdo {
namespace {

using enum Counter;
using enum CounterRule;

constexpr int kLast = kNewestGcdaGcc;

// Clang has only arcs, and may call itself GCC 4.
constexpr CounterKind kCounterKinds[] = {
    {0, 4, kLast, kArcs, "arcs", kAdd, 1},
    {1, 7, kLast, kInterval, "interval", kAdd, 0},
    {2, 7, kLast, kPowerOfTwo, "power of two", kAdd, 2},
    {3, 7, 9, kCommonValues, "common values", kSingleValue, 3},
    {3, 10, 10, kCommonValues, "common values", kTop4, 9},
    {3, 11, kLast, kCommonValues, "common values", kTop32, 0},
    {4, 7, 9, kIndirectCall, "indirect call", kSingleValue, 3},
    {4, 10, 10, kIndirectCall, "indirect call", kTop4, 9},
    {4, 11, kLast, kIndirectCall, "indirect call", kTop32, 0},
    {5, 7, kLast, kAverage, "average", kAdd, 2},
    {6, 7, kLast, kIor, "ior", kOr, 1},
    {7, 7, kLast, kTimeProfile, "time profile", kEarliest, 1},
    {8, 7, 9, kCallTargets, "indirect call top N", kTop4Calls, 9},
    {8, 14, kLast, kConditions, "conditions", kOr, 2},
    {9, 15, kLast, kPrimePaths, "prime paths", kOr, 0},
};

}  // namespace

CounterKinds CounterKindsOf(int gcc) {
  CounterKinds kinds = {};
  for (const CounterKind& kind : kCounterKinds) {
    if (kind.first_gcc <= gcc && gcc <= kind.last_gcc)
      kinds[kind.index] = &kind;
  }
  return kinds;
}

}  // namespace afdo
