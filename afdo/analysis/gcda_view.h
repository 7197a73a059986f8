#ifndef AFDO_ANALYSIS_GCDA_VIEW_H_
#define AFDO_ANALYSIS_GCDA_VIEW_H_

#include <string>

#include "afdo/analysis/gcda_names.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "gcov_model/profile.h"
#include "gcov_model/summary.h"

namespace afdo {

// The values at a site as a person counts them, hottest first. The total is
// that of all values, even in the layouts that store something else.
std::vector<ValueSite> ObservedValues(const GcdaFile& file,
                                      const CounterRecord& record,
                                      const CounterKind& kind);

// The tree as a sampled profile, so that it is ranked and compared as one. A
// symbol's file is the .gcda file. Arc N is the position at line N. Indirect
// call N is a position at line N with no count, the index of its kind of
// counter for a discriminator, and targets that have no file.
Profile ViewAsProfile(const GcdaTree& tree);

// The hottest arcs that reach each of kSummaryCutoffs, by the histogram that
// GCC 7 and 8 store. Empty for later releases, which have none.
std::vector<SummaryEntry> WorkingSetsOf(const GcdaSummary& summary);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_GCDA_VIEW_H_
