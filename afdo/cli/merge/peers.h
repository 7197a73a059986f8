#ifndef AFDO_CLI_MERGE_PEERS_H_
#define AFDO_CLI_MERGE_PEERS_H_

#include "afdo/cli/merge/merge_command.h"

// The command lines of the tools that afdo_merge replaces, each in the file of
// its name. Nothing that gets the request knows of them.

namespace afdo {

OptionGroup ProfileMergerOptions(MergeFlags& flags);
absl::Status TranslateProfileMerger(MergeFlags& flags);

// Only under its name, or create_llvm_prof's.
void AddCreateGcovOptions(MergeFlags& flags, Command& command);
absl::Status TranslateCreateGcov(MergeFlags& flags);

OptionGroup LlvmProfdataOptions(MergeFlags& flags);
absl::Status TranslateLlvmProfdata(MergeFlags& flags);

OptionGroup GcovToolOptions(MergeFlags& flags);
// Whether a first operand is merge, merge-stream or rewrite, and not a file.
bool IsSubcommand(absl::string_view operand);
// After those, options are also spelled as for getopt.
void RespellGcovTool(const Command& command,
                     std::vector<std::string>& arguments);
absl::Status TranslateGcovTool(MergeFlags& flags);

}  // namespace afdo

#endif  // AFDO_CLI_MERGE_PEERS_H_
