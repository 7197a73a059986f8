#ifndef AFDO_CLI_REPORT_PAGE_H_
#define AFDO_CLI_REPORT_PAGE_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "afdo/analysis/outliers.h"
#include "afdo/cli/report/wording.h"

namespace afdo {

struct PageProfile {
  const LoadedProfile& loaded;
  const Overview& overview;
};

struct Page {
  std::string title;
  // One, or two with the symbol table of the first.
  std::vector<PageProfile> profiles;
  std::vector<Fact> facts;       // Besides those of each profile.
  std::vector<InputFit> inputs;  // If there were more than two.
};

// Writes one self-contained file of under 5 MB, whatever the profiles' size.
absl::Status WritePage(const Page& page, const Names& names,
                       const std::string& path);

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_PAGE_H_
