#ifndef AFDO_CLI_MERGE_GCDA_COMMAND_H_
#define AFDO_CLI_MERGE_GCDA_COMMAND_H_

#include "afdo/cli/common/options.h"

namespace afdo {

struct GcdaFlags {};

inline void AddGcdaOptions(GcdaFlags&, Command&) {}

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_GCDA_COMMAND_H_
