#ifndef AFDO_FORMATS_GCOV_GCOV_FUNCTIONS_H_
#define AFDO_FORMATS_GCOV_GCOV_FUNCTIONS_H_

#include <bit>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "afdo/io/input.h"
#include "gcov_model/function.h"

namespace afdo::gcov {

// Reads `count` functions. `symbols` is by name index.
absl::Status ReadFunctionRecords(
    Input& input, std::endian order, absl::Span<const SymbolId> symbols,
    bool timestamps, uint32_t count,
    absl::FunctionRef<absl::Status(Function&)> add);

}  // namespace afdo::gcov

#endif  // AFDO_FORMATS_GCOV_GCOV_FUNCTIONS_H_
