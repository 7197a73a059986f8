#ifndef GCOV_MODEL_PROFILE_H_
#define GCOV_MODEL_PROFILE_H_

// Public: see docs/library.md.

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "afdo/base/parallel.h"
#include "gcov_model/function.h"
#include "gcov_model/llvm_traits.h"
#include "gcov_model/symbol_table.h"

namespace afdo {

// The compilers count differently, so a sampled profile is for one of them.
enum class Compiler { kGcc, kLlvm };

// A sampled profile. No two functions have the same symbol, and no two records
// of a function the same identity. Order is arbitrary until Canonicalize().
struct Profile {
  SymbolTable symbols;
  std::vector<Function> functions;
  LlvmTraits llvm;
  // Empty if nothing says, as for one that was made by hand.
  std::optional<Compiler> compiler;
  // Set by fitting: see "Same-named functions" in docs/compilers.md.
  bool lists_shared_names_without_file = false;
};

// Consecutive functions or symbols that are enough work for a thread, and
// little enough to stay in its cache. The split does not depend on the number
// of threads.
struct Batch {
  size_t begin;
  size_t end;
};
std::vector<Batch> SplitIntoBatches(const Profile& profile);
std::vector<Batch> SplitIntoBatches(const SymbolTable& symbols);

// Consecutive records of a function, which is mostly all of them.
struct FunctionPart {
  absl::Span<const Record> records() const {
    return {function.records.data() + begin, end - begin};
  }

  const Function& function;
  uint32_t begin;
  uint32_t end;
};

// A batch of functions that may start or end inside a large one.
struct PartBatch {
  void ForEach(const Profile& profile,
               absl::FunctionRef<void(const FunctionPart&)> visit) const;

  Batch functions;
  uint32_t first_record;  // Of the first function.
  uint32_t end_record;    // Of the last.
};
std::vector<PartBatch> SplitIntoParts(const Profile& profile);

// Shares even one function's records among up to `jobs` threads.
void ForEachPart(
    const Profile& profile, int jobs,
    absl::FunctionRef<void(const FunctionPart&, int worker)> visit);

// Calls `visit` with each symbol's id, on up to `jobs` threads.
void ForEachSymbol(const SymbolTable& symbols, int jobs, Task visit);

// Calls `visit` with the index of each function, on up to `jobs` threads.
void ForEachFunction(const Profile& profile, int jobs, Task visit);

// The same, up to the first error.
absl::Status TryForEachFunction(const Profile& profile, int jobs,
                                FallibleTask visit);

// Stops soon after it has found one.
bool AnyFunction(const Profile& profile, int jobs,
                 absl::FunctionRef<bool(const Function&)> test);

// The sum of all position counts.
WideCount SampleCount(const Profile& profile);

// Whether any body has LLVM's attributes, or the profile is marked as such.
bool HasAttributes(const Profile& profile);

// For each symbol, a bit for each way in which the profile uses it.
enum SymbolUse : uint8_t {
  kUsedAsTarget = 1,
  kUsedInlined = 2,
  kUsedAsFunction = 4,
  kUsedAsVtable = 8
};
std::vector<uint8_t> SymbolUses(const Profile& profile, int jobs);

}  // namespace afdo

#endif  // GCOV_MODEL_PROFILE_H_
