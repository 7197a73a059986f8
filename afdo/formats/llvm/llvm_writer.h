#ifndef AFDO_FORMATS_LLVM_LLVM_WRITER_H_
#define AFDO_FORMATS_LLVM_LLVM_WRITER_H_

#include "absl/status/statusor.h"
#include "afdo/formats/writer.h"
#include "afdo/io/byte_stream.h"
#include "gcov_model/profile.h"

namespace afdo {

// Canonicalizes `profile` and writes it in one of LLVM's encodings, with the
// hottest function first. Extbinary holds names or hashes but not both, so if
// one name is a hash, or the options ask, all of the profile's become hashes.
absl::StatusOr<WriteReport> WriteLlvm(Profile& profile, WriteOptions options,
                                      ByteSink& sink);

}  // namespace afdo

#endif  // AFDO_FORMATS_LLVM_LLVM_WRITER_H_
