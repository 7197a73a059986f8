#ifndef GCOV_MODEL_KIND_H_
#define GCOV_MODEL_KIND_H_

#include <array>
#include <cstdint>

namespace afdo {

// What can be added together. Each kind has its own model and sum.
enum class Kind : uint8_t { kSampled, kGcda };

// What a kind is called, and what it counts.
struct KindFacts {
  const char* id;  // In JSON.
  const char* one;
  const char* many;
  const char* unit;
  const char* measure;  // The unit in one word.
  const char* places;   // What has a count.
  const char* call_place;
  const char* percentiles;
  bool has_names = false;  // Of functions, some of them inlined into others.
  bool has_trees = false;  // A directory can be one profile.
};

inline constexpr std::array<KindFacts, 2> kKinds = {{
    {"sampled", "a sampled profile", "sampled profiles", "samples", "samples",
     "positions", "line", "Percentiles", true, false},
    {"instrumented", "an instrumented .gcda profile",
     "instrumented .gcda profiles", "arc counts", "arcs", "arcs",
     "indirect call", "Working sets", false, true},
}};

constexpr const KindFacts& FactsOf(Kind kind) {
  return kKinds[static_cast<int>(kind)];
}

}  // namespace afdo

#endif  // GCOV_MODEL_KIND_H_
