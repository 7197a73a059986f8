#ifndef AFDO_FORMATS_GCDA_GCNO_READER_H_
#define AFDO_FORMATS_GCDA_GCNO_READER_H_

#include "absl/status/statusor.h"
#include "afdo/io/input.h"
#include "gcov_model/gcda/notes.h"

namespace afdo {

// Reads a .gcno file of GCC or Clang, apart from the lines of each block. The
// header has the checksum that the object's .gcda file has.
absl::StatusOr<ObjectNotes> ReadGcno(Input& input);

}  // namespace afdo

#endif  // AFDO_FORMATS_GCDA_GCNO_READER_H_
