#include "gcov_model/instr/origin.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "gcov_model/instr/flags.h"
#include "gcov_model/instr/versions.h"

namespace afdo::instr {

void Origin::Add(const Origin& other) {
  if (const std::optional<int> version = other.read_by_all)
    read_by_all = std::min(read_by_all.value_or(*version), *version);
  surely_read_by_one = std::max(surely_read_by_one, other.surely_read_by_one);
  perhaps_read_by_one =
      std::max(perhaps_read_by_one, other.perhaps_read_by_one);
  if (!bitmap_version) bitmap_version = other.bitmap_version;
}

absl::Status CheckAddable(const Term& a, const Term& b) {
  const auto refuse = [&](bool a_is_first, const char* first,
                          const char* second, const char* remedy) {
    return absl::InvalidArgumentError(absl::StrCat(
        a.name, " has ", a_is_first ? first : second, ", but ", b.name, " has ",
        a_is_first ? second : first, "; they cannot be added, so ", remedy));
  };
  for (const CountingFlag& flag : kCountingFlags) {
    if (((a.flags ^ b.flags) & flag.bit) == 0) continue;
    return refuse((a.flags & flag.bit) != 0, flag.set, flag.clear,
                  "instrument all code with the same flags");
  }
  const std::optional<int> bitmaps = a.origin.bitmap_version;
  if (!bitmaps || b.origin.bitmap_version.value_or(*bitmaps) == bitmaps)
    return absl::OkStatus();
  return refuse(bitmaps == kOldBitmapsVersion, "the MC/DC bitmaps of Clang 18",
                "the MC/DC bitmaps of a later Clang",
                "build all code with the same release");
}

}  // namespace afdo::instr
