#ifndef AFDO_TRANSFORM_RENAME_RECORDS_H_
#define AFDO_TRANSFORM_RENAME_RECORDS_H_

#include <string>

#include "absl/status/status.h"
#include "afdo/merge/instr/merge_sources.h"
#include "afdo/transform/shape.h"

namespace afdo::instr {

// What the options' renames make of a name. A local function keeps its file.
std::string NewName(const ShapeOptions& options, absl::string_view stored_name);

// Renames records, vtables and the targets of calls, and adds up what then
// coincides by the rules of a merge.
absl::Status RenameRecords(Merged& merged, const ShapeOptions& options,
                           ShapeReport& report);

}  // namespace afdo::instr

#endif  // AFDO_TRANSFORM_RENAME_RECORDS_H_
