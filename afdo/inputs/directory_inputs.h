#ifndef AFDO_INPUTS_DIRECTORY_INPUTS_H_
#define AFDO_INPUTS_DIRECTORY_INPUTS_H_

#include <string>
#include <vector>

#include "afdo/formats/source.h"
#include "afdo/inputs/merge_input.h"

namespace afdo {

// What one argument stands for.
struct Expansion {
  std::vector<Source> sources;
  std::vector<IgnoredFile> ignored;
};

// A file or a tree stands for itself. Any other directory stands for each
// profile or run under it once, and for all that may hold one but cannot be
// read. If there is none, it is left as a source with no kind.
Expansion ExpandArgument(const std::string& path, SourceContext& context,
                         const MergeOptions& options);

}  // namespace afdo

#endif  // AFDO_INPUTS_DIRECTORY_INPUTS_H_
