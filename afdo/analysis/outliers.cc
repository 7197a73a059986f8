#include "afdo/analysis/outliers.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/merge/remap.h"
#include "afdo/merge/sampled_sum.h"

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
        total_(SampleCount(sum)) {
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
        if (places[i] == RecordIndex::kAbsent || !record.is_position())
          continue;
        positions.Add(
            record.count,
            Rest(sum_.functions[at].records[places[i]].count, record.count));
      }
    }
    fit.overlap = {functions.Sum(), positions.Sum()};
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
};

}  // namespace

OutlierFinder::OutlierFinder(const std::vector<std::string>& paths,
                             const CompareOptions& options)
    : options_(options), sources_(paths.size()) {
  ParallelFor(paths.size(), options.jobs, [&](size_t i, int) {
    sources_[i] = Source::Of(paths[i], context_);
  });
}

absl::StatusOr<LoadedProfile> OutlierFinder::Load(
    size_t index, std::optional<std::string> notes) {
  if (sources_[index].is_pipe())
    AFDO_RETURN_IF_ERROR(sources_[index].Hold().status());
  AFDO_ASSIGN_OR_RETURN(
      LoadedProfile loaded,
      LoadAnyProfile(sources_[index], {.notes = std::move(notes),
                                       .recordings = options_.recordings}));
  if (options_.ignore_files) AFDO_RETURN_IF_ERROR(DropFiles(loaded.profile, 1));
  return loaded;
}

absl::StatusOr<LoadedProfile> OutlierFinder::Sum(
    std::optional<size_t> without) {
  LoadedProfile total;
  SampledSum sum(total.profile, sources_.size(), {}, options_.jobs);
  std::vector<std::pair<ProfileHeader, std::string>> seen(sources_.size());
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(sources_.size(), options_.jobs, [&](size_t index, int) {
        if (index == without) return absl::OkStatus();
        AFDO_ASSIGN_OR_RETURN(LoadedProfile input, Load(index));
        seen[index] = {input, WhatItCounts(input)};
        // Another compiler's profile, or another build's, is what is being
        // looked for.
        input.profile.compiler.reset();
        input.profile.llvm.symbol_list = nullptr;
        for (Function& function : input.profile.functions)
          function.extras.clear();
        return sum.Add(index, sources_[index].path(), input.profile, Weight());
      }));
  if (without) seen.erase(seen.begin() + *without);
  for (const auto& [header, counts] : seen) {
    AFDO_RETURN_IF_ERROR(CheckComparable(seen[0].first.path, seen[0].second,
                                         header.path, counts));
    options_.ignore_files |= header.lacks_files;
  }
  AFDO_RETURN_IF_ERROR(std::move(sum).Finish().status());
  if (options_.ignore_files)
    AFDO_RETURN_IF_ERROR(DropFiles(total.profile, options_.jobs));
  static_cast<ProfileHeader&>(total) = seen[0].first;
  return total;
}

absl::StatusOr<std::vector<InputFit>> OutlierFinder::Run() {
  AFDO_ASSIGN_OR_RETURN(LoadedProfile all, Sum(std::nullopt));
  std::vector<SymbolId> named;
  if (all.profile.llvm.hashed_names) named = NamesOfHashes(all.profile.symbols);
  const IndexedSum sum(all.profile, options_.jobs);
  std::vector<InputFit> fits(sources_.size());
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(sources_.size(), options_.jobs, [&](size_t index, int) {
        AFDO_ASSIGN_OR_RETURN(LoadedProfile input, Load(index));
        MoveToTable(input.profile, all.profile.symbols, 1, named);
        fits[index] = {index, input.path, input.warnings};
        sum.Measure(input.profile, fits[index]);
        return absl::OkStatus();
      }));
  std::ranges::sort(fits, {}, [](const InputFit& fit) {
    return std::tie(fit.overlap.by_position, fit.overlap.by_function, fit.path);
  });
  return fits;
}

absl::StatusOr<Comparison> OutlierFinder::CompareWithOthers(size_t index) {
  AFDO_ASSIGN_OR_RETURN(LoadedProfile others, Sum(index));
  others.path = absl::StrCat("the other ", sources_.size() - 1, " inputs");
  AFDO_ASSIGN_OR_RETURN(LoadedProfile input, Load(index, options_.notes));
  return Compare(std::move(others), std::move(input), options_);
}

}  // namespace afdo
