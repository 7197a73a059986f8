#include "tools/bench/instr_suite.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"

namespace afdo::bench {
namespace {

constexpr size_t kSomeInputs = 100;

absl::Status RacePrefixes(const Settings& settings, absl::string_view title,
                          const CommandLine& all) {
  for (const size_t count : std::set<size_t>{2, kSomeInputs, all.size()}) {
    if (count > all.size()) break;
    CommandLine inputs = all;
    inputs.resize(count);
    const CommandLine arguments = Join({"merge", "-o", "out/merged"}, inputs);
    AFDO_RETURN_IF_ERROR(Race(
        settings, absl::StrCat(title, "; the first ", count),
        {{"afdo_merge", {Join({settings.Program("afdo_merge")}, arguments)}},
         Library(settings, inputs),
         {"llvm-profdata", {Join({"llvm-profdata"}, arguments)}, true},
         {"cat", {Join({"cat"}, inputs)}}}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RaceInstrMerge(const Settings& settings,
                            const Workload& workload) {
  AFDO_RETURN_IF_ERROR(RacePrefixes(settings, workload.title, workload.inputs));
  if (workload.format != Format::kInstrRaw) return absl::OkStatus();
  const std::string directory = settings.scratch + "/indexed";
  std::filesystem::create_directory(directory);
  CommandLine indexed(std::min(workload.inputs.size(), kSomeInputs));
  for (size_t i = 0; i < indexed.size(); ++i) {
    indexed[i] = absl::StrCat(directory, "/", i);
    AFDO_RETURN_IF_ERROR(
        Prepare(settings, {settings.Program("afdo_merge"), "--allow-empty",
                           "-o", indexed[i], workload.inputs[i]}));
  }
  AFDO_RETURN_IF_ERROR(
      RacePrefixes(settings, workload.title + "; indexed", indexed));
  std::filesystem::remove_all(directory);
  return absl::OkStatus();
}

}  // namespace afdo::bench
