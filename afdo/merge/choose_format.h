#ifndef AFDO_MERGE_CHOOSE_FORMAT_H_
#define AFDO_MERGE_CHOOSE_FORMAT_H_

#include <set>

#include "afdo/binary/producer.h"
#include "afdo/inputs/input_set.h"
#include "afdo/merge/merge_files.h"

namespace afdo {

// Says in `merged` who built the recorded programs, and which format holds the
// sum: a running total's own, or what the compiler of those programs reads, or
// else the newest among the inputs for the sum's compiler, or the newest that
// there is if LLVM's encodings mix or every input is converted.
void ChooseFormat(const InputSet& inputs, const std::set<Producer>& producers,
                  MergedProfile& merged);

}  // namespace afdo

#endif  // AFDO_MERGE_CHOOSE_FORMAT_H_
