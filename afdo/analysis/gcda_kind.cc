#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "afdo/analysis/gcda_view.h"
#include "afdo/analysis/kinds.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/build.h"
#include "afdo/io/directory.h"
#include "gcov_model/gcda/flow.h"
#include "gcov_model/gcda/function_match.h"
#include "gcov_model/gcda/twins.h"

namespace afdo {
namespace {

// Calls `visit` with each function of `file` that `notes` have.
template <typename Visit>
void ForEachKnownFunction(const GcdaFile& file, const ObjectNotes& notes,
                          Visit visit) {
  const ObjectNotes own = NotesOf(file);
  const std::vector<uint32_t> matches = MatchFunctions(own, notes);
  for (size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] == kNoFunction) continue;
    const FunctionNotes& known = notes.functions[matches[i]];
    visit(file.functions[i], known, HasSameFlow(own.functions[i], known));
  }
}

// Under `build` if there is one, and otherwise beside the file.
absl::StatusOr<std::optional<ObjectNotes>> FindNotes(const Source& source,
                                                     const GcdaBuild* build,
                                                     const std::string& path,
                                                     const GcdaFile& file) {
  const std::string name = JoinPath(source.path(), path);
  if (build == nullptr) {
    if (!IdentityOf(NotesPathOf(name))) return std::nullopt;
    return LoadNotes(NotesPathOf(name));
  }
  const absl::StatusOr<const GcdaBuild::Object*> object =
      build->Find(path.empty() ? name : path, NotesOf(file));
  if (!object.ok()) {
    return absl::Status(object.status().code(),
                        absl::StrCat(name, ": ", object.status().message()));
  }
  if (*object == nullptr) return std::nullopt;
  return (*object)->notes;
}

// Bad notes only cost their names.
absl::Status AddNotes(const Source& source, const std::string& directory,
                      LoadedProfile& loaded) {
  std::optional<GcdaBuild> build;
  if (!directory.empty()) {
    AFDO_ASSIGN_OR_RETURN(build,
                          GcdaBuild::Open(directory, /*need_notes=*/true));
  }
  std::vector<absl::Status> faults;
  size_t restamped = 0;
  for (const auto& [path, file] : loaded.gcda) {
    absl::StatusOr<std::optional<ObjectNotes>> notes =
        FindNotes(source, build ? &*build : nullptr, path, file);
    if (!notes.ok()) faults.push_back(notes.status());
    if (!notes.ok() || !notes->has_value()) continue;
    restamped += (*notes)->header.stamp != file.header.stamp;
    ForEachKnownFunction(
        file, **notes,
        [&](const GcdaFunction& function, const FunctionNotes& known, bool) {
          loaded.names.Add(path, GcdaFunctionName(file, function), known);
        });
    loaded.notes.emplace(path, **std::move(notes));
  }
  if (!faults.empty()) {
    loaded.warnings.push_back(absl::StrCat(
        "could not use the notes of ", Plural(faults.size(), "file"),
        "; the first: ", faults[0].message()));
  }
  if (restamped != 0) {
    loaded.facts.push_back(
        {"Notes",
         absl::StrCat("from another build for ", Plural(restamped, "file"),
                      "; gcov needs afdo_merge --for-build")});
  }
  return absl::OkStatus();
}

std::string DescribeFile(const std::string& path) {
  return path.empty() ? "this file" : path;
}

// A compiler wants its own minor release too. Which that is, most files tell.
Problem FindOtherReleases(const GcdaTree& tree, std::optional<int> gcc) {
  std::map<std::string, size_t> votes;
  for (const auto& [path, file] : tree) {
    if (!gcc || (file.header.gcc() == gcc && !file.header.from_clang))
      ++votes[file.header.Compiler()];
  }
  const std::string wanted =
      votes.empty() ? absl::StrCat("GCC ", gcc.value_or(0))
                    : std::ranges::max_element(votes, {}, [](const auto& vote) {
                        return vote.second;
                      })->first;
  Problem problem = {"wrong-version",
                     wanted + " ignores the .gcda files of other releases"};
  for (const auto& [path, file] : tree) {
    if (file.header.Compiler() == wanted) continue;
    problem.symbols.push_back(
        absl::StrCat(DescribeFile(path), " (", file.header.Compiler(), ")"));
  }
  return problem;
}

