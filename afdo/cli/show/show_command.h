#ifndef AFDO_CLI_SHOW_SHOW_COMMAND_H_
#define AFDO_CLI_SHOW_SHOW_COMMAND_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/analysis/check.h"
#include "afdo/analysis/staleness.h"
#include "afdo/cli/report/json.h"
#include "afdo/cli/report/report_flags.h"
#include "afdo/cli/report/wording.h"
#include "afdo/transform/filter_functions.h"

namespace afdo {

struct ShowFlags : ReportFlags {
  bool lists_functions() const { return all || !functions.empty(); }

  std::vector<std::string> inputs;
  bool all = false;
  NamePatterns functions;
  bool check = false;
  std::optional<int> gcc;
  std::optional<int> llvm;
  std::string binary;
  std::optional<double> min_match;
  std::string pprof;
};

Command ShowCommand(ShowFlags& flags);

absl::StatusOr<int> RunShow(const ShowFlags& flags, const Console& console);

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
  std::optional<double> matching_share;  // For --share-of.
};

// The outcome of --check and --binary, for those that were asked for.
struct Findings {
  bool passed() const {
    return matches_enough && (!verdict || verdict->problems.empty());
  }

  std::optional<Verdict> verdict;
  std::string repair;  // A shell command, if any problem is repairable.
  std::optional<Staleness> staleness;
  bool matches_enough = true;
};

// In show_text.cc and show_json.cc.
void AddSummary(const Subject& subject, bool every_percentile, Screen& screen);
void AddSummary(const Subject& subject, JsonWriter& json);
void AddPercentiles(const std::vector<SummaryEntry>& entries, JsonWriter& json);
absl::Status PrintOverview(const Subject& subject);
absl::Status PrintOverviewJson(const Subject& subject);
absl::Status PrintFindings(const ShowFlags& flags, const Findings& findings,
                           const Names& names);
absl::Status PrintFindingsJson(const ShowFlags& flags, const Findings& findings,
                               const Names& names);

// For --all and --function, each kind is listed from its own model, after the
// summary.
absl::Status ListSampled(const Subject& subject, Screen& screen);
absl::Status ListSampledJson(const Subject& subject, JsonOutput& out);
absl::Status ListGcda(const Subject& subject, Screen& screen);
absl::Status ListGcdaJson(const Subject& subject, JsonOutput& out);
absl::Status ListInstr(const Subject& subject, Screen& screen);
absl::Status ListInstrJson(const Subject& subject, JsonOutput& out);

}  // namespace afdo

#endif  // AFDO_CLI_SHOW_SHOW_COMMAND_H_
