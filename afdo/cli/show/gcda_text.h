#ifndef AFDO_CLI_SHOW_GCDA_TEXT_H_
#define AFDO_CLI_SHOW_GCDA_TEXT_H_

#include "afdo/cli/report/screen.h"
#include "afdo/cli/show/listing.h"

namespace afdo {

// A file's summaries and its selected functions, with each counter decoded.
void DescribeGcda(const GcdaSelection& selection, Screen& screen);

}  // namespace afdo

#endif  // AFDO_CLI_SHOW_GCDA_TEXT_H_
