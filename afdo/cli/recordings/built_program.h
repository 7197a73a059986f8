#ifndef AFDO_CLI_RECORDINGS_BUILT_PROGRAM_H_
#define AFDO_CLI_RECORDINGS_BUILT_PROGRAM_H_

#include <memory>
#include <string>
#include <vector>

#include "afdo/binary/program.h"
#include "afdo/testing/perf_writer.h"

namespace afdo {

// Makes up recordings of a real program, as if it were loaded at kBase.
class BuiltProgram {
 public:
  static constexpr uint64_t kBase = 0x555500000000;

  explicit BuiltProgram(const std::string& path);

  // With the addresses that they have when it runs.
  std::vector<Instruction> InstructionsOf(absl::string_view function) const;
  uint64_t EntryOf(absl::string_view function) const {
    return InstructionsOf(function)[0].address;
  }

  // With the mapping, and the build ID if it is asked for.
  PerfWriter Start(TestEvent event = {}, bool with_id = true) const;
  // Adds samples at each of the function's instructions.
  void Sample(absl::string_view function, int times, PerfWriter& perf) const;
  // Adds branch stacks in which it is called from afar, and runs through.
  void Run(absl::string_view function, int times, PerfWriter& perf) const;

  const Program& program() const { return *program_; }

 private:
  std::unique_ptr<Program> program_;
};

}  // namespace afdo

#endif  // AFDO_CLI_RECORDINGS_BUILT_PROGRAM_H_
