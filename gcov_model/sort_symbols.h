#ifndef GCOV_MODEL_SORT_SYMBOLS_H_
#define GCOV_MODEL_SORT_SYMBOLS_H_

#include <vector>

#include "gcov_model/symbol_table.h"

namespace afdo {

// Sorts `ids` by name and then file.
void SortSymbols(const SymbolTable& symbols, int jobs,
                 std::vector<SymbolId>& ids);

}  // namespace afdo

#endif  // GCOV_MODEL_SORT_SYMBOLS_H_
