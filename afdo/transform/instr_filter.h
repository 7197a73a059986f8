#ifndef AFDO_TRANSFORM_INSTR_FILTER_H_
#define AFDO_TRANSFORM_INSTR_FILTER_H_

#include <vector>

#include "afdo/transform/shape.h"
#include "gcov_model/instr/profile.h"

namespace afdo::instr {

// A pattern may match a local function's name with its file, or without.
bool Matches(const NamePatterns& patterns, absl::string_view stored_name);

// Whether the options' patterns keep a function.
bool IsWanted(const ShapeOptions& options, absl::string_view stored_name);

// Drops the names that are not wanted, and with `sparse` those that never ran.
std::vector<StepReport> FilterRecords(Profile& profile,
                                      const ShapeOptions& options, bool sparse,
                                      int jobs);

}  // namespace afdo::instr

#endif  // AFDO_TRANSFORM_INSTR_FILTER_H_
