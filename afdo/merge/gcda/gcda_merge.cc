#include "afdo/merge/gcda/gcda_merge.h"

#include <algorithm>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/inputs/multipliers.h"
#include "afdo/inputs/weigh_inputs.h"
#include "afdo/merge/gcda/for_build.h"
#include "afdo/merge/gcda/placement.h"
#include "afdo/merge/gcda/stamps.h"
#include "afdo/merge/gcda/survey.h"

namespace afdo {

absl::Status GcdaMerge::Plan() {
  const GcdaScaling& scaling = own_.scaling;
  if (scaling.scale && scaling.hottest_arc) {
    return absl::InvalidArgumentError(
        "--scale and --scale-to-max exclude each other");
  }
  AFDO_RETURN_IF_ERROR(WeighInputs(options_, catalog_.inputs(), [&] {
    AFDO_RETURN_IF_ERROR(Place());
    return options_.needs_survey() || options_.describe_inputs
               ? Survey()
               : absl::OkStatus();
  }));
  catalog_.Index();
  if (own_.target.build.empty() && !options_.keep_paths)
    AFDO_RETURN_IF_ERROR(CheckForTwins(catalog_, warnings_));
  if (scaling.hottest_arc) return ScaleToHottestArc(*scaling.hottest_arc);
  if (scaling.scale) return ScaleWeights(*scaling.scale);
  // A total must keep its scale, or each round would count for less.
  return own_.running_total ? absl::OkStatus() : MakeWeightsWhole();
}

absl::Status GcdaMerge::Place() {
  AFDO_RETURN_IF_ERROR(catalog_.Build(options_));
  AFDO_RETURN_IF_ERROR(CheckLoneFilesAgree(catalog_));
  MapPlaces(own_.path_prefixes, catalog_);
  if (!own_.target.build.empty()) {
    AFDO_RETURN_IF_ERROR(
        MatchToBuild(own_.target.build, options_, catalog_, warnings_));
  }
  return CheckTotalStays(catalog_);
}

absl::Status GcdaMerge::Survey() {
  if (std::exchange(surveyed_, true)) return absl::OkStatus();
  catalog_.Index();
  return SurveyGcda(catalog_, options_, inputs_);
}

absl::Status GcdaMerge::MakeWeightsWhole() {
  AFDO_ASSIGN_OR_RETURN(multiplied_, UseWholeMultipliers(
                                         inputs_, [&] { return Survey(); },
                                         "--scale 1 rounds them instead"));
  return absl::OkStatus();
}

absl::Status GcdaMerge::ScaleWeights(double factor) {
  for (InputReport& input : inputs_) {
    AFDO_ASSIGN_OR_RETURN(input.weight, input.weight.Times(factor));
  }
  return absl::OkStatus();
}

absl::Status GcdaMerge::ScaleToHottestArc(Count wanted) {
  std::mutex mutex;
  double hottest = 0;
  AFDO_RETURN_IF_ERROR(SumEachFile(
      [&](size_t, FileSum& sum, absl::Span<const Added>, GcdaFile&) {
        const double arc = sum.HottestArc();
        const std::lock_guard lock(mutex);
        hottest = std::max(hottest, arc);
        return absl::OkStatus();
      }));
  return ScaleWeights(hottest == 0 ? 1 : static_cast<double>(wanted) / hottest);
}

std::vector<std::string> GcdaMerge::paths() const {
  std::vector<std::string> paths(catalog_.size());
  for (size_t i = 0; i < paths.size(); ++i)
    paths[i] = std::string(catalog_.PathOf(i));
  return paths;
}

absl::Status GcdaMerge::SumEachFile(OnSummed on_summed) {
  struct alignas(64) Scratch {
    GcdaFile file;
    bool has_counts;
    FileSum sum;
    std::vector<GcdaCatalog::Copy> copies;  // A fading total's comes last.
    std::vector<Added> added;
  };
  std::vector<Scratch> scratch(options_.jobs);
  // Threads share out the files, or if there is only one, its copies.
  const int readers = catalog_.size() == 1 ? options_.jobs : 1;
  const std::optional<size_t> fading = catalog_.inputs().fading_total();
  const auto sum_file = [&](size_t index, int worker) {
    Scratch& own = scratch[worker];
    std::vector<GcdaCatalog::Copy>& copies = own.copies;
    copies.assign(catalog_.CopiesOf(index).begin(),
                  catalog_.CopiesOf(index).end());
    std::ranges::stable_partition(
        copies, [&](GcdaCatalog::Copy copy) { return copy.input != fading; });
    own.sum.Start(own_.running_total);
    own.added.clear();
    const auto read = [&](size_t i, int reader) {
      Scratch& into = scratch[worker + reader];
      AFDO_ASSIGN_OR_RETURN(into.has_counts,
                            catalog_.Read(copies[i], into.file));
      return absl::OkStatus();
    };
    const auto add = [&](size_t i, int reader) {
      if (!scratch[worker + reader].has_counts) return absl::OkStatus();
      const GcdaFile& file = scratch[worker + reader].file;
      own.added.push_back(
          {copies[i].input, file.header.stamp, file.FunctionCount()});
      return own.sum.Add(file, catalog_.NameOf(copies[i]),
                         inputs_[copies[i].input].weight,
                         copies[i].input == fading);
    };
    AFDO_RETURN_IF_ERROR(ParallelPipeline(copies.size(), readers, read, add));
    return own.added.empty() ? absl::OkStatus()
                             : on_summed(index, own.sum, own.added, own.file);
  };
  return TryParallelFor(catalog_.size(), options_.jobs, sum_file);
}

void GcdaMerge::WarnOfEmptyFiles() {
  std::vector<std::string> names;
  for (const GcdaCatalog::Copy copy : catalog_.empty_copies()) {
    if (inputs_[copy.input].used()) names.push_back(catalog_.NameOf(copy));
  }
  if (!names.empty()) warnings_.push_back(DescribeEmptyFiles(names));
}

absl::StatusOr<Inexactness> GcdaMerge::Run(Consumer consume) {
  std::mutex mutex;
  size_t done = 0;
  Inexactness all;
  StampTally stamps(inputs_.size());
  const auto finish = [&](size_t index, FileSum& sum,
                          absl::Span<const Added> added, GcdaFile& file) {
    const Inexactness inexactness = sum.Finish(file);
    const auto [least, most] = std::ranges::minmax(added, {}, &Added::stamp);
    file.header.stamp = own_.target.first_stamp
                            ? std::ranges::min(added, {}, &Added::input).stamp
                            : most.stamp;
    AFDO_RETURN_IF_ERROR(consume(index, file));
    const std::lock_guard lock(mutex);
    for (const Added& copy : added) {
      inputs_[copy.input].functions += copy.functions;
      if (least.stamp != most.stamp)
        stamps.Add(copy.input, copy.stamp == file.header.stamp);
    }
    all.saturated |= inexactness.saturated;
    all.rounded |= inexactness.rounded;
    all.sum_max_saturated |= inexactness.sum_max_saturated && multiplied_;
    options_.on_progress(Share(++done, catalog_.size()));
    return absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(SumEachFile(finish));
  for (size_t i = 0; i < inputs_.size(); ++i) options_.on_input_done(i);
  WarnOfEmptyFiles();
  if (std::optional<std::string> text = stamps.Describe(inputs_);
      text && !own_.target.first_stamp) {
    warnings_.push_back(*std::move(text));
  }
  return all;
}

}  // namespace afdo
