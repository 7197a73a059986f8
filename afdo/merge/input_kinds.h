#ifndef AFDO_MERGE_INPUT_KINDS_H_
#define AFDO_MERGE_INPUT_KINDS_H_

#include <optional>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "afdo/formats/reader.h"
#include "afdo/merge/merge_files.h"

// What the inputs of a merge say about themselves, taken together.

namespace afdo {

struct InputKind {
  absl::string_view path;
  const FileInfo* info;
  bool has_functions;
};

// Sets the format and the traits of the inputs' sum, apart from the symbol
// list. Fails if inputs are of kinds whose counts cannot be added.
absl::Status CombineKinds(absl::Span<const InputKind> inputs,
                          std::optional<Family> family, MergedProfile& merged);

}  // namespace afdo

#endif  // AFDO_MERGE_INPUT_KINDS_H_
