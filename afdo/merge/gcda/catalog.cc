#include "afdo/merge/gcda/catalog.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/io/directory.h"
#include "afdo/merge/expand_directories.h"
#include "afdo/merge/gcda/recognize.h"

namespace afdo {
namespace {

// The user's mistake and not the input's, so no failure mode excuses it.
absl::Status MixingError(absl::string_view name) {
  return absl::AbortedError(
      absl::StrCat(name,
                   ": this is a sampled profile, which cannot be mixed with "
                   "instrumented .gcda profiles"));
}

Count HottestArc(const GcdaFile& file) {
  Count hottest = 0;
  for (const CounterRecord& record : file.records) {
    if (record.index != 0 || !record.is_stored()) continue;
    hottest = std::max(hottest, std::ranges::max(file.CountersOf(record)));
  }
  return hottest;
}

}  // namespace

absl::Status GcdaCatalog::Build(const MergeOptions& options,
                                const std::string& output) {
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(inputs_.size(), options.jobs, [&](size_t i, int) {
        if (!inputs_[i].used()) return absl::OkStatus();
        absl::Status status = IsDirectory(inputs_[i].path)
                                  ? AddDirectory(i, output)
                                  : AddFile(i, options.describe_inputs);
        if (absl::IsAborted(status)) return status;
        return LeaveOutIfFailed(status, options.failure_mode, inputs_[i]);
      }));
  for (auto& [path, file] : std::exchange(found_, {})) {
    std::ranges::stable_sort(file.held, {}, &Source::input);
    files_.push_back(std::move(file));
  }
  return CheckLoneFiles();
}

absl::Status GcdaCatalog::CheckLoneFiles() {
  if (files_.empty()) {
    is_tree_ = std::ranges::any_of(
        inputs_, [](const MergeInput& of) { return IsDirectory(of.path); });
    return absl::OkStatus();
  }
  is_tree_ = !files_[0].path.empty();
  if (is_tree_ || files_.size() == 1) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      inputs_[SourcesOf(0)[0].input].path,
      " is a single .gcda file, which has no place in a tree such as ",
      inputs_[SourcesOf(1)[0].input].path,
      "; merge files with files and trees with trees"));
}

GcdaCatalog::File& GcdaCatalog::FileAt(const std::string& path) {
  const auto [entry, is_new] = found_.try_emplace(path);
  if (is_new) entry->second = {path, std::vector<bool>(inputs_.size())};
  return entry->second;
}

absl::Status GcdaCatalog::AddDirectory(size_t input,
                                       const std::string& output) {
  const std::string& directory = inputs_[input].path;
  // Reports from gcov also end in .gcov, so only the content can tell.
  const auto refuse_sampled = [&](const std::string& path) {
    return IsSampledProfileName(path) &&
                   IsSampledFile(JoinPath(directory, path))
               ? MixingError(JoinPath(directory, path))
               : absl::OkStatus();
  };
  AFDO_ASSIGN_OR_RETURN(const std::vector<std::string> paths,
                        ListGcdaTree(directory, output, refuse_sampled));
  const std::lock_guard lock(mutex_);
  for (const std::string& path : paths) FileAt(path).on_disk[input] = true;
  return absl::OkStatus();
}

absl::Status GcdaCatalog::AddFile(size_t input, bool describe) {
  MergeInput& argument = inputs_[input];
  Digest digest;
  AFDO_ASSIGN_OR_RETURN(
      Input bytes, Input::Open(argument.path, describe ? &digest : nullptr));
  bytes.Fill(kGcdaSignatureSize);
  const GcdaContent content = GcdaContentOf(bytes.window());
  if (content == GcdaContent::kNone) {
    if (IsSampled(bytes)) return MixingError(bytes.name());
    return bytes.Error(0, bytes.offset() + bytes.window().size() == 0
                              ? "the file is empty"
                              : "not a .gcda file or a stream of them");
  }
  if (content == GcdaContent::kFile && CanBeReadTwice(argument.path)) {
    const std::lock_guard lock(mutex_);
    FileAt("").on_disk[input] = true;
    return absl::OkStatus();
  }
  AFDO_ASSIGN_OR_RETURN(const absl::string_view contents, bytes.ReadAll());
  argument.size = digest.size();
  argument.sha256 = digest.Sha256Hex();
  const std::lock_guard lock(mutex_);
  const std::string& held = held_.emplace_back(contents);
  if (content == GcdaContent::kStream) return AddStream(input, held);
  FileAt("").held.push_back({.input = input, .held = held});
  return absl::OkStatus();
}

// A run ends where a name comes again.
absl::Status GcdaCatalog::AddStream(size_t input, absl::string_view bytes) {
  Input stream = Input::FromBytes(NameOfInput(inputs_[input].path), bytes);
  std::vector<std::pair<std::string, Source>> copies;
  absl::flat_hash_set<std::string> run;
  Count run_max = 0;
  const auto end_run = [&] {
    for (size_t i = copies.size() - run.size(); i < copies.size(); ++i)
      copies[i].second.run_max = run_max;
    run.clear();
    run_max = 0;
  };
  const auto add = [&](const std::string& path, const GcdaFile& file,
                       absl::string_view held) {
    if (run.contains(path)) end_run();
    run.insert(path);
    run_max = std::max(run_max, HottestArc(file));
    copies.emplace_back(path, Source{.input = input, .held = held});
    return absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(ReadGcdaStream(stream, add));
  end_run();
  for (const auto& [path, source] : copies) FileAt(path).held.push_back(source);
  return absl::OkStatus();
}

void GcdaCatalog::Prune() {
  std::vector<File> kept;
  for (size_t file = 0; file < files_.size(); ++file) {
    if (!SourcesOf(file).empty()) kept.push_back(std::move(files_[file]));
  }
  files_ = std::move(kept);
}

void GcdaCatalog::AppendSources(size_t file, size_t input,
                                std::vector<Source>& sources) const {
  if (!inputs_[input].used()) return;
  if (files_[file].on_disk[input]) sources.push_back({file, input});
  for (const Source& copy :
       std::ranges::equal_range(files_[file].held, input, {}, &Source::input)) {
    sources.push_back({file, input, copy.held, copy.run_max});
  }
}

std::vector<GcdaCatalog::Source> GcdaCatalog::SourcesOf(size_t file) const {
  std::vector<Source> sources;
  for (size_t input = 0; input < inputs_.size(); ++input)
    AppendSources(file, input, sources);
  return sources;
}

std::string GcdaCatalog::NameOf(const Source& source) const {
  const std::string& path = inputs_[source.input].path;
  if (source.held.empty()) return JoinPath(path, PathOf(source.file));
  if (!is_tree_) return NameOfInput(path);
  return absl::StrCat(NameOfInput(path), "(", PathOf(source.file), ")");
}

absl::Status GcdaCatalog::Read(const Source& source, GcdaFile& file,
                               Digest* digest) const {
  if (source.held.empty()) {
    AFDO_ASSIGN_OR_RETURN(Input input, OpenGcda(NameOf(source), digest));
    return ReadGcda(input, file);
  }
  Input input = Input::FromBytes(NameOf(source), source.held);
  if (!is_tree_) return ReadGcda(input, file);
  AFDO_RETURN_IF_ERROR(ReadStreamedGcda(input, file).status());
  if (file.summaries.empty())
    file.summaries.push_back({.runs = 1, .sum_max = source.run_max});
  return absl::OkStatus();
}

}  // namespace afdo
