#include "tools/bench/gcov_suite.h"

#include <filesystem>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "absl/time/civil_time.h"
#include "afdo/base/status_macros.h"

namespace afdo::bench {
namespace {

namespace fs = std::filesystem;

CommandLine Ours(const Settings& settings, const CommandLine& arguments) {
  return Join({settings.Program("afdo_merge"), "-o", "out/merged"}, arguments);
}

// Links to the inputs under names with dates, and a list that weights them.
void MakeDatedInputs(const Settings& settings, const Workload& workload) {
  fs::remove_all(settings.scratch + "/dated");
  fs::create_directory(settings.scratch + "/dated");
  std::ofstream whole(settings.scratch + "/whole.txt");
  std::ofstream fractional(settings.scratch + "/fractional.txt");
  for (size_t i = 0; i < workload.inputs.size(); ++i) {
    const std::string name = absl::StrCat(
        "dated/", absl::FormatCivilTime(absl::CivilDay(2026, 1, 1) + i % 28),
        "-host", i, ".prof");
    fs::create_symlink(workload.inputs[i],
                       absl::StrCat(settings.scratch, "/", name));
    whole << 1 + i % 7 << "," << name << "\n";
    fractional << "0." << 1 + i % 7 << "," << name << "\n";
  }
}

}  // namespace

absl::Status RaceGcovMerge(const Settings& settings, const Workload& workload) {
  std::vector<Contender> contenders = {
      {"afdo_merge", {Ours(settings, workload.inputs)}},
      {"afdo_merge -j1", {Ours(settings, Join({"-j1"}, workload.inputs))}},
      Library(settings, workload.inputs)};
  // Debian's profile_merger misreads the later versions.
  if (workload.format <= Format::kGcov1) {
    contenders.push_back({"profile_merger",
                          {Join({"profile_merger", "-gcov_version",
                                 absl::StrCat(GcovVersionOf(*workload.format)),
                                 "-output_file", "out/merged"},
                                workload.inputs)},
                          true});
  }
  contenders.push_back({"cat", {Join({"cat"}, workload.inputs)}});
  return Race(settings, workload.title, contenders);
}

absl::Status RaceOptions(const Settings& settings, const Workload& workload) {
  MakeDatedInputs(settings, workload);
  std::ofstream(settings.scratch + "/renames.txt")
      << "main renamed_main\nmemcpy copy\n";
  std::vector<Contender> contenders = {
      {"plain", {Ours(settings, {"dated"})}},
      {"whole weights", {Ours(settings, {"-f", "whole.txt"})}},
      {"fractional weights", {Ours(settings, {"-f", "fractional.txt"})}}};
  for (const char* option :
       {"--verbatim", "--half-life=7", "--normalize", "--failure-mode=all",
        "--function=^[a-s_]", "--no-function=std::", "--top-functions=100",
        "--coverage=90", "--sample_threshold_frac=0.0001",
        "--output-size-limit=200000", "--max_call_targets=1",
        "--drop-call-targets", "--max_inline_callsite_nesting_level=2",
        "--inline_instances_at_same_loc_cutoff=1", "--path-prefix-map=src=lib",
        "--rename-file=renames.txt", "--manifest=out/manifest.json",
        "--jobs=1"}) {
    contenders.push_back(
        {std::string(option).substr(0, std::string(option).find('=')),
         {Ours(settings, {option, "dated"})}});
  }
  for (const char* compressor : {"zstd", "gzip"}) {
    const std::string script = absl::StrCat(
        "rm -rf $0 && mkdir $0 && cd dated && ls | xargs -P 0 -n 256 sh -c "
        "'for f; do $0 -1 <$f >../$0/$f; done' $0");
    AFDO_RETURN_IF_ERROR(Prepare(settings, {"sh", "-c", script, compressor}));
    contenders.push_back(
        {absl::StrCat(compressor, " inputs"), {Ours(settings, {compressor})}});
  }
  return Race(settings, "Options on " + workload.title, contenders);
}

}  // namespace afdo::bench
