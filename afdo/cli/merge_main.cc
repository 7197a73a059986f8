#include <filesystem>

#include "afdo/cli/common/program.h"
#include "afdo/cli/merge/merge_command.h"

int main(int argc, char** argv) {
  afdo::MergeFlags flags = {.program =
                                std::filesystem::path(argv[0]).filename()};
  return afdo::RunProgram(afdo::MergeCommand(flags), argc, argv,
                          /*failure_status=*/1,
                          [&](const auto& options, afdo::Console& console) {
                            return afdo::RunMerge(flags, options, console);
                          });
}
