#ifndef AFDO_TRANSFORM_NAMESAKES_H_
#define AFDO_TRANSFORM_NAMESAKES_H_

#include <vector>

#include "gcov_model/function.h"
#include "gcov_model/symbol_table.h"

namespace afdo {

// Functions of one name and different pseudo-probe checksums are different
// code, so their counts must not add. The checksum with the most samples keeps
// the name, and each other one's functions become NAME.checksum.N.
void RenameNamesakes(std::vector<Function>& functions, SymbolTable& symbols);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_NAMESAKES_H_
