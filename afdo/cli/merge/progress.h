#ifndef AFDO_CLI_MERGE_PROGRESS_H_
#define AFDO_CLI_MERGE_PROGRESS_H_

#include <mutex>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "afdo/cli/common/console.h"
#include "afdo/inputs/merge_input.h"

namespace afdo {

// Tells the user about each input, in argument order, or on a terminal draws a
// bar instead when the inputs are many or large.
class Progress {
 public:
  Progress(const std::vector<InputReport>& inputs, uint64_t total_bytes,
           const Console& console);
  ~Progress();

  // From any thread, in any order.
  void InputDone(size_t index);
  // Moves the bar, for inputs that are merged side by side.
  void PartDone(double part);

 private:
  void Report(const InputReport& input);
  void Show();
  void Flush();

  const std::vector<InputReport>& inputs_;
  const Console& console_;
  int bar_width_ = 0;  // 0 for lines.

  std::mutex mutex_;
  std::vector<bool> done_;
  size_t reported_ = 0;
  size_t worked_ = 0;    // In inputs.
  std::string pending_;  // A write for each line would show in a large merge.
  absl::Time last_flush_ = absl::InfinitePast();
};

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_PROGRESS_H_
