#include "afdo/base/json_writer.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace afdo {

void JsonWriter::StartLine() {
  if (layout_ != kOneLine) text_->append("\n").append(2 * depth_, ' ');
  if (std::exchange(breaks_, false)) *text_ += '\n';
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

JsonWriter& JsonWriter::Value(absl::string_view text) {
  return Raw(nlohmann::json(std::string(text))
                 .dump(-1, ' ', layout_ == kIndentedAscii,
                       nlohmann::json::error_handler_t::replace));
}

JsonWriter& JsonWriter::Value(double number) {
  return Raw(nlohmann::json(number).dump());
}

}  // namespace afdo
