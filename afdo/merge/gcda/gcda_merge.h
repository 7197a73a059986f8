#ifndef AFDO_MERGE_GCDA_GCDA_MERGE_H_
#define AFDO_MERGE_GCDA_GCDA_MERGE_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "afdo/inputs/merge_input.h"
#include "afdo/merge/gcda/catalog.h"
#include "afdo/merge/gcda/file_sum.h"

namespace afdo {

// Factors for the whole merge. They go into the weights, so counts are still
// rounded only once.
struct GcdaScaling {
  std::optional<double> scale;
  // Makes the hottest arc this large.
  std::optional<Count> hottest_arc;
};

// Which build the output is for.
struct GcdaTarget {
  // A directory with its .gcno or .gcda files. See for_build.h.
  std::string build;
  // Otherwise, of several stamps the first input's stays, and not the largest.
  bool first_stamp = false;
};

struct GcdaOptions {
  GcdaScaling scaling;
  GcdaTarget target;
  std::vector<std::pair<std::string, std::string>> path_prefixes;
  bool running_total = false;  // The output will be added to again.
};

// The weighted sum of .gcda trees and streams, or of lone .gcda files. It works
// on one file of the output at a time, so memory follows the largest file. The
// result does not depend on the inputs' order or on the number of threads.
class GcdaMerge {
 public:
  // Takes a merged file, by its number in paths(). Called from any thread.
  using Consumer =
      absl::FunctionRef<absl::Status(size_t index, const GcdaFile& file)>;

  // Both must outlive this. What is found about each input is filled in.
  GcdaMerge(InputSet& inputs, const MergeOptions& options, GcdaOptions own = {})
      : inputs_(inputs.reports),
        options_(options),
        own_(std::move(own)),
        catalog_(inputs) {}

  // Places each file, leaves out bad inputs and makes the weights effective.
  absl::Status Plan();

  bool is_tree() const { return catalog_.is_tree(); }
  // Relative and sorted. Lone files merge into one with the empty path.
  std::vector<std::string> paths() const;

  // Passes over a file whose copies are all empty.
  absl::StatusOr<Inexactness> Run(Consumer consume);

  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  // A copy that was added to a sum.
  struct Added {
    uint32_t input;
    uint32_t stamp;
    uint64_t functions;
  };
  using OnSummed = absl::FunctionRef<absl::Status(size_t index, FileSum& sum,
                                                  absl::Span<const Added> added,
                                                  GcdaFile& scratch)>;

  absl::Status Place();
  absl::Status Survey();
  absl::Status MakeWeightsWhole();
  absl::Status ScaleWeights(double factor);
  absl::Status ScaleToHottestArc(Count wanted);
  absl::Status SumEachFile(OnSummed on_summed);
  void WarnOfEmptyFiles();

  std::vector<InputReport>& inputs_;
  const MergeOptions& options_;
  const GcdaOptions own_;
  GcdaCatalog catalog_;
  bool surveyed_ = false;
  bool multiplied_ = false;
  std::vector<std::string> warnings_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_GCDA_MERGE_H_
