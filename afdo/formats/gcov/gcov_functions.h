#ifndef AFDO_FORMATS_GCOV_GCOV_FUNCTIONS_H_
#define AFDO_FORMATS_GCOV_GCOV_FUNCTIONS_H_

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "afdo/formats/reader.h"
#include "afdo/io/words.h"

namespace afdo::gcov {

// Reads the function section from its count on. `symbols` is by name index.
absl::Status ReadFunctionSection(WordCursor& cursor,
                                 absl::Span<const SymbolId> symbols,
                                 const ReadTarget& target);

}  // namespace afdo::gcov

#endif  // AFDO_FORMATS_GCOV_GCOV_FUNCTIONS_H_
