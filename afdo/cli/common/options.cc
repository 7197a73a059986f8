#include "afdo/cli/common/options.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"

namespace afdo {
namespace {

std::string WithDashes(absl::string_view name) {
  return absl::StrReplaceAll(name, {{"_", "-"}});
}

size_t EditDistance(absl::string_view a, absl::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      diagonal =
          std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1,
                                          diagonal + (letter != b[i - 1])}));
    }
  }
  return row.back();
}

struct Match {
  const OptionGroup* group;
  const Option* option;
};

// An argument that starts with a dash, up to its value.
absl::string_view OptionPart(absl::string_view argument) {
  // A number may follow a letter directly, as in -j8.
  const bool attached = argument.size() > 2 &&
                        absl::ascii_isalpha(argument[1]) &&
                        absl::ascii_isdigit(argument[2]);
  return argument.substr(0, attached ? 2 : argument.find('='));
}

std::string NameOf(absl::string_view typed) {
  return WithDashes(typed.substr(absl::StartsWith(typed, "--") ? 2 : 1));
}

std::optional<Match> FindOption(const Command& command,
                                absl::string_view typed) {
  if (!absl::StartsWith(typed, "-")) return std::nullopt;
  const std::string wanted = NameOf(typed);
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      for (const absl::string_view known : option.names) {
        if (known.size() == wanted.size() && WithDashes(known) == wanted)
          return Match{&group, &option};
      }
    }
  }
  return std::nullopt;
}

// What to tell someone who typed an unknown option.
std::string Advice(const Command& command, absl::string_view typed) {
  const std::string wanted = NameOf(typed);
  size_t least = std::min<size_t>(3, wanted.size());
  absl::string_view nearest;
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      for (const absl::string_view name : option.names) {
        if (name.size() == 1) continue;
        const std::string known = WithDashes(name);
        size_t distance = EditDistance(known, wanted);
        // An abbreviation, or a word too many, is as good as two slips.
        if (absl::StartsWith(known, wanted) ||
            absl::StartsWith(wanted, known + "-")) {
          distance = std::min<size_t>(distance, 2);
        }
        if (distance >= least) continue;
        least = distance;
        nearest = name;
      }
    }
  }
  if (!nearest.empty())
    return absl::StrCat("did you mean ", Dashed(nearest), "?");
  const absl::string_view letter = typed.substr(0, 2);
  if (!FindOption(command, letter)) return "see --help";
  return absl::StrCat("if you meant ", letter, ", put a space after it");
}

}  // namespace

bool ResemblesOption(const Command& command, absl::string_view argument) {
  const absl::string_view typed = OptionPart(argument);
  // After one dash, a short word is more likely a letter and its value.
  constexpr size_t kShortest = 7;
  return FindOption(command, typed) ||
         (typed.size() >= kShortest &&
          absl::StartsWith(Advice(command, typed), "did you mean"));
}

std::string Dashed(absl::string_view name) {
  return absl::StrCat(name.size() == 1 ? "-" : "--", name);
}

absl::StatusOr<GivenOptions> ParseOptions(
    const Command& command, const std::vector<std::string>& arguments) {
  GivenOptions given;
  bool options_ended = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const absl::string_view argument = arguments[i];
    if (options_ended || argument.size() < 2 || argument[0] != '-') {
      AFDO_RETURN_IF_ERROR(command.add_operand(argument));
      continue;
    }
    if (argument == "--") {
      options_ended = true;
      continue;
    }
    const absl::string_view typed = OptionPart(argument);
    std::optional<Match> match = FindOption(command, typed);
    absl::string_view value = "true";
    if (const std::string name = NameOf(typed);
        !match && typed == argument && name.starts_with("no")) {
      match = FindOption(command, "--" + name.substr(2));
      if (match && !match->option->value_name.empty()) match.reset();
      value = "false";
    }
    if (!match) {
      return absl::InvalidArgumentError(
          absl::StrCat("unknown option ", typed, "; ", Advice(command, typed)));
    }
    const Option& option = *match->option;
    if (typed.size() < argument.size()) {
      value = absl::StripPrefix(argument.substr(typed.size()), "=");
    } else if (!option.value_name.empty()) {
      ++i;
      if (i == arguments.size() ||
          (option.value_name == "FILE" &&
           FindOption(command, OptionPart(arguments[i])))) {
        return absl::InvalidArgumentError(absl::StrCat(
            typed, " needs a value: ", typed, " ", option.value_name));
      }
      value = arguments[i];
    }
    if (const absl::Status status = option.set(value); !status.ok()) {
      return absl::Status(status.code(),
                          absl::StrCat(typed, ": ", status.message()));
    }
    if (match->group->recorded)
      given[std::string(option.names[0])].emplace_back(value);
  }
  return given;
}

