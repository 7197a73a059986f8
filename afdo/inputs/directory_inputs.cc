#include "afdo/inputs/directory_inputs.h"

#include <algorithm>
#include <filesystem>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/io/compression.h"

namespace afdo {
namespace {

absl::string_view WithoutCompression(absl::string_view name) {
  return CompressionOfName(name) == Compression::kNone
             ? name
             : name.substr(0, name.rfind('.'));
}

bool EndsWithAny(absl::string_view name,
                 std::initializer_list<const char*> ends) {
  return std::ranges::any_of(ends, [&](const char* end) {
    return absl::EndsWithIgnoreCase(name, end);
  });
}

// Such a file is meant as a profile, whatever has become of its content.
bool IsProfileName(absl::string_view name) {
  name = WithoutCompression(name);
  if (const size_t dot = name.find_last_not_of("0123456789");
      dot != name.npos && name[dot] == '.')
    name = name.substr(0, dot);
  return EndsWithAny(name, {".gcov", ".afdo", ".fda", ".prof", ".profile",
                            ".profdata", ".profraw", ".proftext"});
}

// Sets `reason` if a part of the path says that all below it is to be ignored,
// and returns the path up to there.
absl::string_view CutAtIgnoredName(absl::string_view path,
                                   const char*& reason) {
  for (const absl::string_view name : absl::StrSplit(path, '/')) {
    if (name[0] == '.') {
      reason = "hidden";
    } else if (EndsWithAny(WithoutCompression(name),
                           {"~", ".bak", ".tmp", ".part", ".data.old"})) {
      reason = "backup or unfinished";
    }
    if (reason != nullptr) return path.substr(0, name.end() - path.begin());
  }
  return path;
}

absl::StatusOr<std::string> HashOfContent(const std::string& path) {
  AFDO_ASSIGN_OR_RETURN(Input input, Input::Open(path));
  Digest digest;
  for (; input.Fill(1); input.Skip(input.window().size()))
    digest.Add(input.window());
  AFDO_RETURN_IF_ERROR(input.Finish());
  return digest.Sha256Hex();
}

// Marks the further names of one file, and the compressed copies beside one.
// Files that merely hold the same counts may be two runs.
void FindCopies(const std::vector<Source>& sources, int jobs,
                std::vector<const char*>& reasons) {
  absl::flat_hash_map<FileIdentity, size_t> by_identity;
  absl::flat_hash_map<absl::string_view, std::vector<size_t>> by_name;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (reasons[i] != nullptr || !sources[i].identity()) continue;
    const auto [first, is_new] = by_identity.emplace(*sources[i].identity(), i);
    // The real name is kept, since it may hold the date.
    if (std::error_code error; !is_new)
      reasons[std::filesystem::is_symlink(sources[first->second].path(), error)
                  ? std::exchange(first->second, i)
                  : i] = "a second name or copy";
  }
  for (size_t i = 0; i < sources.size(); ++i) {
    if (reasons[i] == nullptr && sources[i].format())
      by_name[WithoutCompression(sources[i].path())].push_back(i);
  }
  std::vector<const std::vector<size_t>*> groups;
  for (const auto& [name, group] : by_name) {
    if (group.size() > 1) groups.push_back(&group);
  }
  ParallelFor(groups.size(), jobs, [&](size_t group, int) {
    absl::flat_hash_set<std::string> contents;
    for (const size_t i : *groups[group]) {
      const absl::StatusOr<std::string> hash = HashOfContent(sources[i].path());
      if (hash.ok() && !contents.insert(*hash).second)
        reasons[i] = "a second name or copy";
    }
  });
}

// The profiles were probably made from them.
void LeaveOutRecordingsBesideProfiles(const std::vector<Source>& sources,
                                      std::vector<const char*>& reasons) {
  bool has_profiles = false;
  for (size_t i = 0; i < sources.size(); ++i)
    has_profiles |= reasons[i] == nullptr && sources[i].format() &&
                    !sources[i].is_recording();
  for (size_t i = 0; has_profiles && i < sources.size(); ++i) {
    if (reasons[i] == nullptr && sources[i].is_recording())
      reasons[i] = "a recording beside profiles, without --program";
  }
}

// A tree may well be under a hidden name, so runs are only left out beside
// others.
Expansion ExpandRuns(Source tree, int jobs) {
  const std::string path = tree.path();
  Expansion result;
  std::vector<Source> left_out;
  for (Source& run : std::move(tree).IntoRuns(jobs)) {
    const absl::string_view relative =
        absl::StripPrefix(absl::StripPrefix(run.path(), path), "/");
    const char* reason = nullptr;
    if (!run.run_of().empty()) {
      const absl::string_view cut = CutAtIgnoredName(relative, reason);
      if (reason != nullptr)
        result.ignored.push_back({JoinPath(path, cut), reason});
    }
    (reason == nullptr ? result.sources : left_out).push_back(std::move(run));
  }
  if (result.sources.empty()) return {std::move(left_out)};
  return result;
}

}  // namespace

Expansion ExpandArgument(const std::string& path, SourceContext& context,
                         const MergeOptions& options) {
  const int jobs = options.jobs;
  DirectoryListing listing;
  Source argument = Source::Of(path, context, &listing);
  Expansion result;
  if (!argument.is_directory()) {
    result.sources.push_back(std::move(argument));
    return result;
  }
  const bool is_tree = argument.kind().has_value();
  std::vector<std::string> candidates;
  const auto consider = [&](absl::string_view relative, const char* otherwise) {
    const char* reason = nullptr;
    std::string whole = JoinPath(path, CutAtIgnoredName(relative, reason));
    if (reason == nullptr) reason = otherwise;
    if (reason != nullptr) {
      result.ignored.push_back({std::move(whole), reason});
    } else if (!is_tree ||
               IsProfileName(relative)) {  // A build has many files.
      candidates.push_back(std::move(whole));
    }
  };
  for (const std::string& file : listing.files) consider(file, nullptr);
  for (const auto& [directory, error] : listing.unlisted)
    consider(directory, nullptr);
  for (const std::string& entry : listing.passed_over)
    consider(entry, "not a profile");

  const std::optional<FileIdentity> output = IdentityOf(context.output);
  std::vector<Source> sources(candidates.size());
  std::vector<const char*> reasons(sources.size());
  ParallelFor(
      sources.size(), JobsForSize(sources.size() * kSignatureSize, jobs),
      [&](size_t i, int) {
        const Source& source = sources[i] = Source::Of(candidates[i], context);
        if (output && source.identity() == output) {
          reasons[i] = "the output";
        } else if (source.is_pipe() ||
                   (is_tree ? !source.kind()
                            : source.is_foreign() &&
                                  !IsProfileName(candidates[i]))) {
          reasons[i] = "not a profile";
        }
      });
  FindCopies(sources, jobs, reasons);
  if (options.recordings.programs.empty())
    LeaveOutRecordingsBesideProfiles(sources, reasons);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (reasons[i] == nullptr) {
      result.sources.push_back(std::move(sources[i]));
    } else {
      result.ignored.push_back({std::move(candidates[i]), reasons[i]});
    }
  }
  if (is_tree && result.sources.empty() && !options.keep_paths)
    return ExpandRuns(std::move(argument), jobs);
  if (is_tree) result.ignored.clear();
  if (is_tree || result.sources.empty())
    result.sources.push_back(std::move(argument));
  return result;
}

}  // namespace afdo
