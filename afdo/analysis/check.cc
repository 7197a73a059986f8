#include "afdo/analysis/check.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/llvm_summary.h"
#include "afdo/io/compression.h"
#include "afdo/io/input.h"
#include "afdo/transform/clone_name.h"
#include "afdo/transform/shape.h"
#include "gcov_model/summary.h"

namespace afdo {
namespace {

using Problems = std::vector<Problem>;

const char* IdOf(Hazard hazard) {
  switch (hazard) {
    case Hazard::kDottedName:
      return "dotted-name";
    case Hazard::kUnstrippedSuffix:
      return "unstripped-suffix";
    case Hazard::kInlinedClone:
      return "inlined-clone";
    case Hazard::kSharedBaseName:
      return "shared-base-name";
    case Hazard::kMissingFile:
      return "clone-without-file";
    case Hazard::kSameNameInFiles:
      return "same-name";
    case Hazard::kNoFileAmongSeveral:
      return "same-name-without-file";
    case Hazard::kDiscriminators:
      return "discriminators";
    case Hazard::kZeroHeadCount:
      return "zero-head-count";
    case Hazard::kLargeCallCount:
      return "large-call-count";
    case Hazard::kHugeCounts:
      return "huge-counts";
  }
  return "";
}

// A pipe has been read already, and is no file for a compiler anyway.
bool IsCompressedFile(const std::string& path) {
  if (!CanBeReadTwice(path)) return false;
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 4> start = {};
  return read(file.get(), start.data(), start.size()) > 0 &&
         CompressionOfContent({start.data(), start.size()}) !=
             Compression::kNone;
}

void CheckGcda(const GcdaTree& tree, std::optional<int> gcc,
               Problems& problems) {
  const int wanted = gcc.value_or(tree.begin()->second.header.gcc());
  Problem version = {"wrong-version",
                     absl::StrCat("GCC ", wanted,
                                  " ignores the .gcda files of other releases"),
                     {},
                     false};
  Problem summary = {"no-summary",
                     "GCC takes its hot threshold from a .gcda file's summary, "
                     "which is missing",
                     {},
                     false};
  for (const auto& [path, file] : tree) {
    const std::string name = path.empty() ? "this file" : path;
    if (file.header.gcc() != wanted) {
      version.symbols.push_back(
          absl::StrCat(name, " (GCC ", file.header.GccRelease(), ")"));
    }
    if (file.summaries.empty()) summary.symbols.push_back(name);
  }
  for (const Problem& problem : {version, summary}) {
    if (!problem.symbols.empty()) problems.push_back(problem);
  }
}

void CheckLayout(const LoadedProfile& loaded, std::optional<int> gcc,
                 Problems& problems) {
  const FileInfo& info = loaded.info;
  if (gcc && FormatForGcc(*gcc) != info.format) {
    problems.push_back(
        {"wrong-version",
         absl::StrCat("GCC ", *gcc, " reads only ",
                      FormatName(*FormatForGcc(*gcc)), ", and this is ",
                      FormatName(info.format))});
  } else if (info.format == Format::kGcovLegacy) {
    problems.push_back(
        {"legacy-version", "GCC 7 and later reject the legacy version"});
  }
  if (!IsGcov(info.format)) return;
  if (info.early_layout) {
    problems.push_back(
        {"early-layout",
         "no release of GCC reads this early layout of version 3"});
  }
  if (info.foreign_byte_order) {
    problems.push_back(
        {"byte-order", "GCC on this host rejects the other byte order"});
  }
  if (info.empty_file_name) {
    problems.push_back(
        {"empty-file-name",
         "GCC 16 uses no function whose file is the empty string"});
  }
  if (info.stored_summary &&
      info.stored_summary->entries.size() > kSummaryCutoffs.size()) {
    problems.push_back(
        {"long-summary", "GCC 16 crashes on more than 16 summary entries"});
  }
  if (!loaded.repeated_functions.empty()) {
    Problem& problem = problems.emplace_back(
        Problem{"repeated-function",
                "of a function that is listed twice, GCC up to 15 keeps only "
                "the last record, and GCC 16 stops with an error"});
    for (const SymbolId id : loaded.repeated_functions)
      problem.symbols.push_back(loaded.profile.symbols.Describe(id));
  }
}

// The first field that differs, or nothing.
std::string Disagreement(const Summary& stored, const Summary& actual) {
  std::string text;
  const auto compare = [&](absl::string_view field, Count said, Count found) {
    if (!text.empty() || said == found) return;
    text = absl::StrCat("its ", field, " is ", said, ", but the counts give ",
                        found);
  };
  compare("total", stored.total, actual.total);
  compare("largest count", stored.max_count, actual.max_count);
  compare("largest head count", stored.max_head_count, actual.max_head_count);
  compare("number of counts", stored.num_counts, actual.num_counts);
  compare("number of functions", stored.num_functions, actual.num_functions);
  for (const SummaryEntry& entry : stored.entries) {
    const auto same =
        std::ranges::find(actual.entries, entry.cutoff, &SummaryEntry::cutoff);
    if (same == actual.entries.end()) continue;
    const std::string where = absl::StrCat(" at ", entry.cutoff / 1e4, "%");
    compare("threshold" + where, entry.hot.min_count, same->hot.min_count);
    compare("number of counts" + where, entry.hot.num_counts,
            same->hot.num_counts);
  }
  return text;
}

void CheckCounts(const LoadedProfile& loaded, int jobs, Problems& problems) {
  const Profile& profile = loaded.profile;
  const bool for_gcc = loaded.gcda || IsGcov(loaded.info.format);
  const Summary actual = (for_gcc ? Summarize(profile, kMaxGccCount, jobs)
                                  : SummarizeForLlvm(profile, jobs))
                             .summary;
  if (actual.total == 0) {
    problems.push_back(
        {"no-samples",
         absl::StrCat("the profile has no ",
                      profile.functions.empty() ? "functions" : "samples",
                      ", so the compiler finds nothing hot, and may take the "
                      "whole program for cold"),
         {},
         false});
  }
  if (loaded.info.stored_summary) {
    const std::string text = Disagreement(*loaded.info.stored_summary, actual);
    if (!text.empty()) {
      problems.push_back({"stale-summary",
                          "the compiler takes its hot threshold from the "
                          "stored summary, which is wrong: " +
                              text});
    }
  }
  if (!for_gcc) return;
  Problem negative = {"negative-count",
                      "GCC reads a count of 2^63 or more as negative",
                      {},
                      !loaded.gcda};
  for (const Function& function : profile.functions) {
    Count bits = function.head_count;
    for (const Record& record : function.records) bits |= record.count;
    if (bits > kMaxGccCount)
      negative.symbols.push_back(profile.symbols.Describe(function.symbol()));
  }
  if (!negative.symbols.empty()) problems.push_back(std::move(negative));
}

// Fitting also makes changes that matter only once other inputs are added.
class HarmlessChanges {
 public:
  HarmlessChanges(const Profile& profile, int jobs) {
    const SymbolTable& symbols = profile.symbols;
    const std::vector<uint8_t> uses = SymbolUses(profile, jobs);
    for (SymbolId id = 0; id < symbols.size(); ++id) {
      ++spellings_[BeforeFirstDot(symbols.name(id))];
      if (symbols.file(id) == kNoFile) uses_[symbols.name(id)] = uses[id];
    }
  }

