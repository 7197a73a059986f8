#ifndef AFDO_MERGE_GCDA_STAMPS_H_
#define AFDO_MERGE_GCDA_STAMPS_H_

#include <optional>
#include <string>
#include <vector>

#include "afdo/inputs/merge_input.h"

namespace afdo {

// gcov reads a .gcda file only with notes of the same stamp. This finds whose
// notes fit the sum of several builds.
class StampTally {
 public:
  explicit StampTally(size_t inputs) : kept_(inputs), lost_(inputs) {}

  // For each copy of a file that has more than one stamp.
  void Add(size_t input, bool kept) { (kept ? kept_ : lost_)[input] = true; }

  // Nothing if all notes fit.
  std::optional<std::string> Describe(
      const std::vector<InputReport>& inputs) const;

 private:
  std::vector<bool> kept_;
  std::vector<bool> lost_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_STAMPS_H_
