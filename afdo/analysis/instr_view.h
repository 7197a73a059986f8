#ifndef AFDO_ANALYSIS_INSTR_VIEW_H_
#define AFDO_ANALYSIS_INSTR_VIEW_H_

#include "gcov_model/instr/profile.h"
#include "gcov_model/profile.h"

namespace afdo {

// The profile as a sampled one, so that it is ranked and compared as such. A
// local function's symbol has its file. Counter N is the position at line N,
// and indirect call N one with no count. The discriminators are made from the
// record's hash, so that only counters of the same code correspond. A function
// is listed once for each of its records.
Profile ViewAsProfile(const instr::Profile& profile);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_INSTR_VIEW_H_
