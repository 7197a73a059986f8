#ifndef AFDO_CLI_REPORT_JSON_H_
#define AFDO_CLI_REPORT_JSON_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "afdo/base/json_writer.h"
#include "afdo/cli/report/screen.h"
#include "afdo/cli/report/wording.h"

// The parts of docs/json.md that both programs print.

namespace afdo {

// The one object that a program prints, from after its version.
class JsonOutput {
 public:
  explicit JsonOutput(int jobs,
                      JsonWriter::Layout layout = JsonWriter::kIndented);

  JsonWriter& json() { return json_; }
  // A list that is made on several threads, and never held.
  void AddList(const char* key, size_t size,
               absl::FunctionRef<void(size_t index, JsonWriter&)> write_item);

  absl::Status Flush();
  absl::Status Finish();

 private:
  int jobs_;
  std::string text_;
  JsonWriter json_;
  StandardOutput out_;
};

// These add fields to an open object.
JsonWriter& AddSymbol(const Names& names, SymbolId id, JsonWriter& json);
// Those that notes add to a symbol, if any.
JsonWriter& AddDefinition(const Definition* definition, JsonWriter& json);
JsonWriter& AddProfileFacts(const LoadedProfile& loaded,
                            const Overview& overview, Count hot_threshold,
                            JsonWriter& json);

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_JSON_H_
