#ifndef AFDO_FORMATS_INSTR_READER_H_
#define AFDO_FORMATS_INSTR_READER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "afdo/formats/format.h"
#include "afdo/io/input.h"
#include "gcov_model/instr/profile.h"

namespace afdo::instr {

// A counter or a bitmap byte that is not 0, or a value at a site. Most of a
// run's counters are 0, so only these are handed over.
struct Cell {
  uint32_t place;  // Of the counter, byte or site, as the target gave it.
  Part part;
  bool marked;  // As its record is.
  Count count;
  uint64_t value;
};

// Where a reader puts a file, from several threads at once.
class Target {
 public:
  virtual ~Target() = default;

  // Sets where each part of each record starts, below 2^31. A file may repeat a
  // record. Records that an earlier file had need not come again.
  virtual absl::Status Place(absl::Span<Record> records) = 0;
  virtual void Add(absl::Span<const Cell> cells) = 0;
};

// What a file says besides its records.
struct FileFacts {
  int version = 0;  // 0 for text.
  uint64_t flags = 0;
  Origin origin;
  uint64_t records = 0;
  std::vector<std::string> binary_ids;
  std::vector<uint32_t> vtables;
};

class NameIndex;
class ProgramCache;

// Reads files of all three formats, from any number of threads. It remembers
// the places that it was given, so all its targets must stand for one sum.
class Reader {
 public:
  // One file is read on up to `jobs` threads.
  Reader(Names& names, int jobs);
  ~Reader();

  // After an error, the target may have got a part of the file.
  absl::StatusOr<FileFacts> Read(Input& input, Format format, Target& target);

 private:
  const int jobs_;
  std::unique_ptr<NameIndex> names_;
  std::unique_ptr<ProgramCache> programs_;
};

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_READER_H_
