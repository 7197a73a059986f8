#ifndef AFDO_TRANSFORM_ENTRY_COUNT_H_
#define AFDO_TRANSFORM_ENTRY_COUNT_H_

#include <vector>

#include "gcov_model/function.h"

namespace afdo {

// Estimates how often each body was entered, as the count of its first line
// that ran. The result is by record index.
std::vector<Count> EstimateEntryCounts(const Function& function);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_ENTRY_COUNT_H_
