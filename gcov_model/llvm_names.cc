#include "gcov_model/llvm_names.h"

#include <charconv>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace afdo {
namespace {

constexpr absl::string_view kFrameSeparator = " @ ";

template <typename Number>
bool ParseDigits(absl::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

// "function", "function:line" or "function:line.discriminator". A line is 32
// bits, with or without a sign.
std::optional<Frame> ParseFrame(absl::string_view text) {
  if (text.empty()) return std::nullopt;
  const size_t colon = text.find_last_not_of("-.0123456789");
  if (colon == absl::string_view::npos || text[colon] != ':')
    return Frame{text};
  if (colon == 0) return std::nullopt;
  const absl::string_view place = text.substr(colon + 1);
  const size_t dot = place.find('.');
  int64_t line = 0;
  uint32_t discriminator = 0;
  if ((!place.empty() && !ParseDigits(place.substr(0, dot), line)) ||
      line < INT32_MIN || line > UINT32_MAX ||
      (dot != absl::string_view::npos &&
       !ParseDigits(place.substr(dot + 1), discriminator))) {
    return std::nullopt;
  }
  return Frame{text.substr(0, colon), MakeLocation(line, discriminator)};
}

}  // namespace

std::optional<uint64_t> SpelledHash(absl::string_view name) {
  uint64_t hash = 0;
  if (!ParseDigits(name, hash) || (name[0] == '0' && name.size() > 1)) {
    return std::nullopt;
  }
  return hash;
}

std::vector<Frame> FramesOf(absl::string_view name) {
  if (!IsContext(name)) return {{name}};
  const std::vector<absl::string_view> parts =
      absl::StrSplit(name.substr(1, name.size() - 2), kFrameSeparator);
  std::vector<Frame> frames;
  frames.reserve(parts.size());
  for (const absl::string_view part : parts) {
    const std::optional<Frame> frame = ParseFrame(part);
    const bool last = frames.size() + 1 == parts.size();
    if (part.empty() || (!last && !frame.has_value())) return {{name}};
    frames.push_back(frame.value_or(Frame{part}));
  }
  frames.back().location = 0;
  return frames;
}

std::string ContextName(absl::Span<const Frame> frames) {
  std::string name = "[";
  for (const Frame& frame : frames.first(frames.size() - 1)) {
    // LLVM reads a line as signed, and as 0 if it does not fit.
    absl::StrAppend(&name, frame.function, ":",
                    static_cast<int32_t>(LineOf(frame.location)));
    if (DiscriminatorOf(frame.location) != 0) {
      absl::StrAppend(&name, ".", DiscriminatorOf(frame.location));
    }
    absl::StrAppend(&name, kFrameSeparator);
  }
  absl::StrAppend(&name, frames.back().function, "]");
  return name;
}

absl::string_view LeafName(absl::string_view name) {
  return IsContext(name) ? FramesOf(name).back().function : name;
}

std::vector<SymbolId> MapFunctionNames(
    SymbolTable& symbols,
    absl::FunctionRef<std::string(absl::string_view)> rename) {
  std::vector<SymbolId> map(symbols.size());
  std::vector<std::string> functions;
  for (SymbolId id = 0; id < map.size(); ++id) {
    const absl::string_view name = symbols.name(id);
    std::vector<Frame> frames = FramesOf(name);
    const bool is_context = frames[0].function.size() != name.size();
    functions.resize(frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
      frames[i].function = functions[i] = rename(frames[i].function);
    }
    if (is_context) functions[0] = ContextName(frames);
    map[id] = functions[0] == name
                  ? id
                  : symbols.Intern(functions[0], symbols.file(id));
  }
  return map;
}

}  // namespace afdo
