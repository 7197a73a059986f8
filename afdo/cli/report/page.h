#ifndef AFDO_CLI_REPORT_PAGE_H_
#define AFDO_CLI_REPORT_PAGE_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "afdo/analysis/outliers.h"
#include "afdo/cli/report/wording.h"
#include "afdo/io/byte_stream.h"

namespace afdo {

// Replaces the file at `path` by what `write` gives, unless it is a profile: a
// forgotten file name would otherwise make the first input the output.
absl::Status Export(const std::string& path,
                    absl::FunctionRef<absl::Status(ByteSink&)> write);

struct PageProfile {
  const LoadedProfile& loaded;
  const Overview& overview;
  std::string role;  // Of two: "Before".
};

struct Page {
  std::string title;
  // One, or two with the symbol table of the first.
  std::vector<PageProfile> profiles;
  std::vector<Fact> facts;       // Besides those of each profile.
  std::vector<InputFit> inputs;  // If there were more than two.
  std::vector<RenamedFunction> renamed;
  std::string verdict;  // "Passed: ...", if there is a gate.
};

// Writes one self-contained file of under 5 MB, whatever the profiles' size.
absl::Status WritePage(const Page& page, const Names& names,
                       const std::string& path);

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_PAGE_H_
