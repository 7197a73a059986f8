#include <optional>
#include <vector>

#include "afdo/formats/gcov/gcov_layout.h"
#include "afdo/formats/gcov/gcov_sections.h"

namespace afdo::gcov {
namespace {

// Nothing refers to name 0, but a zero timestamp would be read as that.
constexpr SymbolId kMarkOfName0 = 1;

struct Trial {
  uint32_t functions = 0;
  bool used_name_0 = false;
  bool complete = false;  // The section ended where the next one starts.
  bool ran_out = false;   // Of bytes, with nothing wrong so far.
};

Trial Try(bool timestamps, absl::string_view bytes, bool whole_file,
          std::endian order, const std::vector<SymbolId>& marks,
          uint32_t count) {
  Trial trial;
  Input input = Input::FromBytes("", bytes);
  const absl::Status status = ReadFunctionRecords(
      input, order, marks, timestamps, count, [&](Function& function) {
        ++trial.functions;
        trial.used_name_0 |= function.symbol() == kMarkOfName0;
        return absl::OkStatus();
      });
  if (!status.ok()) {
    trial.ran_out = absl::IsOutOfRange(status);
  } else if (input.Fill(4)) {
    trial.complete = LoadU32(input.window().data(), order) == kModulesTag;
  } else {
    trial.complete = whole_file && input.window().empty();
    trial.ran_out = !trial.complete;
  }
  return trial;
}

// Empty if it takes more bytes to tell.
std::optional<bool> Decide(const Trial& with, const Trial& without,
                           bool whole_file) {
  if (with.complete && without.complete)
    return !with.used_name_0 || without.used_name_0;
  if (with.complete || without.complete) return with.complete;
  if (!whole_file && with.ran_out && without.ran_out) {
    constexpr uint32_t kConvincing = 16;
    if (!with.used_name_0 && with.functions >= without.functions + kConvincing)
      return true;
    return std::nullopt;
  }
  if (!whole_file && with.ran_out != without.ran_out) return with.ran_out;
  // The file is damaged. The likelier layout gives the better message.
  return without.used_name_0 || with.functions >= without.functions;
}

}  // namespace

bool HasTimestamps(WordCursor& cursor, size_t name_count,
                   uint32_t function_count) {
  constexpr size_t kFirstLook = 4 << 10;
  std::vector<SymbolId> marks(name_count);
  if (!marks.empty()) marks[0] = kMarkOfName0;
  for (size_t look = kFirstLook;; look *= 4) {
    const bool whole_file = !cursor.input().Fill(look);
    const absl::string_view bytes = cursor.input().window().substr(0, look);
    const std::optional<bool> timestamps = Decide(
        Try(true, bytes, whole_file, cursor.order(), marks, function_count),
        Try(false, bytes, whole_file, cursor.order(), marks, function_count),
        whole_file);
    if (timestamps.has_value()) return *timestamps;
  }
}

}  // namespace afdo::gcov
