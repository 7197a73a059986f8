#ifndef AFDO_BASE_JSON_WRITER_H_
#define AFDO_BASE_JSON_WRITER_H_

#include <charconv>
#include <concepts>
#include <string>
#include <utility>

#include "absl/strings/string_view.h"

namespace afdo {

// Appends JSON to `text`, which the caller may take away at any time, so that a
// long list is never held. A copy goes on from the same place.
class JsonWriter {
 public:
  enum Layout { kOneLine, kIndented, kIndentedAscii };
  explicit JsonWriter(std::string& text, Layout layout = kOneLine)
      : text_(&text), layout_(layout) {}

  // For writing a list in parts: a copy for the part that starts at `index`.
  JsonWriter At(size_t index, std::string& text) const {
    JsonWriter part = *this;
    part.text_ = &text;
    part.has_items_ = index != 0;
    return part;
  }

  JsonWriter& Open(char bracket);
  JsonWriter& Close(char bracket);
  JsonWriter& Key(absl::string_view key);
  // An item, or several, that are JSON already.
  JsonWriter& Raw(absl::string_view json);
  // Starts a line before the next item or closing bracket.
  JsonWriter& Break() {
    breaks_ = true;
    return *this;
  }

  // Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& Value(absl::string_view text);
  JsonWriter& Value(double number);
  JsonWriter& Value(std::integral auto number) {
    if constexpr (std::same_as<decltype(number), bool>) {
      return Raw(number ? "true" : "false");
    } else {
      char digits[20];
      return Raw(absl::string_view(
          digits,
          std::to_chars(digits, std::end(digits), number).ptr - digits));
    }
  }

  // These take keys and values in turn.
  JsonWriter& Fields() { return *this; }
  JsonWriter& Fields(absl::string_view key, const auto& value,
                     const auto&... more) {
    return Key(key).Value(value).Fields(more...);
  }
  JsonWriter& Object(const auto&... fields) {
    return Open('{').Fields(fields...).Close('}');
  }

  JsonWriter& Tuple(const auto&... values) {
    Open('[');
    (Value(values), ...);
    return Close(']');
  }
  // `write` adds an item, or nothing.
  JsonWriter& List(const auto& items, auto write) {
    Open('[');
    for (const auto& item : items) write(item);
    return Close(']');
  }
  JsonWriter& List(const auto& values) {
    return List(values, [&](const auto& value) { Value(value); });
  }

 private:
  void StartLine();

  std::string* text_;
  Layout layout_;
  int depth_ = 0;
  bool has_items_ = false;
  bool after_key_ = false;
  bool breaks_ = false;
};

// Inline, as a listing has millions of fields.
inline JsonWriter& JsonWriter::Raw(absl::string_view json) {
  if (!std::exchange(after_key_, false) && depth_ != 0) {
    if (has_items_) *text_ += ',';
    if (layout_ != kOneLine || breaks_) StartLine();
  }
  has_items_ = true;
  if (!json.empty()) text_->append(json.data(), json.size());
  return *this;
}

inline JsonWriter& JsonWriter::Key(absl::string_view key) {
  Raw("");
  *text_ += '"';
  text_->append(key.data(), key.size());
  *text_ += '"';
  *text_ += ':';
  if (layout_ != kOneLine) *text_ += ' ';
  after_key_ = true;
  return *this;
}

}  // namespace afdo

#endif  // AFDO_BASE_JSON_WRITER_H_
