#ifndef AFDO_MERGE_GCDA_RECOGNIZE_H_
#define AFDO_MERGE_GCDA_RECOGNIZE_H_

#include <string>
#include <vector>

#include "afdo/io/input.h"
#include "afdo/merge/merge_input.h"

// Tells instrumented profiles from sampled ones by their content.

namespace afdo {

// Whether the bytes start as a sampled profile does. Consumes some.
bool IsSampled(Input& input);
bool IsSampledFile(const std::string& path);

// Whether a file among `arguments` is a .gcda file or a stream of them. Reads
// the start of the first, and otherwise only of those that are named like one
// or follow a bad one. A pipe loses nothing. Directories are passed over.
bool HasGcdaFile(const std::vector<MergeInput>& arguments, FailureMode mode);

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_RECOGNIZE_H_
