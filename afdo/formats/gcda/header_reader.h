#ifndef AFDO_FORMATS_GCDA_HEADER_READER_H_
#define AFDO_FORMATS_GCDA_HEADER_READER_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "afdo/io/input.h"
#include "gcov_model/gcda/gcda_file.h"

namespace afdo::gcda {

// Reads the words that .gcda and .gcno files both start with. They must be in
// the window.
absl::Status ReadHeader(Input& input, uint32_t magic,
                        absl::string_view extension, GcdaHeader& header);

}  // namespace afdo::gcda

#endif  // AFDO_FORMATS_GCDA_HEADER_READER_H_
