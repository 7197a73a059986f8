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
  std::vector<InputReport>& inputs = set_.reports;
  items_.resize(inputs.size());
  held_.resize(inputs.size());
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(inputs.size(), options.jobs, [&](size_t i, int) {
        if (!inputs[i].used()) return absl::OkStatus();
        return LeaveOutIfFailed(AddInput(i), options.failure_mode, inputs[i]);
      }));
  return CheckLoneFiles();
}

absl::Status GcdaCatalog::CheckLoneFiles() {
  const Source* lone = nullptr;
  const Source* tree = nullptr;
  for (size_t i = 0; i < items_.size(); ++i) {
    if (items_[i].empty() || !set_.reports[i].used()) continue;
    const Source*& first = Text(items_[i][0].name).empty() ? lone : tree;
    if (first == nullptr) first = &set_.sources[i];
  }
  is_tree_ = lone == nullptr &&
             (tree || std::ranges::any_of(set_.sources, &Source::is_directory));
  if (lone == nullptr || tree == nullptr) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      lone->path(),
      " is a single .gcda file, which has no place in a tree such as ",
      tree->path(), "; merge files with files and trees with trees"));
}

uint32_t GcdaCatalog::Intern(absl::string_view path) {
  uint32_t id = 0;
  set_.context->paths.Intern({{path}}, &id);
  return id;
}

absl::Status GcdaCatalog::AddInput(size_t input) {
  Source& source = set_.sources[input];
  AFDO_RETURN_IF_ERROR(source.Expect(Kind::kGcda));
  const bool is_stream = source.format() == Format::kGcdaStream;
  if (source.is_pipe() || is_stream) {
    AFDO_ASSIGN_OR_RETURN(const absl::string_view bytes, source.Hold());
    set_.reports[input].size = source.size();
    set_.reports[input].sha256 = source.sha256();
    if (is_stream) return AddStream(input, bytes);
    held_[input].push_back({bytes});
  }
  const std::vector<uint32_t> names =
      source.is_directory() ? source.files() : std::vector{Intern("")};
  items_[input].reserve(names.size());
  for (const uint32_t name : names) items_[input].push_back({name, name});
  return absl::OkStatus();
}

// A run ends where a name comes again.
absl::Status GcdaCatalog::AddStream(size_t input, absl::string_view bytes) {
  Input stream = Input::FromBytes(NameOfInput(set_.reports[input].path), bytes);
  std::vector<Held>& held = held_[input];
  absl::flat_hash_set<uint32_t> run;
  Count run_max = 0;
  const auto end_run = [&] {
    for (size_t i = held.size() - run.size(); i < held.size(); ++i)
      held[i].run_max = run_max;
    run.clear();
    run_max = 0;
  };
  const auto add = [&](const std::string& path, const GcdaFile& file,
                       absl::string_view part) {
    const uint32_t name = Intern(path);
    if (run.contains(name)) end_run();
    run.insert(name);
    run_max = std::max(run_max, HottestArc(file));
    held.push_back({part});
    items_[input].push_back({name, name});
    return absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(ReadGcdaStream(stream, add));
  end_run();
  return absl::OkStatus();
}

void GcdaCatalog::Move(Copy copy, absl::string_view place) {
  items_[copy.input][copy.item].place = Intern(place);
}

void GcdaCatalog::Index() {
  const auto for_each_copy = [&](auto visit) {
    for (uint32_t input = 0; input < items_.size(); ++input) {
      if (!set_.reports[input].used()) continue;
      for (Copy copy = {input, 0}; copy.item < ItemsOf(input); ++copy.item) {
        if (!IsDropped(copy)) visit(copy, At(copy).place);
      }
    }
  };
  std::vector<size_t> counts(set_.context->paths.size());
  places_.clear();
  for_each_copy([&](Copy, uint32_t place) {
    if (counts[place]++ == 0) places_.push_back(place);
  });
  std::ranges::sort(places_, {}, [&](uint32_t place) { return Text(place); });
  files_.resize(counts.size());
  starts_ = {0};
  for (const uint32_t place : places_) {
    files_[place] = starts_.size() - 1;
    starts_.push_back(starts_.back() + counts[place]);
  }
  copies_.resize(starts_.back());
  for_each_copy([&](Copy copy, uint32_t place) {
    copies_[starts_[files_[place] + 1] - counts[place]--] = copy;
  });
}

std::string GcdaCatalog::NameOf(Copy copy) const {
  const std::string& path = set_.reports[copy.input].path;
  if (held_[copy.input].empty()) return JoinPath(path, OwnPathOf(copy));
  if (!is_tree_) return NameOfInput(path);
  return absl::StrCat(NameOfInput(path), "(", OwnPathOf(copy), ")");
}

absl::StatusOr<bool> GcdaCatalog::ReadAsItIs(Copy copy, GcdaFile& file,
                                             Digest* digest) const {
  if (held_[copy.input].empty()) return LoadGcda(NameOf(copy), file, digest);
  const Held& held = held_[copy.input][copy.item];
  Input input = Input::FromBytes(NameOf(copy), held.bytes);
  AFDO_RETURN_IF_ERROR(is_tree_ ? ReadStreamedGcda(input, file).status()
                                : ReadGcda(input, file));
  if (is_tree_ && file.summaries.empty())
    file.summaries.push_back({.runs = 1, .sum_max = held.run_max});
  return true;
}

absl::StatusOr<bool> GcdaCatalog::Read(Copy copy, GcdaFile& file,
                                       Digest* digest) const {
  AFDO_ASSIGN_OR_RETURN(const bool has_counts, ReadAsItIs(copy, file, digest));
  if (!has_counts) {
    const std::lock_guard lock(mutex_);
    empty_copies_.insert(copy);
  } else if (filter_ && !IsDropped(copy)) {
    filter_(copy, file);
  }
  return has_counts;
}

std::optional<ObjectNotes> GcdaCatalog::Peek(Copy copy) const {
  GcdaFile file;
  if (!Read(copy, file).value_or(false)) return std::nullopt;
  return NotesOf(file);
}

}  // namespace afdo
