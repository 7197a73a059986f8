#ifndef GCOV_MODEL_CANONICALIZE_H_
#define GCOV_MODEL_CANONICALIZE_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "gcov_model/profile.h"
#include "gcov_model/symbol_table.h"

namespace afdo {

// Puts a profile in the one order that depends on its content alone:
//  - Unused symbols are dropped, and ids ascend by name, then file.
//  - Functions ascend by symbol.
//  - Records are in preorder. A body is followed by its positions, by location,
//    each with its targets, by symbol; then by its inlined bodies, by location
//    and symbol; then by its virtual tables, likewise.
// `meanwhile` runs beside the sorting of records, when the symbols are final.
void Canonicalize(
    Profile& profile, int jobs = 1,
    absl::FunctionRef<void()> meanwhile = [] {});

// Sorts `ids` by name and then file.
void SortSymbols(const SymbolTable& symbols, int jobs,
                 std::vector<SymbolId>& ids);

// The virtual table record at `first` of a function in canonical order, and
// those after it that have its body and location.
absl::Span<const Record> VtablesAt(const Function& function, size_t first);

}  // namespace afdo

#endif  // GCOV_MODEL_CANONICALIZE_H_
