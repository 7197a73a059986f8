#include "afdo/merge/merge_files.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/formats/profile_io.h"
#include "afdo/merge/change_family.h"
#include "afdo/merge/input_kinds.h"
#include "afdo/merge/profile_sum.h"
#include "afdo/merge/remap.h"
#include "afdo/merge/symbol_list_sum.h"
#include "afdo/merge/weigh_inputs.h"
#include "gcov_model/canonicalize.h"

namespace afdo {
namespace {

using AddFunction = absl::FunctionRef<absl::Status(Function&)>;

// Reads one input, once or twice. A pipe cannot be read twice, so its bytes
// are held between the two.
class alignas(64) InputReader {
 public:
  // Checks the input to its last byte, and counts its samples.
  absl::Status Survey(MergeInput& input, const MergeOptions& options) {
    surveyed_ = true;
    Digest digest;
    AFDO_ASSIGN_OR_RETURN(Input bytes, Open(input, options, digest));
    if (!CanBeReadTwice(input.path)) {
      AFDO_ASSIGN_OR_RETURN(const absl::string_view contents, bytes.ReadAll());
      held_.emplace(bytes.name(), contents);
      bytes = Input::FromBytes(held_->first, held_->second);
    }
    const bool count = options.normalize || options.describe_inputs;
    AFDO_RETURN_IF_ERROR(Read(bytes, input, nullptr, count,
                              [](Function&) { return absl::OkStatus(); }));
    info_ = {};
    Describe(digest, options, input);
    return absl::OkStatus();
  }

  absl::Status AddTo(SymbolTable& symbols, AddFunction add, MergeInput& input,
                     const MergeOptions& options) {
    if (held_.has_value()) {
      const auto [name, contents] = *std::exchange(held_, std::nullopt);
      Input bytes = Input::FromBytes(name, contents);
      return Read(bytes, input, &symbols, false, add);
    }
    Digest digest;
    const bool describe = options.describe_inputs && !surveyed_;
    AFDO_ASSIGN_OR_RETURN(
        Input bytes, Input::Open(input.path, describe ? &digest : nullptr));
    AFDO_RETURN_IF_ERROR(Read(bytes, input, &symbols, describe, add));
    if (describe) Describe(digest, options, input);
    return absl::OkStatus();
  }

  FileInfo& info() { return info_; }

 private:
  static absl::StatusOr<Input> Open(const MergeInput& input,
                                    const MergeOptions& options,
                                    Digest& digest) {
    return Input::Open(input.path, options.describe_inputs ? &digest : nullptr);
  }

  static void Describe(const Digest& digest, const MergeOptions& options,
                       MergeInput& input) {
    if (!options.describe_inputs) return;
    input.size = digest.size();
    input.sha256 = digest.Sha256Hex();
  }

  absl::Status Read(Input& bytes, MergeInput& input, SymbolTable* symbols,
                    bool count_samples, AddFunction add) {
    uint64_t functions = 0;
    WideCount samples = 0;
    const auto count_and_add = [&](Function& function) {
      ++functions;
      if (count_samples) samples += SampleCount(function);
      absl::Status status = add(function);
      if (status.ok()) return status;
      return absl::Status(status.code(),
                          absl::StrCat(bytes.name(), ": ", status.message()));
    };
    info_ = {};
    AFDO_RETURN_IF_ERROR(ReadFunctions(bytes, {symbols, info_, count_and_add}));
    info_.stored_summary.reset();
    input.format_name = FormatName(info_.format);
    input.functions = functions;
    if (count_samples) input.samples = samples;
    return absl::OkStatus();
  }

  FileInfo info_;
  bool surveyed_ = false;
  std::optional<std::pair<std::string, std::string>> held_;  // Name and bytes.
};

// The sum of the inputs so far. Threads may add together.
class InputSum {
 public:
  InputSum(const MergeOptions& options, const FamilyOptions& family)
      : options_(options), family_(family), changes_(options.jobs) {}

  absl::Status Add(InputReader& reader, MergeInput& input, int worker) {
    FileInfo& info = reader.info();
    FunctionSum::Scratch scratch;
    const auto add = [&](Function& function) {
      info.llvm.flow_sensitive_discriminators |=
          family_.assume_flow_sensitive && !IsGcov(info.format);
      if (family_.family.has_value() &&
          family_.family != FamilyOf(info.format)) {
        AFDO_RETURN_IF_ERROR(ChangeFamily(info, function, changes_[worker]));
      }
      return functions_.Add(function, input.weight, scratch);
    };
    AFDO_RETURN_IF_ERROR(
        reader.AddTo(merged_.profile.symbols, add, input, options_));
    if (const auto list = std::exchange(info.llvm.symbol_list, nullptr)) {
      symbol_lists_.Add(*list);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<MergedProfile> Finish(absl::Span<const InputKind> inputs) && {
    AFDO_RETURN_IF_ERROR(CombineKinds(inputs, family_.family, merged_));
    Profile& profile = merged_.profile;
    profile.functions = std::move(functions_).Finish();
    profile.llvm.symbol_list = symbol_lists_.Finish();
    if (profile.llvm.hashed_names) {
      AFDO_RETURN_IF_ERROR(
          RemapSymbols(profile, NamesOfHashes(profile.symbols), options_.jobs));
    }
    if (family_.family.has_value()) {
      FamilyChanges all;
      for (const FamilyChanges& changes : changes_) all.Add(changes);
      std::ranges::move(all.Describe(*family_.family),
                        std::back_inserter(merged_.warnings));
    }
    return std::move(merged_);
  }

 private:
  const MergeOptions& options_;
  const FamilyOptions& family_;
  MergedProfile merged_;
  ProfileSum functions_{merged_.profile.symbols};
  SymbolListSum symbol_lists_;
  std::vector<FamilyChanges> changes_;  // For each worker.
};

}  // namespace

absl::StatusOr<MergedProfile> MergeFiles(std::vector<MergeInput>& inputs,
                                         const MergeOptions& options,
                                         const FamilyOptions& family) {
  std::vector<InputReader> readers(inputs.size());
  AFDO_RETURN_IF_ERROR(WeighInputs(options, inputs, [&] {
    if (!options.needs_survey()) return absl::OkStatus();
    return TryParallelFor(inputs.size(), options.jobs, [&](size_t i, int) {
      if (!inputs[i].used()) return absl::OkStatus();
      return LeaveOutIfFailed(readers[i].Survey(inputs[i], options),
                              options.failure_mode, inputs[i]);
    });
  }));

  InputSum sum(options, family);
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(inputs.size(), options.jobs, [&](size_t i, int worker) {
        if (inputs[i].used()) {
          AFDO_RETURN_IF_ERROR(sum.Add(readers[i], inputs[i], worker));
        }
        options.on_input_done(i);
        return absl::OkStatus();
      }));
  std::vector<InputKind> kinds;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].used()) continue;
    kinds.push_back(
        {inputs[i].path, &readers[i].info(), inputs[i].functions != 0});
  }
  return std::move(sum).Finish(kinds);
}

absl::StatusOr<MergedProfile> ReadProfile(const std::string& path, int jobs) {
  std::vector<MergeInput> inputs = {{.path = path}};
  AFDO_ASSIGN_OR_RETURN(MergedProfile merged, MergeFiles(inputs));
  Canonicalize(merged.profile, jobs);
  return merged;
}

}  // namespace afdo
