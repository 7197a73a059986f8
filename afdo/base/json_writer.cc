#include "afdo/base/json_writer.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace afdo {

void JsonWriter::StartLine() {
  if (layout_ != kOneLine) text_->append("\n").append(2 * depth_, ' ');
  if (std::exchange(breaks_, false)) *text_ += '\n';
}

JsonWriter& JsonWriter::Raw(absl::string_view json) {
  if (!std::exchange(after_key_, false) && depth_ != 0) {
    if (has_items_) *text_ += ',';
    StartLine();
  }
  has_items_ = true;
  text_->append(json.data(), json.size());
  return *this;
}

JsonWriter& JsonWriter::Open(char bracket) {
  Raw({&bracket, 1});
  ++depth_;
  has_items_ = false;
  return *this;
}

JsonWriter& JsonWriter::Close(char bracket) {
  --depth_;
  if (std::exchange(has_items_, true) || breaks_) StartLine();
  *text_ += bracket;
  return *this;
}

JsonWriter& JsonWriter::Key(absl::string_view key) {
  Raw("\"");
  text_->append(key.data(), key.size())
      .append("\": ", layout_ == kOneLine ? 2 : 3);
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::Value(absl::string_view text) {
  return Raw(nlohmann::json(std::string(text))
                 .dump(-1, ' ', layout_ == kIndentedAscii,
                       nlohmann::json::error_handler_t::replace));
}

JsonWriter& JsonWriter::Value(double number) {
  return Raw(nlohmann::json(number).dump());
}

}  // namespace afdo
