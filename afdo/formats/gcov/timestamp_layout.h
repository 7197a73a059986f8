#ifndef AFDO_FORMATS_GCOV_TIMESTAMP_LAYOUT_H_
#define AFDO_FORMATS_GCOV_TIMESTAMP_LAYOUT_H_

#include <cstddef>
#include <cstdint>

#include "afdo/io/words.h"

namespace afdo::gcov {

// Nothing in the header tells version 3 with timestamps from the layout just
// before it, so this tries both on the first functions, and consumes nothing.
// The wrong layout is 8 bytes off, and soon meets a bad index or tag.
bool HasTimestamps(WordCursor& cursor, size_t name_count,
                   uint32_t function_count);

}  // namespace afdo::gcov

#endif  // AFDO_FORMATS_GCOV_TIMESTAMP_LAYOUT_H_