  bool Contains(const Adjustment& change) const {
    // GCC cuts the suffix itself, and no other name is there to be replaced.
    if (change.hazard == Hazard::kDottedName)
      return spellings_.at(change.new_name) == 1;
    // With no file a name matches any, and there is no body to add to another.
    return change.hazard == Hazard::kMissingFile &&
           (uses_.at(change.name) & kUsedAsFunction) == 0;
  }

 private:
  absl::flat_hash_map<absl::string_view, uint32_t> spellings_;
  absl::flat_hash_map<absl::string_view, uint8_t> uses_;  // Without a file.
};

// Whatever afdo_merge would change to fit the profile to GCC is a problem.
absl::Status CheckFit(LoadedProfile& loaded, std::optional<int> gcc, int jobs,
                      Problems& problems) {
  const HarmlessChanges harmless(loaded.profile, jobs);
  WriteOptions write = {.format = loaded.info.format, .jobs = jobs};
  if (gcc && FormatForGcc(*gcc) != write.format) gcc.reset();
  AFDO_ASSIGN_OR_RETURN(const ShapeReport report,
                        Shape(loaded.profile, {.gcc = gcc}, write));
  std::map<Hazard, std::set<std::string>> affected;
  for (const Adjustment& change : report.adjustments) {
    if (harmless.Contains(change)) continue;
    std::set<std::string>& symbols = affected[change.hazard];
    if (change.name.empty()) continue;
    symbols.insert(change.file.empty()
                       ? std::string(change.name)
                       : absl::StrCat(change.name, " (", change.file, ")"));
  }
  for (const auto& [hazard, symbols] : affected) {
    problems.push_back({IdOf(hazard),
                        std::string(Consequence(hazard)),
                        {symbols.begin(), symbols.end()}});
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Problems> FindProblems(LoadedProfile& loaded,
                                      std::optional<int> gcc, int jobs) {
  Problems problems;
  if (IsCompressedFile(loaded.path)) {
    problems.push_back({"compressed",
                        "no compiler reads a file in gzip or zstd form",
                        {},
                        !loaded.gcda});
  }
  if (loaded.gcda) {
    CheckGcda(*loaded.gcda, gcc, problems);
  } else {
    CheckLayout(loaded, gcc, problems);
  }
  CheckCounts(loaded, jobs, problems);
  if (!loaded.gcda && IsGcov(loaded.info.format))
    AFDO_RETURN_IF_ERROR(CheckFit(loaded, gcc, jobs, problems));
  for (Problem& problem : problems) std::ranges::sort(problem.symbols);
  return problems;
}

}  // namespace afdo
