#include "afdo/cli/diff/diff_command.h"

int main(int argc, char** argv) {
  afdo::DiffFlags flags;
  return afdo::RunReportProgram(afdo::DiffCommand(flags), argc, argv,
                                [&](const auto&, afdo::Console& console) {
                                  return afdo::RunDiff(flags, console);
                                });
}
