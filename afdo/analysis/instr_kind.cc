#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "afdo/analysis/instr_view.h"
#include "afdo/analysis/kinds.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/merge/instr/merge_sources.h"
#include "gcov_model/instr/versions.h"

namespace afdo {
namespace {

std::string MethodOf(const instr::Profile& profile) {
  std::vector<const char*> parts;
  for (const instr::CountingFlag& flag : instr::kCountingFlags) {
    if (profile.has(flag.bit)) {
      parts.push_back(flag.set);
    } else if (flag.bit == instr::kIrLevel) {
      parts.push_back(flag.clear);
    }
  }
  return absl::StrJoin(parts, ", ");
}

std::vector<Fact> InstrFacts(const instr::Profile& profile) {
  const auto count = [&](auto test) {
    return static_cast<size_t>(std::ranges::count_if(profile.records, test));
  };
  std::vector<std::string> contents = {
      Plural(profile.records.size(), "record")};
  if (const size_t records = count([&](const instr::Record& record) {
        return profile.IsContextSensitive(record);
      }))
    contents.push_back(absl::StrCat(records, " of them context-sensitive"));
  if (const size_t marks = count(&instr::Record::marked))
    contents.push_back(Plural(marks, "hot or warm mark"));
  for (const instr::Part part :
       {instr::kBitmap, instr::kCalls, instr::kSizes, instr::kVtables}) {
    if (const uint64_t size = instr::SizeOfPart(profile, part))
      contents.push_back(instr::DescribeSize(part, size));
  }
  std::vector<Fact> facts = {{"Counted with", MethodOf(profile)},
                             {"Contents", absl::StrJoin(contents, ", ")}};
  if (const auto& ids = profile.binary_ids; !ids.empty()) {
    facts.push_back(
        {"Binary ids",
         absl::StrCat(absl::BytesToHexString(*ids.begin()),
                      ids.size() == 1
                          ? ""
                          : absl::StrCat(" and ", ids.size() - 1, " more"))});
  }
  return facts;
}

void CheckHashes(const instr::Profile& profile, int version,
                 std::optional<int> llvm, std::vector<Problem>& problems) {
  using instr::HashLength;
  const bool wants_short = version >= instr::kShortHashesVersion;
  // rustc's hashes are all digests, and serve only llvm-cov.
  if (instr::HashLengthOf(profile) !=
          (wants_short ? HashLength::kLong : HashLength::kShort) ||
      std::ranges::all_of(profile.records, instr::IsDigest,
                          &instr::Record::hash))
    return;
  Problem problem = {
      "hash-version",
      absl::StrCat("the front-end hashes are from Clang ",
                   wants_short ? "21 or older" : "22 or later",
                   ", so in version ", version,
                   " -fprofile-instr-use ignores the larger functions; "
                   "llvm-cov is not affected")};
  problem.repairable =
      wants_short || !llvm ||
      instr::NewestVersionReadBy(*llvm) >= instr::kShortHashesVersion;
  for (const instr::Record& record : profile.records) {
    if (instr::IsDigest(record.hash))
      problem.symbols.emplace_back(profile.NameOf(record));
  }
  problems.push_back(std::move(problem));
}

}  // namespace

absl::Status LoadInstr(Source& source, const LoadOptions& options,
                       LoadedProfile& loaded) {
  InputReport report;
  AFDO_ASSIGN_OR_RETURN(instr::Merged merged,
                        instr::ReadProfile(source, options.jobs, report));
  loaded.instr = std::move(merged.profile);
  const instr::Profile& profile = *loaded.instr;
  loaded.info.format = *source.format();
  loaded.format_name = report.format_name;
  loaded.compilers =
      loaded.info.format == Format::kInstrIndexed
          ? absl::StrCat(
                "LLVM ",
                instr::OldestLlvmThatReads(*profile.origin.read_by_all),
                " and later")
          : CompilersThatRead(loaded.info.format);
  loaded.method = "instrumented with " + MethodOf(profile);
  loaded.facts = InstrFacts(profile);
  loaded.profile = ViewAsProfile(profile);
  loaded.places = 0;
  for (const instr::Record& record : profile.records)
    *loaded.places += record.marked ? 0 : record.parts[instr::kCounters].size;
  if (merged.losses.traces)
    loaded.facts.push_back({"Temporal traces", "present, but not read"});
  return absl::OkStatus();
}

void CheckInstr(const LoadedProfile& loaded, const CheckOptions& options,
                Verdict& verdict) {
  const instr::Profile& profile = *loaded.instr;
  const std::optional<int> llvm = options.llvm;
  std::vector<Problem>& problems = verdict.problems;
  if (llvm) verdict.compiler = absl::StrCat("LLVM ", *llvm);
  if (llvm && *llvm < instr::kLoopEntriesLlvm &&
      profile.has(instr::kLoopEntries)) {
    problems.push_back({"loop-entries",
                        absl::StrCat("loop entry counters need LLVM ",
                                     instr::kLoopEntriesLlvm),
                        {},
                        false});
  }
  if (loaded.info.format != Format::kInstrIndexed) {
    if (!llvm) verdict.compiler = "LLVM";
    problems.push_back(
        {"not-indexed", "compilers and llvm-cov read only indexed profiles"});
    return;
  }
  const int version = *profile.origin.read_by_all;
  if (llvm && version > instr::NewestVersionReadBy(*llvm)) {
    problems.push_back(
        {"wrong-version",
         absl::StrCat("this is version ", version, ", but LLVM ", *llvm,
                      " reads up to ", instr::NewestVersionReadBy(*llvm))});
  }
  CheckHashes(profile, version, llvm, problems);
}

}  // namespace afdo
