#ifndef GCOV_MODEL_KIND_H_
#define GCOV_MODEL_KIND_H_

#include <array>
#include <cstdint>
#include <utility>

namespace afdo {

// What can be added together. Each kind has its own model and sum.
enum class Kind : uint8_t { kSampled, kGcda, kInstr };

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
  const char* extension;   // Of a merged file.
  bool has_names = false;  // Of functions.
  bool has_lines = false;  // And functions that are inlined at them.
  bool has_trees = false;  // A directory can be one profile.
};

inline constexpr std::array<KindFacts, 3> kKinds = {{
    {"sampled", "a sampled profile", "sampled profiles", "samples", "samples",
     "positions", "line", "Percentiles", ".afdo", true, true, false},
    {"instrumented", "an instrumented .gcda profile",
     "instrumented .gcda profiles", "arc counts", "arcs", "arcs",
     "indirect call", "Working sets", ".gcda", false, false, true},
    {"llvm-instrumented", "an LLVM instrumentation profile",
     "LLVM instrumentation profiles", "counts", "counts", "counters",
     "indirect call", "Percentiles", ".profdata", true, false, false},
}};

constexpr const KindFacts& FactsOf(Kind kind) {
  return kKinds[std::to_underlying(kind)];
}

}  // namespace afdo

#endif  // GCOV_MODEL_KIND_H_
