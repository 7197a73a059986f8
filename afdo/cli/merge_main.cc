#include "afdo/cli/common/program.h"
#include "afdo/cli/merge/merge_command.h"
#include "afdo/cli/merge/peers.h"

int main(int argc, char** argv) {
  afdo::RespellVerbose(argc, argv);
  afdo::MergeFlags flags;
  return afdo::RunProgram(afdo::MergeCommand(flags), argc, argv,
                          /*failure_status=*/1,
                          [&](const auto& options, afdo::Console& console) {
                            return afdo::RunMerge(flags, options, console);
                          });
}
