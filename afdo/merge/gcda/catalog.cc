#include "afdo/merge/gcda/catalog.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/io/directory.h"

namespace afdo {
namespace {

Count HottestArc(const GcdaFile& file) {
  Count hottest = 0;
  for (const CounterRecord& record : file.records) {
    if (record.index != 0 || !record.is_stored()) continue;
    hottest = std::max(hottest, std::ranges::max(file.CountersOf(record)));
  }
  return hottest;
}

}  // namespace

absl::Status GcdaCatalog::Build(const MergeOptions& options) {
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(inputs_.size(), options.jobs, [&](size_t i, int) {
        if (!inputs_[i].used()) return absl::OkStatus();
        return LeaveOutIfFailed(AddInput(i), options.failure_mode, inputs_[i]);
      }));
  for (auto& [path, file] : std::exchange(found_, {})) {
    std::ranges::stable_sort(file.held, {}, &Copy::input);
    files_.push_back(std::move(file));
  }
  return CheckLoneFiles();
}

absl::Status GcdaCatalog::CheckLoneFiles() {
  if (files_.empty()) {
    is_tree_ = std::ranges::any_of(set_.sources, &Source::is_directory);
    return absl::OkStatus();
  }
  is_tree_ = !files_[0].path.empty();
  if (is_tree_ || files_.size() == 1) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      inputs_[CopiesOf(0)[0].input].path,
      " is a single .gcda file, which has no place in a tree such as ",
      inputs_[CopiesOf(1)[0].input].path,
      "; merge files with files and trees with trees"));
}

GcdaCatalog::File& GcdaCatalog::FileAt(absl::string_view path) {
  if (const auto known = found_.find(path); known != found_.end())
    return known->second;
  return found_[std::string(path)] = {std::string(path),
                                      std::vector<bool>(inputs_.size())};
}

absl::Status GcdaCatalog::AddInput(size_t input) {
  Source& source = set_.sources[input];
  AFDO_RETURN_IF_ERROR(source.Expect(Kind::kGcda));
  if (!source.is_pipe() && source.format() != Format::kGcdaStream) {
    const std::lock_guard lock(mutex_);
    if (!source.is_directory()) FileAt("").on_disk[input] = true;
    for (const uint32_t id : source.files())
      FileAt(set_.context->paths[id].text).on_disk[input] = true;
    return absl::OkStatus();
  }
  AFDO_ASSIGN_OR_RETURN(const absl::string_view held, source.Hold());
  inputs_[input].size = source.size();
  inputs_[input].sha256 = source.sha256();
  const std::lock_guard lock(mutex_);
  if (source.format() == Format::kGcdaStream) return AddStream(input, held);
  FileAt("").held.push_back({.input = input, .held = held});
  return absl::OkStatus();
}

// A run ends where a name comes again.
absl::Status GcdaCatalog::AddStream(size_t input, absl::string_view bytes) {
  Input stream = Input::FromBytes(NameOfInput(inputs_[input].path), bytes);
  std::vector<std::pair<std::string, Copy>> copies;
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
    copies.emplace_back(path, Copy{.input = input, .held = held});
    return absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(ReadGcdaStream(stream, add));
  end_run();
  for (const auto& [path, copy] : copies) FileAt(path).held.push_back(copy);
  return absl::OkStatus();
}

void GcdaCatalog::Prune() {
  std::vector<File> kept;
  for (size_t file = 0; file < files_.size(); ++file) {
    if (!CopiesOf(file).empty()) kept.push_back(std::move(files_[file]));
  }
  files_ = std::move(kept);
}

void GcdaCatalog::AppendCopies(size_t file, size_t input,
                               std::vector<Copy>& copies) const {
  if (!inputs_[input].used()) return;
  if (files_[file].on_disk[input]) copies.push_back({file, input});
  for (const Copy& copy :
       std::ranges::equal_range(files_[file].held, input, {}, &Copy::input)) {
    copies.push_back({file, input, copy.held, copy.run_max});
  }
}

std::vector<GcdaCatalog::Copy> GcdaCatalog::CopiesOf(size_t file) const {
  std::vector<Copy> copies;
  for (size_t input = 0; input < inputs_.size(); ++input)
    AppendCopies(file, input, copies);
  return copies;
}

std::string GcdaCatalog::NameOf(const Copy& copy) const {
  const std::string& path = inputs_[copy.input].path;
  if (copy.held.empty()) return JoinPath(path, PathOf(copy.file));
  if (!is_tree_) return NameOfInput(path);
  return absl::StrCat(NameOfInput(path), "(", PathOf(copy.file), ")");
}

absl::Status GcdaCatalog::Read(const Copy& copy, GcdaFile& file,
                               Digest* digest) const {
  if (copy.held.empty()) {
    AFDO_ASSIGN_OR_RETURN(Input input, OpenGcda(NameOf(copy), digest));
    return ReadGcda(input, file);
  }
  Input input = Input::FromBytes(NameOf(copy), copy.held);
  if (!is_tree_) return ReadGcda(input, file);
  AFDO_RETURN_IF_ERROR(ReadStreamedGcda(input, file).status());
  if (file.summaries.empty())
    file.summaries.push_back({.runs = 1, .sum_max = copy.run_max});
  return absl::OkStatus();
}

}  // namespace afdo
