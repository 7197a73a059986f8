#ifndef AFDO_CLI_COMMON_OPTIONS_H_
#define AFDO_CLI_COMMON_OPTIONS_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// A program's options, as one table for parsing and for help. Abseil's flags
// are global and take only one spelling; ours must take every peer's.

namespace afdo {

using OptionSetter = std::function<absl::Status(absl::string_view value)>;

struct Option {
  // The first is the main one. `-` also matches `_`.
  std::vector<absl::string_view> names;
  absl::string_view value_name;  // Empty for a switch.
  absl::string_view help;
  OptionSetter set;
};

struct OptionGroup {
  absl::string_view title;
  std::vector<Option> options;
  bool recorded = true;  // In GivenOptions.
};

struct Example {
  absl::string_view purpose;
  absl::string_view command;
};

struct Command {
  absl::string_view name;
  absl::string_view arguments;  // Such as "[OPTION]... FILE".
  absl::string_view summary;
  std::vector<OptionGroup> groups;
  std::vector<Example> examples;
  // Takes each argument that is not an option, in its turn among them.
  OptionSetter add_operand;
  // May rewrite the arguments before they are parsed.
  void (*respell)(const Command&,
                  std::vector<std::string>& arguments) = nullptr;
};

// The values that the user gave each option, under its main name.
using GivenOptions = std::map<std::string, std::vector<std::string>>;

// Takes options anywhere, with one dash or two, and a value after `=` or a
// space. `--` ends the options. Only whole names match, and `no` before a
// switch turns it off. Another option is not taken for a FILE, except after
// `=`.
absl::StatusOr<GivenOptions> ParseOptions(
    const Command& command, const std::vector<std::string>& arguments);

// Whether an argument is one of the command's options, or nearly a long one.
bool ResemblesOption(const Command& command, absl::string_view argument);

// "-o" or "--output".
std::string Dashed(absl::string_view name);

// Setters for the usual kinds of value. They keep a reference to the target.
OptionSetter SetSwitch(bool& target);
OptionSetter SetText(std::string& target);
OptionSetter AppendText(std::vector<std::string>& target);

// In decimal, or in hexadecimal after 0x.
absl::StatusOr<uint64_t> ParseInteger(absl::string_view text, uint64_t min,
                                      uint64_t max);
absl::StatusOr<double> ParseReal(absl::string_view text, double min,
                                 double max);

// `target` may be any integer, or an optional one.
template <typename Target>
OptionSetter SetInteger(Target& target, uint64_t min, uint64_t max) {
  return [&target, min, max](absl::string_view text) {
    const absl::StatusOr<uint64_t> value = ParseInteger(text, min, max);
    if (value.ok()) target = *value;
    return value.status();
  };
}

OptionSetter SetReal(std::optional<double>& target, double min, double max);

// From 0 to 100, with or without the sign.
OptionSetter SetPercent(std::optional<double>& target);

// A switch that calls `act` if it is on.
OptionSetter OnSwitch(std::function<absl::Status()> act);

// --jobs, which is the same in every program.
Option JobsOption(int& jobs);

// The index of `text` among `choices`, in any letter case.
absl::StatusOr<size_t> ParseChoice(
    absl::string_view text, const std::vector<absl::string_view>& choices);

// Replaces each "@FILE" before "--" by the arguments in FILE. As for GCC,
// spaces and line ends separate them, and quotes and backslashes protect.
// Lines that start with `#` are comments.
absl::StatusOr<std::vector<std::string>> ExpandResponseFiles(
    const std::vector<std::string>& arguments);

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_OPTIONS_H_
