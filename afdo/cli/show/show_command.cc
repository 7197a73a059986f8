#include "afdo/cli/show/show_command.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/report/page.h"
#include "afdo/formats/pprof/pprof_writer.h"
#include "afdo/io/file.h"
#include "gcov_model/canonicalize.h"
#include "gcov_model/instr/versions.h"

namespace afdo {
namespace {

absl::Status CheckFlags(const ShowFlags& flags) {
  const bool gates = flags.check || !flags.binary.empty();
  const bool exports = !flags.html.empty() || !flags.pprof.empty();
  const char* const fault =
      flags.inputs.empty()         ? "no input; name the profile to show"
      : flags.inputs.size() > 1    ? "more than one input; afdo_diff compares "
                                     "profiles, and afdo_merge adds them"
      : flags.gcc && !flags.check  ? "--gcc needs --check"
      : flags.llvm && !flags.check ? "--llvm needs --check"
      : flags.min_match && flags.binary.empty() ? "--min-match needs --binary"
      : flags.quiet && !gates && !exports
          ? "--quiet needs --check, --binary, --html or --pprof"
      : gates && !flags.share_of.empty()
          ? "--share-of cannot be combined with --check or --binary"
      : exports && flags.html == flags.pprof
          ? "--html and --pprof cannot share one output"
      : gates && (flags.lists_functions() || exports)
          ? "--check and --binary cannot be combined with --all, --function, "
            "--html or --pprof"
          : nullptr;
  return fault == nullptr ? absl::OkStatus()
                          : absl::InvalidArgumentError(fault);
}

std::string RepairCommand(const ShowFlags& flags, Kind kind,
                          const Verdict& verdict) {
  if (std::ranges::none_of(verdict.problems, &Problem::repairable)) return "";
  std::string compiler;
  if (flags.gcc) {
    compiler = absl::StrCat(" --gcc ", *flags.gcc);
  } else if (flags.llvm) {
    compiler = absl::StrCat(" --llvm ", *flags.llvm);
  } else if (verdict.repair_needs_gcc) {
    compiler = " --gcc \"$(gcc -dumpversion | cut -d. -f1)\"";
  }
  return absl::StrCat("afdo_merge", compiler, " -o repaired",
                      FactsOf(kind).extension, " ", ShellWord(flags.inputs[0]));
}

absl::StatusOr<int> Report(const ShowFlags& flags, const Findings& findings,
                           const SymbolTable& symbols) {
  AFDO_RETURN_IF_ERROR((flags.json ? PrintFindingsJson : PrintFindings)(
      flags, findings, Names(symbols, !flags.no_demangle)));
  return findings.passed() ? 0 : kGateFailed;
}

absl::StatusOr<int> RunGates(const ShowFlags& flags,
                             const LoadedProfile& loaded,
                             const Console& console) {
  const SymbolTable& symbols = loaded.profile.symbols;
  Findings findings;
  if (!flags.binary.empty()) {
    if (const KindFacts& kind = FactsOf(loaded.kind); !kind.has_names) {
      return absl::InvalidArgumentError(
          absl::StrCat(loaded.path, ": ", kind.many,
                       " hold no function names for --binary to look up"));
    }
    AFDO_ASSIGN_OR_RETURN(
        findings.staleness,
        MeasureStaleness(loaded, OverviewOf(loaded, symbols.size(), flags.jobs),
                         flags.binary, flags.limit()));
    findings.matches_enough =
        findings.staleness->Matches(flags.min_match.value_or(0));
  }
  if (flags.check) {
    if (const bool is_instr = loaded.kind == Kind::kInstr;
        is_instr ? flags.gcc : flags.llvm) {
      return absl::InvalidArgumentError(
          absl::StrCat(loaded.path, ": ", is_instr ? "--gcc" : "--llvm",
                       " has no meaning for ", FactsOf(loaded.kind).many));
    }
    findings.verdict =
        CheckProfile(loaded, {flags.gcc, flags.jobs, flags.llvm});
    for (const std::string& warning : findings.verdict->warnings)
      console.Warning(warning);
    findings.repair = RepairCommand(flags, loaded.kind, *findings.verdict);
  }
  return Report(flags, findings, symbols);
}

struct Lister {
  decltype(&ListSampled) text;
  decltype(&ListSampledJson) json;
  bool needs_canonical_order;
};

constexpr std::array<Lister, kKinds.size()> kListers = {{
    {ListSampled, ListSampledJson, true},
    {ListGcda, ListGcdaJson, false},
    {ListInstr, ListInstrJson, false},
}};

absl::Status PrintListing(const Subject& subject, const Lister& lister) {
  if (!subject.flags.json) {
    Screen screen(subject.flags.all || subject.flags.full_names);
    // No path is printed: git gives a textconv program a temporary file.
    if (subject.flags.all || subject.matching_share)
      AddSummary(subject, true, screen);
    return lister.text(subject, screen);
  }
  JsonOutput out(subject.flags.jobs, JsonWriter::kOneLine);
  AddSummary(subject, out.json());
  AFDO_RETURN_IF_ERROR(lister.json(subject, out));
  out.json().Break().Close(']');
  return out.Finish();
}

absl::Status Show(const ShowFlags& flags, LoadedProfile& loaded) {
  const Lister& lister = kListers[std::to_underlying(loaded.kind)];
  if ((flags.lists_functions() && lister.needs_canonical_order) ||
      !flags.pprof.empty())
    Canonicalize(loaded.profile, flags.jobs);
  const SymbolTable& symbols = loaded.profile.symbols;
  Overview overview = OverviewOf(loaded, symbols.size(), flags.jobs);
  AccountForContexts(loaded.profile, flags.jobs, overview);
  Subject subject = {
      flags, loaded, overview, {symbols, !flags.no_demangle, {&loaded}}};
  if (!flags.share_of.empty())
    subject.matching_share =
        ShareOfMatches(loaded.profile, subject.names, flags.share_of);
  if (!flags.html.empty()) {
    AFDO_RETURN_IF_ERROR(
        WritePage({loaded.path, {{loaded, overview}}, subject.names.Hint()},
                  subject.names, flags.html));
  }
  if (!flags.pprof.empty()) {
    AFDO_RETURN_IF_ERROR(Export(flags.pprof, [&](ByteSink& file) {
      return WritePprof(loaded.profile, FactsOf(loaded.kind).measure,
                        !flags.no_demangle, file);
    }));
  }
  if (flags.html == kStandardStream || flags.pprof == kStandardStream ||
      (flags.quiet && !flags.json))
    return absl::OkStatus();
  if (flags.lists_functions()) return PrintListing(subject, lister);
  return flags.json ? PrintOverviewJson(subject) : PrintOverview(subject);
}

}  // namespace

Command ShowCommand(ShowFlags& flags) {
  OptionGroup output = OutputOptions(flags);
  output.options.push_back({{"pprof"},
                            "FILE",
                            "Also write the profile in pprof's format.",
                            SetText(flags.pprof)});
  return {
      .name = "afdo_show",
      .arguments = "[OPTION]... PROFILE",
      .summary =
          "Shows what is in a GCC or LLVM profile, sampled or instrumented, "
          "or in a directory of .gcda files. "
          "Exits with 1 if a check fails, and with 2 on an error.",
      .groups = {{"Detail",
                  {{{"function"},
                    "RE",
                    "Print all of each function whose name matches, or into "
                    "which a match is inlined. May be repeated.",
                    [&](absl::string_view pattern) {
                      return flags.functions.Add(pattern);
                    }},
                   {{"all"},
                    "",
                    "Print everything, in a stable order.",
                    SetSwitch(flags.all)}}},
                 {"Checks",
                  {{{"check"},
                    "",
                    "Fail if the compiler would reject or misuse the profile.",
                    SetSwitch(flags.check)},
                   {{"gcc"},
                    "N",
                    "Check for GCC N, and for that release's own faults.",
                    SetInteger(flags.gcc, kOldestGcc, kNewestGcc)},
                   {{"llvm"},
                    "N",
                    "Check an LLVM instrumentation profile for release N.",
                    SetInteger(flags.llvm, instr::kOldestLlvm,
                               instr::kLargestLlvm)},
                   {{"binary"},
                    "ELF",
                    "Measure the share of samples whose functions this program "
                    "still has.",
                    SetText(flags.binary)},
                   {{"min-match"},
                    "PERCENT",
                    "Fail if that share is lower.",
                    SetPercent(flags.min_match)}}},
                 RecordingFlags(flags.recordings.programs,
                                flags.recordings.choice.event),
                 std::move(output)},
      .examples =
          {{"See the hottest functions", "afdo_show app.afdo"},
           {"Stop a bad profile before a release",
            "afdo_show --check --gcc 14 --binary app --min-match 90 app.afdo"},
           {"Explore it in a browser", "afdo_show --html app.html app.afdo"}},
      .add_operand = AppendText(flags.inputs)};
}

absl::StatusOr<int> RunShow(const ShowFlags& flags, const Console& console) {
  AFDO_RETURN_IF_ERROR(CheckFlags(flags));
  const std::string& path = flags.inputs[0];
  // Never freed: the process is about to end, and freeing takes a while.
  static absl::StatusOr<LoadedProfile>& loaded =
      *new absl::StatusOr<LoadedProfile>(
          LoadAnyProfile(path, {.jobs = flags.jobs,
                                .keep_local_suffixes = flags.check,
                                .notes = flags.notes,
                                .recordings = flags.recordings}));
  if (!loaded.ok()) {
    if (!flags.check || (path != kStandardStream && !IdentityOf(path)))
      return loaded.status();
    const Problem unreadable = {
        "unreadable", std::string(loaded.status().message()), {}, false};
    return Report(flags, {Verdict{"any compiler", {unreadable}}},
                  SymbolTable());
  }
  for (const std::string& warning : loaded->warnings) console.Warning(warning);
  if (flags.check || !flags.binary.empty())
    return RunGates(flags, *loaded, console);
  AFDO_RETURN_IF_ERROR(Show(flags, *loaded));
  return 0;
}

}  // namespace afdo
