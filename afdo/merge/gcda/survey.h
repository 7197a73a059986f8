#ifndef AFDO_MERGE_GCDA_SURVEY_H_
#define AFDO_MERGE_GCDA_SURVEY_H_

#include <vector>

#include "absl/status/status.h"
#include "afdo/inputs/merge_input.h"
#include "afdo/merge/gcda/catalog.h"

namespace afdo {

// Reads every input once, before any is added, to find its samples (the sum of
// its arc counters) and to leave it out whole if any of its files is bad.
//
// Where inputs are from different builds, the build that most of them have
// stays, or else the one with more samples in the first file that differs.
absl::Status SurveyGcda(const GcdaCatalog& catalog, const MergeOptions& options,
                        std::vector<InputReport>& inputs);

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_SURVEY_H_
