#ifndef GCOV_MODEL_LLVM_NAMES_H_
#define GCOV_MODEL_LLVM_NAMES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "gcov_model/function.h"
#include "gcov_model/symbol_table.h"

// Two kinds of symbol in LLVM profiles are not a function's name. Each is
// spelled as in LLVM's text, which no compiler's name for a function can be:
//  - A hash stands for a name: "15822663052811949562".
//  - A context is a function under a chain of calls: "[main:3 @ f:1.2 @ g]".
//    Its frames may be hashes.

namespace afdo {

// With a number, what Clang appends to tell local functions of one name apart.
inline constexpr absl::string_view kUniqueSuffix = ".__uniq.";

// The hash that `name` spells, if it does.
std::optional<uint64_t> SpelledHash(absl::string_view name);

inline bool IsHashedName(absl::string_view name) {
  return SpelledHash(name).has_value();
}

inline bool IsContext(absl::string_view name) {
  return name.size() > 2 && name.front() == '[' && name.back() == ']';
}

// A function, and where it calls the next frame's. The last frame has 0.
struct Frame {
  absl::string_view function;
  Location location = 0;

  bool operator==(const Frame&) const = default;
};

// The outermost comes first, and the views are into `name`. What is not a
// well-formed context is one frame, with the whole of `name`.
std::vector<Frame> FramesOf(absl::string_view name);

std::string ContextName(absl::Span<const Frame> frames);

// The function that a context is of. Any other name is returned as it is.
absl::string_view LeafName(absl::string_view name);

// A map for RemapSymbols() that applies `rename` to each name, and to each
// frame of a context. It interns the results.
std::vector<SymbolId> MapFunctionNames(
    SymbolTable& symbols,
    absl::FunctionRef<std::string(absl::string_view)> rename);

}  // namespace afdo

#endif  // GCOV_MODEL_LLVM_NAMES_H_
