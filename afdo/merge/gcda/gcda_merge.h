#ifndef AFDO_MERGE_GCDA_GCDA_MERGE_H_
#define AFDO_MERGE_GCDA_GCDA_MERGE_H_

#include <optional>
#include <string>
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

// The weighted sum of .gcda trees and streams, or of lone .gcda files. It works
// on one file of the output at a time, so memory follows the largest file. The
// result does not depend on the inputs' order or on the number of threads.
class GcdaMerge {
 public:
  // Takes a merged file, by its number in paths(). Called from any thread.
  using Consumer =
      absl::FunctionRef<absl::Status(size_t index, const GcdaFile& file)>;

  // Both must outlive this. What is found about each input is filled in.
  GcdaMerge(InputSet& inputs, const MergeOptions& options)
      : set_(inputs),
        inputs_(inputs.reports),
        options_(options),
        catalog_(inputs) {}

  // Leaves out bad inputs and makes the weights effective.
  absl::Status Plan(const GcdaScaling& scaling = {});

  bool is_tree() const { return catalog_.is_tree(); }
  // Relative and sorted. Lone files merge into one with the empty path.
  std::vector<std::string> paths() const;

  absl::StatusOr<Inexactness> Run(Consumer consume);

 private:
  using OnAdded = absl::FunctionRef<void(size_t input, const GcdaFile& file)>;
  using OnSummed = absl::FunctionRef<absl::Status(size_t index, FileSum& sum,
                                                  GcdaFile& scratch)>;

  absl::Status SumEachFile(OnAdded on_added, OnSummed on_summed);
  absl::Status ScaleWeights(double factor);

  InputSet& set_;
  std::vector<InputReport>& inputs_;
  const MergeOptions& options_;
  GcdaCatalog catalog_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_GCDA_MERGE_H_
