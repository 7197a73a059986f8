#include "afdo/driver/merge.h"

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/driver/kinds.h"
#include "afdo/io/directory.h"
#include "afdo/io/tree_journal.h"
#include "afdo/io/update_lock.h"

namespace afdo {
namespace {

bool SizeTellsWork(const Source& source) {
  return !source.is_pipe() && !source.is_directory() &&
         !source.is_compressed() && !source.is_recording();
}

// One call of Merge().
class Driver {
 public:
  Driver(const MergeRequest& request, MergeReport& report)
      : request_(request), report_(report) {
    options_.describe_inputs |= !request.manifest.empty();
    options_.jobs = std::clamp(options_.jobs, 1, kMaxJobs);
  }
  ~Driver() { report_.inputs = std::move(inputs_.reports); }

  absl::Status Run() {
    if (request_.output.empty())
      return absl::InvalidArgumentError(
          "no output file; use -o FILE, or see --help");
    if (request_.inputs.empty())
      return absl::InvalidArgumentError(
          "no input files; name the profiles to merge");
    // Before any path is looked at, since the lock's holder may replace the
    // file.
    const absl::StatusOr<FileDescriptor> lock = LockForUpdate(request_.output);
    if (lock.ok()) AFDO_RETURN_IF_ERROR(UndoCutOffMerge());
    Outputs outputs(request_, options_.describe_inputs);
    // The pool ends before the commit, so that no thread is left to take a
    // signal.
    AFDO_RETURN_IF_ERROR(WithThreadPool(options_.jobs, [&] {
      AFDO_RETURN_IF_ERROR(Find());
      if (is_running_total()) AFDO_RETURN_IF_ERROR(lock.status());
      return MergeByKind({request_, options_, inputs_, outputs, report_});
    }));
    AFDO_RETURN_IF_ERROR(CheckLosses());
    report_.inputs = inputs_.reports;
    return outputs.Commit(is_running_total(), report_);
  }

 private:
  bool is_running_total() const {
    return inputs_.total || request_.total_weight;
  }

  absl::Status UndoCutOffMerge() {
    if (!IsDirectory(request_.output)) return absl::OkStatus();
    const bool cut_off =
        IdentityOf(JoinPath(request_.output, kJournalName)).has_value();
    AFDO_RETURN_IF_ERROR(UndoUnfinishedChanges(request_.output));
    if (cut_off)
      report_.warnings.push_back(
          absl::StrCat("an earlier merge into ", request_.output,
                       " was cut off, and has been undone"));
    return absl::OkStatus();
  }

  // Also checks the inputs against each other and the outputs.
  absl::Status Find() {
    const std::optional<FileIdentity> output = IdentityOf(request_.output);
    const std::optional<FileIdentity> manifest = IdentityOf(request_.manifest);
    std::vector<MergeInput> arguments = request_.inputs;
    if (request_.total_weight && output)
      arguments.insert(arguments.begin(), {.path = request_.output,
                                           .weight = *request_.total_weight});
    AFDO_ASSIGN_OR_RETURN(inputs_, FindInputs(arguments, options_,
                                              request_.kind, request_.output));
    report_.ignored = std::move(inputs_.ignored);
    absl::flat_hash_map<FileIdentity, const Source*> seen;
    uint64_t bytes = 0;
    for (size_t i = 0; i < inputs_.sources.size(); ++i) {
      const Source& source = inputs_.sources[i];
      const std::string& path = source.path();
      if (!source.identity()) continue;
      if (source.identity() == manifest)
        return absl::InvalidArgumentError(
            "--manifest would overwrite the input " + path);
      if (!inputs_.reports[i].used()) continue;
      bytes += source.size();
      const auto [first, is_new] = seen.emplace(*source.identity(), &source);
      if (is_new) continue;
      if (source.is_pipe())
        return absl::InvalidArgumentError(
            path + " is given twice, but can be read only once");
      const std::string& other = first->second->path();
      report_.warnings.push_back(absl::StrCat(
          path,
          other == path ? " is given twice" : " is the same file as " + other,
          ", and counts twice"));
    }
    if (std::ranges::all_of(inputs_.sources, SizeTellsWork))
      options_.jobs = JobsForSize(bytes, options_.jobs);
    request_.on_start(inputs_.reports, bytes);
    return absl::OkStatus();
  }

  absl::Status CheckLosses() {
    absl::flat_hash_map<size_t, bool> contributes;
    for (const InputReport& input : inputs_.reports)
      contributes[input.directory] |= input.used() || input.weight.is_zero();
    for (const InputReport& input : inputs_.reports) {
      if (input.directory != 0 &&
          !std::exchange(contributes[input.directory], true))
        report_.warnings.push_back("every file of the directory that holds " +
                                   input.path + " was left out");
    }
    if (!inputs_.total || inputs_.reports[*inputs_.total].used())
      return absl::OkStatus();
    return absl::FailedPreconditionError(absl::StrCat(
        "the output ", request_.output,
        " is also an input that was left out, so its counts would be lost"));
  }

  const MergeRequest& request_;
  MergeReport& report_;
  MergeOptions options_ = request_.options;
  InputSet inputs_;
};

}  // namespace

MergeReport Merge(const MergeRequest& request) {
  MergeReport report;
  report.status = Driver(request, report).Run();
  return report;
}

}  // namespace afdo
