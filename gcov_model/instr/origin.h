#ifndef GCOV_MODEL_INSTR_ORIGIN_H_
#define GCOV_MODEL_INSTR_ORIGIN_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"

namespace afdo::instr {

// What the inputs' versions tell of the compilers that wrote them, in terms of
// the indexed versions that those read.
struct Origin {
  void Add(const Origin& other);

  std::optional<int> read_by_all;  // Text does not tell.
  int surely_read_by_one = 0;
  int perhaps_read_by_one = 0;
  // Of the MC/DC bitmaps, which mean something else in 11 than from 12 on.
  std::optional<int> bitmap_version;
};

// A profile that is to be added to another.
struct Term {
  std::string name;
  uint64_t flags = 0;
  Origin origin;
};

// Fails, naming both, unless their counters and bitmaps mean the same.
absl::Status CheckAddable(const Term& a, const Term& b);

}  // namespace afdo::instr

#endif  // GCOV_MODEL_INSTR_ORIGIN_H_
