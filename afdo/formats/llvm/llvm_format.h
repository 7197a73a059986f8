#ifndef AFDO_FORMATS_LLVM_LLVM_FORMAT_H_
#define AFDO_FORMATS_LLVM_LLVM_FORMAT_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "afdo/formats/format.h"
#include "afdo/io/byte_stream.h"
#include "afdo/io/input.h"
#include "gcov_model/profile.h"
#include "gcov_model/summary.h"

namespace afdo {

// Text has no signature, so this is whether its first line that is not blank or
// a comment is a function's header.
bool IsLlvmText(Input& input, Format format);

// Any other text is refused at that line. A trait is set before the function
// that shows it.
absl::Status ReadLlvmText(Input& input, const ReadTarget& target);

bool IsLlvmBinary(Input& input, Format format);

// Reads a raw binary or extbinary profile, which it holds whole meanwhile. The
// traits are set before the first function.
absl::Status ReadLlvmBinary(Input& input, const ReadTarget& target);

// Canonicalizes `profile` and writes it in one of LLVM's encodings, with the
// hottest function first. Extbinary holds names or hashes but not both, so if
// one name is a hash, or the options ask, all of the profile's become hashes.
absl::StatusOr<WriteReport> WriteLlvm(Profile& profile,
                                      const WriteOptions& asked,
                                      ByteSink& sink);

// The statistics as LLVM takes them. Two rules keep context-sensitive profiles
// comparable with flat ones: a function's contexts count as their sum, and an
// inlined body that was also added to its own function counts only there.
Statistics SummarizeForLlvm(const Profile& profile, int jobs);

}  // namespace afdo

#endif  // AFDO_FORMATS_LLVM_LLVM_FORMAT_H_
