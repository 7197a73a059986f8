#ifndef AFDO_MERGE_GCDA_FILE_OUTLINE_H_
#define AFDO_MERGE_GCDA_FILE_OUTLINE_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "gcov_model/gcda/gcda_file.h"

namespace afdo {

// All that .gcda files from one build of an object have in common: what is
// left without the counts.
class FileOutline {
 public:
  struct Record {
    uint32_t index;
    uint32_t size;  // Sites, for a kind that has value sites, or else counters.
  };

  // Checks that `file` is from the same build as those before it, and learns
  // the functions that were placeholders so far. An error names both files,
  // and changes nothing.
  absl::Status Admit(const GcdaFile& file, const std::string& name);

  // Forgets all but its memory.
  void Clear();

  // Equal for files that have the same outline and the same placeholders.
  static uint64_t Fingerprint(const GcdaFile& file);

  // The first file's. From GCC 12 on, the others may have other stamps.
  const GcdaHeader& header() const { return header_; }
  const CounterKinds& kinds() const { return kinds_; }
  uint32_t indexes() const { return indexes_; }
  // Their record numbers refer to records(), which only grows at its end.
  const std::vector<GcdaFunction>& functions() const { return functions_; }
  const std::vector<Record>& records() const { return records_; }

 private:
  absl::Status Check(const GcdaFile& file, const std::string& name) const;
  absl::Status CheckFunction(const GcdaFile& file, const std::string& name,
                             size_t position) const;

  GcdaHeader header_;
  CounterKinds kinds_ = {};
  uint32_t indexes_ = 0;
  std::vector<GcdaFunction> functions_;
  std::vector<Record> records_;
  std::vector<std::string> names_;      // Of the files that were learned from.
  std::vector<uint32_t> learned_from_;  // For each function, into names_.
};

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_FILE_OUTLINE_H_
