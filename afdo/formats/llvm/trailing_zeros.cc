#include "afdo/formats/llvm/trailing_zeros.h"

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"

namespace afdo::llvm {

TrailingZeros::TrailingZeros(const Input& input)
    : input_(input),
      zeros_(input.window().substr(input.window().find_last_not_of('\0') + 1)) {
}

size_t TrailingZeros::Before(const char* place) const {
  const uintptr_t count = reinterpret_cast<uintptr_t>(place) -
                          reinterpret_cast<uintptr_t>(zeros_.data());
  return count <= zeros_.size() ? count : 0;
}

bool TrailingZeros::HoldLastCount(const char* end, bool vtables) const {
  // After it come the numbers of targets, of callsites and of virtual calls.
  return Before(end) > (vtables ? 3 : 2);
}

absl::Status TrailingZeros::Refuse(absl::string_view evidence) const {
  return input_.Error(
      zeros_.data() - input_.window().data(),
      absl::StrCat("truncated and padded: only zeros follow, and ", evidence));
}

absl::Status TrailingZeros::CheckLastNumber(const char* end) const {
  return Before(end) != 0 && (*(zeros_.data() - 1) & 0x80) != 0
             ? Refuse("they start inside a number")
             : absl::OkStatus();
}

absl::Status TrailingZeros::CheckLastRecord(const Function& function,
                                            const char* end) const {
  // Bodies may share a location, but not a name as well. Symbols may be
  // unknown.
  constexpr size_t kEmptyBodySize = 6;
  const bool spell_two_bodies =
      function.records.back().is_body() && Before(end) >= 2 * kEmptyBodySize;
  const Record& last = function.records.back();
  if (function.records.size() == 1 || last.is_target()) return absl::OkStatus();
  for (const Record& other : absl::MakeSpan(function.records)
                                 .subspan(1, function.records.size() - 2)) {
    if (other.parent != last.parent || other.kind() != last.kind()) continue;
    if (other.location > last.location ||
        (other.location == last.location &&
         (last.is_position() || spell_two_bodies))) {
      return Refuse("the last function's lines are out of order");
    }
  }
  return absl::OkStatus();
}

}  // namespace afdo::llvm
