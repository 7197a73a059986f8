#ifndef AFDO_FORMATS_WRITER_H_
#define AFDO_FORMATS_WRITER_H_

#include "afdo/formats/format.h"

namespace afdo {

struct WriteOptions {
  Format format = Format::kGcov3;
  int jobs = 1;
  // Version 3: see "Same-named functions" in docs/compilers.md.
  bool list_shared_names_without_file = false;
  // Extbinary: MD5 hashes in place of names, and zlib for each section.
  bool hash_names = false;
  bool compress_sections = false;
};

// What a format could not hold.
struct WriteReport {
  // Some count reached the format's largest, and was stored as that.
  bool saturated = false;
};

}  // namespace afdo

#endif  // AFDO_FORMATS_WRITER_H_
