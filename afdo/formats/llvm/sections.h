#ifndef AFDO_FORMATS_LLVM_SECTIONS_H_
#define AFDO_FORMATS_LLVM_SECTIONS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "afdo/base/raw_vector.h"
#include "afdo/formats/format.h"
#include "afdo/formats/llvm/varint.h"
#include "afdo/io/byte_stream.h"
#include "afdo/io/input.h"

// The container of an extbinary file: a table of sections, each of which may
// be compressed.

namespace afdo::llvm {

// A part of an input whose window holds the whole file.
class Section {
 public:
  // `name` is a noun, for messages.
  Section(const Input& input, absl::string_view name, absl::string_view bytes,
          uint64_t type = 0, uint64_t flags = 0)
      : input_(&input),
        name_(name),
        stored_(bytes),
        type_(type),
        flags_(flags) {}

  uint64_t type() const { return type_; }
  bool has(uint64_t flag) const { return (flags_ & flag) != 0; }
  bool empty() const { return stored_.empty(); }

  // Decompresses the contents if need be. They live as long as the section.
  absl::StatusOr<Cursor> Open();

  // The cursor's fault, if it has one, with its place in the file.
  absl::Status Check(const Cursor& cursor) const;
  // The same, and bytes that are left over are a fault too.
  absl::Status CheckEnd(Cursor cursor) const;

  absl::Status Error(absl::string_view cause) const;

 private:
  const Input* input_;
  absl::string_view name_;
  absl::string_view stored_;
  uint64_t type_;
  uint64_t flags_;
  RawVector<char> expanded_;
};

// Reads the table at `cursor`. Refuses a section or a flag that is not known,
// and sections that do not fill the file exactly.
absl::StatusOr<std::vector<Section>> ReadSections(const Input& input,
                                                  Cursor cursor);

struct OutputSection {
  absl::Status WriteTo(ByteSink& sink) const;

  uint64_t type = 0;
  uint64_t flags = 0;
  std::vector<std::string> pieces;
};

// Writes a whole extbinary file.
absl::Status WriteSections(std::vector<OutputSection> sections,
                           const WriteOptions& options, ByteSink& sink);

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_SECTIONS_H_
