#include "afdo/binary/producer.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace afdo {

std::string Producer::Name() const {
  return compiler == Compiler::kGcc ? absl::StrCat("GCC ", gcc_version)
                                    : "LLVM";
}

std::optional<Producer> ParseProducer(absl::string_view text) {
  // Flags follow the name, and may hold any word.
  text = text.substr(0, text.find(" -"));
  if (absl::StartsWith(text, "GNU AS ")) return std::nullopt;
  if (absl::StartsWith(text, "GNU ")) {
    // "GNU C++17 12.2.0".
    for (const absl::string_view word : absl::StrSplit(text, ' ')) {
      int version = 0;
      if (absl::StrContains(word, '.') &&
          absl::SimpleAtoi(word.substr(0, word.find('.')), &version))
        return Producer{Compiler::kGcc, version};
    }
  }
  for (const char* name :
       {"clang", "LLVM", "flang", "oneAPI", "Swift", "LDC", "zig"}) {
    if (absl::StrContains(text, name)) return Producer{Compiler::kLlvm};
  }
  return std::nullopt;
}

}  // namespace afdo
