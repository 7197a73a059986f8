#ifndef AFDO_MERGE_GCDA_PLACEMENT_H_
#define AFDO_MERGE_GCDA_PLACEMENT_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "afdo/merge/gcda/catalog.h"

// Sees to it that the files of one object, and no others, end up as one file.

namespace afdo {

// See MapObjectPath().
void MapPlaces(const std::vector<std::pair<std::string, std::string>>& prefixes,
               GcdaCatalog& catalog);

// Fails if lone files are of several objects, as those of `A/*.gcda` are.
absl::Status CheckLoneFilesAgree(const GcdaCatalog& catalog);

// Fails if a file of the input that is also the output has moved. It
// would stay where it was too, and be added again by the next merge.
absl::Status CheckTotalStays(const GcdaCatalog& catalog);

// Fails if the output would have the same objects under different paths, and
// says what joins them. A few such objects only get a warning.
absl::Status CheckForTwins(const GcdaCatalog& catalog,

                           std::vector<std::string>& warnings);

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_PLACEMENT_H_
