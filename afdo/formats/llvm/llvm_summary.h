#ifndef AFDO_FORMATS_LLVM_LLVM_SUMMARY_H_
#define AFDO_FORMATS_LLVM_LLVM_SUMMARY_H_

#include "gcov_model/profile.h"
#include "gcov_model/summary.h"

namespace afdo {

// The statistics as LLVM takes them. Two rules keep context-sensitive profiles
// comparable with flat ones: a function's contexts count as their sum, and an
// inlined body that was also added to its own function counts only there.
Statistics SummarizeForLlvm(const Profile& profile, int jobs);

}  // namespace afdo

#endif  // AFDO_FORMATS_LLVM_LLVM_SUMMARY_H_
