#ifndef AFDO_FORMATS_SIGNATURE_H_
#define AFDO_FORMATS_SIGNATURE_H_

#include <cstddef>
#include <optional>

#include "absl/strings/string_view.h"

// What the start of a file tells, beyond the readers' own magic numbers.

namespace afdo {

// Enough of a file to tell its format.
inline constexpr size_t kSignatureSize = 4096;

// Whether the whole file is only a part of gcov's signature, in either byte
// order, or of one of LLVM's binary encodings.
bool IsCutSignature(absl::string_view file);

bool IsLlvmText(absl::string_view start);

// Why a file without a known signature cannot be LLVM text either, if so.
std::optional<absl::string_view> DescribeWrongFile(absl::string_view start);

}  // namespace afdo

#endif  // AFDO_FORMATS_SIGNATURE_H_
