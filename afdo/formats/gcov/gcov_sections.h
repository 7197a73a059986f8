#ifndef AFDO_FORMATS_GCOV_GCOV_SECTIONS_H_
#define AFDO_FORMATS_GCOV_GCOV_SECTIONS_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "afdo/formats/format.h"
#include "afdo/io/input.h"
#include "afdo/io/words.h"
#include "gcov_model/function.h"

namespace afdo::gcov {

// The longest name or path that is accepted.
inline constexpr size_t kMaxStringSize = 64 << 20;

// Reads the name section, and returns the symbol of each name index.
absl::StatusOr<std::vector<SymbolId>> ReadNames(WordCursor& cursor,
                                                const ReadTarget& target);

// Reads `count` functions. `symbols` is by name index.
absl::Status ReadFunctionRecords(Input& input, std::endian order,
                                 absl::Span<const SymbolId> symbols,
                                 bool timestamps, uint32_t count,
                                 absl::FunctionRef<absl::Status(Function&)> add,
                                 bool may_split = false);

// Nothing in the header tells version 3 with timestamps from the layout just
// before it, so this tries both on the first functions, and consumes nothing.
// The wrong layout is 8 bytes off, and soon meets a bad index or tag.
bool HasTimestamps(WordCursor& cursor, size_t name_count,
                   uint32_t function_count);

}  // namespace afdo::gcov

#endif  // AFDO_FORMATS_GCOV_GCOV_SECTIONS_H_
