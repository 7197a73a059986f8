#ifndef AFDO_MERGE_GCDA_SURVEY_H_
#define AFDO_MERGE_GCDA_SURVEY_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "afdo/merge/gcda/catalog.h"
#include "afdo/merge/merge_input.h"

namespace afdo {

// Describes files, given in order of path, as one: a lone file as itself, and a
// tree by the SHA-256 of what `sha256sum` would print for its files.
class TreeDigest {
 public:
  void Add(const std::string& path, uint64_t size, const std::string& sha256);

  uint64_t size() const { return size_; }
  std::string Sha256Hex() const;

 private:
  Digest listing_;
  std::string lone_;
  uint64_t size_ = 0;
};

// Reads every input once, before any is added, to find its samples (the sum of
// its arc counters) and to leave it out whole if any of its files is bad.
//
// Where inputs are from different builds, the build that most of them have
// stays, or else the one with more samples in the first file that differs.
absl::Status SurveyGcda(const GcdaCatalog& catalog, const MergeOptions& options,
                        std::vector<MergeInput>& inputs);

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_SURVEY_H_
