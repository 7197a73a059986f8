#ifndef AFDO_CLI_REPORT_JSON_H_
#define AFDO_CLI_REPORT_JSON_H_

#include <nlohmann/json.hpp>
#include <string>

#include "absl/functional/function_ref.h"
#include "afdo/cli/report/standard_output.h"
#include "afdo/cli/report/wording.h"

// The parts of docs/json.md that both programs print. This header is slow to
// compile, so only the files that make JSON include it.

namespace afdo {

using Json = nlohmann::ordered_json;

// Raised when a field is removed or changes its meaning.
inline constexpr int kJsonVersion = 1;

// Bytes that are not UTF-8 become U+FFFD. A negative `indent` gives one line.
std::string Dump(const Json& json, int indent = -1);

// Prints one indented object as it is made, so that a long list is never held.
class JsonPrinter {
 public:
  explicit JsonPrinter(int jobs) : jobs_(jobs) {}

  void AddFields(const Json& object);
  // `item` is called on several threads.
  void AddList(const char* key, size_t size,
               absl::FunctionRef<Json(size_t index)> item);
  // What is added between these goes into an inner object.
  void Open(const char* key);
  void Close();

  absl::Status Finish();

 private:
  void AddKey(absl::string_view key);

  int jobs_;
  std::string line_start_ = "\n  ";
  bool has_fields_ = false;
  StandardOutput out_;
};

// The fields of `a`, and then those of `b`.
Json Joined(Json a, const Json& b);

Json SymbolJson(const Names& names, SymbolId id);
Json ProfileJson(const LoadedProfile& loaded, const Overview& overview);

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_JSON_H_
