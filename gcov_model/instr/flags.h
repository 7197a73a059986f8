#ifndef GCOV_MODEL_INSTR_FLAGS_H_
#define GCOV_MODEL_INSTR_FLAGS_H_

#include <array>
#include <cstdint>

// How a program was instrumented, as bits of a file's version word.

namespace afdo::instr {

inline constexpr uint64_t kLoopEntries = uint64_t{1} << 55;
inline constexpr uint64_t kIrLevel = uint64_t{1} << 56;
inline constexpr uint64_t kContextSensitive = uint64_t{1} << 57;
inline constexpr uint64_t kEntryFirst = uint64_t{1} << 58;
inline constexpr uint64_t kCorrelated = uint64_t{1} << 59;
inline constexpr uint64_t kByteCounters = uint64_t{1} << 60;
inline constexpr uint64_t kEntriesOnly = uint64_t{1} << 61;
inline constexpr uint64_t kMemProf = uint64_t{1} << 62;
inline constexpr uint64_t kTemporal = uint64_t{1} << 63;

// A flag that changes what the counters under one hash mean.
struct CountingFlag {
  uint64_t bit;
  const char* set;  // These complete "the profile has".
  const char* clear;
};

inline constexpr std::array<CountingFlag, 5> kCountingFlags = {{
    {kIrLevel, "IR counters", "front-end counters"},
    {kEntriesOnly, "only function entries", "counters within functions"},
    {kByteCounters, "byte counters", "64-bit counters"},
    {kEntryFirst, "entry-first counters", "ordinary counters"},
    {kLoopEntries, "loop entry counters", "ordinary counters"},
}};

}  // namespace afdo::instr

#endif  // GCOV_MODEL_INSTR_FLAGS_H_
