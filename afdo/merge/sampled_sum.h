#ifndef AFDO_MERGE_SAMPLED_SUM_H_
#define AFDO_MERGE_SAMPLED_SUM_H_

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "afdo/formats/format.h"
#include "afdo/formats/source.h"
#include "afdo/merge/change_compiler.h"
#include "afdo/merge/profile_sum.h"
#include "gcov_model/profile.h"

namespace afdo {

// What one profile in a sum says about itself.
struct Term {
  absl::string_view name;
  std::optional<Compiler> compiler;
  LlvmTraits llvm;
  bool has_functions = false;  // Without any, it has no say.
};

// Describes the sum of `terms`, apart from its symbol list, and adds to
// `warnings`. Fails if their counts cannot be added. Unless they were all
// changed for one `compiler`, they must be for the same.
absl::StatusOr<Term> CombineTerms(absl::Span<const Term> terms,
                                  std::optional<Compiler> compiler,
                                  std::vector<std::string>& warnings);

struct SumOptions {
  // The compiler that the sum is for. Profiles for the other one are converted.
  // Without it, all must be for the same.
  std::optional<Compiler> compiler;
  // LLVM text and raw binary cannot say so themselves.
  bool assume_flow_sensitive = false;
  bool keep_roundings = false;  // For a sum that is to be continued.
};

// The one weighted sum of sampled profiles. Its content does not depend on
// their order. Threads may add together, each with its own index below `terms`.
class SampledSum {
 public:
  // Finish() adds it to what `into` holds. Until then, only its symbols change.
  SampledSum(Profile& into, size_t terms, const SumOptions& options, int jobs)
      : into_(into), options_(options), jobs_(jobs), terms_(terms) {}

  // Streams a file in. `observe` sees each function as it is there, on any
  // thread.
  // See AddFading() for `fades`.
  absl::Status Add(size_t index, Source& source, Weight weight, bool fades,
                   absl::FunctionRef<void(const Function&)> observe);
  // `name` must outlive this.
  absl::Status Add(size_t index, absl::string_view name, const Profile& profile,
                   Weight weight);

  // The same for one more than `terms`, when no other thread is adding.
  absl::Status Append(absl::string_view name, const Profile& profile,
                      Weight weight) {
    terms_.emplace_back();
    return Add(terms_.size() - 1, name, profile, weight);
  }

  // Returns what the user should know about how unlike profiles were added.
  absl::StatusOr<std::vector<std::string>> Finish() &&;

 private:
  absl::Status AddFunction(const Term& term, const LlvmTraits& traits,
                           Function& function, Weight weight,
                           bool fades = false);
  void EndTerm(size_t index, Term term);

  Profile& into_;
  const SumOptions options_;
  const int jobs_;
  std::vector<Term> terms_;
  ProfileSum functions_{into_.symbols};
  NamePool listed_symbols_;  // The union of LLVM's symbol lists.
  std::mutex changes_mutex_;
  CompilerChanges changes_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_SAMPLED_SUM_H_
