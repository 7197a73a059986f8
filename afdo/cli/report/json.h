#ifndef AFDO_CLI_REPORT_JSON_H_
#define AFDO_CLI_REPORT_JSON_H_

#include <nlohmann/json.hpp>
#include <string>

#include "afdo/cli/report/wording.h"

// The parts of docs/json.md that both programs print. This header is slow to
// compile, so only the files that make JSON include it.

namespace afdo {

using Json = nlohmann::ordered_json;

// Raised when a field is removed or changes its meaning.
inline constexpr int kJsonVersion = 1;

// Bytes that are not UTF-8 become U+FFFD. A negative `indent` gives one line.
std::string Dump(const Json& json, int indent = -1);

absl::Status PrintJson(const Json& json);

// The fields of `a`, and then those of `b`.
Json Joined(Json a, const Json& b);

Json SymbolJson(const Names& names, SymbolId id);
Json ProfileJson(const LoadedProfile& loaded, const Overview& overview);

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_JSON_H_
