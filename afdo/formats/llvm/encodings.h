#ifndef AFDO_FORMATS_LLVM_ENCODINGS_H_
#define AFDO_FORMATS_LLVM_ENCODINGS_H_

#include "absl/status/statusor.h"
#include "afdo/formats/format.h"
#include "afdo/formats/llvm/name_tables.h"
#include "afdo/io/byte_stream.h"
#include "gcov_model/profile.h"

namespace afdo::llvm {

// Writes the functions in the order that they have. Their records must be in
// canonical order.
absl::StatusOr<WriteReport> WriteText(const Profile& profile, int jobs,
                                      ByteSink& sink);

// Writes raw binary or extbinary, with the functions in the order that they
// have. Their records must be in canonical order. With `options.hash_names`,
// every name must be a hash already.
absl::StatusOr<WriteReport> WriteBinary(const Profile& profile,
                                        const NameTables& tables,
                                        const Statistics& statistics,
                                        const WriteOptions& options,
                                        ByteSink& sink);

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_ENCODINGS_H_
