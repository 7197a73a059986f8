#ifndef AFDO_TESTING_NAIVE_INSTR_H_
#define AFDO_TESTING_NAIVE_INSTR_H_

#include <array>
#include <cstdint>
#include <map>
#include <ostream>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"

// LLVM instrumentation profiles in the most obvious form, with none of the
// product's code, to check it against.

namespace afdo {

struct NaiveInstrRecord {
  // From a size, or a target's name, to its count.
  using Site = std::map<std::string, uint64_t>;

  bool operator==(const NaiveInstrRecord&) const = default;

  std::vector<uint64_t> counters;
  std::vector<uint64_t> bitmap;
  std::array<std::vector<Site>, 3> sites;
};

// By name and hash.
using NaiveInstr = std::map<std::pair<std::string, uint64_t>, NaiveInstrRecord>;

inline constexpr char kExternalSymbol[] = "** External Symbol **";

void PrintTo(const NaiveInstrRecord& record, std::ostream* stream);

// Passes over flags and traces, and adds up a site's repeated values.
NaiveInstr ParseInstrText(absl::string_view text);

// With IR counters.
std::string ToInstrText(const NaiveInstr& profile);

struct RawTarget {
  int version = 10;
  size_t pointer_size = 8;
  bool big_endian = false;
  uint64_t load_address = 0x10000;
};

// One run with IR counters and one binary id, which is always the same. It has
// no vtable sites, and before version 9 no bitmaps. Targets that have no record
// are not instrumented.
std::string ToRawProfile(const NaiveInstr& profile,
                         const RawTarget& target = {});

// `program` decides the records and their shapes, and `random` the counts. A
// name and a hash have one shape in all programs.
NaiveInstr RandomInstrRun(uint32_t program, bool with_bitmaps,
                          std::mt19937& random);

void AddInstr(const NaiveInstr& term, uint64_t weight, NaiveInstr& sum);

}  // namespace afdo

#endif  // AFDO_TESTING_NAIVE_INSTR_H_
