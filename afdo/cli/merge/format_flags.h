#ifndef AFDO_CLI_MERGE_FORMAT_FLAGS_H_
#define AFDO_CLI_MERGE_FORMAT_FLAGS_H_

#include <optional>

#include "afdo/cli/common/options.h"
#include "afdo/formats/format.h"

// The options that choose a sampled output's format.

namespace afdo {

struct FormatFlags {
  // From --format, and the options that stand for it. kGcov3 is any version.
  std::optional<Format> format;
  std::optional<Format> gcov_format;
  std::optional<int> gcc;
  bool verbatim = false;

  bool is_llvm = false;
  bool use_md5 = false;
  bool compress_sections = false;
  bool drop_symbol_list = false;
  bool partial = false;
  bool flow_sensitive = false;
};

void AddFormatOptions(FormatFlags& flags, Command& command);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_FORMAT_FLAGS_H_
