#include "tools/bench/single_input_suite.h"

#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"

namespace afdo::bench {
namespace {

Kind KindOf(const Workload& workload) {
  return workload.format ? afdo::KindOf(*workload.format) : Kind::kGcda;
}

// The options that convert to the kind's other formats.
CommandLine Conversions(const Workload& workload) {
  if (KindOf(workload) == Kind::kGcda) return {};
  if (KindOf(workload) == Kind::kInstr) return {"--text"};
  return {"--gcov_version=3", "--text", "--binary", "--extbinary"};
}

absl::Status RaceCompression(const Settings& settings,
                             const Workload& workload) {
  const std::string merge = settings.Program("afdo_merge");
  AFDO_RETURN_IF_ERROR(Prepare(settings, {merge, "-o", "ours.gz", "sum"}));
  AFDO_RETURN_IF_ERROR(Prepare(settings, {"gzip", "-kf", "sum"}));
  std::vector<Contender> contenders = {
      {"plain", {{merge, "-o", "out/sum", "sum"}}},
      {"from our .gz", {{merge, "-o", "out/sum", "ours.gz"}}},
      {"from gzip's .gz", {{merge, "-o", "out/sum", "sum.gz"}}},
      {"to .gz", {{merge, "-o", "out/sum.gz", "sum"}}},
      {"to .zst", {{merge, "-o", "out/sum.zst", "sum"}}}};
  if (KindOf(workload) == Kind::kSampled) {
    for (const char* file : {"sum", "ours.gz"}) {
      const std::string limit = absl::StrCat(
          "--output-size-limit=", std::filesystem::file_size(absl::StrCat(
                                      settings.scratch, "/", file)) /
                                      2);
      contenders.push_back(
          {absl::StrCat("to half of ", file),
           {{merge, limit, "-o", absl::StrCat("out/", file), "sum"}}});
    }
  }
  return Race(settings, "Compressing the sum of " + workload.title, contenders);
}

}  // namespace

absl::Status RaceSingleInput(const Settings& settings,
                             const Workload& workload) {
  const std::string merge = settings.Program("afdo_merge");
  const auto race = [&](const std::string& input, absl::string_view how) {
    return Race(settings, absl::StrCat("The sum of ", workload.title, how),
                {{"afdo_merge", {{merge, "-o", "out/sum", input}}},
                 {"afdo_merge -j1", {{merge, "-j1", "-o", "out/sum", input}}}});
  };
  AFDO_RETURN_IF_ERROR(Prepare(settings, {"rm", "-rf", "sum"}));
  AFDO_RETURN_IF_ERROR(
      Prepare(settings, Join({merge, "-o", "sum"}, workload.inputs)));
  AFDO_RETURN_IF_ERROR(race("sum", ""));
  for (const std::string& option : Conversions(workload)) {
    AFDO_RETURN_IF_ERROR(
        Prepare(settings, {merge, option, "-o", "converted", "sum"}));
    AFDO_RETURN_IF_ERROR(race("converted", ", after " + option));
  }
  return workload.format ? RaceCompression(settings, workload)
                         : absl::OkStatus();
}

}  // namespace afdo::bench
