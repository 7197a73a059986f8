#include "afdo/analysis/compared_inputs.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/merge/remap.h"
#include "afdo/merge/sampled_sum.h"

namespace afdo {
namespace {

absl::Status Rename(const CompareOptions& options, int jobs,
                    LoadedProfile& loaded) {
  if (options.renames.empty() && options.rename_rules.empty())
    return absl::OkStatus();
  if (const KindFacts& kind = FactsOf(loaded.kind); !kind.has_names) {
    return absl::InvalidArgumentError(absl::StrCat(
        loaded.path, ": ", kind.many, " hold no function names to rename"));
  }
  AFDO_RETURN_IF_ERROR(RenameSymbols(loaded.profile, options.renames, jobs));
  return RenameByRules(loaded.profile, options.rename_rules, jobs);
}

absl::StatusOr<InputSet> FindProfiles(const std::vector<MergeInput>& arguments,
                                      const CompareOptions& options) {
  // Only a lone directory of runs has nothing else to be compared with.
  absl::StatusOr<InputSet> found =
      FindInputs(arguments, {.jobs = options.jobs,
                             .failure_mode = options.failure_mode,
                             .recordings = options.recordings,
                             .keep_paths = arguments.size() > 1});
  if (found.ok() || arguments.size() == 1) return found;
  // A merge would lose the other profiles in a build directory, and refuses it.
  // A comparison of trees loses nothing.
  InputSet trees = {.kind = Kind::kGcda};
  for (const MergeInput& argument : arguments) {
    trees.sources.push_back(Source::Of(argument.path, *trees.context));
    if (trees.sources.back().kind() != Kind::kGcda) return found;
    trees.reports.push_back({argument.path, argument.weight});
  }
  return trees;
}

}  // namespace

absl::StatusOr<ComparedInputs> ComparedInputs::Find(
    const std::vector<MergeInput>& arguments, const CompareOptions& options) {
  ComparedInputs found;
  found.options_ = options;
  AFDO_ASSIGN_OR_RETURN(found.inputs_, FindProfiles(arguments, options));
  AFDO_ASSIGN_OR_RETURN(found.recordings_,
                        RecordingLoader::For(options.recordings));
  const std::vector<InputReport>& reports = found.reports();
  if (reports.size() < 2)
    return absl::InvalidArgumentError("name at least two profiles to compare");
  if (arguments.size() != 2 && reports.size() != 2) return found;
  for (size_t i = 0; i < reports.size(); ++i) {
    const bool two = arguments.size() == 2;
    const size_t side = i == 0 || (two && reports[i].directory == 1) ? 0 : 1;
    found.sides_[side].push_back(i);
    found.side_paths_[side] = two ? arguments[side].path : reports[i].path;
  }
  return found;
}

std::vector<size_t> ComparedInputs::Used() const {
  std::vector<size_t> indices;
  for (size_t i = 0; i < reports().size(); ++i) {
    if (reports()[i].used()) indices.push_back(i);
  }
  return indices;
}

absl::StatusOr<LoadedProfile> ComparedInputs::Read(
    size_t index, std::optional<std::string> notes, int jobs) {
  Source& source = inputs_.sources[index];
  if (source.is_pipe()) AFDO_RETURN_IF_ERROR(source.Hold().status());
  // Notes are for LoadAnyProfile() to refuse.
  if (source.is_recording() && notes.value_or("").empty())
    return ReadRecordings({index}, FailureMode::kAny, jobs);
  return LoadAnyProfile(source, {.jobs = jobs, .notes = std::move(notes)});
}

absl::StatusOr<LoadedProfile> ComparedInputs::ReadRecordings(
    const Group& group, FailureMode failure_mode, int jobs) {
  std::vector<RecordingLoader::Input> inputs;
  inputs.reserve(group.size());
  for (const size_t i : group)
    inputs.push_back({&inputs_.sources[i], &inputs_.reports[i]});
  return recordings_.Load(inputs, failure_mode, jobs);
}

absl::Status ComparedInputs::Adapt(size_t index, int jobs,
                                   LoadedProfile& loaded) const {
  // A recording was weighted by address.
  if (const Weight weight = reports()[index].weight;
      !loaded.is_recording && (weight.whole != 1 || weight.fraction != 0)) {
    Profile weighted;
    AFDO_RETURN_IF_ERROR(AddProfile(loaded.profile, weight, weighted, jobs));
    loaded.profile = std::move(weighted);
  }
  AFDO_RETURN_IF_ERROR(Rename(options_, jobs, loaded));
  return options_.ignore_files ? DropFiles(loaded.profile, jobs)
                               : absl::OkStatus();
}

absl::StatusOr<LoadedProfile> ComparedInputs::Load(
    size_t index, std::optional<std::string> notes, int jobs) {
  AFDO_ASSIGN_OR_RETURN(LoadedProfile loaded,
                        Read(index, std::move(notes), jobs));
  AFDO_RETURN_IF_ERROR(Adapt(index, jobs, loaded));
  return loaded;
}

absl::StatusOr<std::optional<LoadedProfile>> ComparedInputs::LoadGroup(
    const Group& group) {
  const bool is_one = group.size() == 1;
  const int jobs = is_one ? 1 : options_.jobs;
  absl::StatusOr<LoadedProfile> input =
      is_one ? Read(group[0], std::nullopt, jobs)
             : ReadRecordings(group, options_.failure_mode, jobs);
  if (is_one) {
    AFDO_RETURN_IF_ERROR(LeaveOutIfFailed(input.status(), options_.failure_mode,
                                          inputs_.reports[group[0]]));
  }
  if (std::ranges::none_of(group,
                           [&](size_t i) { return reports()[i].used(); }))
    return std::nullopt;
  AFDO_RETURN_IF_ERROR(input.status());
  AFDO_RETURN_IF_ERROR(Adapt(group[0], jobs, *input));
  return *std::move(input);
}

absl::StatusOr<LoadedProfile> ComparedInputs::Sum(
    const std::vector<size_t>& indices) {
  std::vector<Group> groups;
  for (const size_t i : indices) {
    if (reports()[i].used()) groups.push_back({i});
  }
  return SumOfGroups(groups);
}

absl::StatusOr<LoadedProfile> ComparedInputs::SumOfGroups(
    const std::vector<Group>& groups) {
  struct Seen {
    ProfileHeader header;
    std::string counts;
    std::vector<std::string> warnings;
  };
  LoadedProfile total;
  SampledSum sum(total.profile, groups.size(), {}, options_.jobs);
  std::vector<std::optional<Seen>> seen(groups.size());
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(groups.size(), options_.jobs, [&](size_t term, int) {
        AFDO_ASSIGN_OR_RETURN(std::optional<LoadedProfile> input,
                              LoadGroup(groups[term]));
        if (!input) return absl::OkStatus();
        seen[term] = {*input, WhatItCounts(*input), input->warnings};
        // Another compiler's profile, or another build's, is what is being
        // looked for.
        input->profile.compiler.reset();
        input->profile.llvm.symbol_list = nullptr;
        for (Function& function : input->profile.functions)
          function.extras.clear();
        return sum.Add(term, reports()[groups[term][0]].path, input->profile,
                       Weight());
      }));
  std::erase_if(seen, [](const auto& one) { return !one; });
  if (seen.empty())
    return absl::InvalidArgumentError("no input is left to compare");
  std::vector<InputReport> added;
  for (const Group& group : groups) {
    for (const size_t i : group) {
      if (reports()[i].used()) added.push_back(reports()[i]);
    }
  }
  AFDO_RETURN_IF_ERROR(RecordingLoader::CheckUnits(added));
  bool lacks_files = false;
  for (const std::optional<Seen>& one : seen) {
    AFDO_RETURN_IF_ERROR(CheckComparable(seen[0]->header.path, seen[0]->counts,
                                         one->header.path, one->counts));
    lacks_files |= one->header.lacks_files;
    std::ranges::copy(one->warnings, std::back_inserter(total.warnings));
  }
  AFDO_RETURN_IF_ERROR(std::move(sum).Finish().status());
  options_.ignore_files |= lacks_files;
  if (options_.ignore_files)
    AFDO_RETURN_IF_ERROR(DropFiles(total.profile, options_.jobs));
  static_cast<ProfileHeader&>(total) = seen[0]->header;
  total.lacks_files = lacks_files;
  total.format_name =
      absl::StrCat("the sum of ", added.size(), " in ", total.format_name);
  return total;
}

