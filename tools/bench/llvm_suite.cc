#include "tools/bench/llvm_suite.h"

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"

namespace afdo::bench {
namespace {

// Text is several times larger, and a fleet of it could fill the disk.
constexpr size_t kMostTextInputs = 100;

absl::Status RaceEncoding(const Settings& settings, const Workload& workload,
                          Format format, const std::string& option) {
  const std::string ours = settings.Program("afdo_merge");
  const std::string converted = settings.scratch + "/converted";
  CommandLine inputs = workload.inputs;
  if (workload.format != format) {
    std::filesystem::create_directory(converted);
    for (size_t i = 0; i < inputs.size(); ++i) {
      inputs[i] = absl::StrCat(converted, "/", i);
      AFDO_RETURN_IF_ERROR(Prepare(
          settings, {ours, option, "-o", inputs[i], workload.inputs[i]}));
    }
  }
  const CommandLine arguments =
      Join({"merge", "--sample", option, "-o", "out/merged"}, inputs);
  AFDO_RETURN_IF_ERROR(Race(
      settings,
      absl::StrCat(workload.title, "; ", FormatName(format), " in and out"),
      {{"afdo_merge", {Join({ours}, arguments)}},
       Library(settings, inputs),
       {"llvm-profdata", {Join({"llvm-profdata"}, arguments)}, true},
       {"cat", {Join({"cat"}, inputs)}}}));
  std::filesystem::remove_all(converted);
  return absl::OkStatus();
}

}  // namespace

absl::Status RaceLlvmMerge(const Settings& settings, const Workload& workload) {
  AFDO_RETURN_IF_ERROR(
      RaceEncoding(settings, workload, Format::kLlvmExtBinary, "--extbinary"));
  if (workload.inputs.size() > kMostTextInputs) return absl::OkStatus();
  return RaceEncoding(settings, workload, Format::kLlvmText, "--text");
}

}  // namespace afdo::bench
