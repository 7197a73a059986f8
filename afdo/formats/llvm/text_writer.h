#ifndef AFDO_FORMATS_LLVM_TEXT_WRITER_H_
#define AFDO_FORMATS_LLVM_TEXT_WRITER_H_

#include "absl/status/statusor.h"
#include "afdo/formats/writer.h"
#include "afdo/io/byte_stream.h"
#include "gcov_model/profile.h"

namespace afdo::llvm {

// Writes the functions in the order that they have. Their records must be in
// canonical order.
absl::StatusOr<WriteReport> WriteText(const Profile& profile, int jobs,
                                      ByteSink& sink);

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_TEXT_WRITER_H_