OptionSetter SetSwitch(bool& target) {
  return [&target](absl::string_view text) {
    if (absl::SimpleAtob(text, &target)) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat("'", text, "' is not true or false"));
  };
}

OptionSetter OnSwitch(std::function<absl::Status()> act) {
  return [act = std::move(act)](absl::string_view text) {
    bool on = false;
    AFDO_RETURN_IF_ERROR(SetSwitch(on)(text));
    return on ? act() : absl::OkStatus();
  };
}

OptionSetter SetText(std::string& target) {
  return [&target](absl::string_view text) {
    if (text.empty()) return absl::InvalidArgumentError("the value is empty");
    if (!target.empty() && target != text) {
      return absl::InvalidArgumentError(
          absl::StrCat("given twice, as '", target, "' and '", text, "'"));
    }
    target = std::string(text);
    return absl::OkStatus();
  };
}

OptionSetter AppendText(std::vector<std::string>& target) {
  return [&target](absl::string_view text) {
    target.emplace_back(text);
    return absl::OkStatus();
  };
}

OptionSetter SetReal(std::optional<double>& target, double min, double max) {
  return [&target, min, max](absl::string_view text) {
    AFDO_ASSIGN_OR_RETURN(target, ParseReal(text, min, max));
    return absl::OkStatus();
  };
}

OptionSetter SetPercent(std::optional<double>& target) {
  return [&target](absl::string_view text) {
    return SetReal(target, 0, 100)(absl::StripSuffix(text, "%"));
  };
}

Option JobsOption(int& jobs) {
  return {{"jobs", "j", "num-threads"},
          "N",
          "Threads to use. The default, or 0, is one for each processor.",
          [&jobs](absl::string_view text) {
            AFDO_ASSIGN_OR_RETURN(const int wanted,
                                  ParseInteger(text, 0, INT32_MAX));
            jobs = wanted == 0 ? AvailableJobs() : std::min(wanted, kMaxJobs);
            return absl::OkStatus();
          }};
}

absl::StatusOr<uint64_t> ParseInteger(absl::string_view text, uint64_t min,
                                      uint64_t max) {
  uint64_t value = 0;
  const bool parsed = absl::StartsWithIgnoreCase(text, "0x")
                          ? absl::SimpleHexAtoi(text, &value)
                          : absl::SimpleAtoi(text, &value);
  if (parsed && value >= min && value <= max) return value;
  return absl::InvalidArgumentError(absl::StrCat(
      "'", text, "' is not a whole number from ", min, " to ", max));
}

absl::StatusOr<double> ParseReal(absl::string_view text, double min,
                                 double max) {
  double value = 0;
  if (absl::SimpleAtod(text, &value) && value >= min && value <= max)
    return value;
  return absl::InvalidArgumentError(
      absl::StrCat("'", text, "' is not a number from ", min, " to ", max));
}

absl::StatusOr<size_t> ParseChoice(
    absl::string_view text, const std::vector<absl::string_view>& choices) {
  for (size_t i = 0; i < choices.size(); ++i) {
    if (absl::EqualsIgnoreCase(text, choices[i])) return i;
  }
  return absl::InvalidArgumentError(absl::StrCat("'", text, "' is not one of ",
                                                 absl::StrJoin(choices, ", ")));
}

}  // namespace afdo
