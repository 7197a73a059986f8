#include "afdo/analysis/outliers.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/merge/remap.h"
#include "afdo/transform/shape.h"

namespace afdo {
namespace {

// The sum of all inputs, in which each can look itself up.
class IndexedSum {
 public:
  IndexedSum(const Profile& sum, int jobs)
      : sum_(sum),
        by_symbol_(FunctionsBySymbol(sum)),
        indexes_(sum.functions.size()),
        samples_(sum.functions.size()),
        total_(SampleCount(sum)),
        calls_(CallCount(sum)) {
    ForEachFunction(sum, jobs, [&](size_t i, int) {
      indexes_[i] = RecordIndex(sum.functions[i]);
      samples_[i] = SampleCount(sum.functions[i]);
    });
  }

  // What an input lacks adds nothing to its overlap, so only it is walked.
  void Measure(const Profile& input, InputFit& fit) const {
    fit.samples = SampleCount(input);
    fit.share = Share(fit.samples, total_);
    SmallerShares functions(fit.samples, Rest(total_, fit.samples));
    SmallerShares positions = functions;
    const WideCount own_calls = CallCount(input);
    SmallerShares calls(own_calls, Rest(calls_, own_calls));
    for (const Function& function : input.functions) {
      // The file may have changed since it was added.
      if (function.symbol() >= by_symbol_.size()) continue;
      const uint32_t at = by_symbol_[function.symbol()];
      if (at == RecordIndex::kAbsent) continue;
      const WideCount samples = SampleCount(function);
      functions.Add(samples, Rest(samples_[at], samples));
      const std::vector<uint32_t> places = indexes_[at].Match(function);
      for (size_t i = 1; i < places.size(); ++i) {
        const Record& record = function.records[i];
        if (places[i] == RecordIndex::kAbsent || record.is_body()) continue;
        (record.is_target() ? calls : positions)
            .Add(record.count, Rest(sum_.functions[at].records[places[i]].count,
                                    record.count));
      }
    }
    fit.overlap = {functions.Sum(), positions.Sum(), calls.SumIfAny()};
  }

 private:
  template <typename Integer>
  static Integer Rest(Integer all, Integer part) {
    return all - std::min(all, part);
  }

  const Profile& sum_;
  std::vector<uint32_t> by_symbol_;
  std::vector<RecordIndex> indexes_;
  std::vector<WideCount> samples_;
  WideCount total_;
  WideCount calls_;
};

}  // namespace

OutlierFinder::OutlierFinder(const std::vector<std::string>& paths,
                             const CompareOptions& options) {
  std::vector<MergeInput> arguments;
  arguments.reserve(paths.size());
  for (const std::string& path : paths) arguments.push_back({.path = path});
  owned_ = std::make_unique<absl::StatusOr<ComparedInputs>>(
      ComparedInputs::Find(arguments, options));
  if (owned_->ok()) inputs_ = &**owned_;
}

absl::StatusOr<std::vector<InputFit>> OutlierFinder::Run() {
  if (inputs_ == nullptr) return owned_->status();
  const int jobs = inputs_->options().jobs;
  AFDO_ASSIGN_OR_RETURN(LoadedProfile all, inputs_->Sum(inputs_->Used()));
  const std::vector<size_t> used = inputs_->Used();
  if (used.size() < 2) {
    return absl::InvalidArgumentError(absl::StrCat(
        "only ", all.path, " is left, and has nothing to be compared with"));
  }
  std::vector<SymbolId> named;
  if (all.profile.llvm.hashed_names) named = NamesOfHashes(all.profile.symbols);
  const IndexedSum sum(all.profile, jobs);
  std::vector<InputFit> fits(used.size());
  AFDO_RETURN_IF_ERROR(TryParallelFor(used.size(), jobs, [&](size_t i, int) {
    AFDO_ASSIGN_OR_RETURN(LoadedProfile input, inputs_->Load(used[i]));
    MoveToTable(input.profile, all.profile.symbols, 1, named);
    fits[i] = {used[i], input.path, input.warnings};
    sum.Measure(input.profile, fits[i]);
    return absl::OkStatus();
  }));
  std::ranges::sort(fits, {}, [](const InputFit& fit) {
    return std::tie(fit.overlap.by_position, fit.overlap.by_function, fit.path);
  });
  return fits;
}

absl::StatusOr<Comparison> OutlierFinder::CompareWithOthers(size_t index) {
  std::vector<size_t> rest = inputs_->Used();
  std::erase(rest, index);
  AFDO_ASSIGN_OR_RETURN(LoadedProfile others, inputs_->Sum(rest));
  others.path = "the other " + Plural(rest.size(), "input");
  AFDO_ASSIGN_OR_RETURN(LoadedProfile input,
                        inputs_->Load(index, inputs_->options().notes));
  return Compare(std::move(others), std::move(input), inputs_->options());
}

absl::StatusOr<Comparison> OutlierFinder::FindRenaming(
    const std::vector<InputFit>& fits) {
  constexpr size_t kMostOutliers = 3;
  const size_t best = fits.back().index;
  std::vector<std::pair<size_t, size_t>> pairs = {{fits[0].index, best}};
  // More is only worth reading if much of the code is unlike.
  for (size_t i = 0; i < std::min(kMostOutliers, fits.size() - 1) &&
                     fits[i].overlap.by_function < 0.5;
       ++i) {
    const std::vector<size_t> used = inputs_->Used();
    pairs.push_back(i == 0 ? std::pair(used.front(), used.back())
                           : std::pair(fits[i].index, best));
  }
  std::optional<Comparison> most;
  for (const auto& [one, other] : pairs) {
    AFDO_ASSIGN_OR_RETURN(LoadedProfile before,
                          inputs_->Load(std::min(one, other)));
    AFDO_ASSIGN_OR_RETURN(LoadedProfile after,
                          inputs_->Load(std::max(one, other)));
    AFDO_ASSIGN_OR_RETURN(
        Comparison result,
        Compare(std::move(before), std::move(after), inputs_->options()));
    if (!most || result.RenamedShare() > most->RenamedShare())
      most = std::move(result);
    if (most->RenamedShare() > 0.9) break;
  }
  return *std::move(most);
}

}  // namespace afdo
