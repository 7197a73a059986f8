#ifndef AFDO_CLI_SHOW_SHOW_OUTPUT_H_
#define AFDO_CLI_SHOW_SHOW_OUTPUT_H_

#include <optional>
#include <string>
#include <vector>

#include "afdo/analysis/check.h"
#include "afdo/analysis/staleness.h"
#include "afdo/cli/report/wording.h"
#include "afdo/cli/show/show_command.h"

namespace afdo {

// The profile that afdo_show was given.
struct Subject {
  // As many as --top asks for.
  std::vector<Ranked> Hottest(WideCount Heat::* measure) const {
    return Rank(overview, names.symbols(), measure, flags.limit());
  }

  const ShowFlags& flags;
  const LoadedProfile& loaded;
  const Overview& overview;
  Names names;
};

struct Verdict {
  std::string compiler;  // What it was checked for.
  std::vector<Problem> problems;
  std::string repair;  // A shell command, if any problem is repairable.
};

// The outcome of --check and --binary, for those that were asked for.
struct Findings {
  bool passed() const {
    return matches_enough && (!verdict || verdict->problems.empty());
  }

  std::optional<Verdict> verdict;
  std::optional<Staleness> staleness;
  bool matches_enough = true;
};

// In show_text.cc. The listing is that of --all and --function.
absl::Status PrintOverview(const Subject& subject);
absl::Status PrintListing(const Subject& subject);
absl::Status PrintFindings(const ShowFlags& flags, const Findings& findings,
                           const Names& names);

// In show_json.cc.
absl::Status PrintOverviewJson(const Subject& subject);
absl::Status PrintListingJson(const Subject& subject);
absl::Status PrintFindingsJson(const ShowFlags& flags, const Findings& findings,
                               const Names& names);

}  // namespace afdo

#endif  // AFDO_CLI_SHOW_SHOW_OUTPUT_H_
