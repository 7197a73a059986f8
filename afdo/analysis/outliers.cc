#include "afdo/analysis/outliers.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/merge/profile_sum.h"
#include "afdo/merge/remap.h"

namespace afdo {
namespace {

// What kind of profile it is, without the contents.
LoadedProfile KindOf(const LoadedProfile& loaded) {
  LoadedProfile kind = {.path = loaded.path, .lacks_files = loaded.lacks_files};
  kind.info.format = loaded.info.format;
  kind.profile.llvm = loaded.profile.llvm;
  kind.profile.llvm.symbol_list = nullptr;
  if (loaded.gcda) {
    kind.gcda.emplace()[""].header = loaded.gcda->begin()->second.header;
  }
  return kind;
}

LoadedProfile CopyOf(const LoadedProfile& loaded) {
  LoadedProfile copy = KindOf(loaded);
  copy.profile.functions = loaded.profile.functions;
  copy.profile.symbols.Import(loaded.profile.symbols);  // With the same ids.
  return copy;
}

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

absl::StatusOr<LoadedProfile> OutlierFinder::Load(size_t index) {
  std::unique_ptr<LoadedProfile>& held = held_[index];
  LoadedProfile loaded;
  if (held != nullptr) {
    loaded = CopyOf(*held);
  } else {
    AFDO_ASSIGN_OR_RETURN(loaded, LoadAnyProfile(paths_[index]));
    if (!CanBeReadTwice(paths_[index]))
      held = std::make_unique<LoadedProfile>(CopyOf(loaded));
  }
  if (options_.ignore_files) AFDO_RETURN_IF_ERROR(DropFiles(loaded.profile, 1));
  return loaded;
}

absl::StatusOr<LoadedProfile> OutlierFinder::Sum(
    std::optional<size_t> without) {
  Profile total;
  ProfileSum sum(total.symbols);
  std::vector<std::optional<LoadedProfile>> kinds(paths_.size());
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(paths_.size(), options_.jobs, [&](size_t index, int) {
        if (index == without) return absl::OkStatus();
        AFDO_ASSIGN_OR_RETURN(LoadedProfile input, Load(index));
        MoveToTable(input.profile, total.symbols, 1);
        FunctionSum::Scratch scratch;
        for (Function& function : input.profile.functions) {
          function.extras.clear();  // Other builds' checksums are no error.
          AFDO_RETURN_IF_ERROR(sum.Add(function, Weight(), scratch));
        }
        kinds[index] = KindOf(input);
        return absl::OkStatus();
      }));
  total.functions = std::move(sum).Finish();
  std::erase_if(kinds, [](const auto& kind) { return !kind.has_value(); });
  total.llvm = kinds[0]->profile.llvm;
  for (const std::optional<LoadedProfile>& kind : kinds) {
    total.llvm.hashed_names |= kind->profile.llvm.hashed_names;
    AFDO_RETURN_IF_ERROR(CheckComparable(*kinds[0], *kind));
    options_.ignore_files |= kind->lacks_files;
  }
  if (options_.ignore_files)
    AFDO_RETURN_IF_ERROR(DropFiles(total, options_.jobs));
  kinds[0]->profile = std::move(total);
  return *std::move(kinds[0]);
}

absl::StatusOr<std::vector<InputFit>> OutlierFinder::Run() {
  AFDO_ASSIGN_OR_RETURN(LoadedProfile all, Sum(std::nullopt));
  std::vector<SymbolId> named;
  if (all.profile.llvm.hashed_names) {
    named = NamesOfHashes(all.profile.symbols);
    AFDO_RETURN_IF_ERROR(RemapSymbols(all.profile, named, options_.jobs));
  }
  const IndexedSum sum(all.profile, options_.jobs);
  std::vector<InputFit> fits(paths_.size());
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(paths_.size(), options_.jobs, [&](size_t index, int) {
        AFDO_ASSIGN_OR_RETURN(LoadedProfile input, Load(index));
        MoveToTable(input.profile, all.profile.symbols, 1, named);
        fits[index] = {index, paths_[index]};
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
  others.path = absl::StrCat("the other ", paths_.size() - 1, " inputs");
  AFDO_ASSIGN_OR_RETURN(LoadedProfile input, Load(index));
  return Compare(std::move(others), std::move(input), options_);
}

}  // namespace afdo
