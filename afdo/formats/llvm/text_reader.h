#ifndef AFDO_FORMATS_LLVM_TEXT_READER_H_
#define AFDO_FORMATS_LLVM_TEXT_READER_H_

#include "absl/status/status.h"
#include "afdo/formats/reader.h"
#include "afdo/io/input.h"

namespace afdo {

// Reads LLVM's text encoding, which has no signature: any other text is
// refused at its first line. A trait is set before the function that shows it.
absl::Status ReadLlvmText(Input& input, const ReadTarget& target);

}  // namespace afdo

#endif  // AFDO_FORMATS_LLVM_TEXT_READER_H_
