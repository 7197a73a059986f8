#include "afdo/cli/show/show_command.h"

int main(int argc, char** argv) {
  afdo::ShowFlags flags;
  return afdo::RunReportProgram(afdo::ShowCommand(flags), argc, argv,
                                [&](const auto&, afdo::Console& console) {
                                  return afdo::RunShow(flags, console);
                                });
}
