#include "afdo/merge/gcda/gcda_merge.h"

#include <algorithm>
#include <mutex>

#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/inputs/weigh_inputs.h"
#include "afdo/merge/gcda/survey.h"

namespace afdo {

absl::Status GcdaMerge::Plan(const GcdaScaling& scaling) {
  if (scaling.scale && scaling.hottest_arc)
    return absl::InvalidArgumentError(
        "--scale and --scale-to-max exclude each other");
  AFDO_RETURN_IF_ERROR(WeighInputs(options_, set_, [&] {
    AFDO_RETURN_IF_ERROR(catalog_.Build(options_));
    return options_.needs_survey() || options_.describe_inputs
               ? SurveyGcda(catalog_, options_, inputs_)
               : absl::OkStatus();
  }));
  catalog_.Prune();
  AFDO_RETURN_IF_ERROR(ScaleWeights(scaling.scale.value_or(1)));
  if (!scaling.hottest_arc.has_value()) return absl::OkStatus();

  std::mutex mutex;
  double hottest = 0;
  AFDO_RETURN_IF_ERROR(SumEachFile([](size_t, const GcdaFile&) {},
                                   [&](size_t, FileSum& sum, GcdaFile&) {
                                     const double arc = sum.HottestArc();
                                     const std::lock_guard lock(mutex);
                                     hottest = std::max(hottest, arc);
                                     return absl::OkStatus();
                                   }));
  return ScaleWeights(
      hottest == 0 ? 1 : static_cast<double>(*scaling.hottest_arc) / hottest);
}

absl::Status GcdaMerge::ScaleWeights(double factor) {
  for (InputReport& input : inputs_) {
    AFDO_ASSIGN_OR_RETURN(input.weight, input.weight.Times(factor));
  }
  return absl::OkStatus();
}

std::vector<std::string> GcdaMerge::paths() const {
  std::vector<std::string> paths(catalog_.size());
  for (size_t i = 0; i < paths.size(); ++i) paths[i] = catalog_.PathOf(i);
  return paths;
}

absl::Status GcdaMerge::SumEachFile(OnAdded on_added, OnSummed on_summed) {
  // Threads share out the files, or if there is only one, its copies.
  const int readers = catalog_.size() == 1 ? options_.jobs : 1;
  std::vector<GcdaFile> files(options_.jobs);
  return TryParallelFor(
      catalog_.size(), options_.jobs, [&](size_t index, int worker) {
        const std::vector<GcdaCatalog::Copy> copies = catalog_.CopiesOf(index);
        FileSum sum;
        const auto read = [&](size_t i, int reader) {
          return catalog_.Read(copies[i], files[worker + reader]);
        };
        const auto add = [&](size_t i, int reader) {
          const GcdaFile& file = files[worker + reader];
          AFDO_RETURN_IF_ERROR(sum.Add(file, catalog_.NameOf(copies[i]),
                                       inputs_[copies[i].input].weight));
          on_added(copies[i].input, file);
          return absl::OkStatus();
        };
        AFDO_RETURN_IF_ERROR(
            ParallelPipeline(copies.size(), readers, read, add));
        return on_summed(index, sum, files[worker]);
      });
}

absl::StatusOr<Inexactness> GcdaMerge::Run(Consumer consume) {
  size_t copies = 0;
  for (size_t i = 0; i < catalog_.size(); ++i)
    copies += catalog_.CopiesOf(i).size();
  std::mutex mutex;
  size_t added = 0;
  Inexactness all;
  const auto count = [&](size_t input, const GcdaFile& file) {
    const uint64_t functions = file.FunctionCount();
    const std::lock_guard lock(mutex);
    inputs_[input].functions += functions;
    options_.on_progress(Share(++added, copies));
  };
  const auto finish = [&](size_t index, FileSum& sum, GcdaFile& file) {
    const Inexactness inexactness = sum.Finish(file);
    AFDO_RETURN_IF_ERROR(consume(index, file));
    const std::lock_guard lock(mutex);
    all.saturated |= inexactness.saturated;
    all.rounded |= inexactness.rounded;
    return absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(SumEachFile(count, finish));
  for (size_t i = 0; i < inputs_.size(); ++i) options_.on_input_done(i);
  return all;
}

}  // namespace afdo
