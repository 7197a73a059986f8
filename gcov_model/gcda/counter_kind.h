#ifndef GCOV_MODEL_GCDA_COUNTER_KIND_H_
#define GCOV_MODEL_GCDA_COUNTER_KIND_H_

#include <array>
#include <cstdint>

#include "absl/strings/string_view.h"

namespace afdo {

inline constexpr int kOldestGcdaGcc = 7;
inline constexpr int kNewestGcdaGcc = 16;

// A counter record's tag holds an index below this.
inline constexpr int kCounterIndexes = 10;

// What a counter measures.
enum class Counter : uint8_t {
  kArcs,          // Times that an arc outside the spanning tree was taken.
  kInterval,      // One for each step, then above, then below.
  kPowerOfTwo,    // Other values, powers of two.
  kCommonValues,  // A ValueSite.
  kIndirectCall,  // A ValueSite whose values are functions' idents.
  kAverage,       // Sum, count.
  kIor,           // All values, or-ed.
  kTimeProfile,   // The function's place in the order of first calls, or 0.
  kCallTargets,   // As kIndirectCall, but the total counts evictions.
  kConditions,    // Masks of the terms that were seen true, and false.
  kPrimePaths,    // A bit for each path taken.
};

// How counters merge and scale. From kSingleValue on, they hold ValueSites.
enum class CounterRule : uint8_t {
  kAdd,          // A weight multiplies them.
  kOr,           // A weight changes nothing.
  kEarliest,     // The smallest that is not 0. A weight changes nothing.
  kSingleValue,  // Value, count, total.
  kTop4,         // Total, 4 x (value, 4 * count).
  kTop4Calls,    // Evictions, 4 x (value, count).
  kTop32,        // Total, n, n x (value, count).
};

struct CounterKind {
  constexpr bool has_value_sites() const {
    return rule >= CounterRule::kSingleValue;
  }
  constexpr bool has_call_targets() const {
    return counter == Counter::kIndirectCall ||
           counter == Counter::kCallTargets;
  }

  int index;
  int first_gcc;
  int last_gcc;
  Counter counter;
  absl::string_view name;
  CounterRule rule;
  // Counters for each profiled place, or 0 if that varies.
  uint32_t site_size;
};

// What each index means to a major version of GCC: null where it means nothing.
using CounterKinds = std::array<const CounterKind*, kCounterIndexes>;
CounterKinds CounterKindsOf(int gcc);

}  // namespace afdo

#endif  // GCOV_MODEL_GCDA_COUNTER_KIND_H_