Problem FindMissingSummaries(const GcdaTree& tree) {
  Problem problem = {"no-summary",
                     "GCC takes its hot threshold from a .gcda file's summary, "
                     "which is missing"};
  for (const auto& [path, file] : tree) {
    if (file.summaries.empty()) problem.symbols.push_back(DescribeFile(path));
  }
  return problem;
}

Problem FindRepeatedObjects(const LoadedProfile& loaded) {
  Problem problem = {
      "repeated-objects",
      "the same objects are here under several paths, and a compiler reads "
      "only one copy; afdo_merge sums them, or says how to"};
  problem.has_advice = true;
  if (loaded.is_build_directory) return problem;
  std::vector<absl::string_view> paths;
  paths.reserve(loaded.gcda.size());
  for (const auto& [path, file] : loaded.gcda) paths.push_back(path);
  const std::optional<Twins> twins = FindTwinsWithin(paths, [&](size_t index) {
    return NotesOf(loaded.gcda.at(std::string(paths[index])));
  });
  if (twins && twins->all) {
    problem.symbols = {std::string(paths[twins->kept]),
                       std::string(paths[twins->moved])};
  }
  return problem;
}

// Clang has no arcs for calls that never return, and no use for the counts.
Problem FindImbalances(const LoadedProfile& loaded) {
  Problem problem = {
      "unbalanced-counts",
      "a block is left more often than it is entered, as after rounding or a "
      "race between threads, so GCC reports a corrupted profile unless "
      "-fprofile-correction is given"};
  problem.has_advice = true;
  for (const auto& [path, notes] : loaded.notes) {
    const GcdaFile& file = loaded.gcda.at(path);
    if (file.header.from_clang) continue;
    const auto check = [&](const GcdaFunction& function,
                           const FunctionNotes& known, bool same_flow) {
      if (!same_flow || known.counted_arcs == 0) return;
      const auto arcs = file.CountersOf(file.RecordsOf(function)[0]);
      if (arcs.empty() || FlowBalances(known, arcs)) return;
      problem.symbols.push_back(
          absl::StrCat(known.name, " (", known.source, ":", known.line, ")"));
    };
    ForEachKnownFunction(file, notes, check);
  }
  return problem;
}

}  // namespace

absl::Status LoadGcda(Source& source, const LoadOptions& options,
                      LoadedProfile& loaded) {
  std::vector<std::string> empty_files;
  AFDO_ASSIGN_OR_RETURN(loaded.gcda, source.LoadTree(&empty_files));
  if (!empty_files.empty())
    loaded.warnings.push_back(DescribeEmptyFiles(empty_files));
  loaded.is_build_directory = source.is_build_directory();
  loaded.profile = ViewAsProfile(loaded.gcda);
  // A tree can hold the files of several.
  std::set<std::string> formats;
  std::set<std::string> compilers;
  Count runs = 0;
  Count sum_max = 0;
  loaded.places = 0;
  for (const auto& [path, file] : loaded.gcda) {
    formats.insert(file.header.FormatName());
    compilers.insert(file.header.Compiler());
    for (const GcdaSummary& summary : file.summaries) {
      runs = std::max(runs, summary.runs);
      sum_max = std::max(sum_max, summary.sum_max);
    }
    for (const CounterRecord& record : file.records)
      *loaded.places += record.index == 0 ? record.size : 0;
  }
  loaded.format_name = absl::StrJoin(formats, ", ");
  loaded.compilers = absl::StrJoin(compilers, ", ");
  loaded.facts = {
      {"Files", Grouped(loaded.gcda.size())},
      {"Runs", Grouped(runs) + ", with sum_max " + Grouped(sum_max)}};
  return options.notes ? AddNotes(source, *options.notes, loaded)
                       : absl::OkStatus();
}

void CheckGcda(const LoadedProfile& loaded, const CheckOptions& options,
               Verdict& verdict) {
  for (const Problem& problem :
       {FindOtherReleases(loaded.gcda, options.gcc),
        FindMissingSummaries(loaded.gcda), FindRepeatedObjects(loaded),
        FindImbalances(loaded)}) {
    if (!problem.symbols.empty()) verdict.problems.push_back(problem);
  }
  // The command that is offered as a repair is for sampled profiles.
  for (Problem& problem : verdict.problems) problem.repairable = false;
}

}  // namespace afdo
