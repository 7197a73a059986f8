#ifndef AFDO_INPUTS_INPUT_LIST_H_
#define AFDO_INPUTS_INPUT_LIST_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "afdo/inputs/merge_input.h"
#include "afdo/io/text_file.h"

namespace afdo {

// Parses "WEIGHT,PATH".
absl::StatusOr<MergeInput> ParseWeightedInput(absl::string_view text);

// Parses lines of "[WEIGHT,]PATH". A path may hold commas, spaces and `#`, so
// a line can have several readings; the one whose file `exists` is taken, and
// it is an error if two do.
absl::StatusOr<std::vector<MergeInput>> ParseInputList(
    const std::vector<TextLine>& lines,
    absl::FunctionRef<bool(const std::string& path)> exists);

absl::StatusOr<std::vector<MergeInput>> ReadInputList(const std::string& path);

}  // namespace afdo

#endif  // AFDO_INPUTS_INPUT_LIST_H_
