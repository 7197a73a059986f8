#include "afdo/cli/merge/progress.h"

#include <unistd.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "afdo/base/printable.h"
#include "afdo/io/file.h"

namespace afdo {
namespace {

constexpr size_t kManyInputs = 20;
constexpr uint64_t kManyBytes = 256 << 20;
constexpr absl::string_view kEraseLine = "\r\033[K";

// "4,210 samples of cycles, 93% in server, and 12 lost".
std::string Describe(const RecordingReport& recording) {
  const std::vector<std::string>& programs = recording.programs;
  const std::string where = programs.size() == 1
                                ? Printable(programs[0])
                                : Plural(programs.size(), "program");
  if (recording.samples == 0) return "ranges in " + where;
  std::string text = absl::StrFormat(
      "%s %s%s%s, %.1f%% in %s", Grouped(recording.samples),
      recording.has_branch_stacks ? "branch stacks" : "samples",
      recording.event.empty() ? "" : " of ", Printable(recording.event),
      100 * Share(recording.samples_in_programs, recording.samples), where);
  if (recording.lost_samples != 0)
    absl::StrAppend(&text, ", and ", Grouped(recording.lost_samples), " lost");
  return text;
}

}  // namespace

Progress::Progress(const std::vector<InputReport>& inputs, uint64_t total_bytes,
                   const Console& console)
    : inputs_(inputs), console_(console), done_(inputs.size()) {
  constexpr int kRoomForText = 28;
  if (!console.quiet() &&
      (inputs.size() > kManyInputs || total_bytes > kManyBytes)) {
    bar_width_ = std::clamp(TerminalWidth(STDERR_FILENO) - kRoomForText, 0, 40);
  }
  if (bar_width_ != 0) InputDone(done_.size());
}

Progress::~Progress() { Flush(); }

void Progress::InputDone(size_t index) {
  const std::lock_guard lock(mutex_);
  if (index < done_.size()) done_[index] = true;
  while (reported_ < done_.size() && done_[reported_])
    Report(inputs_[reported_++]);
  worked_ = std::max(worked_, reported_);
  if (reported_ == done_.size()) last_flush_ = absl::InfinitePast();
  Show();
}

void Progress::PartDone(double part) {
  if (bar_width_ == 0) return;
  const std::lock_guard lock(mutex_);
  worked_ = static_cast<size_t>(part * static_cast<double>(done_.size()));
  Show();
}

void Progress::Show() {
  const absl::Time now = absl::Now();
  if (now - last_flush_ < absl::Milliseconds(100)) return;
  last_flush_ = now;
  Flush();
  if (bar_width_ == 0) return;
  const size_t filled = bar_width_ * worked_ / done_.size();
  WriteFully(STDERR_FILENO,
             absl::StrCat("[", std::string(filled, '#'),
                          std::string(bar_width_ - filled, '.'), "] ", worked_,
                          "/", done_.size(), " inputs"));
}

void Progress::Report(const InputReport& input) {
  if (input.failed || (input.used() && !input.recording &&
                       (input.functions == 0 || input.only_zeros))) {
    Flush();
    console_.Warning(input.failed
                         ? absl::StrCat("skipped ", input.left_out)
                         : absl::StrCat(input.path, input.functions == 0
                                                        ? " has no functions"
                                                        : " has no samples"));
  }
  if (input.failed || console_.quiet()) return;
  if (!input.used()) {
    absl::StrAppend(&pending_, "Left out ", Printable(input.path), ": ",
                    input.left_out, "\n");
  } else if (bar_width_ == 0) {
    absl::StrAppend(&pending_, "Loaded ", Printable(input.path), " with ",
                    input.recording
                        ? Describe(*input.recording)
                        : absl::StrCat(input.functions, " functions"),
                    "\n");
  }
}

void Progress::Flush() {
  WriteFully(STDERR_FILENO,
             absl::StrCat(bar_width_ != 0 ? kEraseLine : "", pending_));
  pending_.clear();
}

}  // namespace afdo
