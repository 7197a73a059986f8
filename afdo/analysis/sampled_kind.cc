#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "afdo/analysis/kinds.h"
#include "afdo/analysis/recorded_profile.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/llvm_format.h"
#include "afdo/formats/profile_io.h"
#include "afdo/transform/shape.h"
#include "afdo/transform/unfitted.h"
#include "gcov_model/clone_name.h"
#include "gcov_model/summary.h"

namespace afdo {
namespace {

using Problems = std::vector<Problem>;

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
  const bool for_gcc = IsGcov(loaded.info.format);
  if (loaded.info.stored_summary) {
    const Summary actual = (for_gcc ? Summarize(profile, kMaxGccCount, jobs)
                                    : SummarizeForLlvm(profile, jobs))
                               .summary;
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
                      "GCC reads a count of 2^63 or more as negative"};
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
  HarmlessChanges(const Profile& profile, Format format, int jobs) {
    const SymbolTable& symbols = profile.symbols;
    std::vector<WideCount> samples(symbols.size());
    for (const Function& function : profile.functions)
      samples[function.symbol()] = SampleCount(function);
    for (const auto [copy, original] :
         PlanFit(profile, {format}, FitStage::kAliases, jobs).aliases) {
      if (samples[copy] == samples[original])
        equal_aliases_.insert(symbols.name(copy));
    }
    const std::vector<uint8_t> uses = SymbolUses(profile, jobs);
    for (SymbolId id = 0; id < symbols.size(); ++id) {
      spellings_[BeforeFirstDot(symbols.name(id))] +=
          !equal_aliases_.contains(symbols.name(id));
      if (symbols.file(id) == kNoFile) uses_[symbols.name(id)] = uses[id];
    }
  }

  bool Contains(const Adjustment& change) const {
    // It does not matter which of two equal copies is used.
    if (equal_aliases_.contains(change.name)) return true;
    // GCC cuts the suffix itself, and no other name is there to be replaced.
    if (change.hazard == Hazard::kDottedName)
      return spellings_.at(change.new_name) == 1;
    // With no file a name matches any, and there is no body to add to another.
    return change.hazard == Hazard::kMissingFile &&
           (uses_.at(change.name) & kUsedAsFunction) == 0;
  }

 private:
  absl::flat_hash_set<absl::string_view> equal_aliases_;
  absl::flat_hash_map<absl::string_view, uint32_t> spellings_;
  absl::flat_hash_map<absl::string_view, uint8_t> uses_;  // Without a file.
};

// Whatever afdo_merge would change to fit the profile is a problem.
void CheckFit(const LoadedProfile& loaded, const CheckOptions& options,
              Problems& problems) {
  FitTarget target = {loaded.info.format, options.gcc};
  if (target.gcc && FormatForGcc(*target.gcc) != target.format)
    target.gcc.reset();
  std::optional<HarmlessChanges> harmless;
  std::map<Hazard, std::set<std::string>> affected;
  for (const FitStage stage :
       {FitStage::kAliases, FitStage::kNames, FitStage::kLines,
        FitStage::kScale, FitStage::kCounts}) {
    const FitPlan plan = PlanFit(loaded.profile, target, stage, options.jobs);
    std::vector<Adjustment> changes;
    ListAdjustments(plan, loaded.profile.symbols, changes);
    for (const Adjustment& change : changes) {
      if (!harmless)
        harmless.emplace(loaded.profile, target.format, options.jobs);
      if (harmless->Contains(change)) continue;
      std::set<std::string>& symbols = affected[change.hazard];
      if (!change.name.empty())
        symbols.insert(DescribeSymbol(change.name, change.file));
    }
  }
  for (const auto& [hazard, symbols] : affected)
    problems.push_back({FactsOf(hazard).id,
                        FactsOf(hazard).consequence,
                        {symbols.begin(), symbols.end()}});
}

// With no release named, the verdict is for those that the profile suits.
void CheckReleases(const LoadedProfile& loaded, int jobs, Verdict& verdict) {
  const Format format = loaded.info.format;
  const std::vector<int> readers = GccsThatRead(format);
  std::vector<int> suited = readers;
  for (const ReleaseHazard& found :
       FindReleaseHazards(loaded.profile, format, jobs)) {
    if (found.first_gcc == readers.front() &&
        found.last_gcc == readers.back()) {
      verdict.problems.push_back(
          {FactsOf(found.hazard).id, found.consequence()});
      verdict.repair_needs_gcc = true;
      continue;
    }
    for (int gcc = found.first_gcc; gcc <= found.last_gcc; ++gcc)
      std::erase(suited, gcc);
    verdict.warnings.push_back(absl::StrCat(
        found.consequence(), "; to check for your release, add --gcc N"));
  }
  if (suited != readers && !suited.empty())
    verdict.compiler =
        absl::StrCat("GCC ", suited.front(), " to ", suited.back());
}

absl::Status LoadRecording(Source& source, const LoadOptions& options,
                           LoadedProfile& loaded) {
  AFDO_ASSIGN_OR_RETURN(const RecordingLoader loader,
                        RecordingLoader::For(options.recordings));
  InputReport report = {source.path()};
  AFDO_ASSIGN_OR_RETURN(loaded, loader.Load({{&source, &report}},
                                            FailureMode::kAny, options.jobs));
  return absl::OkStatus();
}

}  // namespace

absl::Status LoadSampled(Source& source, const LoadOptions& options,
                         LoadedProfile& loaded) {
  if (source.is_recording()) return LoadRecording(source, options, loaded);
  Profile& profile = loaded.profile;
  std::mutex mutex;
  const auto add = [&](Function& function) {
    Function copy = function;
    const std::lock_guard lock(mutex);
    profile.functions.push_back(std::move(copy));
    return absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(
      source.ReadFunctions({&profile.symbols, loaded.info, add,
                            options.keep_local_suffixes, options.jobs}));
  const Format format = loaded.info.format;
  profile.llvm = loaded.info.llvm;
  profile.compiler = CompilerOf(format);
  loaded.format_name = FormatName(format);
  loaded.compilers =
      loaded.info.early_layout ? "no released GCC" : CompilersThatRead(format);
  return absl::OkStatus();
}

void CheckSampled(const LoadedProfile& loaded, const CheckOptions& options,
                  Verdict& verdict) {
  if (loaded.is_recording) {
    verdict.compiler = "any compiler";
    verdict.problems.push_back(
        {"recording",
         "no compiler reads a recording; make a profile of it with afdo_merge",
         {},
         false});
    return;
  }
  verdict.repair_needs_gcc = loaded.info.format == Format::kGcovLegacy;
  verdict.compiler =
      verdict.repair_needs_gcc ? "GCC" : CompilersThatRead(loaded.info.format);
  CheckLayout(loaded, options.gcc, verdict.problems);
  CheckCounts(loaded, options.jobs, verdict.problems);
  CheckFit(loaded, options, verdict.problems);
  if (!options.gcc) CheckReleases(loaded, options.jobs, verdict);
}

}  // namespace afdo
