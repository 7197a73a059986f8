#ifndef GCOV_MODEL_CANONICALIZE_H_
#define GCOV_MODEL_CANONICALIZE_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "gcov_model/profile.h"
#include "gcov_model/record_sorter.h"
#include "gcov_model/symbol_table.h"

namespace afdo {

// Puts a profile in the one order that depends on its content alone:
//  - Unused symbols are dropped, and ids ascend by name, then file.
//  - Functions ascend by symbol.
//  - Records are in preorder. A body is followed by its positions, by location,
//    each with its targets, by symbol; then by its inlined bodies, by location
//    and symbol; then by its virtual tables, likewise.
void Canonicalize(Profile& profile, int jobs = 1);

// The same in steps, for a writer that has each function sorted while it is in
// the cache anyway. The profile is not to be used otherwise until Finish().
class Canonicalizer {
 public:
  // Makes the symbols final, and the order of the functions.
  Canonicalizer(Profile& profile, int jobs);

  // Sorts the records of a function, unless that was done. Threads may call it
  // together for different functions, or for sorted ones.
  void Sort(size_t function, int worker);

  // Sorts the rest.
  void Finish();

 private:
  Profile& profile_;
  std::vector<SymbolId> new_symbol_;
  std::vector<RecordSorter> sorters_;
  std::vector<uint8_t> is_sorted_;
};

// Sorts `ids` by name and then file.
void SortSymbols(const SymbolTable& symbols, int jobs,
                 std::vector<SymbolId>& ids);

// The virtual table record at `first` of a function in canonical order, and
// those after it that have its body and location.
absl::Span<const Record> VtablesAt(const Function& function, size_t first);

}  // namespace afdo

#endif  // GCOV_MODEL_CANONICALIZE_H_
