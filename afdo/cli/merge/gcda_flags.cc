#include "afdo/cli/merge/gcda_flags.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/file.h"

namespace afdo {
namespace {

absl::StatusOr<double> ParseScale(absl::string_view text) {
  const size_t slash = text.find('/');
  double numerator = 0;
  double denominator = 1;
  if (absl::SimpleAtod(text.substr(0, slash), &numerator) &&
      (slash == absl::string_view::npos ||
       absl::SimpleAtod(text.substr(slash + 1), &denominator)) &&
      denominator > 0 && numerator > 0 &&
      std::isnormal(numerator / denominator)) {
    return numerator / denominator;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("'", text, "' is not a number or a fraction N/D above 0"));
}

}  // namespace

void AddGcdaOptions(GcdaFlags& flags, Command& command) {
  command.groups.push_back(
      {kGcdaGroup,
       {{{"weight", "w"},
         "W1,W2,...",
         "A weight for each input in turn, as gcov-tool takes them.",
         [&](absl::string_view text) {
           flags.weights.clear();
           for (const absl::string_view weight : absl::StrSplit(text, ',')) {
             AFDO_ASSIGN_OR_RETURN(flags.weights.emplace_back(),
                                   Weight::Parse(weight));
           }
           return absl::OkStatus();
         }},
        {{"scale", "s"},
         "FACTOR",
         "Multiply the merged counts by a number or a fraction N/D.",
         [&](absl::string_view text) {
           AFDO_ASSIGN_OR_RETURN(flags.scale, ParseScale(text));
           return absl::OkStatus();
         }},
        {{"scale-to-max", "n"},
         "N",
         "Scale the merged counts so that the largest arc counter is N.",
         SetInteger(flags.scale_to_max, 1, uint64_t{1} << 50)}}});
}

bool IsSubcommand(absl::string_view operand) {
  return (operand == "merge" || operand == "merge-stream" ||
          operand == "rewrite") &&
         !IdentityOf(std::string(operand)).has_value();
}

void RespellVerbose(int argc, char** argv) {
  static char verbose[] = "--verbose";
  if (argc < 2 || !IsSubcommand(argv[1])) return;
  for (int i = 2; i < argc && absl::string_view(argv[i]) != "--"; ++i) {
    if (absl::string_view(argv[i]) == "-v") argv[i] = verbose;
  }
}

}  // namespace afdo