absl::StatusOr<LoadedProfile> ComparedInputs::LoadSide(size_t side) {
  const std::vector<size_t>& indices = sides_[side];
  if (indices.size() == 1)
    return Load(indices[0], options_.notes, options_.jobs);
  std::vector<Group> groups;
  Group recordings;
  for (const size_t i : indices) {
    if (!reports()[i].used()) continue;
    (inputs_.sources[i].is_recording() ? recordings : groups.emplace_back())
        .push_back(i);
  }
  if (!recordings.empty()) groups.push_back(std::move(recordings));
  AFDO_ASSIGN_OR_RETURN(LoadedProfile sum, SumOfGroups(groups));
  sum.path = side_paths_[side];
  return sum;
}

absl::StatusOr<Comparison> ComparedInputs::ComparePair() {
  std::array<LoadedProfile, 2> loaded;
  // A sum keeps the threads busy by itself.
  const int jobs = reports().size() == 2 ? options_.jobs : 1;
  AFDO_RETURN_IF_ERROR(TryParallelFor(2, jobs, [&](size_t side, int) {
    AFDO_ASSIGN_OR_RETURN(loaded[side], LoadSide(side));
    return absl::OkStatus();
  }));
  return Compare(std::move(loaded[0]), std::move(loaded[1]), options_);
}

}  // namespace afdo
