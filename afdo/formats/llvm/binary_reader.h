#ifndef AFDO_FORMATS_LLVM_BINARY_READER_H_
#define AFDO_FORMATS_LLVM_BINARY_READER_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "afdo/formats/reader.h"
#include "afdo/io/input.h"

namespace afdo {

bool HasLlvmBinaryMagic(absl::string_view start);

// Reads a raw binary or extbinary profile, which it holds whole meanwhile. The
// format and traits are set before the first function.
absl::Status ReadLlvmBinary(Input& input, const ReadTarget& target);

}  // namespace afdo

#endif  // AFDO_FORMATS_LLVM_BINARY_READER_H_
