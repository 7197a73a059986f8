#ifndef AFDO_FORMATS_GCDA_GCDA_WRITER_H_
#define AFDO_FORMATS_GCDA_GCDA_WRITER_H_

#include "absl/strings/string_view.h"
#include "afdo/base/raw_vector.h"
#include "gcov_model/gcda/gcda_file.h"

namespace afdo {

// The bytes that its compiler's runtime would write for `file`. They are kept
// in `buffer`.
absl::string_view EncodeGcda(const GcdaFile& file, RawVector<char>& buffer);

}  // namespace afdo

#endif  // AFDO_FORMATS_GCDA_GCDA_WRITER_H_
