#ifndef AFDO_MERGE_GCDA_FOR_BUILD_H_
#define AFDO_MERGE_GCDA_FOR_BUILD_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "afdo/merge/gcda/catalog.h"

namespace afdo {

// Reads every input once, and matches its objects and functions to those of the
// build in `directory`. From then on, the catalog gives each file as a run of
// that build would have written it. What has no match is left out, with a
// warning, and an input of which nothing matches is bad.
absl::Status MatchToBuild(const std::string& directory,
                          const MergeOptions& options, GcdaCatalog& catalog,
                          std::vector<std::string>& warnings);

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_FOR_BUILD_H_
