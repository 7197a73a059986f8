#ifndef AFDO_FORMATS_GCOV_GCOV_NAMES_H_
#define AFDO_FORMATS_GCOV_GCOV_NAMES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "afdo/formats/reader.h"
#include "afdo/io/words.h"

namespace afdo::gcov {

// The longest name or path that is accepted.
inline constexpr size_t kMaxStringSize = 64 << 20;

// Reads the name section, and returns the symbol of each name index.
absl::StatusOr<std::vector<SymbolId>> ReadNames(WordCursor& cursor,
                                                const ReadTarget& target);

}  // namespace afdo::gcov

#endif  // AFDO_FORMATS_GCOV_GCOV_NAMES_H_
